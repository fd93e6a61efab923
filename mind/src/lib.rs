//! Pathema's mind: it decides what each character feels and does, and writes that as directives.
//!
//! A character's cycle has the four phases of Martinho, Paiva and Gomes: `perceive`, `react`,
//! `reason` and `act`. `compile` turns a play into what those run, and `engine` runs them for a
//! whole cast: start at `engine/cycle.rs`. The phases are methods of a `Thought`, which is one
//! `character` and the `world`. A [`Scriptwriter`] drives the engine for a body, a [`Rehearsal`]
//! does without one, and `insight` explains it.
//!
//! This crate is a part of `pathema`, which is the crate to depend on. Its own items may change in
//! any release.

mod act;
mod character;
mod compile;
mod engine;
mod insight;
mod output;
mod perceive;
mod react;
mod reason;
mod rehearsal;
mod scriptwriter;
mod stack;
mod testing;
mod thought;
mod value;
mod world;

pub use compile::Program;
pub use insight::{Aim, Deed, Firings, Glimpse, Insight, Inspection, Reason};
pub use output::Trouble;
pub use rehearsal::Rehearsal;
pub use scriptwriter::Scriptwriter;
pub use testing::{Verdict, run_test};
