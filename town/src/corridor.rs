//! Corridors, for the rooms that no door could otherwise reach.
//!
//! A corridor is a strip taken from one whole side of each room in a row, so that every room stays
//! a rectangle.

use std::cmp::Reverse;

use crate::census::{Census, Use};
use crate::plan::{Licence, NARROWEST, Room};
use crate::rect::{Rect, Side};

/// Centimetres between the middles of a corridor's walls, in which two people can pass.
const BREADTH: i32 = 120;

/// Adds corridors until every room can be reached. Gives the room from which each is entered.
pub(crate) fn connect(
    rooms: &mut Vec<Room>,
    entrance: usize,
    outline: Rect,
    census: &Census,
    licence: Licence,
) -> Option<Vec<usize>> {
    loop {
        let ways = ways_in(rooms, entrance);
        let lost = unreached(&ways);
        if lost == 0 {
            return ways.into_iter().collect();
        }
        let kind = census.room_for(Use::Passage)?;
        let (mut best, mut score) = (None, (Reverse(lost), Reverse(0)));
        for side in Side::ALL {
            for first in
                (0..rooms.len()).filter(|&at| rooms[at].rect.edge(side) != outline.edge(side))
            {
                let mut cut = rooms.clone();
                let rect = rooms[first].rect.band(side, 0, BREADTH);
                cut.push(Room { kind, used_as: Use::Passage, rect });
                let mut next = Some(first);
                while next.is_some_and(|room| lengthen(&mut cut, room, side, licence)) {
                    let strip = cut[rooms.len()].rect;
                    let found =
                        (Reverse(unreached(&ways_in(&cut, entrance))), Reverse(strip.area()));
                    if found > score {
                        (best, score) = (Some(cut.clone()), found);
                    }
                    next = rooms.iter().position(|room| {
                        room.rect.edge(side) == strip.edge(side)
                            && room.rect.from[side.along()] == strip.to[side.along()]
                    });
                }
            }
        }
        *rooms = best?;
    }
}

/// Runs the last corridor on through a room, if that leaves enough of the room.
fn lengthen(rooms: &mut [Room], through: usize, side: Side, licence: Licence) -> bool {
    let (room, last) = (rooms[through], rooms.len() - 1);
    let depth = room.rect.side(side.axis);
    rooms[through].rect = room.rect.band(side, BREADTH, depth);
    rooms[last].rect.to[side.along()] = room.rect.to[side.along()];
    room.used_as != Use::Passage && depth > BREADTH && licence.allows(rooms[through].rect)
}

fn unreached(ways: &[Option<usize>]) -> usize {
    ways.iter().filter(|way| way.is_none()).count()
}

/// The room from which each can be entered, if any. The entrance is entered from itself.
fn ways_in(rooms: &[Room], entrance: usize) -> Vec<Option<usize>> {
    let (mut ways, mut open) = (vec![None; rooms.len()], Vec::with_capacity(rooms.len()));
    ways[entrance] = Some(entrance);
    open.push(entrance);
    let mut done = 0;
    while let Some(&from) = open.get(done) {
        done += 1;
        for (to, room) in rooms.iter().enumerate() {
            let may_lead = match (rooms[from].used_as, room.used_as) {
                // A bedroom or a bathroom would rather open onto a corridor.
                (Use::Passage, Use::Private | Use::Sleeping) => true,
                (Use::Social | Use::Passage, _) | (Use::Service, Use::Service) => {
                    ways[to].is_none()
                }
                _ => false,
            };
            let wall = || rooms[from].rect.shared(room.rect);
            if may_lead
                && wall().is_some_and(|wall| wall.length() >= NARROWEST)
                && ways[to].replace(from).is_none()
            {
                open.push(to);
            }
        }
    }
    ways
}
