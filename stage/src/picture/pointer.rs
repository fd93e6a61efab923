//! The mouse, or a finger, as a visitor.

use glam::{Vec2, Vec3Swizzles};
use pathema_protocol::{Area, Input, Time};

use super::event::{Event, RIGHT};
use super::scene::Scene;

/// The milliseconds after which the mind is told again of one who is still, and after which that one goes.
const REMINDER: Time = 1000;
const PATIENCE: Time = 60_000;

#[derive(Default)]
pub(super) struct Pointer {
    /// The pixel that it is at, while it is in the window.
    pixel: Option<Vec2>,
    has_moved: bool,
    /// The visitor's point, when the pointer last moved, and when the mind was last told.
    visitor: Option<(Vec2, Time, Time)>,
}

impl Pointer {
    pub fn hear(&mut self, event: Event) {
        match event {
            Event::Down(id, pixel) | Event::Move(id, pixel) if id != RIGHT => {
                (self.pixel, self.has_moved) = (Some(pixel), true)
            }
            Event::Leave => self.pixel = None,
            _ => {}
        }
    }

    /// What to tell the mind at a time. The visitor is where the pointer is over an area, or as near as can be.
    pub fn track(&mut self, scene: &Scene, area: &Area, now: Time) -> Option<Input> {
        let input = |at: Option<Vec2>| Input::Track { who: "mouse".into(), at: at.map(Into::into) };
        let is_idle = self.visitor.is_some_and(|it| now >= it.1 + PATIENCE) && !self.has_moved;
        let Some(pixel) = self.pixel.filter(|_| !is_idle) else {
            self.pixel = None;
            return self.visitor.take().map(|_| input(None));
        };
        match self.visitor {
            Some((.., told)) if told == now => return None,
            Some((at, moved, told)) if !self.has_moved => {
                self.visitor = Some((now >= told + REMINDER).then_some((at, moved, now))?)
            }
            _ => {
                let level =
                    if scene.wet { area.centre().y } else { area.floor.map_or(0.0, |it| it.level) };
                let at = scene.point_under(pixel, level).xz().clamp(area.from.xz(), area.to.xz());
                (self.visitor, self.has_moved) = (Some((at, now, now)), false);
            }
        }
        Some(input(self.visitor.map(|it| it.0)))
    }
}
