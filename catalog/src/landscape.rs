//! Where scenery stands on land, for the checker and the stage alike.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3Swizzles, vec2};
use pathema_protocol::{Area, Dice, Scenery, SceneryKind, Surface};

/// The least and the greatest corner of a rectangle on the ground.
pub type Bounds = [Vec2; 2];

/// How many places are tried for each piece.
const TRIES: u32 = 8;

/// One piece of a scattering.
pub struct Planted {
    /// Its x and its z.
    pub at: Vec2,
    /// The way that it faces.
    pub heading: f32,
    /// Its height or its length, in metres.
    pub size: f32,
    /// From 0 to 1, for whatever else is to differ.
    pub variety: f32,
}

/// The pieces of the scattering at a position among a play's. They keep off every floor but grass and bare ground, and
/// are the same whatever the seed. One alone is placed exactly.
pub fn scatter(scenery: &Scenery, position: usize, areas: &[Area]) -> Vec<Planted> {
    let &Scenery { count, size, spread, beyond, heading, .. } = scenery;
    if count == 1 {
        return vec![Planted { at: scenery.at.xz(), heading, size, variety: 0.5 }];
    }
    let is_open = |surface| {
        matches!(surface, Surface::Grass | Surface::Air)
            || surface == Surface::Water && scenery.kind == SceneryKind::Seagrass
    };
    let paved = Vec::from_iter(
        areas.iter().filter(|it| it.floor.is_some_and(|floor| !is_open(floor.surface))),
    );
    let mut dice = Dice::new(0, "scenery", &position.to_string());
    let mut piece = || {
        let out = dice.between(beyond.min(spread).powi(2), spread * spread).sqrt();
        Planted {
            at: scenery.at.xz() + Vec2::from_angle(dice.between(0.0, TAU)) * out,
            heading: dice.between(0.0, TAU),
            size: size * dice.between(0.7, 1.3),
            variety: dice.between(0.0, 1.0),
        }
    };
    let is_free =
        |it: &Planted| !paved.iter().any(|area| it.at.clamp(area.from.xz(), area.to.xz()) == it.at);
    (0..count * TRIES).map(|_| piece()).filter(is_free).take(count as usize).collect()
}

/// The height of the hills at a point. They rise from the edge of the rectangle that holds the set.
pub fn hill_height(hills: &Scenery, [least, most]: Bounds, at: Vec2) -> f32 {
    let out = (at.distance(at.clamp(least, most)) / hills.spread).min(1.0);
    let wave = at / hills.spread;
    let rolling = (wave.x * 1.7 + (wave.y * 1.1).sin() * 1.4).sin()
        * (wave.y * 1.9 + (wave.x * 0.8).cos()).cos();
    hills.size * out * out * (3.0 - 2.0 * out) * (0.62 + 0.38 * rolling)
}

/// What is left of one rectangle when another is cut out of it.
pub fn less([least, most]: Bounds, hole: Bounds) -> Vec<Bounds> {
    let (low, high) = (hole[0].max(least), hole[1].min(most));
    if low.cmpge(high).any() {
        return vec![[least, most]];
    }
    let pieces = [
        [least, vec2(low.x, most.y)],
        [vec2(high.x, least.y), most],
        [vec2(low.x, least.y), vec2(high.x, low.y)],
        [vec2(low.x, high.y), vec2(high.x, most.y)],
    ];
    pieces.into_iter().filter(|[least, most]| least.cmplt(*most).all()).collect()
}
