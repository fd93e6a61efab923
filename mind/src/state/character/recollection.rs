//! What a character remembers besides its facts.

use pathema_grammar::play::Index;
use pathema_protocol::Time;

use crate::state::{Id, Value};

#[derive(Debug, Default)]
pub(crate) struct Recollection {
    /// Oldest first. None has a value that a later one has with all the same witnesses.
    pub scenes: Vec<Scene>,
    /// No episode or hearsay runs out before this. It only saves work.
    pub expires: Time,
}

/// What was seen in one area, and who else was there to see it.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Scene {
    /// In cast order.
    pub witnesses: Vec<Id>,
    /// Whose attribute, which, and its value, in order.
    pub values: Vec<(Id, Index, Value)>,
}

impl Scene {
    pub fn get(&self, whose: Id, name: Index) -> Option<Value> {
        let found = self.values.binary_search_by_key(&(whose, name), |it| (it.0, it.1));
        found.ok().map(|position| self.values[position].2)
    }

    pub fn was_seen_by(&self, mut all: impl Iterator<Item = Id>) -> bool {
        all.all(|id| self.witnesses.binary_search(&id).is_ok())
    }

    pub fn entities(&self) -> impl Iterator<Item = Id> {
        self.values.iter().map(|it| it.0).chain(self.witnesses.iter().copied())
    }
}
