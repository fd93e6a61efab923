//! `pathema exhibit`: its options, and the start of its supervisor.

mod performance;

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use clap::{Arg, Args};

use super::arguments::Run;
use super::output::{check_paths, is_standard, spare};
use super::{Failure, STOP};
use crate::exhibit::{Folder, Supervisor, check_time_zone};
use crate::link::Address;

/// The options of `run` that are not in the help: those that are refused, and one that is always on.
const HIDDEN: [&str; 11] = [
    "fast",
    "press",
    "watch",
    "poses",
    "screenshot",
    "video",
    "wav",
    "record",
    "save",
    "resume",
    "full_screen",
];

#[derive(Args)]
#[command(mut_args(fit))]
pub(super) struct Exhibit {
    /// The folder for the saved states, the log and the count of presses; it is made if need be
    #[arg(long, value_name = "DIR")]
    state: PathBuf,
    /// Whether this process is the show, which only the supervisor starts.
    #[arg(long, hide = true)]
    supervised: bool,
    #[command(flatten)]
    run: Run,
}

/// Makes the help of one of `run`'s options true of an exhibit.
fn fit(option: Arg) -> Arg {
    match option.get_id().as_str() {
        "play" => option.help(format!(
            "{} [default: the saved state's, or dolphins]",
            super::arguments::PLAY_HELP
        )),
        "seed" => option.help("The seed of a story that has no saved state [default: 0]"),
        "start" => option.help("The story time to open at, with no saved state [default: 0s]"),
        "length" => option.help("Stop after so much story time, such as 10min or 2h"),
        "trace" => option.help("Add the story to a file, as JSON Lines (- is standard output)"),
        "control" => {
            option.help("Serve the operator's page and the control room at a port or HOST:PORT")
        }
        name if HIDDEN.contains(&name) => option.hide(true),
        _ => option,
    }
}

pub(super) fn exhibit(Exhibit { state, supervised, run }: Exhibit) -> Result<(), Failure> {
    let folder = Folder(state);
    if supervised {
        return performance::perform(&folder, run);
    }
    check(&run)?;
    check_time_zone().map_err(Failure::usage)?;
    let _lock = folder.occupy().map_err(Failure::usage)?;
    run.story.trace.as_deref().map_or(Ok(()), check_trace)?;
    // A second signal does not cut the last save short: `timeout`, for one, sends two.
    let _ = ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed));
    let supervisor = Supervisor::new(&folder, run.story.trace, chosen_port(run.control), &STOP)?;
    supervisor.run(run.story.length).map_err(Failure::Usage)
}

/// Refuses the options of `run` that make no sense for months on end.
fn check(run: &Run) -> Result<(), Failure> {
    let (scripted, filmed) = (
        "it has visitors; --visitors RATE stands in for them",
        "it may never end; give a saved state to `pathema run --resume`",
    );
    let saved = "it saves to its --state folder, and carries on from there";
    let refusals = [
        ("fast", run.story.fast, "it keeps to the wall clock"),
        ("press", !run.story.press.is_empty(), scripted),
        ("watch", !run.story.watch.is_empty(), "its visitors choose what is watched"),
        ("poses", run.takes.poses.is_some(), filmed),
        ("screenshot", run.viewing.screenshot.is_some(), filmed),
        ("video", run.takes.video.is_some(), filmed),
        ("wav", run.takes.wav.is_some(), filmed),
        ("record", run.record.is_some(), filmed),
        ("save", run.save.is_some(), saved),
        ("resume", run.resume.is_some(), saved),
    ];
    if let Some((option, _, why)) = refusals.into_iter().find(|&(_, is_given, _)| is_given) {
        return Err(Failure::usage(format!("an exhibit takes no --{option}, since {why}")));
    }
    check_paths([&run.story.trace])?;
    run.venue.iter().try_for_each(|venue| spare(venue, [&run.story.trace]))
}

/// Refuses a trace that could never be written. A full disk is no reason to.
fn check_trace(path: &Path) -> Result<(), Failure> {
    let has_folder =
        std::path::absolute(path).is_ok_and(|it| it.parent().is_some_and(Path::is_dir));
    if is_standard(path) || (has_folder && !path.is_dir()) {
        return Ok(());
    }
    Err(Failure::usage(format!(
        "--trace: `{}` is not a file in a folder that exists",
        path.display()
    )))
}

/// If the system is to choose the control room's port, it does so once, so that an open page finds
/// the show again after a restart.
fn chosen_port(control: Option<Address>) -> Option<u16> {
    let Address(address) = control.filter(|Address(address)| address.port() == 0)?;
    Some(TcpListener::bind(address).ok()?.local_addr().ok()?.port())
}
