//! A loose frond of weed. A vertex's `spot.x` is the number of its blade.

use std::f32::consts::PI;

use glam::{Vec4, vec3};

use crate::picture::mesh::{Mesh, Vertex};

/// Each blade's reach to the side, upward and backward. They leave room between them for a head.
const BLADES: [[f32; 3]; 4] =
    [[0.2, -0.5, 0.9], [0.3, -0.15, 1.0], [-0.22, -0.62, 0.7], [-0.3, -0.28, 1.0]];

/// Blades that stream back from the origin, which is where it is held.
pub fn frond() -> Mesh {
    let mut mesh = Mesh::default();
    for ([side, rise, length], number) in BLADES.into_iter().zip(0_u8..) {
        mesh.surface((24, 2), |along, across| {
            let width = 0.015 + 0.075 * (PI * along).sin() * (1.0 + 0.2 * (30.0 * along).sin());
            let height = rise * along + width * (across - 0.5);
            Vertex::at(vec3(side * along.sqrt(), height, -length * along))
                .marked(Vec4::X * f32::from(number))
        });
    }
    mesh
}
