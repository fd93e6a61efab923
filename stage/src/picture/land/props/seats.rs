//! What is sat on or lain on.

use glam::{Vec2, Vec3Swizzles, vec2, vec3};

use super::{BRASS, DARK_WOOD, IRON, OWN, RED, Size, WHITE, WOOD};
use crate::picture::land::mesh_builder::{MeshBuilder, Paint, ROUNDED, SQUARE, polygon, spaced};

/// The height of every seat, whatever its piece's: `SEAT` in `person.wgsl`.
pub(super) const SEAT: f32 = 0.46;
/// The height of every mattress: `BED` in `person.wgsl`.
const BED: f32 = 0.5;

pub(super) fn stool(builder: &mut MeshBuilder, size: Size) {
    cushioned(builder, size.x, OWN);
}

/// The stool that comes with a seat at a counter.
pub(super) fn bar_stool(builder: &mut MeshBuilder) {
    cushioned(builder, 0.2, RED);
}

fn cushioned(builder: &mut MeshBuilder, radius: f32, cushion: Paint) {
    if builder.is_near {
        let stem = [[0.0, radius * 0.8], [0.04, 0.03], [SEAT - 0.08, 0.03]];
        builder.turned(BRASS, Vec2::ZERO, 6, &stem);
    }
    let thickness = if builder.is_near { 0.08 } else { 0.2 };
    builder.turned(cushion, Vec2::ZERO, 10, &[[SEAT - thickness, radius], [SEAT, radius * 0.94]]);
}

pub(super) fn chair(builder: &mut MeshBuilder, size: Size) {
    backed(builder, size, OWN);
}

/// The chair that comes with a seat at a table.
pub(super) fn dining_chair(builder: &mut MeshBuilder) {
    backed(builder, vec3(0.22, 0.9, 0.24), WOOD);
}

fn backed(builder: &mut MeshBuilder, size: Size, paint: Paint) {
    let back = vec2(0.0, 0.02 - size.z);
    let top = size.y.max(SEAT + 0.2);
    if builder.is_near {
        builder.legs(DARK_WOOD, size.xz() - 0.01, 0.04, SEAT - 0.05);
    }
    let thickness = if builder.is_near { 0.05 } else { 0.15 };
    builder.block(paint, Vec2::ZERO, size.xz(), [SEAT - thickness, SEAT]);
    builder.loft(paint, back, &SQUARE, &[[SEAT, size.x, 0.02, 0.0], [top, size.x, 0.015, -0.05]]);
}

pub(super) fn bench(builder: &mut MeshBuilder, size: Size) {
    let slats = if builder.is_near { 3 } else { 1 };
    let top = size.y.max(SEAT + 0.25);
    for z in spaced(slats, size.z - 0.03) {
        let half = vec2(size.x, (size.z - 0.03) / slats as f32 - 0.01);
        builder.block(OWN, vec2(0.0, z + 0.03), half, [SEAT - 0.04, SEAT]);
    }
    let rise = (top - SEAT - 0.06) / 2.0;
    for y in [SEAT + 0.08, SEAT + 0.08 + rise] {
        builder.block(OWN, vec2(0.0, 0.04 - size.z), vec2(size.x, 0.02), [y, y + rise - 0.03]);
    }
    for x in [0.15 - size.x, size.x - 0.15] {
        builder.block(IRON, vec2(x, 0.0), vec2(0.025, size.z - 0.04), [0.0, SEAT - 0.04]);
        builder.block(IRON, vec2(x, -size.z), vec2(0.025, 0.02), [0.0, top]);
    }
}

pub(super) fn sofa(builder: &mut MeshBuilder, size: Size) {
    let padded = |builder: &mut MeshBuilder, paint, at, half: Vec2, [low, high]: [f32; 2]| {
        let rings = [
            [low, half.x, half.y, 0.0],
            [high - 0.04, half.x, half.y, 0.0],
            [high, half.x - 0.03, half.y - 0.03, 0.0],
        ];
        builder.loft(paint, at, &SQUARE, &rings);
    };
    builder.block(Paint::own(0.75), Vec2::ZERO, size.xz() - 0.02, [0.0, 0.3]);
    let cushions = ((size.x / 0.3) as u32).clamp(1, 12);
    let half = vec2((size.x - 0.12) / cushions as f32, size.z - 0.08);
    for x in spaced(cushions, size.x - 0.12) {
        padded(builder, Paint::own(1.12), vec2(x, 0.06), half, [0.3, SEAT]);
    }
    let back = vec2(size.x - 0.01, 0.09);
    padded(builder, OWN, vec2(0.0, 0.09 - size.z), back, [0.1, size.y.max(0.65)]);
    for x in [0.06 - size.x, size.x - 0.06] {
        padded(builder, OWN, vec2(x, 0.01), vec2(0.07, size.z - 0.01), [0.05, 0.6]);
    }
}

pub(super) fn bed(builder: &mut MeshBuilder, size: Size) {
    builder.block(WOOD, Vec2::ZERO, size.xz(), [0.0, 0.28]);
    builder.block(WOOD, vec2(0.0, 0.02 - size.z), vec2(size.x, 0.03), [0.28, 0.85]);
    builder.block(WHITE, Vec2::ZERO, size.xz() - 0.03, [0.28, BED - 0.03]);
    builder.block(OWN, vec2(0.0, size.z * 0.3), size.xz() * vec2(1.0, 0.7) - 0.01, [0.24, BED]);
    let fold = vec2(0.0, -size.z * 0.36);
    builder.block(Paint::own(1.25), fold, vec2(size.x, 0.08), [0.3, BED + 0.015]);
    for x in spaced(((size.x / 0.32) as u32).clamp(1, 6), size.x) {
        let rings = [[BED - 0.03, 0.27, 0.17, 0.0], [BED + 0.05, 0.22, 0.13, 0.0]];
        builder.loft(Paint::hex(0xfffdf6), vec2(x, 0.25 - size.z), &ROUNDED, &rings);
    }
}

pub(super) fn toilet(builder: &mut MeshBuilder, size: Size) {
    let outline = polygon(8);
    let at = vec2(0.0, 0.07);
    let long = size.z - 0.07;
    let bowl = [
        [0.0, size.x * 0.6, long * 0.7, -0.04],
        [0.2, size.x * 0.6, long * 0.7, -0.04],
        [0.38, size.x, long, 0.0],
        [SEAT - 0.02, size.x, long, 0.0],
    ];
    builder.loft(OWN, at, &outline, &bowl);
    let water = [[SEAT - 0.01, size.x * 0.6, long * 0.62, 0.0]];
    builder.loft(Paint::hex(0x8fc3d8), at, &outline, &water);
    builder.block(OWN, vec2(0.0, 0.07 - size.z), vec2(size.x, 0.07), [0.3, size.y.max(0.6)]);
}
