//! Notes what each name turns out to mean, when an editor asks. Otherwise all this does nothing.

mod implied;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::names::Names;
use super::personas::Who;
use super::scope::{Binding, Context};
use crate::index::Offers;
use crate::play::Emotion;
use crate::source::Span;
use crate::syntax::{Node, Rule};

/// A member that is declared more often than this is taken to be one thing throughout, since
/// telling its owners apart takes quadratic time.
const OWNERS: usize = 2000;

/// What the checker has found the words to mean.
#[derive(Default)]
pub(crate) struct Notes {
    /// Pairs of words that name the same thing.
    pub links: Vec<(Span, Span)>,
    /// The words that declare or bind something, and what.
    pub declared: FxHashMap<Span, String>,
    /// The words that name something built in, and what.
    pub built_in: Vec<(Span, String)>,
    /// The declarations whose spelling matters, and why.
    pub pins: Vec<(Span, &'static str)>,
    /// What could stand at the cursor, once the checker has come to it.
    pub offers: Option<Offers>,
    /// The declarations of each name that belongs to a kind or a character.
    members: FxHashMap<(Space, String), Vec<Member>>,
    /// The first declaration of each sound, which is one name whoever has it.
    sounds: FxHashMap<String, Span>,
}

/// The namespaces that belong to kinds and characters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Space {
    Attributes,
    Goals,
    Rules,
}

/// One declaration in such a namespace.
struct Member {
    span: Span,
    owner: Who,
    /// Whether its owner holds it about others, as it does an opinion.
    is_notion: bool,
}

impl<'a> Checker<'a> {
    /// Notes that a word names what is declared somewhere, or is built in if that span is empty.
    pub(super) fn note(&mut self, word: Span, what: &str, declaration: Span) {
        match &mut self.notes {
            Some(notes) if declaration == Span::default() => {
                notes.built_in.push((word, what.into()))
            }
            Some(notes) => notes.links.push((word, declaration)),
            None => {}
        }
    }

    /// Notes that two words name the same thing.
    pub(super) fn link(&mut self, word: Span, other: Span) {
        if let Some(notes) = &mut self.notes {
            notes.links.push((word, other));
        }
    }

    pub(super) fn note_declared(&mut self, word: Span, what: &str) {
        if let Some(notes) = &mut self.notes {
            notes.declared.insert(word, what.into());
        }
    }

    /// Notes that variables which alternatives bind by one name are one variable.
    pub(super) fn note_joined(&mut self, one: &[Binding<'a>], other: &[Binding<'a>]) {
        let Some(notes) = &mut self.notes else { return };
        for binding in one {
            let twins = other.iter().filter(|twin| twin.name == binding.name);
            notes.links.extend(twins.map(|twin| (binding.span, twin.span)));
        }
    }

    /// Which of the members' namespaces this is, if it is one.
    pub(super) fn space_of(&self, names: &Names<'a>) -> Option<Space> {
        let spaces =
            [(&self.members.attributes, Space::Attributes), (&self.members.goals, Space::Goals)];
        spaces.into_iter().find(|(known, _)| std::ptr::eq(*known, names)).map(|(_, space)| space)
    }

    /// Who `self` could be at a word. Staging is checked outside any character, but has owners.
    pub(super) fn me_at(&self, word: Span) -> Who {
        let holds = |node: &Node| node.span.start <= word.start && word.end <= node.span.end;
        let mut traits = self.personas.traits.iter().filter(|(node, _)| holds(node));
        let owner = (self.scope.context == Context::World).then(|| traits.next()).flatten();
        owner.map_or(self.scope.me, |&(_, owner)| owner)
    }

    /// The declarations that `me` could mean by a member of `whose`.
    pub(super) fn declarations_of(&self, key: (Space, &str), whose: Who, me: Who) -> Vec<Span> {
        let all = self.notes.as_ref().and_then(|notes| notes.members.get(&(key.0, key.1.into())));
        let all = all.map_or(&[][..], Vec::as_slice);
        if all.len() > OWNERS {
            return vec![all[0].span];
        }
        let could_be = |member: &&Member| {
            self.personas.overlap(member.owner, if member.is_notion { me } else { whose })
        };
        all.iter().filter(could_be).map(|member| member.span).collect()
    }

    /// Notes that a word names a member of `whose`.
    pub(super) fn note_member(&mut self, word: Span, key: (Space, &str), whose: Who) {
        if self.notes.is_some() {
            self.note(word, "attribute", Span::default());
            for declaration in self.declarations_of(key, whose, self.me_at(word)) {
                self.link(word, declaration);
            }
        }
    }

    /// Notes what a bare name means, which `exact_meaning` has found under this spelling.
    pub(super) fn note_meaning(&mut self, word: Span, name: &str) {
        if self.notes.is_none() {
            return;
        }
        if self.binding(name).is_none()
            && self.members.attributes.get(name).is_some_and(|own| self.is_own(own))
        {
            return self.note_member(word, (Space::Attributes, name), self.scope.me);
        }
        let (what, declaration) = self.origin(name);
        self.note(word, what, declaration);
    }

    /// What a bare name is, and where it is declared, if it is not a member of `self`.
    pub(super) fn origin(&self, name: &str) -> (&'static str, Span) {
        let spaces = self.shared_namespaces();
        let shared = || spaces.iter().find_map(|space| Some(space.span(space.get(name)?)));
        match self.binding(name).map(|option| option.span).or_else(shared) {
            Some(declaration) => ("kind", declaration),
            None if Emotion::NAMES.contains(&name) => ("emotion", Span::default()),
            None => ("value", Span::default()),
        }
    }

    /// Each sound, in the order of the alphabet, as `offer` takes it.
    pub(super) fn sounds_declared(&self) -> Vec<(String, &'static str, Span)> {
        let sounds = self.notes.iter().flat_map(|notes| &notes.sounds);
        let mut sounds = Vec::from_iter(sounds.map(|(name, &span)| (name.clone(), "sound", span)));
        sounds.sort();
        sounds
    }

    /// Notes the names that traits declare. It comes before any of them is looked up.
    pub(super) fn note_traits(&mut self) {
        if self.notes.is_none() {
            return;
        }
        for sound in self.declarations(Rule::sound) {
            self.note_sound(&sound[1]);
        }
        let mut members = Vec::new();
        for (node, owner) in self.personas.traits.clone() {
            self.note_shared_names(node);
            let (space, what) = match node.rule {
                Rule::has => (Space::Attributes, "attribute"),
                Rule::need => (Space::Attributes, "need"),
                Rule::feature => (Space::Attributes, "feature"),
                Rule::opinion => (Space::Attributes, "opinion"),
                Rule::goal => (Space::Goals, "goal"),
                Rule::production => (Space::Rules, "rule"),
                _ => {
                    let percepts = node.all(Rule::percept).map(|percept| &percept[0]);
                    members
                        .extend(percepts.map(|name| (name, Space::Attributes, "percept", owner)));
                    continue;
                }
            };
            members.push((&node[1], space, what, owner));
        }
        for &(name, space, what, owner) in &members {
            let (key, is_notion) = ((space, self.text(name).into()), what == "opinion");
            let member =
                Member { span: name.span, owner, is_notion: is_notion || what == "percept" };
            self.note_declared(name.span, what);
            if let Some(notes) = &mut self.notes {
                notes.members.entry(key).or_default().push(member);
            }
        }
        // One that replaces another, or that an entity has beside it, is the same name. A percept
        // stands in for the attribute of whoever is seen.
        for (name, space, what, owner) in members {
            let whose = if what == "percept" { Who::Anyone } else { owner };
            for other in self.declarations_of((space, self.text(name)), whose, owner) {
                self.link(name.span, other);
            }
        }
    }

    /// Notes the names that a trait declares for the whole play.
    fn note_shared_names(&mut self, node: &Node) {
        if node.rule == Rule::sound {
            self.note_sound(&node[1]);
        }
        for symbol in node.list_after(Rule::AMONG) {
            let symbols = &self.members.symbols;
            let first = symbols.get(self.text(symbol)).map(|index| symbols.span(index));
            self.note_declared(symbol.span, "symbol");
            self.link(symbol.span, first.unwrap_or(symbol.span));
        }
    }

    fn note_sound(&mut self, name: &Node) {
        let text = self.text(name);
        if let Some(notes) = &mut self.notes {
            let first = *notes.sounds.entry(text.into()).or_insert(name.span);
            notes.links.push((name.span, first));
        }
        self.note_declared(name.span, "sound");
    }

    /// Notes the names that top-level statements declare. It comes last: the name at the head of a
    /// statement declares something unless it has been found to mean something else, as in a `path`.
    pub(super) fn note_declarations(&mut self) {
        let Some(notes) = &self.notes else { return };
        let built_in = notes.built_in.iter().map(|(word, _)| *word);
        let known: FxHashSet<Span> =
            notes.links.iter().map(|link| link.0).chain(built_in).collect();
        for node in self.syntax.declarations.iter().filter(|node| node.rule != Rule::path) {
            let name = node.children.get(if node.rule == Rule::cast { 2 } else { 1 });
            if let Some(name) = name.filter(|name| name.rule == Rule::word)
                && !known.contains(&name.span)
            {
                self.note_declared(name.span, &self.text(&node[0]).to_ascii_lowercase());
            }
        }
        self.note_implied();
    }
}
