//! All that the supervisor writes: the log, standard error and the trace. None of it is waited for.

mod files;
mod spool;
mod throttle;
mod trace;

use std::io;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use pathema_host::{detach, locked, remark};
use pathema_protocol::{Fault, Time, seconds};

pub(crate) use spool::Spool;
use throttle::Throttle;

/// The most characters in a line of the log, after its time.
pub(super) const LONGEST_LINE: usize = 1000;
/// The time between counts of what has been left out.
const MINUTE: Duration = Duration::from_secs(60);
/// How long the last lines have to be written, at the end.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

/// The log and the trace of an exhibit, for any thread.
#[derive(Clone)]
pub(super) struct Log {
    /// Lines for the log's files, each with when it was said.
    log: Spool<(SystemTime, String)>,
    /// The same lines, for standard error.
    terminal: Spool<String>,
    trace: Option<Spool<Tracing>>,
    throttle: Arc<Mutex<Throttle>>,
}

/// What is to be done to the trace.
#[derive(Clone)]
enum Tracing {
    /// Whole lines are to be added.
    Add(Vec<u8>),
    /// The story goes on from this time.
    Rewind(Time),
}

impl Log {
    /// The log goes in a folder. A trace of `-` goes to standard output.
    pub fn open(folder: PathBuf, trace: Option<PathBuf>) -> Result<Self, Fault> {
        let mut unwritten = 0;
        let log = Spool::start("log", move |(when, line): (_, String), lost| {
            let write = |line: &str| files::log(&folder, &format!("{} {line}\n", stamp(when)));
            unwritten += lost;
            if unwritten > 0 && write(&loss(unwritten)).is_ok() {
                unwritten = 0;
            }
            unwritten += u64::from(write(&line).is_err());
        })?;
        let terminal = Spool::start("terminal", |line: String, lost| {
            remark(if lost > 0 { format!("{}\n{line}", loss(lost)) } else { line });
        })?;
        let mut log = Self { log, terminal, trace: None, throttle: Arc::default() };
        log.trace = trace.map(|path| log.clone().open_trace(path)).transpose()?;
        let timekeeper = log.clone();
        detach("throttle", move || {
            loop {
                std::thread::sleep(MINUTE);
                timekeeper.count_omissions();
            }
        })?;
        Ok(log)
    }

    fn open_trace(self, path: PathBuf) -> Result<Spool<Tracing>, Fault> {
        let is_standard = pathema_host::is_standard(&path);
        let mut has_written = false;
        Spool::start("trace", move |job, lost| {
            let add = |lines: &[u8]| match is_standard {
                true => io::stdout().write_all(lines),
                false => files::append(&path, lines),
            };
            let written = match job {
                Tracing::Add(lines) => {
                    has_written = true;
                    add(&lines)
                }
                Tracing::Rewind(time) if !is_standard && path.is_file() => {
                    trace::rewind(&path, time).map(|undone| {
                        let Some(undone) = undone else { return };
                        let (time, undone) = (seconds(time), undone.display());
                        self.say(&format!(
                            "note: the trace's lines after {time} s are now in `{undone}`"
                        ));
                    })
                }
                // What has gone down a pipe cannot be taken back.
                Tracing::Rewind(time) if has_written => {
                    add(format!("{{\"time\":{:?},\"type\":\"resumed\"}}\n", seconds(time))
                        .as_bytes())
                }
                Tracing::Rewind(_) => Ok(()),
            };
            let lag = (lost > 0).then(|| "it cannot keep up".into());
            if let Some(why) = written.err().map(|why| why.to_string()).or(lag) {
                self.relay(&format!("warning: the trace in `{}` has a gap: {why}", path.display()));
            }
        })
    }

    /// Something from the supervisor, which is never left out.
    pub fn say(&self, text: &str) {
        for line in text.lines().map(tidied) {
            self.log.post((SystemTime::now(), line.clone()));
            self.terminal.post(line);
        }
    }

    /// The same, for the log alone.
    pub fn record(&self, text: &str) {
        text.lines().for_each(|line| self.log.post((SystemTime::now(), tidied(line))));
    }

    /// A line from the show or one of its modules.
    pub fn relay(&self, line: &str) {
        if !line.trim().is_empty() && locked(&self.throttle).admits(&tidied(line)) {
            self.say(line);
        }
    }

    /// Whole lines of the trace.
    pub fn trace(&self, lines: Vec<u8>) {
        if let Some(trace) = self.trace.as_ref().filter(|_| !lines.is_empty()) {
            trace.post(Tracing::Add(lines));
        }
    }

    /// The story goes on from a time, so what the trace has after that did not happen.
    pub fn rewind_trace(&self, time: Time) {
        self.trace.iter().for_each(|trace| trace.post(Tracing::Rewind(time)));
    }

    /// Says what has been left out since this was last called.
    pub fn count_omissions(&self) {
        let notes = locked(&self.throttle).turn();
        notes.iter().for_each(|note| self.say(note));
    }

    /// Gives what is queued a moment to be written.
    pub fn flush(&self) {
        let deadline = Instant::now() + FLUSH_TIMEOUT;
        self.log.flush(deadline);
        self.trace.iter().for_each(|trace| trace.flush(deadline));
        self.terminal.flush(deadline);
    }
}

/// In local time, with the offset that tells summer from winter.
fn stamp(when: SystemTime) -> String {
    let when =
        ZonedDateTime::new(Timestamp::try_from(when).unwrap_or_default(), TimeZone::system());
    when.strftime("%Y-%m-%dT%H:%M:%S%.3f%:z").to_string()
}

fn loss(lines: u64) -> String {
    format!("warning: {lines} lines could not be written here")
}

/// A line that is not too long, and cannot steer the terminal of whoever reads it.
fn tidied(line: &str) -> String {
    let plain = |letter: char| if letter.is_control() && letter != '\t' { '�' } else { letter };
    let mut letters = line.chars().map(plain);
    let kept = String::from_iter(letters.by_ref().take(LONGEST_LINE));
    if letters.next().is_some() { kept + "..." } else { kept }
}
