//! How far a character has got with an `achieve`, and the problem that it is solving.

use std::any::Any;
use std::sync::Arc;

use pathema_grammar::play::Index;
use smallvec::SmallVec;

use crate::state::{Id, Value, Values};

/// An action, and its objects.
pub(crate) type Deed = (Index, Values);

#[derive(Clone, Debug, Default)]
pub(crate) struct Pursuit {
    /// What is left of its plan.
    pub steps: Vec<Deed>,
    /// What the first of those is to change: whose attribute, which, and its value.
    pub expected: Vec<(Id, Index, Value)>,
    /// Those that have failed for no reason that it can see.
    pub barred: Vec<Deed>,
    /// How many plans it has begun to make.
    pub plans: u32,
    /// The problem, while it is being solved, and how many states have been looked at.
    pub task: Option<(Arc<Task>, u64)>,
    /// Whether it has found no way, and so is to try again the locked doors that it cannot see.
    pub is_hopeful: bool,
    pub search: Memo,
}

/// The search as far as it has got. It only saves work, since that follows from the problem and the count.
#[derive(Debug, Default)]
pub(crate) struct Memo(pub Option<Box<dyn Any + Send + Sync>>);

impl Clone for Memo {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// A planning problem. A state gives each variable a value.
#[derive(Debug, Default)]
pub(crate) struct Task {
    /// Each comes after its parts.
    pub terms: Vec<Term>,
    pub start: Vec<Value>,
    pub operators: Vec<Operator>,
    /// The terms that must hold, one for each operand of the condition.
    pub goals: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct Operator {
    pub deed: Deed,
    /// What it takes, in tenths of a second.
    pub cost: u32,
    pub requires: u32,
    /// Each variable that it changes, and the term for its new value.
    pub effects: Vec<(u32, u32)>,
}

/// An expression of the variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub op: Op,
    /// Other terms, or the number of a variable.
    pub parts: SmallVec<[u32; 4]>,
    /// That of a constant.
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Constant,
    Variable,
    Not,
    All,
    Any,
    If,
    Equal,
    Less,
    AtMost,
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Mod,
}

impl Pursuit {
    /// Every value that it holds.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        let task = self.task.iter().map(|it| &it.0);
        let deeds = task.clone().flat_map(|it| &it.operators).map(|it| &it.deed);
        let objects =
            self.steps.iter().chain(&self.barred).chain(deeds).flat_map(|it| it.1.iter().copied());
        let constants =
            task.flat_map(|it| it.terms.iter().map(|it| it.value).chain(it.start.iter().copied()));
        objects.chain(constants).chain(self.expected.iter().map(|it| it.2))
    }
}
