//! From the body to the stage.

use glam::{EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::ground::Site;
use crate::look::Colour;
use crate::posture::Posture;
use crate::programme::Entrance;
use crate::report::News;
use crate::script::{Change, Status};
use crate::{Name, Offer, Speech, Time};

/// What the body did in one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Frame {
    /// The instant that the poses are for.
    pub time: Time,
    /// Entities that have gone. They go before any come on.
    pub left: Vec<Name>,
    /// Sites that have been taken down. They go before any are built.
    pub struck: Vec<Name>,
    /// Sites that have been built.
    pub built: Vec<Site>,
    /// Entities that have come on.
    pub entered: Vec<Entrance>,
    /// Every character, and each prop that has been placed or moved.
    pub poses: Vec<Pose>,
    /// Sounds that have begun.
    pub sounds: Vec<Sounding>,
    /// Marks left in the water.
    pub effects: Vec<Effect>,
    /// Requests to the camera and the lights.
    pub cues: Vec<Cue>,
    /// For the mind. The stage passes it on.
    pub news: Vec<News>,
}

impl Frame {
    /// Notes that an entity has gone, even one that came on in this frame.
    pub fn leave(&mut self, who: Name) {
        self.entered.retain(|entrance| entrance.name != who);
        self.poses.retain(|pose| pose.who != who);
        self.left.push(who);
    }

    /// Notes that a site has been taken down, even one that was built in this frame.
    pub fn strike(&mut self, site: Name) {
        self.built.retain(|built| built.name != site);
        self.struck.push(site);
    }
}

/// Where an entity is, and how it holds itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Pose {
    /// The entity.
    pub who: Name,
    /// Its centre.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
    pub position: Vec3,
    /// Its turn about y: 0 faces +z, and a quarter turn faces +x.
    pub heading: f32,
    /// Nose up. It passes a quarter turn in a loop, so that the heading never jumps.
    pub pitch: f32,
    /// Left side up.
    pub roll: f32,
    /// Its joints.
    #[cfg_attr(feature = "wire", schemars(with = "crate::posture::Channels"))]
    pub posture: Posture,
    /// The clips and the morph targets that its model shows, besides those of its gait.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blends: Vec<Blend>,
    /// Its holder, if that is a model, so that it can follow a bone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<Name>,
}

/// How far a model shows a clip or a morph target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Blend {
    /// Which it is. A model that has none of this name shows nothing.
    pub name: Name,
    /// From 0 to 1.
    pub weight: f32,
    /// The seconds for which it has been shown. A clip goes round again after its end.
    pub time: f32,
}

impl Pose {
    /// Turns a shape's own space into the world's.
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.heading, -self.pitch, self.roll)
    }
}

/// A sound as it begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Sounding {
    /// Who makes it.
    pub who: Name,
    /// One of its maker's sounds, or else one of the play's. If neither has it, nothing is heard.
    pub sound: Name,
    /// Where it is made.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
    pub at: Vec3,
    /// From faint, 0, to full, 1.
    pub strength: f32,
}

/// A passing mark in the water.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Effect {
    /// What it is.
    pub kind: EffectKind,
    /// When it began.
    pub time: Time,
    /// Where it began.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
    pub at: Vec3,
    /// The unit direction in which it was sent.
    #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
    pub toward: Vec3,
    /// From slight, 0, to full, 1.
    pub strength: f32,
}

/// The marks that the stage can draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum EffectKind {
    /// Spray above the surface, and a plume of bubbles under it.
    Splash,
    /// The mist of a breath.
    Spout,
    /// A few small bubbles. A run of these makes a trail.
    Bubbles,
    /// A sudden cloud of large bubbles.
    Burst,
    /// A ring of air that grows as it drifts.
    Ring,
    /// The same, in the shape of a heart.
    Heart,
    /// A cloud of sand.
    Silt,
    /// A faint ripple of sound that runs ahead.
    Sonar,
}

/// A request to the camera, the lights or the captions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Cue {
    /// Cut to a named camera.
    Cut {
        /// The camera.
        camera: Name,
        /// Milliseconds until the show returns to its first camera. Without it, the cut stands.
        lasts: Option<Time>,
    },
    /// Keep an entity in view for a while.
    Focus {
        /// The entity.
        on: Name,
        /// Whether to close in until it fills the picture.
        close: bool,
        /// For how many milliseconds.
        lasts: Time,
    },
    /// Tint the light for a while.
    Light {
        /// The tint. A dark one dims the scene.
        colour: Colour,
        /// For how many milliseconds.
        lasts: Time,
    },
    /// Tell the story.
    Caption {
        /// Whose deed it tells.
        who: Name,
        /// The play's words.
        text: String,
    },
    /// Show how someone who is watched is doing.
    Status(Status),
    /// Show a line over its speaker.
    Line(Speech),
    /// Show a player's choices.
    Offer(Offer),
}

impl Change {
    /// The cue that carries it to the stage, if it is words for the audience.
    pub fn words(&self) -> Option<Cue> {
        match self {
            Self::Line(speech) => Some(Cue::Line(speech.clone())),
            Self::Offer(offer) => Some(Cue::Offer(offer.clone())),
            Self::Caption { who, text } => {
                Some(Cue::Caption { who: who.clone(), text: text.clone() })
            }
            _ => None,
        }
    }
}
