//! `pathema replay`.
#![expect(clippy::disallowed_methods, reason = "the host owns the clock")]

mod replayer;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use clap::{Args, Parser};
use pathema_protocol::{Fault, Time};

use super::agenda::Agenda;
use super::arguments::{Run, Showing, duration};
use super::crew::Call;
use super::linking::Choice;
use super::output::{check_paths, spare};
use super::theatre::{Chronicle, Theatre, check_pictures, from_now};
use super::viewing::{Takes, Viewing};
use super::{Failure, STOP};
use crate::STACK_BYTES;
use crate::ring::Stagehand;
use crate::venue::Venue;
pub(super) use replayer::Replayer;

#[derive(Args)]
#[command(mut_arg("size", |size| size.help("The picture's width and height [default: as recorded]")))]
pub(super) struct Replay {
    /// What `run --record` wrote
    #[arg(value_name = "FILE")]
    recording: PathBuf,
    /// Where the pictures go [default: a window, unless there are files to write]
    #[arg(long, value_name = "STAGE")]
    stage: Option<Showing>,
    /// How much story time to play [default: all]
    #[arg(long = "for", value_name = "TIME", value_parser = duration)]
    length: Option<Time>,
    /// Do not keep to the wall clock (with no window, it never does)
    #[arg(long)]
    fast: bool,
    /// Threads for thinking; never changes a result
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Write the story as JSON Lines (- is standard output)
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    takes: Takes,
    #[command(flatten)]
    viewing: Viewing,
}

pub(super) fn replay(options: &Replay) -> Result<(), Failure> {
    check_paths(options.outputs())?;
    spare(&options.recording, options.outputs())?;
    let mut replayer =
        Replayer::open(&options.recording, options.trace.is_some(), options.threads.into())?;
    let run = options.as_run(replayer.ring.bill().size);
    check_pictures(&run)?;
    super::stop_on_interrupt();
    let (mut theatre, call, mut chronicle) = Theatre::open(
        &run,
        &replayer.ring,
        Agenda::default(),
        None,
        &Venue::usual(),
        &Arc::default(),
    )?;
    chronicle.begin_with(&replayer.prologue)?;
    let end = options.length.map_or(Time::MAX, |length| replayer.ring.time() + length);
    let played = match run.story.fast {
        true => fast(&mut replayer, end, &mut theatre, call, &mut chronicle),
        false => paced(&mut replayer, end, &mut theatre, call, &mut chronicle),
    };
    if !chronicle.has_begun && played.is_err() {
        return played;
    }
    let written = chronicle.finish(true);
    // What came before any damage is worth having.
    let filmed = theatre.finish(replayer.ring.stage().view());
    played?;
    written.and(filmed)?;
    if replayer.has_strayed { Err(Failure::Reported) } else { Ok(()) }
}

/// On this thread, as fast as it goes.
fn fast(
    replayer: &mut Replayer,
    end: Time,
    theatre: &mut Theatre,
    call: Call,
    chronicle: &mut Chronicle,
) -> Result<(), Failure> {
    let mut crew = call.hire(&from_now(&replayer.ring))?;
    let played =
        replayer.play(end, &mut crew, chronicle, |ring| theatre.glance(ring.stage().view()));
    crew.finish(replayer.ring.stage())?;
    played
}

/// On another thread, a tick at a time as the run was, while this one draws.
fn paced(
    replayer: &mut Replayer,
    end: Time,
    theatre: &mut Theatre,
    mut call: Call,
    chronicle: &mut Chronicle,
) -> Result<(), Failure> {
    let watch = theatre.watcher(&mut call);
    let play = || {
        let mut crew = call.hire(&from_now(&replayer.ring))?;
        let mut due = Instant::now();
        let played = replayer.play(end, &mut crew, chronicle, |ring| {
            due = Instant::now().max(due + Duration::from_millis(ring.programme().tick));
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            Ok(())
        });
        crew.finish(replayer.ring.stage())?;
        played
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, play);
        let thread = thread.map_err(|why| Fault::new(format!("cannot start a thread: {why}")))?;
        let watched = watch();
        STOP.fetch_or(watched.is_err(), Ordering::Relaxed);
        thread.join().map_err(|_| Fault::new("the replay has crashed"))??;
        Ok(watched?)
    })
}

impl Replay {
    fn outputs(&self) -> [&Option<PathBuf>; 5] {
        [
            &self.trace,
            &self.takes.poses,
            &self.viewing.screenshot,
            &self.takes.video,
            &self.takes.wav,
        ]
    }

    /// The options of a run that would draw and write the same.
    fn as_run(&self, recorded: (u32, u32)) -> Run {
        let mut run = Run {
            takes: self.takes.clone(),
            viewing: Viewing { size: self.viewing.size.or(Some(recorded)), ..self.viewing.clone() },
            ..Run::parse_from(["run"])
        };
        let showing = match self.stage {
            Some(showing) => showing,
            None if run.wants_pictures() => Showing::Offscreen,
            None if self.outputs().iter().any(|path| path.is_some()) => Showing::None,
            None => Showing::Window,
        };
        run.stage = Choice::BuiltIn(showing);
        run.story.trace = self.trace.clone();
        run.story.fast = self.fast || showing != Showing::Window;
        run
    }
}
