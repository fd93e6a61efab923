//! Whom a character knows. What it believes about them, which need not be the truth, is in `notes`.

use std::cell::Cell;

use pathema_protocol::Time;
use serde::{Deserialize, Serialize};

use super::notes::Detail;
use crate::thought::Thought;
use crate::value::{Id, Value};
use crate::world::Entity;

/// One character's pictures of other entities, in cast order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Models {
    pub list: Vec<Model>,
    /// The rest of each picture. It is empty if nothing in the play could read it.
    pub details: Vec<Detail>,
    /// No model that could be forgotten was last seen or named before this.
    pub oldest: Time,
}

/// The part of a picture that every cycle goes through, in half a cache line.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Model {
    /// Whom it is of.
    pub id: Id,
    /// When it was last seen or named.
    pub time: Time,
    /// Its value of the play's chief opinion: see `Program::chief_opinion`.
    pub opinion: Value,
    /// Twice the cycle in which it was last seen or named, and 1 more if it was seen. It wraps.
    pub recency: u32,
    /// The position of the attitude that holds toward it, or `UNAPPRAISED`.
    pub attitude: u16,
    /// A stranger can have an impact without being known.
    pub known: bool,
    /// The reasons not to forget it, a bit for each.
    pub ties: u8,
}

impl Model {
    pub const UNAPPRAISED: u16 = u16::MAX;
    /// A `knows` trait gave it.
    pub const GIVEN: u8 = 1;
    /// The chief opinion is not at its starting value.
    pub const CHIEF_OPINION: u8 = 2;
    /// Nor is another that does not fade.
    pub const FIRM_OPINION: u8 = 4;
    /// It has an opinion that fades, which is a reason only until that has.
    pub const FADING_OPINION: u8 = 8;

    #[inline(always)]
    fn note_seen(&mut self, time: Time, recency: u32) {
        self.time = time;
        self.recency = recency;
        self.known = true;
    }

    /// Sets or clears one of the reasons not to forget it.
    pub fn tie(&mut self, reason: u8, holds: bool) {
        self.ties = self.ties & !reason | if holds { reason } else { 0 };
    }
}

/// Where some entities' models were last found. Each is checked before it is trusted.
pub(crate) struct Hints([Cell<u32>; 512]);

impl Default for Hints {
    fn default() -> Self {
        Self([const { Cell::new(0) }; 512])
    }
}

impl Hints {
    #[inline(always)]
    fn of(&self, id: Id) -> &Cell<u32> {
        &self.0[id.slot() % self.0.len()]
    }
}

impl Models {
    pub fn iter(&self) -> impl Iterator<Item = &Model> {
        self.list.iter()
    }

    /// Keeps those that pass a test.
    pub fn retain(&mut self, mut keep: impl FnMut(&Model, Option<&Detail>) -> bool) {
        let mut kept = 0;
        for position in 0..self.list.len() {
            let model = self.list[position];
            let stays = keep(&model, self.details.get(position));
            self.list[kept] = model;
            if position < self.details.len() && stays {
                self.details.swap(kept, position);
            }
            kept += usize::from(stays);
        }
        self.list.truncate(kept);
        self.details.truncate(kept);
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.iter().map(|model| model.opinion).chain(self.details.iter().flat_map(Detail::values))
    }

    /// Notes where each one is.
    #[inline]
    pub fn hint(&self, hints: &Hints) {
        for (model, position) in self.iter().zip(0..) {
            hints.of(model.id).set(position);
        }
    }

    #[inline(always)]
    pub fn find(&self, id: Id, hints: &Hints) -> Option<&Model> {
        match self.list.get(hints.of(id).get() as usize) {
            Some(model) if model.id == id => Some(model),
            _ => self.list.get(self.search(id, hints).ok()?),
        }
    }

    #[inline(never)]
    fn search(&self, id: Id, hints: &Hints) -> Result<usize, usize> {
        let found = self.list.binary_search_by_key(&id, |model| model.id);
        found.inspect(|&position| hints.of(id).set(position as u32))
    }
}

/// Inserts an item, growing the list by less than a `Vec` would, since every character has one.
fn insert<T>(list: &mut Vec<T>, position: usize, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact((list.len() / 8 + 4).max(16_usize.saturating_sub(list.len())));
    }
    list.insert(position, item);
}

impl Thought<'_> {
    #[inline(always)]
    pub fn model(&self, id: Id) -> Option<&Model> {
        self.me.models.find(id, &self.desk.hints)
    }

    /// Where an entity's model is, or else where it would go.
    #[inline(always)]
    pub fn model_position(&self, id: Id) -> Result<usize, usize> {
        let hint = self.desk.hints.of(id).get() as usize;
        match self.me.models.list.get(hint) {
            Some(model) if model.id == id => Ok(hint),
            _ => self.me.models.search(id, &self.desk.hints),
        }
    }

    /// The position of an entity's model, which is begun if there is none.
    #[inline]
    pub fn model_for(&mut self, id: Id) -> usize {
        self.model_position(id).unwrap_or_else(|position| self.begin_model(id, position))
    }

    #[inline(never)]
    fn begin_model(&mut self, id: Id, position: usize) -> usize {
        let model = Model {
            id,
            time: self.world.now,
            opinion: self.first_opinion(id),
            recency: self.seen_now() - 1,
            attitude: Model::UNAPPRAISED,
            known: false,
            ties: 0,
        };
        insert(&mut self.me.models.list, position, model);
        if self.persona.keeps_details {
            insert(&mut self.me.models.details, position, Detail::default());
        }
        self.desk.hints.of(id).set(position as u32);
        position
    }

    /// The recency of what it sees in this cycle.
    #[inline(always)]
    pub fn seen_now(&self) -> u32 {
        (2 * self.me.cycles + 1) as u32
    }

    /// Makes known all that it sees, and leaves a good hint for every model.
    #[inline]
    pub fn know_the_seen(&mut self) {
        let time = self.world.now;
        let recency = self.seen_now();
        let before = self.me.models.list.len();
        self.me.models.hint(&self.desk.hints);
        let (mut next, mut shift) = (0, 0);
        loop {
            // Both lists are in cast order, so each new model shifts all that are still to come.
            let (list, hints) = (&mut self.me.models.list[..], &self.desk.hints);
            let stranger = self.desk.seen[next..].iter().position(|&id| {
                match list.get_mut(hints.of(id).get() as usize + shift) {
                    Some(model) if model.id == id => {
                        model.note_seen(time, recency);
                        false
                    }
                    _ => true,
                }
            });
            let Some(stranger) = stranger else { break };
            let position = self.model_for(self.desk.seen[next + stranger]);
            self.me.models.list[position].note_seen(time, recency);
            next += stranger + 1;
            shift = self.me.models.list.len() - before;
        }
        if shift > 0 {
            self.me.models.hint(&self.desk.hints);
        }
    }

    /// Makes an entity known without seeing it. Gives the position of its model.
    pub fn hear_of(&mut self, id: Id) -> usize {
        let (now, seen_now) = (self.world.now, self.seen_now());
        let position = self.model_for(id);
        let is_other = id != self.id && !self.world.is_area(id);
        let model = &mut self.me.models.list[position];
        let recency = seen_now - u32::from(model.recency != seen_now);
        model.time = now;
        model.recency = recency;
        model.known = is_other;
        position
    }

    /// Gives it a model for good, as a `knows` trait does.
    pub fn know_for_good(&mut self, entity: &Entity) {
        let position = self.hear_of(entity.id);
        self.me.models.list[position].tie(Model::GIVEN, true);
        if let Some(detail) = self.me.models.details.get_mut(position) {
            detail.copy(entity);
        }
    }

    /// Whether an entity has been removed, and this character has already taken account of that.
    pub fn has_forgotten(&self, id: Id) -> bool {
        !self.world.is_present(id)
            && (self.me.removals == self.world.removals || self.world.entity(id).is_none())
    }
}
