//! What is kept of a house while no one watches it: its last status, and the time of that.

use pathema_grammar::play::{Assign, Index};
use pathema_protocol::Time;
use serde::{Deserialize, Serialize};

use super::Engine;
use super::town::Household;
use crate::compile::Slot;
use crate::value::{Id, Value};

/// All that sets a house apart from what its seeds give.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// When it was first watched.
    pub first_seen: Time,
    /// When it last was.
    time: Time,
    entries: Box<[Entry]>,
}

/// Each begins with the position of one of the house's parts.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Entry {
    /// A need, or an attribute that has changed.
    Own(u16, Index, Value),
    /// An opinion about the resident at some position in the family.
    Opinion(u16, u8, Index, Value),
    /// Valence and activity.
    Mood(u16, [f32; 2]),
    /// It has been removed.
    Gone(u16),
}

// A town's memory is mostly these.
const _: () = assert!(size_of::<Entry>() == 16);

impl Record {
    /// That of a house which is as its seeds give it.
    pub fn blank(first_seen: Time) -> Self {
        Self { first_seen, time: first_seen, entries: Box::default() }
    }

    /// It as another play with the same houses would have it.
    pub fn translated(
        &self,
        name: impl Fn(Index) -> Option<Index>,
        value: impl Fn(Value) -> Value,
    ) -> Self {
        let entries = self.entries.iter().filter_map(|&entry| {
            Some(match entry {
                Entry::Own(part, old, held) => Entry::Own(part, name(old)?, value(held)),
                Entry::Opinion(part, whom, old, held) => {
                    Entry::Opinion(part, whom, name(old)?, value(held))
                }
                Entry::Mood(..) | Entry::Gone(_) => entry,
            })
        });
        Self { entries: entries.collect(), ..*self }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Own(.., value) | Entry::Opinion(.., value) => Some(*value),
            Entry::Mood(..) | Entry::Gone(_) => None,
        })
    }
}

impl Household {
    /// A record that another release made may be of a house with more parts than this one builds.
    fn part(&self, position: u16) -> Option<Id> {
        self.parts.get(usize::from(position)).copied()
    }

    /// A value as it is recorded. The parts will have other keys next time, so one is kept as its
    /// position, under a serial number that no entity has.
    fn packed(&self, value: Value) -> Value {
        let position = value.entity().and_then(|id| self.parts.iter().position(|&part| part == id));
        position.map_or(value, |position| Id::new(Id::SERIALS, position).into())
    }

    fn unpacked(&self, value: Value) -> Value {
        let packed = value.entity().filter(|id| id.serial() == Id::SERIALS);
        packed.map_or(value, |id| self.parts.get(id.slot()).copied().into())
    }
}

impl Engine {
    /// The record of a house as it stands.
    pub(super) fn record_of(&mut self, house: &Household) -> Record {
        let mut entries = Vec::new();
        for ((part, &id), born) in (0..).zip(&house.parts).zip(&house.born) {
            if !self.state.world.is_present(id) {
                entries.push(Entry::Gone(part));
                continue;
            }
            let mut thought = self.thought(id);
            let persona = thought.persona;
            for name in persona.attributes.iter().map(|attribute| attribute.name) {
                let slot = persona.slots.get(name);
                let is_news = |value: &Value| match slot {
                    Slot::Has { at, .. } => born[*at as usize] != *value,
                    _ => true,
                };
                let value = thought.me.stored(slot, thought.world).filter(is_news);
                entries.extend(value.map(|value| Entry::Own(part, name, house.packed(value))));
            }
            if !persona.is_character {
                continue;
            }
            entries.push(Entry::Mood(part, [0, 1].map(|dimension| thought.mood(dimension) as f32)));
            for name in persona.opinion_terms.iter().map(|terms| terms.name) {
                let Some(opinion) = persona.opinions.get(name) else { continue };
                for (whom, &other) in (0..).zip(house.residents()) {
                    let value = thought.modelled(other, name);
                    if thought.is_of(other.into(), opinion.about)
                        && !value.equals(born[opinion.at as usize])
                    {
                        entries.push(Entry::Opinion(part, whom, name, house.packed(value)));
                    }
                }
            }
        }
        // A copy is just large enough, where shrinking would leave the rest of the list as a hole.
        Record {
            first_seen: house.first_seen,
            time: self.now(),
            entries: entries.as_slice().into(),
        }
    }

    /// Gives a house that has its starting values what it had when it was last seen. Needs, mood and
    /// opinions are closed-form in time, so they are then up to date however long ago that was.
    pub(super) fn recall(&mut self, record: &Record, house: &Household) {
        self.as_of(record.time, |engine| {
            for &entry in &record.entries {
                engine.recall_entry(entry, house);
            }
        });
        for entry in &record.entries {
            if let Entry::Gone(position) = *entry
                && let Some(id) = house.part(position)
            {
                // The body has not heard of it, and need not.
                let orders = self.out().orders.len();
                self.banish(id);
                self.out().orders.truncate(orders);
            }
        }
    }

    /// The clock stands at the time of the record.
    fn recall_entry(&mut self, entry: Entry, house: &Household) {
        let (Entry::Own(whose, ..)
        | Entry::Opinion(whose, ..)
        | Entry::Mood(whose, _)
        | Entry::Gone(whose)) = entry;
        let Some(id) = house.part(whose) else { return };
        let now = self.now();
        let mut thought = self.thought(id);
        match entry {
            Entry::Own(_, name, value) => {
                thought.me.store(thought.persona.slots.get(name), house.unpacked(value), now);
            }
            Entry::Opinion(_, whom, name, value) => {
                if let Some(&whom) = house.residents().get(usize::from(whom)) {
                    thought.imagine(whom, name, Assign::Set, house.unpacked(value));
                }
            }
            Entry::Mood(_, mood) => {
                thought.me.feelings.mood = mood.map(f64::from);
                thought.me.feelings.time = now;
            }
            Entry::Gone(_) => {}
        }
    }
}
