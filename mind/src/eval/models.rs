//! Whom a character knows.

use super::Context;
use crate::state::{Detail, Entity, Id, Model};

/// Inserts an item, growing the list by less than a `Vec` would, since every character has one.
fn insert<T>(list: &mut Vec<T>, position: usize, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact((list.len() / 8 + 4).max(16_usize.saturating_sub(list.len())));
    }
    list.insert(position, item);
}

impl Context<'_> {
    #[inline(always)]
    pub fn model(&self, id: Id) -> Option<&Model> {
        self.me.models.find(id, &self.scratch.hints)
    }

    /// Where an entity's model is, or else where it would go.
    #[inline(always)]
    pub fn model_position(&self, id: Id) -> Result<usize, usize> {
        let hint = self.scratch.hints.of(id).get() as usize;
        match self.me.models.list.get(hint) {
            Some(model) if model.id == id => Ok(hint),
            _ => self.me.models.search(id, &self.scratch.hints),
        }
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
    let model = Model {
        id,
        time: cx.world.now,
        opinion: cx.first_opinion(id),
        recency: cx.seen_now() - 1,
        attitude: Model::UNAPPRAISED,
        known: false,
        ties: 0,
    };
    insert(&mut cx.me.models.list, position, model);
    if cx.persona.keeps_details {
        insert(&mut cx.me.models.details, position, Detail::default());
    }
    cx.scratch.hints.of(id).set(position as u32);
    position
}

/// Makes known all that it sees, and leaves a good hint for every model.
#[inline]
pub(crate) fn know_the_seen(cx: &mut Context<'_>) {
    let time = cx.world.now;
    let recency = cx.seen_now();
    let before = cx.me.models.list.len();
    cx.me.models.hint(&cx.scratch.hints);
    let (mut next, mut shift) = (0, 0);
    loop {
        // Both lists are in cast order, so each new model shifts all that are still to come.
        let (list, hints) = (&mut cx.me.models.list[..], &cx.scratch.hints);
        let stranger = cx.scratch.seen[next..].iter().position(|&id| {
            match list.get_mut(hints.of(id).get() as usize + shift) {
                Some(model) if model.id == id => {
                    model.note_seen(time, recency);
                    false
                }
                _ => true,
            }
        });
        let Some(stranger) = stranger else { break };
        let position = model_for(cx, cx.scratch.seen[next + stranger]);
        cx.me.models.list[position].note_seen(time, recency);
        next += stranger + 1;
        shift = cx.me.models.list.len() - before;
    }
    if shift > 0 {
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
