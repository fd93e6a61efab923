//! What the operator may see and do. None of it waits for the ring, so it works when that has hung.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use pathema_protocol::{Fault, Programme, seconds};
use serde_json::{Value, json};

use super::presses;
use super::presses::Period;
use super::status::{DeviceStatus, Signs, Status};
use crate::process::{detach, locked};
use crate::reload::Reloader;
use crate::ring::RingHandle;
use crate::vitals::{Vitals, local_time};

/// The time between looks at whether the story is moving.
const POLL: Duration = Duration::from_millis(250);

/// What the operator's page and the status are made from.
pub(super) struct Operator {
    pub vitals: Arc<Vitals>,
    /// Only its clock is read, as a request would wait for the mind.
    handle: RingHandle,
    /// It knows the play as it now is, unless the mind is in another process.
    reloader: Option<Arc<Reloader>>,
    /// The programme with which the run opened.
    opening: Arc<Programme>,
    /// When the story was last seen to move, or to be paused.
    moved: Arc<Mutex<Instant>>,
}

impl Operator {
    /// Begins to watch the story's clock.
    pub fn open(
        vitals: Arc<Vitals>,
        handle: RingHandle,
        reloader: Option<Arc<Reloader>>,
        programme: &Programme,
    ) -> Result<Self, Fault> {
        let moved = Arc::new(Mutex::new(Instant::now()));
        let (watched, noted) = (handle.clone(), moved.clone());
        detach("operator", move || watch(&watched, &noted))?;
        Ok(Self { vitals, handle, reloader, opening: Arc::new(programme.clone()), moved })
    }

    pub fn status(&self) -> Status {
        let (vitals, clock) = (&self.vitals, &self.handle.clock);
        let (supervision, since_restart) = (vitals.supervision.get(), vitals.uptime());
        let before = supervision.map_or(Duration::ZERO, |told| told.uptime);
        let (programme, saving) = (self.programme(), vitals.saving());
        let status = Status {
            ok: true,
            troubles: Vec::new(),
            title: programme.title.to_string(),
            open: !vitals.is_dark(),
            paused: clock.is_paused(),
            story_time: seconds(clock.time()),
            frame_rate: vitals.frame_rate().map(|rate| (rate * 10.0).round() / 10.0),
            uptime: before.saturating_add(since_restart).as_secs(),
            since_restart: since_restart.as_secs(),
            restarts: supervision.map(|told| told.restarts),
            restart_cause: supervision.and_then(|told| told.cause.clone()),
            since_save: saving.last.map(|last| last.elapsed().as_secs()),
            save_trouble: saving.error,
            devices: DeviceStatus::worst_first(locked(&vitals.devices).clone()),
        };
        let moved = *locked(&self.moved);
        status.judged(&Signs {
            overdue: moved.elapsed().saturating_sub(Duration::from_millis(programme.tick)),
            has_errors: self.reloader.as_ref().is_some_and(|it| it.notice().errors.is_some()),
            today: local_time().date(),
        })
    }

    /// All that the operator's page shows.
    pub fn page(&self, period: Period) -> Result<Value, Fault> {
        let (now, minute) = (local_time(), |time: DateTime| time.strftime("%FT%R").to_string());
        let next_change = *locked(&self.vitals.next_change);
        Ok(json!({
            "status": self.status(),
            "now": minute(now),
            "next_change": next_change.map(|it| minute(TimeZone::system().to_datetime(it))),
            "is_restarting": self.vitals.is_restart_asked.load(Relaxed),
            "has_room": self.reloader.is_some(),
            "presses": presses::charts(&self.vitals.tally(), &self.programme().sensors, period, now.date())?,
        }))
    }

    /// Asks the supervisor for a restart, if there is one to ask.
    pub fn restart(&self) -> Result<(), Fault> {
        let why = "only `pathema exhibit` can restart: under `run`, nothing would start it again";
        self.vitals.supervision.get().ok_or_else(|| Fault::new(why))?;
        self.vitals.is_restart_asked.store(true, Relaxed);
        Ok(())
    }

    fn programme(&self) -> Arc<Programme> {
        self.reloader.as_ref().map_or_else(|| self.opening.clone(), |it| it.notice().programme)
    }
}

/// Notes when the story moves, so that a monitor which asks once an hour still learns of a halt.
fn watch(RingHandle { clock, .. }: &RingHandle, moved: &Mutex<Instant>) {
    loop {
        let before = clock.time();
        std::thread::sleep(POLL);
        if clock.time() != before || clock.is_paused() {
            *locked(moved) = Instant::now();
        }
    }
}
