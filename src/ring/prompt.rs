//! The way into a live ring from outside it: its clock, and errands for the mind's thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crossbeam_channel::{Receiver, Sender, bounded};
use pathema_mind::Scriptwriter;
use pathema_protocol::{Fault, Programme, Time};

use crate::Play;

/// How many errands wait for the mind. Whoever brings another waits too.
const ERRANDS: usize = 8;
/// The allowance of a clock that is not paused.
const RUNNING: u64 = u64::MAX;

/// The host's clock. Its pace goes by none of the ring's channels.
pub(crate) struct Clock {
    /// Story seconds to a second.
    pace: AtomicU32,
    /// How many more ticks may be played.
    allowance: AtomicU64,
    /// The time of the mind's last step.
    time: AtomicU64,
    /// The time of the body's last tick, while it is held back.
    held_at: AtomicU64,
}

/// Something to be done with the mind, between two of its steps.
pub(super) type Errand = Box<dyn FnOnce(&mut Scriptwriter) -> Upshot + Send>;

/// What an errand means for the rest of the ring.
pub(super) enum Upshot {
    Nothing,
    /// The mind has another play, and may have directives to cancel.
    Reloaded,
    /// The same, and the body and the stage must open again with this.
    Restaged(Arc<Programme>),
}

/// One who can speak to a live ring, from any thread.
#[derive(Clone)]
pub(crate) struct Prompter {
    pub clock: Arc<Clock>,
    errands: Sender<Errand>,
}

/// The ring's end of that.
pub(crate) struct Prompts {
    /// Keeps the channel open, whether or not there are others.
    pub prompter: Prompter,
    pub(super) errands: Receiver<Errand>,
}

impl Clock {
    pub fn time(&self) -> Time {
        self.time.load(SeqCst)
    }

    pub(super) fn set_time(&self, time: Time) {
        self.time.store(time, SeqCst);
    }

    pub fn pace(&self) -> u32 {
        self.pace.load(SeqCst)
    }

    pub fn set_pace(&self, pace: u32) {
        self.pace.store(pace, SeqCst);
    }

    pub fn is_paused(&self) -> bool {
        self.allowance.load(SeqCst) != RUNNING
    }

    pub fn set_paused(&self, is_paused: bool) {
        self.allowance.store(if is_paused { 0 } else { RUNNING }, SeqCst);
    }

    /// Pauses once some more ticks have been played.
    pub fn step(&self, ticks: u32) {
        let more = |left| Some(u64::from(ticks) + if left == RUNNING { 0 } else { left });
        let _ = self.allowance.fetch_update(SeqCst, SeqCst, more);
    }

    /// Whether it is paused, and the last tick has gone all the way round.
    pub fn is_still(&self) -> bool {
        self.allowance.load(SeqCst) == 0 && self.held_at.load(SeqCst) == self.time()
    }

    /// Whether a tick may follow the one at a time. If so, it is counted.
    pub(super) fn allows_tick(&self, last: Time) -> bool {
        let is_allowed = self.allowance.load(SeqCst) > 0;
        self.held_at.store(if is_allowed { Time::MAX } else { last }, SeqCst);
        let less = |left: u64| if left == RUNNING { Some(left) } else { left.checked_sub(1) };
        is_allowed && self.allowance.fetch_update(SeqCst, SeqCst, less).is_ok()
    }
}

impl Prompts {
    pub fn new(start: Time) -> Self {
        let [allowance, time, held_at] = [RUNNING, start, Time::MAX].map(AtomicU64::new);
        let clock = Clock { pace: 1.into(), allowance, time, held_at };
        let (sender, errands) = bounded(ERRANDS);
        Self { prompter: Prompter { clock: clock.into(), errands: sender }, errands }
    }
}

impl Prompter {
    /// Asks something of the mind, and waits for the answer. The ring waits too, so it must be quick.
    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Scriptwriter) -> T + Send + 'static,
    ) -> Result<T, Fault> {
        self.send(|writer| (question(writer), Upshot::Nothing))
    }

    /// Has the mind go on with another play, and with `restages` the body and the stage too. Gives
    /// what it had to drop, in words.
    pub fn reload(&self, play: &Play, restages: bool) -> Result<Vec<String>, Fault> {
        let (program, sources) = (play.program.clone(), play.sources.clone());
        self.send(move |writer| {
            let dropped = writer.reload(program, sources);
            let restaged = restages.then(|| Upshot::Restaged(writer.restage().into()));
            (dropped, restaged.unwrap_or(Upshot::Reloaded))
        })?
    }

    fn send<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Scriptwriter) -> (T, Upshot) + Send + 'static,
    ) -> Result<T, Fault> {
        let (reply, replies) = bounded(1);
        let errand = move |writer: &mut Scriptwriter| {
            let (answer, upshot) = work(writer);
            let _ = reply.send(answer);
            upshot
        };
        let answer = self.errands.send(Box::new(errand)).ok().and_then(|()| replies.recv().ok());
        answer.ok_or_else(|| Fault::new("the run is over"))
    }
}
