//! The houses of a town, which are in the world only while they are watched.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::dvec3;
use pathema_grammar::play;
use pathema_grammar::play::Index;
use pathema_grammar::play::town::{House, Part};
use pathema_protocol::{Change, Fault, Ground, Name, Time};

use super::Engine;
use super::migration::Migration;
use super::record::Recalled;
use super::starting_values::take_starting_knowledge;
use crate::eval::Outgoing;
use crate::state::{Household, Id, Record, Room, State};

impl Engine {
    /// The house that a name is in, if there is such a house and it is not in the world.
    pub(crate) fn dormant_house(&self, name: &str) -> Option<u64> {
        let census = &self.compiled.play.town.as_ref()?.census;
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
        work: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Fault> {
        let Some(number) = self.dormant_house(name) else { return Ok(work(self)) };
        let (orders, is_new) =
            (self.out().orders.len(), !self.state.town.asleep.contains_key(&number));
        self.open_house(number, false)?;
        let result = work(self);
        self.close_house(number);
        // An action that has ended there may have changed something outside it.
        let (world, orders_since) = (&self.state.world, self.scratch.out.orders.split_off(orders));
        let is_outside = |id: Id| world.entity(id).is_some_and(|it| world.is_outdoors(it.area));
        self.scratch.out.orders.extend(orders_since.into_iter().filter(
            |(who, order)| match order {
                Outgoing::Enter | Outgoing::Leave => is_outside(*who),
                Outgoing::Put(place) => is_outside(*who) && is_outside(*place),
                Outgoing::Direct { .. } | Outgoing::Cancel(_) | Outgoing::Change(_) => false,
            },
        ));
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
        migration: &Migration<'_>,
    ) -> Option<String> {
        let is_same = migration.was.census == migration.is.census;
        let open = BTreeSet::from_iter(records.iter().map(|(number, _)| *number));
        let mut asleep = std::mem::take(&mut old.town.asleep);
        asleep.extend(records);
        let may_differ = !is_same && migration.was.census.and(migration.is.census).is_some();
        for record in asleep.values_mut() {
            let has_same_parts = is_same || record.family.is_some();
            migration.translate(record, &self.state.world, has_same_parts);
        }
        let note = may_differ && !asleep.is_empty();
        self.state.town.asleep = asleep;
        for &number in open.union(&old.town.awaited) {
            // The state of one that was open is given to it with everyone's.
            let record = self.state.town.asleep.get_mut(&number).filter(|_| open.contains(&number));
            let archive = record.and_then(|record| record.archive.take());
            let houses = self.compiled.play.town.as_ref().map_or(0, |town| town.census.houses);
            if number > houses || self.open_house(number, true).is_err() {
                self.state.town.awaited.insert(number);
                if let Some(record) = self.state.town.asleep.get_mut(&number) {
                    record.archive = record.archive.take().or(archive);
                }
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
        let (compiled, world) = (Arc::clone(&self.compiled), &self.state.world);
        let Some(town) = &compiled.play.town else { return Ok(()) };
        let refusal = |why: String| {
            Fault::new(format!("`{}_{number}` cannot be built: {why}", town.census.name))
        };
        let house = town.house(world.seed, number).map_err(|why| refusal(why.to_string()))?;
        let occupied = world.entities.len() - world.vacant.len() - self.state.town.spare.len();
        if let Some(limit) = world.limit_passed(occupied, house.parts.len()) {
            return Err(refusal(limit));
        }
        let (now, family) = (world.now, Some(house.family.seed));
        let record = self.state.town.asleep.remove(&number);
        let record = record.filter(|record| record.family.is_none() || record.family == family);
        let ids = self.create_parts(town, &house);
        let first_seen = record.as_ref().map_or(now, |record| record.first_seen);
        let residents = ids.len() - house.family.members.len();
        let (born, born_in) = (Vec::new(), Vec::new());
        let mut household = Household { first_seen, parts: ids, residents, born, born_in, family };
        crate::eval::stack::to_think(|| {
            self.as_of(first_seen, |engine| engine.start_parts(town, &house, &mut household));
            if let Some(record) = &record {
                self.recall_entries(record, &household);
            }
            let mut present = household.parts.clone();
            present.retain(|&id| self.state.world.is_present(id));
            for &id in &present {
                self.publish(id);
            }
            for &id in &present {
                take_starting_knowledge(&mut self.context(id));
            }
        });
        self.state.town.awake.insert(number, household);
        let recalled = record.and_then(|record| self.recall(&record, number));
        if let Some(household) = self.state.town.awake.remove(&number) {
            self.stage_house(house, &household);
            let parts = household.parts.clone();
            self.state.town.awake.insert(number, household);
            recalled.into_iter().for_each(|recalled| self.resume_house(recalled, &parts, for_real));
        }
        Ok(())
    }

    /// Tells the body what else is in a house, and has its residents go on with what they were doing.
    fn resume_house(&mut self, recalled: Recalled, parts: &[Id], for_real: bool) {
        let Recalled { spawned, guests, mut directives, since } = recalled;
        for &id in &spawned {
            let mut entrance = self.entrance(&self.state.world.entities[id.slot()]);
            self.pin(&mut entrance);
            self.out().orders.push((id, Outgoing::Change(Box::new(Change::Enter(entrance)))));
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
                self.out().orders.push((id, Outgoing::Put(holder)));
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

    fn create_parts(&mut self, town: &play::Town, house: &House) -> Vec<Id> {
        let point = |&Part { at: [x, z], .. }: &Part| dvec3(x, 0.0, z);
        let (places, things) = house.parts.split_at(house.site.areas.len());
        let mut ids = Vec::from_iter(places.iter().map(|part| {
            let slot = self.state.town.spare.pop_first();
            self.create_room(part.name.clone(), town.personas[&part.kind], slot, point(part))
        }));
        let rooms: Arc<[Index]> = ids.iter().map(|id| id.slot() as Index).collect();
        for (part, &area) in places.iter().zip(rooms.iter()) {
            let mut paths = Vec::from_iter(part.doors.iter().map(|&room| rooms[room]));
            paths.sort_unstable();
            self.state.world.rooms.insert(area, Room { paths, house: Arc::clone(&rooms) });
        }
        for part in things {
            let id = self.create(part.name.clone(), town.personas[&part.kind], rooms[part.room]);
            self.state.world.entities[id.slot()].position = point(part);
            ids.push(id);
        }
        ids
    }

    /// Takes a house out of the world, and keeps its record.
    pub(super) fn close_house(&mut self, number: u64) {
        let (Some(household), Some(town)) =
            (self.state.town.awake.remove(&number), &self.compiled.play.town)
        else {
            return;
        };
        let site: Name = format!("{}_{number}", town.census.name).into();
        let name_table = self.name_table();
        let record = self.state.record_of(&household, &name_table);
        self.state.town.asleep.insert(number, record);
        // What is in the record is not cancelled, but for the body.
        let lines = self.out().lines.len();
        let (rooms, things): (Vec<Id>, Vec<Id>) =
            household.parts.iter().partition(|&&id| self.state.world.is_area(id));
        for id in things {
            self.remove_with_house(id);
        }
        for &room in &rooms {
            self.evict_guests(room);
            self.vacate_room(room);
            self.state.town.spare.insert(room.slot() as Index);
        }
        self.out().lines.truncate(lines);
        self.state.world.ways.learn(Some(site.clone()), Ground::default());
        self.out().orders.push((rooms[0], Outgoing::Change(Box::new(Change::Strike { site }))));
    }

    /// The survey of a house that was only glanced at arrives after it has closed.
    pub(super) fn forget_late_surveys(&mut self) {
        let Some(town) = &self.compiled.play.town else { return };
        let awake = &self.state.town.awake;
        self.state.world.ways.forget(|site| {
            let house = town.census.number_in(site).filter(|(_, rest)| rest.is_empty());
            house.is_some_and(|(number, _)| !awake.contains_key(&number))
        });
    }

    /// Empties a room of what does not belong to its house. Guests take what they carry.
    fn evict_guests(&mut self, room: Id) {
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
                    self.out()
                        .orders
                        .push((id, Outgoing::Change(Box::new(Change::Put { who, into }))));
                }
                None => self.remove_with_house(id),
            }
        }
    }

    /// Where a guest goes back to. One that was spawned has nowhere.
    pub(super) fn home_of(&self, guest: Id) -> Option<Id> {
        let declared = self.compiled.play.entities.get(guest.serial() as usize);
        let mut houses = self.state.town.awake.values();
        declared.map(|declared| Id::declared(declared.area)).or_else(|| {
            houses.find(|house| house.parts.contains(&guest)).map(|house| house.parts[0])
        })
    }
}
