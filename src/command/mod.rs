//! The command line.

mod agenda;
pub(crate) mod arguments;
mod audience;
mod authoring;
mod check;
mod conform;
mod crew;
mod exhibit;
mod linking;
mod output;
mod rehearse;
mod replay;
mod report;
mod run;
mod serve;
mod show;
mod story;
mod theatre;
mod town;
#[cfg(feature = "graphics")]
mod video;
mod viewing;
mod visitors;
mod why;

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Parser;
use pathema_protocol::Fault;

use crate::store::Unreadable;
use crate::{Error, Play};
use arguments::{Arguments, Command};
use output::remark;

/// Set by Ctrl-C, a closed pipe or a closed window. Whatever is running then ends cleanly.
static STOP: AtomicBool = AtomicBool::new(false);

fn is_stopped() -> bool {
    STOP.load(Ordering::Relaxed)
}

/// Why a command did not succeed.
enum Failure {
    /// The play or the command is wrong, and this says how.
    Usage(String),
    /// The run could not go on.
    Run(Fault),
    /// A test failed, and that has been reported.
    Reported,
}

impl Failure {
    fn usage(cause: impl std::fmt::Display) -> Self {
        Self::Usage(format!("error: {cause}"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Usage(error.to_string())
    }
}

impl From<Unreadable> for Failure {
    fn from(why: Unreadable) -> Self {
        Self::usage(why)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Run(fault)
    }
}

/// Runs the `pathema` command. It is not a part of the library's interface.
pub fn command_line() -> ExitCode {
    let command = Arguments::parse().command;
    block_signals(&command);
    let done = match command {
        Command::Run(options) => run::run(&options),
        Command::Replay(options) => replay::replay(&options),
        Command::Exhibit(options) => exhibit::exhibit(*options),
        Command::Rehearse(options) => rehearse::rehearse(&options),
        Command::Check { play, venue } => check::check(&play, venue.as_deref()),
        Command::Test { play } => check::test(&play),
        Command::Why(options) => why::why(&options),
        Command::Mind(options) => serve::mind(&options),
        Command::Body { alone, serving } => serve::body(&alone, &serving),
        Command::Stage(options) => show::stage(&options),
        Command::Conform(options) => conform::conform(&options),
        Command::Schema => serve::schema(),
        Command::Town(command) => town::perform(command),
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
            | Command::Why(_) => !std::io::stdout().is_terminal() && is_under_nohup(),
            _ => false,
        };
        // A limit on the size of files is to be a write that fails, as on a full disk.
        let blocked = [SIGXFSZ].into_iter().chain(outlives_its_terminal.then_some(SIGHUP));
        let _ = SigSet::from_iter(blocked).thread_block();
    }
    #[cfg(not(unix))]
    let _ = command;
}

/// From here on, Ctrl-C asks for a clean end. A second one does not wait for it.
fn stop_on_interrupt() {
    // Without a handler Ctrl-C still ends the program, only less tidily.
    let _ = ctrlc::set_handler(|| {
        static INTERRUPTED: AtomicBool = AtomicBool::new(false);
        STOP.store(true, Ordering::Relaxed);
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
}

fn has_colour() -> bool {
    std::io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Loads a play, and shows its warnings.
fn load(path: &Path) -> Result<Play, Failure> {
    Ok(Play::read(path, has_colour()).inspect(Play::warn)?)
}
