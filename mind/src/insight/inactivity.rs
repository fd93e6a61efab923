//! Why a goal is not active.

use std::collections::BTreeSet;

use pathema_grammar::play;
use pathema_grammar::play::{Expr, Form};
use pathema_protocol::{clock, milliseconds};

use super::why_not::SHOWN;
use super::{Explainer, Reason};

impl Explainer<'_, '_> {
    /// Why the goal in a position is not active.
    pub(super) fn inactivity(&mut self, position: usize, goal: &play::Goal) -> Reason {
        let activators = &self.cx.persona.goals[position].activators;
        let state = self.cx.me.goals[position].clone();
        let activator = activators.iter().copied().find(|&other| self.cx.me.goals[other].active);
        if let Some(activator) = activator {
            self.cx.attend_to(activator);
        }
        self.cx.goal = position;
        let because = if self.cx.world.now < state.ready {
            let (ended, ready) = (clock(state.since), clock(state.ready));
            let text = format!("it ended at {ended}, and its cooldown lasts until {ready}");
            vec![self.reason(text, goal.cooldown.as_ref().map(|cooldown| cooldown.span))]
        } else if activator.is_none() && !activators.is_empty() {
            self.unactivated(activators)
        } else if activator.is_some() && goal.unconditional && state.spent {
            let text = "it starts once each time that it is activated, and has done so";
            vec![self.reason(text.into(), None)]
        } else {
            goal.starts.iter().map(|start| self.unstarted(position, goal, start)).collect()
        };
        let text = format!("the goal `{}` is not active", self.goal_name(position));
        self.reason(text, self.goal(position).map(|(_, place)| place)).because(because)
    }

    /// Why none of the goals that could activate one is active.
    fn unactivated(&mut self, activators: &[usize]) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for position in BTreeSet::from_iter(activators.iter().copied()).into_iter().take(SHOWN) {
            let Some((goal, place)) = self.goal(position) else { continue };
            let cause = self.deeper().map(|mut deeper| deeper.inactivity(position, goal));
            let text = format!("it starts only under the goal `{}`", self.goal_name(position));
            reasons.push(self.reason(text, place).because(cause));
        }
        reasons
    }

    /// What holds back one of a goal's `start` lines.
    fn unstarted(&mut self, position: usize, goal: &play::Goal, start: &play::Start) -> Reason {
        let state = self.cx.me.goals[position].clone();
        if let Some(every) = &start.every {
            let period = if state.period.is_number() { state.period } else { self.value(every) };
            let due = state.since + milliseconds(period.float());
            if due > self.cx.world.now {
                return self.reason(format!("it is next due at {}", clock(due)), every.span);
            }
        }
        let when = start.trigger.when.as_ref();
        let Some(on) = &start.trigger.on else { return self.untriggered(goal, when) };
        // A condition that reads the event's variables means nothing without the event.
        let is_apart = on.patterns().all(|pattern| !matches!(pattern.role, play::Role::Bind(_)));
        let failure = when.filter(|_| is_apart).and_then(|when| self.failure(when));
        let mut text = format!("it starts on {}, and nothing has set it off", self.topic(on.topic));
        if state.ended_in > 0 {
            text += &format!(" since it ended at {}", clock(state.since));
        }
        self.reason(text, None).because(failure)
    }

    /// What holds back a start that is due, and waits for no event.
    fn untriggered(&mut self, goal: &play::Goal, when: Option<&Expr>) -> Reason {
        if let Some(failure) = when.and_then(|when| self.failure(when)) {
            return failure;
        }
        let polled = goal.succeed.iter().filter(|trigger| trigger.on.is_none());
        let mut successes = polled.filter_map(|trigger| trigger.when.as_ref());
        if let Some(done) = successes.find(|when| self.holds(when)) {
            let text = format!("`succeed when` {} already holds", self.quote(done.span));
            return self.reason(text, done.span).because(self.values(done));
        }
        let is_chance = |form: &Form| matches!(form, Form::Chance(_) | Form::Rate(..));
        if let Some(when) = when.filter(|when| when.holds_any(&is_chance)) {
            let text = "its start is left to chance, which has gone against it";
            return self.reason(text.into(), when.span);
        }
        self.reason("nothing stands in its way now, so it can start in the next cycle".into(), None)
    }

    /// A sort of event, in words.
    fn topic(&self, topic: play::Topic) -> String {
        let play = &self.cx.compiled.play;
        match topic {
            play::Topic::Did(action) => {
                format!("the action `{}`", play.actions[action as usize].verb.name)
            }
            play::Topic::Failed(action) => {
                format!("a failure of `{}`", play.actions[action as usize].verb.name)
            }
            play::Topic::Sensor(sensor) => {
                format!("the sensor `{}`", play.sensors[sensor as usize].name)
            }
            play::Topic::Happening(index) => {
                format!("the happening `{}`", play.happenings[index as usize].name)
            }
            play::Topic::Goal(goal, _) => format!("the goal `{}`", play.goals[goal as usize]),
        }
    }
}
