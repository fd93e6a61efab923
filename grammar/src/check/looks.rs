//! The traits `look` and `moves`.

use pathema_protocol::{Costume, Gait, Look, PIECES, Piece, Shape, Way};

use super::Checker;
use super::form::Description;
use super::ground::{FLOORS, Flooring};
use crate::syntax::Node;

/// The shapes that need no ground, each with its usual length.
const AFLOAT: [(&str, Shape, f32); 7] = [
    ("token", Shape::Token, 1.0),
    ("dolphin", Shape::Dolphin, 2.5),
    ("fish", Shape::Fish, 0.45),
    ("plane", Shape::Plane, 14.0),
    ("wing", Shape::Wing, 6.0),
    ("rock", Shape::Rock, 3.0),
    ("model", Shape::Model, 2.0),
];

const WALKING: Gait = Gait { way: Way::Walking, cruise: 1.34, top: 2.0 };
const DRIVING: Gait = Gait { way: Way::Driving, cruise: 8.0, top: 12.0 };

/// What a `look` line describes.
pub(super) enum Looks {
    /// A prop or a character.
    Thing(Look),
    /// An area.
    Floor(Flooring),
}

/// How a character of some shape gets about, if it has no `moves`.
pub(super) fn usual_gait(shape: Shape) -> Gait {
    match shape {
        Shape::Person => WALKING,
        Shape::Car => DRIVING,
        _ => Gait::default(),
    }
}

impl Checker<'_> {
    pub(super) fn look(&mut self, call: &Node) -> Option<Looks> {
        let afloat = AFLOAT.iter().map(|shape| shape.0);
        let pieces = PIECES.iter().map(|piece| piece.name);
        let names = Vec::from_iter(afloat.chain(pieces).chain(FLOORS.iter().map(|floor| floor.0)));
        let index = self.one_of(&call[0], "look", &names)?;
        let mut given = Description::of(call);
        let mut look = match index.checked_sub(AFLOAT.len()) {
            None => self.look_afloat(index, &mut given)?,
            Some(index) => match PIECES.get(index) {
                Some(piece) if piece.shape == Shape::Person => self.person(piece, &mut given),
                Some(piece) => self.piece(piece, &mut given),
                None => return Some(Looks::Floor(self.flooring(index - PIECES.len(), given))),
            },
        };
        look.heading = given.number(self, "heading", 0.0, -360.0..=360.0).to_radians();
        given.finish(self);
        Some(Looks::Thing(look))
    }

    fn look_afloat(&mut self, index: usize, given: &mut Description<'_>) -> Option<Look> {
        let ((_, shape, length), usual) = (AFLOAT[index], Look::default());
        let file = if shape == Shape::Model { Some(given.file(self)?) } else { None };
        let length = given.number(self, "length", length, 0.01..=1000.0);
        Some(Look {
            shape,
            file,
            length,
            width: length,
            height: length,
            girth: given.number(self, "girth", usual.girth, 0.5..=1.5),
            beak: given.number(self, "beak", usual.beak, 0.3..=2.0),
            colour: given.colour(self, "colour").unwrap_or(usual.colour),
            belly: given.colour(self, "belly").unwrap_or(usual.belly),
            hourglass: given.colour(self, "hourglass"),
            ..usual
        })
    }

    fn piece(&mut self, piece: &Piece, given: &mut Description<'_>) -> Look {
        let ([width, height, length], usual) = (piece.size, Look::default());
        let metres = 0.01..=1000.0;
        let spelling = given.either(self, "length", "depth");
        Look {
            shape: piece.shape,
            width: given.number(self, "width", width, metres.clone()),
            height: given.number(self, "height", height, metres.clone()),
            length: given.number(self, spelling, length, metres),
            colour: given.colour(self, "colour").unwrap_or(usual.colour),
            ..usual
        }
    }

    fn person(&mut self, piece: &Piece, given: &mut Description<'_>) -> Look {
        let [width, height, length] = piece.size;
        let height = given.number(self, "height", height, 0.5..=2.5);
        let costume = Costume {
            shirt: given.colour(self, "shirt"),
            legs: given.colour(self, "legs"),
            skin: given.colour(self, "skin"),
            hair: given.colour(self, "hair"),
            female: given.truth(self, "female"),
        };
        let costume = (costume != Costume::default()).then_some(costume);
        Look { shape: piece.shape, width, height, length, costume, ..Look::default() }
    }

    pub(super) fn gait(&mut self, call: &Node) -> Option<Gait> {
        let way = self.one_of(&call[0], "way of moving", &["swimming", "walking", "driving"])?;
        let usual = [Gait::default(), WALKING, DRIVING][way];
        let mut given = Description::of(call);
        let cruise = given.number(self, "cruise", usual.cruise, 0.01..=100.0);
        let top = match usual.way {
            Way::Swimming => cruise * 3.0,
            _ if cruise < usual.top => usual.top,
            _ => cruise * 1.5,
        };
        // A `top` under the usual `cruise` is met by slowing that, unless both are stated.
        let as_written = (f64::from(cruise) * 1e3 + 0.01).floor() / 1e3;
        let least = if given.has(self, "cruise") { as_written } else { 0.01 };
        let top = given.number(self, "top", top, least..=300.0);
        given.finish(self);
        Some(Gait { cruise: cruise.min(top), top, ..usual })
    }
}
