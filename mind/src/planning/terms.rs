//! Builds terms, with no two alike and with whatever is constant worked out, and evaluates them.

use std::collections::BTreeSet;

use pathema_grammar::play::Operator;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::eval::compile::expression::modulo;
use crate::state::{Op, TOLERANCE, Term, Value};

/// A term, by its position.
pub(super) type T = u32;

pub(super) const FALSE: T = 0;
pub(super) const TRUE: T = 1;
pub(super) const NONE: T = 2;

pub(super) struct Terms {
    pub all: Vec<Term>,
    known: FxHashMap<Term, T>,
}

/// The result of an operation on two values.
#[inline]
pub(super) fn binary(op: Op, left: Value, right: Value) -> Value {
    let (one, other) = (left.float(), right.float());
    Value::number(match op {
        Op::Equal => return Value::truth(left.equals(right)),
        Op::Less => return Value::truth(other - one > TOLERANCE),
        Op::AtMost => return Value::truth(other - one >= -TOLERANCE),
        Op::Add => one + other,
        Op::Subtract => one - other,
        Op::Multiply => one * other,
        Op::Divide => Operator::Divide.apply(one, other),
        Op::Min => one.min(other),
        Op::Max => one.max(other),
        Op::Mod => modulo(one, other),
        Op::Constant | Op::Variable | Op::Not | Op::All | Op::Any | Op::If => f64::NAN,
    })
}

/// The terms that some depend on, with themselves, in order.
pub(super) fn needed_by(terms: &[Term], mut open: Vec<T>) -> Box<[T]> {
    let mut found = BTreeSet::new();
    while let Some(next) = open.pop() {
        let Term { op, parts, .. } = &terms[next as usize];
        if found.insert(next) && *op != Op::Variable {
            open.extend(parts);
        }
    }
    found.into_iter().collect()
}

/// Leaves in `values` what some terms come to in a state. Each comes after its parts.
pub(super) fn evaluate(terms: &[Term], which: &[T], state: &[Value], values: &mut [Value]) {
    for &term in which {
        let Term { op, parts, value } = &terms[term as usize];
        let part = |at: usize| values[parts[at] as usize];
        values[term as usize] = match op {
            Op::Constant => *value,
            Op::Variable => state[parts[0] as usize],
            Op::Not => Value::truth(!part(0).holds()),
            Op::All => Value::truth(parts.iter().all(|&it| values[it as usize].holds())),
            Op::Any => Value::truth(parts.iter().any(|&it| values[it as usize].holds())),
            Op::If => part(if part(0).holds() { 1 } else { 2 }),
            _ => binary(*op, part(0), part(1)),
        };
    }
}

impl Terms {
    pub fn new() -> Self {
        let mut terms = Self { all: Vec::new(), known: FxHashMap::default() };
        for value in [Value::FALSE, Value::TRUE, Value::NONE] {
            terms.constant(value);
        }
        terms
    }

    fn add(&mut self, op: Op, parts: &[T], value: Value) -> T {
        *self.known.entry(Term { op, parts: parts.into(), value }).or_insert_with_key(|term| {
            self.all.push(term.clone());
            self.all.len() as T - 1
        })
    }

    pub fn constant(&mut self, value: Value) -> T {
        self.add(Op::Constant, &[], value)
    }

    pub fn variable(&mut self, number: usize) -> T {
        self.add(Op::Variable, &[number as u32], Value::NONE)
    }

    /// Its value, if it is a constant.
    pub fn value(&self, term: T) -> Option<Value> {
        Some(&self.all[term as usize]).filter(|it| it.op == Op::Constant).map(|it| it.value)
    }

    /// Whether it is sure to hold, or sure not to.
    pub fn truth(&self, term: T) -> Option<bool> {
        self.value(term).map(Value::holds)
    }

    pub fn not(&mut self, term: T) -> T {
        self.truth(term).map_or_else(|| self.add(Op::Not, &[term], Value::NONE), |it| T::from(!it))
    }

    /// `All` or `Any` of some terms.
    pub fn join(&mut self, op: Op, terms: &[T]) -> T {
        let mut parts = SmallVec::<[T; 8]>::new();
        for &term in terms {
            match self.truth(term) {
                Some(truth) if truth == (op == Op::Any) => return T::from(truth),
                Some(_) => {}
                None if self.all[term as usize].op == op
                    && self.all[term as usize].parts.len() < 16 =>
                {
                    parts.extend_from_slice(&self.all[term as usize].parts)
                }
                None => parts.push(term),
            }
        }
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => T::from(op == Op::All),
            [only]
                if matches!(
                    self.all[only as usize].op,
                    Op::Equal | Op::Not | Op::All | Op::Any
                ) =>
            {
                only
            }
            _ => self.add(op, &parts, Value::NONE),
        }
    }

    pub fn and(&mut self, one: T, other: T) -> T {
        self.join(Op::All, &[one, other])
    }

    pub fn or(&mut self, one: T, other: T) -> T {
        self.join(Op::Any, &[one, other])
    }

    pub fn choose(&mut self, test: T, then: T, otherwise: T) -> T {
        match self.truth(test) {
            Some(false) => otherwise,
            None if then != otherwise => self.add(Op::If, &[test, then, otherwise], Value::NONE),
            _ => then,
        }
    }

    pub fn apply(&mut self, op: Op, left: T, right: T) -> T {
        match self.value(left).zip(self.value(right)) {
            Some((left, right)) => self.constant(binary(op, left, right)),
            None if op == Op::Equal && left == right => TRUE,
            None => self.add(op, &[left, right], Value::NONE),
        }
    }

    pub fn is(&mut self, term: T, value: Value) -> T {
        let value = self.constant(value);
        self.apply(Op::Equal, term, value)
    }
}
