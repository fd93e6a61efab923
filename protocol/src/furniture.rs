//! What stands on the ground: the room that each shape takes, and where one sits or stands at it.
//! The body and the stage both go by this, so a sitter is drawn on a chair.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::{Look, Shape};

/// How far from the edge of a table or a counter the middle of a chair is, in metres.
const CHAIR_GAP: f32 = 0.4;

/// A shape that belongs on the ground, as it is unless a play says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// Its name in a play.
    pub name: &'static str,
    /// The shape.
    pub shape: Shape,
    /// Its width, its height, and its length from front to back, in metres.
    pub size: [f32; 3],
    /// Whether walkers must go round it.
    pub blocks: bool,
    /// Where its seats are.
    pub seating: Seating,
}

/// Where the seats of a piece are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Seating {
    /// On it, in a row, facing its front.
    On,
    /// On chairs all round it.
    Around,
    /// On stools along its front, facing it.
    Before,
    /// Lying on it, side by side, with the feet at its front.
    Lying,
    /// Standing along its front, facing it.
    Standing,
    /// Standing on it or in it, facing its front.
    Within,
}

/// A place at a piece, on the ground in the piece's own space: x is to its left and y is ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seat {
    /// The middle of whoever has it.
    pub at: Vec2,
    /// The way that they face.
    pub heading: f32,
}

const fn piece(
    name: &'static str,
    shape: Shape,
    size: [f32; 3],
    blocks: bool,
    seating: Seating,
) -> Piece {
    Piece { name, shape, size, blocks, seating }
}

/// Every shape that belongs on the ground.
pub const PIECES: &[Piece] = {
    use Seating::*;
    &[
        piece("person", Shape::Person, [0.5, 1.72, 0.5], false, Standing),
        piece("car", Shape::Car, [1.8, 1.45, 4.2], true, Standing),
        piece("mark", Shape::Mark, [0.4, 0.01, 0.4], false, Within),
        piece("box", Shape::Box, [1.0, 1.0, 1.0], true, Standing),
        piece("table", Shape::Table, [1.2, 0.75, 1.2], true, Around),
        piece("card_table", Shape::CardTable, [2.8, 0.85, 1.2], true, Before),
        piece("roulette", Shape::Roulette, [3.2, 0.85, 1.3], true, Before),
        piece("slot_machine", Shape::SlotMachine, [0.7, 1.6, 0.6], true, Before),
        piece("counter", Shape::Counter, [4.0, 1.1, 0.7], true, Before),
        piece("stool", Shape::Stool, [0.4, 0.5, 0.4], false, On),
        piece("chair", Shape::Chair, [0.5, 0.9, 0.5], false, On),
        piece("bench", Shape::Bench, [1.8, 0.85, 0.55], true, On),
        piece("sofa", Shape::Sofa, [1.9, 0.85, 0.8], true, On),
        piece("bed", Shape::Bed, [0.9, 0.5, 1.9], true, Lying),
        piece("toilet", Shape::Toilet, [0.45, 0.8, 0.65], true, On),
        piece("shower", Shape::Shower, [0.8, 2.0, 0.8], false, Within),
        piece("stove", Shape::Stove, [0.6, 0.9, 0.6], true, Standing),
        piece("fridge", Shape::Fridge, [0.6, 1.7, 0.6], true, Standing),
        piece("platform", Shape::Platform, [6.0, 0.2, 3.0], false, Within),
        piece("stall", Shape::Stall, [2.4, 2.4, 1.2], true, Standing),
        piece("tree", Shape::Tree, [0.5, 5.0, 0.5], true, Standing),
        piece("plant", Shape::Plant, [0.6, 1.3, 0.6], true, Standing),
        piece("lamp", Shape::Lamp, [0.2, 3.2, 0.2], true, Standing),
        piece("exit", Shape::Exit, [1.2, 2.4, 0.2], false, Within),
        piece("glass", Shape::Glass, [0.08, 0.14, 0.08], false, Standing),
        piece("plate", Shape::Plate, [0.26, 0.06, 0.26], false, Standing),
        piece("newspaper", Shape::Newspaper, [0.4, 0.3, 0.02], false, Standing),
    ]
};

impl Look {
    /// What its shape is on the ground, if it belongs there.
    pub fn piece(&self) -> Option<&'static Piece> {
        PIECES.iter().find(|piece| piece.shape == self.shape)
    }

    /// One of its `count` seats.
    pub fn seat(&self, number: u32, count: u32) -> Seat {
        let (share, half) = ((number as f32 + 0.5) / count.max(1) as f32, self.half());
        let across = (share - 0.5) * self.width;
        let (at, heading) = match self.piece().map_or(Seating::Standing, |piece| piece.seating) {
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

    /// Where someone stands to serve at it: behind it, facing its front.
    pub fn post(&self) -> Seat {
        Seat { at: vec2(0.0, -self.half().y - CHAIR_GAP), heading: 0.0 }
    }

    /// Half its width and half its length.
    pub fn half(&self) -> Vec2 {
        vec2(self.width, self.length) / 2.0
    }
}
