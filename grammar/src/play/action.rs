//! Actions, and calls of them.

use pathema_protocol::{Name, Verb};

use super::{Class, Effect, Expr, Index, Variable};
use crate::source::Span;

/// Something that characters can do.
#[derive(Debug, Default)]
pub struct Action {
    /// Its name, and what the body is told of it.
    pub verb: Verb,
    /// Its objects.
    pub objects: Vec<(Variable, Class)>,
    /// Its options.
    pub options: Vec<ActionOption>,
    /// The resources that it uses, a bit for each.
    pub uses: u64,
    /// `takes`
    pub takes: Option<Expr>,
    /// `goes to`
    pub goes_to: Option<Expr>,
    /// `requires`
    pub requires: Option<Expr>,
    /// `uninterruptible`
    pub uninterruptible: bool,
    /// What it changes.
    pub outcomes: Vec<Outcome>,
    /// The phrase of its `caption`.
    pub caption: Option<Index>,
}

/// An option of an action.
#[derive(Debug)]
pub struct ActionOption {
    /// Its name.
    pub name: Name,
    /// Holds its value, inside the action.
    pub variable: Variable,
    /// Its value when a call gives none.
    pub default: Expr,
}

/// A change that an action makes to the world.
#[derive(Debug)]
pub enum Outcome {
    /// `set`, or `tell`.
    Set(Effect),
    /// `spawn`: the variable, the kind, and where.
    Spawn(Option<Variable>, Index, Expr),
    /// `remove`
    Remove(Expr),
    /// `put`: what, and where.
    Put(Expr, Expr),
    /// `if`, and `else`.
    If(Expr, Vec<Outcome>, Vec<Outcome>),
}

/// An action with its arguments.
#[derive(Debug)]
pub struct Call {
    /// The action.
    pub action: Index,
    /// Its objects.
    pub objects: Vec<Expr>,
    /// The options given, by their position among the action's.
    pub options: Vec<(usize, Expr)>,
    /// Where it is written.
    pub span: Span,
}
