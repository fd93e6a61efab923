//! The houses of a town, which are in the world only while they are watched.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec3, dvec3};
use pathema_grammar::play::{self, Index};
use pathema_protocol::{Change, Fault, Ground, Name, Time};
use pathema_town::{House, Part};
use serde::{Deserialize, Serialize};

use super::Engine;
use super::record::Record;
use crate::output::Order;
use crate::value::{Id, Value};
use crate::world::Room;

/// All that is kept of a town. A house that has never been watched is in neither list.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Town {
    /// By number, the houses that are in the world.
    pub awake: BTreeMap<u64, Household>,
    /// And those that have been.
    asleep: BTreeMap<u64, Record>,
    /// Slots that rooms have had. Only a room has one again.
    spare: BTreeSet<Index>,
}

/// A house that is in the world.
#[derive(Serialize, Deserialize)]
pub(super) struct Household {
    /// When it first was. Its starting values are always those of that moment.
    pub first_seen: Time,
    /// Its rooms, its furniture and its residents, as [`House::parts`] lists them.
    pub parts: Vec<Id>,
    /// The position of the first resident among those.
    pub residents: usize,
    /// The values that each started with, which need not be recorded.
    pub born: Vec<Box<[Value]>>,
}

impl Town {
    /// Whether no house has ever been watched.
    pub fn is_untouched(&self) -> bool {
        self.awake.is_empty() && self.asleep.is_empty()
    }

    /// All that is in the houses that are in the world.
    pub fn parts(&self) -> impl Iterator<Item = Id> {
        self.awake.values().flat_map(|house| house.parts.iter().copied())
    }

    /// Its records as another play with the same houses would have them, with no house in the world.
    pub fn translated(
        &self,
        name: impl Fn(Index) -> Option<Index>,
        value: impl Fn(Value) -> Value,
    ) -> Self {
        let awake =
            self.awake.iter().map(|(&number, house)| (number, Record::blank(house.first_seen)));
        let asleep =
            self.asleep.iter().map(|(&number, record)| (number, record.translated(&name, &value)));
        Self { asleep: awake.chain(asleep).collect(), ..Self::default() }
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
}

impl Engine {
    /// The house that a name is in, if there is such a house and it is not in the world.
    pub(crate) fn dormant_house(&self, name: &str) -> Option<u64> {
        let census = &self.program.play.town.as_ref()?.census;
        let (number, rest) = census.number_in(name)?;
        let is_dormant =
            (1..=census.houses).contains(&number) && !self.state.town.awake.contains_key(&number);
        (is_dormant && rest.starts_with('_')).then_some(number)
    }

    /// Does something with a name that may be in a dormant house. The house is brought out for just
    /// that long, unknown to the body and the story, and what changes in it is kept only if `keep`.
    pub(crate) fn visit<T>(
        &mut self,
        name: &str,
        keep: bool,
        errand: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Fault> {
        let Some(number) = self.dormant_house(name) else { return Ok(errand(self)) };
        let (orders, lines) = (self.out().orders.len(), self.out().lines.len());
        let before = self.state.town.asleep.get(&number).cloned();
        self.open_house(number)?;
        let result = errand(self);
        self.close_house(number);
        self.out().orders.truncate(orders);
        self.out().lines.truncate(lines);
        if !keep {
            match before {
                Some(record) => self.state.town.asleep.insert(number, record),
                None => self.state.town.asleep.remove(&number),
            };
        }
        Ok(result)
    }

    /// Brings a house into the world, as it would be by now.
    pub(super) fn open_house(&mut self, number: u64) -> Result<(), Fault> {
        let (program, world) = (Arc::clone(&self.program), &self.state.world);
        let Some(town) = &program.play.town else { return Ok(()) };
        let refusal = |why: String| {
            Fault::new(format!("`{}_{number}` cannot be built: {why}", town.census.name))
        };
        let house =
            town.census.house(world.seed, number).map_err(|why| refusal(why.to_string()))?;
        let parts = house.parts(&town.census);
        let occupied = world.entities.len() - world.vacant.len() - self.state.town.spare.len();
        if let Some(limit) = world.limit_passed(occupied, parts.len()) {
            return Err(refusal(limit));
        }
        let (now, record) = (world.now, self.state.town.asleep.remove(&number));
        let ids = self.create_parts(town, &house, &parts);
        let first_seen = record.as_ref().map_or(now, |record| record.first_seen);
        let residents = ids.len() - house.family.members.len();
        let mut household = Household { first_seen, parts: ids, residents, born: Vec::new() };
        crate::stack::to_think(|| {
            self.as_of(first_seen, |engine| {
                engine.start_parts(town, &house, &parts, &mut household)
            });
            if let Some(record) = &record {
                self.recall(record, &household);
            }
            let mut present = household.parts.clone();
            present.retain(|&id| self.state.world.is_present(id));
            for &id in &present {
                self.publish(id);
            }
            for &id in &present {
                self.thought(id).take_starting_knowledge();
            }
        });
        self.stage_house(town, &house, &parts, &household);
        self.state.town.awake.insert(number, household);
        Ok(())
    }

    /// Does something as if it were an earlier time.
    pub(super) fn as_of(&mut self, time: Time, work: impl FnOnce(&mut Self)) {
        let now = std::mem::replace(&mut self.state.world.now, time);
        work(self);
        self.state.world.now = now;
    }

    fn create_parts(&mut self, town: &play::Town, house: &House, parts: &[Part]) -> Vec<Id> {
        let point = |at: [f64; 2]| -> DVec3 {
            let [x, z] = house.in_town(at);
            dvec3(x, 0.0, z)
        };
        let places = house.places(&town.census);
        let centres = places.iter().map(|room| point(room.rect.centre().map(pathema_town::metres)));
        let mut ids = Vec::from_iter(parts.iter().zip(centres).map(|(part, centre)| {
            let slot = self.state.town.spare.pop_first();
            self.create_room(part.name.clone(), town.personas[&part.kind], slot, centre)
        }));
        let rooms: Arc<[Index]> = ids.iter().map(|id| id.slot() as Index).collect();
        for (position, &area) in rooms.iter().enumerate() {
            let ways = house.ways().filter(|way| way.contains(&position));
            let mut paths = Vec::from_iter(ways.map(|[one, other]| rooms[one + other - position]));
            paths.sort_unstable();
            self.state.world.rooms.insert(area, Room { paths, house: Arc::clone(&rooms) });
        }
        for (position, part) in parts[rooms.len()..].iter().enumerate() {
            let id = self.create(part.name.clone(), town.personas[&part.kind], rooms[part.room]);
            let entities = &mut self.state.world.entities;
            entities[id.slot()].position = match house.furniture.get(position) {
                Some(piece) => point(piece.centre()),
                None => entities[rooms[part.room] as usize].position,
            };
            ids.push(id);
        }
        ids
    }

    /// Takes a house out of the world, and keeps its record.
    pub(super) fn close_house(&mut self, number: u64) {
        let (Some(household), Some(town)) =
            (self.state.town.awake.remove(&number), &self.program.play.town)
        else {
            return;
        };
        let site: Name = format!("{}_{number}", town.census.name).into();
        let record = self.record_of(&household);
        self.state.town.asleep.insert(number, record);
        let (rooms, things): (Vec<Id>, Vec<Id>) =
            household.parts.iter().partition(|&&id| self.state.world.is_area(id));
        for id in things {
            self.banish(id);
        }
        for &room in &rooms {
            self.show_out(room);
            self.vacate_room(room);
            self.state.town.spare.insert(room.slot() as Index);
        }
        self.state.world.ways.learn(Some(site.clone()), Ground::default());
        self.out().orders.push((rooms[0], Order::Stage(Box::new(Change::Strike { site }))));
    }

    /// The survey of a house that was only glanced at arrives after it has closed.
    pub(super) fn forget_late_surveys(&mut self) {
        let Some(town) = &self.program.play.town else { return };
        let awake = &self.state.town.awake;
        self.state.world.ways.forget(|site| {
            let house = town.census.number_in(site).filter(|(_, rest)| rest.is_empty());
            house.is_some_and(|(number, _)| !awake.contains_key(&number))
        });
    }

    /// Empties a room of what does not belong to its house. Guests take what they carry.
    fn show_out(&mut self, room: Id) {
        loop {
            let world = &self.state.world;
            let mut guests =
                world.occupants[room.slot()].iter().map(|id| &world.entities[id.slot()]);
            let Some(guest) = guests.find(|guest| guest.holder.is_none()) else { return };
            let (id, who) = (guest.id, guest.name.clone());
            match self.home_of(id).map(|home| &world.entities[home.slot()]) {
                Some(home) => {
                    let (into, area, position) = (home.name.clone(), home.area, home.position);
                    self.state.world.relocate(id, area, position);
                    self.out().orders.push((id, Order::Stage(Box::new(Change::Put { who, into }))));
                }
                None => self.banish(id),
            }
        }
    }

    /// Where a guest goes back to. One that was spawned has nowhere.
    fn home_of(&self, guest: Id) -> Option<Id> {
        let declared = self.program.play.entities.get(guest.serial() as usize);
        let mut houses = self.state.town.awake.values();
        declared.map(|declared| Id::declared(declared.area)).or_else(|| {
            houses.find(|house| house.parts.contains(&guest)).map(|house| house.parts[0])
        })
    }
}
