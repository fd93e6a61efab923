//! Pathema's stage: it shows and sounds what the body did, works the camera and reads the sensors.
//!
//! [`Stage`] is the part that sits in the ring, and needs no graphics. The host draws its [`View`]s
//! on a `Screen` and plays what is [`Heard`] through a [`Mixer`], at whatever rate they can manage.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

mod catch_panic;
mod catch_up;
mod cues;
mod flying_camera;
mod framing;
mod lots;
mod model;
mod module;
mod name_index;
mod obstacles;
mod options;
mod orbit;
#[cfg(feature = "graphics")]
mod picture;
mod shot;
mod sound;
mod steered_camera;
mod stored;
mod subjects;
#[cfg(test)]
mod tests;
mod touch;
mod view;

pub use model::model_info;
pub use module::{Sighting, Stage};
pub use options::{Options, Quality};
pub use sound::{Mixer, sound_length};
pub use touch::Touch;
pub use view::{Heard, View};

#[cfg(feature = "graphics")]
pub use picture::{Screen, check_model, kiss3d_scene};
