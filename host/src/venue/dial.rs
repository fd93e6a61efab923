//! An analogue value, on its way to an attribute.

use std::time::Duration;

use pathema_protocol::{Datum, Input, Name};

use super::scale::Scale;

/// A knob, a fader, or any sensor that gives a number.
#[derive(Clone)]
pub(super) struct Dial {
    pub who: Name,
    pub attribute: Name,
    /// Without one, a reading is passed on as it is.
    pub scale: Option<Scale>,
    /// How far a reading must be from the last that was taken, in the device's own units.
    pub dead_band: f64,
    /// The least time from one `set` to the next.
    pub every: Duration,
}

/// Where a dial stands.
#[derive(Default)]
pub(super) struct DialState {
    /// The last reading that was taken.
    reading: Option<f64>,
    /// The last that the ring was given, or else the first.
    given: Option<f64>,
    /// The least and the greatest since then, if there have been any that it has yet to be given.
    swing: Option<[f64; 2]>,
    /// When it may next be given anything.
    ready_at: Duration,
}

impl Dial {
    fn value(&self, reading: f64) -> f64 {
        self.scale.map_or(reading, |scale| scale.apply(reading))
    }

    /// The input that a reading makes, and the value in it.
    pub fn input(&self, reading: f64) -> (Input, f64) {
        let (who, attribute, value) =
            (self.who.clone(), self.attribute.clone(), self.value(reading));
        (Input::Set { who, attribute, value: Datum::Number(value) }, value)
    }
}

impl DialState {
    /// Takes a finite reading, unless it is only noise. The ends of a scale can always be reached.
    pub fn turn(&mut self, dial: &Dial, reading: f64) {
        let is_at_end = dial.scale.is_some_and(|scale| scale.share(reading).fract() == 0.0);
        let has_moved = self.reading.is_none_or(|last| {
            dial.value(last) != dial.value(reading)
                && (is_at_end || (reading - last).abs() >= dial.dead_band)
        });
        if has_moved {
            let [least, greatest] = self.swing.unwrap_or([reading; 2]);
            self.swing = Some([least.min(reading), greatest.max(reading)]);
            self.reading = Some(reading);
            self.given.get_or_insert(reading);
        }
    }

    /// Lets go of all but the last reading.
    pub fn forget_swing(&mut self) {
        self.swing = self.swing.and(self.reading).map(|last| [last; 2]);
    }

    /// The reading that the ring should be given now. It is owed until [`Self::settle`]. One that came
    /// and went between two `set`s, as a clap does, goes before the last.
    pub fn due(&self, now: Duration) -> Option<f64> {
        let ([least, greatest], last) =
            self.swing.zip(self.reading).filter(|_| now >= self.ready_at)?;
        let given = self.given.unwrap_or(last);
        let (below, above) = (last.min(given) - least, greatest - last.max(given));
        Some(match below.max(above) {
            ..=0.0 => last,
            _ if below > above => least,
            _ => greatest,
        })
    }

    /// The ring has taken what was due.
    pub fn settle(&mut self, dial: &Dial, now: Duration) {
        self.given = self.due(now);
        self.swing = self.reading.filter(|_| self.reading != self.given).map(|last| [last; 2]);
        self.ready_at = now + dial.every;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times and values that the ring is given in a second, by a dial from 0..1000 to 10..0.
    fn given(readings: &[(u64, f64)]) -> Vec<(u64, f64)> {
        let dial = Dial {
            who: "Ann".into(),
            attribute: "warmth".into(),
            scale: Some(Scale { from: [0.0, 1000.0], to: [10.0, 0.0] }),
            dead_band: 10.0,
            every: Duration::from_millis(100),
        };
        let (mut state, mut given) = (DialState::default(), Vec::new());
        for at in 0..1000 {
            let now = Duration::from_millis(at);
            readings.iter().filter(|it| it.0 == at).for_each(|it| state.turn(&dial, it.1));
            if let Some(reading) = state.due(now) {
                given.push((at, (dial.input(reading).1 * 100.0).round() / 100.0));
                state.settle(&dial, now);
            }
        }
        given
    }

    #[test]
    fn a_quick_turn_is_thinned_and_its_last_value_arrives() {
        let turn = [(0, 100.0), (10, 200.0), (20, 300.0), (30, 750.0)];
        assert_eq!(given(&turn), [(0, 9.0), (100, 2.5)]);
    }

    #[test]
    fn a_spike_between_two_sets_arrives_and_so_does_the_calm_after_it() {
        let clap = [(0, 100.0), (20, 900.0), (40, 400.0), (60, 100.0)];
        assert_eq!(given(&clap), [(0, 9.0), (100, 1.0), (200, 9.0)]);
    }

    #[test]
    fn noise_is_ignored_but_a_slow_drift_is_not() {
        let drift = [(0, 500.0), (200, 504.0), (400, 496.0), (600, 506.0), (800, 512.0)];
        assert_eq!(given(&drift), [(0, 5.0), (800, 4.88)]);
    }

    #[test]
    fn an_end_is_reached_from_within_the_dead_band_and_never_passed() {
        let end = [(0, 996.0), (200, 1000.0), (400, 998.0), (600, 1e308), (800, -1e308)];
        assert_eq!(given(&end), [(0, 0.04), (200, 0.0), (800, 10.0)]);
    }
}
