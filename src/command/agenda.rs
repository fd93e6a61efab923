//! The inputs that the command line asks for: `--press`, `--watch` and `--visitors`.

use std::collections::{BTreeMap, VecDeque};

use pathema_grammar::mend;
use pathema_mind::Rehearsal;
use pathema_protocol::{Input, Name, Time};

use super::Failure;
use super::arguments::Story;
use super::output::remark;
use super::visitors::Visitors;
use crate::Play;

/// Inputs that are to arrive at set times.
#[derive(Clone, Default)]
pub(super) struct Agenda {
    /// Soonest first.
    planned: VecDeque<(Time, Input)>,
    visitors: Option<Visitors>,
}

impl Agenda {
    /// The same plans, with other visitors.
    pub fn with_visitors(&self, visitors: Option<Visitors>) -> Self {
        Self { planned: self.planned.clone(), visitors }
    }

    /// Adds an input that is due at once.
    pub fn begin_with(&mut self, input: Input) {
        self.planned.push_front((0, input));
    }

    /// When a rehearsal next has anything to do. Visitors alone do not keep a play going.
    pub fn next_step(&self, rehearsal: &Rehearsal) -> Option<Time> {
        let planned = self.planned.front().map(|input| input.0);
        let next = rehearsal.next_time().into_iter().chain(planned).min()?;
        Some(self.visitors.as_ref().map_or(next, |visitors| next.min(visitors.next_time())))
    }

    /// Takes those that are due by a time.
    pub fn due(&mut self, time: Time) -> impl Iterator<Item = Input> {
        let Self { planned, visitors } = self;
        let planned = std::iter::from_fn(move || planned.pop_front_if(|input| input.0 <= time));
        planned.map(|input| input.1).chain(visitors.iter_mut().flat_map(move |it| it.due(time)))
    }
}

impl Story {
    /// The inputs that were asked for, in a story that opened at `start`. A run that is resumed
    /// gives the time of its last tick, and has had those up to then. `is_unseen` if no stage will
    /// say what it is looking at.
    pub fn agenda(
        &self,
        play: &Play,
        seed: u64,
        start: Time,
        played: Option<Time>,
        is_unseen: bool,
    ) -> Result<Agenda, Failure> {
        if self.visitors.is_some() && play.program.play().sensors.is_empty() {
            let path = play.draft.entry.display();
            return Err(Failure::usage(format!("--visitors: `{path}` has no sensor to press")));
        }
        let watches = self.watches(play, seed, start, is_unseen && played.is_none())?;
        let mut planned = [watches, self.presses(play, start)?].concat();
        planned.sort_by_key(|input| input.0);
        let mut agenda =
            Agenda { planned: planned.into(), visitors: self.visitors(play, seed, start) };
        if let Some(played) = played {
            if self.press.iter().chain(&self.watch).any(|input| input.1 <= played) {
                remark("note: a --press or a --watch is left out, since its story time has passed");
            }
            agenda.due(played).for_each(drop);
        }
        Ok(agenda)
    }

    pub fn visitors(&self, play: &Play, seed: u64, start: Time) -> Option<Visitors> {
        self.visitors.map(|rate| Visitors::new(play, rate, seed, start))
    }

    /// What is watched from each time on. The names that are given for one time add up.
    fn watches(
        &self,
        play: &Play,
        seed: u64,
        start: Time,
        is_unseen: bool,
    ) -> Result<Vec<(Time, Input)>, Failure> {
        if self.watch.is_empty() && !(is_unseen && play.program.play().town.is_some()) {
            return Ok(Vec::new());
        }
        let mut mind = play.writer(seed, start, false);
        let mut watched = BTreeMap::<Time, Vec<Name>>::new();
        for (names, time) in &self.watch {
            let names = names.split(',').map(str::trim).filter(|&name| name != "none");
            watched.entry(*time).or_default().extend(names.map(Name::from));
        }
        if let Some(town) = watched.is_empty().then(|| mind.programme().town).flatten() {
            let first = format!("{}_1", town.name);
            remark(format!("note: watching {first}; --watch NAME@TIME looks elsewhere"));
            watched.insert(start, vec![first.into()]);
        }
        let watches = watched.into_iter().map(|(time, names)| {
            let input = Input::Watch { names };
            mind.check(&input).map_err(|why| Failure::usage(format!("--watch: {why}")))?;
            Ok((time, input))
        });
        watches.collect()
    }

    /// The presses, each of a sensor that the play has.
    fn presses(&self, play: &Play, start: Time) -> Result<Vec<(Time, Input)>, Failure> {
        let sensors = || play.program.play().sensors.iter().map(|sensor| &*sensor.name);
        let presses = self.press.iter().map(|(name, time)| {
            if !sensors().any(|sensor| sensor == name) {
                let help = mend(name, sensors()).unwrap_or("it has none like that".into());
                return Err(Failure::usage(format!(
                    "--press: the play has no sensor `{name}`; {help}"
                )));
            } else if *time < start {
                return Err(Failure::usage(format!(
                    "--press: `{name}` is pressed before --start; give its story time"
                )));
            }
            Ok((*time, Input::Press { sensor: name.as_str().into() }))
        });
        presses.collect()
    }
}
