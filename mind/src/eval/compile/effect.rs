//! Compiles effects, and carries them out.

use pathema_grammar::play::{Assign, Emotion, Form, Function, Index, Place};
use pathema_grammar::{Span, limits, play};
use smallvec::SmallVec;

use super::candidates::each_fact;
use super::pattern::Pattern;
use crate::eval::opinions::imagine_universal;
use crate::eval::{Code, Compiler, Context, Observed, launch, set_attribute};
use crate::state::{Dependency, Rows, Source, Value};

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
                    self.reads.models = true;
                    self.reads.details |= Some(*name) != self.chief_opinion;
                    self.imagined.extend((!self.scope.is_action).then_some(*name));
                    self.note_jotting(whose);
                    if *assign != Assign::Set {
                        self.note_attribute(whose, *name);
                    }
                }
                Effect::Set(self.code(whose), *name, *assign, self.code(value))
            }
            play::Effect::Set(Place::Model(whose, which), assign, value) => {
                self.reads.note_details();
                self.imagined.insert(crate::state::Shown::HOLDER);
                self.note_jotting(whose);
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
    cx.unsteady();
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
            cx.notice(Dependency::Feelings, &[]);
        }

        Effect::SetUniversal(whose, which, assign, value) => {
            let (whose, value) = (whose.get(cx), value.get(cx));
            imagine_universal(cx, whose, *which, *assign, value);
        }
        Effect::Believe(fact, values, span) => {
            let values = Code::all(values, cx);
            believe(cx, *fact, &values, *span);
        }
        Effect::Forget(fact, patterns) => {
            let mut rows = SmallVec::<[usize; 4]>::new();
            each_fact(cx, *fact, patterns, None, |_, _, row| {
                rows.push(row);
                false
            });
            if let Some(relation) = cx.me.facts.find(*fact) {
                rows.iter().for_each(|&row| cx.me.facts.remove(relation, row));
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
            if facts.relations.len() < 16 {
                // Most stay few, and every character has some.
                facts.relations.reserve_exact(1);
            }
            facts.relations.insert(position, (fact, Rows::new(values.len())));
            position
        });
    if facts.relations[position].1.position(values).is_some() {
        return;
    }
    if facts.count >= limits::FACTS {
        let message =
            format!("{} cannot believe more: the limit is {} facts", cx.name(), limits::FACTS);
        cx.note_runaway();
        return cx.give_up(span, message);
    }
    facts.push(position, values);
    cx.observe(|_| Observed::Belief(fact, values));
}
