//! Floors and walls. On the ground a point is its x and its z.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Name;
use crate::look::Colour;

/// What an area is paved with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Floor {
    /// What it is made of.
    pub surface: Surface,
    /// Its colour.
    pub colour: Colour,
    /// How many metres of another floor a walker would rather go than one of this.
    #[serde(default = "usual_cost", skip_serializing_if = "is_usual_cost")]
    pub cost: f32,
    /// Its y, or that of its foot if it slopes.
    #[serde(default, skip_serializing_if = "crate::is_zero")]
    pub level: f32,
    /// The metres that it rises from its least x to its greatest, and likewise in z. One of them is 0.
    #[serde(default, skip_serializing_if = "is_level")]
    pub rise: [f32; 2],
}

fn usual_cost() -> f32 {
    1.0
}

fn is_usual_cost(cost: &f32) -> bool {
    *cost == usual_cost()
}

fn is_level(rise: &[f32; 2]) -> bool {
    *rise == [0.0; 2]
}

impl Floor {
    /// One on the ground.
    pub fn new(surface: Surface, colour: Colour) -> Self {
        Self { surface, colour, cost: usual_cost(), level: 0.0, rise: [0.0; 2] }
    }

    /// The y of its highest edge.
    pub fn top(&self) -> f32 {
        self.level + (self.rise[0] + self.rise[1]).abs()
    }
}

/// What a floor is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    /// Plain, with a faint pattern.
    Carpet,
    /// Squares.
    Tiles,
    /// Planks.
    Boards,
    /// Slabs.
    Paving,
    /// A lawn.
    Grass,
    /// A path.
    Gravel,
    /// For drivers alone.
    Road,
    /// Stripes, for walkers and drivers.
    Crossing,
    /// Water, for no one.
    Pond,
    /// Water, for swimmers. Its surface is y = 0.
    Water,
    /// No floor at all, but room for fliers.
    Air,
    /// Steps from one level to another.
    Stairs,
    /// A slope, likewise.
    Ramp,
}

impl Surface {
    /// Whether a walker may step on it.
    pub fn bears_walkers(self) -> bool {
        !matches!(self, Self::Road | Self::Pond | Self::Water | Self::Air)
    }

    /// Whether it leads from one level to another.
    pub fn is_sloped(self) -> bool {
        matches!(self, Self::Stairs | Self::Ramp)
    }
}

/// A straight piece of wall. Its doors have been cut out, so they are the gaps between pieces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Wall {
    /// One end of its middle line. It reaches no further.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 2]"))]
    pub from: Vec2,
    /// The other end.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 2]"))]
    pub to: Vec2,
    /// Its thickness.
    pub thickness: f32,
    /// Its height.
    pub height: f32,
    /// Its colour.
    pub colour: Colour,
    /// Whether it can be seen through, as a window or a fence can.
    pub clear: bool,
    /// The level of the floor that it stands on.
    #[serde(default, skip_serializing_if = "crate::is_zero")]
    pub level: f32,
}

impl Wall {
    /// One that is only in the way: it has no height, and is not drawn.
    pub const UNSEEN: Self = Self {
        from: Vec2::ZERO,
        to: Vec2::ZERO,
        thickness: 0.05,
        height: 0.0,
        colour: [0; 3],
        clear: true,
        level: 0.0,
    };
}

/// A piece of the set that comes and goes as a whole, such as a house. No one walks from one site
/// to another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Site {
    /// Its name.
    pub name: Name,
    /// Its areas.
    pub areas: Vec<Area>,
    /// Its walls.
    pub walls: Vec<Wall>,
}

/// Where a walker can go. The body tells the mind, which measures `route` over it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Ground {
    /// Rectangles that can be walked on, each by its least and its greatest corner. They may touch
    /// and overlap.
    #[cfg_attr(feature = "wire", schemars(with = "Vec<[[f32; 2]; 2]>"))]
    pub floors: Vec<[Vec2; 2]>,
    /// What must be walked round: convex shapes, each by its four corners in order.
    #[cfg_attr(feature = "wire", schemars(with = "Vec<[[f32; 2]; 4]>"))]
    pub barriers: Vec<[Vec2; 4]>,
}

/// Lots in rows, with a house on each. A house is a site while it is watched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Town {
    /// The houses are this name, `_` and a number from 1.
    pub name: Name,
    /// How many there are.
    pub houses: u64,
    /// How many are in a row. Rows run along +x from the origin, and follow one another along +z.
    pub columns: u64,
    /// The width and the depth of a lot, with its share of the street.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 2]"))]
    pub lot: Vec2,
}

/// A box of space with a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Area {
    /// Its name.
    pub name: Name,
    /// The corner with the least x, y and z.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
    pub from: Vec3,
    /// The opposite corner.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
    pub to: Vec3,
    /// The areas that a path leads to from here.
    #[serde(default)]
    pub paths: Vec<Name>,
    /// What it is paved with, if the play says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<Floor>,
}

impl Area {
    /// What it is paved with.
    pub fn surface(&self) -> Option<Surface> {
        self.floor.map(|it| it.surface)
    }

    /// The y of its floor, at a point on it.
    pub fn height_at(&self, at: Vec2) -> f32 {
        let Some(Floor { level, rise, .. }) = self.floor else { return 0.0 };
        let (least, most) = (Vec2::new(self.from.x, self.from.z), Vec2::new(self.to.x, self.to.z));
        let share =
            ((at - least) / (most - least).max(Vec2::splat(1e-3))).clamp(Vec2::ZERO, Vec2::ONE);
        level + share.dot(rise.into()) - (rise[0] + rise[1]).min(0.0)
    }

    /// Its middle.
    pub fn centre(&self) -> Vec3 {
        (self.from + self.to) / 2.0
    }

    /// The square of the distance to a point: 0 inside.
    pub fn distance_squared(&self, point: Vec3) -> f32 {
        point.max(self.from).min(self.to).distance_squared(point)
    }
}
