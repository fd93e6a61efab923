//! Whom a character knows.

use super::Context;
use crate::state::{Detail, Entity, Id, Model};

impl Context<'_> {
    #[inline(always)]
    pub fn model(&self, id: Id) -> Option<&Model> {
        self.me.models.find(id, &self.scratch.hints)
    }

    /// Where an entity's model is, or else where it would go.
    #[inline(always)]
    pub fn model_position(&self, id: Id) -> Result<usize, usize> {
        self.me.models.position(id, &self.scratch.hints)
    }

    /// The recency of what it sees in this cycle.
    #[inline(always)]
    pub fn seen_now(&self) -> u32 {
        (2 * self.me.cycles + 1) as u32
    }

    /// Whether an entity has been removed, and this character has already taken account of that.
    pub fn has_forgotten(&self, id: Id) -> bool {
        !self.world.is_present(id)
            && (self.me.removals == self.world.removals || self.world.entity(id).is_none())
    }
}

/// The position of an entity's model, which is begun if there is none.
#[inline]
pub(crate) fn model_for(cx: &mut Context<'_>, id: Id) -> usize {
    cx.model_position(id).unwrap_or_else(|position| begin_model(cx, id, position))
}

#[inline(never)]
fn begin_model(cx: &mut Context<'_>, id: Id, position: usize) -> usize {
    let mut model = Model::new(id, cx.world.now, cx.first_opinion(id), cx.seen_now() - 1);
    let mut detail = cx.persona.keeps_details.then(Detail::default);
    let has_passed_over =
        cx.in_cycle && (!cx.persona.noticed.is_everyone || cx.me.company.is_some());
    if let Some(entity) = has_passed_over.then(|| cx.sighted(id)).flatten() {
        model.note_seen(cx.world.now, cx.seen_now());
        detail.iter_mut().for_each(|detail| detail.copy(entity));
    } else if let Some(detail) = detail.as_mut().filter(|_| id != cx.id) {
        cx.me.recall(&mut model, detail);
    }
    cx.me.models.insert(position, model, detail);
    cx.scratch.hints.of(id).set(position as u32);
    position
}

/// Makes known all that it notices, and leaves a good hint for every warm model.
#[inline]
pub(crate) fn know_the_seen(cx: &mut Context<'_>) {
    let (world, recency) = (cx.world, cx.seen_now());
    let before = cx.me.models.list.len();
    cx.me.models.hint(&cx.scratch.hints);
    for next in 0..cx.scratch.noticed.len() {
        let id = cx.scratch.noticed[next];
        // Both lists are in cast order, so each new model shifts all that are still to come.
        let hint = cx.scratch.hints.of(id).get() as usize + cx.me.models.list.len() - before;
        let is_there = cx.me.models.list.get(hint).is_some_and(|model| model.id == id);
        let position = if is_there { hint } else { model_for(cx, id) };
        cx.me.models.list[position].note_seen(world.now, recency);
        cx.me.models.warm(position);
    }
    // Cooling takes a pass of its own, which is worth making only now and then.
    if cx.me.cycles.is_multiple_of(4) {
        let forgets = cx.persona.memory.is_some();
        let is_cold = |it: &Model| (it.recency != recency) & (it.is_firm() | !forgets);
        cx.me.models.cool(is_cold, |id| world.entities[id.slot()].kinds);
    }
    if cx.me.models.list.len() > before {
        cx.me.models.hint(&cx.scratch.hints);
    }
}

/// Makes an entity known without seeing it. Gives the position of its model.
pub(crate) fn hear_of(cx: &mut Context<'_>, id: Id) -> usize {
    let (now, seen_now) = (cx.world.now, cx.seen_now());
    let position = model_for(cx, id);
    let is_other = id != cx.id && !cx.world.is_area(id);
    let model = &mut cx.me.models.list[position];
    let recency = seen_now - u32::from(model.recency != seen_now);
    model.time = now;
    model.recency = recency;
    model.known = is_other;
    position
}

/// Gives it a model for good, as a `knows` trait does.
pub(crate) fn know_for_good(cx: &mut Context<'_>, entity: &Entity) {
    let position = hear_of(cx, entity.id);
    cx.me.models.list[position].tie(Model::GIVEN, true);
    if let Some(detail) = cx.me.models.details.get_mut(position) {
        detail.copy(entity);
    }
}
