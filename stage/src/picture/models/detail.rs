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

/// The size, as a share of the model's, under which a part at rest has been shrunk to hide it.
const HIDDEN: f32 = 0.003;

/// Merges the corners that share their chief joint, and a cell both at rest and when morphed.
pub(super) fn coarser(shape: &Shape, rest: &[Affine3A], cells: f32) -> Shape {
    let mut shifts = vec![Vec3::ZERO; shape.corners.len()];
    for &(corner, shift) in shape.morphs.iter().flat_map(|it| &it.1) {
        shifts[corner as usize] += shift;
    }
    let mut bounds = FxHashMap::default();
    for corner in &shape.corners {
        let at = corner.skinned(rest, Vec3::ZERO).0;
        let (least, most) = bounds.entry(corner.joints[0].0).or_insert((at, at));
        (*least, *most) = (least.min(at), most.max(at));
    }
    let (mut merged, mut found) = (Vec::<(Corner, f32)>::new(), FxHashMap::default());
    let mut is_first = Vec::new();
    let renumber = |(corner, &shift): (&Corner, &Vec3)| {
        let (least, most) = bounds[&corner.joints[0].0];
        let cells = if least.distance(most) < HIDDEN { 1e5 } else { cells };
        let cell =
            [Vec3::ZERO, shift].map(|it| (corner.skinned(rest, it).0 * cells).floor().as_ivec3());
        // Corners that are far apart in the picture, or in colour, stay apart, unless they are very small.
        let paint = (cells > 12.0)
            .then(|| ((corner.spot * 4.0).floor().as_ivec2(), (corner.colour * 4.0).as_ivec4()));
        let number = *found.entry((cell, corner.joints[0].0, paint)).or_insert(merged.len());
        is_first.push(number == merged.len());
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
    let numbers = Vec::from_iter(shape.corners.iter().zip(&shifts).map(renumber));
    let morphs = shape.morphs.iter().map(|(morph, moves)| {
        let kept = moves.iter().filter(|it| is_first[it.0 as usize]);
        (*morph, kept.map(|&(corner, shift)| (numbers[corner as usize], shift)).collect())
    });
    let triangles =
        shape.indices.as_chunks::<3>().0.iter().map(|it| it.map(|at| numbers[at as usize]));
    let indices = triangles.filter(|[a, b, c]| a != b && b != c && a != c).flatten().collect();
    Shape {
        corners: merged.into_iter().map(|it| it.0).collect(),
        indices,
        morphs: morphs.collect(),
    }
}
