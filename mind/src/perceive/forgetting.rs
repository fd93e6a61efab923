//! What a character forgets: models beyond the reach of its `memory`, and whatever has been removed.

use std::hint::select_unpredictable;

use pathema_protocol::Time;
use smallvec::SmallVec;

use crate::eval::{Context, hearsay};
use crate::state::{Dependency, Model};

/// Positions among the models, in order.
type Positions = SmallVec<[usize; 8]>;

/// Drops the models that are too old, and then the least recent of those that are too many.
#[inline(never)]
pub(super) fn drop_old_models(cx: &mut Context<'_>) {
    let Some((count, time)) = &cx.persona.memory else { return };
    let oldest = (**time).as_ref().map_or(0, |time| cx.world.now.saturating_sub(time.time(cx)));
    let models = &cx.me.models;
    if models.oldest < oldest {
        let (mut doomed, mut left) = (Positions::new(), cx.world.now);
        models.each_warm(|position, model| {
            let time = select_unpredictable(model.is_firm(), Time::MAX, model.time);
            if time < oldest && !cx.is_unforgettable(model, models.details.get(position)) {
                doomed.push(position);
            } else {
                left = left.min(time);
            }
        });
        cx.me.models.oldest = left;
        drop_models(cx, &doomed);
    }
    if cx.me.models.list.len() > *count {
        keep_the_latest(cx, *count);
    }
}

fn keep_the_latest(cx: &mut Context<'_>, count: usize) {
    let (models, seen_now, mut loose) = (&cx.me.models, cx.seen_now(), Vec::new());
    models.each_warm(|position, model| {
        if !cx.is_unforgettable(model, models.details.get(position)) {
            loose.push((seen_now.wrapping_sub(model.recency), position));
        }
    });
    let mut ages = Vec::from_iter(loose.iter().filter(|it| models.list[it.1].known));
    if ages.len() > count {
        let first_out = *ages.select_nth_unstable(count).1;
        let doomed = loose.iter().filter(|&age| age >= first_out && age.0 > 0);
        drop_models(cx, &Positions::from_iter(doomed.map(|age| age.1)));
    }
}

#[inline]
fn drop_models(cx: &mut Context<'_>, doomed: &[usize]) {
    if doomed.is_empty() {
        return;
    }
    cx.unsteady();
    if let Some(chief) = cx.compiled.chief_opinion.filter(|_| cx.me.facts.matched.is_some()) {
        for &position in doomed {
            let Model { id, opinion, .. } = cx.me.models.list[position];
            if opinion != cx.first_opinion(id) {
                cx.me.facts.note(Dependency::Attribute(chief), &[id.into()]);
            }
        }
    }
    cx.me.models.remove(doomed);
    cx.me.models.hint(&cx.scratch.hints);
}

/// Forgets the entities that have been removed, the facts that name them, and its claims on
/// them. Says whether any had.
#[inline]
pub(crate) fn forget_the_removed(cx: &mut Context<'_>) -> bool {
    let removals = cx.world.removals - std::mem::replace(&mut cx.me.removals, cx.world.removals);
    if removals > 0 {
        forget_the_latest(cx, removals as usize);
    }
    removals > 0
}

#[cold]
fn forget_the_latest(cx: &mut Context<'_>, removals: usize) {
    let world = cx.world;
    hearsay::keep_what_names_the_removed(cx);
    let known = cx.me.facts.count + cx.me.models.list.len();
    let listed = world.latest_removed.len().checked_sub(removals);
    let mut doomed = Positions::new();
    // It goes through the removed or through all that it knows, whichever is less work.
    if let Some(first) = listed.filter(|_| 16 * removals < known) {
        for &id in world.latest_removed.range(first..) {
            doomed.extend(cx.model_position(id));
            cx.me.facts.remove_naming(id.into());
        }
        doomed.sort_unstable();
    } else {
        let models = cx.me.models.iter().enumerate();
        doomed.extend(models.filter(|it| !world.is_present(it.1.id)).map(|it| it.0));
        cx.me.facts.retain(|value| world.unless_gone(value) == value);
    }
    drop_models(cx, &doomed);
    if !cx.compiled.weighed.is_empty() {
        hearsay::weigh_afresh(cx);
    }
    for scene in cx.me.recollection.iter_mut().flat_map(|it| &mut it.scenes) {
        scene.witnesses.retain(|&id| world.is_present(id));
        scene.values.retain(|it| world.is_present(it.0));
    }
    cx.unsteady();
    cx.me.claims.retain(|claim| world.is_present(claim.seat));
    if let Some(vision) = &mut cx.me.vision {
        vision.seen.retain(|&id| world.is_present(id));
    }
}
