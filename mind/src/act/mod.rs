//! The fourth phase: goals take turns, by priority, at the character's resources.

mod directives;
mod held_events;
mod label;
pub(crate) mod plan;
mod seats;

use smallvec::SmallVec;

pub(crate) use held_events::Heard;
pub(crate) use label::Label;

use crate::character::{Claim, Holder};
use crate::compile::{Choice, GoalRole};
use crate::thought::Thought;
use crate::value::TOLERANCE;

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

impl Thought<'_> {
    /// Gives each active goal its turn to issue directives. Whatever a plan changes is reasoned about
    /// at once, and the turns then begin again. That ends, since a step only goes back once in a
    /// cycle, and a goal that has ended does not start again in it.
    pub fn act(&mut self) {
        if self.me.backlog.is_some() {
            self.catch_up();
        }
        self.take_all_turns();
        self.drop_old_events();
    }

    #[inline(always)]
    fn take_all_turns(&mut self) {
        while !self.take_turns() {
            self.reason();
        }
    }

    /// After a long doze, lets each plan go on to its next action before any is begun. The goals that
    /// end on the way did so long ago, and may start again.
    #[cold]
    fn catch_up(&mut self) {
        if self.me.backlog.as_ref().is_some_and(|backlog| backlog.is_stale) {
            self.take_all_turns();
            self.me.goals.iter_mut().for_each(|goal| goal.ended_in = 0);
            self.settle_goals(false);
        }
        self.me.backlog = None;
    }

    /// Says whether every goal had its turn, and none upset the others.
    fn take_turns(&mut self) -> bool {
        self.is_unsettled = false;
        self.let_go_for_ended_goals();
        let mut taken = Taken::default();
        for position in self.turns() {
            if !self.me.goals[position].active {
                continue;
            }
            let role = self.attend_to(position);
            let denied = self.denied(position, &taken);
            if role.goal.uses != 0 {
                let own = role.goal.uses & !denied;
                for (_, resources) in &mut taken.reserved {
                    *resources &= !own;
                }
                taken.reserved.push((position, own));
            }
            let held = match &role.goal.plan {
                Some(plan) => self.follow_plan(role, plan, denied),
                None if self.me.backlog.is_some() => 0,
                None => self.choose_actions(role, denied),
            };
            taken.held.push((position, held));
            taken.all_held |= held;
            if !self.me.goals[position].active {
                self.let_go_for_ended_goals();
                self.weigh_shifted();
                self.is_unsettled = true;
            }
            if self.is_unsettled {
                return false;
            }
        }
        true
    }

    /// The active goals, in the order of their turns.
    fn turns(&mut self) -> impl Iterator<Item = usize> + use<> {
        let mut turns = SmallVec::<[(f64, bool, usize); FEW_TURNS]>::new();
        for &position in &self.persona.activators_first {
            let state = &self.me.goals[position];
            if !state.active {
                continue;
            }
            let is_under_way = state.plan.is_some()
                || self.me.running.iter().any(|running| running.goal == Some(position as u32));
            let inherited =
                state.activator.map_or(0.0, |activator| self.me.goals[activator as usize].priority);
            let priority = self
                .attend_to(position)
                .goal
                .priority
                .as_ref()
                .map_or(inherited, |priority| priority.get(self).or(f64::MIN));
            self.me.goals[position].priority = priority;
            // Priorities that are equal as the language counts it must sort as equal.
            let turn = (-rounded(priority / TOLERANCE), !is_under_way, position);
            turns.push(turn);
            let mut place = turns.len() - 1;
            while place > 0 && turn < turns[place - 1] && turns.len() <= FEW_TURNS {
                turns.swap(place - 1, place);
                place -= 1;
            }
        }
        if turns.spilled() {
            turns.sort_unstable_by(|one, other| {
                one.partial_cmp(other).unwrap_or(std::cmp::Ordering::Equal)
            });
        }
        turns.into_iter().map(|turn| turn.2)
    }

    /// The resources that a goal cannot have.
    #[inline(always)]
    fn denied(&self, position: usize, taken: &Taken) -> u64 {
        if taken.reserved.is_empty() && !self.program.has_uninterruptible {
            return taken.all_held;
        }
        let others = self.me.running.iter().filter(|running| running.goal != Some(position as u32));
        let unbreakable = others
            .map(|running| &self.program.actions[running.action as usize])
            .filter(|action| action.uninterruptible);
        let reserved =
            taken.reserved.iter().filter(|(holder, _)| !self.activates(*holder, position));
        unbreakable
            .map(|action| action.uses)
            .chain(reserved.map(|taken| taken.1))
            .fold(taken.all_held, |all, some| all | some)
    }

    /// Whether one goal activates another, at any depth.
    pub fn activates(&self, ancestor: usize, goal: usize) -> bool {
        let mut found = SmallVec::<[usize; 8]>::from_slice(&[goal]);
        let mut next = 0;
        while let Some(&goal) = found.get(next) {
            for &activator in &self.persona.goals[goal].activators {
                if !found.contains(&activator) {
                    found.push(activator);
                }
            }
            next += 1;
        }
        found.contains(&ancestor)
    }

    /// The turn of a goal with `do` lines. Gives the resources that it then holds.
    fn choose_actions(&mut self, role: &GoalRole, denied: u64) -> u64 {
        if let Some(held) = self.held_by_directives() {
            if held & denied != 0 {
                self.cancel_where(|thought, running| running.goal == Some(thought.goal as u32));
            }
            if let Some(held) = self.held_by_directives() {
                return held;
            }
        }
        for act in role.goal.acts.iter().filter(|act| act.uses & denied == 0) {
            let chosen = act.choice.make(self, |thought, found| {
                act.when
                    .search(thought, |thought| thought.find_objects(&act.calls) && found(thought))
            });
            if chosen && (matches!(act.choice, Choice::First) || self.find_objects(&act.calls)) {
                self.issue(&act.calls, act.uses);
                return act.uses;
            }
        }
        0
    }

    /// The resources of the present goal's directives, if it has any running.
    fn held_by_directives(&self) -> Option<u64> {
        let own = self.me.running.iter().filter(|running| running.goal == Some(self.goal as u32));
        own.map(|running| self.program.actions[running.action as usize].uses)
            .reduce(|all, some| all | some)
    }

    /// Cancels the directives, and frees the seats, of goals that have ended.
    #[inline]
    fn let_go_for_ended_goals(&mut self) {
        if self.me.running.is_empty() && self.me.claims.is_empty() {
            return;
        }
        let has_ended = |thought: &Self, goal: Option<u32>| {
            goal.is_some_and(|goal| !thought.me.goals[goal as usize].active)
        };
        self.cancel_where(|thought, running| has_ended(thought, running.goal));
        for position in 0..self.me.running.len() {
            let id = self.me.running[position].id;
            let goal = self.me.running[position].goal;
            if has_ended(self, goal) {
                self.me.running[position].goal = None;
                let claims = self
                    .me
                    .claims
                    .iter()
                    .filter(|claim| goal.map(Holder::Goal) == Some(claim.holder));
                let inherited = Vec::from_iter(
                    claims.map(|claim| Claim { seat: claim.seat, holder: Holder::Directive(id) }),
                );
                self.me.claims.extend(inherited);
            }
        }
        let goals = std::mem::take(&mut self.me.goals);
        self.me.release(
            self.id,
            self.world,
            |claim| matches!(claim.holder, Holder::Goal(goal) if !goals[goal as usize].active),
        );
        self.me.goals = goals;
    }
}
