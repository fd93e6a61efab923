//! The houses of a town that are in the world, and the records of those that have been.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use pathema_grammar::play::Index;
use pathema_protocol::Time;

use super::archive::Packed;
use super::{Archive, Archived, Id, NameTable, State, Value};

/// All that is kept of a town. A house that has never been watched is in neither list.
#[derive(Default)]
pub(crate) struct Town {
    /// By number, the houses that are in the world.
    pub awake: BTreeMap<u64, Household>,
    /// And those that have been.
    pub asleep: BTreeMap<u64, Record>,
    /// Slots that rooms have had. Only a room has one again.
    pub spare: BTreeSet<Index>,
    /// The houses that were being watched when an edit took them out of the play.
    pub awaited: BTreeSet<u64>,
}

/// A house that is in the world.
pub(crate) struct Household {
    /// When it first was. Its starting values are always those of that moment.
    pub first_seen: Time,
    /// Its rooms, its furniture and its residents, as [`House::parts`] lists them.
    pub parts: Vec<Id>,
    /// The position of the first resident among those.
    pub residents: usize,
    /// The values that each started with, which need not be recorded.
    pub born: Vec<Box<[Value]>>,
    /// The area that each started in.
    pub born_in: Vec<Index>,
    /// Its family's seed.
    pub family: Option<u64>,
}

impl Town {
    /// Whether an entity of some name is a part of a house that is in the world.
    pub fn is_furniture(&self, name: &str, id: Id) -> bool {
        let mut numbers = name.split('_').filter_map(|word| word.parse().ok());
        numbers.any(|number| self.awake.get(&number).is_some_and(|house| house.parts.contains(&id)))
    }

    /// The editions of the play under which its records were made.
    pub fn editions(&self) -> impl Iterator<Item = u32> {
        self.asleep.values().filter_map(|record| Some(record.archive.as_ref()?.0))
    }

    /// The values that it holds, which may be the last of some texts.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        let born = self.awake.values().flat_map(|house| house.born.iter().flatten().copied());
        born.chain(self.asleep.values().flat_map(Record::values))
    }
}

impl Household {
    pub fn residents(&self) -> &[Id] {
        &self.parts[self.residents..]
    }

    /// A record that another release made may be of a house with more parts than this one builds.
    pub fn part(&self, position: u16) -> Option<Id> {
        self.parts.get(usize::from(position)).copied()
    }

    /// In an entry, a part is its position under a serial number that no entity has.
    pub fn unpacked(&self, value: Value) -> Value {
        let packed = value.entity().filter(|id| id.serial() == Id::SERIALS);
        packed.map_or(value, |id| self.parts.get(id.slot()).copied().into())
    }

    /// Marks the attributes of its parts that have the values that they were born with, so that
    /// they follow whatever the play gives them next time.
    pub(super) fn blank_unchanged(&self, archive: &mut Archive, name_table: &NameTable) {
        for (id, born) in self.parts.iter().zip(&self.born) {
            let Ok(position) = archive.entities.binary_search_by_key(id, |it| it.id) else {
                continue;
            };
            let Archived { persona, state, .. } = &mut archive.entities[position];
            for cell in &name_table.personas[*persona as usize].values {
                let at = cell.at as usize;
                if cell.need.is_none() && state.values[at] == born[at] {
                    state.values[at] = Value::BLANK;
                }
            }
        }
    }
}

/// All that sets a house apart from what its seeds give.
#[derive(Clone)]
pub(crate) struct Record {
    /// When it was first watched.
    pub first_seen: Time,
    /// When it last was.
    pub time: Time,
    /// Its family's seed. An edit that gives the house another family leaves the record no use.
    pub family: Option<u64>,
    /// Which parts have been removed and, from version 1 of the snapshot, all that was kept then.
    pub entries: Box<[Entry]>,
    /// Its residents, its guests and all that has changed, with the edition of the play then.
    pub archive: Option<(u32, Packed)>,
}

/// Each begins with the position of one of the house's parts.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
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
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Own(.., value) | Entry::Opinion(.., value) => Some(*value),
            Entry::Mood(..) | Entry::Gone(_) => None,
        })
    }
}

impl State {
    /// The record of a house as it stands.
    pub fn record_of(&mut self, house: &Household, name_table: &NameTable) -> Record {
        let (world, ids) = (&self.world, self.worth_recording(house, name_table));
        let values = Vec::from_iter(ids.iter().map(|id| self.characters[id.slot()].values.clone()));
        let mut archive = Archive::take(world, &mut self.characters, &ids);
        archive.name(world, house.parts.iter().copied());
        house.blank_unchanged(&mut archive, name_table);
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
    pub fn record_open_houses(&mut self, name_table: &NameTable) -> Vec<(u64, Record)> {
        let awake = std::mem::take(&mut self.town.awake);
        let records =
            awake.iter().map(|(&number, house)| (number, self.record_of(house, name_table)));
        let records = records.collect();
        self.town.awake = awake;
        records
    }

    /// In cast order: the residents, the parts that have changed or moved, whatever else is in the
    /// house and will not be carried off, and those who have been its guests and know something of it.
    fn worth_recording(&self, house: &Household, name_table: &NameTable) -> Vec<Id> {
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
            (id.serial() as usize) < name_table.declared.len()
                || houses.any(|it| it.parts.contains(id))
        };
        let holder = |id: &Id| world.entities[id.slot()].holder;
        let stays = |id: &&Id| !successors(holder(id), holder).any(|it| lives_elsewhere(&it));
        let others = rooms.flat_map(|it| &world.occupants[it.slot()][..]);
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
