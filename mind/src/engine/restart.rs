//! Begins a play again after its end, with all that its characters have learnt.

use std::sync::Arc;

use pathema_protocol::Time;

use super::Engine;
use crate::character::Pursuit;
use crate::compile::Slot;
use crate::value::Id;

impl Engine {
    /// The play at its opening, though story time goes on: `time` reads `start` again. Everyone is where
    /// the play puts them, and no goal has been pursued. If it `remembers`, all else is as it is now.
    pub(crate) fn encore(&mut self, start: Time, remembers: bool) -> Self {
        let (world, tracing) = (&self.state.world, self.desk.out.tracing);
        let (program, lag) = (Arc::clone(&self.program), world.now.saturating_sub(start));
        let mut next = Self::with_lag(program, world.seed, world.now, lag, tracing);
        next.sources = self.sources.clone();
        if remembers {
            self.clear_the_stage();
            next.take_memories(std::mem::take(&mut self.state), self.legend());
        }
        next
    }

    /// Forgets the goals. The time of day is about to jump, so each need is noted as it stands.
    fn clear_the_stage(&mut self) {
        let (world, now) = (&self.state.world, self.now());
        for (entity, character) in
            world.entities.iter().zip(&mut self.state.characters).filter(|it| it.0.present)
        {
            let persona = self.program.persona(entity.persona);
            for slot in persona.attributes.iter().map(|it| persona.slots.get(it.name)) {
                if let (Slot::Need { .. }, Some(level)) = (slot, character.stored(slot, world)) {
                    character.store(slot, level, now);
                }
            }
            character.goals.fill(Pursuit { since: now, likelihood: 1.0, ..Pursuit::default() });
            character.goal_events.clear();
            character.running.clear();
            character.claims.clear();
            character.heard.clear();
            (character.vision, character.backlog) = (None, None);
        }
    }

    /// What the play says that its characters know is so again.
    pub(super) fn know_the_opening(&mut self) {
        for id in (0..self.program.play.entities.len() as u32).map(Id::declared) {
            self.thought(id).with_stack(|thought| thought.know_what_is_given());
        }
    }
}
