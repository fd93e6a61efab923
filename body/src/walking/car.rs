//! Moves the cars. One follows its errand, and never goes into ground that anything else is on.

use glam::{Vec2, vec2};
use pathema_crowd::{Errand, RADIUS, Vehicle};
use pathema_protocol::Surface;
use slotmap::SecondaryMap;

use super::lot::Lot;
use super::person::Person;
use super::plot::{Plot, direction, heading_of};
use super::thing::{Sort, Things};
use super::turn::Beat;
use crate::craft::{Key, wrapped};

/// How fast a car pulls away, in metres a second each second.
const THRUST: f32 = 2.5;
/// The same for braking as planned.
const BRAKING: f32 = 3.0;
/// The same for braking hard.
const HARD_BRAKING: f32 = 8.0;
/// The gap that it stops at, in metres.
pub(crate) const STANDOFF: f32 = 1.5;
/// The gap that it never closes, in metres.
const CLEARANCE: f32 = 0.2;
/// How many metres it looks beyond where it could stop.
const FORESIGHT: f32 = 10.0;
/// The seconds that it keeps behind whatever is ahead.
const HEADWAY: f32 = 0.8;
/// Its speed in a bend, in metres a second.
const BEND: f32 = 1.8;
/// How fast it turns there, in radians a second.
const STEERING: f32 = 1.2;
/// Within this many radians of its course, it is not in a bend.
const STRAIGHT: f32 = 0.03;
/// A move of fewer metres than this is none.
const CREEP: f32 = 1e-4;
/// How many metres short of a crossing it gives way.
const STOP_LINE: f32 = 0.8;
/// The seconds that it gives way there before it begins to edge over.
const COURTESY: f32 = 20.0;

/// Moves a lot's walkers, and then its cars, each clear of where the others then are.
pub(crate) fn traffic(
    lot: &mut Lot,
    cast: &[Key],
    things: &mut Things,
    people: &mut SecondaryMap<Key, Person>,
    beat: Beat,
) {
    if beat.leap.is_none() {
        lot.crowd.set_vehicles(lot.index.cars.iter().map(|&key| {
            let Plot { centre, ahead, half } = things[key].plot();
            let velocity = things[key].velocity;
            Vehicle { centre, forward: ahead, half: vec2(half.y, half.x), velocity }
        }));
        lot.crowd.step(&lot.index.map, beat.seconds);
        for &key in cast {
            let Some(walker) = people[key].walker else { continue };
            let at = lot.crowd.position(walker);
            if at != things[key].at() {
                things[key].shift(at);
            }
        }
    }
    for key in lot.index.cars.clone() {
        roll(key, &mut people[key], things, lot, beat);
    }
}

/// Moves one car.
pub(crate) fn roll(key: Key, person: &mut Person, things: &mut Things, lot: &mut Lot, beat: Beat) {
    Car { key, lot, things, person, beat }.roll();
    // It may have gone farther than the others allow for when they look for it.
    if things[key].velocity != Vec2::ZERO {
        lot.index.file_again(key, &things[key]);
    }
}

/// A car and all that is round it, for one step.
struct Car<'a> {
    key: Key,
    lot: &'a Lot,
    things: &'a mut Things,
    person: &'a mut Person,
    beat: Beat,
}

impl Car<'_> {
    fn roll(&mut self) {
        let speed = self.things[self.key].velocity.length();
        let seconds = self.beat.movement();
        // The speed that it would like, and the metres that it has left to go.
        let (wanted, left) = match self.person.errand {
            Some(errand) => self.head_for(errand, speed),
            None if self.beat.leap.is_some() => (0.0, 0.0),
            None => (0.0, f32::MAX),
        };
        let stopping_distance = speed * speed / (2.0 * BRAKING) + speed.max(wanted) * seconds;
        let sight = stopping_distance.min(left) + FORESIGHT;
        let (gap, car_gap) = self.gaps(sight);
        let room = (gap - STANDOFF).min(self.room_at_crossing(sight, speed, car_gap)).max(0.0);
        let metres = if self.beat.leap.is_some() {
            (wanted * seconds).min(left).min(room)
        } else {
            let safe = (2.0 * BRAKING * room.min(left)).sqrt().min(room / HEADWAY);
            // Whatever the brakes could do, it goes no farther than is clear.
            (self.next_speed(speed, wanted, safe) * seconds).min(gap - CLEARANCE).max(0.0)
        };
        let car = &mut self.things[self.key];
        if metres > CREEP {
            car.velocity = car.ahead * (metres / seconds);
            car.shift(car.at() + car.ahead * metres);
        } else {
            car.velocity = Vec2::ZERO;
        }
    }

    /// Steers for an errand. Gives the speed that the turn allows, and the metres that are left.
    fn head_for(&mut self, errand: Errand, speed: f32) -> (f32, f32) {
        let way = errand.to - self.things[self.key].at();
        let off = if way.length() < 0.1 { 0.0 } else { self.steer(heading_of(way), speed) };
        // A target that is behind it, or inside its turning circle, is turned to on the spot.
        let is_tight = off > 2.0 || way.length() * STEERING < 2.5 * BEND * off.sin();
        let limit = if is_tight {
            0.0
        } else if off > STRAIGHT {
            BEND
        } else {
            errand.speed
        };
        (limit.min(errand.speed), way.length())
    }

    /// Its speed after this step, as near to the one wanted as is safe and as it can manage.
    fn next_speed(&self, speed: f32, wanted: f32, safe: f32) -> f32 {
        let is_coasting = self.person.errand.is_none() && safe >= speed;
        let braking = if is_coasting { 1.5 * BRAKING } else { HARD_BRAKING };
        let is_edging_over = self.person.waited > COURTESY;
        let wanted = wanted.min(if is_edging_over { safe.min(BEND) } else { safe });
        let seconds = self.beat.movement();
        speed + (wanted - speed).clamp(-braking * seconds, THRUST * seconds)
    }

    /// Turns toward a heading if there is room to, and gives the radians that are left.
    fn steer(&mut self, heading: f32, speed: f32) -> f32 {
        let car = &self.things[self.key];
        let off = wrapped(heading - car.pose.heading);
        let most = STEERING * self.beat.movement();
        let turned = wrapped(car.pose.heading + off.clamp(-most, most));
        let plot = Plot { ahead: direction(turned), ..car.plot() };
        let may_turn = off.abs() > 0.004 && (speed <= 1.5 * BEND || off.abs() < STRAIGHT);
        if may_turn && self.lot.fits(plot.grown(0.02), self.key, self.things) {
            self.things[self.key].turn_to(turned);
        }
        wrapped(heading - self.things[self.key].pose.heading).abs()
    }

    /// The strip that it is about to drive over.
    fn way(&self, length: f32) -> Plot {
        let own = self.things[self.key].plot();
        Plot::strip(
            own.world(Vec2::Y * own.half.y),
            own.world(Vec2::Y * (own.half.y + length)),
            own.half.x + 0.03,
        )
    }

    /// How far its nose is from the nearest part of a plot that is in its way.
    fn gap_to(&self, plot: Plot, way: Plot) -> f32 {
        let corners = plot.corners().map(|corner| way.local(corner));
        let edges = (0..4).map(|side| (corners[side], corners[(side + 1) % 4]));
        let crossings = edges.flat_map(|(from, to)| {
            let share = move |x: f32| (x - from.x) / (to.x - from.x);
            let shares = [-way.half.x, way.half.x].map(share).into_iter();
            shares
                .filter(|share| (0.0..=1.0).contains(share))
                .map(move |share| from.lerp(to, share))
        });
        let inside = corners.into_iter().filter(|corner| corner.x.abs() <= way.half.x);
        inside.chain(crossings).map(|point| point.y + way.half.y).fold(f32::MAX, f32::min)
    }

    /// How far it can go before it touches anything, and before it touches a car that has stopped.
    fn gaps(&self, sight: f32) -> (f32, f32) {
        let (way, index) = (self.way(sight), &self.lot.index);
        let bars = index.bars.within(way.bounds()).filter(|bar| !bar.is_road).map(|bar| bar.plot);
        let props =
            index.props.within(way.bounds()).filter(|prop| prop.blocks).map(|prop| prop.plot);
        let fixed = bars.chain(props).filter(|plot| plot.overlaps(way));
        let mut gap = fixed.map(|plot| self.gap_to(plot, way)).fold(sight, f32::min);
        let mut car_gap = f32::MAX;
        for (_, other) in self.lot.folk_by(self.things, way).filter(|other| other.0 != self.key) {
            let local = way.local(other.at());
            if other.sort == Sort::Driver && other.plot().overlaps(way) {
                let own = self.gap_to(other.plot(), way);
                gap = gap.min(own);
                if other.velocity.length() < BEND {
                    car_gap = car_gap.min(own);
                }
            } else if other.sort == Sort::Walker
                && local.y > -way.half.y
                && local.x.abs() < way.half.x + RADIUS
            {
                gap = gap.min(local.y + way.half.y - RADIUS);
            }
        }
        (gap, car_gap)
    }

    /// How far it may go before a crossing that is in use, or that it could not get clear of.
    fn room_at_crossing(&mut self, sight: f32, speed: f32, car_gap: f32) -> f32 {
        let way = self.way(sight);
        let length = 2.0 * self.things[self.key].plot().half.y;
        let areas = self.lot.index.areas.within(way.bounds());
        let crossings = areas.filter(|&&area| self.lot.surface(area) == Some(Surface::Crossing));
        let (mut room, mut gives_way) = (f32::MAX, false);
        for crossing in crossings
            .map(|&area| Plot::of_area(&self.lot.areas[area]))
            .filter(|plot| plot.overlaps(way))
        {
            let gap = self.gap_to(crossing, way);
            let is_busy = self.lot.folk_by(self.things, crossing.grown(1.5)).any(|(_, other)| {
                let soon = other.at() + other.velocity;
                other.sort == Sort::Walker
                    && (crossing.distance(other.at()) == 0.0 || crossing.distance(soon) == 0.0)
            });
            let is_full = car_gap > gap
                && car_gap < gap + 2.0 * crossing.reach(way.ahead) + length + STANDOFF;
            let can_stop = gap > 0.0 && speed * speed <= 2.0 * HARD_BRAKING * gap;
            if can_stop && (is_full || is_busy && self.person.waited <= COURTESY) {
                room = room.min(gap - STOP_LINE);
                gives_way |= !is_full && gap < 3.0;
            }
        }
        let is_over = speed > 0.9 * BEND
            && self.lot.surface(self.things[self.key].area) == Some(Surface::Crossing);
        if gives_way {
            self.person.waited += self.beat.seconds;
        } else if is_over || self.person.waited <= COURTESY && speed > BEND {
            self.person.waited = 0.0;
        }
        room
    }
}
