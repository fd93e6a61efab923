//! The bird and the quadruped. A corner's `spot` is its part, two numbers for that part, and its share of the belly's
//! colour. `animals.wgsl` moves the parts.

use glam::{Vec3, Vec4, vec3, vec4};

use crate::picture::mesh::{Mesh, Vertex, ease};

const BODY: f32 = 0.0;
const HEAD: f32 = 1.0;
const TAIL: f32 = 2.0;
/// A leg, with its end, 1 at the front, and its side; or a wing.
const LIMB: f32 = 3.0;
const DARK: Vec3 = vec3(0.13, 0.1, 0.1);

fn part(at: Vec3, part: f32, pale: f32) -> Vertex {
    Vertex::at(at).marked(vec4(part, 0.0, 0.0, pale))
}

/// Adds a small dark ball on a head.
fn bead(mesh: &mut Mesh, at: Vec3, radius: f32) {
    let ball = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, -1.0, 1.0], [-1.0, 0.0, 0.0, 0.0]];
    mesh.tube(&ball, (4, 6), |point| {
        part(at + point * radius, HEAD, 0.0).coloured(DARK.extend(1.0))
    });
}

pub fn quadruped() -> Mesh {
    let mut mesh = Mesh::default();
    let body = [
        [-0.21, 0.04, 0.04, 0.0],
        [-0.17, 0.09, -0.03, 0.055],
        [-0.06, 0.09, -0.025, 0.054],
        [0.08, 0.1, -0.06, 0.064],
        [0.18, 0.115, -0.05, 0.06],
        [0.25, 0.16, 0.035, 0.047],
        [0.3, 0.18, 0.1, 0.03],
    ];
    mesh.tube(&body, (16, 12), |at| {
        part(at, BODY, ease(0.0, -0.05, at.y - (at.z - 0.15).max(0.0) * 1.3))
    });
    let head = [
        [0.24, 0.14, 0.14, 0.0],
        [0.27, 0.19, 0.1, 0.045],
        [0.32, 0.2, 0.09, 0.058],
        [0.38, 0.165, 0.1, 0.034],
        [0.45, 0.138, 0.102, 0.017],
        [0.49, 0.12, 0.12, 0.0],
    ];
    mesh.tube(&head, (14, 12), |at| part(at, HEAD, ease(0.135, 0.115, at.y)));
    bead(&mut mesh, vec3(0.0, 0.124, 0.486), 0.013);
    let tail = [
        [-0.17, 0.06, 0.06, 0.0],
        [-0.22, 0.08, 0.035, 0.022],
        [-0.32, 0.085, -0.015, 0.047],
        [-0.42, 0.06, -0.03, 0.041],
        [-0.5, 0.0, 0.0, 0.0],
    ];
    mesh.tube(&tail, (12, 8), |at| part(at, TAIL, ease(-0.41, -0.44, at.z)));
    for side in [-1.0, 1.0] {
        bead(&mut mesh, vec3(side * 0.033, 0.162, 0.366), 0.009);
        let ear =
            [[0.0, 0.012, -0.012, 0.024], [0.04, 0.009, -0.009, 0.021], [0.085, 0.0, 0.0, 0.0]];
        mesh.tube(&ear, (4, 6), |at| {
            part(vec3(side * (0.033 + at.x + 0.2 * at.z), 0.175 + at.z, 0.3 + at.y), HEAD, 0.0)
                .coloured(DARK.extend(ease(0.025, 0.07, at.z)))
        });
        // Down a leg: its y, its front, its back and its half width.
        let fore = [
            [0.05, 0.17, 0.17, 0.0],
            [0.0, 0.21, 0.125, 0.026],
            [-0.1, 0.18, 0.14, 0.016],
            [-0.22, 0.18, 0.153, 0.012],
            [-0.252, 0.2, 0.15, 0.016],
            [-0.26, 0.175, 0.175, 0.0],
        ];
        let hind = [
            [0.07, -0.13, -0.13, 0.0],
            [0.0, -0.075, -0.19, 0.03],
            [-0.09, -0.115, -0.175, 0.019],
            [-0.16, -0.165, -0.195, 0.012],
            [-0.252, -0.135, -0.185, 0.016],
            [-0.26, -0.16, -0.16, 0.0],
        ];
        for (end, leg) in [(1.0, fore), (-1.0, hind)] {
            mesh.tube(&leg, (10, 6), |at| {
                Vertex::at(vec3(side * 0.038 + at.x, at.z, at.y))
                    .marked(vec4(LIMB, end, side, 0.0))
                    .coloured(DARK.extend(0.85 * ease(-0.1, -0.17, at.z)))
            });
        }
    }
    mesh
}

pub fn bird() -> Mesh {
    let mut mesh = Mesh::default();
    let body = [
        [-0.26, 0.0, 0.0, 0.0],
        [-0.16, 0.045, -0.05, 0.05],
        [0.02, 0.1, -0.12, 0.105],
        [0.18, 0.115, -0.09, 0.1],
        [0.3, 0.12, 0.02, 0.04],
    ];
    mesh.tube(&body, (8, 8), |at| part(at, BODY, ease(0.02, -0.04, at.y)));
    let head = [
        [0.18, 0.1, 0.1, 0.0],
        [0.24, 0.17, 0.03, 0.062],
        [0.33, 0.18, 0.045, 0.062],
        [0.41, 0.11, 0.11, 0.0],
    ];
    mesh.tube(&head, (6, 8), |at| part(at, HEAD, ease(0.08, 0.05, at.y)));
    let beak = [[0.38, 0.13, 0.085, 0.022], [0.5, 0.1, 0.1, 0.0]];
    const HORN: Vec4 = vec4(0.9, 0.68, 0.25, 1.0);
    mesh.tube(&beak, (1, 4), |at| part(at, HEAD, 0.0).coloured(HORN));
    let tail = [[-0.16, 0.02, -0.02, 0.03], [-0.42, 0.008, -0.008, 0.1], [-0.5, 0.0, 0.0, 0.07]];
    mesh.tube(&tail, (3, 4), |at| part(at, TAIL, 0.0).coloured(DARK.extend(0.3)));
    let wing = [
        [0.04, 0.2, -0.08, 0.025],
        [0.42, 0.25, -0.1, 0.016],
        [0.78, 0.12, -0.14, 0.008],
        [1.0, -0.14, -0.14, 0.0],
    ];
    for side in [-1.0, 1.0] {
        bead(&mut mesh, vec3(side * 0.05, 0.135, 0.34), 0.014);
        mesh.fin(&wing, (6, 4), |at| {
            Vertex::at(vec3(side * at.x, at.y + 0.05, at.z))
                .marked(vec4(LIMB, 0.0, side, 0.0))
                .coloured(DARK.extend(0.55 * ease(0.5, 0.9, at.x)))
        });
        let leg =
            [[-0.08, 0.06, 0.03, 0.012], [-0.22, 0.04, 0.025, 0.008], [-0.233, 0.1, 0.0, 0.016]];
        mesh.tube(&leg, (2, 3), |at| {
            Vertex::at(vec3(side * 0.04 + at.x, at.z, at.y))
                .marked(vec4(LIMB, 1.0, side, 0.0))
                .coloured(HORN)
        });
    }
    mesh
}
