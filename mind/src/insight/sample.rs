//! Looks that are quick enough to take all through a long rehearsal.

use pathema_grammar::play::Link;
use pathema_protocol::{Datum, Name};
use serde::Serialize;

use super::Explainer;
use super::inspection::Feeling;
use crate::eval::Slot;

/// How a character is at one time.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Its valence and its activity.
    pub mood: [f64; 2],
    /// What it feels.
    pub emotions: Vec<Feeling>,
    /// In written order.
    pub needs: Vec<(Name, Datum)>,
    /// Those that take no argument.
    pub features: Vec<(Name, Datum)>,
    /// Each active goal, and if it has something to do and cannot, the goal that is in its way.
    pub goals: Vec<(Name, Option<Name>)>,
}

/// A goal as it is written.
#[derive(Clone, Debug, Serialize)]
pub struct GoalSummary {
    /// Its name.
    pub name: Name,
    /// Its `file:line:column`.
    pub place: String,
    /// How it bears on other goals: the play's words for each link, and the other's name.
    pub links: Vec<(&'static str, Name)>,
}

impl Explainer<'_, '_> {
    pub fn goal_summaries(&self) -> Vec<GoalSummary> {
        let named = |goal: u32| self.cx.compiled.play.goals[goal as usize].clone();
        let link = |(link, other): &(Link, u32)| {
            let words = match link {
                Link::Activates => "activates",
                Link::Deactivates => "deactivates",
                Link::Necessary => "is necessary for",
                Link::Sufficient => "is sufficient for",
                Link::Shifts(_) => "facilitates or inhibits",
            };
            (words, named(*other))
        };
        Vec::from_iter(self.goals().map(|(goal, span)| GoalSummary {
            name: named(goal.name),
            place: self.sources.locate(span),
            links: goal.links.iter().map(link).collect(),
        }))
    }

    pub fn sample(&mut self) -> Sample {
        let (play, persona) = (&self.cx.compiled.play, self.cx.persona);
        let attributes = persona.attributes.iter().map(|attribute| attribute.name);
        let needs = attributes.filter(|&name| matches!(persona.slots.get(name), Slot::Need { .. }));
        let needs = needs.map(|name| self.read(name)).collect();
        let features = persona.features.iter().map(|&name| self.read(name)).collect();
        let named =
            |position: usize| play.goals[persona.goals[position].goal.name as usize].clone();
        let mut goals = Vec::new();
        for position in 0..persona.goals.len() {
            if self.cx.me.goals[position].active {
                goals.push((named(position), self.in_the_way_of(position).map(named)));
            }
        }
        Sample { mood: self.cx.mood(), emotions: self.emotions(), needs, features, goals }
    }

    /// The goal that has what an active goal needs, if that one would act and is doing nothing.
    fn in_the_way_of(&mut self, position: usize) -> Option<usize> {
        if self.cx.me.running.iter().any(|running| running.goal == Some(position as u32)) {
            return None;
        }
        let state = &self.cx.me.goals[position];
        let actions = &self.cx.compiled.actions;
        // A plan goes nowhere without the resources of all its steps.
        if let Some(plan) = &self.cx.persona.goals[position].goal.plan {
            return match &state.plan {
                Some(progress) if progress.is_holding => None,
                Some(_) => self.holder(position, plan.uses, |priority| priority > state.priority),
                None => self.holder(position, plan.uses, |_| true),
            };
        }
        let (goal, own) = (self.goals().nth(position)?.0, state.priority);
        self.cx.attend_to(position);
        goal.acts.iter().find_map(|act| {
            let uses = act.calls.iter().map(|call| actions[call.action as usize].uses);
            let needed = uses.fold(0, |all, some| all | some);
            let holder = self.holder(position, needed, |priority| priority >= own)?;
            act.when.iter().all(|when| self.holds(when)).then_some(holder)
        })
    }

    /// Another goal that keeps some resources from this one. `is_ahead` judges it by its priority.
    fn holder(
        &self,
        position: usize,
        needed: u64,
        is_ahead: impl Fn(f64) -> bool,
    ) -> Option<usize> {
        let (cx, me) = (&*self.cx, &*self.cx.me);
        let holds = |&other: &usize| {
            let is_ahead = is_ahead(me.goals[other].priority);
            let running = me.running.iter().filter(|running| running.goal == Some(other as u32));
            let mut actions = running.map(|running| &cx.compiled.actions[running.action as usize]);
            actions.any(|action| action.uses & needed != 0 && (action.uninterruptible || is_ahead))
                || (is_ahead && self.withheld(other, position) & needed != 0)
        };
        (0..me.goals.len()).filter(|&other| other != position && me.goals[other].active).find(holds)
    }
}
