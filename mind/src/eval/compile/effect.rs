//! Compiles effects, and carries them out.

use pathema_grammar::play::{Assign, Emotion, Form, Function, Index, Place};
use pathema_grammar::{Span, limits, play};
use smallvec::SmallVec;

use super::candidates::each_fact;
use super::pattern::Pattern;
use crate::eval::opinions::imagine_universal;
use crate::eval::{Code, Compiler, Context, Observed, hearsay, launch, set_attribute};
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
    Weighed(Box<Weighed>),
}

/// One that has to do with the grounds of a belief.
pub(crate) enum Weighed {
    Believe(Index, Vec<Code>),
    /// The fact, the relation of its grounds, and a pattern of those.
    Forget(Index, Index, Vec<Pattern>),
    Tell(Code, Index, Vec<Code>),
    TellNews(Code, Option<(Index, Vec<Pattern>)>),
    Support(Index, Vec<play::Variable>, Vec<(Index, Vec<Code>)>),
    Withdraw(Index, play::Variable),
}

impl From<Weighed> for Effect {
    fn from(effect: Weighed) -> Self {
        Self::Weighed(effect.into())
    }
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
            play::Effect::Believe(fact, values, _) if self.play.weighing(*fact).is_some() => {
                Weighed::Believe(*fact, self.codes(values)).into()
            }
            play::Effect::Forget(fact, patterns)
                if let Some(weighing) = self.play.weighing(*fact) =>
            {
                let patterns = [patterns, &[const { play::Pattern::ANY }; 3][..]].concat();
                Weighed::Forget(*fact, weighing.grounds, self.patterns(&patterns)).into()
            }
            play::Effect::Tell(hearer, play::Tiding::Fact(fact, values)) => {
                Weighed::Tell(self.code(hearer), *fact, self.codes(values)).into()
            }
            play::Effect::Tell(hearer, play::Tiding::News(about)) => {
                let about = about.as_ref().map(|(fact, patterns)| (*fact, self.patterns(patterns)));
                Weighed::TellNews(self.code(hearer), about).into()
            }
            play::Effect::Support(relation, variables, beliefs) => {
                let beliefs = beliefs.iter().map(|(fact, values)| (*fact, self.codes(values)));
                Weighed::Support(*relation, variables.clone(), beliefs.collect()).into()
            }
            play::Effect::Withdraw(relation, number) => {
                Weighed::Withdraw(*relation, *number).into()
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
        Effect::Weighed(effect) => apply_weighed(cx, effect),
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

fn apply_weighed(cx: &mut Context<'_>, effect: &Weighed) {
    match effect {
        Weighed::Believe(fact, values) => {
            let values = Code::all(values, cx);
            hearsay::add_ground(cx, *fact, &values, cx.id.into(), 1.0);
        }
        Weighed::Forget(fact, grounds, patterns) => {
            let mut rows = Vec::new();
            each_fact(cx, *grounds, patterns, None, |cx, _, row| {
                let found = cx.me.facts.find(*grounds).and_then(|it| cx.me.facts.rows(it).get(row));
                rows.extend(found.map(|values| (row, values.into())));
                false
            });
            hearsay::drop_grounds(cx, *fact, &rows);
        }
        Weighed::Tell(hearer, fact, values) => {
            let (hearer, values) = (hearer.get(cx), Code::all(values, cx));
            hearsay::tell(cx, hearer, *fact, values);
        }
        Weighed::TellNews(hearer, about) => {
            let hearer = hearer.get(cx);
            hearsay::tell_news(cx, hearer, about.as_ref());
        }
        Weighed::Support(relation, variables, beliefs) => {
            // Serial numbers begin again after an edit, and cycles do not.
            let number =
                Value::number(((cx.me.cycles << 24) + cx.me.facts.serial % (1 << 24)) as f64);
            let mut binding = cx.binding(variables);
            binding.push(number);
            believe(cx, *relation, &binding, Span::default());
            for (fact, values) in beliefs {
                let values = Code::all(values, cx);
                hearsay::add_ground(cx, *fact, &values, number, 1.0);
            }
        }
        Weighed::Withdraw(relation, number) => {
            let (play, number) = (&cx.compiled.play, cx.scratch.variables[*number as usize]);
            let keys = |width| [vec![Value::BLANK; width], vec![number]].concat();
            for (row, _) in cx.rows(*relation, &keys(play.facts[*relation as usize].1 - 1)) {
                hearsay::remove_row(cx, *relation, row);
            }
            let play::Relation::Support(facts) = &play.relations[*relation as usize] else {
                return;
            };
            for (&fact, weighing) in facts.iter().filter_map(|it| Some((it, play.weighing(*it)?))) {
                let rows = cx.rows(weighing.grounds, &keys(play.facts[fact as usize].1));
                hearsay::drop_grounds(cx, fact, &rows);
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
