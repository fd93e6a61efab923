//! One entity, as the body keeps it.

use std::sync::Arc;

use glam::{Vec3, vec3};
use pathema_protocol::{Dice, Pose, Role, Shape, Solid};
use serde::{Deserialize, Serialize};

use crate::craft::{Bearing, Key, Performance};

/// A character or a prop.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Actor {
    /// Its name, place and posture.
    pub pose: Pose,
    /// Its look and its gait.
    pub role: Arc<Role>,
    /// Whether it is a character, not a prop.
    pub character: bool,
    /// Where it is, among the set's areas.
    pub area: usize,
    /// Who carries it.
    pub holder: Option<Key>,
    /// Along its own forward direction, in metres a second.
    pub speed: f32,
    /// How fast its heading, pitch and roll are changing, in radians a second.
    pub turning: Vec3,
    /// Its velocity, while it is in the air.
    pub flight: Option<Vec3>,
    /// Its forward direction, which is needed too often to work out each time.
    pub ahead: Vec3,
    /// Its directives, oldest first.
    pub performances: Vec<Performance>,
    /// How its feelings show.
    pub bearing: Bearing,
    /// Where it is drifting to.
    pub whim: Option<Vec3>,
    /// The area that its travel is to enter next.
    pub bound_for: Option<usize>,
    /// Its own, so that no other actor changes its luck.
    pub dice: Dice,
}

impl Actor {
    /// From nose to tail, in metres.
    pub fn length(&self) -> f32 {
        self.role.look.length
    }

    /// Half its thickness, with a little to spare.
    pub fn radius(&self) -> f32 {
        self.length() * if self.role.look.shape == Shape::Token { 0.28 } else { 0.15 }
    }

    /// The room that it takes up as a character.
    pub fn solid(&self) -> Solid {
        let reach = if self.role.look.shape == Shape::Token { 0.0 } else { 0.32 * self.length() };
        let (centre, half) = (self.pose.position, self.ahead * reach);
        Solid { from: centre - half, to: centre + half, radius: self.radius() }
    }

    /// The tip of its beak.
    pub fn nose(&self) -> Vec3 {
        self.pose.position + self.ahead * (0.48 * self.length())
    }

    /// In metres a second, in the water or the air.
    pub fn velocity(&self) -> Vec3 {
        self.flight.unwrap_or(self.ahead * self.speed)
    }

    /// Its heading, as a direction.
    pub fn level(&self) -> Vec3 {
        self.ahead.with_y(0.0).normalize_or(self.left().cross(Vec3::Y))
    }

    /// Level, and to its left.
    pub fn left(&self) -> Vec3 {
        let (sin, cos) = self.pose.heading.sin_cos();
        vec3(cos, 0.0, -sin)
    }
}

/// The unit direction of a heading and a pitch.
pub(crate) fn direction(heading: f32, pitch: f32) -> Vec3 {
    let ((sin, cos), (rise, level)) = (heading.sin_cos(), pitch.sin_cos());
    vec3(sin * level, rise, cos * level)
}
