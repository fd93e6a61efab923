//! Pathema's paths and avoidance, for walkers.
//!
//! A [`Map`] knows where a walker fits and the way between two points. A [`Crowd`] moves walkers
//! along those ways and round one another. [`Screens`] say what is hidden behind walls. Points are
//! (x, z) on the ground, in metres, and time is in seconds.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

mod costs;
mod course;
mod courtesy;
mod crowd;
mod errand;
mod figure;
mod grid;
pub mod ground;
mod limits;
mod map;
mod mesh;
mod patience;
mod person;
pub mod plot;
mod screens;
mod search;
mod solid;
mod steer;
mod step;
mod stored;
mod stroll;
mod survey;
mod tree;
mod vehicle;

pub use costs::Costs;
pub use crowd::{Crowd, Walker};
pub use errand::{Errand, Presence, Progress};
pub use map::Map;
pub use screens::Screens;
pub use vehicle::Vehicle;

/// A walker's radius, in metres.
pub const RADIUS: f32 = 0.25;
/// The ground reaches no farther from the origin than this, along either axis, in metres.
pub const LIMIT: f32 = 100_000.0;

/// Mixes a number's bits.
fn scramble(number: u32) -> u32 {
    let mixed = (number ^ (number >> 16)).wrapping_add(0x9e37_79b9).wrapping_mul(0x85eb_ca6b);
    (mixed ^ (mixed >> 13)).wrapping_mul(0xc2b2_ae35)
}
