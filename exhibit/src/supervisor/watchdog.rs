//! Tells a show that has hung from one that is slow.

use std::time::Duration;

use crate::messages::{Heartbeat, Phase};

/// How long a thread may stall. With a restart, that has the show back within five seconds.
const PATIENCE: Duration = Duration::from_millis(2500);
/// How often that may be doubled, on a machine where it keeps proving too little.
const DOUBLINGS: u32 = 5;
/// After so long with no stall, it is the usual again.
const CALM: Duration = Duration::from_secs(600);
/// The most that one wait counts for. If the supervisor itself was held up for longer, as when the
/// machine is suspended or overloaded, then the show was too.
const LONGEST_STRIDE: Duration = Duration::from_millis(200);
/// What each of a beat's pulses is of.
const PARTS: [&str; 4] = ["the mind", "the body", "the stage", "the drawing"];

/// Watches one show after another.
#[derive(Default)]
pub(super) struct Watchdog {
    /// How many hangs there have been since it was last calm.
    hangs: u32,
    /// How long it is since the last stall.
    calm: Duration,
    /// The present show's last beat.
    last: Heartbeat,
    /// How long it is since that.
    silence: Duration,
    /// How long the show has been in that phase.
    in_phase: Duration,
    /// How long it is since each pulse grew.
    stalls: [Duration; 4],
}

impl Watchdog {
    /// A new show has been started.
    pub fn begin(&mut self) {
        *self = Self { hangs: self.hangs, calm: self.calm, ..Self::default() };
    }

    pub fn hear(&mut self, beat: &Heartbeat) {
        self.silence = Duration::ZERO;
        let is_new_phase = beat.phase != self.last.phase;
        if is_new_phase {
            self.in_phase = Duration::ZERO;
        }
        for (part, stall) in self.stalls.iter_mut().enumerate() {
            if is_new_phase || beat.pulses[part] != self.last.pulses[part] {
                *stall = Duration::ZERO;
            }
        }
        self.last = beat.clone();
    }

    /// Whether it has said nothing for nearly as long as a thread may usually stall.
    pub fn is_silent(&self) -> bool {
        self.silence >= PATIENCE - 2 * LONGEST_STRIDE
    }

    /// Time has passed. Says how the show has hung, if it has.
    pub fn wait(&mut self, passed: Duration) -> Option<String> {
        let passed = passed.min(LONGEST_STRIDE);
        let spans = [&mut self.calm, &mut self.silence, &mut self.in_phase];
        spans.into_iter().chain(&mut self.stalls).for_each(|span| *span += passed);
        let hang = self.hang();
        let has_stalled = self.last.phase == Phase::On && self.longest_stall().0 >= PATIENCE;
        if hang.is_some() || has_stalled {
            self.calm = Duration::ZERO;
        }
        self.hangs = if self.calm >= CALM { 0 } else { self.hangs + u32::from(hang.is_some()) };
        hang
    }

    fn hang(&self) -> Option<String> {
        // Two hangs may be chance, but from the third on it is the patience that is in doubt.
        let patience = PATIENCE * 2_u32.pow(self.hangs.saturating_sub(1).min(DOUBLINGS));
        let (stall, part) = self.longest_stall();
        let (is_over, cause) = match self.last.phase {
            Phase::On if self.silence + LONGEST_STRIDE > stall => {
                (stall >= patience, "it has stopped answering".into())
            }
            Phase::On => (stall >= patience, format!("{part} has hung")),
            Phase::Starting => (self.in_phase >= patience * 12, "it hung as it started".into()),
            Phase::Closing => (self.in_phase >= patience * 3 / 2, "it hung as it ended".into()),
            Phase::Saving => (self.in_phase >= patience * 6, "its last save has hung".into()),
        };
        is_over.then_some(cause)
    }

    /// The part that stalled first, which may be what holds up the others.
    fn longest_stall(&self) -> (Duration, &'static str) {
        self.stalls.into_iter().zip(PARTS).max().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::{Duration, Heartbeat, Phase, Watchdog};

    const STEP: Duration = Duration::from_millis(100);

    /// Watches a show for some seconds, in which one part stalls or none. Gives when and how it hung.
    fn watch(
        watchdog: &mut Watchdog,
        phase: Phase,
        stalled: Option<usize>,
        seconds: u64,
    ) -> Option<(u64, String)> {
        watchdog.begin();
        (1..=seconds * 10).find_map(|step| {
            let pulses = [0, 1, 2, 3].map(|part| if stalled == Some(part) { 5 } else { step + 5 });
            watchdog.hear(&Heartbeat { phase, pulses, ..Heartbeat::default() });
            watchdog.wait(STEP).map(|cause| (step * 100, cause))
        })
    }

    #[test]
    fn a_stall_of_any_part_is_named_within_half_the_time_allowed_for_a_restart() {
        for (part, name) in ["mind", "body", "stage", "drawing"].into_iter().enumerate() {
            let hang = watch(&mut Watchdog::default(), Phase::On, Some(part), 60);
            assert_eq!(hang, Some((2500, format!("the {name} has hung"))));
        }
    }

    #[test]
    fn a_start_and_a_last_save_have_longer() {
        for (phase, allowed) in [(Phase::Starting, 30_000), (Phase::Saving, 15_000)] {
            assert_eq!(watch(&mut Watchdog::default(), phase, Some(0), 60).unwrap().0, allowed);
        }
    }

    #[test]
    fn an_hour_in_which_the_supervisor_slept_too_is_no_hang() {
        let mut watchdog = Watchdog::default();
        assert_eq!(watch(&mut watchdog, Phase::On, None, 5), None);
        assert_eq!(watchdog.wait(Duration::from_secs(3600)), None);
        assert!(!watchdog.is_silent());
    }

    #[test]
    fn patience_grows_on_a_slow_machine_and_shrinks_when_it_is_calm() {
        let mut watchdog = Watchdog::default();
        let waits = [(); 4].map(|()| watch(&mut watchdog, Phase::On, Some(3), 60).unwrap().0);
        assert_eq!(waits, [2500, 2500, 5000, 10_000]);
        // Stalls that it now puts up with keep it patient.
        for _ in 0..3 {
            assert_eq!(watch(&mut watchdog, Phase::On, None, 400), None);
            assert_eq!(watch(&mut watchdog, Phase::On, Some(3), 15), None);
        }
        assert_eq!(watch(&mut watchdog, Phase::On, None, 601), None);
        assert_eq!(watch(&mut watchdog, Phase::On, Some(3), 60).unwrap().0, 2500);
    }
}
