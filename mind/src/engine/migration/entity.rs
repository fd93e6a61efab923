//! Gives one entity what it had under the play before.

use pathema_grammar::Span;
use pathema_grammar::play::{Assign, Index};

use super::Migration;
use super::renumbering::positions;
use crate::act::{hold_seat, new_directive};
use crate::engine::Engine;
use crate::eval::{
    Context, Effect, Outgoing, RATE, SINCE, Slot, apply, believe, drifted, hear_of, imagine,
    inherit_detail,
};
use crate::react::{ATTITUDES, PAIRS};
use crate::state::{
    Archived, Backlog, Cell, Character, Claim, Felt, GoalState, HeldEvent, Holder, Id, Model,
    PersonaLayout, Request, Running, Scene, Speaker, Value, key,
};

/// One entity as it was, with where it kept things and where it now does.
pub(super) struct Former<'a> {
    pub entity: &'a Archived,
    pub was: &'a PersonaLayout,
    pub is: &'a PersonaLayout,
}

impl Engine {
    pub(super) fn former<'a>(
        &self,
        migration: &Migration<'a>,
        entity: &'a Archived,
        id: Id,
    ) -> Former<'a> {
        let persona = self.state.world.entities[id.slot()].persona;
        let was = &migration.was.personas[entity.persona as usize];
        Former { entity, was, is: &migration.is.personas[persona as usize] }
    }

    pub(super) fn inherit_character<'a>(
        &mut self,
        migration: &mut Migration<'a>,
        entity: &'a Archived,
        id: Id,
    ) {
        let (former, state) = (self.former(migration, entity, id), &entity.state);
        inherit_values(&mut self.context(id), migration, &former);
        if !self.is_character(id) {
            self.publish(id);
            return self.cancel_all(migration, entity);
        }
        let mut cx = self.context(id);
        cx.me.dice = state.dice.clone().or(cx.me.dice.take());
        cx.me.cycles = state.cycles;
        cx.me.last_cycle = state.last_cycle;
        inherit_feelings(&mut cx, migration, &former, |_| true);
        inherit_facts(&mut cx, migration, &former);
        crate::eval::hearsay::weigh_afresh(&mut cx);
        inherit_scenes(&mut cx, migration, state);
        inherit_fired(&mut cx, migration, &former, |_, _| true);
        inherit_models(&mut cx, migration, &former, |_| true);
        let goals = inherit_goals(&mut cx, migration, &former);
        inherit_deeds(&mut cx, migration, &former, &goals);
        inherit_events(&mut cx, migration, &former, &goals);
        self.state.schedule.running += self.state.characters[id.slot()].running.len();
        self.publish(id);
        self.publish_deeds(id);
        if let Some(vision) = state.vision.as_ref().filter(|_| migration.is_live) {
            let seen = vision.seen.iter().filter_map(|id| migration.old.names.get(&id.serial()));
            self.see(&entity.name, &Vec::from_iter(seen.cloned()), &[]);
        }
    }

    /// Has the body stop the directives of one who has gone.
    pub(super) fn cancel_all(&mut self, migration: &Migration<'_>, old: &Archived) {
        let running = old.state.running.iter().filter(|_| migration.is_live);
        self.out().orders.extend(running.map(|it| (Id::default(), Outgoing::Cancel(it.id))));
    }
}

fn inherit_values(cx: &mut Context<'_>, migration: &mut Migration<'_>, former: &Former<'_>) {
    for old in &former.was.values {
        match former.is.cell(migration.attribute(old.name)) {
            Some(new) => inherit_value(cx, migration, former, old, new),
            None => migration.drop(
                format!("`{}`", migration.was.attributes[old.name as usize]),
                &former.entity.name,
            ),
        }
    }
}

/// A value is kept unless the edit gave it another starting value, which is then what is meant.
pub(super) fn inherit_value(
    cx: &mut Context<'_>,
    migration: &Migration<'_>,
    former: &Former<'_>,
    old: &Cell,
    new: &Cell,
) {
    let cells = &former.entity.state.values[old.at as usize..];
    let was = migration.was.start(former.entity.id.serial(), old);
    if cells[0] == Value::BLANK || was != migration.is.start(cx.id.serial(), new) {
        return;
    }
    let (slot, time) = (cx.persona.slots.get(new.name), migration.old.time);
    let (value, since) = match old.need {
        // It goes on along its curve from when it was last set.
        Some(true) if new.need == Some(true) => (cells[0], cells[SINCE].float() as u64),
        Some(_) => (Value::number(drifted(cells, cells[RATE].or(0.0), time)), time),
        None => (migration.value(cells[0], cx.world), time),
    };
    let fits = match slot {
        Slot::Has { class, .. } => value == Value::NONE || cx.is_of(value, *class),
        _ => true,
    };
    if fits {
        slot.write(cx.me, value, since);
    }
}

/// An emotion whose line has gone is still felt, and fades in its own time.
pub(super) fn inherit_feelings(
    cx: &mut Context<'_>,
    migration: &Migration<'_>,
    former: &Former<'_>,
    is_wanted: impl Fn(&Felt) -> bool,
) {
    let (old, new) = (&former.entity.state.feelings, &mut cx.me.feelings);
    new.mood = old.mood;
    new.time = old.time;
    let wanted = (1..).zip(&old.felt).filter(|(_, felt)| is_wanted(felt));
    let kept = wanted.filter_map(|(orphan, &felt)| {
        // One who has been removed is still the cause of it, though no one can ask any more.
        let named = felt.direction().filter(|serial| migration.old.names.contains_key(serial));
        let toward = named.map(|serial| migration.numbered(serial));
        let source = match felt.source() {
            source @ (ATTITUDES | PAIRS..) => source,
            source => match migration.sources.get(source as usize - 1) {
                Some(Some(new)) => new + 1,
                _ => PAIRS - orphan,
            },
        };
        (toward != Some(None))
            .then(|| Felt { key: key(felt.emotion(), toward.flatten(), source), ..felt })
    });
    new.replace(kept.collect());
}

/// Of the play's starting beliefs, only those that the edit added stand.
fn inherit_facts(cx: &mut Context<'_>, migration: &mut Migration<'_>, former: &Former<'_>) {
    cx.me.facts = Default::default();
    for (belief, text) in cx.persona.believes.iter().zip(former.is.beliefs.iter().flatten()) {
        let is_new = match (&former.was.beliefs, &**belief) {
            (Some(old), _) => !old.contains(text),
            (None, Effect::Believe(fact, ..)) => !migration.facts.contains(&Some(*fact)),
            (None, _) => false,
        };
        if is_new {
            apply(cx, belief, &[]);
        }
    }
    for (old, rows) in former.entity.state.facts.relations().filter(|(_, rows)| rows.len() > 0) {
        let Some(fact) = migration.facts[old as usize] else {
            let name = &migration.was.facts[old as usize].0;
            let what = match name.split_once(" (holds up") {
                Some((rule, _)) => format!("what was believed `while` the rule `{rule}` held"),
                None => format!("the beliefs in `{name}`"),
            };
            migration.drop(what, &former.entity.name);
            continue;
        };
        for row in Vec::from_iter(rows.iter().filter_map(|row| migration.values(row, cx.world))) {
            believe(cx, fact, &row, Span::default());
        }
    }
}

fn inherit_scenes(cx: &mut Context<'_>, migration: &Migration<'_>, old: &Character) {
    for scene in old.scenes() {
        let values = scene.values.iter().filter_map(|&(whose, name, value)| {
            Some((
                migration.id(whose)?,
                migration.attribute(name)?,
                migration.value(value, cx.world),
            ))
        });
        let witnesses = scene.witnesses.iter().filter_map(|&id| migration.id(id));
        let mut scene = Scene { witnesses: witnesses.collect(), values: values.collect() };
        scene.witnesses.sort_unstable();
        scene.values.sort_unstable();
        cx.me.recollection.get_or_insert_default().scenes.push(scene);
    }
}

/// Takes the bindings for which its rules have fired, so that they do not fire again.
pub(super) fn inherit_fired(
    cx: &mut Context<'_>,
    migration: &Migration<'_>,
    former: &Former<'_>,
    is_wanted: impl Fn(usize, &[Value]) -> bool,
) {
    let rules = positions(&former.was.rules, &former.is.rules);
    for (old, new) in former.entity.state.fired.iter().zip(rules) {
        let Some(new) = new.map(|new| new as usize) else { continue };
        let (fired, rows) = (&mut cx.me.fired[new], old.iter().filter(|row| is_wanted(new, row)));
        for row in rows.filter_map(|row| migration.values(row, cx.world)) {
            if fired.position(&row).is_none() {
                fired.push(0, &row);
            }
        }
    }
}

pub(super) fn inherit_models(
    cx: &mut Context<'_>,
    migration: &mut Migration<'_>,
    former: &Former<'_>,
    is_wanted: impl Fn(Id) -> bool,
) {
    let models = &former.entity.state.models;
    for (position, old) in models.iter().enumerate().filter(|_| cx.persona.keeps_models) {
        let Some(id) = migration.id(old.id).filter(|_| is_wanted(old.id)) else { continue };
        let (new, world) = (hear_of(cx, id), cx.world);
        if let Some(detail) = models.details.get(position) {
            let name = |name| migration.attribute(name);
            inherit_detail(cx, new, detail, name, |value| migration.value(value, world));
        }
        let is_set = old.ties & Model::CHIEF_OPINION != 0;
        if let Some(chief) = migration.was.chief_opinion.filter(|_| is_set) {
            match migration.attribute(chief) {
                Some(name) => {
                    imagine(cx, id, name, Assign::Set, migration.value(old.opinion, world))
                }
                None => migration.drop(
                    format!("an opinion `{}`", migration.was.attributes[chief as usize]),
                    &former.entity.name,
                ),
            }
        }
        let model = &mut cx.me.models.list[new];
        model.time = old.time;
        model.recency = old.recency;
        model.known = old.known;
    }
    cx.me.models.oldest = 0;
}

/// A goal goes on if no more than its numbers have changed. Gives the new position of each that does.
fn inherit_goals(
    cx: &mut Context<'_>,
    migration: &mut Migration<'_>,
    former: &Former<'_>,
) -> Vec<Option<u32>> {
    let names =
        |layout: &PersonaLayout| Vec::from_iter(layout.goals.iter().map(|goal| goal.name.clone()));
    let mut successors = positions(&names(former.was), &names(former.is));
    let mut broken_off = Vec::new();
    for ((old, state), successor) in
        former.was.goals.iter().zip(&former.entity.state.goals).zip(&mut successors)
    {
        let new =
            successor.map(|position| (position as usize, &former.is.goals[position as usize]));
        let Some((position, new)) = new.filter(|(_, new)| new.shape == old.shape || !state.active)
        else {
            broken_off.extend(successor.take());
            if state.active {
                migration
                    .drop(format!("the progress in the goal `{}`", old.name), &former.entity.name);
            }
            continue;
        };
        let period = if std::ptr::eq(old, new) { state.period } else { Value::NONE };
        cx.me.goals[position] = GoalState { period, ..state.clone() };
        // It plans again, with the actions as they now are.
        cx.me.goals[position].plan.iter_mut().for_each(|it| it.pursuit = None);
        let variables = if state.active { old.shape.1 } else { 0 };
        for offset in 0..variables {
            cx.me.kept[new.kept_at + offset] =
                migration.value(former.entity.state.kept[old.kept_at + offset], cx.world);
        }
    }
    for goal in &mut cx.me.goals {
        goal.activator = goal.activator.and_then(|activator| successors[activator as usize]);
    }
    // Every ending runs a goal's `finally`, or what it had set would stay so for good.
    for position in broken_off {
        for effect in &cx.attend_to(position as usize).goal.finally {
            apply(cx, effect, &[]);
        }
    }
    successors
}

/// A directive's id holds its actor's slot, so one whose actor has another goes on under a new id.
fn inherit_deeds(
    cx: &mut Context<'_>,
    migration: &mut Migration<'_>,
    former: &Former<'_>,
    goals: &[Option<u32>],
) {
    let (state, mut ids) = (&former.entity.state, Vec::new());
    let successor = |goal: u32| goals[goal as usize];
    for old in &state.running {
        let new = translated(cx, migration, old, goals);
        let goes_on = new.is_some() && Id::slot_of_directive(old.id) == cx.id.slot();
        if migration.is_live && !goes_on {
            cx.scratch.out.orders.push((cx.id, Outgoing::Cancel(old.id)));
        }
        let Some(mut new) = new else {
            let goal = old.goal.and_then(successor).map(|it| &mut cx.me.goals[it as usize]);
            goal.and_then(|goal| goal.plan.as_mut()).into_iter().for_each(|it| it.repeat_step());
            continue;
        };
        if !(migration.is_live && goes_on) {
            new.id = new_directive(cx);
            migration.resumed.push(new.id);
        }
        ids.push((old.id, new.id));
        cx.me.running.push(new);
    }
    for claim in &state.claims {
        let holder = match claim.holder {
            Holder::Goal(goal) => successor(goal).map(Holder::Goal),
            Holder::Directive(id) => {
                ids.iter().find(|it| it.0 == id).map(|it| Holder::Directive(it.1))
            }
        };
        // Another may have taken the seat while it was away.
        let is_its = |&seat: &Id| migration.is_live || cx.free(seat.into()).float() > 0.0;
        if let (Some(holder), Some(seat)) = (holder, migration.id(claim.seat).filter(is_its)) {
            hold_seat(cx, Claim { seat, holder });
        }
    }
}

/// Unless its action, its goal or one of its objects is gone.
fn translated(
    cx: &Context<'_>,
    migration: &Migration<'_>,
    old: &Running,
    goals: &[Option<u32>],
) -> Option<Running> {
    Some(Running {
        action: migration.actions[old.action as usize]?,
        began_in: migration
            .id(Id::declared(old.began_in))
            .map_or(cx.area(), |it| it.slot() as Index),
        goal: if let Some(goal) = old.goal { Some(goals[goal as usize]?) } else { None },
        goes_to: migration.value(old.goes_to, cx.world),
        arguments: migration.values(&old.arguments, cx.world)?.into(),
        ..old.clone()
    })
}

/// Takes the events that it has yet to perceive, those that it holds for its plans and goals, and what it has said.
fn inherit_events(
    cx: &mut Context<'_>,
    migration: &Migration<'_>,
    former: &Former<'_>,
    goals: &[Option<u32>],
) {
    let (old, world) = (&former.entity.state, cx.world);
    cx.me.goal_events = old.goal_events.iter().filter_map(|&it| migration.topic(it)).collect();
    let held = |old: &HeldEvent| {
        let subject = migration.values(&[old.subject], world)?[0];
        let (topic, kinds) = (migration.topic(old.topic)?, Migration::kinds(subject, world));
        let arguments = migration.values(&old.arguments, world)?.into();
        Some(HeldEvent { topic, subject, kinds, arguments, ..*old })
    };
    cx.me.heard = old.heard.iter().filter_map(held).collect();
    cx.me.speaker = old.speaker.as_ref().map(|old| {
        let request = |it: &Request| {
            Some(Request { goal: goals[it.goal as usize]?, event: held(&it.event)? })
        };
        Box::new(Speaker {
            requests: old.requests.iter().filter_map(request).collect(),
            ..old.memories()
        })
    });
    cx.me.backlog = old.backlog.as_ref().map(|old| {
        let deeds = old.deeds.iter().filter_map(|event| migration.event(event, world)).collect();
        Box::new(Backlog { deeds, ..Backlog::default() })
    });
}
