//! Gives one entity what it had under the play before.

use pathema_grammar::Span;
use pathema_grammar::play::{Assign, Index};

use super::legend::Layout;
use super::{Engine, Estate, positions};
use crate::character::attributes::{RATE, SINCE};
use crate::character::feelings::{Felt, key};
use crate::character::models::Model;
use crate::character::{Character, Claim, Holder, Pursuit, Running};
use crate::compile::Slot;
use crate::output::Order;
use crate::react::{ATTITUDES, PAIRS};
use crate::thought::Thought;
use crate::value::{Id, Value};
use crate::world::Entity;

/// One entity as it was.
struct Forebear<'a> {
    entity: &'a Entity,
    state: &'a Character,
    was: &'a Layout,
    is: &'a Layout,
}

impl Engine {
    pub(super) fn inherit_character(&mut self, estate: &mut Estate<'_>, entity: &Entity, id: Id) {
        let (old, was, is) = (estate.old, estate.was, estate.is);
        let persona = self.state.world.entities[id.slot()].persona;
        let forebear = Forebear {
            entity,
            state: &old.characters[entity.id.slot()],
            was: &was.personas[entity.persona as usize],
            is: &is.personas[persona as usize],
        };
        self.thought(id).inherit_values(estate, &forebear);
        self.publish(id);
        if !self.is_character(id) {
            return self.cancel_all(forebear.state);
        }
        let mut thought = self.thought(id);
        thought.me.dice = forebear.state.dice.clone();
        thought.me.cycles = forebear.state.cycles;
        thought.me.last_cycle = forebear.state.last_cycle;
        thought.inherit_feelings(estate, &forebear);
        thought.inherit_facts(estate, &forebear);
        thought.inherit_models(estate, &forebear);
        let goals = thought.inherit_goals(estate, &forebear);
        thought.inherit_deeds(estate, &forebear, &goals);
        self.state.pace.running += self.state.characters[id.slot()].running.len();
        self.publish_deeds(id);
        if let Some(vision) = &forebear.state.vision {
            let seen = vision.seen.iter().filter_map(|&id| old.world.entity(id));
            self.see(&entity.name, &Vec::from_iter(seen.map(|seen| seen.name.clone())), &[]);
        }
    }
}

impl Thought<'_> {
    /// A value is kept unless the edit gave it another starting value, which is then what is meant.
    fn inherit_values(&mut self, estate: &mut Estate<'_>, forebear: &Forebear<'_>) {
        for old in &forebear.was.values {
            let name = estate.attribute(old.name);
            let Some(new) = forebear.is.values.iter().find(|new| Some(new.name) == name) else {
                estate.drop(
                    format!("`{}`", estate.was.attributes[old.name as usize]),
                    &forebear.entity.name,
                );
                continue;
            };
            if estate.was.start(forebear.entity.id.serial(), old)
                != estate.is.start(self.id.serial(), new)
            {
                continue;
            }
            let cells = &forebear.state.values[old.at as usize..];
            let slot = self.persona.slots.get(new.name);
            let (value, since) = match old.need {
                // It goes on along its curve from when it was last set.
                Some(true) if new.need == Some(true) => (cells[0], cells[SINCE].float() as u64),
                Some(_) => {
                    let steady = forebear
                        .state
                        .plain_number(&Slot::Need { at: old.at, curve: None }, self.world);
                    (
                        steady.filter(|_| cells[RATE].is_number()).map_or(cells[0], Value::number),
                        self.world.now,
                    )
                }
                None => (estate.value(cells[0], self.world), self.world.now),
            };
            let fits = match slot {
                Slot::Has { class, .. } => value == Value::NONE || self.is_of(value, *class),
                _ => true,
            };
            if fits {
                self.me.store(slot, value, since);
            }
        }
    }

    /// An emotion whose line has gone is still felt, and fades in its own time.
    fn inherit_feelings(&mut self, estate: &Estate<'_>, forebear: &Forebear<'_>) {
        let (old, new) = (&forebear.state.feelings, &mut self.me.feelings);
        new.mood = old.mood;
        new.time = old.time;
        let kept = (1..).zip(&old.felt).filter_map(|(orphan, &felt)| {
            let toward = felt.direction().map(|serial| estate.entities.get(&serial).copied());
            let source = match felt.source() {
                source @ (ATTITUDES | PAIRS..) => source,
                source => estate
                    .sources
                    .get(source as usize - 1)
                    .copied()
                    .flatten()
                    .map_or(PAIRS - orphan, |new| new + 1),
            };
            (toward != Some(None))
                .then(|| Felt { key: key(felt.emotion(), toward.flatten(), source), ..felt })
        });
        new.replace(kept.collect());
    }

    /// The play's starting beliefs stand only where the fact is new to it.
    fn inherit_facts(&mut self, estate: &mut Estate<'_>, forebear: &Forebear<'_>) {
        let fresh = std::mem::take(&mut self.me.facts);
        for (fact, rows) in
            fresh.relations().filter(|(fact, _)| !estate.facts.contains(&Some(*fact)))
        {
            for row in rows.iter() {
                self.believe(fact, row, Span::default());
            }
        }
        for (old, rows) in forebear.state.facts.relations().filter(|(_, rows)| rows.len() > 0) {
            let Some(fact) = estate.facts[old as usize] else {
                estate.drop(
                    format!("the beliefs in `{}`", estate.was.facts[old as usize].0),
                    &forebear.entity.name,
                );
                continue;
            };
            for row in Vec::from_iter(rows.iter().filter_map(|row| estate.values(row, self.world)))
            {
                self.believe(fact, &row, Span::default());
            }
        }
        for (old, new) in
            forebear.state.fired.iter().zip(positions(&forebear.was.rules, &forebear.is.rules))
        {
            let Some(fired) = new.map(|new| &mut self.me.fired[new as usize]) else { continue };
            for row in old.iter().filter_map(|row| estate.values(row, self.world)) {
                fired.push(0, &row);
            }
        }
    }

    fn inherit_models(&mut self, estate: &mut Estate<'_>, forebear: &Forebear<'_>) {
        let models = &forebear.state.models;
        for (position, old) in models.iter().enumerate().filter(|_| self.persona.keeps_models) {
            let Some(id) = estate.id(old.id) else { continue };
            let (new, world) = (self.hear_of(id), self.world);
            if let Some(detail) = models.details.get(position) {
                self.inherit_detail(
                    new,
                    detail,
                    |name| estate.attribute(name),
                    |value| estate.value(value, world),
                );
            }
            if let Some(chief) =
                estate.was.chief_opinion.filter(|_| old.ties & Model::CHIEF_OPINION != 0)
            {
                match estate.attribute(chief) {
                    Some(name) => {
                        self.imagine(id, name, Assign::Set, estate.value(old.opinion, world))
                    }
                    None => estate.drop(
                        format!("an opinion `{}`", estate.was.attributes[chief as usize]),
                        &forebear.entity.name,
                    ),
                }
            }
            let model = &mut self.me.models.list[new];
            model.time = old.time;
            model.recency = old.recency;
            model.known = old.known;
        }
        self.me.models.oldest = 0;
    }

    /// A goal goes on if no more than its numbers have changed. Gives the new position of each that does.
    fn inherit_goals(
        &mut self,
        estate: &mut Estate<'_>,
        forebear: &Forebear<'_>,
    ) -> Vec<Option<u32>> {
        let names =
            |layout: &Layout| Vec::from_iter(layout.goals.iter().map(|goal| goal.name.clone()));
        let mut successors = positions(&names(forebear.was), &names(forebear.is));
        for ((old, state), successor) in
            forebear.was.goals.iter().zip(&forebear.state.goals).zip(&mut successors)
        {
            let new = successor
                .map(|position| (position as usize, &forebear.is.goals[position as usize]));
            let Some((position, new)) =
                new.filter(|(_, new)| new.shape == old.shape || !state.active)
            else {
                *successor = None;
                if state.active {
                    estate.drop(
                        format!("the progress in the goal `{}`", old.name),
                        &forebear.entity.name,
                    );
                }
                continue;
            };
            self.me.goals[position] = Pursuit { period: Value::NONE, ..state.clone() };
            let variables = if state.active { old.shape.1 } else { 0 };
            for offset in 0..variables {
                self.me.kept[new.kept_at + offset] =
                    estate.value(forebear.state.kept[old.kept_at + offset], self.world);
            }
        }
        for goal in &mut self.me.goals {
            goal.activator = goal.activator.and_then(|activator| successors[activator as usize]);
        }
        successors
    }

    /// A directive goes on only under the same id, which holds its actor's slot.
    fn inherit_deeds(
        &mut self,
        estate: &Estate<'_>,
        forebear: &Forebear<'_>,
        goals: &[Option<u32>],
    ) {
        let successor = |goal: u32| goals[goal as usize];
        for claim in &forebear.state.claims {
            if let (Holder::Goal(goal), Some(seat)) = (claim.holder, estate.id(claim.seat))
                && let Some(goal) = successor(goal)
            {
                if !self.me.claims.iter().any(|claim| claim.seat == seat) {
                    self.world.seats().entry(seat).or_default().push(self.id);
                }
                self.me.claims.push(Claim { seat, holder: Holder::Goal(goal) });
            }
        }
        let kept = forebear.state.running.iter().map(|old| {
            Some(Running {
                action: estate.actions[old.action as usize]
                    .filter(|_| Id::slot_of_directive(old.id) == self.id.slot())?,
                began_in: estate.area(old.began_in)?.slot() as Index,
                goal: if let Some(goal) = old.goal { Some(successor(goal)?) } else { None },
                goes_to: estate.value(old.goes_to, self.world),
                arguments: estate.values(&old.arguments, self.world)?.into(),
                ..old.clone()
            })
        });
        match kept.collect() {
            Some(running) => self.me.running = running,
            None => {
                self.desk.out.orders.extend(
                    forebear.state.running.iter().map(|old| (self.id, Order::Cancel(old.id))),
                );
                let acting = forebear.state.running.iter().filter_map(|old| successor(old.goal?));
                for goal in acting {
                    if let Some(plan) = &mut self.me.goals[goal as usize].plan {
                        plan.repeat_step();
                    }
                }
            }
        }
    }

    /// Cancels its directives, so that its goals issue them again.
    pub(super) fn begin_again(&mut self) {
        while let Some(&Running { id, goal, .. }) = self.me.running.first() {
            self.cancel(0);
            self.me.release(self.id, self.world, |claim| claim.holder == Holder::Directive(id));
            let plan = goal.and_then(|goal| self.me.goals[goal as usize].plan.as_mut());
            if let Some(plan) = plan {
                plan.repeat_step();
            }
        }
    }
}
