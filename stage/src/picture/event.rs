//! What happens to a window, in the few terms that the stage needs.

use glam::{Vec2, vec2};
use winit::dpi::PhysicalPosition;
use winit::event::{MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::touch::Touch;

/// The mouse's left button, as a finger.
pub(super) const LEFT: u64 = u64::MAX;

/// Any other of its buttons.
pub(super) const RIGHT: u64 = u64::MAX - 1;

/// How many pixels of a touchpad's scrolling are worth one notch of a wheel.
const NOTCH: f32 = 10.0;

/// Something that the window has been told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Event {
    /// A key is down, perhaps not for the first time.
    KeyDown(&'static str),
    /// A key has come up.
    KeyUp(&'static str),
    /// A finger has gone down at a pixel.
    Down(u64, Vec2),
    /// A finger has moved to a pixel.
    Move(u64, Vec2),
    /// A finger has come up.
    Up(u64),
    /// The mouse has left the window.
    Leave,
    /// The wheel has been turned forward by some notches.
    Wheel(f32),
    /// Another window has the keyboard, and will be the one to hear of whatever is let go.
    Blur,
    /// The desktop asks for the window to be closed.
    Close,
}

/// The events that have come since they were last taken.
#[derive(Default)]
pub(super) struct Events {
    /// Oldest first.
    pub waiting: Vec<Event>,
    /// Where the mouse is, in pixels.
    mouse: Vec2,
}

impl Events {
    /// Keeps what matters of one of winit's events.
    pub fn hear(&mut self, event: WindowEvent) {
        let pixel = |place: PhysicalPosition<f64>| vec2(place.x as f32, place.y as f32);
        self.waiting.push(match event {
            WindowEvent::KeyboardInput { event, .. } => {
                let PhysicalKey::Code(code) = event.physical_key else { return };
                let Some(name) = name(code) else { return };
                if event.state.is_pressed() { Event::KeyDown(name) } else { Event::KeyUp(name) }
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.mouse = pixel(position);
                return self.waiting.extend([LEFT, RIGHT].map(|id| Event::Move(id, self.mouse)));
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let id = if button == MouseButton::Left { LEFT } else { RIGHT };
                if state.is_pressed() { Event::Down(id, self.mouse) } else { Event::Up(id) }
            }
            WindowEvent::Touch(touch) => match touch.phase {
                TouchPhase::Started => Event::Down(touch.id, pixel(touch.location)),
                TouchPhase::Moved => Event::Move(touch.id, pixel(touch.location)),
                TouchPhase::Ended | TouchPhase::Cancelled => Event::Up(touch.id),
            },
            WindowEvent::MouseWheel { delta, .. } => Event::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => pixel(pixels).y / NOTCH,
            }),
            WindowEvent::CursorLeft { .. } => Event::Leave,
            WindowEvent::Focused(false) => Event::Blur,
            WindowEvent::CloseRequested => Event::Close,
            _ => return,
        });
    }
}

/// A key as a play or a venue names it, if it has a name.
fn name(code: KeyCode) -> Option<&'static str> {
    Some(match code {
        KeyCode::ControlLeft => "CTRL",
        KeyCode::AltLeft => "ALT",
        KeyCode::ShiftLeft => "SHIFT",
        KeyCode::ControlRight => "RIGHT_CTRL",
        KeyCode::AltRight => "RIGHT_ALT",
        KeyCode::ShiftRight => "RIGHT_SHIFT",
        KeyCode::PageUp => "PAGE_UP",
        KeyCode::PageDown => "PAGE_DOWN",
        KeyCode::NumpadAdd => "PLUS",
        KeyCode::NumpadSubtract => "MINUS",
        KeyCode::NumpadDivide => "SLASH",
        KeyCode::NumpadDecimal => "PERIOD",
        KeyCode::Equal => "EQUALS",
        KeyCode::Quote => "APOSTROPHE",
        KeyCode::Backquote => "GRAVE",
        KeyCode::BracketLeft => "LEFT_BRACKET",
        KeyCode::BracketRight => "RIGHT_BRACKET",
        // The rest are named as the web names them, less the group that they are in.
        _ => {
            let whole = format!("{code:?}");
            let groups = ["Key", "Digit", "Numpad", "Arrow"];
            let own = groups.iter().find_map(|group| whole.strip_prefix(group)).unwrap_or(&whole);
            Touch::KEYS.iter().find(|name| name.eq_ignore_ascii_case(own))?
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_a_keys() {
        use KeyCode::*;
        #[rustfmt::skip]
        let codes = [
            KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM,
            KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
            Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
            Space, Enter, Tab, Backspace, Escape, ArrowUp, ArrowDown, ArrowLeft, ArrowRight,
            ControlLeft, AltLeft, ShiftLeft, ControlRight, AltRight, ShiftRight,
            F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
            Home, End, PageUp, PageDown, Insert, Delete,
            NumpadAdd, Minus, Equal, Comma, Period, Slash, Backslash,
            Semicolon, Quote, Backquote, BracketLeft, BracketRight,
        ];
        assert_eq!(Vec::from_iter(codes.into_iter().filter_map(name)), Touch::KEYS);
        assert_eq!([Numpad7, NumpadEnter, CapsLock].map(name), [Some("7"), Some("ENTER"), None]);
    }
}
