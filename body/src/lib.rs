//! Pathema's body: it parses directives, plans them into motor skills, and moves the actors.
//!
//! `state` has one table of entities. `skills` is what all actors share. Each has a `locomotion`, which
//! swims, walks or drives it. `lifecycle` brings entities on and off, and `module` takes a step.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

mod lifecycle;
mod locomotion;
mod module;
mod skills;
mod stand_in;
mod state;

pub use module::Body;
pub use stand_in::StandIn;
