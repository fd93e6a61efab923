//! The room that a play is shown in: its buttons, its dials and its lights.
//!
//! `file` reads a venue file into a [`Venue`], and [`Wiring`] connects that to a live ring. Whatever
//! a device says goes through its `panel`, which makes inputs of it. Times here are of the machine's
//! steady clock, from when the wiring was connected.

mod address;
mod button;
mod dial;
mod file;
#[cfg(feature = "controllers")]
mod gamepad;
pub(crate) mod hours;
mod lights;
mod lines;
#[cfg(feature = "controllers")]
mod midi;
mod monitor;
mod osc;
mod panel;
mod rate_limit;
mod scale;
mod serial;
mod tracker;
mod wiring;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use pathema_protocol::Name;

use hours::Hours;
pub(crate) use wiring::Wiring;

/// The waits before a device is tried again. Whoever has just plugged it in is still watching.
const RETRY: pathema_protocol::Backoff = pathema_protocol::Backoff::new(250, 4000);

/// The buttons and the axes of the usual gamepad.
const GAMEPAD: [&str; 25] = [
    "south",
    "east",
    "north",
    "west",
    "c",
    "z",
    "left_trigger",
    "left_trigger_2",
    "right_trigger",
    "right_trigger_2",
    "select",
    "start",
    "mode",
    "left_thumb",
    "right_thumb",
    "dpad_up",
    "dpad_down",
    "dpad_left",
    "dpad_right",
    "left_stick_x",
    "left_stick_y",
    "left_z",
    "right_stick_x",
    "right_stick_y",
    "right_z",
];

/// A venue file that has been checked against its play.
#[derive(Default)]
pub struct Venue {
    /// Whether all that arrives is shown on standard error.
    is_monitored: bool,
    keyboard: Layout,
    /// Its buttons are the regions.
    touch: Layout,
    /// In written order. The first that a finger is in takes it.
    regions: Vec<Region>,
    /// Where OSC is listened for.
    listeners: Vec<(SocketAddr, Layout)>,
    boards: Vec<(serial::Port, Layout)>,
    /// Each with some of its port's name.
    instruments: Vec<(String, Layout)>,
    gamepad: Option<Layout>,
    desks: Vec<lights::Desk>,
    /// When it is open, if the file says.
    pub hours: Option<Hours>,
}

/// What is on one device, by the names that it uses.
#[derive(Clone, Default)]
struct Layout {
    /// The sensor that each button presses, besides those that the play's own names do.
    buttons: BTreeMap<String, Name>,
    dials: BTreeMap<String, dial::Dial>,
    timing: button::Timing,
    /// Whether it never says that a button is up, so that each down is a whole press.
    only_taps: bool,
    tracker: tracker::Settings,
}

/// A part of the screen that is a button.
#[derive(Clone)]
struct Region {
    /// What the touch screen's layout calls it.
    name: String,
    /// Its edges across and down, as shares of the picture.
    edges: [[f64; 2]; 2],
}

impl Venue {
    /// That of a run with no venue file: the play's own keys and buttons, which do not bounce.
    pub fn usual() -> Self {
        let timing = button::Timing { debounce: Duration::ZERO, ..button::Timing::default() };
        let layout = Layout { timing, ..Layout::default() };
        Self { keyboard: layout.clone(), touch: layout, ..Self::default() }
    }
}

impl Region {
    fn holds(&self, place: [f32; 2]) -> bool {
        self.edges.iter().zip(place).all(|(&[from, to], at)| (from..=to).contains(&at.into()))
    }
}
