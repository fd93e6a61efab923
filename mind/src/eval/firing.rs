//! What evaluation keeps for the rules.

use pathema_grammar::play::Index;
use smallvec::SmallVec;

use super::Context;
use crate::state::Value;

/// What searches and effects must know of the rule that is being matched or fired.
#[derive(Default)]
pub(crate) struct Firing {
    /// Whether searches are to keep `ranks`.
    pub is_ranking: bool,
    /// The rank of each candidate that has led to the present binding.
    pub ranks: Vec<u64>,
    /// Whether effects are to keep `changes`.
    pub is_firing: bool,
    pub changes: Vec<Changed>,
    /// Whether an error has stopped the rules, after the present firing.
    pub is_abandoned: bool,
}

/// Something that a firing has changed.
pub(crate) enum Changed {
    Believed(Index, SmallVec<[Value; 4]>),
    Forgot(Index),
    Attribute(Index),
    Feeling,
    Acquaintance,
}

impl Context<'_> {
    /// Records a change, if a rule is making it.
    #[inline(always)]
    pub fn notice(&mut self, change: Changed) {
        if self.scratch.firing.is_firing {
            self.scratch.firing.changes.push(change);
        }
    }
}
