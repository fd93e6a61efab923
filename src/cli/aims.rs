//! The options of `aims` and `tune`.

use std::path::PathBuf;

use clap::{Args, value_parser};
use pathema_host::{Failure, aims};

use super::options::PLAY_HELP;

#[derive(Args)]
pub(super) struct Aims {
    #[arg(default_value = "dolphins", help = PLAY_HELP)]
    play: PathBuf,
    /// The first seed
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u32,
    /// How many seeds each aim is played at
    #[arg(long, default_value_t = aims::SEEDS, value_name = "N", value_parser = value_parser!(u64).range(1..=100_000))]
    seeds: u64,
    /// Write the figures as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub(super) struct Tune {
    #[arg(default_value = "dolphins", help = PLAY_HELP)]
    play: PathBuf,
    /// Another seed gives another search
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u32,
    /// Write the numbers to the play's files, if they meet every aim
    #[arg(long)]
    write: bool,
}

impl Aims {
    pub fn perform(self) -> Result<(), Failure> {
        let first = u64::from(self.seed);
        aims::aims(&self.play, first..first + self.seeds, self.json)
    }
}

impl Tune {
    pub fn perform(self) -> Result<(), Failure> {
        aims::tune(&self.play, self.seed.into(), self.write)
    }
}
