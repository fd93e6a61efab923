//! The movement of the steered camera, which circles over what it looks at.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};

use crate::subjects::Bounds;
use crate::view::Lens;

/// The least and the greatest angle above the ground, in radians.
const TILTS: [f32; 2] = [0.14, 1.5];
/// The nearest that the viewer may come, in metres.
const NEAREST: f32 = 2.5;
/// The viewer may draw back to this many metres, or to twice the aim's distance.
const FARTHEST: f32 = 160.0;
/// How fast it circles by itself, in radians a second.
const DRIFT: f32 = 0.02;
/// The seconds for which it stays as the viewer has left it.
const PATIENCE: f32 = 20.0;
/// A journey of more than this many times its distance is a cut.
const LONGEST_FLIGHT: f32 = 8.0;
/// How fast it closes on its aim: what is left shrinks by e this many times a second.
const BRISKNESS: f32 = 4.5;
/// Its angle above the ground when it shows a rectangle, in radians.
const FRAMING_TILT: f32 = 0.88;
/// The nearest that it then comes, in metres.
const NEAREST_FRAMING: f32 = 8.0;
/// How much of the rectangle's corners it gives up: none at 1, and all outside an ellipse at 2.
const ROUNDNESS: f32 = 1.5;

/// What the camera is to show, before the viewer has turned or zoomed it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Aim {
    /// The point in the middle of the picture.
    pub target: Vec3,
    /// How many metres the camera is from that.
    pub distance: f32,
    /// Its angle above the ground, in radians.
    pub tilt: f32,
    /// The heading from the target to the camera, if it may not drift.
    pub bearing: Option<f32>,
}

impl Aim {
    /// At a point, from whichever side the camera is on.
    pub fn at(target: Vec3, distance: f32, tilt: f32) -> Self {
        Self { target, distance, tilt, bearing: None }
    }

    /// At a point, from another.
    pub fn between(eye: Vec3, target: Vec3) -> Self {
        let back = eye - target;
        let tilt = back.y.atan2(back.x.hypot(back.z));
        Self { target, distance: back.length(), tilt, bearing: Some(back.x.atan2(back.z)) }
    }
}

/// The camera, and what the viewer has done to it.
#[derive(Clone, Default)]
pub(crate) struct Orbit {
    /// What it was last asked for.
    pub aim: Aim,
    /// The point in the middle of the picture.
    pub target: Vec3,
    /// How many metres it is from that.
    pub distance: f32,
    /// Its angle above the ground, in radians.
    pub tilt: f32,
    /// The heading from the target to the camera.
    pub bearing: f32,
    /// How far the viewer has tilted it from the aim.
    pub raised: f32,
    /// How many times the viewer has halved the aim's distance.
    pub zoom: f32,
    /// The seconds until it drifts again.
    pub held: f32,
}

impl Orbit {
    /// A camera that will begin on this side of whatever it is asked for.
    pub fn new(bearing: f32) -> Self {
        Self { bearing, ..Self::default() }
    }

    /// Turns and zooms it, as the viewer asks.
    pub fn steer(&mut self, turn: Vec2, zoom: f32) {
        let tilt = (self.tilt + turn.y).clamp(TILTS[0], TILTS[1]);
        self.raised += tilt - self.tilt;
        self.tilt = tilt;
        self.bearing = (self.bearing + turn.x).rem_euclid(TAU);
        self.zoom += zoom;
        self.held = PATIENCE;
    }

    /// Slides it to the right and ahead by shares of its distance, but keeps the target in a
    /// rectangle. Gives the aim that holds it there.
    pub fn pan(&mut self, shares: Vec2, [least, most]: Bounds) -> Aim {
        let back = vec3(self.bearing.sin(), 0.0, self.bearing.cos());
        let to = self.target + (Vec3::Y.cross(back) * shares.x - back * shares.y) * self.distance;
        self.target = vec3(to.x.max(least.x).min(most.x), to.y, to.z.max(least.y).min(most.y));
        Aim::at(self.target, self.aim.distance, self.aim.tilt)
    }

    /// Forgets the viewer's tilt and zoom, which suited the last subject.
    pub fn begin_afresh(&mut self) {
        self.raised = 0.0;
        self.zoom = 0.0;
    }

    /// The nearest aim from the camera's side that shows a rectangle, but for its very corners.
    pub fn framing(&self, [least, most]: Bounds, aspect: f32) -> Aim {
        let back = backward(self.bearing, FRAMING_TILT);
        let right = Vec3::Y.cross(back).normalize();
        let up = back.cross(right);
        let slope = 0.98 * (Lens::FIELD / 2.0).tan();
        let (middle, half) = (least.midpoint(most), (most - least) / 2.0);
        // How far an edge of the picture must be pushed out to clear the set, and a head there. The
        // corners are rounded off, or seen from one of them the set would be small.
        let push = |edge: Vec3| {
            let reach =
                (half * edge.xz()).abs().powf(ROUNDNESS).element_sum().powf(ROUNDNESS.recip());
            reach + 2.0 * edge.y.max(0.0)
        };
        let top = push(back * slope + up);
        let bottom = push(back * slope - up);
        let wide = back * slope * aspect;
        let sides = [push(wide + right), push(wide - right)];
        let distance = (top + bottom).max((sides[0] + sides[1]) / aspect) / (2.0 * slope);
        // The near side looks the larger, so the middle of the picture is not the middle of the set.
        let shift = up * (top - bottom) + right * (sides[0] - sides[1]);
        let centre = vec3(middle.x, 0.0, middle.y) + shift / 2.0;
        let slide = centre.y / back.y;
        Aim::at(centre - back * slide, (distance + slide).max(NEAREST_FRAMING), FRAMING_TILT)
    }

    /// Moves toward an aim for some seconds, or cuts to it.
    pub fn step(&mut self, aim: Aim, seconds: f32, is_cut: bool) -> Lens {
        let usual = aim.distance.max(0.1);
        let distance = (usual / self.zoom.exp2()).min(FARTHEST.max(2.0 * usual)).max(NEAREST);
        let tilt = (aim.tilt + self.raised).clamp(TILTS[0].min(aim.tilt), TILTS[1]);
        self.aim = aim;
        self.zoom = (usual / distance).log2();
        let reach = LONGEST_FLIGHT * distance.max(self.distance);
        let is_cut = is_cut || self.target.distance(aim.target) > reach;
        let share = if is_cut { 1.0 } else { 1.0 - (-BRISKNESS * seconds).exp() };
        self.target = self.target.lerp(aim.target, share);
        self.distance += (distance - self.distance) * share;
        self.tilt += (tilt - self.tilt) * share;
        self.held = (self.held - seconds).max(0.0);
        if self.held == 0.0 {
            let toward =
                |bearing: f32| ((bearing - self.bearing + PI).rem_euclid(TAU) - PI) * share;
            let turn = aim.bearing.map_or(DRIFT * seconds, toward);
            self.bearing = (self.bearing + turn).rem_euclid(TAU);
        }
        let eye = self.target + backward(self.bearing, self.tilt) * self.distance;
        Lens { eye, target: self.target }
    }
}

/// The unit direction from the target to the camera.
fn backward(bearing: f32, tilt: f32) -> Vec3 {
    vec3(bearing.sin() * tilt.cos(), tilt.sin(), bearing.cos() * tilt.cos())
}
