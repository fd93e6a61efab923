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

/// The same for a prop that stands on a floor, as fliers keep out of it.
pub fn standing_solids(look: &Look, centre: Vec3) -> Vec<Solid> {
    let foot = centre - Vec3::Y * look.height / 2.0;
    let upright = |low: f32, high: f32, radius| Solid {
        from: foot + Vec3::Y * low,
        to: foot + Vec3::Y * high,
        radius,
    };
    let (height, radius) =
        (look.height, look.width.min(crate::rig::depth(look)).min(look.height) / 2.0);
    match Shape::of(look) {
        Shape::Tree => vec![
            upright(0.0, 0.6 * height, radius),
            upright(0.68 * height, 0.68 * height, 0.31 * height),
        ],
        _ => vec![upright(0.0, height - radius, radius)],
    }
}

/// A point on top of a prop, from its centre, for an angle round it and a share of the way out.
pub fn perch(look: &Look, angle: f32, out: f32) -> Vec3 {
    let (way, top) = (Quat::from_rotation_y(angle) * Vec3::Z * out, Vec3::Y * look.height / 2.0);
    match Shape::of(look) {
        Shape::Tree => top + (way * 0.21 - Vec3::Y * 0.11 * out * out) * look.height,
        Shape::Rock => top * 1.6 + way * 0.15 * look.length,
        _ => top + way * 0.35 * look.width.min(crate::rig::depth(look)),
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
        // Nothing need go round these.
        Shape::Frond | Shape::Ring => &[],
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
