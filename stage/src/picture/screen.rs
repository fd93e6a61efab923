//! The screen as the host sees it: views go in, and touches come out.

use std::path::Path;

use pathema_protocol::{Fault, Programme};
use wgpu::TextureUsages;

use super::camera_input::CameraInput;
use super::device;
use super::device::Device;
use super::event::{Event, RIGHT};
use super::gpu::Gpu;
use super::input::Input;
use super::passes::black_out;
use super::pointer::Pointer;
use super::renderer::Renderer;
use super::window::Window;
use crate::catch_panic::catch_panic;
use crate::options::Options;
use crate::touch::Touch;
use crate::view::View;

/// The longest side, in pixels, that every adapter can draw.
const LONGEST_SIDE: u32 = 8192;

/// Somewhere to draw the show. After a fault, it is good for nothing but to be dropped.
pub struct Screen {
    /// The width and height that were asked for.
    size: (u32, u32),
    /// What makes the pictures.
    renderer: Renderer,
    /// The keys and the fingers.
    input: Input,
    /// What they do to the steered camera.
    camera_input: CameraInput,
    /// The visitor that they are, in a play that has any.
    pointer: Pointer,
    /// Whether the painter's page has the last picture. A window that is hidden is given none.
    is_on_page: bool,
    /// The window, if there is one.
    window: Option<Window>,
    /// The device, which all the rest is made on, and so is dropped last.
    device: Device,
}

impl Screen {
    /// Opens a screen for a play. A thread may have one at a time, and only the main one a window.
    pub fn open(programme: &Programme, options: &Options) -> Result<Self, Fault> {
        let size @ (width, height) = options.size;
        if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
            return Err(Fault::new(format!(
                "cannot draw at {width}x{height}: each side must be from 1 to {LONGEST_SIDE} pixels"
            )));
        }
        let opened = catch_panic(|| {
            let (window, device) = match options.window {
                true => Window::open(&programme.title, options).map(|(it, on)| (Some(it), on))?,
                false => (None, Device::open(device::instance(None), None)?),
            };
            let gpu = Gpu::new(&device, options.quality);
            let real = window.as_ref().map_or(size, Window::size);
            let renderer = Renderer::new(gpu, programme, options, real)?;
            device.wait()?;
            let (input, camera_input, pointer) = Default::default();
            Ok(Self {
                size,
                renderer,
                input,
                camera_input,
                pointer,
                is_on_page: false,
                window,
                device,
            })
        });
        opened.unwrap_or_else(|panic| Err(crash(&panic)))
    }

    /// Draws a view, and waits until it is drawn.
    pub fn draw(&mut self, view: &View) -> Result<(), Fault> {
        self.guarded(|screen| {
            screen.renderer.admit(view)?;
            screen.show(Some(view))
        })
    }

    /// Draws nothing but black.
    pub fn darken(&mut self) -> Result<(), Fault> {
        self.guarded(|screen| screen.show(None))
    }

    /// Tells what has been touched since this was last asked, with the view that is being shown, if
    /// any. A key or a finger that the host claims does nothing to the camera.
    pub fn listen(
        &mut self,
        view: Option<&View>,
        is_claimed: impl Fn(&Touch) -> bool,
    ) -> Result<Vec<Touch>, Fault> {
        self.guarded(|screen| {
            let size = screen.size();
            let events = screen.window.as_mut().map_or(Ok(Vec::new()), Window::events)?;
            let (shown, is_lit, view) = (view, view.is_some(), view.filter(|view| view.is_steered));
            let mut touches = Vec::new();
            for event in events {
                let heard = screen.input.hear(event, screen.renderer.row(size), size);
                let is_free = match event {
                    Event::KeyDown(_) | Event::Down(..) => {
                        // A repeat is not heard, and neither is the mouse's right button.
                        heard.last().map_or(matches!(event, Event::Down(..)), |it| !is_claimed(it))
                    }
                    _ => true,
                };
                if is_lit
                    && is_free
                    && let Some(input) = screen.renderer.panel.pick(event)
                {
                    touches.extend(heard.into_iter().chain(input.map(Touch::Ask)));
                    continue;
                }
                touches.extend(heard);
                screen.pointer.hear(event);
                // A finger that is a visitor does not also turn the camera.
                let is_visitor = screen.renderer.tracked().is_some()
                    && matches!(event, Event::Down(id, _) if id != RIGHT);
                if let Some(view) = view.filter(|_| is_free && !is_visitor)
                    && let Some(command) = screen.camera_input.hear(event, size.1)
                {
                    touches.extend(screen.renderer.input_for(command, view, size).map(Touch::Ask));
                }
            }
            if let Some((view, area)) = shown.zip(screen.renderer.tracked()) {
                touches.extend(
                    screen
                        .pointer
                        .track(&screen.renderer.scene(view, size), area, view.time)
                        .map(Touch::Ask),
                );
            }
            match view {
                Some(view) => touches.extend(screen.camera_input.steer(view).map(Touch::Ask)),
                None => screen.camera_input = CameraInput::default(),
            }
            Ok(touches)
        })
    }

    /// On X11, keeps the monitor awake and covered. It is for a full screen, every second or so.
    pub fn keep_monitor(&mut self) -> Result<(), Fault> {
        self.guarded(|screen| screen.window.iter().try_for_each(Window::keep_monitor))
    }

    /// Whether keys come to its window, or it has none.
    pub fn has_keyboard(&self) -> bool {
        self.window.as_ref().is_none_or(Window::has_keyboard)
    }

    /// Brings its window to the front, and has keys come to it.
    pub fn take_keyboard(&mut self) -> Result<(), Fault> {
        self.guarded(|screen| screen.window.iter().try_for_each(Window::take_keyboard))
    }

    /// The width and height of the next picture, in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.window.as_ref().map_or(self.size, Window::size)
    }

    /// The pixels of the view that has just been drawn, even if no window could show it.
    pub fn film(&mut self, view: &View) -> Result<Vec<u8>, Fault> {
        if !self.is_on_page {
            self.guarded(|screen| {
                screen.paint(Some(view), None);
                Ok(())
            })?;
        }
        self.pixels()
    }

    /// The picture that has just been drawn, as red, green and blue bytes with the top row first.
    pub fn pixels(&mut self) -> Result<Vec<u8>, Fault> {
        self.guarded(|screen| {
            Ok(screen.device.read(screen.renderer.painter.page().texture())?.into_raw())
        })
    }

    /// Writes a view to a PNG file, whether or not the window can be seen.
    pub fn save(&mut self, view: &View, path: &Path) -> Result<(), Fault> {
        let picture = self.guarded(|screen| {
            screen.renderer.admit(view)?;
            screen.paint(Some(view), None);
            screen.device.read(screen.renderer.painter.page().texture())
        })?;
        let saved = picture.save_with_format(path, image::ImageFormat::Png);
        saved.map_err(|why| Fault::new(format!("cannot write {}: {why}", path.display())))
    }

    /// The first letter that has been drawn as a box, since no font has it.
    pub fn missing_letter(&self) -> Option<char> {
        self.renderer.text_layer.missing
    }

    /// The adapter, the quality and the size, in words.
    pub fn describe(&self) -> String {
        let wgpu::AdapterInfo { name, backend, .. } = self.device.context.adapter.get_info();
        let (quality, (width, height)) =
            (self.renderer.gpu.quality.pick("low", "medium", "high"), self.size());
        format!("{name} on {backend:?}, {quality} quality, {width}x{height}")
    }

    /// Draws a view, or black, where the visitor and [`Self::pixels`] will find it.
    fn show(&mut self, view: Option<&View>) -> Result<(), Fault> {
        self.is_on_page = false;
        match &mut self.window {
            None => self.paint(view, None),
            Some(window) => {
                if let Some(frame) = window.frame(&self.device)? {
                    self.paint(view, Some(&frame.texture));
                    // Presenting can wait inside the driver for ever, and this wait has an end.
                    self.device.wait()?;
                    self.window.iter_mut().for_each(Window::will_present);
                    self.device.context.queue.present(frame);
                }
            }
        }
        self.device.wait()
    }

    /// Draws a view, or black, on the painter's page, or on a window's frame that is copied there.
    fn paint(&mut self, view: Option<&View>, frame: Option<&wgpu::Texture>) {
        let size = self.size();
        self.renderer.painter.resize(&self.renderer.gpu, size);
        let page = self.renderer.painter.page().clone();
        let target = frame.map_or(page.clone(), |frame| frame.create_view(&Default::default()));
        let mut encoder = self.device.context.create_command_encoder(Some("picture"));
        match view {
            Some(view) => self.renderer.paint(&mut encoder, view, &target),
            None => black_out(&mut encoder, &target),
        }
        self.is_on_page = frame.is_none_or(|frame| frame.usage().contains(TextureUsages::COPY_SRC));
        if let Some(frame) = frame.filter(|frame| frame.usage().contains(TextureUsages::COPY_SRC)) {
            let copy = page.texture().as_image_copy();
            encoder.copy_texture_to_texture(frame.as_image_copy(), copy, frame.size());
        }
        self.device.context.submit([encoder.finish()]);
    }

    /// Does some work. If it fails or panics, says whether the display or the device is the cause.
    fn guarded<Value>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        let fault = match catch_panic(|| work(self)) {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(fault)) => fault,
            Err(panic) => crash(&panic),
        };
        // Closing what is lost may never end, or may end the process.
        let window = std::mem::ManuallyDrop::new(self.window.take());
        self.device.abandon();
        window.iter().try_for_each(Window::check)?;
        catch_panic(|| self.device.wait()).unwrap_or(Ok(()))?;
        Err(fault)
    }
}

/// A panic that has no better explanation.
fn crash(panic: &str) -> Fault {
    Fault::new(format!("the drawing has crashed: {panic}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(size: (u32, u32)) -> Result<Screen, Fault> {
        let options = Options {
            size,
            window: false,
            full_screen: false,
            quality: None,
            captions: false,
            buttons: false,
        };
        Screen::open(&Programme::default(), &options)
    }

    #[test]
    fn an_impossible_size_is_a_fault() {
        assert!(open((0, 600)).is_err() && open((800, 100_000)).is_err());
    }

    #[test]
    fn a_dark_screen_is_black_and_a_lost_device_is_a_fault() {
        let mut screen = open((50, 30)).unwrap();
        screen.draw(&View::default()).unwrap();
        assert_ne!(screen.pixels().unwrap(), [0; 50 * 30 * 3]);
        screen.darken().unwrap();
        assert_eq!(screen.pixels().unwrap(), [0; 50 * 30 * 3]);

        screen.device.context.device.destroy();
        for fault in [screen.draw(&View::default()), screen.darken(), screen.pixels().map(drop)] {
            assert_eq!(fault.unwrap_err().to_string(), "the graphics adapter was lost: destroyed");
        }
    }
}
