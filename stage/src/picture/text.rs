//! Shapes text in any script, and draws it over the picture.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, vec2, vec4};
use glyphon::cosmic_text::{Ellipsize, EllipsizeHeightLimit};
use glyphon::{
    Attrs, Buffer, Cache, Color, ColorMode, Family, FontSystem, Metrics, Resolution, Shaping,
    SwashCache, TextArea, TextAtlas, TextBounds, TextRenderer, Viewport, Wrap, fontdb,
};
use rustc_hash::FxHashMap;

use super::gpu::Gpu;

/// More letters than fit on any plate.
const LONGEST: usize = 1200;

/// The tallest lines, in pixels.
const TALLEST: f32 = 160.0;

/// The size of the font, as a share of the height that is asked for.
const FONT_SIZE: f32 = 0.78;

/// A text, the height of its lines, the width that it has, and the most lines.
type Key = (String, [u32; 3]);

/// A text that has been broken into lines.
#[derive(Clone)]
pub(super) struct Block {
    buffer: Arc<Buffer>,
    /// How far in its letters begin. Those that run from the right end at the room's far side.
    indent: f32,
    /// Its width and height, in pixels.
    pub size: Vec2,
}

/// Text that waits to be drawn over the picture.
pub(super) struct TextLayer {
    /// The built-in font, and the system's for the scripts that it lacks.
    fonts: FontSystem,
    glyphs: SwashCache,
    atlas: TextAtlas,
    viewport: Viewport,
    renderer: TextRenderer,
    /// What has been shaped for this picture, and for the last.
    shaped: [FxHashMap<Key, Block>; 2],
    /// Each with its top left corner and its colour.
    waiting: Vec<(Block, Vec2, Vec4)>,
    /// The first letter that no font had.
    pub missing: Option<char>,
}

impl TextLayer {
    /// No text yet.
    pub fn new(gpu: &Gpu) -> Self {
        let (device, queue) = (&gpu.context.device, &gpu.context.queue);
        let cache = Cache::new(device);
        let colours = if gpu.format.is_srgb() { ColorMode::Accurate } else { ColorMode::Web };
        let mut atlas = TextAtlas::with_color_mode(device, queue, &cache, gpu.format, colours);
        let built_in = fontdb::Source::Binary(Arc::new(dejavu::sans::regular()));
        Self {
            fonts: FontSystem::new_with_fonts([built_in]),
            glyphs: SwashCache::new(),
            viewport: Viewport::new(device, &cache),
            renderer: TextRenderer::new(&mut atlas, device, Default::default(), None),
            atlas,
            shaped: Default::default(),
            waiting: Vec::new(),
            missing: None,
        }
    }

    /// Breaks a text into lines of some height that fit in `room` pixels. What will not fit in
    /// `lines` of them is left off.
    pub fn shape(&mut self, text: &str, height: f32, room: f32, lines: u32) -> Block {
        let height = height.round().clamp(6.0, TALLEST);
        let text: String = text.chars().take(LONGEST).collect();
        let key = (text, [height as u32, room as u32, lines]);
        let [now, before] = &mut self.shaped;
        let block = now.entry(key).or_insert_with_key(|key| {
            before.remove(key).unwrap_or_else(|| {
                let block = Block::new(&mut self.fonts, key);
                self.missing = self.missing.or(block.missing());
                block
            })
        });
        block.clone()
    }

    /// Writes a block from its top left corner.
    pub fn put(&mut self, block: &Block, corner: Vec2, colour: Vec3) {
        self.waiting.push((block.clone(), corner, colour.extend(1.0)));
    }

    /// The width of a line whose height is `height`, in pixels.
    pub fn width(&mut self, text: &str, height: f32) -> f32 {
        self.line(text, height).size.x
    }

    fn line(&mut self, text: &str, height: f32) -> Block {
        self.shape(text, height, 16_384.0, 1)
    }

    /// Writes a line about a pixel, in white with a dark edge so that it shows on anything.
    pub fn write(&mut self, text: &str, centre: Vec2, height: f32) {
        let block = self.line(text, height);
        let corner = centre - block.size / 2.0;
        for off in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            self.waiting.push((block.clone(), corner + off, vec4(0.0, 0.04, 0.1, 0.55)));
        }
        self.put(&block, corner, Vec3::ONE);
    }

    /// Writes a line on a plate, from the middle of its left end. What will not fit in `room`
    /// pixels is left off.
    pub fn print(&mut self, text: &str, left: Vec2, (height, room): (f32, f32), colour: Vec3) {
        let block = self.shape(text, height, room, 1);
        self.put(&block, left - Vec2::Y * block.size.y / 2.0, colour);
    }

    /// Draws all that has been written, and forgets it.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        page: &wgpu::TextureView,
    ) {
        let Self { fonts, glyphs, atlas, viewport, renderer, shaped, waiting, .. } = self;
        shaped[1] = std::mem::take(&mut shaped[0]);
        if waiting.is_empty() {
            return;
        }
        let (device, queue, texture) = (&gpu.context.device, &gpu.context.queue, page.texture());
        viewport.update(queue, Resolution { width: texture.width(), height: texture.height() });
        let areas = waiting.iter().map(|(block, corner, colour)| {
            let [red, green, blue, alpha] = colour.to_array().map(|it| (it * 255.0) as u8);
            TextArea {
                buffer: &block.buffer,
                left: (corner.x - block.indent).round(),
                top: corner.y.round(),
                scale: 1.0,
                bounds: TextBounds::default(),
                default_color: Color::rgba(red, green, blue, alpha),
                custom_glyphs: &[],
            }
        });
        // If a picture's letters overflow the largest texture, it goes without them.
        if renderer.prepare(device, queue, fonts, atlas, viewport, areas, glyphs).is_ok() {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let colour = wgpu::RenderPassColorAttachment {
                view: page,
                depth_slice: None,
                resolve_target: None,
                ops,
            };
            let descriptor = wgpu::RenderPassDescriptor {
                color_attachments: &[Some(colour)],
                ..Default::default()
            };
            let _ = renderer.render(atlas, viewport, &mut encoder.begin_render_pass(&descriptor));
        }
        atlas.trim();
        waiting.clear();
    }
}

impl Block {
    fn new(fonts: &mut FontSystem, (text, [height, room, lines]): &Key) -> Self {
        let line = *height as f32;
        let mut buffer = Buffer::new_empty(Metrics::new(line * FONT_SIZE, line));
        buffer.set_size(Some(*room as f32), Some(line * *lines as f32));
        buffer.set_wrap(Wrap::WordOrGlyph);
        buffer.set_ellipsize(Ellipsize::End(EllipsizeHeightLimit::Lines(*lines as usize)));
        let attributes = Attrs::new().family(Family::Name("DejaVu Sans"));
        buffer.set_text(text, &attributes, Shaping::Advanced, None);
        buffer.shape_until_scroll(fonts, false);
        let glyphs = || buffer.layout_runs().flat_map(|run| run.glyphs);
        let indent = glyphs().map(|it| it.x).reduce(f32::min).unwrap_or(0.0);
        let end = glyphs().map(|it| it.x + it.w).fold(indent, f32::max);
        let size = vec2((end - indent).ceil(), line * buffer.layout_runs().count() as f32);
        Self { buffer: Arc::new(buffer), indent, size }
    }

    /// The first of its letters that is drawn as a box.
    fn missing(&self) -> Option<char> {
        self.buffer.layout_runs().find_map(|run| {
            let boxes = run.glyphs.iter().filter(|glyph| glyph.glyph_id == 0);
            boxes
                .filter_map(|it| run.text.get(it.start..)?.chars().next())
                .find(|c| !c.is_control())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shaped(text: &str, lines: u32) -> Block {
        let built_in = fontdb::Source::Binary(Arc::new(dejavu::sans::regular()));
        Block::new(&mut FontSystem::new_with_fonts([built_in]), &(text.into(), [20, 200, lines]))
    }

    #[test]
    fn every_script_has_its_letters_and_keeps_within_its_room() {
        for text in [
            "Olá, coração ",
            "Добрый вечер ",
            "こんばんは旅の人",
            "مساء الخير ",
            "नमस्ते यात्री ",
            "x",
        ] {
            let block = shaped(&text.repeat(400 / text.len()), 30);
            assert_eq!(block.missing(), None, "{text}");
            assert!((100.0..=201.0).contains(&block.size.x), "{text}: {}", block.size);
            assert!(block.size.y >= 60.0, "{text}: {}", block.size);
        }
    }

    #[test]
    fn what_is_too_long_is_cut_and_a_letter_that_no_font_has_is_named() {
        assert_eq!(shaped(&"word ".repeat(99), 2).size.y, 40.0);
        assert_eq!(shaped("a\u{10fffd}", 1).missing(), Some('\u{10fffd}'));
    }
}
