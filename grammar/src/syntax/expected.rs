//! What the grammar lets come next in a file that is being typed. It asks the parser, so that a new
//! form needs nothing here.

use pest::Parser;

use super::block::Block;
use super::parser::Grammar;
use super::token::is_blank;
use super::{Node, Rule, errors};
use crate::STACK_BYTES;

/// Bytes of one statement that are parsed again for each keyword. Nobody types a longer one.
const LONGEST: usize = 8 << 10;
/// Parts that are supplied to finish one statement.
const MOST_SUPPLIED: usize = 24;

/// Every keyword of the language.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    let is_keyword = |line: &&str| line.starts_with(char::is_uppercase) && line.contains("@{ ^");
    include_str!("play.pest").lines().filter(is_keyword).filter_map(|line| line.split('"').nth(1))
}

/// Whether a text can be a name, or a variable if it starts with `?`.
pub fn is_name(text: &str) -> bool {
    let rule = if text.starts_with('?') { Rule::variable } else { Rule::word };
    Grammar::parse(rule, text).is_ok_and(|pairs| pairs.as_str() == text)
}

/// Where a word that is being typed stands.
pub struct Expected<'a> {
    /// The text before the word.
    before: &'a str,
    block: Block,
    /// Whether a statement can start here.
    is_fresh: bool,
    /// The offset of the statement that the word could carry on.
    statement: Option<usize>,
}

impl<'a> Expected<'a> {
    /// Follows the decoded text of a file, with or without errors, up to a word.
    pub fn after(before: &'a str) -> Self {
        stacker::grow(STACK_BYTES, || Self::follow(before))
    }

    fn follow(before: &'a str) -> Self {
        let text = format!("{before}{CURSOR}");
        let (mut blocks, mut at, mut statement) = (Vec::new(), 0, None);
        let mut is_whole = true;
        loop {
            at = after_blanks(&text, at);
            let block = blocks.last().copied().unwrap_or(Block::File);
            if at >= before.len() {
                return Self { before, block, is_fresh: at == before.len() && is_whole, statement };
            }
            let word = errors::word(&text[at..]);
            let node = block.begins(&text[at..]).then(|| parse(block, &text[at..])).flatten();
            statement = node.is_some().then_some(at);
            is_whole = true;
            let Some(node) = node else {
                // What is left of a broken statement, an `else`, or a brace.
                match word {
                    "{" => blocks.push(block),
                    "}" => _ = blocks.pop(),
                    _ => is_whole = starts_line_after(&text, at + word.len()),
                }
                at += word.len();
                continue;
            };
            let gap = node.find(&Node::is_gap).map(|gap| at + gap.span.start as usize);
            if node.opens_block() {
                blocks.push(block.opened_by(node.rule));
                statement = None;
            }
            is_whole = gap.is_none_or(|gap| gap < before.len());
            at += (node.span.end as usize).max(word.len());
        }
    }

    /// The keywords that could start a statement here. After another on the same line they could
    /// too, but are seldom wanted.
    pub fn starters(&self) -> Vec<&'static str> {
        let before = self.before.trim_end_matches(|c| is_blank(c) && c != '\n');
        let is_apart = before.is_empty() || before.ends_with(['\n', '{', '}', ';']);
        if !(self.is_fresh && is_apart) {
            return Vec::new();
        }
        let may_branch = self.block.takes("if") && before.trim_end().ends_with('}');
        self.block.keywords().chain(may_branch.then_some("else")).collect()
    }

    /// The keywords that could carry on the statement before.
    pub fn followers(&self) -> Vec<&'static str> {
        let Some(head) = self.head() else { return Vec::new() };
        let is_next = |node: &Node| node.span.start as usize == head.len() && is_keyword(node);
        let follows = |keyword: &&str| {
            parse(self.block, &format!("{head}{keyword}")).is_some_and(|statement| {
                let gap = statement.find(&Node::is_gap);
                gap.is_none_or(|gap| gap.span.start as usize > head.len())
                    && statement.find(&is_next).is_some()
            })
        };
        stacker::grow(STACK_BYTES, || keywords().filter(follows).collect())
    }

    /// What would finish the statement if a word were the last of it, and whether a block must
    /// then open.
    pub fn ending(&self, word: &str) -> Option<(String, bool)> {
        let (head, mut ending) = (self.head()?, String::new());
        stacker::grow(STACK_BYTES, || {
            for _ in 0..MOST_SUPPLIED {
                let statement = parse(self.block, &format!("{head}{word}{ending}"))?;
                match statement.find(&Node::is_gap) {
                    None => return Some((ending, false)),
                    Some(gap) if gap.rule == Rule::no_open => return Some((ending, true)),
                    Some(gap) => ending += &format!(" {}", stand_in(gap.rule)),
                }
            }
            None
        })
    }

    fn head(&self) -> Option<&'a str> {
        self.statement.map(|start| &self.before[start..]).filter(|head| head.len() <= LONGEST)
    }
}

fn parse(block: Block, text: &str) -> Option<Node> {
    let window = &text[..text.floor_char_boundary(crate::limits::STATEMENT_BYTES)];
    Node::from_pair(Grammar::parse(block.rule(), window).ok()?.next()?, 0, 0).ok()
}

/// Something that the grammar takes in place of a marker.
fn stand_in(marker: Rule) -> String {
    let text = match marker {
        Rule::no_arrow | Rule::no_way => "->",
        Rule::no_brace => "}",
        Rule::no_change => "started",
        Rule::no_clock => "00:00",
        Rule::no_close => ")",
        Rule::no_colon => ":",
        Rule::no_comma => ",",
        Rule::no_dots => "..",
        Rule::no_measure => "mean(0)",
        Rule::no_runs => "of runs",
        Rule::no_effect => "feel joy 0",
        Rule::no_equals => "=",
        Rule::no_integer | Rule::no_number | Rule::no_value => "0",
        Rule::no_actor | Rule::no_name | Rule::no_term | Rule::no_type => "_",
        Rule::no_period => "s",
        Rule::no_point => "(0, 0, 0)",
        Rule::no_quote => "\"",
        Rule::no_reach => "everywhere",
        Rule::no_roles => "(",
        Rule::no_speaker => "_:",
        Rule::no_string => "\"\"",
        keyword => return format!("{keyword:?}").replacen("no_", "", 1),
    };
    text.into()
}

/// The offset of the next statement, past blanks, comments and semicolons.
pub(super) fn after_blanks(text: &str, from: usize) -> usize {
    let blank = |c: char| is_blank(c) || c == ';';
    let mut rest = text[from..].trim_start_matches(blank);
    while rest.starts_with('#') {
        rest = rest.trim_start_matches(|c| c != '\n').trim_start_matches(blank);
    }
    text.len() - rest.len()
}

/// Whether the next word after an offset starts its line.
fn starts_line_after(text: &str, from: usize) -> bool {
    text[from..after_blanks(text, from)].contains('\n')
}

/// A word to write in place of one that is being typed. The checker offers what could stand there.
pub const CURSOR: &str = "pathema_cursor_";

/// The rules of play.pest that are keywords are the ones in capitals.
pub(crate) fn is_keyword(node: &Node) -> bool {
    node.children.is_empty() && format!("{:?}", node.rule).starts_with(char::is_uppercase)
}
