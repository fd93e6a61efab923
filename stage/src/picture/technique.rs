//! The ways of drawing: which shaders, and how their pixels meet what is already there.

use std::collections::BTreeMap;

use pathema_protocol::Surface;

use super::batch::Instance;
use super::gpu::{COLOUR, DEPTH, Gpu};
use super::mesh::Vertex;
use crate::model::Alpha;

/// The shaders, which are joined into one module.
const SHADERS: [&str; 15] = [
    include_str!("shaders/scene.wgsl"),
    include_str!("shaders/textures.wgsl"),
    include_str!("shaders/sea.wgsl"),
    include_str!("shaders/figure.wgsl"),
    include_str!("shaders/dolphin.wgsl"),
    include_str!("shaders/animals.wgsl"),
    include_str!("shaders/model.wgsl"),
    include_str!("shaders/scenery.wgsl"),
    include_str!("shaders/effects.wgsl"),
    include_str!("shaders/buttons.wgsl"),
    include_str!("shaders/bloom.wgsl"),
    include_str!("shaders/land.wgsl"),
    include_str!("shaders/floors.wgsl"),
    include_str!("shaders/person.wgsl"),
    include_str!("shaders/panel.wgsl"),
];

/// The layout of a [`Vertex`].
const VERTEX: [wgpu::VertexAttribute; 4] =
    wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4];

/// The layout of an [`Instance`].
const INSTANCE: [wgpu::VertexAttribute; 8] = wgpu::vertex_attr_array![
    4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x4,
    8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4,
];

/// What a technique draws on, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mode {
    /// In the scene: a closed surface, whose far side need not be drawn. It casts a shadow.
    Closed,
    /// In the scene: a surface that may be seen from either side. It casts a shadow.
    Open,
    /// In the scene: the same, with no shadow.
    Shadowless,
    /// In the scene: blended over whatever is behind it.
    Blended,
    /// On the shadow map.
    Shadow,
    /// On the whole of a working texture.
    Texture,
    /// Blended over the whole of the finished picture.
    Page,
}

/// A way of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Technique {
    /// The name of its vertex shader, less `_vertex`.
    vertex: &'static str,
    /// The name of its fragment shader, less `_fragment`.
    fragment: &'static str,
    /// What it draws on.
    mode: Mode,
}

impl Technique {
    /// A dolphin.
    pub const DOLPHIN: Self = Self::new("dolphin", "dolphin", Mode::Closed);
    /// A fish that is a character.
    pub const FISH: Self = Self::new("fish", "fish", Mode::Closed);
    /// An aeroplane, or its wing.
    pub const WRECK: Self = Self::new("rigid", "wreck", Mode::Closed);
    /// A frond of weed.
    pub const FROND: Self = Self::new("frond", "plain", Mode::Open);
    /// A rock.
    pub const ROCK: Self = Self::new("rock", "rock", Mode::Closed);
    /// A stone that lies on the sand.
    pub const STONE: Self = Self::new("stone", "rock", Mode::Closed);
    /// A token, or the floors.
    pub const PLAIN: Self = Self::new("rigid", "plain", Mode::Closed);
    /// A bird.
    pub const BIRD: Self = Self::new("bird", "coat", Mode::Open);
    /// An animal on four legs.
    pub const QUADRUPED: Self = Self::new("quadruped", "coat", Mode::Closed);
    /// The hills round a set.
    pub const HILLS: Self = Self::new("thing", "lit", Mode::Shadowless);
    /// A tuft of seagrass.
    pub const GRASS: Self = Self::new("grass", "painted", Mode::Shadowless);
    /// A school of fish.
    pub const SCHOOL: Self = Self::new("school", "painted", Mode::Shadowless);
    /// The sand.
    pub const SEABED: Self = Self::new("seabed", "seabed", Mode::Shadowless);
    /// The surface, from below.
    pub const SURFACE: Self = Self::new("surface", "surface", Mode::Shadowless);
    /// Open water, or the sky.
    pub const DISTANCE: Self = Self::new("distance", "distance", Mode::Shadowless);
    /// A soft shadow on the sand.
    pub const BLOB: Self = Self::new("blob", "blob", Mode::Blended);
    /// The drifting specks.
    pub const SPECKS: Self = Self::new("speck", "effect", Mode::Blended);
    /// An effect's particles.
    pub const EFFECT: Self = Self::new("effect", "effect", Mode::Blended);
    /// A ring or a heart.
    pub const HOOP: Self = Self::new("hoop", "hoop", Mode::Blended);
    /// A ring that is a prop.
    pub const RING: Self = Self::new("ring", "hoop", Mode::Blended);
    /// The ring of light from a press.
    pub const PULSE: Self = Self::new("pulse", "painted", Mode::Blended);
    /// A button.
    pub const BUTTON: Self = Self::new("button", "button", Mode::Blended);
    /// A person.
    pub const PERSON: Self = Self::new("person", "lit", Mode::Closed);
    /// A piece of furniture, a car or a closed house.
    pub const THING: Self = Self::new("thing", "lit", Mode::Closed);
    /// Walls, cut away to show what is behind them.
    pub const WALLS: Self = Self::new("wall", "lit", Mode::Closed);
    /// The glass in them.
    pub const PANES: Self = Self::new("wall", "pane", Mode::Blended);
    /// A soft shadow, a pool of light or a ring, on the ground.
    pub const DECAL: Self = Self::new("decal", "decal", Mode::Blended);
    /// The sky over land.
    pub const SKY: Self = Self::new("quad", "sky", Mode::Shadowless);
    /// A rounded rectangle over the picture.
    pub const PLATE: Self = Self::new("plate", "plate", Mode::Blended);
    /// The tail of a speech bubble.
    pub const TAIL: Self = Self::new("tail", "tail", Mode::Blended);

    /// Those that may first be needed in the middle of a show.
    pub const LATECOMERS: [Self; 9] = [
        Self::FROND,
        Self::RING,
        Self::FISH,
        Self::WRECK,
        Self::ROCK,
        Self::GRASS,
        Self::EFFECT,
        Self::HOOP,
        Self::PULSE,
    ];

    /// A technique with these shaders.
    const fn new(vertex: &'static str, fragment: &'static str, mode: Mode) -> Self {
        Self { vertex, fragment, mode }
    }

    /// A floor of some surface, or a bare one.
    pub fn floor(surface: Option<Surface>) -> Self {
        let fragment = match surface {
            None | Some(Surface::Air | Surface::Stairs | Surface::Ramp) => "bare",
            Some(Surface::Water) => "water",
            Some(Surface::Carpet) => "carpet",
            Some(Surface::Tiles) => "tiles",
            Some(Surface::Boards) => "boards",
            Some(Surface::Paving) => "paving",
            Some(Surface::Grass) => "lawn",
            Some(Surface::Gravel) => "gravel",
            Some(Surface::Road) => "road",
            Some(Surface::Crossing) => "crossing",
            Some(Surface::Pond) => "pond",
        };
        Self::new("floor", fragment, Mode::Shadowless)
    }

    /// The same shape, by the light on land.
    pub fn on_land(self) -> Self {
        Self { fragment: "on_land", ..self }
    }

    /// A part of a user's model, which a swimmer's spine may bend.
    pub fn model(alpha: Alpha, bends: bool, is_on_land: bool) -> Self {
        let (fragments, mode) = match alpha {
            Alpha::Opaque => (["solid", "solid_on_land"], Mode::Open),
            Alpha::Mask(_) => (["masked", "masked_on_land"], Mode::Open),
            Alpha::Blend => (["sheer", "sheer_on_land"], Mode::Blended),
        };
        Self::new(if bends { "model" } else { "rigid" }, fragments[usize::from(is_on_land)], mode)
    }

    /// Fills a working texture with a fragment shader.
    pub const fn texture(fragment: &'static str) -> Self {
        Self::new("quad", fragment, Mode::Texture)
    }

    /// Covers the finished picture with a fragment shader.
    pub const fn page(fragment: &'static str) -> Self {
        Self::new("quad", fragment, Mode::Page)
    }

    /// The technique that draws this one's shadow, if it casts one.
    pub fn shadow(self) -> Option<Self> {
        let casts = matches!(self.mode, Mode::Closed | Mode::Open);
        casts.then_some(Self::new(self.vertex, "", Mode::Shadow))
    }
}

/// The pipelines of the techniques that have been used.
pub(super) struct Pipelines {
    /// All the shaders.
    module: wgpu::ShaderModule,
    /// The bindings that they share.
    layout: wgpu::PipelineLayout,
    /// Each technique's pipeline.
    built: BTreeMap<Technique, wgpu::RenderPipeline>,
}

impl Pipelines {
    /// Compiles the shaders.
    pub fn new(gpu: &Gpu) -> Self {
        let source = format!("const FINE = {};\n{}", gpu.quality.is_fine(), SHADERS.concat());
        let layout = gpu.context.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&gpu.scene_layout), Some(&gpu.picture_layout)],
            immediate_size: 0,
        });
        let module = gpu.context.create_shader_module(Some("picture"), &source);
        Self { module, layout, built: BTreeMap::new() }
    }

    /// A technique's pipeline.
    pub fn get(&mut self, gpu: &Gpu, technique: Technique) -> &wgpu::RenderPipeline {
        let (module, layout) = (&self.module, &self.layout);
        self.built.entry(technique).or_insert_with(|| build(gpu, module, layout, technique))
    }
}

/// Makes a technique's pipeline.
fn build(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    Technique { vertex, fragment, mode }: Technique,
) -> wgpu::RenderPipeline {
    let (vertex, fragment) = (format!("{vertex}_vertex"), format!("{fragment}_fragment"));
    let flat = matches!(mode, Mode::Texture | Mode::Page);
    let blends = matches!(mode, Mode::Blended | Mode::Page);
    let targets = [Some(wgpu::ColorTargetState {
        format: if mode == Mode::Texture { COLOUR } else { gpu.format },
        blend: blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::ALL,
    })];
    let buffer = |stride: usize, step_mode, attributes: &'static [wgpu::VertexAttribute]| {
        Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
    };
    let buffers = [
        buffer(Vertex::FLOATS * size_of::<f32>(), wgpu::VertexStepMode::Vertex, &VERTEX),
        buffer(size_of::<Instance>(), wgpu::VertexStepMode::Instance, &INSTANCE),
    ];
    let count = if flat || mode == Mode::Shadow { 1 } else { gpu.samples() };
    let cull_mode = (mode == Mode::Closed).then_some(wgpu::Face::Back);
    gpu.context.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&vertex),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(&vertex),
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        fragment: (mode != Mode::Shadow).then_some(wgpu::FragmentState {
            module,
            entry_point: Some(&fragment),
            compilation_options: Default::default(),
            targets: &targets,
        }),
        primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
        depth_stencil: (!flat).then_some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(!blends),
            depth_compare: Some(wgpu::CompareFunction::LessEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
