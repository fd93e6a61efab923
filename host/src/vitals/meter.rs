//! The rate at which pictures are drawn.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// The rate is that of this long a time, so it is zero this long after the last picture.
const SPAN: Duration = Duration::from_secs(5);

/// Counts pictures.
#[derive(Default)]
pub(super) struct Meter {
    /// How many there have been.
    pub total: u64,
    /// When those of the last span were drawn, oldest first.
    recent: VecDeque<Instant>,
}

impl Meter {
    pub fn count(&mut self, now: Instant) {
        self.total += 1;
        self.recent.push_back(now);
        while self.recent.pop_front_if(|drawn| now - *drawn > SPAN).is_some() {}
    }

    /// Pictures a second, once there has been one.
    pub fn rate(&self, now: Instant) -> Option<f64> {
        let stale = self.recent.partition_point(|drawn| now - *drawn > SPAN);
        let count = self.recent.len() - stale;
        // Early in a run, less than a whole span has been seen.
        let seen = match self.total == count as u64 {
            true => now - *self.recent.front()?,
            false => SPAN,
        };
        Some(count as f64 / seen.as_secs_f64().max(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_follows_the_pictures_and_falls_to_zero_without_them() {
        let (mut meter, start) = (Meter::default(), Instant::now());
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        let rate = |meter: &Meter, time| meter.rate(at(time)).map(f64::round);
        assert_eq!(rate(&meter, 0), None);
        (0..2000).step_by(20).for_each(|time| meter.count(at(time)));
        assert_eq!(rate(&meter, 2000), Some(50.0));
        (2000..60_000).step_by(100).for_each(|time| meter.count(at(time)));
        assert_eq!(rate(&meter, 60_000), Some(10.0));
        assert_eq!(rate(&meter, 65_000), Some(0.0));
        assert_eq!((meter.total, meter.recent.len()), (680, 51));
    }
}
