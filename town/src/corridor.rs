//! Corridors, for the rooms that no door could otherwise reach.
//!
//! A corridor is a strip taken from one whole side of each room in a row, so that every room stays
//! a rectangle.

use pathema_grammar::play::census::{Census, Use};

use crate::rect::{Rect, Side};
use crate::room::{NARROWEST, Room, Tolerance};

/// Centimetres between the middles of a corridor's walls, in which two people can pass.
const BREADTH: i32 = 120;

/// Adds corridors until every room can be reached. Gives the room from which each is entered.
pub(crate) fn connect(
    rooms: &mut Vec<Room>,
    entrance: usize,
    outline: Rect,
    census: &Census,
    tolerance: Tolerance,
) -> Option<Vec<usize>> {
    loop {
        let ways = ways_in(rooms, entrance);
        let lost = unreached(&ways);
        if lost == 0 {
            return ways.into_iter().collect();
        }
        // The corridor that leaves the fewest rooms unreached, and of those the smallest.
        let kind = census.room_for(Use::Passage)?;
        let mut best = None;
        let mut least = (lost, 0);
        let starts =
            Side::ALL.into_iter().flat_map(|side| (0..rooms.len()).map(move |first| (side, first)));
        for (side, first) in
            starts.filter(|&(side, first)| rooms[first].rect.edge(side) != outline.edge(side))
        {
            let mut cut = rooms.clone();
            let mut strip = rooms[first].rect.band(side, 0, BREADTH);
            let mut next = Some(first);
            while let Some(through) = next {
                let room = &mut cut[through];
                let depth = room.rect.side(side.axis).max(BREADTH);
                strip.to[side.along()] = room.rect.to[side.along()];
                room.rect = room.rect.band(side, BREADTH, depth);
                if room.used_as == Use::Passage || !tolerance.allows(*room, outline) {
                    break;
                }
                cut.truncate(rooms.len());
                cut.push(Room { kind, used_as: Use::Passage, rect: strip });
                let cost = (unreached(&ways_in(&cut, entrance)), strip.area());
                if cost < least {
                    best = Some(cut.clone());
                    least = cost;
                }
                next = rooms.iter().position(|room| {
                    room.rect.edge(side) == strip.edge(side)
                        && room.rect.from[side.along()] == strip.to[side.along()]
                });
            }
        }
        *rooms = best?;
    }
}

fn unreached(ways: &[Option<usize>]) -> usize {
    ways.iter().filter(|way| way.is_none()).count()
}

/// The room from which each can be entered, if any. The entrance is entered from itself.
fn ways_in(rooms: &[Room], entrance: usize) -> Vec<Option<usize>> {
    let mut ways = vec![None; rooms.len()];
    let mut open = Vec::with_capacity(rooms.len());
    ways[entrance] = Some(entrance);
    open.push(entrance);
    let mut done = 0;
    while let Some(&from) = open.get(done) {
        done += 1;
        for (to, room) in rooms.iter().enumerate() {
            let may_lead = match (rooms[from].used_as, room.used_as) {
                // A bedroom or a bathroom would rather open onto a corridor.
                (Use::Passage, Use::Private | Use::Sleeping) => true,
                (Use::Social | Use::Passage, _) => ways[to].is_none(),
                // A laundry is reached through the kitchen, and not the kitchen through the laundry.
                (Use::Service, Use::Service) => {
                    ways[to].is_none() && room.rect.area() < rooms[from].rect.area()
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
