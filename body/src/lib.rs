//! Pathema's body: it parses directives, plans them into motor skills, and moves the actors.
//!
//! `craft` is what every actor has: it plans a directive, plays its lines, and gestures. A play is
//! then either `walking`, if it has walkers or drivers, or else `swimming`.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

mod company;
mod craft;
mod stand_in;
mod swimming;
mod version;
mod walking;

pub use company::Company;
pub use stand_in::StandIn;

/// The milliseconds between reports of where the characters are.
const REPORT_EVERY: pathema_protocol::Time = 200;
