//! Listens to gamepads, and to arcade encoders that act as joysticks.

use std::thread::sleep;
use std::time::Duration;

use gilrs::{EventType, Gilrs};

use super::RETRY;
use super::wiring::PanelHandle;

/// How often a quiet listener looks whether the run is over.
const POLL: Duration = Duration::from_millis(500);

/// Listens to all of them as one, until the run is over.
pub(super) fn run(handle: &PanelHandle) -> Option<()> {
    let mut retry = RETRY;
    let mut pads = loop {
        match Gilrs::new() {
            Ok(pads) => break pads,
            Err(why) => handle.link(Err(why.to_string()))?,
        }
        sleep(retry.wait());
    };
    let link = |pads: &Gilrs| {
        let names = Vec::from_iter(pads.gamepads().map(|(_, pad)| pad.name().to_owned()));
        handle.link(match names[..] {
            [] => Err("nothing is plugged in".into()),
            _ => Ok(format!("listening to {}", names.join(", "))),
        })
    };
    link(&pads)?;
    loop {
        let event = pads.next_event_blocking(Some(POLL)).map(|it| it.event);
        let (name, number) = match event {
            Some(EventType::Connected | EventType::Disconnected) => {
                link(&pads)?;
                continue;
            }
            Some(EventType::ButtonPressed(it, code)) => (name(it, "button", code.into_u32()), 1.0),
            Some(EventType::ButtonReleased(it, code)) => (name(it, "button", code.into_u32()), 0.0),
            Some(EventType::AxisChanged(it, to, code)) => (name(it, "axis", code.into_u32()), to),
            _ => {
                handle.work(|_, _| {})?;
                continue;
            }
        };
        handle.work(|panel, now| panel.hear(&name, Some(number.into()), now))?;
    }
}

/// The venue file's name for a button or an axis. One that has no place on the usual pad goes by its number.
fn name(part: impl std::fmt::Debug, sort: &str, code: u32) -> String {
    let spelt = format!("{part:?}").to_lowercase();
    let known = super::GAMEPAD.iter().find(|name| name.replace('_', "") == spelt);
    known.map_or_else(|| format!("{sort} {}", code & 0xffff), |&name| name.into())
}

#[cfg(test)]
mod tests {
    use gilrs::{Axis, Button};

    use super::name;

    #[test]
    fn parts_have_the_names_that_a_venue_file_takes() {
        assert_eq!(name(Button::South, "button", 1), "south");
        assert_eq!(name(Button::DPadUp, "button", 1), "dpad_up");
        assert_eq!(name(Button::LeftTrigger2, "button", 1), "left_trigger_2");
        assert_eq!(name(Axis::RightStickY, "axis", 1), "right_stick_y");
        assert_eq!(name(Button::Unknown, "button", 0x1_0120), "button 288");
    }
}
