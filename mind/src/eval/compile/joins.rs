//! Chooses the order in which the operands of a rule's condition are tried.
//!
//! The order never changes a result, since each binding carries its *ranks*: for each search as it is
//! written, the place of the candidate that led to it. Bindings fire in the order of those.

use std::ops::Range;
use std::sync::OnceLock;

use pathema_grammar::play::{Expr, Form, Index, Operator, Pattern, Play, Role, Variable};
use rustc_hash::FxHashMap;

use super::pattern::bound_by;
use crate::eval::{Compiler, Condition};
use crate::state::Columns;

/// With more operands than this, choosing could take longer than it saves.
const MOST_OPERANDS: usize = 64;
/// How many times cheaper a search must look, to be taken out of its written turn.
const MARGIN: f64 = 3.0;

/// The operands of a rule's condition that depend on its variables.
pub(crate) struct Joins {
    operands: Vec<Operand>,
    may_reorder: bool,
    /// How many ranks a binding has.
    pub ranks: usize,
    /// [`Self::UNPINNED`], [`Self::PINNED`], and then the rest.
    pub pinnings: Vec<Pinning>,
    /// The rule's.
    variables: Vec<Variable>,
}

struct Operand {
    expr: Expr,
    /// The variables that it can bind, and those that must be bound before it.
    gives: Vec<Variable>,
    needs: Vec<Variable>,
    /// Whether it must wait for all that are written before it, since they may spare it a warning.
    keeps_its_turn: bool,
}

/// Some variables whose values are given before a search begins.
pub(crate) struct Pinning {
    pub variables: Vec<Variable>,
    /// The place of each in a binding.
    pub places: Vec<usize>,
    /// Whether the facts could make one order better than another.
    pub has_choice: bool,
    /// Each is compiled when it is first chosen.
    plans: OnceLock<Box<Plan>>,
}

/// The operands in one order.
#[derive(Default)]
pub(crate) struct Plan {
    pub condition: Condition,
    /// Bindings are found in the order of their first so many ranks.
    pub sorted_ranks: usize,
    order: Vec<usize>,
    next: OnceLock<Box<Plan>>,
}

/// What the compiler must know of the plan that it is compiling.
#[derive(Default)]
pub(crate) struct Planned {
    /// The variables that have values already, even where they are written as being bound.
    pub bound: Vec<Variable>,
    /// Those that the next fact is to bind, even where they are written as being read.
    pub unbound: Vec<Variable>,
    /// The ranks that each search fills in, by its address.
    pub ranks: FxHashMap<usize, Range<usize>>,
}

impl Joins {
    /// The pinning of no variable.
    pub const UNPINNED: usize = 0;
    /// That of them all.
    pub const PINNED: usize = 1;

    pub fn new(operands: &[&Expr], variables: &[Variable], is_pure: bool) -> Self {
        let mut ranks = FxHashMap::default();
        let mut joins = Self {
            ranks: operands.iter().fold(0, |next, it| number_searches(it, next, &mut ranks)),
            operands: operands.iter().map(|it| Operand::new(it, variables)).collect(),
            may_reorder: is_pure && operands.len() <= MOST_OPERANDS,
            pinnings: Vec::new(),
            variables: variables.into(),
        };
        joins.add_pinning(Vec::new());
        joins.add_pinning(variables.into());
        joins
    }

    /// The number of the pinning of some variables.
    pub(super) fn pinning(&mut self, variables: Vec<Variable>) -> usize {
        let found = self.pinnings.iter().position(|it| it.variables == variables);
        found.unwrap_or_else(|| self.add_pinning(variables))
    }

    fn add_pinning(&mut self, variables: Vec<Variable>) -> usize {
        let place = |variable| self.variables.iter().position(|it| it == variable);
        let mut open = self.operands.iter().filter(|it| !within(&it.gives, &variables));
        let has_choice = self.may_reorder && open.nth(1).is_some();
        let places = variables.iter().filter_map(place).collect();
        self.pinnings.push(Pinning { places, has_choice, variables, plans: OnceLock::new() });
        self.pinnings.len() - 1
    }

    /// The plan that was given a number, or with 0 the first. If there is none yet, it is the one that is
    /// best for facts of which nothing is known.
    #[inline]
    pub fn plan(&self, play: &Play, pinning: usize, number: usize) -> &Plan {
        let pinning = &self.pinnings[pinning];
        let guess = |_, columns| if columns == 0 { 100.0 } else { 10.0 };
        let first = || self.compile(play, pinning, self.order(pinning, guess));
        let first: &Plan = pinning.plans.get_or_init(first);
        (0..number).fold(first, |plan, _| plan.next.get().map_or(plan, |next| next))
    }

    /// The number of the best plan, given how many facts of a name have any one key in some columns.
    pub fn choose(
        &self,
        play: &Play,
        pinning: usize,
        rows_per_key: impl Fn(Index, Columns) -> f64,
    ) -> usize {
        let (mut plan, pinning) = (self.plan(play, pinning, 0), &self.pinnings[pinning]);
        let (order, mut number) = (self.order(pinning, &rows_per_key), 0);
        // An order that begins well may still end badly.
        let cost = |order| self.cost(pinning, order, &rows_per_key);
        if order == plan.order || cost(&order) * MARGIN > cost(&plan.order) {
            return 0;
        }
        while plan.order != order {
            plan = plan.next.get_or_init(|| self.compile(play, pinning, order.clone()));
            number += 1;
        }
        number
    }

    /// About how many candidates an order tries, if no test rules any out.
    fn cost(
        &self,
        pinning: &Pinning,
        order: &[usize],
        rows_per_key: impl Fn(Index, Columns) -> f64,
    ) -> f64 {
        let (mut bound, mut ways) = (pinning.variables.clone(), 1.0);
        let tries = order.iter().map(|&at| {
            let operand = &self.operands[at];
            let keys = operand.keys(&bound).filter(|_| !within(&operand.gives, &bound));
            ways *= keys.map_or(1.0, |(fact, columns)| rows_per_key(fact, columns));
            bound.extend(&operand.gives);
            ways
        });
        tries.sum()
    }

    /// Each test comes as soon as it can, and the searches come as written unless another is far cheaper.
    fn order(&self, pinning: &Pinning, rows_per_key: impl Fn(Index, Columns) -> f64) -> Vec<usize> {
        let mut left = Vec::from_iter(0..self.operands.len());
        if !self.may_reorder {
            return left;
        }
        let (mut bound, mut order) = (pinning.variables.clone(), Vec::new());
        while let Some(&first) = left.first() {
            let ready = left.iter().map(|&it| (it, &self.operands[it])).filter(|&(at, it)| {
                at == first || (!it.keeps_its_turn && within(&it.needs, &bound))
            });
            let test = ready.clone().find(|(_, it)| within(&it.gives, &bound));
            let next = test.map(|test| test.0).unwrap_or_else(|| {
                // One that has nothing to do with the first could only multiply its work.
                let linked = self.linked(first, &left, &bound);
                let helps = |it: &Operand| meet(&it.gives, &linked) || meet(&it.gives, &bound);
                let costs = ready.filter(|(_, it)| helps(it)).filter_map(|(at, it)| {
                    let cost = it.keys(&bound).map(|(fact, columns)| rows_per_key(fact, columns));
                    Some((at, if at == first { cost.unwrap_or(0.0) } else { cost? * MARGIN }))
                });
                costs.min_by(|one, other| one.1.total_cmp(&other.1)).map_or(first, |best| best.0)
            });
            bound.extend(&self.operands[next].gives);
            left.retain(|&it| it != next);
            order.push(next);
        }
        order
    }

    /// The unbound variables of one operand, and of all that are joined to it through such variables.
    fn linked(&self, first: usize, left: &[usize], bound: &[Variable]) -> Vec<Variable> {
        let (mut linked, mut open) = (Vec::new(), vec![first]);
        while let Some(next) = open.pop() {
            for variable in &self.operands[next].gives {
                if !bound.contains(variable) && !linked.contains(variable) {
                    linked.push(*variable);
                    open.extend(
                        left.iter().filter(|&&it| self.operands[it].gives.contains(variable)),
                    );
                }
            }
        }
        linked
    }

    #[cold]
    fn compile(&self, play: &Play, pinning: &Pinning, order: Vec<usize>) -> Box<Plan> {
        if order.is_empty() {
            return Box::default();
        }
        let mut compiler = Compiler::new(play);
        let ranks = &mut compiler.planned.ranks;
        self.operands.iter().fold(0, |next, it| number_searches(&it.expr, next, ranks));
        let sorted_ranks = self.sorted_ranks(pinning, &order, ranks);
        let operands = order.iter().map(|&it| &self.operands[it].expr).collect();
        let mut bound = pinning.variables.clone();
        let condition = crate::eval::stack::to_compile(|| {
            compiler.conjunction(operands, |planned, step| {
                let operand = &self.operands[order[step]];
                let new =
                    Vec::from_iter(operand.gives.iter().copied().filter(|it| !bound.contains(it)));
                planned.bound.clone_from(&bound);
                bound.extend(&new);
                planned.unbound = if operand.keys(&[]).is_some() { new } else { Vec::new() };
            })
        });
        Box::new(Plan { condition, sorted_ranks, order, next: OnceLock::new() })
    }

    fn sorted_ranks(
        &self,
        pinning: &Pinning,
        order: &[usize],
        ranks: &FxHashMap<usize, Range<usize>>,
    ) -> usize {
        let mut bound = pinning.variables.clone();
        let mut loops = order.iter().filter(|&&at| {
            let is_loop = self.operands[at].is_loop(&bound);
            bound.extend(&self.operands[at].gives);
            is_loop
        });
        let mut fixed = pinning.variables.clone();
        for (at, operand) in self.operands.iter().enumerate() {
            let Some(own) = ranks.get(&address(&operand.expr)) else { continue };
            if operand.is_loop(&fixed) && loops.next() != Some(&at) {
                return own.start;
            }
            fixed.extend(&operand.gives);
        }
        self.ranks
    }
}

impl Operand {
    fn new(expr: &Expr, variables: &[Variable]) -> Self {
        let (mut gives, mut needs) = (Vec::new(), Vec::new());
        let mut read = |part: &Expr, gives: &[Variable]| {
            let is_needed = |it: &Variable| variables.contains(it) && !gives.contains(it);
            needs.extend(read_by(part).into_iter().filter(is_needed));
        };
        if let Form::Believes(_, patterns) = &expr.form {
            for pattern in patterns {
                match plain_variable(pattern) {
                    Some(variable) => gives.push(variable),
                    None => pattern.expr().into_iter().for_each(|part| read(part, &gives)),
                }
            }
        } else {
            gives
                .extend(bound_by(None, Some(expr)).into_iter().filter(|it| variables.contains(it)));
            read(expr, &gives);
        }
        Self { expr: expr.clone(), gives, needs, keeps_its_turn: may_warn(expr) }
    }

    /// If it is a fact, its name and the columns that it can be looked up by.
    fn keys(&self, bound: &[Variable]) -> Option<(Index, Columns)> {
        let Form::Believes(fact, patterns) = &self.expr.form else { return None };
        let is_key = |pattern: &Pattern| match plain_variable(pattern) {
            Some(variable) => bound.contains(&variable),
            None => pattern.expr().is_some(),
        };
        let keys = patterns.iter().zip(0..Columns::BITS).filter(|(pattern, _)| is_key(pattern));
        Some((*fact, keys.fold(0, |columns, (_, column)| columns | 1 << column)))
    }

    /// Whether it may hold in several ways.
    fn is_loop(&self, bound: &[Variable]) -> bool {
        !within(&self.gives, bound)
            || (self.expr.binds() && matches!(self.expr.form, Form::Any(_) | Form::Does(_)))
    }
}

fn within(some: &[Variable], all: &[Variable]) -> bool {
    some.iter().all(|variable| all.contains(variable))
}

fn meet(some: &[Variable], others: &[Variable]) -> bool {
    some.iter().any(|variable| others.contains(variable))
}

pub(super) fn plain_variable(pattern: &Pattern) -> Option<Variable> {
    match pattern.role {
        Role::Bind(it) | Role::Equal(Expr { form: Form::Variable(it), .. }) => Some(it),
        _ => None,
    }
}

pub(super) fn address(expr: &Expr) -> usize {
    std::ptr::from_ref(expr).addr()
}

/// Gives each search its rank, from `first` on, and says which is next. The branches of an `or` share
/// theirs, after one that tells the branch.
fn number_searches(expr: &Expr, first: usize, ranks: &mut FxHashMap<usize, Range<usize>>) -> usize {
    let end = match &expr.form {
        _ if !expr.binds() => return first,
        Form::All(parts) => {
            return parts.iter().fold(first, |next, part| number_searches(part, next, ranks));
        }
        Form::Any(parts) => parts.iter().map(|it| number_searches(it, first + 1, ranks)).max(),
        _ => None,
    };
    let end = end.unwrap_or(first + 1);
    ranks.insert(address(expr), first..end);
    end
}

/// The operands of an `and`, however it is bracketed.
pub(super) fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    match &expr.form {
        Form::All(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![expr],
    }
}

fn read_by(expr: &Expr) -> Vec<Variable> {
    let mut read = Vec::new();
    expr.walk(&mut |part| match &part.form {
        Form::Variable(variable) => read.push(*variable),
        Form::Rate(.., variables) => read.extend(variables),
        _ => {}
    });
    read
}

/// Whether an expression has no variables but those that are local to it.
pub(super) fn is_closed(expr: &Expr) -> bool {
    let mut local = rustc_hash::FxHashSet::default();
    expr.walk(&mut |part| {
        if !matches!(part.form, Form::All(_) | Form::Any(_)) && part.binds() {
            local.extend(bound_by(None, Some(part)));
        }
    });
    !expr.binds() && read_by(expr).iter().all(|variable| local.contains(variable))
}

/// Whether an expression may divide by zero, or make too long a text.
pub(super) fn may_warn(expr: &Expr) -> bool {
    expr.holds_any(&|form| match form {
        Form::Arithmetic(_, rest) => rest.iter().any(|(operator, by)| {
            *operator == Operator::Divide && by.number().is_none_or(|by| by == 0.0)
        }),
        other => matches!(other, Form::Template(_)),
    })
}
