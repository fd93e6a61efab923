//! Takes those who are bound for another level up and down the stairs, and those who have two elements from one to the other.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use pathema_catalog::joints::bird::ALOFT;
use pathema_catalog::skills::Travel;
use pathema_crowd::ground::bears;
use pathema_crowd::plot::Plot;
use pathema_protocol::{Dice, Way};

use super::{Spot, of};
use crate::skills::{Key, Move, Target};
use crate::state::lot::LotKey;
use crate::state::storeys::is_level;
use crate::state::{Sort, State, all_held};

/// The metres from the water at which a walker slips in.
const BANK: f32 = 0.9;

/// The metres from its nose to the bank at which a swimmer hops out.
const HOP: f32 = 0.27;

/// The skill that steers an actor, with the area and the point of its target.
struct Bound {
    travel: Travel,
    target: Option<(usize, Vec3)>,
}

fn bound(state: &State, key: Key) -> Option<Bound> {
    let lines = state.actors[key].performances.iter().rev().filter_map(|it| it.lines.front());
    let step =
        lines.flat_map(|line| line.iter().rev()).find(|it| it.travel().is_some() && !it.is_over)?;
    let travel = step.travel()?;
    let target = match step.target {
        Target::Area(area) => state.set.areas.get(area).map(|it| (area, it.centre())),
        Target::Entity(other) => state
            .entities
            .get(other)
            .filter(|it| state.lots[it.lot].site.is_none())
            .map(|it| (it.area, it.pose.position)),
        Target::Nothing | Target::Audience => None,
    };
    Some(Bound { travel, target: target.filter(|_| travel.joins()) })
}

/// Sees to everyone who has come to a crossing, or has to find one.
pub(super) fn cross(state: &mut State) {
    for position in 0..state.cast.len() {
        let (key, me) = (state.cast[position], &state.entities[state.cast[position]]);
        if me.holder.is_some() || state.lots[me.lot].site.is_some() {
            continue;
        } else if me.role.other_gait.is_some() {
            change_element(state, key);
        }
        if state.set.levels.len() > 1 && state.entities[key].sort == Sort::Walker {
            take_stairs(state, key);
        }
    }
}

fn change_element(state: &mut State, key: Key) -> Option<()> {
    let (me, set, bound) = (&state.entities[key], &state.set, bound(state, key));
    let (way, other, at) = (me.role.gait.way, me.role.other_gait?.way, me.pose.position);
    let target = bound
        .as_ref()
        .and_then(|it| it.target)
        .filter(|it| !set.suits(way, it.0) && set.suits(other, it.0));
    let (area, at) = match (way, other) {
        (Way::Flying, _) => {
            let (spot, area) = state.swimmers[key].perch.filter(|it| set.suits(other, it.1))?;
            let is_down = spot.y < set.areas[area].height_at(spot.xz()) + me.height();
            (is_down && bound.is_none_or(|it| it.travel != Travel::Perch)).then_some((area, at))?
        }
        (_, Way::Flying) => {
            let takes_off = matches!(bound?.travel, Travel::Flee | Travel::Flock | Travel::Perch);
            (takes_off || target.is_some()).then_some((me.area, at))?
        }
        (_, Way::Swimming) => {
            let area = target?.0;
            (Plot::of_area(&set.areas[area]).distance(at.xz()) < BANK).then_some((area, at))?
        }
        _ => {
            let (lot, ahead) =
                (&state.lots[me.lot], at.xz().move_towards(target?.1.xz(), me.length() + 0.3));
            let area = lot.area_at(ahead).filter(|&it| bears(&lot.areas[it]))?;
            let free = |point| lot.index.map.nearest_free(point);
            let bank = free(at.xz()).or_else(|| free(at.xz().midpoint(ahead)))?;
            // A swimmer keeps off the edge, so it has to be drawn in.
            if at.xz().distance(bank) > HOP + 0.45 * me.length() {
                let nearer = at.xz().move_towards(bank, 0.4 * HOP);
                state.entities[key].pose.position = Vec3::new(nearer.x, at.y, nearer.y);
                return None;
            }
            (area, Vec3::new(bank.x, 0.0, bank.y))
        }
    };
    let flies = other == Way::Flying;
    let lot = if flies { state.ground() } else { state.lot_of(area) };
    settle(state, key, lot, at, |state| {
        let me = &mut state.entities[key];
        let role = Arc::make_mut(&mut me.role);
        role.other_gait.iter_mut().for_each(|other| std::mem::swap(other, &mut role.gait));
        (me.pose.pitch, me.pose.roll, me.pose.posture[ALOFT]) = (0.0, 0.0, f32::from(flies));
        state.entities[key].sort = state.sort_in((lot, area), false, state.entities[key].role.gait);
    });
    // The mind hears of the area when the actor is found to be in it.
    if let Some(own) = state.swimmers.get_mut(key).filter(|_| !flies) {
        own.pool = Some(area);
    }
    Some(())
}

fn take_stairs(state: &mut State, key: Key) -> Option<()> {
    let (me, (area, _)) = (&state.entities[key], bound(state, key)?.target?);
    let (here, there) = (state.lots[me.lot].level, state.lots[state.lot_of(area)].level);
    if bears(&state.lots[me.lot].areas[area]) || is_level(here, there) {
        return None;
    }
    // The levels that are one flight farther from the target at each turn, until a flight comes to this one.
    let flights =
        || {
            let sloped =
                state.set.areas.iter().enumerate().filter_map(|(at, it)| {
                    Some((at, it.floor.filter(|it| it.surface.is_sloped())?))
                });
            sloped.flat_map(|(at, it)| [(at, it.level, it.top()), (at, it.top(), it.level)])
        };
    let mut reached = vec![there];
    let (stairs, _, level) = (0..state.set.levels.len()).find_map(|_| {
        let onward = Vec::from_iter(
            flights().filter(|it| reached.iter().any(|&level| is_level(level, it.2))),
        );
        reached.extend(onward.iter().map(|it| it.1));
        let far = |stairs: usize| state.set.areas[stairs].distance_squared(me.pose.position);
        onward
            .into_iter()
            .filter(|it| is_level(it.1, here))
            .min_by(|one, other| far(one.0).total_cmp(&far(other.0)))
    })?;
    if me.area == stairs {
        let (lot, at) = (state.storey(level)?, me.pose.position);
        settle(state, key, lot, at, |_| {});
    } else {
        let steers = |it: &&mut crate::skills::Performance| {
            it.lines.front().is_some_and(|line| line.iter().any(|it| it.travel().is_some()))
        };
        let performance = state.actors[key].performances.iter_mut().rfind(steers)?;
        performance.lines.iter_mut().flatten().for_each(|step| step.steers = false);
        performance.lines.push_front(vec![Move::approach(Target::Area(stairs))]);
        performance.age = 0;
    }
    Some(())
}

/// Moves an actor to another lot, or another way of moving, with its directives and all that it holds.
fn settle(state: &mut State, key: Key, lot: LotKey, at: Vec3, change: impl FnOnce(&mut State)) {
    let (me, old) = (&state.entities[key], of(&state.entities[key]));
    let (heading, dice) =
        (me.pose.heading, Dice::new(state.seed ^ state.now, "body", &me.pose.who));
    old.lift(state, key);
    old.quit(state, key);
    for held in all_held(&state.entities, key).into_iter().chain([key]) {
        state.entities[held].lot = lot;
    }
    change(state);
    for step in
        state.actors[key].performances.iter_mut().flat_map(|it| it.lines.front_mut()).flatten()
    {
        step.stage = 0;
    }
    let new = of(&state.entities[key]);
    new.join(state, key, dice);
    new.stand(state, key, Spot { at, heading });
}
