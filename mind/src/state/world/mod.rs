//! What all the characters share. It stands still while they think.

pub(crate) mod events;
pub(crate) mod happenings;
pub(crate) mod members;
pub(crate) mod surveys;
pub(crate) mod texts;
mod waiters;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DVec3;
use pathema_grammar::limits;
use pathema_grammar::play::{Class, Index};
use pathema_protocol::{Datum, Name, Time};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Company, Id, IdList, Label, Value};
pub(crate) use events::Log;
pub(crate) use happenings::Happening;
pub(crate) use members::Members;
use members::{Group, Groups};
pub(crate) use surveys::{Survey, Surveys};
pub(crate) use texts::Texts;
pub(crate) use waiters::{Blocks, Waiters};

/// The truth, less what is private to each entity.
#[derive(Default)]
pub(crate) struct World {
    /// Story time.
    pub now: Time,
    /// The first names of the residents of the houses that are watched.
    pub first_names: BTreeMap<Id, pathema_protocol::Name>,
    /// How far the play's `time` is behind that, since it has been begun again.
    pub lag: Time,
    /// The time of day at story time 0.
    pub clock: Time,
    /// The run's, from which all dice are made.
    pub seed: u64,
    /// How many instants there have been at which anyone thought.
    pub cycles: u64,
    /// By slot. The play's areas come first.
    pub entities: Vec<Entity>,
    /// How many areas the play declares.
    pub areas: usize,
    /// The other areas, by slot: the rooms of the houses that are watched.
    pub rooms: BTreeMap<Index, Room>,
    /// And those that a game has added.
    pub added: BTreeSet<Index>,
    /// Where paths lead from each area whose paths a game has changed, in order.
    pub paths: FxHashMap<Index, Vec<Index>>,
    /// By the slot of each area, who is in it, in cast order.
    pub occupants: Vec<IdList>,
    /// Those who have been moved to another area as they dozed.
    pub strays: Vec<Id>,
    /// Slots that can be used again.
    pub vacant: Vec<usize>,
    /// Removed entities that events may still name, with when they went.
    pub departed: VecDeque<(Time, Id)>,
    /// How many entities have ever been removed.
    pub removals: u64,
    /// The serial number of the next that is created.
    pub serials: u32,
    /// For each kind that has been spawned, the last number that it gave.
    pub spawned: BTreeMap<Index, u64>,
    /// Recent events.
    pub log: Log,
    /// In the play's order.
    pub happenings: Vec<Happening>,
    /// Who holds a seat of what. Characters take turns at this, in cast order.
    pub seats: Mutex<BTreeMap<Id, Vec<Id>>>,
    /// Who has found a seat taken.
    pub waiters: Mutex<Waiters>,
    /// Those who have come into a house from outside the town.
    pub guests: BTreeSet<Id>,
    /// Whether the body or the game says whom each cone of vision shows.
    pub is_sight_supplied: bool,
    /// What each text value stands for. Any thread may add to it.
    pub texts: Mutex<Texts>,
    /// The ground, for `route`.
    pub ways: Surveys,
    /// By persona, when one of its characters last passed a limit.
    pub runaways: Mutex<BTreeMap<Index, Time>>,
    /// The audience's language, unless that is the play's own.
    pub locale: Name,
    /// This and the rest only save work, so a snapshot leaves them out.
    pub members: Members,
    pub changes: Changes,
    /// The last few that have been removed.
    pub latest_removed: VecDeque<Id>,
    pub sifted: Mutex<Sifted>,
    /// The crowds that anyone has wanted a record of, as they now look.
    pub companies: Mutex<Companies>,
}

/// By the address of a search, an area and the first event that counts: how many of a crowd have been tried
/// in this cycle, and those that passed.
pub(crate) type Sifted = FxHashMap<(usize, Index, u64), (usize, Passed)>;
/// Their positions, by what they are filed under.
pub(crate) type Passed = FxHashMap<u64, SmallVec<[usize; 6]>>;
pub(crate) type Companies = FxHashMap<Index, Arc<Company>>;

/// Counts the changes that someone could see.
#[derive(Default)]
pub(crate) struct Changes {
    pub count: u64,
    /// The count at the last change of an area's own attributes, which all can see.
    pub of_areas: u64,
    /// That at the last change in each area.
    by_area: Vec<u64>,
}

impl Changes {
    /// Something has come into an area, left it, or begun to look different.
    #[inline]
    pub fn note(&mut self, area: Index) {
        self.count += 1;
        self.by_area.resize(self.by_area.len().max(area as usize + 1), 0);
        self.by_area[area as usize] = self.count;
    }

    pub fn last_in(&self, area: Index) -> u64 {
        self.by_area.get(area as usize).copied().unwrap_or(0)
    }
}

/// What anyone could find out about an entity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entity {
    /// In a slot that is vacant, its serial number is [`Id::SERIALS`].
    pub id: Id,
    /// A bit for each of the first 64 kinds that it is of.
    pub kinds: u64,
    /// Which of the play's it has.
    pub persona: Index,
    /// The slot of the area that it is in. An area is in itself.
    pub area: Index,
    /// False once it has been removed.
    pub present: bool,
    /// Whether it is a character that takes no cycles, since no one watches it.
    pub is_dozing: bool,
    /// Its visible attributes, as last published.
    pub shown: Shown,
    /// The number of the last event whose subject it was.
    pub last_event: u64,
    /// What the outside knows it by.
    pub name: Name,
    /// That name as a directive has it.
    pub label: Label,
    /// In metres, as the play or the body last gave it.
    pub position: DVec3,
    /// Its cone of vision.
    pub cone: Option<pathema_protocol::Sight>,
    /// The characters in whose cones it is.
    pub seen_by: Vec<Id>,
    /// Who carries it.
    pub holder: Option<Id>,
    /// What it carries.
    pub carries: Vec<Id>,
    /// Its running directives' actions and arguments, if anyone in the play asks what others do.
    pub doing: Vec<(Index, SmallVec<[Value; 2]>)>,
}

/// An entity's visible attributes at one time. A model copies them by sharing them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shown(Option<Arc<Vec<(Index, Value)>>>);

impl Shown {
    /// The name under which the holder is kept.
    pub const HOLDER: Index = Index::MAX;

    /// From attributes in order of name.
    pub fn of(attributes: impl Iterator<Item = (Index, Value)>) -> Self {
        Self(Some(Vec::from_iter(attributes)).filter(|list| !list.is_empty()).map(Arc::new))
    }

    #[inline]
    pub fn get(&self, name: Index) -> Option<Value> {
        let list = self.0.as_ref()?;
        list.binary_search_by_key(&name, |&(name, _)| name).ok().map(|position| list[position].1)
    }

    /// Whether the two are the very same copy.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Index, Value)> {
        self.0.iter().flat_map(|list| list.iter().copied())
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.iter().map(|(_, value)| value)
    }
}

impl World {
    /// An entity that is present, or so lately removed that events may name it.
    #[inline]
    pub fn entity(&self, id: Id) -> Option<&Entity> {
        self.entities.get(id.slot()).filter(|entity| entity.id == id)
    }

    #[inline]
    pub fn present(&self, id: Id) -> Option<&Entity> {
        self.entity(id).filter(|entity| entity.present)
    }

    #[inline]
    pub fn is_present(&self, id: Id) -> bool {
        self.present(id).is_some()
    }

    /// In the order of their slots.
    pub fn all_present(&self) -> impl Iterator<Item = &Entity> + Clone {
        self.entities.iter().filter(|entity| entity.present)
    }

    #[inline]
    pub fn is_area(&self, id: Id) -> bool {
        let is_room = || self.entities[id.slot()].area as usize == id.slot();
        id.slot() < self.areas || (id.slot() < self.occupants.len() && is_room())
    }

    /// The areas that can be known from one: the play's, the game's, and the rooms of the same house.
    pub fn areas_around(&self, area: Index) -> impl Iterator<Item = Index> {
        let rooms = self.rooms.get(&area).into_iter().flat_map(|room| room.house.iter().copied());
        (0..self.areas as Index).chain(self.added.iter().copied()).chain(rooms)
    }

    /// Whether an area is the play's or the game's, and not a room of a house.
    #[inline]
    pub fn is_outdoors(&self, area: Index) -> bool {
        (area as usize) < self.areas || self.added.contains(&area)
    }

    /// Whether one area is among those around another.
    pub fn is_around(&self, from: Index, area: Index) -> bool {
        self.is_outdoors(area) || self.rooms.get(&from).is_some_and(|it| it.house.contains(&area))
    }

    /// Those of a group who are in an area, in cast order. If it is not crowded, there may be others.
    pub fn of_group(&self, area: Index, group: Group) -> &[Id] {
        self.members.in_area(area, group).unwrap_or(&self.occupants[area as usize])
    }

    /// The same, for a class.
    pub fn members(&self, area: Index, class: Class) -> &[Id] {
        match class {
            Class::Kind(kind) => self.of_group(area, Group::Kind(kind)),
            _ => &self.occupants[area as usize],
        }
    }

    /// All of a class, wherever they are, if those are listed.
    pub fn members_everywhere(&self, class: Class) -> Option<&[Id]> {
        let Class::Kind(kind) = class else { return None };
        self.members.everywhere(Group::Kind(kind))
    }

    /// Lists the members of a play's groups.
    pub fn list_members(&mut self, groups: Arc<Groups>) {
        self.members = Members::new(groups);
        let persona = |id: Id| self.entities[id.slot()].persona;
        let mut all = Vec::from_iter(self.occupants.iter().flat_map(|it| it.iter().copied()));
        all.sort_unstable();
        all.into_iter().for_each(|id| self.members.note_presence(id, persona(id), true));
        for (area, occupants) in (0..).zip(&self.occupants) {
            self.members.note_move((Id::default(), true), (area, occupants), persona);
        }
    }

    /// An attribute that held an entity reads as `none` once that is removed.
    #[inline]
    pub fn unless_gone(&self, value: Value) -> Value {
        if value.entity().is_some_and(|id| !self.is_present(id)) { Value::NONE } else { value }
    }

    /// The limit, in words, that some more entities would pass when so many slots are occupied.
    pub fn limit_passed(&self, occupied: usize, more: usize) -> Option<String> {
        if occupied + more > limits::CAST {
            Some(format!("the limit is {} entities at once", limits::CAST))
        } else if self.serials as usize + more > Id::SERIALS as usize {
            Some(format!("the limit is {} entities in one story", Id::SERIALS - Id::SLOTS))
        } else {
            None
        }
    }

    /// The time since midnight at a story time.
    pub fn clock_at(&self, time: Time) -> Time {
        (self.clock + time) % DAY
    }

    /// Moves an entity, and all that it carries.
    pub fn relocate(&mut self, id: Id, area: Index, position: DVec3) {
        let mut moving = SmallVec::<[Id; 4]>::from_slice(&[id]);
        while let Some(id) = moving.pop() {
            let entity = &mut self.entities[id.slot()];
            let from = std::mem::replace(&mut entity.area, area);
            entity.position = position;
            moving.extend_from_slice(&entity.carries);
            if from != area {
                if entity.is_dozing {
                    self.strays.push(id);
                }
                if !self.is_outdoors(area) && self.is_outdoors(from) {
                    self.guests.insert(id);
                }
                self.note_move(id, from, false);
                self.note_move(id, area, true);
            }
        }
    }

    /// An entity has come into an area, or left it.
    pub fn note_move(&mut self, id: Id, area: Index, is_in: bool) {
        let occupants = &mut self.occupants[area as usize];
        occupants.file(id, is_in);
        self.members
            .note_move((id, is_in), (area, occupants), |id| self.entities[id.slot()].persona);
        self.note_looks(id, area, is_in);
    }

    /// An entity has come into an area, left it, or begun to look different.
    pub fn note_looks(&mut self, id: Id, area: Index, is_in: bool) {
        self.changes.note(area);
        let companies = self.companies.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(company) = companies.get_mut(&area).filter(|_| area as usize != id.slot()) {
            Arc::make_mut(company).set(id, is_in.then(|| self.entities[id.slot()].shown.clone()));
            if self.occupants[area as usize].is_empty() {
                companies.remove(&area);
            }
        }
    }

    /// Those in an area, as they now look.
    pub fn company(&self, area: Index) -> Arc<Company> {
        let mut companies = self.companies.lock().unwrap_or_else(PoisonError::into_inner);
        companies.entry(area).or_insert_with(|| Company::of(self, area).into()).clone()
    }

    /// A visible attribute, or `none`.
    pub fn shown(&self, entity: &Entity, name: Index) -> Value {
        self.unless_gone(entity.shown.get(name).unwrap_or_default())
    }

    /// An entity has been removed.
    pub fn note_removal(&mut self, id: Id) {
        let Entity { area, persona, .. } = self.entities[id.slot()];
        self.note_move(id, area, false);
        self.members.note_presence(id, persona, false);
        self.guests.remove(&id);
        self.removals += 1;
        self.latest_removed.push_back(id);
        if self.latest_removed.len() > LATEST_REMOVED {
            self.latest_removed.pop_front();
        }
    }

    pub fn runaways(&self) -> MutexGuard<'_, BTreeMap<Index, Time>> {
        self.runaways.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn seats(&self) -> MutexGuard<'_, BTreeMap<Id, Vec<Id>>> {
        self.seats.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn sifted(&self) -> MutexGuard<'_, Sifted> {
        self.sifted.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn waiters(&self) -> MutexGuard<'_, Waiters> {
        self.waiters.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn texts(&self) -> MutexGuard<'_, Texts> {
        self.texts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A value as the outside knows it.
    pub fn datum(&self, value: Value) -> Datum {
        match (value.entity().and_then(|id| self.entity(id)), value.text_index()) {
            (Some(entity), _) => Datum::Entity { name: entity.name.clone() },
            (_, Some(text)) => Datum::Text(self.texts().get(text).into()),
            _ if value.is_number() => Datum::Number(value.float()),
            _ if value == Value::TRUE || value == Value::FALSE => {
                Datum::Truth(value == Value::TRUE)
            }
            _ => Datum::None,
        }
    }
}

/// An area that is a part of a house.
#[derive(Debug)]
pub(crate) struct Room {
    /// The rooms that its doors lead to, in order.
    pub paths: Vec<Index>,
    /// All the rooms of its house, in order.
    pub house: Arc<[Index]>,
}

/// How many of the removed are listed.
const LATEST_REMOVED: usize = 256;

/// Milliseconds in a day.
pub(crate) const DAY: Time = 86_400_000;
