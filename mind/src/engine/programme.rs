//! Writes the programme: a play as the body and the stage need it.

use glam::{Vec3, vec3};
use pathema_grammar::play::{CHARACTER, Play};
use pathema_protocol::{Area, Entrance, Programme, VERSION};

use super::Engine;
use crate::state::Entity;

/// The space between areas that are laid out, in metres.
const GAP: f32 = 2.0;

impl Engine {
    /// The programme, as the play stands.
    pub(crate) fn programme(&self) -> Programme {
        let (play, world) = (&self.compiled.play, &self.state.world);
        let name = |area: usize| play.entities[area].name.clone();
        let most_occupants =
            world.occupants[..world.areas].iter().map(|it| it.len()).max().unwrap_or(0);
        let areas = layout(play, most_occupants).into_iter().zip(&play.areas).enumerate();
        let areas = areas.map(|(index, ((from, to), area))| Area {
            name: name(index),
            from,
            to,
            floor: area.floor,
            paths: area.paths.iter().map(|&to| name(to as usize)).collect(),
        });
        let outdoors = world.all_present().filter(|entity| (entity.area as usize) < world.areas);
        let mut cast = Vec::from_iter(outdoors.filter(|entity| entity.id.slot() >= world.areas));
        cast.sort_by_key(|entity| entity.id);
        Programme {
            version: VERSION,
            title: play.title.clone(),
            seed: world.seed,
            start: world.now,
            clock: world.clock,
            tick: play.tick,
            walls: play.walls.clone(),
            town: play.town.as_ref().map(|town| town.census.town()),
            terrain: self.compiled.terrain,
            trace: self.scratch.out.tracing,
            areas: areas.collect(),
            cast: cast.into_iter().map(|entity| self.entrance(entity)).collect(),
            verbs: play.actions.iter().map(|action| action.verb.clone()).collect(),
            sensors: play.sensors.clone(),
            cameras: play.cameras.clone(),
            water: play.water.clone(),
            scenery: play.scenery.clone(),
            sky: play.sky,
            tracked: play.tracked.map(|[_, area]| name(area as usize)),
            sounds: play.sounds.clone(),
            locale: Some(self.state.world.locale.clone()).filter(|it| !it.is_empty()),
            voices: play.phrases.iter().any(|phrase| phrase.voice.is_some()),
            locales: if play.locales.is_empty() {
                Vec::new()
            } else {
                play.languages().cloned().collect()
            },
        }
    }

    pub(crate) fn entrance(&self, entity: &Entity) -> Entrance {
        let play = &self.compiled.play;
        let persona = &play.personas[entity.persona as usize];
        let declared = play.entities.get(entity.id.serial() as usize);
        let is_placed = declared.is_some_and(|declared| declared.at.is_some())
            || self.state.given_names.contains(&entity.name)
                && self.compiled.places.centre(entity.area) != Some(entity.position);
        Entrance {
            name: entity.name.clone(),
            character: persona.is(CHARACTER),
            area: self.state.world.entities[entity.area as usize].name.clone(),
            at: is_placed
                .then(|| entity.position.as_vec3().clamp(Vec3::splat(-1e6), Vec3::splat(1e6))),
            role: persona.role.clone(),
            sight: entity.cone,
        }
    }
}

/// Each area's corners. Those that the play gives none are set out in rows, beside any that it does.
fn layout(play: &Play, most_occupants: usize) -> Vec<(Vec3, Vec3)> {
    let stated = || {
        play.areas.iter().map(|area| area.bounds.map(|(from, to)| (from.as_vec3(), to.as_vec3())))
    };
    let columns = (stated().filter(Option::is_none).count() as f32).sqrt().ceil().max(1.0) as usize;
    let side = (2.0 * (most_occupants as f32).sqrt()).max(8.0);
    let left = stated()
        .flatten()
        .map(|(_, to)| to.x + GAP)
        .reduce(f32::max)
        .unwrap_or(-(columns as f32 * (side + GAP) - GAP) / 2.0);
    // In water an area runs from the seabed to the surface. In air it is a floor with room to stand.
    let (bottom, top) = play.water.as_ref().map_or((0.0, 1.0), |water| (-water.depth, 0.0));
    let mut places = (0..).map(|place| {
        let corner = vec3(
            left + (place % columns) as f32 * (side + GAP),
            bottom,
            -side / 2.0 - (place / columns) as f32 * (side + GAP),
        );
        (corner, vec3(corner.x + side, top, corner.z + side))
    });
    stated().filter_map(|bounds| bounds.or_else(|| places.next())).collect()
}
