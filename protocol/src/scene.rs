//! From the host to a stage that is outside it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Time;
use crate::frame::{Cue, Effect, Pose, Sounding};
use crate::ground::Site;
use crate::look::Colour;
use crate::programme::Entrance;

/// One instant of the show. With the programme it is all that a picture needs, so a stage that
/// misses some scenes loses nothing that lasts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Scene {
    /// The instant.
    pub time: Time,
    /// The camera, as the host works it.
    pub camera: Lens,
    /// Every entity that is present.
    pub poses: Vec<Pose>,
    /// Those that are present and are not in the programme's cast.
    pub entered: Vec<Entrance>,
    /// Every site that is standing.
    pub built: Vec<Site>,
    /// The captions now standing, oldest first.
    pub captions: Vec<String>,
    /// The lines being spoken, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<crate::Speech>,
    /// The choices of each player who has any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<crate::Offer>,
    /// The colour that the light is tinted with.
    pub tint: Colour,
    /// How strongly, 0..1.
    pub tinted: f32,
    /// Sounds that have begun since the scene before.
    pub sounds: Vec<Sounding>,
    /// Marks left in the water since then.
    pub effects: Vec<Effect>,
    /// Requests to the camera and the lights since then. The fields above already answer them.
    pub cues: Vec<Cue>,
}

/// Where the camera is and what it looks at. It never rolls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Lens {
    /// Where it is.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
    pub eye: Vec3,
    /// The point in the middle of the picture.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
    pub target: Vec3,
    /// The angle from the top of the picture to the bottom.
    pub field: f32,
}
