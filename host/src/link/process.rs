//! A command that cannot outlive the host, and nor can anything that it starts.

use std::ffi::OsStr;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::Cause;

/// A running command. Dropping it kills it.
pub(super) struct Process {
    child: Child,
    /// Leads the command's process group, and kills the group when its own input closes.
    keeper: Option<Child>,
    /// Does the same on Windows, when its handle is closed.
    #[cfg(windows)]
    _job: Option<win32job::Job>,
}

impl Process {
    pub fn start(words: &[String], play: &OsStr) -> Result<(Self, ChildStdin, ChildStdout), Cause> {
        let (program, arguments) = words.split_first().ok_or("could not start: it is empty")?;
        // The host may not be on the path, and another release may be.
        let own = std::env::current_exe().ok().filter(|own| program == "pathema" && own.exists());
        let mut command = own.map_or_else(|| Command::new(program), Command::new);
        command.args(arguments).env("PATHEMA_PLAY", play);
        let keeper = keep(&mut command);
        let mut child = match command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() {
            Ok(child) => child,
            Err(why) => {
                keeper.into_iter().for_each(|mut keeper| _ = keeper.wait());
                return Err(format!("could not start: `{program}`: {why}"));
            }
        };
        let pipes = child.stdin.take().zip(child.stdout.take());
        let process = Self {
            #[cfg(windows)]
            _job: job_for(&child),
            child,
            keeper,
        };
        let (input, output) = pipes.ok_or("could not start: it has no pipes")?;
        Ok((process, input, output))
    }

    /// How it ended, if it does so within a time.
    pub fn exit_cause(&mut self, within: Duration) -> Option<Cause> {
        let until = Instant::now() + within;
        loop {
            if let Some(status) = self.child.try_wait().ok()? {
                return Some(in_words(status));
            } else if Instant::now() >= until {
                return None;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        // Waiting closes the keeper's input first.
        self.keeper.iter_mut().for_each(|keeper| _ = keeper.wait());
        let _ = self.child.wait();
    }
}

/// Puts a command in a new process group, under a keeper. The system closes the keeper's input
/// however the host ends, so this works even when the host is killed and runs no code of its own.
#[cfg(unix)]
fn keep(command: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;

    let mut keeper = Command::new("/bin/sh");
    keeper.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]).process_group(0);
    let keeper = keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let keeper = keeper.spawn().ok()?;
    command.process_group(keeper.id().cast_signed());
    Some(keeper)
}

#[cfg(not(unix))]
fn keep(command: &mut Command) -> Option<Child> {
    crate::process::shield_from_interrupt(command);
    None
}

/// Puts a process, and all that it starts, in a job that ends with its last handle. The system closes
/// that however the host ends.
#[cfg(windows)]
fn job_for(child: &Child) -> Option<win32job::Job> {
    let mut limits = win32job::ExtendedLimitInfo::new();
    let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close()).ok()?;
    job.assign_process(std::os::windows::io::AsRawHandle::as_raw_handle(child) as isize).ok()?;
    Some(job)
}

fn in_words(status: ExitStatus) -> Cause {
    match status.code() {
        Some(code) => format!("exited with code {code}"),
        None => format!("was killed ({status})"),
    }
}
