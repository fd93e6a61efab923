//! The values of numbers, times and strings.

use std::borrow::Cow;

use super::{Node, Rule};
use crate::source::Sources;

/// The value of a `number`, `signed` or `integer` node, in seconds, metres or degrees.
pub(crate) fn number(node: &Node, sources: &Sources) -> f64 {
    let parse = |node: &Node| sources.text(node.span).parse::<f64>().unwrap_or(f64::INFINITY);
    match node.rule {
        Rule::signed if node.has(Rule::minus) => -number(&node[1], sources),
        Rule::signed => number(&node[0], sources),
        Rule::number => match node.child(Rule::unit).map(|unit| sources.text(unit.span)) {
            // Dividing gives the nearest float to 0.07, which multiplying by 0.01 does not.
            Some("%") => parse(&node[0]) / 100.0,
            Some(unit) if unit.eq_ignore_ascii_case("ms") => parse(&node[0]) / 1000.0,
            Some(unit) => parse(&node[0]) * seconds_in(unit),
            None => parse(&node[0]),
        },
        _ => parse(node),
    }
}

/// Seconds in a `min`, an `h` or a `d`, and 1 for any other unit.
pub(crate) fn seconds_in(unit: &str) -> f64 {
    match unit.to_ascii_lowercase().as_str() {
        "min" => 60.0,
        "h" => 3600.0,
        "d" => 86_400.0,
        _ => 1.0,
    }
}

/// Seconds since midnight, if a clock can show this time. 24:00 is the end of the day.
pub(crate) fn time_of_day(text: &str) -> Option<f64> {
    let mut parts = text.split(':').map(|part| part.parse::<u32>().ok());
    let (hours, minutes) = (parts.next()??, parts.next()??);
    let seconds = parts.next().unwrap_or(Some(0))?;
    let total = (hours * 60 + minutes) * 60 + seconds;
    (minutes < 60 && seconds < 60 && total <= 86_400).then_some(f64::from(total))
}

/// What one part of a string stands for. An insert stands for itself.
pub(crate) fn piece<'a>(node: &Node, sources: &'a Sources) -> Cow<'a, str> {
    let text = sources.text(node.span);
    if node.rule != Rule::escape {
        return text.into();
    }
    match &text[1..] {
        "n" => "\n".into(),
        "r" => "\r".into(),
        "t" => "\t".into(),
        "0" => "\0".into(),
        code if code.starts_with("u{") => {
            let code = u32::from_str_radix(&code[2..code.len() - 1], 16).ok();
            code.and_then(char::from_u32).unwrap_or('\u{FFFD}').to_string().into()
        }
        // Before a letter or a digit it is no escape, and is more likely a Windows path.
        other if other.starts_with(char::is_alphanumeric) => text.into(),
        other => other.into(),
    }
}

/// A string in a place where nothing is inserted, such as a title.
pub(crate) fn plain_text(string: &Node, sources: &Sources) -> String {
    string.children.iter().map(|part| piece(part, sources)).collect()
}
