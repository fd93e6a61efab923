//! Keeps track of the keys and fingers that are down, so that each goes down and comes up once.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, vec2};
use pathema_protocol::Name;

use super::buttons::Row;
use super::event::{Event, RIGHT};
use crate::touch::Touch;

/// What is down.
#[derive(Default)]
pub(super) struct Input {
    /// The keys. The system repeats them, and a repeat is not a press.
    keys: BTreeSet<&'static str>,
    /// The fingers, each with the place and the button that it went down on.
    fingers: BTreeMap<u64, ([f32; 2], Option<Name>)>,
}

impl Input {
    /// What an event means in a picture of some size.
    pub fn hear(&mut self, event: Event, row: Row<'_>, (width, height): (u32, u32)) -> Vec<Touch> {
        match event {
            Event::KeyDown(name) if self.keys.insert(name) => {
                vec![Touch::Key { name, is_down: true }]
            }
            Event::KeyUp(name) if self.keys.remove(name) => {
                vec![Touch::Key { name, is_down: false }]
            }
            Event::Down(id, pixel) if id != RIGHT => {
                let share = pixel / vec2(width as f32, height as f32);
                let place = share.clamp(Vec2::ZERO, Vec2::ONE).to_array();
                let button = row.under(pixel).map(|sensor| sensor.name.clone());
                // If its last going up was never heard of, it must not be deaf for ever.
                let earlier = self.fingers.insert(id, (place, button.clone()));
                let down = Touch::Finger { id, place, button, is_down: true };
                earlier.map(|earlier| lifted((id, earlier))).into_iter().chain([down]).collect()
            }
            Event::Up(id) => self.fingers.remove_entry(&id).map(lifted).into_iter().collect(),
            Event::Blur => {
                let Self { keys, fingers } = std::mem::take(self);
                let keys = keys.into_iter().map(|name| Touch::Key { name, is_down: false });
                keys.chain(fingers.into_iter().map(lifted)).collect()
            }
            Event::Close => vec![Touch::Close],
            _ => Vec::new(),
        }
    }
}

/// A finger's coming up.
fn lifted((id, (place, button)): (u64, ([f32; 2], Option<Name>))) -> Touch {
    Touch::Finger { id, place, button, is_down: false }
}

#[cfg(test)]
mod tests {
    use pathema_protocol::Sensor;

    use super::Event::{Blur, Down, KeyDown, KeyUp, Move, Up};
    use super::*;

    /// What these events mean on a screen of 1000 by 800 with two buttons.
    fn heard(events: &[Event]) -> Vec<Touch> {
        let sensor =
            |name: &str| Sensor { name: name.into(), key: None, icon: None, colour: [0; 3] };
        let (sensors, size, mut input) =
            (["one", "two"].map(sensor), (1000, 800), Input::default());
        let row = Row::new(&sensors, size, true);
        events.iter().flat_map(|&event| input.hear(event, row, size)).collect()
    }

    fn key(name: &'static str, is_down: bool) -> Touch {
        Touch::Key { name, is_down }
    }

    fn finger(id: u64, place: [f32; 2], button: Option<&str>, is_down: bool) -> Touch {
        Touch::Finger { id, place, button: button.map(Name::from), is_down }
    }

    #[test]
    fn a_held_key_goes_down_once_and_every_tap_counts() {
        let events = [KeyUp("1"), KeyDown("1"), KeyDown("1"), KeyUp("1"), KeyDown("1")];
        assert_eq!(heard(&events), [key("1", true), key("1", false), key("1", true)]);
    }

    #[test]
    fn a_finger_comes_up_from_the_button_that_it_went_down_on() {
        let events = [
            Down(7, vec2(550.0, 720.0)),
            Down(8, vec2(250.0, 200.0)),
            Down(RIGHT, vec2(550.0, 720.0)),
            Move(7, Vec2::ZERO),
            Up(7),
        ];
        let on_two = |is_down| finger(7, [0.55, 0.9], Some("two"), is_down);
        assert_eq!(heard(&events), [on_two(true), finger(8, [0.25; 2], None, true), on_two(false)]);
    }

    #[test]
    fn everything_comes_up_when_the_keyboard_is_lost() {
        let events = [KeyDown("CTRL"), Down(1, Vec2::ZERO), Blur, KeyUp("CTRL"), Up(1)];
        assert_eq!(heard(&events)[2..], [key("CTRL", false), finger(1, [0.0; 2], None, false)]);
    }
}
