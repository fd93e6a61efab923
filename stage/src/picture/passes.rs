//! The passes that turn a list of batches into a picture.

use wgpu::{BindGroup, CommandEncoder, RenderPass, TextureView};

use super::batch::{Batches, Instance};
use super::gpu::{Buffers, COLOUR, Gpu};
use super::scene::Scene;
use super::targets::{FineTargets, Layer, Sources, Targets};
use super::technique::{Pipelines, Technique};
use crate::view::View;

/// Draws batches.
pub(super) struct Painter {
    /// How each technique is drawn.
    pipelines: Pipelines,
    /// What the scene's shaders read.
    sources: Sources,
    /// What they draw on.
    targets: Targets,
    /// Noise, which is the picture of any mesh that has none.
    grain: Layer,
}

impl Painter {
    /// A painter of pictures of this size.
    pub fn new(gpu: &Gpu, size: (u32, u32)) -> Self {
        let (mut pipelines, sources) = (Pipelines::new(gpu), Sources::new(gpu));
        let (grain, blank) = (Layer::new(gpu, (512, 512), COLOUR), Layer::new(gpu, (1, 1), COLOUR));
        let mut encoder = gpu.context.create_command_encoder(Some("grain"));
        let mut passes = Passes {
            gpu,
            encoder: &mut encoder,
            pipelines: &mut pipelines,
            sources: &sources,
            instances: upload(gpu, &[Instance::default()]),
        };
        passes.fill(&grain.view, &[(Technique::texture("grain"), &blank.picture)]);
        gpu.context.submit([encoder.finish()]);
        Self { pipelines, sources, targets: Targets::new(gpu, size), grain }
    }

    /// Uses techniques once, unseen. A driver compiles a shader when it first draws with it, which
    /// would otherwise freeze the show just as a visitor presses a button.
    pub fn warm_up(&mut self, gpu: &Gpu, techniques: &[Technique]) {
        let mut batches = Batches::default();
        for &technique in techniques {
            batches.add_alone(technique, &gpu.square);
        }
        let scene = Scene::new(&View::default(), None, self.targets.size);
        let mut encoder = gpu.context.create_command_encoder(Some("warm-up"));
        let page = self.page().clone();
        self.paint(gpu, &mut encoder, &scene, &batches, &page);
        gpu.context.submit([encoder.finish()]);
    }

    /// Makes ready for pictures of this size.
    pub fn resize(&mut self, gpu: &Gpu, size: (u32, u32)) {
        if self.targets.size != size {
            self.targets = Targets::new(gpu, size);
        }
    }

    /// The texture that keeps the last picture, and is painted on when there is no window.
    pub fn page(&self) -> &TextureView {
        &self.targets.page
    }

    /// Records the drawing of a picture on a page.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        scene: &Scene,
        batches: &Batches<'_>,
        page: &TextureView,
    ) {
        let Self { pipelines, sources, targets, grain } = self;
        let (sources, grain) = (&*sources, &grain.picture);
        sources.set(gpu, scene);
        let instances = upload(gpu, &batches.instances);
        let mut passes = Passes { gpu, encoder, pipelines, sources, instances };
        // On land nothing reads the water's textures, and a pale floor must not glow.
        let is_misty = scene.daylight.is_none();
        if is_misty {
            passes.fill(&sources.ripples, &[(Technique::texture("ripples"), grain)]);
            passes.fill(&sources.haze, &[(Technique::texture("haze"), grain)]);
        }
        if let Some(fine) = &targets.fine {
            let pass = passes.begin(None, None, Some(&sources.shadows), &sources.bare);
            passes.draw(pass, batches, grain, Technique::shadow);
            let smooth = Some(if is_misty { &fine.smooth.view } else { page });
            let samples = Some(&fine.samples);
            let pass = passes.begin(samples, smooth, Some(&targets.depth), &sources.full);
            passes.draw(pass, batches, grain, Some);
            if is_misty {
                passes.bloom(fine, page);
            }
        } else {
            let pass = passes.begin(Some(page), None, Some(&targets.depth), &sources.full);
            passes.draw(pass, batches, grain, Some);
        }
    }
}

/// Records the blacking out of a page.
pub(super) fn black_out(encoder: &mut CommandEncoder, page: &TextureView) {
    let color_attachments = &[Some(cleared(page, None))];
    let descriptor = wgpu::RenderPassDescriptor { color_attachments, ..Default::default() };
    drop(encoder.begin_render_pass(&descriptor));
}

/// A texture as a pass's colour, which begins black and may have its samples averaged into another.
fn cleared<'a>(
    view: &'a TextureView,
    average: Option<&'a TextureView>,
) -> wgpu::RenderPassColorAttachment<'a> {
    let (load, store) = (wgpu::LoadOp::Clear(wgpu::Color::BLACK), wgpu::StoreOp::Store);
    let ops = wgpu::Operations { load, store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: average, ops }
}

/// Copies instances to the device.
fn upload(gpu: &Gpu, instances: &[Instance]) -> wgpu::Buffer {
    let bytes = bytemuck::cast_slice(instances.as_flattened().as_flattened());
    gpu.context.create_buffer_init(None, bytes, wgpu::BufferUsages::VERTEX)
}

/// The passes of one picture, as they are recorded.
struct Passes<'a> {
    /// The device.
    gpu: &'a Gpu,
    /// The record.
    encoder: &'a mut CommandEncoder,
    /// How each technique is drawn.
    pipelines: &'a mut Pipelines,
    /// What the shaders read.
    sources: &'a Sources,
    /// The picture's instances, of which there is at least one.
    instances: wgpu::Buffer,
}

impl Passes<'_> {
    /// Begins a pass that clears its colour and its depth, and may average the colour's samples.
    /// It ends when it is dropped, which must be before the next begins.
    fn begin(
        &mut self,
        colour: Option<&TextureView>,
        average: Option<&TextureView>,
        depth: Option<&TextureView>,
        scene: &BindGroup,
    ) -> RenderPass<'static> {
        let store = wgpu::StoreOp::Store;
        let colour = colour.map(|view| cleared(view, average));
        let depth = depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
            stencil_ops: None,
        });
        let colours: Vec<_> = colour.into_iter().map(Some).collect();
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &colours,
            depth_stencil_attachment: depth,
            ..Default::default()
        };
        let mut pass = self.encoder.begin_render_pass(&descriptor).forget_lifetime();
        pass.set_bind_group(0, scene, &[]);
        pass.set_vertex_buffer(1, self.instances.slice(..));
        pass
    }

    /// Makes a pass ready to draw a mesh.
    fn prepare(
        &mut self,
        pass: &mut RenderPass<'_>,
        technique: Technique,
        mesh: &Buffers,
        picture: &BindGroup,
    ) {
        pass.set_pipeline(self.pipelines.get(self.gpu, technique));
        pass.set_bind_group(1, picture, &[]);
        pass.set_vertex_buffer(0, mesh.vertices.slice(..));
        pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
    }

    /// Draws each batch with the technique, if any, that `choose` gives for its own.
    fn draw(
        &mut self,
        mut pass: RenderPass<'_>,
        batches: &Batches<'_>,
        grain: &BindGroup,
        choose: impl Fn(Technique) -> Option<Technique>,
    ) {
        for batch in &batches.list {
            let Some(technique) = choose(batch.technique) else { continue };
            let picture = batch.mesh.picture.as_ref().unwrap_or(grain);
            self.prepare(&mut pass, technique, batch.mesh, picture);
            pass.draw_indexed(0..batch.mesh.count, 0, batch.instances.clone());
        }
    }

    /// Covers a texture with each technique in turn, each reading its own picture.
    fn fill(&mut self, target: &TextureView, coats: &[(Technique, &BindGroup)]) {
        let (sources, gpu) = (self.sources, self.gpu);
        let mut pass = self.begin(Some(target), None, None, &sources.bare);
        for &(technique, picture) in coats {
            self.prepare(&mut pass, technique, &gpu.square, picture);
            pass.draw_indexed(0..gpu.square.count, 0, 0..1);
        }
    }

    /// Copies the scene to the page, with a glow about its bright parts.
    fn bloom(&mut self, targets: &FineTargets, page: &TextureView) {
        let FineTargets { smooth, glare, streaks, .. } = targets;
        self.fill(&glare.view, &[(Technique::texture("glare"), &smooth.picture)]);
        self.fill(&streaks.view, &[(Technique::texture("across"), &glare.picture)]);
        self.fill(&glare.view, &[(Technique::texture("down"), &streaks.picture)]);
        let (copy, glow) = (Technique::page("copy"), Technique::page("glow"));
        self.fill(page, &[(copy, &smooth.picture), (glow, &glare.picture)]);
    }
}
