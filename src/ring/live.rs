//! The ring against the wall clock: a thread for each module, and three bounded channels.
#![expect(clippy::disallowed_methods, reason = "the host owns the clock")]

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{Builder, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, bounded, select_biased};
use pathema_protocol::{Fault, Frame, Module, Report, Script, Time};

use super::packet::{Outlet, Packet, Staging};
use super::prompt::{Clock, Errand, Upshot};
use super::{AnyBody, AnyMind, DELAY, Prompts, Ring, Stagehand, story_of};
use crate::STACK_BYTES;

/// How many messages a channel holds before its sender begins to merge them.
const CAPACITY: usize = 64;
/// If the body falls further behind than this, as when the machine has slept, the time is let go.
const GREATEST_LAG: Duration = Duration::from_secs(2);
/// The time between looks at a clock that is paused.
const PAUSE: Duration = Duration::from_millis(10);
/// The most story seconds to a second.
pub(crate) const GREATEST_PACE: u32 = 3600;

/// Runs until `end` or the curtain, or until `stop` is set. `tell` is given the story on the mind's
/// thread, and `watch` runs on this one, and must return once the ring has dropped its stagehand.
///
/// Gives the number of ticks in which the mind was late.
pub(crate) fn run<Hand: Stagehand>(
    ring: Ring,
    end: Time,
    stop: &AtomicBool,
    prompts: Prompts,
    tell: impl FnMut(Script) -> Result<(), Fault> + Send,
    hire: impl FnOnce() -> Result<Hand, Fault> + Send,
    watch: impl FnOnce() -> Result<(), Fault>,
) -> Result<u64, Fault> {
    let Ring { mind, body, mut stage, tick, time, .. } = ring;
    let (to_body, scripts) = bounded::<Packet<Script>>(CAPACITY);
    let (to_stage, frames) = bounded::<Packet<Frame>>(CAPACITY);
    let (to_mind, reports) = bounded::<Packet<Report>>(CAPACITY);
    let (is_ready, ready) = bounded::<()>(0);
    let (clock, errands) = (&*prompts.prompter.clock, prompts.errands);
    std::thread::scope(|scope| {
        let mind = spawn(scope, "mind", stop, move || {
            think(mind, &reports, &errands, clock, Outlet::new(to_body), tell)?;
            stop.store(true, Ordering::Relaxed);
            Ok(())
        })?;
        let stage = spawn(scope, "stage", stop, move || {
            let (mut hand, mut outlet) = (hire()?, Outlet::new(to_mind));
            drop(is_ready);
            let mut staging = Staging::default();
            for Packet(frame, next) in frames {
                if let Some(programme) = staging.follow(next) {
                    stage.reopen(&programme)?;
                    hand.restage(&programme)?;
                }
                hand.before(&mut stage, &frame)?;
                outlet.send(stage.step(frame.time, frame)?, &staging);
                clock.set_pace(stage.view().pace().min(GREATEST_PACE));
                hand.after(&stage)?;
            }
            outlet.close();
            hand.finish(&stage)
        })?;
        let body = spawn(scope, "body", stop, move || {
            // The clock starts once the stage is set, which may take a while.
            let _ = ready.recv();
            keep_time(body, time..end, tick, clock, &scripts, Outlet::new(to_stage), stop)
        })?;
        let watched = watch();
        stop.store(true, Ordering::Relaxed);
        let (late, staged, thought) = (join(body), join(stage), join(mind));
        watched.and(staged).and(thought).and(late)
    })
}

/// The mind's thread. A report waits for one errand at most, and an errand for one report.
fn think(
    mut mind: AnyMind,
    reports: &Receiver<Packet<Report>>,
    errands: &Receiver<Errand>,
    clock: &Clock,
    mut outlet: Outlet<Script>,
    mut tell: impl FnMut(Script) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let (mut staging, mut waiting) = (Staging::default(), None);
    loop {
        let next = match waiting.take() {
            Some(errand) => Ok(Err(errand)),
            None => select_biased! {
                recv(reports) -> report => report.map(Ok),
                recv(errands) -> errand => errand.map(Err),
            },
        };
        let report = match next {
            Err(_) => return Ok(()),
            Ok(Ok(Packet(report, its))) => {
                waiting = errands.try_recv().ok();
                // The news of a body that has since opened again is of a set that is gone.
                if its.is(&staging) { report } else { Report { news: Vec::new(), ..report } }
            }
            Ok(Err(errand)) => {
                match mind.writer().map_or(Upshot::Nothing, errand) {
                    Upshot::Nothing => continue,
                    Upshot::Reloaded => {}
                    Upshot::Restaged(programme) => staging = Staging(Some(programme)),
                }
                // It thinks at once, so that an edit shows even while the clock is paused.
                Report { time: clock.time(), ..Report::default() }
            }
        };
        let time = report.time;
        let mut script = mind.step(time, report)?;
        let story = story_of(&mut script);
        let is_over = story.curtain;
        outlet.send(script, &staging);
        clock.set_time(time);
        tell(story)?;
        if is_over {
            return Ok(());
        }
    }
}

/// The body's thread, which is the one that keeps to the clock.
fn keep_time(
    mut body: AnyBody,
    Range { start: mut time, end }: Range<Time>,
    mut tick: Time,
    clock: &Clock,
    scripts: &Receiver<Packet<Script>>,
    mut outlet: Outlet<Frame>,
    stop: &AtomicBool,
) -> Result<u64, Fault> {
    let (mut due, mut late, mut staging) = (Instant::now(), 0, Staging::default());
    // The times of the last ticks, oldest first.
    let mut played = [None; DELAY as usize];
    while time < end && !stop.load(Ordering::Relaxed) {
        if !clock.allows_tick(played[DELAY as usize - 1].unwrap_or(time)) {
            std::thread::sleep(PAUSE);
            due = Instant::now();
            continue;
        }
        let (mut packet, period) =
            (Packet(Script::default(), staging.clone()), Duration::from_millis(tick));
        let mut speed = if clock.is_paused() { 1 } else { clock.pace() };
        if let Some(awaited) = played[0] {
            // Even when it is catching up, the body gives the mind half a tick.
            let deadline = due.max(Instant::now() + period / 2);
            loop {
                match scripts.recv_deadline(deadline) {
                    Ok(next) => packet.merge(next),
                    // The story does not race on from a mind that cannot keep up with it.
                    Err(RecvTimeoutError::Timeout) => break (late, speed) = (late + 1, 1),
                    Err(RecvTimeoutError::Disconnected) => return Ok(late),
                }
                if packet.0.time >= awaited {
                    break;
                }
            }
        }
        if let Some(programme) = staging.follow(packet.1) {
            body.open(&programme)?;
            tick = programme.tick;
        }
        while let Some(left) =
            due.checked_duration_since(Instant::now()).filter(|_| !stop.load(Ordering::Relaxed))
        {
            std::thread::sleep(left.min(Duration::from_millis(50)));
        }
        due = if due.elapsed() > GREATEST_LAG { Instant::now() } else { due } + period;
        if !outlet.send(body.step(time, packet.0)?, &staging) {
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
