//! Pathema as its users meet it: through the `pathema` command, and through the library.

mod docs;
mod failures;
mod harness;
mod library;
mod limits;
mod mistakes;
#[cfg(feature = "graphics")]
mod pictures;
mod plays;
mod pod;
mod poses;
mod properties;
mod ring;
mod saved_forms;
mod sound;
#[cfg(unix)]
mod stopping;
