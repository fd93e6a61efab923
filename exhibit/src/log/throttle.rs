//! Keeps a show that says too much from pushing all else out of the log.

use std::collections::BTreeMap;

/// How often one line is let through before it is only counted.
const REPEATS: u64 = 5;
/// How many lines are let through at once, after a quiet spell.
const BURST: u32 = 300;
/// How many are let through in each minute after that.
const RATE: u32 = 30;

/// Decides which lines are written.
pub(super) struct Throttle {
    /// How often each line has come lately. Only one that was let through is ever added.
    seen: BTreeMap<String, u64>,
    /// How many more lines may be let through.
    budget: u32,
    /// How many have not been, for want of that.
    dropped: u64,
    /// Whether the last line with a word in it was let through.
    was_open: bool,
}

impl Default for Throttle {
    fn default() -> Self {
        Self { seen: BTreeMap::new(), budget: BURST, dropped: 0, was_open: true }
    }
}

impl Throttle {
    pub fn admits(&mut self, line: &str) -> bool {
        // The margins and underlinings of a diagnostic go with the line before them.
        if !line.contains(char::is_alphanumeric) {
            return self.was_open && self.spend();
        }
        self.was_open = match self.seen.get_mut(line) {
            Some(count) if *count >= REPEATS => {
                *count += 1;
                false
            }
            _ => self.spend(),
        };
        if self.was_open {
            *self.seen.entry(line.into()).or_default() += 1;
        }
        self.was_open
    }

    fn spend(&mut self) -> bool {
        let is_spent = self.budget == 0;
        self.budget = self.budget.saturating_sub(1);
        self.dropped += u64::from(is_spent);
        !is_spent
    }

    /// Ends a minute, and says what was left out in it. A line that goes on coming stays counted.
    pub fn turn(&mut self) -> Vec<String> {
        self.budget = BURST.min(self.budget + RATE);
        let (mut seen, mut notes) = (std::mem::take(&mut self.seen), Vec::new());
        seen.retain(|_, count| *count > REPEATS);
        for (line, count) in seen {
            if self.spend() {
                notes.push(format!("repeated {} more times: {line}", count - REPEATS));
                self.seen.insert(line, REPEATS);
            }
        }
        if let dropped @ 1.. = std::mem::take(&mut self.dropped) {
            notes.push(format!("warning: {dropped} lines came too fast, and were left out"));
        }
        notes
    }
}

#[cfg(test)]
mod tests {
    use super::Throttle;

    #[test]
    fn a_repeated_line_is_counted_until_it_has_stayed_away_for_a_minute() {
        let mut throttle = Throttle::default();
        let mut admitted = |line| (0..100).filter(|_| throttle.admits(line)).count();
        assert_eq!([admitted("error: no fish"), admitted("  |")], [5, 0]);
        assert_eq!(throttle.turn(), ["repeated 95 more times: error: no fish"]);
        assert!(!throttle.admits("error: no fish") && throttle.admits("error: no water"));
        assert_eq!(throttle.turn(), ["repeated 1 more times: error: no fish"]);
        assert!(throttle.turn().is_empty() && throttle.admits("error: no fish"));
    }

    #[test]
    fn a_flood_gets_a_burst_and_then_a_trickle() {
        let mut throttle = Throttle::default();
        for (allowed, lost) in [(300, 700), (30, 970)] {
            let admitted = (0..1000).filter(|number| throttle.admits(&format!("line {number}")));
            assert_eq!(admitted.count(), allowed);
            let note = format!("warning: {lost} lines came too fast, and were left out");
            assert_eq!(throttle.turn(), [note]);
        }
    }
}
