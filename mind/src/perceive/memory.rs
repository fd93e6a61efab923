//! What a character forgets: models beyond the reach of its `memory`, and whatever has been removed.

use std::hint::select_unpredictable;

use pathema_protocol::Time;

use crate::character::models::Model;
use crate::thought::Thought;

impl Thought<'_> {
    /// Drops the models that are too old, and then the least recent of those that are too many.
    #[inline(never)]
    pub(super) fn drop_old_models(&mut self) {
        let Some((count, time)) = &self.persona.memory else { return };
        let oldest = time.as_ref().map_or(0, |time| self.world.now.saturating_sub(time.time(self)));
        let known = self.me.models.list.len();
        let is_stale = self.me.models.oldest < oldest;
        if known == self.desk.seen.len() || (known <= *count && !is_stale) {
            return;
        }
        let seen_now = self.seen_now();
        let mut models = std::mem::take(&mut self.me.models);
        models
            .retain(|model, detail| self.is_unforgettable(model, detail) | (model.time >= oldest));
        if models.list.len() > *count {
            let age = |model: &Model| (seen_now.wrapping_sub(model.recency), model.id);
            let counted = models.iter().enumerate().filter(|&(position, model)| {
                model.known && !self.is_unforgettable(model, models.details.get(position))
            });
            let mut ages = Vec::from_iter(counted.map(|(_, model)| age(model)));
            if ages.len() > *count {
                let first_out = *ages.select_nth_unstable(*count).1;
                models.retain(|model, detail| {
                    age(model) < first_out
                        || model.recency == seen_now
                        || self.is_unforgettable(model, detail)
                });
            }
        }
        if models.list.len() < known {
            models.hint(&self.desk.hints);
        }
        let is_loose = |model: &Model| model.ties & !Model::FADING_OPINION == 0;
        let times =
            models.iter().map(|model| select_unpredictable(is_loose(model), model.time, Time::MAX));
        models.oldest = times.fold(self.world.now, Time::min);
        self.me.models = models;
    }

    /// Forgets the entities that have been removed, the facts that name them, and its claims on
    /// them. Says whether any had.
    pub fn forget_the_removed(&mut self) -> bool {
        let world = self.world;
        if self.me.removals == world.removals {
            return false;
        }
        self.me.removals = world.removals;
        self.me.models.retain(|model, _| world.is_present(model.id));
        self.me.facts.retain(|value| world.unless_gone(value) == value);
        self.me.claims.retain(|claim| world.is_present(claim.seat));
        if let Some(vision) = &mut self.me.vision {
            vision.seen.retain(|&id| world.is_present(id));
        }
        true
    }
}
