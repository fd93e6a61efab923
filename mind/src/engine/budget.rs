//! Spreads the thinking that is due at one instant over a game's frames.

use pathema_protocol::Time;

use super::Engine;
use crate::state::Id;

/// The milliseconds of waiting that make up for a metre's distance from the focus, and for being in another area.
const A_METRE: f64 = 10.0;
const ELSEWHERE: f64 = 500.0;
/// Distance counts for no more than this, so that no one waits for ever.
const FARTHEST: f64 = 1000.0;

impl Engine {
    /// Keeps of those who are called, or were put off before, as many as the budget allows. The rest are put off.
    #[inline(never)]
    pub(super) fn ration(&mut self, called: Vec<(Id, bool)>) -> Vec<(Id, bool)> {
        let (schedule, world) = (&mut self.state.schedule, &self.state.world);
        let mut all = std::mem::take(&mut schedule.put_off);
        all.retain(|it| world.is_present(it.0));
        all.extend(called.into_iter().map(|(id, is_due)| (id, is_due, world.now)));
        // Both runs are in order, and the older comes first.
        all.sort_by_key(|it| it.0);
        all.dedup_by(|new, old| {
            old.1 |= new.0 == old.0 && new.1;
            new.0 == old.0
        });
        let focus = schedule.focus.and_then(|it| world.present(it));
        let most = schedule.budget.map_or(usize::MAX, |it| it as usize);
        if all.len() > most {
            let rank = |&(id, _, since): &(Id, bool, Time)| {
                let it = &world.entities[id.slot()];
                let far = focus.map_or(0.0, |focus| {
                    A_METRE * focus.position.distance(it.position)
                        + ELSEWHERE * f64::from(focus.area != it.area)
                });
                (since + far.min(FARTHEST) as Time, id)
            };
            let ranks = Vec::from_iter(all.iter().map(rank));
            let first_out = *ranks.clone().select_nth_unstable(most).1;
            let mut ranks = ranks.into_iter();
            schedule.put_off =
                all.extract_if(.., |_| ranks.next().is_some_and(|it| it >= first_out)).collect();
        }
        all.into_iter().map(|(id, is_due, _)| (id, is_due)).collect()
    }

    /// The time from which events must be kept for those who have been put off.
    pub(super) fn unperceived_since(&self) -> Time {
        let since = self.state.schedule.put_off.iter().map(|it| it.2).min();
        since.map_or(Time::MAX, |it| it.saturating_sub(self.compiled.play.every))
    }
}
