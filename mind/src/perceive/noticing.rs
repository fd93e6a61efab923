//! Picks out those of the seen whom a character has a picture of, or feelings about.

use pathema_grammar::play::Class;

use crate::eval::{Context, model_for};
use crate::state::Id;

/// Entities and areas.
const SMALL_CAST: usize = 100;

/// Leaves them in `scratch.noticed`, in cast order.
///
/// `memory` counts everyone, so as many others as it holds are noticed too. Those are the first in cast
/// order, since the rest would be dropped before them.
#[inline]
pub(super) fn notice_the_seen(cx: &mut Context<'_>) {
    cx.look();
    let mut noticed = std::mem::take(&mut cx.scratch.noticed);
    noticed.clear();
    if is_everyone_noticed(cx) && !cx.scratch.is_in_crowd {
        noticed.extend_from_slice(&cx.scratch.seen);
    } else {
        notice_some(cx, &mut noticed);
    }
    cx.scratch.noticed = noticed;
}

/// In a small cast it costs little, and the control room and an edit of the play may ask about anyone.
/// A test shows that it makes no difference.
#[inline(always)]
fn is_everyone_noticed(cx: &Context<'_>) -> bool {
    is_in_small_cast(cx) || (cx.persona.noticed.is_everyone && cx.me.company.is_none())
}

#[inline(always)]
fn is_in_small_cast(cx: &Context<'_>) -> bool {
    cx.world.entities.len() <= SMALL_CAST && !cx.compiled.is_tested
}

/// Takes the record of the crowd that it is in, and makes a model of each who was in its last and is not.
#[inline(never)]
pub(super) fn change_company(cx: &mut Context<'_>) {
    cx.look();
    let is_wanted = cx.scratch.is_in_crowd && !is_in_small_cast(cx);
    let company = is_wanted.then(|| cx.world.company(cx.area()));
    let gone = cx.me.company.as_ref().map(|old| old.gone_from(company.as_deref()));
    for id in gone.unwrap_or_default() {
        let entity = cx.world.present(id).filter(|_| id != cx.id);
        if entity.is_some_and(|it| cx.persona.noticed.includes(cx.compiled, it)) {
            model_for(cx, id);
        }
    }
    cx.me.company = company;
}

#[inline(never)]
fn notice_some(cx: &Context<'_>, noticed: &mut Vec<Id>) {
    let (world, wanted) = (cx.world, &cx.persona.noticed);
    let memory = cx.persona.memory.as_ref().filter(|_| cx.persona.keeps_models);
    let room = memory.map_or(0, |memory| memory.0);
    let is_wanted = |id: Id| {
        is_everyone_noticed(cx) || wanted.includes(cx.compiled, &world.entities[id.slot()])
    };
    let wanted =
        cx.persona.noticed_in_crowd.as_ref().filter(|_| cx.me.company.is_some()).unwrap_or(wanted);
    let is_counted = |id: Id| cx.model(id).is_none_or(|model| model.ties == 0);
    let mut left = room;
    noticed.extend(cx.scratch.seen.iter().filter(|&&id| {
        let is_other = !is_wanted(id);
        let fills = is_other && left > 0 && is_counted(id);
        left -= usize::from(fills);
        !is_other || fills || cx.model(id).is_some()
    }));
    if !cx.scratch.is_in_crowd {
        return;
    }
    let crowd = world.members(cx.area(), Class::Any);
    if is_everyone_noticed(cx) {
        noticed.extend(crowd);
    } else {
        noticed.extend(wanted.groups.iter().flat_map(|&it| world.of_group(cx.area(), it)));
        let pictured = cx.me.models.iter().map(|model| &model.id);
        noticed
            .extend(wanted.entities.iter().chain(pictured).filter(|&&id| cx.sighted(id).is_some()));
        noticed.extend(crowd.iter().filter(|&&id| id != cx.id && is_counted(id)).take(room));
    }
    noticed.retain(|&id| id != cx.id);
    noticed.sort();
    noticed.dedup();
}
