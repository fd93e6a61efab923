//! Directives that go on after the body has lost them: with their house, or at an edit.

use pathema_protocol::Time;

use super::{Ending, Engine};
use crate::act::send_again;
use crate::eval::Outgoing;
use crate::state::Id;

impl Engine {
    /// Settles those of some directives whose time was up while their actors were out of the world,
    /// each as of when it was. Leaves the rest.
    pub(super) fn settle_overdue(&mut self, ids: &mut Vec<u64>, since: Time) {
        let (now, mut overdue) = (self.now(), Vec::new());
        ids.retain(|&id| {
            let ends = self.directive(id).map(|(who, running)| (running.ends, who, id));
            overdue.extend(ends.filter(|ends| ends.0 <= now));
            ends.is_some_and(|ends| ends.0 > now)
        });
        overdue.sort_unstable();
        for (ends, who, id) in overdue {
            self.as_of(ends.max(since), |engine| engine.finish(who, id));
        }
    }

    /// Gives the body some directives for the time that they have left. Their `perform` lines cannot
    /// be shortened, so the mind ends each when its time is up, unless it may still be on its way.
    pub(super) fn send_again(&mut self, ids: &[u64], has_arrived: bool) {
        for &id in ids {
            let Some((who, running)) = self.directive(id).map(|(who, it)| (who, it.clone())) else {
                continue;
            };
            let takes = running.ends.saturating_sub(self.now());
            if has_arrived || self.destination(&running).is_none() {
                self.state.schedule.deadlines.insert((running.ends, id));
            }
            send_again(&mut self.context(who), &running, takes);
            self.state.dormancy.under_way.extend(has_arrived.then_some(id));
        }
    }

    /// Ends the directives that were sent again, and whose time is up.
    pub(crate) fn end_resumed(&mut self) {
        while let Some(&(ends, id)) = self.state.schedule.deadlines.first()
            && ends <= self.now()
        {
            self.state.schedule.deadlines.pop_first();
            if let Some((who, _)) = self.directive(id) {
                self.out().orders.push((who, Outgoing::Cancel(id)));
                self.finish(who, id);
            }
        }
    }

    /// Settles a directive as done, with no word from the body. The actor is put in the area that it
    /// goes to, if it is not there.
    fn finish(&mut self, who: Id, id: u64) {
        let area_of = |engine: &Self, id: Id| engine.state.world.entity(id).map(|it| it.area);
        let target = self.directive(id).and_then(|(_, running)| self.destination(running));
        let there = target.and_then(|journey| area_of(self, journey.target.entity()?));
        let is_there = target.is_none() || there == area_of(self, who);
        let failure = if is_there { None } else { self.arrive(id) };
        if let Some(area) = there.filter(|_| !is_there && failure.is_none()) {
            self.out().orders.push((who, Outgoing::Put(Id::declared(area))));
        }
        self.settle(&[id], |_| {
            failure.as_ref().map_or(Ending::Done, |it| Ending::Failed(it.to_string()))
        });
    }

    /// Gives a whole `takes` to each directive of a state that was saved with no times for them.
    pub(crate) fn time_directives(&mut self) {
        let running = self.state.characters.iter().flat_map(|character| &character.running);
        for id in Vec::from_iter(running.filter(|it| it.ends == 0).map(|it| it.id)) {
            if let Some((who, goes_to)) = self.directive(id).map(|(who, it)| (who, it.goes_to)) {
                // The dice must fall as they would have.
                let dice = self.state.characters[who.slot()].dice.clone();
                crate::eval::stack::to_think(|| self.work_out(who, id, None));
                let character = &mut self.state.characters[who.slot()];
                character.dice = dice;
                for running in character.running.iter_mut().filter(|it| it.id == id) {
                    running.goes_to = goes_to;
                }
            }
        }
    }
}
