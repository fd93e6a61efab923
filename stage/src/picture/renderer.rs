//! All that a play's pictures are made with, wherever they go.

use std::sync::Arc;

use pathema_protocol::{Fault, Input, Programme, Terrain};

use super::batch::Batches;
use super::buttons::Row;
use super::camera_input::Command;
use super::cast::Cast;
use super::effects::Effects;
use super::gpu::{Buffers, Gpu};
use super::land::Land;
use super::mesh::Mesh;
use super::models::Models;
use super::panel::{Panel, Pen};
use super::passes::Painter;
use super::scene::Scene;
use super::scenery::OpenSet;
use super::technique::Technique;
use super::text::TextLayer;
use super::{cast, land};
use crate::options::Options;
use crate::view::View;

/// How far outside the picture a figure may be and still cast a true shadow into it, in metres.
const SHADOW_REACH: f32 = 10.0;

/// Where a play is set.
enum Scenery {
    /// In water, or over floating floors.
    Open(Box<OpenSet>),
    /// On land.
    Land(Box<Land>),
}

impl Scenery {
    /// Builds a programme's.
    fn of(gpu: &Gpu, programme: &Programme) -> Self {
        match programme.terrain {
            Terrain::Floors => Self::Land(Box::new(Land::new(gpu, programme))),
            Terrain::Open => Self::Open(Box::new(OpenSet::new(gpu, programme))),
        }
    }
}

/// Turns views into pictures.
pub(super) struct Renderer {
    /// How the screen was opened.
    options: Options,
    /// The programme that it was last set for.
    programme: Arc<Programme>,
    /// The device.
    pub gpu: Gpu,
    /// The characters' and props' meshes.
    cast: Cast,
    /// The user's own.
    models: Models,
    /// All that belongs to the stage alone.
    scenery: Scenery,
    /// What is written over the picture.
    pub panel: Panel,
    /// The effects' meshes.
    effects: Effects,
    /// The mesh of a button's pulse.
    pulse: Buffers,
    /// Its letters.
    pub text_layer: TextLayer,
    /// The passes.
    pub painter: Painter,
}

impl Renderer {
    /// Builds a play's set and cast, for pictures of some size.
    pub fn new(
        gpu: Gpu,
        programme: &Programme,
        options: &Options,
        size: (u32, u32),
    ) -> Result<Self, Fault> {
        let (cast, mut models) = (Cast::new(&gpu), Models::default());
        programme.models().try_for_each(|path| models.admit(&gpu, path))?;
        let (mut painter, scenery) = (Painter::new(&gpu, size), Scenery::of(&gpu, programme));
        if options.window {
            let techniques: &[_] = match scenery {
                Scenery::Land(_) => &[Technique::PERSON, Technique::DECAL],
                Scenery::Open(_) => &Technique::LATECOMERS,
            };
            painter.warm_up(&gpu, techniques);
        }
        Ok(Self {
            options: options.clone(),
            programme: Arc::new(programme.clone()),
            cast,
            models,
            scenery,
            panel: Panel::new(programme, options),
            effects: Effects::new(&gpu),
            pulse: gpu.upload(&Mesh::grid(4, 96)),
            text_layer: TextLayer::new(&gpu),
            painter,
            gpu,
        })
    }

    /// Makes whatever a view needs that no earlier one did, such as the set of an edited play.
    pub fn admit(&mut self, view: &View) -> Result<(), Fault> {
        if let Some(programme) = view.restaged().filter(|it| !Arc::ptr_eq(it, &self.programme)) {
            programme.models().try_for_each(|path| self.models.admit(&self.gpu, path))?;
            self.programme = programme.clone();
            self.scenery = Scenery::of(&self.gpu, programme);
            self.panel = Panel::new(programme, &self.options);
        }
        let mut files = view.figures.iter().filter_map(|figure| figure.role.look.file.as_ref());
        files.try_for_each(|path| self.models.admit(&self.gpu, path))
    }

    /// Where the sensors' buttons are in a picture of some size.
    pub fn row(&self, size: (u32, u32)) -> Row<'_> {
        Row::new(&self.programme.sensors, size, self.options.buttons)
    }

    /// What a command means in a picture.
    pub fn input_for(&self, command: Command, view: &View, size: (u32, u32)) -> Option<Input> {
        match command {
            // A town is too large to be seen whole.
            Command::Home => (!self.panel.has_clock()).then(|| Input::Watch { names: Vec::new() }),
            Command::Speed(number) => self.panel.speed(number),
            Command::Click(pixel) if self.panel.covers(pixel) => self.panel.speed_under(pixel),
            Command::Click(pixel) => {
                Some(Input::Follow { who: land::under(view, &self.scene(view, size), pixel) })
            }
        }
    }

    /// The area that visitors come into, if the play has any.
    pub fn tracked(&self) -> Option<&pathema_protocol::Area> {
        let name = self.programme.tracked.as_ref()?;
        self.programme.areas.iter().find(|it| it.name == *name)
    }

    /// The camera and the light of a view.
    pub fn scene(&self, view: &View, size: (u32, u32)) -> Scene {
        let mut scene = match &self.scenery {
            Scenery::Open(_) => Scene::new(view, self.programme.water.as_ref(), size),
            Scenery::Land(land) => Scene::lit_by(view, land.daylight(view), size),
        };
        if let Scenery::Land(land) = &self.scenery {
            scene.ceiling = land.ceiling(view);
        }
        scene.shadow_reach = if self.gpu.quality.is_fine() { SHADOW_REACH } else { 0.0 };
        scene
    }

    /// Records the drawing of a view on a texture.
    pub fn paint(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        page: &wgpu::TextureView,
    ) {
        let size = (page.texture().width(), page.texture().height());
        let scene = self.scene(view, size);

        let grips = self.models.pose(&self.gpu, view, &scene);
        let view = &*view.with_grips(&grips);
        view.figures.iter().for_each(|figure| self.models.stand(&self.gpu, &scene, figure));
        // Solids go roughly from near to far, so that few pixels are shaded twice.
        let mut batches = Batches::default();
        self.cast.add_figures(&mut batches, view, &scene);
        let row = Row::new(&self.programme.sensors, size, self.options.buttons);
        let mut pen = Pen::new(&mut self.text_layer, &scene, row.top());
        match &mut self.scenery {
            Scenery::Open(set) => {
                set.models
                    .iter()
                    .for_each(|(path, place)| self.models.plant(&self.gpu, &scene, path, *place));
                self.models.add(&mut batches, &scene, false);
                set.add_solids(&self.gpu, &mut batches, &scene);
                self.models.add(&mut batches, &scene, true);
                self.cast.add_shadows(&mut batches, view, &scene);
                set.add_specks(&mut batches);
                self.effects.add(&mut batches, view, &scene);
                self.panel.draw(&mut pen, view, &scene, cast::top, set.labels());
            }
            Scenery::Land(land) => {
                land.add(&self.gpu, &mut batches, (view, &scene), &mut self.models);
                self.panel.draw(&mut pen, view, &scene, land::crown, std::iter::empty());
            }
        }
        batches.add(Technique::TAIL, &self.gpu.square, pen.tails);
        batches.add(Technique::PLATE, &self.gpu.square, pen.plates);
        row.add(&self.gpu, &self.pulse, &mut batches, view);
        row.label(&mut self.text_layer);
        self.painter.paint(&self.gpu, encoder, &scene, &batches, page);
        self.text_layer.paint(&self.gpu, encoder, page);
    }
}
