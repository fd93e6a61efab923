//! From one range of numbers to another.

/// Two ranges, of which either may run downward.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// Its ends are not the same.
    pub from: [f64; 2],
    pub to: [f64; 2],
}

impl Scale {
    /// How far along `from` a number is, from 0 to 1. One that is outside is at the nearer end.
    pub fn share(self, number: f64) -> f64 {
        ((number - self.from[0]) / (self.from[1] - self.from[0])).clamp(0.0, 1.0)
    }

    /// The number that is as far along `to`.
    pub fn apply(self, number: f64) -> f64 {
        let share = self.share(number);
        self.to[0] * (1.0 - share) + self.to[1] * share
    }
}
