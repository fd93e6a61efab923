//! A play on foot: walkers and drivers, among walls and furniture.
//!
//! Each `lot` of ground has its own map and crowd. In a step, every character takes a `turn`, in which
//! its motor skills (`approach`, `roam`, `seat`, `line`, `talk`, `drive`) give its `legs` an errand.
//! Then the crowd moves, each `car` moves, and `stride` makes the poses follow. `sight` comes last.

mod approach;
mod car;
mod comings;
mod directives;
mod drive;
mod grid;
mod junction;
mod legs;
mod line;
mod load;
mod lot;
mod occlusion;
mod person;
mod placing;
mod roam;
mod saving;
mod seat;
mod sight;
mod stride;
mod talk;
mod thing;
mod turn;

use std::collections::BTreeMap;

use glam::{Vec2, Vec3Swizzles};
use pathema_protocol::{
    Change, Cue, Fault, Frame, Module, Name, News, Programme, Script, Snapshot, Time,
};
use serde::{Deserialize, Serialize};
use slotmap::{SecondaryMap, SlotMap};

use crate::REPORT_EVERY;
use crate::craft::{Key, Verbs};
use crate::version::Version;
use lot::{Lot, LotKey};
use person::Person;
use thing::{Sort, Thing, Things};
use turn::{Beat, Turn};

/// The most milliseconds of a step in which walkers avoid one another. A longer one has parts.
const LONGEST_STEP: Time = 100;
/// The most milliseconds of a step that are walked. Any before those are taken in leaps along the
/// paths, so that a step of years costs no more.
const LONGEST_WALK: Time = 600_000;
/// How many leaps that is.
const LEAPS: Time = 4;
/// The milliseconds between a character's looks.
const LOOK_EVERY: Time = 500;
/// Over how many steps the characters' looks and reports are spread.
const MOMENTS: u64 = 10;

/// The walkers and the drivers.
#[derive(Default)]
pub(crate) struct Troupe {
    /// The play's actions.
    verbs: Verbs,
    /// The run's.
    seed: u64,
    /// All that a snapshot holds.
    state: State,
}

/// This is a stored format, down to its last field: keep every name, and give a new field a default.
#[derive(Default, Serialize, Deserialize)]
struct State {
    /// Which format this is.
    version: Version,
    /// The story time that it has come to.
    now: Time,
    /// Every character and prop.
    things: Things,
    /// What each character keeps to itself.
    people: SecondaryMap<Key, Person>,
    /// The things by name.
    #[serde(skip)]
    keys: BTreeMap<Name, Key>,
    /// How many entities have come on.
    entrances: u64,
    /// The characters, in cast order, with any that have left in this step.
    cast: Vec<Key>,
    /// The programme's ground, and each site's.
    lots: SlotMap<LotKey, Lot>,
    /// The lots by name. The programme's has an empty one.
    sites: BTreeMap<Name, LotKey>,
    /// Each area's lot, and its position there.
    areas: BTreeMap<Name, (LotKey, usize)>,
    /// The actor of each directive.
    actors: BTreeMap<u64, Key>,
    /// The props that have been placed or moved since the last frame.
    placed: Vec<Key>,
    /// The walkers who have been placed since the map was last brought up to date.
    newcomers: Vec<Key>,
    /// Those who have just been given a directive that is under way. None outlasts a step.
    #[serde(skip)]
    late: Vec<Key>,
    /// Where the audience is.
    audience: Vec2,
    /// Whether it has yet to take its first step.
    #[serde(default)]
    is_opening: bool,
}

impl Module for Troupe {
    type Input = Script;
    type Output = Frame;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        let state = State { now: programme.start, is_opening: true, ..State::default() };
        *self = Self { verbs: Verbs::of(programme), seed: programme.seed, state };
        self.state.build(None, programme.areas.clone(), programme.walls.clone());
        // Those with a point of their own come first, and then the props, so that the rest can be
        // placed clear of them.
        let mut cast = Vec::from_iter(programme.cast.iter().zip(0..));
        cast.sort_by_key(|(entrance, _)| (entrance.at.is_none(), entrance.character));
        for (entrance, serial) in cast {
            self.state.enter(entrance, serial, self.seed);
        }
        let State { cast, things, entrances, .. } = &mut self.state;
        cast.sort_by_key(|&key| things[key].serial);
        *entrances = programme.cast.len() as u64;
        Ok(())
    }

    fn step(&mut self, time: Time, script: Script) -> Result<Frame, Fault> {
        let mut frame = Frame { time, ..Frame::default() };
        if let Some(viewpoint) = script.viewpoint.filter(|point| point.is_finite()) {
            self.state.audience = viewpoint.xz();
        }
        for change in script.changes {
            self.change(change, &mut frame);
        }
        let state = &mut self.state;
        let began = state.now;
        // The mind is to wait for the sight of whoever comes on later, even if no one has eyes yet.
        if std::mem::take(&mut state.is_opening)
            && state.people.values().all(|it| it.eyes.is_none())
        {
            frame.news.push(News::Saw {
                who: Name::default(),
                gained: Vec::new(),
                lost: Vec::new(),
            });
        }
        state.prepare(&mut frame);
        let leap = time.saturating_sub(began).saturating_sub(LONGEST_WALK).div_ceil(LEAPS);
        while state.now < time {
            let leaps = time - state.now > LONGEST_WALK;
            let part = (time - state.now).min(if leaps { leap } else { LONGEST_STEP });
            state.now += part;
            state.advance(Beat::new(state.now, part, leaps), &mut frame);
        }
        state.report(began, &mut frame);
        Ok(frame)
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        Snapshot::of(&self.state)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.state = State::read(snapshot)?;
        Ok(())
    }
}

impl Troupe {
    fn change(&mut self, change: Change, frame: &mut Frame) {
        let state = &mut self.state;
        match change {
            Change::Direct(directive) => {
                if let Err(reason) = state.direct(&directive, &self.verbs, frame) {
                    frame.news.push(News::Failed { id: directive.id, reason });
                }
            }
            Change::Cancel { id } => state.cancel(id),
            Change::Enter(entrance) => {
                state.enter(&entrance, state.entrances, self.seed);
                state.entrances += 1;
                frame.entered.push(entrance);
            }
            Change::Leave { who } => state.leave(&who, frame),
            Change::Put { who, into } => state.put(&who, &into, self.seed, frame),
            Change::Status(status) => frame.cues.push(Cue::Status(status)),
            Change::Build(site) if site.name.is_empty() => {}
            Change::Build(site) => {
                state.strike(&site.name, frame);
                state.build(Some(site.name.clone()), site.areas.clone(), site.walls.clone());
                frame.built.push(site);
            }
            Change::Strike { site } => state.strike(&site, frame),
            Change::Feel { who, features, valence, activity } => {
                let Some(&key) = state.keys.get(&who) else { return };
                if let Some(person) = state.people.get_mut(key) {
                    person.bearing.feel(&state.things[key].role, &features, valence, activity);
                }
            }
        }
    }
}

impl State {
    /// Catches up with all of a script's changes at once.
    fn prepare(&mut self, frame: &mut Frame) {
        self.cast.retain(|&key| self.people.contains_key(key));
        for &lot in self.sites.values() {
            frame.news.extend(self.lots[lot].resurvey(&mut self.things));
        }
        let newcomers = std::mem::take(&mut self.newcomers);
        let points =
            Vec::from_iter(newcomers.iter().map(|&key| self.things.get(key).map(Thing::at)));
        for &key in &newcomers {
            self.land(key, frame);
        }
        self.refile();
        for (key, at) in newcomers.into_iter().zip(points).filter_map(|(key, at)| Some((key, at?)))
        {
            self.seat_newcomer(key, at, frame);
        }
        self.refile();
        for key in std::mem::take(&mut self.late) {
            self.hurry(key, frame);
        }
        self.refile();
    }

    fn refile(&mut self) {
        for lot in self.lots.values_mut().filter(|lot| lot.index.is_shuffled) {
            lot.refile(&self.things);
        }
    }

    /// Takes one beat on each lot.
    fn advance(&mut self, beat: Beat, frame: &mut Frame) {
        let Self { things, people, lots, actors, placed, audience, .. } = self;
        for &lot in self.sites.values() {
            let lot = &mut lots[lot];
            let cast = std::mem::take(&mut lot.cast);
            for &key in &cast {
                Turn::new(key, &mut people[key], things, lot, beat, *audience).take(actors, frame);
            }
            car::traffic(lot, &cast, things, people, beat);
            for &key in &cast {
                stride::follow_feet(&mut things[key], &mut people[key], lot, beat, frame);
                load::carry_along(key, things, placed);
            }
            lot.cast = cast;
            lot.refile(things);
        }
    }

    /// Adds the poses, and the news of who is where and sees what. `began` is when the step did.
    fn report(&mut self, began: Time, frame: &mut Frame) {
        let Self { now, things, people, lots, placed, .. } = self;
        let mut looking = Vec::new();
        frame.poses.reserve(self.cast.len() + placed.len());
        for &key in &self.cast {
            let (thing, person) = (&mut things[key], &mut people[key]);
            // Each has its own moment, so that no one tick does the work of all.
            let offset = thing.serial % MOMENTS * LONGEST_STEP;
            let is_due =
                |every: Time| person.is_due || (*now + offset) / every > (began + offset) / every;
            if thing.has_moved && is_due(REPORT_EVERY) {
                frame.news.push(moved(thing));
            }
            if person.eyes.is_some() && is_due(LOOK_EVERY) {
                looking.push(key);
            }
            person.is_due = false;
            frame.poses.push(thing.pose.clone());
        }
        placed.retain(|&key| things.get(key).is_some_and(|thing| thing.sort == Sort::Prop));
        placed.sort_by_key(|&key| things[key].serial);
        placed.dedup();
        for key in placed.drain(..) {
            frame.poses.push(things[key].pose.clone());
            if things[key].holder.is_none() {
                frame.news.push(moved(&mut things[key]));
            }
        }
        let mut seen = Vec::new();
        for key in looking {
            let lot = &lots[things[key].lot];
            frame.news.extend(sight::look(key, &mut people[key], things, lot, &mut seen));
        }
    }
}

/// The news of where a thing is, which the mind has then heard.
fn moved(thing: &mut Thing) -> News {
    thing.has_moved = false;
    News::Moved { who: thing.pose.who.clone(), at: thing.pose.position }
}
