//! What follows when a directive ends: `requires`, the outcomes, and the event.

use std::borrow::Cow;

use pathema_grammar::play::{Index, Topic};
use pathema_grammar::stand_in::{GONE, Journey};
use pathema_protocol::{Happened, Outcome};
use smallvec::SmallVec;

use super::Engine;
use crate::act::cancel_where;
use crate::eval::{Code, apply, compile, topic};
use crate::state::{Entity, Event, Holder, Id, NO_EVENT, Running, Value};

/// How many directives ahead of the one being settled their actors are fetched from memory.
const AHEAD: usize = 8;

/// Why something could not be done.
pub(crate) type Failure = Option<Cow<'static, str>>;

/// How a directive ended.
pub(crate) enum Ending {
    Done,
    Failed(String),
    /// Its time is up, and the stand-in body has yet to move the actor.
    Due,
}

impl Engine {
    /// A running directive. One that has ended or been cancelled is not found.
    pub(crate) fn directive(&self, id: u64) -> Option<(Id, &Running)> {
        let slot = Id::slot_of_directive(id);
        let running =
            self.state.characters.get(slot)?.running.iter().find(|running| running.id == id)?;
        Some((self.state.world.entities[slot].id, running))
    }

    /// Settles directives that end together. They must be in the order issued, and `ending`
    /// gives how the one at each position ended.
    pub(crate) fn settle(&mut self, ids: &[u64], mut ending: impl FnMut(usize) -> Ending) {
        let mut failed_steps = Vec::new();
        crate::eval::stack::to_think(|| {
            for (position, &id) in ids.iter().enumerate() {
                let actor = |ahead: usize| {
                    self.state.characters.get(Id::slot_of_directive(*ids.get(position + ahead)?))
                };
                if let Some(later) = actor(2 * AHEAD) {
                    later.fetch_running();
                }
                if let Some(sooner) = actor(AHEAD) {
                    sooner.fetch_directives();
                }
                let ending = ending(position);
                if matches!(ending, Ending::Failed(_)) || !self.settle_plainly(id) {
                    failed_steps.extend(self.settle_one(id, ending));
                }
            }
        });
        // A step's first failure cancels its calls that are still running.
        for (actor, goal) in failed_steps {
            let mut cx = self.context(actor);
            let before = cx.me.running.len();
            cancel_where(&mut cx, |_, running| running.goal == Some(goal));
            self.state.schedule.running -=
                before - self.state.characters[actor.slot()].running.len();
            self.publish_deeds(actor);
            self.wake(actor);
        }
    }

    /// Settles a directive if it is of the commonest sort, which leaves nothing but its event. This
    /// is the part of a cycle that threads cannot share. Says whether it was.
    #[inline(always)]
    fn settle_plainly(&mut self, id: u64) -> bool {
        let (slot, world) = (Id::slot_of_directive(id), &self.state.world);
        let Some(character) = self.state.characters.get_mut(slot) else { return false };
        let Some(position) = character.running.iter().position(|running| running.id == id) else {
            return false;
        };
        let running = &character.running[position];
        let is_plain = self.compiled.actions[running.action as usize].is_mere_event
            && running.goal.is_some()
            && !running.thwarted
            && !self.scratch.out.tracing
            && (world.removals == 0
                || running.arguments.iter().all(|&value| world.unless_gone(value) == value));
        if !is_plain {
            return false;
        }
        let Running { action, arguments, began_in, .. } = character.take_running(position);
        let actor = &world.entities[slot];
        let (actor, areas) = (actor.id, [began_in, actor.area]);
        self.state.schedule.running -= 1;
        self.log_deed(actor, Topic::Did(action), action, arguments, areas);
        self.publish_deeds(actor);
        self.wake(actor);
        true
    }

    /// Gives the actor and the goal, if this fails a step of a plan.
    #[inline(never)]
    fn settle_one(&mut self, id: u64, ending: Ending) -> Option<(Id, u32)> {
        let slot = Id::slot_of_directive(id);
        let character = self.state.characters.get_mut(slot)?;
        let running =
            character.take_running(character.running.iter().position(|running| running.id == id)?);
        let actor = self.state.world.entities[slot].id;
        if running.goal.is_none() {
            character
                .release(actor, &self.state.world, |claim| claim.holder == Holder::Directive(id));
        }
        self.state.schedule.running -= 1;
        let mut failure = match ending {
            Ending::Failed(reason) => Some(reason.into()),
            _ if running.thwarted => Some("thwarted by the test".into()),
            Ending::Due if let Some(journey) = self.destination(&running) => self
                .missing_object(running.action, &running.arguments)
                .or_else(|| self.travel(actor, journey)),
            _ => None,
        };
        let detour = self.state.detours.remove(&id);
        if let Some(detour) = detour.filter(|it| it.stop.is_some() && failure.is_none()) {
            failure = self.come_to_a_stop(actor, &running, detour.door)?;
        }
        let Running { action, arguments, began_in, goal, .. } = running;
        let failed = self.complete(actor, action, arguments, began_in, failure, true);
        self.publish_deeds(actor);
        self.wake(actor);
        if goal.is_none() {
            self.note_turn_ending(actor, id, failed);
        }
        let goal = goal.filter(|_| failed)?;
        self.state.characters[slot].goals[goal as usize].plan.as_mut()?.has_failed = true;
        Some((actor, goal))
    }

    /// Where a directive leaves its actor.
    pub(super) fn destination(&self, running: &Running) -> Option<Journey<Value>> {
        let stop = self.state.detours.get(&running.id).and_then(|it| it.stop);
        stop.map(|area| Journey { target: area.into(), needs_path: false })
            .or_else(|| self.journey(running))
    }

    /// Where it is meant to.
    pub(super) fn journey(&self, running: &Running) -> Option<Journey<Value>> {
        let performs_at = self.compiled.actions[running.action as usize].performs_at;
        let performs_at =
            performs_at.map(|at| at.map_or_else(Value::from, |it| running.arguments[it]));
        let goes_to = Some(running.goes_to).filter(|&target| target != Value::BLANK);
        Journey::of(goes_to, performs_at, self.compiled.terrain)
    }

    /// Puts the actor of a directive where that leaves it, as the stand-in body does.
    pub(crate) fn arrive(&mut self, directive: u64) -> Failure {
        let (who, running) = self.directive(directive)?;
        self.travel(who, self.destination(running)?)
    }

    /// Leaves an actor where its target is.
    pub(super) fn travel(&mut self, actor: Id, journey: Journey<Value>) -> Failure {
        let world = &mut self.state.world;
        let Some(target) = journey.target.entity().and_then(|id| world.present(id)) else {
            return Some("it has nowhere to go to".into());
        };
        let (from, to, position) = (&world.entities[actor.slot()], target.area, target.position);
        if let Err(reason) = journey.check(|| self.compiled.places.has_route(world, from.area, to))
        {
            return Some(reason.into());
        }
        if from.holder.is_none() && !world.is_area(actor) {
            world.relocate(actor, to, position);
        }
        None
    }

    #[inline(always)]
    fn missing_object(&self, action: Index, arguments: &[Value]) -> Failure {
        let objects = &arguments[..self.compiled.actions[action as usize].objects.len()];
        let is_gone = |&object: &Value| self.state.world.unless_gone(object) != object;
        objects.iter().any(is_gone).then(|| GONE.into())
    }

    /// Finishes an action that its actor has been through. Says whether it failed.
    pub(super) fn complete(
        &mut self,
        actor: Id,
        action: Index,
        arguments: SmallVec<[Value; 2]>,
        began_in: Index,
        failure: Failure,
        is_directed: bool,
    ) -> bool {
        let mut failure = failure.or_else(|| self.missing_object(action, &arguments));
        let verb = &self.compiled.actions[action as usize];
        let has_outcomes = !verb.outcomes.is_empty();
        if failure.is_none() && (has_outcomes || verb.requires.is_some()) {
            let mut cx = self.truth(actor);
            let verb = &cx.compiled.actions[action as usize];
            cx.rebind(&verb.parameters, &arguments);
            if verb.requires.as_ref().is_some_and(|requires| !requires.holds(&mut cx)) {
                failure = Some("what it requires does not hold".into());
            }
            cx.check_budget();
        }
        if is_directed && self.scratch.out.tracing {
            let result = if failure.is_some() { Outcome::Failed } else { Outcome::Done };
            let reason = failure.as_deref().map(String::from);
            self.context(actor).trace(|cx, who| Happened::Outcome {
                who,
                verb: cx.compiled.actions[action as usize].name.clone(),
                result,
                reason,
            });
        }
        let ended_in = self.state.world.entities[actor.slot()].area;
        if failure.is_none() && has_outcomes {
            let compiled = self.compiled.clone();
            self.bring_about(actor, &compiled.actions[action as usize].outcomes);
            self.out().changed.push(actor);
            self.publish_changes();
        }
        let what = if failure.is_some() { Topic::Failed(action) } else { Topic::Did(action) };
        self.log_deed(actor, what, action, arguments, [began_in, ended_in]);
        failure.is_some()
    }

    /// Makes an action an event.
    #[inline(always)]
    fn log_deed(
        &mut self,
        actor: Id,
        what: Topic,
        action: Index,
        arguments: SmallVec<[Value; 2]>,
        areas: [Index; 2],
    ) {
        let topic = topic(&self.compiled.play, what);
        let objects = self.compiled.actions[action as usize].objects.len() as u32;
        self.log(Event {
            topic,
            objects,
            subject: actor.into(),
            kinds: self.state.world.entities[actor.slot()].kinds,
            first: arguments.first().copied().unwrap_or_default(),
            arguments,
            areas: Some(areas),
            previous: NO_EVENT,
        });
    }

    /// Adds an event to the log, for all who can perceive it.
    #[inline(always)]
    pub(super) fn log(&mut self, event: Event) {
        if let Some(tap) = &mut self.tap {
            tap.push(event.clone());
        }
        let world = &mut self.state.world;
        let Some(actor) = event.subject.entity() else {
            world.log.push(event, world.now);
            return;
        };
        let Entity { last_event, is_dozing, .. } = &mut world.entities[actor.slot()];
        if *is_dozing && let Some(backlog) = &mut self.state.characters[actor.slot()].backlog {
            backlog.note(&event);
        }
        *last_event = world.log.push(Event { previous: *last_event, ..event }, world.now);
        if world.is_sight_supplied {
            let number = *last_event;
            self.show(actor, number);
        }
    }

    fn bring_about(&mut self, actor: Id, outcomes: &[compile::Outcome]) {
        let present = |engine: &mut Self, term: &Code| {
            term.get(&mut engine.truth(actor))
                .entity()
                .filter(|&id| engine.state.world.is_present(id))
        };
        for outcome in outcomes {
            match outcome {
                compile::Outcome::Set(effect) => apply(&mut self.truth(actor), effect, &[]),
                compile::Outcome::If(condition, then, otherwise) => {
                    let holds = condition.holds(&mut self.truth(actor));
                    self.bring_about(actor, if holds { then } else { otherwise });
                }
                compile::Outcome::Remove(what) => {
                    if let Some(id) =
                        present(self, what).filter(|&id| !self.state.world.is_area(id))
                    {
                        self.remove(id);
                    }
                }
                compile::Outcome::Put(what, place, span) => {
                    if present(self, what)
                        .zip(present(self, place))
                        .is_some_and(|(what, place)| !self.put(what, place))
                    {
                        self.context(actor).report(*span, true, super::UNPUTTABLE.into());
                    }
                }
                compile::Outcome::Spawn(variable, kind, place, span) => {
                    let spawned = present(self, place)
                        .and_then(|place| self.spawn(actor, *kind, place, *span));
                    if let Some(variable) = variable {
                        self.scratch.variables[*variable as usize] = spawned.into();
                    }
                }
            }
        }
    }
}
