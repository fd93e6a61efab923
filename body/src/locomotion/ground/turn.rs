//! One character's step: it plays its directives, and then sees to whatever they leave.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use pathema_catalog::skills::{Gesture, Travel};
use pathema_crowd::plot::Plot;
use pathema_grammar::stand_in::{NO_ROUTE, Reason};
use pathema_protocol::{Effect, EffectKind, Frame, Name, Pose, Time, Way};

use super::skills::goes_somewhere;
use super::steering::NECK;
use crate::locomotion::Slice;
use crate::skills::{Expression, Key, Move, Performance, Performer, Target};
use crate::state::{Actor, Entities, Entity, Legs, Lot, Sort, State, bearer, name_of};

/// The age of a line after which even headway earns no more time.
const LONGEST_TRAVEL: Time = 3_600_000;
/// How many leaps late a directive may be.
const LEAPS_OF_GRACE: Time = 32;

/// A character and all that is round it, for one step.
pub(crate) struct Turn<'a> {
    /// Whose turn it is.
    pub key: Key,
    pub actor: &'a mut Actor,
    /// What it keeps to itself on the ground.
    pub own: &'a mut Legs,
    /// Itself and all others, as they are found.
    pub entities: &'a mut Entities,
    /// The ground that it is on.
    pub lot: &'a mut Lot,
    /// The step.
    pub slice: Slice,
    /// The actor of each directive that goes on.
    directives: &'a mut BTreeMap<u64, Key>,
    /// Where the audience is.
    audience: Vec2,
    /// What mood and gestures have asked of its joints so far.
    pub expression: Expression,
    /// Whether a skill has given it an errand in this step.
    pub is_sent: bool,
    /// Whether the errand that it has was another skill's.
    pub is_fresh: bool,
    /// An area that it has come as far into as it can.
    pub arrived_in: Option<usize>,
}

impl<'a> Turn<'a> {
    pub fn new(state: &'a mut State, key: Key, slice: Slice) -> Self {
        let actor = &mut state.actors[key];
        Self {
            key,
            expression: actor.mood.stand(slice.movement()),
            actor,
            own: &mut state.legs[key],
            lot: &mut state.lots[state.entities[key].lot],
            entities: &mut state.entities,
            directives: &mut state.directives,
            slice,
            audience: state.audience.xz(),
            is_sent: false,
            is_fresh: false,
            arrived_in: None,
        }
    }

    /// Plays its directives.
    pub fn perform(&mut self, frame: &mut Frame) {
        self.own.was_at = self.at();
        self.own.glance = 0.0;
        let mut performances = std::mem::take(&mut self.actor.performances);
        choose_steering(&mut performances);
        performances.retain_mut(|performance| {
            self.allow_time(performance);
            let goes_on = performance.play(self, frame);
            if !goes_on {
                self.directives.remove(&performance.id);
                self.actor.is_due = true;
            }
            goes_on
        });
        self.actor.performances = performances;
        if self.own.walker.is_none() && !self.is_sent {
            self.own.errand = None;
        }
    }

    /// Travel is not timed while it is getting somewhere, or while another directive steers.
    fn allow_time(&self, performance: &mut Performance) {
        let is_excused = |step: &Move| {
            step.travel().is_some_and(|travel| !travel.is_sustained() && !step.is_over)
                && (!step.steers || self.slice.now < self.own.patient_until)
        };
        if performance.age < LONGEST_TRAVEL
            && performance.lines.front().is_some_and(|line| line.iter().any(is_excused))
        {
            performance.deadline = performance.deadline.saturating_add(self.slice.length);
        }
    }

    pub fn me(&self) -> &Entity {
        &self.entities[self.key]
    }

    pub fn at(&self) -> Vec2 {
        self.me().at()
    }

    /// The middle of a target.
    pub fn point_of(&self, target: Target) -> Vec2 {
        match target {
            Target::Entity(key) => self.entities.get(key).map_or(self.at(), Entity::at),
            Target::Area(area) => Plot::of_area(&self.lot.areas[area]).centre,
            Target::Audience => self.audience,
            Target::Nothing => self.at(),
        }
    }

    /// What one goes to for a target: whatever bears it, if it is carried.
    fn ground_target(&self, target: Target) -> Result<Target, Reason> {
        match target.entity().map(|key| bearer(self.entities, key)) {
            Some(key) if self.entities[key].lot != self.me().lot => Err(NO_ROUTE),
            Some(key) => Ok(Target::Entity(key)),
            None => Ok(target),
        }
    }

    /// Its speed for a skill.
    pub fn speed(&self, step: &Move) -> f32 {
        let gait = self.me().role.gait;
        let usual = step.usual_speed(gait, &self.actor.mood);
        step.option("speed").unwrap_or(usual).min(gait.top).max(0.0)
    }

    /// One step of a skill that steers. Says whether it has come to its end.
    fn steer(&mut self, travel: Travel, step: &mut Move) -> Result<bool, Reason> {
        let target = self.ground_target(step.target)?;
        match self.me().sort {
            _ if self.me().holder.is_some() => Err("it is being carried"),
            Sort::Driver => self.drive(step, target),
            _ => self.walker_skill(travel, step, target),
        }
    }
}

/// The last directive that travels steers: with the last of its skills that go somewhere, and with
/// those that do not.
fn choose_steering(performances: &mut [Performance]) {
    let mut is_taken = false;
    for line in performances.iter_mut().rev().filter_map(|playing| playing.lines.front_mut()) {
        let (is_free, mut has_gone) = (!is_taken, false);
        for step in line.iter_mut().rev().filter(|step| !step.is_over) {
            let Some(travel) = step.travel() else { continue };
            step.steered = step.steers;
            step.steers = is_free && !(goes_somewhere(travel) && has_gone);
            is_taken = true;
            has_gone |= goes_somewhere(travel);
        }
    }
}

impl Performer for Turn<'_> {
    fn seconds(&self) -> f32 {
        self.slice.seconds
    }

    /// Each stage of a skill takes a whole leap, however long that is, so leaps are allowed for.
    fn is_past(&self, deadline: Time) -> bool {
        let grace = self.slice.leap.map_or(0, |_| self.slice.length.saturating_mul(LEAPS_OF_GRACE));
        self.slice.now >= deadline.saturating_add(grace)
    }

    fn pose(&self) -> &Pose {
        &self.me().pose
    }

    fn is_in(&self, area: usize) -> bool {
        self.me().area == area || self.arrived_in == Some(area)
    }

    fn is_present(&self, key: Key) -> bool {
        self.entities.contains_key(key)
    }

    fn name_of(&self, target: Target) -> Option<Name> {
        name_of(target, self.entities, &self.lot.areas)
    }

    fn gap(&self, target: Target) -> f32 {
        self.point_of(target).distance(self.at())
    }

    fn side(&self, target: Target) -> f32 {
        if (self.point_of(target) - self.at()).perp_dot(self.me().ahead) > 0.0 { 1.0 } else { -1.0 }
    }

    fn travel(&mut self, travel: Travel, step: &mut Move) -> Result<(), Reason> {
        // A person's head follows its feet. An animal's, or a model's, turns to what it is attending to.
        let role = &self.me().role;
        if step.steers
            && travel != Travel::Flee
            && (role.gait.way == Way::FourLegged || role.look.file.is_some())
        {
            let way = self.point_of(step.target) - self.at();
            let off = if way.length() > 0.3 { way.angle_to(self.me().ahead) } else { 0.0 };
            self.own.glance += off.clamp(-NECK, NECK);
        }
        if travel == Travel::Face && step.steers {
            self.face(self.point_of(step.target), step.option("angle").unwrap_or(0.0).to_radians());
        } else if !goes_somewhere(travel) {
            step.is_over = !travel.is_sustained();
        } else if step.steers {
            if !step.steered {
                step.stage = 0;
                self.is_fresh = true;
                self.make_headway();
            }
            step.is_over = self.steer(travel, step)?;
        }
        Ok(())
    }

    fn gesture(&mut self, gesture: Gesture, age: f32, strength: f32, side: f32) {
        self.expression.add(gesture, age, strength, side);
        if gesture == Gesture::Scan {
            self.own.glance += 0.8 * strength * (std::f32::consts::TAU * 0.6 * age).sin();
        }
    }

    fn effect(&self, kind: EffectKind, strength: f32) -> Effect {
        let at = self.pose().position.with_y(self.me().top());
        Effect { kind, time: self.slice.now, at, toward: Vec3::Y, strength }
    }
}
