//! Pathema as its users meet it: through the `pathema` command, and through the library.

mod control;
mod crowds;
mod docs;
mod editor;
mod examples;
mod failures;
mod harness;
mod library;
mod limits;
mod mistakes;
mod modules;
#[cfg(feature = "graphics")]
mod pictures;
mod plays;
mod pod;
mod poses;
mod properties;
mod reload;
mod report;
mod ring;
mod saved_forms;
mod sound;
#[cfg(unix)]
mod stopping;
mod town;
mod trials;
mod walking;
mod why;
