//! Compiles conditions: tests that hold or do not, and searches that hold in several ways.

use pathema_grammar::Span;
use pathema_grammar::play::{self, Comparison, Expr, Form, Index, Role, Variable};
use pathema_protocol::seconds;
use smallvec::SmallVec;

use super::pattern::{EventPattern, Occurrence, Pattern, bound_by};
use super::{Code, Compiler};
use crate::thought::Thought;
use crate::value::{Id, TOLERANCE, Value};

/// Is called with each binding in turn, and says whether to stop at that one.
pub(crate) type Found<'f> = &'f mut dyn FnMut(&mut Thought<'_>) -> bool;

type Search = Box<dyn Fn(&mut Thought<'_>, Found<'_>) -> bool + Send + Sync>;

enum Stage {
    Test(Box<dyn Fn(&mut Thought<'_>) -> bool + Send + Sync>),
    Search(Search),
}

/// The operands of an `and`, from left to right.
#[derive(Default)]
pub(crate) struct Condition(Vec<Stage>);

/// Which of a condition's bindings wins.
pub(crate) enum Choice {
    First,
    /// The one that ranks lowest, or else any. The variables are those that the search binds.
    Best(Option<Code>, Vec<Variable>),
}

impl Condition {
    /// Tries the bindings in order, and says whether `found` stopped at one. That one stays bound.
    #[inline(always)]
    pub fn search(&self, thought: &mut Thought<'_>, found: Found<'_>) -> bool {
        // Most conditions fail at a test at their start, and each caller gets its own copy of that call.
        match &self.0[..] {
            [] => found(thought),
            [Stage::Test(test)] => test(thought) && found(thought),
            [Stage::Test(test), rest @ ..] => test(thought) && run(rest, thought, found),
            stages => run(stages, thought, found),
        }
    }

    /// Whether it holds. If so, its first binding stays bound.
    #[inline(always)]
    pub fn holds(&self, thought: &mut Thought<'_>) -> bool {
        self.search(thought, &mut |_| true)
    }
}

fn run(mut stages: &[Stage], thought: &mut Thought<'_>, found: Found<'_>) -> bool {
    while let [stage, rest @ ..] = stages {
        match stage {
            Stage::Test(test) if test(thought) => stages = rest,
            Stage::Test(_) => return false,
            Stage::Search(search) if rest.is_empty() => return search(thought, found),
            Stage::Search(search) => {
                return match rest {
                    [Stage::Test(test)] => {
                        search(thought, &mut |thought| test(thought) && found(thought))
                    }
                    _ => search(thought, &mut |thought| run(rest, thought, found)),
                };
            }
        }
    }
    found(thought)
}

impl Choice {
    /// Leaves the winner of a search's bindings bound, and says whether there was any.
    #[inline]
    pub fn make(
        &self,
        thought: &mut Thought<'_>,
        search: impl FnOnce(&mut Thought<'_>, Found<'_>) -> bool,
    ) -> bool {
        let Self::Best(rank, variables) = self else { return search(thought, &mut |_| true) };
        let (mut best, mut count) = (None::<(f64, SmallVec<[Value; 4]>)>, 0.0);
        search(thought, &mut |thought| {
            count += 1.0;
            let score = rank.as_ref().map_or(0.0, |rank| rank.get(thought).or(f64::INFINITY));
            let wins = match (&best, rank) {
                (None, _) => true,
                (Some((least, _)), Some(_)) => score < least - TOLERANCE,
                (Some(_), None) => thought.draw() * count < 1.0,
            };
            if wins {
                best = Some((score, thought.binding(variables)));
            }
            false
        });
        best.map(|(_, binding)| thought.rebind(variables, &binding)).is_some()
    }
}

impl Compiler<'_> {
    pub fn condition(&mut self, expr: &Expr) -> Condition {
        let mut stages = Vec::new();
        self.add_stages(expr, &mut stages);
        Condition(stages)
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

    /// The commonest left sides are read in the comparison itself, to save two calls.
    fn comparison(&mut self, comparison: Comparison, [left, right]: &[Expr; 2]) -> Stage {
        let (code, right) = (self.code(left), self.code(right));
        match left.form {
            Form::Own(name, None) => {
                compare(comparison, move |thought| thought.own(name).unwrap_or_default(), right)
            }
            Form::Attribute(ref whose, name) if let Form::Variable(variable) = whose.form => {
                compare(
                    comparison,
                    move |thought| {
                        thought.attribute(thought.desk.variables[variable as usize], name)
                    },
                    right,
                )
            }
            _ => compare(comparison, move |thought| code.get(thought), right),
        }
    }

    fn add_stages(&mut self, expr: &Expr, stages: &mut Vec<Stage>) {
        let stage = match &expr.form {
            Form::All(parts) => return parts.iter().for_each(|part| self.add_stages(part, stages)),
            Form::Any(parts) => {
                let branches = Vec::from_iter(parts.iter().map(|part| self.condition(part)));
                search(expr, move |thought, found| {
                    (0..).zip(&branches).any(|(rank, branch)| {
                        thought.offer(rank, &mut |thought| branch.search(thought, found))
                    })
                })
            }
            Form::Not(inner) => {
                let inner = self.condition(inner);
                test(move |thought| !inner.holds(thought))
            }
            Form::Compare(comparison, parts) => self.comparison(*comparison, parts),
            Form::Is(value, class) => {
                let (value, class) = (self.code(value), *class);
                test(move |thought| {
                    let value = value.get(thought);
                    value != Value::NONE && thought.is_of(value, class)
                })
            }
            Form::Sees(pattern) => {
                let pattern = self.pattern(pattern);
                search(expr, move |thought, found| {
                    thought.each_seen(&pattern, |thought, _| found(thought))
                })
            }
            Form::Knows(pattern, areas) => {
                self.reads.models = true;
                let (pattern, areas) = (self.pattern(pattern), *areas);
                search(expr, move |thought, found| thought.each_known(&pattern, areas, found))
            }
            &Form::Believes(fact, ref patterns) if let Some(values) = self.whole_fact(patterns) => {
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
            Form::Believes(fact, patterns) => {
                let (fact, patterns) = (*fact, self.patterns(patterns));
                search(expr, move |thought, found| {
                    thought.each_fact(fact, &patterns, |thought, _| found(thought))
                })
            }
            Form::Does(event) => {
                self.reads.deeds |=
                    !matches!(event.subject.role, Role::Equal(Expr { form: Form::Me, .. }));
                let event = self.event(event);
                search(expr, move |thought, found| thought.each_deed(&event, found))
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
        };
        stages.push(stage);
    }
}

fn test(test: impl Fn(&mut Thought<'_>) -> bool + Send + Sync + 'static) -> Stage {
    Stage::Test(Box::new(test))
}

/// A search that binds nothing holds once, however many things it finds.
fn search(
    expr: &Expr,
    search: impl Fn(&mut Thought<'_>, Found<'_>) -> bool + Send + Sync + 'static,
) -> Stage {
    if expr.binds() {
        Stage::Search(Box::new(search))
    } else {
        test(move |thought| search(thought, &mut |_| true))
    }
}

/// Gives one side of a comparison.
trait Side: Fn(&mut Thought<'_>) -> Value + Send + Sync + 'static {}
impl<F: Fn(&mut Thought<'_>) -> Value + Send + Sync + 'static> Side for F {}

fn compare(comparison: Comparison, left: impl Side, right: Code) -> Stage {
    fn by(
        left: impl Side,
        right: Code,
        holds: impl Fn(Value, Value) -> bool + Send + Sync + 'static,
    ) -> Stage {
        match right {
            Code::Fixed(right) => test(move |thought| holds(left(thought), right)),
            right => test(move |thought| holds(left(thought), right.get(thought))),
        }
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

impl Thought<'_> {
    /// Goes on with one candidate. Its rank among the others orders a rule's bindings.
    #[inline(always)]
    fn offer(&mut self, rank: u64, found: &mut (impl FnMut(&mut Self) -> bool + ?Sized)) -> bool {
        self.budget -= 1;
        if !self.desk.agendas.is_ranking {
            return self.budget >= 0 && found(self);
        }
        self.desk.agendas.ranks.push(rank);
        let stopped = self.budget >= 0 && found(self);
        self.desk.agendas.ranks.pop();
        stopped
    }

    #[inline(always)]
    fn offer_entity(
        &mut self,
        id: Id,
        pattern: &Pattern,
        found: &mut (impl FnMut(&mut Self) -> bool + ?Sized),
    ) -> bool {
        pattern.accepts(self, id.into()) && self.offer(id.serial().into(), found)
    }

    #[inline]
    fn each_seen(
        &mut self,
        pattern: &Pattern,
        mut found: impl FnMut(&mut Thought<'_>, Id) -> bool,
    ) -> bool {
        self.look();
        let positions = match pattern.key(self) {
            Value::BLANK => 0..self.desk.seen.len(),
            key => key
                .entity()
                .and_then(|id| self.desk.seen.binary_search(&id).ok())
                .map_or(0..0, |at| at..at + 1),
        };
        positions.into_iter().any(|position| {
            let id = self.desk.seen[position];
            self.offer_entity(id, pattern, &mut |thought| found(thought, id))
        })
    }

    fn each_known(&mut self, pattern: &Pattern, areas: bool, found: Found<'_>) -> bool {
        let key = pattern.key(self);
        if key != Value::BLANK {
            let known = key.entity().filter(|&id| {
                self.world.is_area(id) || self.model(id).is_some_and(|model| model.known)
            });
            return known.is_some_and(|id| self.offer_entity(id, pattern, found));
        }
        let areas = if areas { self.world.occupants.len() as Index } else { 0 };
        (0..areas).any(|area| self.offer_entity(Id::declared(area), pattern, found))
            || (0..self.me.models.len()).any(|position| {
                let model = &self.me.models[position];
                model.known && self.offer_entity(model.id, pattern, found)
            })
    }

    /// Calls `found` with the row of each fact that matches.
    pub(super) fn each_fact(
        &mut self,
        fact: Index,
        patterns: &[Pattern],
        mut found: impl FnMut(&mut Thought<'_>, usize) -> bool,
    ) -> bool {
        let Some(relation) =
            self.me.facts.find(fact).filter(|&relation| self.me.facts.rows(relation).len() > 0)
        else {
            return false;
        };
        if let [only] = patterns
            && only.is_open(self)
        {
            return (0..self.me.facts.rows(relation).extent()).any(|row| {
                let rows = self.me.facts.rows(relation);
                let Some(&[value]) = rows.get(row) else { return false };
                let age = if self.desk.agendas.is_ranking { rows.age(row) } else { 0 };
                only.accepts(self, value) && self.offer(age, &mut |thought| found(thought, row))
            });
        }
        let keys: SmallVec<[Value; 4]> = patterns.iter().map(|pattern| pattern.key(self)).collect();
        let keys = if keys.iter().all(|&key| key == Value::BLANK) { &[] } else { &keys[..] };
        let mut cursor = self.me.facts.rows(relation).search(keys);
        while let Some(row) = self
            .me
            .facts
            .rows(relation)
            .next(&mut cursor, keys, &mut self.budget)
            .filter(|_| self.budget >= 0)
        {
            let matches = patterns.iter().enumerate().all(|(column, pattern)| {
                let value = self
                    .me
                    .facts
                    .rows(relation)
                    .get(row)
                    .map_or(Value::NONE, |values| values[column]);
                pattern.accepts(self, value)
            });
            if matches
                && self.offer(self.me.facts.rows(relation).age(row), &mut |thought| {
                    found(thought, row)
                })
            {
                return true;
            }
        }
        false
    }

    /// One's own running directives; or another's, and what it has done since one's last cycle.
    fn each_deed(&mut self, event: &EventPattern, found: Found<'_>) -> bool {
        let (world, action) = (self.world, event.topic);
        let objects = self.program.actions[action as usize].objects.len();
        let mut try_all =
            |thought: &mut Thought<'_>, subject: Id, deeds: &[SmallVec<[Value; 2]>]| {
                (0..).zip(deeds).any(|(rank, arguments)| {
                    let deed = Occurrence { subject: subject.into(), arguments, objects };
                    event.arguments_match(thought, deed) && thought.offer(rank, found)
                })
            };
        if event.subject.key(self) == self.id.into() {
            let running = self.me.running.iter().filter(|running| running.action == action);
            let deeds: SmallVec<[_; 2]> =
                running.map(|running| running.arguments.clone()).collect();
            return event.subject.accepts(self, self.id.into()) && try_all(self, self.id, &deeds);
        }
        self.each_seen(&event.subject, |thought, id| {
            let other = &world.entities[id.slot()];
            let from = if thought.in_cycle { thought.me.perceived } else { u64::MAX };
            let done =
                world.log.chain(other.last_event, from).filter(|(_, done)| done.topic == action);
            let mut deeds: SmallVec<[_; 2]> =
                done.map(|(_, done)| done.arguments.clone()).collect();
            deeds.reverse();
            deeds.extend(
                other.doing.iter().filter(|doing| doing.0 == action).map(|doing| doing.1.clone()),
            );
            try_all(thought, id, &deeds)
        })
    }
}
