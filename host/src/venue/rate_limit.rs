//! A limit on how often something is done.

use std::time::Duration;

/// So many a second, of which a second's worth may come at once.
pub(super) struct RateLimit {
    /// The time that each takes to earn.
    cost: Duration,
    /// When all that has been spent will have been earned again.
    whole_at: Duration,
}

impl RateLimit {
    pub fn per_second(count: u32) -> Self {
        Self { cost: Duration::from_secs(1) / count, whole_at: Duration::ZERO }
    }

    /// Takes one, if there is one left.
    pub fn spend(&mut self, now: Duration) -> bool {
        let whole_at = self.whole_at.max(now) + self.cost;
        let is_allowed = whole_at <= now + Duration::from_secs(1);
        if is_allowed {
            self.whole_at = whole_at;
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_rest_earns_no_more_than_a_second_does() {
        let mut limit = RateLimit::per_second(20);
        let mut granted =
            |at: u64| (0..100).filter(|_| limit.spend(Duration::from_millis(at))).count();
        assert_eq!([0, 0, 500, 60_000].map(&mut granted), [20, 0, 10, 20]);
    }
}
