//! Works out where one can walk and what one can see past, from areas, walls and props.

use glam::vec2;
use pathema_crowd::Screens;
use pathema_protocol::{Area, Ground, Surface, Wall};

use super::plot::{Bounds, Plot, bounds_of};
use super::thing::{EYE_LEVEL, Thing};

/// A barrier that never moves.
#[derive(Clone, Copy)]
pub(crate) struct Bar {
    /// The ground that it covers.
    pub plot: Plot,
    /// Whether it bars walkers alone.
    pub is_road: bool,
}

/// In square metres.
pub(crate) fn size(area: &Area) -> f32 {
    let [least, most] = bounds_of(area);
    (most - least).element_product()
}

/// Whether a walker may step on an area.
pub(crate) fn bears(area: &Area) -> bool {
    area.floor.is_none_or(|floor| floor.surface.bears_walkers())
}

/// The walls, and the roads and ponds less the smaller floors that lie on them.
pub(crate) fn bars(areas: &[Area], walls: &[Wall]) -> Vec<Bar> {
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

/// Where a walker can go among some props that stand.
pub(crate) fn ground<'a>(
    areas: &[Area],
    walls: &[Wall],
    props: impl Iterator<Item = &'a Thing>,
) -> Ground {
    let fixed = bars(areas, walls).into_iter().map(|bar| bar.plot);
    let barriers = fixed.chain(props.filter(|prop| prop.blocks()).map(Thing::plot));
    Ground {
        floors: areas.iter().filter(|area| bears(area)).map(bounds_of).collect(),
        barriers: barriers.map(Plot::corners).collect(),
    }
}

/// What cannot be seen through.
pub(crate) fn screens<'a>(walls: &[Wall], props: impl Iterator<Item = &'a Thing>) -> Screens {
    // Both faces, so that a prop that is pushed into a wall is not seen from the other side.
    let faces =
        walls.iter().filter(|wall| !wall.clear && wall.height >= EYE_LEVEL).flat_map(|wall| {
            let [a, b, c, d] = Plot::of_wall(wall).corners();
            [[a, b], [c, d]]
        });
    // Its diagonals hide all that a prop does. They stop short, to leave its own corners in sight.
    let diagonals = props.filter(|prop| prop.screens()).flat_map(|prop| {
        let [a, b, c, d] = prop.plot().grown(-0.02).corners();
        [[a, c], [b, d]]
    });
    Screens::new(faces.chain(diagonals))
}
