//! How long to wait before a device is tried again.

use std::time::Duration;

const SHORTEST: Duration = Duration::from_millis(250);
/// Short enough that whoever has just plugged something in is still watching.
const LONGEST: Duration = Duration::from_secs(4);

/// The waits, each twice the last. A device that has worked is given a new one.
#[derive(Default)]
pub(super) struct Retry {
    last: Duration,
}

impl Retry {
    /// The wait after one more failure.
    pub fn wait(&mut self) -> Duration {
        self.last = (self.last * 2).clamp(SHORTEST, LONGEST);
        self.last
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_up_to_four_seconds_and_stays_there() {
        let mut retry = Retry::default();
        let waits = Vec::from_iter((0..1000).map(|_| retry.wait().as_millis()));
        assert_eq!(waits[..6], [250, 500, 1000, 2000, 4000, 4000]);
        assert_eq!(waits[999], 4000);
    }
}
