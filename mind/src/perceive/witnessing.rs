//! Notes who else saw what, for `thinks`, and what an area is like, for those who leave it.

use std::collections::{BTreeMap, BTreeSet};

use pathema_grammar::limits;
use pathema_grammar::play::{Assign, Function};

use crate::eval::{Context, imagine};
use crate::state::{Id, Scene, Value};

/// Adds a scene for each area that it can see into.
#[inline(never)]
pub(super) fn witness(cx: &mut Context<'_>) {
    let (world, mut scenes) = (cx.world, BTreeMap::<_, Scene>::new());
    let seen = cx.everyone_seen().into_iter().chain([cx.id, Id::declared(cx.area())]);
    let mut places = BTreeSet::new();
    for entity in seen.map(|id| &world.entities[id.slot()]) {
        let scene = scenes.entry(entity.area).or_default();
        if entity.id != cx.id && cx.compiled.persona(entity.persona).is_character {
            scene.witnesses.push(entity.id);
        }
        let wanted = cx.persona.witnessed.iter().filter(|it| it.1.is_none_or(|id| id == entity.id));
        for &(name, _) in wanted {
            let value = match Function::of_attribute(name) {
                Some(Function::Area) => {
                    places.insert((entity.id, name));
                    Some(Id::declared(entity.area).into())
                }
                Some(_) => Some(entity.holder.into()),
                None => entity.shown.get(name),
            };
            scene.values.extend(value.map(|value| (entity.id, name, value)));
        }
    }
    let (here, sees_all) = (cx.area(), cx.me.vision.is_none());
    let known = &mut cx.me.recollection.get_or_insert_default().scenes;
    if let Some(scene) = scenes.get_mut(&here).filter(|_| sees_all) {
        // All who are here can see that something no longer is.
        let gone = known.iter().flat_map(|it| &it.values).filter(|&&(id, name, value)| {
            Function::of_attribute(name) == Some(Function::Area)
                && value == Id::declared(here).into()
                && !places.contains(&(id, name))
        });
        scene.values.extend(gone.map(|it| (it.0, it.1, Value::NONE)));
    }
    for mut scene in scenes.into_values().filter(|it| !it.values.is_empty()) {
        scene.values.sort_unstable();
        scene.values.dedup();
        if known.last() != Some(&scene) {
            for old in
                known.iter_mut().filter(|old| scene.was_seen_by(old.witnesses.iter().copied()))
            {
                old.values.retain(|it| scene.get(it.0, it.1).is_none());
            }
            known.retain(|old| !old.values.is_empty());
            known.drain(..(known.len() + 1).saturating_sub(limits::SCENES));
            known.push(scene);
        }
    }
}

/// Copies its area's `local` attributes into its model.
#[inline(never)]
pub(super) fn note_the_area(cx: &mut Context<'_>) {
    let area = &cx.world.entities[cx.area() as usize];
    for &name in &cx.compiled.play.local {
        if let Some(value) = area.shown.get(name) {
            imagine(cx, area.id, name, Assign::Set, value);
        }
    }
}
