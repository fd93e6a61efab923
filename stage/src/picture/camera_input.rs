//! Turns the mouse, a finger and the keys into moves of the steered camera.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, vec2, vec3};
use pathema_protocol::{Input, Time, seconds};

use super::event::{Event, RIGHT};
use crate::view::View;

/// How many pixels the pointer may stray in a click.
const SLACK: f32 = 6.0;
/// The radians turned by a drag as long as the picture is high.
const TURN: f32 = 3.0;
/// The seconds of holding that one tap of a key is worth.
const TAP: f32 = 0.08;

/// What only the picture can make sense of.
#[derive(Debug, PartialEq)]
pub(super) enum Command {
    /// A click at a pixel.
    Click(Vec2),
    /// One of the speeds, from 0.
    Speed(usize),
    /// Back to the whole set.
    Home,
}

/// The finger that has hold of the set.
struct Drag {
    /// Which it is.
    id: u64,
    /// The pixel that it is at.
    pixel: Vec2,
    /// How many pixels it has travelled.
    travelled: f32,
}

/// What the viewer is doing to the camera.
#[derive(Default)]
pub(super) struct CameraInput {
    /// The last finger that went down, until it comes up.
    drag: Option<Drag>,
    /// The keys that are down and move the camera.
    held: BTreeSet<&'static str>,
    /// How far it has been turned since the stage was last told.
    turn: Vec2,
    /// How far it has been moved to the right, ahead and in.
    shift: Vec3,
    /// The time of the last view.
    time: Time,
}

impl CameraInput {
    /// Takes an event in a picture of some height.
    pub fn hear(&mut self, event: Event, height: u32) -> Option<Command> {
        match event {
            Event::KeyDown("HOME") => return Some(Command::Home),
            Event::KeyDown(key) => {
                if push(key) != Vec3::ZERO && self.held.insert(key) {
                    self.shift += push(key) * TAP;
                }
                return ["1", "2", "3"].iter().position(|&digit| digit == key).map(Command::Speed);
            }
            Event::KeyUp(key) => _ = self.held.remove(key),
            Event::Blur => (self.held, self.drag) = Default::default(),
            Event::Wheel(notches) => self.shift.z += (notches / 4.0).clamp(-0.5, 0.5),
            Event::Down(id, pixel) => self.drag = Some(Drag { id, pixel, travelled: 0.0 }),
            Event::Move(id, pixel) => self.drag(id, pixel, height as f32),
            Event::Up(id) => {
                let Drag { pixel, travelled, .. } = self.drag.take_if(|drag| drag.id == id)?;
                return (id != RIGHT && travelled <= SLACK).then_some(Command::Click(pixel));
            }
            Event::Close | Event::Leave => {}
        }
        None
    }

    /// Moves a finger, and the set with it if it has hold.
    fn drag(&mut self, id: u64, to: Vec2, height: f32) {
        let Some(drag) = self.drag.as_mut().filter(|drag| drag.id == id) else { return };
        let pixels = to - std::mem::replace(&mut drag.pixel, to);
        drag.travelled += pixels.length();
        let pull = vec2(-pixels.x, pixels.y) / height;
        if id == RIGHT {
            self.shift += pull.extend(0.0);
        } else if drag.travelled > SLACK {
            self.turn += pull * TURN;
        }
    }

    /// What has been done to the camera since the last view, if anything.
    pub fn steer(&mut self, view: &View) -> Option<Input> {
        let elapsed = view.time.saturating_sub(std::mem::replace(&mut self.time, view.time));
        let elapsed =
            (seconds(elapsed) as f32 / view.reached.unwrap_or(view.pace()) as f32).min(0.3);
        let held: Vec3 = self.held.iter().copied().map(push).sum();
        let shift = std::mem::take(&mut self.shift) + held * elapsed;
        let turn = std::mem::take(&mut self.turn);
        let steer = Input::Steer { turn: turn.into(), pan: [shift.x, shift.y], zoom: shift.z };
        (shift != Vec3::ZERO || turn != Vec2::ZERO).then_some(steer)
    }
}

/// How far a key moves the camera in a second: to the right, ahead and in.
fn push(key: &str) -> Vec3 {
    match key {
        "LEFT" | "A" => vec3(-0.8, 0.0, 0.0),
        "RIGHT" | "D" => vec3(0.8, 0.0, 0.0),
        "UP" | "W" => vec3(0.0, 0.8, 0.0),
        "DOWN" | "S" => vec3(0.0, -0.8, 0.0),
        "EQUALS" | "PLUS" | "PAGE_UP" => vec3(0.0, 0.0, 1.6),
        "MINUS" | "PAGE_DOWN" => vec3(0.0, 0.0, -1.6),
        _ => Vec3::ZERO,
    }
}

#[cfg(test)]
mod tests {
    use super::Event::{Down, KeyDown, Move, Up};
    use super::*;

    /// What these events command and how they steer, in a picture 600 pixels high.
    fn heard(events: &[Event]) -> (Vec<Command>, Option<Input>) {
        let mut camera_input = CameraInput::default();
        let commands = events.iter().filter_map(|&event| camera_input.hear(event, 600)).collect();
        (commands, camera_input.steer(&View::default()))
    }

    fn at(x: f32) -> Vec2 {
        vec2(x, 50.0)
    }

    #[test]
    fn an_unsteady_click_is_a_click_and_a_drag_is_not() {
        let click = [Down(1, at(10.0)), Move(1, at(13.0)), Up(1)];
        assert_eq!(heard(&click), (vec![Command::Click(at(13.0))], None));
        let drag = [Down(1, at(10.0)), Move(1, at(310.0)), Up(1), Move(1, at(400.0))];
        let turned = Input::Steer { turn: [-1.5, 0.0], pan: [0.0; 2], zoom: 0.0 };
        assert_eq!(heard(&drag), (vec![], Some(turned)));
    }

    #[test]
    fn a_finger_that_rests_on_the_screen_does_not_shake_the_camera() {
        let events = [Down(1, at(10.0)), Down(2, at(500.0)), Move(1, at(11.0)), Up(1), Up(2)];
        assert_eq!(heard(&events), (vec![Command::Click(at(500.0))], None));
    }

    #[test]
    fn keys_choose_speeds_and_move_the_camera() {
        let (commands, steer) = heard(&[KeyDown("2"), KeyDown("D")]);
        assert_eq!(commands, [Command::Speed(1)]);
        assert!(matches!(steer, Some(Input::Steer { pan: [right, 0.0], .. }) if right > 0.0));
    }
}
