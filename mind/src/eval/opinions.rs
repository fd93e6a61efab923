//! Reads and changes what a character believes about another.

use std::hint::select_unpredictable;

use pathema_grammar::play::{Assign, Function, Index};
use pathema_protocol::{Time, seconds};

use super::attributes::assigned;
use super::compile::Opinion;
use super::fading::share_left;
use super::{Context, HIGH, hear_of, kept_in_range, model_for, within};
use crate::state::{
    Dependency, Detail, Entity, FAINTEST, Id, Model, Note, Shown, Sort, TOLERANCE, Value,
};

/// After its starting value and range, an opinion keeps its half-life.
pub(crate) const HALF_LIFE: usize = 3;

/// An impact stays within this, either way.
const GREATEST_IMPACT: f64 = 10.0;

/// Whether an opinion stands apart from its starting value.
#[inline]
fn stands_apart(opinion: Value, start: Value) -> bool {
    let apart = (opinion.float() - start.float()).abs();
    if apart.is_nan() { opinion != start } else { apart >= FAINTEST - TOLERANCE }
}

impl<'a> Context<'a> {
    #[inline]
    fn detail(&self, id: Id) -> Option<&Detail> {
        self.me.models.details.get(self.model_position(id).ok()?)
    }

    /// One that it sees and keeps no picture of, since that would be just what it shows.
    fn in_plain_sight(&self, id: Id) -> Option<&'a Entity> {
        let is_pictured = |it: &&Entity| {
            self.persona.keeps_details && self.persona.noticed.includes(self.compiled, it)
        };
        self.sighted(id).filter(|it| self.in_cycle || !is_pictured(it))
    }

    /// Where one was and how it looked, if it was in the same crowd at the character's last cycle.
    fn in_company(&self, id: Id) -> Option<(Index, &Shown)> {
        let company = self.me.company.as_ref().filter(|_| !self.has_forgotten(id))?;
        Some((company.area, company.get(id)?))
    }

    /// An attribute as the model has it.
    #[inline(always)]
    pub fn modelled(&self, id: Id, name: Index) -> Value {
        if Some(name) != self.compiled.chief_opinion {
            return self.noted(id, name);
        }
        self.model(id).map_or_else(|| self.first_opinion(id), |model| model.opinion)
    }

    /// The chief opinion about an entity, until it is set.
    #[inline(never)]
    pub fn first_opinion(&self, id: Id) -> Value {
        let opinion = self.compiled.chief_opinion.and_then(|name| self.opinion_about(id, name));
        opinion.map_or(Value::NONE, |opinion| self.me.values[opinion.at as usize])
    }

    fn noted(&self, id: Id, name: Index) -> Value {
        let detail = self.detail(id);
        let note = detail.and_then(|detail| detail.notes.iter().find(|note| note.name == name));
        if let Some(opinion) = self.opinion_about(id, name) {
            return self.opinion_now(opinion, note);
        }
        let is_area = self.world.is_area(id)
            && (id.slot() == self.area() as usize
                || self.compiled.play.local.binary_search(&name).is_err());
        let current = is_area.then(|| self.world.entities[id.slot()].shown.get(name)).flatten();
        let unmodelled = || {
            let seen = self.in_plain_sight(id).map(|it| &it.shown);
            seen.or_else(|| Some(self.in_company(id)?.1))
        };
        let shown = || detail.map(|it| &it.shown).or_else(unmodelled);
        let value = current.or(note.map(|note| note.value)).or_else(|| shown()?.get(name));
        self.world.unless_gone(value.unwrap_or_default())
    }

    #[inline(always)]
    fn opinion_about(&self, id: Id, name: Index) -> Option<&'a Opinion> {
        let opinion = self.persona.opinions.get(name).as_ref();
        opinion.filter(|opinion| self.is_of(id.into(), opinion.about))
    }

    #[inline]
    fn opinion_now(&self, opinion: &Opinion, note: Option<&Note>) -> Value {
        let terms = &self.me.values[opinion.at as usize..];
        match note {
            Some(note) if opinion.fades && note.value.is_number() && terms[0].is_number() => {
                self.unsteady();
                let left =
                    share_left(seconds(self.world.now - note.since), terms[HALF_LIFE].float());
                Value::number(terms[0].float() + (note.value.float() - terms[0].float()) * left)
            }
            Some(note) => note.value,
            None => terms[0],
        }
    }

    /// An attribute, as it last saw it with some others there.
    pub fn witnessed(&self, others: &[Value], whose: Value, name: Index) -> Option<Value> {
        let (whose, mut witnesses) = (whose.entity()?, smallvec::SmallVec::<[Id; 4]>::new());
        for other in others.iter().filter(|&&it| it != self.id.into()) {
            witnesses.push(other.entity()?);
        }
        let mut scenes =
            self.me.scenes().rev().filter(|it| it.was_seen_by(witnesses.iter().copied()));
        scenes.find_map(|it| it.get(whose, name)).map(|it| self.world.unless_gone(it))
    }

    /// Whether a model is beyond the reach of `memory`.
    #[inline(always)]
    pub fn is_unforgettable(&self, model: &Model, detail: Option<&Detail>) -> bool {
        if model.ties != Model::FADING_OPINION {
            return model.ties != 0;
        }
        detail.into_iter().flat_map(|detail| &detail.notes).any(|note| {
            let opinion = self.persona.opinions.get(note.name).as_ref();
            opinion.filter(|_| note.sort == Sort::FadingOpinion).is_some_and(|opinion| {
                let start = self.me.values[opinion.at as usize];
                stands_apart(self.opinion_now(opinion, Some(note)), start)
            })
        })
    }

    /// `x.area`, `x.holder` or `x.impact`.
    pub fn universal(&self, whose: Value, which: Function) -> Value {
        let Some(id) = whose.entity() else { return Value::NONE };
        let truth = || self.world.present(id);
        let is_certain = id == self.id || self.truth.is_some() || self.world.is_area(id);
        match which {
            Function::Area if is_certain => truth().map(|entity| Id::declared(entity.area)).into(),
            Function::Area => match self.detail(id) {
                Some(detail) => detail.area,
                None => {
                    let seen = self.in_plain_sight(id).map(|entity| entity.area);
                    seen.or_else(|| Some(self.in_company(id)?.0)).map(Id::declared).into()
                }
            },
            Function::Holder if is_certain => truth().and_then(|entity| entity.holder).into(),
            Function::Holder => self.noted(id, Shown::HOLDER),
            _ => Value::number(self.detail(id).map_or(0.0, |detail| detail.impact)),
        }
    }
}

/// Changes an attribute in the model alone.
#[inline(always)]
pub(crate) fn imagine(cx: &mut Context<'_>, id: Id, name: Index, assign: Assign, value: Value) {
    let Some(position) = acquaint(cx, id) else { return };
    if Some(name) != cx.compiled.chief_opinion {
        return write_note(cx, position, name, assign, value);
    }
    cx.me.facts.note(Dependency::Attribute(name), &[id.into()]);
    let (opinion, models) = (cx.opinion_about(id, name), &mut cx.me.models);
    let model = &mut models.list[position];
    model.opinion = assigned(model.opinion, assign, value);
    if let Some(terms) = opinion.map(|opinion| &cx.me.values[opinion.at as usize..][..=HIGH]) {
        model.opinion = kept_in_range(model.opinion, terms);
        let is_firm = stands_apart(model.opinion, terms[0]);
        model.tie(Model::CHIEF_OPINION, is_firm);
        cx.has_tied |= is_firm;
        models.oldest = models.oldest.min(select_unpredictable(is_firm, Time::MAX, model.time));
    }
}

#[inline(never)]
fn write_note(cx: &mut Context<'_>, position: usize, name: Index, assign: Assign, value: Value) {
    let Model { id, time, .. } = cx.me.models.list[position];
    let value =
        if assign == Assign::Set { value } else { assigned(cx.noted(id, name), assign, value) };
    let (value, sort) = cx.opinion_about(id, name).map_or((value, Sort::Guess), |opinion| {
        let terms = &cx.me.values[opinion.at as usize..];
        let value = kept_in_range(value, terms);
        match (opinion.fades, stands_apart(value, terms[0])) {
            (true, _) => (value, Sort::FadingOpinion),
            (false, true) => (value, Sort::FirmOpinion),
            (false, false) => (value, Sort::Opinion),
        }
    });
    let note = Note { name, sort, value, since: cx.world.now };
    cx.me.models.oldest = cx.me.models.oldest.min(time);
    let Some(Detail { notes, .. }) = cx.me.models.details.get_mut(position) else { return };
    match notes.iter_mut().find(|old| old.name == note.name) {
        Some(old) => *old = note,
        None => {
            notes.reserve_exact(1);
            notes.push(note);
        }
    }
    let model = &mut cx.me.models.list[position];
    let has = |sort| notes.iter().any(|note| note.sort == sort);
    model.tie(Model::FIRM_OPINION, has(Sort::FirmOpinion));
    model.tie(Model::FADING_OPINION, has(Sort::FadingOpinion));
    cx.has_tied |= model.ties != 0;
}

/// The model that a `set` changes. A stranger becomes known, and one who is gone does not.
#[inline(always)]
fn acquaint(cx: &mut Context<'_>, id: Id) -> Option<usize> {
    match cx.model_position(id) {
        Ok(position) if cx.me.models.list[position].known => {
            cx.me.models.warm(position);
            Some(position)
        }
        _ if cx.has_forgotten(id) => None,
        _ => {
            cx.notice(Dependency::Acquaintance, &[]);
            Some(hear_of(cx, id))
        }
    }
}

/// Fills in a model from one in another play, whose names and values have to be translated.
pub(crate) fn inherit_detail(
    cx: &mut Context<'_>,
    position: usize,
    old: &Detail,
    name: impl Fn(Index) -> Option<Index>,
    value: impl Fn(Value) -> Value,
) {
    let id = cx.me.models.list[position].id;
    let name = |old: Index| {
        if old == Shown::HOLDER { Some(old) } else { name(old) }
    };
    for (note, name) in old.notes.iter().filter_map(|note| Some((note, name(note.name)?))) {
        imagine(cx, id, name, Assign::Set, value(note.value));
        let Some(detail) = cx.me.models.details.get_mut(position) else { continue };
        if let Some(new) = detail.notes.iter_mut().find(|new| new.name == name) {
            new.since = note.since;
        }
    }
    let Some(new) = cx.me.models.details.get_mut(position) else { return };
    let mut shown =
        Vec::from_iter(old.shown.iter().filter_map(|(old, seen)| Some((name(old)?, value(seen)))));
    shown.sort_unstable();
    new.area = value(old.area);
    new.impact = old.impact;
    new.shown = Shown::of(shown.into_iter());
}

/// Adds to the impact of an entity.
pub(crate) fn add_impact(cx: &mut Context<'_>, id: Id, intensity: f64) {
    let position = model_for(cx, id);
    if let Some(Detail { impact, .. }) = cx.me.models.details.get_mut(position) {
        *impact = within(*impact + intensity, -GREATEST_IMPACT, GREATEST_IMPACT);
    }
}

/// Sets one of those three in the model.
pub(crate) fn imagine_universal(
    cx: &mut Context<'_>,
    whose: Value,
    which: Function,
    assign: Assign,
    value: Value,
) {
    let Some(id) = whose.entity() else { return };
    let value = assigned(cx.universal(whose, which), assign, value);
    let detail = acquaint(cx, id).and_then(|position| cx.me.models.details.get_mut(position));
    match (which, detail) {
        (Function::Area, Some(detail)) => detail.area = value,
        (Function::Impact, Some(detail)) => {
            detail.impact = within(value.or(0.0), -GREATEST_IMPACT, GREATEST_IMPACT)
        }
        _ => imagine(cx, id, Shown::HOLDER, Assign::Set, value),
    }
    cx.notice(Dependency::Acquaintance, &[]);
}
