//! Compiles effects, and carries them out.

use pathema_grammar::play::{Assign, Emotion, Form, Function, Index, Place};
use pathema_grammar::{Span, limits, play};
use smallvec::SmallVec;

use super::Reads;
use super::candidates::each_fact;
use super::pattern::Pattern;
use crate::eval::opinions::imagine_universal;
use crate::eval::{Changed, Code, Compiler, Context, Observed, launch, set_attribute};
use crate::state::{Rows, Source, Value, bits};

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

/// Carries out any effect but an appraisal. `causes` are what an emotion has an impact on.
#[inline(always)]
pub(crate) fn apply(cx: &mut Context<'_>, effect: &Effect, causes: &[Value]) {
    match effect {
        Effect::Set(whose, name, assign, value) => apply_set(cx, whose, *name, *assign, value),
        _ => apply_other(cx, effect, causes),
    }
}

#[inline(never)]
fn apply_set(cx: &mut Context<'_>, whose: &Code, name: Index, assign: Assign, value: &Code) {
    let (whose, value) = (whose.get(cx), value.get(cx));
    set_attribute(cx, whose, name, assign, value);
    cx.observe(|_| Observed::Set(whose, name));
}

#[inline(never)]
fn apply_other(cx: &mut Context<'_>, effect: &Effect, causes: &[Value]) {
    match effect {
        Effect::Desirability(..) | Effect::Praiseworthiness(_) | Effect::Set(..) => {}
        Effect::Feel(emotion, potential, toward, source) => {
            let potential = potential.float(cx);
            let toward = toward.as_ref().and_then(|toward| toward.get(cx).entity());
            launch(cx, *emotion, potential, *source, toward, causes);
            cx.notice(Changed::Feeling);
        }

        Effect::SetUniversal(whose, which, assign, value) => {
            let (whose, value) = (whose.get(cx), value.get(cx));
            imagine_universal(cx, whose, *which, *assign, value);
        }
        Effect::Believe(fact, values, span) => {
            let values: SmallVec<[Value; 4]> = values.iter().map(|value| value.get(cx)).collect();
            believe(cx, *fact, &values, *span);
        }
        Effect::Forget(fact, patterns) => {
            let mut rows = SmallVec::<[usize; 4]>::new();
            each_fact(cx, *fact, patterns, None, |_, row| {
                rows.push(row);
                false
            });
            if let Some(relation) = cx.me.facts.find(*fact).filter(|_| !rows.is_empty()) {
                for row in rows {
                    cx.me.facts.remove(relation, row);
                }
                cx.notice(Changed::Forgot(*fact));
            }
        }
    }
}

/// `believe`
pub(crate) fn believe(cx: &mut Context<'_>, fact: Index, values: &[Value], span: Span) {
    if values.iter().filter_map(|value| value.entity()).any(|id| cx.has_forgotten(id)) {
        return;
    }
    let facts = &mut cx.me.facts;
    let position =
        facts.relations.binary_search_by_key(&fact, |&(name, _)| name).unwrap_or_else(|position| {
            facts.relations.reserve_exact(1);
            facts.relations.insert(position, (fact, Rows::new(values.len())));
            position
        });
    if facts.rows(position).position(values).is_some() {
        return;
    }
    if facts.count >= limits::FACTS {
        let message =
            format!("{} cannot believe more: the limit is {} facts", cx.name(), limits::FACTS);
        return cx.give_up(span, message);
    }
    facts.count += 1;
    facts.serial += 1;
    facts.reasoned = false;
    facts.relations[position].1.push(facts.serial, values);
    facts.stirred |= bits(values);
    cx.observe(|_| Observed::Belief(fact, values));
    cx.notice(Changed::Believed(fact, values.into()));
}
