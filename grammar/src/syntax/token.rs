//! One file as a row of tokens, comments included, for the formatter.

use std::ops::Range;
use std::path::Path;

use super::{Node, Rule, errors, reader};
use crate::diagnostic::Diagnostics;
use crate::source::Sources;
use crate::{Reading, STACK_BYTES};

/// A word, a number, a whole string, a mark or a comment.
#[derive(Clone, Debug)]
pub struct Token {
    /// Where it is, in bytes.
    pub range: Range<usize>,
    /// What it does.
    pub part: Part,
    /// How deep it lies in the syntax tree. Two readings of the same tokens that differ, differ here.
    pub depth: usize,
}

/// The part that a token plays, as far as that bears on layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// From `#` to the end of the line.
    Comment,
    /// The keyword that starts a statement, or the `else` between two blocks.
    Head,
    /// The brace that opens a block of statements.
    Block,
    /// A name that its arguments may follow, in brackets.
    Callee,
    /// `?x`.
    Variable,
    /// A minus with nothing before it.
    Sign,
    /// The unit of a number.
    Unit,
    /// Any other.
    Plain,
}

/// The tokens of a decoded file, or else its errors of syntax. What it includes is not read.
pub fn tokens(path: &Path, text: &str) -> Result<Vec<Token>, Box<Reading>> {
    stacker::grow(STACK_BYTES, || {
        let mut sources = Sources::default();
        let mut diagnostics = Diagnostics::default();
        let file = sources.add(path.to_owned(), text);
        let statements = reader::read(&sources, file, &mut diagnostics, &mut Default::default());
        if diagnostics.errors() > 0 {
            return Err(Box::new(Reading { play: None, sources, diagnostics }));
        }
        let mut row = Row { text, at: 0, tokens: Vec::new() };
        for statement in &statements {
            row.node(statement, Part::Head, 0);
        }
        row.marks(text.len());
        Ok(row.tokens)
    })
}

struct Row<'a> {
    text: &'a str,
    at: usize,
    tokens: Vec<Token>,
}

impl Row<'_> {
    /// Adds a node's tokens. `first` is the part that its place gives to the first of them.
    fn node(&mut self, node: &Node, first: Part, depth: usize) {
        let range = node.span.start as usize..node.span.end as usize;
        let is_whole = node.rule == Rule::string
            || (node.rule == Rule::both_ways && !self.text[range.clone()].contains([' ', '\n']));
        if node.rule == Rule::open {
            // The block of `else if` has no brace, and stands for the `else`.
            let part = if &self.text[range.clone()] == "{" { Part::Block } else { Part::Head };
            self.token(range, part, depth);
            for inner in &node.children {
                self.node(inner, Part::Head, depth + 1);
            }
            return;
        } else if is_whole || (node.children.is_empty() && node.rule != Rule::arguments) {
            return self.token(range, first, depth);
        }
        for (position, child) in node.children.iter().enumerate() {
            let part = match (node.rule, position, child.rule) {
                (Rule::turn | Rule::aside | Rule::menu, 0, _) => first,
                (Rule::fork, 1, _) => Part::Plain,
                (_, _, Rule::variable) => Part::Variable,
                (_, _, Rule::unit) => Part::Unit,
                (_, _, Rule::otherwise) => Part::Head,
                (Rule::negative | Rule::signed, 0, Rule::minus) => Part::Sign,
                (Rule::call | Rule::application | Rule::measure, 0, _)
                | (Rule::fact | Rule::action | Rule::feature | Rule::conversation, 1, _) => {
                    Part::Callee
                }
                (_, 0, _) => first,
                _ => Part::Plain,
            };
            self.node(child, part, depth + 1);
        }
    }

    fn token(&mut self, range: Range<usize>, part: Part, depth: usize) {
        self.marks(range.start);
        self.at = range.end;
        self.tokens.push(Token { range, part, depth });
    }

    /// Adds what leaves no node in the tree, up to an offset: punctuation and comments.
    fn marks(&mut self, end: usize) {
        while self.at < end {
            let rest = &self.text[self.at..end];
            let (length, part) = match errors::word(rest) {
                blank if blank.starts_with(is_blank) => (blank.len(), None),
                "#" => (rest.find('\n').unwrap_or(rest.len()), Some(Part::Comment)),
                "." if rest.starts_with("..") => (2, Some(Part::Plain)),
                mark => (mark.len(), Some(Part::Plain)),
            };
            let range = self.at..self.at + rest[..length].trim_end_matches(is_blank).len();
            self.tokens.extend(part.map(|part| Token { range, part, depth: 0 }));
            self.at += length;
        }
    }
}

pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}' | '\u{2060}' | '\u{FEFF}')
}
