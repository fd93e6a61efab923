//! Compiles effects, and carries them out.

use pathema_grammar::Span;
use pathema_grammar::play::{self, Assign, Emotion, Form, Function, Index, Place};
use smallvec::SmallVec;

use super::pattern::Pattern;
use super::{Code, Compiler, Reads};
use crate::character::feelings::Source;
use crate::reason::Change;
use crate::thought::Thought;
use crate::value::Value;

/// A change in a mind.
pub(crate) enum Effect {
    Desirability(Code, Option<Code>),
    Praiseworthiness(Code),
    Feel(Emotion, Code, Option<Code>, Source),
    Set(Code, Index, Assign, Code),
    SetUniversal(Code, Function, Assign, Code),
    Believe(Index, Vec<Code>, Span),
    Forget(Index, Vec<Pattern>),
}

impl Compiler<'_> {
    /// The effects of one line, which is one source of emotion.
    pub fn effects(&mut self, effects: &[play::Effect], source: Source) -> Vec<Effect> {
        effects.iter().map(|effect| self.effect(effect, source)).collect()
    }

    pub fn effect(&mut self, effect: &play::Effect, source: Source) -> Effect {
        match effect {
            play::Effect::Desirability(value, whom) => {
                Effect::Desirability(self.code(value), self.optional(whom))
            }
            play::Effect::Praiseworthiness(value) => Effect::Praiseworthiness(self.code(value)),
            play::Effect::Feel(emotion, potential, toward) => {
                Effect::Feel(*emotion, self.code(potential), self.optional(toward), source)
            }
            play::Effect::Set(Place::Attribute(whose, name), assign, value) => {
                if !matches!(whose.form, Form::Me) {
                    self.note_attribute(*name);
                }
                Effect::Set(self.code(whose), *name, *assign, self.code(value))
            }
            play::Effect::Set(Place::Model(whose, which), assign, value) => {
                self.reads |= Reads::DETAILS;
                Effect::SetUniversal(self.code(whose), *which, *assign, self.code(value))
            }
            play::Effect::Believe(fact, values, span) => {
                Effect::Believe(*fact, self.codes(values), *span)
            }
            play::Effect::Forget(fact, patterns) => Effect::Forget(*fact, self.patterns(patterns)),
        }
    }
}

impl Thought<'_> {
    /// Carries out any effect but an appraisal. `causes` are what an emotion has an impact on.
    #[inline(always)]
    pub fn apply(&mut self, effect: &Effect, causes: &[Value]) {
        match effect {
            Effect::Set(whose, name, assign, value) => self.apply_set(whose, *name, *assign, value),
            _ => self.apply_other(effect, causes),
        }
    }

    #[inline(never)]
    fn apply_set(&mut self, whose: &Code, name: Index, assign: Assign, value: &Code) {
        let (whose, value) = (whose.get(self), value.get(self));
        self.set(whose, name, assign, value);
        if self.is_witnessed {
            self.note_set(whose, name);
        }
    }

    #[inline(never)]
    fn apply_other(&mut self, effect: &Effect, causes: &[Value]) {
        match effect {
            Effect::Desirability(..) | Effect::Praiseworthiness(_) | Effect::Set(..) => {}
            Effect::Feel(emotion, potential, toward, source) => {
                let potential = potential.float(self);
                let toward = toward.as_ref().and_then(|toward| toward.get(self).entity());
                self.launch(*emotion, potential, *source, toward, causes);
                self.notice(Change::Feeling);
            }

            Effect::SetUniversal(whose, which, assign, value) => {
                let (whose, value) = (whose.get(self), value.get(self));
                self.imagine_universal(whose, *which, *assign, value);
            }
            Effect::Believe(fact, values, span) => {
                let values: SmallVec<[Value; 4]> =
                    values.iter().map(|value| value.get(self)).collect();
                self.believe(*fact, &values, *span);
            }
            Effect::Forget(fact, patterns) => {
                let mut rows = SmallVec::<[usize; 4]>::new();
                self.each_fact(*fact, patterns, None, |_, row| {
                    rows.push(row);
                    false
                });
                if let Some(relation) = self.me.facts.find(*fact).filter(|_| !rows.is_empty()) {
                    for row in rows {
                        self.me.facts.remove(relation, row);
                    }
                    self.notice(Change::Forgot(*fact));
                }
            }
        }
    }
}
