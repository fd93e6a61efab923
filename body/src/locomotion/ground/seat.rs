//! Seats: choosing one, getting into it, and getting out again.
//!
//! A walker goes with the crowd as far as a seat's doorstep. The last step may be on to furniture,
//! where the crowd cannot go, so it is pinned and takes that step by itself.

use glam::{Vec2, vec2};
use pathema_catalog::joints::person::{LIE, SIT};
use pathema_catalog::{Seating, seat};
use pathema_crowd::{Presence, RADIUS};
use pathema_grammar::stand_in::{NO_ROUTE, Reason};

use super::turn::Turn;
use crate::skills::{Key, Move, wrapped};
use crate::state::{Entity, Place, Sort, Stance, Station, User};

const NO_SEAT: Reason = "there is no free seat";
/// The least distance between the middles of two people, in metres.
const ELBOW_ROOM: f32 = 0.49;
/// How many metres from a seat it waits for another to leave it.
const HOLDING_BACK: f32 = 1.5;
/// The speed of the last step, in metres a second.
const SHUFFLE: f32 = 0.8;
/// The seconds that sitting down or getting up takes.
const LOWERING: f32 = 0.7;
/// The seconds for which it waits for someone to get out of the way.
const LONGEST_WAIT: f32 = 8.0;
/// The seconds for which it waits for a seat. A plan gives up its claim a moment before it gets up.
const VACATING: f32 = 2.0;
/// How many seats are considered, besides those that are taken.
const MOST_CHOICES: usize = 500;
/// How many metres of walking it is worth to leave alone a sitter who has been interrupted.
const DISTURBING: f32 = 1e4;
/// What those who share a bed keep between their middles, in metres. They may touch.
const BED_ROOM: f32 = 0.25;

impl Turn<'_> {
    /// Takes a seat, and says whether it is settled.
    pub fn sit(&mut self, step: &mut Move, speed: f32) -> Result<bool, Reason> {
        let is_standing = |&key: &Key| self.entities[key].holder.is_none();
        let piece = step.target.entity().filter(is_standing).ok_or(NO_SEAT)?;
        let own = self.station_at(piece).filter(|station| matches!(station.place, Place::Seat(_)));
        let station = match own {
            Some(station) => station,
            None => match self.choose_seat(piece) {
                Err(NO_SEAT) if step.spent < VACATING => {
                    step.spent += self.slice.seconds;
                    return Ok(false);
                }
                chosen => chosen?,
            },
        };
        let (doorstep, at) = (station.doorstep, self.at());
        match self.own.stance {
            Stance::Settled => return Ok(true),
            Stance::Settling if self.own.waited > LONGEST_WAIT => return Err(NO_SEAT),
            Stance::Settling | Stance::Rising(_) => {}
            Stance::Afoot if step.tally < LONGEST_WAIT && self.must_hold_back(station) => {
                step.tally += self.slice.seconds;
                self.clear_spot(doorstep);
            }
            Stance::Afoot if at.distance(doorstep) < 0.2 => self.take_stance(Stance::Settling),
            Stance::Afoot => match self.walk(doorstep, speed, 0.15)? {
                true if self.at().distance(doorstep) < 0.9
                    && self.lot.index.map.is_clear(self.at(), doorstep) =>
                {
                    self.take_stance(Stance::Settling)
                }
                true => self.ask_for_room(step, doorstep, NO_SEAT)?,
                false => {}
            },
        }
        Ok(false)
    }

    /// Whether it is near a seat that someone else has yet to get clear of. To press on could shut them
    /// in between the furniture and the next seat.
    fn must_hold_back(&self, station: Station) -> bool {
        let is_in_use = |point: Vec2| {
            let mut near = self.lot.characters_near(self.entities, point, RADIUS);
            near.any(|(key, other)| key != self.key && !other.is_settled)
        };
        self.slice.leap.is_none()
            && self.at().distance(station.doorstep) < HOLDING_BACK
            && (is_in_use(station.spot) || is_in_use(station.doorstep))
    }

    /// Takes the nearest seat that is free, or else one whose sitter has been interrupted.
    fn choose_seat(&mut self, key: Key) -> Result<Station, Reason> {
        let (piece, at) = (&self.entities[key], self.at());
        if piece.sort != Sort::Prop {
            return Err(NO_SEAT);
        }
        let (look, count) = (&piece.role.look, piece.role.seats.unwrap_or(1));
        let spot = |number: u32| piece.seat_at(number);
        let sitters = piece.users.iter().filter_map(|user| match user.place {
            Place::Seat(number) => Some((number, spot(number), user.is_loose)),
            _ => None,
        });
        let sitters = Vec::from_iter(sitters);
        let room = elbow_room(piece.seating());
        let cost = |number: u32| {
            let (spot, mut cost) = (spot(number), spot(number).distance(at));
            for &(taken, there, is_loose) in &sitters {
                if taken == number && is_loose {
                    cost += DISTURBING;
                } else if taken == number || there.distance(spot) < room {
                    return None;
                }
            }
            Some((cost, number))
        };
        let mut seats =
            Vec::from_iter((0..count).take(sitters.len() + MOST_CHOICES).filter_map(cost));
        seats.sort_by(|one, other| one.0.total_cmp(&other.0));
        seats.retain(|&(_, number)| {
            let is_stranger =
                |other: Key| other != self.key && piece.users.iter().all(|user| user.who != other);
            let mut near =
                self.lot.characters_near(self.entities, spot(number), ELBOW_ROOM - RADIUS);
            !near.any(|(other, entity)| entity.is_settled && is_stranger(other))
        });
        let reason = if seats.is_empty() { NO_SEAT } else { NO_ROUTE };
        let open = |(_, number): (f32, u32)| Some((number, self.doorstep(piece, spot(number))?));
        let (number, doorstep) = seats.into_iter().find_map(open).ok_or(reason)?;
        let station = Station {
            at: key,
            place: Place::Seat(number),
            seating: piece.seating(),
            spot: spot(number),
            heading: wrapped(piece.pose.heading + seat(look, number, count).heading),
            doorstep,
            is_reached: false,
        };
        self.take_station(station);
        Ok(station)
    }

    /// Where a seat is got into from: the seat itself, the front of its piece, or the side of a bed.
    fn doorstep(&self, piece: &Entity, spot: Vec2) -> Option<Vec2> {
        let (plot, map) = (piece.plot(), &self.lot.index.map);
        let (own, out) = (plot.local(spot), plot.half + RADIUS + 0.08);
        let front = vec2(own.x, out.y);
        let side = vec2(out.x.copysign(own.x), own.y);
        let (ways, slack) = match piece.seating() {
            Seating::Lying if piece.role.seats.unwrap_or(1) <= 2 => {
                (vec![own, side, front, -side], 0.1)
            }
            Seating::On | Seating::Lying | Seating::Within => (vec![own, front, side, -side], 0.45),
            Seating::Around | Seating::Before | Seating::Standing => (vec![own], 0.12),
        };
        let exact = ways.iter().map(|&way| plot.world(way)).filter(|&point| map.is_free(point));
        let nearby = ways.iter().map(|&way| plot.world(way)).filter_map(|point| {
            map.nearest_free(point).filter(|free| free.distance(point) <= slack)
        });
        let inside = plot.grown(-RADIUS).nearest(spot);
        exact
            .chain(nearby)
            .find(|&point| !self.lot.is_walled(point, inside) && map.connects(self.at(), point))
    }

    /// Its place at a thing, if it has one there. To ask for it is to want it again.
    pub fn station_at(&mut self, key: Key) -> Option<Station> {
        let station = self.own.station.filter(|station| station.at == key)?;
        self.entities[key].users.iter_mut().find(|user| user.who == self.key)?.is_loose = false;
        Some(station)
    }

    /// Takes a place, from whoever has it loosely.
    pub fn take_station(&mut self, station: Station) {
        self.leave_station();
        let users = &mut self.entities[station.at].users;
        users.retain(|user| user.place != station.place || station.place == Place::Line);
        users.push(User { who: self.key, place: station.place, is_loose: false });
        self.own.station = Some(station);
        self.is_fresh = true;
    }

    /// Frees its place, and begins to get up.
    pub fn leave_station(&mut self) {
        let Some(station) = self.own.station.take() else { return };
        if let Some(piece) = self.entities.get_mut(station.at) {
            piece.users.retain(|user| user.who != self.key);
        }
        if matches!(self.own.stance, Stance::Settling | Stance::Settled) {
            let stays = self.lot.index.map.is_free(self.at());
            self.take_stance(Stance::Rising(if stays { self.at() } else { station.doorstep }));
            if self.slice.leap.is_some() {
                self.keep_stance();
            }
        }
    }

    fn take_stance(&mut self, stance: Stance) {
        self.halt();
        self.own.stance = stance;
        self.own.waited = 0.0;
        self.entities[self.key].is_settled = stance == Stance::Settled;
        let presence = if stance == Stance::Afoot { Presence::Afoot } else { Presence::Pinned };
        if let Some(walker) = self.own.walker {
            self.lot.crowd.set_presence(walker, presence);
        }
    }

    /// Goes on sitting down or getting up.
    pub fn keep_stance(&mut self) {
        match (self.own.stance, self.own.station) {
            (Stance::Settling, Some(station)) => {
                self.own.facing = Some(station.heading);
                let is_there = self.shuffle(station.spot, elbow_room(station.seating));
                let is_near = self.at().distance(station.spot) < 0.45;
                let is_down = is_near && self.lower(station.seating);
                if is_there
                    && is_down
                    && wrapped(self.me().pose.heading - station.heading).abs() < 0.1
                {
                    self.own.station = Some(Station { is_reached: true, ..station });
                    self.take_stance(Stance::Settled);
                }
            }
            (Stance::Rising(to), _) => {
                let is_up = self.lower(Seating::Standing);
                // If its way stays barred, the crowd finds it another.
                if (self.shuffle(to, ELBOW_ROOM) || self.own.waited > LONGEST_WAIT) && is_up {
                    self.take_stance(Stance::Afoot);
                }
            }
            _ => {}
        }
    }

    /// Moves toward the posture for a kind of seat, and says whether it is there.
    fn lower(&mut self, seating: Seating) -> bool {
        let (sit, lie) = match seating {
            Seating::On | Seating::Around | Seating::Before => (1.0, 0.0),
            Seating::Lying => (0.0, 1.0),
            Seating::Standing | Seating::Within => (0.0, 0.0),
        };
        let posture = &mut self.entities[self.key].pose.posture;
        let most = self.slice.movement() / LOWERING;
        let next = vec2(posture[SIT], posture[LIE]).move_towards(vec2(sit, lie), most);
        (posture[SIT], posture[LIE]) = next.into();
        next == vec2(sit, lie)
    }

    /// Edges toward a point, round anyone in the way, and says whether it is there. `room` is what it
    /// leaves those who are seated.
    fn shuffle(&mut self, to: Vec2, room: f32) -> bool {
        let at = self.at();
        let most = SHUFFLE.min(self.me().role.gait.top) * self.slice.movement();
        if at == to {
            return true;
        }
        let mut next = at.move_towards(to, most);
        let near = self
            .lot
            .characters_near(self.entities, next, 2.0 * RADIUS)
            .filter(|near| near.0 != self.key);
        let near = Vec::from_iter(
            near.map(|(_, other)| (other.at(), if other.is_settled { room } else { ELBOW_ROOM })),
        );
        for &(other, room) in near.iter().filter(|_| self.slice.leap.is_none()) {
            if next.distance(other) < room {
                next = other + (next - other).normalize_or_zero() * (room + 0.005);
            }
        }
        let is_clear =
            |&(other, room): &(Vec2, f32)| next.distance(other) >= room.min(at.distance(other));
        if near.iter().all(is_clear) && next.distance(to) < at.distance(to) {
            self.step_to(next);
        }
        if self.at().distance(to) > (at.distance(to) - most / 2.0).max(0.0) {
            self.own.waited += self.slice.seconds.min(1.0);
            self.clear_spot(at.move_towards(to, most.max(0.3)));
        }
        self.at() == to
    }
}

/// The least distance between the middles of two who are seated so.
fn elbow_room(seating: Seating) -> f32 {
    if seating == Seating::Lying { BED_ROOM } else { ELBOW_ROOM }
}
