//! The way into a live ring from outside it: its clock, requests for the mind, and saves.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use pathema_mind::hosting::MindModule;
use pathema_protocol::{Fault, Time};

use crate::store::State;
use crate::tick::Edit;

/// The allowance of a clock that is not paused.
const RUNNING: u64 = u64::MAX;

/// The host's clock. Its pace goes by none of the ring's channels.
pub struct Clock {
    /// Story seconds to a second.
    pace: AtomicU32,
    /// The pace that is really kept if that one cannot be, and otherwise 0.
    reached: AtomicU32,
    /// How many more ticks may be played.
    allowance: AtomicU64,
    /// The time of the mind's last step.
    time: AtomicU64,
    /// The time of the body's last tick, while it is held back.
    held_at: AtomicU64,
    /// By [`Thread`].
    pulses: [AtomicU64; 3],
    is_over: AtomicBool,
}

/// One of a live ring's three threads.
pub(super) enum Thread {
    Mind,
    Body,
    Stage,
}

/// Something to be done with the mind, between two of its steps.
pub(super) enum MindRequest {
    Ask(Box<dyn FnOnce(&mut MindModule) + Send>),
    /// With where to say what was dropped.
    Edit(Edit, Sender<Vec<String>>),
}

/// Where to send the ring's state.
pub(super) type SaveRequest = Sender<Result<State, Fault>>;

/// The way to speak to a live ring, from any thread.
#[derive(Clone)]
pub struct RingHandle {
    /// Its pace and its time.
    pub clock: Arc<Clock>,
    mind_requests: Sender<MindRequest>,
    saves: Sender<SaveRequest>,
}

/// The ring's end of that.
pub(crate) struct RingInbox {
    /// Keeps the channels open, whether or not there are others.
    pub handle: RingHandle,
    pub(super) mind_requests: Receiver<MindRequest>,
    pub(super) saves: Receiver<SaveRequest>,
}

impl Clock {
    pub fn time(&self) -> Time {
        self.time.load(SeqCst)
    }

    pub(super) fn set_time(&self, time: Time) {
        self.time.store(time, SeqCst);
    }

    /// A count for each of the mind, the body and the stage, which grows while its thread lives.
    pub fn pulses(&self) -> [u64; 3] {
        self.pulses.each_ref().map(|pulse| pulse.load(SeqCst))
    }

    pub(super) fn pulse(&self, thread: Thread) {
        self.pulses[thread as usize].fetch_add(1, SeqCst);
    }

    /// Whether the play has come to its end.
    pub fn is_over(&self) -> bool {
        self.is_over.load(SeqCst)
    }

    pub(super) fn set_over(&self) {
        self.is_over.store(true, SeqCst);
    }

    pub fn pace(&self) -> u32 {
        self.pace.load(SeqCst)
    }

    pub fn set_pace(&self, pace: u32) {
        self.pace.store(pace, SeqCst);
    }

    /// The pace that is really kept, if the one that was asked for cannot be.
    pub fn reached(&self) -> Option<u32> {
        Some(self.reached.load(SeqCst)).filter(|&reached| reached > 0)
    }

    pub(super) fn set_reached(&self, reached: Option<u32>) {
        self.reached.store(reached.unwrap_or(0), SeqCst);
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

impl RingInbox {
    /// Takes one request for a mind that is in a game, and in no ring.
    pub fn serve_game(&self, mind: &mut pathema_mind::Mind) {
        self.handle.clock.set_time(mind.time());
        match self.mind_requests.try_recv() {
            Ok(MindRequest::Ask(question)) => question(mind.module()),
            Ok(MindRequest::Edit(edit, reply)) if mind.reload(&edit.play).is_ok() => {
                _ = reply.send(mind.dropped().to_vec())
            }
            _ => {}
        }
    }

    pub fn new(start: Time) -> Self {
        let clock = Arc::new(Clock {
            pace: 1.into(),
            reached: 0.into(),
            allowance: RUNNING.into(),
            time: start.into(),
            held_at: Time::MAX.into(),
            pulses: Default::default(),
            is_over: false.into(),
        });
        // Each who asks waits for the reply, so these stay short. A bounded channel would keep its
        // requests when the ring has gone, and so keep those who made them waiting for ever.
        let (to_mind, mind_requests) = unbounded();
        let (to_body, saves) = unbounded();
        Self {
            handle: RingHandle { clock, mind_requests: to_mind, saves: to_body },
            mind_requests,
            saves,
        }
    }
}

impl RingHandle {
    /// Asks something of the mind, and waits for the answer. The ring waits too, so it must be quick.
    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut MindModule) -> T + Send + 'static,
    ) -> Result<T, Fault> {
        let mind_request = |reply: Sender<T>| {
            MindRequest::Ask(Box::new(move |built_in| _ = reply.send(question(built_in))))
        };
        exchange(&self.mind_requests, mind_request)
    }

    /// Has the ring go on with another play. Gives what the mind had to drop, in words.
    pub(crate) fn edit(&self, edit: Edit) -> Result<Vec<String>, Fault> {
        exchange(&self.mind_requests, |reply| MindRequest::Edit(edit, reply))
    }

    /// The ring's whole state, once a checkpoint has gone round. The show does not wait for it.
    pub fn save(&self) -> Result<State, Fault> {
        exchange(&self.saves, |reply| reply)?
    }
}

/// Sends the ring a request, and waits for its reply.
fn exchange<Request, Reply>(
    channel: &Sender<Request>,
    request: impl FnOnce(Sender<Reply>) -> Request,
) -> Result<Reply, Fault> {
    let (reply, replies) = bounded(1);
    let answer = channel.send(request(reply)).ok().and_then(|()| replies.recv().ok());
    answer.ok_or_else(|| Fault::new("the run is over"))
}
