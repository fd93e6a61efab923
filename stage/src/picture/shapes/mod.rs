//! The meshes of the shapes. Each is one unit long, with +z ahead, +y up and +x to its left.

mod animals;
mod dolphin;
mod fish;
mod frond;
mod plain;
mod wreck;

pub(super) use animals::{bird, quadruped};
pub(super) use dolphin::dolphin;
pub(super) use fish::fish;
pub(super) use frond::frond;
pub(super) use plain::{BLOCK_HALF, ball, block, floors, foot, pawn};
pub(super) use wreck::{plane, wing};

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use pathema_catalog::{Shape, solids};
    use pathema_protocol::Look;

    use super::*;

    #[test]
    fn every_prop_lies_inside_its_solids() {
        let props = [
            (Shape::Plane, plane()),
            (Shape::Wing, wing()),
            (Shape::Rock, ball(8)),
            (Shape::Token, block()),
            (Shape::Token, pawn()),
        ];
        for (shape, mesh) in props {
            let look = Look { shape: shape.name().into(), ..Look::default() };
            let solids = solids(&look, Vec3::ZERO, 0.0);
            for point in mesh.vertices.iter().map(|vertex| vertex.position) {
                let inside = solids.iter().any(|solid| solid.clearance(point) < 1e-4);
                assert!(inside, "{:?} sticks out at {point}", look.shape);
            }
        }
    }

    #[test]
    fn every_long_shape_is_one_unit_long_and_has_sound_normals() {
        for mesh in [dolphin(1), fish(), plane(), wing(), bird(), quadruped()] {
            let along = || mesh.vertices.iter().map(|vertex| vertex.position.z);
            let length = along().fold(0.0, f32::max) - along().fold(0.0, f32::min);
            assert!((length - 1.0).abs() < 0.02, "{length}");
            assert!(mesh.vertices.iter().all(|vertex| vertex.normal.is_normalized()));
        }
    }
}
