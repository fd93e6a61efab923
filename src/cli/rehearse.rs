//! The options of `rehearse`, `why` and `play`.

use std::path::PathBuf;

use clap::Args;
use pathema_host::{duration, interactive, rehearse, why};
use pathema_protocol::Time;

use super::options::{LOCALE_HELP, PLAY_HELP, Story};

#[derive(Args)]
pub(super) struct Rehearse {
    #[command(flatten)]
    story: Story,
    /// Stop after this many cycles [without this or --for: after 10min]
    #[arg(long, value_name = "N")]
    cycles: Option<u64>,
    /// Do not print the story
    #[arg(long)]
    quiet: bool,
    /// Print only this character's part of the story, and the presses; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "quiet")]
    who: Vec<String>,
    /// Write the counts of cycles and directives, and the time taken, as JSON (- is standard output)
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Write a web page of findings and plots (- is standard output)
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Rehearse with this many seeds, from --seed on, and report their spread
    #[arg(long, value_name = "N", requires = "report", value_parser = clap::value_parser!(u64).range(1..=32))]
    seeds: Option<u64>,
    /// Rehearse another play in the same way, and report the differences
    #[arg(long, value_name = "PLAY", requires = "report")]
    compare: Option<PathBuf>,
    /// Do to the play what the aim with this title does: its presses, its deeds and its simulated player
    #[arg(long, value_name = "TITLE")]
    aim: Option<String>,
}

#[derive(Args)]
#[command(
    mut_arg("play", |play| {
        play.required(true).index(1).help(format!("{PLAY_HELP}; or a recording"))
    }),
    mut_args(|argument| {
        let is_idle = ["length", "trace", "fast"].contains(&argument.get_id().as_str());
        argument.hide(is_idle)
    }),
)]
pub(super) struct Why {
    #[command(flatten)]
    story: Story,
    /// The character
    #[arg(index = 2)]
    who: String,
    /// The story time to ask about, such as 12s or 2h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    at: Time,
    /// Ask why it is not doing this action instead
    #[arg(long, value_name = "VERB")]
    not: Option<String>,
    /// Write the answer as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub(super) struct Game {
    #[arg(help = PLAY_HELP)]
    play: PathBuf,
    /// The character to play
    #[arg(long = "as", value_name = "NAME")]
    who: String,
    /// The same seed and the same choices give the same story
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[arg(long, value_name = "CODE", help = LOCALE_HELP)]
    locale: Option<String>,
    /// Carry on from a saved game
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    load: Option<PathBuf>,
}

impl Game {
    pub fn settings(self) -> interactive::Game {
        let Self { play, who, seed, locale, load } = self;
        interactive::Game { play, who, seed, locale, load }
    }
}

impl Rehearse {
    pub fn settings(self) -> rehearse::Rehearse {
        let Self { story, cycles, quiet, who, summary, report, seeds, compare, aim } = self;
        let (trace, story) = (story.trace.clone(), story.settings());
        rehearse::Rehearse {
            story,
            trace,
            cycles,
            quiet,
            who,
            summary,
            report,
            seeds,
            compare,
            aim,
        }
    }
}

impl Why {
    pub fn settings(self) -> why::Why {
        let Self { story, who, at, not, json } = self;
        why::Why { story: story.settings(), who, at, not, json }
    }
}
