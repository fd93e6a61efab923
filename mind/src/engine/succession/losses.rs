//! What edits have taken out of the play, kept in case a later edit brings it back. A file that is
//! half written for a moment is two such edits.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pathema_grammar::play::Index;
use pathema_protocol::Name;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Archive, Engine, Estate, Legend, Returning};
use crate::world::Happening;

/// The most edits whose losses are kept.
const MOST_EDITS: usize = 256;
/// The oldest go sooner if together they concern more entities than this. The last four never do.
const MOST_ENTITIES: usize = 50_000;

/// All that edits have taken out.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::engine) struct Absent {
    /// Oldest first.
    pub losses: VecDeque<Loss>,
    /// The declared entities that the story had removed, which are to stay so.
    pub removed: BTreeSet<Name>,
    /// The last number that each kind gave to one who was spawned.
    pub spawned: BTreeMap<Name, u64>,
    /// Each with the fingerprint of when it comes.
    pub happenings: BTreeMap<Name, (u64, Happening)>,
}

/// What one edit took out.
#[derive(Serialize, Deserialize)]
pub(in crate::engine) struct Loss {
    /// The edition of the play before that edit.
    pub edition: u32,
    /// Those who went, and those who lost something.
    archive: Archive,
    /// What has yet to come back.
    awaited: Returning,
}

impl Loss {
    /// What an archive has that found no place. `losers` are the serial numbers of its entities that
    /// went or lost something.
    pub(super) fn of(
        edition: u32,
        mut archive: Archive,
        awaited: Returning,
        losers: &FxHashSet<u32>,
    ) -> Option<Self> {
        let others = FxHashSet::from_iter(awaited.remnants.iter().map(|remnant| remnant.0));
        archive
            .entities
            .retain(|it| [losers, &others].iter().any(|set| set.contains(&it.id.serial())));
        archive.entities.shrink_to_fit();
        let is_worth_keeping = !awaited.is_empty() && !archive.entities.is_empty();
        is_worth_keeping.then_some(Self { edition, archive, awaited })
    }
}

impl Absent {
    /// Adds the latest loss, and forgets those that are made good or are too old.
    pub(super) fn note(&mut self, loss: Option<Loss>) {
        self.losses.retain(|loss| !loss.awaited.is_empty());
        self.losses.extend(loss);
        let mut entities: usize = self.losses.iter().map(|it| it.archive.entities.len()).sum();
        while self.losses.len() > MOST_EDITS || (entities > MOST_ENTITIES && self.losses.len() > 4)
        {
            entities -= self.losses.pop_front().map_or(0, |loss| loss.archive.entities.len());
        }
    }
}

impl Engine {
    /// What of an estate has no place in the play.
    pub(super) fn awaited(&self, estate: &Estate<'_>) -> Returning {
        let mut awaited = Returning::default();
        let lost = (0..).zip(&estate.facts).filter(|(_, new)| new.is_none());
        awaited.facts.extend(lost.map(|(fact, _): (Index, _)| fact));
        for old in &estate.old.entities {
            let Some(id) = estate.id(old.id) else {
                // Whatever belongs in a house is in its record.
                if !old.is_indoors || (old.id.serial() as usize) < estate.was.declared.len() {
                    awaited.entities.insert(old.id.serial());
                }
                continue;
            };
            let is = &estate.is.personas[self.state.world.entities[id.slot()].persona as usize];
            let cells = estate.was.personas[old.persona as usize].values.iter();
            let lost = cells.filter(|cell| is.cell(estate.attribute(cell.name)).is_none());
            awaited.attributes.extend(lost.map(|cell| (old.id.serial(), cell.name)));
            let remnants = self.remnants_of(estate, old, id).into_iter();
            awaited.remnants.extend(remnants.map(|remnant| (old.id.serial(), remnant)));
        }
        awaited
    }

    /// Creates again those of a loss who were spawned, if they now have a place.
    pub(super) fn respawn_absent(&mut self, loss: &Loss, was: &Legend, is: &Legend) {
        let estate = Estate::new(&loss.archive, was, is);
        for old in &loss.archive.entities {
            if loss.awaited.entities.contains(&old.id.serial()) {
                self.respawn(&estate, old);
            }
        }
    }

    /// Gives back all of a loss that now has a place. Gives the directives that go on.
    pub(super) fn make_good(&mut self, loss: &mut Loss, was: &Legend, is: &Legend) -> Vec<u64> {
        let mut estate = Estate::new(&loss.archive, was, is);
        self.find_names(&mut estate);
        let Returning { entities, facts, attributes, remnants } = &mut loss.awaited;
        let persona = |serial: &u32| {
            Some(self.state.world.entities[estate.entities.get(serial)?.slot()].persona as usize)
        };
        let has_cell = |(serial, name): &(u32, Index)| {
            persona(serial)
                .is_some_and(|it| is.personas[it].cell(estate.attribute(*name)).is_some())
        };
        let returning = Returning {
            entities: entities.extract_if(.., |serial| persona(serial).is_some()).collect(),
            facts: facts.extract_if(.., |&fact| estate.facts[fact as usize].is_some()).collect(),
            attributes: attributes.extract_if(.., has_cell).collect(),
            remnants: BTreeSet::new(),
        };
        if !returning.is_empty() {
            self.bring_back(&mut estate, &returning);
        }
        for serial in &returning.entities {
            estate.entities.get(serial).into_iter().for_each(|&id| self.join_holder(id));
        }
        remnants.retain(|&(serial, remnant)| {
            let found = loss.archive.entities.binary_search_by_key(&serial, |it| it.id.serial());
            found
                .is_ok_and(|it| !self.restore_remnant(remnant, &estate, &loss.archive.entities[it]))
        });
        estate.resumed
    }
}
