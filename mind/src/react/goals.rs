//! The goal graph: which goals are active, and how an ending travels along the links.

use pathema_protocol::{GoalChange, Happened};

use super::prospects::{launch_ending, weigh, weigh_prospects};
use crate::eval::{Context, Link, Observed, Role as GoalRole, apply};
use crate::state::Value;

/// Far more than can matter to a likelihood, and little enough that a sum of shifts stays finite.
const LARGEST_SHIFT: f64 = 1e6;

/// Ends and starts goals until nothing changes. `on` triggers count if `events` do, and then
/// only in the first pass.
pub(crate) fn settle_goals(cx: &mut Context<'_>, mut events: bool) {
    let persona = cx.persona;
    events &= !cx.scratch.kept.is_empty();
    loop {
        let mut changed = false;
        for position in 0..persona.goals.len() {
            changed |= cx.me.goals[position].active && try_to_end(cx, position, events);
        }
        for &position in &persona.activators_first {
            changed |= might_start(cx, position, events) && try_to_start(cx, position, events);
        }
        if !changed {
            break;
        }
        events = false;
    }
    weigh_prospects(cx);
}

/// Keeps the values of the present goal's variables.
pub(crate) fn keep_variables(cx: &mut Context<'_>, role: &GoalRole) {
    for (offset, &variable) in role.goal.variables.iter().enumerate() {
        cx.me.kept[role.kept_at + offset] = cx.scratch.variables[variable as usize];
    }
}

#[inline]
fn try_to_end(cx: &mut Context<'_>, position: usize, events: bool) -> bool {
    let goal = &*cx.attend_to(position).goal;
    let change = if goal.succeed.iter().any(|trigger| trigger.holds(cx, events)) {
        GoalChange::Succeeded
    } else if goal.fail.iter().any(|trigger| trigger.holds(cx, events)) {
        GoalChange::Failed
    } else if !goal.lasts.holds(cx) {
        GoalChange::Stopped
    } else {
        return false;
    };
    end_goal(cx, position, change);
    true
}

/// Rules out at a glance most of the goals that cannot start.
#[inline(always)]
fn might_start(cx: &Context<'_>, position: usize, events: bool) -> bool {
    let goal = &*cx.persona.goals[position].goal;
    !cx.me.goals[position].active
        && goal.start_topics.is_none_or(|topics| events && topics & cx.scratch.topics != 0)
        && goal.start_limit.is_none_or(|(name, limit)| {
            let number = cx.persona.slots.get(name).plain_number(cx.me, cx.world);
            number.is_none_or(|number| limit.admits(number))
        })
}

#[inline(never)]
fn try_to_start(cx: &mut Context<'_>, position: usize, events: bool) -> bool {
    let role = &cx.persona.goals[position];
    let state = &cx.me.goals[position];
    if state.ended_in == cx.me.cycles || cx.world.now < state.ready {
        cx.unsteady_from(state.ready);
        return false;
    }
    if role.activators.is_empty() {
        return finds_binding(cx, position, events) && start_goal(cx, position, None);
    }
    !(role.goal.unconditional && state.spent)
        && role.activators.iter().any(|&activator| {
            cx.me.goals[activator].active && {
                cx.attend_to(activator);
                finds_binding(cx, position, events) && start_goal(cx, position, Some(activator))
            }
        })
}

/// Whether a goal can start. If so, the binding that it starts with is left bound.
#[inline]
fn finds_binding(cx: &mut Context<'_>, position: usize, events: bool) -> bool {
    let goal = &*cx.persona.goals[position].goal;
    cx.goal = position;
    goal.starts.iter().any(|start| {
        (events || start.trigger.on.is_none())
            && start.every.as_ref().is_none_or(|(period, is_random)| {
                let drawn = cx.me.goals[position].period;
                let period = if *is_random && drawn.is_number() { drawn } else { period.get(cx) };
                cx.me.goals[position].period = period;
                let due =
                    cx.me.goals[position].since + pathema_protocol::milliseconds(period.float());
                if cx.world.now < due {
                    cx.unsteady_from(due);
                }
                period.is_number() && cx.world.now >= due
            })
            && start.choice.make(cx, |cx, found| {
                start.trigger.search(cx, events, |cx| {
                    !goal.succeed.iter().any(|trigger| trigger.holds(cx, false)) && found(cx)
                })
            })
    })
}

pub(super) fn start_goal(cx: &mut Context<'_>, position: usize, activator: Option<usize>) -> bool {
    let role = &cx.persona.goals[position];
    // Its plan's variables may still hold what another goal left in them.
    for &variable in &role.goal.variables[role.goal.bound_at_start..] {
        cx.scratch.variables[variable as usize] = Value::NONE;
    }
    keep_variables(cx, role);
    let state = &mut cx.me.goals[position];
    state.active = true;
    state.spent = true;
    state.was_likely = false;
    state.was_unlikely = false;
    state.since = cx.world.now;
    state.shift = 0.0;
    state.period = Value::NONE;
    state.activator = activator.map(|activator| activator as u32);
    for (link, other) in role.links() {
        if matches!(link, Link::Activates) {
            cx.me.goals[other].spent = false;
        }
    }
    announce(cx, role, GoalChange::Started);
    weigh(cx, position, true);
    true
}

/// Ends a goal, and all that its links end with it.
pub(crate) fn end_goal(cx: &mut Context<'_>, position: usize, change: GoalChange) {
    let role = cx.attend_to(position);
    // From here a link cannot end it again, though `elapsed` can still be read.
    cx.me.goals[position].ended_in = cx.me.cycles;
    announce(cx, role, change);
    launch_ending(cx, position, change);
    if !role.linked.is_empty() {
        cx.with_stack(|cx| follow_links(cx, position, change));
    }
    if !role.goal.finally.is_empty() {
        let causes = cx.causes(role);
        for effect in &role.goal.finally {
            apply(cx, effect, &causes);
        }
    }
    let cooldown = role.goal.cooldown.as_ref().map_or(0, |cooldown| cooldown.time(cx));
    let state = &mut cx.me.goals[position];
    state.active = false;
    state.since = cx.world.now;
    state.ready = cx.world.now + cooldown;
    state.plan = None;
    state.likelihood = 1.0;
}

fn follow_links(cx: &mut Context<'_>, position: usize, change: GoalChange) {
    let role = &cx.persona.goals[position];
    let outcomes = role.links().filter(|link| !matches!(link.0, Link::Deactivates));
    let stops = role.links().filter(|link| matches!(link.0, Link::Deactivates));
    for (link, other) in outcomes.chain(stops) {
        if !cx.me.goals[other].active || cx.me.goals[other].ended_in == cx.me.cycles {
            continue;
        }
        match (link, change) {
            (Link::Necessary, GoalChange::Failed) | (Link::Sufficient, GoalChange::Succeeded) => {
                end_goal(cx, other, change)
            }
            (Link::Deactivates, _) => end_goal(cx, other, GoalChange::Stopped),
            (Link::Shifts(by), GoalChange::Succeeded) => {
                cx.me.goals[other].shift += by.get(cx).or(0.0).clamp(-LARGEST_SHIFT, LARGEST_SHIFT)
            }
            _ => {}
        }
        cx.attend_to(position);
    }
}

fn announce(cx: &mut Context<'_>, role: &GoalRole, change: GoalChange) {
    cx.unsteady();
    cx.observe(|_| Observed::Goal(change));
    cx.me.goal_events.extend(role.events.get(change as usize).copied().flatten());
    cx.trace(|cx, who| Happened::Goal {
        who,
        goal: cx.compiled.play.goals[role.goal.name as usize].clone(),
        change,
    });
}
