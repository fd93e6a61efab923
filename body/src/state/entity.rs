//! An entity, as others find it.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use pathema_catalog::{Seating, Shape, Solid, seat};
use pathema_crowd::plot::{Plot, direction};
use pathema_crowd::{RADIUS, ground};
use pathema_protocol::{Area, Entrance, Name, Pose, Role};
use slotmap::SlotMap;

use super::Intent;
use super::lot::LotKey;
use crate::skills::{Key, Target};

/// What is lower than this can be seen over, in metres.
pub(crate) const EYE_LEVEL: f32 = 1.5;

/// Every character and prop.
pub(crate) type Entities = SlotMap<Key, Entity>;

/// A character or a prop.
#[derive(Default)]
pub(crate) struct Entity {
    /// Its place in the order of entrance. Keys are in no order that survives a snapshot.
    pub serial: u64,
    /// What it is.
    pub sort: Sort,
    /// Its name, its place and its joints.
    pub pose: Pose,
    /// Its look and its gait.
    pub role: Arc<Role>,
    /// The ground that it is on.
    pub lot: LotKey,
    /// The position of its area among its lot's.
    pub area: usize,
    /// The direction of its heading, which is needed too often to work out each time.
    pub ahead: Vec2,
    /// In metres a second.
    pub velocity: Vec2,
    /// What holds it, if it is not on the ground.
    pub holder: Option<Key>,
    /// Where it lies on a holder that is furniture, in the holder's own space.
    pub rest: Vec2,
    /// What it holds.
    pub load: Vec<Key>,
    /// Those who have a place at it. The line is in this order.
    pub users: Vec<User>,
    /// Where those in its line stand, from the head, as far as has been needed.
    pub line: Vec<Vec2>,
    /// Whether it is in a seat, and so cannot make way.
    pub is_settled: bool,
    /// A point that it has been asked to stand clear of.
    pub nudge: Option<Vec2>,
    /// Whether the mind has yet to hear where it is.
    pub has_moved: bool,
    /// What other drivers can tell of it, if it is a car that is going somewhere.
    pub signal: Option<Box<Intent>>,
    /// How it is moving through open space.
    pub momentum: Momentum,
}

/// How a swimmer is moving.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Momentum {
    /// Along its own forward direction, in metres a second.
    pub speed: f32,
    /// How fast its heading, pitch and roll are changing, in radians a second.
    pub turning: Vec3,
    /// Its velocity, while it is in the air.
    pub flight: Option<Vec3>,
    /// Its forward direction, which is needed too often to work out each time.
    pub ahead: Vec3,
}

impl Momentum {
    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }

    /// In metres a second, in the water or the air.
    pub fn velocity(&self) -> Vec3 {
        self.flight.unwrap_or(self.ahead * self.speed)
    }
}

/// How a thing gets about.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Sort {
    /// It stands on the ground, and moves only when it is carried.
    #[default]
    Prop,
    /// The same, in open space.
    OpenProp,
    /// It moves through open space: in water, or from floor to floor by the paths.
    Swimmer,
    /// It is one of the crowd.
    Walker,
    /// It is a car.
    Driver,
}

/// Someone who has a place at a thing.
#[derive(Clone, Copy)]
pub(crate) struct User {
    /// The character.
    pub who: Key,
    /// Which place it has.
    pub place: Place,
    /// Whether it was interrupted there, and so gives the place up to anyone who needs it.
    pub is_loose: bool,
}

/// A place at a thing.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    /// The seat with this number.
    Seat(u32),
    /// The post behind it with this number. The first is in the middle.
    Post(u32),
    /// Somewhere in the line before it.
    Line,
}

impl Entity {
    /// It has yet to be given a position.
    pub fn new(entrance: &Entrance, serial: u64, sort: Sort, (lot, area): (LotKey, usize)) -> Self {
        let heading = entrance.role.look.heading;
        Self {
            serial,
            sort,
            pose: Pose { who: entrance.name.clone(), heading, ..Pose::default() },
            role: entrance.role.clone(),
            lot,
            area,
            ahead: direction(heading),
            has_moved: true,
            ..Self::default()
        }
    }

    pub fn is_prop(&self) -> bool {
        matches!(self.sort, Sort::Prop | Sort::OpenProp)
    }

    pub fn shape(&self) -> Shape {
        Shape::of(&self.role.look)
    }

    /// From nose to tail, in metres.
    pub fn length(&self) -> f32 {
        self.role.look.length
    }

    /// How high a pawn's centre is above its floor.
    pub fn standing(&self) -> f32 {
        if self.shape() == Shape::Model { self.height() / 2.0 } else { self.length() / 2.0 }
    }

    /// Half a swimmer's thickness, with a little to spare.
    pub fn radius(&self) -> f32 {
        self.length() * if self.shape() == Shape::Token { 0.28 } else { 0.15 }
    }

    /// The room that a swimmer takes up.
    pub fn solid(&self) -> Solid {
        let reach = if self.shape() == Shape::Token { 0.0 } else { 0.32 * self.length() };
        let (centre, half) = (self.pose.position, self.momentum.ahead * reach);
        Solid { from: centre - half, to: centre + half, radius: self.radius() }
    }

    /// A swimmer's foremost point.
    pub fn nose(&self) -> Vec3 {
        self.pose.position + self.momentum.ahead * (0.48 * self.length())
    }

    /// A swimmer's heading, as a direction.
    pub fn level(&self) -> Vec3 {
        self.momentum.ahead.with_y(0.0).normalize_or(self.left().cross(Vec3::Y))
    }

    /// Level, and to its left.
    pub fn left(&self) -> Vec3 {
        let (sin, cos) = self.pose.heading.sin_cos();
        Vec3::new(cos, 0.0, -sin)
    }

    /// Where it is on the ground.
    pub fn at(&self) -> Vec2 {
        self.pose.position.xz()
    }

    pub fn height(&self) -> f32 {
        self.role.look.height
    }

    /// The height of its underside.
    pub fn base(&self) -> f32 {
        self.pose.position.y - self.height() / 2.0
    }

    pub fn top(&self) -> f32 {
        self.pose.position.y + self.height() / 2.0
    }

    /// Puts it at a point, with its underside at a height.
    pub fn set_down(&mut self, at: Vec2, base: f32) {
        let position = Vec3::new(at.x, base + self.height() / 2.0, at.y);
        self.pose.position = position;
        self.has_moved = true;
    }

    /// Moves it, at the same height.
    pub fn shift(&mut self, to: Vec2) {
        self.pose.position.x = to.x;
        self.pose.position.z = to.y;
        self.has_moved = true;
    }

    pub fn turn_to(&mut self, heading: f32) {
        self.pose.heading = heading;
        self.ahead = direction(heading);
    }

    /// The ground that it covers.
    pub fn plot(&self) -> Plot {
        let half = match self.sort {
            Sort::Walker => Vec2::splat(RADIUS),
            _ => ground::footprint(&self.role.look),
        };
        Plot { centre: self.at(), ahead: self.ahead, half }
    }

    /// How far a point is from its outside.
    pub fn distance(&self, point: Vec2) -> f32 {
        match self.sort {
            Sort::Walker => self.at().distance(point) - RADIUS,
            _ => self.plot().distance(point),
        }
    }

    /// How one sits or stands at it.
    pub fn seating(&self) -> Seating {
        self.shape().seating()
    }

    /// Where one of its seats is.
    pub fn seat_at(&self, number: u32) -> Vec2 {
        self.plot().world(seat(&self.role.look, number, self.role.seats.unwrap_or(1)).at)
    }

    /// Lets anyone who needs it take a user's place.
    pub fn loosen(&mut self, who: Key) {
        self.users.iter_mut().filter(|user| user.who == who).for_each(|user| user.is_loose = true);
    }

    /// Whether walkers must go round it, as a prop that stands.
    pub fn blocks(&self) -> bool {
        ground::blocks(&self.role.look, self.base())
    }

    /// Whether it hides what is behind it, likewise. A stall is open under its awning.
    pub fn screens(&self) -> bool {
        self.blocks() && self.top() >= EYE_LEVEL && self.shape() != Shape::Stall
    }
}

/// A thing, then its holder, then that one's holder, and so on.
pub(crate) fn holders(entities: &Entities, key: Key) -> impl Iterator<Item = Key> {
    std::iter::successors(Some(key), |&key| entities[key].holder)
}

/// The last of those: the one that is on the ground.
pub(crate) fn bearer(entities: &Entities, key: Key) -> Key {
    holders(entities, key).last().unwrap_or(key)
}

/// All that a thing holds, and all that those hold, each after its holder.
pub(crate) fn all_held(entities: &Entities, key: Key) -> Vec<Key> {
    let (mut all, mut next) = (entities[key].load.clone(), 0);
    while let Some(&held) = all.get(next) {
        all.extend(&entities[held].load);
        next += 1;
    }
    all
}

/// The name of an entity, or of one of some areas.
pub(crate) fn name_of(target: Target, entities: &Entities, areas: &[Area]) -> Option<Name> {
    match target {
        Target::Entity(key) => entities.get(key).map(|other| other.pose.who.clone()),
        Target::Area(area) => Some(areas[area].name.clone()),
        Target::Audience | Target::Nothing => None,
    }
}
