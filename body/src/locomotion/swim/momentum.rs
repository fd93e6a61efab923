//! Momentum: turns what an actor wishes into how it moves, and what its spine and tail do.

use std::f32::consts::PI;

use glam::Vec3;
use pathema_catalog::Shape;
use pathema_catalog::joints::dolphin;
use pathema_catalog::joints::dolphin::{STROKE, SWEEP};

use super::flight::beat_wings;
use crate::skills::{Expression, Key, Target, ease, wrapped};
use crate::state::set::Element;
use crate::state::{Entity, Medium, Set};

/// In metres a second, each second.
pub(crate) const GRAVITY: f32 = 9.81;
/// The fastest that anyone turns, in radians a second.
const QUICKEST_TURN: f32 = 3.4;

/// Where an actor would go, if nothing were in the way.
#[derive(Clone, Copy, Default)]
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
    /// Whether it is about to land, and so shies from nothing.
    pub lands: bool,
    /// A phase of the tail's beat to fall in with.
    pub stroke: Option<f32>,
    /// Someone whom it means to be close to, and so does not steer away from.
    pub partner: Option<Key>,
}

impl Wish {
    /// To go some way, at its ease.
    pub fn toward(way: Vec3, speed: f32) -> Self {
        Self { direction: way.normalize_or(Vec3::Z), speed, steepest: 0.7, ..Self::default() }
    }

    /// To turn briskly, and stay nearly level, before a target that it does not shy from.
    pub fn facing(way: Vec3, speed: f32, target: Target) -> Self {
        Self { urgency: 0.9, steepest: 0.3, partner: target.entity(), ..Self::toward(way, speed) }
    }
}

/// The set, and what an actor is in there.
pub(super) type Space<'a> = (&'a Set, Option<Medium>);

/// Whether one can go up and down in it.
pub(super) fn is_deep(medium: Option<Medium>) -> bool {
    medium.is_some_and(|it| it.element != Element::Surface)
}

/// Moves on by some seconds.
pub(super) fn swim(
    me: &mut Entity,
    wish: &Wish,
    expression: &Expression,
    space: Space<'_>,
    seconds: f32,
) {
    let element = space.1.map(|it| it.element);
    let before = me.momentum.speed;
    match me.momentum.flight {
        Some(velocity) => fly(me, velocity, seconds),
        None => steer(me, wish, space, seconds),
    }
    // It banks into a turn as far as the turn throws it outward.
    let bank =
        (-me.momentum.turning.x * me.momentum.speed * 0.16).clamp(-0.8, 0.8) + expression.roll;
    let rolling = wish.spin.unwrap_or((wrapped(bank - me.pose.roll) * 4.5).clamp(-5.0, 5.0));
    let rolling = if is_deep(space.1) { rolling } else { 0.0 };
    ease(&mut me.momentum.turning.z, rolling, 12.0, seconds);
    me.pose.roll = wrapped(me.pose.roll + me.momentum.turning.z * seconds);
    let acceleration = (me.momentum.speed - before) / seconds;
    if element == Some(Element::Air) {
        beat_wings(me, acceleration, seconds)
    } else {
        beat_tail(me, wish, acceleration, seconds)
    }
    flex(me, expression, seconds);
}

/// Turns, changes speed and goes forward. If it breaks the surface fast enough, it takes off.
fn steer(me: &mut Entity, wish: &Wish, (set, medium): Space<'_>, seconds: f32) {
    let gait = me.role.gait;
    let haste = (wish.speed - gait.cruise) / (gait.top - gait.cruise).max(0.1);
    let urgency = wish.urgency.max(haste.clamp(0.0, 1.0));
    let off_course = turn(me, wish, urgency, is_deep(medium), seconds);
    // It slows for a sharp turn, or it would circle what it is after.
    let slowing = if wish.tumble.is_some() || wish.speed < 0.6 * gait.cruise {
        1.0
    } else {
        1.0 - 0.75 * (off_course.abs() / (0.6 * PI)).min(1.0)
    };
    let wanted = wish.speed.clamp(0.0, gait.top) * slowing;
    let thrust = gait.top * (0.25 + 0.9 * urgency);
    me.momentum.speed += ((wanted - me.momentum.speed) * 5.0).clamp(-thrust, thrust) * seconds;
    me.momentum.speed = if me.momentum.speed < 1e-6 { 0.0 } else { me.momentum.speed };
    me.pose.position += me.momentum.ahead * (me.momentum.speed * seconds);
    if !is_deep(medium) {
        let standing = if medium.is_some() {
            0.1 * me.height()
        } else {
            set.areas[me.area].from.y + me.standing()
        };
        ease(&mut me.pose.position.y, standing, 3.0, seconds);
    } else if medium.is_some_and(|it| it.element != Element::Air)
        && me.pose.position.y > 0.0
        && me.momentum.ahead.y * me.momentum.speed > 1.5
    {
        me.momentum.flight = Some(me.momentum.ahead * me.momentum.speed);
    }
}

/// Swings its heading and pitch toward a wish. Returns the radians by which it was off course.
fn turn(me: &mut Entity, wish: &Wish, urgency: f32, climbs: bool, seconds: f32) -> f32 {
    let way = wish.direction;
    let level = (way.x * way.x + way.z * way.z).sqrt();
    let off_course = if level < 0.02 { 0.0 } else { wrapped(way.x.atan2(way.z) - me.pose.heading) };
    let climb = way.y.atan2(level).clamp(-wish.steepest, wish.steepest);
    let climb = if climbs { climb } else { 0.0 };
    // The small turn more sharply than the large.
    let agility = ((1.2 + 2.2 * urgency) * (2.0 / me.length()).sqrt()).clamp(0.5, QUICKEST_TURN);
    let rate = |off: f32| (off * (2.2 + 3.5 * urgency)).clamp(-agility, agility);
    let (yawing, pitching) = match wish.tumble {
        Some(tumble) => (0.0, tumble),
        None => (rate(off_course), rate(wrapped(climb - me.pose.pitch))),
    };
    let response = 6.0 + 10.0 * urgency;
    ease(&mut me.momentum.turning.x, yawing, response, seconds);
    ease(&mut me.momentum.turning.y, pitching, response, seconds);
    me.pose.heading = wrapped(me.pose.heading + me.momentum.turning.x * seconds);
    me.pose.pitch = wrapped(me.pose.pitch + me.momentum.turning.y * seconds);
    me.momentum.ahead = direction(me.pose.heading, me.pose.pitch);
    off_course
}

/// Falls freely, with its nose along the arc, until it is back in the water.
fn fly(me: &mut Entity, mut velocity: Vec3, seconds: f32) {
    me.pose.position += velocity * seconds - Vec3::Y * (GRAVITY * seconds * seconds / 2.0);
    velocity.y -= GRAVITY * seconds;
    let along_arc = velocity.y.atan2(velocity.with_y(0.0).length());
    me.momentum.turning.y =
        (wrapped(along_arc - me.pose.pitch) / seconds).clamp(-QUICKEST_TURN, QUICKEST_TURN);
    me.pose.pitch = wrapped(me.pose.pitch + me.momentum.turning.y * seconds);
    ease(&mut me.momentum.turning.x, 0.0, 8.0, seconds);
    (me.momentum.ahead, me.momentum.speed) =
        (direction(me.pose.heading, me.pose.pitch), velocity.length());
    me.momentum.flight = (me.pose.position.y > 0.0).then_some(velocity);
}

/// The rate is Rohr and Fish's (2004). It is the phase that is kept, so the tail never rewinds.
fn beat_tail(me: &mut Entity, wish: &Wish, acceleration: f32, seconds: f32) {
    let (hertz, cruise) = (0.89 * me.momentum.speed / me.length() + 0.59, me.role.gait.cruise);
    let posture = &mut me.pose.posture;
    let lag = wish.stroke.map_or(0.0, |stroke| (stroke - posture[STROKE] + 1.5).fract() - 0.5);
    posture[STROKE] = (posture[STROKE] + (hertz + 1.1 * lag).max(0.1) * seconds).fract();
    // It glides in the air, and when it is slowing down.
    let effort = (0.25 + 0.7 * me.momentum.speed / cruise).min(1.0)
        + (0.5 * acceleration / cruise).clamp(-0.9, 0.15);
    let sweep = if me.momentum.flight.is_some() { 0.1 } else { effort.clamp(0.08, 1.15) };
    ease(&mut posture[SWEEP], sweep, 5.0, seconds);
}

/// Bends the spine along the path, and eases every joint to where gestures would have it.
pub(super) fn flex(me: &mut Entity, expression: &Expression, seconds: f32) {
    let reach = 0.7 * me.length() / me.momentum.speed.max(0.8 * me.length());
    let (yaw, rise) =
        (me.momentum.turning.x * me.pose.pitch.cos() * reach, me.momentum.turning.y * reach);
    let (tilt, upright) = me.pose.roll.sin_cos();
    let (bend, arch) = (yaw * upright + rise * tilt, rise * upright - yaw * tilt);
    let mut wanted = *expression;
    (wanted.bend, wanted.arch) = (wanted.bend + bend, wanted.arch + arch);
    wanted.left_limb += 0.5 * bend;
    wanted.right_limb -= 0.5 * bend;
    let mut wanted = wanted.within_reach();
    if me.shape() == Shape::Dolphin {
        for flipper in [&mut wanted.left_limb, &mut wanted.right_limb] {
            *flipper += wanted.covering * (2.0 - *flipper);
        }
    }
    for (joint, wanted) in [
        (dolphin::BEND, wanted.bend),
        (dolphin::ARCH, wanted.arch),
        (dolphin::S_POSTURE, wanted.hunch),
        (dolphin::NOD, wanted.nod),
        (dolphin::TURN, wanted.turn),
        (dolphin::JAW, wanted.jaw),
        (dolphin::EYES, wanted.eyes),
        (dolphin::LEFT_FLIPPER, wanted.left_limb),
        (dolphin::RIGHT_FLIPPER, wanted.right_limb),
        (dolphin::TAIL, wanted.tail),
    ] {
        ease(&mut me.pose.posture[joint], wanted, 16.0, seconds);
    }
}

/// Where its mouth is, as its spine is bent. Each joint turns the line to it by its share of the front half.
pub(super) fn mouth(me: &Entity) -> Vec3 {
    let joint = |it| me.pose.posture[it];
    let aside = 0.25 * joint(dolphin::BEND) + 0.47 * joint(dolphin::TURN);
    let up = 0.25 * joint(dolphin::ARCH) + 0.47 * joint(dolphin::NOD);
    me.pose.position + me.pose.rotation() * direction(aside, up - 0.06) * (0.47 * me.length())
}

/// The unit direction of a heading and a pitch.
pub(super) fn direction(heading: f32, pitch: f32) -> Vec3 {
    let ((sin, cos), (rise, level)) = (heading.sin_cos(), pitch.sin_cos());
    Vec3::new(sin * level, rise, cos * level)
}
