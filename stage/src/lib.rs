//! Pathema's stage: it shows and sounds what the body did, works the camera and reads the sensors.
//!
//! [`Stage`] is the part that sits in the ring, and needs no graphics. The host draws its [`View`]s
//! on a `Screen` and plays what is [`Heard`] through a [`Mixer`], at whatever rate they can manage.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

mod camera;
mod cues;
mod gaze;
mod latecomer;
mod lots;
mod manager;
mod orbit;
#[cfg(feature = "graphics")]
mod picture;
mod roll;
mod shot;
mod sights;
mod sound;
#[cfg(test)]
mod tests;
mod touch;
mod view;

pub use manager::{Sighting, Stage};
#[cfg(feature = "graphics")]
pub use picture::{Options, Quality, Screen, check_model, empty_scene};
pub use sound::Mixer;
pub use touch::Touch;
pub use view::{Heard, View};
