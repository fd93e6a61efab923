//! The fourth phase: goals take turns, by priority, at the character's resources.

pub(crate) mod directives;
mod held_events;
mod hold;
pub(crate) mod plan;
pub(crate) mod seats;
pub(crate) mod speech;

use smallvec::SmallVec;

use crate::eval::{Choice, Context, Role as GoalRole};
use crate::react::{settle_goals, weigh_shifted};
use crate::reason::Agendas;
use crate::state::{Claim, Holder, TOLERANCE};
use directives::issue;
pub(crate) use directives::{
    arguments, cancel, cancel_where, find_objects, new_directive, send_again, take_turn,
};
use held_events::drop_old_events;
pub(crate) use hold::hold_back;
use plan::follow_plan;
pub(crate) use seats::hold_seat;

/// So many goals are put in order as they come, and more are sorted.
const FEW_TURNS: usize = 8;

/// The nearest whole number. Unlike `round`, it needs no call on any processor.
fn rounded(number: f64) -> f64 {
    // So large a float has no room for a fraction, whichever sign is added to it.
    const WHOLE: f64 = (3_u64 << 51) as f64;
    number + WHOLE - WHOLE
}

/// The resources that have been taken so far in this cycle.
#[derive(Default)]
struct Taken {
    /// By directives and plans, with the goal that holds each set.
    held: SmallVec<[(usize, u64); 6]>,
    /// All of those together.
    all_held: u64,
    /// By a `uses` clause.
    reserved: SmallVec<[(usize, u64); 2]>,
}

/// Gives each active goal its turn to issue directives. Whatever a plan changes is reasoned about
/// at once, and the turns then begin again. That ends, since a step only goes back once in a
/// cycle, and a goal that has ended does not start again in it.
pub(crate) fn act(cx: &mut Context<'_>, agendas: &mut Agendas) {
    if cx.me.backlog.is_some() {
        catch_up(cx, agendas);
    }
    take_all_turns(cx, agendas);
    drop_old_events(cx);
}

#[inline(always)]
fn take_all_turns(cx: &mut Context<'_>, agendas: &mut Agendas) {
    while !take_turns(cx) {
        agendas.reason(cx);
    }
}

/// After a long doze, lets each plan go on to its next action before any is begun. The goals that
/// end on the way did so long ago, and may start again.
#[cold]
fn catch_up(cx: &mut Context<'_>, agendas: &mut Agendas) {
    if cx.me.backlog.as_ref().is_some_and(|backlog| backlog.is_stale) {
        take_all_turns(cx, agendas);
        cx.me.goals.iter_mut().for_each(|goal| goal.ended_in = 0);
        settle_goals(cx, false);
    }
    cx.me.backlog = None;
}

/// Says whether every goal had its turn, and none upset the others.
fn take_turns(cx: &mut Context<'_>) -> bool {
    cx.is_unsettled = false;
    let_go_for_ended_goals(cx);
    for &position in &cx.persona.restarting {
        cx.me.goals[position].has_restarted = false;
    }
    let (mut taken, issued) = (Taken::default(), cx.me.issued);
    for position in turns(cx) {
        if !cx.me.goals[position].active {
            continue;
        }
        let role = cx.attend_to(position);
        let lost = if cx.me.speaker.is_some() { hold_back(cx, position) } else { Some(0) };
        let Some(denied) = lost.map(|lost| lost | denied(cx, position, &taken)) else { continue };
        if role.goal.uses != 0 {
            let own = role.goal.uses & !denied;
            for (_, resources) in &mut taken.reserved {
                *resources &= !own;
            }
            taken.reserved.push((position, own));
        }
        let held = match &role.goal.plan {
            Some(plan) => follow_plan(cx, role, plan, denied),
            None if cx.me.backlog.is_some() => 0,
            None => choose_actions(cx, role, denied),
        };
        taken.held.push((position, held));
        taken.all_held |= held;
        if !cx.me.goals[position].active {
            let_go_for_ended_goals(cx);
            weigh_shifted(cx);
            cx.is_unsettled = true;
        }
        if cx.is_unsettled {
            return false;
        }
    }
    // A goal that is under way has an earlier turn next time.
    if taken.held.len() > 1 && cx.me.issued != issued {
        cx.unsteady();
    }
    true
}

/// The active goals, in the order of their turns.
fn turns(cx: &mut Context<'_>) -> impl Iterator<Item = usize> + use<> {
    let mut turns = SmallVec::<[(f64, bool, usize); FEW_TURNS]>::new();
    let steady_until = cx.steady_until.get();
    for &position in &cx.persona.activators_first {
        let state = &cx.me.goals[position];
        if !state.active {
            continue;
        }
        let is_under_way = state.plan.is_some()
            || cx.me.running.iter().any(|running| running.goal == Some(position as u32));
        let inherited =
            state.activator.map_or(0.0, |activator| cx.me.goals[activator as usize].priority);
        let stated = cx.attend_to(position).goal.priority.as_ref();
        let priority = stated.map_or(inherited, |priority| priority.get(cx).or(f64::MIN));
        cx.me.goals[position].priority = priority;
        // Priorities that are equal as the language counts it must sort as equal.
        let turn = (-rounded(priority / TOLERANCE), !is_under_way, position);
        turns.push(turn);
        let mut place = turns.len() - 1;
        while place > 0 && turn < turns[place - 1] && turns.len() <= FEW_TURNS {
            turns.swap(place - 1, place);
            place -= 1;
        }
    }
    if turns.len() == 1 && cx.persona.has_pure_priorities && cx.me.speaker.is_none() {
        // With no rival, it cannot matter what a priority reads.
        cx.steady_until.set(steady_until);
    } else if turns.spilled() {
        turns.sort_unstable_by(|one, other| {
            one.partial_cmp(other).unwrap_or(std::cmp::Ordering::Equal)
        });
    }
    turns.into_iter().map(|turn| turn.2)
}

/// The resources that a goal cannot have.
#[inline(always)]
fn denied(cx: &Context<'_>, position: usize, taken: &Taken) -> u64 {
    if taken.reserved.is_empty() && !cx.compiled.has_uninterruptible {
        return taken.all_held;
    }
    let others = cx.me.running.iter().filter(|running| running.goal != Some(position as u32));
    let unbreakable = others
        .map(|running| &cx.compiled.actions[running.action as usize])
        .filter(|action| action.uninterruptible);
    let reserved = taken.reserved.iter().filter(|(holder, _)| !activates(cx, *holder, position));
    unbreakable
        .map(|action| action.uses)
        .chain(reserved.map(|taken| taken.1))
        .fold(taken.all_held, |all, some| all | some)
}

/// Whether one goal activates another, at any depth.
pub(crate) fn activates(cx: &Context<'_>, ancestor: usize, goal: usize) -> bool {
    let mut found = SmallVec::<[usize; 8]>::from_slice(&[goal]);
    let mut next = 0;
    while let Some(&goal) = found.get(next) {
        for &activator in &cx.persona.goals[goal].activators {
            if !found.contains(&activator) {
                found.push(activator);
            }
        }
        next += 1;
    }
    found.contains(&ancestor)
}

/// The turn of a goal with `do` lines. Gives the resources that it then holds.
fn choose_actions(cx: &mut Context<'_>, role: &GoalRole, denied: u64) -> u64 {
    if let Some(held) = held_by_directives(cx) {
        if held & denied != 0 || (role.goal.restarts.is_some() && has_better_choice(cx, role)) {
            cancel_where(cx, |cx, running| running.goal == Some(cx.goal as u32));
        }
        if let Some(held) = held_by_directives(cx) {
            return held;
        }
    }
    for act in role.goal.acts.iter().filter(|act| act.uses & denied == 0) {
        let chosen = act.choice.make(cx, |cx, found| {
            act.when.search(cx, |cx| find_objects(cx, &act.calls) && found(cx))
        });
        if chosen && (matches!(act.choice, Choice::First) || find_objects(cx, &act.calls)) {
            issue(cx, &act.calls, act.uses);
            return act.uses;
        }
    }
    0
}

/// Whether the `do` line that is running would now `prefer` other objects, by the goal's margin.
#[inline(never)]
fn has_better_choice(cx: &mut Context<'_>, role: &GoalRole) -> bool {
    let own =
        Vec::from_iter(cx.me.running.iter().filter(|it| it.goal == Some(cx.goal as u32)).cloned());
    let margin = role.goal.restarts.as_ref().map_or(0.0, |it| it.get(cx).or(0.0));
    let (mut present, mut best) = (f64::INFINITY, f64::INFINITY);
    for act in
        role.goal.acts.iter().filter(|act| {
            own.iter().all(|it| act.calls.iter().any(|call| call.action == it.action))
        })
    {
        let Choice::Lowest(rank, _) = &act.choice else { continue };
        act.when.search(cx, |cx| {
            if find_objects(cx, &act.calls) {
                let mut objects = &cx.scratch.objects[..];
                let is_same = act.calls.iter().all(|call| {
                    let wanted = objects.split_off(..call.objects.len()).unwrap_or_default();
                    own.iter()
                        .all(|it| it.action != call.action || it.arguments.starts_with(wanted))
                });
                let least = if is_same { &mut present } else { &mut best };
                *least = least.min(rank.get(cx).or(f64::INFINITY));
            }
            false
        });
        break;
    }
    best < present - margin - TOLERANCE
}

/// The resources of the present goal's directives, if it has any running.
fn held_by_directives(cx: &Context<'_>) -> Option<u64> {
    let own = cx.me.running.iter().filter(|running| running.goal == Some(cx.goal as u32));
    own.map(|running| cx.compiled.actions[running.action as usize].uses)
        .reduce(|all, some| all | some)
}

/// Cancels the directives, and frees the seats, of goals that have ended.
#[inline]
fn let_go_for_ended_goals(cx: &mut Context<'_>) {
    if cx.me.running.is_empty() && cx.me.claims.is_empty() {
        return;
    }
    let has_ended = |cx: &Context<'_>, goal: Option<u32>| {
        goal.is_some_and(|goal| cx.me.goals[goal as usize].lets_go())
    };
    cancel_where(cx, |cx, running| has_ended(cx, running.goal));
    for position in 0..cx.me.running.len() {
        let id = cx.me.running[position].id;
        let goal = cx.me.running[position].goal;
        if has_ended(cx, goal) {
            cx.me.running[position].goal = None;
            let claims =
                cx.me.claims.iter().filter(|claim| goal.map(Holder::Goal) == Some(claim.holder));
            let inherited = Vec::from_iter(
                claims.map(|claim| Claim { seat: claim.seat, holder: Holder::Directive(id) }),
            );
            cx.me.claims.extend(inherited);
        }
    }
    let goals = std::mem::take(&mut cx.me.goals);
    cx.me.release(
        cx.id,
        cx.world,
        |claim| matches!(claim.holder, Holder::Goal(goal) if goals[goal as usize].lets_go()),
    );
    cx.me.goals = goals;
}
