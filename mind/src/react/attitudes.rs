//! Attraction reactions: love and hate.

use pathema_grammar::play::{Class, Emotion};

use crate::thought::Thought;
use crate::value::Id;

/// The attitudes as a whole are one source of emotion.
const ATTITUDES: u32 = 0;

impl Thought<'_> {
    pub(super) fn appraise_the_seen(&mut self) {
        if self.persona.attitudes.is_empty() {
            return;
        }
        self.look();
        for position in 0..self.desk.seen.len() {
            let id = self.desk.seen[position];
            let appeal = if self.persona.attitudes_are_factual {
                self.remembered_liking(id)
            } else {
                self.liking(id)
            };
            self.launch(
                Emotion::Love.signed(appeal),
                appeal.abs(),
                ATTITUDES,
                Some(id),
                &[id.into()],
            );
        }
    }

    /// Attitudes that read only facts give the same appeal until the facts change.
    #[inline]
    fn remembered_liking(&mut self, id: Id) -> f64 {
        let version = self.me.facts.version();
        if let Some(model) = self.model(id).filter(|model| u64::from(model.appraised) == version) {
            return model.appeal;
        }
        let appeal = self.liking(id);
        let model = self.model_mut(id);
        (model.appeal, model.appraised) = (appeal, version.try_into().unwrap_or(0));
        appeal
    }

    /// The appeal of the most specific attitude that holds, and of the latest among equals.
    #[inline]
    fn liking(&mut self, id: Id) -> f64 {
        let Some(entity) = self.world.entity(id) else { return 0.0 };
        let kinds = &self.program.play.personas[entity.persona as usize];
        let rank = |whom: (bool, Class)| match whom {
            (true, _) => 0,
            (_, Class::Kind(kind)) => kinds.remove(kind).map_or(u32::MAX, |remove| remove + 1),
            _ => u32::MAX,
        };
        let (mut best, mut appeal) = (None, 0.0);
        for attitude in self.persona.attitudes.iter().rev() {
            let whom = (attitude.whom.is_particular(), attitude.whom.class);
            if best != Some(whom)
                && attitude.whom.matches(self, id.into())
                && best.is_none_or(|best| rank(whom) < rank(best))
                && attitude.when.holds(self)
            {
                (best, appeal) = (Some(whom), attitude.appeal.get(self).or(0.0));
            }
        }
        appeal
    }

    /// `liking(x)`, which may be called in the middle of an attitude, whose variables it must spare.
    pub fn liking_within(&mut self, id: Id) -> f64 {
        let variables = &self.persona.attitude_variables;
        let saved = self.binding(variables);
        let appeal = self.guarded(|thought| thought.liking(id));
        self.rebind(variables, &saved);
        appeal.unwrap_or(0.0)
    }
}
