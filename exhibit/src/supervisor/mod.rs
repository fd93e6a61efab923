//! Starts the show, watches it, and starts it again.

mod child;
mod crash_loop;
mod systemd;
mod watchdog;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;
use pathema_host::{Supervision, is_stopped};
use pathema_protocol::{Fault, Time};

use crate::folder::Folder;
use crate::log::Log;
use crate::messages::{Ending, Heartbeat, Instructions, Phase, Task};
use child::Show;
use crash_loop::CrashLoop;
use systemd::Systemd;
use watchdog::Watchdog;

/// The longest that the supervisor waits before it looks about.
const POLL: Duration = Duration::from_millis(50);
/// The least time from one start to the next, as shows go on being short.
const INTERVALS: pathema_protocol::Backoff = pathema_protocol::Backoff::new(250, 2000);
/// A show that ends sooner than this is short.
const SHORT: Duration = Duration::from_secs(10);
/// How much further a trial plays than the show got, and the most that it plays.
const TRIAL: [Time; 2] = [1000, 10_000];

/// Keeps a show going.
pub(crate) struct Supervisor {
    log: Log,
    systemd: Systemd,
    watchdog: Watchdog,
    began: Instant,
    /// The control room's port, if the system was to choose one.
    port: Option<u16>,
    /// How many shows have ended.
    restarts: u64,
    /// Why the last one did.
    cause: Option<String>,
    /// How many in a row have ended so without ever being on.
    false_starts: u64,
    /// Whether any has been on.
    has_been_on: bool,
}

impl Supervisor {
    pub fn new(folder: &Folder, trace: Option<PathBuf>, port: Option<u16>) -> Result<Self, Fault> {
        Ok(Self {
            log: Log::open(folder.log(), trace)?,
            systemd: Systemd::new()?,
            watchdog: Watchdog::default(),
            began: Instant::now(),
            port,
            restarts: 0,
            cause: None,
            false_starts: 0,
            has_been_on: false,
        })
    }

    /// Goes on until it is stopped, or until some story time has been played. It gives up only if
    /// the command was wrong from the first, and then gives the report.
    pub fn run(mut self, length: Option<Time>) -> Result<(), String> {
        let (version, pid) = (env!("CARGO_PKG_VERSION"), std::process::id());
        self.log.say(&format!("the exhibit has started: Pathema {version}, pid {pid}"));
        let outcome = self.keep_showing(length);
        self.systemd.stopping();
        self.log.count_omissions();
        match &outcome {
            Ok(()) => self.log.say("the exhibit has stopped"),
            Err(report) => self.log.record(report),
        }
        self.log.flush();
        outcome
    }

    fn keep_showing(&mut self, mut left: Option<Time>) -> Result<(), String> {
        let (mut task, mut crash_loop, mut intervals) =
            (Task::Resume, CrashLoop::default(), INTERVALS);
        while !is_stopped() {
            let started = Instant::now();
            let (last, ending) = self.run_show(task.clone(), left);
            let is_short = started.elapsed() < SHORT;
            left = left.map(|left| left.saturating_sub(last.time.saturating_sub(last.from)));
            match &ending {
                Ending::Refused(report) if !self.has_been_on => return Err(report.clone()),
                Ending::Finished => break,
                Ending::Ended(_) if is_stopped() => break,
                _ => self.report(&ending),
            }
            if matches!(ending, Ending::Curtain) {
                task = Task::Restart;
            } else if last.has_saved {
                task = Task::Resume;
            }
            let suspects = crash_loop.hear(&last, &ending);
            if let Some(guilty) = suspects.filter(|states| self.are_to_blame(states, &last)) {
                task = Task::Retreat(guilty);
            }
            if is_short { self.rest(started + intervals.wait()) } else { intervals.reset() }
        }
        Ok(())
    }

    fn rest(&mut self, until: Instant) {
        while Instant::now() < until && !is_stopped() {
            self.systemd.feed();
            std::thread::sleep(POLL);
        }
    }

    /// Runs one show to its end. Gives its last beat too.
    fn run_show(&mut self, task: Task, length: Option<Time>) -> (Heartbeat, Ending) {
        let is_trial = matches!(task, Task::Trial { .. });
        let (uptime, cause) = (self.began.elapsed(), self.cause.clone());
        let supervision = Supervision { uptime, restarts: self.restarts, cause };
        let instructions = Instructions { task, length, port: self.port, supervision };
        let mut show = match Show::start(&instructions, &self.log) {
            Ok(show) => show,
            Err(why) => return (Heartbeat::default(), Ending::Failed(why.to_string())),
        };
        if !is_trial && self.is_worth_saying() {
            self.log.say(&format!("the show has started: pid {}", show.pid()));
        }
        let mut last = Heartbeat::default();
        let ending = self.watch(&mut show, &mut last, is_trial);
        let by_status = show.finish();
        (last, ending.unwrap_or(by_status))
    }

    /// Listens to a show until it ends or must be ended. Says why, unless it went without a word.
    fn watch(&mut self, show: &mut Show, last: &mut Heartbeat, is_trial: bool) -> Option<Ending> {
        let mut looked = Instant::now();
        self.watchdog.begin();
        loop {
            match show.beats.recv_timeout(POLL) {
                Ok(beat) => {
                    self.watchdog.hear(&beat);
                    if beat.phase == Phase::On && !is_trial {
                        self.announce(&beat, last.phase == Phase::Starting, show.pid());
                    }
                    *last = beat;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return None,
            }
            if last.ending.is_some() {
                return last.ending.clone();
            } else if is_stopped() {
                self.systemd.stopping();
                show.dismiss();
            }
            self.systemd.feed();
            // This comes first, so that a frozen show does not make the watchdog more patient.
            if self.watchdog.is_silent() && show.is_frozen() {
                return Some(Ending::Ended("it has hung, stopped by a signal".into()));
            }
            let passed = std::mem::replace(&mut looked, Instant::now()).elapsed();
            if let Some(hang) = self.watchdog.wait(passed) {
                return Some(Ending::Failed(hang));
            }
        }
    }

    /// Says how a show is that is on.
    fn announce(&mut self, beat: &Heartbeat, is_new: bool, pid: u32) {
        if is_new {
            if !self.is_worth_saying() {
                self.log.say(&format!("the show has started: pid {pid}"));
            }
            (self.has_been_on, self.false_starts) = (true, 0);
            let origin = beat.state.map_or("the beginning".into(), |it| format!("state {it}"));
            let seconds = beat.from as f64 / 1000.0;
            self.log.say(&format!("the show is on: story time {seconds:.3} s, from {origin}"));
        }
        let how = if beat.is_closed { "Closed" } else { "The show is on" };
        let saving = if beat.cannot_save { ", and cannot save" } else { "" };
        self.systemd.show(&format!("{how}{saving}; restarts: {}", self.restarts));
        self.systemd.ready();
    }

    /// Says why a show has ended that was not meant to be the last.
    fn report(&mut self, ending: &Ending) {
        let cause = match ending {
            Ending::Curtain | Ending::Finished => "the play reached its curtain",
            Ending::Ended(cause) | Ending::Failed(cause) | Ending::Refused(cause) => cause,
        };
        let headline = cause.lines().next().unwrap_or_default().trim_start_matches("error: ");
        let is_repeat = self.cause.as_deref() == Some(headline);
        self.false_starts = if is_repeat { self.false_starts } else { 0 };
        if self.is_worth_saying() {
            let grade = if matches!(ending, Ending::Curtain) { "note" } else { "warning" };
            let times = self.false_starts + 1;
            let tally = if times > 2 { format!(" ({times} times in a row)") } else { "".into() };
            self.log.say(&format!("{grade}: the show has ended{tally}: {cause}"));
        }
        (self.restarts, self.false_starts) = (self.restarts + 1, self.false_starts + 1);
        self.cause = Some(headline.into());
        self.systemd.show(&format!("Starting again: {headline}"));
        // A display may come late, and systemd must not give up waiting for it.
        self.systemd.ready();
    }

    /// A show that fails in one way for days is mentioned less and less often.
    fn is_worth_saying(&self) -> bool {
        (self.false_starts + 1).is_power_of_two()
    }

    /// Whether the newest of some states crashes a show that has no screen and no devices, where
    /// the same play from its beginning does not. Nothing less may cost the characters a memory.
    fn are_to_blame(&mut self, states: &RangeInclusive<u64>, failed: &Heartbeat) -> bool {
        let state = *states.end();
        self.log.say(&format!("note: trying state {state} with no screen, in case it is to blame"));
        let length = TRIAL[1].min(failed.time.saturating_sub(failed.from) + TRIAL[0]);
        let mut trial = |is_afresh| self.run_show(Task::Trial { state, is_afresh }, Some(length)).1;
        matches!(trial(false), Ending::Failed(_))
            && matches!(trial(true), Ending::Finished | Ending::Curtain)
    }
}
