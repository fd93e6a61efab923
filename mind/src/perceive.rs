//! The first phase: visibility, interest, the model and memory.

use pathema_grammar::play::Index;
use smallvec::SmallVec;

use crate::act::plan::Heard;
use crate::character::models::Model;
use crate::compile::Occurrence;
use crate::thought::Thought;
use crate::value::{Id, Value};
use crate::world::{NO_EVENT, World};

/// An event that a character keeps for one cycle.
#[derive(Clone, Copy)]
pub(crate) struct Kept {
    pub topic: u32,
    /// Its number in the log. A goal's event is not there.
    number: u64,
}

impl Kept {
    #[inline]
    pub fn occurrence(self, world: &World, me: Id) -> Occurrence<'_> {
        match world.log.get(self.number) {
            Some(event) => Occurrence {
                subject: event.subject,
                arguments: &event.arguments,
                objects: event.objects as usize,
            },
            None => Occurrence { subject: me.into(), arguments: &[], objects: 0 },
        }
    }
}

impl Thought<'_> {
    /// Perceives. Unless a cycle is `due` in any case, only a kept event brings one, and this says
    /// whether there is to be one.
    pub fn perceive(&mut self, due: bool) -> bool {
        self.keep_events();
        if !due && self.desk.kept.is_empty() {
            self.me.screened = (self.world.log.end(), self.area());
            return false;
        }
        self.me.cycles += 1;
        for topic in std::mem::take(&mut self.me.goal_events).into_iter().rev() {
            let kept = Kept { topic, number: NO_EVENT };
            if self.is_of_interest(kept) {
                self.desk.kept.insert(0, kept);
            }
        }
        self.desk.topics =
            self.desk.kept.iter().fold(0, |topics, kept| topics | 1 << (kept.topic % 64));
        self.hold_for_plans();
        if self.persona.keeps_models {
            self.update_models();
            self.drop_old_models();
        }
        true
    }

    /// Works out whom the character sees, unless that is known.
    #[inline]
    pub fn look(&mut self) {
        if std::mem::replace(&mut self.has_seen, true) {
            return;
        }
        let (me, here) = (self.id, &self.world.occupants[self.area() as usize]);
        self.desk.seen.clear();
        match &self.me.vision {
            Some(vision) => {
                self.desk.seen.extend(vision.seen.iter().filter(|&&id| self.world.is_present(id)))
            }
            None => self.desk.seen.extend(here.iter().filter(|&&id| id != me)),
        }
        if !self.persona.senses.is_empty() {
            self.sense();
        }
    }

    fn sense(&mut self) {
        let (world, mut sensed) = (self.world, std::mem::take(&mut self.desk.sensed));
        sensed.clear();
        for (whom, reach) in &self.persona.senses {
            let reached: Vec<Index> = match *reach {
                Some(reach) => self
                    .program
                    .places
                    .around(self.area())
                    .take_while(|area| area.1 <= reach)
                    .map(|area| area.0)
                    .collect(),
                None => (0..world.occupants.len() as Index).collect(),
            };
            let gone = world
                .departed
                .iter()
                .map(|gone| &gone.1)
                .filter(|id| reached.contains(&world.entities[id.slot()].area));
            let candidates =
                reached.iter().flat_map(|&area| &world.occupants[area as usize]).chain(gone);
            sensed.extend(candidates.filter(|&&id| id != self.id && whom.matches(self, id.into())));
        }
        self.desk.seen.extend(sensed.iter().filter(|&&id| world.is_present(id)));
        self.desk.seen.sort_unstable();
        self.desk.seen.dedup();
        self.desk.sensed = sensed;
    }

    /// Leaves on the desk the events that reach the character and interest it.
    fn keep_events(&mut self) {
        let (world, area, from) = (self.world, self.area(), self.me.perceived);
        let (log, (screened, screened_in)) = (&world.log, self.me.screened);
        self.desk.kept.clear();
        if log.end() == from || !self.persona.is_interested {
            return;
        }
        let by_area = self.me.vision.is_none();
        let is_here = |number: u64| {
            by_area
                && log
                    .get(number)
                    .and_then(|event| event.areas)
                    .is_some_and(|areas| areas.contains(&area))
        };
        let deeds = |id: Id| {
            log.chain(world.entities[id.slot()].last_event, from.max(screened))
                .map(|(number, _)| number)
        };
        let mut afar: SmallVec<[u64; 4]> =
            deeds(self.id).filter(|&number| !is_here(number)).collect();
        afar.extend_from_slice(log.since(None, from.max(screened)));
        if !self.persona.senses.is_empty() {
            self.look();
            afar.extend(
                self.desk
                    .sensed
                    .iter()
                    .flat_map(|&id| deeds(id))
                    .filter(|&number| !is_here(number)),
            );
        }
        let here = match &mut self.me.vision {
            Some(vision) => {
                afar.extend(vision.witnessed.drain(..));
                &[]
            }
            None => {
                log.since(Some(area), if screened_in == area { from.max(screened) } else { from })
            }
        };
        if !afar.is_empty() {
            afar.extend_from_slice(here);
            afar.sort_unstable();
            afar.dedup();
        }
        for &number in if afar.is_empty() { here } else { &afar } {
            let Some(event) = log.get(number) else { continue };
            let kept = Kept { topic: event.topic, number };
            if self.is_of_interest(kept) {
                self.desk.kept.push(kept);
            }
        }
    }

    #[inline(always)]
    fn is_of_interest(&mut self, kept: Kept) -> bool {
        let interest = self.persona.interests.get(kept.topic);
        if interest.patterns.is_empty() {
            return false;
        }
        let event = kept.occurrence(self.world, self.id);
        (interest.is_total || interest.patterns.iter().any(|pattern| pattern.matches(self, event)))
            && !interest.ignores.iter().any(|ignored| ignored.answers(self, event))
    }

    fn hold_for_plans(&mut self) {
        let awaited = |kept: &&Kept| self.persona.interests.get(kept.topic).is_awaited;
        for kept in self.desk.kept.iter().take_while(|_| self.persona.awaits).filter(awaited) {
            self.me.heard.push(Heard::of(
                kept.topic,
                kept.occurrence(self.world, self.id),
                self.me.cycles,
            ));
        }
    }

    fn update_models(&mut self) {
        self.look();
        let (world, cycle, here) =
            (self.world, self.me.cycles, Value::from(Id::declared(self.area())));
        // Both lists are in cast order, so one walk serves for both.
        let (models, mut position) = (&mut self.me.models, 0);
        for &id in &self.desk.seen {
            while models.get(position).is_some_and(|model| model.id < id) {
                position += 1;
            }
            if models.get(position).is_none_or(|model| model.id != id) {
                Model::insert(models, position, Model::new(id, world.now, cycle));
            }
            models[position].copy(&world.entities[id.slot()], world.now, cycle);
        }
        let area_if_missed = if self.persona.sight.is_some() { here } else { Value::NONE };
        for (position, model) in models.iter_mut().enumerate() {
            self.desk.hints.of(model.id).set(position as u32);
            let is_missed = (model.area == here) & (model.recency != 2 * cycle + 1);
            model.area = if is_missed { area_if_missed } else { model.area };
        }
        for position in 0..if self.persona.percepts.is_empty() { 0 } else { self.desk.seen.len() } {
            self.apply_percepts(self.desk.seen[position]);
        }
        for position in 0..self.desk.kept.len() {
            let event = self.desk.kept[position].occurrence(world, self.id);
            self.note_named(event.subject);
            event.arguments[..event.objects].iter().for_each(|&object| self.note_named(object));
        }
    }

    /// Makes known an entity that an event names, if it is not here to be seen.
    #[inline(always)]
    fn note_named(&mut self, named: Value) {
        let Some(id) = named.entity() else { return };
        let is_here = self.world.entity(id).is_some_and(|entity| {
            entity.present
                && match self.me.vision {
                    Some(_) => self.desk.seen.binary_search(&id).is_ok(),
                    None => entity.area == self.area(),
                }
        });
        if !is_here && id != self.id && !self.world.is_area(id) && !self.has_forgotten(id) {
            self.hear_of(id);
        }
    }

    fn apply_percepts(&mut self, id: Id) {
        for percept in &self.persona.percepts {
            if percept.whom.matches(self, id.into()) && percept.when.holds(self) {
                for (name, value) in &percept.attributes {
                    let value = value.get(self);
                    self.imagine(id, *name, value);
                }
            }
        }
    }

    fn drop_old_models(&mut self) {
        let Some((count, time)) = &self.persona.memory else { return };
        if self.me.models.len() == self.desk.seen.len() {
            return;
        }
        let oldest = time.as_ref().map_or(0, |time| self.world.now.saturating_sub(time.time(self)));
        let (seen_now, mut models) = (2 * self.me.cycles + 1, std::mem::take(&mut self.me.models));
        let is_exempt = |model: &Model| model.given || self.has_opinion(model);
        models.retain(|model| is_exempt(model) || model.time >= oldest);
        if models.len() > *count {
            let counted = models.iter().filter(|model| model.known && !is_exempt(model));
            let mut latest =
                Vec::from_iter(counted.map(|model| (std::cmp::Reverse(model.recency), model.id)));
            latest.sort_unstable();
            if let Some(&first_out) = latest.get(*count) {
                models.retain(|model| {
                    (std::cmp::Reverse(model.recency), model.id) < first_out
                        || model.recency == seen_now
                        || is_exempt(model)
                });
            }
        }
        self.me.models = models;
    }

    /// Forgets the entities that have been removed, and the facts that name them. Says whether any had.
    pub fn forget_the_removed(&mut self) -> bool {
        let world = self.world;
        let is_news = std::mem::replace(&mut self.me.removals, world.removals) != world.removals;
        if is_news {
            self.me.models.retain(|model| world.is_present(model.id));
            self.me
                .vision
                .iter_mut()
                .for_each(|vision| vision.seen.retain(|&id| world.is_present(id)));
            self.me.facts.retain(|value| world.unless_gone(value) == value);
        }
        is_news
    }
}
