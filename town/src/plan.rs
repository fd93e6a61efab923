//! Floor plans, after Marson and Musse: a treemap of zones, and in each a treemap of rooms.

use pathema_grammar::play::census::{Census, Use};

use crate::openings::Opening;
use crate::rect::{Rect, on_grid};
use crate::seed::Draws;
use crate::treemap::squarify;
use crate::{corridor, openings};

/// The narrowest room, in centimetres: a door and its jambs.
pub(crate) const NARROWEST: i32 = 100;
/// The narrowest bedroom in centimetres, if that can be helped.
const NARROWEST_BEDROOM: i32 = 200;

/// The rooms of a house, and the ways between them. Its front is at z = 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The whole house.
    pub outline: Rect,
    /// The rooms in the order of their layout, and then the corridors.
    pub rooms: Vec<Room>,
    /// The doors, the front door first.
    pub doors: Vec<Opening>,
    /// The windows.
    pub windows: Vec<Opening>,
}

/// A room, to the middle of its walls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    /// Its position in [`Census::rooms`].
    pub kind: usize,
    /// What that kind is for.
    pub used_as: Use,
    /// Where it is.
    pub rect: Rect,
}

/// How far an attempt at a plan may stray from what was asked for.
#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    /// How much a room's share of the floor may change: 0.1 is a tenth.
    pub shares: f64,
    /// How many times as long as it is broad a room may be.
    pub slenderness: f64,
    /// Whether rooms may go anywhere, and not only in their zones, largest first.
    pub any_order: bool,
    /// Whether a bedroom may be cramped, or have no outside wall for a window.
    pub any_bedroom: bool,
}

impl Tolerance {
    pub fn allows(self, Room { rect, used_as, .. }: Room, outline: Rect) -> bool {
        let is_pleasant = rect.breadth() >= NARROWEST_BEDROOM && !outline.grown(-1).holds(rect);
        rect.breadth() >= NARROWEST
            && f64::from(rect.length()) <= self.slenderness * f64::from(rect.breadth())
            && (used_as != Use::Sleeping || self.any_bedroom || is_pleasant)
    }
}

/// One attempt at a plan for some rooms, of which `entrance` has the front door.
pub(crate) fn attempt(
    census: &Census,
    wanted: &[(usize, f64)],
    entrance: usize,
    outline: Rect,
    tolerance: Tolerance,
    draws: &mut Draws,
) -> Option<Plan> {
    let room = |&(kind, _): &(usize, f64)| Room {
        kind,
        used_as: census.rooms[kind].used_as,
        rect: outline,
    };
    let mut rooms = Vec::from_iter(wanted.iter().map(room));
    let mut change = || draws.between(-tolerance.shares, tolerance.shares);
    let shares = Vec::from_iter(wanted.iter().map(|room| room.1 * (1.0 + change())));
    let zones = zones(&rooms, &shares, entrance, tolerance, draws);
    let totals = zones.iter().map(|zone| zone.iter().map(|&room| shares[room]).sum());
    let is_mirrored = draws.chance(0.5);
    for (zone, within) in zones.iter().zip(divide(outline, totals)) {
        for (&room, rect) in zone.iter().zip(divide(within, zone.iter().map(|&room| shares[room])))
        {
            let mirrored = rect.with(0, outline.to[0] - rect.to[0], outline.to[0] - rect.from[0]);
            rooms[room].rect = if is_mirrored { mirrored } else { rect };
        }
    }
    if !rooms.iter().all(|&room| tolerance.allows(room, outline)) {
        return None;
    }
    let ways_in = corridor::connect(&mut rooms, entrance, outline, census, tolerance)?;
    let doors = openings::doors(&rooms, &ways_in, entrance, draws);
    let windows = openings::windows(&rooms, outline, &doors[0]);
    Some(Plan { outline, rooms, doors, windows })
}

/// The rooms of each zone. The entrance comes first, which puts it in a front corner.
fn zones(
    rooms: &[Room],
    shares: &[f64],
    entrance: usize,
    tolerance: Tolerance,
    draws: &mut Draws,
) -> Vec<Vec<usize>> {
    let mut order = Vec::from_iter((0..rooms.len()).filter(|&room| room != entrance));
    order.sort_by(|&one, &other| shares[other].total_cmp(&shares[one]));
    if tolerance.any_order {
        draws.shuffle(&mut order);
    }
    order.insert(0, entrance);
    if tolerance.any_order {
        return vec![order];
    }
    let zone = |uses: &[Use]| {
        Vec::from_iter(order.iter().copied().filter(|&room| uses.contains(&rooms[room].used_as)))
    };
    let mut zones =
        vec![zone(&[Use::Social]), zone(&[Use::Service]), zone(&[Use::Private, Use::Sleeping])];
    draws.shuffle(&mut zones[1..]);
    zones.retain(|zone| !zone.is_empty());
    zones
}

fn divide(whole: Rect, shares: impl Iterator<Item = f64>) -> impl Iterator<Item = Rect> {
    let cells =
        squarify(&Vec::from_iter(shares), [whole.from, whole.to].map(|at| at.map(f64::from)));
    // A house's own sides need not lie on the grid.
    let round = move |at: [f64; 2]| {
        [0, 1].map(|axis| match at[axis] >= f64::from(whole.to[axis]) {
            true => whole.to[axis],
            false => on_grid(at[axis]),
        })
    };
    cells.into_iter().map(move |[from, to]| Rect { from: round(from), to: round(to) })
}
