//! The sensors, as a row of round buttons at the foot of the picture.

use glam::{Vec2, vec2};
use pathema_protocol::{Icon, Sensor, seconds};

use super::batch::{Batches, instance, rgb};
use super::gpu::{Buffers, Gpu};
use super::technique::Technique;
use super::text::TextLayer;
use crate::view::View;

/// The seconds for which a press shows.
const PULSE: f32 = 1.0;

/// From one button's centre to the next, in radii.
const PITCH: f32 = 2.8;

/// Where the buttons are on a screen of some size.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    /// The sensors, from left to right.
    sensors: &'a [Sensor],
    /// The middle of the row, in pixels.
    middle: Vec2,
    /// The radius of a button, in pixels: 0 if they are hidden.
    radius: f32,
}

impl<'a> Row<'a> {
    /// Lays sensors out, as large as will fit.
    pub fn new(sensors: &'a [Sensor], (width, height): (u32, u32), shown: bool) -> Self {
        let (width, height) = (width as f32, height as f32);
        let fitting = (height * 0.052).min(width / (PITCH * (sensors.len() as f32 + 0.5)));
        let middle = vec2(width / 2.0, height - fitting * 1.6);
        Self { sensors, middle, radius: if shown { fitting } else { 0.0 } }
    }

    /// The sensor at a pixel. A finger may miss its button by half of the gap to the next.
    pub fn under(self, pixel: Vec2) -> Option<&'a Sensor> {
        let reach = self.radius * PITCH / 2.0;
        self.buttons().find(|(_, centre)| centre.distance(pixel) < reach).map(|(sensor, _)| sensor)
    }

    /// The pixel row of the buttons' tops, if any are shown.
    pub fn top(self) -> Option<f32> {
        self.buttons().next().map(|(_, centre)| centre.y - self.radius)
    }

    /// Each sensor that is shown, with its centre.
    fn buttons(self) -> impl Iterator<Item = (&'a Sensor, Vec2)> {
        let count = if self.radius > 0.0 { self.sensors.len() } else { 0 };
        self.sensors.iter().take(count).enumerate().map(move |(index, sensor)| {
            let places = index as f32 - (count as f32 - 1.0) / 2.0;
            (sensor, self.middle + Vec2::X * places * PITCH * self.radius)
        })
    }

    /// Adds the buttons, over the pulses of those just pressed, whose mesh is `band`.
    pub fn add<'b>(self, gpu: &'b Gpu, band: &'b Buffers, batches: &mut Batches<'b>, view: &View) {
        let mut faces = Vec::new();
        for (index, (sensor, centre)) in self.buttons().enumerate() {
            let pressed = view.presses.get(index).copied().flatten();
            let age = pressed.map_or(PULSE, |time| seconds(view.time.saturating_sub(time)) as f32);
            let place = centre.extend(self.radius).extend(icon_number(sensor.icon));
            let face = instance([place, rgb(sensor.colour).extend(age)]);
            if age < PULSE {
                batches.add(Technique::PULSE, band, [face]);
            }
            faces.push(face);
        }
        batches.add(Technique::BUTTON, &gpu.square, faces);
    }

    /// Writes each key beside its button, and the name on each that has no icon.
    pub fn label(self, text_layer: &mut TextLayer) {
        for (sensor, centre) in self.buttons() {
            if sensor.icon.is_none() {
                let usual = self.radius * 0.5;
                let fit = self.radius * 1.75 / text_layer.width(&sensor.name, usual);
                text_layer.write(&sensor.name, centre, usual * fit.clamp(0.5, 1.0));
            }
            if let Some(key) = &sensor.key {
                text_layer.write(key, centre + vec2(1.05, 1.05) * self.radius, self.radius * 0.4);
            }
        }
    }
}

/// An icon as `buttons.wgsl` knows it.
fn icon_number(icon: Option<Icon>) -> f32 {
    match icon {
        None => 0.0,
        Some(Icon::Smile) => 1.0,
        Some(Icon::Scowl) => 2.0,
        Some(Icon::Heart) => 3.0,
        Some(Icon::Bolt) => 4.0,
    }
}
