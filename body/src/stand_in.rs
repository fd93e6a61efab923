//! A body with no geometry, for a ring: every action takes just what it `takes`.

use std::collections::BTreeMap;

use glam::Vec3;
use pathema_protocol::{
    Change, Cue, Directive, Entrance, Fault, Frame, Module, Name, News, Pose, Programme, Script,
    Site, Snapshot, Time,
};
use serde::{Deserialize, Serialize};

use crate::craft::{GONE, NO_ROUTE, Planner};
use crate::swimming::Set;

/// The stand-in body.
#[derive(Default)]
pub struct StandIn {
    set: Set,
    state: State,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    /// Each entity's area, and where it stands.
    places: BTreeMap<Name, (Name, Vec3)>,
    /// The areas of each site that has been built.
    sites: BTreeMap<Name, Vec<Name>>,
    /// The site and the centre of each of those areas.
    rooms: BTreeMap<Name, (Name, Vec3)>,
    /// With when each ends, in the order issued.
    running: Vec<(Time, Directive)>,
}

impl StandIn {
    fn enter(&mut self, entrance: &Entrance) {
        let place =
            self.place(&entrance.area).map(|(area, centre)| (area, entrance.at.unwrap_or(centre)));
        self.state.places.extend(place.map(|place| (entrance.name.clone(), place)));
    }

    fn place(&self, name: &str) -> Option<(Name, Vec3)> {
        let area = || self.set.area(name).map(|area| self.set.areas[area].centre());
        let centre = || area().or(self.state.rooms.get(name).map(|room| room.1));
        self.state.places.get(name).cloned().or_else(|| Some((name.into(), centre()?)))
    }

    /// The programme's areas are joined by their paths, and a site's are all joined to one another.
    fn has_route(&self, from: &str, to: &str) -> bool {
        let site = |area: &str| self.state.rooms.get(area).map(|room| &room.0);
        match (self.set.area(from), self.set.area(to)) {
            (Some(from), Some(to)) => self.set.next_on_route(from, to).is_some(),
            _ => site(from) == site(to),
        }
    }

    fn build(&mut self, site: &Site) {
        let (areas, state) = (|| site.areas.iter(), &mut self.state);
        state.sites.insert(site.name.clone(), areas().map(|area| area.name.clone()).collect());
        state
            .rooms
            .extend(areas().map(|area| (area.name.clone(), (site.name.clone(), area.centre()))));
    }

    /// Leaves a directive's actor where it goes to.
    fn finish(&mut self, directive: &Directive, news: &mut Vec<News>) -> Result<(), String> {
        let who = Planner::read(directive)?.actor;
        let (from, _) = self.place(&who).ok_or_else(|| format!("there is no actor `{who}`"))?;
        let Some(target) = &directive.goes_to else { return Ok(()) };
        let (area, at) = self.place(target).ok_or(GONE)?;
        if !self.has_route(&from, &area) {
            return Err(NO_ROUTE.into());
        }
        self.state.places.insert(who.clone(), (area.clone(), at));
        news.extend([News::Crossed { who: who.clone(), area }, News::Moved { who, at }]);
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
                Change::Direct(directive) => {
                    // One that cannot get there is told so when its time is up.
                    if directive.under_way {
                        self.finish(&directive, &mut frame.news).unwrap_or_default();
                    }
                    self.state
                        .running
                        .push((script.time.saturating_add(directive.takes), directive));
                }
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
                Change::Status(status) => frame.cues.push(Cue::Status(status)),
                Change::Build(site) => {
                    self.build(&site);
                    frame.built.push(site);
                }
                Change::Strike { site } => {
                    for area in self.state.sites.remove(&site).unwrap_or_default() {
                        self.state.rooms.remove(&area);
                    }
                    frame.strike(site);
                }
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
