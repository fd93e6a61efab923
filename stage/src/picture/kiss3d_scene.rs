//! kiss3d's own renderer at its fastest, for the frame rate to be measured against.

use std::path::Path;

use glam::{Vec3, vec3};
use kiss3d::camera::OrbitCamera3d;
use kiss3d::context::Context;
use kiss3d::post_processing::Tonemap;
use kiss3d::scene::SceneNode3d;
use kiss3d::window::{CanvasSetup, NumSamples, Window};
use pathema_protocol::Fault;

use crate::catch_panic::catch_panic;

/// Each call draws a kiss3d scene with no window, no shadows, no antialiasing and no tone curve, and waits until it
/// is drawn. It has a model at each of some points, at a scale, playing its first clip.
pub fn kiss3d_scene(
    (width, height): (u32, u32),
    eye: Vec3,
    models: &[(&Path, Vec3, f32)],
) -> Result<impl FnMut(), Fault> {
    let setup = CanvasSetup { samples: NumSamples::One, ..CanvasSetup::default() };
    let open = || pollster::block_on(Window::new_headless_with_setup(width, height, setup));
    let mut window = catch_panic(open).map_err(Fault::new)?;
    window.set_shadows_enabled(false);
    window.set_tonemap(Tonemap::None);
    // A window that is dropped resets kiss3d's 2D materials, and panics if they were never made.
    kiss3d::resource::MaterialManager2d::get_global_manager(|_| ());
    let (mut scene, mut players) = (SceneNode3d::empty(), Vec::new());
    for &(path, at, scale) in models {
        let load = || scene.add_gltf(path, Vec3::splat(scale));
        let mut model = catch_panic(load).map_err(Fault::new)?;
        model.root.set_position(at);
        model.player.play_index(0);
        players.push(model.player);
    }
    scene.add_light(kiss3d::light::Light::directional(vec3(1.0, -2.0, -1.0)));
    // One value, so that the scene is dropped before the window takes the device with it.
    let mut parts = (scene, players, OrbitCamera3d::new(eye, Vec3::ZERO), window);
    Ok(move || {
        let (scene, players, camera, window) = &mut parts;
        players.iter_mut().for_each(|player| player.update(0.04));
        pollster::block_on(window.render_3d(scene, camera));
        // A wait with no time limit fails only if the device is lost, and then nothing is timed.
        let _ = Context::get().device.poll(wgpu::PollType::wait_indefinitely());
    })
}
