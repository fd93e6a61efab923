//! What a character believes about another entity: what it saw, its guesses and its opinions.

use pathema_grammar::play::Index;
use pathema_protocol::Time;

use crate::state::{Entity, Id, Shown, Value};

/// The part of a model that only some plays read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detail {
    /// Where it is thought to be.
    pub area: Value,
    /// The sum of the emotions that it has caused, each with its sign.
    pub impact: f64,
    /// Its visible attributes when it was last seen.
    pub shown: Shown,
    /// Opinions, and whatever the mind has put in place of what was shown.
    pub notes: Vec<Note>,
}

/// An attribute that exists only in a model.
#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub name: Index,
    pub sort: Sort,
    pub value: Value,
    pub since: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    /// It stands in for an attribute, until that is seen.
    Guess,
    /// An opinion that does not fade, and is at its starting value.
    Opinion,
    /// One that does not fade, and is not.
    FirmOpinion,
    FadingOpinion,
}

impl Detail {
    /// Each opinion and guess, by name.
    pub fn notes(&self) -> impl Iterator<Item = (Index, Value)> {
        self.notes.iter().map(|note| (note.name, note.value))
    }

    /// Copies what can be seen of the entity now.
    #[inline(always)]
    pub fn copy(&mut self, entity: &Entity) {
        self.area = Id::declared(entity.area).into();
        if !self.shown.is(&entity.shown) {
            self.shown = entity.shown.clone();
        }
        let is_outdated = |note: &Note| {
            note.sort == Sort::Guess
                && (note.name == Shown::HOLDER || entity.shown.get(note.name).is_some())
        };
        if self.notes.iter().any(is_outdated) {
            self.notes.retain(|note| !is_outdated(note));
        }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.shown.values().chain(self.notes.iter().map(|note| note.value))
    }
}
