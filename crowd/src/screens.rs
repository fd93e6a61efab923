//! Lines of sight.

use glam::Vec2;

/// Segments that cannot be seen through, filed by place.
#[derive(Clone, Debug, Default)]
pub struct Screens {
    segments: Vec<[Vec2; 2]>,
}

impl Screens {
    /// Files the segments, each given by its two ends.
    pub fn new(segments: impl IntoIterator<Item = [Vec2; 2]>) -> Self {
        Self { segments: segments.into_iter().collect() }
    }

    /// Whether a segment lies between the two points.
    pub fn hide(&self, from: Vec2, to: Vec2) -> bool {
        let parts = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| {
            (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
        };
        self.segments.iter().any(|&[a, b]| parts(a, b, from, to) && parts(from, to, a, b))
    }
}
