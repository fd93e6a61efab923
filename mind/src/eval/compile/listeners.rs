//! Works out who could have an interest in an event, so that a crowd need not go through all its own.

use pathema_grammar::play::{Class, Index};
use rustc_hash::FxHashMap;

use super::table::Table;
use crate::eval::{CompiledPlay, Persona};
use crate::state::{Event, Facet, World};

/// What an event must have, to match a pattern of its topic.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cue {
    BySelf,
    AtSelf,
    Of(Facet),
}

/// Those with an interest in one topic.
#[derive(Default)]
pub(crate) struct Listeners {
    /// Whether anyone tells its events by their subjects, and by their objects.
    pub by_subject: bool,
    pub by_object: bool,
    /// The kinds of subject that anyone tells them by.
    kinds: Vec<Index>,
    /// The personas that need not be the subject or an object themselves.
    pub personas: FxHashMap<Facet, Vec<Index>>,
}

impl Listeners {
    /// By topic.
    pub(super) fn of(personas: &[Persona]) -> Table<Self> {
        let mut table = Table::<Self>::default();
        for (persona, tables) in (0..).zip(personas).filter(|it| it.1.is_character) {
            for &(topic, cue) in &tables.cues {
                let it = table.entry(topic);
                it.by_subject |= matches!(cue, Cue::BySelf | Cue::Of(Facet::Subject(_)));
                it.by_object |= matches!(cue, Cue::AtSelf | Cue::Of(Facet::Object(_)));
                let Cue::Of(facet) = cue else { continue };
                if let (Facet::Kind(kind), false) = (facet, it.personas.contains_key(&facet)) {
                    it.kinds.push(kind);
                }
                it.personas.entry(facet).or_default().push(persona);
            }
        }
        table
    }
}

impl CompiledPlay {
    /// Visits the facets of an event that anyone could look it up by.
    pub fn each_facet(&self, world: &World, event: &Event, mut visit: impl FnMut(Facet)) {
        let listeners = self.listeners.get(event.topic);
        if listeners.personas.contains_key(&Facet::Any) {
            visit(Facet::Any);
        }
        let subject = event.subject.entity().filter(|_| listeners.by_subject);
        subject.map(Facet::Subject).into_iter().for_each(&mut visit);
        let objects = event.arguments.iter().filter(|_| listeners.by_object);
        objects.filter_map(|it| it.entity()).map(Facet::Object).for_each(&mut visit);
        let is_of = |kind: &&Index| match **kind {
            kind @ ..64 => event.kinds >> kind & 1 == 1,
            kind => self.is_of(world, event.subject, Class::Kind(kind)),
        };
        listeners.kinds.iter().filter(is_of).copied().map(Facet::Kind).for_each(visit);
    }
}
