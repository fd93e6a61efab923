//! The light of a play on land, by the time of day.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use pathema_protocol::{Sky, Time};

use super::batch::rgb;
use super::mesh::curve;
use crate::view::View;

/// The milliseconds in a day.
pub(super) const DAY: Time = 86_400_000;

/// The light at night, at twilight, under a low sun and by day. Each row is the colour of the sun or
/// the moon, that of the sky's light, that of the horizon, and how far the lamps have taken over.
const LIGHTS: [[f32; 10]; 4] = [
    [0.09, 0.11, 0.15, 0.21, 0.25, 0.40, 0.06, 0.08, 0.16, 1.0],
    [0.26, 0.14, 0.10, 0.38, 0.36, 0.52, 0.46, 0.34, 0.44, 0.85],
    [0.52, 0.36, 0.18, 0.58, 0.56, 0.62, 0.93, 0.76, 0.62, 0.1],
    [0.45, 0.40, 0.30, 0.66, 0.68, 0.75, 0.78, 0.86, 0.92, 0.0],
];

/// The colour of the distance round a set that is all indoors.
const BACKDROP: Vec3 = vec3(0.13, 0.15, 0.2);

/// The light of one picture. `Scene` in `scene.wgsl` ends with the same fields.
#[derive(Clone, Copy)]
pub(super) struct Daylight {
    /// The unit direction of the sun, or of the moon.
    pub sun: Vec3,
    /// How far the lamps have taken over, 0..1.
    pub night: f32,
    /// What it adds to a surface that faces it.
    sunlight: Vec3,
    /// What lights the shade.
    skylight: Vec3,
    /// The colour of the distance.
    horizon: Vec3,
    /// How high the sun is drawn, as the sine of its angle, if the sky is drawn in full.
    disc: Option<f32>,
    /// The metres at which things are lost, if the play says.
    pub fog: Option<f32>,
}

impl Daylight {
    /// At an hour from 0 to 24. The sun rises at about 6 and sets at about 20.
    pub fn at(hour: f32) -> Self {
        let row = curve(&LIGHTS, (7.9 - (hour - 13.0).abs()) / 2.3);
        let colour = |start: usize| Vec3::from_slice(&row[start..]);
        // It never sinks far, since long shadows would hide what is in the rooms.
        let (round, rise) = (TAU * hour / 24.0, 1.15 + 0.25 * (TAU * (hour - 13.0) / 24.0).cos());
        let sun = vec3(round.sin(), rise, round.cos()).normalize();
        Self {
            sun,
            night: row[9],
            sunlight: colour(0),
            skylight: colour(3),
            horizon: colour(6),
            disc: None,
            fog: None,
        }
    }

    /// Under a play's own sky, at the hour of its clock.
    pub fn under(sky: Sky, hour: f32) -> Self {
        let hour = sky.hour.unwrap_or(hour);
        let light = Self::at(hour);
        let height = (7.0 - (hour - 13.0).abs()) / 7.0;
        let heading = sky.sun.unwrap_or(light.sun.x.atan2(light.sun.z));
        let sun = vec3(heading.sin(), 0.45 + 0.95 * height.abs(), heading.cos()).normalize();
        Self { sun, disc: Some(0.9 * height), fog: sky.fog, ..light }
    }

    /// For a play that keeps no time of day, whose set may be indoors.
    pub fn steady(is_indoors: bool) -> Self {
        let day = Self { sun: vec3(-0.5, 0.78, 0.38).normalize(), ..Self::at(13.0) };
        Self { horizon: if is_indoors { BACKDROP } else { day.horizon }, ..day }
    }

    /// The same, under a view's light cue.
    pub fn cued(self, view: &View) -> Self {
        let filter = Vec3::ONE.lerp(rgb(view.tint) * 1.2, view.tinted.clamp(0.0, 1.0));
        Self { sunlight: self.sunlight * filter, skylight: self.skylight * filter, ..self }
    }

    /// As the shaders take it.
    pub fn rows(self) -> [[f32; 4]; 4] {
        let (disc, is_full) = (self.disc.unwrap_or(0.0), f32::from(self.disc.is_some()));
        [
            self.sun.extend(self.night),
            self.sunlight.extend(disc),
            self.skylight.extend(is_full),
            self.horizon.extend(0.0),
        ]
        .map(Into::into)
    }
}

/// The milliseconds since midnight in a view, if there were `clock` at story time 0.
pub(super) fn time_of_day(clock: Time, view: &View) -> Time {
    (clock % DAY + view.time % DAY) % DAY
}
