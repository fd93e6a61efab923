//! What a stage is shown.

use pathema_mind::Line;
use pathema_protocol as protocol;
use pathema_protocol::Lens;

use super::{Entrance, Pose};

/// One instant of the show. With the programme it is all that a picture needs, so a stage draws
/// the latest and may miss the rest.
#[derive(Clone, Debug)]
pub struct Scene(pub(super) protocol::Scene);

/// Where the camera is and what it looks at. It never rolls.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is.
    pub eye: [f32; 3],
    /// The point in the middle of the picture.
    pub target: [f32; 3],
    /// The angle from the top of the picture to the bottom.
    pub field: f32,
}

impl Scene {
    /// The instant.
    pub fn time(&self) -> u64 {
        self.0.time
    }

    /// The camera, as the host works it.
    pub fn camera(&self) -> Camera {
        let Lens { eye, target, field } = self.0.camera;
        Camera { eye: eye.into(), target: target.into(), field }
    }

    /// Every entity that is present. Hide whatever has no pose.
    pub fn poses(&self) -> Vec<Pose> {
        self.0.poses.iter().map(Pose::of).collect()
    }

    /// Those that are present and are not in the programme's cast.
    pub fn entered(&self) -> Vec<Entrance> {
        self.0.entered.iter().map(Entrance::of).collect()
    }

    /// The captions now standing, oldest first.
    pub fn captions(&self) -> Vec<String> {
        self.0.captions.clone()
    }

    /// The lines being spoken, oldest first.
    pub fn lines(&self) -> Vec<Line> {
        self.0.lines.iter().cloned().map(Line::of).collect()
    }

    /// Each player who has choices, with their texts.
    pub fn offers(&self) -> Vec<(String, Vec<String>)> {
        self.0.offers.iter().map(|it| (it.who.to_string(), it.choices.clone())).collect()
    }
}
