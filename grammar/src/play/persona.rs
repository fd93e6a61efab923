//! Personas and their traits.

use std::sync::Arc;

use pathema_protocol::{Name, Role as StageRole};

use super::{Class, Emotion, Expr, Index, Pattern, Variable};
use crate::source::Span;

/// The Big Five. They are the first five of a play's attributes, and are private.
pub const FACTORS: [&str; 5] =
    ["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"];

/// What some entities have in common: everything but their names, places and starting values.
#[derive(Debug, Default)]
pub struct Persona {
    /// Its kinds, sorted, each with the number of `is` steps that lead to it.
    pub kinds: Vec<(Index, u32)>,
    /// Its traits in written order, less those that were replaced.
    pub traits: Vec<Index>,
    /// Its resources, each with its bit.
    pub resources: Vec<(Name, u64)>,
    /// Whether any entity has it, or could be spawned with it.
    pub used: bool,
    /// Whether it is an area whose occupants rest while no one watches.
    pub is_dormant: bool,
    /// The phrase that it is `called`.
    pub called: Option<Index>,
    /// How it looks, moves and sounds.
    pub role: Arc<StageRole>,
}

impl Persona {
    /// Whether it is of a kind.
    pub fn is(&self, kind: Index) -> bool {
        self.remove(kind).is_some()
    }

    /// How far removed a kind is, if it is of that kind.
    pub fn remove(&self, kind: Index) -> Option<u32> {
        self.kinds.binary_search_by_key(&kind, |&(kind, _)| kind).ok().map(|at| self.kinds[at].1)
    }
}

/// An attribute, a need or an opinion.
#[derive(Debug)]
pub struct Attribute {
    /// Its name.
    pub name: Index,
    /// Its starting value.
    pub start: Option<Expr>,
    /// Its least and greatest values.
    pub range: Option<[Expr; 2]>,
    /// Which of the three it is.
    pub sort: Sort,
}

/// The sorts of attribute.
#[derive(Debug)]
pub enum Sort {
    /// `has`
    Has {
        /// Whether others read it as `none`.
        private: bool,
        /// Its declared type.
        class: Class,
        /// The texts that it may hold, unless this is empty.
        among: Vec<Index>,
    },
    /// `need`
    Need(Drift),
    /// `opinion`: of whom, and its half-life.
    Opinion(Class, Option<Expr>),
}

/// How a need moves.
#[derive(Debug)]
pub enum Drift {
    /// By this much a second.
    Rate(Expr),
    /// As this curve does.
    Follows(Index),
}

/// A production rule.
#[derive(Debug)]
pub struct Rule {
    /// Its name.
    pub name: Name,
    /// Where its name is.
    pub span: Span,
    /// Higher fires first.
    pub priority: f64,
    /// Its condition.
    pub when: Expr,
    /// The variables that make up a binding.
    pub variables: Vec<Variable>,
    /// What it does.
    pub effects: Vec<Effect>,
    /// If it has `while`, the rule that withdraws its beliefs.
    pub withdrawal: Option<Box<Rule>>,
}

/// A change in a mind. `Set` is also an action's outcome.
#[derive(Clone, Debug)]
pub enum Effect {
    /// `desirability`, and for whom.
    Desirability(Expr, Option<Expr>),
    /// `praiseworthiness`
    Praiseworthiness(Expr),
    /// `feel`: the potential and the direction.
    Feel(Emotion, Expr, Option<Expr>),
    /// `set`
    Set(Place, Assign, Expr),
    /// `believe`
    Believe(Index, Vec<Expr>, Span),
    /// `forget`
    Forget(Index, Vec<Pattern>),
    /// `tell`: whom, and what.
    Tell(Expr, super::Tiding),
    /// Adds a binding to a `Relation::Support`, and believes some facts on the strength of it.
    Support(Index, Vec<Variable>, Vec<(Index, Vec<Expr>)>),
    /// Takes away the binding whose number is in a variable.
    Withdraw(Index, Variable),
}

/// What a `set` changes.
#[derive(Clone, Debug)]
pub enum Place {
    /// Someone's attribute.
    Attribute(Expr, Index),
    /// `area`, `holder` or `impact`, in the model of someone.
    Model(Expr, super::Function),
}

/// `=`, `+=` and `-=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "arithmetic")]
pub enum Assign {
    Set,
    Add,
    Subtract,
}
