//! Begins a play again after its end, with all that its characters have learnt.

use std::sync::Arc;

use pathema_protocol::Time;

use super::Engine;
use super::starting_values::know_what_is_given;
use crate::eval::Slot;
use crate::state::{GoalState, Id};

impl Engine {
    /// The play at its opening, though story time goes on: `time` reads `start` again. Everyone is where
    /// the play puts them, and no goal has been pursued. If it `remembers`, all else is as it is now.
    pub(crate) fn restart(&mut self, start: Time, remembers: bool) -> Self {
        let (world, tracing) = (&self.state.world, self.scratch.out.tracing);
        let (compiled, lag) = (Arc::clone(&self.compiled), world.now.saturating_sub(start));
        let mut next = Self::with_lag(compiled, world.seed, world.now, lag, tracing);
        next.state.world.locale = world.locale.clone();
        if remembers {
            self.forget_goals();
            next.take_memories(std::mem::take(&mut self.state), self.name_table());
        }
        next
    }

    /// Forgets the goals. The time of day is about to jump, so each need is noted as it stands.
    fn forget_goals(&mut self) {
        let (world, now) = (&self.state.world, self.now());
        for (entity, character) in
            world.entities.iter().zip(&mut self.state.characters).filter(|it| it.0.present)
        {
            let persona = self.compiled.persona(entity.persona);
            for slot in persona.attributes.iter().map(|it| persona.slots.get(it.name)) {
                if let (Slot::Need { .. }, Some(level)) = (slot, slot.read(character, world)) {
                    slot.write(character, level, now);
                }
            }
            character.goals.fill(GoalState { since: now, likelihood: 1.0, ..GoalState::default() });
            character.goal_events.clear();
            character.running.clear();
            character.claims.clear();
            character.heard.clear();
            character.speaker = character.speaker.as_ref().map(|it| it.memories().into());
            (character.vision, character.backlog) = (None, None);
        }
    }

    /// What the play says that its characters know is so again.
    pub(super) fn know_the_opening(&mut self) {
        for id in (0..self.compiled.play.entities.len() as u32).map(Id::declared) {
            self.context(id).with_stack(|cx| know_what_is_given(cx));
        }
    }
}
