//! What swimmers and walkers share.
//!
//! `planner` reads a directive into lines of each `skill`, and `performance` plays those lines
//! through a [`Player`]. `gesture` and `bearing` move the joints.

mod bearing;
mod easing;
mod gesture;
mod performance;
mod planner;
mod skill;

pub(crate) use bearing::Bearing;
pub(crate) use easing::{ease, wrapped};
pub(crate) use gesture::{Expression, Gesture, REACH, joints_of};
pub(crate) use performance::{GONE, NO_ROUTE, Performance, Player, Reason, sound};
pub(crate) use planner::{Planner, Verbs};
pub(crate) use skill::{Key, Kind, Move, Target, Travel};
