//! One entity, as the body keeps it.

use std::sync::Arc;

use glam::{Vec3, vec3};
use pathema_protocol::{Dice, Pose, Role, Shape, Solid};
use serde::{Deserialize, Serialize};

use crate::improvise::Bearing;
use crate::performance::Performance;

slotmap::new_key_type! {
    /// An entity's place in the company.
    pub(crate) struct Key;
}

/// A character or a prop.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Actor {
    pub pose: Pose,
    pub role: Arc<Role>,
    pub character: bool,
    pub area: usize,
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
    pub bearing: Bearing,
    /// The area that its travel is to enter next.
    pub bound_for: Option<usize>,
    pub dice: Dice,
}

impl Actor {
    pub fn length(&self) -> f32 {
        self.role.look.length
    }

    /// Half its thickness, with a little to spare.
    pub fn radius(&self) -> f32 {
        self.length() * if self.role.look.shape == Shape::Token { 0.28 } else { 0.15 }
    }

    /// The room that it takes up as a character.
    pub fn solid(&self) -> Solid {
        let half = self.ahead
            * if self.role.look.shape == Shape::Token { 0.0 } else { 0.32 * self.length() };
        Solid {
            from: self.pose.position - half,
            to: self.pose.position + half,
            radius: self.radius(),
        }
    }

    pub fn nose(&self) -> Vec3 {
        self.pose.position + self.ahead * (0.48 * self.length())
    }

    pub fn velocity(&self) -> Vec3 {
        self.flight.unwrap_or(self.ahead * self.speed)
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

/// An angle within half a turn of 0.
pub(crate) fn wrapped(angle: f32) -> f32 {
    angle - std::f32::consts::TAU * (angle / std::f32::consts::TAU).round()
}

/// Moves a value toward another, at a rate per second, without overshooting.
pub(crate) fn ease(value: &mut f32, toward: f32, rate: f32, seconds: f32) {
    let step = rate * seconds;
    *value += (toward - *value) * step / (1.0 + step);
    // Left alone it would shrink into the subnormal numbers, which are very slow.
    if value.abs() < 1e-12 {
        *value = 0.0;
    }
}
