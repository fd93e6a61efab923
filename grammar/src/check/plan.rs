//! The steps of a plan.

use super::Checker;
use super::typing::Type;
use crate::play::{Step, Variable};
use crate::syntax::{Node, Rule};

impl Checker<'_> {
    /// A block of steps. The variables that it binds are added to those that the goal keeps.
    pub(super) fn steps(&mut self, nodes: &[Node], kept: &mut Vec<Variable>) -> Vec<Step> {
        self.keeping(kept, |checker, kept| {
            nodes.iter().filter_map(|node| checker.step(node, kept)).collect()
        })
    }

    fn keeping<T>(
        &mut self,
        kept: &mut Vec<Variable>,
        check: impl FnOnce(&mut Self, &mut Vec<Variable>) -> T,
    ) -> T {
        self.scoped("only to the end of its block", |checker| {
            let outer = checker.scope.bound.len();
            let checked = check(checker, kept);
            let new: Vec<Variable> = checker
                .variables_since(outer)
                .into_iter()
                .filter(|variable| !kept.contains(variable))
                .collect();
            kept.extend(new);
            checked
        })
    }

    fn step(&mut self, node: &Node, kept: &mut Vec<Variable>) -> Option<Step> {
        self.scope.searches = 0;
        let otherwise = node.child(Rule::otherwise).map_or(&[][..], Node::block);
        let within = self.number_after(node, Rule::WITHIN);
        Some(match node.rule {
            Rule::do_step if let Some(routine) = self.routine_called(&node[1]) => {
                self.routine(routine, &node[1][0], kept).filter(|_| node[1].children.len() == 1)?
            }
            Rule::achieve => {
                let wanted =
                    self.locally("only inside this `achieve`", |it| it.condition(&node[1]));
                Step::Achieve(
                    wanted,
                    node[3].children.iter().filter_map(|it| self.means(it)).collect(),
                )
            }
            Rule::do_step => Step::Do(self.calls(&node[1])),
            Rule::find => Step::Find(self.condition(&node[1]), self.choice(node)),
            Rule::claim => Step::Claim(self.value_of(&node[1], Type::ENTITY), within),
            Rule::release => Step::Release(self.value_of(&node[1], Type::ENTITY)),
            Rule::wait if node.has(Rule::UNTIL) => Step::Until(self.condition(&node[2]), within),
            Rule::wait if node.has(Rule::FOR) => {
                let events = self.alternatives(
                    node.all(Rule::event),
                    "by only one of these events",
                    Self::event,
                );
                Step::Await(events.into_iter().flatten().collect(), within, node.span)
            }
            Rule::wait => Step::Wait(self.amount(&node[1])),
            Rule::branch | Rule::repeat => {
                let (condition, body) = self.keeping(kept, |checker, kept| {
                    (checker.condition(&node[1]), checker.steps(node.block(), kept))
                });
                match node.rule {
                    Rule::branch => Step::If(condition, body, self.steps(otherwise, kept)),
                    _ => Step::While(condition, body),
                }
            }
            Rule::attempt => Step::Try(self.steps(node.block(), kept), self.steps(otherwise, kept)),
            Rule::finish => Step::Finish(node.has(Rule::SUCCEED)),
            _ => Step::Effect(self.effect(node, false)?),
        })
    }
}
