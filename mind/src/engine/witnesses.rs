//! Brings new events to those who could have an interest in them.

use rustc_hash::FxHashSet;

use super::Engine;
use crate::state::{CROWD, Event, Facet, Group, Id};

impl Engine {
    /// Lists by their facets the events of the areas that have many.
    pub(super) fn file_events(&mut self) {
        let world = &mut self.state.world;
        let mut filed = std::mem::take(&mut world.log.filed);
        while let Some(area) = filed.waiting.pop() {
            let (end, lists) = filed.by_area.entry(area).or_default();
            for &number in world.log.since(Some(area), std::mem::replace(end, world.log.end())) {
                let Some(event) = world.log.get(number) else { continue };
                self.compiled.each_facet(world, event, |facet| {
                    lists.entry((event.topic, facet)).or_default().push(number)
                });
            }
        }
        world.log.filed = filed;
    }

    /// Those who may keep one of the events from a number on, other than through a cone of vision. One
    /// may come twice.
    pub(super) fn witnesses(&self, from: u64) -> Vec<Id> {
        let (world, compiled) = (&self.state.world, &*self.compiled);
        let events = (from..world.log.end()).filter_map(|number| world.log.get(number));
        let cares = |id: &&Id, topic| {
            let persona = compiled.persona(world.entities[id.slot()].persona);
            persona.is_character
                && !persona.interests.get(topic).patterns.is_empty()
                && (persona.sight.is_none() || self.state.characters[id.slot()].vision.is_none())
        };
        let (mut called, mut stirred) = (Vec::new(), FxHashSet::default());
        for event in events.clone() {
            for area in event.areas.into_iter().flatten() {
                let (occupants, topic) = (&world.occupants[area as usize], event.topic);
                let mut call = |ids: &[Id]| called.extend(ids.iter().filter(|it| cares(it, topic)));
                if occupants.len() <= CROWD {
                    stirred.insert((area, topic, Facet::Any)).then(|| call(occupants));
                    continue;
                }
                compiled.each_facet(world, event, |facet| {
                    if let Facet::Subject(id) | Facet::Object(id) = facet
                        && world.present(id).is_some_and(|it| it.area == area)
                    {
                        call(&[id]);
                    }
                    let personas = compiled.listeners.get(topic).personas.get(&facet);
                    match personas.filter(|_| stirred.insert((area, topic, facet))) {
                        Some(personas) if personas.len() > occupants.len() => call(occupants),
                        Some(personas) => personas
                            .iter()
                            .for_each(|&it| call(world.of_group(area, Group::Persona(it)))),
                        None => {}
                    }
                });
            }
        }
        let sensers = &self.state.schedule.sensers[..];
        let mut deeds = events.filter(|event| event.areas.is_some());
        if sensers.len() <= CROWD {
            called.extend(deeds.next().iter().flat_map(|_| sensers));
        } else if deeds.clone().any(|event| self.may_be_sensed(event)) {
            called.extend(sensers);
        } else {
            // Its own deed reaches one that has since been moved elsewhere.
            let subjects = deeds.filter_map(|event| event.subject.entity());
            called.extend(subjects.filter(|id| sensers.binary_search(id).is_ok()));
        }
        called
    }

    fn may_be_sensed(&self, event: &Event) -> bool {
        let (world, mut is_heard) = (&self.state.world, false);
        self.compiled.each_facet(world, event, |_| is_heard = true);
        let subject = event.subject.entity().and_then(|id| world.entity(id));
        is_heard && subject.is_some_and(|it| self.compiled.sensed.includes(&self.compiled, it))
    }
}
