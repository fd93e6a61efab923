//! What a character sees: whatever has a corner that is both in its cone and in the open.

use std::f32::consts::PI;

use glam::Vec2;
use pathema_crowd::RADIUS;
use pathema_protocol::{News, Sight};
use serde::{Deserialize, Serialize};

use super::lot::{Lot, Speck};
use super::person::Person;
use super::plot::{Bounds, around, direction};
use super::thing::{Sort, Things, bearer, burden};
use crate::craft::Key;

/// What is this near someone's middle is noticed on any side, in metres.
const ARMS_REACH: f32 = 0.7;

/// Entities in the order of entrance, each with its serial number.
pub(crate) type Seen = Vec<(u64, Key)>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Eyes {
    sight: Sight,
    /// What the mind has been told that they see, if it has been told anything.
    seen: Option<Seen>,
}

impl Eyes {
    pub fn new(sight: Sight) -> Self {
        Self { sight, seen: None }
    }
}

struct Cone {
    eye: Vec2,
    ahead: Vec2,
    /// The cosine of half its angle.
    spread: f32,
    range: f32,
}

/// Looks, and gives the news if there is any. `seen` is room to work in.
pub(crate) fn look(
    key: Key,
    person: &mut Person,
    things: &Things,
    lot: &Lot,
    seen: &mut Seen,
) -> Option<News> {
    let (me, eyes) = (&things[key], person.eyes.as_mut()?);
    let (heading, half) = (me.pose.heading + person.glance, (eyes.sight.angle / 2.0).min(PI));
    let cone = Cone {
        eye: me.at(),
        ahead: direction(heading),
        spread: half.cos(),
        range: eyes.sight.range,
    };
    let bounds = cone.bounds([heading - half, heading + half].map(direction));
    seen.clear();
    let mut see = |other: Key| {
        let Some(thing) = things.get(other) else { return };
        seen.push((thing.serial, other));
        if !thing.load.is_empty() {
            seen.extend(burden(things, other).into_iter().map(|held| (things[held].serial, held)));
        }
    };
    see(bearer(things, key));
    person
        .station
        .filter(|station| station.is_reached)
        .into_iter()
        .for_each(|station| see(station.at));
    let near = lot.index.folk.within(bounds).chain(lot.index.props.within(bounds));
    near.filter(|speck| cone.shows(speck, lot)).for_each(|speck| see(speck.key));
    seen.retain(|&(_, other)| other != key);
    seen.sort_unstable_by_key(|&(serial, _)| serial);
    seen.dedup();
    if eyes.seen.as_ref() == Some(seen) {
        return None;
    }
    let before = eyes.seen.get_or_insert_default();
    // The mind needs no telling that it has lost sight of what it has removed.
    let names = |of: &Seen, less: &Seen| {
        let mut less = less.iter().peekable();
        let only = of.iter().filter(|one| {
            while less.next_if(|other| other.0 < one.0).is_some() {}
            less.peek() != Some(one)
        });
        only.filter_map(|&(_, key)| Some(things.get(key)?.pose.who.clone())).collect()
    };
    let (gained, lost) = (names(seen, before), names(before, seen));
    before.clone_from(seen);
    Some(News::Saw { who: me.pose.who.clone(), gained, lost })
}

impl Cone {
    /// A rectangle that holds the middle of any walker who could be seen, given its two sides.
    fn bounds(&self, sides: [Vec2; 2]) -> Bounds {
        let axes = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y];
        let ways = axes.into_iter().filter(|axis| axis.dot(self.ahead) >= self.spread).chain(sides);
        let [least, most] = ways.fold(around(self.eye, ARMS_REACH), |[least, most], way| {
            [least.min(self.eye + way * self.range), most.max(self.eye + way * self.range)]
        });
        [least - RADIUS, most + RADIUS]
    }

    fn holds(&self, point: Vec2) -> bool {
        let (way, distance) = (point - self.eye, point.distance(self.eye));
        distance <= self.range && way.dot(self.ahead) >= self.spread * distance * 1.000_001
    }

    fn shows(&self, speck: &Speck, lot: &Lot) -> bool {
        let (plot, way) = (speck.plot, speck.plot.centre - self.eye);
        let (distance, size) = (way.length(), plot.half.element_sum());
        // Most are so far outside the cone that no corner can be in it.
        let is_outside = distance - size > self.range
            || way.dot(self.ahead) + 2.0 * size < self.spread * distance;
        if is_outside && distance - size > ARMS_REACH {
            return false;
        }
        let is_open = |point: Vec2| !lot.index.screens.hide(self.eye, point);
        let is_seen = |point: Vec2| self.holds(point) && is_open(point);
        if speck.sort == Sort::Walker {
            // A walker is round, so its corners are its two flanks.
            let flank = way.perp() * (0.9 * RADIUS / distance.max(RADIUS));
            return [plot.centre + flank, plot.centre - flank, plot.centre]
                .into_iter()
                .any(is_seen)
                || distance <= ARMS_REACH + RADIUS && is_open(plot.centre);
        }
        plot.corners().into_iter().any(is_seen)
            || plot.distance(self.eye) <= ARMS_REACH && is_open(plot.nearest(self.eye))
    }
}
