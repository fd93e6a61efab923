//! Pathema's houses and families, after Flach, Marson, Cassol and Musse.
//!
//! A [`Census`] and a seed describe a whole town, and any one [`House`] is worked out alone:
//!
//! ```text
//! layout ─▶ floor plan ─▶ environment seed ─▶ family seed ─▶ each agent's seed
//! ```
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

mod census;
mod corridor;
mod drawing;
mod family;
mod furnish;
mod house;
mod openings;
mod plan;
mod rect;
mod seed;
mod site;
#[cfg(test)]
mod tests;
mod treemap;

pub use census::{
    Bedrooms, Census, Couples, FamilySize, Furniture, Layout, MemberKind, RoomKind, Schedule,
    Sharing, Use,
};
pub use drawing::Drawing;
pub use family::{Age, Family, Gender, Member, Role};
pub use furnish::Placed;
pub use house::{House, Unbuildable};
pub use openings::Opening;
pub use plan::{Plan, Room};
pub use rect::{Rect, metres};
pub use site::Part;

/// Houses in a town. Beyond them, an `f32` no longer holds half a centimetre.
pub const MOST_HOUSES: u64 = 4_000_000;
/// Rooms in a layout, not counting corridors.
pub const MOST_ROOMS: usize = 24;
/// Members of a family.
pub const MOST_MEMBERS: usize = 16;
/// Pieces of furniture that a kind of room asks for.
pub const MOST_FURNITURE: usize = 16;
/// The shortest and the longest side of a house, in metres.
pub const SIDES: [f64; 2] = [2.0, 100.0];
