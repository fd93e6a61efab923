//! Coarser shapes for a model that is small in the picture.

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use crate::model::{Corner, Shape};

/// For each coarser level: the pixels along a model under which it is used, and the cells along it that it keeps.
pub(super) const LEVELS: [(f32, f32); 3] = [(260.0, 48.0), (110.0, 20.0), (55.0, 10.0)];

/// The level for a model of so many pixels, where 0 is the model itself.
pub(super) fn level(pixels: f32) -> usize {
    LEVELS.iter().filter(|it| pixels < it.0).count()
}

/// Merges the corners that share a cell at rest, and their chief joint. It has no morph targets.
pub(super) fn coarser(shape: &Shape, rest: &[Affine3A], cells: f32) -> Shape {
    let (mut merged, mut found) = (Vec::<(Corner, f32)>::new(), FxHashMap::default());
    let renumber = |corner: &Corner| {
        let cell = (corner.skinned(rest, Vec3::ZERO).0 * cells).floor().as_ivec3();
        // Corners that are far apart in the picture, or in colour, stay apart, unless they are very small.
        let paint = (cells > 12.0)
            .then(|| ((corner.spot * 4.0).floor().as_ivec2(), (corner.colour * 4.0).as_ivec4()));
        let number = *found.entry((cell, corner.joints[0].0, paint)).or_insert(merged.len());
        match merged.get_mut(number) {
            Some((all, count)) => {
                *count += 1.0;
                all.position = all.position.lerp(corner.position, count.recip());
                all.normal += corner.normal;
            }
            None => merged.push((*corner, 1.0)),
        }
        number as u32
    };
    let numbers = Vec::from_iter(shape.corners.iter().map(renumber));
    let triangles =
        shape.indices.as_chunks::<3>().0.iter().map(|it| it.map(|at| numbers[at as usize]));
    let indices = triangles.filter(|[a, b, c]| a != b && b != c && a != c).flatten().collect();
    Shape { corners: merged.into_iter().map(|it| it.0).collect(), indices, morphs: Vec::new() }
}
