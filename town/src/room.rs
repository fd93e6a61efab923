//! A room of a floor plan, and the shapes that will do for one.

use pathema_grammar::play::census::Use;

use crate::rect::Rect;

/// The narrowest room, in centimetres: a door and its jambs.
pub(crate) const NARROWEST: i32 = 100;

/// The narrowest bedroom in centimetres, if that can be helped.
const NARROWEST_BEDROOM: i32 = 200;

/// A room, to the middle of its walls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    /// Its position in [`Census::rooms`].
    pub kind: usize,
    /// What that kind is for.
    pub used_as: Use,
    /// Where it is.
    pub rect: Rect,
}

/// How far an attempt at a plan may stray from what was asked for.
#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    /// How much a room's share of the floor may change: 0.1 is a tenth.
    pub shares: f64,
    /// How many times as long as it is broad a room may be.
    pub slenderness: f64,
    /// Whether rooms may go anywhere, and not only in their zones, largest first.
    pub any_order: bool,
    /// Whether a bedroom may be cramped, or have no outside wall for a window.
    pub any_bedroom: bool,
}

impl Tolerance {
    pub fn allows(self, Room { rect, used_as, .. }: Room, outline: Rect) -> bool {
        let is_pleasant = rect.breadth() >= NARROWEST_BEDROOM && !outline.grown(-1).holds(rect);
        rect.breadth() >= NARROWEST
            && f64::from(rect.length()) <= self.slenderness * f64::from(rect.breadth())
            && (used_as != Use::Sleeping || self.any_bedroom || is_pleasant)
    }
}
