//! Cars. One goes straight to its target, and never into ground that anything else is on.

use glam::{Vec2, vec2};
use pathema_crowd::{Errand, RADIUS, Vehicle};
use pathema_protocol::Surface;
use slotmap::SecondaryMap;

use super::approach::flat;
use super::lot::Lot;
use super::person::Person;
use super::plot::{Plot, direction, heading_of};
use super::thing::{Sort, Things};
use super::turn::{Beat, Turn};
use crate::craft::{Key, Move, NO_ROUTE, Reason, Target, Travel, wrapped};

/// In metres a second, each second: pulling away, braking as planned, and braking hard.
const THRUST: f32 = 2.5;
const BRAKING: f32 = 3.0;
const HARD_BRAKING: f32 = 8.0;
/// The gap that it stops at, in metres, and the one that it never closes.
const STANDOFF: f32 = 1.5;
const CLEARANCE: f32 = 0.2;
/// The seconds that it keeps behind whatever is ahead.
const HEADWAY: f32 = 0.8;
/// A target this far to one side is in another lane of the same road, and it keeps to its own.
const LANES: f32 = 2.6;
/// Its speed in a bend, and how fast it turns there, in radians a second.
const BEND: f32 = 1.8;
const STEERING: f32 = 1.2;
/// The seconds that it gives way at a crossing before it begins to edge over.
const COURTESY: f32 = 20.0;

impl Turn<'_> {
    /// Gives a driver its errand, and says whether it has arrived.
    pub fn drive(
        &mut self,
        travel: Travel,
        step: &mut Move,
        target: Target,
        speed: f32,
    ) -> Result<bool, Reason> {
        if !matches!(travel, Travel::Approach | Travel::Chase | Travel::Follow) {
            return Err("a driver cannot do that");
        }
        let (own, there) = (self.me().plot(), self.point_of(target));
        if step.stage == 0 || flat(step.aim) != there {
            let end = self.end_of_drive(target, own);
            if step.stage == 0 && self.is_barred(Plot::strip(own.centre, end, own.half.x), target) {
                return Err(NO_ROUTE);
            }
            (step.stage, step.point, step.aim) = (1, end.extend(0.0), there.extend(0.0));
        }
        let (to, near) = (flat(step.point), step.option("near").unwrap_or(0.5).max(0.1));
        let has_arrived = to.distance(own.centre) <= near
            || match target {
                Target::Area(area) => {
                    let tail = own.world(vec2(0.0, -own.half.y));
                    self.me().area == area
                        && Plot::of_area(&self.lot.areas[area]).distance(tail) == 0.0
                }
                Target::Entity(key)
                    if self.things[key].sort != Sort::Prop || self.things[key].blocks() =>
                {
                    self.things[key].plot().overlaps(own.grown(STANDOFF + near))
                }
                _ => false,
            };
        self.note_headway();
        (self.person.errand, self.is_sent) = (Some(Errand { to, speed, within: near }), true);
        Ok(has_arrived && travel != Travel::Follow)
    }

    /// Level with a target that its lane leads to, and else at the target itself.
    fn end_of_drive(&self, target: Target, own: Plot) -> Vec2 {
        let there = self.point_of(target);
        let (local, width) = match target {
            Target::Area(area) => {
                (own.local(there), Plot::of_area(&self.lot.areas[area]).reach(own.left()))
            }
            _ => (own.local(there), LANES),
        };
        // Roads run along x or z, so a car at any other angle is in no lane.
        let is_square = own.ahead.abs().min_element() < 0.002;
        let is_in_lane = is_square && local.x.abs() <= width && local.y > -own.half.y;
        if is_in_lane { own.world(Vec2::Y * local.y.max(0.0)) } else { there }
    }

    /// Whether a wall, a pond or a prop is in the way.
    fn is_barred(&self, way: Plot, target: Target) -> bool {
        let mut bars = self.lot.index.bars.within(way.bounds());
        let mut props = self.lot.index.props.within(way.bounds());
        bars.any(|bar| !bar.is_road && bar.plot.overlaps(way))
            || props.any(|prop| {
                prop.blocks && target != Target::Entity(prop.key) && prop.plot.overlaps(way)
            })
    }
}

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
            let (Plot { centre, ahead, half }, velocity) =
                (things[key].plot(), things[key].velocity);
            Vehicle { centre, forward: ahead, half: vec2(half.y, half.x), velocity }
        }));
        lot.crowd.step(&lot.index.map, beat.seconds);
        for &key in cast {
            let at = people[key].walker.map(|walker| lot.crowd.position(walker));
            at.filter(|&at| at != things[key].at())
                .into_iter()
                .for_each(|at| things[key].shift(at));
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

struct Car<'a> {
    key: Key,
    lot: &'a Lot,
    things: &'a mut Things,
    person: &'a mut Person,
    beat: Beat,
}

impl Car<'_> {
    fn roll(&mut self) {
        let (speed, seconds) = (self.things[self.key].velocity.length(), self.beat.movement());
        let (mut wanted, mut most) = (0.0, if self.beat.leap.is_some() { 0.0 } else { f32::MAX });
        if let Some(errand) = self.person.errand {
            let way = errand.to - self.things[self.key].at();
            let off = if way.length() < 0.1 { 0.0 } else { self.steer(heading_of(way), speed) };
            // A target that is behind it, or inside its turning circle, is turned to on the spot.
            let is_tight = off > 2.0 || way.length() * STEERING < 2.5 * BEND * off.sin();
            let limit = if is_tight {
                0.0
            } else if off > 0.03 {
                BEND
            } else {
                errand.speed
            };
            (wanted, most) = (limit.min(errand.speed), way.length());
        }
        let sight =
            (speed * speed / (2.0 * BRAKING) + speed.max(wanted) * seconds).min(most) + 10.0;
        let (gap, car_gap) = self.gaps(sight);
        let room = (gap - STANDOFF).min(self.room_at_crossing(sight, speed, car_gap)).max(0.0);
        let (speed, metres) = if self.beat.leap.is_some() {
            let metres = (wanted * seconds).min(most).min(room);
            (metres / seconds, metres)
        } else {
            let stopping = (2.0 * BRAKING * room.min(most)).sqrt().min(room / HEADWAY);
            let braking = if self.person.errand.is_some() || stopping < speed {
                HARD_BRAKING
            } else {
                1.5 * BRAKING
            };
            let wanted =
                wanted.min(stopping).min(if self.person.waited > COURTESY { BEND } else { wanted });
            let speed = speed + (wanted - speed).clamp(-braking * seconds, THRUST * seconds);
            // Whatever the brakes could do, it goes no farther than is clear.
            let metres = (speed * seconds).min(gap - CLEARANCE).max(0.0);
            (metres / seconds, metres)
        };
        let car = &mut self.things[self.key];
        car.velocity = if metres > 1e-4 { car.ahead * speed } else { Vec2::ZERO };
        if metres > 1e-4 {
            car.shift(car.at() + car.ahead * metres);
        }
    }

    /// Turns toward a heading if there is room to, and gives the radians that are left.
    fn steer(&mut self, heading: f32, speed: f32) -> f32 {
        let car = &self.things[self.key];
        let (off, most) = (wrapped(heading - car.pose.heading), STEERING * self.beat.movement());
        let turned = wrapped(car.pose.heading + off.clamp(-most, most));
        let plot = Plot { ahead: direction(turned), ..car.plot() };
        let may_turn = off.abs() > 0.004 && (speed <= 1.5 * BEND || off.abs() < 0.03);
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
        let (mut gap, mut car_gap) =
            (fixed.map(|plot| self.gap_to(plot, way)).fold(sight, f32::min), f32::MAX);
        for (_, other) in self.lot.folk_by(self.things, way).filter(|other| other.0 != self.key) {
            let local = way.local(other.at());
            if other.sort == Sort::Driver && other.plot().overlaps(way) {
                let own = self.gap_to(other.plot(), way);
                gap = gap.min(own);
                car_gap = if other.velocity.length() < BEND { car_gap.min(own) } else { car_gap };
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
        let (way, length) = (self.way(sight), 2.0 * self.things[self.key].plot().half.y);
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
            if gap > 0.0
                && speed * speed <= 2.0 * HARD_BRAKING * gap
                && (is_full || is_busy && self.person.waited <= COURTESY)
            {
                (room, gives_way) = (room.min(gap - 0.8), gives_way || !is_full && gap < 3.0);
            }
        }
        let is_over = speed > 0.9 * BEND
            && self.lot.surface(self.things[self.key].area) == Some(Surface::Crossing);
        self.person.waited = match gives_way {
            true => self.person.waited + self.beat.seconds,
            false if is_over || self.person.waited <= COURTESY && speed > BEND => 0.0,
            false => self.person.waited,
        };
        room
    }
}
