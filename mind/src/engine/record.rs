//! What is kept of a house while no one watches it.

use std::collections::BTreeSet;
use std::iter::successors;

use pathema_grammar::play::{Assign, Index};
use pathema_protocol::Time;
use serde::{Deserialize, Serialize};

use super::dormancy::GLANCE;
use super::succession::{Archive, Estate, Legend, Packed, Returning};
use super::town::Household;
use super::{Engine, State};
use crate::value::{Id, Value};
use crate::world::World;

/// All that sets a house apart from what its seeds give.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// When it was first watched.
    pub first_seen: Time,
    /// When it last was.
    time: Time,
    /// Its family's seed. An edit that gives the house another family leaves the record no use.
    #[serde(default)]
    pub family: Option<u64>,
    /// Which parts have been removed and, from version 1 of the snapshot, all that was kept then.
    entries: Box<[Entry]>,
    /// Its residents, its guests and all that has changed, with the edition of the play then.
    #[serde(default)]
    pub archive: Option<(u32, Packed)>,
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

impl Record {
    /// Gives its entries the numbers of another play. `has_same_parts` unless houses may have changed.
    pub fn translate(&mut self, estate: &Estate<'_>, world: &World, has_same_parts: bool) {
        let value = |value: Value| match value.entity() {
            Some(id) if id.serial() == Id::SERIALS => value,
            _ => estate.value(value, world),
        };
        let entries = self.entries.iter().filter(|_| has_same_parts).filter_map(|&entry| {
            Some(match entry {
                Entry::Own(part, old, held) => {
                    Entry::Own(part, estate.attribute(old)?, value(held))
                }
                Entry::Opinion(part, whom, old, held) => {
                    Entry::Opinion(part, whom, estate.attribute(old)?, value(held))
                }
                Entry::Mood(..) | Entry::Gone(_) => entry,
            })
        });
        self.entries = entries.collect();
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

    /// In an entry, a part is its position under a serial number that no entity has.
    fn unpacked(&self, value: Value) -> Value {
        let packed = value.entity().filter(|id| id.serial() == Id::SERIALS);
        packed.map_or(value, |id| self.parts.get(id.slot()).copied().into())
    }

    /// See [`Archive::blank_unchanged`].
    pub(super) fn blank_unchanged(&self, archive: &mut Archive, world: &World, legend: &Legend) {
        for (&id, born) in self.parts.iter().zip(&self.born).filter(|it| world.is_present(*it.0)) {
            let cells = &legend.personas[world.entities[id.slot()].persona as usize].values;
            let attributes = cells.iter().filter(|cell| cell.need.is_none());
            archive.blank_unchanged(id, born, attributes.map(|cell| cell.at as usize));
        }
    }
}

impl State {
    /// The record of a house as it stands.
    pub(super) fn record_of(&mut self, house: &Household, legend: &Legend) -> Record {
        let (world, ids) = (&self.world, self.worth_recording(house, legend));
        let values = Vec::from_iter(ids.iter().map(|id| self.characters[id.slot()].values.clone()));
        let mut archive = Archive::take(world, &mut self.characters, &ids);
        archive.name(world, house.parts.iter().copied());
        house.blank_unchanged(&mut archive, world, legend);
        let packed = archive.pack();
        archive.put_back(&mut self.characters);
        for (id, values) in ids.iter().zip(values) {
            self.characters[id.slot()].values = values;
        }
        let gone = (0..).zip(&house.parts).filter(|&(_, &id)| !world.is_present(id));
        Record {
            first_seen: house.first_seen,
            time: world.now,
            family: house.family,
            entries: gone.map(|(part, _)| Entry::Gone(part)).collect(),
            archive: Some((self.edition, packed)),
        }
    }

    /// The records of the houses that are in the world, in order.
    pub(super) fn record_open_houses(&mut self, legend: &Legend) -> Vec<(u64, Record)> {
        let awake = std::mem::take(&mut self.town.awake);
        let records = awake.iter().map(|(&number, house)| (number, self.record_of(house, legend)));
        let records = records.collect();
        self.town.awake = awake;
        records
    }

    /// In cast order: the residents, the parts that have changed or moved, whatever else is in the
    /// house and will not be carried off, and those who have been its guests and know something of it.
    fn worth_recording(&self, house: &Household, legend: &Legend) -> Vec<Id> {
        let (world, parts) = (&self.world, BTreeSet::from_iter(house.parts.iter().copied()));
        let has_changed = |&(position, &id): &(usize, &Id)| {
            let entity = &world.entities[id.slot()];
            position >= house.residents
                || self.characters[id.slot()].values != house.born[position]
                || house.born_in.get(position) != Some(&entity.area)
                || entity.holder.is_some()
        };
        let present = house.parts.iter().enumerate().filter(|it| world.is_present(*it.1));
        let mut ids = BTreeSet::from_iter(present.filter(has_changed).map(|(_, &id)| id));
        let rooms = house.parts.iter().filter(|&&id| world.is_area(id));
        let lives_elsewhere = |id: &Id| {
            let mut houses = self.town.awake.values();
            (id.serial() as usize) < legend.declared.len() || houses.any(|it| it.parts.contains(id))
        };
        let holder = |id: &Id| world.entities[id.slot()].holder;
        let stays = |id: &&Id| !successors(holder(id), holder).any(|it| lives_elsewhere(&it));
        let others = rooms.flat_map(|it| &world.occupants[it.slot()]);
        ids.extend(others.filter(|id| !parts.contains(id)).filter(stays));
        ids.extend(world.guests.iter().filter(|&&guest| {
            let (character, mut knows) = (&self.characters[guest.slot()], false);
            character
                .each_value(&mut |it| knows |= it.entity().is_some_and(|id| parts.contains(&id)));
            world.is_present(guest)
                && (knows || character.acquaintances().any(|id| parts.contains(&id)))
        }));
        ids.into_iter().collect()
    }
}

/// What is left to do for a house that has been given its archive, once the body has the house.
pub(super) struct Recalled {
    /// Those who were spawned there, in cast order.
    pub spawned: Vec<Id>,
    /// Each guest who is to come back, with its room or its holder.
    pub guests: Vec<(Id, Id)>,
    /// The directives that were running.
    pub directives: Vec<u64>,
    /// When the house was last seen.
    pub since: Time,
}

impl Engine {
    /// Gives a house that has its starting values what is in its record's entries.
    pub(super) fn recall_entries(&mut self, record: &Record, house: &Household) {
        self.as_of(record.time, |engine| {
            for &entry in &record.entries {
                engine.recall_entry(entry, house);
            }
        });
        for entry in &record.entries {
            if let Entry::Gone(position) = *entry
                && let Some(id) = house.part(position).filter(|&id| !self.state.world.is_area(id))
            {
                // The body has not heard of it, and need not.
                let orders = self.out().orders.len();
                self.banish(id);
                self.out().orders.truncate(orders);
            }
        }
    }

    /// Gives a house that is in the world all else that it had when it was last seen. Needs, feelings
    /// and opinions are closed-form in time, so they are then up to date however long ago that was.
    pub(super) fn recall(&mut self, record: &Record, number: u64) -> Option<Recalled> {
        let (edition, packed) = record.archive.as_ref()?;
        let (archive, was, is) = (packed.unpack()?, self.legend_of(*edition), self.legend());
        let mut estate = Estate::new(&archive, &was, &is);
        let indoors = archive.entities.iter().filter(|entity| entity.is_indoors);
        let spawned = Vec::from_iter(indoors.clone().filter_map(|old| self.respawn(&estate, old)));
        self.find_names(&mut estate);
        let own = self.state.town.awake[&number].parts.iter().chain(&spawned);
        let own = BTreeSet::from_iter(own.copied());
        let back = estate.entities.iter().filter(|(_, id)| own.contains(id));
        let returning =
            Returning { entities: back.map(|it| *it.0).collect(), ..Returning::default() };
        self.bring_back(&mut estate, &returning);
        let guests = indoors.filter(|_| self.now() - archive.time <= GLANCE).filter_map(|old| {
            let guest = estate.id(old.id).filter(|id| !own.contains(id))?;
            let area = Id::declared(self.state.world.entities[guest.slot()].area);
            let place = estate.id(old.holder.unwrap_or(old.area))?;
            (self.home_of(guest) == Some(area)).then_some((guest, place))
        });
        let guests = guests.collect();
        Some(Recalled { spawned, guests, directives: estate.resumed, since: archive.time })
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
