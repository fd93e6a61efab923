//! A line of our own to the X server, for what winit cannot do there.

use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use x11rb::connection::Connection;
use x11rb::errors::{ConnectionError, ReplyError};
use x11rb::protocol::randr::{ConnectionExt as _, Rotation};
use x11rb::protocol::xproto::{ConnectionExt, InputFocus, ScreenSaver};
use x11rb::protocol::{randr, xproto};
use x11rb::rust_connection::RustConnection;

/// The server that a window is on.
pub(super) struct Server {
    /// The line.
    connection: RustConnection,
    /// The window's number.
    window: xproto::Window,
}

impl Server {
    /// A window's server, if it is an X server.
    pub fn of(window: &impl HasWindowHandle) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else {
            return None;
        };
        let (connection, _) = RustConnection::connect(None).ok()?;
        Some(Self { connection, window: handle.window as xproto::Window })
    }

    /// Whether it still has the window. If Xlib were the first to find that it has gone, it would
    /// end the process on the spot.
    pub fn has_window(&self) -> bool {
        self.connection.get_geometry(self.window).is_ok_and(|asked| asked.reply().is_ok())
    }

    /// Puts off the screen saver and the monitor's sleep, as a key would.
    pub fn keep_awake(&self) -> Result<(), ConnectionError> {
        self.connection.force_screen_saver(ScreenSaver::RESET)?.ignore_error();
        self.connection.flush()
    }

    /// If no monitor shows anything, lights one that is connected, at the size that it likes best. The
    /// server itself lights only those that are on as it starts, and a projector may be slower.
    pub fn light_a_monitor(&self) -> Result<(), ReplyError> {
        let (line, now) = (&self.connection, x11rb::CURRENT_TIME);
        let root = line.get_geometry(self.window)?.reply()?.root;
        let connected = |outputs: &[randr::Output], time| -> Result<Vec<_>, ReplyError> {
            let mut connected = Vec::new();
            for &output in outputs {
                let about = line.randr_get_output_info(output, time)?.reply()?;
                connected.extend(
                    (about.connection == randr::Connection::CONNECTED).then_some((output, about)),
                );
            }
            Ok(connected)
        };
        // To probe the monitors can make a lit one flicker, so what the server knows is asked first.
        let known = line.randr_get_screen_resources_current(root)?.reply()?;
        if connected(&known.outputs, known.config_timestamp)?
            .iter()
            .any(|it| it.1.crtc != x11rb::NONE)
        {
            return Ok(());
        }
        let probed = line.randr_get_screen_resources(root)?.reply()?;
        let time = probed.config_timestamp;
        let choice = connected(&probed.outputs, time)?.into_iter().find_map(|(output, about)| {
            let mode = probed.modes.iter().find(|mode| Some(&mode.id) == about.modes.first())?;
            Some((output, *about.crtcs.first()?, mode))
        });
        let Some((output, controller, mode)) = choice else { return Ok(()) };
        let drive = |controller, mode, outputs: &[randr::Output]| {
            let upright = Rotation::ROTATE0;
            line.randr_set_crtc_config(controller, now, time, 0, 0, mode, upright, outputs)?.reply()
        };
        // Whatever still drives a monitor that has gone might not fit the new size.
        for &other in &probed.crtcs {
            drive(other, x11rb::NONE, &[])?;
        }
        // Millimetres, at 96 pixels to the inch.
        let [wide, high] = [mode.width, mode.height].map(|pixels| u32::from(pixels) * 254 / 960);
        line.randr_set_screen_size(root, mode.width, mode.height, wide, high)?.check()?;
        drive(controller, mode.id, &[output]).map(drop)
    }

    /// Gives the window the keyboard. winit only asks the window manager, and there may be none.
    pub fn focus(&self) -> Result<(), ConnectionError> {
        let (fallback, now) = (InputFocus::POINTER_ROOT, x11rb::CURRENT_TIME);
        self.connection.set_input_focus(fallback, self.window, now)?.ignore_error();
        self.connection.flush()
    }
}
