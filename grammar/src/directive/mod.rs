//! The language in which the mind tells the body what to do.
//!
//! `[Tristão] follow [Isolda] neardistance-3 [BOT_SE]` has the actor, the verb, the objects, the options
//! and the actor's area. An option's value follows its hyphen, so a negative one has two: `depth--3`.

#[cfg(feature = "sentences")]
mod sentence;

use std::fmt::Write;

use pathema_protocol::Datum;

#[cfg(feature = "sentences")]
pub use sentence::Sentence;

/// Writes a value as it stands in a directive.
pub fn write_datum(text: &mut String, datum: &Datum) {
    match datum {
        Datum::None => text.push_str("none"),
        Datum::Truth(truth) => text.push_str(if *truth { "true" } else { "false" }),
        Datum::Number(number) => write_number(text, *number),
        Datum::Entity { name } => text.extend(["[", name, "]"]),
        Datum::Text(content) => write_quoted(text, content),
    }
}

/// Writes a number with at most six decimals, and no trailing zeros.
pub fn write_number(text: &mut String, number: f64) {
    let start = text.len();
    let _ = write!(text, "{number:.6}");
    text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    if &text[start..] == "-0" {
        text.remove(start);
    }
}

/// Writes a text so that it stays on one line, and nothing in it is read as anything but text.
fn write_quoted(text: &mut String, content: &str) {
    text.push('"');
    for c in content.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => text.extend(c.escape_default()),
            '\u{2028}' | '\u{2029}' => text.extend(c.escape_unicode()),
            _ if c.is_control() => text.extend(c.escape_unicode()),
            _ => text.push(c),
        }
    }
    text.push('"');
}
