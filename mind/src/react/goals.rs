//! The goal graph: which goals are active, and how an ending travels along the links.

use pathema_protocol::{GoalChange, Happened};
use smallvec::SmallVec;

use crate::compile::{GoalRole, Link};
use crate::thought::Thought;
use crate::value::Value;

/// Far more than can matter to a likelihood, and little enough that a sum of shifts stays finite.
const LARGEST_SHIFT: f64 = 1e6;

impl<'a> Thought<'a> {
    /// Ends and starts goals until nothing changes. `on` triggers count if `events` do, and then
    /// only in the first pass.
    pub fn settle_goals(&mut self, mut events: bool) {
        let persona = self.persona;
        events &= !self.desk.kept.is_empty();
        loop {
            let mut changed = false;
            for position in 0..persona.goals.len() {
                changed |= self.me.goals[position].active && self.try_to_end(position, events);
            }
            for &position in &persona.activators_first {
                changed |=
                    self.might_start(position, events) && self.try_to_start(position, events);
            }
            if !changed {
                break;
            }
            events = false;
        }
        self.weigh_prospects();
    }

    /// Makes a goal the one whose variables and `elapsed` expressions read.
    #[inline]
    pub fn attend_to(&mut self, position: usize) -> &'a GoalRole {
        let role = &self.persona.goals[position];
        self.goal = position;
        for (offset, &variable) in role.goal.variables.iter().enumerate() {
            self.desk.variables[variable as usize] = self.me.kept[role.kept_at + offset];
        }
        role
    }

    /// Keeps the values of the present goal's variables.
    pub fn keep_variables(&mut self, role: &GoalRole) {
        for (offset, &variable) in role.goal.variables.iter().enumerate() {
            self.me.kept[role.kept_at + offset] = self.desk.variables[variable as usize];
        }
    }

    /// What a goal has bound.
    pub fn causes(&self, role: &GoalRole) -> SmallVec<[Value; 4]> {
        self.binding(&role.goal.variables)
    }

    #[inline]
    fn try_to_end(&mut self, position: usize, events: bool) -> bool {
        let goal = &*self.attend_to(position).goal;
        let change = if goal.succeed.iter().any(|trigger| trigger.holds(self, events)) {
            GoalChange::Succeeded
        } else if goal.fail.iter().any(|trigger| trigger.holds(self, events)) {
            GoalChange::Failed
        } else if !goal.lasts.holds(self) {
            GoalChange::Stopped
        } else {
            return false;
        };
        self.end_goal(position, change);
        true
    }

    /// Rules out at a glance most of the goals that cannot start.
    #[inline(always)]
    fn might_start(&self, position: usize, events: bool) -> bool {
        let goal = &*self.persona.goals[position].goal;
        !self.me.goals[position].active
            && goal.start_topics.is_none_or(|topics| events && topics & self.desk.topics != 0)
            && goal.start_limit.is_none_or(|(name, limit)| {
                self.me
                    .plain_number(self.persona.slots.get(name), self.world)
                    .is_none_or(|number| limit.admits(number))
            })
    }

    #[inline(never)]
    fn try_to_start(&mut self, position: usize, events: bool) -> bool {
        let role = &self.persona.goals[position];
        let state = &self.me.goals[position];
        if state.ended_in == self.me.cycles || self.world.now < state.ready {
            return false;
        }
        if role.activators.is_empty() {
            return self.finds_binding(position, events) && self.start_goal(position, None);
        }
        !(role.goal.unconditional && state.spent)
            && role.activators.iter().any(|&activator| {
                self.me.goals[activator].active && {
                    self.attend_to(activator);
                    self.finds_binding(position, events)
                        && self.start_goal(position, Some(activator))
                }
            })
    }

    /// Whether a goal can start. If so, the binding that it starts with is left bound.
    #[inline]
    fn finds_binding(&mut self, position: usize, events: bool) -> bool {
        let goal = &*self.persona.goals[position].goal;
        self.goal = position;
        goal.starts.iter().any(|start| {
            (events || start.trigger.on.is_none())
                && start.every.as_ref().is_none_or(|(period, is_random)| {
                    let drawn = self.me.goals[position].period;
                    let period =
                        if *is_random && drawn.is_number() { drawn } else { period.get(self) };
                    self.me.goals[position].period = period;
                    period.is_number()
                        && self.world.now - self.me.goals[position].since
                            >= pathema_protocol::milliseconds(period.float())
                })
                && start.choice.make(self, |thought, found| {
                    start.trigger.search(thought, events, |thought| {
                        !goal.succeed.iter().any(|trigger| trigger.holds(thought, false))
                            && found(thought)
                    })
                })
        })
    }

    fn start_goal(&mut self, position: usize, activator: Option<usize>) -> bool {
        let role = &self.persona.goals[position];
        // Its plan's variables may still hold what another goal left in them.
        for &variable in &role.goal.variables[role.goal.bound_at_start..] {
            self.desk.variables[variable as usize] = Value::NONE;
        }
        self.keep_variables(role);
        let state = &mut self.me.goals[position];
        state.active = true;
        state.spent = true;
        state.was_likely = false;
        state.was_unlikely = false;
        state.since = self.world.now;
        state.shift = 0.0;
        state.period = Value::NONE;
        state.activator = activator.map(|activator| activator as u32);
        for (link, other) in links(role) {
            if matches!(link, Link::Activates) {
                self.me.goals[other].spent = false;
            }
        }
        self.announce(role, GoalChange::Started);
        self.weigh(position, true);
        true
    }

    /// Ends a goal, and all that its links end with it.
    pub fn end_goal(&mut self, position: usize, change: GoalChange) {
        let role = self.attend_to(position);
        // From here a link cannot end it again, though `elapsed` can still be read.
        self.me.goals[position].ended_in = self.me.cycles;
        self.announce(role, change);
        self.launch_ending(position, change);
        if !role.linked.is_empty() {
            self.with_stack(|thought| thought.follow_links(position, change));
        }
        if !role.goal.finally.is_empty() {
            let causes = self.causes(role);
            for effect in &role.goal.finally {
                self.apply(effect, &causes);
            }
        }
        let cooldown = role.goal.cooldown.as_ref().map_or(0, |cooldown| cooldown.time(self));
        let state = &mut self.me.goals[position];
        state.active = false;
        state.since = self.world.now;
        state.ready = self.world.now + cooldown;
        state.plan = None;
        state.likelihood = 1.0;
    }

    fn follow_links(&mut self, position: usize, change: GoalChange) {
        let role = &self.persona.goals[position];
        let outcomes = links(role).filter(|link| !matches!(link.0, Link::Deactivates));
        let stops = links(role).filter(|link| matches!(link.0, Link::Deactivates));
        for (link, other) in outcomes.chain(stops) {
            if !self.me.goals[other].active || self.me.goals[other].ended_in == self.me.cycles {
                continue;
            }
            match (link, change) {
                (Link::Necessary, GoalChange::Failed)
                | (Link::Sufficient, GoalChange::Succeeded) => self.end_goal(other, change),
                (Link::Deactivates, _) => self.end_goal(other, GoalChange::Stopped),
                (Link::Shifts(by), GoalChange::Succeeded) => {
                    self.me.goals[other].shift +=
                        by.get(self).or(0.0).clamp(-LARGEST_SHIFT, LARGEST_SHIFT)
                }
                _ => {}
            }
            self.attend_to(position);
        }
    }

    fn announce(&mut self, role: &GoalRole, change: GoalChange) {
        if self.is_witnessed {
            self.note_goal(change);
        }
        self.me.goal_events.extend(role.events.get(change as usize).copied().flatten());
        self.trace(|thought, who| Happened::Goal {
            who,
            goal: thought.program.play.goals[role.goal.name as usize].clone(),
            change,
        });
    }
}

/// A goal's links to goals that its persona has.
fn links(role: &GoalRole) -> impl Iterator<Item = (&Link, usize)> {
    role.goal
        .links
        .iter()
        .zip(&role.linked)
        .filter_map(|((link, _), other)| Some((link, (*other)?)))
}
