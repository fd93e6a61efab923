//! One device's buttons and dials: what it says goes in, and the ring's inputs come out.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::Sender;
use pathema_grammar::nearest;
use pathema_protocol::{Area, Input, Name, Programme, Sensor, excerpt};

use super::Layout;
use super::address::address;
use super::button::Button;
use super::dial::DialState;
use super::monitor::Monitor;
use super::rate_limit::RateLimit;
use super::tracker::Tracker;
use crate::vitals::{Health, Vitals};

/// The presses that are taken from one device in a second.
const PRESSES: u32 = 2000;
/// How long no press must be dropped before a flood is over.
const CALM: Duration = Duration::from_secs(2);

/// The sorts of device.
#[derive(Clone, Copy)]
pub(super) enum Device {
    Keyboard,
    Touch,
    Osc,
    Serial,
    /// MIDI, or a gamepad.
    Controller,
}

/// Where every panel's work goes.
#[derive(Clone)]
pub(super) struct Outlets {
    pub touches: Sender<Input>,
    pub vitals: Arc<Vitals>,
    pub is_monitored: bool,
}

/// A device, as the ring and the operator know it.
pub(super) struct Panel {
    /// What the operator's page and the log call it.
    name: String,
    device: Device,
    layout: Layout,
    /// Each button by the device's name for it, with the sensor that it presses.
    buttons: BTreeMap<String, (Name, Button)>,
    dials: BTreeMap<String, DialState>,
    pub tracker: Tracker,
    /// The buttons that have been reported as stuck.
    stuck: Vec<String>,
    /// A sensor that one of its buttons presses, and that an edit has taken out of the play.
    lost: Option<Name>,
    limit: RateLimit,
    /// When a press was last dropped, while a flood lasts.
    flooded: Option<Duration>,
    /// Why the device cannot be heard, if it cannot.
    absence: Option<String>,
    /// The last thing that happened to it, in words, which is what is said of it while it is well.
    news: Option<String>,
    monitor: Monitor,
    outlets: Outlets,
}

/// The time that a board takes to start, and to say how its buttons stand.
const BOARD_START: Duration = Duration::from_secs(4);

impl Device {
    /// What it calls the button for a sensor, without being told by the venue file.
    fn button_for(self, sensor: &Sensor) -> Option<String> {
        match self {
            Self::Keyboard => sensor.key.clone(),
            Self::Touch | Self::Serial => Some(sensor.name.to_string()),
            Self::Osc => Some(address(&["press", &sensor.name])),
            Self::Controller => None,
        }
    }
}

impl Panel {
    /// It has no buttons until [`Self::restage`].
    pub fn new(name: String, device: Device, layout: Layout, outlets: Outlets) -> Self {
        Self {
            monitor: Monitor::new(&name, outlets.is_monitored),
            name,
            device,
            dials: layout.dials.keys().map(|name| (name.clone(), DialState::default())).collect(),
            tracker: Tracker::new(layout.tracker.clone()),
            layout,
            buttons: BTreeMap::new(),
            stuck: Vec::new(),
            lost: None,
            limit: RateLimit::per_second(PRESSES),
            flooded: None,
            absence: None,
            news: None,
            outlets,
        }
    }

    /// Takes up a play's sensors. A button that is held stays held.
    pub fn restage(&mut self, programme: &Programme) {
        // Backward, so that of two sensors on one key it is the first that is kept.
        let sensors = programme.sensors.iter().rev();
        let usual = sensors.filter_map(|it| Some((self.device.button_for(it)?, it.name.clone())));
        let buttons = usual.chain(self.layout.buttons.clone()).map(|(name, sensor)| {
            let button = self.buttons.get(&name).map(|(_, button)| *button).unwrap_or_default();
            (name, (sensor, button))
        });
        self.buttons = buttons.collect();
        let is_tracked = |area: &&Area| Some(&area.name) == programme.tracked.as_ref();
        self.tracker.area = programme.areas.iter().find(is_tracked).cloned();
        let is_lost = |sensor: &&Name| programme.sensors.iter().all(|it| it.name != **sensor);
        self.lost = self.layout.buttons.values().find(is_lost).cloned();
    }

    pub fn has_button(&self, name: &str) -> bool {
        self.buttons.contains_key(name)
    }

    /// The device has given a name, alone or with a number.
    pub fn hear(&mut self, name: &str, number: Option<f64>, now: Duration) {
        let said = match number {
            Some(number) => format!("`{}` = {}", excerpt(name), number as f32),
            None => format!("`{}`", excerpt(name)),
        };
        if number.is_some_and(|number| !number.is_finite()) {
            self.ignore(name, &format!("{said} is not a number"), now);
        } else if let Some((dial, state)) =
            self.layout.dials.get(name).zip(self.dials.get_mut(name))
        {
            match number {
                Some(reading) => state.turn(dial, reading),
                None => self.ignore(name, &format!("{said} is a dial, and needs a number"), now),
            }
        } else if self.has_button(name) {
            self.work_button(name, number, &said, now);
        } else {
            self.ignore(name, &format!("{said} is not mapped"), now);
        }
    }

    /// A tracker has sent a message.
    pub fn track(&mut self, address: &str, arguments: &[rosc::OscType], now: Duration) {
        match self.tracker.hear(address, arguments, now) {
            Ok(Some([x, y])) => {
                self.monitor.show(&format!("`{address}` has someone at x {x}, y {y}"), false, now);
            }
            Ok(None) => {}
            Err(why) => self.ignore(address, &format!("`{address}` {why}"), now),
        }
    }

    fn work_button(&mut self, name: &str, number: Option<f64>, said: &str, now: Duration) {
        let Some((sensor, button)) = self.buttons.get_mut(name) else { return };
        let (is_down, sensor) = (number != Some(0.0), sensor.clone());
        // A board that opens by saying that a button is down tells of a press that the last show counted.
        let was_counted = matches!(self.device, Device::Serial)
            && number.is_some()
            && !self.layout.only_taps
            && button.is_unheard()
            && now < BOARD_START
            && self.outlets.vitals.supervision.get().is_some_and(|it| it.restarts > 0);
        let is_pressed = is_down && button.down(self.layout.timing, now) && !was_counted;
        if !is_down || number.is_none() || self.layout.only_taps {
            button.up(now);
        }
        if !is_pressed {
            // A board says over and over that a button is down, and is meant to.
            if is_down && !matches!(self.device, Device::Serial) {
                self.monitor.show(&format!("{said} is still held, or has bounced"), false, now);
            }
            return;
        }
        let press = Input::Press { sensor: sensor.clone() };
        if self.outlets.vitals.is_dark() {
            self.tell(format!("{said} would press {sensor}, but the venue is closed"), true, now);
        } else if self.limit.spend(now) && self.outlets.touches.try_send(press).is_ok() {
            self.tell(format!("{said} presses {sensor}"), true, now);
        } else {
            self.flooded = Some(now);
        }
    }

    /// The device has said something that means nothing here. Those of one `sort` are mentioned once.
    pub fn ignore(&mut self, sort: &str, text: &str, now: Duration) {
        // Most keys, and most of the screen, are not meant to do anything.
        if !self.outlets.is_monitored && matches!(self.device, Device::Osc | Device::Serial) {
            let names = self.buttons.keys().chain(self.dials.keys()).map(String::as_str);
            // A board's spare pin is no slip for the pin beside it.
            let is_slip = |name: &&str| {
                name.trim_end_matches(char::is_numeric) != sort.trim_end_matches(char::is_numeric)
            };
            self.monitor.mention(sort, || match nearest(sort, names).filter(is_slip) {
                Some(meant) => format!("{text}; did you mean `{meant}`?"),
                None => text.into(),
            });
        }
        self.monitor.show(text, false, now);
    }

    fn tell(&mut self, news: String, is_press: bool, now: Duration) {
        self.monitor.show(&news, is_press, now);
        self.news = Some(news);
    }

    /// The device can be heard, and this says how; or it cannot, and this says why.
    pub fn link(&mut self, link: Result<String, String>) {
        (self.news, self.absence) = (link.clone().ok(), link.err());
        self.report();
    }

    /// Does what waits on time alone, and says how the device is.
    pub fn tend(&mut self, now: Duration) {
        // The story stands still while the venue is closed. A dial's last value waits for it.
        if self.outlets.vitals.is_dark() {
            self.dials.values_mut().for_each(DialState::forget_swing);
        } else {
            self.pass_dials_on(now);
        }
        let (before, Outlets { touches, vitals, .. }) = (self.tracker.count(), &self.outlets);
        let mut is_told = false;
        self.tracker.pass_on(now, |input| {
            is_told = true;
            vitals.is_dark() || touches.try_send(input).is_ok()
        });
        if is_told || before != self.tracker.count() {
            self.news = Some(format!("visitors: {}", self.tracker.count()));
        }
        if self.flooded.take_if(|last| now >= *last + CALM).is_some() {
            self.news = Some("no more presses are being dropped".into());
        }
        let timing = self.layout.timing;
        let stuck = self.buttons.iter().filter(|(_, (_, button))| button.is_stuck(timing, now));
        let stuck = Vec::from_iter(stuck.map(|(name, (sensor, _))| format!("`{name}` ({sensor})")));
        let was_stuck = std::mem::replace(&mut self.stuck, stuck);
        if self.stuck.is_empty() && !was_stuck.is_empty() {
            self.news = Some(format!("released: {}", was_stuck.join(", ")));
        }
        self.report();
    }

    fn report(&self) {
        if let Some(health) = self.health() {
            self.outlets.vitals.report(&self.name, health);
        }
    }

    fn pass_dials_on(&mut self, now: Duration) {
        for ((name, dial), state) in self.layout.dials.iter().zip(self.dials.values_mut()) {
            let Some(reading) = state.due(now) else { continue };
            let (input, value) = dial.input(reading);
            // A value that the ring has no room for is still owed.
            if self.outlets.touches.try_send(input).is_ok() {
                state.settle(dial, now);
                let (reading, who, attribute) = (reading as f32, &dial.who, &dial.attribute);
                let news = format!("`{name}` = {reading} sets {who}.{attribute} to {value:.3}");
                self.monitor.show(&news, false, now);
                self.news = Some(news);
            }
        }
    }

    /// There is nothing to say of a keyboard or a screen that has not been used: there may be none.
    fn health(&self) -> Option<Health> {
        if let Some(why) = &self.absence {
            Some(Health::Away(format!("{why}; trying again")))
        } else if self.flooded.is_some() {
            Some(Health::Ailing(format!(
                "presses are being dropped: there are over {PRESSES} a second, or the show is not taking them"
            )))
        } else if let Some(sensor) = &self.lost {
            Some(Health::Ailing(format!(
                "the play no longer has the sensor `{sensor}`; mend the venue file and restart"
            )))
        } else if !self.stuck.is_empty() {
            Some(Health::Ailing(format!("held or stuck: {}", self.stuck.join(", "))))
        } else {
            self.news.clone().map(Health::Well)
        }
    }
}

#[cfg(test)]
mod tests;
