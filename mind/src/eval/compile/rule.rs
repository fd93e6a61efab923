//! Compiles rules, and works out which changes can affect each.

use pathema_grammar::play::{Expr, Form, Function, Index, Place, Reading, Role, Variable};
use pathema_grammar::{Span, play};
use pathema_protocol::Name;

use super::joins::{Joins, conjuncts, is_closed, may_warn, plain_variable};
use crate::eval::{Code, Compiler, Condition, Effect};
use crate::state::{Dependency, Source, Value, hashes_alone};

/// A production rule.
pub(crate) struct Rule {
    pub name: Name,
    pub span: Span,
    pub source: Source,
    pub priority: f64,
    /// As it is written.
    pub when: Condition,
    pub variables: Vec<Variable>,
    pub effects: Vec<Effect>,
    /// The operands of the condition that are the same for every binding.
    pub guard: Condition,
    /// The other operands.
    pub joins: Joins,
    /// The parts of those that are the same for every binding.
    pub readings: Vec<Code>,
    /// What its condition reads that can change, and how.
    pub reads: Vec<Read>,
    /// What its effects can change.
    pub writes: Vec<Dependency>,
    /// Whether its condition reads nothing but facts.
    pub is_factual: bool,
    /// Whether each binding rests on just one set of facts, and on nothing else that can change.
    pub is_plain_join: bool,
    /// Whether a binding can come or go with no change in the facts, the chief opinion, the guard or
    /// the readings.
    pub is_volatile: bool,
}

/// One place at which a condition depends on an input.
pub(crate) struct Read {
    pub input: Dependency,
    pub sense: Sense,
    /// The columns that a change must have certain values in, to matter.
    pub constants: Vec<(usize, Value)>,
    /// The columns that hold a rule's variables, and which of its pinnings has just those variables.
    pub columns: Vec<usize>,
    pub pinning: usize,
}

/// What a new fact does to a rule's bindings. One that is forgotten does the opposite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sense {
    Adds,
    Removes,
    Either,
    /// Nothing, unless the guard or a reading then comes out differently.
    Indirect,
}

/// Something that an expression reads, with the expression in each column that has one.
struct Input<'e>(Dependency, Sense, Vec<(usize, Term<'e>)>);

enum Term<'e> {
    Variable(Variable),
    Other(&'e Expr),
}

/// What has been found in a condition.
#[derive(Default)]
struct Found<'e> {
    inputs: Vec<Input<'e>>,
    /// `None` if its parts must be evaluated just where they are written.
    readings: Option<Vec<&'e Expr>>,
    is_volatile: bool,
}

impl Compiler<'_> {
    pub(super) fn rule(&mut self, rule: &play::Rule) -> Rule {
        let (source, is_pure) = (self.source(), self.is_pure(&rule.when));
        let is_guard = |it: &&Expr| is_pure && is_closed(it) && !may_warn(it);
        let (guard, rest): (Vec<_>, Vec<_>) = conjuncts(&rule.when).into_iter().partition(is_guard);
        let mut found =
            Found { readings: is_pure.then(Vec::new), is_volatile: !is_pure, ..Found::default() };
        guard.iter().for_each(|it| self.inputs(it, Sense::Indirect, &mut found));
        rest.iter().for_each(|it| self.inputs(it, Sense::Adds, &mut found));
        let mut joins = Joins::new(&rest, &rule.variables, is_pure);
        let reads = found.inputs.into_iter().map(|it| read(it, &rule.variables, &mut joins));
        let reads = reads.collect();
        let effects = self.given(Some(&rule.when), |it| it.effects(&rule.effects, source));
        Rule {
            name: rule.name.clone(),
            span: rule.span,
            source,
            priority: rule.priority,
            when: self.condition(&rule.when),
            variables: rule.variables.clone(),
            effects,
            guard: self.conjunction(guard, |_, _| {}),
            readings: found.readings.iter().flatten().map(|it| self.code(it)).collect(),
            joins,
            reads,
            writes: writes(self.play, &rule.effects),
            is_factual: is_factual(&rule.when),
            is_plain_join: rest.iter().all(|it| is_plain(it)),
            is_volatile: found.is_volatile,
        }
    }

    /// Whether nothing can tell how often an expression is evaluated.
    pub(super) fn is_pure(&self, expr: &Expr) -> bool {
        !expr.holds_any(&|form| {
            leaves_a_mark(form) || (self.has_impure_features && self.calls_other_code(form))
        })
    }

    pub(super) fn calls_other_code(&self, form: &Form) -> bool {
        match form {
            Form::Own(name, _) | Form::Feature(name, _) => self.features.contains(name),
            other => matches!(other, Form::Apply(Function::Liking, _)),
        }
    }

    fn inputs<'e>(&self, expr: &'e Expr, mut sense: Sense, found: &mut Found<'e>) {
        if let Some(readings) = &mut found.readings
            && sense != Sense::Indirect
            && !matches!(expr.form, Form::Constant(_) | Form::Me)
            && is_closed(expr)
            && !may_warn(expr)
        {
            readings.push(expr);
            sense = Sense::Indirect;
        }
        let either = if sense == Sense::Indirect { sense } else { Sense::Either };
        let term = |expr: &'e Expr| match expr.form {
            Form::Variable(variable) => Term::Variable(variable),
            _ => Term::Other(expr),
        };
        let mut note = |input, sense, terms| found.inputs.push(Input(input, sense, terms));
        match &expr.form {
            Form::Believes(fact, patterns) => {
                let terms = patterns.iter().enumerate().filter_map(|(column, it)| match &it.role {
                    Role::Bind(variable) => Some((column, Term::Variable(*variable))),
                    Role::Equal(expr) => Some((column, term(expr))),
                    Role::Free => None,
                });
                note(Dependency::Fact(*fact), sense, terms.collect());
            }
            Form::Certainty(fact, _) => self
                .play
                .with_parts(*fact)
                .for_each(|it| note(Dependency::Fact(it), either, Vec::new())),
            Form::Apply(Function::News, _) => note(Dependency::Anything, either, Vec::new()),
            form if self.calls_other_code(form) => note(Dependency::Anything, either, Vec::new()),
            Form::Own(name, _) => note(Dependency::Attribute(*name), either, Vec::new()),
            Form::Attribute(whose, name) => {
                note(Dependency::Attribute(*name), either, vec![(0, term(whose))])
            }
            Form::Apply(Function::Impact, _) => {
                note(Dependency::Feelings, either, Vec::new());
                note(Dependency::Acquaintance, either, Vec::new());
            }
            Form::Feels(..)
            | Form::Reading(Reading::Emotions(_) | Reading::Valence | Reading::Activity) => {
                note(Dependency::Feelings, either, Vec::new())
            }
            Form::Knows(..)
            | Form::Apply(Function::Area | Function::Holder | Function::Hops, _) => {
                note(Dependency::Acquaintance, either, Vec::new())
            }
            _ => {}
        }
        let is_chief =
            matches!(expr.form, Form::Attribute(_, it) if Some(it) == self.chief_opinion);
        found.is_volatile |= sense != Sense::Indirect && is_volatile(&expr.form) && !is_chief;
        let inner = match (&expr.form, sense) {
            (Form::All(_) | Form::Any(_), sense) => sense,
            (Form::Not(_), Sense::Adds) => Sense::Removes,
            _ => either,
        };
        expr.parts().into_iter().for_each(|part| self.inputs(part, inner, found));
    }

    /// Whether anything that happens after the goals first settle in a cycle can change what they read.
    pub(super) fn may_unsettle(&self, traits: &[Index]) -> bool {
        let (mut found, mut written) = (Found::default(), rustc_hash::FxHashSet::default());
        written.extend([Dependency::Feelings, Dependency::Anything]);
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
                play::Trait::Reaction(_, effects) => written.extend(writes(self.play, effects)),
                play::Trait::Remembers(line) => written.extend([Dependency::Fact(line.relation)]),
                play::Trait::Rule(rule) => written.extend(writes(self.play, &rule.effects)),
                play::Trait::Goal(goal) => {
                    let conditions = super::goal::triggers(goal).map(|trigger| &trigger.when);
                    let periods = goal.starts.iter().map(|start| &start.every);
                    let others = [&goal.lasts, &goal.likelihood];
                    for expr in conditions.chain(periods).chain(others).flatten() {
                        if expr.holds_any(&is_fickle) {
                            return true;
                        }
                        self.inputs(expr, Sense::Either, &mut found);
                    }
                }
                _ => {}
            }
        }
        found.inputs.iter().any(|input| written.contains(&input.0))
    }
}

fn read(Input(input, sense, terms): Input<'_>, variables: &[Variable], joins: &mut Joins) -> Read {
    let (mut constants, mut pins) = (Vec::new(), std::collections::BTreeMap::new());
    for (column, term) in terms {
        match term {
            Term::Variable(it) if variables.contains(&it) => _ = pins.entry(it).or_insert(column),
            Term::Other(&Expr { form: Form::Constant(it), .. })
                if column < BITS && hashes_alone(Value::of(it)) =>
            {
                constants.push((column, Value::of(it)))
            }
            _ => {}
        }
    }
    let pinning = joins.pinning(pins.keys().copied().collect());
    Read { input, sense, constants, columns: pins.into_values().collect(), pinning }
}

/// Whether an operand is a fact whose arguments are different variables, or a test of variables alone.
fn is_plain(operand: &Expr) -> bool {
    let Form::Believes(_, patterns) = &operand.form else {
        return !operand.holds_any(&|form| is_volatile(form) || matches!(form, Form::Believes(..)));
    };
    let variables = rustc_hash::FxHashSet::from_iter(patterns.iter().filter_map(plain_variable));
    variables.len() == patterns.len()
}

/// What some effects can change.
fn writes(play: &play::Play, effects: &[play::Effect]) -> Vec<Dependency> {
    let facts = |facts: &[Index]| {
        Vec::from_iter(facts.iter().flat_map(|&it| play.with_parts(it)).map(Dependency::Fact))
    };
    let writes = effects.iter().flat_map(|effect| match effect {
        play::Effect::Believe(fact, ..) | play::Effect::Forget(fact, _) => facts(&[*fact]),
        play::Effect::Tell(..) => {
            let shared = (0..play.facts.len() as Index).filter_map(|it| play.weighing(it)?.shared);
            shared.map(Dependency::Fact).collect()
        }
        play::Effect::Support(relation, ..) | play::Effect::Withdraw(relation, _) => {
            let play::Relation::Support(supported) = &play.relations[*relation as usize] else {
                return Vec::new();
            };
            facts(&[supported, &[*relation][..]].concat())
        }
        play::Effect::Set(Place::Attribute(Expr { form: Form::Me, .. }, name), ..) => {
            vec![Dependency::Attribute(*name)]
        }
        play::Effect::Set(Place::Attribute(_, name), ..) => {
            vec![Dependency::Attribute(*name), Dependency::Acquaintance]
        }
        play::Effect::Set(..) => vec![Dependency::Acquaintance],
        _ => vec![Dependency::Feelings],
    });
    writes.collect()
}

/// Whether evaluating something draws from the dice, or has one wait for a seat.
pub(super) fn leaves_a_mark(form: &Form) -> bool {
    matches!(
        form,
        Form::Chance(_) | Form::Rate(..) | Form::Apply(Function::Random | Function::Free, _)
    )
}

/// Whether something can change while the facts, and its own parts, do not.
fn is_volatile(form: &Form) -> bool {
    match form {
        Form::Apply(function, _) => !matches!(
            function,
            Function::Min
                | Function::Max
                | Function::Abs
                | Function::Clamp
                | Function::Floor
                | Function::Mod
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
    }
}

/// Whether an expression reads nothing but facts.
pub(super) fn is_factual(expr: &Expr) -> bool {
    !expr.holds_any(&is_volatile)
}

/// The most rules, and fired bindings of one rule, that have a bit each.
pub(crate) const BITS: usize = u64::BITS as usize;
