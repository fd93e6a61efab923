//! Reads version 1, which had one form for floors and another for open terrain.

use std::sync::Arc;

use glam::Vec3;
use pathema_protocol::{Dice, Entrance, Fault, Pose, Role, Snapshot, Time};
use serde::Deserialize;
use slotmap::{SecondaryMap, SlotMap};

use crate::skills::{Key, Mood, Performance, Target};
use crate::state::entity::Momentum;
use crate::state::{Actor, Entity, Sort, State, Swimmer};

/// On floors it differs only in that each of the `people` was an actor too.
#[derive(Deserialize)]
struct Floors {
    people: SecondaryMap<Key, Actor>,
}

#[derive(Deserialize)]
struct Open {
    now: Time,
    actors: SlotMap<Key, OpenActor>,
    cast: Vec<Key>,
    placed: Vec<Key>,
    audience: Vec3,
}

#[derive(Deserialize)]
struct OpenActor {
    pose: Pose,
    role: Arc<Role>,
    character: bool,
    area: usize,
    holder: Option<Key>,
    #[serde(flatten)]
    momentum: Momentum,
    performances: Vec<Performance>,
    #[serde(rename = "bearing")]
    mood: Mood,
    #[serde(rename = "whim")]
    drift_to: Option<Vec3>,
    bound_for: Option<usize>,
    dice: Dice,
}

/// `opened` is the state of a body that has the snapshot's programme.
pub(super) fn read(snapshot: &Snapshot, opened: &State) -> Result<State, Fault> {
    if opened.sites.get("").is_some_and(|&lot| opened.lots[lot].is_mapped()) {
        return Ok(State { actors: snapshot.state::<Floors>()?.people, ..snapshot.state()? });
    }
    let Open { now, actors, cast, placed, audience } = snapshot.state()?;
    let mut state = State { now, audience, entrances: actors.len() as u64, ..State::default() };
    let lot = state.build(None, opened.set.areas.clone(), Vec::new());
    state.lots[lot].is_stale = false;
    let mut keys = SecondaryMap::new();
    for ((old, it), serial) in actors.iter().zip(0..) {
        let (name, role, character) = (it.pose.who.clone(), it.role.clone(), it.character);
        let entrance = Entrance { name, character, area: "".into(), at: None, role, sight: None };
        let sort = if character { Sort::Swimmer } else { Sort::OpenProp };
        let new = Entity::new(&entrance, serial, sort, (lot, it.area));
        let entity = Entity { pose: it.pose.clone(), momentum: it.momentum, ..new };
        keys.insert(old, state.entities.insert(entity));
    }
    let new = |old: Key| keys.get(old).copied().unwrap_or_default();
    for (old, it) in actors {
        let OpenActor { character, holder, mut performances, mood, drift_to, bound_for, .. } = it;
        let key = new(old);
        state.entities[key].holder = holder.map(new);
        if let Some(holder) = holder.and_then(|holder| state.entities.get_mut(new(holder))) {
            holder.load.push(key);
        }
        for performance in &mut performances {
            state.directives.insert(performance.id, key);
            performance.objects.iter_mut().for_each(|object| *object = new(*object));
            for step in performance.lines.iter_mut().flatten() {
                step.target =
                    step.target.entity().map_or(step.target, |it| Target::Entity(new(it)));
            }
        }
        let actor =
            Actor { performances, mood, eyes: None, led_to: None, is_due: placed.contains(&old) };
        state.actors.extend(character.then_some((key, actor)));
        state.swimmers.insert(key, Swimmer { drift_to, bound_for, ..Swimmer::new(it.dice) });
    }
    state.cast = cast.into_iter().map(new).collect();
    state.placed = placed.into_iter().map(new).collect();
    Ok(state)
}
