//! Turns the window's events into presses.

use std::collections::BTreeSet;

use glam::{Vec2, vec2};
use kiss3d::event::{Action, Key, MouseButton, TouchAction, WindowEvent};

use super::Touch;
use super::buttons::Row;

/// What must be remembered between one event and the next.
#[derive(Default)]
pub(super) struct Input {
    /// The keys that are down. The system repeats them, and a repeat is not a press.
    held: BTreeSet<Key>,
    /// Where the pointer is, in pixels.
    pointer: Vec2,
}

impl Input {
    /// What an event means, if anything.
    pub fn hear(&mut self, event: WindowEvent, row: Row<'_>) -> Option<Touch> {
        let pressed = match event {
            WindowEvent::Close | WindowEvent::Key(Key::Escape, Action::Press, _) => {
                return Some(Touch::Close);
            }
            WindowEvent::Key(key, Action::Press, _) if self.held.insert(key) => {
                row.with_key(&name(key))
            }
            WindowEvent::Key(key, Action::Release, _) => {
                self.held.remove(&key);
                None
            }
            WindowEvent::CursorPos(x, y, _) => {
                self.pointer = vec2(x as f32, y as f32);
                None
            }
            WindowEvent::MouseButton(MouseButton::Button1, Action::Press, _) => {
                row.under(self.pointer)
            }
            WindowEvent::Touch(_, x, y, TouchAction::Start, _) => {
                row.under(vec2(x as f32, y as f32))
            }
            _ => None,
        };
        pressed.map(Touch::Press)
    }
}

/// A key as a play names it. A digit is the same on the keypad as above the letters.
pub(super) fn name(key: Key) -> String {
    format!("{key:?}").trim_start_matches("Key").trim_start_matches("Numpad").to_uppercase()
}

#[cfg(test)]
mod tests {
    use kiss3d::event::Modifiers;
    use pathema_protocol::Sensor;

    use super::*;

    /// What these events mean on a screen whose sensors are on the keys 1 and SPACE.
    fn heard(events: &[WindowEvent]) -> Vec<Touch> {
        let sensors = ["1", "SPACE"].map(|key| Sensor {
            name: key.into(),
            key: Some(key.into()),
            icon: None,
            colour: [0; 3],
        });
        let row = Row::new(&sensors, (1024, 768), true);
        let mut input = Input::default();
        events.iter().filter_map(|&event| input.hear(event, row)).collect()
    }

    #[test]
    fn a_held_key_presses_once_and_every_tap_presses() {
        let down = |key| WindowEvent::Key(key, Action::Press, Modifiers::empty());
        let up = |key| WindowEvent::Key(key, Action::Release, Modifiers::empty());
        assert_eq!(heard(&[down(Key::Space), down(Key::Space)]), [Touch::Press(1)]);
        let taps = [down(Key::Key1), up(Key::Key1), down(Key::Key1), down(Key::Numpad1)];
        assert_eq!(heard(&taps), vec![Touch::Press(0); 3]);
        assert_eq!(heard(&[down(Key::A), down(Key::Escape)]), [Touch::Close]);
    }

    #[test]
    fn a_finger_presses_the_button_under_it() {
        let finger = |x, y| WindowEvent::Touch(0, x, y, TouchAction::Start, Modifiers::empty());
        assert_eq!(heard(&[finger(570.0, 700.0), finger(570.0, 300.0)]), [Touch::Press(1)]);
    }
}
