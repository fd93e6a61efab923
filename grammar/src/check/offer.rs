//! Says which names could stand where an editor has written its cursor.

use super::Checker;
use super::lookup::Meaning;
use super::mention::Space;
use super::names::Namespace;
use super::personas::Who;
use super::typing::Type;
use crate::index::{Offer, Offers};
use crate::play::Index;
use crate::source::Span;
use crate::syntax::expected::CURSOR;
use crate::syntax::{Node, Rule};

/// Members of one cast that are offered. The rest differ only in their numbers.
const CAST_OFFERED: usize = 12;

impl<'a> Checker<'a> {
    /// Whether a node is the cursor, and nothing has been offered for it yet.
    pub(super) fn is_cursor(&self, node: &Node) -> bool {
        self.notes.as_ref().is_some_and(|notes| notes.offers.is_none())
            && self.text(node).trim_start_matches('?') == CURSOR
    }

    /// Whether the cursor is in a node, which may therefore be unfinished.
    pub(super) fn holds_cursor(&self, node: &Node) -> bool {
        self.notes.is_some() && self.text(node).contains(CURSOR)
    }

    /// Offers names, each with what it is and where it is declared.
    pub(super) fn offer(&mut self, names: Vec<(String, &str, Span)>, wants_entity: bool) {
        let mut offered: Vec<Offer> = Vec::new();
        let mut alike = (Span::default(), 0);
        for (name, what, span) in names.into_iter().filter(|(name, ..)| !name.contains(CURSOR)) {
            alike = (span, if alike.0 == span { alike.1 + 1 } else { 0 });
            let declaration = (span != Span::default()).then_some(span);
            if declaration.is_none() || alike.1 <= CAST_OFFERED {
                offered.push(Offer { name, what: what.into(), declaration });
            }
        }
        if let Some(notes) = &mut self.notes {
            notes.offers = Some(Offers { names: offered, wants_entity });
        }
    }

    /// Offers a fixed list, if the node is the cursor.
    pub(super) fn offer_words(&mut self, node: &Node, what: &str, words: &[&str]) {
        if self.is_cursor(node) {
            self.offer(
                words.iter().map(|&word| (word.into(), what, Span::default())).collect(),
                false,
            );
        }
    }

    /// Adds a fixed list to what has been offered, if the node is the cursor.
    pub(super) fn offer_too(&mut self, node: &Node, what: &str, words: &[&str]) {
        if self.holds_cursor(node)
            && let Some(offers) = self.notes.as_mut().and_then(|notes| notes.offers.as_mut())
        {
            let offer =
                |&word: &&str| Offer { name: word.into(), what: what.into(), declaration: None };
            offers.names.extend(words.iter().map(offer));
        }
    }

    /// Offers those names of a namespace that pass a test.
    pub(super) fn offer_among(
        &mut self,
        what: &str,
        names: Namespace<'a>,
        fits: &dyn Fn(&Self, Index) -> bool,
    ) {
        let (names, mut offers) = (names(self), Vec::new());
        for (index, name) in (0..).zip(names.all()).filter(|&(index, _)| fits(self, index)) {
            let nearest = self.space_of(names).and_then(|space| self.own_declaration(space, name));
            offers.push((name.into(), what, nearest.unwrap_or(names.span(index))));
        }
        self.offer(offers, false);
    }

    fn own_declaration(&self, space: Space, name: &str) -> Option<Span> {
        self.declarations_of((space, name), self.scope.me, self.scope.me).pop()
    }

    /// Offers the variables and the bare names that could give a type, if the node is the cursor.
    /// A pattern may also be a kind.
    pub(super) fn offer_values(&mut self, node: &Node, wanted: Type, is_pattern: bool) {
        if !self.is_cursor(node) {
            return;
        }
        // Anything may begin a condition or a sum, but only an entity leads to an entity.
        let wants_entity = matches!(wanted, Type::Entity(_));
        let wanted = if wants_entity { wanted } else { Type::Unknown };
        let variables = self.scope.bound.iter().rev().filter(|bound| bound.name.starts_with('?'));
        // A variable of another kind may still lead to what is wanted, as `?friend.area` does.
        let variables = variables.filter(|bound| self.fits(bound.found.widened(), wanted));
        let mut offers =
            Vec::from_iter(variables.map(|bound| (bound.name.into(), "variable", bound.span)));
        if node.rule != Rule::word {
            return self.offer(offers, wants_entity);
        }
        let spaces = [&self.members.attributes].into_iter().chain(self.shared_namespaces());
        let names = spaces.flat_map(|space| space.all()).chain(self.built_in_names());
        for name in Vec::from_iter(names.map(String::from)) {
            let fits = match self.exact_meaning(&name, node.span) {
                Some(Meaning::Value((_, found))) => self.fits(found, wanted),
                Some(Meaning::Kind(kind)) => {
                    is_pattern && self.fits(Type::Entity(Who::Kind(kind)), wanted)
                }
                None => false,
            };
            if fits {
                let own = self.own_declaration(Space::Attributes, &name);
                let (what, shared) = self.origin(&name);
                offers.push((name, what, own.unwrap_or(shared)));
            }
        }
        if !wants_entity {
            offers.extend(self.function_names().into_iter().map(|name| {
                let own = self.own_declaration(Space::Attributes, &name);
                (name, "function", own.unwrap_or_default())
            }));
        }
        self.offer(offers, wants_entity);
    }
}
