//! One character's step: it plays its directives, and then sees to whatever they leave.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use pathema_crowd::plot::Plot;
use pathema_protocol::{Effect, EffectKind, Frame, Name, Pose, Time, seconds};

use super::lot::Lot;
use super::person::Person;
use super::thing::{Sort, Thing, Things, bearer};
use crate::craft::{
    Expression, Gesture, Key, Move, NO_ROUTE, Performance, Player, Reason, Target, Travel,
};

/// The age of a line after which even headway earns no more time.
const LONGEST_TRAVEL: Time = 3_600_000;
/// Seconds in which any journey is over.
const AN_AGE: f32 = 1e9;
/// How many leaps late a directive may be.
const LEAPS_OF_GRACE: Time = 32;
/// The share of its top speed at which someone chases or flees.
const HASTE: f32 = 0.85;

/// One step of time.
#[derive(Clone, Copy)]
pub(crate) struct Beat {
    /// When it ends.
    pub now: Time,
    /// Its milliseconds.
    pub length: Time,
    /// The same in seconds.
    pub seconds: f32,
    /// If walkers leap along their paths, the seconds' worth that they cover.
    pub leap: Option<f32>,
}

impl Beat {
    pub fn new(now: Time, length: Time, leaps: bool) -> Self {
        let seconds = seconds(length) as f32;
        Self { now, length, seconds, leap: leaps.then_some(seconds) }
    }

    /// No time passes, and yet everyone arrives.
    pub fn instant(now: Time) -> Self {
        Self { now, length: 0, seconds: 0.0, leap: Some(AN_AGE) }
    }

    /// The seconds that a movement has had.
    pub fn movement(self) -> f32 {
        self.leap.unwrap_or(self.seconds)
    }
}

/// A character and all that is round it, for one step.
pub(crate) struct Turn<'a> {
    /// Whose turn it is.
    pub key: Key,
    /// What it keeps to itself.
    pub person: &'a mut Person,
    /// Itself and all others, as they are found.
    pub things: &'a mut Things,
    /// The ground that it is on.
    pub lot: &'a mut Lot,
    /// The step.
    pub beat: Beat,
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
    pub fn new(
        key: Key,
        person: &'a mut Person,
        things: &'a mut Things,
        lot: &'a mut Lot,
        beat: Beat,
        audience: Vec2,
    ) -> Self {
        let expression = person.bearing.stand(beat.movement());
        Self {
            key,
            person,
            things,
            lot,
            beat,
            audience,
            expression,
            is_sent: false,
            is_fresh: false,
            arrived_in: None,
        }
    }

    /// Takes the turn. `actors` holds the actor of each directive that goes on.
    pub fn take(mut self, actors: &mut BTreeMap<u64, Key>, frame: &mut Frame) {
        self.person.was_at = self.at();
        self.person.glance = 0.0;
        let mut performances = std::mem::take(&mut self.person.performances);
        give_helm(&mut performances);
        performances.retain_mut(|performance| {
            self.allow_time(performance);
            let goes_on = performance.play(&mut self, frame);
            if !goes_on {
                actors.remove(&performance.id);
                self.person.is_due = true;
            }
            goes_on
        });
        self.person.performances = performances;
        if self.person.walker.is_some() {
            self.keep_station();
            self.keep_stance();
            self.linger();
        } else if !self.is_sent {
            self.person.errand = None;
        }
        self.flex();
    }

    /// Travel is not timed while it is getting somewhere, or while another directive steers.
    fn allow_time(&self, performance: &mut Performance) {
        let is_excused = |step: &Move| {
            step.travel().is_some_and(|travel| !travel.is_sustained() && !step.is_over)
                && (!step.has_helm || self.beat.now < self.person.patient_until)
        };
        if performance.age < LONGEST_TRAVEL
            && performance.lines.front().is_some_and(|line| line.iter().any(is_excused))
        {
            performance.deadline = performance.deadline.saturating_add(self.beat.length);
        }
    }

    pub fn me(&self) -> &Thing {
        &self.things[self.key]
    }

    pub fn at(&self) -> Vec2 {
        self.me().at()
    }

    /// The middle of a target.
    pub fn point_of(&self, target: Target) -> Vec2 {
        match target {
            Target::Entity(key) => self.things.get(key).map_or(self.at(), Thing::at),
            Target::Area(area) => Plot::of_area(&self.lot.areas[area]).centre,
            Target::Audience => self.audience,
            Target::Nothing => self.at(),
        }
    }

    /// What one goes to for a target: whatever bears it, if it is carried.
    fn ground_target(&self, target: Target) -> Result<Target, Reason> {
        match target.entity().map(|key| bearer(self.things, key)) {
            Some(key) if self.things[key].lot != self.me().lot => Err(NO_ROUTE),
            Some(key) => Ok(Target::Entity(key)),
            None => Ok(target),
        }
    }

    /// Its speed for a skill.
    pub fn speed(&self, travel: Travel, step: &Move) -> f32 {
        let gait = self.me().role.gait;
        let usual = match travel {
            Travel::Chase | Travel::Flee | Travel::Hide => HASTE * gait.top,
            _ => gait.cruise * self.person.bearing.tempo(),
        };
        step.option("speed").unwrap_or(usual).min(gait.top).max(0.0)
    }

    /// One step of a skill that has the helm. Says whether it has come to its end.
    fn steer(&mut self, travel: Travel, step: &mut Move) -> Result<bool, Reason> {
        let target = self.ground_target(step.target)?;
        let speed = self.speed(travel, step);
        if self.me().holder.is_some() {
            return Err("it is being carried");
        }
        if self.me().sort == Sort::Driver {
            return self.drive(travel, step, target, speed);
        }
        match travel {
            Travel::Approach | Travel::Chase => {
                self.leave_station();
                self.approach(step, target, speed)
            }
            Travel::Sit => self.sit(step, speed),
            Travel::Queue => self.queue(step, target, speed),
            Travel::Attend => self.attend(step, target, speed),
            Travel::Talk => self.talk(step, target, speed).map(|()| false),
            Travel::Carry => self.reach_for(step, target, speed),
            _ => self.roam(travel, step, target, speed).map(|()| false),
        }
    }
}

/// Whether a skill takes a walker anywhere.
fn stirs(travel: Travel) -> bool {
    use Travel::*;
    !matches!(travel, Face | Hold | Surface | Dive | Leap | Loop | Spin)
}

/// The last directive that travels steers: with the last of its skills that go somewhere, and with
/// those that do not.
fn give_helm(performances: &mut [Performance]) {
    let mut is_taken = false;
    for line in performances.iter_mut().rev().filter_map(|playing| playing.lines.front_mut()) {
        let (is_free, mut has_stirred) = (!is_taken, false);
        for step in line.iter_mut().rev().filter(|step| !step.is_over) {
            let Some(travel) = step.travel() else { continue };
            step.had_helm = step.has_helm;
            step.has_helm = is_free && !(stirs(travel) && has_stirred);
            is_taken = true;
            has_stirred |= stirs(travel);
        }
    }
}

impl Player for Turn<'_> {
    fn seconds(&self) -> f32 {
        self.beat.seconds
    }

    /// Each stage of a skill takes a whole leap, however long that is, so leaps are allowed for.
    fn is_past(&self, deadline: Time) -> bool {
        let grace = if self.beat.leap.is_some() {
            self.beat.length.saturating_mul(LEAPS_OF_GRACE)
        } else {
            0
        };
        self.beat.now >= deadline.saturating_add(grace)
    }

    fn pose(&self) -> &Pose {
        &self.me().pose
    }

    fn is_in(&self, area: usize) -> bool {
        self.me().area == area || self.arrived_in == Some(area)
    }

    fn may_set_out(&self) -> bool {
        true
    }

    fn is_present(&self, key: Key) -> bool {
        self.things.contains_key(key)
    }

    fn name_of(&self, target: Target) -> Option<Name> {
        match target {
            Target::Entity(key) => self.things.get(key).map(|other| other.pose.who.clone()),
            Target::Area(area) => Some(self.lot.areas[area].name.clone()),
            _ => None,
        }
    }

    fn gap(&self, target: Target) -> f32 {
        self.point_of(target).distance(self.at())
    }

    fn side(&self, target: Target) -> f32 {
        if (self.point_of(target) - self.at()).perp_dot(self.me().ahead) > 0.0 { 1.0 } else { -1.0 }
    }

    fn travel(&mut self, travel: Travel, step: &mut Move) -> Result<(), Reason> {
        if travel == Travel::Face && step.has_helm {
            self.face(self.point_of(step.target), step.option("angle").unwrap_or(0.0).to_radians());
        } else if !stirs(travel) {
            // The stunts need water.
            step.is_over = !travel.is_sustained();
        } else if step.has_helm {
            if !step.had_helm {
                step.stage = 0;
                self.is_fresh = true;
                self.make_headway();
            }
            step.is_over = self.steer(travel, step)?;
        }
        Ok(())
    }

    fn gesture(&mut self, gesture: Gesture, age: f32, strength: f32, side: f32) {
        gesture.add(age, strength, side, &mut self.expression);
        if gesture == Gesture::Scan {
            self.person.glance += 0.8 * strength * (std::f32::consts::TAU * 0.6 * age).sin();
        }
    }

    fn blow(&self, _: &str, _: f32) -> Option<Effect> {
        None
    }

    fn effect(&self, kind: EffectKind, strength: f32) -> Effect {
        let at = self.pose().position.with_y(self.me().top());
        Effect { kind, time: self.beat.now, at, toward: Vec3::Y, strength }
    }
}
