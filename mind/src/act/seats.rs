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
        if taken > 0 && self.in_cycle {
            self.world.waiters().note(entity.id, self.id, self.me.cycles);
        }
        Value::number(f64::from(self.program.persona(entity.persona).seats) - taken as f64)
    }

    /// Takes a seat for the present goal, if one is free. A character never takes two of one thing.
    pub(super) fn claim(&mut self, seat: Value) -> bool {
        let Some(id) = seat.entity().filter(|_| self.free(seat).float() > 0.0) else {
            return false;
        };
        self.hold(Claim { seat: id, holder: Holder::Goal(self.goal as u32) });
        true
    }

    pub fn hold(&mut self, new: Claim) {
        if !self.me.claims.iter().any(|claim| claim.seat == new.seat) {
            self.world.seats().entry(new.seat).or_default().push(self.id);
        }
        if !self.me.claims.iter().any(|it| it.seat == new.seat && it.holder == new.holder) {
            self.me.claims.push(new);
        }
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
                world.waiters().release(seat);
                if holders.is_empty() {
                    seats.remove(&seat);
                }
            }
        }
    }
}
