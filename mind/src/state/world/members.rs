//! Finds those of one kind in a crowd, without going through the rest.

use std::sync::Arc;

use pathema_grammar::play::Index;
use rustc_hash::FxHashMap;

use crate::state::{Id, IdList};

/// With more in an area than this, it is worth knowing who is of which group.
pub(crate) const CROWD: usize = 32;

/// Some personas' entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Group {
    Kind(Index),
    /// Those with a visible attribute.
    Showing(Index),
    Persona(Index),
}

/// The groups that a play has.
#[derive(Default)]
pub(crate) struct Groups {
    /// Those that each persona is in.
    pub of_persona: Vec<Vec<Group>>,
    /// Those that are wanted from all the areas at once.
    pub global: Vec<Group>,
}

type Lists = FxHashMap<Group, IdList>;

/// Who is in each group. It follows from the entities, so a snapshot leaves it out.
#[derive(Default)]
pub(crate) struct Members {
    groups: Arc<Groups>,
    /// In each area that is crowded, or lately was.
    by_area: FxHashMap<Index, Lists>,
    everywhere: Lists,
}

impl Members {
    pub fn new(groups: Arc<Groups>) -> Self {
        let everywhere = groups.global.iter().map(|&group| (group, IdList::default())).collect();
        Self { groups, by_area: FxHashMap::default(), everywhere }
    }

    /// `None` if the area is not listed.
    pub fn in_area(&self, area: Index, group: Group) -> Option<&[Id]> {
        self.by_area.get(&area).map(|lists| lists.get(&group).map_or(&[][..], |list| list))
    }

    /// `None` if the group is not one of the global ones.
    pub fn everywhere(&self, group: Group) -> Option<&[Id]> {
        self.everywhere.get(&group).map(|list| &list[..])
    }

    /// An entity has come into the world, or left it.
    pub fn note_presence(&mut self, id: Id, persona: Index, is_present: bool) {
        for group in &self.groups.of_persona[persona as usize] {
            self.everywhere.get_mut(group).into_iter().for_each(|it| it.file(id, is_present));
        }
    }

    /// An entity has come into an area, or left it, and `occupants` are now there.
    pub fn note_move(
        &mut self,
        (id, is_in): (Id, bool),
        (area, occupants): (Index, &[Id]),
        persona: impl Fn(Id) -> Index,
    ) {
        let moved = match self.by_area.contains_key(&area) {
            true if occupants.len() < CROWD / 2 => return drop(self.by_area.remove(&area)),
            true => &[(id, is_in)][..],
            false if occupants.len() <= CROWD => return,
            false => &Vec::from_iter(occupants.iter().map(|&id| (id, true))),
        };
        let lists = self.by_area.entry(area).or_default();
        for &(id, is_in) in moved {
            for &group in &self.groups.of_persona[persona(id) as usize] {
                lists.entry(group).or_default().file(id, is_in);
            }
        }
    }
}
