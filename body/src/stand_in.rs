//! A body with no geometry, for a ring: every action takes just what it `takes`.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use indexmap::IndexMap;
use pathema_grammar::stand_in::{GONE, Journey};
use pathema_protocol::{
    Change, Cue, Directive, Entrance, Fault, Frame, Module, Name, News, Pose, Programme, Script,
    Site, Snapshot, Terrain, Time,
};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::skills::{Planner, Verbs};
use crate::state::Set;

/// The stand-in body.
#[derive(Default)]
pub struct StandIn {
    /// The programme's areas, and the paths between them.
    set: Set,
    /// The play's actions.
    verbs: Verbs,
    terrain: Terrain,
    /// All that a snapshot holds.
    state: State,
    /// No directive ends before this.
    next_end: Time,
    /// Those among the running directives that have been cancelled in this step.
    cancelled: BTreeSet<u64>,
    /// Those whose poses the stage has yet to be given. A pose lasts until the next.
    moved: Vec<Name>,
}

/// This is a stored format, down to its last field: keep every name, and give a new field a default.
#[derive(Default, Serialize, Deserialize)]
struct State {
    /// Which format this is.
    version: u32,
    /// Where each entity is.
    places: IndexMap<Name, Place, FxBuildHasher>,
    /// The areas of each site that has been built.
    sites: BTreeMap<Name, Vec<Name>>,
    /// Each of those areas.
    rooms: BTreeMap<Name, Room>,
    /// The directives that have yet to end, in the order issued.
    running: Vec<Running>,
}

/// Where an entity is.
#[derive(Clone, Serialize, Deserialize)]
struct Place {
    /// Its area.
    area: Name,
    /// Where it stands.
    at: Vec3,
}

/// An area of a site.
#[derive(Serialize, Deserialize)]
struct Room {
    /// The site.
    site: Name,
    /// Its middle.
    centre: Vec3,
}

/// A directive whose time is not up.
#[derive(Serialize, Deserialize)]
struct Running {
    /// When it is.
    ends: Time,
    /// What was asked.
    directive: Directive,
}

impl StandIn {
    /// Takes one change from a script that was written at some time.
    fn change(&mut self, change: Change, written: Time, frame: &mut Frame) {
        match change {
            Change::Direct(directive) => {
                if directive.under_way {
                    // One that cannot get there is told so when its time is up.
                    let _ = self.finish(&directive, &mut frame.news);
                }
                if self.cancelled.contains(&directive.id) {
                    self.drop_cancelled();
                }
                let who = directive.who.clone();
                frame.cues.extend(directive.caption.clone().map(|text| Cue::Caption { who, text }));
                let ends = written.saturating_add(directive.takes);
                self.next_end = self.next_end.min(ends);
                self.state.running.push(Running { ends, directive });
            }
            Change::Cancel { id } => _ = self.cancelled.insert(id),
            Change::Put { who, into } => {
                if let Some(place) = self.place(&into) {
                    self.put(who, place);
                }
            }
            Change::Enter(entrance) => {
                self.enter(&entrance);
                frame.entered.push(entrance);
            }
            Change::Leave { who } => {
                self.state.places.swap_remove(&who);
                frame.leave(who);
            }
            Change::Status(status) => frame.cues.push(Cue::Status(status)),
            Change::Line(_) | Change::Offer(_) | Change::Caption { .. } => {
                frame.cues.extend(change.words())
            }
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
            Change::Feel { .. } | Change::Lead { .. } => {}
        }
    }

    fn enter(&mut self, entrance: &Entrance) {
        let Some(Place { area, at: centre }) = self.place(&entrance.area) else { return };
        let place = Place { area, at: entrance.at.unwrap_or(centre) };
        self.put(entrance.name.clone(), place);
    }

    fn put(&mut self, who: Name, place: Place) {
        self.moved.push(who.clone());
        self.state.places.insert(who, place);
    }

    fn drop_cancelled(&mut self) {
        if !self.cancelled.is_empty() {
            let cancelled = std::mem::take(&mut self.cancelled);
            self.state.running.retain(|it| !cancelled.contains(&it.directive.id));
        }
    }

    /// Where an entity is, or the middle of an area.
    fn place(&self, name: &str) -> Option<Place> {
        if let Some(place) = self.state.places.get(name) {
            return Some(place.clone());
        }
        let at = match self.set.area(name) {
            Some(area) => self.set.areas[area].centre(),
            None => self.state.rooms.get(name)?.centre,
        };
        Some(Place { area: name.into(), at })
    }

    /// The programme's areas are joined by their paths, and a site's are all joined to one another.
    fn has_route(&self, from: &str, to: &str) -> bool {
        let site = |area: &str| self.state.rooms.get(area).map(|room| &room.site);
        match (self.set.area(from), self.set.area(to)) {
            (Some(from), Some(to)) => self.set.has_route(from, to),
            _ => site(from) == site(to),
        }
    }

    fn build(&mut self, site: &Site) {
        let names = site.areas.iter().map(|area| area.name.clone()).collect();
        self.state.sites.insert(site.name.clone(), names);
        for area in &site.areas {
            let room = Room { site: site.name.clone(), centre: area.centre() };
            self.state.rooms.insert(area.name.clone(), room);
        }
    }

    /// Leaves a directive's actor where it goes to, or else where its `perform` lines go.
    fn finish(&mut self, directive: &Directive, news: &mut Vec<News>) -> Result<(), String> {
        let sentence = Planner::read(directive)?;
        let who = &sentence.actor;
        let from =
            self.state.places.get(who).ok_or_else(|| format!("there is no actor `{who}`"))?;
        let implied = self.verbs.destination(&sentence).filter(|name| self.place(name).is_some());
        let Some(journey) = Journey::of(directive.goes_to.as_ref(), implied, self.terrain) else {
            return Ok(());
        };
        let Place { area, at } = self.place(journey.target).ok_or(GONE)?;
        journey.check(|| self.has_route(&from.area, &area))?;
        self.put(who.clone(), Place { area: area.clone(), at });
        news.extend([
            News::Crossed { who: who.clone(), area },
            News::Moved { who: who.clone(), at },
        ]);
        Ok(())
    }
}

impl Module for StandIn {
    type Input = Script;
    type Output = Frame;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        let (set, verbs, terrain) = (Set::new(programme), Verbs::of(programme), programme.terrain);
        let state = State { version: 1, ..State::default() };
        *self = Self { set, verbs, terrain, state, ..Self::default() };
        for entrance in &programme.cast {
            self.enter(entrance);
        }
        Ok(())
    }

    fn step(&mut self, time: Time, script: Script) -> Result<Frame, Fault> {
        let mut frame = Frame { time, ..Frame::default() };
        for change in script.changes {
            self.change(change, script.time, &mut frame);
        }
        self.drop_cancelled();
        if self.next_end <= time {
            let mut running = std::mem::take(&mut self.state.running);
            for Running { directive, .. } in running.extract_if(.., |it| it.ends <= time) {
                let outcome = match self.finish(&directive, &mut frame.news) {
                    Ok(()) => News::Done { id: directive.id },
                    Err(reason) => News::Failed { id: directive.id, reason },
                };
                frame.news.push(outcome);
            }
            self.next_end = running.iter().map(|it| it.ends).min().unwrap_or(Time::MAX);
            self.state.running = running;
        }
        for who in self.moved.drain(..) {
            let position = self.state.places.get(&who).map(|place| place.at);
            frame.poses.extend(position.map(|position| Pose { who, position, ..Pose::default() }));
        }
        Ok(frame)
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        Snapshot::of(&self.state)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        snapshot.version("body", 1)?;
        self.state = snapshot.state()?;
        (self.next_end, self.moved) = (0, self.state.places.keys().cloned().collect());
        Ok(())
    }
}
