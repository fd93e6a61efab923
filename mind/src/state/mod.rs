//! What a running play consists of: plain data, with no code of the play in it.
//!
//! The `world` is what all share, and each `character` is private. `stored` has the saved form of it all.

pub(crate) mod archive;
pub(crate) mod character;
mod company;
mod id_list;
pub(crate) mod label;
pub(crate) mod losses;
pub(crate) mod name_table;
mod schedule;
pub(crate) mod stored;
mod talks;
#[cfg(test)]
mod tests;
pub(crate) mod town;
pub(crate) mod value;
pub(crate) mod world;

use std::collections::BTreeMap;
use std::sync::Arc;

use pathema_protocol::Name;

pub(crate) use archive::{Archive, Archived};
pub(crate) use character::facts::{Change, Dependency, Matched};
pub(crate) use character::feelings::{
    EmotionIndex, FAINTEST, Feelings, Felt, HALF_LIFE, Source, key,
};
pub(crate) use character::goals::{Claim, Detour, GoalState, Holder, Progress, Running};
pub(crate) use character::models::{Hints, Model};
pub(crate) use character::notes::{Detail, Note, Sort};
pub(crate) use character::pursuit::{Deed, Memo, Op, Operator, Pursuit, Task, Term};
pub(crate) use character::recollection::{Recollection, Scene};
pub(crate) use character::row_index::{Columns, hash, hashes_alone};
pub(crate) use character::rows::Rows;
pub(crate) use character::speech::{Deck, Hold, Offered, Request, Speaker};
pub(crate) use character::{Backlog, Character, HeldEvent, Steadiness};
pub(crate) use company::{Company, StoredCompany};
pub(crate) use id_list::IdList;
pub(crate) use label::Label;
pub(crate) use losses::{ArchivePart, Loss, Losses, Lost};
pub(crate) use name_table::{Cell, GoalLayout, NameTable, PersonaLayout};
use schedule::{Dormancy, Schedule};
pub(crate) use stored::{SNAPSHOT_VERSION, Saved};
pub(crate) use talks::{Frame, Phase, Talk, Talks};
use town::Town;
pub(crate) use town::{Entry, Household, Record};
pub(crate) use value::{Id, TOLERANCE, Value, Values, few};
pub(crate) use world::events::{Event, Facet, Log, NO_EVENT};
pub(crate) use world::happenings::Happening;
pub(crate) use world::members::{CROWD, Group, Groups};
pub(crate) use world::texts::Texts;
pub(crate) use world::{DAY, Entity, Passed, Room, Shown, World};

/// All that a snapshot holds.
#[derive(Default)]
pub(crate) struct State {
    /// What all share.
    pub world: World,
    /// What each keeps to itself, by slot.
    pub characters: Vec<Character>,
    /// Holds the dice for the expressions that belong to no character.
    pub world_dice: Character,
    /// Who is due to think.
    pub schedule: Schedule,
    /// The characters and the areas that are being looked at, in cast order.
    pub watched: Vec<Id>,
    /// Which dormant areas are awake.
    pub dormancy: Dormancy,
    /// The houses that have been watched.
    pub town: Town,
    /// How many times the play has been edited.
    pub edition: u32,
    /// By edition, what the numbers mean in the archives that were made before this one.
    pub earlier_tables: BTreeMap<u32, Arc<NameTable>>,
    /// What edits have taken out.
    pub absent: Losses,
    /// Those of them that were being looked at.
    pub absent_watched: Vec<Name>,
    /// The conversations that are going on.
    pub talks: Talks,
    /// By directive, the ways that the mind has chosen for the body.
    pub detours: BTreeMap<u64, Detour>,
    /// The names under which a game has spawned entities that are still in the story.
    pub given_names: std::collections::BTreeSet<Name>,
    /// The areas that a game has ever added.
    pub added_areas: BTreeMap<Name, AddedArea>,
    /// The paths that it has added or removed, by each of their ends.
    pub changed_paths: BTreeMap<Name, BTreeMap<Name, bool>>,
    /// When each visitor was last heard of.
    pub tracked: BTreeMap<Name, pathema_protocol::Time>,
}

/// An area of a game's own.
pub(crate) struct AddedArea {
    /// The declared area whose traits it has.
    pub like: Name,
    pub centre: [f64; 3],
    /// An area's key is its slot, so no other area has this one, and what is believed of it stays true.
    pub slot: Option<pathema_grammar::play::Index>,
    pub is_present: bool,
}
