//! What an entity looks like, and the room that it takes up.

use std::path::PathBuf;

use glam::{Quat, Vec3, vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Red, green and blue in sRGB.
pub type Colour = [u8; 3];

/// An entity's appearance. In a shape's own space its centre is the origin, +z is ahead, +y is up
/// and +x is to its left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Look {
    /// What it is drawn as.
    pub shape: Shape,
    /// The glTF file of a `model`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// From nose to tail, or from front to back, in metres.
    pub length: f32,
    /// From side to side, for a shape that belongs on the ground.
    pub width: f32,
    /// From the ground to its top, for a shape that belongs there. Its centre is half as high.
    pub height: f32,
    /// Its thickness, as a multiple of what is usual for the shape.
    pub girth: f32,
    /// The length of a dolphin's beak, as a multiple of the usual.
    pub beak: f32,
    /// The colour of its back.
    pub colour: Colour,
    /// The colour of its underside.
    pub belly: Colour,
    /// The colour of an hourglass on a dolphin's flanks, if it has one.
    pub hourglass: Option<Colour>,
    /// What a person wears and is like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub costume: Option<Costume>,
    /// The heading that it starts with.
    pub heading: f32,
}

/// How a person differs from others. Whatever is left out is chosen by the person's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Costume {
    /// The colour of the shirt.
    pub shirt: Option<Colour>,
    /// The colour of the trousers or the skirt.
    pub legs: Option<Colour>,
    /// The colour of the skin.
    pub skin: Option<Colour>,
    /// The colour of the hair.
    pub hair: Option<Colour>,
    /// Whether the figure is a woman's or a girl's.
    pub female: Option<bool>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            shape: Shape::Token,
            file: None,
            length: 1.0,
            width: 1.0,
            height: 1.0,
            costume: None,
            girth: 1.0,
            beak: 1.0,
            colour: [128, 140, 150],
            belly: [230, 234, 236],
            hourglass: None,
            heading: 0.0,
        }
    }
}

/// The models that the stage has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// A plain figure with its name over it, for an entity with no look.
    Token,
    /// A dolphin.
    Dolphin,
    /// A small fish.
    Fish,
    /// A wrecked twin-engined aeroplane that has lost its right wing.
    Plane,
    /// That wing, with its span along z.
    Wing,
    /// A boulder.
    Rock,
    /// A glTF file, scaled to the look's length.
    Model,
    /// A person.
    Person,
    /// A car.
    Car,
    /// A spot on the ground to go to.
    Mark,
    /// A plain block, such as a crate or a pillar.
    Box,
    /// A table, with a chair for each seat.
    Table,
    /// A table for cards, with a stool for each seat.
    CardTable,
    /// A roulette table, with a stool for each seat.
    Roulette,
    /// A slot machine, with a stool for each seat.
    SlotMachine,
    /// A bar, with a stool for each seat.
    Counter,
    /// A stool.
    Stool,
    /// A chair.
    Chair,
    /// A park bench.
    Bench,
    /// A sofa.
    Sofa,
    /// A bed.
    Bed,
    /// A toilet.
    Toilet,
    /// A shower.
    Shower,
    /// A stove.
    Stove,
    /// A fridge.
    Fridge,
    /// A low stage.
    Platform,
    /// A stall with an awning.
    Stall,
    /// A tree. Its width and length are those of its trunk.
    Tree,
    /// A plant in a pot.
    Plant,
    /// A street lamp.
    Lamp,
    /// The sign of a way out.
    Exit,
    /// A drink.
    Glass,
    /// A meal.
    Plate,
    /// A newspaper.
    Newspaper,
}

/// A capsule: all the points within `radius` of a line segment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Solid {
    /// One end of the segment.
    #[schemars(with = "[f32; 3]")]
    pub from: Vec3,
    /// The other end.
    #[schemars(with = "[f32; 3]")]
    pub to: Vec3,
    /// Its thickness.
    pub radius: f32,
}

impl Solid {
    /// The point of the segment that is nearest to `point`.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let along = self.to - self.from;
        let share = (point - self.from).dot(along) / along.length_squared().max(1e-9);
        self.from + along * share.clamp(0.0, 1.0)
    }

    /// How far a point is outside it: negative inside.
    pub fn clearance(&self, point: Vec3) -> f32 {
        self.nearest(point).distance(point) - self.radius
    }
}

impl Look {
    /// Capsules that hold the whole of a prop with this look. Actors and the camera keep out of
    /// them, and the stage draws inside them.
    pub fn solids(&self, centre: Vec3, heading: f32) -> Vec<Solid> {
        // Ends and radius, in lengths.
        let capsules: &[(Vec3, Vec3, f32)] = match self.shape {
            Shape::Plane => &[
                (vec3(0.0, 0.0, -0.44), vec3(0.0, 0.0, 0.43), 0.095), // fuselage
                (vec3(-0.14, -0.03, 0.12), vec3(0.54, -0.03, 0.08), 0.115), // left wing, and a stump
                (vec3(-0.145, -0.026, 0.22), vec3(0.145, -0.026, 0.22), 0.1), // propellers
                (vec3(0.0, 0.04, -0.42), vec3(0.0, 0.18, -0.45), 0.075),    // fin
                (vec3(-0.16, 0.02, -0.44), vec3(0.16, 0.02, -0.44), 0.065), // tailplane
            ],
            Shape::Wing => &[(vec3(0.0, 0.0, -0.4), vec3(0.0, 0.0, 0.4), 0.19)],
            _ => &[(Vec3::ZERO, Vec3::ZERO, 0.5)],
        };
        let place = |point: Vec3| centre + Quat::from_rotation_y(heading) * point * self.length;
        let solid = |&(from, to, radius): &(Vec3, Vec3, f32)| Solid {
            from: place(from),
            to: place(to),
            radius: radius * self.length,
        };
        capsules.iter().map(solid).collect()
    }
}
