//! When each character thinks, and when happenings fire.

use pathema_grammar::play::{Expr, Index, Timing, Topic};
use pathema_protocol::{Happened, Time};
use smallvec::SmallVec;

use super::Engine;
use crate::eval::{Compiler, Context, topic};
use crate::state::{Character, DAY, Event, Happening, Id, NO_EVENT, Value};

/// How long an ensemble pauses after a cycle that left no directive running.
const PAUSE: Time = 1000;

/// The time between the cycles of one who is making a plan.
const PLANNING: Time = 100;
/// The most lists that are kept to be used again.
const SPARE: usize = 64;

impl Engine {
    /// Has those who are in the middle of a search go on with it soon.
    pub(super) fn set_alarms(&mut self) {
        let (time, planners) = (self.now() + PLANNING, &mut self.scratch.out.planners);
        self.state.schedule.alarms.extend(planners.drain(..).map(|id| (time, id)));
    }
    pub(crate) fn wake_everyone(&mut self) {
        self.state.schedule.is_everyone_due = true;
    }

    /// The same, for something that may well not matter to most of them.
    pub(super) fn prompt_everyone(&mut self) {
        self.state.schedule.is_prompted = true;
        self.wake_everyone();
    }

    /// Notes that a character has something to think about. An ensemble waits for the rest.
    #[inline]
    pub(super) fn wake(&mut self, id: Id) {
        let schedule = &mut self.state.schedule;
        if self.compiled.play.ensemble {
            schedule.is_everyone_due |= schedule.running == 0;
        } else if self.compiled.persona(self.state.world.entities[id.slot()].persona).is_character {
            schedule.woken.push(id);
        }
    }

    /// Brings a character a cycle at once, and with it the rest of an ensemble.
    pub(super) fn call(&mut self, id: Id) {
        if self.compiled.play.ensemble { self.wake_everyone() } else { self.wake(id) }
    }

    /// Brings a cycle to all who could notice that the outside has changed an entity.
    pub(crate) fn call_onlookers(&mut self, id: Id, is_visible: bool) {
        self.state.schedule.is_prompted = true;
        let world = &self.state.world;
        if world.is_area(id) {
            return self.wake_everyone();
        }
        let entity = &world.entities[id.slot()];
        let near = world.occupants[entity.area as usize].iter();
        let onlookers = near.chain(&entity.seen_by).chain(&*self.state.schedule.sensers);
        let onlookers = onlookers.filter(|_| is_visible).chain([&id]).copied();
        for id in Vec::from_iter(onlookers.filter(|&id| self.is_character(id))) {
            self.call(id);
        }
    }

    /// Brings a cycle to those who found a seat taken in their last, now that it has been given up.
    fn call_waiters(&mut self) {
        let waiters = self.state.world.waiters().take_due(self.now());
        for (id, cycle) in waiters {
            if self.is_character(id) && self.state.characters[id.slot()].cycles == cycle {
                self.call(id);
            }
        }
    }

    /// Whether the play `ends when idle`, and has: no one is doing, pursuing or offered anything.
    pub(crate) fn is_over(&self) -> bool {
        let (schedule, characters) = (&self.state.schedule, &self.state.characters);
        let is_idle = |id: &Id| {
            let Character { goals, speaker, .. } = &characters[id.slot()];
            !goals.iter().any(|goal| goal.active)
                && speaker.as_ref().is_none_or(|it| it.offers.is_empty() && it.requests.is_empty())
        };
        self.compiled.play.ends_when_idle
            && schedule.running == 0
            && !schedule.is_everyone_due
            && schedule.woken.is_empty()
            && schedule.put_off.is_empty()
            && self.state.talks.all.is_empty()
            && schedule.cast.iter().all(is_idle)
    }

    /// When there is next anything to do, unless the body or the outside does something first.
    pub(crate) fn next_due(&self) -> Option<Time> {
        let (schedule, play, now) = (&self.state.schedule, &self.compiled.play, self.now());
        let world = &self.state.world;
        if schedule.is_everyone_due
            || !schedule.woken.is_empty()
            || !schedule.put_off.is_empty()
            || !world.strays.is_empty()
            || world.waiters().are_due()
        {
            return Some(now);
        }
        let cycle = if play.ensemble {
            Some(schedule.latest)
        } else {
            schedule.history.front().map(|(time, _)| time + play.every)
        };
        let deadline = schedule.deadlines.first().map(|deadline| deadline.0);
        let alarm = schedule.alarms.first().map(|alarm| alarm.0);
        [cycle, self.next_happening(), deadline, alarm, self.next_dismissal()]
            .into_iter()
            .flatten()
            .min()
            .map(|due| due.max(now))
    }

    /// The characters that may think now, in cast order, each with whether it is sure to.
    pub(super) fn who_is_due(&mut self) -> Option<Vec<(Id, bool)>> {
        self.update_dormancy();
        self.call_waiters();
        while let Some(&(time, id)) = self.state.schedule.alarms.first()
            && time <= self.now()
        {
            self.state.schedule.alarms.pop_first();
            if self.is_character(id) {
                self.wake(id);
            }
        }
        let mut called = std::mem::take(&mut self.called);
        called.clear();
        let mut is_cycle = self.list_due(&mut called);
        let schedule = &self.state.schedule;
        if schedule.budget.is_some() || schedule.throttle.is_some() || !schedule.put_off.is_empty()
        {
            self.ration(&mut called);
            is_cycle = !called.is_empty();
        }
        if !is_cycle {
            self.called = called;
            return None;
        }
        if self.has_dormant_areas {
            self.skip_dormant(&mut called);
        }
        Some(called)
    }

    /// Says whether there is to be a cycle.
    fn list_due(&mut self, called: &mut Vec<(Id, bool)>) -> bool {
        let schedule = &mut self.state.schedule;
        let world = &self.state.world;
        let play = &self.compiled.play;
        let unannounced = std::mem::replace(&mut schedule.unannounced, world.log.end());
        let alerted = std::mem::take(&mut schedule.alerted);
        if std::mem::take(&mut schedule.is_everyone_due)
            || (play.ensemble && world.now >= schedule.latest)
        {
            schedule.woken.clear();
            schedule.history.clear();
            called.extend(schedule.cast.iter().map(|&id| (id, true)));
            return true;
        }
        if play.ensemble {
            return false;
        }
        called.extend(schedule.woken.drain(..).map(|id| (id, true)));
        let (now, every) = (world.now, play.every);
        while let Some((time, thinkers)) =
            self.state.schedule.history.pop_front_if(|(time, _)| *time + every <= now)
        {
            let is_due = |id: &&Id| self.state.characters[id.slot()].last_cycle == time;
            called.extend(thinkers.iter().filter(is_due).map(|&id| (id, true)));
            self.recycle(thinkers);
        }
        called.extend(alerted.into_iter().map(|id| (id, false)));
        called.extend(self.witnesses(unannounced).into_iter().map(|id| (id, false)));
        called.retain(|&(id, _)| self.state.world.is_present(id));
        called.sort_unstable_by_key(|&(id, is_due)| (id, !is_due));
        called.dedup_by_key(|called| called.0);
        !called.is_empty()
    }

    /// Takes back a list of thinkers.
    pub(crate) fn recycle(&mut self, mut list: Vec<Id>) {
        list.clear();
        self.spare.extend((self.spare.len() < SPARE).then_some(list));
    }

    /// Notes who has thought. Gives the time before which everyone has perceived everything.
    pub(super) fn note_cycle(&mut self, thinkers: &[Id]) -> Time {
        let schedule = &mut self.state.schedule;
        let play = &self.compiled.play;
        let now = self.state.world.now;
        let everyone = thinkers.len() == schedule.cast.len();
        if play.ensemble {
            schedule.latest =
                now + if schedule.running == 0 { PAUSE.min(play.every) } else { play.every };
        } else if !thinkers.is_empty() {
            // One that is much longer than need be would be held for a whole period.
            let fits = |it: &mut Vec<Id>| it.capacity() <= 4 * thinkers.len().max(16);
            let mut list = self.spare.pop_if(fits).unwrap_or_default();
            list.extend(thinkers);
            schedule.history.push_back((now, list));
        }
        if everyone { Time::MAX } else { now.saturating_sub(play.every) }
    }

    /// Moves the clock on, firing the happenings that come before the new time.
    pub(crate) fn advance_to(&mut self, time: Time) {
        while let Some(next) = self.next_happening().filter(|&next| next < time) {
            self.state.world.now = next.max(self.now());
            self.fire_due_happenings();
        }
        self.state.world.now = time.max(self.now());
    }

    fn next_happening(&self) -> Option<Time> {
        self.state.world.happenings.iter().filter_map(|happening| happening.next).min()
    }

    pub(super) fn schedule_happenings(&mut self) {
        let (compiled, now) = (self.compiled.clone(), self.now());
        for happening in &compiled.play.happenings {
            let state = match &happening.timing {
                Timing::At(clock) => {
                    let ago = (self.state.world.clock_at(now) + DAY - clock % DAY) % DAY;
                    let lasts = self.measure(&happening.lasts);
                    let is_on = ago == 0 || self.is_called_for(happening);
                    Happening {
                        ends: (now + lasts).saturating_sub(ago)
                            * Time::from(is_on && (ago > 0 || happening.when.is_none())),
                        lasts,
                        next: Some(now + (DAY - ago) % DAY),
                    }
                }
                Timing::Every(period) => Happening {
                    next: Some(now + self.measure(period).max(1)),
                    ..Happening::default()
                },
                Timing::On(_) => Happening::default(),
            };
            self.state.world.happenings.push(state);
        }
    }

    /// Whether a happening's `when` holds.
    fn is_called_for(&mut self, happening: &pathema_grammar::play::Happening) -> bool {
        let condition = Compiler::new(&self.compiled.play).when(&happening.when);
        let (world, dice) = (&self.state.world, &mut self.state.world_dice);
        condition.holds(&mut Context::new(
            &self.compiled,
            world,
            Id::default(),
            dice,
            &mut self.scratch,
        ))
    }

    /// Evaluates a time that belongs to no character.
    fn measure(&mut self, time: &Expr) -> Time {
        let code = Compiler::new(&self.compiled.play).code(time);
        let (world, dice) = (&self.state.world, &mut self.state.world_dice);
        code.time(&mut Context::new(&self.compiled, world, Id::default(), dice, &mut self.scratch))
    }

    pub(super) fn fire_due_happenings(&mut self) {
        for index in 0..self.state.world.happenings.len() {
            if self.state.world.happenings[index].next.is_some_and(|next| next <= self.now()) {
                self.fire_happening(index);
            }
        }
    }

    fn fire_happening(&mut self, index: usize) {
        let (compiled, now) = (self.compiled.clone(), self.now());
        let happening = &compiled.play.happenings[index];
        let lasts = self.measure(&happening.lasts);
        let next = match &happening.timing {
            Timing::At(_) => Some(now + DAY),
            Timing::Every(period) => Some(now + self.measure(period).max(1)),
            Timing::On(_) => None,
        };
        if !self.is_called_for(happening) {
            return self.state.world.happenings[index].next = next;
        }
        self.state.world.happenings[index] = Happening { ends: now + lasts, lasts, next };
        self.broadcast(Topic::Happening(index as Index));
    }

    /// Fires a sensor, and the happenings that it sets off.
    pub(crate) fn press(&mut self, sensor: Index) {
        let compiled = self.compiled.clone();
        if self.scratch.out.tracing {
            let sensor = compiled.play.sensors[sensor as usize].name.clone();
            self.out().lines.push((Id::default(), Happened::Sensor { sensor }));
        }
        self.broadcast(Topic::Sensor(sensor));
        for (index, happening) in compiled.play.happenings.iter().enumerate() {
            if matches!(happening.timing, Timing::On(cause) if cause == sensor) {
                self.fire_happening(index);
            }
        }
    }

    fn broadcast(&mut self, what: Topic) {
        self.log(self.broadcast_event(what));
        self.prompt_everyone();
    }

    /// The event of a sensor or a happening.
    pub(super) fn broadcast_event(&self, what: Topic) -> Event {
        Event {
            topic: topic(&self.compiled.play, what),
            objects: 0,
            subject: Value::NONE,
            kinds: u64::MAX,
            first: Value::NONE,
            arguments: SmallVec::new(),
            areas: None,
            previous: NO_EVENT,
        }
    }
}
