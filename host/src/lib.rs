//! Pathema's host: it joins a mind, a body and a stage in a ring, and runs them.
//!
//! Each command is one function, which takes plain [`settings`]. Under them are the `ring`, the `link`s to
//! other processes, the stored files in `store`, `reload`, the `control` pages and the `venue`'s devices.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.
#![expect(clippy::disallowed_methods, reason = "the host owns the clock")]

pub mod aims;
pub mod conform;
mod control;
mod duration;
mod failure;
pub mod interactive;
mod link;
mod load;
pub mod module;
mod output;
mod play;
mod present;
mod process;
pub mod rehearse;
mod reload;
pub mod replay;
mod ring;
pub mod run;
pub mod serve;
pub mod settings;
mod store;
mod tick;
pub mod translate;
#[cfg_attr(not(feature = "graphics"), expect(dead_code, reason = "only a window has keys"))]
mod venue;
mod vitals;
pub mod why;

pub use conform::Part;
pub use control::open_control_room;
pub use duration::duration;
pub use failure::Failure;
pub use link::access::{Access, Address};
pub use link::service::Place;
pub use link::spec::Spec;
pub use load::{load, read};
pub use output::{Output, check_paths, is_standard, spare};
pub use process::{
    STOP, detach, has_colour, is_stopped, locked, remark, shield_from_interrupt, stop_on_interrupt,
};
pub use ring::control::RingHandle;
pub use ring::live::GREATEST_PACE;
pub use settings::{Presentation, Showing};
pub use store::file::replace;
pub use store::heading::Unreadable;
pub use store::state::{ModuleKind, State};
pub use venue::Venue;
pub use venue::hours::{Hours, Opening};
pub use vitals::tally::{Day, MONTHS, Month, Tally};
pub use vitals::{Health, Supervision, Vitals};
