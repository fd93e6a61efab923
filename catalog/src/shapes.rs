//! The shapes that a `look` can name.

use pathema_protocol::Look;

use crate::shapes::Seating::{Around, Before, Lying, On, Standing, Within};

/// A shape's size unless a play gives another, and how it stands on the ground if it belongs there.
pub struct ShapeRow {
    /// Its width, its height, and its length from front to back, in metres.
    size: [f32; 3],
    piece: Option<Piece>,
}

/// How a shape stands on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// Whether walkers must go round it.
    pub blocks: bool,
    /// Where its seats are.
    pub seating: Seating,
}

const fn free(length: f32) -> ShapeRow {
    ShapeRow { size: [length; 3], piece: None }
}

const fn piece(size: [f32; 3], blocks: bool, seating: Seating) -> ShapeRow {
    ShapeRow { size, piece: Some(Piece { blocks, seating }) }
}

table! {
    /// The models that the stage has. It draws any other as a token.
    Shape: ShapeRow {
        Token, "token", "A plain figure with its name over it, for an entity with no look.",
            free(1.0);
        Dolphin, "dolphin", "A dolphin.", free(2.5);
        Fish, "fish", "A small fish.", free(0.45);
        Bird, "bird", "A bird.", ShapeRow { size: [0.6, 0.14, 0.3], piece: None };
        Quadruped, "quadruped", "An animal on four legs, such as a fox or a dog.", ShapeRow { size: [0.2, 0.52, 1.0], piece: None };
        Plane, "plane", "A wrecked twin-engined aeroplane that has lost its right wing.",
            free(14.0);
        Wing, "wing", "That wing, with its span along z.", free(6.0);
        Rock, "rock", "A boulder.", ShapeRow { size: [3.0, 1.2, 3.0], piece: None };
        Frond, "frond", "A loose frond of weed, which streams back from its middle.", free(1.0);
        Ring, "ring", "A ring of air, as a dolphin blows.", free(1.2);
        Model, "model", "A glTF file, scaled to the look's length.", free(2.0);
        Person, "person", "A person.", piece([0.5, 1.72, 0.5], false, Standing);
        Car, "car", "A car.", piece([1.8, 1.45, 4.2], true, Standing);
        Mark, "mark", "A spot on the ground to go to.", piece([0.4, 0.01, 0.4], false, Within);
        Box, "box", "A plain block, such as a crate or a pillar.",
            piece([1.0, 1.0, 1.0], true, Standing);
        Table, "table", "A table, with a chair for each seat.",
            piece([1.2, 0.75, 1.2], true, Around);
        CardTable, "card_table", "A table for cards, with a stool for each seat.",
            piece([2.8, 0.85, 1.2], true, Before);
        Roulette, "roulette", "A roulette table, with a stool for each seat.",
            piece([3.2, 0.85, 1.3], true, Before);
        SlotMachine, "slot_machine", "A slot machine, with a stool for each seat.",
            piece([0.7, 1.6, 0.6], true, Before);
        Counter, "counter", "A bar, with a stool for each seat.",
            piece([4.0, 1.1, 0.7], true, Before);
        Stool, "stool", "A stool.", piece([0.4, 0.5, 0.4], false, On);
        Chair, "chair", "A chair.", piece([0.5, 0.9, 0.5], false, On);
        Bench, "bench", "A park bench.", piece([1.8, 0.85, 0.55], true, On);
        Sofa, "sofa", "A sofa.", piece([1.9, 0.85, 0.8], true, On);
        Bed, "bed", "A bed.", piece([0.9, 0.5, 1.9], true, Lying);
        Toilet, "toilet", "A toilet.", piece([0.45, 0.8, 0.65], true, On);
        Shower, "shower", "A shower.", piece([0.8, 2.0, 0.8], false, Within);
        Stove, "stove", "A stove.", piece([0.6, 0.9, 0.6], true, Standing);
        Fridge, "fridge", "A fridge.", piece([0.6, 1.7, 0.6], true, Standing);
        Platform, "platform", "A low stage.", piece([6.0, 0.2, 3.0], false, Within);
        Stall, "stall", "A stall with an awning.", piece([2.4, 2.4, 1.2], true, Standing);
        Tree, "tree", "A tree. Its width and length are those of its trunk.",
            piece([0.5, 5.0, 0.5], true, Standing);
        Plant, "plant", "A plant in a pot.", piece([0.6, 1.3, 0.6], true, Standing);
        Lamp, "lamp", "A street lamp.", piece([0.2, 3.2, 0.2], true, Standing);
        Exit, "exit", "The sign of a way out.", piece([1.2, 2.4, 0.2], false, Within);
        Glass, "glass", "A drink.", piece([0.08, 0.14, 0.08], false, Standing);
        Plate, "plate", "A meal.", piece([0.26, 0.06, 0.26], false, Standing);
        Newspaper, "newspaper", "A newspaper.", piece([0.4, 0.3, 0.02], false, Standing);
    }
}

impl Shape {
    /// The shape of a look.
    #[inline]
    pub fn of(look: &Look) -> Self {
        Self::named(&look.shape).unwrap_or(Self::Token)
    }

    /// How it stands on the ground, if it belongs there.
    #[inline]
    pub fn piece(self) -> Option<Piece> {
        self.row().piece
    }

    /// Where one sits or stands at it.
    pub fn seating(self) -> Seating {
        self.piece().map_or(Standing, |piece| piece.seating)
    }

    /// A look of this shape, at its usual size.
    pub fn look(self) -> Look {
        let [width, height, length] = self.row().size;
        Look { shape: self.name().into(), width, height, length, ..Look::default() }
    }
}

/// Where the seats of a piece are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
