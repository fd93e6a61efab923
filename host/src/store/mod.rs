//! What is kept on disk: saved states, recordings, and saved games.
//!
//! All are JSON Lines whose first line says which it is, and the version of its format. Every
//! version that was ever released must still be read; `tests/fixtures/` has a file of each.

pub(crate) mod file;
mod forms;
mod game;
pub(crate) mod heading;
mod recording;
pub(crate) mod state;

pub use file::replace;
pub(crate) use file::{Replacement, lock};
pub(crate) use game::SavedGame;
pub use heading::Unreadable;
pub(crate) use heading::{later_release, sort_of};
pub(crate) use recording::Digest;
pub(crate) use recording::reader::{Recorded, Recording};
pub(crate) use recording::recorder::Recorder;
pub(crate) use state::{ModuleKind, RunInfo, State};
