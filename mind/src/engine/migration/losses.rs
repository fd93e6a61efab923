//! Finds what an edit has taken out, and gives it back when a later one has a place for it.

use std::collections::BTreeSet;

use pathema_grammar::play::Index;

use super::Migration;
use crate::engine::Engine;
use crate::state::{ArchivePart, Loss, NameTable};

impl Engine {
    /// What of an archive has no place in the play.
    pub(super) fn awaited(&self, migration: &Migration<'_>) -> ArchivePart {
        let mut awaited = ArchivePart::default();
        let lost = (0..).zip(&migration.facts).filter(|(_, new)| new.is_none());
        awaited.facts.extend(lost.map(|(fact, _): (Index, _)| fact));
        for old in &migration.old.entities {
            let Some(id) = migration.id(old.id) else {
                // Whatever belongs in a house is in its record.
                if !old.is_indoors || (old.id.serial() as usize) < migration.was.declared.len() {
                    awaited.entities.insert(old.id.serial());
                }
                continue;
            };
            let is = &migration.is.personas[self.state.world.entities[id.slot()].persona as usize];
            let cells = migration.was.personas[old.persona as usize].values.iter();
            let lost = cells.filter(|cell| is.cell(migration.attribute(cell.name)).is_none());
            awaited.attributes.extend(lost.map(|cell| (old.id.serial(), cell.name)));
            let lost_parts = self.lost_by(migration, old, id).into_iter();
            awaited.lost_parts.extend(lost_parts.map(|lost| (old.id.serial(), lost)));
        }
        awaited
    }

    /// Creates again those of a loss who were spawned, if they now have a place.
    pub(super) fn respawn_absent(&mut self, loss: &Loss, was: &NameTable, is: &NameTable) {
        let migration = Migration::new(&loss.archive, was, is);
        for old in &loss.archive.entities {
            if loss.awaited.entities.contains(&old.id.serial()) {
                self.respawn(&migration, old);
            }
        }
    }

    /// Gives back all of a loss that now has a place. Gives the directives that go on.
    pub(super) fn restore_awaited(
        &mut self,
        loss: &mut Loss,
        was: &NameTable,
        is: &NameTable,
    ) -> Vec<u64> {
        let mut migration = Migration::new(&loss.archive, was, is);
        self.find_names(&mut migration);
        let ArchivePart { entities, facts, attributes, lost_parts } = &mut loss.awaited;
        let persona = |serial: &u32| {
            Some(self.state.world.entities[migration.entities.get(serial)?.slot()].persona as usize)
        };
        let has_cell = |(serial, name): &(u32, Index)| {
            persona(serial)
                .is_some_and(|it| is.personas[it].cell(migration.attribute(*name)).is_some())
        };
        let returning = ArchivePart {
            entities: entities.extract_if(.., |serial| persona(serial).is_some()).collect(),
            facts: facts.extract_if(.., |&fact| migration.facts[fact as usize].is_some()).collect(),
            attributes: attributes.extract_if(.., has_cell).collect(),
            lost_parts: BTreeSet::new(),
        };
        if !returning.is_empty() {
            self.bring_back(&mut migration, &returning);
        }
        for serial in &returning.entities {
            migration.entities.get(serial).into_iter().for_each(|&id| self.join_holder(id));
        }
        lost_parts.retain(|&(serial, lost)| {
            let found = loss.archive.entities.binary_search_by_key(&serial, |it| it.id.serial());
            found.is_ok_and(|it| !self.restore_lost(lost, &migration, &loss.archive.entities[it]))
        });
        migration.resumed
    }
}
