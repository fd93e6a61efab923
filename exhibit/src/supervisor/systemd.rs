//! What systemd is told, if it started the exhibit.

use std::time::{Duration, Instant};

use pathema_protocol::Fault;

use crate::log::Spool;

/// The time between signs of life, unless the watchdog is so short that they must be closer.
const PERIOD: Duration = Duration::from_secs(1);

/// The service manager, which may not be there.
pub(super) struct Systemd {
    /// Lines as sd_notify(3) spells them.
    notices: Spool<String>,
    /// The time between signs of life, if it wants them.
    period: Option<Duration>,
    /// When it last had one.
    fed: Instant,
    /// What it shows of the service.
    status: String,
    is_ready: bool,
    is_stopping: bool,
}

impl Systemd {
    pub fn new() -> Result<Self, Fault> {
        Ok(Self {
            notices: Spool::start("systemd", |notice: String, _| send(&notice))?,
            period: watchdog().map(|limit| PERIOD.min(limit / 4)),
            fed: Instant::now(),
            status: String::new(),
            is_ready: false,
            is_stopping: false,
        })
    }

    /// The command was sound, and the supervisor has taken charge.
    pub fn ready(&mut self) {
        if !std::mem::replace(&mut self.is_ready, true) {
            self.notices.post("READY=1".into());
        }
    }

    /// The supervisor is alive. It looks after the show itself.
    pub fn feed(&mut self) {
        if self.period.is_some_and(|period| self.fed.elapsed() >= period) {
            self.fed = Instant::now();
            self.notices.post("WATCHDOG=1".into());
        }
    }

    pub fn show(&mut self, status: &str) {
        if self.status != status {
            self.status = status.into();
            self.notices.post(format!("STATUS={}", status.replace('\n', " ")));
        }
    }

    pub fn stopping(&mut self) {
        if !std::mem::replace(&mut self.is_stopping, true) {
            self.notices.post("STOPPING=1".into());
            self.notices.flush(Instant::now() + PERIOD);
        }
    }
}

#[cfg(unix)]
fn watchdog() -> Option<Duration> {
    sd_notify::watchdog_enabled()
}

#[cfg(unix)]
fn send(notice: &str) {
    // If systemd cannot be told, it restarts the service, and there is nothing better to do.
    let _ = sd_notify::notify(&[sd_notify::NotifyState::Custom(notice)]);
}

#[cfg(not(unix))]
fn watchdog() -> Option<Duration> {
    None
}

#[cfg(not(unix))]
fn send(_: &str) {}
