//! Draws a [`View`](crate::View), in a window or with none.
//!
//! A picture depends on the programme and the view alone. Each frame, the cast, the scenery, the
//! effects and the buttons add their batches, and the painter draws them in that order.
//!
//! kiss3d holds the device, and glyphon draws the text. We draw with our own shaders, because its
//! lighting and tone mapping would take half of a software renderer's frame, and in our own window,
//! because its window does not tell when the keyboard or the display is lost.

mod batch;
mod buttons;
mod camera_input;
mod cast;
mod daylight;
mod desktop;
mod device;
mod effects;
mod event;
mod gpu;
mod input;
mod kiss3d_scene;
mod land;
mod mesh;
mod models;
mod panel;
mod passes;
mod pointer;
mod renderer;
mod scene;
mod scenery;
mod screen;
mod shapes;
mod targets;
mod technique;
mod text;
mod window;
mod x11;

use std::path::Path;

use pathema_protocol::Fault;

pub use self::screen::Screen;
pub use kiss3d_scene::kiss3d_scene;

/// Says whether a model's file could be drawn. It needs no graphics adapter.
pub fn check_model(path: &Path) -> Result<(), Fault> {
    models::load(path).map(drop)
}
