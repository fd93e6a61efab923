//! Gives one entity what it had under the play before.

use pathema_grammar::Span;
use pathema_grammar::play::{Assign, Index};

use super::legend::{Cell, Layout};
use super::{Archived, Engine, Estate, positions};
use crate::act::Heard;
use crate::character::attributes::{RATE, SINCE, drifted};
use crate::character::feelings::{Felt, key};
use crate::character::models::Model;
use crate::character::{Backlog, Claim, Holder, Pursuit, Running};
use crate::compile::{Effect, Slot};
use crate::output::Order;
use crate::react::{ATTITUDES, PAIRS};
use crate::thought::Thought;
use crate::value::{Id, Value};

/// One entity as it was, with where it kept things and where it now does.
pub(super) struct Forebear<'a> {
    pub entity: &'a Archived,
    pub was: &'a Layout,
    pub is: &'a Layout,
}

impl Engine {
    pub(super) fn forebear<'a>(
        &self,
        estate: &Estate<'a>,
        entity: &'a Archived,
        id: Id,
    ) -> Forebear<'a> {
        let persona = self.state.world.entities[id.slot()].persona;
        let was = &estate.was.personas[entity.persona as usize];
        Forebear { entity, was, is: &estate.is.personas[persona as usize] }
    }

    pub(super) fn inherit_character<'a>(
        &mut self,
        estate: &mut Estate<'a>,
        entity: &'a Archived,
        id: Id,
    ) {
        let (forebear, state) = (self.forebear(estate, entity, id), &entity.state);
        self.thought(id).inherit_values(estate, &forebear);
        if !self.is_character(id) {
            self.publish(id);
            return self.cancel_all(estate, entity);
        }
        let mut thought = self.thought(id);
        thought.me.dice = state.dice.clone().or(thought.me.dice.take());
        thought.me.cycles = state.cycles;
        thought.me.last_cycle = state.last_cycle;
        thought.inherit_feelings(estate, &forebear, |_| true);
        thought.inherit_facts(estate, &forebear);
        thought.inherit_fired(estate, &forebear, |_, _| true);
        thought.inherit_models(estate, &forebear, |_| true);
        let goals = thought.inherit_goals(estate, &forebear);
        thought.inherit_deeds(estate, &forebear, &goals);
        thought.inherit_events(estate, &forebear);
        self.state.pace.running += self.state.characters[id.slot()].running.len();
        self.publish(id);
        self.publish_deeds(id);
        if let Some(vision) = state.vision.as_ref().filter(|_| estate.is_live) {
            let seen = vision.seen.iter().filter_map(|id| estate.old.names.get(&id.serial()));
            self.see(&entity.name, &Vec::from_iter(seen.cloned()), &[]);
        }
    }

    /// Has the body stop the directives of one who has gone.
    pub(super) fn cancel_all(&mut self, estate: &Estate<'_>, old: &Archived) {
        let running = old.state.running.iter().filter(|_| estate.is_live);
        self.out().orders.extend(running.map(|it| (Id::default(), Order::Cancel(it.id))));
    }
}

impl Thought<'_> {
    fn inherit_values(&mut self, estate: &mut Estate<'_>, forebear: &Forebear<'_>) {
        for old in &forebear.was.values {
            match forebear.is.cell(estate.attribute(old.name)) {
                Some(new) => self.inherit_value(estate, forebear, old, new),
                None => estate.drop(
                    format!("`{}`", estate.was.attributes[old.name as usize]),
                    &forebear.entity.name,
                ),
            }
        }
    }

    /// A value is kept unless the edit gave it another starting value, which is then what is meant.
    pub(super) fn inherit_value(
        &mut self,
        estate: &Estate<'_>,
        forebear: &Forebear<'_>,
        old: &Cell,
        new: &Cell,
    ) {
        let cells = &forebear.entity.state.values[old.at as usize..];
        let was = estate.was.start(forebear.entity.id.serial(), old);
        if cells[0] == Value::BLANK || was != estate.is.start(self.id.serial(), new) {
            return;
        }
        let (slot, time) = (self.persona.slots.get(new.name), estate.old.time);
        let (value, since) = match old.need {
            // It goes on along its curve from when it was last set.
            Some(true) if new.need == Some(true) => (cells[0], cells[SINCE].float() as u64),
            Some(_) => (Value::number(drifted(cells, cells[RATE].or(0.0), time)), time),
            None => (estate.value(cells[0], self.world), time),
        };
        let fits = match slot {
            Slot::Has { class, .. } => value == Value::NONE || self.is_of(value, *class),
            _ => true,
        };
        if fits {
            self.me.store(slot, value, since);
        }
    }

    /// An emotion whose line has gone is still felt, and fades in its own time.
    pub(super) fn inherit_feelings(
        &mut self,
        estate: &Estate<'_>,
        forebear: &Forebear<'_>,
        is_wanted: impl Fn(&Felt) -> bool,
    ) {
        let (old, new) = (&forebear.entity.state.feelings, &mut self.me.feelings);
        new.mood = old.mood;
        new.time = old.time;
        let wanted = (1..).zip(&old.felt).filter(|(_, felt)| is_wanted(felt));
        let kept = wanted.filter_map(|(orphan, &felt)| {
            // One who has been removed is still the cause of it, though no one can ask any more.
            let named = felt.direction().filter(|serial| estate.old.names.contains_key(serial));
            let toward = named.map(|serial| estate.numbered(serial));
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

    /// Of the play's starting beliefs, only those that the edit added stand.
    fn inherit_facts(&mut self, estate: &mut Estate<'_>, forebear: &Forebear<'_>) {
        self.me.facts = Default::default();
        for (belief, text) in self.persona.believes.iter().zip(forebear.is.beliefs.iter().flatten())
        {
            let is_new = match (&forebear.was.beliefs, &**belief) {
                (Some(old), _) => !old.contains(text),
                (None, Effect::Believe(fact, ..)) => !estate.facts.contains(&Some(*fact)),
                (None, _) => false,
            };
            if is_new {
                self.apply(belief, &[]);
            }
        }
        for (old, rows) in
            forebear.entity.state.facts.relations().filter(|(_, rows)| rows.len() > 0)
        {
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
    }

    /// Takes the bindings for which its rules have fired, so that they do not fire again.
    pub(super) fn inherit_fired(
        &mut self,
        estate: &Estate<'_>,
        forebear: &Forebear<'_>,
        is_wanted: impl Fn(usize, &[Value]) -> bool,
    ) {
        let rules = positions(&forebear.was.rules, &forebear.is.rules);
        for (old, new) in forebear.entity.state.fired.iter().zip(rules) {
            let Some(new) = new.map(|new| new as usize) else { continue };
            let (fired, rows) =
                (&mut self.me.fired[new], old.iter().filter(|row| is_wanted(new, row)));
            for row in rows.filter_map(|row| estate.values(row, self.world)) {
                if fired.position(&row).is_none() {
                    fired.push(0, &row);
                }
            }
        }
    }

    pub(super) fn inherit_models(
        &mut self,
        estate: &mut Estate<'_>,
        forebear: &Forebear<'_>,
        is_wanted: impl Fn(Id) -> bool,
    ) {
        let models = &forebear.entity.state.models;
        for (position, old) in models.iter().enumerate().filter(|_| self.persona.keeps_models) {
            let Some(id) = estate.id(old.id).filter(|_| is_wanted(old.id)) else { continue };
            let (new, world) = (self.hear_of(id), self.world);
            if let Some(detail) = models.details.get(position) {
                self.inherit_detail(
                    new,
                    detail,
                    |name| estate.attribute(name),
                    |value| estate.value(value, world),
                );
            }
            let is_set = old.ties & Model::CHIEF_OPINION != 0;
            if let Some(chief) = estate.was.chief_opinion.filter(|_| is_set) {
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
        let mut broken_off = Vec::new();
        for ((old, state), successor) in
            forebear.was.goals.iter().zip(&forebear.entity.state.goals).zip(&mut successors)
        {
            let new = successor
                .map(|position| (position as usize, &forebear.is.goals[position as usize]));
            let Some((position, new)) =
                new.filter(|(_, new)| new.shape == old.shape || !state.active)
            else {
                broken_off.extend(successor.take());
                if state.active {
                    estate.drop(
                        format!("the progress in the goal `{}`", old.name),
                        &forebear.entity.name,
                    );
                }
                continue;
            };
            let period = if std::ptr::eq(old, new) { state.period } else { Value::NONE };
            self.me.goals[position] = Pursuit { period, ..state.clone() };
            let variables = if state.active { old.shape.1 } else { 0 };
            for offset in 0..variables {
                self.me.kept[new.kept_at + offset] =
                    estate.value(forebear.entity.state.kept[old.kept_at + offset], self.world);
            }
        }
        for goal in &mut self.me.goals {
            goal.activator = goal.activator.and_then(|activator| successors[activator as usize]);
        }
        // Every ending runs a goal's `finally`, or what it had set would stay so for good.
        for position in broken_off {
            for effect in &self.attend_to(position as usize).goal.finally {
                self.apply(effect, &[]);
            }
        }
        successors
    }

    /// A directive's id holds its actor's slot, so one whose actor has another goes on under a new id.
    fn inherit_deeds(
        &mut self,
        estate: &mut Estate<'_>,
        forebear: &Forebear<'_>,
        goals: &[Option<u32>],
    ) {
        let (state, mut ids) = (&forebear.entity.state, Vec::new());
        let successor = |goal: u32| goals[goal as usize];
        for old in &state.running {
            let new = self.translated(estate, old, goals);
            let goes_on = new.is_some() && Id::slot_of_directive(old.id) == self.id.slot();
            if estate.is_live && !goes_on {
                self.desk.out.orders.push((self.id, Order::Cancel(old.id)));
            }
            let Some(mut new) = new else {
                let goal = old.goal.and_then(successor).map(|it| &mut self.me.goals[it as usize]);
                goal.and_then(|goal| goal.plan.as_mut())
                    .into_iter()
                    .for_each(|it| it.repeat_step());
                continue;
            };
            if !(estate.is_live && goes_on) {
                new.id = self.new_directive();
                estate.resumed.push(new.id);
            }
            ids.push((old.id, new.id));
            self.me.running.push(new);
        }
        for claim in &state.claims {
            let holder = match claim.holder {
                Holder::Goal(goal) => successor(goal).map(Holder::Goal),
                Holder::Directive(id) => {
                    ids.iter().find(|it| it.0 == id).map(|it| Holder::Directive(it.1))
                }
            };
            // Another may have taken the seat while it was away.
            let is_its = |&seat: &Id| estate.is_live || self.free(seat.into()).float() > 0.0;
            if let (Some(holder), Some(seat)) = (holder, estate.id(claim.seat).filter(is_its)) {
                self.hold(Claim { seat, holder });
            }
        }
    }

    /// Unless its action, its goal or one of its objects is gone.
    fn translated(
        &self,
        estate: &Estate<'_>,
        old: &Running,
        goals: &[Option<u32>],
    ) -> Option<Running> {
        Some(Running {
            action: estate.actions[old.action as usize]?,
            began_in: estate
                .id(Id::declared(old.began_in))
                .map_or(self.area(), |it| it.slot() as Index),
            goal: if let Some(goal) = old.goal { Some(goals[goal as usize]?) } else { None },
            goes_to: estate.value(old.goes_to, self.world),
            arguments: estate.values(&old.arguments, self.world)?.into(),
            ..old.clone()
        })
    }

    /// Takes the events that it has yet to perceive, and those that it holds for its plans.
    fn inherit_events(&mut self, estate: &Estate<'_>, forebear: &Forebear<'_>) {
        let (old, world) = (&forebear.entity.state, self.world);
        self.me.goal_events = old.goal_events.iter().filter_map(|&it| estate.topic(it)).collect();
        let heard = old.heard.iter().filter_map(|old| {
            let subject = estate.values(&[old.subject], world)?[0];
            let (topic, kinds) = (estate.topic(old.topic)?, Estate::kinds(subject, world));
            let arguments = estate.values(&old.arguments, world)?.into();
            Some(Heard { topic, subject, kinds, arguments, ..*old })
        });
        self.me.heard = heard.collect();
        self.me.backlog = old.backlog.as_ref().map(|old| {
            let deeds = old.deeds.iter().filter_map(|event| estate.event(event, world)).collect();
            Box::new(Backlog { deeds, ..Backlog::default() })
        });
    }
}
