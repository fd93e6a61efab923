//! Whom a character knows. What it believes about them, which need not be the truth, is in `notes`.

use std::cell::Cell;

use pathema_protocol::Time;
use smallvec::SmallVec;

use crate::state::{Detail, Id, Value};

/// One character's pictures of other entities, in cast order.
#[derive(Debug, Default)]
pub(crate) struct Models {
    pub list: Vec<Model>,
    /// The rest of each picture. It is empty if nothing in the play could read it.
    pub details: Vec<Detail>,
    /// No model that could be forgotten was last seen or named before this.
    pub oldest: Time,
    /// A bit for each of some that are out of sight and cannot be forgotten, so that a cycle need not go
    /// through all whom it has ever known. The others are *warm*.
    pub cold: Bits,
    /// The kinds of those, and perhaps more.
    pub cold_kinds: u64,
}

/// A bit for each position. Those past the end are 0.
pub(crate) type Bits = SmallVec<[u64; 2]>;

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

    /// Of a stranger.
    pub fn new(id: Id, time: Time, opinion: Value, recency: u32) -> Self {
        Self { id, time, opinion, recency, attitude: Self::UNAPPRAISED, known: false, ties: 0 }
    }

    #[inline(always)]
    pub fn note_seen(&mut self, time: Time, recency: u32) {
        // The facts may have changed while it was out of sight.
        let was_seen = recency.wrapping_sub(self.recency) | 2 == 2;
        self.attitude = std::hint::select_unpredictable(was_seen, self.attitude, Self::UNAPPRAISED);
        self.time = time;
        self.recency = recency;
        self.known = true;
    }

    /// Whether there is a lasting reason not to forget it.
    #[inline(always)]
    pub fn is_firm(&self) -> bool {
        self.ties & !Self::FADING_OPINION != 0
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

    /// The warm ones among the 64 from a multiple of that.
    #[inline(always)]
    fn warm_bits(&self, word: usize) -> u64 {
        let present = u64::MAX >> (64 * (word + 1)).saturating_sub(self.list.len());
        !self.cold.get(word).unwrap_or(&0) & present
    }

    /// Visits the warm ones, with their positions.
    #[inline(always)]
    pub fn each_warm(&self, mut visit: impl FnMut(usize, &Model)) {
        for word in 0..self.list.len().div_ceil(64) {
            let mut warm = self.warm_bits(word);
            while warm != 0 {
                let position = 64 * word + warm.trailing_zeros() as usize;
                visit(position, &self.list[position]);
                warm &= warm - 1;
            }
        }
    }

    /// The first position of a warm one, from a position on.
    #[inline(always)]
    pub fn next_warm(&self, from: usize) -> Option<usize> {
        (from / 64..self.list.len().div_ceil(64)).find_map(|word| {
            let warm = self.warm_bits(word) & u64::MAX << from.saturating_sub(64 * word);
            (warm != 0).then(|| 64 * word + warm.trailing_zeros() as usize)
        })
    }

    #[inline(always)]
    pub fn warm(&mut self, position: usize) {
        if let Some(word) = self.cold.get_mut(position / 64) {
            *word &= !(1 << (position % 64));
        }
    }

    /// Lets the warm ones that pass a test go cold.
    #[inline(always)]
    pub fn cool(&mut self, is_cold: impl Fn(&Model) -> bool, kinds: impl Fn(Id) -> u64) {
        self.cold.resize(self.list.len().div_ceil(64), 0);
        for word in 0..self.cold.len() {
            let mut warm = self.warm_bits(word);
            while warm != 0 {
                let model = &self.list[64 * word + warm.trailing_zeros() as usize];
                if is_cold(model) {
                    self.cold[word] |= warm & warm.wrapping_neg();
                    self.cold_kinds |= kinds(model.id);
                }
                warm &= warm - 1;
            }
        }
    }

    /// Adds one that is warm.
    pub fn insert(&mut self, position: usize, model: Model, detail: Option<Detail>) {
        insert(&mut self.list, position, model);
        detail.into_iter().for_each(|detail| insert(&mut self.details, position, detail));
        let (mut before, mut carry) = ((1 << (position % 64)) - 1, 0);
        for word in self.cold.iter_mut().skip(position / 64) {
            (*word, carry) = (*word & before | (*word & !before) << 1 | carry, *word >> 63);
            before = 0;
        }
    }

    /// Removes those at some positions, which are in order.
    pub fn remove(&mut self, positions: &[usize]) {
        remove(&mut self.list, positions);
        remove(&mut self.details, positions);
        if positions.len() > 64 {
            return self.cold.clear();
        }
        for position in positions.iter().rev() {
            let mut before = (1 << (position % 64)) - 1;
            for word in position / 64..self.cold.len() {
                let (bits, next) = (self.cold[word], self.cold.get(word + 1).unwrap_or(&0));
                self.cold[word] = bits & before | bits >> 1 & !before | next << 63;
                before = 0;
            }
        }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.iter().map(|model| model.opinion).chain(self.details.iter().flat_map(Detail::values))
    }

    /// Notes where each warm one is.
    #[inline]
    pub fn hint(&self, hints: &Hints) {
        self.each_warm(|position, model| hints.of(model.id).set(position as u32));
    }

    #[inline(always)]
    pub fn find(&self, id: Id, hints: &Hints) -> Option<&Model> {
        match self.list.get(hints.of(id).get() as usize) {
            Some(model) if model.id == id => Some(model),
            _ => self.list.get(self.search(id, hints).ok()?),
        }
    }

    /// Where an entity's model is, or else where it would go.
    #[inline(always)]
    pub fn position(&self, id: Id, hints: &Hints) -> Result<usize, usize> {
        let hint = hints.of(id).get() as usize;
        match self.list.get(hint) {
            Some(model) if model.id == id => Ok(hint),
            _ => self.search(id, hints),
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
        list.reserve_exact(list.len() / 8 + 4);
    }
    list.insert(position, item);
}

fn remove<T>(list: &mut Vec<T>, positions: &[usize]) {
    if positions.len() <= 4 && !list.is_empty() {
        return positions.iter().rev().for_each(|&position| drop(list.remove(position)));
    }
    let (mut doomed, mut all) = (positions.iter().copied().peekable(), 0..);
    list.retain(|_| all.next().and_then(|position| doomed.next_if_eq(&position)).is_none());
}
