//! Goals that are `extended`, and so keep the clauses that they do not restate.

use std::borrow::Cow;

use super::Checker;
use crate::play::Index;
use crate::syntax::{Node, Rule};

impl<'a> Checker<'a> {
    /// A trait's statement, with whatever it keeps of the goals that it extends.
    pub(super) fn whole_goal(&self, index: Index) -> Cow<'a, Node> {
        let chain =
            std::iter::successors(Some(index), |it| self.personas.extended.get(it).copied());
        let mut nodes = chain.map(|it| self.personas.traits[it as usize].0);
        let mut whole =
            Cow::Borrowed(nodes.next().unwrap_or(self.personas.traits[index as usize].0));
        for inherited in nodes {
            let is_kept = |old: &&Node| !whole.block().iter().any(|new| restates(new, old));
            let clauses = whole.block().iter().chain(inherited.block().iter().filter(is_kept));
            let clauses = clauses.cloned().collect();
            if let Some(block) = whole.to_mut().children.last_mut() {
                block.children = clauses;
            }
        }
        whole
    }
}

/// Whether one clause takes the place of another. `do` lines add up, with the new ones first.
fn restates(new: &Node, old: &Node) -> bool {
    match (new.rule, old.rule) {
        (Rule::act, Rule::act | Rule::plan) => false,
        (Rule::plan, Rule::act) => true,
        (Rule::importance, Rule::importance) => {
            [Rule::SUCCESS, Rule::FAILURE].into_iter().any(|it| new.has(it) && old.has(it))
        }
        _ => new[0].rule == old[0].rule,
    }
}
