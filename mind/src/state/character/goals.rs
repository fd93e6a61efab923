//! Where a character stands with its goals, its directives and its seats.

use pathema_grammar::play::Index;
use pathema_protocol::Time;
use smallvec::SmallVec;

use crate::state::{Id, Value};

/// Where one goal stands.
#[derive(Clone, Debug, Default)]
pub(crate) struct GoalState {
    /// Whether it is being pursued.
    pub active: bool,
    /// Whether it has started since an activator last did.
    pub spent: bool,
    /// Whether its likelihood has been at least a half since it started.
    pub was_likely: bool,
    /// Whether it has been less.
    pub was_unlikely: bool,
    /// Whether it has started again in this cycle, and has yet to let go of its directives and its seats.
    pub has_restarted: bool,
    /// The goal under which it started.
    pub activator: Option<u32>,
    /// When it started if it is active. If not, when it last ended, or its owner was created.
    pub since: Time,
    /// The owner's cycle in which it last ended.
    pub ended_in: u64,
    /// When its cooldown is over.
    pub ready: Time,
    /// From 0 to 1, as last weighed.
    pub likelihood: f64,
    /// What other goals have added to its likelihood.
    pub shift: f64,
    /// The intensity of its hope, or the negative of that of its fear.
    pub prospect: f64,
    /// As at its last turn.
    pub priority: f64,
    /// A random `start every`, which is drawn once for each wait.
    pub period: Value,
    /// How far its plan has come, once that has begun.
    pub plan: Option<Box<Progress>>,
}

impl GoalState {
    /// Whether whatever it has issued or claimed is to be given up.
    #[inline(always)]
    pub fn lets_go(&self) -> bool {
        !self.active | self.has_restarted
    }
}

/// A character's place in a plan.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    /// Its position among the steps, as they are flattened.
    pub step: usize,
    /// Whether that step has begun, and is waiting.
    pub is_waiting: bool,
    /// Whether a `do` step has issued its calls.
    pub has_issued: bool,
    /// Whether one of those has failed.
    pub has_failed: bool,
    /// Whether it has come to its first `do`, and so holds its resources.
    pub is_holding: bool,
    /// When the step's time is up.
    pub deadline: Option<Time>,
    /// The character's cycles in which the latest step, and the one before, began.
    pub began: [u64; 2],
    /// For each loop, the cycle of its latest turn.
    pub turns: Vec<u64>,
    /// If the step is an `achieve`.
    pub pursuit: Option<Box<crate::state::Pursuit>>,
}

impl Progress {
    /// Has a `do` step whose calls were cancelled issue them again.
    pub fn repeat_step(&mut self) {
        self.has_issued = false;
        self.has_failed = false;
    }
}

/// A directive that has not ended.
#[derive(Clone, Debug)]
pub(crate) struct Running {
    /// See [`Id::directive`].
    pub id: u64,
    /// The world's cycle in which it was issued.
    pub cycle: u64,
    /// When the time that it `takes` is up. The body may end it sooner or later.
    pub ends: Time,
    /// Which of the play's it is.
    pub action: Index,
    /// The area in which it began.
    pub began_in: Index,
    /// Its goal's position, unless it has outlived that.
    pub goal: Option<u32>,
    /// Whether a test has doomed it to fail.
    pub thwarted: bool,
    /// `BLANK` if the action goes nowhere.
    pub goes_to: Value,
    /// The objects, and then every option.
    pub arguments: SmallVec<[Value; 2]>,
}

/// The way that a directive is to take.
#[derive(Clone, Debug, Default)]
pub(crate) struct Detour {
    /// The areas on it.
    pub via: Vec<Id>,
    /// The area in which it stops short, if it does.
    pub stop: Option<Id>,
    /// The locked door that stops it, unless what its action `requires` does.
    pub door: Option<Id>,
}

/// A seat that is held.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    /// The thing or the area whose seat it is.
    pub seat: Id,
    /// What it lasts as long as.
    pub holder: Holder,
}

/// What a claim lasts as long as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Goal(u32),
    /// An uninterruptible directive, whose goal has ended.
    Directive(u64),
}
