//! The command line: it turns arguments into settings, and makes one call.

mod aims;
mod authoring;
mod check;
mod modules;
mod options;
mod perform;
mod rehearse;
mod town;
mod values;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use pathema_host::{Failure, remark, replay, run, serve, why};

use self::modules::Serving;
use self::options::PLAY_HELP;

/// Believable characters, written as plays.
#[derive(Parser)]
#[command(
    name = "pathema",
    version,
    after_help = "PLAY is a .play file, a folder with a main.play, or a built-in play: dolphins, glade, casino, park, street or inn."
)]
struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Perform a play, in a window unless told otherwise
    Run(Box<perform::Run>),
    /// Perform a play unattended: full screen, supervised and saved
    Exhibit(Box<perform::Exhibit>),
    /// Perform a recording again
    Replay(Box<perform::Replay>),
    /// Run the mind alone at full speed, with a stand-in body, and print the story
    Rehearse(rehearse::Rehearse),
    /// Play one of the characters, as interactive fiction with numbered choices
    Play(rehearse::Game),
    /// Report every error and warning in a play
    Check {
        #[arg(default_value = "dolphins", help = PLAY_HELP)]
        play: PathBuf,
        /// Check a venue file against the play too
        #[arg(long, value_name = "FILE")]
        venue: Option<PathBuf>,
    },
    /// Run a play's tests
    Test {
        #[arg(default_value = "dolphins", help = PLAY_HELP)]
        play: PathBuf,
        /// The first seed
        #[arg(long, default_value_t = 0, value_name = "N")]
        seed: u32,
        /// Run each test at this many seeds, and name the first that fails
        #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
        seeds: u32,
    },
    /// Measure a play's aims over many seeds
    Aims(aims::Aims),
    /// Find the least change to a play's `tune` numbers that meets its aims, and print it as a diff
    Tune(aims::Tune),
    /// Explain what a character is doing in a rehearsal or a recording, or why it is not doing something
    Why(rehearse::Why),
    /// Serve the mind alone, to a host or to a game, as JSON Lines or over WebSocket
    Mind(modules::Serve),
    /// Serve the body alone, as JSON Lines or over WebSocket
    Body {
        #[command(flatten)]
        alone: modules::Alone,
        #[command(flatten)]
        serving: Serving,
    },
    /// Serve the stage alone, as JSON Lines or over WebSocket
    Stage(modules::Show),
    /// Check a replacement mind, body or stage against the protocol
    Conform(modules::Conform),
    /// Print the JSON Schema of the protocol's messages
    Schema,
    /// Generate a town's houses and families, as words, JSON or a drawing
    Town(town::Options),
    #[command(flatten)]
    Authoring(authoring::Authoring),
}

/// Runs the `pathema` command. It is not a part of the library's interface.
pub fn command_line() -> ExitCode {
    let command = Arguments::parse().command;
    block_signals(&command);
    let done = match command {
        Command::Run(options) => run::run(&options.settings()),
        Command::Replay(options) => replay::replay(&options.settings()),
        Command::Exhibit(options) => options.perform(),
        Command::Rehearse(options) => pathema_host::rehearse::rehearse(&options.settings()),
        Command::Play(options) => pathema_host::interactive::play(&options.settings()),
        Command::Check { play, venue } => check::check(&play, venue.as_deref()),
        Command::Test { play, seed, seeds } => {
            check::test(&play, seed.into()..u64::from(seed) + u64::from(seeds))
        }
        Command::Aims(options) => options.perform(),
        Command::Tune(options) => options.perform(),
        Command::Why(options) => why::why(&options.settings()),
        Command::Mind(modules::Serve { alone, threads, locale, serving }) => {
            serve::mind(&alone.settings(serving), threads.into(), locale.as_deref())
        }
        Command::Body { alone, serving } => serve::body(&alone.settings(serving)),
        Command::Stage(options) => options.perform(),
        Command::Conform(options) => options.perform(),
        Command::Schema => modules::schema(),
        Command::Town(options) => town::perform(options),
        Command::Authoring(command) => authoring::perform(command),
    };
    match done {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Usage(report)) => {
            remark(report);
            return ExitCode::from(2);
        }
        Err(Failure::Run(fault)) => remark(format!("error: {fault}")),
        Err(Failure::Reported) => {}
    }
    ExitCode::FAILURE
}

/// Keeps signals from ending what they should not. Threads that are started later inherit this.
fn block_signals(command: &Command) {
    #[cfg(unix)]
    {
        use nix::sys::signal::{SIGHUP, SIGXFSZ, SigSet};
        // A child inherits what is ignored, and there is no other safe way to ask.
        let is_under_nohup = || {
            let hang_up =
                std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status();
            hang_up.is_ok_and(|status| status.success())
        };
        let outlives_its_terminal = match command {
            Command::Exhibit(_) => true,
            Command::Run(_)
            | Command::Replay(_)
            | Command::Rehearse(_)
            | Command::Test { .. }
            | Command::Tune(_)
            | Command::Why(_) => {
                !std::io::IsTerminal::is_terminal(&std::io::stdout()) && is_under_nohup()
            }
            _ => false,
        };
        // A limit on the size of files is to be a write that fails, as on a full disk.
        let blocked = [SIGXFSZ].into_iter().chain(outlives_its_terminal.then_some(SIGHUP));
        let _ = SigSet::from_iter(blocked).thread_block();
    }
    #[cfg(not(unix))]
    let _ = command;
}
