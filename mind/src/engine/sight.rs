//! Whom each character sees, when a body with geometry says so.

use pathema_protocol::{Name, Sight};
use serde::{Deserialize, Serialize};

use super::Engine;
use crate::value::Id;

/// The longest range of sight, in metres. It must stay finite as an `f32`.
const FARTHEST: f64 = 1e6;

/// What the body has told of one character's cone of vision.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Vision {
    /// Who is in sight, in cast order. Some may since have been removed.
    pub seen: Vec<Id>,
    /// The numbers of the events whose subjects it saw, of topics that it has an interest in.
    pub witnessed: Vec<u64>,
}

impl Engine {
    /// Works out the cone of an entity that has just been given its starting values.
    pub(super) fn open_eyes(&mut self, id: Id) {
        let mut thought = self.truth(id);
        let Some(cone) = thought.persona.sight.as_ref().filter(|_| thought.persona.is_character)
        else {
            return;
        };
        let [angle, range] = cone.each_ref().map(|part| part.get(&mut thought).or(0.0));
        self.state.world.entities[id.slot()].cone = Some(Sight {
            angle: angle.clamp(0.0, 360.0).to_radians() as f32,
            range: range.clamp(0.0, FARTHEST) as f32,
        });
    }

    /// The body says that some have come into a character's sight, and some gone out of it.
    pub(crate) fn see(&mut self, who: &str, gained: &[Name], lost: &[Name]) {
        let Some(who) = self.named(who) else { return };
        if self.state.world.entities[who.slot()].cone.is_none() {
            return;
        }
        let mut vision = self.state.characters[who.slot()].vision.take().unwrap_or_default();
        for name in lost {
            let found = self.named(name).and_then(|id| vision.seen.binary_search(&id).ok());
            if let Some(position) = found {
                self.lose(who, vision.seen.remove(position));
            }
        }
        for name in gained {
            let Some(id) = self.named(name) else { continue };
            if let Err(position) = vision.seen.binary_search(&id)
                && id != who
                && !self.state.world.is_area(id)
            {
                vision.seen.insert(position, id);
                self.state.world.entities[id.slot()].seen_by.push(who);
            }
        }
        self.state.characters[who.slot()].vision = Some(vision);
    }

    /// Closes the eyes of a character that is leaving the world.
    pub(super) fn blind(&mut self, who: Id) {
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

    /// Shows an event to those who see its subject.
    #[inline(always)]
    pub(super) fn show(&mut self, subject: Id, topic: u32, number: u64) {
        let (world, characters) = (&self.state.world, &mut self.state.characters);
        for &watcher in &world.entities[subject.slot()].seen_by {
            let entity = &world.entities[watcher.slot()];
            // One who dozes takes no cycle that would clear what it had been shown.
            if !entity.is_dozing
                && !self.program.persona(entity.persona).interests.get(topic).patterns.is_empty()
                && let Some(vision) = &mut characters[watcher.slot()].vision
            {
                vision.witnessed.push(number);
                self.state.pace.alerted.push(watcher);
            }
        }
    }
}
