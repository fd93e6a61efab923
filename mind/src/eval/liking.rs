//! Finds the attitude that holds toward someone.

use std::sync::Arc;

use pathema_grammar::play::Class;

use super::compile::parts::Attitude;

use super::Context;
use crate::state::Id;

impl Context<'_> {
    /// The position and the appeal of the most specific attitude that holds, and of the latest among
    /// equals. If none does, the position is one past the last.
    #[inline]
    pub fn liking(&mut self, id: Id) -> (usize, f64) {
        self.most_specific(&self.persona.attitudes, id)
    }

    /// How far it believes what someone tells it.
    pub fn trust_in(&mut self, id: Id) -> f64 {
        let lines = &self.persona.trusts;
        let (position, trust) = self.most_specific(lines, id);
        if position < lines.len() { trust.clamp(0.0, 1.0) } else { 1.0 }
    }

    #[inline(always)]
    fn most_specific(&mut self, lines: &[Arc<Attitude>], id: Id) -> (usize, f64) {
        let mut found = (lines.len(), 0.0);
        let Some(entity) = self.world.entity(id) else { return found };
        let kinds = &self.compiled.play.personas[entity.persona as usize];
        let rank = |whom: (bool, Class)| match whom {
            (true, _) => 0,
            (_, Class::Kind(kind)) => kinds.remove(kind).map_or(u32::MAX, |remove| remove + 1),
            _ => u32::MAX,
        };
        let mut best = None;
        for (position, attitude) in lines.iter().enumerate().rev() {
            let whom = (attitude.whom.is_particular(), attitude.whom.class);
            if attitude.whom.admits_present(self, id)
                && best != Some(whom)
                && attitude.whom.matches(self, id.into())
                && best.is_none_or(|best| rank(whom) < rank(best))
                && attitude.when.holds(self)
            {
                best = Some(whom);
                found = (position, attitude.appeal.get(self).or(0.0));
            }
        }
        found
    }

    /// `liking(x)`, which may be called in the middle of an attitude, whose variables it must spare.
    pub fn liking_within(&mut self, id: Id) -> f64 {
        let variables = &self.persona.attitude_variables;
        let saved = self.binding(variables);
        let appeal = self.guarded(|cx| cx.liking(id).1);
        self.rebind(variables, &saved);
        appeal.unwrap_or(0.0)
    }
}
