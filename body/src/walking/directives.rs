//! Begins and cancels the directives of those on foot.

use pathema_protocol::{Directive, Frame};

use super::plot::Plot;
use super::thing::{Place, Sort};
use super::turn::{Beat, Turn};
use super::{State, drive, load, stride, survey};
use crate::craft::{Key, Move, NO_ROUTE, Planner, Target, Verbs};

/// The most turns that it takes to get somewhere at once: to rise, to go, to try again, and to settle.
const HASTY_TURNS: usize = 6;

impl State {
    pub(super) fn direct(
        &mut self,
        directive: &Directive,
        verbs: &Verbs,
        frame: &mut Frame,
    ) -> Result<(), String> {
        let sentence = Planner::read(directive)?;
        let key =
            self.keys.get(&sentence.actor).copied().filter(|&key| self.people.contains_key(key));
        let key = key.ok_or_else(|| format!("there is no actor `{}`", sentence.actor))?;
        let actor = &self.things[key];
        let find = |name: &str| match self.keys.get(name) {
            Some(&key) => Some(Ok(Target::Entity(key))),
            None => self.areas.get(name).map(|&(lot, area)| {
                if lot == actor.lot { Ok(Target::Area(area)) } else { Err(NO_ROUTE) }
            }),
        };
        let (planner, areas) =
            (Planner { find: &find, sentence: &sentence, directive }, &self.lots[actor.lot].areas);
        let mut performance = planner.plan(verbs, self.now, |destination| {
            let distance = match destination {
                Target::Area(area)
                    if actor.sort == Sort::Walker && !survey::bears(&areas[area]) =>
                {
                    return Err(NO_ROUTE);
                }
                Target::Area(area) => Plot::of_area(&areas[area]).centre.distance(actor.at()),
                Target::Entity(other) if self.things[other].lot != actor.lot => {
                    return Err(NO_ROUTE);
                }
                Target::Entity(other) => self.things[other].at().distance(actor.at()),
                Target::Nothing | Target::Audience => 0.0,
            };
            Ok(distance / actor.role.gait.cruise)
        })?;
        frame.cues.extend(planner.caption());
        if directive.under_way {
            let arrives = |step: &Move| step.travel().is_some_and(|travel| !travel.is_sustained());
            let last = performance.lines.iter().rposition(|line| line.iter().any(arrives));
            performance.lines.drain(..last.unwrap_or(0));
            // With no line to take it there, it goes to its area first instead of last.
            if let (None, Some(area)) = (last, performance.ends_in) {
                performance.lines.push_front(vec![Move::approach(Target::Area(area))]);
            }
            self.late.push(key);
        }
        self.actors.insert(directive.id, key);
        performance.join(&mut self.people[key].performances);
        Ok(())
    }

    pub(super) fn cancel(&mut self, id: u64) {
        let Some(key) = self.actors.remove(&id) else { return };
        let Some(person) = self.people.get_mut(key) else { return };
        person.performances.retain(|playing| playing.id != id);
        let station = person.station.filter(|_| person.performances.is_empty());
        let Some(piece) = station.and_then(|station| self.things.get_mut(station.at)) else {
            return;
        };
        // A sitter may only be going on to the next step of its plan, so it gets up when the seat is
        // wanted. A line cannot wait for that.
        piece.users.retain(|user| user.who != key || user.place != Place::Line);
        piece.users.iter_mut().filter(|user| user.who == key).for_each(|user| user.is_loose = true);
    }

    /// Puts someone at once where its travel ends.
    pub(super) fn hurry(&mut self, key: Key, frame: &mut Frame) {
        let Self { things, people, lots, actors, placed, audience, .. } = self;
        let Some(person) = people.get_mut(key) else { return };
        let (lot, beat) = (&mut lots[things[key].lot], Beat::instant(self.now));
        for _ in 0..HASTY_TURNS {
            Turn::new(key, person, things, lot, beat, *audience).take(actors, frame);
            if things[key].sort == Sort::Driver {
                drive::roll(key, person, things, lot, beat);
            }
            stride::follow_feet(&mut things[key], person, lot, beat, frame);
        }
        load::carry_along(key, things, placed);
        (person.is_due, lot.index.is_shuffled) = (true, true);
    }
}
