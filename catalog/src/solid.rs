//! The room that a prop takes up in open space.

use glam::{Quat, Vec3, vec3};
use pathema_protocol::Look;

use crate::shapes::Shape;

/// A capsule: all the points within `radius` of a line segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    /// One end of the segment.
    pub from: Vec3,
    /// The other end.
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

/// Capsules that hold the whole of a prop with a look. Actors and the camera keep out of
/// them, and the stage draws inside them.
pub fn solids(look: &Look, centre: Vec3, heading: f32) -> Vec<Solid> {
    // Ends and radius, in lengths.
    let capsules: &[(Vec3, Vec3, f32)] = match Shape::of(look) {
        Shape::Plane => &[
            (vec3(0.0, 0.0, -0.44), vec3(0.0, 0.0, 0.43), 0.095), // fuselage
            (vec3(-0.14, -0.03, 0.12), vec3(0.54, -0.03, 0.08), 0.115), // left wing, and a stump
            (vec3(-0.145, -0.026, 0.22), vec3(0.145, -0.026, 0.22), 0.1), // propellers
            (vec3(0.0, 0.04, -0.42), vec3(0.0, 0.18, -0.45), 0.075), // fin
            (vec3(-0.16, 0.02, -0.44), vec3(0.16, 0.02, -0.44), 0.065), // tailplane
        ],
        Shape::Wing => &[(vec3(0.0, 0.0, -0.4), vec3(0.0, 0.0, 0.4), 0.19)],
        _ => &[(Vec3::ZERO, Vec3::ZERO, 0.5)],
    };
    let place = |point: Vec3| centre + Quat::from_rotation_y(heading) * point * look.length;
    let solid = |&(from, to, radius): &(Vec3, Vec3, f32)| Solid {
        from: place(from),
        to: place(to),
        radius: radius * look.length,
    };
    capsules.iter().map(solid).collect()
}
