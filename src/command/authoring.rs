//! The commands for writing plays.

use super::Failure;

#[derive(clap::Subcommand)]
pub(super) enum Authoring {}

pub(super) fn perform(command: Authoring) -> Result<(), Failure> {
    match command {}
}
