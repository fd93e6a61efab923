//! Triangle meshes, and the ways of lofting them from tables of cross-sections.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4, vec3};

/// A corner of a mesh.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// The way that its surface faces.
    pub normal: Vec3,
    /// Its own colour, and how much that replaces the look's.
    pub colour: Vec4,
    /// Whatever else its shader needs to know.
    pub spot: Vec4,
}

impl Vertex {
    /// How many numbers a vertex is on the device.
    pub const FLOATS: usize = 14;

    /// A corner in the look's colour.
    pub fn at(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// The same, in a colour of its own.
    pub fn coloured(self, colour: Vec4) -> Self {
        Self { colour, ..self }
    }

    /// The same, with something to tell its shader.
    pub fn marked(self, spot: Vec4) -> Self {
        Self { spot, ..self }
    }

    /// Its numbers, in the order of the shaders' `Vertex`.
    pub fn floats(&self) -> impl Iterator<Item = f32> + use<> {
        let place = self.position.to_array().into_iter().chain(self.normal.to_array());
        place.chain(self.colour.to_array()).chain(self.spot.to_array())
    }
}

/// An image to wrap round a mesh.
pub(super) struct Picture {
    /// Its width and height.
    pub size: (u32, u32),
    /// Its sRGB texels, row by row.
    pub texels: Vec<[u8; 4]>,
}

impl Picture {
    /// A picture that changes no colour.
    pub fn white() -> Self {
        Self { size: (1, 1), texels: vec![[255; 4]] }
    }
}

/// Triangles, which run anticlockwise as seen from outside.
#[derive(Default)]
pub(super) struct Mesh {
    /// Their corners.
    pub vertices: Vec<Vertex>,
    /// Three corners for each triangle.
    pub indices: Vec<u32>,
}

impl Mesh {
    /// A unit square for a shader to shape. A corner's z is the number of columns.
    pub fn grid(rows: u32, columns: u32) -> Self {
        let mut mesh = Self::default();
        mesh.lattice((rows, columns), |u, v| Vertex::at(vec3(v, u, columns as f32)));
        mesh
    }

    /// Many such squares, each one column wide. A corner's z is the number of its square.
    pub fn ribbons(count: u32, rows: u32) -> Self {
        let mut mesh = Self::default();
        for number in 0..count {
            mesh.lattice((rows, 1), |u, v| Vertex::at(vec3(v, u, number as f32)));
        }
        mesh
    }

    /// Adds rows and columns of the corners that a function gives for two numbers in 0..=1.
    pub fn lattice(&mut self, (rows, columns): (u32, u32), corner: impl Fn(f32, f32) -> Vertex) {
        for row in 0..=rows {
            for column in 0..=columns {
                let here = self.vertices.len() as u32;
                self.vertices
                    .push(corner(row as f32 / rows as f32, column as f32 / columns as f32));
                if row < rows && column < columns {
                    let below = here + columns + 1;
                    self.indices.extend([here, below, here + 1, here + 1, below, below + 1]);
                }
            }
        }
    }

    /// Adds a smooth surface, which faces the way that it bulges.
    pub fn surface(&mut self, cells: (u32, u32), corner: impl Fn(f32, f32) -> Vertex) {
        const STEP: f32 = 2e-3;
        let (first_vertex, first_index) = (self.vertices.len(), self.indices.len());
        self.lattice(cells, |u, v| {
            // A surface may close to a point at its ends, so it is measured just short of them.
            let inner = u.clamp(2.0 * STEP, 1.0 - 2.0 * STEP);
            let along = corner(inner + STEP, v).position - corner(inner - STEP, v).position;
            let around = corner(inner, v + STEP).position - corner(inner, v - STEP).position;
            let normal = along.normalize_or_zero().cross(around.normalize_or_zero());
            Vertex { normal: normal.normalize_or(Vec3::Y), ..corner(u, v) }
        });

        let added = &self.vertices[first_vertex..];
        let middle = added.iter().map(|vertex| vertex.position).sum::<Vec3>() / added.len() as f32;
        let from_middle = |index: u32| self.vertices[index as usize].position - middle;
        let triangles = self.indices[first_index..].as_chunks::<3>().0.iter();
        let corners = triangles.map(|triangle| triangle.map(from_middle));
        let volume: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c))).sum();
        if volume < 0.0 {
            self.indices[first_index..].reverse();
            for vertex in &mut self.vertices[first_vertex..] {
                vertex.normal = -vertex.normal;
            }
        }
    }

    /// Adds a body along z, whose oval sections are each a z, a top, a bottom and a half width.
    pub fn tube(&mut self, table: &[[f32; 4]], cells: (u32, u32), dress: impl Fn(Vec3) -> Vertex) {
        self.surface(cells, |u, v| {
            let [z, top, bottom, width] = curve(table, u);
            let (sin, cos) = (v * TAU).sin_cos();
            dress(vec3(width * cos, (top + bottom + (top - bottom) * sin) / 2.0, z))
        });
    }

    /// Adds a fin along x, whose aerofoil sections are each an x, the z of the leading edge, that
    /// of the trailing edge, and a half thickness.
    pub fn fin(&mut self, table: &[[f32; 4]], cells: (u32, u32), dress: impl Fn(Vec3) -> Vertex) {
        self.surface(cells, |u, v| {
            let [x, leading, trailing, thickness] = curve(table, u);
            let (sin, cos) = (v * TAU).sin_cos();
            let z = (leading + trailing + (leading - trailing) * cos) / 2.0;
            dress(vec3(x, thickness * sin * (1.0 + 0.45 * cos), z))
        });
    }
}

/// The row at a share of the way down a table, on a smooth curve that never overshoots a row.
pub(super) fn curve<const WIDTH: usize>(table: &[[f32; WIDTH]], share: f32) -> [f32; WIDTH] {
    let last = table.len() - 1;
    let place = share.clamp(0.0, 1.0) * last as f32;
    let row = (place as usize).min(last - 1);
    let t = place - row as f32;
    std::array::from_fn(|column| {
        let slope = |row: usize| {
            let before = table[row][column] - table[row.saturating_sub(1)][column];
            let after = table[(row + 1).min(last)][column] - table[row][column];
            if row == 0 || row == last {
                before + after
            } else if before * after > 0.0 {
                2.0 * before * after / (before + after)
            } else {
                0.0
            }
        };
        let (from, to) = (table[row][column], table[row + 1][column]);
        let swerve = t * (1.0 - t) * (slope(row) * (1.0 - t) - slope(row + 1) * t);
        from + (to - from) * ease(0.0, 1.0, t) + swerve
    })
}

/// Eases from 0 at `start` to 1 at `end`.
pub(super) fn ease(start: f32, end: f32, value: f32) -> f32 {
    let t = ((value - start) / (end - start)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_passes_through_its_rows_and_never_overshoots() {
        let table = [[0.0], [1.0], [1.0], [0.2], [0.0]];
        assert!((curve(&table, 0.75)[0] - 0.2).abs() < 1e-6);
        for step in 0..=100 {
            let [value] = curve(&table, step as f32 / 100.0);
            assert!((-1e-6..=1.000_001).contains(&value), "{value}");
        }
    }

    #[test]
    fn a_surface_faces_outward_even_in_a_mirror() {
        let table = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, -1.0, 1.0], [-1.0, 0.0, 0.0, 0.0]];
        for side in [1.0, -1.0] {
            let mut mesh = Mesh::default();
            mesh.tube(&table, (8, 8), |point| Vertex::at(point * vec3(side, 1.0, 1.0)));
            assert!(mesh.vertices.iter().all(|vertex| vertex.normal.dot(vertex.position) > 0.0));
        }
    }

    #[test]
    fn a_vertex_is_as_long_as_the_device_is_told() {
        assert_eq!(Vertex::default().floats().count(), Vertex::FLOATS);
    }
}
