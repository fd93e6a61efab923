//! The director keeps actors out of the props, the seabed and each other.
//!
//! It first bends each wish away from what lies ahead, which is what the audience sees. What that
//! does not prevent, it then undoes by a push.

use glam::Vec3;
use pathema_protocol::Solid;
use slotmap::SlotMap;

use super::actor::Actor;
use super::set::Set;
use super::swim::Wish;
use crate::craft::Key;

/// The fastest that an actor is pushed out of a place where it was put, in metres a second.
const FIRMEST_PUSH: f32 = 1.0;

/// The pairs of characters that are near enough to get in each other's way.
pub(crate) fn encounters(actors: &SlotMap<Key, Actor>, cast: &[Key]) -> Vec<(Key, Key)> {
    let reach = |actor: &Actor| 0.7 * actor.length() + 0.4 * actor.speed;
    let free =
        cast.iter().map(|&key| (key, &actors[key])).filter(|(_, actor)| actor.holder.is_none());
    let mut spans =
        Vec::from_iter(free.map(|(key, actor)| (actor.pose.position, reach(actor), key)));
    spans.sort_by(|one, other| (one.0.x - one.1).total_cmp(&(other.0.x - other.1)));
    let mut pairs = Vec::new();
    for (position, &(at, reach, key)) in spans.iter().enumerate() {
        let overlapping =
            spans[position + 1..].iter().take_while(|other| other.0.x - other.1 < at.x + reach);
        pairs.extend(
            overlapping
                .filter(|other| other.0.distance(at) < reach + other.1)
                .map(|other| (key, other.2)),
        );
    }
    pairs
}

impl Actor {
    /// Bends a wish away from the props, the edges of the set, and the `others` who are near.
    pub fn give_way<'a>(
        &self,
        wish: &mut Wish,
        set: &Set,
        others: impl Iterator<Item = (Key, &'a Actor)>,
    ) {
        let (length, position) = (self.length(), self.pose.position);
        let probe = position + self.ahead * (0.4 * length + 0.45 * self.speed);
        let margin = 0.45 * length + 0.1 * self.speed;
        let mut way = wish.direction;
        let mut shun = |away: Vec3, room: f32, margin: f32| {
            let alarm = (1.0 - room / margin).min(1.5);
            if alarm > 0.0 {
                // What led into it is turned along it, and upward if it is dead ahead.
                let into = way.dot(away).min(0.0);
                let along = (way - away * into
                    + self.left() * 0.03
                    + Vec3::Y * 0.06 * away.with_y(0.0).length())
                .normalize_or(away);
                way = (way.lerp(along, (2.0 * alarm).min(1.0)) + away * (alarm * alarm))
                    .normalize_or(away);
                wish.urgency = wish.urgency.max((alarm * -into).min(1.0));
            }
        };
        for solid in &set.solids {
            let (away, reach) =
                (probe - solid.nearest(probe), solid.radius + self.radius() + margin);
            if away.length_squared() < reach * reach {
                // A probe that has passed through the middle must not be sent on out of the far side.
                let outward = (position - solid.nearest(position)).normalize_or(Vec3::Y);
                let away = if away.dot(outward) > 0.0 { away } else { outward * 0.01 };
                shun(
                    away.normalize_or(outward),
                    away.length() - solid.radius - self.radius(),
                    margin,
                );
            }
        }
        for (_, other) in others
            .filter(|(key, other)| wish.partner != Some(*key) && other.length() > 0.4 * length)
        {
            let soon = position + (self.velocity() - other.velocity()) * 0.35;
            let away =
                (soon - other.solid().nearest(soon)).midpoint(position - other.pose.position);
            shun(
                away.normalize_or(self.left()),
                away.length() - other.radius() - self.radius(),
                0.5 * (length + other.length()),
            );
        }
        if let Some(water) = &set.water {
            let (low, high) = set.bounds;
            for axis in [Vec3::X, Vec3::Z] {
                shun(axis, (probe - low).dot(axis), margin);
                shun(-axis, (high - probe).dot(axis), margin);
            }
            shun(Vec3::Y, probe.y - water.floor() - self.radius(), 0.6 * margin);
            if !wish.surfaces {
                shun(-Vec3::Y, -probe.y - self.radius(), 0.4 * margin);
            }
        }
        wish.direction = way;
    }

    /// Pushes it out of the props and the seabed, and back under the surface unless it leaps.
    /// `from` is where the step began.
    pub fn keep_out(&mut self, set: &Set, from: Vec3, seconds: f32) {
        let most =
            (self.speed + self.length() * self.turning.truncate().length() / 2.0 + FIRMEST_PUSH)
                * seconds;
        for solid in &set.solids {
            let reach = solid.radius + 0.5 * self.length();
            if solid.nearest(self.pose.position).distance_squared(self.pose.position)
                < reach * reach
            {
                let push = overlap(&self.solid(), solid, Vec3::Y).clamp_length_max(most);
                self.pose.position += if set.water.is_some() { push } else { push.with_y(0.0) };
            }
        }
        if let (Some(water), None) = (&set.water, self.flight) {
            let lowest = water.floor() + self.radius() + 0.36 * self.length() * self.ahead.y.abs();
            let y = self.pose.position.y;
            self.pose.position.y += (y.min(0.0).max(lowest) - y).clamp(-most, most);
        }
        self.pose.position = from
            + (self.pose.position - from)
                .clamp_length_max((self.role.gait.top.max(self.speed) + FIRMEST_PUSH) * seconds);
    }
}

/// Pushes apart two that have met. The smaller gives way the more.
pub(crate) fn separate(one: &mut Actor, other: &mut Actor, set: &Set) {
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
