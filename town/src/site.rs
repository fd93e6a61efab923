//! A house as the ring knows it: areas and walls in the town's own space, and a name for everything.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, vec2, vec3};
use pathema_grammar::play::census::{Census, Use};
use pathema_grammar::play::town::Part;
use pathema_protocol::{Area, Colour, Name, Site, Wall};

use crate::furnish::HALF_WALL;
use crate::house::House;
use crate::plan::Plan;
use crate::rect::{Rect, Side, metres};
use crate::room::Room;

/// The height of the walls, in metres.
const HEIGHT: f32 = 2.4;
/// Centimetres from the front wall to the end of the garden, and to the far side of the pavement.
const GROUNDS: [(Use, i32, i32); 2] = [(Use::Garden, 0, 300), (Use::Away, 300, 450)];
/// The metres beyond their house that residents walk along the pavement when they go out.
const STREET: f32 = 16.0;
const PLASTERS: [Colour; 5] =
    [[236, 228, 212], [232, 214, 190], [214, 224, 226], [226, 226, 206], [234, 212, 204]];
const GLASS: Colour = [170, 210, 230];

impl House {
    /// Its name in the town.
    pub fn name(&self, census: &Census) -> String {
        format!("{}_{}", census.name, self.number)
    }

    /// Its rooms, then its garden, and last the place where those who are out are.
    pub fn places(&self, census: &Census) -> Vec<Room> {
        let grounds = GROUNDS.into_iter().filter_map(|(used_as, near, far)| {
            let rect = self.plan.outline.band(Side::FRONT, -near, -far);
            Some(Room { kind: census.room_for(used_as)?, used_as, rect })
        });
        self.plan.rooms.iter().copied().chain(grounds).collect()
    }

    /// Its places, then its furniture, then its residents.
    pub fn parts(&self, census: &Census) -> Vec<Part> {
        let (house, places) = (self.name(census), self.places(census));
        let in_room = |name: String, kind: &Name, room: usize| Part {
            name: name.into(),
            kind: kind.clone(),
            room,
            at: self.in_town(places[room].rect.centre().map(metres)),
            doors: Vec::new(),
            look: None,
            sleepers: Vec::new(),
        };
        let mut counts = BTreeMap::new();
        let mut thing = |kind: &Name, room| match counts
            .entry(kind.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1)
        {
            1 => in_room(format!("{house}_{kind}"), kind, room),
            count => in_room(format!("{house}_{kind}_{count}"), kind, room),
        };
        let mut parts = Vec::from_iter(places.iter().enumerate().map(|(position, room)| {
            let ways = self.ways().filter(|way| way.contains(&position));
            let doors = ways.map(|[one, other]| one + other - position).collect();
            Part { doors, ..thing(&census.rooms[room.kind].name, position) }
        }));
        parts.extend(self.furniture.iter().map(|piece| Part {
            at: self.in_town(piece.centre()),
            look: Some(piece.look.clone()),
            sleepers: piece.sleepers.clone(),
            ..thing(&piece.kind, piece.room)
        }));
        parts.extend(self.family.members.iter().zip(1..).map(|(member, number)| {
            let kind = &census.schedules[member.schedule].kind;
            in_room(format!("{house}_resident_{number}"), kind, member.bedroom)
        }));
        parts
    }

    /// The pairs of places that a door or a gate joins.
    pub fn ways(&self) -> impl Iterator<Item = [usize; 2]> {
        let garden = self.plan.rooms.len();
        let doors =
            self.plan.doors.iter().map(move |door| [door.from.unwrap_or(garden), door.into]);
        doors.chain([[garden, garden + 1]])
    }

    /// A point of the house in the town, from metres beyond its corner.
    pub fn in_town(&self, at: [f64; 2]) -> [f64; 2] {
        [self.corner[0] + at[0], self.corner[1] + at[1]]
    }

    /// Its areas and walls. `parts` are those that [`Self::parts`] gives.
    pub fn site(&self, census: &Census, parts: &[Part]) -> Site {
        let point = |at: [i32; 2]| -> Vec2 {
            let [x, z] = self.in_town(at.map(metres));
            vec2(x as f32, z as f32)
        };
        let at_height = |at: Vec2, y: f32| -> Vec3 { vec3(at.x, y, at.y) };
        let areas = self.places(census).into_iter().enumerate().map(|(position, room)| {
            let doors = parts[position].doors.iter();
            let floor = census.rooms[room.kind].floor;
            let street = if room.used_as == Use::Away && floor.is_none() { STREET } else { 0.0 };
            Area {
                name: parts[position].name.clone(),
                from: at_height(point(room.rect.from), 0.0),
                to: at_height(point(room.rect.to) + Vec2::X * street, HEIGHT),
                paths: doors.map(|&room| parts[room].name.clone()).collect(),
                floor,
            }
        });
        let plaster = PLASTERS[(self.seed % PLASTERS.len() as u64) as usize];
        let solid = self.plan.walls().into_iter().map(|wall| (wall, false));
        let glazed = self.plan.windows.iter().map(|window| (window.rect, true));
        let walls = solid.chain(glazed).map(|(wall, clear)| Wall {
            level: 0.0,
            from: point(wall.from),
            to: point(wall.to),
            thickness: metres(2 * HALF_WALL) as f32,
            height: HEIGHT,
            colour: if clear { GLASS } else { plaster },
            clear,
        });
        Site { name: self.name(census).into(), areas: areas.collect(), walls: walls.collect() }
    }
}

impl Plan {
    /// The middle lines of the walls, with the doors and the windows cut out.
    pub fn walls(&self) -> Vec<Rect> {
        let sides =
            self.rooms.iter().flat_map(|room| Side::ALL.map(|side| room.rect.band(side, 0, 0)));
        let mut walls = Vec::from_iter(sides);
        walls.sort_by_key(|wall| {
            let axis = wall.long_axis();
            (axis, wall.from[1 - axis], wall.from[axis])
        });
        walls.dedup_by(|next, wall| {
            let axis = wall.long_axis();
            let runs_on = next.long_axis() == axis && next.shared(*wall).is_some();
            if runs_on {
                wall.to[axis] = wall.to[axis].max(next.to[axis]);
            }
            runs_on
        });
        for wall in &mut walls {
            // This fills the corners.
            let axis = wall.long_axis();
            *wall = wall.with(axis, wall.from[axis] - HALF_WALL, wall.to[axis] + HALF_WALL);
        }
        for Rect { from, to } in self.doors.iter().chain(&self.windows).map(|opening| opening.rect)
        {
            if let Some(cut) = walls.iter().position(|wall| wall.holds(Rect { from, to })) {
                walls.push(Rect { from: to, to: walls[cut].to });
                walls[cut].to = from;
            }
        }
        walls
    }
}
