//! What is kept of a house while no one watches it.

use std::collections::BTreeSet;

use pathema_grammar::play::Assign;
use pathema_protocol::Time;

use super::Engine;
use super::dormancy::GLANCE;
use super::migration::Migration;
use crate::eval::imagine;
use crate::state::{ArchivePart, Entry, Household, Id, Record};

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
                self.remove_with_house(id);
                self.out().orders.truncate(orders);
            }
        }
    }

    /// Gives a house that is in the world all else that it had when it was last seen. Needs, feelings
    /// and opinions are closed-form in time, so they are then up to date however long ago that was.
    pub(super) fn recall(&mut self, record: &Record, number: u64) -> Option<Recalled> {
        let (edition, packed) = record.archive.as_ref()?;
        let (archive, was, is) =
            (packed.unpack()?, self.name_table_of(*edition), self.name_table());
        let mut migration = Migration::new(&archive, &was, &is);
        let indoors = archive.entities.iter().filter(|entity| entity.is_indoors);
        let spawned =
            Vec::from_iter(indoors.clone().filter_map(|old| self.respawn(&migration, old)));
        self.find_names(&mut migration);
        let own = self.state.town.awake[&number].parts.iter().chain(&spawned);
        let own = BTreeSet::from_iter(own.copied());
        let back = migration.entities.iter().filter(|(_, id)| own.contains(id));
        let returning =
            ArchivePart { entities: back.map(|it| *it.0).collect(), ..ArchivePart::default() };
        self.bring_back(&mut migration, &returning);
        let guests = indoors.filter(|_| self.now() - archive.time <= GLANCE).filter_map(|old| {
            let guest = migration.id(old.id).filter(|id| !own.contains(id))?;
            let area = Id::declared(self.state.world.entities[guest.slot()].area);
            let place = migration.id(old.holder.unwrap_or(old.area))?;
            (self.home_of(guest) == Some(area)).then_some((guest, place))
        });
        let guests = guests.collect();
        Some(Recalled { spawned, guests, directives: migration.resumed, since: archive.time })
    }

    /// The clock stands at the time of the record.
    fn recall_entry(&mut self, entry: Entry, house: &Household) {
        let (Entry::Own(whose, ..)
        | Entry::Opinion(whose, ..)
        | Entry::Mood(whose, _)
        | Entry::Gone(whose)) = entry;
        let Some(id) = house.part(whose) else { return };
        let now = self.now();
        let mut cx = self.context(id);
        match entry {
            Entry::Own(_, name, value) => {
                cx.persona.slots.get(name).write(cx.me, house.unpacked(value), now);
            }
            Entry::Opinion(_, whom, name, value) => {
                if let Some(&whom) = house.residents().get(usize::from(whom)) {
                    imagine(&mut cx, whom, name, Assign::Set, house.unpacked(value));
                }
            }
            Entry::Mood(_, mood) => {
                cx.me.feelings.mood = mood.map(f64::from);
                cx.me.feelings.time = now;
            }
            Entry::Gone(_) => {}
        }
    }
}
