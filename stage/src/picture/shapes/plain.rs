//! Simple shapes: balls, tokens, and the floors of a play that is set in open air.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, Vec4, vec3, vec4};
use pathema_protocol::Area;

use crate::picture::mesh::{Mesh, Vertex, curve};

/// Half the side of a prop's token, in lengths: the largest cube that its solid holds.
pub const BLOCK_HALF: f32 = 0.288;

/// The outline of a character's token, from the crown down: each a y and a radius.
const PAWN: [[f32; 2]; 11] = [
    [0.5, 0.0],
    [0.48, 0.052],
    [0.41, 0.085],
    [0.345, 0.06],
    [0.315, 0.036],
    [0.275, 0.105],
    [0.18, 0.135],
    [-0.1, 0.11],
    [-0.45, 0.085],
    [-0.488, 0.085],
    [-0.49, 0.0],
];

/// The colours of the floors, which take them in turn.
const FLOORS: [Vec4; 3] =
    [vec4(0.76, 0.75, 0.7, 1.0), vec4(0.68, 0.73, 0.72, 1.0), vec4(0.72, 0.7, 0.73, 1.0)];

/// The colour of a path.
const PATH: Vec4 = vec4(0.3, 0.36, 0.46, 1.0);

/// A ball, with this many rows from pole to pole.
pub fn ball(rows: u32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.surface((rows, rows * 3 / 2), |u, v| {
        lathed((PI * u).cos() / 2.0, (PI * u).sin() / 2.0, v)
    });
    mesh
}

/// An upright figure, with a dark visor to show which way it faces.
pub fn pawn() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.surface((20, 10), |u, v| {
        let [y, radius] = curve(&PAWN, u);
        lathed(y, radius, v)
    });
    let (middle, half) = (vec3(0.0, 0.42, 0.065), vec3(0.05, 0.016, 0.026));
    add_box(&mut mesh, middle, half, Quat::IDENTITY, vec4(0.1, 0.12, 0.16, 1.0));
    mesh
}

/// A box.
pub fn block() -> Mesh {
    let mut mesh = Mesh::default();
    add_box(&mut mesh, Vec3::ZERO, Vec3::splat(BLOCK_HALF), Quat::IDENTITY, Vec4::ZERO);
    mesh
}

/// The middle of an area's floor.
pub fn foot(area: &Area) -> Vec3 {
    area.centre().with_y(area.from.y)
}

/// A slab under each area and a line along each path, in the world's own space.
pub fn floors(areas: &[Area]) -> Mesh {
    let mut mesh = Mesh::default();
    let feet: BTreeMap<_, _> = areas.iter().map(|area| (&area.name, foot(area))).collect();
    for (area, &colour) in areas.iter().zip(FLOORS.iter().cycle()) {
        // A floor that holds others lies a little lower, or they would flicker through it.
        let holds =
            |other: &&Area| area.from.cmple(other.from).all() && area.to.cmpge(other.to).all();
        let sunk = 0.02 * (areas.iter().filter(holds).take(8).count() as f32 - 1.0);
        // The gap between neighbours shows where each ends.
        let half = ((area.to - area.from) / 2.0 - 0.05).max(Vec3::splat(0.05)).with_y(0.1);
        add_box(&mut mesh, foot(area) - Vec3::Y * (half.y + sunk), half, Quat::IDENTITY, colour);

        for &end in area.paths.iter().filter_map(|name| feet.get(name)) {
            let way = end - foot(area);
            let climb = Quat::from_rotation_x(-way.y.atan2(way.x.hypot(way.z)));
            let turn = Quat::from_rotation_y(way.x.atan2(way.z)) * climb;
            let half = vec3(0.06, 0.025, way.length() / 2.0);
            add_box(&mut mesh, end - way / 2.0, half, turn, PATH);
        }
    }
    mesh
}

/// A point at a share of a turn round the y axis.
fn lathed(y: f32, radius: f32, turn: f32) -> Vertex {
    Vertex::at(vec3(radius * (TAU * turn).cos(), y, radius * (TAU * turn).sin()))
}

/// Adds a box with sharp edges.
fn add_box(mesh: &mut Mesh, middle: Vec3, half: Vec3, turn: Quat, colour: Vec4) {
    for face in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
        let along = vec3(face.z, face.x, face.y);
        let across = face.cross(along);
        mesh.lattice((1, 1), |u, v| {
            let corner = face + along * (u * 2.0 - 1.0) + across * (v * 2.0 - 1.0);
            let vertex = Vertex::at(middle + turn * (corner * half)).coloured(colour);
            Vertex { normal: turn * face, ..vertex }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_is_wound_to_face_outward() {
        let mesh = block();
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize].position);
            assert!((b - a).cross(c - a).dot(a) > 0.0);
        }
    }
}
