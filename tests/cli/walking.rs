//! Walking bodies.

mod company;
mod driving;
mod frames;
mod ground;
mod muddle;
mod places;
mod run;
mod saving;
mod sight;
mod skills;
