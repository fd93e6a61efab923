//! Draws a [`View`], in a window or with none.
//!
//! A picture depends on the programme and the view alone. Each frame, the cast, the scenery, the
//! effects and the buttons add their [`Batches`], and the [`Painter`] draws them in that order.
//!
//! kiss3d gives us the window, its device, its events and its text. We draw straight on its canvas,
//! because its own lighting and tone mapping would take half of a software renderer's frame.

mod batch;
mod buttons;
mod cast;
mod daylight;
mod effects;
mod gpu;
mod helm;
mod input;
mod land;
mod lettering;
mod mesh;
mod painter;
mod panel;
mod scene;
mod scenery;
mod shapes;
mod targets;
mod technique;
mod window;

use std::path::Path;
use std::sync::Arc;

use kiss3d::window::Window;
use pathema_protocol::{Fault, Input as Ask, Programme, Water};

use self::batch::Batches;
use self::buttons::Buttons;
use self::cast::Cast;
use self::effects::Effects;
use self::gpu::Gpu;
use self::helm::{Helm, Order};
use self::input::Input;
use self::land::Land;
use self::lettering::Lettering;
use self::painter::Painter;
use self::panel::Panel;
use self::scene::Scene;
use self::scenery::Set;
use self::technique::Technique;
pub use self::window::empty_scene;
use crate::view::View;

/// How a screen is to be opened.
#[derive(Clone, Debug)]
pub struct Options {
    /// Its width and height, in pixels.
    pub size: (u32, u32),
    /// Whether it is a window. If not, it needs no display.
    pub window: bool,
    /// How finely to draw. Without one, it is low on a CPU and high on a GPU.
    pub quality: Option<Quality>,
    /// Whether to show the captions.
    pub captions: bool,
    /// Whether to show the sensors' buttons and their pulses. Their keys work either way.
    pub buttons: bool,
}

/// How finely a picture is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// Fast enough for a software renderer.
    Low,
    /// With antialiasing, cast shadows and bloom.
    Medium,
    /// The same, with sharper shadows and caustics, and thicker seagrass.
    High,
}

impl Quality {
    /// Whichever of three values is for this quality.
    fn pick<Value>(self, low: Value, medium: Value, high: Value) -> Value {
        match self {
            Self::Low => low,
            Self::Medium => medium,
            Self::High => high,
        }
    }

    /// Whether there are antialiasing, cast shadows and bloom.
    fn is_fine(self) -> bool {
        self != Self::Low
    }
}

/// Something that a visitor has done.
#[derive(Clone, Debug, PartialEq)]
pub enum Touch {
    /// Pressed the sensor at this index in the programme.
    Press(usize),
    /// Moved the camera, picked someone or chose a speed. It is for [`crate::Stage::input`].
    Ask(Ask),
    /// Asked for the show to end.
    Close,
}

/// Where a play is set.
enum Setting {
    /// In water, or over floating floors.
    Afloat(Box<Set>),
    /// On foot.
    Ashore(Box<Land>),
}

/// Somewhere to draw the show.
pub struct Screen {
    /// How it was opened.
    options: Options,
    /// The sea, if the play is set in one.
    water: Option<Water>,
    /// The programme that it was last set for, if not the one that it opened with.
    restaged: Option<Arc<Programme>>,
    /// The device.
    gpu: Gpu,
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
    /// The keys and the pointer.
    input: Input,
    /// What they do to the camera of a play on foot.
    helm: Helm,
    /// The window. It is the last field because dropping it destroys the device.
    window: Window,
}

/// Says whether a model's file could be drawn. It needs no graphics adapter.
pub fn check_model(path: &Path) -> Result<(), Fault> {
    shapes::model(path).map(drop)
}

impl Screen {
    /// Opens a screen for a play. A window must be opened on the main thread.
    pub fn open(programme: &Programme, options: &Options) -> Result<Self, Fault> {
        let window = window::open(&programme.title, options.size, options.window)?;
        let gpu = Gpu::new(options.quality, window.canvas().surface_format());
        let mut cast = Cast::new(&gpu);
        for entrance in &programme.cast {
            cast.admit(&gpu, &entrance.role.look)?;
        }
        let mut painter = Painter::new(&gpu, window.canvas().size());
        let (setting, latecomers): (_, &[_]) = if programme.on_foot {
            let land = Land::new(&gpu, programme);
            (Setting::Ashore(Box::new(land)), &[Technique::PERSON, Technique::STAIN])
        } else {
            (Setting::Afloat(Box::new(Set::new(&gpu, programme))), &Technique::LATECOMERS)
        };
        if options.window {
            painter.warm_up(&gpu, latecomers);
        }
        gpu.wait()?;
        Ok(Self {
            options: options.clone(),
            water: programme.water.clone(),
            restaged: None,
            cast,
            setting,
            panel: Panel::new(&gpu, programme, options.window),
            effects: Effects::new(&gpu),
            buttons: Buttons::new(&gpu, &programme.sensors, options.buttons),
            lettering: Lettering::new(),
            painter,
            input: Input::default(),
            helm: Helm::default(),
            gpu,
            window,
        })
    }

    /// Builds the set again, if the play has been edited since it was built.
    fn restage(&mut self, programme: &Arc<Programme>) {
        if self.restaged.replace(programme.clone()).is_some_and(|was| Arc::ptr_eq(&was, programme))
        {
            return;
        }
        self.setting = match programme.on_foot {
            true => Setting::Ashore(Box::new(Land::new(&self.gpu, programme))),
            false => Setting::Afloat(Box::new(Set::new(&self.gpu, programme))),
        };
        self.water = programme.water.clone();
        self.panel = Panel::new(&self.gpu, programme, self.options.window);
        self.buttons = Buttons::new(&self.gpu, &programme.sensors, self.options.buttons);
    }

    /// Draws a view, waits until it is drawn, and tells what was touched since the last one.
    pub fn draw(&mut self, view: &View) -> Result<Vec<Touch>, Fault> {
        view.restaged().into_iter().for_each(|programme| self.restage(programme));
        for figure in &view.figures {
            self.cast.admit(&self.gpu, &figure.role.look)?;
        }
        let size = self.size();
        self.show(view)?;
        // Events are read last, so that a press made during a slow frame does not wait for another.
        self.window.canvas_mut().poll_events();
        let mut touches = Vec::new();
        for mut event in self.window.events().iter() {
            // Otherwise kiss3d would keep it for a frame of its own, which never comes.
            event.inhibited = true;
            let row = self.buttons.row(size);
            let touch = self.input.hear(event.value, row);
            let is_free = view.on_foot && touch.is_none();
            let order = is_free.then(|| self.helm.hear(event.value, row, size)).flatten();
            touches.extend(touch.or_else(|| self.obey(order?, view, size).map(Touch::Ask)));
        }
        touches.extend(self.helm.steer(view).map(Touch::Ask));
        if self.size() != size {
            self.show(view)?;
        }
        Ok(touches)
    }

    /// The last picture, as red, green and blue bytes with the top row first.
    pub fn pixels(&mut self) -> Vec<u8> {
        self.window.snap_image().into_raw()
    }

    /// The width and height of the picture, in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.window.canvas().size()
    }

    /// Writes the last picture to a PNG file.
    pub fn save(&mut self, path: &Path) -> Result<(), Fault> {
        let saved = self.window.snap_image().save_with_format(path, image::ImageFormat::Png);
        saved.map_err(|why| Fault::new(format!("cannot write {}: {why}", path.display())))
    }

    /// The adapter, the quality and the render scale, in words.
    pub fn describe(&self) -> String {
        let adapter = self.gpu.context.adapter.get_info();
        let quality = self.gpu.quality.pick("low", "medium", "high");
        format!("{} on {:?}, {quality} quality, render scale 1", adapter.name, adapter.backend)
    }

    /// What an order means in a picture.
    fn obey(&self, order: Order, view: &View, size: (u32, u32)) -> Option<Ask> {
        match order {
            // A town is too large to be seen whole.
            Order::Home => (!self.panel.has_clock()).then(|| Ask::Watch { names: Vec::new() }),
            Order::Speed(number) => self.panel.speed(number),
            Order::Click(pixel) if self.panel.covers(pixel) => self.panel.speed_under(pixel),
            Order::Click(pixel) => {
                Some(Ask::Follow { who: land::under(view, &self.scene(view, size), pixel) })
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

    /// Draws a view, and puts it where the visitor and [`Self::pixels`] will find it.
    fn show(&mut self, view: &View) -> Result<(), Fault> {
        self.painter.resize(&self.gpu, self.size());
        if !self.options.window {
            let page = self.painter.page().clone();
            self.paint(view, &page);
            self.window.canvas().copy_texture_to_readback(page.texture());
        } else if let Some(frame) = self.window.canvas().get_current_texture() {
            // A window that is covered or minimised has no frame to give, and the show goes on.
            self.paint(view, &frame.texture.create_view(&Default::default()));
            self.window.canvas().copy_frame_to_readback(&frame);
            self.window.canvas().present(frame);
        }
        self.gpu.wait()
    }

    /// Draws a view on a texture.
    fn paint(&mut self, view: &View, page: &wgpu::TextureView) {
        let size = self.size();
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

        let mut encoder = self.gpu.context.create_command_encoder(Some("picture"));
        self.painter.paint(&self.gpu, &mut encoder, &scene, &batches, page);
        self.lettering.paint(&mut encoder, page, size);
        self.gpu.context.submit([encoder.finish()]);
    }
}
