//! Starts an active goal again, for a new event or a better choice.

use pathema_protocol::GoalChange;

use super::goals::{end_goal, settle_goals, start_goal};
use crate::eval::{Choice, Context};
use crate::state::TOLERANCE;

/// Settles the goals, and then tries those that were active both before and after.
#[inline(never)]
pub(super) fn settle_and_restart(cx: &mut Context<'_>) {
    let active =
        Vec::from_iter(cx.persona.restarting.iter().copied().filter(|&it| cx.me.goals[it].active));
    settle_goals(cx, true);
    for position in active {
        if cx.me.goals[position].active {
            try_to_restart(cx, position);
        }
    }
}

fn try_to_restart(cx: &mut Context<'_>, position: usize) {
    let goal = &*cx.persona.goals[position].goal;
    let Some(margin) = &goal.restarts else { return };
    for start in &goal.starts {
        cx.attend_to(position);
        let bar = match (&start.trigger.on, &start.choice) {
            (Some(_), _) => None,
            (None, Choice::Lowest(rank, _)) => {
                Some((rank, rank.get(cx).or(f64::INFINITY) - margin.get(cx).or(0.0) - TOLERANCE))
            }
            _ => continue,
        };
        if start.choice.make(cx, |cx, found| start.trigger.search(cx, true, found))
            && bar.is_none_or(|(rank, bar)| rank.float(cx) < bar)
        {
            let (binding, activator) =
                (cx.binding(&goal.variables), cx.me.goals[position].activator);
            end_goal(cx, position, GoalChange::Stopped);
            cx.goal = position;
            cx.rebind(&goal.variables, &binding);
            start_goal(cx, position, activator.map(|it| it as usize));
            (cx.me.goals[position].ended_in, cx.me.goals[position].has_restarted) = (0, true);
            return;
        }
    }
}
