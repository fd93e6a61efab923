//! Estimates what is left to do, by solving the problem as if a variable kept every value that it is given. This is
//! the FF heuristic, on a graph of ands and ors, so that it serves for any term.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::terms::{T, binary};
use crate::state::{Op, Task, Term, Value};

/// The most values that are tried in finding those that each term can have.
const WORK: usize = 5_000_000;

/// The node that always holds.
const ALWAYS: u32 = 0;

const NO_OPERATOR: u32 = u32::MAX;
const UNREACHED: u32 = u32::MAX;

#[derive(Default)]
struct Node {
    /// Whether it needs all its parts, and not just one.
    needs_all: bool,
    parts: Vec<u32>,
    /// The operator that it stands for, and what that costs.
    operator: Option<(u32, u32)>,
}

/// What the estimate keeps of a node. It is small, since all are copied for each state.
#[derive(Clone, Copy)]
struct Mark {
    cost: u32,
    /// How many parts an `and` still waits for, or `OR` with the part that reached an `or` first.
    link: u32,
}

const OR: u32 = 1 << 31;

#[derive(Default)]
pub(super) struct Relaxation {
    /// For each term, the values that it can have.
    values: Vec<Vec<Value>>,
    /// Whether those are all. If not, a dead end here may be none.
    pub is_whole: bool,
    nodes: Vec<Node>,
    /// The nodes that each is a part of, from `firsts[node]` on.
    wholes: Vec<u32>,
    firsts: Vec<u32>,
    /// For each variable, the node of each of its values, in order.
    atoms: Vec<Vec<(Value, u32)>>,
    goal: u32,
    /// The operators that could help.
    pub useful: Vec<u32>,
    blank: Vec<Mark>,
    marks: Vec<Mark>,
    queue: BinaryHeap<Reverse<u64>>,
}

/// The truth of a term that is a condition.
fn truths(values: &[Value]) -> [bool; 2] {
    [false, true].map(|truth| values.iter().any(|it| it.holds() == truth))
}

impl Relaxation {
    pub fn new(task: &Task) -> Self {
        let mut relaxation = Self::default();
        let domains = relaxation.find_values(task);
        relaxation.build(task, &domains);
        relaxation
    }

    pub fn may_hold(&self, term: T) -> bool {
        truths(&self.values[term as usize])[1]
    }

    /// How many steps one estimate takes, roughly.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.wholes.len()
    }

    /// Applies every operator that it can, round after round. Gives each variable's values.
    fn find_values(&mut self, task: &Task) -> Vec<Vec<Value>> {
        let mut domains = Vec::from_iter(task.start.iter().map(|&it| vec![it]));
        let (mut work, mut last_round) = (0, usize::MAX);
        self.values = vec![Vec::new(); task.terms.len()];
        for round in 0.. {
            for (position, term) in task.terms.iter().enumerate() {
                let (before, own) = self.values.split_at_mut(position);
                work += possible(term, before, &domains, &mut own[0]);
            }
            if task.goals.iter().all(|&it| self.may_hold(it)) {
                // A counter has no last value, and those far beyond what is wanted can hardly matter.
                last_round = last_round.min(2 * round + 32);
            }
            if work > WORK || round == last_round {
                break;
            }
            let mut has_grown = false;
            for operator in task.operators.iter().filter(|it| self.may_hold(it.requires)) {
                for &(variable, term) in &operator.effects {
                    let domain = &mut domains[variable as usize];
                    for value in &self.values[term as usize] {
                        if let Err(place) = domain.binary_search(value) {
                            domain.insert(place, *value);
                            has_grown = true;
                        }
                    }
                }
            }
            if !has_grown {
                self.is_whole = true;
                break;
            }
        }
        domains
    }

    fn add(&mut self, needs_all: bool, mut parts: Vec<u32>) -> u32 {
        if !needs_all && parts.contains(&ALWAYS) {
            return ALWAYS;
        }
        parts.retain(|&it| it != ALWAYS);
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] if needs_all => ALWAYS,
            [only] => only,
            _ => self.push(Node { needs_all, parts, operator: None }),
        }
    }

    fn push(&mut self, node: Node) -> u32 {
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// Gives each value of each term a node, and each operator one.
    fn build(&mut self, task: &Task, domains: &[Vec<Value>]) {
        self.push(Node { needs_all: true, ..Node::default() });
        for domain in domains {
            let atoms = domain.iter().map(|&value| (value, self.push(Node::default()))).collect();
            self.atoms.push(atoms);
        }
        let mut cases = Vec::<Vec<(Value, u32)>>::with_capacity(task.terms.len());
        let mut known = FxHashMap::default();
        let mut truth = |this: &mut Self, cases: &[Vec<(Value, u32)>], term: T, truth: bool| {
            *known.entry((term, truth)).or_insert_with(|| {
                let nodes = cases[term as usize].iter().filter(|it| it.0.holds() == truth);
                this.add(false, nodes.map(|it| it.1).collect())
            })
        };
        for (Term { op, parts, .. }, values) in task.terms.iter().zip(self.values.clone()) {
            let mut ways = vec![Vec::new(); values.len()];
            let mut note = |value, node| {
                values.binary_search(&value).into_iter().for_each(|it| ways[it].push(node))
            };
            match op {
                _ if values.len() == 1 && self.is_whole => note(values[0], ALWAYS),
                Op::Constant => note(values[0], ALWAYS),
                Op::Variable => {
                    self.atoms[parts[0] as usize].iter().for_each(|it| note(it.0, it.1))
                }
                Op::Not | Op::All | Op::Any => {
                    for holds in values.iter().map(|it| it.holds()) {
                        let nodes = parts
                            .iter()
                            .map(|&it| truth(self, &cases, it, holds != (*op == Op::Not)));
                        let nodes = nodes.collect();
                        note(Value::truth(holds), self.add(holds == (*op == Op::All), nodes));
                    }
                }
                Op::If => {
                    for (holds, branch) in [(true, parts[1]), (false, parts[2])] {
                        let test = truth(self, &cases, parts[0], holds);
                        for &(value, node) in &cases[branch as usize] {
                            note(value, self.add(true, vec![test, node]));
                        }
                    }
                }
                _ => {
                    for left in &cases[parts[0] as usize] {
                        for right in &cases[parts[1] as usize] {
                            note(
                                binary(*op, left.0, right.0),
                                self.add(true, vec![left.1, right.1]),
                            );
                        }
                    }
                }
            }
            cases.push(
                values
                    .iter()
                    .zip(ways)
                    .map(|(&value, ways)| (value, self.add(false, ways)))
                    .collect(),
            );
        }
        for (number, operator) in (0..).zip(&task.operators) {
            if !self.may_hold(operator.requires) {
                continue;
            }
            let parts = vec![truth(self, &cases, operator.requires, true)];
            let node =
                self.push(Node { needs_all: true, parts, operator: Some((number, operator.cost)) });
            for &(variable, term) in &operator.effects {
                for &(value, case) in &cases[term as usize] {
                    if let Some(atom) = self.atom(variable as usize, value) {
                        let way = self.add(true, vec![node, case]);
                        self.nodes[atom as usize].parts.push(way);
                    }
                }
            }
        }
        let parts =
            task.goals.iter().map(|&it| truth(self, &cases, it, true)).chain([ALWAYS]).collect();
        self.goal = self.push(Node { needs_all: true, parts, operator: None });
        self.keep_what_matters(task);
    }

    fn atom(&self, variable: usize, value: Value) -> Option<u32> {
        let atoms = &self.atoms[variable];
        atoms.binary_search_by_key(&value, |it| it.0).ok().map(|it| atoms[it].1)
    }

    /// Drops the nodes that the goal does not depend on, and links each of the rest to those that it is a part of.
    fn keep_what_matters(&mut self, task: &Task) {
        let (mut numbers, mut order) = (vec![UNREACHED; self.nodes.len()], vec![ALWAYS, self.goal]);
        (numbers[ALWAYS as usize], numbers[self.goal as usize], self.goal) = (0, 1, 1);
        let mut kept = Vec::new();
        while let Some(&next) = order.get(kept.len()) {
            let mut node = std::mem::take(&mut self.nodes[next as usize]);
            for part in &mut node.parts {
                if numbers[*part as usize] == UNREACHED {
                    numbers[*part as usize] = order.len() as u32;
                    order.push(*part);
                }
                *part = numbers[*part as usize];
            }
            kept.push(node);
        }
        self.nodes = kept;
        for atoms in &mut self.atoms {
            atoms.iter_mut().for_each(|it| it.1 = numbers[it.1 as usize]);
            atoms.retain(|it| it.1 != UNREACHED);
        }
        let links = (0..)
            .zip(&self.nodes)
            .flat_map(|(whole, node)| node.parts.iter().map(move |&part| (part, whole)));
        let mut links = Vec::<(u32, u32)>::from_iter(links);
        links.sort_unstable();
        self.firsts = (0..=self.nodes.len() as u32)
            .map(|node| links.partition_point(|it| it.0 < node) as u32)
            .collect();
        self.wholes = links.into_iter().map(|it| it.1).collect();
        self.blank = Vec::from_iter(self.nodes.iter().map(|it| match it.needs_all {
            true => Mark { cost: it.operator.map_or(0, |it| it.1), link: it.parts.len() as u32 },
            false => Mark { cost: UNREACHED, link: OR },
        }));
        self.useful = match self.is_whole {
            true => self.nodes.iter().filter_map(|it| Some(it.operator?.0)).collect(),
            false => (0..task.operators.len() as u32).collect(),
        };
        self.useful.sort_unstable();
    }

    /// The cost of a relaxed plan from a state, if there is one. Its operators are left in `plan`.
    pub fn estimate(&mut self, state: &[Value], plan: &mut Vec<u32>) -> Option<u32> {
        plan.clear();
        self.marks.clone_from(&self.blank);
        self.queue.clear();
        // Only an `or` that may yet be reached more cheaply needs a place in the queue.
        let (mut ready, mut level) = (vec![ALWAYS], 0);
        ready.extend(
            state.iter().enumerate().filter_map(|(variable, &value)| self.atom(variable, value)),
        );
        ready[1..].iter().for_each(|&it| self.marks[it as usize].cost = 0);
        loop {
            let node = match ready.pop() {
                Some(node) => node,
                None => {
                    let Reverse(next) = self.queue.pop()?;
                    if self.marks[next as u32 as usize].cost != (next >> 32) as u32 {
                        continue;
                    }
                    level = (next >> 32) as u32;
                    next as u32
                }
            };
            if node == self.goal {
                break;
            }
            let cost = self.marks[node as usize].cost;
            for &whole in &self.wholes
                [self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize]
            {
                let mark = &mut self.marks[whole as usize];
                if mark.link & OR == 0 {
                    *mark = Mark {
                        cost: mark.cost.saturating_add(cost).min(UNREACHED - 1),
                        link: mark.link - 1,
                    };
                    if mark.link > 0 {
                        continue;
                    }
                } else if cost < mark.cost {
                    *mark = Mark { cost, link: OR | node };
                } else {
                    // Ties go the same way in every state, so that the estimates of neighbours can be compared.
                    if cost == mark.cost {
                        mark.link = mark.link.min(OR | node);
                    }
                    continue;
                }
                match mark.link & OR == 0 || mark.cost == level {
                    true => ready.push(whole),
                    false => {
                        self.queue.push(Reverse(u64::from(mark.cost) << 32 | u64::from(whole)))
                    }
                }
            }
        }
        let (mut open, mut total) = (vec![self.goal], 0_u32);
        while let Some(next) = open.pop() {
            let (node, mark) = (&self.nodes[next as usize], &mut self.marks[next as usize]);
            if std::mem::take(&mut mark.cost) == 0 {
                continue;
            }
            let (operator, cost) = node.operator.unwrap_or((NO_OPERATOR, 0));
            plan.extend((operator != NO_OPERATOR).then_some(operator));
            total = total.saturating_add(cost);
            if node.needs_all { open.extend(&node.parts) } else { open.push(mark.link & !OR) }
        }
        Some(total)
    }
}

/// Finds the values of a term from those of its parts, and gives how many it tried.
fn possible(
    Term { op, parts, value }: &Term,
    of: &[Vec<Value>],
    domains: &[Vec<Value>],
    own: &mut Vec<Value>,
) -> usize {
    let part = |at: usize| &of[parts[at] as usize];
    own.clear();
    match op {
        Op::Constant => own.push(*value),
        Op::Variable => own.extend(&domains[parts[0] as usize]),
        Op::Not => own.extend(part(0).iter().map(|it| Value::truth(!it.holds()))),
        Op::All | Op::Any => {
            let (deciding, each) =
                (*op == Op::Any, || parts.iter().map(|&it| truths(&of[it as usize])));
            own.extend(each().any(|it| it[usize::from(deciding)]).then(|| Value::truth(deciding)));
            own.extend(
                each().all(|it| it[usize::from(!deciding)]).then(|| Value::truth(!deciding)),
            );
        }
        Op::If => {
            let [fails, holds] = truths(part(0));
            own.extend(part(1).iter().filter(|_| holds).chain(part(2).iter().filter(|_| fails)));
        }
        _ => own.extend(
            part(0)
                .iter()
                .flat_map(|&left| part(1).iter().map(move |&right| binary(*op, left, right)))
                .take(WORK),
        ),
    }
    let tried = own.len();
    own.sort_unstable();
    own.dedup();
    tried
}
