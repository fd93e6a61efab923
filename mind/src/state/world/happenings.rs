//! Where each happening stands.

use pathema_protocol::Time;

/// One happening's times.
#[derive(Clone, Debug, Default)]
pub(crate) struct Happening {
    /// When its latest occurrence is over.
    pub ends: Time,
    /// How long that one is.
    pub lasts: Time,
    /// When it next fires of its own accord.
    pub next: Option<Time>,
}

impl Happening {
    pub fn is_in_progress(&self, now: Time) -> bool {
        now < self.ends
    }

    /// From 0 to 1, and 0 outside it.
    pub fn progress(&self, now: Time) -> f64 {
        if self.is_in_progress(now) {
            1.0 - (self.ends - now) as f64 / self.lasts as f64
        } else {
            0.0
        }
    }
}
