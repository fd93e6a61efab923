//! The places that are held standing: in a line before a thing, and at the post behind it.

use std::f32::consts::PI;

use glam::{Vec2, vec2};
use pathema_catalog::skills::Travel;
use pathema_catalog::{Seating, half_size};
use pathema_crowd::RADIUS;
use pathema_crowd::plot::{Plot, direction, heading_of};
use pathema_grammar::stand_in::{NO_ROUTE, Reason};
use pathema_protocol::{Surface, Time};

use super::steering::AMBLE;
use super::turn::Turn;
use crate::skills::{Key, Move, Target};
use crate::state::{Entity, Place, Stance, Station};

const NO_POST: Reason = "there is no room behind it";
/// How far behind the edge of a thing its post is, in metres.
const POST_GAP: f32 = 0.4;
/// The distance from one place to the next, in metres.
const SPACING: f32 = 0.7;
/// Someone joins a line within this many metres of its end, so that first come is first served.
const JOINING: f32 = 1.5;
/// How many metres from its place someone may be without going back.
const LEEWAY: f32 = 0.3;
/// The milliseconds that someone rests after getting as near to its place as it can.
const REST: Time = 600;
/// The milliseconds that a line may stand still before waiting in it counts against a directive.
const STANDSTILL: Time = 600_000;

impl Turn<'_> {
    /// Waits in a line, and says whether it is at the head.
    pub fn queue(&mut self, step: &mut Move, target: Target) -> Result<bool, Reason> {
        let key =
            target.entity().filter(|&key| key != self.key).ok_or("there is nothing to queue at")?;
        if let Some(station) = self.station_at(key).filter(|station| station.place == Place::Line) {
            let is_head = self.rank_in_line(key) == Some(0)
                && self.entities[key].line.first() == Some(&station.spot);
            let near = if self.own.errand.is_some() { LEEWAY } else { 2.0 * LEEWAY };
            let has_arrived = is_head && self.at().distance(station.spot) <= near;
            self.own.station = Some(Station { is_reached: has_arrived, ..station });
            return Ok(has_arrived);
        }
        self.leave_station();
        let length =
            self.entities[key].users.iter().filter(|user| user.place == Place::Line).count();
        if length == 0 && step.stage == 0 {
            self.entities[key].line.clear();
        }
        step.stage = 1;
        let (spot, heading) = self.place_in_line(key, length).ok_or(NO_ROUTE)?;
        let is_near = self.at().distance(spot) < JOINING && !self.lot.is_walled(self.at(), spot);
        if self.own.stance == Stance::Afoot && is_near || self.walk(spot, self.speed(step), 0.5)? {
            self.take_station(standing(key, Place::Line, spot, heading));
            self.own.patient_until = self.slice.now + STANDSTILL;
            self.own.lingers_until = 0;
        }
        Ok(false)
    }

    /// Stands behind a thing, and says whether it is at its post and facing the front.
    pub fn attend(&mut self, step: &mut Move, target: Target) -> Result<bool, Reason> {
        let Some(key) = target.entity().filter(|&key| key != self.key) else {
            self.leave_station();
            return self.approach(step, target);
        };
        let station =
            match self.station_at(key).filter(|station| matches!(station.place, Place::Post(_))) {
                Some(station) => station,
                None => self.choose_post(key)?,
            };
        let is_near = |turn: &Self, near: f32| turn.at().distance(station.spot) <= near;
        if !(is_near(self, if station.is_reached { 2.0 * LEEWAY } else { 0.15 })
            && self.own.stance == Stance::Afoot)
        {
            if !self.walk(station.spot, self.speed(step), 0.1)? {
                return Ok(false);
            } else if !is_near(self, 2.0 * LEEWAY) {
                self.ask_for_room(step, station.spot, NO_POST)?;
                return Ok(false);
            }
        }
        self.own.station = Some(Station { is_reached: true, ..station });
        self.own.facing = Some(station.heading);
        Ok(self.me().ahead.dot(direction(station.heading)) > 0.99)
    }

    /// The middle post if it is free, and else the next to one side or the other.
    fn choose_post(&mut self, key: Key) -> Result<Station, Reason> {
        let (piece, map) = (&self.entities[key], &self.lot.index.map);
        let plot = piece.plot();
        let half = piece.shape().piece().map_or(plot.half, |_| half_size(&piece.role.look));
        let post = vec2(0.0, -half.y - POST_GAP);
        let is_taken = |number: u32| {
            piece.users.iter().any(|user| user.place == Place::Post(number) && !user.is_loose)
        };
        let spot = |number: u32| {
            let aside = number.div_ceil(2) as f32
                * if number.is_multiple_of(2) { -1.3 } else { 1.3 }
                * SPACING;
            let point = plot.world(post + Vec2::X * aside);
            let free = map.nearest_free(point).filter(|free| free.distance(point) < LEEWAY)?;
            (!self.lot.is_walled(free, plot.centre)).then_some((number, free))
        };
        let mut numbers = (0..piece.users.len() as u32 + 8).filter(|&number| !is_taken(number));
        let (number, spot) = numbers.find_map(spot).ok_or(NO_POST)?;
        let station = standing(key, Place::Post(number), spot, piece.pose.heading);
        self.take_station(station);
        Ok(station)
    }

    /// Gives up a place that has been taken from it, or that it is no longer going to. If the place is
    /// a standing one, it keeps to it.
    pub fn keep_station(&mut self) {
        let Some(mut station) = self.own.station else { return };
        let is_held = self
            .entities
            .get(station.at)
            .is_some_and(|piece| piece.users.iter().any(|user| user.who == self.key));
        let lines = self.actor.performances.iter().filter_map(|playing| playing.lines.front());
        let mut steps = lines.flatten().filter(|step| !step.is_over);
        let seeks = |step: &Move| {
            matches!(step.travel(), Some(Travel::Sit | Travel::Queue | Travel::Attend))
        };
        if !is_held || !station.is_reached && !steps.any(seeks) {
            return self.leave_station();
        } else if matches!(station.place, Place::Seat(_)) || self.is_sent {
            return;
        }
        let rank = self.rank_in_line(station.at).filter(|_| station.place == Place::Line);
        if let Some(place) = rank.and_then(|rank| self.place_in_line(station.at, rank)) {
            if place.0 != station.spot {
                self.own.patient_until = self.slice.now + STANDSTILL;
            }
            (station.spot, station.heading) = place;
            self.own.station = Some(station);
        }
        let is_off = self.own.errand.is_some() || self.at().distance(station.spot) > LEEWAY;
        let is_passing =
            |(key, other): (Key, &Entity)| key != self.key && other.velocity.length() > 0.1;
        let is_displaced = is_off && station.is_reached && self.own.errand.is_none();
        if is_displaced
            && self.lot.characters_near(self.entities, station.spot, SPACING).any(is_passing)
        {
            // It has made way for someone, who would never get by if it went straight back.
            self.own.lingers_until = self.slice.now + REST;
        } else if is_off && self.slice.now >= self.own.lingers_until {
            let patience = self.own.patient_until;
            if self.walk(station.spot, AMBLE * self.me().role.gait.cruise, 0.12).unwrap_or(true) {
                self.own.lingers_until = self.slice.now + REST;
                self.own.facing = Some(station.heading);
                if rank.is_none_or(|rank| rank == 0) {
                    self.clear_spot(station.spot);
                }
            }
            self.own.patient_until = patience;
        } else if self.own.facing.is_none() {
            self.own.facing = Some(station.heading);
        }
    }

    /// How many are before it in a thing's line.
    fn rank_in_line(&self, key: Key) -> Option<usize> {
        let mut line = self.entities[key].users.iter().filter(|user| user.place == Place::Line);
        line.position(|user| user.who == self.key)
    }

    /// Where to stand with so many in front, and the way to face there.
    fn place_in_line(&mut self, key: Key, rank: usize) -> Option<(Vec2, f32)> {
        while self.entities[key].line.len() <= rank {
            let next = self.next_in_line(key)?;
            self.entities[key].line.push(next);
        }
        let piece = &self.entities[key];
        let spot = self.entities[key].line[rank];
        let before = rank.checked_sub(1).map_or(piece.at(), |rank| piece.line[rank]);
        Some((spot, heading_of(before - spot)))
    }

    /// A line runs straight out from a thing's front, and bends at whatever is in its way.
    fn next_in_line(&self, key: Key) -> Option<Vec2> {
        let (piece, map) = (&self.entities[key], &self.lot.index.map);
        let (plot, line) = (piece.plot(), &piece.line);
        let Some(&last) = line.last() else {
            // It leaves room for those who are using the thing, and for them to get away.
            let gaps: &[f32] = match piece.seating() {
                Seating::Standing | Seating::Before if piece.role.seats.is_none() => &[0.45, 0.3],
                _ => &[1.15, 0.8, 0.45],
            };
            let fronts = gaps.iter().map(|gap| plot.world(vec2(0.0, plot.half.y + gap)));
            let mut spots = fronts.chain(plot.grown(0.45).rim(2.0 * RADIUS));
            return spots.find(|&spot| map.is_free(spot) && !self.lot.is_walled(spot, plot.centre));
        };
        let way = line.iter().rev().nth(1).map_or(plot.ahead, |&before| last - before);
        let turns = [0.0, 0.25, -0.25, 0.5, -0.5, 0.65, -0.65].into_iter();
        let spots = turns.map(|turn| last + direction(heading_of(way) + turn * PI) * SPACING);
        let mut spots = spots.filter(|&spot| {
            map.is_free(spot)
                && map.is_clear(last, spot)
                && line.iter().all(|other| other.distance(spot) > 2.4 * RADIUS)
        });
        let is_out_of_the_way = |&spot: &Vec2| {
            let surface = self.lot.area_at(spot).and_then(|area| self.lot.surface(area));
            surface != Some(Surface::Crossing) && !self.lot.is_by_a_door(Plot::upright([spot; 2]))
        };
        // If it can go nowhere, the rest gather at its end.
        Some(spots.clone().find(is_out_of_the_way).or_else(|| spots.next()).unwrap_or(last))
    }
}

fn standing(at: Key, place: Place, spot: Vec2, heading: f32) -> Station {
    let seating = Seating::Standing;
    Station { at, place, seating, spot, heading, doorstep: spot, is_reached: false }
}
