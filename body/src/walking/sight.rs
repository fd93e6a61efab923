//! What a character sees: whatever has a corner that is both in its cone and in the open.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::Vec2;
use pathema_crowd::RADIUS;
use pathema_crowd::plot::{Bounds, around, direction};
use pathema_protocol::{Name, News, Sight};
use serde::{Deserialize, Serialize};

use super::lot::{Lot, Speck};
use super::person::Person;
use super::thing::{Sort, Thing, Things, bearer, burden};
use crate::craft::Key;

/// What is this near someone's middle is noticed on any side, in metres.
const ARMS_REACH: f32 = 0.7;

/// A thing that is seen. A crowd has very many of these, so only the number is saved.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Glimpse {
    /// Its place in the order of entrance.
    serial: u64,
    /// Itself, unless it has left.
    #[serde(skip)]
    key: Key,
}

/// A character's sight.
#[derive(Serialize, Deserialize)]
pub(crate) struct Eyes {
    /// How wide and how far.
    sight: Sight,
    /// What the mind has been told that they see, in the order of entrance, if it has been told.
    seen: Option<Vec<Glimpse>>,
}

impl Eyes {
    pub fn new(sight: Sight) -> Self {
        Self { sight, seen: None }
    }

    /// Finds again what they had seen, after a restore, among the things by serial number.
    pub fn recognise(&mut self, keys: &BTreeMap<u64, Key>) {
        for glimpse in self.seen.iter_mut().flatten() {
            glimpse.key = keys.get(&glimpse.serial).copied().unwrap_or_default();
        }
    }
}

/// The ground that is in view, but for whatever hides it.
struct Cone {
    /// Its point.
    eye: Vec2,
    /// The unit direction of its middle.
    ahead: Vec2,
    /// The cosine of half its angle.
    spread: f32,
    /// The unit directions of its two sides.
    sides: [Vec2; 2],
    /// How many metres it reaches.
    range: f32,
}

/// Looks, and gives the news if there is any. `seen` is room to work in.
pub(crate) fn look(
    key: Key,
    person: &mut Person,
    things: &Things,
    lot: &Lot,
    seen: &mut Vec<Glimpse>,
) -> Option<News> {
    let eyes = person.eyes.as_mut()?;
    let me = &things[key];
    let cone = Cone::new(me, person.glance, eyes.sight);
    seen.clear();
    // It knows what it has hold of, or is held by, and where it has its place.
    see(bearer(things, key), things, seen);
    if let Some(station) = person.station.filter(|station| station.is_reached) {
        see(station.at, things, seen);
    }
    let bounds = cone.bounds();
    let near = lot.index.folk.within(bounds).chain(lot.index.props.within(bounds));
    // The grid's nested iterators run faster this way than in a `for` loop.
    near.filter(|speck| cone.shows(speck, lot)).for_each(|speck| see(speck.key, things, seen));
    seen.retain(|glimpse| glimpse.key != key);
    seen.sort_unstable_by_key(|glimpse| glimpse.serial);
    seen.dedup_by_key(|glimpse| glimpse.serial);
    let serial = |glimpse: &Glimpse| glimpse.serial;
    if let Some(before) = &eyes.seen
        && before.iter().map(serial).eq(seen.iter().map(serial))
    {
        return None;
    }
    let before = eyes.seen.get_or_insert_default();
    let gained = names_of(seen, before, things);
    let lost = names_of(before, seen, things);
    before.clone_from(seen);
    Some(News::Saw { who: me.pose.who.clone(), gained, lost })
}

/// Notes a thing as seen, with all that it holds.
fn see(key: Key, things: &Things, seen: &mut Vec<Glimpse>) {
    let Some(thing) = things.get(key) else { return };
    seen.push(Glimpse { serial: thing.serial, key });
    if !thing.load.is_empty() {
        let held = burden(things, key).into_iter();
        seen.extend(held.map(|key| Glimpse { serial: things[key].serial, key }));
    }
}

/// The names of what is in one list and not in another. What has left is not among them, since the
/// mind needs no telling that it has lost sight of what it has removed.
fn names_of(all: &[Glimpse], but: &[Glimpse], things: &Things) -> Vec<Name> {
    let mut but = but.iter().map(|glimpse| glimpse.serial).peekable();
    let mut names = Vec::new();
    for glimpse in all {
        while but.next_if(|&serial| serial < glimpse.serial).is_some() {}
        if but.peek() != Some(&glimpse.serial)
            && let Some(thing) = things.get(glimpse.key)
        {
            names.push(thing.pose.who.clone());
        }
    }
    names
}

impl Cone {
    /// That of someone who is looking so many radians to the left.
    fn new(me: &Thing, glance: f32, sight: Sight) -> Self {
        let heading = me.pose.heading + glance;
        let half = (sight.angle / 2.0).min(PI);
        Self {
            eye: me.at(),
            ahead: direction(heading),
            spread: half.cos(),
            sides: [heading - half, heading + half].map(direction),
            range: sight.range,
        }
    }

    /// A rectangle that holds the middle of any walker who could be seen.
    fn bounds(&self) -> Bounds {
        let axes = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y];
        let ways =
            axes.into_iter().filter(|axis| axis.dot(self.ahead) >= self.spread).chain(self.sides);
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
