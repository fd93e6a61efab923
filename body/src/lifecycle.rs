//! Entities and sites that come and go, and entities that are put somewhere.

use pathema_grammar::stand_in::NO_ROUTE;
use pathema_protocol::{Dice, Entrance, Frame, Name, News};

use crate::locomotion;
use crate::locomotion::{Spot, carry_along};
use crate::skills::{Key, Mood};
use crate::state::lot::LotKey;
use crate::state::{Actor, Entity, Eyes, Sort, State, all_held, holders};

/// Brings an entity on, unless it is here already or its area is not.
pub(crate) fn enter(state: &mut State, entrance: &Entrance, serial: u64) {
    let is_new = !state.keys.contains_key(&entrance.name);
    let Some(&place) = state.areas.get(&entrance.area).filter(|_| is_new) else { return };
    let role = state.suited(&entrance.role, place);
    let sort = state.sort_in(place, !entrance.character, role.gait);
    let key = state.entities.insert(Entity { role, ..Entity::new(entrance, serial, sort, place) });
    state.keys.insert(entrance.name.clone(), key);
    let locomotion = locomotion::of(&state.entities[key]);
    let mut dice = Dice::new(state.seed, "body", &entrance.name);
    let spot = match entrance.at.filter(|at| at.is_finite()) {
        Some(at) => Spot { at, heading: entrance.role.look.heading },
        None => locomotion.room_to_enter(state, key, &mut dice),
    };
    let mood = Mood { phase: dice.between(0.0, 1.0), ..Mood::default() };
    if entrance.character {
        let sight = entrance.sight.filter(|_| state.lots[place.0].is_mapped());
        let eyes = sight.map(|sight| Eyes { sight, seen: None });
        state.actors.insert(key, Actor { mood, eyes, ..Actor::default() });
        state.cast.push(key);
    }
    locomotion.join(state, key, dice);
    locomotion.stand(state, key, spot);
}

/// Takes an entity off. What it held is set down.
pub(crate) fn leave(state: &mut State, who: &Name, frame: &mut Frame) {
    let Some(key) = state.keys.remove(who) else { return };
    lift(state, key);
    locomotion::of(&state.entities[key]).quit(state, key);
    state.legs.remove(key);
    for performance in state.actors.remove(key).unwrap_or_default().performances {
        state.directives.remove(&performance.id);
    }
    for held in state.entities.remove(key).map(|entity| entity.load).unwrap_or_default() {
        let entity = &mut state.entities[held];
        (entity.holder, entity.pose.holder) = (None, None);
        let below = Spot { at: entity.pose.position.with_y(0.0), heading: entity.pose.heading };
        let (name, locomotion) = (entity.pose.who.clone(), locomotion::of(entity));
        locomotion.stand(state, held, locomotion.room_beside(state, held).unwrap_or(below));
        state.relist(&name);
    }
    state.relist(who);
    frame.leave(who.clone());
}

/// Takes a site down, with whatever has been left in it.
pub(crate) fn strike(state: &mut State, site: &Name, frame: &mut Frame) {
    let Some(&key) = state.sites.get(site).filter(|&&it| state.lots[it].site.is_some()) else {
        return;
    };
    let lot = &state.lots[key];
    let left = lot.cast.iter().chain(&lot.props);
    let left = left.flat_map(|&key| all_held(&state.entities, key).into_iter().rev().chain([key]));
    for who in Vec::from_iter(left.map(|key| state.entities[key].pose.who.clone())) {
        leave(state, &who, frame);
    }
    state.sites.remove(site);
    for area in state.lots.remove(key).map_or_else(Vec::new, |lot| lot.areas) {
        if state.areas.get(&area.name).is_some_and(|area| area.0 == key) {
            state.areas.remove(&area.name);
        }
    }
    frame.strike(site.clone());
}

/// Moves an entity into an area, or hands it to another. Nothing can hold itself.
pub(crate) fn put(state: &mut State, who: &str, into: &str, frame: &mut Frame) {
    let Some(&key) = state.keys.get(who) else { return };
    let entity = &state.entities[key];
    if let Some(&holder) = state.keys.get(into) {
        if entity.holder != Some(holder) && holders(&state.entities, holder).all(|it| it != key) {
            give(state, key, holder, frame);
        }
        return;
    }
    let Some(&place) = state.areas.get(into) else { return };
    let is_there = (entity.lot, entity.area) == place;
    if is_there && entity.holder.is_none() {
        return locomotion::of(entity).stay(state, key);
    }
    lift(state, key);
    transfer(state, key, place, frame);
    let locomotion = locomotion::of(&state.entities[key]);
    let beside = is_there.then(|| locomotion.room_beside(state, key)).flatten();
    let spot = beside.unwrap_or_else(|| locomotion.room_to_put(state, key));
    locomotion.stand(state, key, spot);
    // A crossing that was still on its way to the mind would otherwise undo the move there.
    if state.actors.contains_key(key) {
        frame.news.push(News::Crossed { who: who.into(), area: into.into() });
    }
}

fn give(state: &mut State, key: Key, holder: Key, frame: &mut Frame) {
    lift(state, key);
    transfer(state, key, (state.entities[holder].lot, state.entities[holder].area), frame);
    locomotion::of(&state.entities[holder]).receive(state, holder, key);
    let model = Some(&state.entities[holder]).filter(|it| it.role.look.file.is_some());
    state.entities[key].pose.holder = model.map(|it| it.pose.who.clone());
    state.entities[key].holder = Some(holder);
    state.entities[holder].load.push(key);
    state.placed.push(key);
    // In open space it is taken up at the end of the step.
    if !matches!(state.entities[holder].sort, Sort::Swimmer | Sort::OpenProp) {
        carry_along(state, holder);
    }
}

/// Takes an entity from where it stands, or from its holder.
fn lift(state: &mut State, key: Key) {
    locomotion::of(&state.entities[key]).lift(state, key);
    state.entities[key].pose.holder = None;
    if let Some(holder) = state.entities[key].holder.take() {
        state.entities[holder].load.retain(|&held| held != key);
    }
}

/// Gives an area to an entity that has been lifted, and to all that it holds. Whoever comes on to
/// another lot, or into or out of the water, can no longer do what it was doing.
fn transfer(state: &mut State, key: Key, (lot, area): (LotKey, usize), frame: &mut Frame) {
    for key in all_held(&state.entities, key).into_iter().chain([key]) {
        state.entities[key].role = state.suited(&state.entities[key].role, (lot, area));
        let entity = &state.entities[key];
        let sort = state.sort_in((lot, area), entity.is_prop(), entity.role.gait);
        if (entity.lot, entity.sort) != (lot, sort) {
            let dice = Dice::new(state.seed ^ state.now, "body", &entity.pose.who);
            locomotion::of(entity).quit(state, key);
            (state.entities[key].lot, state.entities[key].sort) = (lot, sort);
            locomotion::of(&state.entities[key]).join(state, key, dice);
            for performance in
                state.actors.get_mut(key).into_iter().flat_map(|it| it.performances.drain(..))
            {
                state.directives.remove(&performance.id);
                frame.news.push(News::Failed { id: performance.id, reason: NO_ROUTE.into() });
            }
        }
        state.entities[key].area = area;
    }
}
