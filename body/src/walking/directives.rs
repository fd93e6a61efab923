//! Begins and cancels the directives of those on foot.

use glam::Vec2;
use pathema_crowd::ground;
use pathema_crowd::plot::Plot;
use pathema_protocol::{Directive, Frame, Seating};

use super::thing::{Place, Sort, Thing};
use super::turn::{Beat, Turn};
use super::{State, car, load, stride};
use crate::craft::{
    Key, Kind, Move, NO_ROUTE, Performance, Planner, Reason, Target, Travel, Verbs,
};

/// How many metres from the middle of a seat someone may come on, and be in it.
const ON_THE_SPOT: f32 = 0.02;

/// The most turns that it takes to get somewhere at once: to rise, to go, to try again, and to settle.
const HASTY_TURNS: usize = 6;

impl State {
    /// Begins a directive, or says why it cannot be played.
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
        let planner = Planner { find: &find, sentence: &sentence, directive };
        let mut performance = planner.plan(verbs, self.now, |to| self.journey(actor, to))?;
        frame.cues.extend(planner.caption());
        if directive.under_way {
            skip_to_last_journey(&mut performance);
            self.late.push(key);
        }
        self.actors.insert(directive.id, key);
        performance.join(&mut self.people[key].performances);
        Ok(())
    }

    /// The seconds that an actor takes to go straight to a target.
    fn journey(&self, actor: &Thing, destination: Target) -> Result<f32, Reason> {
        let there = match destination {
            Target::Area(area) => {
                let area = &self.lots[actor.lot].areas[area];
                if actor.sort == Sort::Walker && !ground::bears(area) {
                    return Err(NO_ROUTE);
                }
                Plot::of_area(area).centre
            }
            Target::Entity(other) if self.things[other].lot != actor.lot => return Err(NO_ROUTE),
            Target::Entity(other) => self.things[other].at(),
            Target::Nothing | Target::Audience => actor.at(),
        };
        Ok(there.distance(actor.at()) / actor.role.gait.cruise)
    }

    /// Stops a directive, if it is being played.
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
        for user in piece.users.iter_mut().filter(|user| user.who == key) {
            user.is_loose = true;
        }
    }

    /// Seats someone who has come on at the very place of a seat, as one does who was in it when the
    /// house was last seen or the play was edited. It gets up as soon as another needs the seat.
    pub(super) fn seat_newcomer(&mut self, key: Key, at: Vec2, frame: &mut Frame) {
        let Self { things, people, lots, audience, .. } = self;
        let Some(person) = people.get_mut(key).filter(|it| it.walker.is_some()) else { return };
        let (lot, beat) = (&mut lots[things[key].lot], Beat::instant(self.now));
        let has_seat_there = |&piece: &Key| {
            let (piece, count) = (&things[piece], things[piece].role.seats.unwrap_or(1));
            let spot = |number| piece.plot().world(piece.role.look.seat(number, count).at);
            piece.seating() != Seating::Standing
                && (0..count.min(64)).any(|number| spot(number).distance(at) < ON_THE_SPOT)
        };
        let near = lot.index.props.within([at - 1.5, at + 1.5]).map(|speck| speck.key);
        let Some(piece) = near.filter(has_seat_there).min() else { return };
        let mut step = Move::new(Kind::Travel(Travel::Sit), Target::Entity(piece));
        for _ in 0..HASTY_TURNS {
            let mut turn = Turn::new(key, person, things, lot, beat, *audience);
            if turn.sit(&mut step, 1.0) != Ok(false) {
                break;
            }
            turn.keep_stance();
            stride::follow_feet(&mut things[key], person, lot, beat, frame);
        }
        things[piece].users.iter_mut().filter(|it| it.who == key).for_each(|it| it.is_loose = true);
        lot.index.is_shuffled = true;
    }

    /// Puts someone at once where its travel ends.
    pub(super) fn hurry(&mut self, key: Key, frame: &mut Frame) {
        let Self { things, people, lots, actors, placed, audience, .. } = self;
        let Some(person) = people.get_mut(key) else { return };
        let lot = &mut lots[things[key].lot];
        let beat = Beat::instant(self.now);
        for _ in 0..HASTY_TURNS {
            Turn::new(key, person, things, lot, beat, *audience).take(actors, frame);
            if things[key].sort == Sort::Driver {
                car::roll(key, person, things, lot, beat);
            }
            stride::follow_feet(&mut things[key], person, lot, beat, frame);
        }
        load::carry_along(key, things, placed);
        person.is_due = true;
        lot.index.is_shuffled = true;
    }
}

/// Drops the lines before the last that goes somewhere, for a directive that is already under way.
fn skip_to_last_journey(performance: &mut Performance) {
    let arrives = |step: &Move| step.travel().is_some_and(|travel| !travel.is_sustained());
    if let Some(last) = performance.lines.iter().rposition(|line| line.iter().any(arrives)) {
        performance.lines.drain(..last);
    } else if let Some(area) = performance.ends_in {
        // With no line to take it there, it goes to its area first instead of last.
        performance.lines.push_front(vec![Move::approach(Target::Area(area))]);
    }
}
