//! All that a play's pictures are made with, wherever they go.

use std::sync::Arc;

use pathema_protocol::{Fault, Input, Programme, Water};

use super::batch::Batches;
use super::buttons::{Buttons, Row};
use super::cast::{self, Cast};
use super::effects::Effects;
use super::gpu::Gpu;
use super::helm::Order;
use super::land::{self, Land};
use super::lettering::Lettering;
use super::options::Options;
use super::painter::Painter;
use super::panel::Panel;
use super::scene::Scene;
use super::scenery::Set;
use super::technique::Technique;
use crate::view::View;

/// Where a play is set.
enum Setting {
    /// In water, or over floating floors.
    Afloat(Box<Set>),
    /// On foot.
    Ashore(Box<Land>),
}

impl Setting {
    /// Builds a programme's.
    fn of(gpu: &Gpu, programme: &Programme) -> Self {
        match programme.on_foot {
            true => Self::Ashore(Box::new(Land::new(gpu, programme))),
            false => Self::Afloat(Box::new(Set::new(gpu, programme))),
        }
    }
}

/// Turns views into pictures.
pub(super) struct Studio {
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
    setting: Setting,
    /// What is written over a play on foot.
    panel: Panel,
    /// The effects' meshes.
    effects: Effects,
    /// The sensors.
    buttons: Buttons,
    /// Labels and captions.
    lettering: Lettering,
    /// The passes.
    painter: Painter,
}

impl Studio {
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
        let mut painter = Painter::new(&gpu, size);
        if options.window {
            let ashore = &[Technique::PERSON, Technique::STAIN];
            painter.warm_up(&gpu, if programme.on_foot { ashore } else { &Technique::LATECOMERS });
        }
        Ok(Self {
            options: options.clone(),
            water: programme.water.clone(),
            restaged: None,
            cast,
            setting: Setting::of(&gpu, programme),
            panel: Panel::new(&gpu, programme, options.window),
            effects: Effects::new(&gpu),
            buttons: Buttons::new(&gpu, &programme.sensors, options.buttons),
            lettering: Lettering::new(),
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
        self.setting = Setting::of(&self.gpu, programme);
        self.water = programme.water.clone();
        self.panel = Panel::new(&self.gpu, programme, self.options.window);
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
    pub fn obey(&self, order: Order, view: &View, size: (u32, u32)) -> Option<Input> {
        match order {
            // A town is too large to be seen whole.
            Order::Home => (!self.panel.has_clock()).then(|| Input::Watch { names: Vec::new() }),
            Order::Speed(number) => self.panel.speed(number),
            Order::Click(pixel) if self.panel.covers(pixel) => self.panel.speed_under(pixel),
            Order::Click(pixel) => {
                Some(Input::Follow { who: land::under(view, &self.scene(view, size), pixel) })
            }
        }
    }

    /// The camera and the light of a view.
    fn scene(&self, view: &View, size: (u32, u32)) -> Scene {
        match &self.setting {
            Setting::Afloat(_) => Scene::new(view, self.water.as_ref(), size),
            Setting::Ashore(land) => Scene::on_foot(view, land.daylight(view), size),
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
            Setting::Afloat(set) => {
                set.add_solids(&mut batches, &scene);
                self.cast.add_shadows(&mut batches, view, &scene);
                set.add_specks(&mut batches);
                self.effects.add(&mut batches, view, &scene);
                self.lettering.label(&scene, set.labels().chain(cast::labels(view)));
            }
            Setting::Ashore(land) => {
                land.add(&self.gpu, &mut batches, view, &scene);
                self.lettering.label(&scene, land::labels(view));
                self.panel.add(&mut batches, &mut self.lettering, view, &scene);
            }
        }
        self.buttons.add(&mut batches, view, size);
        self.buttons.letter(&mut self.lettering, size);
        if self.options.captions {
            self.lettering.caption(&view.captions, size);
        }

        self.painter.paint(&self.gpu, encoder, &scene, &batches, page);
        self.lettering.paint(encoder, page, size);
    }
}
