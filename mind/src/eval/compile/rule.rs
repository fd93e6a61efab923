//! Compiles rules, and works out which changes can affect each.

use pathema_grammar::play::{Expr, Form, Function, Index, Place, Reading, Role, Variable};
use pathema_grammar::{Span, play};
use pathema_protocol::Name;

use crate::eval::{Compiler, Condition, Effect};
use crate::state::Source;

/// A production rule.
pub(crate) struct Rule {
    pub name: Name,
    pub span: Span,
    pub source: Source,
    pub priority: f64,
    pub when: Condition,
    pub variables: Vec<Variable>,
    pub effects: Vec<Effect>,
    /// What its condition reads that a firing can change, and how.
    pub reads: Vec<(Dependency, Sense)>,
    /// What its effects can change, and whether by adding.
    pub writes: Vec<(Dependency, bool)>,
    /// Whether its condition reads nothing but facts.
    pub is_factual: bool,
}

/// Something that a firing can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dependency {
    Fact(Index),
    Attribute(Index),
    /// Emotions, mood and impact.
    Feelings,
    /// Who is known, and where they are thought to be.
    Acquaintance,
    /// Any of those: what a feature or `liking` may read.
    Anything,
}

impl Dependency {
    /// A small number that tells it from the others.
    #[inline]
    pub fn number(self) -> u32 {
        match self {
            Self::Anything => 0,
            Self::Feelings => 1,
            Self::Acquaintance => 2,
            Self::Fact(fact) => 3 + 2 * fact,
            Self::Attribute(name) => 4 + 2 * name,
        }
    }
}

/// How a condition depends on an input.
#[derive(Clone, Debug)]
pub(crate) enum Sense {
    /// A new fact can only add bindings, and in those these variables have its values.
    Positive(Vec<(usize, Variable)>),
    /// A new fact can only take bindings away.
    Negative,
    Either,
}

impl Compiler<'_> {
    pub(super) fn rule(&mut self, rule: &play::Rule) -> Rule {
        let (mut reads, source) = (Vec::new(), self.source());
        self.inputs(&rule.when, Sense::Positive(Vec::new()), &rule.variables, &mut reads);
        Rule {
            name: rule.name.clone(),
            span: rule.span,
            source,
            priority: rule.priority,
            when: self.condition(&rule.when),
            variables: rule.variables.clone(),
            effects: self.effects(&rule.effects, source),
            reads,
            writes: writes(&rule.effects),
            is_factual: is_factual(&rule.when),
        }
    }

    pub(super) fn inputs(
        &self,
        expr: &Expr,
        sense: Sense,
        variables: &[Variable],
        reads: &mut Vec<(Dependency, Sense)>,
    ) {
        let mut inner = Sense::Either;
        let inputs: &[Dependency] = match (&expr.form, sense) {
            (Form::All(_) | Form::Any(_), sense) => {
                inner = sense;
                &[]
            }
            (Form::Not(_), Sense::Positive(_)) => {
                inner = Sense::Negative;
                &[]
            }
            (Form::Believes(fact, patterns), Sense::Positive(_)) => {
                reads.push((Dependency::Fact(*fact), Sense::Positive(pins(patterns, variables))));
                &[]
            }
            (Form::Believes(fact, _), sense) => {
                reads.push((Dependency::Fact(*fact), sense));
                &[]
            }
            (Form::Own(name, _) | Form::Feature(name, _), _) if self.features.contains(name) => {
                &[Dependency::Anything]
            }
            (Form::Own(name, _) | Form::Attribute(_, name), _) => &[Dependency::Attribute(*name)],
            (Form::Apply(Function::Liking, _), _) => &[Dependency::Anything],
            (Form::Apply(Function::Impact, _), _) => {
                &[Dependency::Feelings, Dependency::Acquaintance]
            }
            (
                Form::Feels(..)
                | Form::Reading(Reading::Emotions(_) | Reading::Valence | Reading::Activity),
                _,
            ) => &[Dependency::Feelings],
            (
                Form::Knows(..)
                | Form::Apply(Function::Area | Function::Holder | Function::Hops, _),
                _,
            ) => &[Dependency::Acquaintance],
            _ => &[],
        };
        reads.extend(inputs.iter().map(|&input| (input, Sense::Either)));
        for part in expr.parts() {
            self.inputs(part, inner.clone(), variables, reads);
        }
    }

    /// Whether anything that happens after the goals first settle in a cycle can change what they read.
    pub(super) fn may_unsettle(&self, traits: &[Index]) -> bool {
        let mut reads = Vec::new();
        let mut written = vec![(Dependency::Feelings, true), (Dependency::Anything, true)];
        let is_fickle = |form: &Form| {
            matches!(
                form,
                Form::Chance(_)
                    | Form::Apply(Function::Random, _)
                    | Form::Reading(Reading::Likelihood)
            )
        };
        for &index in traits {
            match &self.play.traits[index as usize] {
                play::Trait::Reaction(_, effects) => written.extend(writes(effects)),
                play::Trait::Rule(rule) => written.extend(writes(&rule.effects)),
                play::Trait::Goal(goal) => {
                    let conditions = super::goal::triggers(goal).map(|trigger| &trigger.when);
                    let periods = goal.starts.iter().map(|start| &start.every);
                    let others = [&goal.lasts, &goal.likelihood];
                    for expr in conditions.chain(periods).chain(others).flatten() {
                        self.inputs(expr, Sense::Either, &[], &mut reads);
                        if expr.holds_any(&is_fickle) {
                            reads.push((Dependency::Anything, Sense::Either));
                        }
                    }
                }
                _ => {}
            }
        }
        let written: rustc_hash::FxHashSet<Dependency> =
            written.into_iter().map(|(input, _)| input).collect();
        reads.iter().any(|(input, _)| written.contains(input))
    }
}

/// The columns of a fact's pattern that hold one of a rule's variables, each with that variable.
fn pins(patterns: &[play::Pattern], variables: &[Variable]) -> Vec<(usize, Variable)> {
    let pins = patterns.iter().enumerate().filter_map(|(column, pattern)| match pattern.role {
        Role::Bind(variable) | Role::Equal(Expr { form: Form::Variable(variable), .. }) => {
            Some((column, variable))
        }
        _ => None,
    });
    pins.filter(|(_, variable)| variables.contains(variable)).collect()
}

/// What some effects can change, and whether by adding.
pub(super) fn writes(effects: &[play::Effect]) -> Vec<(Dependency, bool)> {
    let writes = effects.iter().flat_map(|effect| match effect {
        play::Effect::Believe(fact, ..) => vec![(Dependency::Fact(*fact), true)],
        play::Effect::Forget(fact, _) => vec![(Dependency::Fact(*fact), false)],
        play::Effect::Set(Place::Attribute(Expr { form: Form::Me, .. }, name), ..) => {
            vec![(Dependency::Attribute(*name), true)]
        }
        play::Effect::Set(Place::Attribute(_, name), ..) => {
            vec![(Dependency::Attribute(*name), true), (Dependency::Acquaintance, true)]
        }
        play::Effect::Set(..) => vec![(Dependency::Acquaintance, true)],
        _ => vec![(Dependency::Feelings, true)],
    });
    writes.collect()
}

/// Whether an expression reads nothing but facts.
pub(super) fn is_factual(expr: &Expr) -> bool {
    let is_volatile = |form: &Form| match form {
        Form::Apply(function, _) => !matches!(
            function,
            Function::Min | Function::Max | Function::Abs | Function::Clamp | Function::Floor
        ),
        _ => !matches!(
            form,
            Form::Constant(_)
                | Form::Template(_)
                | Form::Me
                | Form::Variable(_)
                | Form::Arithmetic(..)
                | Form::If(_)
                | Form::Aggregate(..)
                | Form::All(_)
                | Form::Any(_)
                | Form::Not(_)
                | Form::Compare(..)
                | Form::Is(..)
                | Form::Believes(..)
        ),
    };
    !expr.holds_any(&is_volatile)
}

/// The most rules, and fired bindings of one rule, that have a bit each.
pub(crate) const BITS: usize = u64::BITS as usize;
