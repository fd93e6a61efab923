//! How a walker would like to move among others: slower in a throng, round those it would hit, to
//! the right where ways cross, and not too close.
//!
//! The numbers were fitted together to the trials, so run those after changing any.

use glam::Vec2;

use crate::figure::{Figure, Gait, Neighbour};

/// How far ahead others count towards a throng, in metres.
const THRONG: f32 = 1.4;
/// The least share of its speed that a throng leaves a walker.
const SHUFFLE: f32 = 0.35;
/// The distance between centres at which a walker likes to pass, in metres.
const BERTH: f32 = 0.62;
/// The seconds ahead within which a collision matters.
const FORESIGHT: f32 = 4.0;
/// Someone who would pass less than this many metres on the right is passed on the left all the same.
const RIGHT_HAND: f32 = 0.08;
/// The gap within which walkers shy from one another, in metres. It keeps a jam loose enough to drain.
const ELBOW_ROOM: f32 = 0.35;

/// What a walker makes of its neighbours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroll {
    /// The velocity that it would like.
    pub velocity: Vec2,
    /// The part of that which keeps its distance.
    pub shying: Vec2,
    /// The share of its speed that the density allows.
    pub pace: f32,
}

impl Stroll {
    /// For one who walks among some neighbours.
    pub fn new(me: &Figure, neighbours: &[Neighbour]) -> Self {
        let (mut throng, mut converging, mut crossing) = (0.0, 0.0, 0.0);
        let (mut dodging, mut shying) = (Vec2::ZERO, Vec2::ZERO);
        for other in neighbours {
            let ahead = other.bearing.dot(me.heading);
            let walking = other.figure.gait == Gait::Walking;
            if walking {
                shying += shy(me, other, ahead) * me.speed;
            }
            if walking && ahead >= 0.0 {
                throng += (1.0 - other.distance / THRONG).max(0.0) * ahead;
                let closing = (ahead - other.figure.heading.dot(other.bearing)).clamp(0.0, 0.3);
                converging += closing;
                // Those who make for the same door have no need to get past one another.
                crossing += closing * f32::from(!me.shares_way(other.figure));
            }
            // Those who go the same way are followed.
            if ahead >= 0.0 && other.figure.heading.dot(me.heading) < 0.5 {
                dodging += dodge(me, other) * if walking { 0.7 } else { 1.0 };
            }
        }
        // This line is what makes speed follow Weidmann's curve.
        let pace = (1.05 - 0.58 * throng).clamp(SHUFFLE, 1.0);
        // Keeping right makes lanes and roundabouts, but would only clog a door that is near.
        let open = ((me.position.distance(me.next) - 3.0) / 16.0).clamp(0.0, 1.0);
        let veer = me.heading.perp() * (1.2 * crossing - 0.18).clamp(0.0, 1.0) * open;
        let turned = (me.heading + veer) * me.speed + dodging.clamp_length_max(me.speed);
        let mut velocity = turned.clamp_length_max(me.speed) * pace + shying;
        // A column shuffles on however tight it is. Only where ways converge does anyone fall back.
        let least = (0.7 * pace - 2.0 * converging) * me.speed;
        velocity += me.heading * (least - velocity.dot(me.heading)).max(0.0);
        Self { velocity, shying, pace }
    }
}

/// The share of its speed with which a walker shies from another, more so from one in front and
/// from one whose turn is before its own.
fn shy(me: &Figure, other: &Neighbour, ahead: f32) -> Vec2 {
    let nearness = (1.0 - other.gap() / ELBOW_ROOM).max(0.0);
    let deference = if nearness > 0.0 && me.defers_to(other.figure) { 0.65 } else { 0.2 };
    other.bearing * (-nearness * nearness * (ahead + 0.2).max(0.0) * deference)
}

/// The sideways velocity that would take a walker past another in time.
fn dodge(me: &Figure, other: &Neighbour) -> Vec2 {
    let offset = other.bearing * other.distance;
    let relative = me.wish() - other.figure.velocity;
    let (closing, speed) = (relative.dot(offset), relative.length());
    let miss = relative.perp_dot(offset) / speed;
    // Someone who is beyond the goal will never be reached.
    if closing <= 0.0 || speed < 0.1 || miss.abs() > BERTH || other.distance > me.left + 0.4 {
        return Vec2::ZERO;
    }
    // Judging partly by the present velocity keeps to a side once it is chosen.
    let habit = relative.midpoint(me.velocity - other.figure.velocity);
    let side = if habit.perp_dot(offset) < RIGHT_HAND * speed { 1.0 } else { -1.0 };
    let seconds = closing / (speed * speed);
    let urgency = (1.0 - seconds / FORESIGHT).max(0.0) / seconds.max(0.4);
    relative.perp() * (side * (BERTH + side * miss).min(BERTH) * urgency / speed)
}
