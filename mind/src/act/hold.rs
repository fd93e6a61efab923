//! Keeps a character's goals from what its conversation needs.

use super::cancel_where;
use crate::eval::{CompiledPlay, Context, Persona};
use crate::state::{Character, GoalState, Hold, TOLERANCE};

impl Hold {
    fn gives_way_to(self, goal: &GoalState) -> bool {
        goal.priority > self.priority + TOLERANCE
    }

    /// The goal for which a character is doing something that a conversation has to wait for.
    pub fn resisting_goal(
        self,
        compiled: &CompiledPlay,
        persona: &Persona,
        by: &Character,
    ) -> Option<usize> {
        let clashes = |uses: u64| self.uses == 0 || self.uses & uses != 0;
        let acting = by.running.iter().find_map(|running| {
            let (action, goal) =
                (&compiled.actions[running.action as usize], running.goal? as usize);
            let is_firm = action.uninterruptible || self.gives_way_to(&by.goals[goal]);
            (clashes(action.uses) && is_firm).then_some(goal)
        });
        acting.or_else(|| {
            by.goals.iter().zip(&persona.goals).position(|(state, role)| {
                state.plan.as_ref().is_some_and(|it| it.is_holding)
                    && self.gives_way_to(state)
                    && role.goal.plan.as_ref().is_some_and(|plan| clashes(plan.uses))
            })
        })
    }
}

/// The resources that a goal loses to a conversation, or `None` if it loses its whole turn. Then what it
/// was doing is cancelled, to be done again afterward.
#[inline(never)]
pub(crate) fn hold_back(cx: &mut Context<'_>, position: usize) -> Option<u64> {
    let hold = cx.me.speaker.as_ref().and_then(|it| it.hold);
    let Some(hold) = hold.filter(|it| !it.gives_way_to(&cx.me.goals[position])) else {
        return Some(0);
    };
    if hold.uses != 0 {
        let turns = cx.me.running.iter().filter(|it| it.goal.is_none());
        return Some(
            turns.fold(hold.uses, |all, it| all | cx.compiled.actions[it.action as usize].uses),
        );
    }
    let before = cx.me.running.len();
    cancel_where(cx, |_, running| running.goal == Some(position as u32));
    if let Some(plan) = cx.me.goals[position].plan.as_mut().filter(|_| cx.me.running.len() < before)
    {
        plan.repeat_step();
    }
    None
}
