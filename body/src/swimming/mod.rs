//! A play with no walkers: swimmers, or pawns on floors.
//!
//! `travel` and `stunt` are the motor skills, `swim` gives them momentum, and the `director` keeps
//! everyone apart. An actor with nowhere to go takes its lead from `improvise`.

mod actor;
mod director;
mod improvise;
mod set;
mod stunt;
mod swim;
mod travel;
mod turn;

use std::collections::BTreeMap;

use glam::Vec3;
use pathema_protocol::{
    Change, Cue, Dice, Directive, Entrance, Fault, Frame, Module, Name, News, Pose, Programme,
    Script, Shape, Snapshot, Time, seconds,
};
use serde::{Deserialize, Serialize};
use slotmap::SlotMap;

use crate::craft::{Bearing, Key, NO_ROUTE, Planner, Target, Verbs};
use actor::{Actor, direction};
pub(crate) use set::Set;
use turn::{Scene, act};

/// The longest step that the actors take. A longer one is taken in parts.
const LONGEST_STEP: Time = 40;
/// How often the mind is told where the characters are.
const REPORT_EVERY: Time = 200;

/// The director and the actors.
#[derive(Default)]
pub(crate) struct Pod {
    set: Set,
    verbs: Verbs,
    seed: u64,
    state: State,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    now: Time,
    actors: SlotMap<Key, Actor>,
    keys: BTreeMap<Name, Key>,
    /// The characters, in cast order.
    cast: Vec<Key>,
    /// Those that are carried, each after its holder.
    carried: Vec<Key>,
    /// Those that have been placed since the last frame.
    placed: Vec<Key>,
    audience: Vec3,
}

impl Module for Pod {
    type Input = Script;
    type Output = Frame;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        *self = Self {
            set: Set::new(programme),
            verbs: Verbs::of(programme),
            seed: programme.seed,
            state: State { now: programme.start, ..State::default() },
        };
        // The props first, so that the characters can be placed clear of them.
        programme
            .cast
            .iter()
            .filter(|entrance| !entrance.character)
            .for_each(|entrance| self.enter(entrance));
        self.survey();
        programme
            .cast
            .iter()
            .filter(|entrance| entrance.character)
            .for_each(|entrance| self.enter(entrance));
        Ok(())
    }

    fn step(&mut self, time: Time, script: Script) -> Result<Frame, Fault> {
        let mut frame = Frame { time, ..Frame::default() };
        self.state.audience =
            script.viewpoint.filter(|point| point.is_finite()).unwrap_or(self.state.audience);
        script.changes.into_iter().for_each(|change| self.change(change, &mut frame));
        let report_is_due = time / REPORT_EVERY > self.state.now / REPORT_EVERY;
        while self.state.now < time {
            self.advance((time - self.state.now).min(LONGEST_STEP), &mut frame);
        }
        let State { actors, cast, carried, placed, .. } = &mut self.state;
        // `requires` may ask how far apart things are when a directive ends.
        let moved = if report_is_due || !frame.news.is_empty() { &cast[..] } else { &[] };
        let moved = moved.iter().chain(placed.iter()).filter_map(|&key| actors.get(key));
        frame.news.extend(
            moved.map(|actor| News::Moved { who: actor.pose.who.clone(), at: actor.pose.position }),
        );
        let props = placed
            .drain(..)
            .chain(carried.iter().copied())
            .filter_map(|key| actors.get(key))
            .filter(|actor| !actor.character);
        frame.poses = cast
            .iter()
            .map(|&key| &actors[key])
            .chain(props)
            .map(|actor| actor.pose.clone())
            .collect();
        Ok(frame)
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        Snapshot::of(&self.state)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.state = snapshot.state()?;
        self.survey();
        Ok(())
    }
}

impl Pod {
    fn change(&mut self, change: Change, frame: &mut Frame) {
        let state = &mut self.state;
        match change {
            Change::Direct(directive) => {
                let refusal = self.direct(&directive, frame).err();
                frame.news.extend(refusal.map(|reason| News::Failed { id: directive.id, reason }));
            }
            Change::Cancel { id } => state
                .cast
                .iter()
                .for_each(|&key| state.actors[key].performances.retain(|playing| playing.id != id)),
            Change::Enter(entrance) => {
                self.enter(&entrance);
                self.survey();
                frame.entered.push(entrance);
            }
            Change::Leave { who } => {
                let Some(key) = state.keys.remove(&who) else { return };
                state.actors.remove(key);
                state.cast.retain(|&other| other != key);
                state
                    .actors
                    .values_mut()
                    .for_each(|actor| actor.holder = actor.holder.filter(|&holder| holder != key));
                self.survey();
                frame.leave(who);
            }
            Change::Put { who, into } => self.put(&who, &into),
            Change::Status(status) => frame.cues.push(Cue::Status(status)),
            Change::Build(site) => frame.built.push(site),
            Change::Strike { site } => frame.strike(site),
            Change::Feel { who, features, valence, activity } => {
                let Some(actor) = state.keys.get(&who).map(|&key| &mut state.actors[key]) else {
                    return;
                };
                actor.bearing.feel(&actor.role, &features, valence, activity);
            }
        }
    }

    fn enter(&mut self, entrance: &Entrance) {
        let Some(area) =
            self.set.area(&entrance.area).filter(|_| !self.state.keys.contains_key(&entrance.name))
        else {
            return;
        };
        let (mut dice, look) = (Dice::new(self.seed, "body", &entrance.name), &entrance.role.look);
        let position =
            entrance.at.unwrap_or_else(|| self.place_in(area, entrance.character, look, &mut dice));
        let is_free = entrance.character && entrance.at.is_none();
        let heading = if is_free { dice.between(-3.0, 3.0) } else { look.heading };
        let key = self.state.actors.insert(Actor {
            pose: Pose { who: entrance.name.clone(), position, heading, ..Pose::default() },
            role: entrance.role.clone(),
            character: entrance.character,
            area,
            holder: None,
            speed: 0.0,
            turning: Vec3::ZERO,
            flight: None,
            ahead: direction(heading, 0.0),
            performances: Vec::new(),
            bearing: Bearing::starting_at(dice.between(0.0, 1.0)),
            whim: None,
            bound_for: None,
            dice,
        });
        self.state.keys.insert(entrance.name.clone(), key);
        self.state.cast.extend(entrance.character.then_some(key));
        self.state.placed.push(key);
    }

    /// A place in an area. A prop rests on its floor.
    fn place_in(
        &self,
        area: usize,
        is_character: bool,
        look: &pathema_protocol::Look,
        dice: &mut Dice,
    ) -> Vec3 {
        let spot = self.set.spot_in(area, look.length, dice);
        if is_character {
            spot
        } else {
            spot.with_y(
                self.set.areas[area].from.y
                    + look.length * if look.shape == Shape::Token { 0.29 } else { 0.09 },
            )
        }
    }

    fn put(&mut self, who: &str, into: &str) {
        let (Some(&key), holder) = (self.state.keys.get(who), self.state.keys.get(into).copied())
        else {
            return;
        };
        let mut holders = std::iter::successors(holder, |&holder| self.state.actors[holder].holder);
        if holders.any(|holder| holder == key) {
            return;
        }
        let mut actor = self.state.actors[key].clone();
        if let Some(area) = self.set.area(into) {
            // What is set down in the area where it already is stays where it is.
            if area != actor.area {
                (actor.pose.position, actor.flight) =
                    (self.place_in(area, actor.character, &actor.role.look, &mut actor.dice), None);
            }
            actor.area = area;
        }
        self.state.actors[key] = Actor { holder, ..actor };
        self.state.placed.push(key);
        self.survey();
    }

    /// Lists again what stands in the way, and what is carried.
    fn survey(&mut self) {
        let State { actors, keys, carried, .. } = &mut self.state;
        let all = || keys.values().map(|&key| (key, &actors[key]));
        let standing = all().filter(|(_, actor)| !actor.character && actor.holder.is_none());
        self.set.solids = standing
            .flat_map(|(_, prop)| prop.role.look.solids(prop.pose.position, prop.pose.heading))
            .collect();
        *carried = all().filter(|(_, actor)| actor.holder.is_some()).map(|(key, _)| key).collect();
        carried.sort_by_cached_key(|&key| {
            std::iter::successors(Some(key), |&key| actors[key].holder).count()
        });
    }

    fn direct(&mut self, directive: &Directive, frame: &mut Frame) -> Result<(), String> {
        let (sentence, set) = (Planner::read(directive)?, &self.set);
        let State { actors, keys, now, .. } = &mut self.state;
        let key = keys.get(&sentence.actor).copied().filter(|&key| actors[key].character);
        let key = key.ok_or_else(|| format!("there is no actor `{}`", sentence.actor))?;
        let find = |name: &str| {
            let entity = keys.get(name).map(|&key| Target::Entity(key));
            entity.or_else(|| set.area(name).map(Target::Area)).map(Ok)
        };
        let (planner, actor) =
            (Planner { find: &find, sentence: &sentence, directive }, &actors[key]);
        let performance = planner.plan(&self.verbs, *now, |destination| {
            let (area, at) = match destination {
                Target::Area(area) => (area, set.areas[area].centre()),
                Target::Entity(other) => (actors[other].area, actors[other].pose.position),
                _ => (actor.area, actor.pose.position),
            };
            set.next_on_route(actor.area, area).ok_or(NO_ROUTE)?;
            Ok(at.distance(actor.pose.position) / actor.role.gait.cruise)
        })?;
        frame.cues.extend(planner.caption());
        performance.join(&mut actors[key].performances);
        Ok(())
    }

    fn advance(&mut self, step: Time, frame: &mut Frame) {
        let (state, set, seconds) = (&mut self.state, &self.set, seconds(step) as f32);
        state.now += step;
        let encounters = director::encounters(&state.actors, &state.cast);
        let mut near = Vec::from_iter(
            encounters.iter().flat_map(|&(one, other)| [(one, other), (other, one)]),
        );
        near.sort_by_key(|pair| pair.0);
        let starts = Vec::from_iter(state.cast.iter().map(|&key| state.actors[key].pose.position));
        for &key in &state.cast {
            let performances = std::mem::take(&mut state.actors[key].performances);
            let mut actor = Actor { performances, ..state.actors[key].clone() };
            let scene = Scene {
                set,
                actors: &state.actors,
                audience: state.audience,
                now: state.now,
                seconds,
            };
            let others = near[near.partition_point(|pair| pair.0 < key)..]
                .iter()
                .take_while(|pair| pair.0 == key);
            act(&mut actor, &scene, others.map(|pair| (pair.1, &scene.actors[pair.1])), frame);
            state.actors[key] = actor;
        }
        for (one, other) in encounters {
            state
                .actors
                .get_disjoint_mut([one, other])
                .into_iter()
                .for_each(|[one, other]| director::separate(one, other, set));
        }
        for (&key, start) in state.cast.iter().zip(starts) {
            let actor = &mut state.actors[key];
            actor.keep_out(set, start, seconds);
            let area = set.area_at(actor.pose.position, actor.area, actor.bound_for);
            if actor.holder.is_none() && std::mem::replace(&mut actor.area, area) != area {
                frame.news.push(News::Crossed {
                    who: actor.pose.who.clone(),
                    area: set.areas[area].name.clone(),
                });
            }
        }
        for &key in &state.carried {
            let Some(holder) = state.actors[key].holder.and_then(|holder| state.actors.get(holder))
            else {
                continue;
            };
            let (position, heading, area) = (holder.nose(), holder.pose.heading, holder.area);
            let actor = &mut state.actors[key];
            (actor.pose.position, actor.pose.heading, actor.area) = (position, heading, area);
        }
    }
}
