//! What people gather at.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3Swizzles, vec2, vec3};

use super::{BLUE, BRASS, DARK_WOOD, IRON, OWN, RED, STEEL, Size, WHITE};
use crate::picture::land::mesh_builder::{MeshBuilder, Paint, ROUNDED, SQUARE, spaced};

pub(super) fn table(builder: &mut MeshBuilder, size: Size) {
    builder.block(OWN, Vec2::ZERO, size.xz(), [size.y - 0.07, size.y]);
    if builder.is_near {
        builder.legs(DARK_WOOD, size.xz() * 0.9, 0.06, size.y - 0.07);
    } else {
        builder.block(DARK_WOOD, Vec2::ZERO, size.xz() * 0.4, [0.0, size.y - 0.07]);
    }
}

/// A table with a rim round a cloth. Gives the height at which things lie on the cloth.
fn baize(builder: &mut MeshBuilder, size: Size) -> f32 {
    // The corners are cut by the same length however long the table is.
    let outline = |half: Vec2| {
        ROUNDED.map(|corner| corner.signum() * (half - (1.0 - corner.abs()) * half.min_element()))
    };
    builder.block(IRON, Vec2::ZERO, size.xz() * vec2(0.7, 0.45), [0.0, size.y - 0.12]);
    let rim = [size.y - 0.12, size.y - 0.012].map(|y| [y, 1.0, 1.0, 0.0]);
    builder.loft(DARK_WOOD, Vec2::ZERO, &outline(size.xz()), &rim);
    builder.loft(OWN, Vec2::ZERO, &outline(size.xz() - size.z * 0.16), &[[size.y, 1.0, 1.0, 0.0]]);
    size.y + 0.008
}

fn chips(builder: &mut MeshBuilder, at: Vec2, y: f32, number: usize) {
    let height = 0.03 + 0.02 * (number * 2 % 3) as f32;
    let paint = [RED, WHITE, BLUE, BRASS][number % 4];
    builder.turned(paint, at, 5, &[[y, 0.035], [y + height, 0.035]]);
}

pub(super) fn cards(builder: &mut MeshBuilder, size: Size) {
    let y = baize(builder, size);
    builder.patch(IRON, vec2(0.0, -size.z * 0.6), size.xz() * vec2(0.22, 0.15), y);
    for (number, x) in spaced(5, size.x * 0.85).enumerate() {
        builder.facing(vec2(x, size.z * 0.35), x * 0.25, |builder| {
            builder.patch(WHITE, Vec2::ZERO, vec2(0.045, 0.065), y);
            if builder.is_near {
                builder.patch(WHITE, vec2(0.105, -0.02), vec2(0.045, 0.065), y);
                chips(builder, vec2(-0.11, 0.12), y, number);
                chips(builder, vec2(x * -0.8, -size.z * 0.95), y, number + 1);
            }
        });
    }
}

pub(super) fn roulette(builder: &mut MeshBuilder, size: Size) {
    let y = baize(builder, size);
    let radius = size.x.min(size.z) * 0.72;
    let hub = vec2(radius * 1.35 - size.x, 0.0);
    builder.turned(DARK_WOOD, hub, 16, &[[size.y, radius], [y + 0.05, radius]]);
    let pockets = if builder.is_near { 18 } else { 6 };
    for pocket in 0..pockets {
        let rim = |step: u32| {
            let at =
                hub + Vec2::from((TAU * step as f32 / pockets as f32).sin_cos()) * radius * 0.82;
            vec3(at.x, y + 0.06, at.y)
        };
        let paint = if pocket % 2 == 0 { RED } else { IRON };
        builder.face(paint, &[vec3(hub.x, y + 0.06, hub.y), rim(pocket), rim(pocket + 1)]);
    }
    builder.turned(BRASS, hub, 8, &[[y + 0.06, radius * 0.45], [y + 0.1, 0.02], [y + 0.18, 0.02]]);
    let middle = vec2(radius * 1.1, 0.0);
    let half = vec2((size.x - radius * 1.1) * 0.78, size.z * 0.45);
    let (columns, rows) = if builder.is_near { (8, 3) } else { (4, 1) };
    for (column, x) in spaced(columns, half.x).enumerate() {
        for (row, z) in spaced(rows, half.y).enumerate() {
            let cell = half / vec2(columns as f32, rows as f32) * 0.84;
            builder.patch([RED, IRON][(column + row) % 2], middle + vec2(x, z), cell, y);
        }
        if builder.is_near && column % 2 == 1 {
            chips(builder, middle + vec2(x, size.z * 0.62), y, column / 2);
        }
    }
}

pub(super) fn slot_machine(builder: &mut MeshBuilder, size: Size) {
    let [x, y, z] = size.to_array();
    let cabinet = [
        [0.0, x, z, 0.0],
        [y * 0.46, x, z, 0.0],
        [y * 0.52, x, z * 0.6, -z * 0.4],
        [y * 0.86, x, z * 0.6, -z * 0.4],
    ];
    builder.loft(OWN, Vec2::ZERO, &SQUARE, &cabinet);
    let crown = [[y * 0.86, x * 0.94, z * 0.55, 0.0], [y, x * 0.7, z * 0.45, 0.0]];
    builder.loft(Paint::hex(0xffd35e).glowing(), vec2(0.0, -z * 0.4), &SQUARE, &crown);
    builder.panel(IRON, [-x * 0.88, x * 0.88], [y * 0.56, y * 0.82], z * 0.2 + 0.006);
    for (at, symbol) in spaced(3, x * 0.8).zip([RED, BRASS, RED]) {
        let reel = [at - x * 0.22, at + x * 0.22];
        builder.panel(WHITE.glowing(), reel, [y * 0.6, y * 0.78], z * 0.2 + 0.012);
        if builder.is_near {
            let across = [at - x * 0.12, at + x * 0.12];
            builder.panel(symbol.glowing(), across, [y * 0.66, y * 0.72], z * 0.2 + 0.018);
        }
    }
    if builder.is_near {
        builder.panel(STEEL, [-x * 0.6, x * 0.6], [y * 0.25, y * 0.33], z + 0.006);
        builder.block(STEEL, vec2(-x - 0.025, 0.0), Vec2::splat(0.012), [y * 0.45, y * 0.7]);
        builder.block(RED, vec2(-x - 0.025, 0.0), Vec2::splat(0.03), [y * 0.7, y * 0.7 + 0.06]);
    }
}

pub(super) fn counter(builder: &mut MeshBuilder, size: Size) {
    let body = size.xz() * vec2(0.99, 0.75);
    builder.block(OWN, vec2(0.0, -size.z * 0.15), body, [0.0, size.y - 0.06]);
    builder.block(Paint::hex(0xe4d9c4), Vec2::ZERO, size.xz(), [size.y - 0.06, size.y]);
    if !builder.is_near {
        return;
    }
    builder.block(BRASS, vec2(0.0, size.z * 0.8), vec2(size.x * 0.97, 0.015), [0.14, 0.17]);
    let bays = ((size.x / 0.4) as u32).clamp(1, 40);
    for x in spaced(bays, size.x * 0.98) {
        let half = size.x / bays as f32 * 0.8;
        let heights = [size.y * 0.25, size.y * 0.82];
        builder.panel(Paint::own(0.76), [x - half, x + half], heights, size.z * 0.6 + 0.006);
    }
    // A short counter is a kitchen's or a desk, and has no bottles.
    let bottles: &[u32] =
        if size.x > 1.4 { &[0x3f8a54, 0xc98a2e, 0x8a2a3c, 0x7fb6c9] } else { &[] };
    for (&colour, x) in bottles.iter().zip(spaced(4, 0.28)) {
        let profile = [[0.0, 0.04], [0.17, 0.04], [0.22, 0.015], [0.3, 0.015]];
        let at = vec2(x + size.x - 0.45, -size.z * 0.55);
        builder.turned(Paint::hex(colour), at, 5, &profile.map(|[y, radius]| [size.y + y, radius]));
    }
}

pub(super) fn platform(builder: &mut MeshBuilder, size: Size) {
    builder.block(DARK_WOOD, Vec2::ZERO, size.xz(), [0.0, size.y - 0.01]);
    let boards = ((size.x / 0.2) as u32).clamp(1, 60);
    for (number, x) in spaced(boards, size.x - 0.06).enumerate() {
        let half = (size.xz() - 0.06) / vec2(boards as f32, 1.0);
        builder.patch(Paint::own([1.0, 0.92, 1.06][number % 3]), vec2(x, 0.0), half, size.y);
    }
    for x in spaced(boards.div_ceil(2), size.x) {
        let (at, half) = (vec2(x, size.z - 0.06), Vec2::splat(0.05));
        builder.block(Paint::hex(0xffe9a8).glowing(), at, half, [size.y, size.y + 0.06]);
    }
}
