//! What edits have taken out of the play, kept in case a later edit brings it back. A file that is
//! half written for a moment is two such edits.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pathema_grammar::play::Index;
use pathema_protocol::Name;
use rustc_hash::FxHashSet;

use super::{Archive, Happening, Value};

/// The most edits whose losses are kept.
const MOST_EDITS: usize = 256;

/// The oldest go sooner if together they concern more entities than this. The last four never do.
const MOST_ENTITIES: usize = 50_000;

/// All that edits have taken out.
#[derive(Default)]
pub(crate) struct Losses {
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
pub(crate) struct Loss {
    /// The edition of the play before that edit.
    pub edition: u32,
    /// Those who went, and those who lost something.
    pub archive: Archive,
    /// What has yet to come back.
    pub awaited: ArchivePart,
}

impl Loss {
    /// What an archive has that found no place. `losers` are the serial numbers of its entities that
    /// went or lost something.
    pub fn of(
        edition: u32,
        mut archive: Archive,
        awaited: ArchivePart,
        losers: &FxHashSet<u32>,
    ) -> Option<Self> {
        let others = FxHashSet::from_iter(awaited.lost_parts.iter().map(|lost| lost.0));
        archive
            .entities
            .retain(|it| [losers, &others].iter().any(|set| set.contains(&it.id.serial())));
        archive.entities.shrink_to_fit();
        let is_worth_keeping = !awaited.is_empty() && !archive.entities.is_empty();
        is_worth_keeping.then_some(Self { edition, archive, awaited })
    }
}

impl Losses {
    /// Adds the latest loss, and forgets those that are made good or are too old.
    pub fn note(&mut self, loss: Option<Loss>) {
        self.losses.retain(|loss| !loss.awaited.is_empty());
        self.losses.extend(loss);
        let mut entities: usize = self.losses.iter().map(|it| it.archive.entities.len()).sum();
        while self.losses.len() > MOST_EDITS || (entities > MOST_ENTITIES && self.losses.len() > 4)
        {
            entities -= self.losses.pop_front().map_or(0, |loss| loss.archive.entities.len());
        }
    }
}

/// A part of an archive, by the archive's own numbers.
#[derive(Default)]
pub(crate) struct ArchivePart {
    /// By serial number.
    pub entities: BTreeSet<u32>,
    pub facts: BTreeSet<Index>,
    /// Each with the serial number of its owner.
    pub attributes: BTreeSet<(u32, Index)>,
    /// Likewise.
    pub lost_parts: BTreeSet<(u32, Lost)>,
}

/// Something that an entity had by way of a line of the play, and lost with it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lost {
    /// What it thought of others under this name.
    Opinion(Index),
    /// The cooldown of its goal at this position.
    Goal(usize),
    /// The bindings for which its rule at this position had fired.
    Rule(usize),
    /// Its area, or its holder.
    Place,
}

impl ArchivePart {
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
            && self.facts.is_empty()
            && self.attributes.is_empty()
            && self.lost_parts.is_empty()
    }

    pub fn includes(&self, value: Value) -> bool {
        value.entity().is_some_and(|id| self.entities.contains(&id.serial()))
    }
}
