//! The graphics device: finding one, waiting for it, reading from it, and knowing when it is lost.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use image::RgbImage;
use kiss3d::context::Context;
use pathema_protocol::Fault;
use wgpu::{BufferUsages, Instance, InstanceDescriptor, PowerPreference, Surface, TextureFormat};

/// The formats of picture that we draw in. The shaders do their own gamma.
const FORMATS: [TextureFormat; 2] = [TextureFormat::Rgba8Unorm, TextureFormat::Bgra8Unorm];

/// The longest that a window's picture may take. One in a file may take as long as it likes.
const PATIENCE: Duration = Duration::from_secs(30);

/// What to say when there is nothing to draw with.
pub(super) const NO_ADAPTER: &str = "cannot draw: there is no graphics adapter that works\n\
    help: install a driver (on Debian or Ubuntu, mesa-vulkan-drivers needs no GPU), \
    or use `--stage none`";

/// An open device. A thread may have one at a time, because kiss3d's text looks for it there.
pub(super) struct Device {
    /// It, its queue, its adapter and the format of its pictures.
    pub context: Context,
    /// How long it is waited for.
    patience: Option<Duration>,
    /// The first thing that went wrong with it.
    trouble: Arc<OnceLock<String>>,
}

/// All the system's ways of drawing, or those that `WGPU_BACKEND` names. OpenGL can draw on a window
/// only if it is given the window's display from the start.
pub(super) fn instance(window: Option<Arc<winit::window::Window>>) -> Instance {
    Instance::new(match window {
        Some(window) => InstanceDescriptor::new_with_display_handle_from_env(Box::new(window)),
        None => InstanceDescriptor::new_without_display_handle_from_env(),
    })
}

impl Device {
    /// Opens the fastest adapter that can draw on a surface, unless `WGPU_POWER_PREF` asks for another.
    pub fn open(instance: Instance, surface: Option<&Surface<'_>>) -> Result<Self, Fault> {
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: PowerPreference::from_env()
                .unwrap_or(PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))
            .map_err(|_| Fault::new(NO_ADAPTER))?;
        let wanted =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))
            .map_err(|_| Fault::new(NO_ADAPTER))?;
        let offered = surface.map_or(FORMATS.into(), |it| it.get_capabilities(&adapter).formats);
        let format = offered.into_iter().find(|format| FORMATS.contains(format));
        let format =
            format.ok_or_else(|| Fault::new("cannot draw: the display has no 24-bit colour"))?;

        // Left alone, wgpu panics on an error, and says nothing of a loss.
        let trouble = Arc::new(OnceLock::new());
        let (error, loss) = (trouble.clone(), trouble.clone());
        device.on_uncaptured_error(Arc::new(move |why: wgpu::Error| _ = error.set(failure(why))));
        device.set_device_lost_callback(move |reason, why| {
            let why = if why.is_empty() { format!("{reason:?}").to_lowercase() } else { why };
            _ = loss.set(format!("the graphics adapter was lost: {why}"));
        });
        Context::init(instance, device, queue, adapter, format);
        Ok(Self { context: Context::get(), patience: surface.map(|_| PATIENCE), trouble })
    }

    /// Waits until all that has been asked for is done, and says if anything has ever gone wrong.
    pub fn wait(&self) -> Result<(), Fault> {
        if self.trouble.get().is_none() {
            let wait = wgpu::PollType::Wait { submission_index: None, timeout: self.patience };
            if let Err(why) = self.context.device.poll(wait) {
                _ = self.trouble.set(failure(why));
            }
        }
        self.trouble.get().map_or(Ok(()), |why| Err(Fault::new(why.clone())))
    }

    /// The pixels of a picture.
    pub fn read(&self, picture: &wgpu::Texture) -> Result<RgbImage, Fault> {
        let (width, height) = (picture.width(), picture.height());
        let pitch = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        let size = u64::from(pitch) * u64::from(height);
        let buffer = self.context.create_buffer_simple(None, size, usage);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
        let mut encoder = self.context.create_command_encoder(Some("reading"));
        let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(picture.as_image_copy(), copy, picture.size());
        self.context.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;

        // A GPU's memory is very slow to read a byte at a time.
        let bytes = buffer.get_mapped_range(..).map_err(|why| Fault::new(failure(why)))?.to_vec();
        let [red, blue] =
            if picture.format() == TextureFormat::Bgra8Unorm { [2, 0] } else { [0, 2] };
        Ok(RgbImage::from_fn(width, height, |x, y| {
            let texel = &bytes[y as usize * pitch as usize + 4 * x as usize..];
            [texel[red], texel[1], texel[blue]].into()
        }))
    }

    /// Keeps it from ever being closed, which would wait for work that it may never finish.
    pub fn abandon(&self) {
        std::mem::forget(self.context.clone());
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // wgpu may panic if it is left to be dropped with the thread's other locals.
        Context::reset();
    }
}

/// An error of wgpu's, with advice.
fn failure(why: impl std::fmt::Display) -> String {
    format!("the graphics adapter failed: {why}\nhelp: try `--quality low`, or `--stage none`")
}
