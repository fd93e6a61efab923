//! All that a play's pictures are made with, wherever they go.

use std::sync::Arc;

use pathema_protocol::{Fault, Input, Programme, Terrain, Water};

use super::batch::Batches;
use super::buttons::{Buttons, Row};
use super::camera_input::Command;
use super::cast::Cast;
use super::effects::Effects;
use super::gpu::Gpu;
use super::land::Land;
use super::panel::Panel;
use super::passes::Painter;
use super::scene::Scene;
use super::scenery::OpenSet;
use super::technique::Technique;
use super::text::TextLayer;
use super::{cast, land};
use crate::options::Options;
use crate::view::View;

/// Where a play is set.
enum Scenery {
    /// In water, or over floating floors.
    Open(Box<OpenSet>),
    /// On foot.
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
    /// The sea, if the play is set in one.
    water: Option<Water>,
    /// The programme that it was last set for, if not the one that it opened with.
    restaged: Option<Arc<Programme>>,
    /// The device.
    pub gpu: Gpu,
    /// The characters' and props' meshes.
    cast: Cast,
    /// All that belongs to the stage alone.
    setting: Scenery,
    /// What is written over a play on foot.
    panel: Panel,
    /// The effects' meshes.
    effects: Effects,
    /// The sensors.
    buttons: Buttons,
    /// Labels and captions.
    text_layer: TextLayer,
    /// The passes.
    painter: Painter,
}

impl Renderer {
    /// Builds a play's set and cast, for pictures of some size.
    pub fn new(
        gpu: Gpu,
        programme: &Programme,
        options: &Options,
        size: (u32, u32),
    ) -> Result<Self, Fault> {
        let mut cast = Cast::new(&gpu);
        for entrance in &programme.cast {
            cast.admit(&gpu, &entrance.role.look)?;
        }
        let (mut painter, setting) = (Painter::new(&gpu, size), Scenery::of(&gpu, programme));
        if options.window {
            let techniques: &[_] = match setting {
                Scenery::Land(_) => &[Technique::PERSON, Technique::DECAL],
                Scenery::Open(_) => &Technique::LATECOMERS,
            };
            painter.warm_up(&gpu, techniques);
        }
        Ok(Self {
            options: options.clone(),
            water: programme.water.clone(),
            restaged: None,
            cast,
            setting,
            panel: Panel::new(programme, options.window),
            effects: Effects::new(&gpu),
            buttons: Buttons::new(&gpu, &programme.sensors, options.buttons),
            text_layer: TextLayer::new(),
            painter,
            gpu,
        })
    }

    /// Makes whatever a view needs that no earlier one did.
    pub fn admit(&mut self, view: &View) -> Result<(), Fault> {
        if let Some(programme) = view.restaged() {
            self.restage(programme);
        }
        view.figures.iter().try_for_each(|figure| self.cast.admit(&self.gpu, &figure.role.look))
    }

    /// Builds the set again, if the play has been edited since it was built.
    fn restage(&mut self, programme: &Arc<Programme>) {
        if self.restaged.replace(programme.clone()).is_some_and(|was| Arc::ptr_eq(&was, programme))
        {
            return;
        }
        self.setting = Scenery::of(&self.gpu, programme);
        self.water = programme.water.clone();
        self.panel = Panel::new(programme, self.options.window);
        self.buttons = Buttons::new(&self.gpu, &programme.sensors, self.options.buttons);
    }

    /// Makes ready for pictures of some size.
    pub fn resize(&mut self, size: (u32, u32)) {
        self.painter.resize(&self.gpu, size);
    }

    /// The texture that keeps the last picture.
    pub fn page(&self) -> &wgpu::TextureView {
        self.painter.page()
    }

    /// Where the sensors' buttons are in a picture of some size.
    pub fn row(&self, size: (u32, u32)) -> Row<'_> {
        self.buttons.row(size)
    }

    /// What an order means in a picture.
    pub fn obey(&self, order: Command, view: &View, size: (u32, u32)) -> Option<Input> {
        match order {
            // A town is too large to be seen whole.
            Command::Home => (!self.panel.has_clock()).then(|| Input::Watch { names: Vec::new() }),
            Command::Speed(number) => self.panel.speed(number),
            Command::Click(pixel) if self.panel.covers(pixel) => self.panel.speed_under(pixel),
            Command::Click(pixel) => {
                Some(Input::Follow { who: land::under(view, &self.scene(view, size), pixel) })
            }
        }
    }

    /// The camera and the light of a view.
    fn scene(&self, view: &View, size: (u32, u32)) -> Scene {
        match &self.setting {
            Scenery::Open(_) => Scene::new(view, self.water.as_ref(), size),
            Scenery::Land(land) => Scene::lit_by(view, land.daylight(view), size),
        }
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

        // Solids go roughly from near to far, so that few pixels are shaded twice.
        let mut batches = Batches::default();
        self.cast.add_figures(&mut batches, view, &scene);
        match &mut self.setting {
            Scenery::Open(set) => {
                set.add_solids(&self.gpu, &mut batches, &scene);
                self.cast.add_shadows(&mut batches, view, &scene);
                set.add_specks(&mut batches);
                self.effects.add(&mut batches, view, &scene);
                self.text_layer.label(&scene, set.labels().chain(cast::labels(view)));
            }
            Scenery::Land(land) => {
                land.add(&self.gpu, &mut batches, view, &scene);
                self.text_layer.label(&scene, land::labels(view));
                let plates = self.panel.draw(&mut self.text_layer, view, &scene);
                batches.add(Technique::PLATE, &self.gpu.square, plates);
            }
        }
        self.buttons.add(&mut batches, view, size);
        self.buttons.letter(&mut self.text_layer, size);
        if self.options.captions {
            self.text_layer.caption(&view.captions, size);
        }

        self.painter.paint(&self.gpu, encoder, &scene, &batches, page);
        self.text_layer.paint(encoder, page, size);
    }
}
