//! The language in which the mind tells the body what to do.

use std::fmt;
use std::fmt::Write;
use std::str::FromStr;

use parser::{Grammar, Rule};
use pathema_protocol::{Datum, Fault, Name};
use pest::Parser;
use pest::error::LineColLocation;
use pest::iterators::Pair;
use unicode_normalization::UnicodeNormalization;

mod parser {
    #[derive(pest_derive::Parser)]
    #[grammar = "directive.pest"]
    pub(super) struct Grammar;
}

/// What a directive's text says.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// Who is to act.
    pub actor: Name,
    /// The action.
    pub verb: Name,
    /// Its objects.
    pub objects: Vec<Datum>,
    /// The options that were given.
    pub options: Vec<(Name, Datum)>,
    /// Where the actor was.
    pub area: Name,
}

impl FromStr for Sentence {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let unreadable = |cause: &str| {
            Fault::new(format!("{cause}; a directive reads `[actor] verb objects options [area]`"))
        };
        let parsed = Grammar::parse(Rule::directive, text).map_err(|error| {
            let (LineColLocation::Pos((_, column)) | LineColLocation::Span((_, column), _)) =
                error.line_col;
            unreadable(&format!("cannot read the directive at column {column}"))
        })?;
        let mut parts =
            parsed.flat_map(Pair::into_inner).filter(|part| part.as_rule() != Rule::EOI);
        let (Some(actor), Some(verb), Some(area)) = (parts.next(), parts.next(), parts.next_back())
        else {
            return Err(unreadable("the directive names no area"));
        };
        if area.as_rule() != Rule::entity {
            return Err(unreadable("the directive does not end with an area"));
        }
        let (mut objects, mut options) = (Vec::new(), Vec::new());
        for part in parts {
            if part.as_rule() == Rule::option {
                let mut halves = part.into_inner();
                options.extend(halves.next().map(name).zip(halves.next().map(datum)));
            } else {
                objects.push(datum(part));
            }
        }
        Ok(Self { actor: name(actor), verb: name(verb), objects, options, area: name(area) })
    }
}

fn name(pair: Pair<'_, Rule>) -> Name {
    let text = pair.as_str().trim_matches(['[', ']', ' ']);
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

fn datum(pair: Pair<'_, Rule>) -> Datum {
    match (pair.as_rule(), pair.as_str()) {
        (Rule::entity, _) => Datum::Entity { name: name(pair) },
        (Rule::number, digits) => digits.parse().map_or(Datum::None, Datum::Number),
        (Rule::text, _) => Datum::Text(pair.into_inner().fold(String::new(), unescape)),
        (_, "none") => Datum::None,
        (_, "true") => Datum::Truth(true),
        (_, "false") => Datum::Truth(false),
        (_, word) => Datum::Text(word.into()),
    }
}

fn unescape(mut text: String, part: Pair<'_, Rule>) -> String {
    match part.as_str() {
        plain if part.as_rule() == Rule::plain => text.push_str(plain),
        "\\n" => text.push('\n'),
        "\\r" => text.push('\r'),
        "\\t" => text.push('\t'),
        code if code.len() > 2 => {
            let code = u32::from_str_radix(&code[3..code.len() - 1], 16).ok();
            text.push(code.and_then(char::from_u32).unwrap_or('\u{FFFD}'));
        }
        other => text.push_str(&other[1..]),
    }
    text
}

impl fmt::Display for Sentence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("[{}] {}", self.actor, self.verb);
        for object in &self.objects {
            text.push(' ');
            write_datum(&mut text, object);
        }
        for (option, value) in &self.options {
            write!(text, " {option}-")?;
            write_datum(&mut text, value);
        }
        write!(formatter, "{text} [{}]", self.area)
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_own_directive_is_read() {
        let sentence: Sentence =
            "[Tristao] follow [Isolda] neardistance-3 [BOT_SE]".parse().unwrap();
        assert_eq!(
            [&*sentence.actor, &*sentence.verb, &*sentence.area],
            ["Tristao", "follow", "BOT_SE"]
        );
        assert_eq!(sentence.objects, [Datum::Entity { name: "Isolda".into() }]);
        assert_eq!(sentence.options, [("neardistance".into(), Datum::Number(3.0))]);
    }
}
