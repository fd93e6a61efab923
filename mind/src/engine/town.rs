//! The houses of a town, which are in the world only while they are watched.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec3, dvec3};
use pathema_grammar::play::{self, Index};
use pathema_protocol::{Change, Fault, Ground, Name, Time};
use pathema_town::{House, Part};
use serde::{Deserialize, Serialize};

use super::record::{Recalled, Record};
use super::succession::Estate;
use super::{Engine, State};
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
    /// The houses that were being watched when an edit took them out of the play.
    #[serde(default)]
    pub awaited: BTreeSet<u64>,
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
    /// The area that each started in.
    #[serde(default)]
    pub born_in: Vec<Index>,
    /// Its family's seed.
    #[serde(default)]
    pub family: Option<u64>,
}

impl Town {
    /// Whether an entity of some name is a part of a house that is in the world.
    pub fn is_furniture(&self, name: &str, id: Id) -> bool {
        let mut numbers = name.split('_').filter_map(|word| word.parse().ok());
        numbers.any(|number| self.awake.get(&number).is_some_and(|house| house.parts.contains(&id)))
    }

    /// The editions of the play under which its records were made.
    pub fn editions(&self) -> impl Iterator<Item = u32> {
        self.asleep.values().filter_map(|record| Some(record.archive.as_ref()?.0))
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
        let (orders, is_new) =
            (self.out().orders.len(), !self.state.town.asleep.contains_key(&number));
        self.open_house(number, false)?;
        let result = errand(self);
        self.close_house(number);
        // An action that has ended there may have changed something outside it.
        let (world, orders_since) = (&self.state.world, self.desk.out.orders.split_off(orders));
        let is_outside =
            |id: Id| world.entity(id).is_some_and(|it| (it.area as usize) < world.areas);
        self.desk.out.orders.extend(orders_since.into_iter().filter(|(who, order)| match order {
            Order::Enter | Order::Leave => is_outside(*who),
            Order::Put(place) => is_outside(*who) && is_outside(*place),
            Order::Direct { .. } | Order::Cancel(_) | Order::Stage(_) => false,
        }));
        if is_new && !keep {
            self.state.town.asleep.remove(&number);
        }
        Ok(result)
    }

    /// Keeps the records of another play's houses, and opens those that were open. Its `records` are
    /// of those. Says if some families may have gone.
    pub(super) fn inherit_town(
        &mut self,
        old: &mut State,
        records: Vec<(u64, Record)>,
        estate: &Estate<'_>,
    ) -> Option<String> {
        let is_same = estate.was.census == estate.is.census;
        let open = BTreeSet::from_iter(records.iter().map(|(number, _)| *number));
        let mut asleep = std::mem::take(&mut old.town.asleep);
        asleep.extend(records);
        let may_differ = !is_same && estate.was.census.and(estate.is.census).is_some();
        for record in asleep.values_mut() {
            record.translate(estate, &self.state.world, is_same || record.family.is_some());
        }
        let note = may_differ && !asleep.is_empty();
        self.state.town.asleep = asleep;
        for &number in open.union(&old.town.awaited) {
            // The state of one that was open is given to it with everyone's.
            let record = self.state.town.asleep.get_mut(&number).filter(|_| open.contains(&number));
            let archive = record.and_then(|record| record.archive.take());
            let houses = self.program.play.town.as_ref().map_or(0, |town| town.census.houses);
            if number > houses || self.open_house(number, true).is_err() {
                self.state.town.awaited.insert(number);
                let record = self.state.town.asleep.get_mut(&number);
                record
                    .into_iter()
                    .for_each(|it| it.archive = it.archive.take().or(archive.clone()));
            } else if !open.contains(&number) {
                let residents = self.state.town.awake[&number].residents().to_vec();
                self.rouse(&residents);
            }
        }
        note.then(|| {
            "what had happened in any house to which the town's tables now give another family"
                .into()
        })
    }

    /// Brings a house into the world, as it would be by now. Its guests come back only `for_real`.
    pub(super) fn open_house(&mut self, number: u64, for_real: bool) -> Result<(), Fault> {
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
        let (now, family) = (world.now, Some(house.family.seed));
        let record = self.state.town.asleep.remove(&number);
        let record = record.filter(|record| record.family.is_none() || record.family == family);
        let ids = self.create_parts(town, &house, &parts);
        let first_seen = record.as_ref().map_or(now, |record| record.first_seen);
        let residents = ids.len() - house.family.members.len();
        let (born, born_in) = (Vec::new(), Vec::new());
        let mut household = Household { first_seen, parts: ids, residents, born, born_in, family };
        crate::stack::to_think(|| {
            self.as_of(first_seen, |engine| {
                engine.start_parts(town, &house, &parts, &mut household)
            });
            if let Some(record) = &record {
                self.recall_entries(record, &household);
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
        self.state.town.awake.insert(number, household);
        let recalled = record.and_then(|record| self.recall(&record, number));
        if let Some(household) = self.state.town.awake.remove(&number) {
            self.stage_house(town, &house, &parts, &household);
            let parts = household.parts.clone();
            self.state.town.awake.insert(number, household);
            recalled.into_iter().for_each(|recalled| self.carry_on(recalled, &parts, for_real));
        }
        Ok(())
    }

    /// Tells the body what else is in a house, and has its residents go on with what they were doing.
    fn carry_on(&mut self, recalled: Recalled, parts: &[Id], for_real: bool) {
        let Recalled { spawned, guests, mut directives, since } = recalled;
        for &id in &spawned {
            let mut entrance = self.entrance(&self.state.world.entities[id.slot()]);
            self.pin(&mut entrance);
            self.out().orders.push((id, Order::Stage(Box::new(Change::Enter(entrance)))));
        }
        let world = &self.state.world;
        let own = Vec::from_iter(
            parts.iter().chain(&spawned).copied().filter(|&id| world.is_present(id)),
        );
        for (guest, place) in guests.into_iter().filter(|_| for_real) {
            self.put(guest, place);
        }
        for &id in &own {
            let entities = &self.state.world.entities;
            let Some(holder) = entities[id.slot()].holder else { continue };
            // A guest who has not come back has left it behind.
            if entities[holder.slot()].area == entities[id.slot()].area {
                self.out().orders.push((id, Order::Put(holder)));
            } else {
                self.hand_over(id, None);
            }
        }
        let lines = self.out().lines.len();
        self.doze(&own);
        self.out().lines.truncate(lines);
        self.settle_overdue(&mut directives, since);
        if for_real {
            self.send_again(&directives, true);
            self.rouse(&spawned);
        }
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
        let legend = self.legend();
        let record = self.state.record_of(&household, &legend);
        self.state.town.asleep.insert(number, record);
        // What is in the record is not cancelled, but for the body.
        let lines = self.out().lines.len();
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
        self.out().lines.truncate(lines);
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
    pub(super) fn home_of(&self, guest: Id) -> Option<Id> {
        let declared = self.program.play.entities.get(guest.serial() as usize);
        let mut houses = self.state.town.awake.values();
        declared.map(|declared| Id::declared(declared.area)).or_else(|| {
            houses.find(|house| house.parts.contains(&guest)).map(|house| house.parts[0])
        })
    }
}
