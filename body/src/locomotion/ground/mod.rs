//! Floors: walkers and drivers, among walls and furniture.
//!
//! Every character takes a `turn`, in which its motor `skills` (`approach`, `seat`, `line`, `talk`,
//! `drive`) give its `steering` an errand. Then the crowd moves, each `car` moves, and `stride` makes
//! the poses follow.

mod approach;
mod arrivals;
mod car;
mod drive;
mod junction;
mod line;
mod load;
mod seat;
mod skills;
mod steering;
mod stride;
mod talk;
mod turn;

use glam::{Vec2, Vec3, Vec3Swizzles};
use pathema_catalog::joints::person::{LIE, SIT};
use pathema_crowd::ground::bears;
use pathema_crowd::plot::Plot;
use pathema_grammar::stand_in::{NO_ROUTE, Reason};
use pathema_protocol::{Dice, Frame, Time, Way};

use super::{Locomotion, Slice, Spot, carry_along};
use crate::skills::{Key, Move, Performance, Target};
use crate::state::lot::LotKey;
use crate::state::{Entity, Legs, Place, Sort, Stance, State};
pub(crate) use arrivals::prepare;
use turn::Turn;

/// The most milliseconds of a step in which walkers avoid one another.
pub(crate) const LONGEST_STEP: Time = 100;

/// The locomotion of people and cars, and the placing of furniture.
pub(crate) struct OverGround;

fn on_the_floor((at, heading): (Vec2, f32)) -> Spot {
    Spot { at: Vec3::new(at.x, 0.0, at.y), heading }
}

impl Locomotion for OverGround {
    fn join(&self, state: &mut State, key: Key, dice: Dice) {
        if state.actors.contains_key(key) {
            state.lots[state.entities[key].lot].cast.push(key);
            state.legs.entry(key).map(|entry| entry.or_insert_with(|| Legs::new(dice)));
        }
    }

    fn quit(&self, state: &mut State, key: Key) {
        if state.actors.contains_key(key) {
            state.lots[state.entities[key].lot].cast.retain(|&other| other != key);
        }
    }

    fn room_to_enter(&self, state: &State, key: Key, dice: &mut Dice) -> Spot {
        on_the_floor(state.lots[state.entities[key].lot].room_for(key, &state.entities, dice))
    }

    fn room_to_put(&self, state: &mut State, key: Key) -> Spot {
        let mut dice = Dice::new(state.seed ^ state.now, "put", &state.entities[key].pose.who);
        self.room_to_enter(state, key, &mut dice)
    }

    fn room_beside(&self, state: &State, key: Key) -> Option<Spot> {
        let entity = &state.entities[key];
        let at = state.lots[entity.lot].room_beside(key, &state.entities)?;
        Some(on_the_floor((at, entity.pose.heading)))
    }

    /// Only a prop can have its base above the ground.
    fn stand(&self, state: &mut State, key: Key, Spot { at, heading }: Spot) {
        let entity = &mut state.entities[key];
        let lot = &mut state.lots[entity.lot];
        let base = if !entity.is_prop() {
            lot.height_at(at.xz())
        } else if at.y == 0.0 {
            lot.level
        } else {
            at.y
        };
        entity.set_down(at.xz(), base);
        entity.turn_to(heading);
        lot.stand(key, entity);
        if let Some(own) = state.legs.get_mut(key) {
            own.walker = (entity.sort == Sort::Walker).then(|| lot.crowd.add(at.xz()));
            own.was_at = at.xz();
            state.actors[key].is_due = true;
            state.newcomers.push(key);
        }
        state.placed.push(key);
        carry_along(state, key);
    }

    /// Its places are free, and so is its own.
    fn lift(&self, state: &mut State, key: Key) {
        let entity = &mut state.entities[key];
        let lot = &mut state.lots[entity.lot];
        entity.users.clear();
        (entity.velocity, entity.is_settled) = (Vec2::ZERO, false);
        (entity.pose.posture[SIT], entity.pose.posture[LIE]) = (0.0, 0.0);
        if entity.holder.is_none() {
            lot.lift(key, entity);
        }
        let Some(own) = state.legs.get_mut(key) else { return };
        if let Some(walker) = own.walker.take() {
            lot.crowd.remove(walker);
        }
        (own.errand, own.facing, own.stance) = (None, None, Stance::Afoot);
        if let Some(piece) = own.station.take().and_then(|it| state.entities.get_mut(it.at)) {
            piece.users.retain(|user| user.who != key);
        }
        // It chooses its way afresh from wherever it is put.
        for performance in &mut state.actors[key].performances {
            performance.lines.iter_mut().flatten().for_each(|step| step.steers = false);
        }
    }

    fn receive(&self, state: &mut State, key: Key, held: Key) {
        state.entities[held].rest = load::rest_on(key, held, &state.entities);
    }

    fn hold(&self, holder: &Entity, key: Key, held: &mut Entity) {
        let (place, base) = load::grip(key, held, holder);
        held.set_down(holder.plot().world(place), base);
        held.ahead = holder.ahead;
    }

    fn distance_to(&self, state: &State, me: &Entity, target: Target) -> Result<f32, Reason> {
        let there = match target {
            Target::Area(area) => {
                let area = &state.lots[me.lot].areas[area];
                if me.sort == Sort::Walker && !bears(area) {
                    return Err(NO_ROUTE);
                }
                Plot::of_area(area).centre
            }
            Target::Entity(other) => state.entities[other].at(),
            Target::Nothing | Target::Audience => me.at(),
        };
        Ok(there.distance(me.at()))
    }

    /// Drops the lines before the last that goes somewhere, and has that one finished at once.
    fn catch_up(&self, state: &mut State, key: Key, performance: &mut Performance) {
        let arrives = |step: &Move| step.travel().is_some_and(|travel| !travel.is_sustained());
        if let Some(last) = performance.lines.iter().rposition(|line| line.iter().any(arrives)) {
            performance.lines.drain(..last);
        } else if let Some(area) = performance.ends_in {
            // With no line to take it there, it goes to its area first instead of last.
            performance.lines.push_front(vec![Move::approach(Target::Area(area))]);
        }
        state.late.push(key);
    }

    fn interrupt(&self, state: &mut State, key: Key) {
        let station = state.legs[key].station.filter(|_| state.actors[key].performances.is_empty());
        let Some(piece) = station.and_then(|it| state.entities.get_mut(it.at)) else { return };
        // A sitter may only be going on to the next step of its plan, so it gets up when the seat is
        // wanted. A line cannot wait for that.
        piece.users.retain(|user| user.who != key || user.place != Place::Line);
        piece.loosen(key);
    }

    fn take_turn(&self, state: &mut State, key: Key, slice: Slice, frame: &mut Frame) {
        let mut turn = Turn::new(state, key, slice);
        turn.perform(frame);
        if turn.own.walker.is_some() {
            turn.follow_lead();
            turn.keep_station();
            turn.keep_stance();
            turn.linger();
        }
        if turn.me().sort == Sort::Walker {
            turn.flex();
        }
    }

    fn follow_up(&self, state: &mut State, key: Key, slice: Slice, frame: &mut Frame) {
        let entity = &mut state.entities[key];
        if entity.holder.is_none() {
            let (own, lot) = (&state.legs[key], &mut state.lots[entity.lot]);
            if entity.role.gait.way == Way::FourLegged && slice.leap.is_none() {
                stride::go_head_first(entity, own, lot, slice.seconds);
            }
            if entity.at() != own.was_at {
                stride::note_area(entity, lot, frame);
            }
            if entity.sort == Sort::Walker {
                stride::follow_feet(entity, own, lot, slice);
            }
        }
        carry_along(state, key);
    }
}

/// Moves a lot's walkers, and then its cars, each clear of where the others then are.
pub(super) fn move_crowd(state: &mut State, lot: LotKey, cast: &[Key], slice: Slice) {
    let (entities, legs) = (&mut state.entities, &state.legs);
    let lot = &mut state.lots[lot];
    if slice.leap.is_none() {
        let cars = lot.index.cars.iter();
        lot.crowd.set_vehicles(cars.map(|&key| car::as_vehicle(&entities[key], &legs[key])));
        lot.crowd.step(&lot.index.map, slice.seconds);
        for &key in cast {
            let at = legs[key].walker.map(|walker| lot.crowd.position(walker));
            at.filter(|&at| at != entities[key].at())
                .into_iter()
                .for_each(|at| entities[key].shift(at));
        }
    }
    for key in lot.index.cars.clone() {
        car::roll(state, key, slice);
    }
}
