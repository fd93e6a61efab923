//! A window on the desktop, or over the whole of a monitor, and the frames that it gives to draw on.

use std::sync::Arc;
use std::time::Duration;

use pathema_protocol::Fault;
use wgpu::{CurrentSurfaceTexture as Offer, SurfaceTexture, TextureUsages};
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::Key;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Fullscreen, WindowAttributes};

use super::device::Device;
use super::event::{Event, Events};
use super::x11::Server;
use super::{desktop, device};
use crate::catch_panic::catch_panic;
use crate::options::Options;

/// How many times running a surface may be found lost or out of date before it is given up.
const MOST_MISSES: u32 = 10;

/// For how many waits of what length a Wayland compositor may not ask for a frame, before the window is
/// taken to be hidden.
const WAITS: (u32, Duration) = (10, Duration::from_millis(10));

/// Whether a window may be given a frame. On Wayland, to present one that the compositor has not asked
/// for is to wait for as long as the window is hidden.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    Wanted,
    Awaited,
    Hidden,
}

/// What to say when there is nowhere to put a window.
const NO_DISPLAY: &str = "cannot open a window: there is no display, or its libraries are missing\n\
    help: run it on a desktop (X11 needs libxkbcommon-x11-0), \
    or use `--stage offscreen` or `--stage none`";

/// What to say when there no longer is.
const LOST_DISPLAY: &str = "the display was lost";

/// An open window.
pub(super) struct Window {
    /// What gives it its frames.
    surface: wgpu::Surface<'static>,
    /// The size and the format of those.
    setup: wgpu::SurfaceConfiguration,
    /// Whether the surface has yet to be told of the setup.
    is_stale: bool,
    /// How many times running it has been found lost or out of date.
    misses: u32,
    /// What has happened to it.
    events: Events,
    /// Whether it may be given a frame.
    demand: Demand,
    /// Whether the Command key is down.
    is_commanded: bool,
    /// Its X server, if it has one.
    server: Option<Server>,
    /// winit's own.
    own: Arc<winit::window::Window>,
}

impl Window {
    /// Opens a window, and a device that can draw on it.
    pub fn open(title: &str, options: &Options) -> Result<(Self, Device), Fault> {
        let own = catch_panic(|| desktop::open(|desktop| describe(desktop, title, options)));
        let own = Arc::new(own.ok().flatten().ok_or_else(|| Fault::new(NO_DISPLAY))?);
        own.set_cursor_visible(!options.full_screen);
        let server = Server::of(&*own);
        // A window manager may take a while to let the window have all of the monitor.
        let monitor = own.current_monitor().or_else(|| own.available_monitors().next());
        let monitor = monitor.filter(|_| options.full_screen).map(|it| it.size()).filter(is_real);
        let size = monitor.unwrap_or_else(|| own.inner_size());

        let instance = device::instance(Some(own.clone()));
        let surface = instance.create_surface(own.clone());
        let surface = surface.map_err(|_| Fault::new(device::NO_ADAPTER))?;
        let device = Device::open(instance, Some(&surface)).map_err(|fault| {
            // No adapter can draw on a window that has gone.
            if server.iter().all(Server::has_window) { fault } else { Fault::new(LOST_DISPLAY) }
        })?;
        let usages = surface.get_capabilities(&device.context.adapter).usages;
        let setup = wgpu::SurfaceConfiguration {
            usage: TextureUsages::RENDER_ATTACHMENT | (usages & TextureUsages::COPY_SRC),
            format: device.context.surface_format,
            color_space: wgpu::SurfaceColorSpace::Auto,
            width: size.width.max(1),
            height: size.height.max(1),
            present_mode: wgpu::PresentMode::AutoVsync,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::new(),
            desired_maximum_frame_latency: 2,
        };
        let (events, demand) = (Events::default(), Demand::Wanted);
        let window = Self {
            surface,
            setup,
            is_stale: true,
            misses: 0,
            events,
            demand,
            is_commanded: false,
            server,
            own,
        };
        Ok((window, device))
    }

    fn is_on_wayland(&self) -> bool {
        self.own.window_handle().is_ok_and(|it| matches!(it.as_raw(), RawWindowHandle::Wayland(_)))
    }

    /// Its frame is about to be presented.
    pub fn will_present(&mut self) {
        if self.is_on_wayland() {
            self.own.pre_present_notify();
            self.own.request_redraw();
            self.demand = Demand::Awaited;
        }
    }

    /// Its width and height, in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.setup.width, self.setup.height)
    }

    /// Fails if its X server has gone, or has taken it away.
    pub fn check(&self) -> Result<(), Fault> {
        let is_there = self.server.iter().all(Server::has_window);
        if is_there { Ok(()) } else { Err(Fault::new(LOST_DISPLAY)) }
    }

    /// The next frame to draw on. A window that is hidden has none to give, and the show goes on.
    pub fn frame(&mut self, device: &Device) -> Result<Option<SurfaceTexture>, Fault> {
        for _ in 0..WAITS.0 {
            if self.demand == Demand::Awaited {
                self.listen(WAITS.1)?;
            }
        }
        if self.demand != Demand::Wanted {
            self.demand = Demand::Hidden;
            return Ok(None);
        }
        if std::mem::take(&mut self.is_stale) {
            self.surface.configure(&device.context.device, &self.setup);
            device.wait()?;
        }
        match self.surface.get_current_texture() {
            Offer::Success(frame) | Offer::Suboptimal(frame) => {
                self.misses = 0;
                Ok(Some(frame))
            }
            Offer::Timeout | Offer::Occluded => Ok(None),
            _ if self.own.is_minimized() == Some(true) => Ok(None),
            Offer::Outdated | Offer::Lost | Offer::Validation => {
                (self.is_stale, self.misses) = (true, self.misses + 1);
                if self.misses < MOST_MISSES { Ok(None) } else { Err(Fault::new(LOST_DISPLAY)) }
            }
        }
    }

    /// What has happened to it since this was last asked.
    pub fn events(&mut self) -> Result<Vec<Event>, Fault> {
        self.listen(Duration::ZERO).map(|()| std::mem::take(&mut self.events.waiting))
    }

    /// Takes note of what has happened, and waits some time for that if nothing has.
    fn listen(&mut self, wait: Duration) -> Result<(), Fault> {
        self.check()?;
        let mut size = None;
        for event in desktop::events(&self.own, wait).ok_or_else(|| Fault::new(LOST_DISPLAY))? {
            match event {
                WindowEvent::Resized(new) => size = Some(new),
                WindowEvent::RedrawRequested => self.demand = Demand::Wanted,
                // Left alone it would keep its size in points, and `--size` is in pixels.
                WindowEvent::ScaleFactorChanged { .. } if self.own.fullscreen().is_none() => {
                    _ = self.own.request_inner_size(PhysicalSize::<u32>::from(self.size()));
                }
                WindowEvent::ModifiersChanged(keys) => self.is_commanded = keys.state().super_key(),
                WindowEvent::KeyboardInput { event, .. }
                    if cfg!(target_os = "macos")
                        && self.is_commanded
                        && event.logical_key == Key::Character("q".into()) =>
                {
                    self.events.hear(WindowEvent::CloseRequested)
                }
                other => self.events.hear(other),
            }
        }
        // Wayland tells of the first size as the window opens, and of none that we ask for.
        let size = if self.is_on_wayland() { Some(self.own.inner_size()) } else { size };
        if let Some(size) = size.filter(|size| is_real(size) && self.size() != (*size).into()) {
            (self.setup.width, self.setup.height) = size.into();
            (self.is_stale, self.misses) = (true, 0);
        }
        Ok(())
    }

    /// On X11, keeps the monitor lit and awake, and the window over all of it if it changes size, which no
    /// window manager may be there to see to.
    pub fn keep_monitor(&self) -> Result<(), Fault> {
        let Some(server) = &self.server else { return Ok(()) };
        self.check()?;
        server.keep_awake().map_err(|_| Fault::new(LOST_DISPLAY))?;
        // A server with no RandR has no monitors to light.
        _ = server.light_a_monitor();
        // winit remembers the size that the current monitor once had.
        let current = self.own.current_monitor();
        let same = self.own.available_monitors().find(|it| Some(it) == current.as_ref());
        let monitor = same.or_else(|| self.own.primary_monitor());
        if let Some(monitor) = monitor.filter(|it| is_real(&it.size()))
            && self.size() != monitor.size().into()
        {
            self.own.set_outer_position(monitor.position());
            _ = self.own.request_inner_size(monitor.size());
        }
        Ok(())
    }

    /// Whether keys come to it.
    pub fn has_keyboard(&self) -> bool {
        self.own.has_focus()
    }

    /// Brings it to the front, and has keys come to it.
    pub fn take_keyboard(&self) -> Result<(), Fault> {
        self.check()?;
        self.own.focus_window();
        self.server.iter().try_for_each(Server::focus).map_err(|_| Fault::new(LOST_DISPLAY))
    }
}

/// The window that some options ask for.
fn describe(desktop: &ActiveEventLoop, title: &str, options: &Options) -> WindowAttributes {
    let (width, height) = options.size;
    let window = WindowAttributes::default()
        .with_title(title)
        .with_inner_size(PhysicalSize::new(width, height));
    if !options.full_screen {
        return window;
    }
    let monitor = desktop.primary_monitor().filter(|it| is_real(&it.size()));
    let window = window.with_fullscreen(Some(Fullscreen::Borderless(monitor.clone())));
    // Full screen is only a request to the window manager, and a kiosk may have none.
    match monitor {
        Some(monitor) => window.with_position(monitor.position()).with_inner_size(monitor.size()),
        None => window,
    }
}

/// Whether a size is more than the placeholder of a minimised window or an unplugged monitor.
fn is_real(size: &PhysicalSize<u32>) -> bool {
    size.width > 1 && size.height > 1
}
