//! Dormancy: whoever is in a `dormant` area takes no cycles while no one watches it.
//!
//! Needs, mood, emotions and opinions are closed-form in time, so nothing has to be caught up. What a
//! character was doing runs to its end, and its goals wait.

use std::collections::BTreeMap;

use pathema_grammar::play::Topic;
use pathema_protocol::{Happened, Name, Time};

use super::Engine;
use crate::eval::{Context, Slot};
use crate::state::Id;

/// An absence that is no longer than this is only a glance away.
pub(super) const GLANCE: Time = 60_000;

impl Engine {
    /// Wakes the areas that have come into view, and puts to sleep those that have left it.
    pub(super) fn update_dormancy(&mut self) {
        if !self.has_dormant_areas && self.state.world.strays.is_empty() {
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
            stirred
                .extend(changed.flat_map(|&area| &self.state.world.occupants[area as usize][..]));
        }
        stirred.sort_unstable();
        stirred.dedup();
        stirred.retain(|&id| self.is_character(id) && self.should_doze(id) != self.is_dozing(id));
        let (dozing, awake): (Vec<Id>, Vec<Id>) =
            stirred.iter().partition(|&&id| self.is_dozing(id));
        self.doze(&awake);
        self.rouse(&dozing);
    }

    /// Leaves out of a cycle those who are in dormant areas. One who has only come in finishes what
    /// they are doing first, since they may be passing through.
    pub(super) fn skip_dormant(&mut self, called: &mut Vec<(Id, bool)>) {
        let skipped = Vec::from_iter(called.extract_if(.., |&mut (id, _)| self.should_doze(id)));
        let mut idle = Vec::new();
        for (id, _) in skipped {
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

    fn should_doze(&self, id: Id) -> bool {
        let entities = &self.state.world.entities;
        let lit = &self.state.dormancy.lit;
        let area = entities[id.slot()].area;
        self.compiled.play.personas[entities[area as usize].persona as usize].is_dormant
            && self.state.world.is_outdoors(area)
            && lit.binary_search(&area).is_err()
    }

    fn is_dozing(&self, id: Id) -> bool {
        self.state.world.entities[id.slot()].is_dozing
    }

    /// Some characters think no more.
    pub(super) fn doze(&mut self, characters: &[Id]) {
        for &id in characters {
            if !self.is_character(id) {
                continue;
            }
            let mut cx = self.context(id);
            let last = cx.world.entities[id.slot()].last_event;
            let unperceived = Vec::from_iter(cx.world.log.chain(last, cx.me.perceived));
            let backlog = cx.me.backlog.get_or_insert_default();
            unperceived.into_iter().rev().for_each(|(_, deed)| backlog.note(deed));
            // One who has never thought has no story to break off.
            if cx.me.cycles > 0 {
                cx.trace(|cx, who| Happened::Dozed { who, needs: needs(cx) });
            }
            self.state.world.entities[id.slot()].is_dozing = true;
        }
        if !characters.is_empty() {
            let entities = &self.state.world.entities;
            self.state.schedule.dismiss_all(|id| entities[id.slot()].is_dozing);
        }
    }

    /// Some characters come to, and think at once. Of all that has passed, they perceive how their own
    /// actions ended, those of the others who dozed in the same area, and the start of any happening
    /// that is not long over.
    pub(super) fn rouse(&mut self, characters: &[Id]) {
        for &id in characters {
            if !self.is_character(id) {
                continue;
            }
            let (end, last) =
                (self.state.world.log.end(), self.state.characters[id.slot()].last_cycle);
            let missed = self.retell_happenings(last);
            let mut cx = self.context(id);
            let backlog = cx.me.backlog.get_or_insert_default();
            backlog.events.extend(missed);
            backlog.is_stale = cx.me.cycles > 0 && cx.world.now - last > cx.compiled.play.every;
            cx.me.last_cycle = cx.world.now;
            cx.me.perceived = end;
            cx.trace(|cx, who| Happened::Woke { who, needs: needs(cx) });
            let senses = !cx.persona.senses.is_empty();
            if std::mem::take(&mut self.state.world.entities[id.slot()].is_dozing) {
                self.state.schedule.enrol(id, senses);
            }
            self.state.dormancy.roused.push(id);
            self.call(id);
        }
        if !characters.is_empty() {
            self.retell_deeds(characters);
        }
    }

    /// Adds to the log the happenings that have begun since a time, and gives their numbers there.
    fn retell_happenings(&mut self, since: Time) -> Vec<u64> {
        let (now, happenings) = (self.now(), (0..).zip(&self.state.world.happenings));
        let missed = happenings
            .filter(|(_, it)| it.ends.saturating_sub(it.lasts) > since && it.ends + GLANCE > now);
        let events =
            Vec::from_iter(missed.map(|(index, _)| self.broadcast_event(Topic::Happening(index))));
        events.into_iter().map(|event| self.state.world.log.push_unlisted(event, now)).collect()
    }

    fn retell_deeds(&mut self, roused: &[Id]) {
        let (world, characters) = (&mut self.state.world, &mut self.state.characters);
        for actor in Vec::from_iter(roused.iter().filter(|&&id| world.is_present(id))) {
            let backlog = characters[actor.slot()].backlog.as_mut();
            for deed in backlog.map(|it| std::mem::take(&mut it.deeds)).unwrap_or_default() {
                let areas = deed.areas.into_iter().flatten();
                let number = world.log.push_unlisted(deed, world.now);
                for id in areas.flat_map(|area| &world.occupants[area as usize][..]).chain([actor])
                {
                    let is_awake = !world.entities[id.slot()].is_dozing;
                    let backlog = characters[id.slot()].backlog.as_mut().filter(|_| is_awake);
                    backlog.into_iter().for_each(|backlog| backlog.events.push(number));
                }
            }
        }
    }

    /// After a cycle: the first directives of those who have just woken are under way.
    pub(super) fn note_under_way(&mut self) {
        let (world, dormancy) = (&self.state.world, &mut self.state.dormancy);
        let present = dormancy.roused.drain(..).filter(|&id| world.is_present(id));
        let running = present.flat_map(|id| &self.state.characters[id.slot()].running);
        dormancy.under_way.extend(running.filter(|it| it.cycle == world.cycles).map(|it| it.id));
    }

    /// The directives whose actors are to be put where they go to, in order.
    pub(crate) fn take_under_way(&mut self) -> Vec<u64> {
        let mut directives = std::mem::take(&mut self.state.dormancy.under_way);
        directives.sort_unstable();
        directives
    }
}

fn needs(cx: &Context<'_>) -> BTreeMap<Name, f64> {
    let needs = cx.persona.attributes.iter().filter_map(|attribute| {
        let slot = Some(cx.persona.slots.get(attribute.name))
            .filter(|slot| matches!(slot, Slot::Need { .. }))?;
        let level = slot.read(cx.me, cx.world).filter(|level| level.is_number())?;
        Some((cx.compiled.play.attributes[attribute.name as usize].clone(), level.float()))
    });
    needs.collect()
}
