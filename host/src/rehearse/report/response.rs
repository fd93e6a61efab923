//! What follows a press, beside how often it happens anyway.

use std::collections::BTreeMap;

use pathema_protocol::{Name, Time};
use serde::Serialize;

/// How soon after a press something counts as following it.
pub(super) const WINDOW: Time = 5000;

/// The presses so far.
pub(super) struct Presses {
    /// Each sensor, and how often it has been pressed.
    pub counts: Vec<(Name, u64)>,
    /// The latest press of each sensor that is still within the window: the sensor, and when.
    recent: Vec<(usize, Time)>,
}

impl Presses {
    pub fn new(sensors: impl Iterator<Item = Name>) -> Self {
        Self { counts: sensors.map(|sensor| (sensor, 0)).collect(), recent: Vec::new() }
    }

    pub fn press(&mut self, name: &str, now: Time) {
        let Some(sensor) = self.counts.iter().position(|(known, _)| **known == *name) else {
            return;
        };
        self.counts[sensor].1 += 1;
        self.recent.retain(|&(other, _)| other != sensor);
        self.recent.push((sensor, now));
    }

    pub fn forget_old(&mut self, now: Time) {
        self.recent.retain(|&(_, time)| now - time < WINDOW);
    }
}

/// The occasions on which anyone in a group started a goal, began an action or felt an emotion.
#[derive(Default, Serialize)]
pub(super) struct Occasions {
    count: u64,
    /// With the run cut into windows, how many hold one. It tells what chance alone would give.
    windows: u64,
    #[serde(skip)]
    last_window: Option<Time>,
    /// By the sensor's position.
    after: BTreeMap<usize, Response>,
}

#[derive(Default, Serialize)]
struct Response {
    /// How many presses were followed by one.
    presses: u64,
    /// The sum of the delays from each of those to the first.
    delay: Time,
    /// The number of the last of those presses.
    #[serde(skip)]
    last_press: u64,
}

impl Occasions {
    pub fn add(&mut self, now: Time, presses: &Presses) {
        self.count += 1;
        self.windows += u64::from(self.last_window.replace(now / WINDOW) != Some(now / WINDOW));
        for &(sensor, time) in &presses.recent {
            let (response, press) =
                (self.after.entry(sensor).or_default(), presses.counts[sensor].1);
            if std::mem::replace(&mut response.last_press, press) != press {
                response.presses += 1;
                response.delay += now - time;
            }
        }
    }
}
