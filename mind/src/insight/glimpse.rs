//! Looks that are quick enough to take all through a long rehearsal.

use pathema_grammar::play::{Link, Trait};
use pathema_protocol::{Datum, Fault, Name};
use serde::Serialize;

use super::Insight;
use super::grounds::Inquiry;
use super::inspection::Feeling;
use crate::compile::Slot;

/// How a character is at one time.
#[derive(Clone, Debug)]
pub struct Glimpse {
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
pub struct Aim {
    /// Its name.
    pub name: Name,
    /// Its `file:line:column`.
    pub place: String,
    /// How it bears on other goals: the play's words for each link, and the other's name.
    pub links: Vec<(&'static str, Name)>,
}

impl Insight<'_> {
    /// The characters that are present and not dozing, in no particular order.
    pub fn awake(&self) -> impl Iterator<Item = &Name> {
        let is_character = |persona| self.engine.program.persona(persona).is_character;
        let entities = self.engine.state.world.entities.iter();
        entities
            .filter(move |entity| {
                entity.present && !entity.is_dozing && is_character(entity.persona)
            })
            .map(|entity| &entity.name)
    }

    /// Those who have been removed at this instant, of which the trace says nothing.
    pub fn departures(&self) -> impl Iterator<Item = &Name> {
        let world = &self.engine.state.world;
        let latest = world.departed.iter().rev().take_while(|(time, _)| *time == world.now);
        latest.map(|(_, id)| &world.entities[id.slot()].name)
    }

    /// A character's goals, in written order.
    pub fn aims(&mut self, who: &str) -> Result<Vec<Aim>, Fault> {
        self.inquire(who, |inquiry| inquiry.aims())
    }

    /// The part of [`Self::inspect`] that is worth plotting.
    pub fn glimpse(&mut self, who: &str) -> Result<Glimpse, Fault> {
        self.inquire(who, |inquiry| inquiry.glimpse())
    }
}

impl Inquiry<'_, '_> {
    fn aims(&self) -> Vec<Aim> {
        let named = |goal: u32| self.thought.program.play.goals[goal as usize].clone();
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
        Vec::from_iter(self.traits().filter_map(|(line, span)| match line {
            Trait::Goal(goal) => Some(Aim {
                name: named(goal.name),
                place: self.sources.locate(span),
                links: goal.links.iter().map(link).collect(),
            }),
            _ => None,
        }))
    }

    fn glimpse(&mut self) -> Glimpse {
        let (play, persona) = (&self.thought.program.play, self.thought.persona);
        let mut read = |name: u32| {
            let value = self.thought.own(name).unwrap_or_default();
            (play.attributes[name as usize].clone(), self.thought.world.datum(value))
        };
        let attributes = persona.attributes.iter().map(|attribute| attribute.name);
        let needs = attributes.filter(|&name| matches!(persona.slots.get(name), Slot::Need { .. }));
        let needs = needs.map(&mut read).collect();
        let features = persona.features.iter().map(|&name| read(name)).collect();
        let named =
            |position: usize| play.goals[persona.goals[position].goal.name as usize].clone();
        let mut goals = Vec::new();
        for position in 0..persona.goals.len() {
            if self.thought.me.goals[position].active {
                goals.push((named(position), self.in_the_way_of(position).map(named)));
            }
        }
        let mood = [0, 1].map(|dimension| self.thought.mood(dimension));
        Glimpse { mood, emotions: self.emotions(), needs, features, goals }
    }

    /// The goal that has what an active goal needs, if that one would act and is doing nothing.
    fn in_the_way_of(&mut self, position: usize) -> Option<usize> {
        if self.thought.me.running.iter().any(|running| running.goal == Some(position as u32)) {
            return None;
        }
        let state = &self.thought.me.goals[position];
        let actions = &self.thought.program.actions;
        // A plan goes nowhere without the resources of all its steps.
        if let Some(plan) = &self.thought.persona.goals[position].goal.plan {
            return match &state.plan {
                Some(progress) if progress.is_holding => None,
                Some(_) => self.holder(position, plan.uses, |priority| priority > state.priority),
                None => self.holder(position, plan.uses, |_| true),
            };
        }
        let (goal, own) = (self.goals().nth(position)?.0, state.priority);
        self.thought.attend_to(position);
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
        let (thought, me) = (&*self.thought, &*self.thought.me);
        let holds = |&other: &usize| {
            let (state, goal) = (&me.goals[other], &thought.persona.goals[other].goal);
            let running = me.running.iter().filter(|running| running.goal == Some(other as u32));
            let in_use = running
                .map(|running| &thought.program.actions[running.action as usize])
                .any(|action| {
                    action.uses & needed != 0
                        && (action.uninterruptible || is_ahead(state.priority))
                });
            let is_holding = state.plan.as_ref().is_some_and(|progress| progress.is_holding);
            let planned = goal.plan.as_ref().filter(|_| is_holding).map_or(0, |plan| plan.uses);
            let is_reserved = goal.uses & needed != 0 && !thought.activates(other, position);
            in_use || (is_reserved || planned & needed != 0) && is_ahead(state.priority)
        };
        (0..me.goals.len()).filter(|&other| other != position && me.goals[other].active).find(holds)
    }
}
