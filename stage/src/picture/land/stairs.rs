//! Stairs and ramps, and the edges of raised floors.

use glam::{Vec2, Vec3Swizzles, vec2};
use pathema_protocol::{Area, Floor, Surface};

use super::mesh_builder::{MeshBuilder, Paint, SQUARE, spaced};
use crate::picture::batch::rgb;

/// The height of a step, in metres.
const RISER: f32 = 0.18;
/// A floor that is higher than this is a storey, with room under it. A lower one is a terrace.
const HEADROOM: f32 = 2.0;
const THICKNESS: f32 = 0.22;

/// Builds what stands under an area's floor, if anything does. Heights are from the floor's level.
pub(super) fn build(builder: &mut MeshBuilder, area: &Area, floor: Floor, corner: Vec2) {
    let (middle, half) = (area.centre().xz() - corner, (area.to - area.from).xz() / 2.0);
    // As a wall's paint, which is never cut down.
    let paint = |shade: f32| Paint {
        colour: (rgb(floor.colour) * shade).extend(1.0),
        spot: glam::vec4(0.0, 0.0, 1e6, 1e6),
    };
    let (rise, height) = (Vec2::from(floor.rise), floor.top() - floor.level);
    let half = if rise.x == 0.0 { half } else { vec2(half.y, half.x) };
    builder.facing(middle, rise.x.atan2(rise.y), |builder| match floor.surface {
        Surface::Stairs => {
            let steps = (height / RISER).round().clamp(1.0, 200.0);
            for (step, z) in spaced(steps as u32, half.y).enumerate() {
                let top = height * (step as f32 + 0.5) / steps;
                builder.block(
                    paint(1.0 - 0.06 * (step % 2) as f32),
                    vec2(0.0, z),
                    vec2(half.x, half.y / steps),
                    [0.0, top],
                );
            }
        }
        Surface::Ramp => {
            let rings = [[0.0, half.x, half.y, 0.0], [height, half.x, 0.0, half.y]];
            builder.loft(paint(1.0), Vec2::ZERO, &SQUARE, &rings);
        }
        _ if floor.level > 0.0 => {
            let depth = if floor.level < HEADROOM { floor.level } else { THICKNESS };
            builder.block(paint(0.7), Vec2::ZERO, half, [-depth, 0.0]);
            // The floor itself is its lid.
            builder.mesh.indices.truncate(builder.mesh.indices.len() - 6);
        }
        _ => {}
    });
}
