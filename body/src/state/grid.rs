//! Files things by where they are.

use glam::{UVec2, Vec2};
use pathema_crowd::plot::Bounds;

/// The side of a cell, in metres, unless there would be too many.
const CELL: f32 = 4.0;
/// The most cells along a side.
const MOST_CELLS: f32 = 160.0;

/// Square cells over some ground. What lies outside it is filed at its edge.
pub(crate) struct Grid<Item> {
    /// The least corner of the first cell.
    least: Vec2,
    /// One over the side of a cell.
    cells_a_metre: f32,
    /// The column and the row of the last cell.
    last: UVec2,
    /// Row by row. An item is in every cell that it touches, with the first of those.
    cells: Vec<Vec<(UVec2, Item)>>,
    /// The cells that may hold something.
    used: Vec<usize>,
}

impl<Item> Default for Grid<Item> {
    fn default() -> Self {
        Self::over([Vec2::ZERO; 2])
    }
}

impl<Item> Grid<Item> {
    pub fn over([least, most]: Bounds) -> Self {
        let cells_a_metre = 1.0 / CELL.max((most - least).max_element() / MOST_CELLS);
        let last = ((most - least) * cells_a_metre).as_uvec2();
        let cells = (0..(last + 1).element_product()).map(|_| Vec::new()).collect();
        Self { least, cells_a_metre, last, cells, used: Vec::new() }
    }

    pub fn clear(&mut self) {
        for cell in self.used.drain(..) {
            self.cells[cell].clear();
        }
    }

    pub fn insert(&mut self, bounds: Bounds, item: Item)
    where
        Item: Copy,
    {
        let span = self.span(bounds);
        for (_, cell) in self.cells_in(span) {
            if self.cells[cell].is_empty() {
                self.used.push(cell);
            }
            self.cells[cell].push((span[0], item));
        }
    }

    /// Takes out an item that was filed with these bounds.
    pub fn remove(&mut self, bounds: Bounds, is_it: impl Fn(&Item) -> bool) {
        for (_, cell) in self.cells_in(self.span(bounds)) {
            self.cells[cell].retain(|(_, item)| !is_it(item));
        }
        // A grid that is never cleared would list a cell again each time that it is refilled.
        if self.used.len() > self.cells.len() {
            self.used =
                (0..self.cells.len()).filter(|&cell| !self.cells[cell].is_empty()).collect();
        }
    }

    /// Each item that may touch the bounds, once.
    pub fn within(&self, bounds: Bounds) -> impl Iterator<Item = &Item> {
        let span = self.span(bounds);
        self.cells_in(span).flat_map(move |(place, cell)| {
            let is_new = move |(first, _): &&(UVec2, Item)| first.max(span[0]) == place;
            self.cells[cell].iter().filter(is_new).map(|(_, item)| item)
        })
    }

    /// Each item that may hold a point, in the order filed.
    pub fn at(&self, point: Vec2) -> impl Iterator<Item = &Item> {
        let [place, _] = self.span([point; 2]);
        self.cells[(place.y * (self.last.x + 1) + place.x) as usize].iter().map(|(_, item)| item)
    }

    fn span(&self, bounds: Bounds) -> [UVec2; 2] {
        bounds.map(|corner| ((corner - self.least) * self.cells_a_metre).as_uvec2().min(self.last))
    }

    fn cells_in(
        &self,
        [first, last]: [UVec2; 2],
    ) -> impl Iterator<Item = (UVec2, usize)> + use<Item> {
        let columns = self.last.x + 1;
        (first.y..last.y + 1).flat_map(move |row| {
            (first.x..last.x + 1)
                .map(move |column| (UVec2::new(column, row), (row * columns + column) as usize))
        })
    }
}
