//! A line of our own to the X server, for what winit cannot do there.

use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use x11rb::connection::Connection;
use x11rb::errors::ConnectionError;
use x11rb::protocol::xproto::{self, ConnectionExt, InputFocus, ScreenSaver};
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

    /// Gives the window the keyboard. winit only asks the window manager, and there may be none.
    pub fn focus(&self) -> Result<(), ConnectionError> {
        let (fallback, now) = (InputFocus::POINTER_ROOT, x11rb::CURRENT_TIME);
        self.connection.set_input_focus(fallback, self.window, now)?.ignore_error();
        self.connection.flush()
    }
}
