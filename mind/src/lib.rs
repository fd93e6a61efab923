//! Pathema's mind: it decides what each character feels and does, and writes that as directives.
//!
//! A character's cycle has the four phases of Martinho, Paiva and Gomes: `perceive`, `react`,
//! `reason` and `act`. `compile` turns a play into what those run, and `engine` runs them for a
//! whole cast. This crate is a part of `pathema`, which is the crate to depend on.

mod act;
mod character;
mod compile;
mod engine;
mod explain;
mod insight;
mod label;
mod output;
mod perceive;
mod programme;
mod react;
mod reason;
mod rehearsal;
mod rows;
mod scriptwriter;
mod stack;
mod status;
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
