//! `pathema replay`.

mod replayer;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pathema_protocol::{Fault, Time};

use crate::failure::Failure;
use crate::output::{check_paths, spare};
use crate::present::{Outputs, StageHooks};
use crate::ring::{Ring, StageObserver};
use crate::settings::Presentation;
use crate::venue::Venue;
pub(crate) use replayer::Replayer;

/// A recording, and how it is to be performed.
pub struct Replay {
    /// What `run --record` wrote.
    pub recording: PathBuf,
    /// How much story time to play, if not all.
    pub length: Option<Time>,
    /// How many threads think.
    pub threads: usize,
    /// Without a size, it has the recording's.
    pub shown: Presentation,
}

/// Performs a recording again.
pub fn replay(Replay { recording, length, threads, shown }: &Replay) -> Result<(), Failure> {
    check_paths(shown.files())?;
    spare(recording, shown.files())?;
    let mut replayer = Replayer::open(recording, shown.trace.is_some(), *threads)?;
    let (ring, venue) = (&replayer.ring, Venue::usual());
    let shown = Presentation { size: shown.size.or(Some(ring.info().size)), ..shown.clone() };
    shown.check()?;
    super::stop_on_interrupt();
    let (mut outputs, mut mind_hooks) =
        Outputs::open(&shown, ring.programme_now(), &venue, &Arc::default())?;
    mind_hooks.begin_with(&replayer.prologue)?;
    let end = length.map_or(Time::MAX, |length| ring.time() + length);
    let hooks = outputs.hooks(ring.info().start)?;
    let mut play = |mut hooks: StageHooks, after: &mut dyn FnMut(&Ring) -> Result<(), Fault>| {
        let played = replayer.play(end, &mut hooks, &mut mind_hooks, after);
        hooks.finish(replayer.ring.stage())?;
        played
    };
    let mut due = Instant::now();
    let mut keep_time = |ring: &Ring| {
        due = Instant::now().max(due + Duration::from_millis(ring.programme().tick));
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        Ok(())
    };
    let played = match shown.fast {
        true => play(hooks, &mut |ring| outputs.draw_if_due(ring.stage().view())),
        false => outputs.draw_beside(hooks, |hooks| play(hooks, &mut keep_time)),
    };
    if !mind_hooks.has_begun && played.is_err() {
        return played;
    }
    let written = mind_hooks.finish(true);
    // What came before any damage is worth having.
    let filmed = outputs.finish(replayer.ring.stage().view());
    played?;
    written.and(filmed)?;
    if replayer.has_strayed { Err(Failure::Reported) } else { Ok(()) }
}
