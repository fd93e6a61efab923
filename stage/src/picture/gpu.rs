//! The things that are made on the graphics device.

use kiss3d::context::Context;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{BindingType, BufferUsages, TextureFormat, TextureUsages};

use super::device::Device;
use super::mesh::{Mesh, Picture};
use crate::options::Quality;

/// The format of the textures that the shaders make for one another.
pub(super) const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;

/// The format of depths.
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// A mesh on the device.
pub(super) struct Buffers {
    /// Its corners.
    pub vertices: wgpu::Buffer,
    /// Its triangles.
    pub indices: wgpu::Buffer,
    /// How many indices there are.
    pub count: u32,
    /// Its own picture, if it has one.
    pub picture: Option<wgpu::BindGroup>,
}

impl Buffers {
    /// Copies vertices and their triangles to the device.
    pub fn of(context: &Context, vertices: &[f32], indices: &[u32]) -> Self {
        let buffer = |bytes: &[u8], usage| context.create_buffer_init(None, bytes, usage);
        Self {
            vertices: buffer(bytemuck::cast_slice(vertices), BufferUsages::VERTEX),
            indices: buffer(bytemuck::cast_slice(indices), BufferUsages::INDEX),
            count: indices.len() as u32,
            picture: None,
        }
    }

    fn new(context: &Context, mesh: &Mesh) -> Self {
        Self::of(
            context,
            &Vec::from_iter(mesh.vertices.iter().flat_map(|vertex| vertex.floats())),
            &mesh.indices,
        )
    }
}

/// The device, and the layouts that all our shaders share.
pub(super) struct Gpu {
    /// The device, its queue and its adapter.
    pub context: Context,
    /// How finely it draws.
    pub quality: Quality,
    /// The format of the finished picture.
    pub format: TextureFormat,
    /// The layout of the shaders' group 0.
    pub scene_layout: wgpu::BindGroupLayout,
    /// The layout of the shaders' group 1.
    pub picture_layout: wgpu::BindGroupLayout,
    /// The unit square, which a shader shapes into a floor, a button or a whole texture.
    pub square: Buffers,
}

impl Gpu {
    /// Makes ready to draw on a device. Without a quality, it is low on a CPU and high on a GPU.
    pub fn new(device: &Device, quality: Option<Quality>) -> Self {
        let (context, format) = (device.context.clone(), device.context.surface_format);
        let software = context.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let quality = quality.unwrap_or(if software { Quality::Low } else { Quality::High });

        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let colour = texture(wgpu::TextureSampleType::Float { filterable: true });
        let filter = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let comparison = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let depth = texture(wgpu::TextureSampleType::Depth);
        let scene_layout =
            layout(&context, &[uniform, filter, filter, comparison, colour, colour, depth]);
        let picture_layout = layout(&context, &[colour]);
        let square = Buffers::new(&context, &Mesh::grid(1, 1));
        Self { context, quality, format, scene_layout, picture_layout, square }
    }

    /// The samples in each pixel of the scene.
    pub fn samples(&self) -> u32 {
        self.quality.pick(1, 4, 4)
    }

    /// A texture to draw on, and to read afterwards unless it has several samples.
    pub fn target(
        &self,
        size: (u32, u32),
        format: TextureFormat,
        samples: u32,
    ) -> wgpu::TextureView {
        let mut usage = TextureUsages::RENDER_ATTACHMENT;
        usage.set(TextureUsages::TEXTURE_BINDING, samples == 1);
        let copied = TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        usage.set(copied, samples == 1 && format != DEPTH);
        let texture = self.context.create_texture(&describe(size, format, samples, usage));
        texture.create_view(&Default::default())
    }

    /// Gives a layout's bindings these resources, in order.
    pub fn bind<const COUNT: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; COUNT],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.context.create_bind_group(&descriptor)
    }

    /// Makes a texture the shaders' `picture`.
    pub fn bind_picture(&self, texture: &wgpu::TextureView) -> wgpu::BindGroup {
        self.bind(&self.picture_layout, [wgpu::BindingResource::TextureView(texture)])
    }

    /// Copies a mesh to the device.
    pub fn upload(&self, mesh: &Mesh) -> Buffers {
        Buffers::new(&self.context, mesh)
    }

    /// Copies an image to the device, as the shaders' `picture`.
    pub fn upload_picture(&self, picture: &Picture) -> wgpu::BindGroup {
        let texture = self.context.device.create_texture_with_data(
            &self.context.queue,
            &describe(picture.size, COLOUR, 1, TextureUsages::TEXTURE_BINDING),
            TextureDataOrder::LayerMajor,
            picture.texels.as_flattened(),
        );
        self.bind_picture(&texture.create_view(&Default::default()))
    }
}

/// A layout with these bindings, in order.
fn layout(context: &Context, bindings: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(bindings.iter().copied()).map(entry).collect();
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
    context.create_bind_group_layout(&descriptor)
}

/// The description of a flat texture.
fn describe(
    (width, height): (u32, u32),
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}
