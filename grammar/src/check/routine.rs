//! Routines, whose steps are written into each plan that does them.

use super::Checker;
use super::names::twice;
use super::pattern::arguments;
use super::personas::Who;
use super::scope::Context;
use super::typing::{Type, constant};
use crate::limits;
use crate::play::{Constant, Index, Step, Variable};
use crate::syntax::{Node, Rule};

/// The state of writing them out.
#[derive(Default)]
pub(super) struct Routines {
    /// Those that are being written out, outermost first.
    open: Vec<Index>,
    used: rustc_hash::FxHashSet<Index>,
    /// How many steps have been, in the whole play.
    steps: usize,
}

impl Checker<'_> {
    /// The routine that a `do` step calls, if it does.
    pub(super) fn routine_called(&mut self, calls: &Node) -> Option<Index> {
        let routine = |call: &Node| self.declared.routines.names.get(self.text(&call[0]));
        let found = calls.children.iter().find_map(routine)?;
        if calls.children.len() > 1 {
            self.error(
                calls.span,
                "a routine cannot run together with anything",
                "give it a `do` of its own",
            );
        }
        Some(found)
    }

    /// A routine's steps, with its parameters bound to a call's arguments.
    pub(super) fn routine(
        &mut self,
        index: Index,
        call: &Node,
        kept: &mut Vec<Variable>,
    ) -> Option<Step> {
        let node = self.declared.routines.nodes[index as usize];
        self.note(call[0].span, "routine", node[1].span);
        let (parameters, given) =
            (Vec::from_iter(node.all(Rule::routine_parameter)), arguments(call));
        let count = parameters.len();
        self.has_arguments(call, self.text(&node[1]), given, count..=count).then_some(())?;
        let values = Vec::from_iter(given.iter().zip(&parameters).map(|(given, parameter)| {
            let wanted = Type::of(self.class(&parameter[1]));
            self.value_of(given, wanted)
        }));
        let (before, routines) = (self.routines.steps, &mut self.routines);
        node.walk(&mut |it| routines.steps += it.block().len());
        if self.routines.open.contains(&index) || self.routines.open.len() == limits::NESTING / 8 {
            self.error(
                call.span,
                "this routine does itself, or lies too deep in others",
                "to repeat, use `while`",
            );
            return None;
        } else if self.routines.steps > limits::ROUTINE_STEPS {
            if before <= limits::ROUTINE_STEPS {
                let title =
                    format!("too many steps from routines: the limit is {}", limits::ROUTINE_STEPS);
                self.error(call.span, title, "use `while` in place of calls that repeat");
            }
            return None;
        }
        let (variables, steps) = self.routine_body(index, kept);
        let lets =
            variables.into_iter().zip(values).map(|(variable, value)| Step::Let(variable, value));
        Some(Step::If(
            constant(Constant::Truth(true), call.span),
            lets.chain(steps).collect(),
            Vec::new(),
        ))
    }

    /// It sees none of its caller's variables, and each call has slots of its own.
    fn routine_body(
        &mut self,
        index: Index,
        kept: &mut Vec<Variable>,
    ) -> (Vec<Variable>, Vec<Step>) {
        let node = self.declared.routines.nodes[index as usize];
        let outer = (std::mem::take(&mut self.scope.bound), std::mem::take(&mut self.scope.slots));
        let variables = Vec::from_iter(node.all(Rule::routine_parameter).map(|parameter| {
            if let Some(first) = self.binding(self.text(&parameter[0])) {
                self.report(twice(first.name, parameter[0].span, first.span));
            }
            let found = Type::of(self.class(&parameter[1]));
            self.bind(&parameter[0], found)
        }));
        kept.extend(&variables);
        self.routines.open.push(index);
        self.routines.used.insert(index);
        let steps = self.steps(node.block(), kept);
        self.routines.open.pop();
        (self.scope.bound, self.scope.slots) = outer;
        (variables, steps)
    }

    /// Checks those that no plan does, and that none has an action's name.
    pub(super) fn check_routines(&mut self) {
        for (index, node) in (0..).zip(self.declared.routines.nodes.clone()) {
            let (name, actions) = (self.text(&node[1]), &self.declared.actions.names);
            if let Some(action) = actions.get(name) {
                self.report(twice(name, node[1].span, actions.span(action)));
            } else if !self.routines.used.contains(&index) {
                self.enter(Context::Goal, Who::Anyone);
                self.resources.charge_no_one();
                self.routine_body(index, &mut Vec::new());
            }
        }
    }
}
