//! Carries a mind's state over to a play that has been edited, by name.
//!
//! The new play is opened afresh, and then given all that it still has a place for. So whatever the
//! edit added starts as it would at the opening. Whatever it took away is named, and is kept in an
//! archive in case it comes back. A house that no one watches is kept in the same way.

mod entity;
mod losses;
mod name_table;
mod renumbering;
mod restage;
mod restore;
mod speech;

use std::collections::BTreeSet;
use std::sync::Arc;

use pathema_grammar::play::Index;
use rustc_hash::FxHashSet;

use super::Engine;
use crate::state::{Archived, Id, Loss, Losses, NameTable, State};
pub(crate) use name_table::describe;
pub(crate) use renumbering::Migration;

/// How many of the entities that an edit has lost are named.
const NAMED: usize = 8;

impl Engine {
    /// Takes over from another play's state. It must have just opened, with that state's seed and
    /// time. Gives what it had to drop, in words.
    pub(crate) fn migrate(&mut self, mut old: State, was: Arc<NameTable>) -> Vec<String> {
        let is = self.name_table();
        self.state.edition = old.edition + 1;
        self.state.tracked = std::mem::take(&mut old.tracked);
        self.state.given_names = std::mem::take(&mut old.given_names);
        self.state.earlier_tables = std::mem::take(&mut old.earlier_tables);
        self.state.earlier_tables.insert(old.edition, was.clone());
        let mut absent = std::mem::take(&mut old.absent);
        let records = old.record_open_houses(&was);
        let archive = old.archive_everyone(&was);
        let mut migration = Migration::new(&archive, &was, &is);
        migration.is_live = true;

        self.keep_removals(&old, &was, &mut absent);
        self.inherit_added_areas(&mut old);
        self.find_names(&mut migration);
        let mut notes = Vec::from_iter(self.inherit_town(&mut old, records, &migration));
        for entity in &archive.entities {
            self.respawn(&migration, entity);
        }
        for loss in &absent.losses {
            self.respawn_absent(loss, &self.name_table_of(loss.edition), &is);
        }
        self.find_names(&mut migration);
        for entity in &archive.entities {
            if let Some(id) = migration.id(entity.id) {
                self.inherit_place(&migration, entity, id);
            }
        }
        self.inherit_world(&old, &migration, &mut absent);
        // The body knows all this already, or is to be given a new programme.
        self.take_under_way();
        self.out().orders.clear();
        let losers = self.inherit_cast(&mut migration);
        self.inherit_events(&old, &migration);
        self.inherit_talks(&old.talks, &mut migration);
        let mut resumed = std::mem::take(&mut migration.resumed);
        for loss in &mut absent.losses {
            resumed.extend(self.restore_awaited(loss, &self.name_table_of(loss.edition), &is));
        }
        self.send_again(&resumed, false);
        self.state.schedule.has_new_locks = !self.compiled.play.doors.is_empty();
        self.inherit_watched(&old, &migration);
        self.out().lines.clear();

        notes.extend(losses_in_words(&migration));
        let awaited = self.awaited(&migration);
        absent.note(Loss::of(old.edition, archive, awaited, &losers));
        let in_use = absent.losses.iter().map(|loss| loss.edition);
        let in_use = BTreeSet::from_iter(in_use.chain(self.state.town.editions()));
        self.state.earlier_tables.retain(|edition, _| in_use.contains(edition));
        self.state.absent = absent;
        notes
    }

    /// Takes from a state of this very play all that its entities have learnt or become, and leaves
    /// them where the play puts them. It must have just opened.
    pub(super) fn take_memories(&mut self, mut old: State, was: Arc<NameTable>) {
        (self.state.edition, self.state.absent) = (old.edition, std::mem::take(&mut old.absent));
        self.state.earlier_tables = std::mem::take(&mut old.earlier_tables);
        let (records, archive) = (old.record_open_houses(&was), old.archive_everyone(&was));
        let mut migration = Migration::new(&archive, &was, &was);
        self.find_names(&mut migration);
        self.inherit_town(&mut old, records, &migration);
        self.find_names(&mut migration);
        self.inherit_cast(&mut migration);
        self.know_the_opening();
        self.inherit_watched(&old, &migration);
        self.state.world_dice.dice = old.world_dice.dice;
        self.out().lines.clear();
    }

    /// Takes away those whom the story had removed, even while the play did not declare them.
    fn keep_removals(&mut self, old: &State, was: &NameTable, absent: &mut Losses) {
        let declared = (0..).zip(&was.declared);
        let removed = declared.filter(|&(index, _)| !old.world.is_present(Id::declared(index)));
        absent.removed.extend(removed.map(|(_, (name, _))| name.clone()));
        absent.removed.retain(|name| {
            let found = self.named(name).filter(|&id| !self.state.world.is_area(id));
            found.inspect(|&id| self.remove(id)).is_none()
        });
    }

    /// Gives each entity its own state. Says which went, or lost something, by serial number.
    fn inherit_cast(&mut self, migration: &mut Migration<'_>) -> FxHashSet<u32> {
        let mut losers = FxHashSet::default();
        for entity in &migration.old.entities {
            migration.has_lost.set(false);
            match migration.id(entity.id) {
                Some(id) => {
                    crate::eval::stack::to_think(|| self.inherit_character(migration, entity, id))
                }
                None => self.cancel_all(migration, entity),
            }
            losers.extend(migration.has_lost.get().then_some(entity.id.serial()));
        }
        losers
    }

    /// A character stays where it was. So does a prop that the story has moved, and any other goes
    /// where the play now puts it.
    fn inherit_place(&mut self, migration: &Migration<'_>, old: &Archived, id: Id) {
        let world = &self.state.world;
        let area = migration.id(old.area).filter(|&area| world.is_area(area));
        let is_where_it_starts = area == Some(Id::declared(world.entities[id.slot()].area));
        let is_unmoved = match migration.was.declared.get(old.id.serial() as usize) {
            Some(&(_, began_in)) => {
                let declared = self.compiled.play.entities.get(id.serial() as usize);
                Id::declared(began_in) == old.area
                    && declared.is_some_and(|it| it.at.is_some() || !is_where_it_starts)
            }
            None => is_where_it_starts && self.state.town.is_furniture(&old.name, id),
        };
        if world.is_area(id) || (is_unmoved && old.holder.is_none() && !self.is_character(id)) {
            return;
        }
        if let Some(area) = area {
            let origin = world.entities[area.slot()].position * f64::from(old.is_indoors);
            self.state.world.relocate(id, area.slot() as Index, old.position + origin);
        }
        if let Some(holder) = old.holder.and_then(|holder| migration.id(holder)) {
            self.hand_over(id, Some(holder));
        }
    }

    /// Looks at what was being looked at. Those who were dozing doze on, unless they are now in view.
    fn inherit_watched(&mut self, old: &State, migration: &Migration<'_>) {
        let mut watched = Vec::from_iter(old.watched.iter().filter_map(|&id| migration.id(id)));
        let lost = old.watched.iter().filter(|&&id| migration.id(id).is_none());
        let lost = lost.filter_map(|id| migration.old.names.get(&id.serial()));
        for name in old.absent_watched.iter().chain(lost) {
            match self.named(name) {
                Some(id) => watched.push(id),
                None => self.state.absent_watched.push(name.clone()),
            }
        }
        watched.sort_unstable();
        watched.dedup();
        self.state.watched = watched;
        let dozers = migration.old.entities.iter().filter(|entity| entity.is_dozing);
        let dozers = Vec::from_iter(dozers.filter_map(|entity| migration.id(entity.id)));
        self.doze(&dozers);
        self.state.world.strays.extend(&dozers);
        self.update_dormancy();
    }

    fn inherit_world(&mut self, old: &State, migration: &Migration<'_>, absent: &mut Losses) {
        let (Migration { was, is, .. }, world) = (migration, &mut self.state.world);
        let happenings = was.happenings.iter().cloned().zip(&old.world.happenings);
        absent.happenings.extend(happenings.map(|((name, when), it)| (name, (when, it.clone()))));
        for ((name, when), new) in is.happenings.iter().zip(&mut world.happenings) {
            if let Some((_, old)) = absent.happenings.remove(name).filter(|old| old.0 == *when) {
                *new = old;
            }
        }
        let spawned = old.world.spawned.iter();
        absent
            .spawned
            .extend(spawned.map(|(&kind, &last)| (was.kinds[kind as usize].clone(), last)));
        for (kind, name) in (0..).zip(&is.kinds) {
            world.spawned.extend(absent.spawned.remove(name).map(|last| (kind, last)));
        }
        self.state.schedule.budget = old.schedule.budget.filter(|_| !self.compiled.play.ensemble);
        self.state.schedule.focus = old.schedule.focus.and_then(|it| migration.id(it));
        let throttle = old.schedule.throttle.filter(|_| !self.compiled.play.ensemble);
        self.state.schedule.throttle =
            throttle.and_then(|(near, beyond, every)| Some((migration.id(near)?, beyond, every)));
        world.cycles = old.world.cycles;
        world.locale = old.world.locale.clone();
        world.ways = old.world.ways.clone();
        world.guests.extend(old.world.guests.iter().filter_map(|&id| migration.id(id)));
        self.state.world_dice.dice = old.world_dice.dice.clone();
        // No new directive may take the id of one that the body has yet to hear is cancelled.
        for (new, old) in self.state.characters.iter_mut().zip(&old.characters) {
            new.issued = new.issued.max(old.issued);
        }
        if old.world.is_sight_supplied {
            self.supply_sight();
        }
    }

    /// An ensemble may have events that it has yet to perceive. In solo they are perceived at once.
    fn inherit_events(&mut self, old: &State, migration: &Migration<'_>) {
        let thinkers =
            migration.old.entities.iter().filter(|it| !it.is_dozing && it.state.cycles > 0);
        let first = thinkers.map(|entity| entity.state.perceived).max();
        for number in first.into_iter().flat_map(|first| first..old.world.log.end()) {
            let event = old.world.log.get(number).filter(|_| self.compiled.play.ensemble);
            if let Some(event) = event.and_then(|event| migration.event(event, &self.state.world)) {
                self.log(event);
            }
        }
    }
}

/// What an edit has dropped.
fn losses_in_words(migration: &Migration<'_>) -> Vec<String> {
    let lost = migration.old.entities.iter().filter(|entity| migration.id(entity.id).is_none());
    let lost = Vec::from_iter(lost.map(|entity| &*entity.name));
    let entities = match lost.len() {
        0 => None,
        1..=NAMED => Some(lost.join(", ")),
        count => Some(format!("{} and {} more", lost[..NAMED].join(", "), count - NAMED)),
    };
    let others = migration.dropped.iter().map(|(what, (first, count))| match count {
        1 => format!("{what} of {first}"),
        _ => format!("{what} of {first} and {} more", count - 1),
    });
    entities.into_iter().chain(others).collect()
}
