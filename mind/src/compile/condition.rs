//! Compiles conditions.

use pathema_grammar::Span;
use pathema_grammar::play::{self, Comparison, Expr, Form, Index, Role, Variable};
use pathema_protocol::seconds;
use smallvec::SmallVec;

use super::arithmetic::{Builder, Reckoning};
use super::pattern::bound_by;
use super::search::{Search, Sieve, Test};
use super::{Choice, Code, Compiler, Condition, Limit};
use crate::thought::Thought;
use crate::value::{TOLERANCE, Value};

/// One operand of an `and`.
enum Stage {
    Test(Test),
    Search(Search),
}

impl Compiler<'_> {
    pub fn condition(&mut self, expr: &Expr) -> Condition {
        let mut stages = Vec::new();
        self.add_stages(expr, &mut stages);
        let mut condition = Condition::default();
        for stage in stages.into_iter().rev() {
            match stage {
                Stage::Test(test) => condition.tests.push(test),
                Stage::Search(search) => {
                    condition.tests.reverse();
                    condition = Condition {
                        tests: Vec::new(),
                        search: Some(Box::new((search, condition))),
                    };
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
                Choice::Best(Some(self.code(rank)), bound_by(event, when))
            }
            play::Choice::Random => Choice::Best(None, bound_by(event, when)),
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

    fn comparison(&mut self, comparison: Comparison, [left, right]: &[Expr; 2]) -> Stage {
        match (&left.form, right.number().and_then(|right| Limit::new(comparison, right))) {
            (&Form::Own(name, None), Some(limit)) => Stage::Test(Test::Own(name, limit)),
            (_, Some(limit)) => self.reckon_for(left, Within(limit)),
            (&Form::Variable(variable), _)
                if matches!(right.form, Form::Me) && comparison == Comparison::Unequal =>
            {
                test(move |thought| thought.desk.variables[variable as usize] != thought.id.into())
            }
            _ => compare(comparison, self.code(left), self.code(right)),
        }
    }

    /// Gives a comparison of an attribute with a number to the search that has just bound its owner.
    fn sift(
        &mut self,
        comparison: Comparison,
        [left, right]: &[Expr; 2],
        last: &mut Stage,
    ) -> Option<()> {
        let (pattern, place): (_, &mut Option<Sieve>) = match last {
            Stage::Search(Search::Seen(pattern, place @ None)) => (&*pattern, place),
            Stage::Search(Search::Facts(_, patterns, place @ None)) if patterns.len() == 1 => {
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
        self.note_attribute(*name);
        Some(())
    }

    fn add_stages(&mut self, expr: &Expr, stages: &mut Vec<Stage>) {
        match &expr.form {
            Form::All(parts) => {
                for part in parts {
                    self.add_stages(part, stages);
                }
            }
            Form::Compare(comparison, parts) => {
                let sifted = stages.last_mut().and_then(|last| self.sift(*comparison, parts, last));
                if sifted.is_none() {
                    stages.push(self.comparison(*comparison, parts));
                }
            }
            _ => stages.push(self.stage(expr)),
        }
    }

    /// Any other operand of an `and`.
    fn stage(&mut self, expr: &Expr) -> Stage {
        match &expr.form {
            Form::Any(parts) => search(
                expr,
                Search::Either(parts.iter().map(|part| self.condition(part)).collect()),
            ),
            Form::Not(inner) => {
                let inner = self.condition(inner);
                test(move |thought| !inner.holds(thought))
            }
            Form::Is(value, class) => {
                let (value, class) = (self.code(value), *class);
                test(move |thought| {
                    let value = value.get(thought);
                    value != Value::NONE && thought.is_of(value, class)
                })
            }
            Form::Sees(pattern) => search(expr, Search::Seen(self.pattern(pattern), None)),
            Form::Knows(pattern, areas) => {
                self.reads.models = true;
                search(expr, Search::Known(self.pattern(pattern), *areas))
            }
            &Form::Believes(fact, ref patterns) if let Some(values) = self.whole_fact(patterns) => {
                look_up(fact, values)
            }
            Form::Believes(fact, patterns) => {
                search(expr, Search::Facts(*fact, self.patterns(patterns), None))
            }
            Form::Does(event) => {
                self.reads.deeds |=
                    !matches!(event.subject.role, Role::Equal(Expr { form: Form::Me, .. }));
                search(expr, Search::Deeds(self.event(event)))
            }
            &Form::Active(goal) => test(move |thought| {
                thought.persona.goal(goal).is_some_and(|goal| thought.me.goals[goal].active)
            }),
            &Form::During(index) => test(move |thought| {
                thought.world.happenings[index as usize].is_in_progress(thought.world.now)
            }),
            Form::Chance(probability) => {
                let probability = self.code(probability);
                test(move |thought| probability.float(thought) > thought.draw())
            }
            Form::Rate(probability, unit, variables) => {
                rate(self.code(probability), *unit, variables.clone(), expr.span)
            }
            _ => {
                let value = self.code(expr);
                test(move |thought| value.get(thought).holds())
            }
        }
    }
}

fn test(test: impl Fn(&mut Thought<'_>) -> bool + Send + Sync + 'static) -> Stage {
    Stage::Test(Test::Run(Box::new(test)))
}

/// A search that binds nothing holds once, however many things it finds.
fn search(expr: &Expr, search: Search) -> Stage {
    if expr.binds() {
        return Stage::Search(search);
    }
    let nothing = Condition::default();
    test(move |thought| search.run(thought, &nothing, &mut |_| true))
}

/// Whether a fact is believed. One of a single value is the commonest, and needs no list.
fn look_up(fact: Index, values: Vec<Code>) -> Stage {
    match <[Code; 1]>::try_from(values) {
        Ok([only]) => test(move |thought| {
            let value = only.get(thought);
            thought.me.facts.holds(fact, &[value])
        }),
        Err(values) => test(move |thought| {
            let values: SmallVec<[Value; 4]> =
                values.iter().map(|value| value.get(thought)).collect();
            thought.me.facts.holds(fact, &values)
        }),
    }
}

/// Builds the test of a number against a limit.
struct Within(Limit);

impl Builder for Within {
    type Built = Stage;
    fn build(self, number: impl Reckoning) -> Stage {
        test(move |thought| self.0.admits(number(thought)))
    }
}

fn compare(comparison: Comparison, left: Code, right: Code) -> Stage {
    fn by(
        left: Code,
        right: Code,
        holds: impl Fn(Value, Value) -> bool + Send + Sync + 'static,
    ) -> Stage {
        test(move |thought| holds(left.get(thought), right.get(thought)))
    }
    match comparison {
        Comparison::Equal => by(left, right, Value::equals),
        Comparison::Unequal => by(left, right, |left, right| !left.equals(right)),
        Comparison::Less => by(left, right, |left, right| right.float() - left.float() > TOLERANCE),
        Comparison::Greater => {
            by(left, right, |left, right| left.float() - right.float() > TOLERANCE)
        }
        Comparison::AtMost => {
            by(left, right, |left, right| left.float() - right.float() <= TOLERANCE)
        }
        Comparison::AtLeast => {
            by(left, right, |left, right| right.float() - left.float() <= TOLERANCE)
        }
    }
}

fn rate(probability: Code, unit: f64, variables: Vec<Variable>, span: Span) -> Stage {
    test(move |thought| {
        let units = seconds(thought.world.now - thought.me.last_cycle) / unit;
        let chance = 1.0 - (1.0 - probability.get(thought).or(0.0).clamp(0.0, 1.0)).powf(units);
        let key = (span, SmallVec::from_slice(&thought.binding(&variables)));
        let drawn = thought.desk.draws.get(&key).copied().unwrap_or_else(|| {
            let drawn = thought.draw();
            thought.desk.draws.insert(key, drawn);
            thought.budget -= 20;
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
