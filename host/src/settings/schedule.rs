//! Checks the presses, the watches and the visitors that a story's settings ask for.

use std::collections::BTreeMap;

use pathema_grammar::mend;
use pathema_mind::Play;
use pathema_mind::hosting::{MindModule, Schedule, Visitors};
use pathema_protocol::{Input, Name, Time};

use super::Story;
use crate::failure::Failure;
use crate::process::remark;

/// The one of a play's languages that `--locale` asks for.
pub(crate) fn find_locale(play: &Play, wanted: Option<&str>) -> Result<Option<Name>, Failure> {
    let found = wanted.map(|wanted| play.checked().find_locale(wanted)).transpose();
    found.map_err(|why| Failure::usage(format!("--locale: {why}")))
}

impl Story {
    /// The inputs that were asked for, in a story that opened at `start`. A run that is resumed
    /// gives the time of its last tick, and has had those up to then. `is_unseen` if no stage will
    /// say what it is looking at.
    pub fn schedule(
        &self,
        play: &Play,
        seed: u64,
        start: Time,
        played: Option<Time>,
        is_unseen: bool,
    ) -> Result<Schedule, Failure> {
        if self.visitors.is_some() && play.checked().sensors.is_empty() {
            let path = play.sources().paths().next().unwrap_or(self.play()).display();
            return Err(Failure::usage(format!("--visitors: `{path}` has no sensor to press")));
        }
        let watches = self.watches(play, seed, start, is_unseen && played.is_none())?;
        let planned = [watches, self.presses(play, start)?].concat();
        let mut schedule = Schedule::new(planned, self.visitors(play, seed, start));
        if let Some(played) = played {
            if self.press.iter().chain(&self.watch).any(|input| input.1 <= played) {
                remark("note: a --press or a --watch is left out, since its story time has passed");
            }
            schedule.due(played).for_each(drop);
        }
        if let Some(locale) = find_locale(play, self.locale.as_deref())? {
            schedule.begin_with(Input::Locale { locale });
        }
        Ok(schedule)
    }

    pub(crate) fn visitors(&self, play: &Play, seed: u64, start: Time) -> Option<Visitors> {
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
        if self.watch.is_empty() && !(is_unseen && play.checked().town.is_some()) {
            return Ok(Vec::new());
        }
        let mut mind = MindModule::new(play, seed, start, false);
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
        let sensors = || play.checked().sensors.iter().map(|sensor| &*sensor.name);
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
