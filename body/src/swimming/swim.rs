//! Momentum: turns what an actor wishes into how it moves, and what its spine and tail do.

use std::f32::consts::PI;

use glam::Vec3;

use super::actor::{Actor, direction};
use super::set::Set;
use crate::craft::{Expression, Key, REACH, Target, ease, joints_of, wrapped};

/// In metres a second, each second.
pub(crate) const GRAVITY: f32 = 9.81;
/// The fastest that anyone turns, in radians a second.
const QUICKEST_TURN: f32 = 3.4;

/// Where an actor would go, if nothing were in the way.
#[derive(Clone, Copy)]
pub(crate) struct Wish {
    /// A unit vector.
    pub direction: Vec3,
    /// In metres a second.
    pub speed: f32,
    /// The steepest that it may climb or dive, in radians.
    pub steepest: f32,
    /// How hard it turns and speeds up: 0 at its ease, 1 for all it is worth.
    pub urgency: f32,
    /// A rate of pitch that replaces steering, for a loop.
    pub tumble: Option<f32>,
    /// A rate of roll that replaces banking, for a spin.
    pub spin: Option<f32>,
    /// Whether it means to break the surface.
    pub surfaces: bool,
    /// A phase of the tail's beat to fall in with.
    pub stroke: Option<f32>,
    /// Someone whom it means to be close to, and so does not steer away from.
    pub partner: Option<Key>,
}

impl Wish {
    /// To go some way, at its ease.
    pub fn toward(way: Vec3, speed: f32) -> Self {
        Self {
            direction: way.normalize_or(Vec3::Z),
            speed,
            steepest: 0.7,
            urgency: 0.0,
            tumble: None,
            spin: None,
            surfaces: false,
            stroke: None,
            partner: None,
        }
    }

    /// To turn briskly, and stay nearly level, before a target that it does not shy from.
    pub fn facing(way: Vec3, speed: f32, target: Target) -> Self {
        Self { urgency: 0.9, steepest: 0.3, partner: target.entity(), ..Self::toward(way, speed) }
    }
}

impl Actor {
    /// Moves on by some seconds.
    pub fn swim(&mut self, wish: &Wish, expression: &Expression, set: &Set, seconds: f32) {
        let before = self.speed;
        match self.flight {
            Some(velocity) => self.fly(velocity, seconds),
            None => self.steer(wish, set, seconds),
        }
        // It banks into a turn as far as the turn throws it outward.
        let bank = (-self.turning.x * self.speed * 0.16).clamp(-0.8, 0.8) + expression.roll;
        let rolling = wish.spin.unwrap_or((wrapped(bank - self.pose.roll) * 4.5).clamp(-5.0, 5.0));
        ease(&mut self.turning.z, if set.water.is_some() { rolling } else { 0.0 }, 12.0, seconds);
        self.pose.roll = wrapped(self.pose.roll + self.turning.z * seconds);
        self.beat_tail(wish, (self.speed - before) / seconds, seconds);
        self.flex(expression, seconds);
    }

    /// Turns, changes speed and goes forward. If it breaks the surface fast enough, it takes off.
    fn steer(&mut self, wish: &Wish, set: &Set, seconds: f32) {
        let gait = self.role.gait;
        let haste = (wish.speed - gait.cruise) / (gait.top - gait.cruise).max(0.1);
        let urgency = wish.urgency.max(haste.clamp(0.0, 1.0));
        let off_course = self.turn(wish, urgency, set, seconds);
        // It slows for a sharp turn, or it would circle what it is after.
        let slowing = if wish.tumble.is_some() || wish.speed < 0.6 * gait.cruise {
            1.0
        } else {
            1.0 - 0.75 * (off_course.abs() / (0.6 * PI)).min(1.0)
        };
        let wanted = wish.speed.clamp(0.0, gait.top) * slowing;
        let thrust = gait.top * (0.25 + 0.9 * urgency);
        self.speed += ((wanted - self.speed) * 5.0).clamp(-thrust, thrust) * seconds;
        self.speed = if self.speed < 1e-6 { 0.0 } else { self.speed };
        self.pose.position += self.ahead * (self.speed * seconds);
        if set.water.is_none() {
            let standing = set.areas[self.area].from.y + self.length() / 2.0;
            ease(&mut self.pose.position.y, standing, 3.0, seconds);
        } else if self.pose.position.y > 0.0 && self.ahead.y * self.speed > 1.5 {
            self.flight = Some(self.ahead * self.speed);
        }
    }

    /// Swings its heading and pitch toward a wish. Returns the radians by which it was off course.
    fn turn(&mut self, wish: &Wish, urgency: f32, set: &Set, seconds: f32) -> f32 {
        let way = wish.direction;
        let level = (way.x * way.x + way.z * way.z).sqrt();
        let off_course =
            if level < 0.02 { 0.0 } else { wrapped(way.x.atan2(way.z) - self.pose.heading) };
        let climb = way.y.atan2(level).clamp(-wish.steepest, wish.steepest);
        let climb = if set.water.is_some() { climb } else { 0.0 };
        // The small turn more sharply than the large.
        let agility =
            ((1.2 + 2.2 * urgency) * (2.0 / self.length()).sqrt()).clamp(0.5, QUICKEST_TURN);
        let rate = |off: f32| (off * (2.2 + 3.5 * urgency)).clamp(-agility, agility);
        let (yawing, pitching) = match wish.tumble {
            Some(tumble) => (0.0, tumble),
            None => (rate(off_course), rate(wrapped(climb - self.pose.pitch))),
        };
        let response = 6.0 + 10.0 * urgency;
        ease(&mut self.turning.x, yawing, response, seconds);
        ease(&mut self.turning.y, pitching, response, seconds);
        self.pose.heading = wrapped(self.pose.heading + self.turning.x * seconds);
        self.pose.pitch = wrapped(self.pose.pitch + self.turning.y * seconds);
        self.ahead = direction(self.pose.heading, self.pose.pitch);
        off_course
    }

    /// Falls freely, with its nose along the arc, until it is back in the water.
    fn fly(&mut self, mut velocity: Vec3, seconds: f32) {
        self.pose.position += velocity * seconds - Vec3::Y * (GRAVITY * seconds * seconds / 2.0);
        velocity.y -= GRAVITY * seconds;
        let along_arc = velocity.y.atan2(velocity.with_y(0.0).length());
        self.turning.y =
            (wrapped(along_arc - self.pose.pitch) / seconds).clamp(-QUICKEST_TURN, QUICKEST_TURN);
        self.pose.pitch = wrapped(self.pose.pitch + self.turning.y * seconds);
        ease(&mut self.turning.x, 0.0, 8.0, seconds);
        (self.ahead, self.speed) =
            (direction(self.pose.heading, self.pose.pitch), velocity.length());
        self.flight = (self.pose.position.y > 0.0).then_some(velocity);
    }

    /// The rate is Rohr and Fish's (2004). It is the phase that is kept, so the tail never rewinds.
    fn beat_tail(&mut self, wish: &Wish, acceleration: f32, seconds: f32) {
        let (hertz, cruise) = (0.89 * self.speed / self.length() + 0.59, self.role.gait.cruise);
        let posture = &mut self.pose.posture;
        let lag = wish.stroke.map_or(0.0, |stroke| (stroke - posture.stroke + 1.5).fract() - 0.5);
        posture.stroke = (posture.stroke + (hertz + 1.1 * lag).max(0.1) * seconds).fract();
        // It glides in the air, and when it is slowing down.
        let effort = (0.25 + 0.7 * self.speed / cruise).min(1.0)
            + (0.5 * acceleration / cruise).clamp(-0.9, 0.15);
        let sweep = if self.flight.is_some() { 0.1 } else { effort.clamp(0.08, 1.15) };
        ease(&mut posture.sweep, sweep, 5.0, seconds);
    }

    /// Bends the spine along the path, and eases every joint to where gestures would have it.
    fn flex(&mut self, expression: &Expression, seconds: f32) {
        let reach = 0.7 * self.length() / self.speed.max(0.8 * self.length());
        let (yaw, rise) = (self.turning.x * self.pose.pitch.cos() * reach, self.turning.y * reach);
        let (tilt, upright) = self.pose.roll.sin_cos();
        let (bend, arch) = (yaw * upright + rise * tilt, rise * upright - yaw * tilt);
        let mut wanted = expression.posture;
        (wanted.bend, wanted.arch) = (wanted.bend + bend, wanted.arch + arch);
        (wanted.left_fin, wanted.right_fin) =
            (wanted.left_fin + 0.5 * bend, wanted.right_fin - 0.5 * bend);
        let joints = joints_of(&mut self.pose.posture).into_iter().zip(joints_of(&mut wanted));
        for ((joint, wanted), (least, most)) in joints.zip(REACH) {
            ease(joint, wanted.clamp(least, most), 16.0, seconds);
        }
    }
}
