//! A play with no walkers: swimmers, or pawns on floors.
//!
//! `travel` and `stunt` are the motor skills, `swim` gives them momentum, and the `director` keeps
//! everyone apart. An actor with nowhere to go takes its lead from `improvise`.

mod actor;
mod comings;
mod director;
mod improvise;
mod saving;
mod scene;
mod set;
mod stunt;
mod swim;
mod travel;
mod turn;

use std::collections::BTreeMap;

use glam::Vec3;
use pathema_protocol::{
    Change, Cue, Directive, Fault, Frame, Module, Name, News, Programme, Script, Snapshot, Time,
    seconds,
};
use serde::{Deserialize, Serialize};
use slotmap::SlotMap;

use crate::REPORT_EVERY;
use crate::craft::{Key, NO_ROUTE, Planner, Target, Verbs};
use crate::version::Version;
use actor::Actor;
use scene::Scene;
pub(crate) use set::Set;
use turn::act;

/// The longest step that the actors take. A longer one is taken in parts.
const LONGEST_STEP: Time = 40;

/// The director and the actors.
#[derive(Default)]
pub(crate) struct Pod {
    /// The geometry.
    set: Set,
    /// How each verb is performed.
    verbs: Verbs,
    /// The run's, from which each actor's dice are made.
    seed: u64,
    /// What is saved.
    state: State,
}

/// All that changes, and so all that is saved.
#[derive(Default, Serialize, Deserialize)]
struct State {
    /// Which format this is.
    version: Version,
    /// Story time.
    now: Time,
    /// Every character and prop.
    actors: SlotMap<Key, Actor>,
    /// The same, by name.
    keys: BTreeMap<Name, Key>,
    /// The characters, in cast order.
    cast: Vec<Key>,
    /// Those that are carried, each after its holder.
    carried: Vec<Key>,
    /// Those that have been placed since the last frame.
    placed: Vec<Key>,
    /// Where the camera was last said to be.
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
        for prop in programme.cast.iter().filter(|entrance| !entrance.character) {
            self.enter(prop);
        }
        self.survey();
        for character in programme.cast.iter().filter(|entrance| entrance.character) {
            self.enter(character);
        }
        Ok(())
    }

    fn step(&mut self, time: Time, script: Script) -> Result<Frame, Fault> {
        let mut frame = Frame { time, ..Frame::default() };
        self.state.audience =
            script.viewpoint.filter(|point| point.is_finite()).unwrap_or(self.state.audience);
        for change in script.changes {
            self.change(change, &mut frame);
        }
        let report_is_due = time / REPORT_EVERY > self.state.now / REPORT_EVERY;
        while self.state.now < time {
            self.advance((time - self.state.now).min(LONGEST_STEP), &mut frame);
        }
        // `requires` may ask how far apart things are when a directive ends.
        self.show(report_is_due || !frame.news.is_empty(), &mut frame);
        Ok(frame)
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        Snapshot::of(&self.state)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.state = State::read(snapshot, &self.set)?;
        self.survey();
        Ok(())
    }
}

impl Pod {
    /// Does one thing that the script asks for.
    fn change(&mut self, change: Change, frame: &mut Frame) {
        let state = &mut self.state;
        match change {
            Change::Direct(directive) => {
                let refusal = self.direct(&directive, frame).err();
                frame.news.extend(refusal.map(|reason| News::Failed { id: directive.id, reason }));
            }
            Change::Cancel { id } => {
                for &key in &state.cast {
                    state.actors[key].performances.retain(|playing| playing.id != id);
                }
            }
            Change::Enter(entrance) => {
                self.enter(&entrance);
                self.survey();
                frame.entered.push(entrance);
            }
            Change::Leave { who } => self.leave(who, frame),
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

    /// Plans a directive and gives it to its actor, or says why it cannot be done.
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

    /// Takes one step: each actor's own, and then what the director must undo.
    fn advance(&mut self, step: Time, frame: &mut Frame) {
        let seconds = seconds(step) as f32;
        self.state.now += step;
        let State { actors, cast, .. } = &self.state;
        let encounters = director::encounters(actors, cast);
        let starts = Vec::from_iter(cast.iter().map(|&key| actors[key].pose.position));
        self.take_turns(&encounters, seconds, frame);

        let (State { actors, cast, .. }, set) = (&mut self.state, &self.set);
        for (one, other) in encounters {
            if let Some([one, other]) = actors.get_disjoint_mut([one, other]) {
                director::separate(one, other, set);
            }
        }
        for (&key, start) in cast.iter().zip(starts) {
            let actor = &mut actors[key];
            actor.keep_out(set, start, seconds);
            let area = set.area_at(actor.pose.position, actor.area, actor.bound_for);
            if actor.holder.is_none() && std::mem::replace(&mut actor.area, area) != area {
                let (who, area) = (actor.pose.who.clone(), set.areas[area].name.clone());
                frame.news.push(News::Crossed { who, area });
            }
        }
        self.carry();
    }

    /// Moves each character on, in cast order, minding those whom it is about to meet.
    fn take_turns(&mut self, encounters: &[(Key, Key)], seconds: f32, frame: &mut Frame) {
        let both_ways = encounters.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        let mut near = Vec::from_iter(both_ways);
        near.sort_by_key(|pair| pair.0);
        let State { actors, cast, audience, now, .. } = &mut self.state;
        for &key in cast.iter() {
            // It acts on a copy, since it may be its own target.
            let performances = std::mem::take(&mut actors[key].performances);
            let mut actor = Actor { performances, ..actors[key].clone() };
            let scene = Scene { set: &self.set, actors, audience: *audience, now: *now, seconds };
            let first = near.partition_point(|pair| pair.0 < key);
            let others = near[first..].iter().take_while(|pair| pair.0 == key);
            act(&mut actor, &scene, others.map(|pair| (pair.1, &scene.actors[pair.1])), frame);
            actors[key] = actor;
        }
    }

    /// Brings all that is carried to the nose of its holder.
    fn carry(&mut self) {
        let State { actors, carried, .. } = &mut self.state;
        for &key in carried.iter() {
            let Some(holder) = actors[key].holder.and_then(|key| actors.get(key)) else { continue };
            let place = (holder.nose(), holder.pose.heading, holder.area);
            let load = &mut actors[key];
            (load.pose.position, load.pose.heading, load.area) = place;
        }
    }

    /// Gives the stage the poses. The mind is told of what was placed, or else `of_everyone`.
    fn show(&mut self, of_everyone: bool, frame: &mut Frame) {
        let State { actors, cast, carried, placed, .. } = &mut self.state;
        let moved = if of_everyone { &cast[..] } else { &[] };
        for actor in moved.iter().chain(placed.iter()).filter_map(|&key| actors.get(key)) {
            frame.news.push(News::Moved { who: actor.pose.who.clone(), at: actor.pose.position });
        }
        let shifted = placed.drain(..).chain(carried.iter().copied());
        let props = shifted.filter_map(|key| actors.get(key)).filter(|actor| !actor.character);
        let characters = cast.iter().map(|&key| &actors[key]);
        frame.poses = characters.chain(props).map(|actor| actor.pose.clone()).collect();
    }
}
