//! Turns actions into operators, and tries a plan out.

use pathema_grammar::limits;
use pathema_grammar::play::{
    Action, Assign, Class, Constant, Effect, Expr, Form, Index, Outcome, Place, Sort, Trait,
};
use pathema_grammar::stand_in::Journey;

use super::conditions::{Found, operands};
use super::model::Model;
use super::terms::{FALSE, NONE, T, TRUE};
use crate::eval::compile::action::{AREA, GONE, HOLDER};
use crate::eval::{self, Achieve};
use crate::state::{Deed, Id, Op, Operator, Task, Value, Values};

/// How one action is grounded.
struct Grounding<'g> {
    action: Index,
    /// For each object, what it could be, and the operands of `requires` that can be tried once it is known.
    objects: Vec<(Vec<Value>, Vec<&'g Expr>)>,
    barred: &'g [Deed],
}

impl<'m, 'c> Model<'m, 'c> {
    /// The problem, unless it is too large.
    pub fn task(mut self, achieve: &Achieve, barred: &[Deed]) -> Option<Task> {
        let goals = operands(&achieve.wanted).iter().map(|it| self.term(it)).collect();
        let mut operators = Vec::new();
        for &action in &achieve.actions {
            let checked = &self.cx.compiled.play.actions[action as usize];
            let candidates =
                checked.objects.iter().map(|it| (self.candidates(it.1, achieve), Vec::new()));
            let mut objects = Vec::from_iter(candidates);
            let tests = checked.requires.iter().flat_map(|it| {
                if let Form::All(parts) = &it.form { parts } else { std::slice::from_ref(it) }
            });
            for test in tests.take_while(|it| !it.binds()) {
                let reads = |it: &(Index, Class)| {
                    test.holds_any(&|form| matches!(form, Form::Variable(read) if *read == it.0))
                };
                let has_option = checked.options.iter().any(|it| reads(&(it.variable, Class::Any)));
                if let Some(last) = checked.objects.iter().rposition(reads).filter(|_| !has_option)
                {
                    objects[last].1.push(test);
                }
            }
            self.ground(&Grounding { action, objects, barred }, &mut Values::new(), &mut operators);
        }
        (self.work >= 0).then_some(Task {
            terms: self.terms.all,
            start: self.start,
            operators,
            goals,
        })
    }

    /// What an object of a class could be. Numbers and texts are those that the problem names.
    fn candidates(&self, class: Class, achieve: &Achieve) -> Vec<Value> {
        let has_areas = match class {
            Class::Kind(kind) => self.cx.compiled.has_areas_of(kind),
            _ => true,
        };
        let known = if has_areas { self.known_and_areas() } else { self.known.clone() };
        let mut all = Vec::from_iter(known.into_iter().map(Value::from));
        if !matches!(class, Class::Kind(_)) {
            let actions =
                achieve.actions.iter().map(|&it| &self.cx.compiled.play.actions[it as usize]);
            for expr in actions.filter_map(|it| it.requires.as_ref()).chain([&achieve.wanted]) {
                expr.walk(&mut |part| match part.form {
                    Form::Constant(it @ (Constant::Number(_) | Constant::Text(_))) => {
                        all.push(Value::of(it))
                    }
                    Form::Believes(fact, _) => {
                        let facts = &self.cx.me.facts;
                        all.extend(
                            facts
                                .find(fact)
                                .into_iter()
                                .flat_map(|it| facts.rows(it).iter())
                                .flatten(),
                        );
                    }
                    _ => {}
                });
            }
            all.extend(&self.start);
            all.sort_unstable();
            all.dedup();
        }
        all.retain(|&it| it != Value::NONE && self.cx.is_of(it, class));
        all
    }

    /// Adds the operators that begin with some objects.
    fn ground(&mut self, how: &Grounding<'_>, chosen: &mut Values, operators: &mut Vec<Operator>) {
        let compiled = &self.cx.compiled.actions[how.action as usize];
        let Some((candidates, tests)) = how.objects.get(chosen.len()) else {
            let deed = (how.action, chosen.clone());
            if !how.barred.contains(&deed) {
                self.perform(&deed, &mut |it, requires| {
                    let takes =
                        eval::Action::time(compiled.takes.as_ref().map(|takes| takes.float(it.cx)));
                    let changes = it.changes.clone().into_iter();
                    let effects =
                        Vec::from_iter(changes.map(|(key, term)| (it.variable(key), term)));
                    let cost = (takes / 100).min(1_000_000) as u32;
                    operators.push(Operator { deed: deed.clone(), cost, requires, effects });
                    if operators.len() > limits::CALLS {
                        it.work = -1;
                    }
                });
                self.changes.clear();
            }
            return;
        };
        for &object in candidates {
            chosen.push(object);
            self.cx.rebind(&compiled.parameters, chosen);
            self.work -= 1;
            let mut may_hold = |test: &&Expr| {
                let term = self.term(test);
                self.terms.truth(term) != Some(false)
            };
            if tests.iter().all(&mut may_hold) && self.work >= 0 {
                self.ground(how, chosen, operators);
            }
            chosen.pop();
        }
    }

    /// What the first of some steps would change, if all could be done and any condition would then hold.
    pub fn try_out(
        mut self,
        steps: &[Deed],
        wanted: Option<&Expr>,
    ) -> Option<Vec<(Id, Index, Value)>> {
        let mut first = None;
        for step in steps {
            let mut after = None;
            self.perform(step, &mut |it, requires| {
                after = after.take().or((requires == TRUE).then(|| it.changes.clone()));
            });
            self.changes = after?;
            let changes = self
                .changes
                .iter()
                .filter_map(|(key, &it)| Some((key.0, key.1, self.terms.value(it)?)));
            first.get_or_insert_with(|| Vec::from_iter(changes));
        }
        let holds = wanted.map_or(TRUE, |it| self.term(it));
        first.filter(|_| self.terms.truth(holds) == Some(true))
    }

    /// Goes through the ways in which an action can be done, each with what it requires, and with its outcomes among
    /// the changes. As in the story, the actor moves before `requires` is asked.
    fn perform(&mut self, (action, objects): &Deed, found: Found<'_, 'm, 'c>) {
        let (compiled, me) = (self.cx.compiled, self.cx.id);
        let Action { goes_to, requires, outcomes, .. } = &compiled.play.actions[*action as usize];
        let eval::Action { parameters, options, performs_at, .. } =
            &compiled.actions[*action as usize];
        self.cx.rebind(parameters, objects);
        for (&variable, (_, default)) in parameters[objects.len()..].iter().zip(options) {
            self.cx.scratch.variables[variable as usize] = default.get(self.cx);
        }
        let gone = Vec::from_iter(
            objects.iter().filter_map(|it| it.entity()).map(|id| self.read(id, GONE)),
        );
        let mut is_barred = self.terms.join(Op::Any, &gone);
        let performs_at = performs_at.map(|at| {
            self.terms.constant(
                at.map_or_else(Value::from, |it| objects.get(it).copied().unwrap_or_default()),
            )
        });
        if let Some(journey) =
            Journey::of(goes_to.as_ref().map(|it| self.term(it)), performs_at, compiled.terrain)
        {
            let (here, there) = (self.area(me), self.of_entity(journey.target, Self::area));
            let has_route = if journey.needs_path || compiled.play.locked.is_some() {
                self.route(here, there)
            } else {
                TRUE
            };
            let parts = [is_barred, self.terms.is(there, Value::NONE), self.terms.not(has_route)];
            is_barred = self.terms.join(Op::Any, &parts);
            self.changes.insert((me, AREA), there);
        }
        let is_possible = self.terms.not(is_barred);
        let before = self.changes.clone();
        self.first_binding(requires.as_ref(), is_possible, &mut |it, holds| {
            it.bring_about(outcomes, TRUE);
            found(it, holds);
            it.changes.clone_from(&before);
        });
    }

    /// Goes through a condition's bindings, each with the condition on which it is the first. Gives the condition on
    /// which there is any.
    fn first_binding(&mut self, condition: Option<&Expr>, given: T, found: Found<'_, 'm, 'c>) -> T {
        // All are found before any has its outcomes.
        let (mut bindings, mut any) = (Vec::new(), FALSE);
        let variables = eval::compile::pattern::bound_by(None, condition);
        match condition {
            Some(condition) => self.search(condition, TRUE, &mut |it, holds| {
                bindings.push((it.cx.binding(&variables), holds))
            }),
            None => bindings.push((Values::new(), TRUE)),
        }
        for (binding, holds) in bindings {
            let parts = [given, holds, self.terms.not(any)];
            let is_first = self.terms.join(Op::All, &parts);
            any = self.terms.or(any, holds);
            if is_first != FALSE {
                self.cx.rebind(&variables, &binding);
                found(self, is_first);
            }
        }
        any
    }

    fn bring_about(&mut self, outcomes: &[Outcome], given: T) {
        for outcome in outcomes {
            match outcome {
                Outcome::Set(Effect::Set(Place::Attribute(whose, name), assign, value)) => {
                    let (whose, value) = (self.term(whose), self.term(value));
                    self.set(whose, *name, given, |it, id, old| {
                        let new = match assign {
                            Assign::Set => value,
                            Assign::Add => it.terms.apply(Op::Add, old, value),
                            Assign::Subtract => it.terms.apply(Op::Subtract, old, value),
                        };
                        it.in_range(id, *name, new)
                    });
                }
                Outcome::Put(what, place) => {
                    let (what, place, world, me) =
                        (self.term(what), self.term(place), self.cx.world, self.cx.id);
                    let holder = self.of_entity(place, |it, id| {
                        if world.is_area(id) { NONE } else { it.terms.constant(id.into()) }
                    });
                    // Nothing goes into itself, or into what it holds.
                    let outer = self.of_entity(holder, |it, id| it.read(id, HOLDER));
                    let loops = [holder, outer].map(|it| {
                        if self.nests && it != NONE {
                            self.terms.apply(Op::Equal, it, what)
                        } else {
                            FALSE
                        }
                    });
                    let is_loop = self.terms.join(Op::Any, &loops);
                    let is_possible = self.terms.not(is_loop);
                    let given = self.terms.and(given, is_possible);
                    if self.terms.value(holder) != Some(me.into()) {
                        let area = self.of_entity(place, Self::area);
                        for id in if self.nests { self.known.clone() } else { Vec::new() } {
                            let holder = self.read(id, HOLDER);
                            if holder != NONE {
                                let (is_inside, it) = (
                                    self.terms.apply(Op::Equal, holder, what),
                                    self.terms.constant(id.into()),
                                );
                                let given = self.terms.and(given, is_inside);
                                self.set(it, AREA, given, |_, _, _| area);
                            }
                        }
                        self.set(what, AREA, given, |_, _, _| area);
                    }
                    self.set(what, HOLDER, given, |_, _, _| holder);
                }
                Outcome::Remove(what) => {
                    let what = self.term(what);
                    self.set(what, GONE, given, |_, _, _| TRUE);
                }
                Outcome::If(condition, then, otherwise) => {
                    let any = self.first_binding(Some(condition), given, &mut |it, holds| {
                        it.bring_about(then, holds)
                    });
                    let none = self.terms.not(any);
                    let given = self.terms.and(given, none);
                    self.bring_about(otherwise, given);
                }
                Outcome::Spawn(Some(variable), ..) => {
                    self.cx.scratch.variables[*variable as usize] = Value::NONE
                }
                Outcome::Spawn(..) | Outcome::Set(_) => {}
            }
        }
    }

    /// Changes an attribute of whichever entity a term is, if something holds.
    fn set(&mut self, whose: T, name: Index, given: T, mut new: impl FnMut(&mut Self, Id, T) -> T) {
        for (id, is_it) in self.entities(whose) {
            let happens = self.terms.and(given, is_it);
            if happens != FALSE && self.has(id, name) {
                let old = self.read(id, name);
                let new = new(self, id, old);
                self.changes.insert((id, name), self.terms.choose(happens, new, old));
            }
        }
    }

    fn in_range(&mut self, id: Id, name: Index, value: T) -> T {
        let range = self.traits(id).find_map(|it| match it {
            Trait::Attribute(it) if it.name == name => match (&it.range, &it.sort) {
                (None, Sort::Need(_)) => Some([Some(0.0), Some(1.0)]),
                (range, _) => Some(range.as_ref()?.each_ref().map(Expr::number)),
            },
            _ => None,
        });
        let ends = range.into_iter().flatten().zip([Op::Max, Op::Min]).filter(|_| value != NONE);
        ends.fold(value, |value, (end, op)| {
            let end = self.terms.constant(end.map_or(Value::NONE, Value::number));
            self.terms.apply(op, value, end)
        })
    }
}
