//! Labels and captions, in kiss3d's font.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2};
use kiss3d::color::Color;
use kiss3d::resource::RenderContext2dEncoder;
use kiss3d::text::{Font, TextRenderer};

use super::scene::Scene;

/// The most labels in one picture. More would hide the crowd that they name.
const MOST_LABELS: usize = 48;

/// More letters than fit on any plate.
const LONGEST_LINE: usize = 120;

/// The tallest letters, in pixels. kiss3d drops all its text when its atlas overflows.
const TALLEST: f32 = 56.0;

/// Text that waits to be drawn over the picture.
pub(super) struct TextLayer {
    /// What draws it.
    renderer: TextRenderer,
    /// Its font.
    font: Arc<Font>,
}

impl TextLayer {
    /// No text yet.
    pub fn new() -> Self {
        Self { renderer: TextRenderer::new(), font: Font::default() }
    }

    /// The width of a line whose height is `height`, in pixels.
    pub fn width(&self, text: &str, height: f32) -> f32 {
        let scale = rusttype::Scale::uniform(whole(height));
        let last = self.font.font().layout(text, scale, rusttype::point(0.0, 0.0)).last();
        last.map_or(0.0, |glyph| {
            glyph.position().x + glyph.unpositioned().h_metrics().advance_width
        })
    }

    /// Writes a line about a pixel, in white with a dark edge so that it shows on anything.
    pub fn write(&mut self, text: &str, centre: Vec2, height: f32) {
        let corner = (centre - vec2(self.width(text, height), whole(height)) / 2.0).round();
        let edge = Color::new(0.0, 0.04, 0.1, 0.55);
        let layers = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|off| (off, edge));
        let white = (Vec2::ZERO, Color::new(1.0, 1.0, 1.0, 1.0));
        for (off, colour) in layers.into_iter().chain([white]) {
            self.renderer.draw_text(text, corner + off, whole(height), &self.font, colour);
        }
    }

    /// Writes a line on a plate, from the middle of its left end. What will not fit in `room`
    /// pixels is left off.
    pub fn print(&mut self, text: &str, left: Vec2, (height, room): (f32, f32), colour: Vec3) {
        let mut line: String = text.chars().take(LONGEST_LINE).collect();
        if self.width(&line, height) > room {
            while line.pop().is_some() && self.width(&format!("{line}..."), height) > room {}
            line += "...";
        }
        let corner = (left - Vec2::Y * whole(height) / 2.0).round();
        let colour = Color::new(colour.x, colour.y, colour.z, 1.0);
        self.renderer.draw_text(&line, corner, whole(height), &self.font, colour);
    }

    /// Writes the nearest of these names, each over its point in the world.
    pub fn label<'a>(&mut self, scene: &Scene, labels: impl Iterator<Item = (&'a str, Vec3)>) {
        let mut seen: Vec<_> = labels.filter(|&(_, point)| scene.sees(point, 0.0)).collect();
        seen.sort_by(|one, other| scene.distance(one.1).total_cmp(&scene.distance(other.1)));
        let height = scene.size.y * 0.026;
        for &(name, point) in seen.iter().take(MOST_LABELS).rev() {
            self.write(name, scene.pixel(point) - Vec2::Y * height * 0.7, height);
        }
    }

    /// Writes captions one under another at the head of the picture, clear of the buttons.
    pub fn caption(&mut self, captions: &[String], (width, height): (u32, u32)) {
        let (width, height) = (width as f32, whole(height as f32 * 0.038));
        let fits = |line: &str| self.width(line, height) < width * 0.9;
        let lines: Vec<_> = captions.iter().flat_map(|caption| wrap(caption, fits)).collect();
        for (number, line) in lines.iter().enumerate() {
            self.write(line, vec2(width / 2.0, height * 1.25 * (number as f32 + 1.0)), height);
        }
    }

    /// Draws all that has been written, and forgets it.
    pub fn paint(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        page: &wgpu::TextureView,
        (width, height): (u32, u32),
    ) {
        let mut context = RenderContext2dEncoder {
            encoder,
            color_view: page,
            surface_format: page.texture().format(),
            sample_count: 1,
            viewport_width: width,
            viewport_height: height,
        };
        self.renderer.render(width as f32, height as f32, &mut context);
    }
}

/// A height in whole pixels, so that the atlas holds few sizes.
fn whole(height: f32) -> f32 {
    height.round().clamp(6.0, TALLEST)
}

/// Breaks text between words into lines that fit.
fn wrap(text: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line} {word}")) => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_caption_breaks_between_words() {
        let lines = wrap("she leaps unaccountably high", |line| line.len() <= 10);
        assert_eq!(lines, ["she leaps", "unaccountably", "high"]);
    }
}
