//! The ring against the wall clock: a thread for each module, and three bounded channels.

mod timekeeper;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{Builder, Scope, ScopedJoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded, select_biased};
use pathema_protocol::{Fault, Frame, Report, Script, Time};

use super::control::{MindRequest, Thread};
use super::packet::{Mail, Outlet};
use super::station::{MindStation, StageStation};
use super::{Clock, MindObserver, Played, Ring, RingInbox, StageObserver};
use crate::process::STACK_BYTES;
use timekeeper::Timekeeper;

/// How many messages a channel holds before its sender begins to merge them.
const CAPACITY: usize = 64;
/// The longest that a thread waits before it shows that it is alive, and looks whether to stop.
const POLL: Duration = Duration::from_millis(50);
/// The most story seconds to a second.
pub const GREATEST_PACE: u32 = 3600;

/// Tells every thread to stop when it is dropped, so that even a crash does.
struct Stopper<'a>(&'a AtomicBool);

impl Drop for Stopper<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Runs until `end` or the play's end, or until `stop` is set. The observers work on their modules'
/// threads. `watch` runs on this one, and must return once the ring has dropped the stage's.
pub(crate) fn run(
    ring: &mut Ring,
    end: Time,
    stop: &AtomicBool,
    RingInbox { handle, mind_requests, saves }: RingInbox,
    observer: &mut (impl MindObserver + Send),
    stage_observer: impl StageObserver + Send,
    watch: impl FnOnce() -> Result<(), Fault>,
) -> Result<Played, Fault> {
    let Ring { info, mind, body, stage, in_flight, .. } = ring;
    let (to_body, scripts) = bounded(CAPACITY);
    let (to_stage, frames) = bounded(CAPACITY);
    let (to_mind, reports) = bounded(CAPACITY);
    let clock = &*handle.clock;
    std::thread::scope(|scope| {
        let stopper = Stopper(stop);
        let mind = spawn(scope, "mind", stop, move || {
            think(mind, &reports, &mind_requests, clock, Outlet::new(to_body), observer, stop)
        })?;
        let stage = spawn(scope, "stage", stop, move || {
            show(stage, stage_observer, &frames, clock, Outlet::new(to_mind))
        })?;
        let body = spawn(scope, "body", stop, move || {
            let (station, arrived) = (body, in_flight);
            let keeper = Timekeeper { station, arrived, info, scripts, saves, saving: None, clock };
            keeper.run(Outlet::new(to_stage), end, stop)
        })?;
        let watched = watch();
        drop(stopper);
        let (timed, staged, thought) = (join(body), join(stage), join(mind));
        let around = watched.and(staged.clone().unwrap_or(Ok(())));
        Ok(Played { ring: staged.and(thought).and(timed), around })
    })
}

/// The mind's thread. A report waits for one request at most, and a request for one report.
fn think(
    station: &mut MindStation,
    reports: &Receiver<Mail<Report>>,
    mind_requests: &Receiver<MindRequest>,
    clock: &Clock,
    mut outlet: Outlet<Script>,
    observer: &mut impl MindObserver,
    stop: &AtomicBool,
) -> Result<(), Fault> {
    loop {
        clock.pulse(Thread::Mind);
        let (mail, mind_request) = select_biased! {
            recv(reports) -> mail => match mail {
                Ok(mail) => (Some(mail), mind_requests.try_recv().ok()),
                Err(_) => break,
            },
            recv(mind_requests) -> mind_request => (None, mind_request.ok()),
            default(POLL) => (None, None),
        };
        match mail {
            Some(Mail::Packet(report)) => {
                outlet.send(Mail::Packet(station.think(report, None, observer)?));
                clock.set_time(station.time);
            }
            Some(Mail::Checkpoint(mut checkpoint)) => {
                station.checkpoint(&mut checkpoint);
                outlet.send(Mail::Checkpoint(checkpoint));
            }
            None => outlet.flush(),
        }
        match mind_request {
            Some(MindRequest::Ask(question)) => station.mind.built_in().map_or((), question),
            Some(MindRequest::Edit(edit, reply)) => {
                let (script, dropped) = station.edit(&edit, observer)?;
                outlet.send(Mail::Packet(script));
                let _ = reply.send(dropped);
            }
            None => {}
        }
        if station.is_over {
            clock.set_over();
            stop.store(true, Ordering::Relaxed);
        }
    }
    outlet.close();
    Ok(())
}

/// The stage's thread. The inner result is the observer's.
fn show(
    station: &mut StageStation,
    mut stage_observer: impl StageObserver,
    frames: &Receiver<Mail<Frame>>,
    clock: &Clock,
    mut outlet: Outlet<Report>,
) -> Result<Result<(), Fault>, Fault> {
    loop {
        clock.pulse(Thread::Stage);
        match frames.recv_timeout(POLL) {
            Ok(Mail::Packet(frame)) => {
                outlet.send(Mail::Packet(station.show(frame, &mut stage_observer, None)?));
                clock.set_pace(station.stage.view().pace().min(GREATEST_PACE));
            }
            Ok(Mail::Checkpoint(mut checkpoint)) => {
                station.checkpoint(&mut checkpoint);
                outlet.send(Mail::Checkpoint(checkpoint));
            }
            Err(RecvTimeoutError::Timeout) => {
                outlet.flush();
                stage_observer.idle();
            }
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    outlet.close();
    Ok(stage_observer.finish(&station.stage))
}

/// Starts a module's thread. When that ends for any reason, the rest are told to stop.
fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    name: &str,
    stop: &'scope AtomicBool,
    work: impl FnOnce() -> Result<T, Fault> + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, Result<T, Fault>>, Fault> {
    let thread = Builder::new().name(name.into()).stack_size(STACK_BYTES);
    let spawned = thread.spawn_scoped(scope, move || {
        let _stopper = Stopper(stop);
        work()
    });
    spawned.map_err(|why| Fault::new(format!("cannot start the {name}'s thread: {why}")))
}

fn join<T>(thread: ScopedJoinHandle<'_, Result<T, Fault>>) -> Result<T, Fault> {
    let name = thread.thread().name().unwrap_or_default().to_owned();
    thread.join().unwrap_or_else(|_| Err(Fault::new(format!("the {name} has crashed"))))
}
