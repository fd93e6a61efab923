//! Opens kiss3d's window, and turns its panics into advice.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use kiss3d::camera::FixedView3d;
use kiss3d::context::Context;
use kiss3d::post_processing::Tonemap;
use kiss3d::scene::SceneNode3d;
use kiss3d::window::{CanvasSetup, NumSamples, Window};
use pathema_protocol::Fault;

/// The longest side, in pixels, that every adapter can draw.
const LONGEST_SIDE: u32 = 8192;

/// What to say when there is nowhere to put a window.
const NO_DISPLAY: &str = "cannot open a window: there is no display, or its libraries are missing\n\
    help: run it on a desktop (X11 needs libxkbcommon-x11-0), \
    or use `--stage offscreen` or `--stage none`";

/// What to say when there is nothing to draw with.
const NO_ADAPTER: &str = "cannot draw: there is no graphics adapter that works\n\
    help: install a driver (on Debian or Ubuntu, mesa-vulkan-drivers needs no GPU), \
    or use `--stage none`";

thread_local! {
    /// Whether this thread is inside [`quietly`].
    static QUIET: Cell<bool> = const { Cell::new(false) };
}

/// Calls a library that reports failure by panicking, and gives its message without printing it.
pub(super) fn quietly<Value>(call: impl FnOnce() -> Value) -> Result<Value, String> {
    // The hook belongs to the whole process, so it is set once and other threads are still heard.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !QUIET.get() {
                usual(panic);
            }
        }));
    });
    let before = QUIET.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    QUIET.set(before);
    result.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or_default().to_owned(),
    })
}

/// Opens a real window, or a headless one.
pub(super) fn open(title: &str, (width, height): (u32, u32), real: bool) -> Result<Window, Fault> {
    if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
        return Err(Fault::new(format!(
            "cannot draw at {width}x{height}: each side must be from 1 to {LONGEST_SIDE} pixels"
        )));
    }
    let setup = CanvasSetup { samples: NumSamples::One, ..CanvasSetup::default() };
    let opened = quietly(|| {
        if real {
            pollster::block_on(Window::new_with_setup(title, width, height, setup))
        } else {
            pollster::block_on(Window::new_headless_with_setup(width, height, setup))
        }
    });
    // A window that is dropped resets kiss3d's 2D materials, and panics if they were never made.
    if opened.is_ok() {
        kiss3d::resource::MaterialManager2d::get_global_manager(|_| ());
    }
    opened.map_err(|why| {
        let no_adapter = !real || why.contains("adapter") || why.contains("create device");
        Fault::new(if no_adapter { NO_ADAPTER } else { NO_DISPLAY })
    })
}

/// The yardstick for the frame rate: each call draws an empty kiss3d scene, with no shadows,
/// antialiasing or tone curve, and waits until it is drawn.
pub fn empty_scene(size: (u32, u32), window: bool) -> Result<impl FnMut(), Fault> {
    let mut window = open("An empty scene", size, window)?;
    window.set_shadows_enabled(false);
    window.set_tonemap(Tonemap::None);
    // One value, so that the scene is dropped before the window takes the device with it.
    let mut parts = (SceneNode3d::empty(), FixedView3d::default(), window);
    Ok(move || {
        let (scene, camera, window) = &mut parts;
        pollster::block_on(window.render_3d(scene, camera));
        // A wait with no time limit fails only if the device is lost, and then nothing is timed.
        let _ = Context::get().device.poll(wgpu::PollType::wait_indefinitely());
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quiet_panic_becomes_its_message() {
        assert_eq!(quietly(|| 1), Ok(1));
        assert_eq!(quietly::<()>(|| panic!("no adapter")), Err("no adapter".to_owned()));
    }

    #[test]
    fn an_impossible_size_is_a_fault() {
        assert!(open("", (0, 600), false).is_err());
        assert!(open("", (800, 100_000), false).is_err());
    }
}
