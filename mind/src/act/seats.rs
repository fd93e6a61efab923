//! Seats, which are all that one character's cycle can take from another's.

use crate::character::{Character, Claim, Holder};
use crate::thought::Thought;
use crate::value::{Id, Value};
use crate::world::World;

impl Thought<'_> {
    /// How many seats of something others have not claimed.
    pub fn free(&self, seat: Value) -> Value {
        let Some(entity) =
            seat.entity().and_then(|id| self.world.entity(id)).filter(|entity| entity.present)
        else {
            return Value::NONE;
        };
        let taken = self
            .world
            .seats()
            .get(&entity.id)
            .map_or(0, |holders| holders.iter().filter(|&&holder| holder != self.id).count());
        Value::number(f64::from(self.program.persona(entity.persona).seats) - taken as f64)
    }

    /// Takes a seat for the present goal, if one is free. A character never takes two of one thing.
    pub(super) fn claim(&mut self, seat: Value) -> bool {
        let Some(id) = seat.entity().filter(|_| self.free(seat).float() > 0.0) else {
            return false;
        };
        let holder = Holder::Goal(self.goal as u32);
        if !self.me.claims.iter().any(|claim| claim.seat == id) {
            self.world.seats().entry(id).or_default().push(self.id);
        }
        if !self.me.claims.iter().any(|claim| claim.seat == id && claim.holder == holder) {
            self.me.claims.push(Claim { seat: id, holder });
        }
        true
    }
}

impl Character {
    /// Drops some claims, and frees the seats on which it then has none.
    pub fn release(&mut self, me: Id, world: &World, mut is_over: impl FnMut(&Claim) -> bool) {
        while let Some(position) = self.claims.iter().position(&mut is_over) {
            let Claim { seat, .. } = self.claims.remove(position);
            let mut seats = world.seats();
            if let Some(holders) =
                seats.get_mut(&seat).filter(|_| self.claims.iter().all(|claim| claim.seat != seat))
            {
                holders.retain(|&holder| holder != me);
                if holders.is_empty() {
                    seats.remove(&seat);
                }
            }
        }
    }
}
