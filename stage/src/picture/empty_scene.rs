//! Draws nothing as fast as it can, for the frame rate to be measured against.

use kiss3d::camera::FixedView3d;
use kiss3d::context::Context;
use kiss3d::post_processing::Tonemap;
use kiss3d::scene::SceneNode3d;
use kiss3d::window::{CanvasSetup, NumSamples, Window};
use pathema_protocol::Fault;

use crate::catch_panic::catch_panic;

/// Each call draws an empty kiss3d scene with no window, no shadows, no antialiasing and no tone
/// curve, and waits until it is drawn.
pub fn empty_scene((width, height): (u32, u32)) -> Result<impl FnMut(), Fault> {
    let setup = CanvasSetup { samples: NumSamples::One, ..CanvasSetup::default() };
    let open = || pollster::block_on(Window::new_headless_with_setup(width, height, setup));
    let mut window = catch_panic(open).map_err(Fault::new)?;
    window.set_shadows_enabled(false);
    window.set_tonemap(Tonemap::None);
    // A window that is dropped resets kiss3d's 2D materials, and panics if they were never made.
    kiss3d::resource::MaterialManager2d::get_global_manager(|_| ());
    // One value, so that the scene is dropped before the window takes the device with it.
    let mut parts = (SceneNode3d::empty(), FixedView3d::default(), window);
    Ok(move || {
        let (scene, camera, window) = &mut parts;
        pollster::block_on(window.render_3d(scene, camera));
        // A wait with no time limit fails only if the device is lost, and then nothing is timed.
        let _ = Context::get().device.poll(wgpu::PollType::wait_indefinitely());
    })
}
