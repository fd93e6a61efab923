//! A body with no geometry, for a ring: every action takes just what it `takes`.

use std::collections::BTreeMap;

use glam::Vec3;
use pathema_grammar::directive::Sentence;
use pathema_protocol::{
    Change, Directive, Entrance, Fault, Frame, Module, Name, News, Pose, Programme, Script,
    Snapshot, Time,
};
use serde::{Deserialize, Serialize};

use crate::set::Set;

/// The stand-in body.
#[derive(Default)]
pub struct StandIn {
    set: Set,
    state: State,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    /// Each entity's area, and where it stands.
    places: BTreeMap<Name, (usize, Vec3)>,
    /// With when each ends, in the order issued.
    running: Vec<(Time, Directive)>,
}

impl StandIn {
    fn enter(&mut self, entrance: &Entrance) {
        let place =
            self.place(&entrance.area).map(|(area, centre)| (area, entrance.at.unwrap_or(centre)));
        self.state.places.extend(place.map(|place| (entrance.name.clone(), place)));
    }

    fn place(&self, name: &str) -> Option<(usize, Vec3)> {
        self.state
            .places
            .get(name)
            .copied()
            .or_else(|| self.set.area(name).map(|area| (area, self.set.areas[area].centre())))
    }

    /// Leaves a directive's actor where it goes to.
    fn finish(&mut self, directive: &Directive, news: &mut Vec<News>) -> Result<(), String> {
        let who = directive.text.parse::<Sentence>().map_err(|fault| fault.to_string())?.actor;
        let (from, _) = self.place(&who).ok_or_else(|| format!("there is no actor `{who}`"))?;
        let Some(target) = &directive.goes_to else { return Ok(()) };
        let (area, at) = self.place(target).ok_or("its object is gone")?;
        self.set.next_on_route(from, area).ok_or("no route leads there")?;
        self.state.places.insert(who.clone(), (area, at));
        news.extend([
            News::Crossed { who: who.clone(), area: self.set.areas[area].name.clone() },
            News::Moved { who, at },
        ]);
        Ok(())
    }
}

impl Module for StandIn {
    type Input = Script;
    type Output = Frame;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        *self = Self { set: Set::new(programme), state: State::default() };
        programme.cast.iter().for_each(|entrance| self.enter(entrance));
        Ok(())
    }

    fn step(&mut self, time: Time, script: Script) -> Result<Frame, Fault> {
        let mut frame = Frame { time, ..Frame::default() };
        for change in script.changes {
            match change {
                Change::Direct(directive) => self
                    .state
                    .running
                    .push((script.time.saturating_add(directive.takes), directive)),
                Change::Cancel { id } => {
                    self.state.running.retain(|(_, directive)| directive.id != id)
                }
                Change::Put { who, into } => {
                    self.state.places.extend(self.place(&into).map(|place| (who, place)))
                }
                Change::Enter(entrance) => {
                    self.enter(&entrance);
                    frame.entered.push(entrance);
                }
                Change::Leave { who } => {
                    self.state.places.remove(&who);
                    frame.leave(who);
                }
                Change::Status(status) => frame.cues.push(pathema_protocol::Cue::Status(status)),
                Change::Build(site) => frame.built.push(site),
                Change::Strike { site } => frame.strike(site),
                Change::Feel { .. } => {}
            }
        }
        for (_, directive) in
            Vec::from_iter(self.state.running.extract_if(.., |(ends, _)| *ends <= time))
        {
            let (id, outcome) = (directive.id, self.finish(&directive, &mut frame.news));
            frame.news.push(
                outcome.map_or_else(|reason| News::Failed { id, reason }, |()| News::Done { id }),
            );
        }
        frame.poses = self
            .state
            .places
            .iter()
            .map(|(who, &(_, position))| Pose { who: who.clone(), position, ..Pose::default() })
            .collect();
        Ok(frame)
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        Snapshot::of(&self.state)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.state = snapshot.state()?;
        Ok(())
    }
}
