//! Where one sits or stands at a piece of furniture. The body and the stage both go by this, so a
//! sitter is drawn on a chair.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};
use pathema_protocol::{Look, stored};

use crate::shapes::{Seating, Shape};

/// How far from the edge of a table or a counter the middle of a chair is, in metres.
const CHAIR_GAP: f32 = 0.4;

stored! {
    enum Seating {
        "On" => On, "Around" => Around, "Before" => Before, "Lying" => Lying,
        "Standing" => Standing, "Within" => Within,
    }
}

/// A place at a piece, on the ground in the piece's own space: x is to its left and y is ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    /// The middle of whoever has it.
    pub at: Vec2,
    /// The way that they face.
    pub heading: f32,
}

/// One of a piece's `count` seats.
pub fn seat(look: &Look, number: u32, count: u32) -> Seat {
    let (share, half) = ((number as f32 + 0.5) / count.max(1) as f32, half_size(look));
    let across = (share - 0.5) * look.width;
    let (at, heading) = match Shape::of(look).seating() {
        Seating::On | Seating::Lying | Seating::Within => (vec2(across, 0.0), 0.0),
        Seating::Before | Seating::Standing => (vec2(across, half.y + CHAIR_GAP), PI),
        Seating::Around => {
            let angle = TAU * number as f32 / count.max(1) as f32;
            let way = vec2(angle.sin(), angle.cos());
            (way / (way / (half + CHAIR_GAP)).abs().max_element(), angle - PI)
        }
    };
    Seat { at, heading }
}

/// Half a look's width and half its length.
pub fn half_size(look: &Look) -> Vec2 {
    vec2(look.width, look.length) / 2.0
}
