//! `pathema town`.

use super::Failure;

#[derive(clap::Subcommand)]
pub(super) enum Town {}

pub(super) fn perform(command: Town) -> Result<(), Failure> {
    match command {}
}
