//! Tests of paths and avoidance, through the crate's interface.

mod errands;
mod paths;
mod run;
mod saving;
mod traffic;
