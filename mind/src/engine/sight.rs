//! Whom each character sees, when a body with geometry says so.

use pathema_protocol::{Name, Sight};

use super::Engine;
use crate::state::Id;

/// The longest range of sight, in metres. It must stay finite as an `f32`.
const FARTHEST: f64 = 1e6;

impl Engine {
    /// Works out the cone of an entity that has just been given its starting values.
    pub(super) fn work_out_cone(&mut self, id: Id) {
        let mut cx = self.truth(id);
        let Some(cone) = cx.persona.sight.as_ref().filter(|_| cx.persona.is_character) else {
            return;
        };
        let [angle, range] = cone.each_ref().map(|part| part.get(&mut cx).or(0.0));
        self.state.world.entities[id.slot()].cone = Some(Sight {
            angle: angle.clamp(0.0, 360.0).to_radians() as f32,
            range: range.clamp(0.0, FARTHEST) as f32,
        });
        if self.state.world.is_sight_supplied {
            self.state.characters[id.slot()].vision = Some(Box::default());
        }
    }

    /// From now on, whoever has a cone of vision sees only what it is told that it sees.
    pub(super) fn supply_sight(&mut self) {
        if !std::mem::replace(&mut self.state.world.is_sight_supplied, true) {
            let all = self.state.world.entities.iter().zip(&mut self.state.characters);
            for (_, character) in all.filter(|(entity, _)| entity.present && entity.cone.is_some())
            {
                character.vision.get_or_insert_default();
                character.disturb();
            }
        }
    }

    /// The body says that some have come into a character's sight, and some gone out of it.
    pub(crate) fn see(&mut self, who: &str, gained: &[Name], lost: &[Name]) {
        self.supply_sight();
        let Some(who) = self.named(who) else { return };
        let is_dozing = self.state.world.entities[who.slot()].is_dozing;
        if self.state.world.entities[who.slot()].cone.is_none() {
            return;
        }
        self.state.characters[who.slot()].disturb();
        let mut vision = self.state.characters[who.slot()].vision.take().unwrap_or_default();
        for name in lost {
            let found = self.named(name).and_then(|id| vision.seen.binary_search(&id).ok());
            if let Some(position) = found {
                let id = vision.seen.remove(position);
                self.lose(who, id);
                if let Some(position) = vision.fresh.iter().position(|&fresh| fresh == id) {
                    vision.glimpsed.push(vision.fresh.swap_remove(position));
                    self.wake(who);
                }
            }
        }
        for name in gained {
            let Some(id) = self.named(name) else { continue };
            if let Err(position) = vision.seen.binary_search(&id)
                && id != who
                && !self.state.world.is_area(id)
            {
                vision.seen.insert(position, id);
                vision.fresh.extend((!is_dozing).then_some(id));
                self.state.world.entities[id.slot()].seen_by.push(who);
            }
        }
        self.state.characters[who.slot()].vision = Some(vision);
    }

    /// Closes the eyes of a character that is leaving the world.
    pub(super) fn clear_sight(&mut self, who: Id) {
        let vision = self.state.characters[who.slot()].vision.take().unwrap_or_default();
        for id in vision.seen {
            self.lose(who, id);
        }
    }

    fn lose(&mut self, who: Id, whom: Id) {
        let watchers = &mut self.state.world.entities[whom.slot()].seen_by;
        if let Some(position) = watchers.iter().position(|&watcher| watcher == who) {
            watchers.swap_remove(position);
        }
    }

    /// Shows an event to those with cones who see its subject, or are there to have it done to them.
    pub(super) fn show(&mut self, subject: Id, number: u64) {
        let (world, characters) = (&self.state.world, &mut self.state.characters);
        let Some(event) = world.log.get(number) else { return };
        let objects = event.arguments[..event.objects as usize].iter().filter_map(|it| it.entity());
        let objects = objects.filter(|&id| {
            let area = world.present(id).map(|it| it.area);
            event.areas.into_iter().flatten().any(|there| Some(there) == area)
        });
        let topic = event.topic;
        for watcher in world.entities[subject.slot()].seen_by.iter().copied().chain(objects) {
            let entity = &world.entities[watcher.slot()];
            // One who dozes takes no cycle that would clear what it had been shown.
            if !entity.is_dozing
                && !self.compiled.persona(entity.persona).interests.get(topic).patterns.is_empty()
                && let Some(vision) = &mut characters[watcher.slot()].vision
            {
                vision.witnessed.push(number);
                self.state.schedule.alerted.push(watcher);
            }
        }
    }
}
