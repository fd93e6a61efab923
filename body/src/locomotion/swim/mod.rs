//! Open space: swimmers in water, fliers in the air, or pawns that go from floor to floor by the paths.
//!
//! `skills` and `stunt` are the motor skills, `momentum` moves a swimmer as they wish, and `avoidance`
//! keeps everyone apart. An actor with nowhere to go takes its lead from `improvise`.

mod avoidance;
mod flight;
mod improvise;
mod momentum;
mod skills;
mod stunt;
mod turn;
mod view;

use glam::Vec3;
use pathema_catalog::Shape;
use pathema_grammar::stand_in::{NO_ROUTE, Reason};
use pathema_protocol::{Dice, Frame, News, Time};

use super::{Locomotion, Slice, Spot};
use crate::skills::{Key, Target};
use crate::state::set::Element;
use crate::state::{Entity, Set, State, Swimmer};

/// The most milliseconds of a step that a swimmer takes.
pub(crate) const LONGEST_STEP: Time = 40;

/// The locomotion of open space.
pub(crate) struct Swim;

/// A place in a thing's area. A prop rests on its floor.
fn place(set: &Set, entity: &Entity, dice: &mut Dice) -> Vec3 {
    let (spot, floor) =
        (set.spot_in(entity.area, entity.length(), dice), set.areas[entity.area].from.y);
    match (entity.is_prop(), entity.shape()) {
        (true, Shape::Token) => spot.with_y(floor + 0.29 * entity.length()),
        (true, Shape::Model) => spot.with_y(floor + entity.standing()),
        (true, _) => spot.with_y(floor + 0.09 * entity.length()),
        _ if set.medium(entity, [entity.area]).is_some() => spot,
        _ => spot.with_y(floor + entity.standing()),
    }
}

impl Locomotion for Swim {
    fn join(&self, state: &mut State, key: Key, dice: Dice) {
        state.swimmers.insert(key, Swimmer::new(dice));
    }

    fn quit(&self, state: &mut State, key: Key) {
        state.swimmers.remove(key);
        state.entities[key].momentum = Default::default();
    }

    fn room_to_enter(&self, state: &State, key: Key, dice: &mut Dice) -> Spot {
        let entity = &state.entities[key];
        let at = place(&state.set, entity, dice);
        let heading = if entity.is_prop() { entity.pose.heading } else { dice.between(-3.0, 3.0) };
        Spot { at, heading }
    }

    fn room_to_put(&self, state: &mut State, key: Key) -> Spot {
        let entity = &mut state.entities[key];
        entity.momentum.flight = None;
        state.swimmers[key].perch = None;
        let at = place(&state.set, entity, &mut state.swimmers[key].dice);
        Spot { at, heading: entity.pose.heading }
    }

    fn room_beside(&self, state: &State, key: Key) -> Option<Spot> {
        let pose = &state.entities[key].pose;
        Some(Spot { at: pose.position, heading: pose.heading })
    }

    fn stand(&self, state: &mut State, key: Key, Spot { at, heading }: Spot) {
        let entity = &mut state.entities[key];
        (entity.pose.position, entity.pose.heading) = (at, heading);
        entity.momentum.ahead = momentum::direction(heading, entity.pose.pitch);
        self.stay(state, key);
    }

    fn stay(&self, state: &mut State, key: Key) {
        state.placed.push(key);
        state.actors.get_mut(key).into_iter().for_each(|actor| actor.is_due = true);
    }

    fn hold(&self, holder: &Entity, _: Key, held: &mut Entity) {
        held.pose.position = momentum::mouth(holder);
        match held.shape() {
            Shape::Frond => {
                (held.pose.pitch, held.pose.roll) = (holder.pose.pitch, holder.pose.roll)
            }
            // It hangs from the mouth by its tail, where it can be seen from either side.
            Shape::Fish => {
                held.pose.pitch = -1.0;
                held.pose.position +=
                    momentum::direction(held.pose.heading, -1.0) * 0.3 * held.length();
            }
            _ => {}
        }
    }

    fn distance_to(&self, state: &State, me: &Entity, target: Target) -> Result<f32, Reason> {
        let (area, at) = match target {
            Target::Area(area) => (area, state.set.areas[area].centre()),
            Target::Entity(other) => {
                (state.entities[other].area, state.entities[other].pose.position)
            }
            Target::Nothing | Target::Audience => (me.area, me.pose.position),
        };
        let is_ashore = state.set.has_crossings
            && matches!(target, Target::Area(_))
            && !state.set.suits(me.role.gait.way, area);
        (state.set.has_route(me.area, area) && !is_ashore)
            .then(|| at.distance(me.pose.position))
            .ok_or(NO_ROUTE)
    }

    fn take_turn(&self, state: &mut State, key: Key, slice: Slice, frame: &mut Frame) {
        turn::take_turn(state, key, slice, frame);
    }

    fn follow_up(&self, state: &mut State, key: Key, slice: Slice, frame: &mut Frame) {
        let (me, own, set) = (&mut state.entities[key], &mut state.swimmers[key], &state.set);
        let medium = own.medium(me, set);
        if own.perch.is_none() {
            avoidance::keep_out(me, (set, medium), own.was_at, slice.seconds);
        }
        let roams = medium.is_some_and(|it| matches!(it.element, Element::Sea | Element::Air));
        let bound_for = own
            .pool
            .or(own.bound_for)
            .filter(|&it| roams || medium.is_none() || set.is_submerged(it));
        let area = own
            .perch
            .map_or_else(|| set.area_at(me.pose.position, me.area, bound_for, roams), |it| it.1);
        own.pool.take_if(|it| *it == area);
        if me.holder.is_none() && std::mem::replace(&mut me.area, area) != area {
            let (who, area) = (me.pose.who.clone(), set.areas[area].name.clone());
            frame.news.push(News::Crossed { who, area });
        }
    }
}

/// Notes which swimmers are near one another as a step begins.
pub(crate) fn find_encounters(state: &mut State, swimmers: &[Key]) {
    let pairs = avoidance::encounters(&state.entities, swimmers);
    let mut near =
        Vec::from_iter(pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]));
    near.sort_by_key(|pair| pair.0);
    state.set.encounters = [pairs, near];
}

/// Parts those of them who have met.
pub(crate) fn push_apart(State { entities, set, .. }: &mut State) {
    for &(one, other) in &set.encounters[0] {
        if let Some([one, other]) = entities.get_disjoint_mut([one, other]) {
            avoidance::separate(one, other, set);
        }
    }
}
