//! Looks that are quick enough to take all through a long rehearsal.

use pathema_grammar::play::{Link, Trait};
use pathema_protocol::{Datum, Fault, Name};
use serde::Serialize;

use super::grounds::Inquiry;
use super::inspection::Feeling;
use super::{Insight, Way, ways};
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
        let (goal, step) = (self.goals().nth(position)?.0, self.step(position));
        self.thought.attend_to(position);
        ways(goal).iter().find_map(|way| {
            let holder = self.holder_against(position, way)?;
            let is_wanted = match way.line {
                Some(_) => way.tests.iter().all(|&(test, _)| self.holds(test)),
                None => step == Some(way.span()),
            };
            is_wanted.then_some(holder)
        })
    }

    /// Another goal that is using, or has reserved, a resource that a `do` needs.
    fn holder_against(&self, position: usize, way: &Way<'_>) -> Option<usize> {
        let (me, actions) = (&self.thought.me, &self.thought.program.actions);
        let needed = way.calls.iter().fold(0, |all, call| all | actions[call.action as usize].uses);
        let mut using =
            me.running.iter().filter(|running| actions[running.action as usize].uses & needed != 0);
        let reserves = |&other: &usize| {
            me.goals[other].active
                && me.goals[other].priority > me.goals[position].priority
                && self.thought.persona.goals[other].goal.uses & needed != 0
        };
        let user = using.find_map(|running| running.goal).map(|goal| goal as usize);
        user.or_else(|| (0..me.goals.len()).find(reserves))
    }
}
