//! The syntax tree.

use std::ops::Index;

use pest::iterators::Pair;

use super::Rule;
use crate::limits::NESTING;
use crate::source::Span;

/// A match of one of play.pest's rules. Keywords are nodes too, so a part is found by the keyword
/// before it. A block is a node of rule `open`, with the statements as its children.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub rule: Rule,
    pub span: Span,
    pub children: Box<[Node]>,
}

impl Node {
    /// Converts a match in the text that starts at `base`. Fails with the place where it nests too
    /// deeply, which is what lets every later walk of the tree recurse.
    pub(super) fn from_pair(pair: Pair<'_, Rule>, base: usize, depth: usize) -> Result<Self, Span> {
        let (mut rule, found) = (pair.as_rule(), pair.as_span());
        let mut span = Span::new(base + found.start(), base + found.end());
        let mut inner = pair.into_inner();
        let wraps = is_wrapper(rule) && inner.len() == 1;
        // Brackets leave no node of their own, so they count here, where they are still seen.
        let depth = depth
            + usize::from(matches!(
                rule,
                Rule::expr | Rule::negation | Rule::negative | Rule::thought
            ));
        if depth > NESTING + 2
            || (matches!(rule, Rule::member | Rule::term) && inner.len() > NESTING)
        {
            return Err(Span::new(span.start as usize, span.start as usize));
        }
        if wraps && let Some(only) = inner.next() {
            let mut node = Self::from_pair(only, base, depth)?;
            if rule == Rule::member && found.as_str().starts_with('(') && !node.children.is_empty()
            {
                node.span =
                    if is_operation(node.rule) { trimmed(span, found.as_str()) } else { node.span };
            }
            return Ok(node);
        }
        let children: Box<[Node]> =
            inner.map(|child| Self::from_pair(child, base, depth)).collect::<Result<_, _>>()?;
        // pest includes the blanks and comments that it skipped in looking for an optional part.
        if let Some(last) = children.last() {
            let tail = &found.as_str()[last.span.end as usize - span.start as usize..];
            span.end = trimmed(Span { start: last.span.end, end: span.end }, tail).end;
        }
        if rule == Rule::term {
            rule = Rule::member;
        }
        Ok(Self { rule, span, children })
    }

    /// The first child of a rule.
    pub fn child(&self, rule: Rule) -> Option<&Node> {
        self.children.iter().find(|child| child.rule == rule)
    }

    /// Whether it has a child of a rule.
    pub fn has(&self, rule: Rule) -> bool {
        self.child(rule).is_some()
    }

    /// Every child of a rule.
    pub fn all(&self, rule: Rule) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.rule == rule)
    }

    /// The child that follows a keyword.
    pub fn after(&self, keyword: Rule) -> Option<&Node> {
        self.children.windows(2).find(|pair| pair[0].rule == keyword).map(|pair| &pair[1])
    }

    /// The children of the child that follows a keyword: the names after `is`, say.
    pub fn list_after(&self, keyword: Rule) -> &[Node] {
        self.after(keyword).map_or(&[], |list| &list.children)
    }

    /// The children of the first child of a rule.
    pub fn list(&self, rule: Rule) -> &[Node] {
        self.child(rule).map_or(&[], |list| &list.children)
    }

    /// The statements of its block.
    pub fn block(&self) -> &[Node] {
        self.list(Rule::open)
    }

    /// The statements of one rule in its block.
    pub fn lines(&self, rule: Rule) -> impl Iterator<Item = &Node> {
        self.block().iter().filter(move |line| line.rule == rule)
    }

    /// Whether it ends by opening a block.
    pub fn opens_block(&self) -> bool {
        self.children.last().is_some_and(|last| last.rule == Rule::open)
    }

    /// Whether it is one of the `no_...` markers that stand for a missing part.
    pub fn is_gap(&self) -> bool {
        self.span.start == self.span.end && self.children.is_empty() && self.rule != Rule::arguments
    }

    /// The first that passes a test, of this node and all that are under it.
    pub fn find(&self, test: &impl Fn(&Node) -> bool) -> Option<&Node> {
        if test(self) {
            Some(self)
        } else {
            self.children.iter().find_map(|child| child.find(test))
        }
    }

    /// Its span with its block. A statement's own stops where that opens.
    pub fn whole_span(&self) -> Span {
        let mut whole = self.span;
        self.walk(&mut |part| whole.end = whole.end.max(part.span.end));
        whole
    }

    /// Calls `visit` with this node and all that are under it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        for child in &self.children {
            child.walk(visit);
        }
    }
}

/// The grammar fixes the position of a statement's first few parts.
impl Index<usize> for Node {
    type Output = Node;

    fn index(&self, position: usize) -> &Node {
        &self.children[position]
    }
}

fn is_operation(rule: Rule) -> bool {
    matches!(rule, Rule::expr | Rule::conjunction | Rule::comparison | Rule::sum | Rule::product)
}

fn is_wrapper(rule: Rule) -> bool {
    is_operation(rule) || matches!(rule, Rule::member | Rule::term | Rule::application)
}

/// A span without the blanks and comments at its end.
fn trimmed(span: Span, text: &str) -> Span {
    let mut kept = text.trim_end();
    while let Some(comment) = trailing_comment(kept) {
        kept = kept[..comment].trim_end();
    }
    Span { start: span.start, end: span.start + kept.len() as u32 }
}

/// Where a comment starts on the last line of a text, unless a string there may hold the `#`.
fn trailing_comment(text: &str) -> Option<usize> {
    let line = text.rfind('\n').map_or(0, |at| at + 1);
    let hash = line + text[line..].find('#')?;
    (!text[line..hash].contains(['"', '“', '„', '”'])).then_some(hash)
}
