//! The camera, the clock and the light of one picture, as the shaders are told them.

use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::camera::rh::view::look_to_mat4;
use glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3};
use pathema_protocol::{Time, Water};

use super::batch::rgb;
use super::daylight::Daylight;
use crate::view::{Figure, Lens, View};

/// The milliseconds after which the shaders' clock returns to 0: `WRAP` in `scene.wgsl`.
const WRAP: Time = 1_200_000;

/// The direction of the sun: `SUN` in `scene.wgsl`.
const SUN: Vec3 = vec3(0.30, 0.9165, 0.2646);

/// Half the width of the ground on which shadows are cast, in metres.
const SHADOWED: f32 = 24.0;

/// On land, the origin is a multiple of this many metres, and so is the period of every pattern.
pub(super) const TILE: f32 = 240.0;

/// What stands in for the water in open air: a faint haze and a neutral light.
const AIR: Water = Water {
    depth: 1000.0,
    colour: [190, 196, 204],
    deep: [130, 130, 134],
    sand: [130, 130, 134],
    visibility: 600.0,
};

/// The numbers that the shaders' `Scene` is made from.
pub(super) type Uniform = [[f32; 4]; 25];

/// What is common to everything in a picture.
pub(super) struct Scene {
    /// The size of the picture, in pixels.
    pub size: Vec2,
    /// Whether it is under water.
    pub wet: bool,
    /// The light, if the play is on land.
    pub daylight: Option<Daylight>,
    /// The point from which the shaders measure. Far from the world's own, an `f32` would shake.
    pub origin: Vec3,
    /// The height from which storeys are left out, so that someone under them can be seen.
    pub ceiling: f32,
    /// How far outside the picture a figure may be and still cast a shadow into it, in metres.
    pub shadow_reach: f32,
    /// The middle and the half width of the ground on which shadows are cast.
    shadowed: (Vec3, f32),
    /// The water, or the air.
    water: Water,
    /// The share of the wrap that has passed.
    clock: f32,
    /// Where the camera is, from the origin.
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
    pub fn new(view: &View, water: Option<&Water>, size: (u32, u32)) -> Self {
        let mut scene = Self::through(view, view.lens, water.unwrap_or(&AIR), 0.1, size);
        (scene.wet, scene.swimmers) = (water.is_some(), largest_characters(view));
        scene
    }

    /// The scene of a view on land. It reaches the farther, the farther back the camera stands.
    pub fn lit_by(view: &View, daylight: Daylight, size: (u32, u32)) -> Self {
        let origin = (view.lens.target / TILE).round().with_y(0.0) * TILE;
        let lens = Lens { eye: view.lens.eye - origin, target: view.lens.target - origin };
        let distance = lens.eye.distance(lens.target).max(1.0);
        let air = Water {
            visibility: daylight.fog.map_or(110.0 + 3.0 * distance, |fog| fog.max(1.5 * distance)),
            ..AIR
        };
        // It grows by steps, or the edges of shadows would crawl as the camera drew back.
        let shadowed = (lens.target, ((distance.max(12.0).log2() * 2.0).ceil() / 2.0).exp2());
        let scene = Self::through(view, lens, &air, 0.04 * distance, size);
        Self { daylight: Some(daylight), origin, shadowed, ..scene }
    }

    /// What a lens sees through a medium, from `near` metres on.
    fn through(view: &View, lens: Lens, medium: &Water, near: f32, size: (u32, u32)) -> Self {
        let size = vec2(size.0 as f32, size.1 as f32);
        let Lens { eye, target } = lens;
        let ahead = (target - eye).normalize_or(Vec3::NEG_Z);
        let right = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
        let up = right.cross(ahead);
        let half = (Lens::FIELD / 2.0).tan();
        let mut medium = medium.clone();
        // The shaders divide by both.
        medium.visibility = medium.visibility.max(1.0);
        medium.depth = medium.depth.max(1.0);
        let lens = perspective(Lens::FIELD, size.x / size.y, near, medium.visibility * 2.0);
        Self {
            size,
            wet: false,
            daylight: None,
            origin: Vec3::ZERO,
            ceiling: f32::INFINITY,
            shadow_reach: 0.0,
            shadowed: (eye + ahead * SHADOWED / 2.0, SHADOWED),
            water: medium,
            clock: clock(view.time),
            eye,
            ahead,
            right: right * half * size.x / size.y,
            up: up * half,
            projection: lens * look_to_mat4(eye, ahead, up),
            tint: rgb(view.tint).extend(view.tinted.clamp(0.0, 1.0)),
            swimmers: Default::default(),
        }
    }

    /// How far a point is from the camera.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.eye.distance(point - self.origin)
    }

    /// How many pixels a metre covers at a point.
    pub fn scale(&self, point: Vec3) -> f32 {
        self.size.y / (2.0 * self.up.length() * self.distance(point).max(0.1))
    }

    /// The metres at which things are lost in the haze.
    pub fn visibility(&self) -> f32 {
        self.water.visibility
    }

    /// Whether any of a ball could be in the picture.
    pub fn sees(&self, centre: Vec3, radius: f32) -> bool {
        let off = centre - self.origin - self.eye;
        let within = |edge: Vec3| {
            let slope = edge.length();
            let beyond = off.dot(edge).abs() / slope - off.dot(self.ahead) * slope;
            beyond < radius * slope.hypot(1.0)
        };
        // The haze has to be at its thickest well before even a star is dropped.
        off.length() - radius < self.water.visibility * 1.3 && within(self.right) && within(self.up)
    }

    /// Whether a figure or its shadow could be in it.
    pub fn shows(&self, Figure { pose, role, .. }: &Figure) -> bool {
        pose.position.y < self.ceiling
            && self.sees(pose.position, 1.1 * role.look.length + self.shadow_reach)
    }

    /// The point at some height that is seen at a pixel, or else one that is far off that way.
    pub fn point_under(&self, pixel: Vec2, height: f32) -> Vec3 {
        let off = pixel / self.size * 2.0 - 1.0;
        let way = self.ahead + self.right * off.x - self.up * off.y;
        let far = Some((height - self.eye.y) / way.y).filter(|it| (0.0..1e4).contains(it));
        self.origin + self.eye + way * far.unwrap_or(1e4)
    }

    /// The pixel at which a point is seen.
    pub fn pixel(&self, point: Vec3) -> Vec2 {
        let seen = self.projection.project_point3(point - self.origin);
        (seen.truncate() * vec2(0.5, -0.5) + 0.5) * self.size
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
            uniform[17..21].copy_from_slice(&self.swimmers.map(|row| row.to_array()));
            uniform[21..].copy_from_slice(&self.daylight.map(Daylight::rows).unwrap_or_default());
            uniform
        })
    }

    /// From the world to the shadow map, which covers what is just ahead of the camera.
    fn sun_projection(&self, texels: u32) -> Mat4 {
        let (middle, half) = self.shadowed;
        let (sun, depth) = self.daylight.map_or((SUN, 40.0), |light| (light.sun, 2.0 * half));
        let facing = look_to_mat4(Vec3::ZERO, -sun, Vec3::Z);
        let middle = facing.transform_point3(middle);
        // It moves by whole texels, or the edges of still shadows would crawl.
        let texel = 2.0 * half / texels as f32;
        let shift = Mat4::from_translation(-(middle / texel).round() * texel);
        orthographic(-half, half, -half, half, -depth, depth) * shift * facing
    }
}

/// The share of the wrap that has passed. It is as fine after months as in the first minute.
fn clock(time: Time) -> f32 {
    (time % WRAP) as f32 / WRAP as f32
}

/// The centre and length of the largest characters, and zeroes if there are too few.
fn largest_characters(view: &View) -> [Vec4; 4] {
    let mut all: Vec<_> =
        view.characters().map(|it| it.pose.position.extend(it.role.look.length)).collect();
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
