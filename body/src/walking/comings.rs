//! Comings and goings: of sites, and of entities that enter, leave or are put somewhere.

use glam::{Vec2, Vec3Swizzles};
use pathema_protocol::{Area, Dice, Entrance, Frame, Name, News, Wall};

use super::lot::{Lot, LotKey};
use super::person::{Person, Stance};
use super::thing::{Sort, Thing, burden, holders};
use super::{State, load, stride};
use crate::craft::{Key, NO_ROUTE};

impl State {
    /// Lays out a site, or the programme's own ground.
    pub(super) fn build(&mut self, site: Option<Name>, areas: Vec<Area>, walls: Vec<Wall>) {
        let name = site.clone().unwrap_or_default();
        let lot = self.lots.insert(Lot::new(site, areas, walls, &self.things));
        for (number, area) in self.lots[lot].areas.iter().enumerate() {
            self.areas.entry(area.name.clone()).or_insert((lot, number));
        }
        self.sites.insert(name, lot);
    }

    /// Takes a site down, with whatever has been left in it.
    pub(super) fn strike(&mut self, site: &Name, frame: &mut Frame) {
        let Some(&key) = self.sites.get(site).filter(|_| !site.is_empty()) else { return };
        let lot = &self.lots[key];
        let left = lot.cast.iter().chain(&lot.props);
        let left = left.flat_map(|&key| burden(&self.things, key).into_iter().rev().chain([key]));
        for who in Vec::from_iter(left.map(|key| self.things[key].pose.who.clone())) {
            self.leave(&who, frame);
        }
        self.sites.remove(site);
        for area in self.lots.remove(key).map_or_else(Vec::new, |lot| lot.areas) {
            if self.areas.get(&area.name).is_some_and(|area| area.0 == key) {
                self.areas.remove(&area.name);
            }
        }
        frame.strike(site.clone());
    }

    /// Brings an entity on, unless it is here already or its area is not.
    pub(super) fn enter(&mut self, entrance: &Entrance, serial: u64, seed: u64) {
        let Some(&(lot, area)) = self.areas.get(&entrance.area) else { return };
        if self.keys.contains_key(&entrance.name) {
            return;
        }
        let key = self.things.insert(Thing::new(entrance, serial, lot, area));
        self.keys.insert(entrance.name.clone(), key);
        let mut dice = Dice::new(seed, "body", &entrance.name);
        let (at, heading, base) = match entrance.at.filter(|at| at.is_finite()) {
            Some(at) => (at.xz(), entrance.role.look.heading, at.y),
            None => {
                let (at, heading) = self.lots[lot].room_for(key, &self.things, &mut dice);
                (at, heading, 0.0)
            }
        };
        if entrance.character {
            self.people.insert(key, Person::new(entrance, dice));
            self.cast.push(key);
            self.lots[lot].cast.push(key);
        }
        self.stand(key, at, heading, base);
    }

    /// Takes an entity off. What it held is set down.
    pub(super) fn leave(&mut self, who: &Name, frame: &mut Frame) {
        let Some(key) = self.keys.remove(who) else { return };
        self.lift(key);
        let lot = self.things[key].lot;
        let load = std::mem::take(&mut self.things[key].load);
        if let Some(person) = self.people.remove(key) {
            self.lots[lot].cast.retain(|&other| other != key);
            for performance in person.performances {
                self.actors.remove(&performance.id);
            }
        }
        self.things.remove(key);
        for held in load {
            self.things[held].holder = None;
            let at = self.things[held].at();
            let heading = self.things[held].pose.heading;
            let at = self.lots[lot].room_beside(held, &self.things).unwrap_or(at);
            self.stand(held, at, heading, 0.0);
        }
        frame.leave(who.clone());
    }

    /// Moves an entity into an area, or hands it to another.
    pub(super) fn put(&mut self, who: &str, into: &str, seed: u64, frame: &mut Frame) {
        let Some(&key) = self.keys.get(who) else { return };
        if let Some(&holder) = self.keys.get(into) {
            if holders(&self.things, holder).all(|other| other != key)
                && self.things[key].holder != Some(holder)
            {
                self.lift(key);
                self.transfer(key, (self.things[holder].lot, self.things[holder].area), frame);
                load::give(key, holder, &mut self.things, &mut self.placed);
            }
            return;
        }
        let Some(&(lot, area)) = self.areas.get(into) else { return };
        let thing = &self.things[key];
        let is_there = (thing.lot, thing.area) == (lot, area);
        let heading = thing.pose.heading;
        // What stands in the area already stays where it is.
        if is_there && thing.holder.is_none() {
            return;
        }
        self.lift(key);
        self.transfer(key, (lot, area), frame);
        let beside = is_there.then(|| self.lots[lot].room_beside(key, &self.things)).flatten();
        let (at, heading) = beside.map(|at| (at, heading)).unwrap_or_else(|| {
            let mut dice = Dice::new(seed ^ self.now, "put", who);
            self.lots[lot].room_for(key, &self.things, &mut dice)
        });
        self.stand(key, at, heading, 0.0);
        // A crossing that was still on its way to the mind would otherwise undo the move there.
        if self.people.contains_key(key) {
            frame.news.push(News::Crossed { who: who.into(), area: into.into() });
        }
    }

    /// Stands a thing on the ground. Only a prop can have its base above it.
    fn stand(&mut self, key: Key, at: Vec2, heading: f32, base: f32) {
        let thing = &mut self.things[key];
        let lot = &mut self.lots[thing.lot];
        thing.set_down(at, if thing.sort == Sort::Prop { base } else { 0.0 });
        thing.turn_to(heading);
        lot.stand(key, thing);
        if let Some(person) = self.people.get_mut(key) {
            person.walker = (thing.sort == Sort::Walker).then(|| lot.crowd.add(at));
            person.was_at = at;
            person.is_due = true;
            self.newcomers.push(key);
        }
        self.placed.push(key);
        load::carry_along(key, &mut self.things, &mut self.placed);
    }

    /// Moves a newcomer to where a walker fits, and notes the area that it is really in.
    pub(super) fn land(&mut self, key: Key, frame: &mut Frame) {
        let (Some(thing), Some(person)) = (self.things.get_mut(key), self.people.get_mut(key))
        else {
            return;
        };
        let lot = &mut self.lots[thing.lot];
        if let Some(walker) = person.walker {
            person.was_at = lot.index.map.nearest_free(thing.at()).unwrap_or(thing.at());
            lot.crowd.place(walker, person.was_at);
            thing.set_down(person.was_at, lot.level(person.was_at));
        }
        stride::note_area(thing, lot, frame);
    }

    /// Takes a thing off the ground, or from its holder. Its places are free, and so is its own.
    fn lift(&mut self, key: Key) {
        let thing = &mut self.things[key];
        let lot = &mut self.lots[thing.lot];
        thing.users.clear();
        thing.velocity = Vec2::ZERO;
        thing.is_settled = false;
        thing.pose.posture.sit = 0.0;
        thing.pose.posture.lie = 0.0;
        match thing.holder.take() {
            Some(holder) => self.things[holder].load.retain(|&held| held != key),
            None => lot.lift(key, thing),
        }
        let Some(person) = self.people.get_mut(key) else { return };
        if let Some(walker) = person.walker.take() {
            lot.crowd.remove(walker);
        }
        person.errand = None;
        person.facing = None;
        person.stance = Stance::Afoot;
        if let Some(piece) =
            person.station.take().and_then(|station| self.things.get_mut(station.at))
        {
            piece.users.retain(|user| user.who != key);
        }
        // It chooses its way afresh from wherever it is put.
        for performance in &mut person.performances {
            for step in performance.lines.iter_mut().flatten() {
                step.has_helm = false;
            }
        }
    }

    /// Gives an area to a thing that has been lifted, and to all that it holds.
    fn transfer(&mut self, key: Key, (lot, area): (LotKey, usize), frame: &mut Frame) {
        for key in burden(&self.things, key).into_iter().chain([key]) {
            let from = std::mem::replace(&mut self.things[key].lot, lot);
            self.things[key].area = area;
            let Some(person) = self.people.get_mut(key).filter(|_| from != lot) else { continue };
            self.lots[from].cast.retain(|&other| other != key);
            self.lots[lot].cast.push(key);
            for performance in person.performances.drain(..) {
                self.actors.remove(&performance.id);
                frame.news.push(News::Failed { id: performance.id, reason: NO_ROUTE.into() });
            }
        }
    }
}
