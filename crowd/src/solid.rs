//! What a walker bumps into.

use glam::Vec2;

/// A convex shape by its corners, anticlockwise. It may be as thin as a segment or a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Solid(pub [Vec2; 4]);

impl Solid {
    /// Takes corners that go round either way.
    pub fn new([a, b, c, d]: [Vec2; 4]) -> Self {
        Self(if (c - a).perp_dot(d - b) < 0.0 { [d, c, b, a] } else { [a, b, c, d] })
    }

    fn sides(&self) -> [[Vec2; 2]; 4] {
        let [a, b, c, d] = self.0;
        [[a, b], [b, c], [c, d], [d, a]]
    }

    /// Whether a point is inside it.
    pub fn holds(&self, point: Vec2) -> bool {
        let turns = self.sides().map(|[a, b]| (b - a).perp_dot(point - a));
        turns.iter().all(|&turn| turn >= 0.0) && turns.iter().any(|&turn| turn > 0.0)
    }

    /// From a point to the nearest point of its outline.
    pub fn offset_from(&self, point: Vec2) -> Vec2 {
        let offsets = self.sides().map(|side| offset_to_segment(point, side));
        let nearer = |a: Vec2, b: Vec2| if b.length_squared() < a.length_squared() { b } else { a };
        offsets.into_iter().fold(Vec2::INFINITY, nearer)
    }

    /// Whether a segment passes through its outline.
    pub fn cuts(&self, segment: [Vec2; 2]) -> bool {
        self.sides().into_iter().any(|side| cross(segment, side))
    }
}

/// From a point to the nearest point of a segment.
pub(crate) fn offset_to_segment(point: Vec2, [a, b]: [Vec2; 2]) -> Vec2 {
    let (start, along) = (a - point, b - a);
    start + along * (-start.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

/// Whether a line passes from one side of a wall to the other. The wall's ends count, so that
/// nothing slips between two pieces that meet.
pub(crate) fn cross([from, to]: [Vec2; 2], [a, b]: [Vec2; 2]) -> bool {
    (b - a).perp_dot(from - a) * (b - a).perp_dot(to - a) < 0.0
        && (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) <= 0.0
}
