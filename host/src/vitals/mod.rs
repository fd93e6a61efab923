//! How a live run is faring: what its parts tell the operator and the supervisor.

mod meter;
pub(crate) mod tally;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use pathema_protocol::Name;
use serde::{Deserialize, Serialize};

use crate::process::{locked, remark};
use meter::Meter;
pub(crate) use tally::Tally;

/// Shared by all of a run's threads. Nothing here waits, or changes the story.
pub struct Vitals {
    /// When this process began the run.
    began: Instant,
    /// The pictures that have been drawn.
    meter: Mutex<Meter>,
    /// The presses, by the hour.
    pub tally: Mutex<Tally>,
    /// How each device is, by its name.
    pub(crate) devices: Mutex<BTreeMap<String, Device>>,
    /// Whether the venue is closed.
    is_dark: AtomicBool,
    /// Whether the story goes faster than real time, and so waits for every module.
    pub is_sped_up: AtomicBool,
    /// When the venue next opens or closes, if it ever does.
    pub next_change: Mutex<Option<Timestamp>>,
    /// What the supervisor has told, if this run is an exhibit, which is saved and can be restarted.
    pub supervision: OnceLock<Supervision>,
    /// How the saves are going.
    saving: Mutex<Saving>,
    /// Whether the operator has asked for a restart.
    pub is_restart_asked: AtomicBool,
}

/// How a device is, with the particulars in words.
#[derive(Clone, PartialEq)]
pub enum Health {
    /// It works.
    Well(String),
    /// It works, but wants attention, as when a button is stuck.
    Ailing(String),
    /// It is missing, and is being tried again.
    Away(String),
}

/// What was last said of a device.
#[derive(Clone)]
pub(crate) struct Device {
    /// How it is.
    pub health: Health,
    /// When it became well, ailing or away. The particulars may have changed since.
    pub since: Instant,
}

/// What the supervisor knew when it started this process.
#[derive(Clone, Serialize, Deserialize)]
pub struct Supervision {
    /// How long it had been running.
    pub uptime: Duration,
    /// How often it has had to start the show again.
    pub restarts: u64,
    /// Why it did so last, as a clause: "the mind hung".
    pub cause: Option<String>,
}

/// How the saves are going.
#[derive(Clone, Default)]
pub struct Saving {
    /// When one last succeeded.
    pub last: Option<Instant>,
    /// Why the latest failed, if it did.
    pub error: Option<String>,
}

impl Default for Vitals {
    fn default() -> Self {
        Self {
            began: Instant::now(),
            meter: Mutex::default(),
            tally: Mutex::default(),
            devices: Mutex::default(),
            is_dark: AtomicBool::default(),
            is_sped_up: AtomicBool::default(),
            next_change: Mutex::default(),
            supervision: OnceLock::new(),
            saving: Mutex::default(),
            is_restart_asked: AtomicBool::default(),
        }
    }
}

impl Vitals {
    /// How long this process has been at the run.
    pub fn uptime(&self) -> Duration {
        self.began.elapsed()
    }

    /// A picture has been drawn.
    pub fn count_frame(&self) {
        locked(&self.meter).count(Instant::now());
    }

    /// How many pictures have been drawn.
    pub fn frames(&self) -> u64 {
        locked(&self.meter).total
    }

    /// Pictures a second, of late. There is no rate until one has been drawn.
    pub fn frame_rate(&self) -> Option<f64> {
        locked(&self.meter).rate(Instant::now())
    }

    /// A sensor has been pressed, from wherever.
    pub fn count_press(&self, sensor: &Name) {
        let now = local_time();
        locked(&self.tally).count(sensor, now);
    }

    /// The presses so far.
    pub fn tally(&self) -> Tally {
        locked(&self.tally).clone()
    }

    /// Says how a device is. A change for the worse, and a recovery, are said on standard error.
    pub fn report(&self, device: &str, health: Health) {
        match (self.post(device, health.clone()), &health) {
            (Some(was), _) if was == health => {}
            (None | Some(Health::Well(_)), Health::Well(_)) => {}
            (_, Health::Well(how)) => remark(format!("note: {device}: {how}")),
            (_, Health::Ailing(why) | Health::Away(why)) => {
                remark(format!("warning: {device}: {why}"))
            }
        }
    }

    /// The same without a word, for a caller that has its own. Gives how the device was before.
    pub fn post(&self, device: &str, health: Health) -> Option<Health> {
        let mut devices = locked(&self.devices);
        let sort = std::mem::discriminant;
        let unchanged = devices.get(device).filter(|was| sort(&was.health) == sort(&health));
        let since = unchanged.map_or_else(Instant::now, |was| was.since);
        devices.insert(device.into(), Device { health, since }).map(|was| was.health)
    }

    /// Whether the venue is closed, so that the screen is black, and nothing sounds or is pressed.
    pub fn is_dark(&self) -> bool {
        self.is_dark.load(Relaxed)
    }

    /// Closes the venue, or opens it.
    pub fn set_dark(&self, is_dark: bool) {
        self.is_dark.store(is_dark, Relaxed);
    }

    /// Says how a save went. An error is worded to follow "the exhibit", as "cannot save the state" is.
    pub fn note_save(&self, outcome: Result<(), String>) {
        let mut saving = locked(&self.saving);
        saving.last = outcome.is_ok().then(Instant::now).or(saving.last);
        saving.error = outcome.err();
    }

    /// How the saves are going.
    pub fn saving(&self) -> Saving {
        locked(&self.saving).clone()
    }
}

/// What a clock on the venue's wall would show.
pub(crate) fn local_time() -> DateTime {
    // `Timestamp::now` panics at a clock that is absurdly wrong.
    TimeZone::system().to_datetime(Timestamp::try_from(SystemTime::now()).unwrap_or_default())
}
