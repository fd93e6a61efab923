//! Event and attribution reactions, and the emotions that are compounds of both.

use pathema_grammar::play::Emotion;

use crate::compile::{Effect, Occurrence, Reaction};
use crate::thought::Thought;
use crate::value::{Id, Value};

/// Sources from here on are pairs of lines.
pub(crate) const PAIRS: u32 = 1 << 27;

/// The appraisal of greatest magnitude that any line has given an event, and that line's number.
#[derive(Clone, Copy, Default)]
struct Strongest(f64, u32);

impl Strongest {
    fn consider(&mut self, appraisal: f64, line: u32) {
        if appraisal.abs() > self.0.abs() {
            *self = Self(appraisal, line);
        }
    }
}

/// One event, while it is appraised.
struct Appraisal<'c> {
    subject: Option<Id>,
    /// Its subject and objects, if the character keeps their impacts.
    causes: &'c [Value],
    desirability: Strongest,
    praise: Strongest,
}

impl Thought<'_> {
    #[inline(never)]
    pub(super) fn appraise_events(&mut self) {
        let mut causes = std::mem::take(&mut self.desk.causes);
        causes.clear();
        for position in 0..self.desk.kept.len() {
            let kept = self.desk.kept[position];
            let event = kept.occurrence(self.world, self.id);
            if self.persona.keeps_details {
                causes.clear();
                causes.push(event.subject);
                causes.extend_from_slice(&event.arguments[..event.objects]);
            }
            self.appraise(kept.topic, event, &causes);
        }
        self.desk.causes = causes;
    }

    #[inline(always)]
    fn appraise(&mut self, topic: u32, event: Occurrence<'_>, causes: &[Value]) {
        let mut appraisal = Appraisal {
            subject: event.subject.entity(),
            causes,
            desirability: Strongest::default(),
            praise: Strongest::default(),
        };
        for (line, reaction) in &self.persona.interests.get(topic).reactions {
            if reaction.trigger.answers(self, event) {
                if self.is_witnessed {
                    self.note_reaction(reaction.source, topic, event);
                }

                for effect in &reaction.effects {
                    self.respond(effect, *line, reaction, &mut appraisal);
                }
            }
        }
        let Appraisal {
            desirability: Strongest(desire, first),
            praise: Strongest(praise, second),
            subject,
            ..
        } = appraisal;
        if desire * praise > 0.0 {
            let emotion =
                if subject == Some(self.id) { Emotion::Gratification } else { Emotion::Gratitude };
            let source = PAIRS + first * self.persona.reactions + second;
            self.launch(
                emotion.signed(desire),
                (desire.abs() + praise.abs()) / 2.0,
                source,
                subject,
                appraisal.causes,
            );
        }
    }

    #[inline]
    fn respond(
        &mut self,
        effect: &Effect,
        line: u32,
        reaction: &Reaction,
        appraisal: &mut Appraisal<'_>,
    ) {
        let (source, causes) = (reaction.source, appraisal.causes);
        match effect {
            Effect::Desirability(value, whom) => {
                let desire = value.get(self).or(0.0);
                let Some(whom) =
                    whom.as_ref().map_or(Some(self.id), |whom| whom.get(self).entity())
                else {
                    return;
                };
                if whom == self.id {
                    appraisal.desirability.consider(desire, line);
                    return self.launch(
                        Emotion::Joy.signed(desire),
                        desire.abs(),
                        source,
                        None,
                        causes,
                    );
                }
                let liking = self.liking_within(whom);
                let emotion = if liking > 0.0 {
                    Emotion::HappyFor.signed(desire)
                } else {
                    Emotion::Gloating.signed(-desire)
                };
                if liking != 0.0 && desire != 0.0 {
                    self.launch(
                        emotion,
                        (desire.abs() + liking.abs()) / 2.0,
                        source,
                        Some(whom),
                        causes,
                    );
                }
            }
            Effect::Praiseworthiness(value) => {
                let praise = value.get(self).or(0.0);
                let Some(subject) = appraisal.subject else { return };
                appraisal.praise.consider(praise, line);
                let emotion = if subject == self.id { Emotion::Pride } else { Emotion::Admiration };
                self.launch(emotion.signed(praise), praise.abs(), source, Some(subject), causes);
            }
            other => self.apply(other, causes),
        }
    }
}
