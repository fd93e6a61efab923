//! The ring against the wall clock: a thread for each module, and three bounded channels.
#![expect(clippy::disallowed_methods, reason = "the host owns the clock")]

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::{Builder, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, TrySendError, bounded};
use pathema_protocol::{Fault, Frame, Message, Module, Report, Script, Time};

use super::{AnyBody, DELAY, Ring, Stagehand, story_of};
use crate::STACK_BYTES;

/// How many messages a channel holds before its sender begins to merge them.
const CAPACITY: usize = 64;
/// If the body falls further behind than this, as when the machine has slept, the time is let go.
const GREATEST_LAG: Duration = Duration::from_secs(2);
/// The most story seconds to a second.
pub(crate) const GREATEST_PACE: u32 = 3600;

/// The end of a channel that never waits.
struct Outlet<M> {
    sender: Sender<M>,
    /// What there was no room for.
    held: Option<M>,
}

impl<M: Message> Outlet<M> {
    fn new(sender: Sender<M>) -> Self {
        Self { sender, held: None }
    }

    /// Says whether anyone is still listening.
    fn send(&mut self, mut message: M) -> bool {
        if let Some(mut earlier) = self.held.take() {
            earlier.merge(message);
            message = earlier;
        }
        match self.sender.try_send(message) {
            Err(TrySendError::Full(message)) => self.held = Some(message),
            Err(TrySendError::Disconnected(_)) => return false,
            Ok(()) => {}
        }
        true
    }

    /// At the end of the run it can wait, so that nothing is lost.
    fn close(self) {
        self.held.into_iter().for_each(|message| drop(self.sender.send(message)));
    }
}

/// Runs until `end` or the curtain, or until `stop` is set. `tell` is given the story on the mind's
/// thread, and `watch` runs on this one, and must return once the ring has dropped its stagehand.
///
/// Gives the number of ticks in which the mind was late.
pub(crate) fn run<Hand: Stagehand>(
    ring: Ring,
    end: Time,
    stop: &AtomicBool,
    mut tell: impl FnMut(Script) -> Result<(), Fault> + Send,
    hire: impl FnOnce() -> Result<Hand, Fault> + Send,
    watch: impl FnOnce() -> Result<(), Fault>,
) -> Result<u64, Fault> {
    let Ring { mut mind, body, mut stage, tick, time, .. } = ring;
    let (to_body, scripts) = bounded::<Script>(CAPACITY);
    let (to_stage, frames) = bounded::<Frame>(CAPACITY);
    let (to_mind, reports) = bounded::<Report>(CAPACITY);
    let (is_ready, ready) = bounded::<()>(0);
    // The clock is the host's, so its pace goes by none of the ring's channels.
    let pace = &AtomicU32::new(1);
    std::thread::scope(|scope| {
        let mind = spawn(scope, "mind", stop, move || {
            let mut outlet = Outlet::new(to_body);
            for report in reports {
                let mut script = mind.step(report.time, report)?;
                let story = story_of(&mut script);
                let is_over = story.curtain;
                outlet.send(script);
                tell(story)?;
                if is_over {
                    stop.store(true, Ordering::Relaxed);
                    break;
                }
            }
            Ok(())
        })?;
        let stage = spawn(scope, "stage", stop, move || {
            let (mut hand, mut outlet) = (hire()?, Outlet::new(to_mind));
            drop(is_ready);
            for frame in frames {
                hand.before(&mut stage, &frame)?;
                outlet.send(stage.step(frame.time, frame)?);
                pace.store(stage.view().pace().min(GREATEST_PACE), Ordering::Relaxed);
                hand.after(&stage)?;
            }
            outlet.close();
            hand.finish(&stage)
        })?;
        let body = spawn(scope, "body", stop, move || {
            // The clock starts once the stage is set, which may take a while.
            let _ = ready.recv();
            keep_time(body, time..end, tick, pace, &scripts, Outlet::new(to_stage), stop)
        })?;
        let watched = watch();
        stop.store(true, Ordering::Relaxed);
        let (late, staged, thought) = (join(body), join(stage), join(mind));
        watched.and(staged).and(thought).and(late)
    })
}

/// The body's thread, which is the one that keeps to the clock.
fn keep_time(
    mut body: AnyBody,
    Range { start: mut time, end }: Range<Time>,
    tick: Time,
    pace: &AtomicU32,
    scripts: &Receiver<Script>,
    mut outlet: Outlet<Frame>,
    stop: &AtomicBool,
) -> Result<u64, Fault> {
    let (period, mut due, mut late) = (Duration::from_millis(tick), Instant::now(), 0);
    // The times of the last ticks, oldest first.
    let mut played = [None; DELAY as usize];
    while time < end && !stop.load(Ordering::Relaxed) {
        let (mut script, mut speed) = (Script::default(), pace.load(Ordering::Relaxed));
        if let Some(awaited) = played[0] {
            // Even when it is catching up, the body gives the mind half a tick.
            let deadline = due.max(Instant::now() + period / 2);
            loop {
                match scripts.recv_deadline(deadline) {
                    Ok(next) => script.merge(next),
                    // The story does not race on from a mind that cannot keep up with it.
                    Err(RecvTimeoutError::Timeout) => break (late, speed) = (late + 1, 1),
                    Err(RecvTimeoutError::Disconnected) => return Ok(late),
                }
                if script.time >= awaited {
                    break;
                }
            }
        }
        while let Some(left) =
            due.checked_duration_since(Instant::now()).filter(|_| !stop.load(Ordering::Relaxed))
        {
            std::thread::sleep(left.min(Duration::from_millis(50)));
        }
        due = if due.elapsed() > GREATEST_LAG { Instant::now() } else { due } + period;
        if !outlet.send(body.step(time, script)?) {
            break;
        }
        played.rotate_left(1);
        played[DELAY as usize - 1] = Some(time);
        // A long step stops at the run's last tick, so that none of the story is left out.
        time += tick * Time::from(speed).min((end - time - 1) / tick).max(1);
    }
    outlet.close();
    Ok(late)
}

/// Starts a module's thread. When that ends for any reason, the rest are told to stop.
fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    name: &str,
    stop: &'scope AtomicBool,
    work: impl FnOnce() -> Result<T, Fault> + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, Result<T, Fault>>, Fault> {
    let thread = Builder::new().name(name.into()).stack_size(STACK_BYTES);
    let spawned = thread
        .spawn_scoped(scope, move || work().inspect_err(|_| stop.store(true, Ordering::Relaxed)));
    spawned.map_err(|why| Fault::new(format!("cannot start the {name}'s thread: {why}")))
}

fn join<T>(thread: ScopedJoinHandle<'_, Result<T, Fault>>) -> Result<T, Fault> {
    let name = thread.thread().name().unwrap_or_default().to_owned();
    thread.join().unwrap_or_else(|_| Err(Fault::new(format!("the {name} has crashed"))))
}

#[cfg(test)]
mod tests {
    use pathema_protocol::News;

    use super::*;

    #[test]
    fn a_full_channel_merges_messages_and_loses_no_outcome() {
        let (sender, receiver) = bounded(1);
        let mut outlet = Outlet::new(sender);
        for id in 0..4 {
            assert!(outlet.send(Report {
                time: id,
                news: vec![News::Done { id }],
                ..Report::default()
            }));
        }
        assert_eq!(receiver.recv().unwrap().time, 0);
        outlet.close();
        let merged = receiver.recv().unwrap();
        assert_eq!((merged.time, merged.news), (3, [1, 2, 3].map(|id| News::Done { id }).to_vec()));
    }
}
