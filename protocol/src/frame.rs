//! From the body to the stage.

use glam::{EulerRot, Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    pub posture: Posture,
}

impl Pose {
    /// Turns a shape's own space into the world's.
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.heading, -self.pitch, self.roll)
    }
}

/// The joints of a swimmer or a person. All are 0 at rest. For a person the tail's beat is the
/// stride, the flippers are the arms, and a positive `arch` lifts the chest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Posture {
    /// The phase of the tail's beat, 0..1.
    pub stroke: f32,
    /// The size of the beat. At 1 the tail's tip moves 0.2 lengths from peak to peak.
    pub sweep: f32,
    /// The spine's curve from nose to tail, in radians: positive with both ends to the left.
    pub bend: f32,
    /// The same in the upright plane: positive with both ends up.
    pub arch: f32,
    /// The S-posture, 0..1: head up, back humped, tail down.
    pub ess: f32,
    /// The head, up, in radians.
    pub nod: f32,
    /// The head, to the left, in radians.
    pub turn: f32,
    /// The mouth, from shut, 0, to gaping, 1.
    pub jaw: f32,
    /// The eyes, from closed, -1, to staring, 1.
    pub eyes: f32,
    /// The left flipper, from held to the body, -1, to spread high, 1.
    pub left_fin: f32,
    /// The right flipper, from held to the body, -1, to spread high, 1.
    pub right_fin: f32,
    /// The rear third of the body, up, in radians.
    pub tail: f32,
    /// A person's left elbow, from straight, 0, to the hand at the face, 1.
    #[serde(skip_serializing_if = "is_zero")]
    pub left_elbow: f32,
    /// A person's right elbow, from straight, 0, to the hand at the face, 1.
    #[serde(skip_serializing_if = "is_zero")]
    pub right_elbow: f32,
    /// A person, from standing, 0, to seated, 1.
    #[serde(skip_serializing_if = "is_zero")]
    pub sit: f32,
    /// A person, from upright, 0, to lying on the back, 1.
    #[serde(skip_serializing_if = "is_zero")]
    pub lie: f32,
}

fn is_zero(joint: &f32) -> bool {
    *joint == 0.0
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
