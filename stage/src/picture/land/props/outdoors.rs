//! What is found in a street or a park.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, Vec2, Vec3Swizzles, vec2, vec3};

use super::{BLUE, BRASS, DARK_WOOD, IRON, OWN, RED, STEEL, Size, WHITE, WOOD};
use crate::picture::land::mesh_builder::{MeshBuilder, Paint, SQUARE, polygon, spaced};

pub(super) fn car(builder: &mut MeshBuilder, size: Size) {
    let [x, y, z] = size.to_array();
    let body = [
        [y * 0.14, x * 0.96, z * 0.97, 0.0],
        [y * 0.28, x, z, 0.0],
        [y * 0.5, x, z, 0.0],
        [y * 0.61, x * 0.92, z * 0.93, 0.0],
    ];
    builder.loft(OWN, Vec2::ZERO, &SQUARE, &body);
    let roof = [y * 0.95, x * 0.76, z * 0.34, -z * 0.17];
    let windows = [[y * 0.61, x * 0.9, z * 0.6, -z * 0.12], roof];
    builder.loft(Paint::hex(0x38505f), Vec2::ZERO, &SQUARE, &windows);
    builder.loft(OWN, Vec2::ZERO, &SQUARE, &[roof, [y, x * 0.7, z * 0.3, -z * 0.17]]);
    for corner in SQUARE {
        let radius = y * 0.23;
        let out = Affine3A::from_rotation_z(-FRAC_PI_2 * corner.x);
        let axle = Affine3A::from_translation(vec3(corner.x * x, radius, corner.y * z * 0.62));
        builder.placed(axle * out, |builder| {
            let tyre = [[-0.22, radius], [0.02, radius]];
            builder.turned(Paint::hex(0x222428), Vec2::ZERO, 12, &tyre);
            builder.turned(STEEL, Vec2::ZERO, 12, &[[0.03, radius * 0.55]]);
        });
    }
    for (heading, lamps) in [(0.0, Paint::hex(0xfff4cf)), (PI, Paint::hex(0xe0322c))] {
        builder.facing(Vec2::ZERO, heading, |builder| {
            for across in [[-x * 0.88, -x * 0.5], [x * 0.5, x * 0.88]] {
                builder.panel(lamps.glowing(), across, [y * 0.38, y * 0.48], z + 0.01);
            }
            builder.panel(IRON, [-x * 0.38, x * 0.38], [y * 0.3, y * 0.42], z + 0.01);
        });
    }
}

pub(super) fn stall(builder: &mut MeshBuilder, size: Size) {
    let [x, y, z] = size.to_array();
    let (top, eaves) = (y * 0.4, y * 0.86);
    builder.block(WOOD, Vec2::ZERO, size.xz() - 0.04, [0.0, top - 0.05]);
    builder.block(WHITE, Vec2::ZERO, size.xz(), [top - 0.05, top]);
    builder.panel(OWN, [-x * 0.85, x * 0.85], [top * 0.3, top * 0.75], z - 0.03);
    builder.legs(DARK_WOOD, size.xz() - 0.01, 0.06, eaves);
    for (wares, at) in [BRASS, RED, Paint::hex(0x6fae4c), BLUE].into_iter().zip(spaced(4, x * 0.9))
    {
        builder.block(wares, vec2(at, z * 0.4), size.xz() * vec2(0.17, 0.35), [top, top + 0.1]);
    }
    for heading in [0.0, PI] {
        builder.facing(Vec2::ZERO, heading, |builder| {
            for (stripe, at) in spaced(7, x + 0.1).enumerate() {
                let (paint, half) = ([OWN, WHITE][stripe % 2], (x + 0.1) / 7.0);
                let edge = |across: f32| vec3(at + across, eaves, z + 0.2);
                let mut cloth =
                    [edge(-half), edge(half), vec3(at + half, y, 0.0), vec3(at - half, y, 0.0)];
                builder.face(paint, &cloth);
                cloth.reverse();
                builder.face(paint, &cloth);
                builder.panel(paint, [at - half, at + half], [eaves - 0.13, eaves], z + 0.2);
            }
        });
    }
}

/// Its crown is above the heads of those who pass under it.
pub(in crate::picture::land) fn tree(builder: &mut MeshBuilder, size: Size) {
    let [x, y, _] = size.to_array();
    let trunk = [[0.0, x], [y * 0.08, x * 0.7], [y * 0.5, x * 0.5]];
    builder.turned(Paint::hex(0x6e4c33), Vec2::ZERO, 6, &trunk);
    // Each bough's place on the ground, its height and its radius, in heights of the tree.
    let boughs = [
        (0.0, 0.0, 0.72, 0.28),
        (0.17, 0.08, 0.57, 0.18),
        (-0.15, 0.11, 0.6, 0.17),
        (-0.02, -0.18, 0.58, 0.18),
    ];
    let shades = [1.05, 0.92, 1.0, 0.88].into_iter().take(if builder.is_near { 4 } else { 1 });
    for ((across, along, middle, radius), shade) in boughs.into_iter().zip(shades) {
        let ball = [[-1.0, 0.0], [-0.7, 0.8], [0.0, 1.05], [0.65, 0.78], [1.0, 0.25]];
        let rings = ball.map(|[up, out]| {
            [middle + up * radius, out * radius, out * radius, 0.0].map(|share| share * y)
        });
        builder.facing(vec2(across, along) * y, middle * 20.0, |builder| {
            let outline = polygon(if builder.is_near { 7 } else { 5 });
            builder.loft(Paint::own(shade), Vec2::ZERO, &outline, &rings);
        });
    }
}

pub(in crate::picture::land) fn lamp(builder: &mut MeshBuilder, size: Size) {
    let [x, y, _] = size.to_array();
    builder.turned(OWN, Vec2::ZERO, 6, &[[0.0, x], [y * 0.2, x * 0.45], [y - 0.45, x * 0.35]]);
    let lantern = [[y - 0.45, 0.1], [y - 0.12, 0.2]];
    builder.turned(Paint::hex(0xf6ecc8).lamplit(), Vec2::ZERO, 6, &lantern);
    builder.turned(OWN, Vec2::ZERO, 6, &[[y - 0.12, 0.21], [y, 0.0]]);
}

/// A doorway with a lit sign over it, and a mat that shows from above.
pub(super) fn exit(builder: &mut MeshBuilder, size: Size) {
    let [x, y, _] = size.to_array();
    for side in [-x, x] {
        builder.block(STEEL, vec2(side, 0.0), Vec2::splat(0.035), [0.0, y]);
    }
    builder.block(OWN.glowing(), Vec2::ZERO, vec2(x, 0.07), [y - 0.32, y]);
    builder.patch(Paint::own(0.7), Vec2::ZERO, vec2(x, 0.35), 0.004);
    for heading in [0.0, PI] {
        builder.facing(Vec2::ZERO, heading, |builder| {
            let arrow = [(0.0, 0.28), (0.14, 0.14), (-0.14, 0.14)];
            builder
                .face(WHITE.glowing(), &arrow.map(|(across, down)| vec3(across, y - down, 0.08)));
            builder.panel(WHITE.glowing(), [-0.05, 0.05], [y - 0.14, y - 0.04], 0.08);
        });
    }
}

pub(super) fn newspaper(builder: &mut MeshBuilder, size: Size) {
    let [x, y, z] = size.to_array();
    builder.block(OWN, Vec2::ZERO, size.xz(), [0.0, y]);
    for heading in [0.0, PI].into_iter().take(if builder.is_near { 2 } else { 0 }) {
        builder.facing(Vec2::ZERO, heading, |builder| {
            builder.panel(IRON, [-x * 0.85, x * 0.85], [y * 0.78, y * 0.9], z + 0.003);
            for at in spaced(4, x * 0.9) {
                let column = [at - x * 0.17, at + x * 0.17];
                builder.panel(Paint::own(0.68), column, [y * 0.1, y * 0.7], z + 0.003);
            }
        });
    }
}
