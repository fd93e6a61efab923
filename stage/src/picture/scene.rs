//! The camera, the clock and the light of one picture, as the shaders are told them.

use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::camera::rh::view::look_to_mat4;
use glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3};
use pathema_protocol::{Time, Water};

use super::batch::rgb;
use crate::view::{Lens, View};

/// The milliseconds after which the shaders' clock returns to 0: `WRAP` in `scene.wgsl`.
const WRAP: Time = 1_200_000;

/// The direction of the sun: `SUN` in `scene.wgsl`.
const SUN: Vec3 = vec3(0.30, 0.9165, 0.2646);

/// Half the width of the ground on which shadows are cast, in metres.
const SHADOWED: f32 = 24.0;

/// What stands in for the water in open air: a faint haze and a neutral light.
const AIR: Water = Water {
    depth: 1000.0,
    colour: [190, 196, 204],
    deep: [130, 130, 134],
    sand: [130, 130, 134],
    visibility: 600.0,
};

/// The numbers that the shaders' `Scene` is made from.
pub(super) type Uniform = [[f32; 4]; 21];

/// What is common to everything in a picture.
pub(super) struct Scene {
    /// The size of the picture, in pixels.
    pub size: Vec2,
    /// Whether it is under water.
    pub wet: bool,
    /// The water, or the air.
    water: Water,
    /// The share of the wrap that has passed.
    clock: f32,
    /// Where the camera is.
    eye: Vec3,
    /// The unit direction in which it looks.
    ahead: Vec3,
    /// From the middle of the picture to its right edge, a metre ahead.
    right: Vec3,
    /// From the middle of the picture to its top, a metre ahead.
    up: Vec3,
    /// From the world to the picture.
    projection: Mat4,
    /// The light cue's colour and strength.
    tint: Vec4,
    /// The centre and length of the characters for which the schools part.
    swimmers: [Vec4; 4],
}

impl Scene {
    /// The scene of a view.
    pub fn new(view: &View, water: Option<&Water>, (width, height): (u32, u32)) -> Self {
        let size = vec2(width as f32, height as f32);
        let Lens { eye, target } = view.lens;
        let ahead = (target - eye).normalize_or(Vec3::NEG_Z);
        let right = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
        let up = right.cross(ahead);
        let half = (Lens::FIELD / 2.0).tan();
        let mut medium = water.cloned().unwrap_or(AIR);
        // The shaders divide by both.
        medium.visibility = medium.visibility.max(1.0);
        medium.depth = medium.depth.max(1.0);
        let lens = perspective(Lens::FIELD, size.x / size.y, 0.1, medium.visibility * 2.0);
        Self {
            size,
            wet: water.is_some(),
            water: medium,
            clock: clock(view.time),
            eye,
            ahead,
            right: right * half * size.x / size.y,
            up: up * half,
            projection: lens * look_to_mat4(eye, ahead, up),
            tint: rgb(view.tint).extend(view.tinted.clamp(0.0, 1.0)),
            swimmers: largest_characters(view),
        }
    }

    /// How far a point is from the camera.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.eye.distance(point)
    }

    /// Whether any of a ball could be in the picture.
    pub fn sees(&self, centre: Vec3, radius: f32) -> bool {
        let off = centre - self.eye;
        let within = |edge: Vec3| {
            let slope = edge.length();
            let beyond = off.dot(edge).abs() / slope - off.dot(self.ahead) * slope;
            beyond < radius * slope.hypot(1.0)
        };
        // The haze has to be at its thickest well before even a star is dropped.
        off.length() - radius < self.water.visibility * 1.3 && within(self.right) && within(self.up)
    }

    /// The pixel at which a point is seen.
    pub fn pixel(&self, point: Vec3) -> Vec2 {
        (self.projection.project_point3(point).truncate() * vec2(0.5, -0.5) + 0.5) * self.size
    }

    /// The scene as the camera sees it, and as the sun does, whose shadows have this many texels
    /// to a side.
    pub fn uniforms(&self, texels: u32) -> [Uniform; 2] {
        let sun = self.sun_projection(texels);
        [self.projection, sun].map(|projection| {
            let rows = [
                self.eye.extend(self.clock),
                self.right.extend(f32::from(u8::from(self.wet))),
                self.up.extend(self.water.depth),
                self.ahead.extend(self.water.visibility),
                rgb(self.water.colour).extend(0.0),
                rgb(self.water.deep).extend(0.0),
                rgb(self.water.sand).extend(0.0),
                self.tint,
                Vec4::from((self.size, self.size.recip())),
            ];
            let mut uniform = Uniform::default();
            uniform[..4].copy_from_slice(&projection.to_cols_array_2d());
            uniform[4..8].copy_from_slice(&sun.to_cols_array_2d());
            uniform[8..17].copy_from_slice(&rows.map(|row| row.to_array()));
            uniform[17..].copy_from_slice(&self.swimmers.map(|row| row.to_array()));
            uniform
        })
    }

    /// From the world to the shadow map, which covers what is just ahead of the camera.
    fn sun_projection(&self, texels: u32) -> Mat4 {
        let facing = look_to_mat4(Vec3::ZERO, -SUN, Vec3::Z);
        let middle = facing.transform_point3(self.eye + self.ahead * SHADOWED / 2.0);
        // It moves by whole texels, or the edges of still shadows would crawl.
        let texel = 2.0 * SHADOWED / texels as f32;
        let shift = Mat4::from_translation(-(middle / texel).round() * texel);
        orthographic(-SHADOWED, SHADOWED, -SHADOWED, SHADOWED, -40.0, 40.0) * shift * facing
    }
}

/// The share of the wrap that has passed. It is as fine after months as in the first minute.
fn clock(time: Time) -> f32 {
    (time % WRAP) as f32 / WRAP as f32
}

/// The centre and length of the largest characters, and zeroes if there are too few.
fn largest_characters(view: &View) -> [Vec4; 4] {
    let characters = view.figures.iter().filter(|figure| figure.character);
    let mut all: Vec<_> =
        characters.map(|figure| figure.pose.position.extend(figure.role.look.length)).collect();
    all.sort_by(|one, other| other.w.total_cmp(&one.w));
    // Small ones come and go, and a school would jump each time that one took another's place.
    all.retain(|character| character.w >= 1.0);
    std::array::from_fn(|rank| all.get(rank).copied().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_is_as_fine_after_four_months() {
        let months = 120 * 24 * 3_600_000;
        assert_eq!(clock(months + 16), clock(16));
        assert!(clock(months - 1) > clock(months - 2));
    }

    #[test]
    fn the_camera_sees_what_is_ahead_and_not_what_is_behind() {
        let lens = Lens { eye: Vec3::ZERO, target: Vec3::Z };
        let scene = Scene::new(&View { lens, ..View::default() }, None, (800, 600));
        assert!(scene.pixel(Vec3::Z * 5.0).distance(vec2(400.0, 300.0)) < 0.01);
        assert!(scene.sees(Vec3::Z * 5.0, 0.0));
        assert!(!scene.sees(Vec3::Z * -5.0, 1.0));
        assert!(!scene.sees(vec3(5.0, 0.0, 5.0), 0.5));
        assert!(scene.sees(vec3(5.0, 0.0, 5.0), 2.0));
    }
}
