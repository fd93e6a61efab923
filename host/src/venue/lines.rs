//! What a board says on a serial line: `red=1 knob=512`, or a name alone for a whole press.

/// The bytes in a line. A longer one is passed over.
const LONGEST: usize = 1024;

/// Gathers bytes into whole lines.
#[derive(Default)]
pub(super) struct Lines {
    /// The line so far. There is none while the start of this one has been missed, as it may have
    /// been when a port opens: the end of `door_11=1` must not be taken for `1=1`.
    begun: Option<Vec<u8>>,
}

impl Lines {
    /// Takes a byte, and gives the line that it ends, unless that is blank.
    pub fn push(&mut self, byte: u8) -> Option<String> {
        if matches!(byte, b'\n' | b'\r') {
            let line = self.begun.replace(Vec::new())?;
            return Some(String::from_utf8_lossy(&line).trim().to_owned())
                .filter(|line| !line.is_empty());
        }
        self.begun.take_if(|line| line.len() == LONGEST);
        self.begun.iter_mut().for_each(|line| line.push(byte));
        None
    }

    /// The board has paused, so whatever comes next begins a line. What a reset cut short is
    /// dropped, and given back.
    pub fn pause(&mut self) -> Option<String> {
        let cut = self.begun.replace(Vec::new()).filter(|line| !line.is_empty())?;
        Some(String::from_utf8_lossy(&cut).into_owned())
    }
}

/// Whether a board could call something this.
pub(super) fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
}

/// The names and numbers in a line. If any part of it is wrong, none can be trusted.
pub(super) fn readings(line: &str) -> Option<Vec<(&str, Option<f64>)>> {
    if is_name(line) {
        return Some(vec![(line, None)]);
    }
    let readings = line.split_whitespace().map(|word| {
        let (name, number) = word.split_once('=').filter(|(name, _)| is_name(name))?;
        Some((name, Some(number.parse().ok()?)))
    });
    readings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(lines: &mut Lines, bytes: &str) -> Vec<String> {
        bytes.bytes().filter_map(|byte| lines.push(byte)).collect()
    }

    #[test]
    fn a_line_whose_start_or_end_was_missed_is_passed_over() {
        let mut lines = Lines::default();
        assert_eq!(whole(&mut lines, "1=1\r\na=0\r\nb=1\rknob=5"), ["a=0", "b=1"]);
        assert_eq!(lines.pause().as_deref(), Some("knob=5"));
        assert_eq!(whole(&mut lines, "c=1\n"), ["c=1"]);
    }

    #[test]
    fn the_first_line_of_a_board_that_was_quiet_counts() {
        let mut lines = Lines::default();
        assert_eq!(lines.pause(), None);
        assert_eq!(whole(&mut lines, "a\n"), ["a"]);
    }

    #[test]
    fn all_of_a_long_line_is_passed_over() {
        let (longest, too_long) = ("x".repeat(LONGEST), " ".repeat(LONGEST) + " a=1");
        let bytes = format!("\n{longest}\n{too_long}\nb=1\n");
        assert_eq!(whole(&mut Lines::default(), &bytes), [longest, "b=1".into()]);
    }

    #[test]
    fn a_line_is_read_wholly_or_not_at_all() {
        assert_eq!(readings("a=1  knob=-2.5"), Some(vec![("a", Some(1.0)), ("knob", Some(-2.5))]));
        assert_eq!(readings("coração"), Some(vec![("coração", None)]));
        for line in ["a=1 b", "a=1 b=", "a=1b=0", "=1", "a 1", "a=1 \u{fffd}=0", "ready!"] {
            assert_eq!(readings(line), None, "{line}");
        }
    }
}
