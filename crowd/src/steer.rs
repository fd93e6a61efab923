//! One walker's choice of velocity, from what it sees of its neighbours.
//!
//! It takes the allowed velocity that is nearest to the one that it would like. In a substep it may
//! close at most half of its gap to anyone, and they keep to the same rule, so no two ever overlap,
//! whatever either would like. Nor does anyone push, so no one is pushed through a wall.

use glam::Vec2;

use crate::RADIUS;
use crate::courtesy::{answer, claimant};
use crate::figure::{Claim, Figure, Gait, Neighbour, Stride, TOUCH};
use crate::grid::Grid;
use crate::limits::Limits;
use crate::map::Map;
use crate::plot::around;
use crate::stroll::Stroll;
use crate::vehicle::Vehicle;

/// The seconds of walking that a walker keeps between itself and another.
const HEADWAY: f32 = 0.5;
/// The same for something that will not move.
const SKIRTING: f32 = 0.2;
/// The seconds in which a walker takes up a new velocity.
const INERTIA: f32 = 0.2;
/// The seconds of a vehicle's way that walkers keep out of. A lane is crossed in less.
const TRAFFIC: f32 = 2.2;
/// The gap that they keep to a vehicle, in metres.
pub(crate) const KERB: f32 = 0.1;

/// All that a walker can steer by.
pub(crate) struct View<'a> {
    /// The ground.
    pub map: &'a Map,
    /// Where to find figures.
    pub grid: &'a Grid,
    /// In the grid's order.
    pub figures: &'a [Figure],
    /// What walkers keep out of.
    pub vehicles: &'a [Vehicle],
    /// The length of the substep.
    pub seconds: f32,
}

/// Working space for steering.
#[derive(Default)]
pub(crate) struct Scratch<'a> {
    /// The numbers of the figures in view.
    seen: Vec<usize>,
    /// The same, from where the walker stands.
    neighbours: Vec<Neighbour<'a>>,
    /// What they and the solids allow.
    limits: Limits,
}

impl<'a> View<'a> {
    /// What a figure does in this substep.
    pub fn steer(&self, index: usize, scratch: &mut Scratch<'a>) -> Stride {
        let me = &self.figures[index];
        let mut stride = Stride { room: me.room, ..Stride::default() };
        if me.gait == Gait::Pinned {
            return stride;
        }
        let reach = (TOUCH + 2.0 * me.top * self.seconds).max(1.2);
        self.gather(index, reach, scratch);
        let Scratch { neighbours, limits, .. } = scratch;
        limits.clear();
        let (mut wanted, pace) = self.like(me, neighbours, &mut stride);
        for other in neighbours.iter().filter(|other| other.distance < reach) {
            limits.add(other.bearing, self.approach(other));
            if other.gap() < 0.3 {
                notice(me, other, &mut stride);
            }
        }
        if let Some(parting) = parting(neighbours) {
            wanted = limits.nearest(wanted) * 0.5 + parting;
            let way = parting.normalize_or_zero();
            stride.lent = Some(Claim { way, rank: Claim::FIRST, hands: 0, backing: true });
        }
        for vehicle in self.vehicles {
            wanted = self.mind_vehicle(me, vehicle, limits, &mut stride).unwrap_or(wanted);
        }
        if wanted != Vec2::ZERO {
            stride.room = self.mind_solids(me, limits);
            stride.velocity = limits.nearest(wanted.clamp_length_max(me.top));
        }
        stride.held_up = stride.velocity.dot(me.heading) < 0.4 * me.speed * pace;
        stride.by_fixture =
            stride.held_up && neighbours.iter().any(|it| it.figure.gait == Gait::Pinned);
        stride
    }

    /// Finds everyone within reach of a figure, and more in front of it the faster it goes.
    fn gather(&self, index: usize, reach: f32, scratch: &mut Scratch<'a>) {
        let me = &self.figures[index];
        let Scratch { seen, neighbours, .. } = scratch;
        let ahead = me.heading * (0.4 + 0.5 * me.velocity.length().min(2.0));
        let centre = me.position + ahead;
        let radius = reach + ahead.length();
        let mut count = 0;
        self.grid.each(around(centre, radius), |run| {
            seen.resize(seen.len().max(count + run.len()), 0);
            // Half of them are out of view, so a branch here would be mispredicted.
            for (number, other) in run.clone().zip(&self.figures[run]) {
                let in_view = other.position.distance_squared(centre) <= radius * radius;
                seen[count] = number;
                count += usize::from(in_view & (number != index));
            }
        });
        neighbours.clear();
        neighbours.extend(seen[..count].iter().map(|&number| {
            let figure = &self.figures[number];
            let offset = figure.position - me.position;
            let distance = offset.length();
            // Two on one spot agree on which is where.
            let anywhere = || Vec2::new(0.6, 0.8) * if number < index { 1.0 } else { -1.0 };
            let bearing = if distance > 1e-4 { offset / distance } else { anywhere() };
            Neighbour { figure, bearing, distance }
        }));
        if me.gait == Gait::Squeezing {
            neighbours.retain(|other| other.figure.gait != Gait::Pinned);
        }
    }

    /// The velocity that a walker would like, and the share of its speed that the density allows.
    fn like(&self, me: &Figure, neighbours: &[Neighbour], stride: &mut Stride) -> (Vec2, f32) {
        let mut backing = None;
        if let Some(claimant) = claimant(me, neighbours) {
            (backing, stride.lent) = answer(me, &claimant, neighbours, self.map);
        }
        if me.gait != Gait::Walking {
            return (backing.unwrap_or(me.wish()), 1.0);
        }
        let stroll = Stroll::new(me, neighbours);
        let liked = match (me.recoil, backing) {
            (Some(swerve), _) => (me.wish().perp() * swerve - me.wish()) * 0.5,
            (None, Some(backing)) => backing + stroll.shying * 0.5,
            (None, None) => stroll.velocity,
        };
        let mut wanted = me.velocity.lerp(liked, (self.seconds / INERTIA).min(1.0));
        // Inertia would carry it round and round its goal.
        if me.left < 0.5 && backing.is_none() {
            wanted = wanted.lerp(me.wish(), 1.0 - me.left * 2.0).clamp_length_max(liked.length());
        }
        (wanted, stroll.pace)
    }

    /// The greatest speed towards a neighbour.
    fn approach(&self, other: &Neighbour) -> f32 {
        if other.figure.gait == Gait::Pinned {
            return other.gap() / SKIRTING;
        }
        let receding = other.figure.velocity.dot(other.bearing).max(0.0);
        (other.gap() / HEADWAY + 0.5 * receding).min(0.5 * other.gap() / self.seconds)
    }

    /// Keeps a walker out of a vehicle's way. Returns a velocity that gets out of it, if need be.
    fn mind_vehicle(
        &self,
        me: &Figure,
        vehicle: &Vehicle,
        limits: &mut Limits,
        stride: &mut Stride,
    ) -> Option<Vec2> {
        let way = vehicle.swept(TRAFFIC);
        if way.centre.distance(me.position) > way.half.element_sum() + 1.0 + me.top * SKIRTING {
            return None;
        }
        let (bearing, distance) = way.bearing_from(me.position);
        stride.obstructed |=
            distance < 0.7 && vehicle.velocity.length() < 0.1 && vehicle.claim == 0.0;
        if distance > RADIUS {
            limits.add(bearing, (distance - RADIUS - KERB) / SKIRTING);
            return None;
        }
        let (towards, distance) = vehicle.bearing_from(me.position);
        limits.add(towards, (distance - RADIUS - KERB) / SKIRTING);
        // One who is already crossing is out of the way soonest by going on.
        let crossing = me.heading.perp_dot(vehicle.forward).abs() > 0.3;
        if vehicle.claim > 0.0 {
            // Those who wait at the edge must let it out, by the nearer side.
            let way = -bearing;
            stride.lent = Some(Claim { way, rank: Claim::FIRST, hands: 0, backing: true });
            return (way.dot(me.heading) < 0.7).then_some(way * me.top);
        }
        (distance < RADIUS || !crossing).then_some(-bearing * me.top)
    }

    /// Keeps a walker out of solids. Returns how far it can go before it need look again.
    fn mind_solids(&self, me: &Figure, limits: &mut Limits) -> f32 {
        let stretch = me.top * self.seconds;
        if me.room >= stretch || me.gait == Gait::Squeezing {
            return me.room;
        }
        // From a seat, it slips between things, but not through any except the one it is in.
        let leaving = me.gait == Gait::Leaving;
        let radius = if leaving { 0.02 } else { RADIUS + 0.001 };
        let mut room = stretch + 1.0;
        self.map.solids_near(me.position, radius + room, |solid| {
            let offset = solid.offset_from(me.position);
            let gap = offset.length() - radius;
            room = room.min(gap);
            if gap < stretch && !(leaving && (gap < 0.0 || solid.holds(me.position))) {
                limits.add(offset.normalize_or_zero(), gap / self.seconds);
            }
        });
        room
    }
}

/// The velocity that takes a walker off those that it overlaps, as it may where it was put.
fn parting(neighbours: &[Neighbour]) -> Option<Vec2> {
    let overlapped = neighbours.iter().filter(|other| other.gap() < -0.004);
    overlapped.map(|other| other.bearing * (other.gap() * 4.0 - 0.2)).reduce(|sum, next| sum + next)
}

/// Notes what a close neighbour means for a walker.
fn notice(me: &Figure, other: &Neighbour, stride: &mut Stride) {
    let ahead = other.bearing.dot(me.heading) > 0.0;
    let pinned = other.figure.gait == Gait::Pinned;
    stride.touching |= other.gap() < 0.03 && !pinned;
    stride.obstructed |= ahead && pinned;
    stride.confronted |= ahead && other.figure.heading.dot(me.heading) < -0.5;
    stride.joined |= other.gap() < 0.2 && me.comes_after(other.figure);
}
