//! What a search goes through: the seen, the known, facts and deeds.
//!
//! Each candidate comes with its rank among the others, which orders a rule's bindings.

use pathema_grammar::play::Index;
use smallvec::SmallVec;

use super::pattern::Pattern;
use super::search::Filter;
use super::sieve::Positions;
use crate::eval::{Context, EventPattern, Occurrence};
use crate::state::{Id, Value, few};

/// Most searches of a crowd end within so many candidates, and need no sieve.
const UNSIFTED: usize = 3;

/// Is called with each candidate's rank, and says whether to stop at that one.
pub(super) type Ranked<'f> = &'f mut dyn FnMut(&mut Context<'_>, Value) -> bool;

#[inline(always)]
fn passes(cx: &Context<'_>, value: Value, filter: Option<Filter>) -> bool {
    filter.is_none_or(|(name, limit)| limit.admits(cx.attribute(value, name).float()))
}

/// The position of the next of the seen that a search could want, from a position on.
#[inline(always)]
fn next_seen(
    cx: &Context<'_>,
    from: usize,
    end: usize,
    pattern: &Pattern,
    filter: Option<Filter>,
) -> Option<usize> {
    let mut seen = cx.scratch.seen[from..end].iter();
    let models = &cx.me.models;
    let hints = &cx.scratch.hints;
    let found = match filter {
        Some((name, limit)) if Some(name) == cx.compiled.chief_opinion => seen.position(|&id| {
            let opinion = models.find(id, hints).map(|model| model.opinion);
            limit.admits(opinion.unwrap_or_else(|| cx.modelled(id, name)).float())
                && pattern.admits_present(cx, id)
        }),
        _ => seen.position(|&id| pattern.admits_present(cx, id) && passes(cx, id.into(), filter)),
    };
    Some(from + found?)
}

/// An entity is its own rank.
#[inline(always)]
pub(super) fn each_seen(
    cx: &mut Context<'_>,
    pattern: &Pattern,
    filter: Option<Filter>,
    mut found: impl FnMut(&mut Context<'_>, Value) -> bool,
) -> bool {
    cx.look();
    if cx.scratch.is_in_crowd {
        return each_in_crowd(cx, pattern, filter, &mut found);
    } else if !pattern.may_admit(cx.scratch.seen_kinds) {
        return false;
    }
    let (mut from, end) = match pattern.key(cx) {
        Value::BLANK => (0, cx.scratch.seen.len()),
        key => {
            let position = key.entity().and_then(|id| cx.scratch.seen.binary_search(&id).ok());
            position.map_or((0, 0), |position| (position, position + 1))
        }
    };
    cx.budget -= (end - from) as i64;
    while let Some(position) = next_seen(cx, from, end, pattern, filter) {
        let seen = cx.scratch.seen[position].into();
        if pattern.binds(cx, seen) && cx.has_budget() && found(cx, seen) {
            return true;
        }
        from = position + 1;
    }
    false
}

/// Goes through those of the right kind in its area, along with those that it senses.
#[inline(never)]
fn each_in_crowd(
    cx: &mut Context<'_>,
    pattern: &Pattern,
    filter: Option<Filter>,
    found: Ranked<'_>,
) -> bool {
    let mut offer = |cx: &mut Context<'_>, id: Id| {
        cx.budget -= 1;
        let fits = id != cx.id && pattern.admits_present(cx, id) && passes(cx, id.into(), filter);
        fits && pattern.binds(cx, id.into()) && cx.has_budget() && found(cx, id.into())
    };
    let key = pattern.key(cx);
    if key != Value::BLANK {
        return key.entity().and_then(|id| cx.sighted(id)).is_some_and(|it| offer(cx, it.id));
    }
    let (crowd, mut here, mut afar) = (cx.world.members(cx.area(), pattern.class), 0, 0);
    if let Some((_, position)) = cx.scratch.drawn.filter(|it| Some(it.0) == pattern.variable()) {
        return offer(cx, crowd[position]);
    }
    let sieve = pattern.sieve.as_deref().and_then(|sieve| Some((sieve, sieve.files(cx)?)));
    let mut sifted = Positions::new();
    loop {
        if let Some((sieve, files)) =
            sieve.as_ref().filter(|_| (UNSIFTED..crowd.len()).contains(&here))
        {
            if sifted.last().is_none_or(|&last| last < here) {
                sifted = sieve.next(cx, files, here);
            }
            here = sifted.iter().copied().find(|&it| it >= here).unwrap_or(crowd.len());
        }
        let next = [crowd.get(here).copied(), cx.scratch.seen.get(afar).copied()];
        let Some(id) = next.into_iter().flatten().min().filter(|_| cx.has_budget()) else {
            return false;
        };
        here += usize::from(next[0] == Some(id));
        afar += usize::from(next[1] == Some(id));
        if offer(cx, id) {
            return true;
        }
    }
}

#[inline(never)]
pub(super) fn each_known(
    cx: &mut Context<'_>,
    pattern: &Pattern,
    areas: bool,
    found: Ranked<'_>,
) -> bool {
    let mut offer = |cx: &mut Context<'_>, id: Id| {
        cx.budget -= 1;
        pattern.accepts(cx, id.into()) && cx.has_budget() && found(cx, id.into())
    };
    let key = pattern.key(cx);
    if key != Value::BLANK {
        let known = key
            .entity()
            .filter(|&id| cx.world.is_area(id) || cx.model(id).is_some_and(|model| model.known));
        return known.is_some_and(|id| offer(cx, id));
    }
    let world = cx.world;
    if areas && world.areas_around(cx.area()).any(|area| offer(cx, Id::declared(area))) {
        return true;
    }
    let (may_be_cold, mut from) = (pattern.may_admit(cx.me.models.cold_kinds), 0);
    while let Some(next) = if may_be_cold { Some(from) } else { cx.me.models.next_warm(from) }
        && let Some(&model) = cx.me.models.list.get(next)
    {
        if model.known && offer(cx, model.id) {
            return true;
        }
        from = next + 1;
    }
    false
}

/// Calls `found` with the serial number and the row of each fact that matches. A filter is for a fact
/// of one value.
#[inline(always)]
pub(super) fn each_fact(
    cx: &mut Context<'_>,
    fact: Index,
    patterns: &[Pattern],
    filter: Option<Filter>,
    mut found: impl FnMut(&mut Context<'_>, Value, usize) -> bool,
) -> bool {
    let facts = &cx.me.facts;
    let Some(relation) = facts.find(fact).filter(|&relation| facts.rows(relation).len() > 0) else {
        return false;
    };
    let only = match patterns {
        [only] if only.is_open() && facts.rows(relation).is_dense() => only,
        _ => return each_keyed_fact(cx, relation, patterns, filter, found),
    };
    let mut from = 0;
    while let Some((row, [serial, value])) = (cx.me.facts.rows(relation))
        .next_single(from, |value| passes(cx, value, filter) && only.admits(cx, value))
    {
        cx.budget -= (row + 1 - from) as i64;
        if !cx.has_budget() {
            return false;
        } else if only.binds(cx, value) && found(cx, serial, row) {
            return true;
        }
        from = row + 1;
    }
    cx.budget -= (cx.me.facts.rows(relation).extent() - from) as i64;
    false
}

#[inline(never)]
fn each_keyed_fact(
    cx: &mut Context<'_>,
    relation: usize,
    patterns: &[Pattern],
    filter: Option<Filter>,
    mut found: impl FnMut(&mut Context<'_>, Value, usize) -> bool,
) -> bool {
    let keys = few(patterns.iter().map(|pattern| pattern.key(cx)));
    let keys = &keys[..];
    let mut cursor = cx.me.facts.relations[relation].1.search(keys);
    while let Some(row) = cx.me.facts.rows(relation).next(&mut cursor, keys, &mut cx.budget)
        && cx.has_budget()
    {
        let start = row * (patterns.len() + 1);
        let matches = patterns.iter().zip(start + 1..).all(|(pattern, cell)| {
            let value = cx.me.facts.rows(relation).cells[cell];
            pattern.accepts(cx, value) && passes(cx, value, filter)
        });
        if matches && found(cx, cx.me.facts.rows(relation).cells[start], row) {
            return true;
        }
    }
    false
}

/// One's own running directives; or another's, and what it has done since one's last cycle.
#[inline(never)]
pub(super) fn each_deed(cx: &mut Context<'_>, event: &EventPattern, found: Ranked<'_>) -> bool {
    cx.unsteady();
    let (world, action) = (cx.world, event.topic);
    let objects = cx.compiled.actions[action as usize].objects.len();
    let mut try_all = |cx: &mut Context<'_>, subject: Id, deeds: &[SmallVec<[Value; 2]>]| {
        let kinds = world.entities[subject.slot()].kinds;
        (u64::from(subject.serial()) << 32..).zip(deeds).any(|(rank, arguments)| {
            let deed = Occurrence::new(subject.into(), kinds, arguments, objects);
            cx.budget -= 1;
            event.arguments_match(cx, deed) && cx.has_budget() && found(cx, Value::from_bits(rank))
        })
    };
    if event.subject.key(cx) == cx.id.into() {
        let running = cx.me.running.iter().filter(|running| running.action == action);
        let deeds: SmallVec<[_; 2]> = running.map(|running| running.arguments.clone()).collect();
        return event.subject.accepts(cx, cx.id.into()) && try_all(cx, cx.id, &deeds);
    }
    each_seen(cx, &event.subject, None, |cx, seen| {
        let other = &world.entities[seen.entity().unwrap_or_default().slot()];
        let from = if cx.in_cycle { cx.me.perceived } else { u64::MAX };
        let done = world.log.chain(other.last_event, from).filter(|(_, done)| done.topic == action);
        let mut deeds: SmallVec<[_; 2]> = done.map(|(_, done)| done.arguments.clone()).collect();
        deeds.reverse();
        deeds.extend(
            other.doing.iter().filter(|doing| doing.0 == action).map(|doing| doing.1.clone()),
        );
        try_all(cx, other.id, &deeds)
    })
}
