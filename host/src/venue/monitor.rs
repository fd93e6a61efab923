//! Shows a technician what a device is saying.

use std::collections::BTreeSet;
use std::time::Duration;

use super::rate_limit::RateLimit;
use crate::process::remark;

/// The lines a second, for presses and again for all else.
const LINES: u32 = 20;
/// How many different unknown names are mentioned when the monitor is off.
const UNKNOWN_NAMES: usize = 10;

/// What is said about one device on standard error.
pub(super) struct Monitor {
    device: String,
    /// Whether the venue file asks for everything.
    is_on: bool,
    /// Presses have their own limit, so that a noisy dial cannot hide them.
    presses: RateLimit,
    others: RateLimit,
    /// How many lines have been left out since the last.
    hidden: u64,
    /// The names that have been mentioned as meaning nothing.
    unknown: BTreeSet<String>,
}

impl Monitor {
    pub fn new(device: &str, is_on: bool) -> Self {
        Self {
            device: device.into(),
            is_on,
            presses: RateLimit::per_second(LINES),
            others: RateLimit::per_second(LINES),
            hidden: 0,
            unknown: BTreeSet::new(),
        }
    }

    /// Shows what has arrived, if the monitor is on.
    pub fn show(&mut self, text: &str, is_press: bool, now: Duration) {
        if !self.is_on {
            return;
        }
        if !if is_press { &mut self.presses } else { &mut self.others }.spend(now) {
            self.hidden += 1;
            return;
        }
        match std::mem::take(&mut self.hidden) {
            0 => remark(format!("{}: {text}", self.device)),
            hidden => remark(format!("{}: {text} (after {hidden} not shown)", self.device)),
        }
    }

    /// Mentions a name that means nothing, once, even if the monitor is off. It is most often a slip
    /// in the venue file or in the sender, which nothing else would show.
    pub fn mention(&mut self, name: &str, text: impl FnOnce() -> String) {
        if self.unknown.len() < UNKNOWN_NAMES && self.unknown.insert(name.into()) {
            remark(format!("note: {}: {}", self.device, text()));
        }
    }
}
