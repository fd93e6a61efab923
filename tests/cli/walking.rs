//! Walking bodies.

mod body;
mod driving;
mod frames;
mod ground;
mod places;
mod random_scripts;
mod run;
mod saving;
mod sight;
mod skills;
