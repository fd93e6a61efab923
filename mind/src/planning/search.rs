//! Best-first search. A greedy pass finds a plan, and others that heed the cost so far then try for a shorter one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use pathema_grammar::limits;
use rustc_hash::FxHashMap;

use super::relaxation::Relaxation;
use super::terms::{T, evaluate, needed_by};
use crate::state::{Task, Value};

/// The steps of estimating that one cycle has, which take a few milliseconds.
const WORK_PER_CYCLE: usize = 1_000_000;

/// For each pass, the weight of the cost so far and that of the estimate.
const PASSES: [(u64, u64); 3] = [(0, 1), (2, 3), (1, 1)];

/// A later pass may look at so many states, and as many again as the first did.
const SECOND_THOUGHTS: u64 = 100;

/// How many turns the helpful steps have to themselves after each step forward.
const BOOST: u32 = 1000;

/// Of equal steps, it prefers one that brings about something which was not so in this many before.
const HINDSIGHT: usize = 32;

/// The estimate of a state that has none, where that may be the estimate's fault.
const FAR: u32 = u32::MAX / 4;

pub(super) enum Outcome {
    /// The operators.
    Found(Vec<u32>),
    Impossible,
    TooHard,
}

/// A state that has been looked at.
struct Node {
    state: Arc<[Value]>,
    /// The node before, and the operator that leads from it.
    from: Option<(u32, u32)>,
    cost: u64,
    estimate: u32,
    /// The operators that are yet to be tried, last first. At first they are those of its relaxed plan.
    untried: Vec<u32>,
    /// Whether it has been put among those whose other steps are to be tried.
    is_put_off: bool,
}

/// A node's rank, its estimate, whether its step gave no variable a value that is new on the way to it, and its number.
type Entry = Reverse<(u64, u32, bool, u32)>;

/// One pass.
#[derive(Default)]
struct Pass {
    nodes: Vec<Node>,
    known: FxHashMap<Arc<[Value]>, u32>,

    /// The nodes whose helpful steps are yet to be tried.
    open: BinaryHeap<Entry>,
    /// Those whose other steps are.
    later: BinaryHeap<Entry>,
    /// The node whose steps are being tried.
    trying: Option<Entry>,
    nearest: Option<u32>,
    boost: u32,
    turns: u32,
}

pub(super) struct Search {
    task: Arc<Task>,
    relaxation: Relaxation,
    pass: Pass,
    /// Its position among `PASSES`, and how many states there will have been by its end.
    stage: (usize, u64),
    /// How many states have been looked at, and how many of those the first pass took.
    states: u64,
    first_pass: u64,
    best: Option<Vec<u32>>,
    /// What each term came to, when it was last evaluated.
    values: Vec<Value>,
    /// The terms that the goals need, and those that each operator does, once it has been tried.
    goal_terms: Box<[T]>,
    operator_terms: Vec<Option<Box<[T]>>>,
}

impl Search {
    pub fn new(task: Arc<Task>) -> Self {
        Self {
            relaxation: Relaxation::new(&task),
            pass: Pass::default(),
            stage: (0, limits::STATES),
            states: 0,
            first_pass: 0,
            best: None,
            values: vec![Value::NONE; task.terms.len()],
            goal_terms: needed_by(&task.terms, task.goals.to_vec()),
            operator_terms: vec![None; task.operators.len()],
            task,
        }
    }

    /// How many states it looks at in a cycle.
    pub fn share(&self) -> u64 {
        (WORK_PER_CYCLE / (self.relaxation.size() + self.task.start.len() + 100)).max(4) as u64
    }

    pub fn may_hold(&self, term: T) -> bool {
        self.relaxation.may_hold(term)
    }

    /// Goes on until it has looked at so many states in all, or has finished.
    pub fn run(&mut self, until: u64) -> Option<Outcome> {
        while self.states < until {
            let is_spent = self.states >= self.stage.1;
            if !is_spent && self.step() {
                continue;
            }
            let Some(best) = &self.best else {
                return Some(if is_spent { Outcome::TooHard } else { Outcome::Impossible });
            };
            if self.stage.0 == 0 {
                self.first_pass = self.states;
            }
            // An estimate is seldom too high, so a plan that costs no more is as good as any.
            let is_short = self.cost(best) <= u64::from(self.pass.nodes[0].estimate)
                && self.relaxation.is_whole;
            if self.stage.0 + 1 == PASSES.len() || is_short || is_spent {
                return self.best.take().map(Outcome::Found);
            }
            self.stage = (self.stage.0 + 1, self.states + self.first_pass + SECOND_THOUGHTS);
            self.pass = Pass::default();
        }
        None
    }

    /// Looks at a state, or picks the next to be looked at. Says whether the pass goes on.
    fn step(&mut self) -> bool {
        if self.pass.nodes.is_empty() {
            self.visit(self.task.start[..].into(), None, 0);
            return !self.pass.nodes.is_empty();
        } else if let Some(entry @ Reverse((.., node))) = self.pass.trying.take() {
            let mut state = self.pass.nodes[node as usize].state.to_vec();
            while let Some(operator) = self.pass.nodes[node as usize].untried.pop() {
                if self.apply(operator, &mut state) {
                    let cost = self.pass.nodes[node as usize].cost + self.cost(&[operator]);
                    // The rest wait while a step that brings it nearer is followed up.
                    match self
                        .visit(state.into(), Some((node, operator)), cost)
                        .is_some_and(|it| it > entry)
                    {
                        true => self.pass.open.push(entry),
                        false => self.pass.trying = Some(entry),
                    }
                    break;
                }
            }
            return true;
        }
        let pass = &mut self.pass;
        (pass.boost, pass.turns) = (pass.boost.saturating_sub(1), pass.turns + 1);
        let is_thorough = self.stage.0 + 1 == PASSES.len() && pass.later.peek() > pass.open.peek();
        let is_later = pass.open.is_empty()
            || is_thorough
            || (pass.boost == 0 && pass.turns.is_multiple_of(8) && !pass.later.is_empty());
        let Some(entry @ Reverse((.., node))) =
            (if is_later { &mut pass.later } else { &mut pass.open }).pop()
        else {
            return false;
        };
        if self.is_solved(&Arc::clone(&self.pass.nodes[node as usize].state)) {
            let steps = std::iter::successors(self.pass.nodes[node as usize].from, |it| {
                self.pass.nodes[it.0 as usize].from
            });
            let mut plan = Vec::from_iter(steps.map(|it| it.1));
            plan.reverse();
            self.best = Some(self.shortened(plan));
            return false;
        }
        let Pass { nodes, later, trying, .. } = &mut self.pass;
        let node = &mut nodes[node as usize];
        if is_later {
            node.untried = self.relaxation.useful.iter().rev().copied().collect();
        } else if !std::mem::replace(&mut node.is_put_off, true) {
            later.push(entry);
        }
        *trying = Some(entry);
        true
    }

    /// Looks at a state, unless it is of no use. Gives its place among those to be expanded.
    fn visit(&mut self, state: Arc<[Value]>, from: Option<(u32, u32)>, cost: u64) -> Option<Entry> {
        let (so_far, to_come) = PASSES[self.stage.0];
        let is_beaten = self.best.as_ref().is_some_and(|best| cost >= self.cost(best));
        if is_beaten {
            return None;
        } else if let Some(&known) = self.pass.known.get(&state) {
            let known = &mut self.pass.nodes[known as usize];
            if known.cost <= cost || known.estimate == u32::MAX {
                return None;
            } else if so_far == 0 {
                // The greedy pass looks at no state twice, but can still take the shorter way to it.
                (known.from, known.cost) = (from, cost);
                return None;
            }
        }
        self.states += 1;
        let mut helpful = Vec::new();
        let estimate = self
            .relaxation
            .estimate(&state, &mut helpful)
            .or((!self.relaxation.is_whole).then_some(FAR));
        helpful.sort_unstable_by_key(|&it| Reverse(it));
        let (number, pass) = (self.pass.nodes.len() as u32, &mut self.pass);
        pass.known.insert(Arc::clone(&state), number);
        let way =
            || std::iter::successors(from, |it| pass.nodes[it.0 as usize].from).take(HINDSIGHT);
        let mut set = from
            .iter()
            .flat_map(|it| &self.task.operators[it.1 as usize].effects)
            .map(|it| it.0 as usize);
        let is_stale =
            set.all(|at| way().any(|it| pass.nodes[it.0 as usize].state[at] == state[at]));
        pass.nodes.push(Node {
            state,
            from,
            cost,
            estimate: estimate.unwrap_or(u32::MAX),
            untried: helpful,
            is_put_off: false,
        });
        let estimate = estimate?;
        let entry =
            Reverse((so_far * cost + to_come * u64::from(estimate), estimate, is_stale, number));
        pass.open.push(entry);
        if pass.nearest.is_none_or(|nearest| estimate < nearest) {
            (pass.nearest, pass.boost) = (Some(estimate), BOOST);
        }
        Some(entry)
    }

    fn cost(&self, plan: &[u32]) -> u64 {
        plan.iter().map(|&it| u64::from(self.task.operators[it as usize].cost)).sum()
    }

    fn is_solved(&mut self, state: &[Value]) -> bool {
        evaluate(&self.task.terms, &self.goal_terms, state, &mut self.values);
        self.task.goals.iter().all(|&it| self.values[it as usize].holds())
    }

    /// Does an operator, and says whether it could be done.
    fn apply(&mut self, number: u32, state: &mut [Value]) -> bool {
        let (terms, operator) = (&self.task.terms, &self.task.operators[number as usize]);
        let needed = self.operator_terms[number as usize].get_or_insert_with(|| {
            needed_by(
                terms,
                operator.effects.iter().map(|it| it.1).chain([operator.requires]).collect(),
            )
        });
        evaluate(terms, needed, state, &mut self.values);
        let can_be_done = self.values[operator.requires as usize].holds();
        for &(variable, term) in operator.effects.iter().filter(|_| can_be_done) {
            state[variable as usize] = self.values[term as usize];
        }
        can_be_done
    }

    /// Leaves out each step that the plan can do without, along with those that then cannot be done.
    fn shortened(&mut self, mut plan: Vec<u32>) -> Vec<u32> {
        let (mut before, mut position, mut work) =
            (self.task.start.clone(), 0, WORK_PER_CYCLE / 10);
        while position < plan.len()
            && let Some(left) = work.checked_sub(plan.len() - position)
        {
            let (mut state, mut rest) = (before.clone(), plan[position + 1..].to_vec());
            work = left;
            rest.retain(|&operator| self.apply(operator, &mut state));
            if self.is_solved(&state) {
                plan.splice(position.., rest);
            } else {
                self.apply(plan[position], &mut before);
                position += 1;
            }
        }
        plan
    }
}
