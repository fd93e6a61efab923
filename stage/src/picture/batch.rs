//! The list of what to draw in one picture.

use std::ops::Range;

use glam::{Vec3, Vec4};
use pathema_protocol::Colour;

use super::gpu::Buffers;
use super::technique::Technique;

/// One copy of a mesh. Its technique's shader says what the rows mean, from `@location(4)` on.
pub(super) type Instance = [[f32; 4]; 8];

/// An instance that begins with these rows.
pub(super) fn instance<const ROWS: usize>(rows: [Vec4; ROWS]) -> Instance {
    std::array::from_fn(|row| rows.get(row).copied().unwrap_or_default().to_array())
}

/// A colour as the shaders take it: sRGB, from 0 to 1.
pub(super) fn rgb(colour: Colour) -> Vec3 {
    Vec3::from(colour.map(f32::from)) / 255.0
}

/// Copies of one mesh that are drawn in one way.
pub(super) struct Batch<'a> {
    /// How they are drawn.
    pub technique: Technique,
    /// Their mesh.
    pub mesh: &'a Buffers,
    /// Which of the picture's instances they are.
    pub instances: Range<u32>,
}

/// All of a picture's batches.
#[derive(Default)]
pub(super) struct Batches<'a> {
    /// The batches, in the order in which they are drawn.
    pub list: Vec<Batch<'a>>,
    /// The instances of them all.
    pub instances: Vec<Instance>,
}

impl<'a> Batches<'a> {
    /// Adds copies of a mesh. They join the last batch if they can, so a crowd is a single draw.
    pub fn add(
        &mut self,
        technique: Technique,
        mesh: &'a Buffers,
        instances: impl IntoIterator<Item = Instance>,
    ) {
        let start = self.instances.len() as u32;
        self.instances.extend(instances);
        let end = self.instances.len() as u32;
        match self.list.last_mut() {
            Some(last) if last.technique == technique && std::ptr::eq(last.mesh, mesh) => {
                last.instances.end = end;
            }
            _ if start == end || mesh.count == 0 => {}
            _ => self.list.push(Batch { technique, mesh, instances: start..end }),
        }
    }

    /// Adds a mesh whose shader needs no instance.
    pub fn add_alone(&mut self, technique: Technique, mesh: &'a Buffers) {
        self.add(technique, mesh, [Instance::default()]);
    }
}
