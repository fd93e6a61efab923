//! Points sorted into square cells.
//!
//! The cells wrap round when the points are spread thinly, so that the cost depends on how many
//! points there are and never on how far apart.

use std::ops::Range;

use glam::{UVec2, Vec2};

use crate::plot::{Bounds, enclosing};

/// The side of a cell, in metres.
const CELL: f32 = 1.5;
/// The most cells for each point.
const CELLS_EACH: u64 = 8;

/// Numbered points in the order of their cells, row by row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    /// The least corner of the first cell.
    origin: Vec2,
    /// The last cell that has a point, before wrapping.
    last: UVec2,
    /// The columns and the rows that are kept.
    size: UVec2,
    /// Where each cell starts in `order`, and where the last ends.
    starts: Vec<u32>,
    /// The points' numbers.
    pub order: Vec<u32>,
    /// Where each point is in `order`.
    pub places: Vec<u32>,
}

impl Grid {
    /// Sorts some points, in place of those that it had.
    pub fn fill(&mut self, points: &[Vec2]) {
        let [least, most] = enclosing(points);
        self.origin = least;
        self.last = self.cell(most);
        self.size = self.last + 1;
        while self.size.as_u64vec2().element_product() > CELLS_EACH * points.len() as u64 + 16 {
            let longer = self.size.max_position();
            self.size[longer] = self.size[longer].div_ceil(2);
        }
        self.starts.clear();
        self.starts.resize(self.size.element_product() as usize + 1, 0);
        self.places.clear();
        for &point in points {
            let cell = self.cell(point) % self.size;
            let cell = cell.y * self.size.x + cell.x;
            self.places.push(cell);
            self.starts[cell as usize] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.order.resize(points.len(), 0);
        for (number, place) in self.places.iter_mut().enumerate().rev() {
            let start = &mut self.starts[*place as usize];
            *start -= 1;
            *place = *start;
            self.order[*start as usize] = number as u32;
        }
    }

    fn cell(&self, point: Vec2) -> UVec2 {
        ((point - self.origin) / CELL).as_uvec2()
    }

    /// Visits stretches of `order` that hold every point in a box once, and some other points.
    pub fn each(&self, [least, most]: Bounds, mut visit: impl FnMut(Range<usize>)) {
        let first = self.cell(least).min(self.last);
        let count = (self.cell(most).min(self.last).saturating_sub(first) + 1).min(self.size);
        let UVec2 { x: column, y: mut row } = first % self.size;
        let end = column + count.x;
        for _ in 0..count.y {
            let start = |column: u32| self.starts[(row * self.size.x + column) as usize] as usize;
            visit(start(column)..start(end.min(self.size.x)));
            if end > self.size.x {
                visit(start(0)..start(end - self.size.x));
            }
            row = if row + 1 == self.size.y { 0 } else { row + 1 };
        }
    }
}
