//! The fittings of a house, and what is eaten and drunk from.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3Swizzles, vec2, vec3};

use super::{IRON, OWN, STEEL, Size, WHITE};
use crate::picture::land::mesh_builder::{MeshBuilder, Paint, SQUARE, spaced};

/// It has no sides, so that whoever is in it can be seen.
pub(super) fn shower(builder: &mut MeshBuilder, size: Size) {
    builder.block(OWN, Vec2::ZERO, size.xz(), [0.0, 0.05]);
    builder.patch(Paint::hex(0x9fd0e4), Vec2::ZERO, size.xz() * 0.85, 0.058);
    builder.block(STEEL, vec2(0.0, 0.04 - size.z), Vec2::splat(0.02), [0.05, size.y]);
    let arm = vec2(0.015, size.z * 0.4);
    builder.block(STEEL, vec2(0.0, -size.z * 0.55), arm, [size.y - 0.03, size.y]);
    let head = [[size.y - 0.1, 0.13], [size.y - 0.03, 0.03]];
    builder.turned(STEEL, vec2(0.0, -size.z * 0.2), 8, &head);
    builder.block(STEEL, vec2(0.0, 0.06 - size.z), vec2(0.12, 0.03), [1.0, 1.06]);
}

pub(super) fn stove(builder: &mut MeshBuilder, size: Size) {
    let [x, y, z] = size.to_array();
    builder.block(OWN, Vec2::ZERO, size.xz(), [0.0, y]);
    builder.panel(IRON, [-x * 0.75, x * 0.75], [y * 0.2, y * 0.65], z + 0.006);
    builder.block(STEEL, vec2(0.0, z + 0.02), vec2(x * 0.75, 0.012), [y * 0.7, y * 0.73]);
    for corner in SQUARE {
        builder.turned(IRON, corner * size.xz() * 0.48, 8, &[[y + 0.008, x.min(z) * 0.34]]);
    }
    if builder.is_near {
        let pan = [[y, 0.09], [y + 0.11, 0.1], [y + 0.14, 0.0]];
        builder.turned(Paint::hex(0xc8553d), size.xz() * -0.48, 8, &pan);
        for at in spaced(4, x * 0.8) {
            builder.panel(IRON, [at - 0.02, at + 0.02], [y * 0.84, y * 0.89], z + 0.006);
        }
    }
}

pub(super) fn fridge(builder: &mut MeshBuilder, size: Size) {
    let [x, y, z] = size.to_array();
    builder.block(OWN, Vec2::ZERO, size.xz(), [0.0, y]);
    builder.panel(Paint::own(0.5), [-x, x], [y * 0.655, y * 0.665], z + 0.006);
    for heights in [[y * 0.42, y * 0.62], [y * 0.7, y * 0.82]] {
        builder.block(STEEL, vec2(x * 0.72, z + 0.015), Vec2::splat(0.015), heights);
    }
}

pub(super) fn plant(builder: &mut MeshBuilder, size: Size) {
    let (radius, rim) = (size.x.min(size.z), size.y * 0.3);
    let pot = [[0.0, radius * 0.55], [rim, radius * 0.8]];
    builder.turned(Paint::hex(0xbd6b45), Vec2::ZERO, 8, &pot);
    builder.turned(Paint::hex(0x4a3426), Vec2::ZERO, 8, &[[rim + 0.008, radius * 0.66]]);
    let leaves = if builder.is_near { 11 } else { 5 };
    for leaf in 0..leaves {
        // The inner leaves stand tallest.
        let out = (leaf as f32 + 1.0) / leaves as f32;
        let tip = vec3(0.0, size.y * (1.0 - 0.4 * out), radius * (0.3 + 1.2 * out));
        let belly = vec3(0.0, tip.y * 0.85, tip.z * 0.4);
        let side = vec3(radius * 0.36, 0.0, 0.0);
        let mut blade = [vec3(0.0, rim, 0.0), belly + side, tip, belly - side];
        builder.facing(Vec2::ZERO, TAU * 0.382 * leaf as f32, |builder| {
            builder.face(Paint::own(0.85 + 0.3 * out), &blade);
            blade.reverse();
            builder.face(Paint::own(1.15 - 0.2 * out), &blade);
        });
    }
}

pub(super) fn glass(builder: &mut MeshBuilder, size: Size) {
    builder.turned(OWN, Vec2::ZERO, 6, &[[0.0, size.x * 0.8], [size.y * 0.8, size.x]]);
    builder.turned(WHITE, Vec2::ZERO, 6, &[[size.y * 0.8, size.x], [size.y, size.x * 1.05]]);
}

pub(super) fn plate(builder: &mut MeshBuilder, size: Size) {
    let [x, y, _] = size.to_array();
    builder.turned(Paint::hex(0xffffff), Vec2::ZERO, 10, &[[0.0, x * 0.7], [y * 0.35, x]]);
    builder.turned(OWN, vec2(x * 0.2, 0.0), 6, &[[y * 0.35, x * 0.52], [y, x * 0.3]]);
    let greens = [[y * 0.35, x * 0.3], [y * 0.9, x * 0.15]];
    builder.turned(Paint::hex(0x5da145), vec2(-x * 0.45, x * 0.15), 5, &greens);
}
