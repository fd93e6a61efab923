//! Floor plans, after Marson and Musse: a treemap of zones, and in each a treemap of rooms.

use pathema_grammar::play::census::{Census, Use};

use crate::openings::Opening;
use crate::rect::{Rect, on_grid};
use crate::room::{Room, Tolerance};
use crate::seed::Draws;
use crate::treemap::squarify;
use crate::{corridor, openings};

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
