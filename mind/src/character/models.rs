//! What a character believes about other entities, which need not be the truth.

use std::cell::Cell;

use pathema_grammar::play::{Assign, Function, Index};
use pathema_protocol::{Time, seconds};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::attributes::{assigned, kept_in_range, within};
use super::feelings::FAINTEST;
use crate::compile::Opinion;
use crate::reason::Change;
use crate::thought::Thought;
use crate::value::{Id, TOLERANCE, Value};
use crate::world::{Entity, Shown};

/// After its starting value and range, an opinion keeps its half-life.
pub(crate) const HALF_LIFE: usize = 3;

/// Where the models of a few entities were last found. Each is checked before it is trusted.
pub(crate) struct Hints([Cell<u32>; 64]);

impl Default for Hints {
    fn default() -> Self {
        Self([const { Cell::new(0) }; 64])
    }
}

impl Hints {
    #[inline(always)]
    pub fn of(&self, id: Id) -> &Cell<u32> {
        &self.0[id.slot() % self.0.len()]
    }
}

/// One character's picture of one entity.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Model {
    pub id: Id,
    /// When it was last seen or named.
    pub time: Time,
    /// Twice the cycle of that, and 1 more if it was seen.
    pub recency: u64,
    pub area: Value,
    pub impact: f64,
    /// Its appeal, and the version of the facts from which that was worked out.
    pub appeal: f64,
    pub appraised: u32,
    /// Its visible attributes when it was last seen.
    pub shown: Shown,
    /// Opinions, and whatever the mind has put in place of what was shown.
    pub notes: SmallVec<[Note; 1]>,
    /// A stranger can have an impact without being known.
    pub known: bool,
    /// Whether a `knows` trait gave it.
    pub given: bool,
    /// Whether it holds an opinion that does not fade, and is not at its starting value.
    pub is_firm: bool,
}

/// An attribute that exists only in a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Note {
    name: Index,
    sort: Sort,
    value: Value,
    since: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Sort {
    /// It stands in for an attribute, until that is seen.
    Guess,
    /// An opinion that does not fade, and is at its starting value.
    Opinion,
    /// One that does not fade, and is not.
    FirmOpinion,
    FadingOpinion,
}

/// Whether an opinion stands apart from its starting value.
fn stands_apart(opinion: Value, start: Value) -> bool {
    let apart = (opinion.float() - start.float()).abs();
    if apart.is_nan() { opinion != start } else { apart >= FAINTEST - TOLERANCE }
}

impl Model {
    pub fn new(id: Id, time: Time, cycle: u64) -> Self {
        let (shown, notes) = <_>::default();
        Self {
            id,
            time,
            recency: 2 * cycle,
            area: Value::NONE,
            impact: 0.0,
            appeal: 0.0,
            appraised: 0,
            shown,
            notes,
            known: false,
            given: false,
            is_firm: false,
        }
    }

    /// Inserts one, growing the list by less than a `Vec` would, since every character has one.
    pub fn insert(models: &mut Vec<Self>, position: usize, model: Self) {
        if models.len() == models.capacity() {
            models.reserve_exact(models.len() / 8 + 2);
        }
        models.insert(position, model);
    }

    /// Copies what can be seen of the entity now.
    #[inline(always)]
    pub fn copy(&mut self, entity: &Entity, time: Time, cycle: u64) {
        (self.time, self.recency, self.known) = (time, 2 * cycle + 1, true);
        self.area = Id::declared(entity.area).into();
        if !self.shown.is(&entity.shown) {
            self.shown = entity.shown.clone();
        }
        let is_outdated = |note: &Note| {
            note.sort == Sort::Guess
                && (note.name == Shown::HOLDER || entity.shown.get(note.name).is_some())
        };
        if self.notes.iter().any(is_outdated) {
            self.notes.retain(|note| !is_outdated(note));
        }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.shown.values().chain(self.notes.iter().map(|note| note.value))
    }

    fn note(&self, name: Index) -> Option<&Note> {
        self.notes.iter().find(|note| note.name == name)
    }
}

impl Thought<'_> {
    #[inline]
    pub fn model(&self, id: Id) -> Option<&Model> {
        self.model_position(id).ok().map(|position| &self.me.models[position])
    }

    #[inline(always)]
    fn model_position(&self, id: Id) -> Result<usize, usize> {
        let (models, hint) = (&self.me.models, self.desk.hints.of(id));
        if models.get(hint.get() as usize).is_some_and(|model| model.id == id) {
            return Ok(hint.get() as usize);
        }
        models
            .binary_search_by_key(&id, |model| model.id)
            .inspect(|&position| hint.set(position as u32))
    }

    /// The model of an entity, which is begun if there is none.
    pub fn model_mut(&mut self, id: Id) -> &mut Model {
        let position = self.model_position(id).unwrap_or_else(|position| {
            Model::insert(
                &mut self.me.models,
                position,
                Model::new(id, self.world.now, self.me.cycles),
            );
            position
        });
        &mut self.me.models[position]
    }

    /// Makes an entity known without seeing it.
    pub fn hear_of(&mut self, id: Id) -> &mut Model {
        let (now, recency, is_other) =
            (self.world.now, 2 * self.me.cycles, id != self.id && !self.world.is_area(id));
        let model = self.model_mut(id);
        (model.time, model.recency, model.known) = (now, model.recency.max(recency), is_other);
        model
    }

    /// An attribute as the model has it.
    #[inline(always)]
    pub fn modelled(&self, id: Id, name: Index) -> Value {
        let note = self.model(id).and_then(|model| model.note(name));
        match note {
            Some(note) if note.sort == Sort::Opinion || note.sort == Sort::FirmOpinion => {
                note.value
            }
            _ => self.modelled_slowly(id, name, note),
        }
    }

    fn modelled_slowly(&self, id: Id, name: Index, note: Option<&Note>) -> Value {
        if let Some(opinion) = self.opinion_about(id, name) {
            return self.opinion_now(opinion, note);
        }
        let current = self
            .world
            .is_area(id)
            .then(|| self.world.entities[id.slot()].shown.get(name))
            .flatten();
        let value =
            current.or(note.map(|note| note.value)).or_else(|| self.model(id)?.shown.get(name));
        self.world.unless_gone(value.unwrap_or_default())
    }

    #[inline]
    fn opinion_about(&self, id: Id, name: Index) -> Option<&Opinion> {
        self.persona
            .opinions
            .get(name)
            .as_ref()
            .filter(|opinion| self.is_of(id.into(), opinion.about))
    }

    #[inline]
    fn opinion_now(&self, opinion: &Opinion, note: Option<&Note>) -> Value {
        let terms = &self.me.values[opinion.at as usize..];
        match note {
            Some(note) if opinion.fades && note.value.is_number() && terms[0].is_number() => {
                let left = super::feelings::share_left(
                    seconds(self.world.now - note.since),
                    terms[HALF_LIFE].float(),
                );
                Value::number(terms[0].float() + (note.value.float() - terms[0].float()) * left)
            }
            Some(note) => note.value,
            None => terms[0],
        }
    }

    /// Whether some opinion about an entity stands apart from its starting value.
    #[inline(always)]
    pub fn has_opinion(&self, model: &Model) -> bool {
        model.is_firm
            || model.notes.iter().any(|note| match note.sort {
                Sort::FadingOpinion => {
                    self.persona.opinions.get(note.name).as_ref().is_some_and(|opinion| {
                        stands_apart(
                            self.opinion_now(opinion, Some(note)),
                            self.me.values[opinion.at as usize],
                        )
                    })
                }
                _ => false,
            })
    }

    /// Sets an attribute in the model alone.
    pub fn imagine(&mut self, id: Id, name: Index, value: Value) {
        let (value, sort) = self.opinion_about(id, name).map_or((value, Sort::Guess), |opinion| {
            let terms = &self.me.values[opinion.at as usize..];
            let value = kept_in_range(value, terms);
            match (opinion.fades, stands_apart(value, terms[0])) {
                (true, _) => (value, Sort::FadingOpinion),
                (false, true) => (value, Sort::FirmOpinion),
                (false, false) => (value, Sort::Opinion),
            }
        });
        let note = Note { name, sort, value, since: self.world.now };
        let Some(model) = self.acquaint(id) else { return };
        match model.notes.iter_mut().find(|note| note.name == name) {
            Some(old) => *old = note,
            None => model.notes.push(note),
        }
        model.is_firm = model.notes.iter().any(|note| note.sort == Sort::FirmOpinion);
    }

    /// The model that a `set` changes. A stranger becomes known, and one who is gone does not.
    fn acquaint(&mut self, id: Id) -> Option<&mut Model> {
        match self.model_position(id) {
            Ok(position) if self.me.models[position].known => Some(&mut self.me.models[position]),
            _ if self.has_forgotten(id) => None,
            _ => {
                self.notice(Change::Acquaintance);
                Some(self.hear_of(id))
            }
        }
    }

    /// Whether an entity has been removed, and this character has already taken account of that.
    pub fn has_forgotten(&self, id: Id) -> bool {
        !self.world.is_present(id)
            && (self.me.removals == self.world.removals || self.world.entity(id).is_none())
    }

    /// `x.area`, `x.holder` or `x.impact`.
    pub fn universal(&self, whose: Value, which: Function) -> Value {
        let Some(id) = whose.entity() else { return Value::NONE };
        let truth = || self.world.entity(id).filter(|entity| entity.present);
        let is_certain = id == self.id || self.truth.is_some() || self.world.is_area(id);
        match which {
            Function::Area if is_certain => truth().map(|entity| Id::declared(entity.area)).into(),
            Function::Area => self.model(id).map_or(Value::NONE, |model| model.area),
            Function::Holder if is_certain => truth().and_then(|entity| entity.holder).into(),
            Function::Holder => self.modelled(id, Shown::HOLDER),
            _ => Value::number(self.model(id).map_or(0.0, |model| model.impact)),
        }
    }

    /// Sets one of those three in the model.
    pub fn imagine_universal(
        &mut self,
        whose: Value,
        which: Function,
        assign: Assign,
        value: Value,
    ) {
        let Some(id) = whose.entity() else { return };
        let value = assigned(self.universal(whose, which), assign, value);
        match (which, self.acquaint(id)) {
            (Function::Area, Some(model)) => model.area = value,
            (Function::Impact, Some(model)) => model.impact = within(value.or(0.0), -10.0, 10.0),
            _ => self.imagine(id, Shown::HOLDER, value),
        }
        self.notice(Change::Acquaintance);
    }
}
