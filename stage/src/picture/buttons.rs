//! The sensors, as a row of round buttons at the foot of the picture.

use glam::{Vec2, vec2};
use pathema_protocol::{Icon, Sensor, seconds};

use super::batch::{Batches, instance, rgb};
use super::gpu::{Buffers, Gpu};
use super::mesh::Mesh;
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

    /// Each sensor that is shown, with its centre.
    fn buttons(self) -> impl Iterator<Item = (&'a Sensor, Vec2)> {
        let count = if self.radius > 0.0 { self.sensors.len() } else { 0 };
        self.sensors.iter().take(count).enumerate().map(move |(index, sensor)| {
            let places = index as f32 - (count as f32 - 1.0) / 2.0;
            (sensor, self.middle + Vec2::X * places * PITCH * self.radius)
        })
    }
}

/// The sensors, and what they are drawn with.
pub(super) struct Buttons {
    /// The programme's sensors.
    sensors: Vec<Sensor>,
    /// Whether they are drawn.
    shown: bool,
    /// A button's mesh.
    square: Buffers,
    /// A pulse's mesh.
    band: Buffers,
}

impl Buttons {
    /// Buttons for these sensors.
    pub fn new(gpu: &Gpu, sensors: &[Sensor], shown: bool) -> Self {
        let (square, band) = (gpu.upload(&Mesh::grid(1, 1)), gpu.upload(&Mesh::grid(4, 96)));
        Self { sensors: sensors.to_vec(), shown, square, band }
    }

    /// Where they are on a screen of this size.
    pub fn row(&self, size: (u32, u32)) -> Row<'_> {
        Row::new(&self.sensors, size, self.shown)
    }

    /// Adds the buttons, over the pulses of those just pressed.
    pub fn add<'a>(&'a self, batches: &mut Batches<'a>, view: &View, size: (u32, u32)) {
        let row = self.row(size);
        let mut faces = Vec::new();
        for (index, (sensor, centre)) in row.buttons().enumerate() {
            let pressed = view.presses.get(index).copied().flatten();
            let age = pressed.map_or(PULSE, |time| seconds(view.time.saturating_sub(time)) as f32);
            let place = centre.extend(row.radius).extend(icon_number(sensor.icon));
            let face = instance([place, rgb(sensor.colour).extend(age)]);
            if age < PULSE {
                batches.add(Technique::PULSE, &self.band, [face]);
            }
            faces.push(face);
        }
        batches.add(Technique::BUTTON, &self.square, faces);
    }

    /// Writes each key beside its button, and the name on each that has no icon.
    pub fn letter(&self, text_layer: &mut TextLayer, size: (u32, u32)) {
        let row = self.row(size);
        for (sensor, centre) in row.buttons() {
            if sensor.icon.is_none() {
                let usual = row.radius * 0.5;
                let fit = row.radius * 1.75 / text_layer.width(&sensor.name, usual);
                text_layer.write(&sensor.name, centre, usual * fit.clamp(0.5, 1.0));
            }
            if let Some(key) = &sensor.key {
                text_layer.write(key, centre + vec2(1.05, 1.05) * row.radius, row.radius * 0.4);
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
