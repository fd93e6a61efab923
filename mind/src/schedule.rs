//! Inputs that are to arrive at set times, and those of simulated visitors.

use std::collections::VecDeque;

use pathema_protocol::{Dice, Input, Name, Time};

use crate::play::Play;

/// Inputs that are to arrive at set times.
#[derive(Clone, Default)]
pub struct Schedule {
    /// Soonest first.
    planned: VecDeque<(Time, Input)>,
    visitors: Option<Visitors>,
}

impl Schedule {
    /// Those of one time keep their order.
    pub fn new(mut planned: Vec<(Time, Input)>, visitors: Option<Visitors>) -> Self {
        planned.sort_by_key(|input| input.0);
        Self { planned: planned.into(), visitors }
    }

    /// The same plans, with other visitors.
    pub fn with_visitors(&self, visitors: Option<Visitors>) -> Self {
        Self { planned: self.planned.clone(), visitors }
    }

    /// Adds an input that is due at once.
    pub fn begin_with(&mut self, input: Input) {
        self.planned.push_front((0, input));
    }

    /// The sooner of a time and that of its next input. Visitors alone do not keep a play going.
    pub(crate) fn sooner(&self, time: Option<Time>) -> Option<Time> {
        let next = time.into_iter().chain(self.planned.front().map(|input| input.0)).min()?;
        Some(self.visitors.as_ref().map_or(next, |visitors| next.min(visitors.next_time())))
    }

    /// Takes those that are due by a time.
    pub fn due(&mut self, time: Time) -> impl Iterator<Item = Input> {
        let Self { planned, visitors } = self;
        let planned = std::iter::from_fn(move || planned.pop_front_if(|input| input.0 <= time));
        planned.map(|input| input.1).chain(visitors.iter_mut().flat_map(move |it| it.due(time)))
    }
}

/// Presses that come independently of one another, each of any sensor with equal chances. They
/// have dice of their own, so two plays with the same sensors get the same presses.
#[derive(Clone)]
pub struct Visitors {
    sensors: Vec<Name>,
    dice: Dice,
    /// The mean time between presses.
    gap: f64,
    /// When the next press is, before it is rounded.
    next: f64,
}

impl Visitors {
    /// `rate` is in presses a second.
    pub fn new(play: &Play, rate: f64, seed: u64, start: Time) -> Self {
        let mut visitors = Self {
            sensors: play.checked().sensors.iter().map(|it| it.name.clone()).collect(),
            dice: Dice::new(seed, "visitors", ""),
            gap: 1000.0 / rate,
            next: start as f64,
        };
        visitors.wait();
        visitors
    }

    fn wait(&mut self) {
        self.next -= self.gap * (1.0 - self.dice.unit()).ln();
    }

    /// When the next press is.
    pub fn next_time(&self) -> Time {
        self.next as Time
    }

    /// Takes the presses that are due by a time.
    pub fn due(&mut self, time: Time) -> impl Iterator<Item = Input> {
        std::iter::from_fn(move || {
            if self.next_time() > time {
                return None;
            }
            self.wait();
            let choice = (self.dice.unit() * self.sensors.len() as f64) as usize;
            Some(Input::Press { sensor: self.sensors.get(choice)?.clone() })
        })
    }
}
