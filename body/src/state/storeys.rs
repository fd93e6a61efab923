//! Each level of a set is a lot of its own, with the same areas, of which it can use only some. Stairs are on two.

use glam::{Vec2, vec2};
use pathema_crowd::plot::bounds_of;
use pathema_protocol::{Area, Floor, Surface, Wall};

/// A floor that is less than this many metres overhead is in the way.
const HEADROOM: f32 = 2.0;

/// The levels of a set's floors, lowest first. The ground is always one.
pub(crate) fn levels(areas: &[Area]) -> Vec<f32> {
    let floors = areas.iter().filter_map(|it| it.floor).filter(|it| !it.surface.is_sloped());
    let mut levels = Vec::from_iter(floors.map(|it| it.level).chain([0.0]));
    levels.sort_by(f32::total_cmp);
    levels.dedup();
    levels
}

/// Whether two heights are of one level.
pub(crate) fn is_level(one: f32, other: f32) -> bool {
    (one - other).abs() < 1e-3
}

/// The areas and the walls as they are for those on one level.
pub(crate) fn storey(areas: &[Area], walls: &[Wall], level: f32) -> (Vec<Area>, Vec<Wall>) {
    let mut walls = Vec::from_iter(walls.iter().filter(|it| is_level(it.level, level)).cloned());
    let mut areas = areas.to_vec();
    for area in &mut areas {
        let floor = area.floor.unwrap_or(Floor::new(Surface::Air, [0; 3]));
        let is_head = is_level(floor.top(), level);
        if !is_head && !is_level(floor.level, level) {
            let is_in_the_way =
                area.floor.is_some() && (level..level + HEADROOM).contains(&floor.level);
            let surface = if is_in_the_way && floor.surface != Surface::Air {
                Surface::Pond
            } else {
                Surface::Air
            };
            area.floor = Some(Floor::new(surface, floor.colour));
        } else if floor.surface.is_sloped() {
            // It is open only at the end that is on this level.
            let [least, most] = bounds_of(area);
            let open =
                Vec2::from(floor.rise).normalize_or_zero() * if is_head { 1.0 } else { -1.0 };
            let corners = [least, vec2(most.x, least.y), most, vec2(least.x, most.y), least];
            let sides = corners.array_windows().filter(|[a, b]| (*b - *a).perp().dot(open) > -1e-3);
            walls.extend(sides.map(|&[from, to]| Wall { from, to, level, ..Wall::UNSEEN }));
        }
    }
    (areas, walls)
}
