//! Dormancy: whoever is in a `dormant` area takes no cycles while no one watches it.
//!
//! Needs, mood, emotions and opinions are closed-form in time, so nothing has to be caught up.

use std::collections::BTreeMap;

use pathema_grammar::play::Index;
use pathema_protocol::{GoalChange, Happened, Name};
use serde::{Deserialize, Serialize};

use super::{Engine, Mover};
use crate::compile::Slot;
use crate::thought::Thought;
use crate::value::{Id, Value};

/// Where dormancy stands.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Dormancy {
    /// The areas that are watched, or hold something that is, in order.
    lit: Vec<Index>,
    /// Those who have woken and have yet to think.
    roused: Vec<Id>,
}

impl Engine {
    /// Wakes the areas that have come into view, and puts to sleep those that have left it.
    pub(super) fn follow_the_watcher(&mut self) {
        if !self.has_dormant_areas {
            return;
        }
        let world = &self.state.world;
        let watched = self.state.watched.iter().filter_map(|&id| world.entity(id));
        let mut lit =
            Vec::from_iter(watched.filter(|entity| entity.present).map(|entity| entity.area));
        lit.sort_unstable();
        lit.dedup();
        let before = std::mem::replace(&mut self.state.dormancy.lit, lit);
        let mut stirred = std::mem::take(&mut self.state.world.strays);
        for (areas, others) in
            [(&before, &self.state.dormancy.lit), (&self.state.dormancy.lit, &before)]
        {
            let changed = areas.iter().filter(|area| others.binary_search(area).is_err());
            stirred.extend(changed.flat_map(|&area| &self.state.world.occupants[area as usize]));
        }
        stirred.sort_unstable();
        stirred.dedup();
        stirred
            .retain(|&id| self.is_character(id) && self.is_in_the_dark(id) != self.is_dozing(id));
        let (dozing, awake): (Vec<Id>, Vec<Id>) =
            stirred.iter().partition(|&&id| self.is_dozing(id));
        self.doze(&awake);
        self.rouse(&dozing);
    }

    /// Leaves out of a cycle those who are in dormant areas. One who has only come in finishes what
    /// they are doing first, since they may be passing through.
    pub(super) fn excuse_the_unwatched(&mut self, called: &mut Vec<(Id, bool)>) {
        let excused = Vec::from_iter(called.extract_if(.., |&mut (id, _)| self.is_in_the_dark(id)));
        let mut idle = Vec::new();
        for (id, _) in excused {
            let is_dozing = self.is_dozing(id);
            let character = &mut self.state.characters[id.slot()];
            if let Some(vision) = &mut character.vision {
                vision.witnessed.clear();
            }
            if !is_dozing && character.running.is_empty() {
                idle.push(id);
            }
        }
        self.doze(&idle);
    }

    fn is_in_the_dark(&self, id: Id) -> bool {
        let entities = &self.state.world.entities;
        let lit = &self.state.dormancy.lit;
        let area = entities[id.slot()].area;
        self.program.play.personas[entities[area as usize].persona as usize].is_dormant
            && (area as usize) < self.state.world.areas
            && lit.binary_search(&area).is_err()
    }

    fn is_dozing(&self, id: Id) -> bool {
        self.state.world.entities[id.slot()].is_dozing
    }

    /// Some characters stop all that they are doing, and think no more.
    pub(super) fn doze(&mut self, characters: &[Id]) {
        for &id in characters {
            if !self.is_character(id) {
                continue;
            }
            self.state.pace.running -= self.state.characters[id.slot()].running.len();
            let mut thought = self.thought(id);
            thought.with_stack(Thought::drop_everything);
            // One who has never thought has no story to break off.
            if thought.me.cycles > 0 {
                thought.trace(|thought, who| Happened::Dozed { who, needs: thought.needs() });
            }
            self.state.world.entities[id.slot()].is_dozing = true;
            self.publish_deeds(id);
            self.publish(id);
        }
        if !characters.is_empty() {
            let entities = &self.state.world.entities;
            self.state.pace.dismiss_all(|id| entities[id.slot()].is_dozing);
        }
    }

    /// Some characters come to, knowing nothing of what has passed, and think at once.
    pub(super) fn rouse(&mut self, characters: &[Id]) {
        for &id in characters {
            if !self.is_character(id) {
                continue;
            }
            let mut thought = self.thought(id);
            thought.me.last_cycle = thought.world.now;
            thought.me.perceived = thought.world.log.end();
            thought.trace(|thought, who| Happened::Woke { who, needs: thought.needs() });
            let senses = !thought.persona.senses.is_empty();
            if std::mem::take(&mut self.state.world.entities[id.slot()].is_dozing) {
                self.state.pace.enrol(id, senses);
            }
            self.state.dormancy.roused.push(id);
            self.call(id);
        }
        if !characters.is_empty() {
            self.state.pace.put_in_order();
        }
    }

    /// After a cycle: the first directives of those who have just woken, which are taken to have
    /// begun while no one was watching. They are in order.
    pub(crate) fn take_under_way(&mut self) -> Vec<u64> {
        let roused = std::mem::take(&mut self.state.dormancy.roused);
        let present = roused.into_iter().filter(|&id| self.state.world.is_present(id));
        let running = present.flat_map(|id| &self.state.characters[id.slot()].running);
        let mut directives = Vec::from_iter(running.map(|running| running.id));
        directives.sort_unstable();
        directives
    }

    /// Puts the actor of a directive that is under way where it goes to, as the stand-in body does.
    pub(crate) fn arrive(&mut self, directive: u64) {
        let found = self.directive(directive).map(|(who, running)| (who, running.goes_to));
        if let Some((who, target)) = found.filter(|found| found.1 != Value::BLANK) {
            // If it cannot get there, the directive fails in its own time.
            let _ = self.travel(who, target, Mover::StandIn);
        }
    }
}

impl Thought<'_> {
    /// Stops every goal, cancels every directive, and frees every seat.
    fn drop_everything(&mut self) {
        for position in 0..self.me.goals.len() {
            if self.me.goals[position].active {
                self.end_goal(position, GoalChange::Stopped);
            }
        }
        while !self.me.running.is_empty() {
            self.cancel(0);
        }
        self.me.release(self.id, self.world, |_| true);
        self.me.goal_events.clear();
    }

    fn needs(&self) -> BTreeMap<Name, f64> {
        let needs = self.persona.attributes.iter().filter_map(|attribute| {
            let slot = Some(self.persona.slots.get(attribute.name))
                .filter(|slot| matches!(slot, Slot::Need { .. }))?;
            let level = self.me.stored(slot, self.world).filter(|level| level.is_number())?;
            Some((self.program.play.attributes[attribute.name as usize].clone(), level.float()))
        });
        needs.collect()
    }
}
