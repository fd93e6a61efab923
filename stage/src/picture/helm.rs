//! Turns the mouse, a finger and the keys into moves of the camera of a play on foot.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, vec2, vec3};
use kiss3d::event::{Action, Key, MouseButton, TouchAction, WindowEvent};
use pathema_protocol::{Input, Time, seconds};

use super::buttons::Row;
use super::input::name;
use crate::view::View;

/// How many pixels the pointer may stray in a click.
const SLACK: f32 = 6.0;
/// The radians turned by a drag as long as the picture is high.
const TURN: f32 = 3.0;
/// The seconds of holding that one tap of a key is worth.
const TAP: f32 = 0.08;

/// What only the picture can make sense of.
#[derive(Debug, PartialEq)]
pub(super) enum Order {
    /// A click at a pixel.
    Click(Vec2),
    /// One of the speeds, from 0.
    Speed(usize),
    /// Back to the whole set.
    Home,
}

/// What the viewer is doing to the camera.
#[derive(Default)]
pub(super) struct Helm {
    /// Where the pointer is, in pixels.
    pointer: Vec2,
    /// While it is down: whether it pans, and how many pixels it has travelled.
    grip: Option<(bool, f32)>,
    /// The keys that are down and move the camera.
    held: BTreeSet<Key>,
    /// How far it has been turned since the stage was last told.
    turn: Vec2,
    /// How far it has been moved to the right, ahead and in.
    shift: Vec3,
    /// The time of the last view.
    time: Time,
}

impl Helm {
    /// Takes an event in a picture of some size. A key that presses a sensor does nothing else.
    pub fn hear(&mut self, event: WindowEvent, row: Row<'_>, size: (u32, u32)) -> Option<Order> {
        let height = size.1 as f32;
        match event {
            WindowEvent::Key(key, Action::Press, _) if row.with_key(&name(key)).is_none() => {
                if push(key) != Vec3::ZERO && self.held.insert(key) {
                    self.shift += push(key) * TAP;
                }
                let speed = ["1", "2", "3"].iter().position(|&digit| digit == name(key));
                return speed.map(Order::Speed).or((key == Key::Home).then_some(Order::Home));
            }
            WindowEvent::Key(key, Action::Release, _) => _ = self.held.remove(&key),
            // A key that is let go in another window is never heard of again.
            WindowEvent::Focus(false) => self.held.clear(),
            WindowEvent::Scroll(_, lines, _) => {
                self.shift.z += (lines as f32 / 40.0).clamp(-0.5, 0.5)
            }
            WindowEvent::CursorPos(x, y, _) | WindowEvent::Touch(_, x, y, TouchAction::Move, _) => {
                self.drag(vec2(x as f32, y as f32), height);
            }
            WindowEvent::MouseButton(button, Action::Press, _) => {
                self.grip = Some((button != MouseButton::Button1, 0.0));
            }
            WindowEvent::Touch(_, x, y, TouchAction::Start, _) => {
                (self.pointer, self.grip) = (vec2(x as f32, y as f32), Some((false, 0.0)));
            }
            WindowEvent::MouseButton(..) | WindowEvent::Touch(..) => {
                let (pans, travelled) = self.grip.take()?;
                return (!pans && travelled <= SLACK).then_some(Order::Click(self.pointer));
            }
            _ => {}
        }
        None
    }

    /// Moves the pointer, and the set with it if it is down.
    fn drag(&mut self, to: Vec2, height: f32) {
        let pixels = to - std::mem::replace(&mut self.pointer, to);
        let Some((pans, travelled)) = &mut self.grip else { return };
        *travelled += pixels.length();
        let pull = vec2(-pixels.x, pixels.y) / height;
        if *pans {
            self.shift += pull.extend(0.0);
        } else if *travelled > SLACK {
            self.turn += pull * TURN;
        }
    }

    /// What has been done to the camera since the last view, if anything.
    pub fn steer(&mut self, view: &View) -> Option<Input> {
        let elapsed = view.time.saturating_sub(std::mem::replace(&mut self.time, view.time));
        let elapsed = (seconds(elapsed) as f32 / view.pace() as f32).min(0.3);
        let held: Vec3 = self.held.iter().copied().map(push).sum();
        let shift = std::mem::take(&mut self.shift) + held * elapsed;
        let turn = std::mem::take(&mut self.turn);
        let steer = Input::Steer { turn: turn.into(), pan: [shift.x, shift.y], zoom: shift.z };
        (shift != Vec3::ZERO || turn != Vec2::ZERO).then_some(steer)
    }
}

/// How far a key moves the camera in a second: to the right, ahead and in.
fn push(key: Key) -> Vec3 {
    match key {
        Key::Left | Key::A => vec3(-0.8, 0.0, 0.0),
        Key::Right | Key::D => vec3(0.8, 0.0, 0.0),
        Key::Up | Key::W => vec3(0.0, 0.8, 0.0),
        Key::Down | Key::S => vec3(0.0, -0.8, 0.0),
        Key::Equals | Key::Add | Key::PageUp => vec3(0.0, 0.0, 1.6),
        Key::Minus | Key::Subtract | Key::PageDown => vec3(0.0, 0.0, -1.6),
        _ => Vec3::ZERO,
    }
}

#[cfg(test)]
mod tests {
    use kiss3d::event::Modifiers;
    use pathema_protocol::Sensor;

    use super::*;

    /// What these events order and how they steer, on a screen with sensors on the keys 1 and A.
    fn heard(events: &[WindowEvent]) -> (Vec<Order>, Option<Input>) {
        let sensor = |key: &str| Sensor {
            name: key.into(),
            key: Some(key.into()),
            icon: None,
            colour: [0; 3],
        };
        let (sensors, size, mut helm) = (["1", "A"].map(sensor), (800, 600), Helm::default());
        let row = Row::new(&sensors, size, true);
        let orders = events.iter().filter_map(|&event| helm.hear(event, row, size)).collect();
        (orders, helm.steer(&View::default()))
    }

    #[test]
    fn an_unsteady_click_is_a_click_and_a_drag_is_not() {
        let to = |x| WindowEvent::CursorPos(x, 50.0, Modifiers::empty());
        let [down, up] = [Action::Press, Action::Release].map(|action| {
            WindowEvent::MouseButton(MouseButton::Button1, action, Modifiers::empty())
        });
        assert_eq!(
            heard(&[to(10.0), down, to(13.0), up]),
            (vec![Order::Click(vec2(13.0, 50.0))], None)
        );
        let turned = Input::Steer { turn: [-1.5, 0.0], pan: [0.0; 2], zoom: 0.0 };
        assert_eq!(heard(&[to(10.0), down, to(310.0), up, to(400.0)]), (vec![], Some(turned)));
    }

    #[test]
    fn a_key_that_presses_a_sensor_does_nothing_else() {
        let down = |key| WindowEvent::Key(key, Action::Press, Modifiers::empty());
        assert_eq!(heard(&[down(Key::Key1), down(Key::A)]), (vec![], None));
        let (orders, steer) = heard(&[down(Key::Key2), down(Key::D)]);
        assert_eq!(orders, [Order::Speed(1)]);
        assert!(matches!(steer, Some(Input::Steer { pan: [right, 0.0], .. }) if right > 0.0));
    }
}
