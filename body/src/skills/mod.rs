//! What is the same however an actor gets about.
//!
//! `planner` reads a directive into lines of each `skill`, and `performance` plays those lines
//! through a [`Performer`]. `gesture` and `mood` say what the joints are to do.

mod blends;
mod easing;
mod gesture;
pub(crate) mod mood;
mod performance;
mod planner;
mod skill;

pub(crate) use blends::fade_blends;
pub(crate) use easing::{ease, wrapped};
pub(crate) use gesture::Expression;
pub(crate) use mood::{Mood, Temper};
pub(crate) use performance::{Performance, Performer, sound};
pub(crate) use planner::{Planner, Verbs};
pub(crate) use skill::{Key, Kind, Move, Target};
