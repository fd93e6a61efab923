//! The squarified treemap of Bruls, Huizing and van Wijk.

/// A rectangle's least corner and its greatest.
pub(crate) type Cell = [[f64; 2]; 2];

/// Divides a rectangle in proportion to some areas, in their order, into cells as nearly square as
/// rows allow. Neighbours share the very same numbers for their edges, so rounding leaves no gap.
pub(crate) fn squarify(mut areas: &[f64], [mut from, to]: Cell) -> Vec<Cell> {
    let mut cells = Vec::with_capacity(areas.len());
    while !areas.is_empty() {
        // A row runs along the shorter side of what is left.
        let along = usize::from(to[1] - from[1] <= to[0] - from[0]);
        let (across, total) = (1 - along, areas.iter().sum::<f64>());
        let length = to[along] - from[along];
        let room = to[across] - from[across];
        let worst = |count: usize| {
            let sum: f64 = areas[..count].iter().sum();
            let ratios =
                areas[..count].iter().map(|area| length * area / sum / (room * sum / total));
            ratios.map(|ratio| ratio.max(1.0 / ratio)).fold(0.0, f64::max)
        };
        let count = (1..areas.len()).find(|&count| worst(count + 1) > worst(count));
        let (row, rest) = areas.split_at(count.unwrap_or(areas.len()));
        let sum: f64 = row.iter().sum();
        let mut cell = [from, to];
        if !rest.is_empty() {
            cell[1][across] = from[across] + room * sum / total;
        }
        for (position, area) in row.iter().enumerate() {
            let is_last = position + 1 == row.len();
            cell[1][along] = if is_last { to[along] } else { cell[0][along] + length * area / sum };
            cells.push(cell);
            cell[0][along] = cell[1][along];
        }
        from[across] = cell[1][across];
        areas = rest;
    }
    cells
}
