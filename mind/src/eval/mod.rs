//! Evaluation: a play as closures and tables (`compile`), and what those run against (`context`).
//!
//! A [`Context`]'s methods only read a character, bind variables and draw dice. Whatever changes one is a
//! function that has to be imported: from here if an effect can do it, and else from one of the phases.

pub(crate) mod attributes;
pub(crate) mod compile;
pub(crate) mod context;
pub(crate) mod emotions;
pub(crate) mod events;
pub(crate) mod fading;
pub(crate) mod firing;
mod liking;
pub(crate) mod models;
pub(crate) mod observer;
pub(crate) mod opinions;
pub(crate) mod output;
mod sight;
pub(crate) mod stack;
#[cfg(test)]
mod tests;
