//! The wording of syntax errors.

use super::block::Block;
use super::{Node, Rule};
use crate::diagnostic::Diagnostic;
use crate::limits::{NESTING, STATEMENT_BYTES};
use crate::source::{Sources, Span};
use crate::suggest::{mend, nearest};

/// Keywords that carry a statement on, for guessing at a misspelt one.
const WITHIN_STATEMENTS: &str = "when prefer threshold fades takes uses goes requires uninterruptible \
    grows falls follows private among within toward early after always lasts every and or else";

const MEANWHILE: &str = "write `meanwhile Ana does nod`, with a line for each who acts";

/// Whether a character can be in a name.
pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || (!c.is_ascii() && pest::unicode::XID_CONTINUE(c))
}

/// The word that a text starts with, or else its first character.
pub(super) fn word(text: &str) -> &str {
    let length = text.find(|c| !is_letter(c)).unwrap_or(text.len());
    &text[..length.max(text.chars().next().map_or(0, char::len_utf8))]
}

pub(super) fn starts_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(|c: char| c.is_whitespace() && c != '\n');
    before.is_empty() || before.ends_with('\n')
}

/// The grammar lets an appraisal stand as a step, so that the checker can say where it belongs.
pub(super) fn is_appraisal(word: &str, block: Block) -> bool {
    let appraisals = ["desirability", "praiseworthiness"];
    block == Block::Steps && appraisals.iter().any(|appraisal| appraisal.eq_ignore_ascii_case(word))
}

/// The first error in a statement, with the offset from which to look for the next statement.
/// `next` is where that would start if this one is whole.
pub(super) fn in_statement(
    sources: &Sources,
    statement: &Node,
    block: Block,
    next: usize,
) -> Option<(Diagnostic, usize)> {
    let text = sources.all();
    let first = statement.find(&|node| node.is_gap() || is_bad(node.rule));
    let following = word(&text[next..]);
    let ends_well = statement.opens_block()
        || statement.rule == Rule::otherwise
        || following == "}"
        || following == "\n"
        || starts_line(text, next)
        || block.begins(&text[next..])
        || Block::ALL.iter().any(|block| block.takes(following));
    let at = first.map(|node| node.span.start as usize).or((!ends_well).then_some(next))?;

    if let Some(error) = decimal_comma(text, at) {
        return Some((error, at));
    }
    if let Some(unfinished) = swallowed_line(text, statement.span.start as usize, at, block) {
        return Some(unfinished);
    }
    let error = match first {
        Some(node) if is_bad(node.rule) => bad(node, sources.text(node.span)),
        Some(node) if node.rule == Rule::no_close && starts_line(text, at) => {
            unclosed_bracket(text, statement.span.start as usize, at)
        }
        Some(node) => missing(sources, node.rule, at),
        None => leftover(Span::new(next, next + following.len()), following, statement, sources),
    };
    Some((error, at))
}

/// A bracket that is still open at the start of a later line is shown where it opened.
fn unclosed_bracket(text: &str, start: usize, at: usize) -> Diagnostic {
    let mut depth = 0;
    let opening = text[start..at].rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth < 0
    });
    let opening = start + opening.unwrap_or(0);
    Diagnostic::error(Span::new(opening, opening + 1), "unclosed bracket: this `(` is never closed")
        .help("add `)`, or the comma that is missing before the next line")
}

fn is_bad(rule: Rule) -> bool {
    use Rule::*;
    matches!(rule, bad_equals | bad_logic | bad_not | bad_chain | bad_point | bad_unit)
}

fn bad(node: &Node, text: &str) -> Diagnostic {
    let (title, help) = match (node.rule, text) {
        (Rule::bad_equals, "=") => ("`=` sets a value, and does not compare", "write `==`".into()),
        (Rule::bad_equals, "<>") => ("this is not an operator", "write `!=`".into()),
        (Rule::bad_equals, _) => ("this is not an operator", "write `>=`, `<=` or `->`".into()),
        (Rule::bad_logic, "||") => ("this is not an operator", "write `or`".into()),
        (Rule::bad_logic, _) => ("this is not an operator", "write `and`".into()),
        (Rule::bad_not, _) => ("this is not an operator", "write `not`".into()),
        (Rule::bad_chain, _) => ("comparisons cannot be chained", "write `a < b and b < c`".into()),
        (Rule::bad_point, _) => ("a number starts with a digit", format!("write `0{text}`")),
        _ => {
            let title = format!("`{text}` is not a unit");
            let help = "the units are `%`, `ms`, `s`, `min`, `h`, `d`, `m` and `deg`";
            return Diagnostic::error(node.span, title).help(help);
        }
    };
    Diagnostic::error(node.span, title).help(help)
}

/// An error at, or just after, the comma of `0,5`.
fn decimal_comma(text: &str, at: usize) -> Option<Diagnostic> {
    let digits = |c: char| c.is_ascii_digit();
    let before = text[..at].trim_end().trim_end_matches(digits);
    let comma = if text[at..].starts_with(',') { at } else { before.strip_suffix(',')?.len() };
    let start = text[..comma].trim_end_matches(digits).len();
    let end = text.len() - text[comma + 1..].trim_start_matches(digits).len();
    (start < comma && end > comma + 1).then(|| {
        let help = format!("write `{}.{}`", &text[start..comma], &text[comma + 1..end]);
        Diagnostic::error(Span::new(start, end), "a decimal is written with a point, not a comma")
            .help(help)
    })
}

/// Line breaks mean nothing, so an unfinished line takes the next one's keyword as its last word.
fn swallowed_line(
    text: &str,
    start: usize,
    at: usize,
    block: Block,
) -> Option<(Diagnostic, usize)> {
    let seen = text[start..at].trim_end();
    let line = start + seen.rfind('\n')? + 1;
    let keyword = line + text[line..].len() - text[line..].trim_start().len();
    let first = word(&text[keyword..]);
    let alone = keyword + first.len() == start + seen.len();
    if !(alone && block.takes(first)) || text[start..at].ends_with('\n') {
        return None;
    }
    let end = end_of_code(text, keyword);
    let error = Diagnostic::error(Span::new(end, end), "this line is unfinished")
        .help(format!("a name or a value is missing before the `{first}` that follows"));
    Some((error, keyword))
}

/// The end of the last thing before an offset that is neither blank nor a comment.
fn end_of_code(text: &str, at: usize) -> usize {
    let mut before = text[..at].trim_end();
    loop {
        let line = before.rfind('\n').map_or(0, |at| at + 1);
        let quotes = |hash: usize| before[line..line + hash].matches(['"', '“', '”']).count();
        match before[line..].match_indices('#').find(|&(hash, _)| quotes(hash) % 2 == 0) {
            Some((hash, _)) => before = before[..line + hash].trim_end(),
            None => return before.len(),
        }
    }
}

fn missing(sources: &Sources, marker: Rule, at: usize) -> Diagnostic {
    let text = sources.all();
    if marker == Rule::no_quote {
        let line = text[..at].rfind('\n').map_or(0, |at| at + 1);
        let quote = text[line..at].rfind(['"', '“', '„']).map_or(at, |quote| line + quote);
        return Diagnostic::error(Span::new(quote, at), "this string has no closing quote")
            .help("end it with `\"` on the same line; `\\n` stands for a line break");
    }
    let (wanted, advice) = wanted(marker);
    let number = text[at..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let found = &text[at..][..word(&text[at..]).len().max(text.len() - at - number.len())];
    let elsewhere = starts_line(text, at) || found.trim().is_empty();
    let end = end_of_code(text, at);
    let error = match elsewhere {
        true => Diagnostic::error(Span::new(end, end), format!("expected {wanted} after this")),
        false => Diagnostic::error(
            Span::new(at, at + found.len()),
            format!("expected {wanted}, found `{found}`"),
        ),
    };
    let keywords = wanted.split('`').skip(1).step_by(2).chain(WITHIN_STATEMENTS.split_whitespace());
    let is_word = !elsewhere && found.starts_with(char::is_alphabetic);
    match nearest(found, keywords.filter(|&keyword| is_word && keyword != found)) {
        _ if is_word && marker == Rule::no_name => {
            error.help(format!("`{found}` is reserved, and cannot be a name"))
        }
        _ if is_word && marker == Rule::no_in && follows_a_name(&text[..at]) => error
            .help("add `in` before an area; a name is one word, and `called` gives a longer one"),
        _ if found == ":" => error.help("a variable starts with `?`, as in `?x:dolphin`"),
        _ if ["'", "‘", "’"].contains(&found) => error.help("text goes between double quotes"),
        Some(meant) if found.len() > 3 => error.help(format!("did you mean `{meant}`?")),
        _ => error.help(advice.map_or_else(|| format!("add {wanted}"), str::to_owned)),
    }
}

/// Whether a text ends with the name that a `character` or a `prop` is being given.
fn follows_a_name(text: &str) -> bool {
    matches!(text.split_whitespace().nth_back(1), Some("character" | "prop"))
}

/// What a `no_...` rule stands in for, and an example if that is not plain.
fn wanted(marker: Rule) -> (String, Option<&'static str>) {
    let (wanted, advice) = match marker {
        Rule::no_actor => ("a role", Some(MEANWHILE)),
        Rule::no_does => ("`does`", Some(MEANWHILE)),
        Rule::no_arrow => {
            ("`->`", Some("`->` leads to the effects, as in `on any sing -> desirability 4`"))
        }
        Rule::no_brace => {
            ("`}`", Some("close the brace; in a string, write `\\{` for a plain one"))
        }
        Rule::no_change => ("`started`, `succeeded` or `failed`", None),
        Rule::no_choice => ("`lowest`, `highest` or `random`", None),
        Rule::no_clock => ("a time of day", Some("write it as `08:30`")),
        Rule::no_close => {
            ("`)`", Some("close the bracket, and put commas between the things in it"))
        }
        Rule::no_colon => ("`:`", None),
        Rule::no_comma => ("`,`", None),
        Rule::no_dots => ("`..`", Some("a range is written `in 0..10`")),
        Rule::no_effect => {
            ("`desirability`, `praiseworthiness`, `feel`, `set`, `believe` or `forget`", None)
        }
        Rule::no_equals => ("`=`", None),
        Rule::no_integer => ("a whole number", Some("write it with no unit and no decimals")),
        Rule::no_name => {
            ("a name", Some("a name starts with a letter, and has no spaces or quotes"))
        }
        Rule::no_measure => ("`share(..)`, `mean(..)`, `times(..)` or `delay(.., ..)`", None),
        Rule::no_runs => ("`of runs`", Some("write `in at least 90% of runs`")),
        Rule::no_number => ("a number", None),
        Rule::no_open => ("`{`", None),
        Rule::no_pace => ("`solo` or `ensemble`", None),
        Rule::no_period => ("`s`, `min`, `h` or `d`", Some("a rate is written `0.5 per min`")),
        Rule::no_point => ("a point", Some("write it as `(x, y, z)`, in metres")),
        Rule::no_reach => {
            ("`within` or `everywhere`", Some("write `within 2 areas` or `everywhere`"))
        }
        Rule::no_roles => {
            ("its roles", Some("write them in brackets, as in `chat(Ana, ?other:villager)`"))
        }
        Rule::no_speaker => {
            ("a role and `:`", Some("say whose mind decides, as in `if Ana: cross > 3`"))
        }
        Rule::no_shot => ("`follows` or `at`", None),
        Rule::no_stake => {
            ("`success` or `failure`", Some("write `importance success 3, failure 5`"))
        }
        Rule::no_string => ("a text in quotes", Some("write it as \"some text\"")),
        Rule::no_term => ("a name, a variable, `self` or `any`", None),
        Rule::no_timing => ("`at`, `every` or `on sensor`", None),
        Rule::no_trigger => {
            ("`on` or `when`", Some("write `on` and an event, or `when` and a condition"))
        }
        Rule::no_type => ("a kind, `number`, `text` or `any`", None),
        Rule::no_value => ("a value", None),
        Rule::no_variable => ("a variable", Some("a variable starts with `?`")),
        Rule::no_way => ("`<->` or `->`", None),
        keyword => return (format!("`{}`", &format!("{keyword:?}")["no_".len()..]), None),
    };
    (wanted.into(), advice)
}

/// Something on a statement's line after the statement is over.
fn leftover(span: Span, found: &str, statement: &Node, sources: &Sources) -> Diagnostic {
    let keyword = word(sources.text(statement.span));
    let within = if statement.rule == Rule::turn { "turn".into() } else { format!("`{keyword}`") };
    let error = Diagnostic::error(span, format!("unexpected `{found}` in this {within}"));
    let keywords = WITHIN_STATEMENTS.split_whitespace().filter(|&keyword| keyword != found);
    error.help(match (found, nearest(found, keywords)) {
        (":", _) if statement.rule == Rule::alternative => {
            "what follows an option goes in braces".into()
        }
        _ if sources.text(statement.span).ends_with('"')
            && statement.span.end == span.start
            && found.starts_with(is_letter) =>
        {
            "a quote inside a text is written `\\\"`".into()
        }
        (":", _) => "a variable starts with `?`, as in `?x:dolphin`".into(),
        (",", _) if matches!(statement.rule, Rule::turn | Rule::meanwhile) => {
            "a turn is one action: give the next a turn of its own, or write one that performs both"
                .into()
        }
        (")", _) => "no bracket is open here".into(),
        ("/", _) => "a comment starts with `#`".into(),
        ("when", _) if statement.rule == Rule::do_step => {
            "in a plan, write `if condition { do ... }`".into()
        }
        ("if", _) => "a condition here starts with `when`".into(),
        ("(", _) => "remove the brackets".into(),
        (_, Some(meant)) => format!("did you mean `{meant}`?"),
        _ => {
            "the statement is complete before it: is a comma, an operator or `and` missing?".into()
        }
    })
}

/// A word with which no statement of this block starts.
pub(super) fn not_a_statement(sources: &Sources, span: Span, block: Block) -> Diagnostic {
    let found = sources.text(span);
    if block == Block::Conversation && ["set", "believe", "forget", "feel"].contains(&found) {
        let help = format!("say whose, as in `Ana -> {found} ...`");
        return Diagnostic::error(span, format!("`{found}` changes someone's mind")).help(help);
    } else if block == Block::Conversation && found == "while" {
        return Diagnostic::error(span, "`while` does not belong in a conversation")
            .help(MEANWHILE);
    } else if block == Block::Menu && found == "if" {
        let title = "`if` cannot stand among the options";
        return Diagnostic::error(span, title).help("write `option \"…\" when condition`");
    } else if let Some(home) = Block::ALL.iter().find(|home| home.takes(found)) {
        let title = format!("`{found}` does not belong {}", block.place());
        return Diagnostic::error(span, title).help(format!("it goes {}", home.place()));
    }
    let error =
        Diagnostic::error(span, format!("`{found}` cannot start a statement {}", block.place()));
    let inside = nearest(found, WITHIN_STATEMENTS.split_whitespace());
    error.help(match (found, nearest(found, block.keywords()), inside) {
        ("/", ..) => "a comment starts with `#`".into(),
        _ if found.starts_with(char::is_control) => {
            "it is a control character, such as a terminal's colour code: remove it".into()
        }
        (_, meant, _)
            if block == Block::Conversation
                && (meant.is_none() || found.starts_with(char::is_uppercase)) =>
        {
            "a turn is written `Ana: \"Good day.\"`".into()
        }
        ("{", ..) => "a brace opens only after `kind`, `goal`, `test` and the like".into(),
        (_, _, Some(meant)) if meant == found => {
            format!("`{found}` cannot follow what comes before it")
        }
        (_, Some(meant), _) | (_, None, Some(meant)) => format!("did you mean `{meant}`?"),
        _ => mend(found, block.keywords()).unwrap_or("a comment starts with `#`".into()),
    })
}

pub(super) fn unclosed(
    sources: &Sources,
    opener: Span,
    noticed: usize,
    at_end: bool,
) -> Diagnostic {
    let brace = Span { start: opener.end - 1, end: opener.end };
    let line = sources.place(Span::new(noticed, noticed)).line;
    let place =
        if at_end { "at the end of the block".into() } else { format!("before line {line}") };
    Diagnostic::error(brace, "unclosed brace: this `{` is never closed")
        .help(format!("add `}}` {place}"))
}

pub(super) fn stray_brace(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this `}` closes nothing")
        .help("remove it, or add the `{` that is missing above")
}

pub(super) fn try_without_else(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this `try` has no `else`")
        .help("add `else { }` to carry on after a failure")
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this is nested too deeply: the limit is {NESTING} levels"))
        .help("give a part of it a name, as a feature or a goal")
}

pub(super) fn too_long(span: Span) -> Diagnostic {
    let title = format!("this statement is over the limit of {} MB", STATEMENT_BYTES >> 20);
    Diagnostic::error(span, title).help("split it into several")
}
