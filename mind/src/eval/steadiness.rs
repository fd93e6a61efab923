//! Tells when a character's next cycle could only come out as its last did.
//!
//! A cycle that changed nothing will change nothing again, so long as all that it read is the same. So
//! whatever changes a character, or reads something that moves with time, says so here. A need that is
//! only compared with a number is the exception: each such comparison is looked at again.

use pathema_protocol::Time;

use super::{Context, RATE, drifted};
use crate::state::Steadiness;

impl Context<'_> {
    /// Its next cycle may come out differently, however soon that is.
    #[inline(always)]
    pub fn unsteady(&self) {
        self.steady_until.set(0);
    }

    /// A cycle at a time, or after it, may come out differently.
    #[inline(always)]
    pub fn unsteady_from(&self, time: Time) {
        self.steady_until.set(self.steady_until.get().min(time));
    }

    /// Whether the rest of a cycle in which it has just perceived could change nothing.
    pub fn is_steady(&self) -> bool {
        let (world, me) = (self.world, &*self.me);
        let Steadiness { until, changes, area, has_looked } = me.steadiness;
        let last_change = match has_looked {
            false => world.changes.of_areas,
            true if me.vision.is_some() || !self.persona.senses.is_empty() => world.changes.count,
            true => world.changes.of_areas.max(world.changes.last_in(area)),
        };
        let has_crossed = |&(at, limit): &(u32, super::compile::Limit)| {
            let need = &me.values[at as usize..][..=RATE];
            let holds = |time| limit.admits(drifted(need, need[RATE].float(), time));
            holds(me.last_cycle) != holds(world.now)
        };
        world.now < until.min(self.steady_until.get())
            && area == self.area()
            && last_change <= changes
            && me.removals == world.removals
            && me.backlog.is_none()
            && self.scratch.kept.is_empty()
            && !self.persona.need_limits.iter().any(has_crossed)
    }

    /// Notes what the cycle that is ending has depended on.
    #[inline(always)]
    pub fn note_steadiness(&mut self) {
        self.me.steadiness = Steadiness {
            until: self.me.steadiness.until.min(self.steady_until.get()),
            changes: self.world.changes.count,
            area: self.area(),
            has_looked: self.has_seen,
        };
    }
}
