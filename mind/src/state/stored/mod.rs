//! The stored form of a mind's state, which every later release must read. Versions 1 and 2 are JSON, and
//! go by the fields' names. Version 3 is packed, and goes by their order.
//!
//! A bare float must always be finite. The bits of a `Value`, an `Id` and an emotion's key are a
//! part of the format too.

mod character;
mod speech;
mod thought;
mod world;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use glam::DVec3;
use pathema_grammar::play::Index;
use pathema_protocol::{Name, Time};

use super::archive::Packed;
use super::schedule::{Dormancy, Schedule};
use super::town::Town;
use super::{
    AddedArea, Archive, ArchivePart, Archived, Cell, Character, Entry, GoalLayout, Happening,
    Household, Id, IdList, Loss, Losses, Lost, NameTable, PersonaLayout, Record, State, Value,
    World,
};

/// The version that this release writes. A game may keep a snapshot for good, so all are read.
pub(crate) const SNAPSHOT_VERSION: u32 = 3;

/// A snapshot, whose parts are borrowed to be written and owned once read.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Saved<Names, Whole, Told> {
    /// What the state's numbers stand for.
    #[serde(rename = "legend")]
    pub name_table: Names,
    /// The minds and their world.
    pub state: Whole,
    /// What the body has been told of their feelings.
    pub felt: Told,
    /// The records of crowds that characters share.
    #[serde(default)]
    pub companies: Vec<super::StoredCompany>,
}

pathema_protocol::stored! {
    struct State {
        "world" => world: World, "characters" => characters: Vec<Character>,
        "narrator" => world_dice: Character, "pace" => schedule: Schedule,
        "watched" => watched: Vec<Id>,
        "dormancy" => dormancy: Dormancy, "town" => town: Town,
        #[serde(default)] "edition" => edition: u32,
        #[serde(default)] "earlier_legends" => earlier_tables: BTreeMap<u32, Arc<NameTable>>,
        #[serde(default)] "absent" => absent: Losses,
        #[serde(default)] "absent_watched" => absent_watched: Vec<Name>,
        #[serde(default)] "talks" => talks: super::Talks,
        #[serde(default)] "detours" => detours: BTreeMap<u64, super::Detour>,
        #[serde(default)] "given_names" => given_names: BTreeSet<Name>,
        #[serde(default)] "added_areas" => added_areas: BTreeMap<Name, AddedArea>,
        #[serde(default)] "changed_paths" => changed_paths: BTreeMap<Name, BTreeMap<Name, bool>>,
        #[serde(default)] "tracked" => tracked: BTreeMap<Name, Time>,
    }
    struct AddedArea {
        "like" => like: Name, "centre" => centre: [f64; 3], "slot" => slot: Option<Index>,
        "is_present" => is_present: bool,
    }
    struct Schedule {
        "cast" => cast: IdList, "sensers" => sensers: IdList, "running" => running: usize,
        "is_everyone_due" => is_everyone_due: bool, "latest" => latest: Time,
        "woken" => woken: Vec<Id>, "alerted" => alerted: Vec<Id>,
        "history" => history: VecDeque<(Time, Vec<Id>)>, "unheralded" => unannounced: u64,
        #[serde(default)] "deadlines" => deadlines: BTreeSet<(Time, u64)>,
        #[serde(default)] "alarms" => alarms: BTreeSet<(Time, Id)>,
        #[serde(default)] "has_new_locks" => has_new_locks: bool,
        #[serde(default)] "budget" => budget: Option<u32>, #[serde(default)] "focus" => focus: Option<Id>,
        #[serde(default)] "put_off" => put_off: Vec<(Id, bool, Time)>,
        #[serde(default)] "throttle" => throttle: Option<(Id, f64, Time)>,
        #[serde(skip)] is_prompted: bool,
    }
    struct Dormancy {
        "lit" => lit: Vec<Index>, "roused" => roused: Vec<Id>, #[serde(skip)] under_way: Vec<u64>,
    }
    struct Town {
        "awake" => awake: BTreeMap<u64, Household>, "asleep" => asleep: BTreeMap<u64, Record>,
        "spare" => spare: BTreeSet<Index>, #[serde(default)] "awaited" => awaited: BTreeSet<u64>,
    }
    struct Household {
        "first_seen" => first_seen: Time, "parts" => parts: Vec<Id>,
        "residents" => residents: usize, "born" => born: Vec<Box<[Value]>>,
        #[serde(default)] "born_in" => born_in: Vec<Index>,
        #[serde(default)] "family" => family: Option<u64>,
    }
    struct Record {
        "first_seen" => first_seen: Time, "time" => time: Time,
        #[serde(default)] "family" => family: Option<u64>, "entries" => entries: Box<[Entry]>,
        #[serde(default)] "archive" => archive: Option<(u32, Packed)>,
    }
    enum Entry {
        "Own" => Own(u16, Index, Value), "Opinion" => Opinion(u16, u8, Index, Value),
        "Mood" => Mood(u16, [f32; 2]), "Gone" => Gone(u16),
    }
    struct NameTable {
        "text" => text: u64, "numbering" => numbering: u64, "attributes" => attributes: Vec<Name>,
        "chief_opinion" => chief_opinion: Option<Index>, "facts" => facts: Vec<(Name, usize)>,
        "actions" => actions: Vec<(Name, usize, usize)>,
        "happenings" => happenings: Vec<(Name, u64)>, "kinds" => kinds: Vec<Name>,
        "declared" => declared: Vec<(Name, Index)>, "starts" => starts: Vec<(Index, Index, u64)>,
        "sources" => sources: Vec<(u64, u32)>, "personas" => personas: Vec<PersonaLayout>,
        "census" => census: Option<u64>, #[serde(default)] "topics" => topics: Vec<u64>,
        #[serde(default)] "conversations" => conversations: Vec<(Name, u64)>,
    }
    struct PersonaLayout {
        "kind" => kind: Option<Name>, "values" => values: Vec<Cell>,
        "goals" => goals: Vec<GoalLayout>, "rules" => rules: Vec<(Name, usize)>,
        #[serde(default)] "beliefs" => beliefs: Option<Vec<u64>>,
    }
    struct Cell {
        "name" => name: Index, "at" => at: u32, "need" => need: Option<bool>, "start" => start: u64,
    }
    struct GoalLayout {
        "name" => name: Name, "shape" => shape: (u64, usize, usize), "kept_at" => kept_at: usize,
    }
    struct Archive {
        "time" => time: Time, "entities" => entities: Vec<Archived>,
        "names" => names: BTreeMap<u32, Name>, "texts" => texts: BTreeMap<Index, Name>,
    }
    struct Archived {
        "id" => id: Id, "name" => name: Name, "persona" => persona: Index, "area" => area: Id,
        "is_indoors" => is_indoors: bool, "position" => position: DVec3,
        "holder" => holder: Option<Id>, "is_dozing" => is_dozing: bool, "state" => state: Character,
    }
    struct Losses {
        "losses" => losses: VecDeque<Loss>, "removed" => removed: BTreeSet<Name>,
        "spawned" => spawned: BTreeMap<Name, u64>,
        "happenings" => happenings: BTreeMap<Name, (u64, Happening)>,
    }
    struct Loss {
        "edition" => edition: u32, "archive" => archive: Archive, "awaited" => awaited: ArchivePart,
    }
    struct ArchivePart {
        "entities" => entities: BTreeSet<u32>, "facts" => facts: BTreeSet<Index>,
        "attributes" => attributes: BTreeSet<(u32, Index)>,
        #[serde(default)] "remnants" => lost_parts: BTreeSet<(u32, Lost)>,
    }
    enum Lost {
        "Opinion" => Opinion(Index), "Goal" => Goal(usize), "Rule" => Rule(usize), "Place" => Place,
    }
}
