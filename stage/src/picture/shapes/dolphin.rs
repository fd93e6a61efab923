//! A dolphin at rest. `dolphin.wgsl` moves and paints it, and says what a vertex's `spot` means.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, Vec4, vec3, vec4};

use crate::picture::mesh::{Mesh, Vertex, curve, ease};

/// The body's sections from the beak back: z, top, bottom, half width, and the y of the widest
/// point, which at the head is the line of the mouth.
const BODY: [[f32; 5]; 19] = [
    [0.5, -0.029, -0.029, 0.0, -0.029],
    [0.497, -0.0235, -0.037, 0.007, -0.029],
    [0.486, -0.0185, -0.0415, 0.012, -0.03],
    [0.464, -0.014, -0.0445, 0.0165, -0.0315],
    [0.447, -0.008, -0.047, 0.0215, -0.032], // the crease before the melon
    [0.44, 0.007, -0.0485, 0.026, -0.032],
    [0.426, 0.026, -0.0515, 0.035, -0.031],
    [0.403, 0.043, -0.057, 0.046, -0.0275],
    [0.382, 0.054, -0.062, 0.054, -0.021], // the corner of the mouth
    [0.35, 0.065, -0.069, 0.062, -0.015],
    [0.29, 0.081, -0.08, 0.074, -0.008],
    [0.2, 0.095, -0.091, 0.085, -0.003],
    [0.1, 0.099, -0.094, 0.088, 0.0],
    [-0.02, 0.09, -0.085, 0.078, 0.002],
    [-0.14, 0.07, -0.064, 0.056, 0.003],
    [-0.26, 0.048, -0.04, 0.031, 0.003],
    [-0.35, 0.03, -0.024, 0.017, 0.002],
    [-0.42, 0.013, -0.011, 0.012, 0.0],
    [-0.474, 0.0, 0.0, 0.0, 0.0],
];

/// The share of the way down [`BODY`] at which the mouth ends.
const GAPE: f32 = 8.0 / 18.0;

/// The dorsal fin's sections, upward from inside the back.
const DORSAL: [[f32; 4]; 6] = [
    [0.075, 0.12, -0.1, 0.012],
    [0.1, 0.075, -0.068, 0.011],
    [0.13, 0.035, -0.058, 0.008],
    [0.165, -0.012, -0.066, 0.005],
    [0.19, -0.06, -0.087, 0.0025],
    [0.197, -0.094, -0.096, 0.0],
];

/// A flipper's sections, outward from the shoulder.
const FLIPPER: [[f32; 4]; 6] = [
    [-0.015, 0.026, -0.024, 0.008],
    [0.02, 0.024, -0.026, 0.008],
    [0.055, 0.012, -0.044, 0.0065],
    [0.095, -0.018, -0.058, 0.004],
    [0.128, -0.058, -0.078, 0.002],
    [0.138, -0.087, -0.089, 0.0],
];

/// A fluke's sections, outward from the notch.
const FLUKE: [[f32; 4]; 6] = [
    [0.0, -0.385, -0.472, 0.008],
    [0.016, -0.396, -0.488, 0.008],
    [0.05, -0.416, -0.489, 0.006],
    [0.095, -0.448, -0.494, 0.004],
    [0.128, -0.486, -0.506, 0.002],
    [0.137, -0.514, -0.516, 0.0],
];

/// Where the left flipper joins the body: `SHOULDER` in the shader.
const SHOULDER: Vec3 = vec3(0.058, -0.046, 0.25);

/// The part that is painted with the look's markings.
const SKIN: f32 = 0.0;

/// The part that is the colour of the back all over.
const FIN: f32 = 1.0;

/// The part that has colours of its own.
const MOUTH: f32 = 2.0;

/// A dolphin, with `detail` times the fewest rows and columns that look smooth.
pub fn dolphin(detail: u32) -> Mesh {
    let mut mesh = Mesh::default();
    // The body is two shells that meet along the mouth, so that the jaw can leave the head.
    mesh.surface((72 * detail, 14 * detail), |u, v| skin(u, PI * v, 0.0));
    mesh.surface((72 * detail, 12 * detail), |u, v| skin(u, PI * (1.0 + v), 1.0));
    for lower in [0.0, 1.0] {
        mesh.surface((16 * detail, 8), |u, v| gums(u, TAU * v, lower));
        add_teeth(&mut mesh, lower);
    }
    mesh.surface((2, 12), |u, v| throat(u, TAU * v));

    let cells = (15 * detail, 12 * detail);
    let fin = |point, flaps| Vertex::at(point).marked(vec4(FIN, 0.0, 0.0, flaps));
    mesh.fin(&DORSAL, cells, |point| fin(vec3(point.y, point.x, point.z), 0.0));
    for side in [vec3(1.0, 1.0, 1.0), vec3(-1.0, 1.0, 1.0)] {
        mesh.fin(&FLIPPER, cells, |point| {
            let drooping = SHOULDER + Quat::from_rotation_z(-0.6) * point;
            fin(drooping * side, ease(-0.01, 0.03, point.x))
        });
        mesh.fin(&FLUKE, cells, |point| fin(point * side, 0.0));
    }
    mesh
}

/// How much a point of the lower shell follows the jaw. The throat stretches over a longer way than
/// the lips, which must stay joined behind the corner of the mouth.
fn follows_jaw(z: f32, high: f32) -> f32 {
    ease(0.382 + 0.07 * high, 0.4 - 0.025 * high, z)
}

/// A point of the body, at an angle round it from its left. `lower` is 1 for the lower shell.
fn skin(share: f32, angle: f32, lower: f32) -> Vertex {
    let [z, top, bottom, width, seam] = curve(&BODY, share);
    let (high, across) = angle.sin_cos();
    let reach = if high > 0.0 { top - seam } else { seam - bottom };
    let jaw = lower * follows_jaw(z, high.min(0.0));
    Vertex::at(vec3(width * across, seam + high * reach, z)).marked(vec4(SKIN, high, jaw, 0.0))
}

/// A point inside the mouth.
fn inside(point: Vec3, jaw: f32, colour: Vec3) -> Vertex {
    Vertex::at(point).marked(Vec4::new(MOUTH, 0.0, jaw, 0.0)).coloured(colour.extend(1.0))
}

/// A point of the palate, or of the tongue: a thin cushion that closes its shell.
fn gums(share: f32, angle: f32, lower: f32) -> Vertex {
    let [z, _, _, width, seam] = curve(&BODY, share * GAPE);
    let (high, across) = angle.sin_cos();
    let swell = (0.001 * (lower - 0.5) + 0.003 * high * high.abs()) * ease(0.0, 0.3, share);
    let pink = vec3(0.92, 0.5, 0.54) * (1.0 - 0.65 * ease(0.5, 1.0, share));
    inside(vec3(width * across * 0.98, seam + swell, z), lower * follows_jaw(z, 0.0), pink)
}

/// A point of the wall that stretches between the jaws, so that no water shows through the head.
fn throat(down: f32, angle: f32) -> Vertex {
    let z = 0.386 + (0.026 - 0.006 * (PI * down).sin()) * angle.cos();
    let point = vec3(0.044 * angle.sin(), -0.016 - 0.018 * down, z);
    inside(point, down * follows_jaw(z, 0.0), vec3(0.6, 0.26, 0.32))
}

/// Adds a jaw's teeth. When the mouth is shut they are hidden in the other jaw.
fn add_teeth(mesh: &mut Mesh, lower: f32) {
    let sections = || (0..=64).map(|step| curve(&BODY, GAPE * step as f32 / 64.0));
    for tooth in 0..9 {
        let place = 0.487 - 0.0075 * (tooth as f32 + lower / 2.0);
        let Some([z, _, _, width, seam]) = sections().find(|section| section[0] <= place) else {
            continue;
        };
        for side in [0.8, -0.8] {
            mesh.surface((1, 4), |tip, around| {
                let base = Quat::from_rotation_y(TAU * around) * Vec3::X * 0.0024;
                let point = Vec3::Y * 0.0065 * (lower * 2.0 - 1.0);
                let root = vec3(side * width, seam, z);
                inside(root + base.lerp(point, tip), lower, vec3(1.0, 0.98, 0.92))
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lips_part_and_the_flanks_do_not() {
        let lip = |share| skin(share, PI, 1.0);
        assert!(lip(0.2).position.distance(skin(0.2, PI, 0.0).position) < 1e-6);
        assert!(lip(0.2).spot.z > 0.999);
        assert!(lip(GAPE).spot.z < 0.001);
        assert!(lip(0.7).spot.z < 0.001);
    }
}
