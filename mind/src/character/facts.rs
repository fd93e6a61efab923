//! What a character believes.

use pathema_grammar::play::Index;
use pathema_grammar::{Span, limits};
use serde::{Deserialize, Serialize};

use crate::reason::Change;
use crate::rows::Rows;
use crate::thought::Thought;
use crate::value::Value;

/// One character's facts.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Facts {
    /// By name, for those that it has ever believed.
    relations: Vec<(Index, Rows)>,
    count: usize,
    /// How many it has ever come to believe.
    serial: u64,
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

    /// A number that changes whenever the facts do, and is never 0.
    pub fn version(&self) -> u64 {
        2 * self.serial + 1 - self.count as u64
    }

    #[inline]
    pub fn rows(&self, position: usize) -> &Rows {
        &self.relations[position].1
    }

    pub fn relations(&self) -> impl Iterator<Item = (Index, &Rows)> {
        self.relations.iter().map(|(fact, rows)| (*fact, rows))
    }

    pub fn remove(&mut self, position: usize, row: usize) {
        self.relations[position].1.remove(row);
        (self.count, self.reasoned) = (self.count - 1, false);
    }

    /// Keeps the facts all of whose values pass a test.
    pub fn retain(&mut self, keep: impl Fn(Value) -> bool) {
        for (_, rows) in &mut self.relations {
            self.reasoned &= !rows.retain(|values| values.iter().copied().all(&keep));
        }
        self.count = self.relations.iter().map(|(_, rows)| rows.len()).sum();
    }

    pub fn reindex(&mut self) {
        self.relations.iter_mut().for_each(|(_, rows)| rows.reindex());
    }
}

impl Thought<'_> {
    /// `believe`
    pub fn believe(&mut self, fact: Index, values: &[Value], span: Span) {
        if values.iter().filter_map(|value| value.entity()).any(|id| self.has_forgotten(id)) {
            return;
        }
        let facts = &mut self.me.facts;
        let position = facts
            .relations
            .binary_search_by_key(&fact, |&(name, _)| name)
            .unwrap_or_else(|position| {
                facts.relations.reserve_exact(1);
                facts.relations.insert(position, (fact, Rows::new(values.len())));
                position
            });
        if facts.rows(position).position(values).is_some() {
            return;
        }
        if facts.count >= limits::FACTS {
            let message = format!(
                "{} cannot believe more: the limit is {} facts",
                self.name(),
                limits::FACTS
            );
            return self.give_up(span, message);
        }
        (facts.count, facts.serial, facts.reasoned) = (facts.count + 1, facts.serial + 1, false);
        facts.relations[position].1.push(facts.serial, values);
        self.notice(Change::Believed(fact, values.into()));
    }
}
