//! Works out where one can walk, from areas, walls and props.

use glam::{Vec2, vec2};
use pathema_catalog::{Shape, half_size};
use pathema_protocol::{Area, Ground, Look, Surface, Wall};

use crate::plot::{Bounds, Plot, bounds_of};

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
    for area in areas.iter().filter(|area| !bears(area)) {
        let bridges = areas.iter().filter(|other| bears(other) && size(other) < size(area));
        let pieces = bridges.fold(vec![bounds_of(area)], |pieces, bridge| {
            pieces.into_iter().flat_map(|piece| less(piece, bounds_of(bridge))).collect()
        });
        let is_road = area.floor.is_some_and(|floor| floor.surface == Surface::Road);
        bars.extend(pieces.into_iter().map(|piece| Bar { plot: Plot::upright(piece), is_road }));
    }
    bars
}

/// What is left of one rectangle when another is cut out of it.
fn less([least, most]: Bounds, hole: Bounds) -> Vec<Bounds> {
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

/// Half the width and half the length of the ground that a prop or a car covers.
pub fn footprint(look: &Look) -> Vec2 {
    if Shape::of(look).piece().is_some() { half_size(look) } else { Vec2::splat(look.length / 2.0) }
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
