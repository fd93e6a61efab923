//! Compiles conditions.

use pathema_grammar::play::{Comparison, Expr, Form, Index, Role, Variable};
use pathema_grammar::{Span, play};
use pathema_protocol::seconds;
use smallvec::SmallVec;

use super::Limit;
use super::arithmetic::{Builder, NumberFn};
use super::joins::{Planned, address, conjuncts};
use super::pattern::bound_by;
use super::search::{Filter, Search, Stage, Test};
use super::selection::Whom;
use super::sieve::{Sieve, compares};
use crate::eval::{Choice, Code, Compiler, Condition, Context};
use crate::state::Value;

/// One operand of an `and`.
enum Operand {
    Test(Test),
    Search(Stage),
}

impl Compiler<'_> {
    pub fn condition(&mut self, expr: &Expr) -> Condition {
        self.conjunction(conjuncts(expr), |_, _| {})
    }

    /// Compiles the operands of an `and`. `prepare` is called before each, with its position.
    pub(super) fn conjunction(
        &mut self,
        operands: Vec<&Expr>,
        mut prepare: impl FnMut(&mut Planned, usize),
    ) -> Condition {
        let (mut stages, outer) = (Vec::new(), self.scope.in_sight.len());
        for (position, &operand) in operands.iter().enumerate() {
            prepare(&mut self.planned, position);
            self.add_stage(operand, &mut stages);
            if let Some((sieve, _, _)) = self.sieve(&operands[position..])
                && let Some(Operand::Search(Stage { search: Search::Seen(pattern, _), .. })) =
                    stages.last_mut()
            {
                pattern.sieve = Some(Box::new(sieve));
            }
            self.scope.assume(operand);
        }
        self.scope.in_sight.truncate(outer);
        let mut condition = Condition::default();
        for stage in stages.into_iter().rev() {
            match stage {
                Operand::Test(test) => condition.tests.push(test),
                Operand::Search(search) => {
                    condition.tests.reverse();
                    let search = Some(Box::new(Stage { rest: condition, ..search }));
                    condition = Condition { tests: Vec::new(), search };
                }
            }
        }
        condition.tests.reverse();
        condition
    }

    /// A condition that holds if it is left out.
    pub fn when(&mut self, expr: &Option<Expr>) -> Condition {
        expr.as_ref().map(|expr| self.condition(expr)).unwrap_or_default()
    }

    pub fn choice(
        &mut self,
        choice: &play::Choice,
        event: Option<&play::Event>,
        when: Option<&Expr>,
    ) -> Choice {
        match choice {
            play::Choice::First => Choice::First,
            play::Choice::Lowest(rank) => {
                Choice::Lowest(self.given(when, |it| it.code(rank)), bound_by(event, when))
            }
            play::Choice::Random => {
                let operands = when.filter(|it| event.is_none() && self.is_pure(it)).map(conjuncts);
                let operands = operands.unwrap_or_default();
                let mut searches = (0..operands.len()).filter(|&it| operands[it].binds());
                let only = searches.next().filter(|_| searches.next().is_none());
                let sieve = only.and_then(|only| self.sieve(&operands[only..]));
                Choice::Random(sieve.map(|it| (it.0, it.1 as usize)), bound_by(event, when))
            }
        }
    }

    /// The values of a fact that is spelt out in full, so that it is looked up and not searched for.
    fn whole_fact(&mut self, patterns: &[play::Pattern]) -> Option<Vec<Code>> {
        let value = |pattern: &play::Pattern| match &pattern.role {
            Role::Equal(value) if pattern.class == play::Class::Any => Some(self.code(value)),
            _ => None,
        };
        patterns.iter().map(value).collect()
    }

    fn comparison(&mut self, comparison: Comparison, [left, right]: &[Expr; 2]) -> Operand {
        match (&left.form, right.number().and_then(|right| Limit::new(comparison, right))) {
            (&Form::Own(name, None), Some(limit)) => {
                self.reads.limits.push((name, limit));
                Operand::Test(Test::Own(name, limit))
            }
            (_, Some(limit)) => self.number_for(left, Within(limit)),
            (&Form::Variable(variable), _)
                if matches!(right.form, Form::Me) && comparison == Comparison::Unequal =>
            {
                test(move |cx| cx.scratch.variables[variable as usize] != cx.id.into())
            }
            _ => compare(comparison, self.code(left), self.code(right)),
        }
    }

    /// Gives a comparison of an attribute with a number to the search that has just bound its owner.
    fn attach_filter(
        &mut self,
        comparison: Comparison,
        [left, right]: &[Expr; 2],
        last: &mut Operand,
    ) -> Option<()> {
        let Operand::Search(Stage { search, .. }) = last else { return None };
        let (pattern, place): (_, &mut Option<Filter>) = match search {
            Search::Seen(pattern, place @ None) => (&*pattern, place),
            Search::Facts(_, patterns, place @ None) if patterns.len() == 1 => {
                (&patterns[0], place)
            }
            _ => return None,
        };
        let Form::Attribute(whose, name) = &left.form else { return None };
        let Form::Variable(owner) = whose.form else { return None };
        if pattern.variable() != Some(owner as usize) {
            return None;
        }
        *place = Some((*name, Limit::new(comparison, right.number()?)?));
        self.note_attribute(whose, *name);
        Some(())
    }

    fn add_stage(&mut self, expr: &Expr, stages: &mut Vec<Operand>) {
        match &expr.form {
            Form::Compare(comparison, parts) => {
                let attached =
                    stages.last_mut().and_then(|last| self.attach_filter(*comparison, parts, last));
                if attached.is_none() {
                    stages.push(self.comparison(*comparison, parts));
                }
            }
            _ => stages.push(self.stage(expr)),
        }
    }

    /// Any other operand of an `and`.
    fn stage(&mut self, expr: &Expr) -> Operand {
        let binds = expr.binds() || !self.planned.unbound.is_empty();
        let ranks = self.planned.ranks.get(&address(expr)).cloned().unwrap_or_default();
        let search = |search| operand(Stage { search, ranks, ..Stage::default() }, binds);
        match &expr.form {
            Form::Any(parts) => {
                search(Search::Either(parts.iter().map(|part| self.condition(part)).collect()))
            }
            Form::Not(inner) => {
                let inner = self.condition(inner);
                test(move |cx| !inner.holds(cx))
            }
            Form::Is(value, class) => {
                let (value, class) = (self.code(value), *class);
                test(move |cx| {
                    let value = value.get(cx);
                    value != Value::NONE && cx.is_of(value, class)
                })
            }
            Form::Sees(pattern) => search(Search::Seen(self.pattern(pattern), None)),
            Form::Knows(pattern, areas) => {
                self.reads.models = true;
                self.reads.questions.push(Whom::matching(pattern).asked());
                search(Search::Known(self.pattern(pattern), *areas))
            }
            &Form::Believes(fact, ref patterns)
                if !binds && let Some(values) = self.whole_fact(patterns) =>
            {
                look_up(fact, values)
            }
            Form::Believes(fact, patterns) => {
                search(Search::Facts(*fact, self.patterns(patterns), None))
            }
            Form::Does(event) => {
                self.reads.deeds |=
                    !matches!(event.subject.role, Role::Equal(Expr { form: Form::Me, .. }));
                let mut event = self.event(event);
                event.subject.sieve =
                    Some(Sieve::of_doers(event.subject.class, event.topic).into());
                search(Search::Deeds(event))
            }
            &Form::Active(goal) => {
                test(move |cx| cx.persona.goal(goal).is_some_and(|goal| cx.me.goals[goal].active))
            }
            &Form::During(index) => test(move |cx| {
                cx.unsteady();
                cx.world.happenings[index as usize].is_in_progress(cx.world.now)
            }),
            Form::Chance(probability) => {
                let probability = self.code(probability);
                test(move |cx| probability.float(cx) > cx.draw())
            }
            Form::Rate(probability, unit, variables) => {
                rate(self.code(probability), *unit, variables.clone(), expr.span)
            }
            _ => {
                let value = self.code(expr);
                test(move |cx| value.get(cx).holds())
            }
        }
    }
}

fn test(test: impl Fn(&mut Context<'_>) -> bool + Send + Sync + 'static) -> Operand {
    Operand::Test(Test::Run(Box::new(test)))
}

/// A search that binds nothing holds once, however many things it finds.
fn operand(mut stage: Stage, binds: bool) -> Operand {
    if !binds {
        return test(move |cx| stage.run(cx, &mut |_| true));
    }
    if let Search::Facts(_, patterns, _) = &stage.search {
        stage.is_single = !patterns.iter().any(|pattern| pattern.is_open());
    }
    Operand::Search(stage)
}

/// Whether a fact is believed. One of a single value is the commonest, and needs no list.
fn look_up(fact: Index, values: Vec<Code>) -> Operand {
    match <[Code; 1]>::try_from(values) {
        Ok([only]) => test(move |cx| {
            let value = only.get(cx);
            cx.me.facts.holds(fact, &[value])
        }),
        Err(values) => test(move |cx| {
            let values = Code::all(&values, cx);
            cx.me.facts.holds(fact, &values)
        }),
    }
}

/// Builds the test of a number against a limit.
struct Within(Limit);

impl Builder for Within {
    type Built = Operand;
    fn build(self, number: impl NumberFn) -> Operand {
        test(move |cx| self.0.admits(number(cx)))
    }
}

fn compare(comparison: Comparison, left: Code, right: Code) -> Operand {
    test(move |cx| compares(comparison, left.get(cx), right.get(cx)))
}

fn rate(probability: Code, unit: f64, variables: Vec<Variable>, span: Span) -> Operand {
    test(move |cx| {
        let units = seconds(cx.world.now - cx.me.last_cycle) / unit;
        let chance = 1.0 - (1.0 - probability.get(cx).or(0.0).clamp(0.0, 1.0)).powf(units);
        let key = (span, SmallVec::from_slice(&cx.binding(&variables)));
        let drawn = cx.scratch.draws.get(&key).copied().unwrap_or_else(|| {
            let drawn = cx.draw();
            cx.scratch.draws.insert(key, drawn);
            cx.budget -= 20;
            drawn
        });
        drawn < chance
    })
}

/// Whether a condition can yield the same binding twice.
pub(super) fn may_repeat(expr: &Expr) -> bool {
    expr.binds()
        && match &expr.form {
            Form::All(parts) => parts.iter().any(may_repeat),
            Form::Believes(_, patterns) => {
                patterns.iter().any(|pattern| matches!(pattern.role, Role::Free))
            }
            Form::Sees(_) | Form::Knows(..) => false,
            _ => true,
        }
}
