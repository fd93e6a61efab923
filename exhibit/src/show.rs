//! The show that a supervisor starts: a live run that opens the newest state, and saves as it goes.

use std::fs;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use pathema_host::run::PreparedRun;
use pathema_host::settings::Run;
use pathema_host::{Address, Failure, Health, Showing, State, Vitals, remark, replace};
use pathema_protocol::Time;

use crate::folder::Folder;
use crate::heartbeat::Supervised;
use crate::messages::{Ending, Instructions, Task};
use crate::saved_states::{BEFORE_RESTART, SavedStates};
use crate::saver::Saver;

/// How often the control room's address is tried, and the time between tries.
const BIND_TRIES: (u32, Duration) = (5, Duration::from_millis(100));

/// What is tried in turn if the show is refused: whether the play is kept, and the venue.
const FALLBACKS: [(bool, Fallback); 5] = [
    (false, Fallback::None),
    (true, Fallback::Spare),
    (false, Fallback::Spare),
    (true, Fallback::Salvaged),
    (false, Fallback::Salvaged),
];

/// What stands in for the venue file.
#[derive(Clone, Copy, PartialEq)]
enum Fallback {
    None,
    /// The last good one.
    Spare,
    /// That, less whatever names something that an edit has taken out of the play.
    Salvaged,
}

/// Performs as the supervisor says on standard input.
pub fn perform(folder: PathBuf, mut options: Run) -> Result<(), Failure> {
    let folder = &Folder(folder);
    let (supervised, Instructions { task, length, port, .. }) = Supervised::start()?;
    options.story.length = length;
    let saved = SavedStates::open(folder);
    let ending = match task {
        Task::Trial { state, is_afresh } => {
            run_trial(options, saved.read(state), is_afresh, &supervised)
        }
        task => {
            let options = for_exhibit(options, port, &supervised.vitals);
            show(options, &task, folder, saved, &supervised)
        }
    };
    supervised.end(ending.unwrap_or_else(|failure| match failure {
        Failure::Usage(report) => Ending::Refused(report),
        Failure::Run(fault) => Ending::Failed(fault.to_string()),
        Failure::Reported => Ending::Failed("it has said why".into()),
    }));
    Ok(())
}

fn show(
    mut options: Run,
    task: &Task,
    folder: &Folder,
    saved: SavedStates,
    supervised: &Arc<Supervised>,
) -> Result<Ending, Failure> {
    let crashing = if let Task::Retreat(states) = task { Some(states) } else { None };
    let (number, state) = saved.newest(crashing)?.unzip();
    match (task, number) {
        (Task::Restart, _) if options.mind.is_some() => {
            options = from_beginning(options, state.as_ref())
        }
        (Task::Restart, _) => options.is_restart = true,
        (_, Some(number)) => supervised.send(|beat| beat.state = Some(number)),
        _ => {}
    }
    let (run, options) = prepare(options, state.as_ref(), folder, &supervised.vitals)?;
    let handle = run.handle();
    if let Some(state) = state.as_ref().filter(|_| options.is_afresh || run.has_forgotten) {
        remark(match saved.keep_copy(BEFORE_RESTART, state) {
            Ok(copy) => {
                format!("note: the play begins with no memories; they are in `{}`", copy.display())
            }
            Err(why) => {
                format!("warning: cannot keep the state from before the play began again: {why}")
            }
        });
    }
    let state = state.filter(|_| !options.is_afresh);
    if let Some(state) = &state {
        supervised.send(|beat| beat.resumes_at = Some(state.times.last()));
    }
    let saver = Saver::new(folder, saved, state, supervised.clone());
    if let Some(hours) = &run.venue.hours {
        supervised.keep_hours(hours.clone(), handle.clone())?;
    }
    supervised.attach(handle.clone(), options.shown.showing != Showing::None);
    saver.keep_saving(handle.clone())?;

    let mut last = None;
    let keep = |state| {
        last = Some(state);
        Ok(())
    };
    let performed = run.perform(&options, Some(keep));
    supervised.note_saving();
    // A ring that has failed gives no state, but its presses still count.
    saver.save(last.transpose());
    performed?;
    Ok(match supervised.dismissal() {
        Some(why) => Ending::Ended(why.into()),
        None if handle.clock.is_over() => Ending::Curtain,
        None => Ending::Finished,
    })
}

/// Plays a little with nothing but the modules, so that a failure cannot be the venue's.
fn run_trial(
    options: Run,
    state: Option<State>,
    is_afresh: bool,
    supervised: &Supervised,
) -> Result<Ending, Failure> {
    let mut options = Run { stage: None, venue: None, control: None, no_reload: true, ..options };
    (options.shown.trace, options.shown.showing) = (None, Showing::None);
    if is_afresh {
        options = from_beginning(options, state.as_ref());
    }
    let (run, options) = prepare_any(options, state.as_ref(), None, &supervised.vitals)?;
    supervised.attach(run.handle(), false);
    // It takes the last state too, since that may be what crashes.
    run.perform(&options, Some(|_| Ok(())))?;
    Ok(supervised.dismissal().map_or(Ending::Finished, |why| Ending::Ended(why.into())))
}

/// The options of a run that has the public before it, and a supervisor behind.
fn for_exhibit(mut options: Run, port: Option<u16>, vitals: &Vitals) -> Run {
    (options.shown.is_exhibit, options.shown.full_screen) =
        (true, options.shown.showing == Showing::Window);
    // The supervisor adds it to the file, so that no disk can hold up the mind.
    options.shown.trace = options.shown.trace.map(|_| "-".into());
    if let Some((Address(address), port)) = options.control.as_mut().zip(port) {
        address.set_port(port);
    }
    options.control = options.control.filter(|&address| is_free(address, vitals));
    options
}

/// A network that is down, or a port that is taken, costs the operator's page and not the show.
fn is_free(Address(address): Address, vitals: &Vitals) -> bool {
    for attempt in 1..=BIND_TRIES.0 {
        match TcpListener::bind(address) {
            Ok(_) => return true,
            Err(_) if attempt < BIND_TRIES.0 => std::thread::sleep(BIND_TRIES.1),
            Err(why) => {
                let why = format!("cannot listen on {address}: {why}; the show goes on without it");
                vitals.report("the operator's page", Health::Away(why));
            }
        }
    }
    false
}

/// The options that begin a state's story again.
fn from_beginning(mut options: Run, state: Option<&State>) -> Run {
    let saved: Option<(u64, Time)> = state.map(|state| (state.info.seed, state.info.start));
    options.story.seed = options.story.seed.or(saved.map(|(seed, _)| seed));
    options.story.start = options.story.start.or(saved.map(|(_, start)| start));
    Run { is_afresh: true, ..options }
}

/// Prepares the show, and keeps a copy of its venue file against the day that the file is spoilt.
fn prepare(
    options: Run,
    state: Option<&State>,
    folder: &Folder,
    vitals: &Arc<Vitals>,
) -> Result<(PreparedRun, Run), Failure> {
    let copy = folder.venue();
    let spare = options.venue.as_ref().map(|_| copy.clone()).filter(|copy| copy.is_file());
    let (run, options) = prepare_any(options, state, spare, vitals)?;
    if let Some(Ok(venue)) = options.venue.as_ref().map(fs::read)
        && fs::read(&copy).ok().as_ref() != Some(&venue)
    {
        // A disk that will not take it is reported by the first save.
        let _ = replace(&copy, &venue);
    }
    Ok((run, options))
}

/// Prepares the show as it was asked for. If that is refused, an exhibit that has run before goes
/// on with its state's play, a spare venue file, or both. Gives the options that were taken.
fn prepare_any(
    options: Run,
    state: Option<&State>,
    spare_venue: Option<PathBuf>,
    vitals: &Arc<Vitals>,
) -> Result<(PreparedRun, Run), Failure> {
    let prepare = |options: &Run| PreparedRun::prepare(options, state.cloned(), vitals.clone());
    let mut reports = match prepare(&options) {
        Err(Failure::Usage(report)) if state.is_some() => vec![report],
        prepared => return Ok((prepared?, options)),
    };
    for (keeps_play, venue) in FALLBACKS {
        let mut other = options.clone();
        if !keeps_play && other.story.play.take().is_none() {
            continue;
        } else if venue != Fallback::None {
            let Some(spare) = spare_venue.clone() else { continue };
            other.venue = Some(spare);
            other.salvages_venue = venue == Fallback::Salvaged;
        }
        match prepare(&other) {
            Err(Failure::Usage(report)) if reports.contains(&report) => {}
            Err(Failure::Usage(report)) => reports.push(report),
            prepared => {
                let run = prepared?;
                reports.iter().for_each(remark);
                report_fallbacks(keeps_play, venue, vitals);
                return Ok((run, other));
            }
        }
    }
    Err(Failure::Usage(reports.swap_remove(0)))
}

fn report_fallbacks(keeps_play: bool, venue: Fallback, vitals: &Vitals) {
    let report = |what, fallback| {
        let why =
            format!("it cannot be used, so the show goes on with {fallback}; mend it and restart");
        vitals.report(what, Health::Ailing(why));
    };
    if !keeps_play {
        report("the play", "the saved state's");
    }
    match venue {
        Fallback::None => {}
        Fallback::Spare => report("the venue file", "the last good one"),
        Fallback::Salvaged => {
            report("the venue file", "as much of the last good one as fits the play")
        }
    }
}
