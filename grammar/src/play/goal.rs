//! Goals, their `do` lines and their plans.

use super::{Call, Effect, Event, Expr, Index, Variable};

/// A goal.
#[derive(Debug, Default)]
pub struct Goal {
    /// Its name.
    pub name: Index,
    /// The variables that it keeps: its activator's, then its own, then its plan's.
    pub variables: Vec<Variable>,
    /// How many of them are bound as it starts.
    pub bound_at_start: usize,
    /// `priority`
    pub priority: Option<Expr>,
    /// `likelihood`
    pub likelihood: Option<Expr>,
    /// `hope`
    pub hope: Option<Expr>,
    /// `fear`
    pub fear: Option<Expr>,
    /// `cooldown`
    pub cooldown: Option<Expr>,
    /// `importance success`
    pub success: Option<Expr>,
    /// `importance failure`
    pub failure: Option<Expr>,
    /// The resources that it `uses`, a bit for each.
    pub uses: u64,
    /// The ways in which it can start, with `while` a part of each. Never empty.
    pub starts: Vec<Start>,
    /// Whether it has neither `start` nor `while`.
    pub unconditional: bool,
    /// `while`, for when it is active.
    pub lasts: Option<Expr>,
    /// `succeed`
    pub succeed: Vec<Trigger>,
    /// `fail`
    pub fail: Vec<Trigger>,
    /// Its links to other goals, by name.
    pub links: Vec<(Link, Index)>,
    /// Its `do` lines.
    pub acts: Vec<Act>,
    /// Its plan.
    pub plan: Option<Vec<Step>>,
    /// `restarts`, and by how much another choice must be better.
    pub restarts: Option<Expr>,
    /// `finally`
    pub finally: Vec<Effect>,
}

/// One way for a goal to start.
#[derive(Debug, Default)]
pub struct Start {
    /// `on`, `when` and `while`.
    pub trigger: Trigger,
    /// `every`
    pub every: Option<Expr>,
    /// `prefer`
    pub choice: Choice,
}

/// An event, a condition, or both.
#[derive(Debug, Default)]
pub struct Trigger {
    /// `on`
    pub on: Option<Event>,
    /// `when`
    pub when: Option<Expr>,
}

/// Which binding wins.
#[derive(Debug, Default)]
pub enum Choice {
    /// The first.
    #[default]
    First,
    /// The one for which this is least. `prefer highest` is the lowest of the negative.
    Lowest(Expr),
    /// Any, with equal chances.
    Random,
}

/// How one goal bears on another.
#[derive(Clone, Debug)]
pub enum Link {
    /// The other can start only while this one is active.
    Activates,
    /// The other stops when this one ends.
    Deactivates,
    /// The other fails if this one does.
    Necessary,
    /// The other succeeds if this one does.
    Sufficient,
    /// The other's likelihood shifts by this much if this one succeeds.
    Shifts(Expr),
}

/// A `do` line.
#[derive(Debug)]
pub struct Act {
    /// What is done.
    pub calls: Vec<Call>,
    /// `when`
    pub when: Option<Expr>,
    /// `prefer`
    pub choice: Choice,
}

/// A step of a plan.
#[derive(Debug)]
pub enum Step {
    /// `do`
    Do(Vec<Call>),
    /// `find`
    Find(Expr, Choice),
    /// `claim`, and `within`.
    Claim(Expr, Option<Expr>),
    /// `release`
    Release(Expr),
    /// `wait until`, and `within`.
    Until(Expr, Option<Expr>),
    /// `wait for`, `within`, and where it is written.
    Await(Vec<Event>, Option<Expr>, crate::Span),
    /// `wait`
    Wait(Expr),
    /// `if`, and `else`.
    If(Expr, Vec<Step>, Vec<Step>),
    /// `while`
    While(Expr, Vec<Step>),
    /// `try`, and `else`.
    Try(Vec<Step>, Vec<Step>),
    /// `succeed`, or `fail`.
    Finish(bool),
    /// `achieve`, and a call with no arguments for each of its actions.
    Achieve(Expr, Vec<Call>),
    /// Gives a routine's parameter its value.
    Let(Variable, Expr),
    /// An effect.
    Effect(Effect),
}
