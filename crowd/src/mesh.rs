//! Triangles that cover the space in which a walker's centre can be.
//!
//! Points are in whole millimetres, so every test of side is exact. Every vertex is on an outline.

use glam::{IVec2, Vec2};
use i_triangle::i_overlay::i_shape::int::shape::IntShapes;
use i_triangle::int::unchecked::IntUncheckedTriangulatable;
use smallvec::{SmallVec, smallvec};

use crate::plot::{around, enclosing};
use crate::solid::offset_to_segment;
use crate::survey::{metres, millimetres};
use crate::tree::Tree;

/// No triangle, or no corner.
pub(crate) const NONE: u32 = u32::MAX;

/// Positive if `c` is left of the line from `a` to `b`, and negative if it is right.
pub(crate) fn side(a: IVec2, b: IVec2, c: IVec2) -> i64 {
    (b - a).as_i64vec2().perp_dot((c - a).as_i64vec2())
}

/// A point of the mesh.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    /// Where it is.
    pub at: IVec2,
    /// A triangle that it is in, or on the edge of.
    pub triangle: u32,
}

/// A vertex that a path may bend round.
#[derive(Clone, Debug)]
pub(crate) struct Corner {
    /// Where it is.
    pub spot: Spot,
    /// The vertices before and after it on its outline.
    flanks: [IVec2; 2],
}

impl Corner {
    /// Whether the line to a point only grazes the outline here, as a shortest path must.
    pub fn grazes(&self, point: IVec2) -> bool {
        let [a, b] = self.flanks.map(|flank| side(self.spot.at, point, flank).signum());
        a * b >= 0
    }
}

/// Edge `i` of a triangle runs from vertex `i` to the next, anticlockwise.
#[derive(Clone, Debug)]
struct Triangle {
    /// Its vertices.
    points: [IVec2; 3],
    /// The triangle beyond each edge.
    beyond: [u32; 3],
    /// The corner at each vertex.
    corners: [u32; 3],
    /// Which connected piece it is part of.
    piece: u32,
}

impl Triangle {
    fn edge(&self, edge: usize) -> [IVec2; 2] {
        [self.points[edge], self.points[(edge + 1) % 3]]
    }

    fn holds(&self, point: IVec2) -> bool {
        let [a, b, c] = self.points;
        let sides = [side(a, b, point), side(b, c, point), side(c, a, point)];
        sides.iter().all(|&side| side >= 0) && sides != [0; 3]
    }

    /// Its edge with a neighbour.
    fn edge_with(&self, neighbour: u32) -> usize {
        usize::from(self.beyond[1] == neighbour) + 2 * usize::from(self.beyond[2] == neighbour)
    }
}

/// The triangles, and ways to find them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    /// Piece by piece, the largest piece first.
    triangles: Vec<Triangle>,
    /// The triangles by place.
    tree: Tree,
    /// Where paths bend.
    pub corners: Vec<Corner>,
}

impl Mesh {
    /// Covers polygons with Delaunay triangles.
    pub fn new(mut pieces: IntShapes<i32>) -> Self {
        pieces.sort_by_cached_key(|piece| {
            let outline = piece.first().into_iter().flatten();
            let area = outline.clone().zip(outline.cycle().skip(1)).map(|(a, b)| {
                i128::from(a.x) * i128::from(b.y) - i128::from(a.y) * i128::from(b.x)
            });
            -area.sum::<i128>()
        });
        let mut mesh = Self::default();
        for (shape, piece) in pieces.iter().zip(0..) {
            let first = mesh.triangles.len();
            let made = shape.uncheck_triangulate().into_delaunay();
            let number =
                |n: usize| if n < made.triangles.len() { (first + n) as u32 } else { NONE };
            mesh.triangles.extend(made.triangles.iter().map(|triangle| Triangle {
                points: triangle.vertices.map(|vertex| IVec2::new(vertex.point.x, vertex.point.y)),
                // There, a neighbour is opposite its vertex.
                beyond: [2, 0, 1].map(|opposite| number(triangle.neighbors[opposite])),
                corners: [NONE; 3],
                piece,
            }));
        }
        mesh.tree = Tree::new(mesh.triangles.iter().map(|it| enclosing(&it.points.map(metres))));
        for triangle in 0..mesh.triangles.len() {
            for edge in 0..3 {
                if mesh.triangles[triangle].beyond[edge] == NONE {
                    mesh.mark_corner(triangle as u32, edge);
                }
            }
        }
        mesh
    }

    fn triangle(&self, triangle: u32) -> &Triangle {
        &self.triangles[triangle as usize]
    }

    /// Makes a corner of the vertex at which an edge of an outline starts, unless it is a nook.
    fn mark_corner(&mut self, triangle: u32, edge: usize) {
        let [at, after] = self.triangle(triangle).edge(edge);
        let mut fan: SmallVec<[(u32, usize); 16]> = smallvec![];
        let (mut here, mut vertex) = (triangle, edge);
        let before = loop {
            fan.push((here, vertex));
            let arriving = (vertex + 2) % 3;
            match self.triangle(here).beyond[arriving] {
                NONE => break self.triangle(here).points[arriving],
                next => (here, vertex) = (next, self.triangle(next).edge_with(here)),
            }
        };
        if side(before, at, after) <= 0 {
            for (triangle, vertex) in fan {
                self.triangles[triangle as usize].corners[vertex] = self.corners.len() as u32;
            }
            self.corners.push(Corner { spot: Spot { at, triangle }, flanks: [before, after] });
        }
    }

    /// The connected piece that a spot is in. Larger pieces have lower numbers.
    pub fn piece(&self, spot: Spot) -> u32 {
        self.triangle(spot.triangle).piece
    }

    /// The spot at a point, if it is in the mesh.
    pub fn locate(&self, point: Vec2) -> Option<Spot> {
        let at = millimetres(point);
        let found = self.tree.find(around(metres(at), 0.0), |it| self.triangles[it].holds(at));
        found.map(|triangle| Spot { at, triangle: triangle as u32 })
    }

    /// The nearest spot of each edge of an outline within reach of a point, with its distance,
    /// nearest first.
    pub fn edges_near(&self, point: Vec2, reach: f32) -> SmallVec<[(f32, Spot); 8]> {
        let mut spots: SmallVec<[(f32, Spot); 8]> = smallvec![];
        self.tree.each(around(point, reach), |index| {
            let triangle = &self.triangles[index];
            for edge in (0..3).filter(|&edge| triangle.beyond[edge] == NONE) {
                let distance = offset_to_segment(point, triangle.edge(edge).map(metres)).length();
                if distance <= reach {
                    let spot = self.nearest_on_edge(millimetres(point), index as u32, edge);
                    spots.push((distance, spot));
                }
            }
        });
        spots.sort_by(|a, b| a.0.total_cmp(&b.0));
        spots
    }

    /// The spot of an edge that is nearest to a point, rounded to the inside.
    fn nearest_on_edge(&self, point: IVec2, triangle: u32, edge: usize) -> Spot {
        let [a, b] = self.triangle(triangle).edge(edge);
        let along = (b - a).as_dvec2();
        let share = ((point - a).as_dvec2().dot(along) / along.length_squared()).clamp(0.0, 1.0);
        let floor = a + (along * share).floor().as_ivec2();
        let rounded = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|up| floor + up);
        let end = Spot { at: if share < 0.5 { a } else { b }, triangle };
        // The edge's own triangle may be thinner than a millimetre here.
        let reached = |&at: &IVec2| Some(Spot { at, triangle: self.walk(end, at)? });
        rounded.iter().find_map(reached).unwrap_or(end)
    }

    /// The triangle in which a straight walk ends, if it stays in the mesh.
    pub fn walk(&self, from: Spot, to: IVec2) -> Option<u32> {
        let (least, most) = (from.at.min(to), from.at.max(to));
        let touches = |[a, b]: [IVec2; 2]| {
            side(from.at, to, a).signum() * side(from.at, to, b).signum() <= 0
                && side(a, b, from.at).signum() * side(a, b, to).signum() <= 0
                && a.min(b).cmple(most).all()
                && a.max(b).cmpge(least).all()
        };
        // The triangles along a segment enclose no hole, so none is met twice.
        let mut ahead: SmallVec<[(u32, u32); 8]> = smallvec![(from.triangle, NONE)];
        while let Some((here, last)) = ahead.pop() {
            let triangle = self.triangle(here);
            if triangle.holds(to) {
                return Some(here);
            }
            for (edge, &next) in triangle.beyond.iter().enumerate() {
                if next != NONE && next != last && touches(triangle.edge(edge)) {
                    ahead.push((next, here));
                }
            }
        }
        None
    }

    /// Visits the corners that can be seen from a spot, some of them more than once. One corner
    /// hides another that is exactly behind it.
    pub fn look(&self, from: Spot, mut visit: impl FnMut(u32)) {
        let mut see = |corner: u32| {
            if corner != NONE {
                visit(corner);
            }
        };
        // Each view enters a triangle from another, between a ray on the right and one on the left.
        let mut views: SmallVec<[(u32, u32, [IVec2; 2]); 32]> = smallvec![];
        let mut underfoot: SmallVec<[(u32, u32); 4]> = smallvec![(from.triangle, NONE)];
        while let Some((here, last)) = underfoot.pop() {
            let triangle = self.triangle(here);
            for (edge, &next) in triangle.beyond.iter().enumerate() {
                see(triangle.corners[edge]);
                let [a, b] = triangle.edge(edge);
                if next == NONE || next == last {
                } else if side(a, b, from.at) > 0 {
                    views.push((next, here, [a, b]));
                } else if from.at.cmpge(a.min(b)).all() && from.at.cmple(a.max(b)).all() {
                    underfoot.push((next, here));
                }
            }
        }
        while let Some((here, last, [right, left])) = views.pop() {
            let triangle = self.triangle(here);
            let entry = triangle.edge_with(last);
            let far = (entry + 2) % 3;
            let point = triangle.points[far];
            let past_right = side(from.at, right, point) > 0;
            let past_left = side(from.at, left, point) < 0;
            if past_right && past_left {
                see(triangle.corners[far]);
            }
            let rightward = triangle.beyond[(entry + 1) % 3];
            let leftward = triangle.beyond[far];
            if past_right && rightward != NONE {
                views.push((rightward, here, [right, if past_left { point } else { left }]));
            }
            if past_left && leftward != NONE {
                views.push((leftward, here, [if past_right { point } else { right }, left]));
            }
        }
    }
}
