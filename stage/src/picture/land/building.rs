//! The floors and the walls of the programme's set, or of one site.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};
use pathema_catalog::landscape::less;
use pathema_protocol::{Area, Surface, Wall};

use super::draw_list::{Decal, DrawList, Slab};
use super::mesh_builder::{MeshBuilder, Paint, spaced};
use crate::picture::batch::{Batches, instance, rgb};
use crate::picture::gpu::{Buffers, Gpu};
use crate::picture::scene::Scene;
use crate::picture::technique::Technique;

/// The height to which a tall wall is cut down: `CUT` in `land.wgsl`.
const CUT: f32 = 0.85;
/// A wall that is no taller than this hides no one, and stands whole.
const LOW: f32 = 1.4;
/// The colours of areas that have no floor, by their layer.
const BARE: [Vec3; 2] = [vec3(0.8, 0.79, 0.75), vec3(0.7, 0.73, 0.74)];

/// Floors and walls, ready to draw.
pub(super) struct Building {
    /// The floors, smallest first.
    pub slabs: Vec<Slab>,
    /// The point from which the meshes are measured.
    corner: Vec3,
    /// The middle and the radius of a ball that holds the walls.
    ball: (Vec3, f32),
    /// The walls, and the glass in them.
    meshes: [Buffers; 2],
    /// The gloom at the foot of each wall.
    shadows: Vec<Decal>,
}

impl Building {
    /// Builds those that are on one level.
    pub fn new(gpu: &Gpu, areas: &[Area], walls: &[Wall], level: f32) -> Self {
        let walls = Vec::from_iter(walls.iter().filter(|it| it.level == level && it.height > 0.0));
        let is_here = |it: &&Area| {
            it.floor.map_or(0.0, |it| it.level) == level && it.surface() != Some(Surface::Air)
        };
        let is_sloped = |it: &Area| it.surface().is_some_and(Surface::is_sloped);
        let mut slabs = slabs(&Vec::from_iter(
            areas.iter().filter(is_here).filter(|it| !is_sloped(it)).cloned(),
        ));
        // Stairs come up through a well.
        for well in areas.iter().filter(|it| {
            is_sloped(it) && it.floor.is_some_and(|it| (it.top() - level).abs() < 1e-3)
        }) {
            let pieces = |slab: Slab| {
                less(slab.corners, [well.from.xz(), well.to.xz()])
                    .into_iter()
                    .map(move |corners| Slab { corners, ..slab })
            };
            slabs = slabs.into_iter().flat_map(pieces).collect();
        }
        let raised = || areas.iter().filter(is_here).filter(|it| level > 0.0 || is_sloped(it));
        let ends = || {
            walls
                .iter()
                .flat_map(|wall| [wall.from, wall.to])
                .chain(raised().flat_map(|it| [it.from.xz(), it.to.xz()]))
        };
        let [least, most] =
            [Vec2::min, Vec2::max].map(|pick| ends().reduce(pick).unwrap_or_default());
        let mut solid = MeshBuilder::new(true);
        let mut glass = MeshBuilder::new(true);
        let mut shadows = Vec::new();
        for (area, floor) in raised().filter_map(|it| Some((it, it.floor?))) {
            super::stairs::build(&mut solid, area, floor, least);
        }
        let grounded = |point| grounded(point).with_y(level);
        for wall in walls.iter().filter(|wall| wall.from != wall.to) {
            let middle = wall.from.midpoint(wall.to);
            let way = wall.to - wall.from;
            // It stops a little short, or its end would flicker in the face of a wall that it meets.
            let half = vec2(wall.thickness, way.length() - 0.01_f32.min(way.length() / 2.0)) / 2.0;
            let heading = way.x.atan2(way.y);
            let outward = outward(wall, &slabs);
            solid.facing(middle - least, heading, |builder| build(builder, wall, half, outward));
            if wall.clear && wall.height > LOW {
                let paint = paint(rgb(wall.colour), outward, wall.height, 0.0);
                let pane = vec2(0.01, half.y);
                glass.facing(middle - least, heading, |builder| {
                    builder.block(paint, Vec2::ZERO, pane, [0.0, wall.height])
                });
            }
            let darkness = if wall.clear && wall.height <= LOW { 0.12 } else { 0.3 };
            let darkest = half - vec2(0.05, 0.2).min(half);
            shadows.push(Decal::shadow(grounded(middle), heading, darkest, 0.5, darkness));
        }
        let ball = (grounded(least.midpoint(most)), least.distance(most) / 2.0 + 3.0);
        let meshes = [solid, glass].map(|builder| gpu.upload(&builder.mesh));
        Self { slabs, corner: grounded(least), ball, meshes, shadows }
    }

    /// The y of its floors.
    pub fn level(&self) -> f32 {
        self.corner.y
    }

    /// Adds the floors and the shadows.
    pub fn gather(&self, list: &mut DrawList<'_>) {
        for &slab in &self.slabs {
            list.lay(slab);
        }
        let scene = list.scene;
        let seen = self.shadows.iter().filter(|shadow| scene.sees(shadow.at, shadow.half.y + 1.0));
        for &shadow in seen {
            list.shade(shadow, 0.12);
        }
    }

    /// Adds the walls, or else their glass.
    pub fn add<'a>(&'a self, batches: &mut Batches<'a>, scene: &Scene, glass: bool) {
        if scene.sees(self.ball.0, self.ball.1) {
            let technique = if glass { Technique::PANES } else { Technique::WALLS };
            let copy = instance([(self.corner - scene.origin).extend(0.0)]);
            batches.add(technique, &self.meshes[usize::from(glass)], [copy]);
        }
    }
}

/// A point of the ground.
pub(super) fn grounded(point: Vec2) -> Vec3 {
    vec3(point.x, 0.0, point.y)
}

/// The floors of some areas, each under any smaller one that it overlaps. An area with no floor
/// of its own shows that of another that holds it.
fn slabs(areas: &[Area]) -> Vec<Slab> {
    let corners = |area: &Area| [area.from.xz(), area.to.xz()];
    let size = |area: &Area| (area.to - area.from).xz().element_product();
    let is_paved = |area: &Area| {
        let holds = |[least, most]: [Vec2; 2]| {
            least.cmple(area.from.xz()).all() && most.cmpge(area.to.xz()).all()
        };
        areas.iter().any(|other| other.floor.is_some() && holds(corners(other)))
    };
    let mut areas: Vec<_> =
        areas.iter().filter(|area| area.floor.is_some() || !is_paved(area)).collect();
    areas.sort_by(|one, other| size(one).total_cmp(&size(other)));
    let mut slabs: Vec<Slab> = Vec::new();
    for area in areas {
        let [least, most] = corners(area);
        let overlaps = |over: &&Slab| {
            (over.corners[1].min(most) - over.corners[0].max(least)).min_element() > 0.01
        };
        let layer = slabs.iter().filter(overlaps).map(|over| over.layer + 1).max().unwrap_or(0);
        slabs.push(Slab {
            corners: [least, most],
            surface: area.floor.map(|floor| floor.surface),
            colour: area.floor.map_or(BARE[layer as usize % 2], |floor| rgb(floor.colour)),
            level: area.floor.map_or(0.0, |it| it.level),
            layer: layer.min(Slab::LOWEST / 2),
        });
    }
    slabs
}

/// The side of a wall that is the outside, if it has one: where there is no floor, or else only
/// one that is out of doors. From within, such a wall hides little, so it need not be cut down.
fn outward(wall: &Wall, slabs: &[Slab]) -> Vec2 {
    let side = (wall.to - wall.from).normalize_or_zero().perp();
    let [behind, before] = [-1.0, 1.0].map(|way| {
        let off = side * way * (wall.thickness / 2.0 + 0.4);
        let probes = [0.1, 0.5, 0.9].map(|share| wall.from.lerp(wall.to, share) + off);
        let floors = slabs.iter().filter(|slab| probes.iter().any(|&probe| slab.holds(probe)));
        floors.map(Slab::is_indoors).max()
    });
    side * f32::from(behind.cmp(&before) as i8)
}

/// The paint of a wall, as `wall_vertex` in `land.wgsl` reads it. When the wall is cut down, no
/// corner in this paint is higher than `kept` below the cut.
fn paint(colour: Vec3, outward: Vec2, height: f32, kept: f32) -> Paint {
    let ceiling = if height > LOW { CUT - kept } else { LOW };
    Paint { colour: colour.extend(1.0), spot: Vec4::from((outward, vec2(ceiling, height))) }
}

/// Builds a wall along z. A clear one is a fence if it is low, and otherwise the frame of a window.
fn build(builder: &mut MeshBuilder, wall: &Wall, half: Vec2, outward: Vec2) {
    let (colour, height) = (rgb(wall.colour), wall.height);
    let coat = |colour: Vec3, kept| paint(colour, outward, height, kept);
    let bays = |apart: f32| ((2.0 * half.y / apart).ceil() as u32).clamp(1, 400);
    let posts = |apart| {
        spaced(bays(apart), half.y).map(move |z| z + half.y / bays(apart) as f32).chain([-half.y])
    };
    if !wall.clear {
        builder.block(coat(colour, 0.0), Vec2::ZERO, half, [0.0, height]);
        // A dark top shows the plan of the rooms from above.
        let lid = builder.mesh.vertices.len() - 4;
        let top = if height > LOW { colour * 0.36 + 0.04 } else { colour * 1.05 };
        for corner in &mut builder.mesh.vertices[lid..] {
            corner.colour = top.extend(1.0);
        }
    } else if height <= LOW {
        for rail in [0.4, 0.85] {
            let heights = [height * rail - 0.04, height * rail + 0.04];
            builder.block(coat(colour, 0.0), Vec2::ZERO, vec2(0.02, half.y), heights);
        }
        for z in posts(1.6) {
            builder.block(coat(colour * 0.9, 0.0), vec2(0.0, z), Vec2::splat(0.05), [0.0, height]);
        }
    } else {
        let frame = vec3(0.92, 0.92, 0.9);
        builder.block(coat(frame, 0.5), Vec2::ZERO, half, [0.0, 0.35 * height.min(2.6)]);
        let post = vec2(half.x * 0.6, 0.03);
        for z in posts(1.5) {
            builder.block(coat(frame, 0.0), vec2(0.0, z), post, [0.0, height]);
        }
        builder.block(coat(frame, 0.0), Vec2::ZERO, vec2(post.x, half.y), [height - 0.2, height]);
    }
}

#[cfg(test)]
mod tests {
    use pathema_protocol::Floor;

    use super::*;

    fn area(from: [f32; 2], to: [f32; 2], surface: Option<Surface>) -> Area {
        let floor = surface.map(|surface| Floor::new(surface, [0; 3]));
        Area {
            name: "".into(),
            from: grounded(from.into()),
            to: grounded(to.into()),
            paths: vec![],
            floor,
        }
    }

    #[test]
    fn smaller_floors_lie_over_larger_ones_and_a_bare_area_hides_none() {
        let laid = slabs(&[
            area([0.0, 0.0], [50.0, 50.0], Some(Surface::Grass)),
            area([20.0, 10.0], [24.0, 16.0], Some(Surface::Crossing)),
            area([1.0, 1.0], [3.0, 3.0], None),
            area([0.0, 10.0], [50.0, 16.0], Some(Surface::Road)),
        ]);
        let layers =
            Vec::from_iter(laid.iter().filter_map(|slab| Some((slab.surface?, slab.layer))));
        assert_eq!(layers, [(Surface::Crossing, 0), (Surface::Road, 1), (Surface::Grass, 2)]);
        assert_eq!(laid.len(), 3);
    }

    #[test]
    fn only_a_wall_with_nothing_behind_it_may_stand_tall() {
        let rooms =
            slabs(&[area([0.0, 0.0], [4.0, 4.0], None), area([4.0, 0.0], [8.0, 4.0], None)]);
        let at = |x| Wall {
            from: vec2(x, 0.0),
            to: vec2(x, 4.0),
            thickness: 0.2,
            height: 2.6,
            colour: [0; 3],
            clear: false,
            level: 0.0,
        };
        assert_eq!(
            [0.0, 4.0, 8.0].map(|x| outward(&at(x), &rooms)),
            [Vec2::NEG_X, Vec2::ZERO, Vec2::X]
        );
    }
}
