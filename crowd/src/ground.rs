//! Works out where one can walk, from areas, walls and props.

use glam::{Vec2, vec2};
use pathema_catalog::landscape::less;
use pathema_catalog::{Shape, half_size, rig};
use pathema_protocol::{Area, Ground, Look, Surface, Wall};

use crate::plot::{Plot, bounds_of};

/// A prop that is not furniture is stepped over if it is shorter than this many metres.
const SMALL: f32 = 0.3;
/// A prop whose base is this many metres up is walked under.
const HEADROOM: f32 = 2.0;

/// A barrier that never moves.
#[derive(Clone, Copy)]
pub struct Bar {
    /// The ground that it covers.
    pub plot: Plot,
    /// Whether it bars walkers alone.
    pub is_road: bool,
}

/// In square metres.
pub fn size(area: &Area) -> f32 {
    let [least, most] = bounds_of(area);
    (most - least).element_product()
}

/// Whether a walker may step on an area.
pub fn bears(area: &Area) -> bool {
    area.floor.is_none_or(|floor| floor.surface.bears_walkers())
}

/// The walls, and the roads and ponds less the smaller floors that lie on them.
pub fn bars(areas: &[Area], walls: &[Wall]) -> Vec<Bar> {
    let wall = |wall| Bar { plot: Plot::of_wall(wall), is_road: false };
    let mut bars = Vec::from_iter(walls.iter().map(wall));
    for area in areas.iter().filter(|area| !bears(area) && area.surface() != Some(Surface::Air)) {
        let bridges = areas.iter().filter(|other| bears(other) && size(other) < size(area));
        let pieces = bridges.fold(vec![bounds_of(area)], |pieces, bridge| {
            pieces.into_iter().flat_map(|piece| less(piece, bounds_of(bridge))).collect()
        });
        let is_road = area.floor.is_some_and(|floor| floor.surface == Surface::Road);
        bars.extend(pieces.into_iter().map(|piece| Bar { plot: Plot::upright(piece), is_road }));
    }
    bars
}

/// Half the width and half the length of the ground that a prop or a car covers.
pub fn footprint(look: &Look) -> Vec2 {
    match Shape::of(look) {
        shape if shape.piece().is_some() => half_size(look),
        Shape::Model => vec2(look.width, rig::depth(look)).max(Vec2::splat(0.05)) / 2.0,
        _ => Vec2::splat(look.length / 2.0),
    }
}

/// Whether walkers must go round a prop whose underside is at some height.
pub fn blocks(look: &Look, base: f32) -> bool {
    base < HEADROOM && Shape::of(look).piece().map_or(look.length >= SMALL, |piece| piece.blocks)
}

/// Where a walker can go among the plots of the props that block.
pub fn survey(areas: &[Area], walls: &[Wall], props: impl Iterator<Item = Plot>) -> Ground {
    let fixed = bars(areas, walls).into_iter().map(|bar| bar.plot);
    Ground {
        floors: areas.iter().filter(|area| bears(area)).map(bounds_of).collect(),
        barriers: fixed.chain(props).map(Plot::corners).collect(),
    }
}
