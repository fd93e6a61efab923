//! A town's streets, gardens and closed houses. Each lot's follow from its number, and only those
//! within sight are thought of.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use pathema_catalog::Shape;
use pathema_protocol::{Site, Surface};

use super::building::grounded;
use super::draw_list::{Decal, DrawList, Placement, Slab};
use super::mesh_builder::{MeshBuilder, Paint, SQUARE, spaced};
use super::mesh_cache::Item;
use super::name_hash::NameHash;
use super::props;
use crate::lots::{Lots, SETBACK};
use crate::picture::batch::rgb;
use crate::picture::mesh::Mesh;
use crate::picture::scene::TILE;
use crate::view::View;

/// Where the road begins and ends across a lot, in metres. A pavement lies on each side.
const ROAD: [f32; 2] = [1.25, 6.75];
/// Where the street ends.
const STREET: f32 = 8.0;
/// The most lots that are drawn in any direction, however small they are.
const MOST_LOTS: f32 = 48.0;
/// The height of a lamp, and of a tree before it is scaled.
const TALL: f32 = 4.5;

/// The pixels to a metre below which a tree is not worth drawing.
const SPECK: f32 = 1.8;

const PAVING: Vec3 = vec3(0.74, 0.72, 0.68);
const PLASTERS: [[u8; 3]; 6] = [
    [240, 232, 214],
    [236, 208, 160],
    [200, 216, 224],
    [226, 182, 164],
    [208, 220, 190],
    [244, 242, 236],
];
const ROOFS: [u32; 5] = [0xb06e58, 0x6b7584, 0x8a6458, 0xbf9068, 0x7d8580];
const DESIGNS: [u8; 12] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];

/// Adds what can be seen of a town at an hour of the day.
pub(super) fn add(list: &mut DrawList<'_>, lots: &Lots, view: &View, hour: f32) {
    let eye = view.lens.eye.xz();
    let reach = (lots.size * MOST_LOTS).min(Vec2::splat(list.scene.visibility() * 1.2));
    // A street is laid from a multiple of the patterns' period, so that it does not slide.
    let ends = [((eye.x - reach.x) / TILE).floor() * TILE, eye.x + reach.x];
    let [from, to] = ends.map(|x| x.max(0.0).min(lots.extent().x));
    for first in lots.within(vec2(0.0, eye.y), vec2(0.0, reach.y)) {
        let z = lots.corner(first).y;
        let strip = |[near, far]: [f32; 2], surface, colour| Slab {
            corners: [vec2(from, z + near), vec2(to, z + far)],
            surface: Some(surface),
            colour,
            level: 0.0,
            layer: Slab::LOWEST - 4 - u32::from(surface == Surface::Road),
        };
        list.lay(strip(ROAD, Surface::Road, vec3(0.33, 0.34, 0.37)));
        list.lay(strip([0.0, STREET], Surface::Paving, PAVING));
    }
    let mut open: Vec<_> =
        view.sites.iter().filter_map(|site| Some((lots.number(&site.name)?, &**site))).collect();
    open.sort_by_key(|site| site.0);
    for house in lots.within(eye, reach) {
        let middle = grounded(lots.corner(house) + lots.size / 2.0);
        if list.scene.sees(middle, lots.size.length() / 2.0 + TALL) {
            let site =
                open.binary_search_by_key(&house, |site| site.0).ok().map(|found| open[found].1);
            add_lot(list, lots, house, site, hour);
        }
    }
}

/// Adds a lot's garden, and its house unless that stands open as a site.
fn add_lot(list: &mut DrawList<'_>, lots: &Lots, house: u64, site: Option<&Site>, hour: f32) {
    let corner = lots.corner(house);
    let mut hash = NameHash::numbered(house);
    let scale = list.scene.scale(grounded(lots.middle(house)));
    let outdoors = |at: Vec2, colour| Placement {
        at: grounded(corner + at),
        heading: 0.0,
        colour: rgb(colour),
        scale: 1.0,
        is_indoors: false,
        is_awake: true,
    };
    // Trees keep to the corners of a lot, where they hide no room.
    for at in [vec2(0.6, STREET + 1.2), vec2(0.3, lots.size.y - 1.2)] {
        let tree = outdoors(at, hash.pick(props::colours(Shape::Tree)));
        let tree =
            Placement { heading: hash.between(0.0, 6.0), scale: hash.between(0.7, 1.15), ..tree };
        if hash.chance(0.65) && scale > SPECK {
            list.stand(Item::Tree(scale > 8.0), tree, || fixture(props::tree, 0.2, scale > 8.0));
            list.shade_tree(tree.at, TALL * tree.scale);
        }
    }
    let lamp = outdoors(vec2(lots.size.x * 0.25, ROAD[1] + 0.3), props::colours(Shape::Lamp)[0]);
    if scale > 3.0 * SPECK {
        list.stand(Item::Lamp, lamp, || fixture(props::lamp, 0.12, false));
    }
    list.shine(lamp.at, TALL);
    let door = site.and_then(front_door).unwrap_or(corner + vec2(lots.size.x / 2.0, SETBACK));
    let corners = [vec2(door.x - 0.6, corner.y + STREET), door + Vec2::X * 0.6];
    let layer = Slab::LOWEST - 3;
    list.lay(Slab { corners, surface: Some(Surface::Paving), colour: PAVING, level: 0.0, layer });
    if site.is_none() {
        let design = hash.pick(&DESIGNS);
        let half = plan(lots, design);
        let placement = outdoors(vec2(lots.size.x / 2.0, SETBACK + half.y), hash.pick(&PLASTERS));
        let is_awake = (hash.between(5.0, 7.5)..hash.between(21.5, 26.0))
            .contains(&(hour + if hour < 3.0 { 24.0 } else { 0.0 }));
        let placement = Placement { heading: PI, is_awake, ..placement };
        list.stand(Item::House(design), placement, || closed(half, design));
        list.shade(Decal::shadow(placement.at, 0.0, half, 1.3, 0.4), 0.95);
    }
}

/// The middle of the first gap in a site's front wall.
fn front_door(site: &Site) -> Option<Vec2> {
    let along_x = || site.walls.iter().filter(|wall| (wall.from.y - wall.to.y).abs() < 0.01);
    let front = along_x().map(|wall| wall.from.y).reduce(f32::min)?;
    let pieces = along_x().filter(|wall| wall.from.y < front + 0.01);
    let mut spans: Vec<_> =
        pieces.map(|wall| [wall.from.x.min(wall.to.x), wall.from.x.max(wall.to.x)]).collect();
    spans.sort_by(|one, other| one[0].total_cmp(&other[0]));
    let gap = spans.windows(2).find(|pair| pair[1][0] - pair[0][1] > 0.5)?;
    Some(vec2(gap[0][1].midpoint(gap[1][0]), front))
}

/// A tree or a lamp, with a trunk of some radius.
fn fixture(build: fn(&mut MeshBuilder, Vec3), radius: f32, is_near: bool) -> Mesh {
    let mut builder = MeshBuilder::new(is_near);
    build(&mut builder, vec3(radius, TALL, radius));
    builder.mesh
}

/// Half the width and the depth of a design of house.
fn plan(lots: &Lots, design: u8) -> Vec2 {
    let shares = vec2(0.56 + 0.11 * f32::from(design % 3), 0.6 + 0.2 * f32::from(design / 6));
    (lots.size - vec2(2.0, SETBACK + 2.0)) * shares / 2.0
}

/// A house with its roof on.
fn closed(half: Vec2, design: u8) -> Mesh {
    const EAVES: f32 = 2.8;
    let mut builder = MeshBuilder::new(false);
    builder.block(Paint::own(1.0), Vec2::ZERO, half, [0.0, EAVES]);
    let over = half + 0.45;
    let rise = (0.55 * half.min_element()).min(3.0);
    let ridge = over - over.min_element() * vec2(if design < 6 { 0.55 } else { 1.0 }, 1.0);
    let roof = [[EAVES - 0.15, over.x, over.y, 0.0], [EAVES + rise, ridge.x, ridge.y, 0.0]];
    builder.loft(Paint::hex(ROOFS[usize::from(design) % ROOFS.len()]), Vec2::ZERO, &SQUARE, &roof);
    let chimney = half * vec2(0.4, -0.3);
    builder.block(Paint::own(0.85), chimney, Vec2::splat(0.35), [EAVES, EAVES + rise + 0.4]);
    for side in 0..4_u8 {
        let half = if side % 2 == 0 { half } else { vec2(half.y, half.x) };
        builder.facing(Vec2::ZERO, PI / 2.0 * f32::from(side), |builder| {
            for x in spaced(if half.x > 3.5 || side == 0 { 3 } else { 2 }, half.x) {
                if side == 0 && x.abs() < 0.1 {
                    builder.panel(Paint::hex(0x6b4430), [-0.5, 0.5], [0.0, 2.1], half.y + 0.03);
                } else {
                    let window = Paint::hex(0x54748c).lamplit();
                    builder.panel(window, [x - 0.65, x + 0.65], [0.9, 2.1], half.y + 0.03);
                }
            }
        });
    }
    builder.mesh
}
