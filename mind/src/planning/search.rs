//! Best-first search. A greedy pass finds a plan, and others that heed the cost so far then try for a shorter one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use pathema_grammar::limits;
use rustc_hash::FxHashMap;

use super::relaxation::Relaxation;
use super::terms::{T, evaluate};
use crate::state::{Task, Value};

/// The steps of estimating that one cycle has, which take a few milliseconds.
const WORK_PER_CYCLE: usize = 1_000_000;

/// For each pass, the weight of the cost so far and that of the estimate.
const PASSES: [(u64, u64); 3] = [(0, 1), (2, 3), (1, 1)];

/// A later pass may look at so many states, and as many again as the first did.
const SECOND_THOUGHTS: u64 = 300;

/// How many turns the helpful steps have to themselves after each step forward.
const BOOST: u32 = 1000;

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
    /// The operators of its relaxed plan, until it has been expanded.
    helpful: Box<[u32]>,
}

/// A node's rank, its estimate, and its number.
type Entry = Reverse<(u64, u32, u32)>;

/// One pass.
#[derive(Default)]
struct Pass {
    nodes: Vec<Node>,
    known: FxHashMap<Arc<[Value]>, u32>,
    /// The nodes whose helpful steps are yet to be tried.
    open: BinaryHeap<Entry>,
    /// Those whose other steps are.
    later: BinaryHeap<Entry>,
    /// The steps that are being tried: a node, and an operator.
    trying: Vec<(u32, u32)>,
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
    /// What each term comes to, in the state that is being expanded.
    values: Vec<Value>,
}

impl Search {
    pub fn new(task: Arc<Task>) -> Self {
        let (relaxation, (pass, values)) = (Relaxation::new(&task), Default::default());
        Self {
            task,
            relaxation,
            pass,
            stage: (0, limits::STATES),
            states: 0,
            first_pass: 0,
            best: None,
            values,
        }
    }

    /// How many states it looks at in a cycle.
    pub fn share(&self) -> u64 {
        (WORK_PER_CYCLE / (self.relaxation.size() + self.task.terms.len() + 100)).max(4) as u64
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
            if self.stage.0 + 1 == PASSES.len() || best.len() < 2 && self.stage.0 > 0 {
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
        } else if let Some((node, operator)) = self.pass.trying.pop() {
            let mut state = self.pass.nodes[node as usize].state.to_vec();
            self.apply(operator, &mut state);
            let cost = self.pass.nodes[node as usize].cost + self.cost(&[operator]);
            self.visit(state.into(), Some((node, operator)), cost);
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
        evaluate(&self.task.terms, &self.pass.nodes[node as usize].state, &mut self.values);
        if self.is_solved() {
            let steps = std::iter::successors(self.pass.nodes[node as usize].from, |it| {
                self.pass.nodes[it.0 as usize].from
            });
            let mut plan = Vec::from_iter(steps.map(|it| it.1));
            plan.reverse();
            self.best = Some(self.shortened(plan));
            return false;
        }
        let (pass, values) = (&mut self.pass, &self.values);
        let helpful = &pass.nodes[node as usize].helpful;
        let operators = if is_later { &self.relaxation.useful[..] } else { helpful };
        let can_be_done =
            |it: &&u32| values[self.task.operators[**it as usize].requires as usize].holds();
        pass.trying.extend(operators.iter().rev().filter(can_be_done).map(|&it| (node, it)));
        pass.later.extend((!is_later).then_some(entry));
        true
    }

    fn visit(&mut self, state: Arc<[Value]>, from: Option<(u32, u32)>, cost: u64) {
        let (so_far, to_come) = PASSES[self.stage.0];
        let is_beaten = self.best.as_ref().is_some_and(|best| cost >= self.cost(best));
        let known = self.pass.known.get(&state).map(|&it| &self.pass.nodes[it as usize]);
        if is_beaten
            || known.is_some_and(|it| it.cost <= cost || so_far == 0 || it.estimate == u32::MAX)
        {
            return;
        }
        self.states += 1;
        let mut helpful = Vec::new();
        let estimate = self
            .relaxation
            .estimate(&state, &mut helpful)
            .or((!self.relaxation.is_whole).then_some(FAR));
        helpful.sort_unstable();
        let (number, pass) = (self.pass.nodes.len() as u32, &mut self.pass);
        pass.known.insert(Arc::clone(&state), number);
        pass.nodes.push(Node {
            state,
            from,
            cost,
            estimate: estimate.unwrap_or(u32::MAX),
            helpful: helpful.into(),
        });
        if let Some(estimate) = estimate {
            pass.open.push(Reverse((
                so_far * cost + to_come * u64::from(estimate),
                estimate,
                number,
            )));
            if pass.nearest.is_none_or(|nearest| estimate < nearest) {
                (pass.nearest, pass.boost) = (Some(estimate), BOOST);
            }
        }
    }

    fn cost(&self, plan: &[u32]) -> u64 {
        plan.iter().map(|&it| u64::from(self.task.operators[it as usize].cost)).sum()
    }

    /// These two are of the state that was last evaluated.
    fn is_solved(&self) -> bool {
        self.task.goals.iter().all(|&it| self.values[it as usize].holds())
    }

    fn apply(&self, operator: u32, state: &mut [Value]) {
        for &(variable, term) in &self.task.operators[operator as usize].effects {
            state[variable as usize] = self.values[term as usize];
        }
    }

    /// Leaves out each step that the plan can do without, along with those that then cannot be done.
    fn shortened(&mut self, mut plan: Vec<u32>) -> Vec<u32> {
        let (mut before, mut position, mut work) =
            (self.task.start.clone(), 0, 20 * WORK_PER_CYCLE);
        while position < plan.len()
            && let Some(left) = work.checked_sub((plan.len() - position) * self.task.terms.len())
        {
            let (mut state, mut rest) = (before.clone(), Vec::new());
            work = left;
            evaluate(&self.task.terms, &state, &mut self.values);
            for &operator in &plan[position + 1..] {
                if self.values[self.task.operators[operator as usize].requires as usize].holds() {
                    self.apply(operator, &mut state);
                    evaluate(&self.task.terms, &state, &mut self.values);
                    rest.push(operator);
                }
            }
            if self.is_solved() {
                plan.splice(position.., rest);
            } else {
                evaluate(&self.task.terms, &before, &mut self.values);
                self.apply(plan[position], &mut before);
                position += 1;
            }
        }
        plan
    }
}
