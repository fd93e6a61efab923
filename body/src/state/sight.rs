//! What a character sees: whatever has a corner that is both in its cone and in the open.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::Vec2;
use pathema_crowd::RADIUS;
use pathema_crowd::plot::{Bounds, around, direction, union};
use pathema_protocol::{Name, News, Sight};
use serde::{Deserialize, Serialize};

use super::lot::Filed;
use super::{Entities, Entity, Lot, Sort, Station, all_held, bearer};
use crate::skills::Key;

/// What is this near someone's middle is noticed on any side, in metres.
const ARMS_REACH: f32 = 0.7;

/// A thing that is seen. A crowd has very many of these, so only the number is saved.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Seen {
    /// Its place in the order of entrance.
    serial: u64,
    /// Itself, unless it has left.
    #[serde(skip)]
    key: Key,
}

/// A character's sight.
pub(crate) struct Eyes {
    /// How wide and how far.
    pub sight: Sight,
    /// What the mind has been told that they see, in the order of entrance, if it has been told.
    pub seen: Option<Vec<Seen>>,
}

impl Eyes {
    /// Finds again what they had seen, after a restore, among the things by serial number.
    pub fn recognise(&mut self, keys: &BTreeMap<u64, Key>) {
        for sighted in self.seen.iter_mut().flatten() {
            sighted.key = keys.get(&sighted.serial).copied().unwrap_or_default();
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

/// Looks, and gives the news if there is any. `afloat` are in open space, and so on no lot's grid. `seen`
/// is room to work in.
pub(crate) fn look(
    key: Key,
    (eyes, glance): (&mut Eyes, f32),
    station: Option<Station>,
    entities: &Entities,
    (lot, afloat): (&Lot, &[Key]),
    seen: &mut Vec<Seen>,
) -> Option<News> {
    let me = &entities[key];
    let cone = Cone::new(me, glance, eyes.sight);
    seen.clear();
    // It knows what it has hold of, or is held by, and where it has its place.
    see(bearer(entities, key), entities, seen);
    if let Some(station) = station.filter(|station| station.is_reached) {
        see(station.at, entities, seen);
    }
    let bounds = cone.bounds();
    let near = lot.index.characters.within(bounds).chain(lot.index.props.within(bounds));
    // The grid's nested iterators run faster this way than in a `for` loop.
    near.filter(|filed| cone.shows(filed, lot)).for_each(|filed| see(filed.key, entities, seen));
    for &key in afloat.iter().filter(|&&other| entities[other].lot == me.lot) {
        let Entity { sort, holder, .. } = entities[key];
        let filed = Filed { key, sort, plot: entities[key].plot(), blocks: false };
        if holder.is_none() && cone.shows(&filed, lot) {
            see(key, entities, seen);
        }
    }
    seen.retain(|sighted| sighted.key != key);
    seen.sort_unstable_by_key(|sighted| sighted.serial);
    seen.dedup_by_key(|sighted| sighted.serial);
    let serial = |sighted: &Seen| sighted.serial;
    if let Some(before) = &eyes.seen
        && before.iter().map(serial).eq(seen.iter().map(serial))
    {
        return None;
    }
    let before = eyes.seen.get_or_insert_default();
    let gained = names_of(seen, before, entities);
    let lost = names_of(before, seen, entities);
    before.clone_from(seen);
    Some(News::Saw { who: me.pose.who.clone(), gained, lost })
}

/// Notes a thing as seen, with all that it holds.
fn see(key: Key, entities: &Entities, seen: &mut Vec<Seen>) {
    let Some(entity) = entities.get(key) else { return };
    seen.push(Seen { serial: entity.serial, key });
    if !entity.load.is_empty() {
        let held = all_held(entities, key).into_iter();
        seen.extend(held.map(|key| Seen { serial: entities[key].serial, key }));
    }
}

/// The names of what is in one list and not in another. What has left is not among them, since the
/// mind needs no telling that it has lost sight of what it has removed.
fn names_of(all: &[Seen], but: &[Seen], entities: &Entities) -> Vec<Name> {
    let mut but = but.iter().map(|sighted| sighted.serial).peekable();
    let mut names = Vec::new();
    for sighted in all {
        while but.next_if(|&serial| serial < sighted.serial).is_some() {}
        if but.peek() != Some(&sighted.serial)
            && let Some(entity) = entities.get(sighted.key)
        {
            names.push(entity.pose.who.clone());
        }
    }
    names
}

impl Cone {
    /// That of someone who is looking so many radians to the left.
    fn new(me: &Entity, glance: f32, sight: Sight) -> Self {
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
        let ends = ways.map(|way| [self.eye + way * self.range; 2]);
        let [least, most] = ends.fold(around(self.eye, ARMS_REACH), union);
        [least - RADIUS, most + RADIUS]
    }

    fn holds(&self, point: Vec2) -> bool {
        let (way, distance) = (point - self.eye, point.distance(self.eye));
        distance <= self.range && way.dot(self.ahead) >= self.spread * distance * 1.000_001
    }

    fn shows(&self, filed: &Filed, lot: &Lot) -> bool {
        let (plot, way) = (filed.plot, filed.plot.centre - self.eye);
        let (distance, size) = (way.length(), plot.half.element_sum());
        // Most are so far outside the cone that no corner can be in it.
        let is_outside = distance - size > self.range
            || way.dot(self.ahead) + 2.0 * size < self.spread * distance;
        if is_outside && distance - size > ARMS_REACH {
            return false;
        }
        let is_open = |point: Vec2| !lot.index.screens.hide(self.eye, point);
        let is_seen = |point: Vec2| self.holds(point) && is_open(point);
        if filed.sort == Sort::Walker {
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
