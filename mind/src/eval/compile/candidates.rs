//! What a search goes through: the seen, the known, facts and deeds.

use pathema_grammar::play::Index;
use smallvec::SmallVec;

use super::pattern::Pattern;
use super::search::{Filter, Found};
use crate::eval::{Condition, Context, EventPattern, Occurrence};
use crate::state::{Id, Value};

/// Goes on with one candidate. Its rank among the others orders a rule's bindings.
#[inline(always)]
fn offer(
    cx: &mut Context<'_>,
    rank: impl FnOnce(&Context<'_>) -> u64,
    found: impl FnOnce(&mut Context<'_>) -> bool,
) -> bool {
    cx.budget -= 1;
    let is_ranking = cx.scratch.firing.is_ranking;
    if is_ranking {
        let rank = rank(cx);
        cx.scratch.firing.ranks.push(rank);
    }
    let stopped = cx.budget >= 0 && found(cx);
    if is_ranking {
        cx.scratch.firing.ranks.pop();
    }
    stopped
}

#[inline(always)]
fn passes(cx: &Context<'_>, value: Value, filter: Option<Filter>) -> bool {
    filter.is_none_or(|(name, limit)| limit.admits(cx.attribute(value, name).float()))
}

#[inline(never)]
pub(super) fn each_branch(cx: &mut Context<'_>, branches: &[Condition], found: Found<'_>) -> bool {
    (0..)
        .zip(branches)
        .any(|(rank, branch)| offer(cx, |_| rank, |cx| branch.search(cx, &mut *found)))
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

#[inline(always)]
pub(super) fn each_seen(
    cx: &mut Context<'_>,
    pattern: &Pattern,
    filter: Option<Filter>,
    mut found: impl FnMut(&mut Context<'_>, Id) -> bool,
) -> bool {
    cx.look();
    if !pattern.may_admit(cx.scratch.seen_kinds) {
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
    while let Some(position) = next_seen(cx, from, end, pattern, filter).filter(|_| cx.budget >= 0)
    {
        let id = cx.scratch.seen[position];
        if pattern.binds(cx, id.into()) && offer(cx, |_| id.serial().into(), |cx| found(cx, id)) {
            return true;
        }
        from = position + 1;
    }
    false
}

#[inline(never)]
pub(super) fn each_known(
    cx: &mut Context<'_>,
    pattern: &Pattern,
    areas: bool,
    found: Found<'_>,
) -> bool {
    let mut offer = |cx: &mut Context<'_>, id: Id| {
        pattern.accepts(cx, id.into()) && offer(cx, |_| id.serial().into(), |cx| found(cx))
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
    let mut from = 0;
    while let Some(skipped) = cx.me.models.list[from..]
        .iter()
        .position(|model| pattern.admits(cx, model.id.into()) && model.known)
    {
        if offer(cx, cx.me.models.list[from + skipped].id) {
            return true;
        }
        from += skipped + 1;
    }
    false
}

/// Calls `found` with the row of each fact that matches. A filter is for a fact of one value.
#[inline(always)]
pub(super) fn each_fact(
    cx: &mut Context<'_>,
    fact: Index,
    patterns: &[Pattern],
    filter: Option<Filter>,
    mut found: impl FnMut(&mut Context<'_>, usize) -> bool,
) -> bool {
    let facts = &cx.me.facts;
    let Some(relation) = facts.find(fact).filter(|&relation| facts.rows(relation).len() > 0) else {
        return false;
    };
    let only = match patterns {
        [only] if only.is_open(cx) => only,
        _ => return each_keyed_fact(cx, relation, patterns, filter, &mut found),
    };
    cx.budget -= facts.rows(relation).len() as i64;
    let mut from = 0;
    while let Some((row, value)) = cx
        .me
        .facts
        .rows(relation)
        .next_single(from, |value| passes(cx, value, filter) && only.admits(cx, value))
    {
        let age = |cx: &Context<'_>| cx.me.facts.rows(relation).age(row);
        if only.binds(cx, value) && offer(cx, age, |cx| found(cx, row)) {
            return true;
        }
        from = row + 1;
    }
    false
}

#[inline(never)]
fn each_keyed_fact(
    cx: &mut Context<'_>,
    relation: usize,
    patterns: &[Pattern],
    filter: Option<Filter>,
    found: &mut dyn FnMut(&mut Context<'_>, usize) -> bool,
) -> bool {
    let keys: SmallVec<[Value; 4]> = patterns.iter().map(|pattern| pattern.key(cx)).collect();
    let keys = if keys.iter().all(|&key| key == Value::BLANK) { &[] } else { &keys[..] };
    let mut cursor = cx.me.facts.rows(relation).search(keys);
    while let Some(row) = cx
        .me
        .facts
        .rows(relation)
        .next(&mut cursor, keys, &mut cx.budget)
        .filter(|_| cx.budget >= 0)
    {
        let matches = patterns.iter().enumerate().all(|(column, pattern)| {
            let value =
                cx.me.facts.rows(relation).get(row).map_or(Value::NONE, |values| values[column]);
            pattern.accepts(cx, value) && passes(cx, value, filter)
        });
        let age = |cx: &Context<'_>| cx.me.facts.rows(relation).age(row);
        if matches && offer(cx, age, |cx| found(cx, row)) {
            return true;
        }
    }
    false
}

/// One's own running directives; or another's, and what it has done since one's last cycle.
#[inline(never)]
pub(super) fn each_deed(cx: &mut Context<'_>, event: &EventPattern, found: Found<'_>) -> bool {
    let (world, action) = (cx.world, event.topic);
    let objects = cx.compiled.actions[action as usize].objects.len();
    let mut try_all = |cx: &mut Context<'_>, subject: Id, deeds: &[SmallVec<[Value; 2]>]| {
        let kinds = world.entities[subject.slot()].kinds;
        (0..).zip(deeds).any(|(rank, arguments)| {
            let deed = Occurrence::new(subject.into(), kinds, arguments, objects);
            event.arguments_match(cx, deed) && offer(cx, |_| rank, |cx| found(cx))
        })
    };
    if event.subject.key(cx) == cx.id.into() {
        let running = cx.me.running.iter().filter(|running| running.action == action);
        let deeds: SmallVec<[_; 2]> = running.map(|running| running.arguments.clone()).collect();
        return event.subject.accepts(cx, cx.id.into()) && try_all(cx, cx.id, &deeds);
    }
    each_seen(cx, &event.subject, None, |cx, id| {
        let other = &world.entities[id.slot()];
        let from = if cx.in_cycle { cx.me.perceived } else { u64::MAX };
        let done = world.log.chain(other.last_event, from).filter(|(_, done)| done.topic == action);
        let mut deeds: SmallVec<[_; 2]> = done.map(|(_, done)| done.arguments.clone()).collect();
        deeds.reverse();
        deeds.extend(
            other.doing.iter().filter(|doing| doing.0 == action).map(|doing| doing.1.clone()),
        );
        try_all(cx, id, &deeds)
    })
}
