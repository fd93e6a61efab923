//! Lines of sight.

use glam::Vec2;

use crate::plot::enclosing;
use crate::solid::cross;
use crate::tree::Tree;

/// Segments that cannot be seen through, filed by place.
#[derive(Clone, Debug, Default)]
pub struct Screens {
    /// The ends of each.
    segments: Vec<[Vec2; 2]>,
    /// The same, by place.
    tree: Tree,
}

impl Screens {
    /// Files the segments, each given by its two ends.
    pub fn new(segments: impl IntoIterator<Item = [Vec2; 2]>) -> Self {
        let finite = |[a, b]: &[Vec2; 2]| a.is_finite() && b.is_finite();
        let segments: Vec<_> = segments.into_iter().filter(finite).collect();
        Self { tree: Tree::new(segments.iter().map(|ends| enclosing(ends))), segments }
    }

    /// Whether a segment lies between the two points. One that a point lies on does not.
    pub fn hide(&self, from: Vec2, to: Vec2) -> bool {
        self.tree.find_along(from, to, |index| cross([from, to], self.segments[index])).is_some()
    }
}
