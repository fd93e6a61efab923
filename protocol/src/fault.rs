//! The error that passes between modules.

use std::fmt;

/// Why something could not be done, in words for the play's author or whoever runs it.
#[derive(Clone, PartialEq, Eq)]
pub struct Fault(String);

impl Fault {
    /// An error with this explanation.
    pub fn new(explanation: impl fmt::Display) -> Self {
        Self(explanation.to_string())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.trim_end())
    }
}

/// The same as `Display`, so that an error returned from `main` can be read.
impl fmt::Debug for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Fault {}

/// The start of someone else's text, made safe for a terminal.
pub fn excerpt(text: &str) -> String {
    shortened(text, 80)
}

/// The same, up to a number of characters.
pub fn shortened(text: &str, most: usize) -> String {
    let mut shown = String::new();
    for c in text.chars().take(most) {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown + if text.chars().nth(most).is_some() { "…" } else { "" }
}
