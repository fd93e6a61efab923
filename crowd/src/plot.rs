//! Rectangles on the ground, where a point is its x and its z.

use glam::{Vec2, Vec3Swizzles, vec2};
use pathema_protocol::{Area, Wall};

/// The least and the greatest corner of an upright rectangle.
pub type Bounds = [Vec2; 2];
/// The bounds of nothing.
pub(crate) const EMPTY: Bounds = [Vec2::INFINITY, Vec2::NEG_INFINITY];

/// A rectangle at any angle. In its own space x is to its left and y is ahead.
#[derive(Clone, Copy, Debug)]
pub struct Plot {
    /// Its middle.
    pub centre: Vec2,
    /// A unit vector.
    pub ahead: Vec2,
    /// Half its width and half its length.
    pub half: Vec2,
}

impl Plot {
    /// One whose sides run along the axes.
    pub fn upright([least, most]: Bounds) -> Self {
        Self { centre: least.midpoint(most), ahead: Vec2::Y, half: (most - least) / 2.0 }
    }

    /// The floor of an area.
    pub fn of_area(area: &Area) -> Self {
        Self::upright(bounds_of(area))
    }

    /// The foot of a wall.
    pub fn of_wall(wall: &Wall) -> Self {
        Self::strip(wall.from, wall.to, wall.thickness / 2.0)
    }

    /// From one point to another, and so far to either side.
    pub fn strip(from: Vec2, to: Vec2, aside: f32) -> Self {
        let half = vec2(aside, from.distance(to) / 2.0);
        Self { centre: from.midpoint(to), ahead: (to - from).normalize_or(Vec2::Y), half }
    }

    /// A unit vector.
    pub fn left(self) -> Vec2 {
        -self.ahead.perp()
    }

    /// A point of the world, in its own space.
    pub fn local(self, point: Vec2) -> Vec2 {
        vec2((point - self.centre).dot(self.left()), (point - self.centre).dot(self.ahead))
    }

    /// A point of its own space, in the world.
    pub fn world(self, point: Vec2) -> Vec2 {
        self.centre + self.left() * point.x + self.ahead * point.y
    }

    /// With a margin on every side. A negative one shrinks it, at most to a point.
    pub fn grown(self, margin: f32) -> Self {
        Self { half: (self.half + margin).max(Vec2::ZERO), ..self }
    }

    /// In order round it.
    pub fn corners(self) -> [Vec2; 4] {
        [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0), vec2(-1.0, 1.0)]
            .map(|corner| self.world(corner * self.half))
    }

    /// How far it reaches from its centre along a unit direction.
    pub fn reach(self, way: Vec2) -> f32 {
        self.half.x * self.left().dot(way).abs() + self.half.y * self.ahead.dot(way).abs()
    }

    /// The least upright rectangle that holds it.
    pub fn bounds(self) -> Bounds {
        let reach = vec2(self.reach(Vec2::X), self.reach(Vec2::Y));
        [self.centre - reach, self.centre + reach]
    }

    /// The point in it that is nearest to another.
    pub fn nearest(self, point: Vec2) -> Vec2 {
        self.world(self.local(point).max(-self.half).min(self.half))
    }

    /// 0 inside.
    pub fn distance(self, point: Vec2) -> f32 {
        (self.local(point).abs() - self.half).max(Vec2::ZERO).length()
    }

    /// Whether the two share any ground.
    pub fn overlaps(self, other: Self) -> bool {
        [self.ahead, self.left(), other.ahead, other.left()].into_iter().all(|axis| {
            (other.centre - self.centre).dot(axis).abs() < self.reach(axis) + other.reach(axis)
        })
    }

    /// From how far along it to how far, measured from its back, another plot lies across it.
    pub fn stretch(self, other: Self) -> [f32; 2] {
        let corners = other.corners().map(|corner| self.local(corner));
        let edges = (0..4).map(|side| (corners[side], corners[(side + 1) % 4]));
        let crossings = edges.flat_map(|(from, to)| {
            let share = move |x: f32| (x - from.x) / (to.x - from.x);
            let shares = [-self.half.x, self.half.x].map(share).into_iter();
            shares
                .filter(|share| (0.0..=1.0).contains(share))
                .map(move |share| from.lerp(to, share))
        });
        let inside = corners.into_iter().filter(|corner| corner.x.abs() <= self.half.x);
        let along = inside.chain(crossings).map(|point| point.y + self.half.y);
        along.fold([f32::MAX, f32::MIN], |[least, most], it| [least.min(it), most.max(it)])
    }

    /// Points in order round its edge, about so far apart unless it is very large.
    pub fn rim(self, apart: f32) -> impl Iterator<Item = Vec2> {
        let corners = self.corners();
        (0..4).flat_map(move |side| {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            // An even number, so that one is in the middle of each side.
            let count = 2 * ((from.distance(to) / apart / 2.0).round() as u32).clamp(1, 32);
            (0..count).map(move |number| from.lerp(to, number as f32 / count as f32))
        })
    }
}

/// The corners of an area.
pub fn bounds_of(area: &Area) -> Bounds {
    [area.from.xz(), area.to.xz()]
}

/// The square that holds a circle.
pub fn around(point: Vec2, radius: f32) -> Bounds {
    [point - radius, point + radius]
}

/// The least bounds that hold two others.
pub fn union(one: Bounds, other: Bounds) -> Bounds {
    [one[0].min(other[0]), one[1].max(other[1])]
}

/// The least bounds that hold some points.
pub(crate) fn enclosing(points: &[Vec2]) -> Bounds {
    points.iter().fold(EMPTY, |all, &point| union(all, [point; 2]))
}

/// Whether two bounds touch.
pub(crate) fn meet([least, most]: Bounds, [low, high]: Bounds) -> bool {
    (least.x <= high.x) & (least.y <= high.y) & (low.x <= most.x) & (low.y <= most.y)
}

/// The unit direction of a heading.
pub fn direction(heading: f32) -> Vec2 {
    Vec2::from(heading.sin_cos())
}

/// The heading of a direction.
pub fn heading_of(way: Vec2) -> f32 {
    way.x.atan2(way.y)
}

/// Points evenly round a circle, the first of them at a heading.
pub fn ring(centre: Vec2, radius: f32, first: f32, count: u32) -> impl Iterator<Item = Vec2> {
    let between = std::f32::consts::TAU / count as f32;
    (0..count).map(move |number| centre + direction(first + between * number as f32) * radius)
}
