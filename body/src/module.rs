//! The body as a module of the ring: it takes scripts, and gives frames.

use pathema_grammar::stand_in::NO_ROUTE;
use pathema_protocol::{
    Change, Cue, Directive, Fault, Frame, Module, Name, News, Programme, Script, Snapshot, Terrain,
    Time,
};

use crate::lifecycle::{enter, leave, put, strike};
use crate::locomotion;
use crate::locomotion::ground;
use crate::skills::{Planner, Target, Verbs, fade_blends};
use crate::state::{Entity, Set, Sort, State, sight};

/// The milliseconds between reports of where a character is.
const REPORT_EVERY: Time = 200;
/// The milliseconds between a character's looks.
const LOOK_EVERY: Time = 500;
/// Over how many steps the looks and reports of those on the ground are spread.
const MOMENTS: u64 = 10;
/// The metres that are allowed for getting to another level or element.
const A_CROSSING: f32 = 20.0;

/// The director and the actors.
#[derive(Default)]
pub struct Body {
    /// How each verb is performed.
    verbs: Verbs,
    state: State,
}

impl Module for Body {
    type Input = Script;
    type Output = Frame;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        let (now, seed, set) = (programme.start, programme.seed, Set::new(programme));
        let has_floors = programme.terrain == Terrain::Floors;
        let state = State {
            version: crate::state::stored::VERSION,
            now,
            seed,
            set,
            is_opening: has_floors,
            ..State::default()
        };
        *self = Self { verbs: Verbs::of(programme), state };
        let state = &mut self.state;
        state.build_set(&programme.walls, has_floors);
        // Those with a point of their own come first, and then the props, so that the rest can be
        // placed clear of them.
        let mut cast = Vec::from_iter(programme.cast.iter().zip(0..));
        cast.sort_by_key(|(entrance, _)| (entrance.at.is_none(), entrance.character));
        let free =
            cast.partition_point(|(entrance, _)| entrance.at.is_some() || !entrance.character);
        for group in [&cast[..free], &cast[free..]] {
            group.iter().for_each(|&(entrance, serial)| enter(state, entrance, serial));
            state.list_solids();
        }
        state.cast.sort_by_key(|&key| state.entities[key].serial);
        state.entrances = programme.cast.len() as u64;
        Ok(())
    }

    fn step(&mut self, time: Time, script: Script) -> Result<Frame, Fault> {
        let mut frame = Frame { time, ..Frame::default() };
        let viewpoint = script.viewpoint.filter(|point| point.is_finite());
        self.state.audience = viewpoint.unwrap_or(self.state.audience);
        for change in script.changes {
            self.change(change, &mut frame);
        }
        let (began, state) = (self.state.now, &mut self.state);
        // The mind is to wait for the sight of whoever comes on later, even if no one has eyes yet.
        if std::mem::take(&mut state.is_opening)
            && state.actors.values().all(|it| it.eyes.is_none())
        {
            frame.news.push(News::Saw {
                who: Name::default(),
                gained: Vec::new(),
                lost: Vec::new(),
            });
        }
        state.cast.retain(|&key| state.actors.contains_key(key));
        ground::prepare(state, &mut frame);
        locomotion::advance(state, time, &mut frame);
        report(state, began, &mut frame);
        Ok(frame)
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        Snapshot::of(&self.state)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.state.restore(snapshot)
    }
}

impl Body {
    /// Does one thing that the script asks for.
    fn change(&mut self, change: Change, frame: &mut Frame) {
        let state = &mut self.state;
        match change {
            Change::Direct(directive) => {
                let refusal = self.direct(&directive, frame).err();
                frame.news.extend(refusal.map(|reason| News::Failed { id: directive.id, reason }));
            }
            Change::Cancel { id } => {
                let Some(key) = state.directives.remove(&id) else { return };
                let Some(actor) = state.actors.get_mut(key) else { return };
                actor.performances.retain(|playing| playing.id != id);
                locomotion::of(&state.entities[key]).interrupt(state, key);
            }
            Change::Enter(entrance) => {
                enter(state, &entrance, state.entrances);
                state.relist(&entrance.name);
                state.entrances += 1;
                frame.entered.push(entrance);
            }
            Change::Leave { who } => leave(state, &who, frame),
            Change::Put { who, into } => {
                put(state, &who, &into, frame);
                state.relist(&who);
            }
            Change::Lead { who, to } => {
                let actor = state.keys.get(&who).and_then(|&key| state.actors.get_mut(key));
                actor.into_iter().for_each(|it| {
                    it.led_to = Some(glam::Vec2::from(to)).filter(|it| it.is_finite())
                });
            }
            Change::Status(status) => frame.cues.push(Cue::Status(status)),
            Change::Line(_) | Change::Offer(_) | Change::Caption { .. } => {
                frame.cues.extend(change.words())
            }
            Change::Build(site) if site.name.is_empty() => {}
            Change::Build(site) => {
                strike(state, &site.name, frame);
                state.build(Some(site.name.clone()), site.areas.clone(), site.walls.clone());
                frame.built.push(site);
            }
            Change::Strike { site } => strike(state, &site, frame),
            Change::Feel { who, features, valence, activity } => {
                let Some(&key) = state.keys.get(&who) else { return };
                let Some(actor) = state.actors.get_mut(key) else { return };
                actor.mood.feel(&state.entities[key].role, &features, valence, activity);
            }
        }
    }

    /// Plans a directive and gives it to its actor, or says why it cannot be done.
    fn direct(&mut self, directive: &Directive, frame: &mut Frame) -> Result<(), String> {
        let (sentence, state) = (Planner::read(directive)?, &mut self.state);
        let key =
            state.keys.get(&sentence.actor).copied().filter(|&it| state.actors.contains_key(it));
        let key = key.ok_or_else(|| format!("there is no actor `{}`", sentence.actor))?;
        let lot = state.entities[key].lot;
        let doors =
            directive.locked.iter().filter_map(|it| state.entities.get(*state.keys.get(it)?));
        state.lots[lot].shut_doors(doors.filter(|it| it.lot == lot).map(|it| it.at()));
        let (me, locomotion) = (&state.entities[key], locomotion::of(&state.entities[key]));
        let find = |name: &str| match state.keys.get(name) {
            Some(&key) => Some(Ok(Target::Entity(key))),
            None => state.areas.get(name).map(|&(lot, area)| {
                if state.are_joined(lot, me.lot) { Ok(Target::Area(area)) } else { Err(NO_ROUTE) }
            }),
        };
        let planner = Planner { find: &find, sentence: &sentence, directive, look: &me.role.look };
        let mut performance = planner.plan(&self.verbs, state.now, |target| {
            let (lot, area) = match target {
                Target::Entity(other) => (state.entities[other].lot, state.entities[other].area),
                Target::Area(area) if state.lots[me.lot].site.is_none() => {
                    (state.lot_of(area), area)
                }
                _ => (me.lot, me.area),
            };
            let metres = match me.role.other_gait {
                _ if !state.are_joined(lot, me.lot) => return Err(NO_ROUTE),
                _ if state.lots[lot].site.is_some() => locomotion.distance_to(state, me, target)?,
                other if lot != me.lot || other.is_some_and(|it| state.set.suits(it.way, area)) => {
                    state.set.areas[area].centre().distance(me.pose.position) + A_CROSSING
                }
                _ => locomotion.distance_to(state, me, target)?,
            };
            Ok(metres / me.role.gait.cruise)
        })?;
        frame.cues.extend(planner.caption());
        if directive.under_way {
            locomotion.catch_up(state, key, &mut performance);
        }
        state.directives.insert(directive.id, key);
        performance.join(&mut state.actors[key].performances);
        Ok(())
    }
}

/// Adds the poses, and the news of who is where and sees what. `began` is when the step did.
fn report(state: &mut State, began: Time, frame: &mut Frame) {
    let State { now, entities, actors, legs, lots, cast, placed, .. } = state;
    let (has_news, mut looking) = (!frame.news.is_empty(), Vec::new());
    frame.poses.reserve(cast.len() + placed.len());
    for &key in cast.iter() {
        let (entity, actor) = (&mut entities[key], &mut actors[key]);
        // In a crowd each has its own moment, so that no one tick does the work of all. Swimmers are
        // few, and `requires` may ask how far apart they are when a directive ends.
        let swims = entity.sort == Sort::Swimmer;
        let offset = if swims { 0 } else { entity.serial % MOMENTS * ground::LONGEST_STEP };
        let is_due =
            |every: Time| actor.is_due || (*now + offset) / every > (began + offset) / every;
        if (swims || entity.has_moved) && (swims && has_news || is_due(REPORT_EVERY)) {
            frame.news.push(moved(entity));
        }
        looking.extend((actor.eyes.is_some() && is_due(LOOK_EVERY)).then_some(key));
        actor.is_due = false;
        if entity.role.look.file.is_some() {
            let seconds = pathema_protocol::seconds(*now - began) as f32;
            fade_blends(&mut entity.pose.blends, &actor.mood.blends, &actor.performances, seconds);
        }
        frame.poses.push(entity.pose.clone());
    }
    placed.retain(|&key| entities.get(key).is_some_and(Entity::is_prop));
    placed.sort_by_key(|&key| entities[key].serial);
    placed.dedup();
    for key in placed.drain(..) {
        frame.poses.push(entities[key].pose.clone());
        if entities[key].holder.is_none() {
            frame.news.push(moved(&mut entities[key]));
        }
    }
    let (mut seen, afloat) = (Vec::new(), Vec::from_iter(state.swimmers.keys()));
    for key in looking {
        let Some(eyes) = &mut actors[key].eyes else { continue };
        let (glance, station) = legs.get(key).map_or((0.0, None), |it| (it.glance, it.station));
        let lot = (&lots[entities[key].lot], &afloat[..]);
        frame.news.extend(sight::look(key, (eyes, glance), station, entities, lot, &mut seen));
    }
}

/// The news of where an entity is, which the mind has then heard.
fn moved(entity: &mut Entity) -> News {
    entity.has_moved = false;
    News::Moved { who: entity.pose.who.clone(), at: entity.pose.position }
}
