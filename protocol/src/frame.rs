//! From the body to the stage.

use std::ops::{Index, IndexMut};

use glam::{EulerRot, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::released::{CHANNELS, Channels};
use crate::{Colour, Entrance, Message, Name, News, Site, Status, Time};

/// What the body did in one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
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

impl Message for Frame {
    fn merge(&mut self, later: Self) {
        self.time = later.time;
        later.left.into_iter().for_each(|who| self.leave(who));
        later.struck.into_iter().for_each(|site| self.strike(site));
        self.built.extend(later.built);
        let outdated: std::collections::BTreeSet<&Name> =
            later.poses.iter().map(|pose| &pose.who).collect();
        self.poses.retain(|pose| !outdated.contains(&pose.who));
        self.poses.extend(later.poses);
        self.entered.extend(later.entered);

        self.sounds.extend(later.sounds);
        self.effects.extend(later.effects);
        self.cues.extend(later.cues);
        self.news.extend(later.news);
    }
}

/// Where an entity is, and how it holds itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Pose {
    /// The entity.
    pub who: Name,
    /// Its centre.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Its turn about y: 0 faces +z, and a quarter turn faces +x.
    pub heading: f32,
    /// Nose up. It passes a quarter turn in a loop, so that the heading never jumps.
    pub pitch: f32,
    /// Left side up.
    pub roll: f32,
    /// Its joints.
    #[schemars(with = "Channels")]
    pub posture: Posture,
}

impl Pose {
    /// Turns a shape's own space into the world's.
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.heading, -self.pitch, self.roll)
    }
}

/// The joints of an entity, each in one of the [`CHANNELS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Channels", into = "Channels")]
pub struct Posture(pub [f32; CHANNELS.len()]);

/// The place of one joint in a posture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel(usize);

impl Channel {
    /// The one that has a name. In a constant, a wrong name does not compile.
    pub const fn named(name: &str) -> Self {
        let mut position = 0;
        while !CHANNELS[position].eq_ignore_ascii_case(name) {
            position += 1;
        }
        Self(position)
    }
}

impl Index<Channel> for Posture {
    type Output = f32;

    #[inline]
    fn index(&self, channel: Channel) -> &f32 {
        &self.0[channel.0]
    }
}

impl IndexMut<Channel> for Posture {
    #[inline]
    fn index_mut(&mut self, channel: Channel) -> &mut f32 {
        &mut self.0[channel.0]
    }
}

/// A sound as it begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sounding {
    /// Who makes it.
    pub who: Name,
    /// One of its maker's sounds, or else one of the play's. If neither has it, nothing is heard.
    pub sound: Name,
    /// Where it is made.
    #[schemars(with = "[f32; 3]")]
    pub at: Vec3,
    /// From faint, 0, to full, 1.
    pub strength: f32,
}

/// A passing mark in the water.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Effect {
    /// What it is.
    pub kind: EffectKind,
    /// When it began.
    pub time: Time,
    /// Where it began.
    #[schemars(with = "[f32; 3]")]
    pub at: Vec3,
    /// The unit direction in which it was sent.
    #[schemars(with = "[f32; 3]")]
    pub toward: Vec3,
    /// From slight, 0, to full, 1.
    pub strength: f32,
}

/// The marks that the stage can draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
}
