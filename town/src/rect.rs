//! Rectangles in whole centimetres, so that rooms tile a house exactly.

/// Lengths are rounded to this many centimetres.
const GRID: f64 = 10.0;

/// A rectangle on the ground, or a stretch of wall if it has no thickness. Axis 0 is x and 1 is z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// Its least corner, in centimetres from that of the house.
    pub from: [i32; 2],
    /// Its greatest.
    pub to: [i32; 2],
}

/// Centimetres as metres.
pub fn metres(centimetres: i32) -> f64 {
    f64::from(centimetres) / 100.0
}

pub(crate) fn centimetres(metres: impl Into<f64>) -> i32 {
    (metres.into() * 100.0).round() as i32
}

/// Centimetres, to the nearest line of the grid.
pub(crate) fn on_grid(centimetres: f64) -> i32 {
    ((centimetres / GRID).round() * GRID) as i32
}

impl Rect {
    /// The least that holds two points.
    pub(crate) fn between(one: [i32; 2], other: [i32; 2]) -> Self {
        Self {
            from: [one[0].min(other[0]), one[1].min(other[1])],
            to: [one[0].max(other[0]), one[1].max(other[1])],
        }
    }

    /// Its length along an axis.
    pub fn side(self, axis: usize) -> i32 {
        self.to[axis] - self.from[axis]
    }

    /// Its middle.
    pub fn centre(self) -> [i32; 2] {
        [0, 1].map(|axis| self.from[axis].midpoint(self.to[axis]))
    }

    /// The axis along which it is longer.
    pub(crate) fn long_axis(self) -> usize {
        usize::from(self.side(1) > self.side(0))
    }

    pub(crate) fn length(self) -> i32 {
        self.side(0).max(self.side(1))
    }

    pub(crate) fn breadth(self) -> i32 {
        self.side(0).min(self.side(1))
    }

    pub(crate) fn area(self) -> i32 {
        self.side(0) * self.side(1)
    }

    /// The same, but running between other bounds along an axis.
    pub(crate) fn with(mut self, axis: usize, one: i32, other: i32) -> Self {
        self.from[axis] = one.min(other);
        self.to[axis] = one.max(other);
        self
    }

    /// Larger on every side, or smaller if `by` is negative.
    pub(crate) fn grown(self, by: i32) -> Self {
        Self { from: self.from.map(|at| at - by), to: self.to.map(|at| at + by) }
    }

    /// Where one of its four sides is, along the axis that crosses it.
    pub(crate) fn edge(self, side: Side) -> i32 {
        if side.is_high { self.to[side.axis] } else { self.from[side.axis] }
    }

    /// The part of it that lies between two depths from a side. A negative depth is outside it.
    pub(crate) fn band(self, side: Side, near: i32, far: i32) -> Self {
        let (edge, inward) = (self.edge(side), side.inward());
        self.with(side.axis, edge + inward * near, edge + inward * far)
    }

    /// Whether the two share more than an edge.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        (0..2).all(|axis| self.from[axis] < other.to[axis] && other.from[axis] < self.to[axis])
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        (0..2).all(|axis| self.from[axis] <= other.from[axis] && other.to[axis] <= self.to[axis])
    }

    /// What the two have in common: for neighbours, the wall between them.
    pub(crate) fn shared(self, other: Self) -> Option<Self> {
        let from = [self.from[0].max(other.from[0]), self.from[1].max(other.from[1])];
        let to = [self.to[0].min(other.to[0]), self.to[1].min(other.to[1])];
        (from[0] <= to[0] && from[1] <= to[1]).then_some(Self { from, to })
    }
}

/// One of the four sides of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Side {
    /// The axis that crosses it.
    pub axis: usize,
    /// Whether it is at the greater end of that axis.
    pub is_high: bool,
}

impl Side {
    /// The front of a house comes first.
    pub const ALL: [Self; 4] = [
        Self { axis: 1, is_high: false },
        Self { axis: 1, is_high: true },
        Self { axis: 0, is_high: false },
        Self { axis: 0, is_high: true },
    ];
    pub const FRONT: Self = Self::ALL[0];

    /// The axis that it runs along.
    pub fn along(self) -> usize {
        1 - self.axis
    }

    /// The sign of the way into the rectangle.
    pub fn inward(self) -> i32 {
        if self.is_high { -1 } else { 1 }
    }
}
