//! The textures that the passes draw on.

use wgpu::BindingResource::{Sampler, TextureView};

use super::gpu::{COLOUR, DEPTH, Gpu};
use super::scene::{Scene, Uniform};

/// A texture that one pass draws on and another reads.
pub(super) struct Layer {
    /// To draw on.
    pub view: wgpu::TextureView,
    /// To read, as the shaders' `picture`.
    pub picture: wgpu::BindGroup,
}

impl Layer {
    /// A blank layer.
    pub fn new(gpu: &Gpu, size: (u32, u32), format: wgpu::TextureFormat) -> Self {
        let view = gpu.target(size, format, 1);
        Self { picture: gpu.bind_picture(&view), view }
    }
}

/// What the scene's shaders read, whatever the size of the picture.
pub(super) struct Sources {
    /// The caustics and the waves.
    pub ripples: wgpu::TextureView,
    /// The colour of the distance.
    pub haze: wgpu::TextureView,
    /// The depths that the sun sees.
    pub shadows: wgpu::TextureView,
    /// Group 0 for the scene.
    pub full: wgpu::BindGroup,
    /// Group 0 for the passes that make those textures, and so may not read them. Its camera's
    /// projection is the sun's, so a shadow is drawn by the same vertex shader as what casts it.
    pub bare: wgpu::BindGroup,
    /// The scene in each of the two groups.
    uniforms: [wgpu::Buffer; 2],
}

impl Sources {
    /// Blank sources.
    pub fn new(gpu: &Gpu) -> Self {
        let square = |side, format| gpu.target((side, side), format, 1);
        let ripples = square(gpu.quality.pick(256, 512, 1024), COLOUR);
        let haze = gpu.target(gpu.quality.pick((192, 128), (384, 256), (768, 512)), COLOUR, 1);
        let shadows = square(gpu.quality.pick(1, 1024, 2048), DEPTH);
        let (no_colour, no_depth) = (square(1, COLOUR), square(1, DEPTH));

        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let size = size_of::<Uniform>() as u64;
        let uniforms = [(); 2].map(|()| gpu.context.create_buffer_simple(None, size, usage));
        let tiled = sampler(gpu, wgpu::AddressMode::Repeat, None);
        let edged = sampler(gpu, wgpu::AddressMode::ClampToEdge, None);
        let lit = Some(wgpu::CompareFunction::LessEqual);
        let nearer = sampler(gpu, wgpu::AddressMode::ClampToEdge, lit);
        let group = |uniform: &wgpu::Buffer, textures: [&wgpu::TextureView; 3]| {
            let [tiled, edged, nearer] = [&tiled, &edged, &nearer].map(Sampler);
            let [ripples, haze, shadows] = textures.map(TextureView);
            let scene = uniform.as_entire_binding();
            gpu.bind(&gpu.scene_layout, [scene, tiled, edged, nearer, ripples, haze, shadows])
        };
        let full = group(&uniforms[0], [&ripples, &haze, &shadows]);
        let bare = group(&uniforms[1], [&no_colour, &no_colour, &no_depth]);
        Self { ripples, haze, shadows, full, bare, uniforms }
    }

    /// Tells the shaders of a scene.
    pub fn set(&self, gpu: &Gpu, scene: &Scene) {
        let uniforms = scene.uniforms(self.shadows.texture().width());
        for (buffer, uniform) in self.uniforms.iter().zip(uniforms) {
            gpu.context.write_buffer(buffer, 0, bytemuck::cast_slice(uniform.as_flattened()));
        }
    }
}

/// A sampler that blends neighbouring texels.
fn sampler(
    gpu: &Gpu,
    edges: wgpu::AddressMode,
    compare: Option<wgpu::CompareFunction>,
) -> wgpu::Sampler {
    gpu.context.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: edges,
        address_mode_v: edges,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare,
        ..Default::default()
    })
}

/// The textures whose size is the picture's.
pub(super) struct Targets {
    /// That size.
    pub size: (u32, u32),
    /// The finished picture, or a copy of the one that was painted on a window's frame.
    pub page: wgpu::TextureView,
    /// The scene's depths.
    pub depth: wgpu::TextureView,
    /// What antialiasing and bloom need.
    pub fine: Option<FineTargets>,
}

/// The textures that a fine picture passes through.
pub(super) struct FineTargets {
    /// The scene, with several samples to a pixel.
    pub samples: wgpu::TextureView,
    /// The scene, with those averaged.
    pub smooth: Layer,
    /// Its bright parts, small.
    pub glare: Layer,
    /// Those, halfway through their blurring.
    pub streaks: Layer,
}

impl Targets {
    /// Blank targets.
    pub fn new(gpu: &Gpu, size: (u32, u32)) -> Self {
        let small = (size.0.div_ceil(4), size.1.div_ceil(4));
        let fine = gpu.quality.is_fine().then(|| FineTargets {
            samples: gpu.target(size, gpu.format, gpu.samples()),
            smooth: Layer::new(gpu, size, gpu.format),
            glare: Layer::new(gpu, small, COLOUR),
            streaks: Layer::new(gpu, small, COLOUR),
        });
        let depth = gpu.target(size, DEPTH, gpu.samples());
        Self { size, page: gpu.target(size, gpu.format, 1), depth, fine }
    }
}
