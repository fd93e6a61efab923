//! Moves the cars. One follows its errand, and never goes into ground that anything else is on.

use glam::{Vec2, vec2};
use pathema_crowd::plot::{Plot, direction, heading_of};
use pathema_crowd::{Errand, RADIUS, Vehicle};
use pathema_protocol::Surface;

use super::junction;
use crate::locomotion::Slice;
use crate::skills::{Key, wrapped};
use crate::state::{Entities, Entity, Legs, Lot, Sort, State};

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
pub(crate) const BEND: f32 = 1.8;
/// How fast it turns there, in radians a second.
const STEERING: f32 = 1.2;
/// Within this many radians of its course, it is not in a bend.
const STRAIGHT: f32 = 0.03;
/// A move of fewer metres than this is none.
const CREEP: f32 = 1e-4;
/// How many metres short of a crossing or a junction it gives way.
pub(crate) const STOP_LINE: f32 = 0.8;
/// The seconds that it gives way to walkers before it is its own turn.
const COURTESY: f32 = 20.0;
/// The most seconds that its turn lasts.
const TURN: f32 = 20.0;
/// The metres in front of it that walkers leave clear then.
const CLAIM: f32 = 5.0;

/// Moves one car, clear of where the others now are.
pub(super) fn roll(State { entities, legs, lots, .. }: &mut State, key: Key, slice: Slice) {
    let (lot, own) = (&mut lots[entities[key].lot], &mut legs[key]);
    Car { key, lot, entities, own, slice }.roll();
    // It may have gone farther than the others allow for when they look for it.
    if entities[key].velocity != Vec2::ZERO {
        lot.index.file_again(key, &entities[key]);
    }
}

/// A car as walkers find it.
pub(super) fn as_vehicle(car: &Entity, driver: &Legs) -> Vehicle {
    let Plot { centre, ahead, half } = car.plot();
    let claim = if driver.waited > COURTESY { CLAIM } else { 0.0 };
    Vehicle { centre, forward: ahead, half: vec2(half.y, half.x), velocity: car.velocity, claim }
}

/// A car and all that is round it, for one step.
struct Car<'a> {
    key: Key,
    lot: &'a Lot,
    entities: &'a mut Entities,
    own: &'a mut Legs,
    slice: Slice,
}

impl Car<'_> {
    fn roll(&mut self) {
        let speed = self.entities[self.key].velocity.length();
        let seconds = self.slice.movement();
        // The speed that it would like, and the metres that it has left to go.
        let (wanted, left) = match self.own.errand {
            Some(errand) => self.head_for(errand, speed),
            None if self.slice.leap.is_some() => (0.0, 0.0),
            None => (0.0, f32::MAX),
        };
        let stopping_distance = speed * speed / (2.0 * BRAKING) + speed.max(wanted) * seconds;
        let sight = stopping_distance.min(left) + FORESIGHT;
        let (gap, car_gap, walker_gap) = self.gaps(sight);
        let for_walkers = self.room_for_walkers(sight, speed, car_gap, walker_gap);
        let notice = stopping_distance.max(speed * HEADWAY);
        let to = self.own.errand.map(|errand| errand.to);
        let for_cars =
            junction::room(self.key, to, notice, self.slice.seconds, self.entities, self.lot);
        let room = (gap - STANDOFF).min(for_walkers).min(for_cars).max(0.0);
        let metres = if self.slice.leap.is_some() {
            (wanted * seconds).min(left).min(room)
        } else {
            let safe = (2.0 * BRAKING * room.min(left)).sqrt().min(room / HEADWAY);
            // Whatever the brakes could do, it goes no farther than is clear.
            (self.next_speed(speed, wanted, safe) * seconds).min(gap - CLEARANCE).max(0.0)
        };
        let car = &mut self.entities[self.key];
        if metres > CREEP {
            car.velocity = car.ahead * (metres / seconds);
            car.shift(car.at() + car.ahead * metres);
        } else {
            car.velocity = Vec2::ZERO;
        }
    }

    /// Steers for an errand. Gives the speed that the turn allows, and the metres that are left.
    fn head_for(&mut self, errand: Errand, speed: f32) -> (f32, f32) {
        let way = errand.to - self.entities[self.key].at();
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
        let is_coasting = self.own.errand.is_none() && safe >= speed;
        let braking = if is_coasting { 1.5 * BRAKING } else { HARD_BRAKING };
        let is_edging_over = self.own.waited > COURTESY;
        let wanted = wanted.min(if is_edging_over { safe.min(BEND) } else { safe });
        let seconds = self.slice.movement();
        speed + (wanted - speed).clamp(-braking * seconds, THRUST * seconds)
    }

    /// Turns toward a heading if there is room to, and gives the radians that are left.
    fn steer(&mut self, heading: f32, speed: f32) -> f32 {
        let car = &self.entities[self.key];
        let off = wrapped(heading - car.pose.heading);
        let most = STEERING * self.slice.movement();
        let turned = wrapped(car.pose.heading + off.clamp(-most, most));
        let plot = Plot { ahead: direction(turned), ..car.plot() };
        let may_turn = off.abs() > 0.004 && (speed <= 1.5 * BEND || off.abs() < STRAIGHT);
        if may_turn && self.lot.fits(plot.grown(0.02), self.key, self.entities) {
            self.entities[self.key].turn_to(turned);
        }
        wrapped(heading - self.entities[self.key].pose.heading).abs()
    }

    /// The strip that it is about to drive over.
    fn way(&self, length: f32) -> Plot {
        let own = self.entities[self.key].plot();
        Plot::strip(
            own.world(Vec2::Y * own.half.y),
            own.world(Vec2::Y * (own.half.y + length)),
            own.half.x + 0.03,
        )
    }

    /// How far it can go before it touches anything, a car that has stopped, and a walker.
    fn gaps(&self, sight: f32) -> (f32, f32, f32) {
        let way = self.way(sight);
        let fixed = self.lot.obstacles(way.bounds(), true).map(|(_, plot)| plot);
        let fixed = fixed.filter(|plot| plot.overlaps(way));
        let mut gap = fixed.map(|plot| way.stretch(plot)[0]).fold(sight, f32::min);
        let (mut car_gap, mut walker_gap) = (f32::MAX, f32::MAX);
        for (_, other) in
            self.lot.characters_by(self.entities, way).filter(|other| other.0 != self.key)
        {
            let local = way.local(other.at());
            if other.sort == Sort::Driver && other.plot().overlaps(way) {
                let own = way.stretch(other.plot())[0];
                gap = gap.min(own);
                if other.velocity.length() < BEND {
                    car_gap = car_gap.min(own);
                }
            } else if other.sort == Sort::Walker
                && local.y > -way.half.y
                && local.x.abs() < way.half.x + RADIUS
            {
                walker_gap = walker_gap.min(local.y + way.half.y - RADIUS);
            }
        }
        (gap.min(walker_gap), car_gap, walker_gap)
    }

    /// How far it may go before a crossing that is in use, or that it could not get clear of.
    /// Counts the time that walkers have held it up, there or anywhere.
    fn room_for_walkers(&mut self, sight: f32, speed: f32, car_gap: f32, walker_gap: f32) -> f32 {
        let way = self.way(sight);
        let length = 2.0 * self.entities[self.key].plot().half.y;
        let (mut room, mut is_held) = (f32::MAX, walker_gap < CLAIM && speed < BEND);
        let (mut is_through, mut is_shut_out) = (walker_gap > CLAIM, car_gap < STANDOFF + 1.0);
        for crossing in self.lot.floors_under(way, Surface::Crossing) {
            let gap = way.stretch(crossing)[0];
            let is_busy =
                self.lot.characters_by(self.entities, crossing.grown(1.5)).any(|(_, other)| {
                    let soon = other.at() + other.velocity;
                    other.sort == Sort::Walker
                        && (crossing.distance(other.at()) == 0.0 || crossing.distance(soon) == 0.0)
                });
            let is_full = car_gap > gap
                && car_gap < gap + 2.0 * crossing.reach(way.ahead) + length + STANDOFF;
            let can_stop = gap > 0.0 && speed * speed <= 2.0 * HARD_BRAKING * gap;
            if can_stop && (is_full || is_busy && self.own.waited <= COURTESY) {
                room = room.min(gap - STOP_LINE);
                is_held |= gap < 3.0;
                is_shut_out |= is_full;
            }
            is_through &= gap > 3.0;
        }
        let waited = &mut self.own.waited;
        if is_through || self.own.errand.is_none() || *waited > COURTESY + TURN {
            *waited = 0.0;
        } else if is_shut_out {
            // Its turn waits until there is room to take it.
            *waited = (*waited + self.slice.seconds).min(COURTESY);
        } else if is_held || *waited >= COURTESY {
            *waited += self.slice.seconds;
        }
        room
    }
}
