//! Pathema as its users meet it: through the `pathema` command, and through the library.

mod aims;
mod beliefs;
mod compatibility;
mod control;
mod crowds;
mod docs;
mod dolphins;
mod editor;
mod elements;
mod examples;
#[cfg(target_os = "linux")]
mod exhibit;
mod failures;
mod harness;
mod library;
mod limits;
mod mistakes;
mod modules;
mod operator;
#[cfg(feature = "graphics")]
mod pictures;
mod planning;
mod plays;
mod pod;
mod poses;
mod properties;
mod recording;
mod reload;
mod report;
mod ring;
mod saved_forms;
mod saving;
#[cfg(all(feature = "graphics", target_os = "linux"))]
mod screen;
mod shortcuts;
mod sound;
mod speech;
mod speed;
#[cfg(unix)]
mod stopping;
mod town;
mod trials;
mod venue;
mod walking;
mod why;
