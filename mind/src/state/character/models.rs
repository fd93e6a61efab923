//! Whom a character knows. What it believes about them, which need not be the truth, is in `notes`.

use std::cell::Cell;

use pathema_protocol::Time;

use crate::state::{Detail, Id, Value};

/// One character's pictures of other entities, in cast order.
#[derive(Debug, Default)]
pub(crate) struct Models {
    pub list: Vec<Model>,
    /// The rest of each picture. It is empty if nothing in the play could read it.
    pub details: Vec<Detail>,
    /// No model that could be forgotten was last seen or named before this.
    pub oldest: Time,
}

/// The part of a picture that every cycle goes through, in half a cache line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Model {
    /// Whom it is of.
    pub id: Id,
    /// When it was last seen or named.
    pub time: Time,
    /// Its value of the play's chief opinion: see `CompiledPlay::chief_opinion`.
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
    pub fn note_seen(&mut self, time: Time, recency: u32) {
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
    pub fn of(&self, id: Id) -> &Cell<u32> {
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
    pub fn search(&self, id: Id, hints: &Hints) -> Result<usize, usize> {
        let found = self.list.binary_search_by_key(&id, |model| model.id);
        found.inspect(|&position| hints.of(id).set(position as u32))
    }
}
