//! A venue's devices, connected to a live ring.

use std::sync::{Arc, Mutex, Weak};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use pathema_protocol::{Change, Fault, Frame, Input, Name, Programme};
use pathema_stage::Touch;

use super::lights::Lights;
use super::panel::{Device, Outlets, Panel};
use super::{Layout, Region, Venue, osc, serial};
use crate::process::{detach, locked};
use crate::vitals::Vitals;

/// How often dials are passed on, and buttons are looked at.
const TEND_EVERY: Duration = Duration::from_millis(20);

/// The ring's way to its devices. It is cheap to clone, and no call waits for a device. When the
/// last clone goes, the devices are closed and the lights are put out.
#[derive(Clone)]
pub(crate) struct Wiring(Arc<Devices>);

struct Devices {
    keyboard: Arc<Mutex<Panel>>,
    touch: Arc<Mutex<Panel>>,
    regions: Vec<Region>,
    /// All of them, the keyboard's and the screen's too.
    panels: Vec<Arc<Mutex<Panel>>>,
    lights: Vec<Lights>,
    began: Instant,
}

/// How a device's thread reaches its panel. It does not keep the wiring alive.
#[derive(Clone)]
pub(super) struct PanelHandle {
    panel: Weak<Mutex<Panel>>,
    began: Instant,
}

impl PanelHandle {
    /// Works the panel, at the time now. Gives nothing once the run is over.
    pub fn work(&self, work: impl FnOnce(&mut Panel, Duration)) -> Option<()> {
        self.panel.upgrade().map(|panel| work(&mut locked(&panel), self.now()))
    }

    /// Says that the device can be heard, or why not. It too gives nothing once the run is over.
    pub fn link(&self, link: Result<String, String>) -> Option<()> {
        self.work(|panel, _| panel.link(link))
    }

    pub fn now(&self) -> Duration {
        self.began.elapsed()
    }
}

/// Listens to a MIDI port, or else to the gamepads.
#[cfg(feature = "controllers")]
fn listen_to_controller(port: Option<&str>, handle: &PanelHandle) -> Option<()> {
    port.map_or_else(|| super::gamepad::run(handle), |port| super::midi::run(port, handle))
}

#[cfg(not(feature = "controllers"))]
fn listen_to_controller(_: Option<&str>, handle: &PanelHandle) -> Option<()> {
    handle.link(Err("this Pathema was built without the feature `controllers`".into()))
}

impl Wiring {
    /// Starts the devices' threads. A device that is not there is no fault: it is waited for.
    pub fn connect(
        venue: &Venue,
        programme: &Programme,
        touches: Sender<Input>,
        vitals: Arc<Vitals>,
    ) -> Result<Self, Fault> {
        let outlets = Outlets { touches, vitals, is_monitored: venue.is_monitored };
        let (began, mut panels) = (Instant::now(), Vec::new());
        let handle =
            |panel: &Arc<Mutex<Panel>>| PanelHandle { panel: Arc::downgrade(panel), began };
        let mut add = |name: String, device: Device, layout: &Layout| {
            let mut panel = Panel::new(name, device, layout.clone(), outlets.clone());
            panel.restage(programme);
            let panel = Arc::new(Mutex::new(panel));
            panels.push(panel.clone());
            panel
        };
        let keyboard = add("keyboard".into(), Device::Keyboard, &venue.keyboard);
        let touch = add("touch".into(), Device::Touch, &venue.touch);
        for &(at, ref layout) in &venue.listeners {
            let handle = handle(&add(format!("OSC {at}"), Device::Osc, layout));
            detach("OSC", move || _ = osc::run(at, &handle))?;
        }
        for (port, layout) in venue.boards.iter().cloned() {
            let handle = handle(&add(format!("serial {}", port.path), Device::Serial, &layout));
            detach("serial", move || _ = serial::run(&port, &handle))?;
        }
        for (port, layout) in &venue.instruments {
            let port = port.clone();
            let name = format!("MIDI {port}").trim_end().into();
            let handle = handle(&add(name, Device::Controller, layout));
            detach("MIDI", move || _ = listen_to_controller(Some(&port), &handle))?;
        }
        if let Some(layout) = &venue.gamepad {
            let handle = handle(&add("gamepad".into(), Device::Controller, layout));
            detach("gamepad", move || _ = listen_to_controller(None, &handle))?;
        }
        let handles = Vec::from_iter(panels.iter().map(handle));
        detach("venue", move || {
            while handles.iter().all(|handle| handle.work(Panel::tend).is_some()) {
                sleep(TEND_EVERY);
            }
        })?;
        let light = |desk| Lights::connect(desk, outlets.vitals.clone(), began);
        let lights = venue.desks.iter().cloned().map(light).collect::<Result<_, _>>()?;
        let regions = venue.regions.clone();
        Ok(Self(Arc::new(Devices { keyboard, touch, regions, panels, lights, began })))
    }

    /// Takes one of the window's keys or fingers.
    pub fn hear(&self, touch: Touch) {
        if let Some((panel, name, is_down)) = self.button(&touch) {
            let (mut panel, now) = (locked(panel), self.0.began.elapsed());
            if is_down || panel.has_button(&name) {
                panel.hear(&name, Some(u8::from(is_down).into()), now);
            }
        }
    }

    /// Whether a key or a finger presses something, and so should do nothing else.
    pub fn claims(&self, touch: &Touch) -> bool {
        self.button(touch).is_some_and(|(panel, name, _)| locked(panel).has_button(&name))
    }

    /// The panel that a touch is on, its name there, and whether it is down.
    fn button(&self, touch: &Touch) -> Option<(&Mutex<Panel>, String, bool)> {
        match touch {
            Touch::Key { name, is_down } => Some((&self.0.keyboard, (*name).into(), *is_down)),
            Touch::Finger { place, button, is_down, .. } => {
                let region = self.0.regions.iter().find(|region| region.holds(*place));
                let name = match (button, region) {
                    (Some(sensor), _) => sensor.to_string(),
                    (None, Some(region)) => region.name.clone(),
                    (None, None) => format!("x {:.2}, y {:.2}", place[0], place[1]),
                };
                Some((&self.0.touch, name, *is_down))
            }
            _ => None,
        }
    }

    /// Tells the lights how the characters feel.
    pub fn feel(&self, changes: &[Change]) {
        self.0.lights.iter().for_each(|lights| lights.pending().feel(changes));
    }

    /// Tells the lights a frame's cues.
    pub fn cue(&self, frame: &Frame) {
        self.0.lights.iter().for_each(|lights| lights.pending().cue(frame));
    }

    /// Tells the lights of a press that has reached the stage, from wherever.
    pub fn echo(&self, sensor: &Name) {
        self.0.lights.iter().for_each(|lights| lights.pending().echo(sensor));
    }

    /// Takes up a play that has been edited.
    pub fn restage(&self, programme: &Programme) {
        self.0.panels.iter().for_each(|panel| locked(panel).restage(programme));
        self.0.lights.iter().for_each(|lights| lights.pending().restage(programme));
    }
}
