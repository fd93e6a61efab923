//! Pathema's paths and avoidance, for walkers.
//!
//! A [`Map`] knows where a walker fits and the way between two points. A [`Crowd`] moves walkers
//! along those ways and round one another. [`Screens`] say what is hidden behind walls. Points are
//! (x, z) on the ground, in metres, and time is in seconds.

mod crowd;
mod map;
mod screens;

pub use crowd::{Crowd, Errand, Presence, Progress, Vehicle, Walker};
pub use map::Map;
pub use screens::Screens;

/// A walker's radius.
pub const RADIUS: f32 = 0.25;
