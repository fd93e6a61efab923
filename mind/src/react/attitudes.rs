//! Attraction reactions: love and hate.

use std::hint::select_unpredictable;

use pathema_grammar::play::{Class, Emotion};

use crate::character::Character;
use crate::character::feelings::{Felt, intensity, key};
use crate::character::models::Model;
use crate::thought::Thought;
use crate::value::Id;

/// The attitudes as a whole are one source of emotion.
pub(crate) const ATTITUDES: u32 = 0;

impl Thought<'_> {
    #[inline(never)]
    pub(super) fn appraise_the_seen(&mut self) {
        let persona = self.persona;
        if persona.attitudes.is_empty() {
            return;
        }
        self.look();
        // Attitudes that read only facts give the same appeal until the facts change.
        let stirred = std::mem::take(&mut self.me.facts.stirred);
        if stirred != 0 {
            let stirred = if persona.attitudes_are_personal { stirred } else { u64::MAX };
            for model in &mut self.me.models.list {
                model.attitude = select_unpredictable(
                    model.id.bit() & stirred == 0,
                    model.attitude,
                    Model::UNAPPRAISED,
                );
            }
        }
        let mut next = self.renew_attitudes(0);
        while let Some(&id) = self.desk.seen.get(next) {
            let remembered =
                self.model(id).and_then(|model| persona.appeals.get(usize::from(model.attitude)));
            let appeal = remembered.copied().unwrap_or_else(|| self.appraise_afresh(id));
            self.launch(
                Emotion::Love.signed(appeal),
                appeal.abs(),
                ATTITUDES,
                Some(id),
                &[id.into()],
            );
            next = self.renew_attitudes(next + 1);
        }
    }

    /// Most of the seen are felt about just as before. Launches that again for each from a position
    /// on, and gives the position of the first for whom there is more to do.
    #[inline(always)]
    fn renew_attitudes(&mut self, from: usize) -> usize {
        let Character { models, feelings, .. } = &mut *self.me;
        let desk = &mut *self.desk;
        let threshold = |emotion| self.persona.plain_threshold(emotion, feelings);
        let thresholds = [threshold(Emotion::Love), threshold(Emotion::Hate)];
        if (thresholds[0] + thresholds[1]).is_nan() {
            return from;
        }
        let (appeals, felt) = (&self.persona.appeals[..], &mut feelings.felt[..]);
        for (position, &id) in desk.seen.iter().enumerate().skip(from) {
            let model = models.find(id, &desk.hints);
            let Some(&appeal) = model.and_then(|model| appeals.get(usize::from(model.attitude)))
            else {
                return position;
            };
            let Some(intensity) = intensity(appeal.abs(), thresholds[usize::from(appeal < 0.0)])
            else {
                continue;
            };
            let emotion = select_unpredictable(appeal < 0.0, Emotion::Hate, Emotion::Love) as usize;
            let again = Felt { key: key(emotion, Some(id), ATTITUDES), intensity };
            let Some(gain) = desk.directory.renew(felt, again) else { return position };
            desk.totals[emotion] += gain;
        }
        desk.seen.len()
    }

    #[inline(never)]
    fn appraise_afresh(&mut self, id: Id) -> f64 {
        let (attitude, appeal) = self.liking(id);
        if !self.persona.appeals.is_empty() {
            let position = self.model_for(id);
            self.me.models.list[position].attitude = attitude as u16;
        }
        appeal
    }

    /// The position and the appeal of the most specific attitude that holds, and of the latest among
    /// equals. If none does, the position is one past the last.
    #[inline]
    fn liking(&mut self, id: Id) -> (usize, f64) {
        let mut found = (self.persona.attitudes.len(), 0.0);
        let Some(entity) = self.world.entity(id) else { return found };
        let kinds = &self.program.play.personas[entity.persona as usize];
        let rank = |whom: (bool, Class)| match whom {
            (true, _) => 0,
            (_, Class::Kind(kind)) => kinds.remove(kind).map_or(u32::MAX, |remove| remove + 1),
            _ => u32::MAX,
        };
        let mut best = None;
        for (position, attitude) in self.persona.attitudes.iter().enumerate().rev() {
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

    /// The position of the attitude that holds toward an entity.
    pub fn attitude_toward(&mut self, id: Id) -> usize {
        self.liking(id).0
    }

    /// `liking(x)`, which may be called in the middle of an attitude, whose variables it must spare.
    pub fn liking_within(&mut self, id: Id) -> f64 {
        let variables = &self.persona.attitude_variables;
        let saved = self.binding(variables);
        let appeal = self.guarded(|thought| thought.liking(id).1);
        self.rebind(variables, &saved);
        appeal.unwrap_or(0.0)
    }
}
