//! What a body says.

use pathema_protocol as protocol;
use pathema_protocol::{Cue, News, Posture};

/// What the body did in one step. It starts from `default()`, or from JSON, and adds to it.
#[derive(Clone, Debug, Default)]
pub struct Frame(pub(super) protocol::Frame);

/// Where an entity is, and which way it faces.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The entity.
    pub who: String,
    /// Its centre.
    pub position: [f32; 3],
    /// Its turn about y: 0 faces +z, and a quarter turn faces +x.
    pub heading: f32,
    /// Nose up.
    pub pitch: f32,
    /// Left side up.
    pub roll: f32,
}

impl Frame {
    /// Shows an entity. Each frame poses every character, and each prop that has moved.
    pub fn pose(&mut self, pose: &Pose) {
        self.0.poses.push(protocol::Pose {
            who: pose.who.as_str().into(),
            position: pose.position.into(),
            heading: pose.heading,
            pitch: pose.pitch,
            roll: pose.roll,
            posture: Posture::default(),
            blends: Default::default(),
            holder: None,
        });
    }

    /// A directive has been carried out. Each that is not cancelled is once done, or else failed.
    pub fn done(&mut self, directive: u64) {
        self.0.news.push(News::Done { id: directive });
    }

    /// A directive could not be carried out.
    pub fn failed(&mut self, directive: u64, reason: &str) {
        self.0.news.push(News::Failed { id: directive, reason: reason.into() });
    }

    /// An actor has come into an area. Say so before a directive that took it there is done.
    pub fn crossed(&mut self, who: &str, area: &str) {
        self.0.news.push(News::Crossed { who: who.into(), area: area.into() });
    }

    /// Tells the mind where an entity is. It never sees poses, and measures `distance` by these.
    pub fn moved(&mut self, who: &str, to: [f32; 3]) {
        self.0.news.push(News::Moved { who: who.into(), at: to.into() });
    }

    /// Has the stage show some words about an actor, such as the caption of its directive.
    pub fn caption(&mut self, who: &str, text: &str) {
        self.0.cues.push(Cue::Caption { who: who.into(), text: text.into() });
    }
}

impl Pose {
    /// An entity at a point, level and facing +z.
    pub fn new(who: &str, position: [f32; 3]) -> Self {
        Self { who: who.into(), position, heading: 0.0, pitch: 0.0, roll: 0.0 }
    }

    pub(super) fn of(pose: &protocol::Pose) -> Self {
        let protocol::Pose { heading, pitch, roll, .. } = *pose;
        Self { who: pose.who.to_string(), position: pose.position.into(), heading, pitch, roll }
    }
}
