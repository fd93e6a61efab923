//! The show's process, as the supervisor holds it.

use std::io;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, bounded};
use pathema_host::detach;
use pathema_protocol::Fault;

use crate::log::{LONGEST_LINE, Log};
use crate::messages::{Ending, Heartbeat, Instructions, MARK};

/// The most bytes in a line of the show's standard output. A report of errors comes as one.
const LONGEST_OUTPUT: usize = 4 << 20;
/// How long its last lines are waited for, since a module may hold the pipe open.
const LAST_LINES: Duration = Duration::from_millis(200);

/// A running show. Dropping it kills it.
pub(super) struct Show {
    child: Child,
    /// Disconnects when the process has gone.
    pub beats: Receiver<Heartbeat>,
    /// Disconnects when all that it printed has been relayed.
    relayed: Receiver<()>,
}

impl Show {
    pub fn start(instructions: &Instructions, log: &Log) -> Result<Self, Fault> {
        let failed = |why: io::Error| Fault::new(format!("it could not be started: {why}"));
        let mut child = command().spawn().map_err(failed)?;
        let pipes = child.stdout.take().zip(child.stderr.take());
        let ((sender, beats), (is_relaying, relayed)) = (bounded(64), bounded(0));
        let mut show = Self { child, beats, relayed };
        let (output, remarks) = pipes.ok_or_else(|| Fault::new("it has no pipes"))?;
        let (for_output, for_remarks) = (log.clone(), log.clone());
        let is_listening = is_relaying.clone();
        detach("beats", move || {
            listen(output, &sender, &for_output);
            drop(is_listening);
        })?;
        detach("remarks", move || {
            relay(remarks, &for_remarks);
            drop(is_relaying);
        })?;
        let line = serde_json::to_string(instructions).unwrap_or_default() + "\n";
        // If it has died already, that is heard of in the usual way.
        let _ = show.child.stdin.as_mut().map(|input| input.write_all(line.as_bytes()));
        Ok(show)
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Asks it to save and go.
    pub fn dismiss(&mut self) {
        self.child.stdin = None;
    }

    /// Whether a signal has stopped it, which is neither slowness nor a fault of its own.
    pub fn is_frozen(&self) -> bool {
        let about = std::fs::read_to_string(format!("/proc/{}/stat", self.pid()));
        about.is_ok_and(|about| about.rsplit(") ").next().is_some_and(|it| it.starts_with('T')))
    }

    /// Kills it, unless it has gone. Gives what its exit status says of its end.
    pub fn finish(mut self) -> Ending {
        let _ = self.child.kill();
        let status = self.child.wait();
        let _ = self.relayed.recv_timeout(LAST_LINES);
        match status {
            Ok(status) if is_killed(status) => Ending::Ended(format!("it was killed ({status})")),
            Ok(status) => Ending::Failed(format!("it crashed ({status})")),
            Err(why) => Ending::Failed(format!("it was lost: {why}")),
        }
    }
}

impl Drop for Show {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// This process's own command line, with the flag that makes it the show.
fn command() -> Command {
    // Linux can run the very program that is running, even once an upgrade has replaced its file.
    let own = std::env::current_exe().ok().filter(|own| own.exists());
    let mut command = Command::new(own.unwrap_or(PathBuf::from("/proc/self/exe")));
    command.args(["exhibit", "--supervised"]).args(std::env::args_os().skip(2));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    for systemds in ["NOTIFY_SOCKET", "WATCHDOG_USEC", "WATCHDOG_PID"] {
        command.env_remove(systemds);
    }
    // In a group of its own it does not hear Ctrl-C, and if it is frozen when the supervisor dies,
    // the system wakes it.
    pathema_host::shield_from_interrupt(&mut command);
    command
}

/// Whether it was ended from outside.
#[cfg(unix)]
fn is_killed(status: ExitStatus) -> bool {
    use nix::sys::signal::{SIGHUP, SIGINT, SIGKILL, SIGTERM};
    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    [SIGHUP, SIGINT, SIGKILL, SIGTERM].into_iter().any(|known| signal == Some(known as i32))
}

#[cfg(not(unix))]
fn is_killed(_: ExitStatus) -> bool {
    false
}

/// Parts the beats from the trace. A line that a crash cut short is dropped.
fn listen(output: impl Read, beats: &Sender<Heartbeat>, log: &Log) {
    let (mut begun, mut lines, mut has_resumed) = (Vec::new(), Vec::new(), false);
    read_lines(output, LONGEST_OUTPUT, |line| {
        let mark = line.iter().position(|&byte| char::from(byte) == MARK);
        begun.extend(&line[..mark.unwrap_or(line.len())]);
        if let Some(Ok(beat)) = mark.map(|it| serde_json::from_slice::<Heartbeat>(&line[it + 1..]))
        {
            if let Some(time) = beat.resumes_at.filter(|_| !has_resumed) {
                log.rewind_trace(time);
                has_resumed = true;
            }
            // A crowd has too many lines to write one at a time.
            log.trace(std::mem::take(&mut lines));
            let _ = beats.send(beat);
        }
        if begun.ends_with(b"\n") && begun.starts_with(b"{") {
            lines.append(&mut begun);
        } else if begun.ends_with(b"\n") {
            // A driver may print there too.
            log.relay(String::from_utf8_lossy(&std::mem::take(&mut begun)).trim_end());
        } else if begun.len() >= LONGEST_OUTPUT {
            begun.clear();
        }
    });
    log.trace(lines);
}

fn relay(remarks: impl Read, log: &Log) {
    // Enough bytes to see that there are too many characters, however wide they are.
    read_lines(remarks, 4 * (LONGEST_LINE + 1), |line| {
        log.relay(String::from_utf8_lossy(line).trim_end());
    });
}

/// Gives each line with its end, or the first bytes of one that is too long.
fn read_lines(pipe: impl Read, longest: usize, mut take: impl FnMut(&[u8])) {
    let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
    while let Ok(1..) = pipe.by_ref().take(longest as u64).read_until(b'\n', &mut line) {
        take(&line);
        if !line.ends_with(b"\n") {
            let _ = pipe.skip_until(b'\n');
        }
        line.clear();
    }
}
