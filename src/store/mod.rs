//! What a run keeps on disk: saved states, and recordings.
//!
//! Both are JSON Lines whose first line says which it is, and the version of its format. Every
//! version that was ever released must still be read; `tests/fixtures/` has a file of each.

mod file;
mod heading;
mod recording;
mod state;

pub(crate) use file::{Replacement, lock, replace};
pub(crate) use heading::{Unreadable, later_release, sort_of};
pub(crate) use recording::{Digest, Passage, Recorder, Recording};
pub(crate) use state::{Bill, Casting, State};
