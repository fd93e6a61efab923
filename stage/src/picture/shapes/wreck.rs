//! A wrecked aeroplane, and the wing that it lost. `figure.wgsl` paints the windows and the rust.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, Vec4, vec3, vec4};

use crate::picture::mesh::{Mesh, Vertex, ease};

/// The fuselage's sections, from the nose back.
const FUSELAGE: [[f32; 4]; 12] = [
    [0.5, -0.012, -0.012, 0.0],
    [0.492, 0.003, -0.027, 0.016],
    [0.465, 0.018, -0.043, 0.033],
    [0.428, 0.027, -0.054, 0.046], // the foot of the windscreen
    [0.398, 0.053, -0.059, 0.053],
    [0.34, 0.066, -0.064, 0.059],
    [0.2, 0.069, -0.067, 0.062],
    [0.0, 0.067, -0.065, 0.061],
    [-0.2, 0.056, -0.047, 0.048],
    [-0.38, 0.04, -0.012, 0.025],
    [-0.47, 0.03, 0.009, 0.01],
    [-0.485, 0.02, 0.02, 0.0],
];

/// The left wing's sections.
const WING: [[f32; 4]; 6] = [
    [0.0, 0.205, 0.005, 0.017],
    [0.16, 0.2, 0.01, 0.016],
    [0.36, 0.16, 0.025, 0.011],
    [0.55, 0.118, 0.04, 0.006],
    [0.6, 0.098, 0.052, 0.003],
    [0.612, 0.075, 0.073, 0.0],
];

/// The sections of what is left of the right wing.
const STUMP: [[f32; 4]; 4] = [
    [0.0, 0.205, 0.005, 0.017],
    [0.1, 0.2, 0.02, 0.016],
    [0.185, 0.19, 0.045, 0.015],
    [0.186, 0.19, 0.045, 0.0],
];

/// The fin's sections.
const FIN: [[f32; 4]; 5] = [
    [0.03, -0.3, -0.485, 0.007],
    [0.07, -0.365, -0.492, 0.007],
    [0.14, -0.402, -0.492, 0.005],
    [0.195, -0.425, -0.48, 0.003],
    [0.207, -0.452, -0.456, 0.0],
];

/// The sections of half of the tailplane.
const TAILPLANE: [[f32; 4]; 4] = [
    [0.0, -0.38, -0.485, 0.006],
    [0.1, -0.405, -0.485, 0.005],
    [0.175, -0.43, -0.478, 0.003],
    [0.19, -0.455, -0.458, 0.0],
];

/// An engine's sections, which begin inside its cowling and turn back over the lip.
const ENGINE: [[f32; 4]; 7] = [
    [0.23, 0.0, 0.0, 0.0],
    [0.232, 0.021, -0.021, 0.021],
    [0.252, 0.024, -0.024, 0.024],
    [0.246, 0.032, -0.032, 0.032],
    [0.2, 0.034, -0.034, 0.034],
    [0.13, 0.025, -0.028, 0.026],
    [0.06, 0.0, 0.0, 0.0],
];

/// The sections of a propeller's hub.
const HUB: [[f32; 4]; 3] =
    [[0.276, 0.0, 0.0, 0.0], [0.268, 0.007, -0.007, 0.007], [0.23, 0.009, -0.009, 0.009]];

/// The sections of a propeller's blade.
const BLADE: [[f32; 4]; 4] = [
    [0.0, 0.003, -0.003, 0.003],
    [0.035, 0.009, -0.009, 0.002],
    [0.07, 0.007, -0.007, 0.0015],
    [0.082, 0.0, 0.0, 0.0],
];

/// The lost wing's sections, from where it tore.
const LOST_WING: [[f32; 4]; 7] = [
    [-0.44, 0.15, -0.13, 0.0],
    [-0.439, 0.15, -0.13, 0.024],
    [-0.3, 0.145, -0.135, 0.024],
    [0.05, 0.105, -0.105, 0.018],
    [0.4, 0.058, -0.066, 0.01],
    [0.48, 0.032, -0.042, 0.005],
    [0.5, -0.003, -0.007, 0.0],
];

/// The sections of a spar that sticks out of it.
const SPAR: [[f32; 4]; 3] =
    [[-0.4, 0.008, -0.008, 0.006], [-0.49, 0.007, -0.007, 0.005], [-0.5, 0.0, 0.0, 0.0]];

/// The red of the livery.
const LIVERY: Vec3 = vec3(0.62, 0.2, 0.16);

/// The colour of a torn edge.
const TORN: Vec3 = vec3(0.2, 0.12, 0.08);

/// The colour of bare steel.
const STEEL: Vec4 = vec4(0.15, 0.16, 0.17, 0.9);

/// A twin-engined airliner with no right wing.
pub fn plane() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.tube(&FUSELAGE, (44, 20), |point| Vertex::at(point).marked(Vec4::X));
    mesh.fin(&WING, (15, 12), |point| Vertex::at(point + Vec3::Y * (0.05 * point.x - 0.042)));
    mesh.fin(&STUMP, (9, 20), |point| {
        let torn = ease(0.145, 0.185, point.x);
        let x = point.x + 0.014 * (point.z * 170.0).sin() * torn;
        Vertex::at(vec3(-x, point.y - 0.042, point.z)).coloured(TORN.extend(torn))
    });
    mesh.fin(&FIN, (12, 10), |point| {
        let painted = LIVERY.extend(0.7 * ease(0.12, 0.13, point.x));
        Vertex::at(vec3(point.y, point.x, point.z)).coloured(painted)
    });
    for side in [1.0, -1.0] {
        let place = |point: Vec3| Vertex::at(vec3(point.x * side, point.y + 0.022, point.z));
        mesh.fin(&TAILPLANE, (6, 8), place);
        add_engine(&mut mesh, side);
    }
    mesh
}

/// Adds the left engine for a `side` of 1, or the right for -1.
fn add_engine(mesh: &mut Mesh, side: f32) {
    let axis = vec3(0.145 * side, -0.026, 0.0);
    mesh.tube(&ENGINE, (12, 14), |point| {
        let within = point.z > 0.22 && point.truncate().length() < 0.0235;
        Vertex::at(axis + point).coloured(if within { STEEL } else { Vec4::ZERO })
    });
    mesh.tube(&HUB, (4, 8), |point| Vertex::at(axis + point));
    // The blades were turning when they met the water, and each is curled back by its own amount.
    for (blade, curl) in [(0.0, 1.0), (1.0, 7.0), (2.0, 4.0)] {
        let turn = Quat::from_rotation_z(1.4 + 0.35 * side + blade * TAU / 3.0);
        mesh.fin(&BLADE, (6, 6), |point| {
            let z = 0.262 + point.y + 0.4 * point.z - (curl + side) * point.x * point.x;
            Vertex::at(axis + turn * vec3(point.x, point.z, z)).coloured(STEEL)
        });
    }
}

/// The lost wing, lying aslant, with its span along z.
pub fn wing() -> Mesh {
    let mut mesh = Mesh::default();
    let aslant = |point: Vec3| Vertex::at(Quat::from_rotation_z(0.22) * point);
    mesh.fin(&LOST_WING, (30, 24), |point| {
        let (torn, tip) = (ease(-0.36, -0.44, point.x), ease(0.33, 0.35, point.x));
        let z = point.x + 0.03 * (point.z * 75.0).sin() * torn;
        let colour = if point.x > 0.0 { LIVERY.extend(0.7 * tip) } else { TORN.extend(torn) };
        aslant(vec3(point.z, point.y + 0.06 * (point.x + 0.1), z)).coloured(colour)
    });
    for x in [-0.07, 0.02, 0.1] {
        mesh.tube(&SPAR, (2, 6), |point| aslant(point + vec3(x, -0.02, 0.0)).coloured(STEEL));
    }
    mesh
}
