//! Works out whom a character sees. In a crowd it makes no list of them all.

use pathema_grammar::play::{Class, Index};

use super::Context;
use super::compile::pattern::Pattern;
use crate::state::{CROWD, Entity, Id, Value};

impl<'a> Context<'a> {
    /// Works out whom the character sees, unless that is known.
    #[inline]
    pub fn look(&mut self) {
        if !std::mem::replace(&mut self.has_seen, true) {
            self.look_around();
        }
    }

    #[inline(never)]
    fn look_around(&mut self) {
        let (me, here) = (self.id, &self.world.occupants[self.area() as usize]);
        self.scratch.seen.clear();
        self.scratch.is_in_crowd = here.len() > CROWD && self.me.vision.is_none();
        match &self.me.vision {
            Some(vision) => {
                let seen = vision.seen.iter().chain(&vision.glimpsed);
                self.scratch.seen.extend(seen.filter(|&&id| self.world.is_present(id)));
                if !vision.glimpsed.is_empty() {
                    self.scratch.seen.sort_unstable();
                    self.scratch.seen.dedup();
                }
            }
            None if self.scratch.is_in_crowd => {}
            None => {
                // Each is written down, and then kept unless it is oneself, with no branch.
                self.scratch.seen.resize(here.len(), me);
                let kept = here.iter().fold(0, |kept, &id| {
                    self.scratch.seen[kept] = id;
                    kept + usize::from(id != me)
                });
                self.scratch.seen.truncate(kept);
            }
        }
        if !self.persona.senses.is_empty() {
            self.sense();
        }
        let entities = &self.world.entities;
        self.scratch.seen_kinds =
            self.scratch.seen.iter().fold(0, |kinds, id| kinds | entities[id.slot()].kinds);
    }

    /// An entity that it sees. It must have looked, if it senses anything.
    pub fn sighted(&self, id: Id) -> Option<&'a Entity> {
        let entity = self.world.present(id).filter(|_| id != self.id && !self.world.is_area(id))?;
        let is_listed = self.has_seen && self.scratch.seen.binary_search(&id).is_ok();
        let is_near = || match &self.me.vision {
            Some(vision) => vision.seen.binary_search(&id).is_ok() || vision.glimpsed.contains(&id),
            None => entity.area == self.area(),
        };
        (is_listed || is_near()).then_some(entity)
    }

    /// All whom it sees, in cast order.
    pub fn everyone_seen(&mut self) -> Vec<Id> {
        self.look();
        let crowd = self.world.members(self.area(), Class::Any).iter();
        let crowd = crowd.filter(|&&id| self.scratch.is_in_crowd && id != self.id);
        let mut seen = Vec::from_iter(crowd.chain(&self.scratch.seen).copied());
        seen.sort();
        seen.dedup();
        seen
    }

    /// Those in any area around it that could match a pattern, in no order, and perhaps some others.
    pub fn candidates_around(&mut self, whom: &Pattern) -> Vec<Id> {
        let (world, area) = (self.world, self.area());
        let candidates = match (whom.key(self), world.members_everywhere(whom.class)) {
            (Value::BLANK, Some(members)) => members.to_vec(),
            (Value::BLANK, None) => {
                let areas = world.areas_around(area);
                areas.flat_map(|area| world.members(area, whom.class)).copied().collect()
            }
            (key, _) => Vec::from_iter(key.entity()),
        };
        let is_around = |it: &Entity| world.is_around(area, it.area) && !world.is_area(it.id);
        Vec::from_iter(
            candidates.into_iter().filter(|&id| world.present(id).is_some_and(is_around)),
        )
    }

    fn sense(&mut self) {
        let (world, here) = (self.world, self.area());
        let mut sensed = std::mem::take(&mut self.scratch.sensed);
        sensed.clear();
        for (whom, reach) in &self.persona.senses {
            let reached: Option<Vec<Index>> = reach.map(|reach| {
                let around = self.compiled.places.around(world, here);
                around.take_while(|area| area.1 <= reach).map(|area| area.0).collect()
            });
            let reaches = |id: &Id| {
                let area = world.entities[id.slot()].area;
                reached
                    .as_ref()
                    .map_or_else(|| world.is_around(here, area), |it| it.contains(&area))
            };
            let mut candidates = match &reached {
                Some(areas) if !whom.is_particular() => {
                    areas.iter().flat_map(|&it| world.members(it, whom.class)).copied().collect()
                }
                _ => Vec::from_iter(self.candidates_around(whom).into_iter().filter(reaches)),
            };
            candidates.extend(world.departed.iter().map(|gone| gone.1).filter(reaches));
            candidates.retain(|&id| id != self.id && whom.matches(self, id.into()));
            sensed.append(&mut candidates);
        }
        self.scratch.seen.extend(sensed.iter().filter(|&&id| world.is_present(id)));
        self.scratch.seen.sort_unstable();
        self.scratch.seen.dedup();
        self.scratch.sensed = sensed;
    }
}
