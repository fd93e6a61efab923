//! The director keeps actors out of the props, the seabed and each other.
//!
//! It first bends each wish away from what lies ahead, which is what the audience sees. What that
//! does not prevent, it then undoes by a push.

use glam::Vec3;
use pathema_catalog::Solid;

use super::momentum::{Space, Wish, is_deep};
use crate::skills::Key;
use crate::state::set::Element;
use crate::state::{Entities, Entity, Set};

/// The fastest that an actor is pushed out of a place where it was put, in metres a second.
const FIRMEST_PUSH: f32 = 1.0;
/// How many pushes from props one step allows for.
const PUSHES: f32 = 5.0;
/// So many characters all heed one another, however tightly they are packed.
const FEW: usize = 128;
/// Of more, how many one of the usual size meets in a band, at most.
const MOST_MET: f32 = 16.0;
/// How many are tried for each that may be met.
const TRIES: usize = 8;

/// A character, with the centre and the radius of the sphere within which it could soon be in
/// another's way.
type Sphere = (Key, Vec3, f32);

/// The pairs of characters that are near enough to get in each other's way.
pub(crate) fn encounters(actors: &Entities, cast: &[Key]) -> Vec<(Key, Key)> {
    let sphere = |&key: &Key| {
        let actor = &actors[key];
        let reach = 0.7 * actor.length() + 0.4 * actor.momentum.speed;
        actor.holder.is_none().then_some((key, actor.pose.position, reach))
    };
    sweep(cast.iter().filter_map(sphere).collect())
}

fn west(&(_, at, reach): &Sphere) -> f32 {
    at.x - reach
}

/// The pairs of spheres that meet, from west to east. They are swept in bands, which are so wide
/// that each meets only those in its own and the two beside it.
fn sweep(mut spheres: Vec<Sphere>) -> Vec<(Key, Key)> {
    spheres.sort_by(|one, other| west(one).total_cmp(&west(other)));
    let reaches = || spheres.iter().map(|sphere| sphere.2);
    let usual = reaches().sum::<f32>() / spheres.len() as f32;
    let width = 2.01 * f64::from(reaches().fold(0.0, f32::max));
    let band = |at: Vec3| i64::from((f64::from(at.z) / width).floor() as i32);
    let mut banded = Vec::from_iter(spheres.iter().map(|sphere| band(sphere.1)).zip(0_usize..));
    banded.sort_unstable();
    let (mut pairs, mut met) = (Vec::new(), Vec::<usize>::new());
    for (position, &(one, at, reach)) in spheres.iter().enumerate() {
        let share = (reach / usual).max(1.0).powi(2);
        let most = if spheres.len() <= FEW { FEW } else { (MOST_MET * share) as usize };
        let meets = |&other: &usize| spheres[other].1.distance(at) < reach + spheres[other].2;
        for row in [-1, 0, 1].map(|offset| band(at) + offset) {
            let later = &banded[banded.partition_point(|&it| it <= (row, position))..];
            let near =
                later.iter().take_while(|it| it.0 == row && west(&spheres[it.1]) < at.x + reach);
            let tried = near.map(|it| it.1).take(most.saturating_mul(TRIES));
            met.extend(tried.filter(meets).take(most));
        }
        met.sort_unstable();
        pairs.extend(met.drain(..).map(|other| (one, spheres[other].0)));
    }
    pairs
}

/// Bends a wish away from the props, the `others` who are near, and the edges of the set.
pub(super) fn give_way<'a>(
    me: &Entity,
    wish: &mut Wish,
    (set, medium): Space<'_>,
    others: impl Iterator<Item = (Key, &'a Entity)>,
) {
    if wish.lands {
        return;
    }
    let length = me.length();
    // The faster it goes, the farther ahead it looks and the more room it wants.
    let probe = me.pose.position + me.momentum.ahead * (0.4 * length + 0.45 * me.momentum.speed);
    let margin = 0.45 * length + 0.1 * me.momentum.speed;
    for solid in set.solids.near(probe, me.radius() + margin) {
        avoid_prop(me, wish, solid, probe, margin);
    }
    for (key, other) in others {
        if wish.partner != Some(key) && other.length() > 0.4 * length {
            avoid_character(me, wish, other);
        }
    }
    let Some(water) = medium else { return };
    let (low, high) = water.bounds;
    for axis in [Vec3::X, Vec3::Z] {
        avoid(me, wish, axis, (probe - low).dot(axis), margin);
        avoid(me, wish, -axis, (high - probe).dot(axis), margin);
    }
    // In a corner each edge would undo the turn from the other, and it would swim on out between them.
    let position = me.pose.position;
    let astray = (position - position.clamp(low, high)).with_y(0.0).length() / margin;
    if astray > 0.0 {
        let inset = ((high - low) / 2.0).min(Vec3::splat(2.0 * length));
        let back = (position.max(low + inset).min(high - inset) - position).with_y(0.0);
        let way = back.normalize_or_zero().with_y(wish.direction.y);
        wish.direction = wish.direction.lerp(way, astray.min(1.0)).normalize_or(way);
    }
    // Whatever it wishes, its momentum may be carrying it out, as after a leap.
    let overshoot = (probe - probe.clamp(low, high)).with_y(0.0).length() / margin;
    wish.urgency = wish.urgency.max(overshoot.min(1.0));
    if water.element == Element::Surface {
        return;
    }
    avoid(me, wish, Vec3::Y, probe.y - water.floor() - me.radius(), 0.6 * margin);
    if !wish.surfaces {
        let top = if water.element == Element::Air { high.y } else { 0.0 };
        avoid(me, wish, -Vec3::Y, top - probe.y - me.radius(), 0.4 * margin);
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
pub(super) fn keep_out(me: &mut Entity, (set, medium): Space<'_>, from: Vec3, seconds: f32) {
    // A push may undo all that its swimming and turning did, but must never look like a jump.
    let swing = me.length() * me.momentum.turning.truncate().length() / 2.0;
    let most = (me.momentum.speed + swing + FIRMEST_PUSH) * seconds;
    for solid in set.solids.near(me.pose.position, 0.5 * me.length() + PUSHES * most) {
        let (position, reach) = (me.pose.position, solid.radius + 0.5 * me.length());
        if solid.nearest(position).distance_squared(position) < reach * reach {
            let push = overlap(&me.solid(), solid, Vec3::Y).clamp_length_max(most);
            me.pose.position += if is_deep(medium) { push } else { push.with_y(0.0) };
        }
    }
    if let Some(water) = medium.filter(|_| is_deep(medium) && me.momentum.flight.is_none()) {
        let lowest = water.floor() + me.radius() + 0.36 * me.length() * me.momentum.ahead.y.abs();
        let (y, top) =
            (me.pose.position.y, if water.element == Element::Air { f32::MAX } else { 0.0 });
        me.pose.position.y += (y.min(top).max(lowest) - y).clamp(-most, most);
    }
    if let Some((low, high)) = medium
        .filter(|it| matches!(it.element, Element::Pool | Element::Surface))
        .map(|it| it.bounds)
    {
        let (at, bank) = (me.pose.position, 0.4 * me.length());
        me.pose.position = at.move_towards(at.max(low + bank).min(high - bank).with_y(at.y), most);
    }
    let farthest = (me.role.gait.top.max(me.momentum.speed) + FIRMEST_PUSH) * seconds;
    me.pose.position = from + (me.pose.position - from).clamp_length_max(farthest);
}

/// Pushes apart two that have met. The smaller gives way the more.
pub(crate) fn separate(one: &mut Entity, other: &mut Entity, set: &Set) {
    let push = overlap(&one.solid(), &other.solid(), one.left());
    let push = if is_deep(set.medium(one, [one.area])) { push } else { push.with_y(0.0) };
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

#[cfg(test)]
mod tests {
    use glam::vec3;
    use pathema_protocol::Dice;
    use slotmap::SlotMap;

    use super::*;

    fn scatter(count: usize, half: f32) -> Vec<Sphere> {
        let (mut dice, mut keys) = (Dice::new(1, "spheres", ""), SlotMap::<Key, ()>::with_key());
        Vec::from_iter((0..count).map(|_| {
            let at = vec3(dice.between(-half, half), 0.0, dice.between(-half, half));
            (keys.insert(()), at, dice.between(0.2, 1.5))
        }))
    }

    #[test]
    fn the_sweep_finds_the_pairs_of_a_plain_loop_and_in_its_order() {
        for (count, half) in [(0, 1.0), (FEW, 1.0), (FEW, 10.0), (1000, 30.0)] {
            let mut spheres = scatter(count, half);
            let found = sweep(spheres.clone());
            spheres.sort_by(|one, other| west(one).total_cmp(&west(other)));
            let mut pairs = Vec::new();
            for (position, &(one, at, reach)) in spheres.iter().enumerate() {
                let later = spheres[position + 1..].iter();
                let near = later.filter(|other| other.1.distance(at) < reach + other.2);
                pairs.extend(near.map(|other| (one, other.0)));
            }
            assert_eq!(found, pairs);
        }
    }

    #[test]
    fn in_a_crush_the_pairs_grow_only_as_the_cast_does() {
        let [few, many] = [500, 5000].map(|count| sweep(scatter(count, 1.0)).len());
        assert!(many < 13 * few, "{few} and then {many}");
    }
}
