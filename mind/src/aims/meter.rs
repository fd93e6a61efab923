//! Takes the measure of one `want` over one run.

use std::collections::BTreeMap;

use pathema_grammar::play::{self, Class, Measure, Topic, Want};
use pathema_protocol::{Happened, Time, seconds};

use crate::engine::Engine;
use crate::eval::{Code, Condition, EventPattern, Occurrence, topic};
use crate::meddling::compiler;
use crate::state::{Event, Id};

/// The most members of a kind that are looked at in one sample. They take turns.
const LOOKED_AT: usize = 8;

enum Gauge {
    Share(Condition),
    Mean(Code),
    /// The event that is counted; or the two that are timed, the later first.
    Events(Vec<(Topic, EventPattern)>),
}

pub(super) struct Meter<'a> {
    want: &'a Want,
    gauge: Gauge,
    /// Those whom it is about, as of the last sample or instant.
    members: Vec<Id>,
    turn: usize,
    /// A sum, and what it is to be divided by.
    total: f64,
    weight: f64,
    /// The events and the members' milliseconds in each period.
    periods: BTreeMap<u64, [f64; 2]>,
    /// For each member, how many events await their answer, and the sum of their times.
    waiting: BTreeMap<Id, [f64; 2]>,
}

impl<'a> Meter<'a> {
    pub fn new(want: &'a Want, engine: &mut Engine) -> Self {
        let compiled = engine.compiled.clone();
        let mut compiler = compiler(&compiled, engine);
        let mut event = |it: &play::Event| (it.topic, compiler.event(it));
        let gauge = match &want.measure {
            Measure::Times(it, _) | Measure::Each(it, _) => Gauge::Events(vec![event(it)]),
            Measure::Delay(from, to) => Gauge::Events(vec![event(to), event(from)]),
            Measure::Share(it) => Gauge::Share(compiler.condition(it)),
            Measure::Mean(it) => Gauge::Mean(compiler.code(it)),
        };
        let (members, periods, waiting) = Default::default();
        Self { want, gauge, members, turn: 0, total: 0.0, weight: 0.0, periods, waiting }
    }

    /// Whether it is about goals' changes, which only the trace has.
    pub fn needs_trace(&self) -> bool {
        matches!(&self.gauge, Gauge::Events(all) if all.iter().any(|it| matches!(it.0, Topic::Goal(..))))
    }

    /// Finds those who are there and awake.
    fn count_members(&mut self, engine: &mut Engine) {
        let compiled = engine.compiled.clone();
        let named =
            self.want.kind.is_none().then(|| engine.named(compiled.sources.text(self.want.name)));
        let world = &engine.state.world;
        self.members.clear();
        self.members.extend(named.flatten());
        if let Some(kind) = self.want.kind {
            let awake = world.all_present().filter(|it| !it.is_dozing).map(|it| it.id);
            self.members
                .extend(awake.filter(|&id| compiled.is_of(world, id.into(), Class::Kind(kind))));
        }
    }

    /// The period that a moment is in. All that comes after the last whole one is left out in the end.
    fn period(&mut self, now: Time) -> &mut [f64; 2] {
        let length =
            if let Measure::Each(_, length) = self.want.measure { length } else { Time::MAX };
        self.periods.entry(now / length).or_default()
    }

    /// Takes the present as standing for some milliseconds.
    pub fn sample(&mut self, engine: &mut Engine, span: f64) {
        self.count_members(engine);
        let (count, looks) = (self.members.len(), self.members.len().min(LOOKED_AT));
        self.period(engine.now())[1] += span * count as f64;
        for _ in 0..looks {
            self.turn = (self.turn + 1) % count;
            let cx = &mut engine.context(self.members[self.turn]);
            let value = match &self.gauge {
                Gauge::Share(condition) => f64::from(condition.holds(cx)),
                Gauge::Mean(code) => code.get(cx).or(f64::NAN),
                Gauge::Events(_) => return,
            };
            if value.is_finite() {
                let weight = span * count as f64 / looks as f64;
                (self.total, self.weight) = (self.total + value * weight, self.weight + weight);
            }
        }
    }

    /// Takes the events of this instant, and its lines of the trace.
    pub fn hear(&mut self, engine: &mut Engine, events: &[Event], lines: &[(Id, Happened)]) {
        let Gauge::Events(patterns) = &self.gauge else { return };
        let (compiled, now, mut found) = (engine.compiled.clone(), engine.now(), Vec::new());
        for (position, (wanted, pattern)) in patterns.iter().enumerate() {
            let number = topic(&compiled.play, *wanted);
            for event in events.iter().filter(|it| it.topic == number) {
                let seen = Occurrence::new(
                    event.subject,
                    event.kinds,
                    &event.arguments,
                    event.objects as usize,
                );
                for &id in &self.members {
                    let is_there = engine.state.world.is_present(id);
                    if is_there && pattern.matches(&mut engine.context(id), seen) {
                        found.push((position, id));
                    }
                }
            }
            let Topic::Goal(name, how) = *wanted else { continue };
            let is_it = |what: &Happened| matches!(what, Happened::Goal { goal, change, .. } if *goal == compiled.play.goals[name as usize] && *change == how);
            let own = lines.iter().filter(|it| is_it(&it.1) && self.members.contains(&it.0));
            found.extend(own.map(|it| (position, it.0)));
        }
        for (position, id) in found {
            let is_timed = matches!(self.want.measure, Measure::Delay(..));
            if !is_timed {
                self.period(now)[0] += 1.0;
            } else if position == 1 {
                let [count, sum] = self.waiting.entry(id).or_default();
                (*count, *sum) = (*count + 1.0, *sum + seconds(now));
            } else if let Some([count, sum]) = self.waiting.remove(&id) {
                (self.total, self.weight) =
                    (self.total + count * seconds(now) - sum, self.weight + count);
            }
        }
    }

    /// Readies it for the events of the first instant.
    pub fn begin(&mut self, engine: &mut Engine) {
        self.count_members(engine);
    }

    /// The figure for a run of some length, if there was anything to measure.
    pub fn finish(self, length: Time) -> Option<f64> {
        let rate = |[count, time]: [f64; 2], period: Time| count * period as f64 / time;
        let figure = match self.want.measure {
            Measure::Times(_, period) => rate(*self.periods.get(&0)?, period.unwrap_or(length)),
            Measure::Each(_, period) => {
                let middle = self.want.range[0].midpoint(self.want.range[1]);
                let counts = self.periods.range(..length / period).map(|it| rate(*it.1, period));
                let far = |one: &f64, other: &f64| {
                    (one - middle).abs().total_cmp(&(other - middle).abs())
                };
                counts.filter(|it| it.is_finite()).max_by(far)?
            }
            _ => self.total / self.weight,
        };
        figure.is_finite().then_some(figure)
    }
}
