//! Reads a file statement by statement, matching braces and recovering after an error.

use pest::Parser;
use rustc_hash::FxHashSet;

use super::block::Block;
use super::expected::after_blanks;
use super::parser::Grammar;
use super::{Node, Rule, errors};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits::{NESTING, STATEMENT_BYTES};
use crate::source::{Sources, Span};

/// The declarations of one file.
pub(super) fn read(
    sources: &Sources,
    file: Span,
    diagnostics: &mut Diagnostics,
    unread: &mut FxHashSet<String>,
) -> Vec<Node> {
    let text = &sources.all()[..file.end as usize];
    let (at, blocks) = (file.start as usize, vec![Block::File]);
    let mut reader = Reader { sources, text, at, blocks, unclosed: 0, diagnostics, unread };
    reader.unclosed = braces(&text[at..]).map(|(_, brace)| brace).sum();
    reader.statements(Block::File, None)
}

struct Reader<'a> {
    sources: &'a Sources,
    /// All the text up to the end of this file, so that offsets are those of spans.
    text: &'a str,
    at: usize,
    /// The blocks that are open, outermost first.
    blocks: Vec<Block>,
    /// How many more braces the file opens than it closes, less those that have been reported.
    unclosed: i64,
    diagnostics: &'a mut Diagnostics,
    unread: &'a mut FxHashSet<String>,
}

impl<'a> Reader<'a> {
    /// Reads to the end of a block. `opener` is its statement as far as the brace.
    fn statements(&mut self, block: Block, opener: Option<Span>) -> Vec<Node> {
        let mut statements: Vec<Node> = Vec::new();
        loop {
            self.skip_blanks();
            if self.diagnostics.is_full() {
                self.abandon();
            }
            let rest = self.rest();
            if let Some(opener) = opener.filter(|&opener| self.is_left_open(block, opener)) {
                self.report_unclosed(opener);
                return statements;
            } else if rest.is_empty() {
                return statements;
            } else if rest.starts_with('}') {
                self.at += 1;
                if opener.is_some() {
                    return statements;
                }
                self.diagnostics.push(errors::stray_brace(Span::new(self.at - 1, self.at)));
            } else if let Some(statement) = self.statement(block, block.rule()) {
                statements.push(statement);
            }
        }
    }

    /// Reads one statement with its blocks, or reports it and skips it.
    fn statement(&mut self, block: Block, rule: Rule) -> Option<Node> {
        let start = self.at;
        let mut node = match self.head(block, rule) {
            Ok(node) => node,
            Err(failure) => {
                let (error, resume) = *failure;
                self.diagnostics.push(error);
                self.recover(block, start, resume);
                return None;
            }
        };
        self.at = node.span.end as usize;
        let head = node.span;
        let inner = block.opened_by(node.rule);
        if let Some(open) = node.children.last_mut().filter(|last| last.rule == Rule::open) {
            open.children =
                self.nested(head, inner, |reader| reader.statements(inner, Some(head))).into();
        } else if node.rule == Rule::otherwise {
            // `else if` is an `else` whose block is that `if`.
            self.skip_blanks();
            let children = self.nested(head, block, |reader| {
                let rule = if block == Block::Conversation { Rule::fork } else { Rule::branch };
                Vec::from_iter(reader.statement(block, rule))
            });
            node.children =
                [Node { rule: Rule::open, span: head, children: children.into() }].into();
        }
        if matches!(node.rule, Rule::branch | Rule::fork | Rule::attempt) {
            self.skip_blanks();
            if errors::word(self.rest()).eq_ignore_ascii_case("else") {
                let otherwise = self.statement(block, Rule::otherwise);
                node.children = node.children.into_iter().chain(otherwise).collect();
            } else if node.rule == Rule::attempt {
                self.diagnostics.push(errors::try_without_else(node[0].span));
            }
        }
        Some(node)
    }

    /// Parses a statement as far as its brace. An error comes with the offset to look on from.
    fn head(&self, block: Block, rule: Rule) -> Result<Node, Box<(Diagnostic, usize)>> {
        let window =
            &self.rest()[..self.rest().floor_char_boundary(STATEMENT_BYTES + STATEMENT_BYTES / 8)];
        let word = errors::word(window);
        let here = Span::new(self.at, self.at + word.len());
        let line_end = || self.at + self.rest().find('\n').unwrap_or(self.rest().len());
        if rule == block.rule() && !block.begins(window) && !errors::is_appraisal(word, block) {
            return Err(
                (errors::not_a_statement(self.sources, here, block), self.at + word.len()).into()
            );
        }
        // Once its keyword has matched, a statement fails only by running pest out of stack.
        let pair = Grammar::parse(rule, window).ok().and_then(|mut pairs| pairs.next());
        let pair = pair.ok_or_else(|| (errors::too_deep(here), line_end()))?;
        let node = Node::from_pair(pair, self.at, 0)
            .map_err(|span| (errors::too_deep(span), line_end()))?;
        if node.span.end as usize - self.at > STATEMENT_BYTES {
            return Err((errors::too_long(here), line_end()).into());
        }
        let next = after_blanks(self.text, node.span.end as usize);
        match errors::in_statement(self.sources, &node, block, next) {
            Some(error) => Err(error.into()),
            None => Ok(node),
        }
    }

    fn nested(
        &mut self,
        head: Span,
        block: Block,
        read: impl FnOnce(&mut Self) -> Vec<Node>,
    ) -> Vec<Node> {
        if self.blocks.len() > NESTING {
            self.diagnostics.push(errors::too_deep(head));
            self.abandon();
            return Vec::new();
        }
        self.blocks.push(block);
        let statements = read(self);
        self.blocks.pop();
        statements
    }

    /// Skips a broken statement: to the next line that starts a statement, or the end of the block.
    fn recover(&mut self, block: Block, start: usize, resume: usize) {
        let mut depth: i64 = braces(&self.text[start..resume]).map(|(_, brace)| brace).sum();
        self.at = resume;
        let mut line_start = resume > start && errors::starts_line(self.text, resume);
        while !self.rest().is_empty() {
            let line = self.rest().split_inclusive('\n').next().unwrap_or_default();
            let word = errors::word(line.trim_start());
            let may_resume =
                depth <= 0 || (self.unclosed > 0 && block == Block::File && line.starts_with(word));
            let is_statement =
                block.begins(line.trim_start()) || self.starts_statement(word, block);
            if line_start && may_resume && is_statement {
                self.unclosed -= depth.max(0);
                break;
            }
            let closing = braces(line).find(|&(_, brace)| {
                depth += brace;
                depth < 0 && block != Block::File
            });
            if let Some((offset, _)) = closing {
                self.at += offset;
                break;
            }
            self.at += line.len();
            line_start = true;
        }
        self.note_unread(start);
    }

    fn starts_statement(&self, word: &str, block: Block) -> bool {
        block.takes(word)
            || (self.unclosed > 0 && self.blocks.iter().any(|outer| outer.takes(word)))
    }

    /// Gives up on the rest of the file.
    fn abandon(&mut self) {
        let start = std::mem::replace(&mut self.at, self.text.len());
        self.note_unread(start);
        self.unclosed = 0;
    }

    fn note_unread(&mut self, start: usize) {
        let words = self.text[start..self.at].split(|c: char| !errors::is_letter(c));
        for word in words.filter(|word| !word.is_empty()).take(100_000) {
            if !self.unread.contains(word) {
                self.unread.insert(word.to_owned());
            }
        }
    }

    /// Whether what comes next shows that this block's closing brace is the one that is missing.
    fn is_left_open(&self, block: Block, opener: Span) -> bool {
        let rest = self.rest();
        if rest.is_empty() || self.unclosed <= 0 {
            return rest.is_empty();
        }
        let indent = |at: usize| {
            let line = self.sources.place(Span::new(at, at)).text;
            line.chars().take_while(|c| c.is_whitespace()).count()
        };
        let (here, opened) = (indent(self.at), indent(opener.start as usize));
        let word = errors::word(rest);
        let outer = self.blocks[..self.blocks.len() - 1].iter().any(|outer| outer.takes(word));
        if rest.starts_with('}') {
            errors::starts_line(self.text, self.at) && here < opened
        } else {
            outer
                && (!block.takes(word)
                    || (errors::starts_line(self.text, self.at) && here <= opened && opened > 0))
        }
    }

    fn report_unclosed(&mut self, opener: Span) {
        // After an error that swallowed a brace, or after giving up, the count is already settled.
        if self.unclosed > 0 || self.diagnostics.errors() == 0 {
            self.diagnostics.push(errors::unclosed(
                self.sources,
                opener,
                self.at,
                self.rest().is_empty(),
            ));
        }
        self.unclosed -= 1;
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_blanks(&mut self) {
        self.at = after_blanks(self.text, self.at);
    }
}

/// The offset of each brace outside strings and comments, with 1 if it opens and -1 if it closes.
fn braces(text: &str) -> impl Iterator<Item = (usize, i64)> {
    let (mut quoted, mut comment, mut escaped) = (false, false, false);
    text.char_indices().filter_map(move |(at, c)| {
        match c {
            '\n' => (quoted, comment, escaped) = (false, false, false),
            _ if comment || std::mem::take(&mut escaped) => {}
            '\\' => escaped = quoted,
            '"' | '“' | '”' | '„' => quoted = !quoted,
            '#' => comment = !quoted,
            '{' if !quoted => return Some((at, 1)),
            '}' if !quoted => return Some((at, -1)),
            _ => {}
        }
        None
    })
}
