//! A house as a line of JSON. Lengths are metres, from the house's least corner.

use pathema_grammar::play::census::Census;
use pathema_town::{House, Opening, Rect, metres};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Home<'a> {
    id: u64,
    name: String,
    layout: &'a str,
    /// Where it is in the town, and its size.
    #[serde(flatten)]
    place: Place,
    seed: String,
    rooms: Vec<Room<'a>>,
    /// Pairs of rooms, with -1 for the outside.
    doors: Vec<[i64; 2]>,
    /// Where each of the doors is.
    doorways: Vec<Stretch>,
    windows: Vec<Stretch>,
    furniture: Vec<Piece<'a>>,
    couple: bool,
    family_seed: String,
    members: Vec<Member<'a>>,
}

#[derive(Serialize)]
struct Place {
    x: f64,
    z: f64,
    width: f64,
    depth: f64,
}

#[derive(Serialize)]
struct Room<'a> {
    kind: &'a str,
    #[serde(flatten)]
    place: Place,
}

/// A stretch of wall, and the room that it opens into.
#[derive(Serialize)]
struct Stretch {
    room: usize,
    from: [f64; 2],
    to: [f64; 2],
}

#[derive(Serialize)]
struct Piece<'a> {
    kind: &'a str,
    room: usize,
    #[serde(flatten)]
    place: Place,
    /// Degrees: 0 faces +z, and 90 faces +x.
    heading: i32,
}

#[derive(Serialize)]
struct Member<'a> {
    age: &'a str,
    gender: &'a str,
    role: &'a str,
    schedule: &'a str,
    bedroom: usize,
    /// A position in the furniture.
    bed: Option<usize>,
    /// The hours of leaving and of returning.
    away: Option<[f64; 2]>,
    height: f64,
    seed: String,
}

impl<'a> Home<'a> {
    pub fn of(house: &'a House, census: &'a Census) -> Self {
        let (plan, [x, z]) = (&house.plan, house.corner);
        let rooms = plan
            .rooms
            .iter()
            .map(|room| Room { kind: &census.rooms[room.kind].name, place: Place::of(room.rect) });
        let doors = plan
            .doors
            .iter()
            .map(|door| [door.from.map_or(-1, |from| from as i64), door.into as i64]);
        let furniture = house.furniture.iter().map(|piece| Piece {
            kind: &piece.kind,
            room: piece.room,
            place: Place::of(piece.rect),
            heading: piece.look.heading.to_degrees().round() as i32,
        });
        let members = house.family.members.iter().enumerate().map(|(position, member)| Member {
            age: member.age.name(),
            gender: member.gender.name(),
            role: member.role.name(),
            schedule: &census.schedules[member.schedule].name,
            bedroom: member.bedroom,
            bed: house.furniture.iter().position(|piece| piece.sleepers.contains(&position)),
            away: member.away.map(|hours| hours.map(|time| time as f64 / 3_600_000.0)),
            height: member.height,
            seed: in_hex(member.seed),
        });
        Self {
            id: house.number,
            name: house.name(census),
            layout: &house.layout,
            place: Place { x, z, ..Place::of(plan.outline) },
            seed: in_hex(house.seed),
            rooms: rooms.collect(),
            doors: doors.collect(),
            doorways: plan.doors.iter().map(Stretch::of).collect(),
            windows: plan.windows.iter().map(Stretch::of).collect(),
            furniture: furniture.collect(),
            couple: house.family.couple,
            family_seed: in_hex(house.family.seed),
            members: members.collect(),
        }
    }
}

/// As a number, a seed would lose digits in JavaScript.
fn in_hex(seed: u64) -> String {
    format!("{seed:016x}")
}

impl Place {
    fn of(rect: Rect) -> Self {
        let ([x, z], [width, depth]) =
            (rect.from.map(metres), [0, 1].map(|axis| metres(rect.side(axis))));
        Self { x, z, width, depth }
    }
}

impl Stretch {
    fn of(opening: &Opening) -> Self {
        Self {
            room: opening.into,
            from: opening.rect.from.map(metres),
            to: opening.rect.to.map(metres),
        }
    }
}
