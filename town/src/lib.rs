//! Pathema's houses and families, after Flach, Marson, Cassol and Musse.
//!
//! A census and a seed describe a whole town, and any one [`House`] is worked out alone:
//!
//! ```text
//! layout ─▶ floor plan ─▶ environment seed ─▶ family seed ─▶ each agent's seed
//! ```
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

mod corridor;
mod drawing;
mod family;
mod furnish;
mod generator;
mod house;
mod openings;
mod plan;
mod rect;
mod room;
mod seed;
mod site;
#[cfg(test)]
mod tests;
mod treemap;

pub use drawing::Drawing;
pub use furnish::Placed;
pub use generator::Generator;
pub use house::{BUILDER, House};
pub use openings::Opening;
pub use plan::Plan;
pub use rect::{Rect, metres};
pub use room::Room;
