//! Builds things of few polygons, in metres, with +z ahead and y = 0 on the ground.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3, vec4};

use crate::picture::mesh::{Mesh, Vertex};

/// The outline of a box, from above.
pub(super) const SQUARE: [Vec2; 4] =
    [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0), vec2(-1.0, 1.0)];

/// The same, with its corners cut off.
pub(super) const ROUNDED: [Vec2; 8] = [
    vec2(0.62, 1.0),
    vec2(1.0, 0.62),
    vec2(1.0, -0.62),
    vec2(0.62, -1.0),
    vec2(-0.62, -1.0),
    vec2(-1.0, -0.62),
    vec2(-1.0, 0.62),
    vec2(-0.62, 1.0),
];

/// A level section of a loft: its y, its half width, its half length, and the z of its middle.
pub(super) type Ring = [f32; 4];

/// The outline with so many equal sides, one of which faces ahead.
pub(super) fn polygon(sides: u32) -> Vec<Vec2> {
    let corner = |side| Vec2::from(((PI + TAU * side as f32) / sides as f32).sin_cos());
    (0..sides).map(corner).collect()
}

/// What a surface is covered with.
#[derive(Clone, Copy)]
pub(super) struct Paint {
    /// Its colour. If the last number is 0, the others multiply the colour of the thing itself.
    pub colour: Vec4,
    /// For a thing, how much it shines by itself: always, and when its lamps are lit.
    pub spot: Vec4,
}

impl Paint {
    /// A colour written as on the web.
    pub const fn hex(colour: u32) -> Self {
        let [_, red, green, blue] = colour.to_be_bytes();
        let colour = vec4(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0);
        Self { colour, spot: Vec4::ZERO }
    }

    /// The thing's own colour, made darker or lighter.
    pub const fn own(shade: f32) -> Self {
        Self { colour: vec4(shade, shade, shade, 0.0), spot: Vec4::ZERO }
    }

    /// The same, shining.
    pub const fn glowing(self) -> Self {
        Self { spot: Vec4::X, ..self }
    }

    /// The same by day, and lamplight by night.
    pub const fn lamplit(self) -> Self {
        Self { spot: Vec4::Y, ..self }
    }

    /// A corner in it.
    pub fn at(self, position: Vec3, normal: Vec3) -> Vertex {
        Vertex { position, normal, colour: self.colour, spot: self.spot }
    }
}

/// A mesh that is being built.
pub(super) struct MeshBuilder {
    /// What there is so far.
    pub mesh: Mesh,
    /// Whether it will be seen from near enough for small parts to matter.
    pub is_near: bool,
    /// Where the next part goes.
    place: Affine3A,
}

impl MeshBuilder {
    /// Nothing yet.
    pub fn new(is_near: bool) -> Self {
        Self { mesh: Mesh::default(), is_near, place: Affine3A::IDENTITY }
    }

    /// Builds a part somewhere else, or turned.
    pub fn placed(&mut self, place: Affine3A, build: impl FnOnce(&mut Self)) {
        let before = self.place;
        self.place = before * place;
        build(self);
        self.place = before;
    }

    /// Builds a part at a point of the ground, facing some way.
    pub fn facing(&mut self, at: Vec2, heading: f32, build: impl FnOnce(&mut Self)) {
        let shift = Affine3A::from_translation(vec3(at.x, 0.0, at.y));
        self.placed(shift * Affine3A::from_rotation_y(heading), build);
    }

    /// Adds a flat, convex face, whose corners run anticlockwise as seen from outside.
    pub fn face(&mut self, paint: Paint, corners: &[Vec3]) {
        let corners: Vec<_> = corners.iter().map(|&at| self.place.transform_point3(at)).collect();
        let first = self.mesh.vertices.len() as u32;
        let mut normal = Vec3::ZERO;
        for (pair, next) in corners.windows(2).zip(first..).skip(1) {
            let area = (pair[0] - corners[0]).cross(pair[1] - corners[0]);
            if area != Vec3::ZERO {
                self.mesh.indices.extend([first, next, next + 1]);
                normal += area;
            }
        }
        let normal = normal.normalize_or(Vec3::Y);
        self.mesh.vertices.extend(corners.iter().map(|&corner| paint.at(corner, normal)));
    }

    /// Adds a solid with sharp edges through rings, from the lowest up. It has a lid, but no
    /// bottom, since the camera is always above.
    pub fn loft(&mut self, paint: Paint, at: Vec2, outline: &[Vec2], rings: &[Ring]) {
        let corner = |ring: Ring, side: usize| {
            on_ring(ring, outline[side % outline.len()]) + vec3(at.x, 0.0, at.y)
        };
        for (&low, &high) in rings.iter().zip(&rings[1..]) {
            for side in 0..outline.len() {
                let ends = [(low, side), (low, side + 1), (high, side + 1), (high, side)];
                self.face(paint, &ends.map(|(ring, side)| corner(ring, side)));
            }
        }
        if let Some(&top) = rings.last() {
            self.face(paint, &Vec::from_iter((0..outline.len()).map(|side| corner(top, side))));
        }
    }

    /// Adds a box about a point of the ground, from one height to another.
    pub fn block(&mut self, paint: Paint, at: Vec2, half: Vec2, heights: [f32; 2]) {
        self.loft(paint, at, &SQUARE, &heights.map(|y| [y, half.x, half.y, 0.0]));
    }

    /// Adds something turned on a lathe, by its heights and its radii. From afar it has half the sides.
    pub fn turned(&mut self, paint: Paint, at: Vec2, sides: u32, profile: &[[f32; 2]]) {
        let rings = Vec::from_iter(profile.iter().map(|&[y, radius]| [y, radius, radius, 0.0]));
        let sides = if self.is_near { sides } else { (sides / 2).max(4) };
        self.loft(paint, at, &polygon(sides), &rings);
    }

    /// Adds a leg at each corner of a rectangle.
    pub fn legs(&mut self, paint: Paint, half: Vec2, thickness: f32, height: f32) {
        for corner in SQUARE {
            let at = corner * (half - thickness / 2.0);
            self.block(paint, at, Vec2::splat(thickness / 2.0), [0.0, height]);
        }
    }

    /// Adds an upright rectangle that faces ahead.
    pub fn panel(&mut self, paint: Paint, [right, left]: [f32; 2], [low, high]: [f32; 2], z: f32) {
        let corners = [(right, low), (left, low), (left, high), (right, high)];
        self.face(paint, &corners.map(|(x, y)| vec3(x, y, z)));
    }

    /// Adds a level rectangle.
    pub fn patch(&mut self, paint: Paint, at: Vec2, half: Vec2, y: f32) {
        self.loft(paint, at, &SQUARE, &[[y, half.x, half.y, 0.0]]);
    }
}

/// Where a corner of an outline is on a ring.
pub(super) fn on_ring([y, width, length, z]: Ring, corner: Vec2) -> Vec3 {
    vec3(corner.x * width, y, z + corner.y * length)
}

/// The middles of so many equal parts of the way from `-half` to `half`.
pub(super) fn spaced(count: u32, half: f32) -> impl Iterator<Item = f32> {
    (0..count).map(move |part| ((part as f32 + 0.5) / count as f32 * 2.0 - 1.0) * half)
}
