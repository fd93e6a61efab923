//! Doors and windows.

use pathema_grammar::play::census::Use;

use crate::rect::{Rect, Side};
use crate::room::Room;
use crate::seed::Draws;

/// The width of a door, in centimetres.
const DOOR: i32 = 80;
/// The most centimetres of the arch between two rooms that anyone may walk through.
const ARCH: i32 = 140;
/// The centimetres of wall that are left beside an opening, where there is that much.
const JAMB: i32 = 15;
/// The least and the greatest width of a window, in centimetres.
const WINDOWS: [i32; 2] = [60, 160];

/// A door or a window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    /// The room that it leads from, unless that is the outside.
    pub from: Option<usize>,
    /// The room that it leads into.
    pub into: usize,
    /// The stretch of wall that it takes.
    pub rect: Rect,
}

/// The front door, and then the door by which each other room is entered.
pub(crate) fn doors(
    rooms: &[Room],
    ways_in: &[usize],
    entrance: usize,
    draws: &mut Draws,
) -> Vec<Opening> {
    let front = rooms[entrance].rect.band(Side::FRONT, 0, 0);
    let mut doors = vec![Opening { from: None, into: entrance, rect: cut(front, DOOR, draws) }];
    for (into, &from) in ways_in.iter().enumerate().filter(|&(into, _)| into != entrance) {
        let wall = rooms[from].rect.shared(rooms[into].rect).unwrap_or_default();
        let width = match rooms[into].used_as {
            Use::Social | Use::Passage => ARCH.min(wall.length() - 10),
            _ => DOOR,
        };
        doors.push(Opening { from: Some(from), into, rect: cut(wall, width, draws) });
    }
    doors
}

/// An opening near one end of a wall, which leaves the rest of it for furniture.
fn cut(wall: Rect, width: i32, draws: &mut Draws) -> Rect {
    let (axis, spare) = (wall.long_axis(), wall.length() - width);
    let jamb = JAMB.min(spare / 2);
    let start = wall.from[axis] + if draws.chance(0.5) { jamb } else { spare - jamb };
    wall.with(axis, start, start + width)
}

/// A window in the middle of each room's longest outside wall.
pub(crate) fn windows(rooms: &[Room], outline: Rect, front_door: &Opening) -> Vec<Opening> {
    let window = |(into, room): (usize, &Room)| {
        let outside =
            Side::ALL.into_iter().filter(|&side| room.rect.edge(side) == outline.edge(side));
        let walls = outside.map(|side| beside(room.rect.band(side, 0, 0), front_door.rect));
        let wall = walls.max_by_key(|wall| wall.length())?;
        let axis = wall.long_axis();
        let half = (wall.length() * 2 / 5).clamp(WINDOWS[0], WINDOWS[1]) / 2;
        let middle = wall.centre()[axis];
        let rect = wall.with(axis, middle - half, middle + half);
        (wall.length() >= 2 * (half + JAMB)).then_some(Opening { from: None, into, rect })
    };
    rooms.iter().enumerate().filter_map(window).collect()
}

/// The longer of the stretches that the front door leaves of a wall.
fn beside(wall: Rect, door: Rect) -> Rect {
    match wall.holds(door) {
        true if door.from[0] - wall.from[0] > wall.to[0] - door.to[0] => {
            wall.with(0, wall.from[0], door.from[0])
        }
        true => wall.with(0, door.to[0], wall.to[0]),
        false => wall,
    }
}
