//! What a character forgets: models beyond the reach of its `memory`, and whatever has been removed.

use std::hint::select_unpredictable;

use pathema_protocol::Time;

use crate::eval::Context;
use crate::state::Model;

/// Drops the models that are too old, and then the least recent of those that are too many.
#[inline(never)]
pub(super) fn drop_old_models(cx: &mut Context<'_>) {
    let Some((count, time)) = &cx.persona.memory else { return };
    let oldest = (**time).as_ref().map_or(0, |time| cx.world.now.saturating_sub(time.time(cx)));
    let known = cx.me.models.list.len();
    let is_stale = cx.me.models.oldest < oldest;
    if known == cx.scratch.seen.len() || (known <= *count && !is_stale) {
        return;
    }
    let seen_now = cx.seen_now();
    let mut models = std::mem::take(&mut cx.me.models);
    models.retain(|model, detail| cx.is_unforgettable(model, detail) | (model.time >= oldest));
    if models.list.len() > *count {
        let age = |model: &Model| (seen_now.wrapping_sub(model.recency), model.id);
        let counted = models.iter().enumerate().filter(|&(position, model)| {
            model.known && !cx.is_unforgettable(model, models.details.get(position))
        });
        let mut ages = Vec::from_iter(counted.map(|(_, model)| age(model)));
        if ages.len() > *count {
            let first_out = *ages.select_nth_unstable(*count).1;
            models.retain(|model, detail| {
                age(model) < first_out
                    || model.recency == seen_now
                    || cx.is_unforgettable(model, detail)
            });
        }
    }
    if models.list.len() < known {
        models.hint(&cx.scratch.hints);
    }
    let is_loose = |model: &Model| model.ties & !Model::FADING_OPINION == 0;
    let times =
        models.iter().map(|model| select_unpredictable(is_loose(model), model.time, Time::MAX));
    models.oldest = times.fold(cx.world.now, Time::min);
    cx.me.models = models;
}

/// Forgets the entities that have been removed, the facts that name them, and its claims on
/// them. Says whether any had.
pub(crate) fn forget_the_removed(cx: &mut Context<'_>) -> bool {
    let world = cx.world;
    if cx.me.removals == world.removals {
        return false;
    }
    cx.me.removals = world.removals;
    cx.me.models.retain(|model, _| world.is_present(model.id));
    cx.me.facts.retain(|value| world.unless_gone(value) == value);
    cx.me.claims.retain(|claim| world.is_present(claim.seat));
    if let Some(vision) = &mut cx.me.vision {
        vision.seen.retain(|&id| world.is_present(id));
    }
    true
}
