//! Finds when it is worth asking whether a state is what keeps crashing the show.

use std::ops::RangeInclusive;

use pathema_protocol::Time;

use crate::messages::{Ending, Heartbeat};

/// How often the show must fail from one state.
const FAILURES: u32 = 3;
/// A show that gets this far beyond the last crash has left it behind.
const CLEAR: Time = 60_000;

/// What is known of the latest series of crashes.
#[derive(Default)]
pub(super) struct CrashLoop {
    /// The furthest story time at which a show has ended in it.
    furthest: Time,
    /// The oldest state from which the show has failed to get clear of that.
    oldest: Option<u64>,
    /// The state that the last show opened.
    latest: Option<u64>,
    /// How often it has failed from that one.
    failures: u32,
}

impl CrashLoop {
    /// A show has ended. If its state is now suspect, gives that with the others that led to it.
    ///
    /// Those others must go too, or the show would play up to the same crash again for ever. A
    /// state is suspected only once, so a missing display costs one trial.
    pub fn hear(&mut self, last: &Heartbeat, ending: &Ending) -> Option<RangeInclusive<u64>> {
        let is_clear = last.time > self.furthest.max(last.from) + CLEAR;
        let Some(state) = last.state.filter(|_| !is_clear) else {
            *self = Self { furthest: last.time, ..Self::default() };
            return None;
        };
        if !matches!(ending, Ending::Failed(_)) {
            return None;
        }
        let oldest = self.oldest.map_or(state, |oldest| oldest.min(state));
        *self = Self {
            furthest: self.furthest.max(last.time),
            oldest: Some(oldest),
            latest: Some(state),
            failures: if self.latest == Some(state) { self.failures.saturating_add(1) } else { 1 },
        };
        (self.failures == FAILURES).then_some(oldest..=state)
    }
}

#[cfg(test)]
mod tests {
    use super::{CrashLoop, Ending, Heartbeat, RangeInclusive};

    /// What is suspected after each of some shows: its state, and the seconds that it played from and to.
    fn suspects(ending: &Ending, shows: &[(u64, u64, u64)]) -> Vec<RangeInclusive<u64>> {
        let mut crash_loop = CrashLoop::default();
        let hear = |&(state, from, time): &(u64, u64, u64)| {
            let (state, from, time) = (Some(state), from * 1000, time * 1000);
            crash_loop.hear(&Heartbeat { state, from, time, ..Heartbeat::default() }, ending)
        };
        shows.iter().filter_map(hear).collect()
    }

    #[test]
    fn a_crash_that_is_met_again_after_a_retreat_leads_further_back() {
        let first =
            [(1, 0, 900), (180, 898, 900), (181, 899, 900), (181, 899, 900), (181, 899, 900)];
        let second = [(156, 780, 900), (205, 899, 900), (205, 899, 900), (205, 899, 900)];
        let shows = [&first[..], &second].concat();
        assert_eq!(suspects(&Ending::Failed(String::new()), &shows), [180..=181, 156..=205]);
        assert_eq!(suspects(&Ending::Ended(String::new()), &shows), []);
    }

    #[test]
    fn a_state_is_suspected_once_and_old_trouble_is_forgotten() {
        let shows = [&[(7, 35, 35); 9][..], &[(7, 35, 500)], &[(100, 499, 500); 3]].concat();
        assert_eq!(suspects(&Ending::Failed(String::new()), &shows), [7..=7, 100..=100]);
    }
}
