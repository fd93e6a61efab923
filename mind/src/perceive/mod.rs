//! The first phase: visibility, interest, the model and memory.

mod awaited;
pub(crate) mod forgetting;
mod noticing;
mod witnessing;

use std::hint::select_unpredictable;

use pathema_grammar::play::{Assign, Index};

use crate::eval::{Context, Cue, KeptEvent, hear_of, imagine, know_the_seen};
use crate::state::{CROWD, Detail, Facet, Id, Model, NO_EVENT, Value};
use awaited::hold_for_plans;
use forgetting::drop_old_models;
pub(crate) use forgetting::forget_the_removed;
use noticing::{change_company, notice_the_seen};

/// Perceives. Unless a cycle is `due` in any case, only a kept event brings one, and this says
/// whether there is to be one.
pub(crate) fn perceive(cx: &mut Context<'_>, due: bool) -> bool {
    keep_events(cx);
    if !due && cx.scratch.kept.is_empty() {
        cx.me.screened = (cx.world.log.end(), cx.area());
        return false;
    }
    cx.me.cycles += 1;
    while let Some(topic) = cx.me.goal_events.pop() {
        let kept = KeptEvent { topic, number: NO_EVENT };
        if is_of_interest(cx, kept) {
            cx.scratch.kept.insert(0, kept);
        }
    }
    cx.scratch.topics =
        cx.scratch.kept.iter().fold(0, |topics, kept| topics | 1 << (kept.topic % 64));
    if cx.persona.awaits {
        hold_for_plans(cx);
    }
    if cx.persona.keeps_models {
        update_models(cx);
        drop_old_models(cx);
    } else if !cx.persona.attitudes.is_empty() {
        notice_the_seen(cx);
    }
    if !cx.persona.witnessed.is_empty() {
        witnessing::witness(cx);
    }
    true
}

/// An opinion has taken someone out of the count of its `memory`, so it notices another in their place.
#[inline(always)]
pub(crate) fn refill_memory(cx: &mut Context<'_>) {
    let persona = cx.persona;
    if std::mem::take(&mut cx.has_tied) && persona.memory.is_some() && !persona.noticed.is_everyone
    {
        notice_the_seen(cx);
        know_the_seen(cx);
    }
}

/// Leaves in `scratch.kept` the events that reach the character and interest it.
fn keep_events(cx: &mut Context<'_>) {
    let (world, area, from) = (cx.world, cx.area(), cx.me.perceived);
    let (log, (screened, screened_in)) = (&world.log, cx.me.screened);
    cx.scratch.kept.clear();
    if log.end() == from || !cx.persona.is_interested {
        return;
    }
    let by_area = cx.me.vision.is_none();
    let is_here = |number: u64| {
        let areas = || log.get(number).and_then(|event| event.areas);
        by_area && areas().is_some_and(|areas| areas.contains(&area))
    };
    let deeds = |id: Id| {
        log.chain(world.entities[id.slot()].last_event, from.max(screened))
            .map(|(number, _)| number)
    };
    let mut afar = std::mem::take(&mut cx.scratch.afar);
    afar.clear();
    for &number in log.since(None, from.max(screened)) {
        afar.push(number);
    }
    if let Some(backlog) = &mut cx.me.backlog {
        afar.append(&mut backlog.events);
    }
    for number in deeds(cx.id).filter(|&number| !is_here(number)) {
        afar.push(number);
    }
    if !cx.persona.senses.is_empty() {
        cx.look();
        afar.extend(
            cx.scratch.sensed.iter().flat_map(|&id| deeds(id)).filter(|&number| !is_here(number)),
        );
    }
    let here = match &mut cx.me.vision {
        Some(vision) => {
            afar.append(&mut vision.witnessed);
            &[]
        }
        None => log.since(Some(area), if screened_in == area { from.max(screened) } else { from }),
    };
    let is_filed =
        here.len() > CROWD + 4 * cx.persona.cues.len() && look_up_events(cx, here[0], &mut afar);
    let here = if is_filed { &[] } else { here };
    if !afar.is_empty() {
        afar.extend_from_slice(here);
        afar.sort_unstable();
        afar.dedup();
    }
    keep_those_of_interest(cx, if afar.is_empty() { here } else { &afar });
    cx.scratch.afar = afar;
}

/// Adds those of its area's events, from a number on, that could be of interest. Says whether it could.
#[inline(never)]
fn look_up_events(cx: &Context<'_>, from: u64, found: &mut Vec<u64>) -> bool {
    let Some(lists) = cx.world.log.by_facet(cx.area()) else { return false };
    for &(topic, cue) in &cx.persona.cues {
        let facet = match cue {
            Cue::BySelf => Facet::Subject(cx.id),
            Cue::AtSelf => Facet::Object(cx.id),
            Cue::Of(facet) => facet,
        };
        let list = lists.get(&(topic, facet)).map_or(&[][..], |list| list);
        found.extend(&list[list.partition_point(|&number| number < from)..]);
    }
    true
}

#[inline(never)]
fn keep_those_of_interest(cx: &mut Context<'_>, numbers: &[u64]) {
    let (events, first) = cx.world.log.held();
    let interests = &cx.persona.interests;
    let me = Value::from(cx.id);
    for numbers in numbers.chunks(u64::BITS as usize) {
        // Which are kept cannot be foreseen, so they are first picked out with no branch.
        let mut picked = numbers.iter().rev().fold(0_u64, |picked, number| {
            let is_picked = events.get(number.wrapping_sub(first) as usize).is_some_and(|event| {
                let [anyone, at_self, by_self] = interests.get(event.topic).kinds;
                let kinds = anyone
                    | select_unpredictable(event.first == me, at_self, 0)
                    | select_unpredictable(event.subject == me, by_self, 0);
                kinds & event.kinds != 0
            });
            picked << 1 | u64::from(is_picked)
        });
        while picked != 0 {
            let number = numbers[picked.trailing_zeros() as usize];
            let topic = events[(number - first) as usize].topic;
            cx.scratch.kept.push(KeptEvent { topic, number });
            picked &= picked - 1;
        }
    }
    if cx.persona.has_subtle_interests {
        let mut kept = std::mem::take(&mut cx.scratch.kept);
        kept.retain(|&kept| !interests.get(kept.topic).is_subtle || is_of_interest(cx, kept));
        cx.scratch.kept = kept;
    }
}

#[inline(never)]
fn is_of_interest(cx: &mut Context<'_>, kept: KeptEvent) -> bool {
    let interest = cx.persona.interests.get(kept.topic);
    let event = kept.occurrence(cx.world, cx.id);
    interest.patterns.iter().any(|pattern| pattern.matches(cx, event))
        && !interest.ignores.iter().any(|ignored| ignored.answers(cx, event))
}

#[inline(never)]
fn update_models(cx: &mut Context<'_>) {
    if cx.persona.noticed_in_crowd.is_some() {
        change_company(cx);
    }
    notice_the_seen(cx);
    know_the_seen(cx);
    if cx.persona.keeps_details {
        copy_details(cx);
        if !cx.compiled.play.local.is_empty() {
            witnessing::note_the_area(cx);
        }
    }
    let (world, area) = (cx.world, cx.area());
    for position in 0..cx.scratch.kept.len() {
        let Some(event) = world.log.get(cx.scratch.kept[position].number) else { continue };
        note_named(cx, event.subject, area);
        if event.objects > 0 {
            for &object in &event.arguments[..event.objects as usize] {
                note_named(cx, object, area);
            }
        }
    }
}

#[inline(never)]
fn copy_details(cx: &mut Context<'_>) {
    let here = Value::from(Id::declared(cx.area()));
    let seen_now = cx.seen_now();
    let models = &mut cx.me.models;
    let copy =
        |model: &Model, detail: &mut Detail| detail.copy(&cx.world.entities[model.id.slot()]);
    if cx.persona.sight.is_some() {
        for &id in &cx.scratch.noticed {
            let Ok(at) = models.position(id, &cx.scratch.hints) else { continue };
            copy(&models.list[at], &mut models.details[at]);
        }
    } else {
        for (model, detail) in models.list.iter().zip(&mut models.details) {
            if model.recency == seen_now {
                copy(model, detail);
            } else if detail.area == here {
                detail.area = Value::NONE;
            }
        }
    }
    if !cx.persona.percepts.is_empty() {
        for position in 0..cx.scratch.noticed.len() {
            apply_percepts(cx, cx.scratch.noticed[position]);
        }
    }
}

/// Makes known an entity that an event names, if it is not here to be seen.
#[inline(always)]
fn note_named(cx: &mut Context<'_>, named: Value, area: Index) {
    let Some(id) = named.entity() else { return };
    let is_here = cx.world.entity(id).is_some_and(|entity| entity.present & (entity.area == area));
    if !is_here || cx.me.vision.is_some() {
        note_unseen(cx, id);
    }
}

#[inline(never)]
fn note_unseen(cx: &mut Context<'_>, id: Id) {
    if id != cx.id && !cx.world.is_area(id) && !cx.has_forgotten(id) {
        hear_of(cx, id);
    }
}

fn apply_percepts(cx: &mut Context<'_>, id: Id) {
    for percept in &cx.persona.percepts {
        if percept.whom.matches(cx, id.into()) && percept.when.holds(cx) {
            for (name, value) in &percept.attributes {
                let value = value.get(cx);
                imagine(cx, id, *name, Assign::Set, value);
            }
        }
    }
}
