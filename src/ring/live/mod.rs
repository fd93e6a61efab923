//! The ring against the wall clock: a thread for each module, and three bounded channels.

mod timekeeper;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{Builder, Scope, ScopedJoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded, select_biased};
use pathema_protocol::{Fault, Frame, Report, Script, Time};

use super::packet::{Mail, Outlet};
use super::prompt::{Clock, Errand, Thread};
use super::station::{MindStation, StageStation};
use super::{Chronicler, Played, Prompts, Ring, Stagehand};
use crate::STACK_BYTES;
use timekeeper::Timekeeper;

/// How many messages a channel holds before its sender begins to merge them.
const CAPACITY: usize = 64;
/// The longest that a thread waits before it shows that it is alive, and looks whether to stop.
const GLANCE: Duration = Duration::from_millis(50);
/// The most story seconds to a second.
pub(crate) const GREATEST_PACE: u32 = 3600;

/// Tells every thread to stop when it is dropped, so that even a crash does.
struct Stopper<'a>(&'a AtomicBool);

impl Drop for Stopper<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Runs until `end` or the curtain, or until `stop` is set. The chronicler works on the mind's
/// thread. `watch` runs on this one, and must return once the ring has dropped its stagehand.
pub(crate) fn run<Hand: Stagehand>(
    ring: &mut Ring,
    end: Time,
    stop: &AtomicBool,
    Prompts { prompter, errands, saves }: Prompts,
    chronicler: &mut (impl Chronicler + Send),
    hire: impl FnOnce() -> Result<Hand, Fault> + Send,
    watch: impl FnOnce() -> Result<(), Fault>,
) -> Result<Played, Fault> {
    let Ring { bill, mind, body, stage, in_flight, .. } = ring;
    let (to_body, scripts) = bounded(CAPACITY);
    let (to_stage, frames) = bounded(CAPACITY);
    let (to_mind, reports) = bounded(CAPACITY);
    let (is_ready, ready) = bounded::<()>(0);
    let clock = &*prompter.clock;
    std::thread::scope(|scope| {
        let stopper = Stopper(stop);
        let mind = spawn(scope, "mind", stop, move || {
            think(mind, &reports, &errands, clock, Outlet::new(to_body), chronicler, stop)
        })?;
        let stage = spawn(scope, "stage", stop, move || {
            let hand = hire()?;
            drop(is_ready);
            show(stage, hand, &frames, clock, Outlet::new(to_mind))
        })?;
        let body = spawn(scope, "body", stop, move || {
            // The clock starts once the stage is set, which may take a while.
            let _ = ready.recv();
            let outlet = Outlet::new(to_stage);
            Timekeeper::new(body, in_flight, bill, scripts, saves, clock).run(outlet, end, stop)
        })?;
        let watched = watch();
        drop(stopper);
        let (timed, staged, thought) = (join(body), join(stage), join(mind));
        let around = watched.and(staged.clone().unwrap_or(Ok(())));
        Ok(Played { ring: staged.and(thought).and(timed), around })
    })
}

/// The mind's thread. A report waits for one errand at most, and an errand for one report.
fn think(
    station: &mut MindStation,
    reports: &Receiver<Mail<Report>>,
    errands: &Receiver<Errand>,
    clock: &Clock,
    mut outlet: Outlet<Script>,
    chronicler: &mut impl Chronicler,
    stop: &AtomicBool,
) -> Result<(), Fault> {
    loop {
        clock.pulse(Thread::Mind);
        let (mail, errand) = select_biased! {
            recv(reports) -> mail => match mail {
                Ok(mail) => (Some(mail), errands.try_recv().ok()),
                Err(_) => break,
            },
            recv(errands) -> errand => (None, errand.ok()),
            default(GLANCE) => (None, None),
        };
        match mail {
            Some(Mail::Packet(report)) => {
                outlet.send(Mail::Packet(station.think(report, None, chronicler)?));
                clock.set_time(station.time);
            }
            Some(Mail::Cut(mut cut)) => {
                station.cut(&mut cut);
                outlet.send(Mail::Cut(cut));
            }
            None => outlet.flush(),
        }
        match errand {
            Some(Errand::Ask(question)) => station.mind.writer().map_or((), question),
            Some(Errand::Edit(edit, reply)) => {
                let (script, dropped) = station.edit(&edit, chronicler)?;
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

/// The stage's thread. The inner result is the stagehand's.
fn show(
    station: &mut StageStation,
    mut hand: impl Stagehand,
    frames: &Receiver<Mail<Frame>>,
    clock: &Clock,
    mut outlet: Outlet<Report>,
) -> Result<Result<(), Fault>, Fault> {
    loop {
        clock.pulse(Thread::Stage);
        match frames.recv_timeout(GLANCE) {
            Ok(Mail::Packet(frame)) => {
                outlet.send(Mail::Packet(station.show(frame, &mut hand, None)?));
                clock.set_pace(station.stage.view().pace().min(GREATEST_PACE));
            }
            Ok(Mail::Cut(mut cut)) => {
                station.cut(&mut cut);
                outlet.send(Mail::Cut(cut));
            }
            Err(RecvTimeoutError::Timeout) => {
                outlet.flush();
                hand.idle();
            }
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    outlet.close();
    Ok(hand.finish(&station.stage))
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
