//! What a character believes.

use pathema_grammar::play::Index;

use crate::state::{Rows, Value};

/// One character's facts.
#[derive(Debug, Default)]
pub(crate) struct Facts {
    /// By name, for those that it has ever believed.
    pub relations: Vec<(Index, Rows)>,
    /// How many it believes.
    pub count: usize,
    /// How many it has ever come to believe.
    pub serial: u64,
    /// A bit for each entity, by its slot modulo 64, that is named in a fact that has come or gone
    /// since this was last taken.
    pub stirred: u64,
    /// Whether the rules have run since the facts last changed.
    pub reasoned: bool,
}

impl Facts {
    /// Where the facts of a name are kept. It holds until the next is believed.
    #[inline]
    pub fn find(&self, fact: Index) -> Option<usize> {
        self.relations.binary_search_by_key(&fact, |&(name, _)| name).ok()
    }

    #[inline]
    pub fn holds(&self, fact: Index, values: &[Value]) -> bool {
        self.find(fact).is_some_and(|position| self.rows(position).position(values).is_some())
    }

    #[inline]
    pub fn rows(&self, position: usize) -> &Rows {
        &self.relations[position].1
    }

    pub fn relations(&self) -> impl Iterator<Item = (Index, &Rows)> {
        self.relations.iter().map(|(fact, rows)| (*fact, rows))
    }

    pub fn remove(&mut self, position: usize, row: usize) {
        self.stirred |= bits(self.rows(position).get(row).unwrap_or_default());
        self.relations[position].1.remove(row);
        self.count -= 1;
        self.reasoned = false;
    }

    /// Keeps the facts all of whose values pass a test.
    pub fn retain(&mut self, keep: impl Fn(Value) -> bool) {
        for (_, rows) in &mut self.relations {
            self.reasoned &= !rows.retain(|values| values.iter().copied().all(&keep));
        }
        let count = self.relations.iter().map(|(_, rows)| rows.len()).sum();
        if std::mem::replace(&mut self.count, count) != count {
            self.stirred = u64::MAX;
        }
    }

    pub fn reindex(&mut self) {
        for (_, rows) in &mut self.relations {
            rows.reindex();
        }
    }
}

/// Never 0, so that any change shows.
pub(crate) fn bits(values: &[Value]) -> u64 {
    values.iter().filter_map(|value| value.entity()).fold(0, |bits, id| bits | id.bit()).max(1)
}
