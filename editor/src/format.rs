//! Lays out a file. It changes only the blanks between tokens, and never joins or breaks a line.

use std::fmt;
use std::path::Path;

use pathema_grammar::{Part, Text, Token, tokens};
use unicode_width::UnicodeWidthStr;

/// Spaces for each level.
const INDENT: usize = 2;
/// The least spaces between code and a comment on its line.
const GAP: usize = 2;

/// Why a file is left as it is.
#[derive(Debug)]
pub enum Refusal {
    /// Its errors of syntax, ready to print.
    Errors(String),
    /// The parser would read it differently afterwards, as it may a string with unpaired quotes.
    Meaning,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Errors(_) => "it has errors of syntax",
            Self::Meaning => "other spacing would change its meaning; are its quotes paired?",
        })
    }
}

/// A file as it should be laid out. `path` is only for the errors.
pub fn format(path: &Path, text: &Text, colour: bool) -> Result<String, Refusal> {
    let before = tokens(path, text.decoded())
        .map_err(|read| Refusal::Errors(read.diagnostics.render(&read.sources, colour)))?;
    let mut lines = lines(text, &before);
    align_comments(&mut lines);
    let formatted = Text::new(written(&lines, text.written()));
    let after = tokens(path, formatted.decoded()).map_err(|_| Refusal::Meaning)?;
    let is_same = reading(text, &before).eq(reading(&formatted, &after));
    if is_same { Ok(formatted.written().to_owned()) } else { Err(Refusal::Meaning) }
}

fn reading<'a>(text: &'a Text, row: &'a [Token]) -> impl Iterator<Item = (&'a str, Part, usize)> {
    row.iter().map(|token| (&text.decoded()[token.range.clone()], token.part, token.depth))
}

/// A line that is not blank.
#[derive(Default)]
struct Line<'a> {
    /// Whether a blank line comes before it.
    is_apart: bool,
    indent: usize,
    code: String,
    comment: &'a str,
    /// The column of the comment: at first where it was, and then where it goes.
    column: usize,
}

/// A brace or a bracket that is open.
struct Open {
    /// The indent of the line that it belongs to, which its closer shares.
    indent: usize,
    is_block: bool,
}

/// How deep the text is nested at the token that has been reached.
#[derive(Default)]
struct Nesting {
    open: Vec<Open>,
    /// The indent of the line on which the latest statement began.
    statement: usize,
}

impl Nesting {
    /// The indent of a line that starts with a token, or with the end of the file.
    fn indent(&self, token: Option<(&Token, &str)>) -> usize {
        let outer = self.open.last();
        let inside = outer.map_or(0, |open| open.indent + INDENT);
        match token {
            Some((_, "}" | ")")) => outer.map_or(0, |open| open.indent),
            _ if outer.is_some_and(|open| !open.is_block) => inside,
            Some((Token { part: Part::Block, .. }, _)) => self.statement,
            Some((Token { part: Part::Head, .. }, _) | (_, ";")) | None => inside,
            Some(_) => self.statement + INDENT,
        }
    }

    /// A comment is indented as what it comes before, but stays inside the braces that it is in.
    fn indent_of_comment(&self, next: Option<(&Token, &str)>) -> usize {
        self.indent(next.filter(|(_, text)| !matches!(*text, "}" | ")")))
    }

    fn pass(&mut self, token: &Token, text: &str, indent: usize) {
        match (token.part, text) {
            (Part::Head, _) => self.statement = indent,
            (Part::Block, _) => self.open.push(Open { indent: self.statement, is_block: true }),
            (_, "{" | "(") => self.open.push(Open { indent, is_block: false }),
            (_, "}" | ")") => _ = self.open.pop(),
            _ => {}
        }
    }
}

fn lines<'a>(text: &'a Text, row: &[Token]) -> Vec<Line<'a>> {
    let decoded = text.decoded();
    let spelt = |index: usize| row.get(index).map(|token| (token, &decoded[token.range.clone()]));
    let mut lines = Vec::<Line<'a>>::new();
    let mut nesting = Nesting::default();
    let mut next_code = 0;
    let mut line = Line::default();
    for (index, token) in row.iter().enumerate() {
        let word = &decoded[token.range.clone()];
        let last = index.checked_sub(1).and_then(spelt);
        let blanks = &decoded[last.map_or(0, |(last, _)| last.range.end)..token.range.start];
        let starts_line = last.is_none() || blanks.contains('\n');
        if starts_line && last.is_some() {
            let is_edge = line.code.ends_with(['{', '(']) || matches!(word, "}" | ")");
            let is_apart = blanks.matches('\n').count() > 1 && !is_edge;
            lines.push(std::mem::replace(&mut line, Line { is_apart, ..Line::default() }));
        }
        // Accents stay composed or decomposed, as they were typed.
        let as_written =
            &text.written()[text.to_written(token.range.start)..text.to_written(token.range.end)];
        if token.part == Part::Comment {
            while next_code <= index || row.get(next_code).is_some_and(|t| t.part == Part::Comment)
            {
                next_code += 1;
            }
            if starts_line {
                line.indent = nesting.indent_of_comment(spelt(next_code));
            }
            let before = decoded[..token.range.start].rsplit('\n').next().unwrap_or_default();
            line.comment = as_written;
            line.column = width(before);
            continue;
        } else if starts_line {
            line.indent = nesting.indent(Some((token, word)));
        } else if last.is_some_and(|last| is_spaced(last, (token, word), spelt(index.max(2) - 2))) {
            // Some authors set the statements of one line apart with two spaces.
            let is_wide = token.part == Part::Head && blanks.len() > 1 && !line.code.ends_with('{');
            line.code.push_str(if is_wide { "  " } else { " " });
        }
        line.code.push_str(as_written);
        nesting.pass(token, word, line.indent);
    }
    lines.extend((!row.is_empty()).then_some(line));
    lines
}

/// Whether a space goes between two tokens of one line. `earlier` is the one before them.
fn is_spaced(left: (&Token, &str), right: (&Token, &str), earlier: Option<(&Token, &str)>) -> bool {
    match (left.0.part, left.1, right.0.part, right.1) {
        (Part::Sign, ..) | (_, _, Part::Unit, _) | (Part::Callee, _, _, "(") => false,
        (_, "(" | "." | "..", ..) | (.., ")" | "." | ".." | "," | ";" | ":") => false,
        // `?x:dolphin` is one term, unlike `speed: 2`.
        (_, ":", ..) => !earlier.is_some_and(|(token, _)| token.part == Part::Variable),
        _ => true,
    }
}

/// Comments that stand in one column within a paragraph stay in one, which moves right if the code
/// needs the room. So does a comment that runs on below another. Any other follows its code.
fn align_comments(lines: &mut [Line<'_>]) {
    let nearest = |line: &Line<'_>| match line.code.is_empty() {
        true => line.indent,
        false => line.indent + width(&line.code) + GAP,
    };
    let mut columns: Vec<Vec<usize>> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let mut group = columns.last_mut().filter(|_| !line.is_apart);
        group.take_if(|group| group.is_empty() || lines[group[0]].column != line.column);
        let runs_on = group.as_ref().is_some_and(|group| group.last() == Some(&(index - 1)));
        match group {
            _ if line.comment.is_empty() => columns.extend(line.is_apart.then(Vec::new)),
            Some(group) if runs_on || !line.code.is_empty() => group.push(index),
            _ if line.code.is_empty() => columns.extend([vec![index], Vec::new()]),
            _ => columns.push(vec![index]),
        }
    }
    for group in columns {
        let needed = group.iter().map(|&index| nearest(&lines[index])).max().unwrap_or(0);
        let kept = if group.len() > 1 { lines[group[0]].column } else { 0 };
        for index in group {
            lines[index].column = needed.max(kept);
        }
    }
}

/// Columns on a screen, where a Chinese character takes two.
fn width(text: &str) -> usize {
    let mut parts = text.split('\t');
    let first = parts.next().unwrap_or_default().width();
    parts.fold(first, |column, part| (column / 4 + 1) * 4 + part.width())
}

/// The lines as one text, with the original's byte-order mark and its kind of line break.
fn written(lines: &[Line<'_>], original: &str) -> String {
    let is_crlf = original.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let end = if is_crlf { "\r\n" } else { "\n" };
    let mut text = String::from(if original.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" });
    for line in lines {
        text.push_str(if line.is_apart { end } else { "" });
        text.extend([&" ".repeat(line.indent), &*line.code]);
        if !line.comment.is_empty() {
            let gap = line.column.saturating_sub(line.indent + width(&line.code));
            text.extend([&" ".repeat(gap), line.comment]);
        }
        text.push_str(end);
    }
    text
}
