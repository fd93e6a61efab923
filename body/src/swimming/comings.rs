//! Entrances and exits, and putting an entity in an area or in another's grasp.

use glam::Vec3;
use pathema_protocol::{Dice, Entrance, Frame, Look, Name, Pose, Shape};

use super::actor::{Actor, direction};
use super::{Pod, State};
use crate::craft::{Bearing, Key};

impl Pod {
    /// Brings an entity on, unless its name is taken or there is no such area.
    pub(super) fn enter(&mut self, entrance: &Entrance) {
        let is_new = !self.state.keys.contains_key(&entrance.name);
        let Some(area) = self.set.area(&entrance.area).filter(|_| is_new) else { return };
        let (mut dice, look) = (Dice::new(self.seed, "body", &entrance.name), &entrance.role.look);
        let position =
            entrance.at.unwrap_or_else(|| self.place_in(area, entrance.character, look, &mut dice));
        let is_free = entrance.character && entrance.at.is_none();
        let heading = if is_free { dice.between(-3.0, 3.0) } else { look.heading };
        let key = self.state.actors.insert(Actor {
            pose: Pose { who: entrance.name.clone(), position, heading, ..Pose::default() },
            role: entrance.role.clone(),
            character: entrance.character,
            area,
            holder: None,
            speed: 0.0,
            turning: Vec3::ZERO,
            flight: None,
            ahead: direction(heading, 0.0),
            performances: Vec::new(),
            bearing: Bearing::starting_at(dice.between(0.0, 1.0)),
            whim: None,
            bound_for: None,
            dice,
        });
        self.state.keys.insert(entrance.name.clone(), key);
        self.state.cast.extend(entrance.character.then_some(key));
        self.state.placed.push(key);
    }

    /// Takes an entity off. What it held stays where it is.
    pub(super) fn leave(&mut self, who: Name, frame: &mut Frame) {
        let State { actors, keys, cast, .. } = &mut self.state;
        let Some(key) = keys.remove(&who) else { return };
        actors.remove(key);
        cast.retain(|&other| other != key);
        for actor in actors.values_mut() {
            actor.holder.take_if(|holder| *holder == key);
        }
        self.survey();
        frame.leave(who);
    }

    /// Puts an entity in an area, or gives it to a holder. Nothing can hold itself.
    pub(super) fn put(&mut self, who: &str, into: &str) {
        let Some(&key) = self.state.keys.get(who) else { return };
        let holder = self.state.keys.get(into).copied();
        if self.state.holders(holder).any(|holder| holder == key) {
            return;
        }
        let mut actor = Actor { holder, ..self.state.actors[key].clone() };
        // What is set down in the area where it already is stays where it is.
        if let Some(area) = self.set.area(into).filter(|&area| area != actor.area) {
            let spot = self.place_in(area, actor.character, &actor.role.look, &mut actor.dice);
            (actor.pose.position, actor.flight, actor.area) = (spot, None, area);
        }
        self.state.actors[key] = actor;
        self.state.placed.push(key);
        self.survey();
    }

    /// Lists again what stands in the way, and what is carried.
    pub(super) fn survey(&mut self) {
        let all = || self.state.keys.values().map(|&key| (key, &self.state.actors[key]));
        let standing = all().filter(|(_, actor)| !actor.character && actor.holder.is_none());
        self.set.solids = standing
            .flat_map(|(_, prop)| prop.role.look.solids(prop.pose.position, prop.pose.heading))
            .collect();
        let mut carried =
            Vec::from_iter(all().filter_map(|(key, actor)| actor.holder.and(Some(key))));
        carried.sort_by_cached_key(|&key| self.state.holders(Some(key)).count());
        self.state.carried = carried;
    }

    /// A place in an area. A prop rests on its floor.
    fn place_in(&self, area: usize, is_character: bool, look: &Look, dice: &mut Dice) -> Vec3 {
        let spot = self.set.spot_in(area, look.length, dice);
        let rise = look.length * if look.shape == Shape::Token { 0.29 } else { 0.09 };
        if is_character { spot } else { spot.with_y(self.set.areas[area].from.y + rise) }
    }
}

impl State {
    /// An entity, then its holder, then that one's, and so on.
    pub(super) fn holders(&self, first: Option<Key>) -> impl Iterator<Item = Key> {
        std::iter::successors(first, |&key| self.actors[key].holder)
    }
}
