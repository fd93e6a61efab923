//! Reads a directive.

use std::fmt;
use std::fmt::Write;
use std::str::FromStr;

use pathema_protocol::{Datum, Fault, Name};
use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;
use winnow::Parser;
use winnow::ascii::digit1;
use winnow::combinator::{alt, delimited, not, opt, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::token::{none_of, one_of, take_while};

use super::write_datum;

type Parsed<T> = Result<T, EmptyError>;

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
        let stuck = |rest: &str| {
            let column = text[..text.len() - rest.len()].chars().count() + 1;
            unreadable(&format!("cannot read the directive at column {column}"))
        };
        let rest = &mut text.trim_start();
        let actor = spaced(entity, rest).ok_or_else(|| stuck(rest))?;
        let verb = spaced(word.map(name), rest).ok_or_else(|| stuck(rest))?;
        let (mut objects, mut options) = (Vec::new(), Vec::new());
        while !rest.is_empty() {
            let part = (opt(terminated(word, '-').map(name)), datum);
            match spaced(part, rest).ok_or_else(|| stuck(rest))? {
                (None, Datum::Entity { name: area }) if rest.is_empty() => {
                    return Ok(Self { actor, verb, objects, options, area });
                }
                (None, object) => objects.push(object),
                (Some(option), value) => options.push((option, value)),
            }
        }
        Err(unreadable(match objects.len() + options.len() {
            0 => "the directive names no area",
            _ => "the directive does not end with an area",
        }))
    }
}

/// Reads one part and the space after it, or nothing.
fn spaced<'a, T>(part: impl Parser<&'a str, T, EmptyError>, rest: &mut &'a str) -> Option<T> {
    let read = opt(part).parse_next(rest).ok()?;
    *rest = rest.trim_start();
    read
}

fn word<'a>(text: &mut &'a str) -> Parsed<&'a str> {
    let first = one_of(|c| c == '_' || is_xid_start(c));
    (first, take_while(0.., is_xid_continue)).take().parse_next(text)
}

fn name(word: &str) -> Name {
    if word.is_ascii() { word.into() } else { word.nfc().collect::<String>().into() }
}

fn entity(text: &mut &str) -> Parsed<Name> {
    // A game's own names have more in them than a play's.
    let word =
        take_while(1.., |c: char| is_xid_continue(c) || c.is_alphanumeric() || "-.:#/".contains(c));
    delimited(('[', take_while(0.., ' ')), word, (take_while(0.., ' '), ']'))
        .map(name)
        .parse_next(text)
}

fn datum(text: &mut &str) -> Parsed<Datum> {
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    let digits = (opt('-'), digit1, opt(('.', digit1)), opt(exponent)).take();
    let number = terminated(digits, not(one_of(is_xid_continue))).parse_to();
    let bare = word.map(|word| match word {
        "none" => Datum::None,
        "true" => Datum::Truth(true),
        "false" => Datum::Truth(false),
        word => Datum::Text(word.into()),
    });
    let quoted = delimited('"', repeat(0.., character), '"').map(Datum::Text);
    alt((entity.map(|name| Datum::Entity { name }), number.map(Datum::Number), quoted, bare))
        .parse_next(text)
}

/// One of a text's.
fn character(text: &mut &str) -> Parsed<char> {
    let code =
        delimited("u{", take_while(1..=6, |c: char| c.is_ascii_hexdigit()), '}').map(|code| {
            u32::from_str_radix(code, 16).ok().and_then(char::from_u32).unwrap_or('\u{FFFD}')
        });
    let escape =
        alt((one_of(['"', '\\']), 'n'.value('\n'), 'r'.value('\r'), 't'.value('\t'), code));
    alt((none_of(['"', '\\']), preceded('\\', escape))).parse_next(text)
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
