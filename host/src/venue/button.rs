//! A contact that bounces, and may stick.

use std::time::Duration;

/// How a device's buttons are judged.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    /// How long a button must have been up before it can be pressed again.
    pub debounce: Duration,
    /// How long it may be held before that is reported. With none, it never is.
    pub stuck_after: Option<Duration>,
}

impl Default for Timing {
    fn default() -> Self {
        Self { debounce: Duration::from_millis(30), stuck_after: Some(Duration::from_secs(30)) }
    }
}

/// One button. A press counts at its first touch, so that debouncing never delays it.
#[derive(Clone, Copy, Default)]
pub(super) struct Button {
    /// When its last press began.
    pressed: Option<Duration>,
    /// When it came up, unless it has gone down since.
    released: Option<Duration>,
}

impl Button {
    /// It is said to be down. Gives whether that is a new press.
    pub fn down(&mut self, timing: Timing, now: Duration) -> bool {
        let is_new = self.held_since(timing, now).is_none();
        if is_new {
            self.pressed = Some(now);
        }
        self.released = None;
        is_new
    }

    /// Whether nothing has been said of it.
    pub fn is_unheard(self) -> bool {
        self.pressed.is_none() && self.released.is_none()
    }

    /// It is said to be up. To hear so again changes nothing.
    pub fn up(&mut self, now: Duration) {
        self.released.get_or_insert(now);
    }

    /// Whether it has been held, or has chattered, for too long.
    pub fn is_stuck(self, timing: Timing, now: Duration) -> bool {
        let held = self.held_since(timing, now).zip(timing.stuck_after);
        held.is_some_and(|(since, most)| now >= since + most)
    }

    /// A press goes on until the button has been up for longer than it bounces.
    fn held_since(self, timing: Timing, now: Duration) -> Option<Duration> {
        self.pressed.filter(|_| self.released.is_none_or(|at| now < at + timing.debounce))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    /// The times of the presses, for a button that is said to be down (1) or up (0) at some times.
    fn presses(debounce: u64, said: &[(u64, u8)]) -> Vec<u64> {
        let (mut button, mut presses) = (Button::default(), Vec::new());
        let timing = Timing { debounce: ms(debounce), ..Timing::default() };
        for &(at, state) in said {
            if state == 0 {
                button.up(ms(at));
            } else if button.down(timing, ms(at)) {
                presses.push(at);
            }
        }
        presses
    }

    #[test]
    fn a_bounce_on_the_way_down_or_up_is_no_press() {
        let said = [(0, 1), (1, 0), (3, 1), (900, 0), (902, 1), (905, 0), (935, 1)];
        assert_eq!(presses(30, &said), [0, 935]);
        assert_eq!(presses(0, &said), [0, 3, 902, 935]);
    }

    #[test]
    fn a_repeated_state_is_no_press_and_delays_none() {
        assert_eq!(presses(30, &[(0, 0), (1, 1), (1000, 1), (2000, 1)]), [1]);
        assert_eq!(presses(30, &[(0, 1), (100, 0), (1000, 0), (1001, 1)]), [0, 1001]);
    }

    #[test]
    fn with_no_debounce_two_taps_in_one_instant_both_count() {
        assert_eq!(presses(0, &[(5, 1), (5, 0), (5, 1), (5, 0)]), [5, 5]);
    }

    #[test]
    fn a_button_that_chatters_counts_once_and_is_stuck_until_it_rests() {
        let (mut button, timing) = (Button::default(), Timing::default());
        for at in (0..=30_000).step_by(10) {
            assert_eq!(button.down(timing, ms(at)), at == 0);
            button.up(ms(at));
            assert_eq!(button.is_stuck(timing, ms(at)), at == 30_000);
        }
        assert!(!button.is_stuck(timing, ms(30_030)));
    }
}
