//! How the show is, and what counts as trouble. Its JSON is promised to museums' monitoring.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use jiff::civil::Date;
use serde::Serialize;

use crate::vitals::{Device, Health};

/// A story whose next tick is this late has halted.
const HALT: Duration = Duration::from_secs(5);
/// An exhibit that is playing, and has not been saved for this many seconds, is in trouble.
const UNSAVED: u64 = 60;
/// A clock that shows a year before this one has lost the time, as when its battery is flat.
const EARLIEST_YEAR: i16 = 2026;

/// The answer to `GET /status`. Times are in seconds.
#[derive(Default, Serialize)]
pub(super) struct Status {
    /// Whether there are no troubles.
    pub ok: bool,
    /// What wants attention, in words, the gravest first.
    pub troubles: Vec<String>,
    /// The play's.
    pub title: String,
    /// Whether it is within the opening hours.
    pub open: bool,
    /// Whether the story's clock has been stopped.
    pub paused: bool,
    /// What that clock shows.
    pub story_time: f64,
    /// Pictures a second, if any have been drawn.
    pub frame_rate: Option<f64>,
    /// Since the command was started.
    pub uptime: u64,
    /// Since the show was last started.
    pub since_restart: u64,
    /// How often it has been started again, if it is an exhibit.
    pub restarts: Option<u64>,
    /// Why it was last started again.
    pub restart_cause: Option<String>,
    /// Since a save last succeeded.
    pub since_save: Option<u64>,
    /// Why the latest save failed, if it did.
    pub save_trouble: Option<String>,
    /// Those that are away, then the ailing, then the well.
    pub devices: Vec<DeviceStatus>,
}

/// How one device is.
#[derive(Serialize)]
pub(super) struct DeviceStatus {
    name: String,
    health: Grade,
    /// The particulars, in words.
    note: String,
    /// For how long it has had that health.
    since: u64,
}

/// A `Health` without its words, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Grade {
    Well,
    Ailing,
    Away,
}

/// What else shows trouble, and is not promised.
pub(super) struct Signs {
    /// How late the story's next tick is.
    pub overdue: Duration,
    /// Whether the play's files have been saved with errors.
    pub has_errors: bool,
    /// By the machine's clock.
    pub today: Date,
}

impl DeviceStatus {
    pub fn worst_first(devices: BTreeMap<String, Device>) -> Vec<Self> {
        let mut all = Vec::from_iter(devices.into_iter().map(|(name, device)| {
            let (health, note) = match device.health {
                Health::Well(note) => (Grade::Well, note),
                Health::Ailing(note) => (Grade::Ailing, note),
                Health::Away(note) => (Grade::Away, note),
            };
            Self { name, health, note, since: device.since.elapsed().as_secs() }
        }));
        all.sort_by_key(|device| Reverse(device.health));
        all
    }
}

impl Status {
    /// The same, with its troubles named.
    pub fn judged(self, signs: &Signs) -> Self {
        let (mut troubles, is_playing) = (Vec::new(), self.open && !self.paused);
        if signs.overdue >= HALT {
            troubles.push(format!("The story has stood still for {} s", signs.overdue.as_secs()));
        }
        if self.open && self.paused {
            troubles.push("The story has been paused in the control room".into());
        }
        if is_playing && self.frame_rate == Some(0.0) {
            troubles.push("No pictures are being drawn".into());
        }
        let unsaved = self.since_save.unwrap_or(self.since_restart);
        if let Some(why) = &self.save_trouble {
            troubles.push(format!("The exhibit {why}"));
        } else if is_playing && self.restarts.is_some() && unsaved >= UNSAVED {
            troubles.push(format!("Nothing has been saved for {unsaved} s"));
        }
        let unwell = self.devices.iter().filter(|device| device.health != Grade::Well);
        troubles.extend(unwell.map(|device| format!("{}: {}", device.name, device.note)));
        if signs.has_errors {
            troubles.push("The play's files have errors, so the last good play goes on".into());
        }
        if signs.today.year() < EARLIEST_YEAR {
            troubles.push(format!("The computer's clock is wrong: it shows {}", signs.today));
        }
        Self { ok: troubles.is_empty(), troubles, ..self }
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    /// Asserts the troubles of an exhibit that was well until something was changed.
    #[track_caller]
    fn check(change: fn(&mut Status, &mut Signs), expected: &[&str]) {
        let mut status = Status {
            open: true,
            frame_rate: Some(60.0),
            since_restart: 3600,
            restarts: Some(0),
            since_save: Some(4),
            ..Status::default()
        };
        let mut signs =
            Signs { overdue: Duration::ZERO, has_errors: false, today: date(2027, 5, 22) };
        change(&mut status, &mut signs);
        let status = status.judged(&signs);
        assert_eq!(status.troubles, expected);
        assert_eq!(status.ok, expected.is_empty());
    }

    #[test]
    fn each_trouble_is_named() {
        check(|_, signs| signs.overdue = HALT, &["The story has stood still for 5 s"]);
        check(|it, _| it.frame_rate = Some(0.0), &["No pictures are being drawn"]);
        check(|it, _| it.save_trouble = Some("cannot save".into()), &["The exhibit cannot save"]);
        check(|it, _| it.since_save = Some(60), &["Nothing has been saved for 60 s"]);
        check(|it, _| it.since_save = None, &["Nothing has been saved for 3600 s"]);
        check(
            |_, signs| signs.today = date(1970, 1, 1),
            &["The computer's clock is wrong: it shows 1970-01-01"],
        );
    }

    #[test]
    fn a_closed_exhibit_and_a_run_without_pictures_or_saves_are_well() {
        check(|_, _| {}, &[]);
        check(|it, _| (it.restarts, it.since_save, it.frame_rate) = (None, None, None), &[]);
        check(
            |it, _| {
                (it.open, it.paused) = (false, true);
                (it.frame_rate, it.since_save) = (Some(0.0), Some(40_000));
            },
            &[],
        );
    }
}
