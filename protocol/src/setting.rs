//! The water, the scenery and the cameras.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Name;
use crate::look::Colour;

/// A sea whose surface is y = 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Water {
    /// Metres down to the seabed. Its dunes rise no more than [`Water::DUNES`] above that.
    pub depth: f32,
    /// The colour of the distance, near the surface.
    pub colour: Colour,
    /// The colour of the distance, looking down.
    pub deep: Colour,
    /// The colour of the seabed.
    pub sand: Colour,
    /// Metres at which things are all but lost in the haze.
    pub visibility: f32,
}

impl Water {
    /// The height of the tallest dune, in metres.
    pub const DUNES: f32 = 0.3;

    /// The least y that is clear of the seabed everywhere.
    pub fn floor(&self) -> f32 {
        Self::DUNES - self.depth
    }
}

/// The light and the air over land.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Sky {
    /// The hour that it always is, from 0 to 24. Without one, it follows the play's clock.
    pub hour: Option<f32>,
    /// The heading of the sun. Without one, it goes round with the hour.
    pub sun: Option<f32>,
    /// The metres at which things are lost in fog.
    pub fog: Option<f32>,
}

/// A scattering of things that belong to the stage alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Scenery {
    /// What they are.
    pub kind: SceneryKind,
    /// How many there are.
    pub count: u32,
    /// The height or length of each, in metres.
    pub size: f32,
    /// Their colour.
    pub colour: Colour,
    /// The middle of the patch. What grows on the seabed ignores its y.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
    pub at: Vec3,
    /// The patch's radius, in metres.
    pub spread: f32,
    /// On land, the radius that is left empty in its middle.
    #[serde(default, skip_serializing_if = "crate::is_zero")]
    pub beyond: f32,
    /// The way that one alone faces.
    #[serde(default, skip_serializing_if = "crate::is_zero")]
    pub heading: f32,
    /// The glTF file of a `model`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<std::path::PathBuf>,
}

/// The kinds of scenery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum SceneryKind {
    /// Tufts of swaying blades.
    Seagrass,
    /// Stones, sunk in the sand.
    Stones,
    /// Small fish that swim together, and part for an actor.
    School,
    /// Trees.
    Trees,
    /// Tufts of grass.
    Grass,
    /// Ground that rises round the set, to `size` metres within `spread`.
    Hills,
    /// Copies of a model.
    Model,
}

/// A camera that a play can cut to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Camera {
    /// Its name.
    pub name: Name,
    /// What it does.
    pub shot: Shot,
}

/// What a camera does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Shot {
    /// Keeps some entities in view, or the first when it cannot keep them all.
    Follows {
        /// The entities.
        names: Vec<Name>,
    },
    /// Stands still, and turns to watch an entity or an area.
    Fixed {
        /// Where it stands.
        #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
        at: Vec3,
        /// What it watches.
        toward: Name,
    },
    /// Stands still, and looks at a point.
    Still {
        /// Where it stands.
        #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
        at: Vec3,
        /// What it looks at.
        #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
        toward: Vec3,
    },
}
