//! Seats, which are all that one character's cycle can take from another's.

use crate::eval::Context;
use crate::state::{Claim, Holder, Value};

/// Takes a seat for the present goal, if one is free. A character never takes two of one thing.
pub(super) fn claim_seat(cx: &mut Context<'_>, seat: Value) -> bool {
    let Some(id) = seat.entity().filter(|_| cx.free(seat).float() > 0.0) else {
        return false;
    };
    hold_seat(cx, Claim { seat: id, holder: Holder::Goal(cx.goal as u32) });
    true
}

pub(crate) fn hold_seat(cx: &mut Context<'_>, new: Claim) {
    if !cx.me.claims.iter().any(|claim| claim.seat == new.seat) {
        cx.world.seats().entry(new.seat).or_default().push(cx.id);
    }
    if !cx.me.claims.iter().any(|it| it.seat == new.seat && it.holder == new.holder) {
        cx.me.claims.push(new);
    }
}
