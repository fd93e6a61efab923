//! When each character thinks, and when happenings fire.

use std::collections::{BTreeSet, VecDeque};

use pathema_grammar::play::{Expr, Index, Timing, Topic};
use pathema_protocol::{Happened, Time};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Engine;
use crate::character::attributes::DAY;
use crate::compile::{Compiler, topic};
use crate::value::{Id, Value};
use crate::world::{Event, Happening, NO_EVENT};

/// How long an ensemble pauses after a cycle that left no directive running.
const PAUSE: Time = 1000;

/// Who is due to think.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Pace {
    /// Every character, in cast order.
    cast: Vec<Id>,
    /// Those that sense things from afar, and so may keep an event anywhere.
    sensers: Vec<Id>,
    /// How many directives are running.
    pub running: usize,
    /// Whether everyone is due at once.
    is_everyone_due: bool,
    /// In an ensemble, when the next cycle comes at the latest.
    latest: Time,
    /// In solo, the characters that are due at once.
    woken: Vec<Id>,
    /// In solo, those who have seen an event that they may keep.
    pub alerted: Vec<Id>,
    /// In solo, who thought when, oldest first.
    history: VecDeque<(Time, Vec<Id>)>,
    /// In solo, the first event whose witnesses have not been called.
    unheralded: u64,
    /// When each directive that was sent again is to end, if the body has not ended it by then.
    #[serde(default)]
    pub deadlines: BTreeSet<(Time, u64)>,
}

impl Pace {
    pub fn enrol(&mut self, id: Id, senses: bool) {
        self.cast.push(id);
        if senses {
            self.sensers.push(id);
        }
    }

    /// Restores the cast order, after some have been enrolled again.
    pub fn put_in_order(&mut self) {
        self.cast.sort();
        self.sensers.sort();
    }

    pub fn dismiss_all(&mut self, is_gone: impl Fn(Id) -> bool) {
        self.cast.retain(|&id| !is_gone(id));
        self.sensers.retain(|&id| !is_gone(id));
    }

    pub fn dismiss(&mut self, id: Id) {
        for list in [&mut self.cast, &mut self.sensers] {
            if let Ok(position) = list.binary_search(&id) {
                list.remove(position);
            }
        }
    }
}

impl Engine {
    pub(crate) fn wake_everyone(&mut self) {
        self.state.pace.is_everyone_due = true;
    }

    /// Notes that a character has something to think about. An ensemble waits for the rest.
    #[inline]
    pub(super) fn wake(&mut self, id: Id) {
        let pace = &mut self.state.pace;
        if self.program.play.ensemble {
            pace.is_everyone_due |= pace.running == 0;
        } else if self.program.persona(self.state.world.entities[id.slot()].persona).is_character {
            pace.woken.push(id);
        }
    }

    /// Brings a character a cycle at once, and with it the rest of an ensemble.
    pub(super) fn call(&mut self, id: Id) {
        if self.program.play.ensemble { self.wake_everyone() } else { self.wake(id) }
    }

    /// Brings a cycle to all who could notice that the outside has changed an entity.
    pub(crate) fn call_onlookers(&mut self, id: Id, is_visible: bool) {
        let world = &self.state.world;
        if world.is_area(id) {
            return self.wake_everyone();
        }
        let entity = &world.entities[id.slot()];
        let near = world.occupants[entity.area as usize].iter();
        let onlookers = near.chain(&entity.seen_by).chain(&self.state.pace.sensers);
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

    /// Whether the play `ends when idle`, and has: no one is doing or pursuing anything.
    pub(crate) fn is_over(&self) -> bool {
        let (pace, characters) = (&self.state.pace, &self.state.characters);
        let is_idle = |id: &Id| !characters[id.slot()].goals.iter().any(|goal| goal.active);
        self.program.play.ends_when_idle
            && pace.running == 0
            && !pace.is_everyone_due
            && pace.woken.is_empty()
            && pace.cast.iter().all(is_idle)
    }

    /// When there is next anything to do, unless the body or the outside does something first.
    pub(crate) fn next_due(&self) -> Option<Time> {
        let (pace, play, now) = (&self.state.pace, &self.program.play, self.now());
        let world = &self.state.world;
        if pace.is_everyone_due
            || !pace.woken.is_empty()
            || !world.strays.is_empty()
            || world.waiters().are_due()
        {
            return Some(now);
        }
        let cycle = if play.ensemble {
            Some(pace.latest)
        } else {
            pace.history.front().map(|(time, _)| time + play.every)
        };
        cycle
            .into_iter()
            .chain(self.next_happening())
            .chain(pace.deadlines.first().map(|deadline| deadline.0))
            .min()
            .map(|due| due.max(now))
    }

    /// The characters that may think now, in cast order, each with whether it is sure to.
    pub(super) fn roll_call(&mut self) -> Option<Vec<(Id, bool)>> {
        self.follow_the_watcher();
        self.call_waiters();
        let mut called = self.due()?;
        if self.has_dormant_areas {
            self.excuse_the_unwatched(&mut called);
        }
        Some(called)
    }

    fn due(&mut self) -> Option<Vec<(Id, bool)>> {
        let pace = &mut self.state.pace;
        let world = &self.state.world;
        let play = &self.program.play;
        let unheralded = std::mem::replace(&mut pace.unheralded, world.log.end());
        let alerted = std::mem::take(&mut pace.alerted);
        if std::mem::take(&mut pace.is_everyone_due) || (play.ensemble && world.now >= pace.latest)
        {
            pace.woken.clear();
            pace.history.clear();
            return Some(pace.cast.iter().map(|&id| (id, true)).collect());
        }
        if play.ensemble {
            return None;
        }
        let mut called: Vec<(Id, bool)> = pace.woken.drain(..).map(|id| (id, true)).collect();
        while let Some((time, thinkers)) =
            pace.history.pop_front_if(|(time, _)| *time + play.every <= world.now)
        {
            called.extend(
                thinkers
                    .into_iter()
                    .filter(|id| self.state.characters[id.slot()].last_cycle == time)
                    .map(|id| (id, true)),
            );
        }
        called.extend(alerted.into_iter().map(|id| (id, false)));
        let events = (unheralded..world.log.end()).filter_map(|number| world.log.get(number));
        let mut stirred =
            Vec::from_iter(events.flat_map(|event| {
                event.areas.into_iter().flatten().map(|area| (area, event.topic))
            }));
        stirred.sort_unstable();
        stirred.dedup();
        for &(area, topic) in &stirred {
            let cares = |id: &&Id| {
                let persona = self.program.persona(world.entities[id.slot()].persona);
                persona.is_character
                    && !persona.interests.get(topic).patterns.is_empty()
                    && (persona.sight.is_none()
                        || self.state.characters[id.slot()].vision.is_none())
            };
            called
                .extend(world.occupants[area as usize].iter().filter(cares).map(|&id| (id, false)));
        }
        called.extend(pace.sensers.iter().filter(|_| !stirred.is_empty()).map(|&id| (id, false)));
        called.retain(|&(id, _)| world.is_present(id));
        called.sort_unstable_by_key(|&(id, is_due)| (id, !is_due));
        called.dedup_by_key(|called| called.0);
        (!called.is_empty()).then_some(called)
    }

    /// Notes who has thought. Gives the time before which everyone has perceived everything.
    pub(super) fn note_cycle(&mut self, thinkers: Vec<Id>) -> Time {
        let pace = &mut self.state.pace;
        let play = &self.program.play;
        let now = self.state.world.now;
        let everyone = thinkers.len() == pace.cast.len();
        if play.ensemble {
            pace.latest = now + if pace.running == 0 { PAUSE.min(play.every) } else { play.every };
        } else if !thinkers.is_empty() {
            pace.history.push_back((now, thinkers));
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
        let (program, now) = (self.program.clone(), self.now());
        for happening in &program.play.happenings {
            let state = match &happening.timing {
                Timing::At(clock) => {
                    let ago = (self.state.world.clock_at(now) + DAY - clock % DAY) % DAY;
                    let lasts = self.measure(&happening.lasts);
                    Happening {
                        ends: (now + lasts).saturating_sub(ago),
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

    fn measure(&mut self, time: &Expr) -> Time {
        let code = Compiler::new(&self.program.play).code(time);
        code.time(&mut self.narration())
    }

    pub(super) fn fire_due_happenings(&mut self) {
        for index in 0..self.state.world.happenings.len() {
            if self.state.world.happenings[index].next.is_some_and(|next| next <= self.now()) {
                self.fire_happening(index);
            }
        }
    }

    fn fire_happening(&mut self, index: usize) {
        let (program, now) = (self.program.clone(), self.now());
        let happening = &program.play.happenings[index];
        let lasts = self.measure(&happening.lasts);
        let next = match &happening.timing {
            Timing::At(_) => Some(now + DAY),
            Timing::Every(period) => Some(now + self.measure(period).max(1)),
            Timing::On(_) => None,
        };
        self.state.world.happenings[index] = Happening { ends: now + lasts, lasts, next };
        self.proclaim(Topic::Happening(index as Index));
    }

    /// Fires a sensor, and the happenings that it sets off.
    pub(crate) fn press(&mut self, sensor: Index) {
        let program = self.program.clone();
        if self.desk.out.tracing {
            self.out().lines.push((
                Id::default(),
                Happened::Sensor { sensor: program.play.sensors[sensor as usize].name.clone() },
            ));
        }
        self.proclaim(Topic::Sensor(sensor));
        for (index, happening) in program.play.happenings.iter().enumerate() {
            if matches!(happening.timing, Timing::On(cause) if cause == sensor) {
                self.fire_happening(index);
            }
        }
    }

    fn proclaim(&mut self, what: Topic) {
        let (event, now) = (self.proclamation(what), self.now());
        self.state.world.log.push(event, now);
        self.wake_everyone();
    }

    /// The event of a sensor or a happening.
    pub(super) fn proclamation(&self, what: Topic) -> Event {
        Event {
            topic: topic(&self.program.play, what),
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
