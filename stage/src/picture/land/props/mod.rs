//! The meshes of the pieces that stand on the ground, each made to its look's size.

mod home;
mod outdoors;
mod seats;
mod tables;

use glam::{Vec2, Vec3, vec3};
use pathema_catalog::{Seating, Shape, seat};
use pathema_protocol::{Colour, Look};

pub(super) use self::outdoors::{lamp, tree};
use super::mesh_builder::{MeshBuilder, Paint};
use crate::picture::mesh::Mesh;

/// The most chairs that are drawn at one piece.
const MOST_CHAIRS: u32 = 64;

const OWN: Paint = Paint::own(1.0);
const WOOD: Paint = Paint::hex(0x9a6a42);
const DARK_WOOD: Paint = Paint::hex(0x54331f);
const IRON: Paint = Paint::hex(0x33373f);
const STEEL: Paint = Paint::hex(0xaab1b8);
const BRASS: Paint = Paint::hex(0xdcb352);
const WHITE: Paint = Paint::hex(0xf0eee8);
const RED: Paint = Paint::hex(0xb8323a);
const BLUE: Paint = Paint::hex(0x3a6cb8);

/// A piece's half width, height and half length.
type Size = Vec3;

/// A piece, with its chairs if it has so many seats.
pub(super) fn piece(look: &Look, seats: u32, is_near: bool) -> Mesh {
    let mut builder = MeshBuilder::new(is_near);
    let build = match Shape::of(look) {
        Shape::Car => outdoors::car,

        Shape::Stall => outdoors::stall,
        Shape::Tree => outdoors::tree,
        Shape::Lamp => outdoors::lamp,
        Shape::Exit => outdoors::exit,
        Shape::Newspaper => outdoors::newspaper,
        Shape::Table => tables::table,
        Shape::CardTable => tables::cards,
        Shape::Roulette => tables::roulette,
        Shape::SlotMachine => tables::slot_machine,
        Shape::Counter => tables::counter,
        Shape::Platform => tables::platform,
        Shape::Stool => seats::stool,
        Shape::Chair => seats::chair,
        Shape::Bench => seats::bench,
        Shape::Sofa => seats::sofa,
        Shape::Bed => seats::bed,
        Shape::Toilet => seats::toilet,
        Shape::Shower => home::shower,
        Shape::Stove => home::stove,
        Shape::Fridge => home::fridge,
        Shape::Plant => home::plant,
        Shape::Glass => home::glass,
        Shape::Plate => home::plate,
        // The last ten are drawn by the cast, and a person and a mark in their own ways.
        Shape::Box | Shape::Token | Shape::Person | Shape::Mark => block,
        Shape::Dolphin
        | Shape::Fish
        | Shape::Plane
        | Shape::Wing
        | Shape::Rock
        | Shape::Frond
        | Shape::Ring => block,
        Shape::Model | Shape::Bird | Shape::Quadruped => block,
    };
    build(&mut builder, size(look));
    let chair = match Shape::of(look).seating() {
        Seating::Around => seats::dining_chair,
        Seating::Before => seats::bar_stool,
        _ => return builder.mesh,
    };
    for seat in (0..seats.min(MOST_CHAIRS)).map(|number| seat(look, number, seats)) {
        builder.facing(seat.at, seat.heading, chair);
    }
    builder.mesh
}

/// A look's half width, height and half length. A token takes up a square of its length.
pub(super) fn size(look: &Look) -> Size {
    match Shape::of(look) {
        Shape::Token => vec3(0.5, 0.6, 0.5) * look.length,
        _ => vec3(look.width / 2.0, look.height, look.length / 2.0),
    }
}

/// The colours of a shape whose play gives it none. Each thing has one of them, by its name.
pub(super) fn colours(shape: Shape) -> &'static [Colour] {
    match shape {
        Shape::Car => {
            &[[200, 58, 52], [52, 104, 184], [236, 190, 66], [232, 232, 228], [62, 140, 116]]
        }
        Shape::Tree => &[[84, 146, 66], [108, 158, 62], [66, 128, 72], [134, 162, 66]],
        Shape::Plant => &[[72, 144, 76]],
        Shape::CardTable | Shape::Roulette => &[[28, 128, 82]],
        Shape::SlotMachine => &[[196, 48, 62], [58, 92, 190], [134, 66, 172]],
        Shape::Table => &[[236, 228, 210]],
        Shape::Counter => &[[128, 76, 46]],
        Shape::Chair | Shape::Bench | Shape::Box | Shape::Platform => &[[176, 126, 78]],
        Shape::Stool => &[[184, 50, 58]],
        Shape::Sofa => &[[70, 112, 150], [176, 92, 70], [96, 134, 104]],
        Shape::Bed => &[[92, 132, 190], [206, 112, 118], [110, 164, 132], [222, 178, 92]],
        Shape::Stall => &[[214, 72, 62], [52, 132, 170], [232, 160, 52]],
        Shape::Lamp => &[[52, 62, 66]],
        Shape::Exit => &[[40, 200, 110]],
        Shape::Glass => &[[240, 176, 60], [190, 48, 76]],
        Shape::Plate => &[[206, 120, 56]],
        Shape::Token => &[[150, 160, 172]],
        _ => &[[236, 238, 238]],
    }
}

/// A plain block, with a bevel to catch the light.
fn block(builder: &mut MeshBuilder, size: Size) {
    let bevel = 0.06 * size.min_element();
    let rings = [
        [0.0, size.x, size.z, 0.0],
        [size.y - bevel, size.x, size.z, 0.0],
        [size.y, size.x - bevel, size.z - bevel, 0.0],
    ];
    builder.loft(OWN, Vec2::ZERO, &super::mesh_builder::SQUARE, &rings);
}

#[cfg(test)]
mod tests {
    use pathema_catalog::half_size;

    use super::*;

    #[test]
    fn whatever_walkers_go_round_keeps_to_its_footprint_below_their_heads() {
        let blocks = |shape: &&Shape| shape.piece().is_some_and(|piece| piece.blocks);
        for known in Shape::ALL.iter().filter(blocks).filter(|&&shape| shape != Shape::Plant) {
            let look = known.look();
            for is_near in [true, false] {
                let mesh = piece(&look, 0, is_near);
                assert!(mesh.indices.len() >= 18, "{} is all but empty", known.name());
                for at in mesh.vertices.iter().map(|vertex| vertex.position).filter(|at| at.y < 1.8)
                {
                    let beyond = (Vec2::new(at.x, at.z).abs() - half_size(&look)).max_element();
                    assert!(beyond < 0.08, "{} sticks out at {at}", known.name());
                }
            }
        }
    }

    #[test]
    fn there_is_something_to_sit_on_at_every_seat() {
        let sat_at = [Seating::On, Seating::Around, Seating::Before];
        for known in Shape::ALL.iter().filter(|known| sat_at.contains(&known.seating())) {
            let look = known.look();
            let count = if look.width > 1.0 { 3 } else { 1 };
            let mesh = piece(&look, count, true);
            for seat in (0..count).map(|number| seat(&look, number, count)) {
                let bears = |triangle: &[u32; 3]| {
                    let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize].position);
                    let over = vec3(seat.at.x, 0.0, seat.at.y);
                    let inside =
                        |(from, to): (Vec3, Vec3)| (to - from).cross(over - from).y > -1e-6;
                    (a.y - seats::SEAT).abs() < 0.05
                        && a.y == b.y
                        && b.y == c.y
                        && [(a, b), (b, c), (c, a)].into_iter().all(inside)
                };
                assert!(mesh.indices.as_chunks().0.iter().any(bears), "{}: {seat:?}", known.name());
            }
        }
    }
}
