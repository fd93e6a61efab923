//! Keeps a show going for months with no one there.
//!
//! There are two processes. The *supervisor* holds the state folder's lock, writes the log and starts the
//! *show*, again and again. The show is a live run that sends heartbeats and saves its states.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.
#![expect(clippy::disallowed_methods, reason = "the host owns the clock")]

mod folder;
mod heartbeat;
mod log;
mod messages;
mod press_log;
mod saved_states;
mod saver;
mod show;
mod start;
mod supervisor;
mod time_zone;

pub use show::perform;
pub use start::exhibit;
pub use time_zone::check_time_zone;
