//! Furniture. Each piece stands with its back to a wall, and is placed only together with a lane
//! from its front to the lanes that there are. Nothing is put on a lane, so all can be reached.

use std::f32::consts::{FRAC_PI_2, PI};

use pathema_catalog::{Seating, Shape};
use pathema_grammar::play::census::Furniture;
use pathema_protocol::{Look, Name};

use crate::plan::Plan;
use crate::rect::{Rect, Side, centimetres};
use crate::seed::Draws;

/// Half the thickness of a wall, in centimetres.
pub(crate) const HALF_WALL: i32 = 5;
/// Half the width of a lane, in centimetres: a walker's radius, and some to spare.
const HALF_LANE: i32 = 35;
/// The centimetres that a stool takes in front of its counter, with someone on it.
const STOOL: i32 = 65;
/// The centimetres between the places that are tried along a wall.
const STEP: usize = 20;
/// A piece taller than this many metres would hide a window.
const SILL: f32 = 1.2;
/// How many times a room is begun afresh.
const TRIES: usize = 4;

/// A piece of furniture in its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    /// The name of its kind.
    pub kind: Name,
    /// The room that it is in.
    pub room: usize,
    /// The ground that it covers.
    pub rect: Rect,
    /// Its shape and size, and the way that it faces.
    pub look: Look,
    /// For a bed, the members who sleep in it.
    pub sleepers: Vec<usize>,
}

/// A bed that a room must hold.
#[derive(Clone, Debug)]
pub(crate) struct Bed {
    /// Its width in metres.
    pub width: f32,
    /// The members who sleep in it.
    pub sleepers: Vec<usize>,
}

/// A room as it is being furnished.
#[derive(Clone)]
struct Floor {
    /// What lies between its walls.
    clear: Rect,
    /// What the pieces take, with their stools.
    taken: Vec<Rect>,
    /// What is kept free to walk on.
    lanes: Vec<Rect>,
    /// Points on the lanes, from which new ones may start.
    junctions: Vec<[i32; 2]>,
    /// What lies just inside the windows.
    lit: Vec<Rect>,
}

/// Furnishes a room. Fails with the name of a piece that is needed and has no place.
pub(crate) fn furnish(
    plan: &Plan,
    room: usize,
    furniture: &[Furniture],
    beds: &[Bed],
    draws: &mut Draws,
) -> Result<Vec<Placed>, Name> {
    let mut wanted = Vec::new();
    for piece in furniture {
        let (kind, look) = (piece.name.clone(), piece.look.clone());
        let plain = Placed { kind, room, rect: Rect::default(), look, sleepers: Vec::new() };
        if piece.is_bed(plan.rooms[room].used_as) {
            wanted.extend(beds.iter().map(|bed| {
                let look = Look { width: bed.width, ..piece.look.clone() };
                (Placed { look, sleepers: bed.sleepers.clone(), ..plain.clone() }, true)
            }));
        } else {
            wanted.push((plain, piece.is_needed));
        }
    }
    let has_table = furniture.iter().any(|piece| is_walked_round(&piece.look));
    let (bare, mut missing) = (Floor::of(plan, room, has_table), None);
    for attempt in 0..TRIES {
        let mut floor = bare.clone();
        if attempt >= TRIES / 2 {
            floor.lit.clear();
        }
        missing = wanted.iter_mut().find_map(|(piece, is_needed)| {
            (!floor.place(piece, draws) && *is_needed).then(|| piece.kind.clone())
        });
        if missing.is_none() {
            break;
        }
    }
    let placed = wanted.into_iter().map(|(piece, _)| piece).filter(|piece| piece.rect.area() > 0);
    match missing {
        Some(kind) => Err(kind),
        None => Ok(placed.collect()),
    }
}

/// A lane between two points that are in line.
fn lane(from: [i32; 2], to: [i32; 2]) -> Rect {
    Rect::between(from, to).grown(HALF_LANE)
}

impl Floor {
    /// A room with only the lanes that join its doors. They meet in the middle, which leaves the
    /// walls free, unless the middle is wanted for a table.
    fn of(plan: &Plan, room: usize, has_table: bool) -> Self {
        let clear = plan.rooms[room].rect.grown(-HALF_WALL);
        let windows = plan.windows.iter().filter(|window| window.into == room);
        let lit = windows.map(|window| window.rect.grown(2 * HALF_WALL)).collect();
        let mut floor = Self { clear, taken: vec![], lanes: vec![], junctions: vec![], lit };
        let doors = plan.doors.iter().filter(|door| door.into == room || door.from == Some(room));
        let inner = clear.grown(-HALF_LANE);
        for door in doors.clone() {
            let axis = 1 - door.rect.long_axis();
            let middle = door.rect.centre();
            let within = [0, 1].map(|axis| middle[axis].max(inner.from[axis]).min(inner.to[axis]));
            let reach = within[axis] + (within[axis] - middle[axis]).signum() * HALF_LANE;
            floor.lanes.push(door.rect.with(axis, middle[axis], reach));
            floor.junctions.push(within);
            if doors.clone().count() > 1 {
                let hub = if has_table { floor.junctions[0] } else { clear.centre() };
                let mut turn = within;
                turn[axis] = hub[axis];
                floor.lanes.extend([lane(within, turn), lane(turn, hub)]);
                floor.junctions.extend([turn, hub]);
            }
        }
        floor
    }

    /// Finds a piece a place, trying the corners first. One that has none is left with no area.
    fn place(&mut self, piece: &mut Placed, draws: &mut Draws) -> bool {
        let mut sides = Side::ALL;
        draws.shuffle(&mut sides);
        let (width, is_reversed) = (span(&piece.look), draws.chance(0.5));
        let spare = |side: Side| self.clear.side(side.along()) - width;
        let corners = sides.map(|side| [(side, 0), (side, spare(side))]);
        let steps = sides.map(|side| (0..=spare(side)).step_by(STEP).map(move |step| (side, step)));
        let spares = [0, 1].map(|axis| self.clear.side(axis) - width);
        piece.rect = Rect::default();
        corners.into_iter().flatten().chain(steps.into_iter().flatten()).any(|(side, offset)| {
            self.put(piece, side, if is_reversed { spares[side.along()] - offset } else { offset })
        })
    }

    /// Puts a piece so far along a wall, if it fits and can be reached.
    fn put(&mut self, piece: &mut Placed, side: Side, offset: i32) -> bool {
        let along = side.along();
        let start = self.clear.from[side.along()] + offset;
        let [width, length] = [piece.look.width, piece.look.length].map(centimetres);
        let span = span(&piece.look);
        let strip = self.clear.with(along, start, start + span);
        let back = if is_walked_round(&piece.look) { 2 * HALF_LANE } else { 0 };
        let beside = start + (span - width) / 2;
        let body = strip.with(along, beside, beside + width).band(side, back, back + length);
        let has_stools = Shape::of(&piece.look).seating() == Seating::Before;
        let depth = back + length + if has_stools { STOOL } else { 0 };
        let before = strip.band(side, depth, depth + 2 * HALF_LANE);
        // What no one can walk on, and what nothing else may stand on.
        let (whole, front) = match back {
            0 => (strip.band(side, 0, depth), before),
            _ => (body, body.grown(back)),
        };
        let is_free = |rect: Rect, of: &[Rect]| !of.iter().any(|other| other.overlaps(rect));
        let is_dark = piece.look.height <= SILL || is_free(whole, &self.lit);
        let is_vacant = is_free(whole, &self.taken) && is_free(front, &self.taken);
        if !(self.clear.holds(front) && is_dark && is_vacant && is_free(whole, &self.lanes)) {
            return false;
        }
        let stand = before.centre();
        let ways = self.junctions.iter().flat_map(|&to| {
            [[stand[0], to[1]], [to[0], stand[1]]]
                .map(|turn| (turn, [lane(stand, turn), lane(turn, to)]))
        });
        let is_open = |lane: &Rect| !lane.overlaps(whole) && is_free(*lane, &self.taken);
        let open = ways.filter(|(_, lanes)| lanes.iter().all(is_open));
        let Some((turn, lanes)) =
            open.min_by_key(|(_, lanes)| lanes[0].length() + lanes[1].length())
        else {
            return false;
        };
        self.taken.push(whole);
        self.lanes.extend(lanes.into_iter().chain([front]));
        self.junctions.extend([stand, turn]);
        piece.rect = body;
        piece.look.heading = match (side.axis, side.is_high) {
            (0, false) => FRAC_PI_2,
            (0, true) => -FRAC_PI_2,
            (_, false) => 0.0,
            (_, true) => PI,
        };
        true
    }
}

impl Placed {
    /// Its middle, in metres from the corner of the house.
    pub fn centre(&self) -> [f64; 2] {
        [0, 1].map(|axis| crate::metres(self.rect.from[axis] + self.rect.to[axis]) / 2.0)
    }
}

/// Whether a piece has chairs all round, and so stands clear of the wall.
fn is_walked_round(look: &Look) -> bool {
    Shape::of(look).seating() == Seating::Around
}

/// How much of a wall a piece takes. Even a narrow one leaves room for someone at its front.
fn span(look: &Look) -> i32 {
    let round = if is_walked_round(look) { 4 * HALF_LANE } else { 0 };
    (centimetres(look.width) + round).max(2 * HALF_LANE)
}
