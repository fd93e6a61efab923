//! Namespaces, and what is said when a name is not in one.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::play::Index;
use crate::source::Span;
use crate::suggest::{fold, listed, mend};
use crate::syntax::Node;

/// Names, numbered in the order in which they were declared.
#[derive(Default)]
pub(super) struct Names<'a> {
    list: Vec<(Cow<'a, str>, Span)>,
    exact: FxHashMap<Cow<'a, str>, Index>,
    /// Without case and accents. Most plays never need it.
    folded: OnceCell<FxHashMap<String, Vec<Index>>>,
}

impl<'a> Names<'a> {
    /// A namespace of built-in names.
    pub fn of(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut all = Self::default();
        for name in names {
            all.intern(name, Span::default());
        }
        all
    }

    /// The number of a name, which is added if it is new.
    pub fn intern(&mut self, name: impl Into<Cow<'a, str>>, span: Span) -> Index {
        let name = name.into();
        *self.exact.entry(name.clone()).or_insert_with(|| {
            self.folded.take();
            self.list.push((name, span));
            self.list.len() as Index - 1
        })
    }

    pub fn get(&self, name: &str) -> Option<Index> {
        self.exact.get(name).copied()
    }

    /// The names that match when case and accents are ignored.
    pub fn loosely(&self, name: &str) -> &[Index] {
        let folded = self.folded.get_or_init(|| {
            let mut folded = FxHashMap::<String, Vec<Index>>::default();
            for (index, name) in (0..).zip(self.all()) {
                folded.entry(fold(name)).or_default().push(index);
            }
            folded
        });
        folded.get(&fold(name)).map_or(&[], Vec::as_slice)
    }

    pub fn name(&self, index: Index) -> &str {
        &self.list[index as usize].0
    }

    /// Where a name is first declared. The span of one that is built in is empty.
    pub fn span(&self, index: Index) -> Span {
        self.list[index as usize].1
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(|(name, _)| &**name)
    }

    /// Those whose numbers pass a test.
    pub fn filtered(&self, fits: impl Fn(Index) -> bool) -> impl Iterator<Item = &str> {
        (0..).zip(self.all()).filter(move |&(index, _)| fits(index)).map(|(_, name)| name)
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Adds a name that must be new.
    pub fn declare(
        &mut self,
        name: impl Into<Cow<'a, str>>,
        span: Span,
    ) -> Result<Index, Diagnostic> {
        let name = name.into();
        match self.get(&name) {
            None => Ok(self.intern(name, span)),
            Some(first) => Err(twice(&name, span, self.list[first as usize].1)),
        }
    }
}

/// The error for a second declaration. The first has an empty span if it is built in.
pub(super) fn twice(name: &str, second: Span, first: Span) -> Diagnostic {
    if first == Span::default() {
        return Diagnostic::error(second, format!("`{name}` is already built in"))
            .help("choose another name");
    }
    Diagnostic::error(second, format!("`{name}` is declared twice"))
        .related(first, "it is first declared here")
        .help("rename one of them, or remove it")
}

/// Picks one of the checker's namespaces.
pub(super) type Namespace<'a> = for<'c> fn(&'c Checker<'a>) -> &'c Names<'a>;

impl<'a> Checker<'a> {
    /// Finds a name, or reports it as an unknown `what`.
    pub(super) fn resolve(
        &mut self,
        node: &Node,
        what: &str,
        names: Namespace<'a>,
    ) -> Option<Index> {
        self.resolve_among(node, what, names, &|_, _| true)
    }

    /// Finds a name among those of a namespace that pass a test.
    pub(super) fn resolve_among(
        &mut self,
        node: &Node,
        what: &str,
        names: Namespace<'a>,
        fits: &dyn Fn(&Self, Index) -> bool,
    ) -> Option<Index> {
        let index = self.find_among(node, what, names, fits)?;
        if self.notes.is_some() {
            let name = names(self).name(index).to_owned();
            let declaration = names(self).span(index);
            match self.space_of(names(self)) {
                Some(space) => self.note_member(node.span, (space, &name), self.me_at(node.span)),
                None => self.note(node.span, what, declaration),
            }
        }
        Some(index)
    }

    /// Like `resolve_among`, but leaves it to the caller to note what the name means.
    pub(super) fn find_among(
        &mut self,
        node: &Node,
        what: &str,
        names: Namespace<'a>,
        fits: &dyn Fn(&Self, Index) -> bool,
    ) -> Option<Index> {
        if self.is_cursor(node) {
            self.offer_among(what, names, fits);
        }
        let (name, space) = (self.text(node), names(self));
        if let Some(index) = space.get(name).filter(|&index| fits(self, index)) {
            return Some(index);
        }
        let loose = space.loosely(name).iter().filter(|&&index| fits(self, index));
        let loose = loose.map(|&index| (index, space.name(index).to_owned())).collect();
        self.only_loose_match(node, what, loose, |checker| {
            mend(name, names(checker).filtered(|index| fits(checker, index)))
        })
    }

    /// Accepts the one meaning of a name that has no exact match, or else reports it.
    pub(super) fn only_loose_match<Meaning>(
        &mut self,
        node: &Node,
        what: &str,
        mut matches: Vec<(Meaning, String)>,
        advise: impl FnOnce(&Self) -> Option<String>,
    ) -> Option<Meaning> {
        let name = self.text(node);
        if matches.len() > 1 {
            let choices = listed(matches.iter().take(8).map(|(_, name)| name.as_str()));
            self.error(
                node.span,
                format!("`{name}` could mean several things"),
                format!("spell it exactly: there are {choices}"),
            );
        } else if let Some((meaning, meant)) = matches.pop() {
            self.warn(
                node.span,
                format!("`{name}` is taken to mean `{meant}`"),
                format!("write `{meant}`"),
            );
            return Some(meaning);
        } else if !self.is_excused(name) {
            let help = advise(self).unwrap_or_else(|| "check its spelling, or declare it".into());
            self.error(node.span, format!("unknown {what} `{name}`"), help);
        }
        None
    }

    /// Finds a word in a fixed list.
    pub(super) fn one_of(&mut self, node: &Node, what: &str, choices: &[&str]) -> Option<usize> {
        self.offer_words(node, what, choices);
        let name = self.text(node);
        let position = choices.iter().position(|&choice| choice == name).or_else(|| {
            let loose = choices.iter().enumerate().filter(|(_, choice)| fold(choice) == fold(name));
            let loose = loose.map(|(index, &choice)| (index, choice.to_owned())).collect();
            self.only_loose_match(node, what, loose, |_| mend(name, choices.iter().copied()))
        })?;
        self.note(node.span, what, Span::default());
        Some(position)
    }
}
