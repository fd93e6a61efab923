//! The first phase: visibility, interest, the model and memory.

mod memory;

use std::hint::select_unpredictable;

use pathema_grammar::play::{Assign, Index};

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
    #[inline(always)]
    pub fn occurrence(self, world: &World, me: Id) -> Occurrence<'_> {
        match world.log.get(self.number) {
            Some(event) => Occurrence {
                subject: event.subject,
                first: event.first,
                kinds: event.kinds,
                arguments: &event.arguments,
                objects: event.objects as usize,
            },
            None => Occurrence {
                subject: me.into(),
                first: Value::NONE,
                kinds: world.entities[me.slot()].kinds,
                arguments: &[],
                objects: 0,
            },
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
        while let Some(topic) = self.me.goal_events.pop() {
            let kept = Kept { topic, number: NO_EVENT };
            if self.is_of_interest(kept) {
                self.desk.kept.insert(0, kept);
            }
        }
        self.desk.topics =
            self.desk.kept.iter().fold(0, |topics, kept| topics | 1 << (kept.topic % 64));
        if self.persona.awaits {
            self.hold_for_plans();
        }
        if self.persona.keeps_models {
            self.update_models();
            self.drop_old_models();
        }
        true
    }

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
        self.desk.seen.clear();
        match &self.me.vision {
            Some(vision) => {
                let seen = vision.seen.iter().chain(&vision.glimpsed);
                self.desk.seen.extend(seen.filter(|&&id| self.world.is_present(id)));
                if !vision.glimpsed.is_empty() {
                    self.desk.seen.sort_unstable();
                    self.desk.seen.dedup();
                }
            }
            None => {
                self.desk.seen.extend_from_slice(here);
                if let Ok(own) = here.binary_search(&me) {
                    self.desk.seen.remove(own);
                }
            }
        }
        if !self.persona.senses.is_empty() {
            self.sense();
        }
        let entities = &self.world.entities;
        self.desk.seen_kinds =
            self.desk.seen.iter().fold(0, |kinds, id| kinds | entities[id.slot()].kinds);
    }

    fn sense(&mut self) {
        let world = self.world;
        let mut sensed = std::mem::take(&mut self.desk.sensed);
        sensed.clear();
        for (whom, reach) in &self.persona.senses {
            let reached: Vec<Index> = match *reach {
                Some(reach) => self
                    .program
                    .places
                    .around(world, self.area())
                    .take_while(|area| area.1 <= reach)
                    .map(|area| area.0)
                    .collect(),
                None => world.areas_around(self.area()).collect(),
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
        let mut afar = std::mem::take(&mut self.desk.afar);
        afar.clear();
        for &number in log.since(None, from.max(screened)) {
            afar.push(number);
        }
        if let Some(backlog) = &mut self.me.backlog {
            afar.append(&mut backlog.events);
        }
        for number in deeds(self.id).filter(|&number| !is_here(number)) {
            afar.push(number);
        }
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
                afar.append(&mut vision.witnessed);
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
        self.keep_those_of_interest(if afar.is_empty() { here } else { &afar });
        self.desk.afar = afar;
    }

    #[inline(never)]
    fn keep_those_of_interest(&mut self, numbers: &[u64]) {
        let (events, first) = self.world.log.held();
        let interests = &self.persona.interests;
        let me = Value::from(self.id);
        for numbers in numbers.chunks(u64::BITS as usize) {
            // Which are kept cannot be foreseen, so they are first picked out with no branch.
            let mut picked = numbers.iter().rev().fold(0_u64, |picked, number| {
                let is_picked =
                    events.get(number.wrapping_sub(first) as usize).is_some_and(|event| {
                        let [anyone, at_self, by_self] = interests.get(event.topic).kinds;
                        let kinds = anyone
                            | select_unpredictable(event.first == me, at_self, 0)
                            | select_unpredictable(event.subject == me, by_self, 0);
                        kinds & event.kinds != 0
                    });
                picked << 1 | u64::from(is_picked)
            });
            while picked != 0 {
                let number = numbers[picked.trailing_zeros() as usize];
                let topic = events[(number - first) as usize].topic;
                self.desk.kept.push(Kept { topic, number });
                picked &= picked - 1;
            }
        }
        if self.persona.has_subtle_interests {
            let mut kept = std::mem::take(&mut self.desk.kept);
            kept.retain(|&kept| !interests.get(kept.topic).is_subtle || self.is_of_interest(kept));
            self.desk.kept = kept;
        }
    }

    #[inline(never)]
    fn is_of_interest(&mut self, kept: Kept) -> bool {
        let interest = self.persona.interests.get(kept.topic);
        let event = kept.occurrence(self.world, self.id);
        interest.patterns.iter().any(|pattern| pattern.matches(self, event))
            && !interest.ignores.iter().any(|ignored| ignored.answers(self, event))
    }

    #[inline(never)]
    fn update_models(&mut self) {
        self.look();
        self.know_the_seen();
        if self.persona.keeps_details {
            self.copy_details();
        }
        let (world, area) = (self.world, self.area());
        for position in 0..self.desk.kept.len() {
            let Some(event) = world.log.get(self.desk.kept[position].number) else { continue };
            self.note_named(event.subject, area);
            if event.objects > 0 {
                for &object in &event.arguments[..event.objects as usize] {
                    self.note_named(object, area);
                }
            }
        }
    }

    #[inline(never)]
    fn copy_details(&mut self) {
        let here = Value::from(Id::declared(self.area()));
        let seen_now = self.seen_now();
        let models = &mut self.me.models;
        let area_if_missed = if self.persona.sight.is_some() { here } else { Value::NONE };
        for (model, detail) in models.list.iter().zip(&mut models.details) {
            if model.recency == seen_now {
                detail.copy(&self.world.entities[model.id.slot()]);
            } else if detail.area == here {
                detail.area = area_if_missed;
            }
        }
        if !self.persona.percepts.is_empty() {
            for position in 0..self.desk.seen.len() {
                self.apply_percepts(self.desk.seen[position]);
            }
        }
    }

    /// Makes known an entity that an event names, if it is not here to be seen.
    #[inline(always)]
    fn note_named(&mut self, named: Value, area: Index) {
        let Some(id) = named.entity() else { return };
        let is_here =
            self.world.entity(id).is_some_and(|entity| entity.present & (entity.area == area));
        if !is_here || self.me.vision.is_some() {
            self.note_unseen(id);
        }
    }

    #[inline(never)]
    fn note_unseen(&mut self, id: Id) {
        if id != self.id && !self.world.is_area(id) && !self.has_forgotten(id) {
            self.hear_of(id);
        }
    }

    fn apply_percepts(&mut self, id: Id) {
        for percept in &self.persona.percepts {
            if percept.whom.matches(self, id.into()) && percept.when.holds(self) {
                for (name, value) in &percept.attributes {
                    let value = value.get(self);
                    self.imagine(id, *name, Assign::Set, value);
                }
            }
        }
    }
}
