//! A small fish. A vertex's `spot.x` is 1 on a fin.

use glam::{Vec4, vec3};

use crate::picture::mesh::{Mesh, Vertex};

/// The body's sections, from the nose back.
const BODY: [[f32; 4]; 7] = [
    [0.5, 0.0, 0.0, 0.0],
    [0.46, 0.04, -0.035, 0.022],
    [0.33, 0.095, -0.085, 0.05],
    [0.1, 0.125, -0.115, 0.06],
    [-0.15, 0.08, -0.075, 0.038],
    [-0.32, 0.025, -0.025, 0.012],
    [-0.38, 0.0, 0.0, 0.0],
];

/// The sections of a lobe of the tail.
const TAIL: [[f32; 4]; 3] =
    [[0.0, -0.29, -0.4, 0.008], [0.06, -0.36, -0.45, 0.005], [0.14, -0.49, -0.5, 0.0]];

/// The sections of the fin on the back. The one under the belly is a smaller copy.
const DORSAL: [[f32; 4]; 3] =
    [[0.05, 0.25, -0.2, 0.008], [0.13, 0.14, -0.08, 0.004], [0.2, 0.0, -0.02, 0.0]];

/// A fish.
pub fn fish() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.tube(&BODY, (12, 8), Vertex::at);
    let fin = |x, y, z| Vertex::at(vec3(x, y, z)).marked(Vec4::X);
    mesh.fin(&TAIL, (2, 4), |point| fin(point.y, point.x, point.z));
    mesh.fin(&TAIL, (2, 4), |point| fin(point.y, -point.x, point.z));
    mesh.fin(&DORSAL, (2, 4), |point| fin(point.y, point.x, point.z));
    mesh.fin(&DORSAL, (2, 4), |point| fin(point.y, -point.x * 0.75, point.z * 0.5 - 0.1));
    mesh
}
