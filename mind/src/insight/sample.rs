//! Looks that are quick enough to take all through a long rehearsal.

use std::collections::BTreeMap;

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

/// Which of a character's goals have its resources.
pub(super) struct Holders {
    /// For each goal with directives: their resources, and those of the ones that cannot be interrupted.
    running: BTreeMap<usize, [u64; 2]>,
    /// The active goals that may keep some from others, by the same two sets. Each is in written
    /// order, with the highest priority so far.
    alike: BTreeMap<[u64; 2], Vec<(usize, f64)>>,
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
        if self.holders().running.contains_key(&position) {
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
        let (goal, own) = (self.goal(position)?.0, state.priority);
        self.cx.attend_to(position);
        goal.acts.iter().find_map(|act| {
            let uses = act.calls.iter().map(|call| actions[call.action as usize].uses);
            let needed = uses.fold(0, |all, some| all | some);
            let holder = self.holder(position, needed, |priority| priority >= own)?;
            act.when.iter().all(|when| self.holds(when)).then_some(holder)
        })
    }

    /// Another goal that keeps some resources from this one. `is_ahead` judges it by its priority.
    pub(super) fn holder(
        &self,
        position: usize,
        needed: u64,
        is_ahead: impl Fn(f64) -> bool,
    ) -> Option<usize> {
        let Holders { running, alike } = self.holders();
        let holds = |&other: &usize| {
            let [used, unbroken] = running.get(&other).copied().unwrap_or([0; 2]);
            unbroken & needed != 0
                || (is_ahead(self.cx.me.goals[other].priority)
                    && (used | self.withheld(other, position)) & needed != 0)
        };
        let rivals = alike.iter().filter(|(sets, _)| sets[0] & needed != 0);
        let firsts = rivals.filter_map(|(sets, goals)| {
            let behind = goals.partition_point(|it| sets[1] & needed == 0 && !is_ahead(it.1));
            goals[behind..].iter().map(|it| it.0).filter(|&other| other != position).find(holds)
        });
        firsts.min()
    }

    fn holders(&self) -> &Holders {
        self.lists.holders.get_or_init(|| {
            let mut running = BTreeMap::<usize, [u64; 2]>::new();
            for directive in self.cx.me.running.iter() {
                let Some(goal) = directive.goal else { continue };
                let action = &self.cx.compiled.actions[directive.action as usize];
                let sets = running.entry(goal as usize).or_insert([0; 2]);
                sets[0] |= action.uses;
                sets[1] |= if action.uninterruptible { action.uses } else { 0 };
            }
            let mut alike = BTreeMap::<[u64; 2], Vec<(usize, f64)>>::new();
            for (position, state) in self.cx.me.goals.iter().enumerate().filter(|it| it.1.active) {
                let [used, unbroken] = running.get(&position).copied().unwrap_or([0; 2]);
                let all = used | self.planned(position) | self.cx.persona.goals[position].goal.uses;
                if all != 0 {
                    let goals = alike.entry([all, unbroken]).or_default();
                    let highest =
                        goals.last().map_or(state.priority, |it| it.1.max(state.priority));
                    goals.push((position, highest));
                }
            }
            Holders { running, alike }
        })
    }
}
