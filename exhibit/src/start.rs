//! `pathema exhibit`: its options, and the start of its supervisor.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use pathema_host::settings::Run;
use pathema_host::{Address, Failure, STOP, check_paths, is_standard, spare};

use crate::folder::Folder;
use crate::supervisor::Supervisor;
use crate::time_zone::check_time_zone;

/// Supervises a show that keeps its states in a folder.
pub fn exhibit(folder: PathBuf, run: Run) -> Result<(), Failure> {
    let folder = Folder(folder);
    check(&run)?;
    check_time_zone().map_err(Failure::usage)?;
    let _lock = folder.occupy().map_err(Failure::usage)?;
    run.shown.trace.as_deref().map_or(Ok(()), check_trace)?;
    // A second signal does not cut the last save short: `timeout`, for one, sends two.
    let _ = ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed));
    let supervisor = Supervisor::new(&folder, run.shown.trace, chosen_port(run.control))?;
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
        ("fast", run.shown.fast, "it keeps to the wall clock"),
        ("press", !run.story.press.is_empty(), scripted),
        ("watch", !run.story.watch.is_empty(), "its visitors choose what is watched"),
        ("poses", run.shown.poses.is_some(), filmed),
        ("screenshot", run.shown.screenshot.is_some(), filmed),
        ("video", run.shown.video.is_some(), filmed),
        ("wav", run.shown.wav.is_some(), filmed),
        ("record", run.record.is_some(), filmed),
        ("save", run.save.is_some(), saved),
        ("resume", run.resume.is_some(), saved),
    ];
    if let Some((option, _, why)) = refusals.into_iter().find(|&(_, is_given, _)| is_given) {
        return Err(Failure::usage(format!("an exhibit takes no --{option}, since {why}")));
    }
    check_paths([&run.shown.trace])?;
    run.venue.iter().try_for_each(|venue| spare(venue, [&run.shown.trace]))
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
