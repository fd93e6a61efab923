//! Spreads the thinking that is due at one instant over a game's frames.

use pathema_protocol::Time;

use super::Engine;
use crate::state::{Entity, Id};

/// The metres that being in another area counts for.
const ELSEWHERE: f64 = 50.0;
/// The milliseconds of waiting that make up for a metre's distance from the focus.
const A_METRE: f64 = 10.0;
/// Distance counts for no more than this, so that no one waits for ever.
const FARTHEST: f64 = 1000.0;

fn distance(one: &Entity, other: &Entity) -> f64 {
    one.position.distance(other.position) + ELSEWHERE * f64::from(one.area != other.area)
}

impl Engine {
    /// Keeps of those who are called, or were put off before, as many as the throttle and the budget allow. The rest are put off.
    #[inline(never)]
    pub(super) fn ration(&mut self, called: &mut Vec<(Id, bool)>) {
        let (schedule, world) = (&mut self.state.schedule, &self.state.world);
        let all = &mut schedule.put_off;
        all.retain(|it| world.is_present(it.0));
        if !called.is_empty() {
            all.extend(called.drain(..).map(|(id, is_due)| (id, is_due, world.now)));
            all.sort_unstable_by_key(|it| (it.0, it.2));
            all.dedup_by(|new, old| {
                old.1 |= new.0 == old.0 && new.1;
                new.0 == old.0
            });
        }
        let throttle = schedule
            .throttle
            .and_then(|(near, beyond, every)| Some((world.present(near)?, beyond, every)));
        let is_resting = |id: Id| {
            throttle.is_some_and(|(near, beyond, every)| {
                let character = &self.state.characters[id.slot()];
                character.cycles > 0
                    && world.now < character.last_cycle + every
                    && distance(near, &world.entities[id.slot()]) > beyond
            })
        };
        let focus = schedule.focus.and_then(|it| world.present(it));
        let rank = |&(id, _, since): &(Id, bool, Time)| {
            let far =
                focus.map_or(0.0, |focus| A_METRE * distance(focus, &world.entities[id.slot()]));
            (since + far.min(FARTHEST) as Time, id)
        };
        let most = schedule.budget.map_or(usize::MAX, |it| it as usize);
        self.ranks.clear();
        if all.len() > most {
            self.ranks.extend(all.iter().filter(|it| !is_resting(it.0)).map(rank));
        }
        let first_out = (self.ranks.len() > most).then(|| *self.ranks.select_nth_unstable(most).1);
        let goes = all
            .extract_if(.., |it| !is_resting(it.0) && first_out.is_none_or(|out| rank(it) < out));
        called.extend(goes.map(|(id, is_due, _)| (id, is_due)));
    }

    /// The time from which events must be kept for those who have been put off.
    pub(super) fn unperceived_since(&self) -> Time {
        let since = self.state.schedule.put_off.iter().map(|it| it.2).min();
        since.map_or(Time::MAX, |it| it.saturating_sub(self.compiled.play.every))
    }
}
