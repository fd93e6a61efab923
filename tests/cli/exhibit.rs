//! `pathema exhibit`, as the technician who installs it and walks away meets it.

mod reporting;
mod states;
mod supervision;

use std::fs;
use std::process::{Command, Stdio};

use crate::harness::{Folder, Process, eventually, signal};

/// How every exhibit here is started, in a folder made by `hall`.
const EXHIBIT: &str = "exhibit . --state state --stage none --body stand-in";

/// A folder with a small play, and a mind that can be made to misbehave.
fn hall() -> Folder {
    let folder = Folder::with_play(&crate::saving::keeper());
    folder.write("mind.py", include_str!("exhibit/mind.py"));
    folder
}

/// The exhibit's command with some more options.
fn exhibit(folder: &Folder, options: &str) -> Command {
    folder.command(&format!("{EXHIBIT} {options}"))
}

/// The same, with mind.py for its mind.
fn with_mind(folder: &Folder, habit: &str, options: &str) -> Command {
    let mut command = exhibit(folder, options);
    command.arg("--mind").arg(format!("exec:python3 mind.py {habit}"));
    command
}

fn start(command: &mut Command) -> Process {
    Process::start(command.stderr(Stdio::null()))
}

fn log(folder: &Folder) -> String {
    folder.so_far("state/log/exhibit.log")
}

/// Waits until the log has had a phrase so often, and gives the rest of that line.
#[track_caller]
fn logged(folder: &Folder, phrase: &str, times: usize) -> String {
    eventually(&format!("the log says `{phrase}` {times} times"), || {
        Some(log(folder).split(phrase).nth(times)?.split_once('\n')?.0.to_owned())
    })
}

/// Waits for the first, second or a later show to be on. Gives its pid, and the story time and the
/// state that it began from.
#[track_caller]
fn show(folder: &Folder, nth: usize) -> (String, f64, String) {
    let origin = logged(folder, "the show is on: story time ", nth);
    let (time, state) = origin.split_once(" s, from ").unwrap();
    (logged(folder, "the show has started: pid ", nth), time.parse().unwrap(), state.into())
}

/// The names in a folder within the state folder, in order, less their zeros and extensions.
fn listed(folder: &Folder, within: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path("state").join(within)).into_iter().flatten();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    let short = |name: &String| {
        let (reason, number) = name.strip_suffix(".state").unwrap().split_at(name.len() - 18);
        format!("{reason}{}", number.trim_start_matches('0'))
    };
    names.iter().map(short).collect()
}

/// Stops an exhibit as systemd does, which must be a success.
#[track_caller]
fn stop(mut exhibit: Process) {
    signal("TERM", exhibit.0.id());
    assert_eq!(exhibit.exit_code(), Some(0));
}
