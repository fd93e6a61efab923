//! The director keeps actors out of the props, the seabed and each other.
//!
//! It first bends each wish away from what lies ahead, which is what the audience sees. What that
//! does not prevent, it then undoes by a push.

use glam::Vec3;
use pathema_catalog::Solid;

use super::momentum::Wish;
use crate::skills::Key;
use crate::state::{Entities, Entity, Set};

/// The fastest that an actor is pushed out of a place where it was put, in metres a second.
const FIRMEST_PUSH: f32 = 1.0;

/// The pairs of characters that are near enough to get in each other's way, by a sweep along x.
pub(crate) fn encounters(actors: &Entities, cast: &[Key]) -> Vec<(Key, Key)> {
    // The sphere within which each could soon be in another's way, with its radius in metres.
    let sphere = |&key: &Key| {
        let actor = &actors[key];
        let reach = 0.7 * actor.length() + 0.4 * actor.momentum.speed;
        actor.holder.is_none().then_some((key, actor.pose.position, reach))
    };
    let west = |&(_, at, reach): &(Key, Vec3, f32)| at.x - reach;
    let mut spheres = Vec::from_iter(cast.iter().filter_map(sphere));
    spheres.sort_by(|one, other| west(one).total_cmp(&west(other)));
    let mut pairs = Vec::new();
    for (position, &(one, at, reach)) in spheres.iter().enumerate() {
        let near = spheres[position + 1..].iter().take_while(|other| west(other) < at.x + reach);
        for &(other, other_at, other_reach) in near {
            if other_at.distance(at) < reach + other_reach {
                pairs.push((one, other));
            }
        }
    }
    pairs
}

/// Bends a wish away from the props, the `others` who are near, and the edges of the set.
pub(super) fn give_way<'a>(
    me: &Entity,
    wish: &mut Wish,
    set: &Set,
    others: impl Iterator<Item = (Key, &'a Entity)>,
) {
    let length = me.length();
    // The faster it goes, the farther ahead it looks and the more room it wants.
    let probe = me.pose.position + me.momentum.ahead * (0.4 * length + 0.45 * me.momentum.speed);
    let margin = 0.45 * length + 0.1 * me.momentum.speed;
    for solid in &set.solids {
        avoid_prop(me, wish, solid, probe, margin);
    }
    for (key, other) in others {
        if wish.partner != Some(key) && other.length() > 0.4 * length {
            avoid_character(me, wish, other);
        }
    }
    let Some(water) = &set.water else { return };
    let (low, high) = set.bounds;
    for axis in [Vec3::X, Vec3::Z] {
        avoid(me, wish, axis, (probe - low).dot(axis), margin);
        avoid(me, wish, -axis, (high - probe).dot(axis), margin);
    }
    avoid(me, wish, Vec3::Y, probe.y - water.floor() - me.radius(), 0.6 * margin);
    if !wish.surfaces {
        avoid(me, wish, -Vec3::Y, -probe.y - me.radius(), 0.4 * margin);
    }
}

/// Keeps the `probe`, where it will soon be, a `margin` clear of a part of a prop.
fn avoid_prop(me: &Entity, wish: &mut Wish, solid: &Solid, probe: Vec3, margin: f32) {
    let (away, reach) = (probe - solid.nearest(probe), solid.radius + me.radius() + margin);
    if away.length_squared() < reach * reach {
        // A probe that has passed through the middle must not be sent on out of the far side.
        let position = me.pose.position;
        let outward = (position - solid.nearest(position)).normalize_or(Vec3::Y);
        let away = if away.dot(outward) > 0.0 { away } else { outward * 0.01 };
        let room = away.length() - solid.radius - me.radius();
        avoid(me, wish, away.normalize_or(outward), room, margin);
    }
}

/// Keeps clear of another, both where it is and where it soon will be.
fn avoid_character(me: &Entity, wish: &mut Wish, other: &Entity) {
    let position = me.pose.position;
    let soon = position + (me.momentum.velocity() - other.momentum.velocity()) * 0.35;
    let away = (soon - other.solid().nearest(soon)).midpoint(position - other.pose.position);
    let room = away.length() - other.radius() - me.radius();
    let margin = 0.5 * (me.length() + other.length());
    avoid(me, wish, away.normalize_or(me.left()), room, margin);
}

/// Bends a wish in the direction `away`, the more as the `room` falls short of the `margin`.
fn avoid(me: &Entity, wish: &mut Wish, away: Vec3, room: f32, margin: f32) {
    let alarm = (1.0 - room / margin).min(1.5);
    if alarm > 0.0 {
        // What led into it is turned along it, and upward if it is dead ahead.
        let (way, upward) = (wish.direction, Vec3::Y * 0.06 * away.with_y(0.0).length());
        let into = way.dot(away).min(0.0);
        let along = (way - away * into + me.left() * 0.03 + upward).normalize_or(away);
        let bent = way.lerp(along, (2.0 * alarm).min(1.0)) + away * (alarm * alarm);
        wish.direction = bent.normalize_or(away);
        wish.urgency = wish.urgency.max((alarm * -into).min(1.0));
    }
}

/// Pushes it out of the props and the seabed, and back under the surface unless it leaps.
/// `from` is where the step began.
pub(super) fn keep_out(me: &mut Entity, set: &Set, from: Vec3, seconds: f32) {
    // A push may undo all that its swimming and turning did, but must never look like a jump.
    let swing = me.length() * me.momentum.turning.truncate().length() / 2.0;
    let most = (me.momentum.speed + swing + FIRMEST_PUSH) * seconds;
    for solid in &set.solids {
        let (position, reach) = (me.pose.position, solid.radius + 0.5 * me.length());
        if solid.nearest(position).distance_squared(position) < reach * reach {
            let push = overlap(&me.solid(), solid, Vec3::Y).clamp_length_max(most);
            me.pose.position += if set.water.is_some() { push } else { push.with_y(0.0) };
        }
    }
    if let (Some(water), None) = (&set.water, me.momentum.flight) {
        let lowest = water.floor() + me.radius() + 0.36 * me.length() * me.momentum.ahead.y.abs();
        let y = me.pose.position.y;
        me.pose.position.y += (y.min(0.0).max(lowest) - y).clamp(-most, most);
    }
    let farthest = (me.role.gait.top.max(me.momentum.speed) + FIRMEST_PUSH) * seconds;
    me.pose.position = from + (me.pose.position - from).clamp_length_max(farthest);
}

/// Pushes apart two that have met. The smaller gives way the more.
pub(crate) fn separate(one: &mut Entity, other: &mut Entity, set: &Set) {
    let push = overlap(&one.solid(), &other.solid(), one.left());
    let push = if set.water.is_some() { push } else { push.with_y(0.0) };
    let (mass, other_mass) = (one.length().powi(3), other.length().powi(3));
    one.pose.position += push * (other_mass / (mass + other_mass));
    other.pose.position -= push * (mass / (mass + other_mass));
}

/// The least move that takes one capsule out of another. `otherwise` is the way if they coincide.
fn overlap(one: &Solid, other: &Solid, otherwise: Vec3) -> Vec3 {
    let mut own = one.from.midpoint(one.to);
    for _ in 0..2 {
        own = one.nearest(other.nearest(own));
    }
    let apart = own - other.nearest(own);
    apart.normalize_or(otherwise) * (one.radius + other.radius - apart.length()).max(0.0)
}
