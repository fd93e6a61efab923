//! How long to wait before something that was lost is tried again.

use std::time::Duration;

use crate::Time;

/// Waits that are each twice the last, up to a limit.
#[derive(Clone, Copy)]
pub struct Backoff {
    /// The first and the longest.
    limits: [Time; 2],
    last: Time,
}

impl Backoff {
    /// From the first wait to the longest, in milliseconds.
    pub const fn new(first: Time, longest: Time) -> Self {
        Self { limits: [first, longest], last: 0 }
    }

    /// The wait after one more failure.
    pub fn wait(&mut self) -> Duration {
        self.last = (self.last * 2).clamp(self.limits[0], self.limits[1]);
        Duration::from_millis(self.last)
    }

    /// It has worked, so the next wait is the first again.
    pub fn reset(&mut self) {
        self.last = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_up_to_its_limit_and_stays_there_until_it_is_reset() {
        let mut backoff = Backoff::new(250, 4000);
        let waits = Vec::from_iter((0..1000).map(|_| backoff.wait().as_millis()));
        assert_eq!(waits[..6], [250, 500, 1000, 2000, 4000, 4000]);
        assert_eq!(waits[999], 4000);
        backoff.reset();
        assert_eq!(backoff.wait().as_millis(), 250);
    }
}
