//! Turns expressions into terms. A search is written out, with a term for each of its bindings.

use pathema_grammar::play::{
    self, Aggregate, Comparison, Expr, Form, Function, Index, Pattern, Role, Trait,
};

use super::model::Model;
use super::terms::{NONE, T, TRUE};
use crate::eval::Slot;
use crate::eval::compile::action::{GONE, HOLDER};
use crate::state::{Op, Value, Values, few};

/// Is called with each binding in turn, and the condition on which that holds.
pub(super) type Found<'f, 'm, 'c> = &'f mut dyn FnMut(&mut Model<'m, 'c>, T);

/// The operands of an `and`, unless they share variables.
pub(super) fn operands(condition: &Expr) -> &[Expr] {
    match &condition.form {
        Form::All(parts) if !condition.binds() => parts,
        _ => std::slice::from_ref(condition),
    }
}

impl<'m, 'c> Model<'m, 'c> {
    pub fn term(&mut self, expr: &Expr) -> T {
        self.work -= 1;
        match &expr.form {
            _ if self.work < 0 => NONE,
            Form::Constant(constant) => self.terms.constant(Value::of(*constant)),
            Form::Me => self.terms.constant(self.cx.id.into()),
            Form::Variable(it) => self.terms.constant(self.cx.scratch.variables[*it as usize]),
            Form::Own(name, otherwise) => match (self.cx.persona.slots.get(*name), otherwise) {
                (Slot::Feature(_), _) => self.feature(*name, Value::NONE),
                (Slot::Absent, Some(otherwise)) => self.term(otherwise),
                _ => self.read(self.cx.id, *name),
            },
            Form::Feature(name, argument) => match self.term(argument) {
                argument if let Some(value) = self.terms.value(argument) => {
                    self.feature(*name, value)
                }
                argument => self.of_entity(argument, |it, id| it.feature(*name, id.into())),
            },
            Form::Attribute(whose, name) => {
                let whose = self.term(whose);
                self.of_entity(whose, |it, id| it.read(id, *name))
            }
            Form::Apply(function, arguments) => self.function(expr, *function, arguments),
            Form::Arithmetic(first, rest) => {
                rest.iter().fold(self.term(first), |left, (operator, right)| {
                    let op = match operator {
                        play::Operator::Add => Op::Add,
                        play::Operator::Subtract => Op::Subtract,
                        play::Operator::Multiply => Op::Multiply,
                        play::Operator::Divide => Op::Divide,
                    };
                    let right = self.term(right);
                    self.terms.apply(op, left, right)
                })
            }
            Form::If(parts) => {
                let mut branches = Vec::new();
                self.search(&parts[0], TRUE, &mut |it, holds| {
                    branches.push((holds, it.term(&parts[1])))
                });
                let otherwise = self.term(&parts[2]);
                branches
                    .into_iter()
                    .rfold(otherwise, |rest, (holds, then)| self.terms.choose(holds, then, rest))
            }
            Form::Aggregate(aggregate, parts, variables) => {
                self.aggregate(*aggregate, parts, variables)
            }
            Form::Not(inner) => {
                let inner = self.term(inner);
                self.terms.not(inner)
            }
            Form::Compare(comparison, parts) => {
                let [left, right] = parts.each_ref().map(|part| self.term(part));
                let term = match comparison {
                    Comparison::Equal | Comparison::Unequal => {
                        self.terms.apply(Op::Equal, left, right)
                    }
                    Comparison::Less => self.terms.apply(Op::Less, left, right),
                    Comparison::AtMost => self.terms.apply(Op::AtMost, left, right),
                    Comparison::Greater => self.terms.apply(Op::Less, right, left),
                    Comparison::AtLeast => self.terms.apply(Op::AtMost, right, left),
                };
                if *comparison == Comparison::Unequal { self.terms.not(term) } else { term }
            }
            Form::Is(value, class @ play::Class::Kind(_)) => {
                let value = self.term(value);
                let each = self
                    .entities(value)
                    .into_iter()
                    .filter(|it| self.cx.is_of(it.0.into(), *class));
                let each = Vec::from_iter(each.map(|it| it.1));
                self.terms.join(Op::Any, &each)
            }
            Form::All(_) | Form::Any(_) | Form::Sees(_) | Form::Knows(..) | Form::Believes(..) => {
                let mut ways = Vec::new();
                self.search(expr, TRUE, &mut |_, holds| ways.push(holds));
                self.terms.join(Op::Any, &ways)
            }
            _ => self.as_it_is(expr),
        }
    }

    /// The traits of an entity.
    pub fn traits(&self, id: crate::state::Id) -> impl Iterator<Item = &'c Trait> + use<'c> {
        let play = &self.cx.compiled.play;
        let persona = &play.personas[self.cx.world.entities[id.slot()].persona as usize];
        persona.traits.iter().map(|&it| &play.traits[it as usize])
    }

    fn feature(&mut self, name: Index, argument: Value) -> T {
        let found =
            self.traits(self.cx.id).find(|it| matches!(it, Trait::Feature(it, ..) if *it == name));
        let Some(Trait::Feature(_, parameter, value)) = found else { return NONE };
        parameter.iter().for_each(|&it| self.cx.scratch.variables[it as usize] = argument);
        crate::eval::stack::to_think(|| self.term(value))
    }

    fn function(&mut self, expr: &Expr, function: Function, arguments: &[Expr]) -> T {
        use Function::{Abs, Area, Clamp, Floor, Holder, Max, Min, Mod};
        if !matches!(function, Abs | Area | Clamp | Floor | Holder | Max | Min | Mod) {
            return self.as_it_is(expr);
        }
        let given = Vec::from_iter(arguments.iter().map(|it| self.term(it)));
        let [zero, one] = [0.0, 1.0].map(|it| self.terms.constant(Value::number(it)));
        let (first, terms) = (given[0], &mut self.terms);
        let (op, other) = match function {
            Area => return self.of_entity(first, Self::area),
            Holder => return self.of_entity(first, |it, id| it.read(id, HOLDER)),
            Clamp => {
                let raised = terms.apply(Op::Max, first, given[1]);
                return terms.apply(Op::Min, raised, given[2]);
            }
            Abs => (Op::Max, terms.apply(Op::Subtract, zero, first)),
            Floor => (Op::Subtract, terms.apply(Op::Mod, first, one)),
            Mod => (Op::Mod, given[1]),
            _ => {
                let op = if function == Min { Op::Min } else { Op::Max };
                (op, given[2..].iter().fold(given[1], |all, &it| terms.apply(op, all, it)))
            }
        };
        terms.apply(op, first, other)
    }

    fn aggregate(
        &mut self,
        aggregate: Aggregate,
        [value, over]: &[Expr; 2],
        variables: &[play::Variable],
    ) -> T {
        let mut each = std::collections::BTreeMap::<Values, (T, T)>::new();
        self.search(over, TRUE, &mut |it, holds| {
            let value = it.term(value);
            let known = each.entry(it.cx.binding(variables)).or_insert((holds, value));
            known.0 = it.terms.or(known.0, holds);
        });
        let (op, neutral) = match aggregate {
            Aggregate::Sum => (Op::Add, self.terms.constant(Value::number(0.0))),
            Aggregate::Lowest => (Op::Min, NONE),
            Aggregate::Highest => (Op::Max, NONE),
        };
        each.into_values().fold(neutral, |all, (holds, value)| {
            let value =
                self.terms.choose(holds, if value == NONE { neutral } else { value }, neutral);
            self.terms.apply(op, all, value)
        })
    }

    /// Goes through the bindings of a condition, in order, given that something else holds.
    pub fn search(&mut self, expr: &Expr, given: T, found: Found<'_, 'm, 'c>) {
        if self.terms.truth(given) == Some(false) || self.work < 0 {
            return;
        }
        match &expr.form {
            Form::All(parts) => self.search_all(parts, given, found),
            Form::Any(parts) if expr.binds() => {
                parts.iter().for_each(|part| self.search(part, given, found))
            }
            Form::Any(parts) => {
                let parts = Vec::from_iter(parts.iter().map(|part| self.term(part)));
                let any = self.terms.join(Op::Any, &parts);
                self.offer(given, any, found);
            }
            Form::Sees(pattern) | Form::Knows(pattern, _) => {
                let (me, is_sight) = (self.cx.id, matches!(expr.form, Form::Sees(_)));
                let has_areas = matches!(expr.form, Form::Knows(_, true))
                    || (!is_sight && pattern.expr().is_some());
                let named =
                    pattern.expr().map(|it| self.term(it)).and_then(|it| self.terms.value(it));
                let mut known = if has_areas { self.known_and_areas() } else { self.known.clone() };
                known.retain(|&id| id != me && named.is_none_or(|it| it == id.into()));
                for id in known {
                    let (fits, is_gone) = (self.fits(pattern, id.into()), self.read(id, GONE));
                    let [there, here] =
                        [id, me].map(|it| if is_sight { self.area(it) } else { NONE });
                    let parts =
                        [fits, self.terms.not(is_gone), self.terms.apply(Op::Equal, there, here)];
                    let holds = self.terms.join(Op::All, &parts);
                    self.offer(given, holds, found);
                }
            }
            Form::Believes(fact, patterns) => {
                let is_open = patterns.iter().any(|it| matches!(it.role, Role::Bind(_)));
                let keys = few(patterns.iter().map(|it| {
                    let is_plain =
                        |it: &&Expr| !is_open || matches!(it.form, Form::Constant(_) | Form::Me);
                    let key = it.expr().filter(is_plain).map(|it| self.term(it));
                    key.and_then(|it| self.terms.value(it)).unwrap_or(Value::BLANK)
                }));
                for (_, row) in self.cx.rows(*fact, &keys) {
                    let parts = Vec::from_iter(
                        patterns.iter().zip(row).map(|(pattern, value)| self.fits(pattern, value)),
                    );
                    let holds = self.terms.join(Op::All, &parts);
                    self.offer(given, holds, found);
                }
            }
            _ => {
                let holds = self.term(expr);
                self.offer(given, holds, found);
            }
        }
    }

    fn search_all(&mut self, parts: &[Expr], mut given: T, found: Found<'_, 'm, 'c>) {
        for (position, part) in parts.iter().enumerate() {
            if part.binds() {
                return self.search(part, given, &mut |it, holds| {
                    it.search_all(&parts[position + 1..], holds, found)
                });
            }
            let holds = self.term(part);
            given = self.terms.and(given, holds);
            if self.terms.truth(given) == Some(false) {
                return;
            }
        }
        found(self, given);
    }

    fn offer(&mut self, given: T, holds: T, found: Found<'_, 'm, 'c>) {
        let both = self.terms.and(given, holds);
        if self.terms.truth(both) != Some(false) {
            found(self, both);
        }
    }

    /// The condition on which a value matches a pattern, whose variable is left bound.
    fn fits(&mut self, pattern: &Pattern, value: Value) -> T {
        self.work -= 1;
        match &pattern.role {
            _ if !self.cx.is_of(value, pattern.class) => T::from(false),
            Role::Free => TRUE,
            Role::Bind(variable) => {
                self.cx.scratch.variables[*variable as usize] = value;
                TRUE
            }
            Role::Equal(expr) => {
                let wanted = self.term(expr);
                self.terms.is(wanted, value)
            }
        }
    }
}
