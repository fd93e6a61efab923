//! Pathema's body: it parses directives, plans them into motor skills, and moves the actors.
//!
//! `planner` reads a directive, `performance` plays its lines, `travel` and `gesture` are the motor
//! skills, `swim` gives them momentum, and the `director` keeps everyone apart. An actor with
//! nowhere to go takes its lead from `improvise`. This crate is a part of `pathema`, which is the
//! crate to depend on.

mod actor;
mod company;
mod director;
mod gesture;
mod improvise;
mod performance;
mod planner;
mod set;
mod stand_in;
mod stunt;
mod swim;
mod travel;

pub use company::Company;
pub use stand_in::StandIn;
