//! Warnings for lines that run, but do not do what they seem to.

use rustc_hash::FxHashSet;

use super::Checker;
use super::text_typos::Holder;
use super::typing::Type;
use crate::diagnostic::Diagnostic;
use crate::play;
use crate::play::{Assign, Effect, Expr, Form, Index, Pattern, Place};
use crate::source::Span;
use crate::syntax::{Node, Rule};

/// The help for a fact that is given as an argument.
pub(super) const NESTED_FACT: &str = "a fact cannot hold a fact, nor can an action: declare one \
     with all the arguments, as in `fact thinks_guilty(character, character)`";

impl Checker<'_> {
    /// Checks an argument of a fact or an action.
    pub(super) fn argument<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.is_argument, true);
        let checked = check(self);
        self.scope.is_argument = outer;
        checked
    }

    /// A condition is worked out at once, so a fact that is given one does not keep it.
    pub(super) fn warn_if_condition(&mut self, value: &Expr, holder: Holder) {
        use Form::{Active, All, Any, Believes, Compare, Does, During, Is, Knows, Not, Sees};
        let is_condition = matches!(
            value.form,
            Active(_)
                | All(_)
                | Any(_)
                | Believes(..)
                | Compare(..)
                | Does(_)
                | During(_)
                | Is(..)
                | Knows(..)
                | Not(_)
                | Sees(_)
        );
        let help = match holder {
            _ if !is_condition => return,
            _ if value.holds_any(&|form| matches!(form, Believes(..))) => NESTED_FACT,
            Holder::Fact(..) => "if that is meant, write `if ... then true else false`",
            _ => return,
        };
        self.warn(value.span, "this is a condition, so only `true` or `false` is kept of it", help);
    }

    pub(super) fn warn_if_negative(&mut self, number: Option<f64>, span: Span) {
        if number.is_some_and(|number| number < 0.0) {
            self.warn(span, "this cannot be negative", "remove the minus sign");
        }
    }

    /// A goal replaces the whole of one that is inherited, not just the lines that it restates.
    pub(super) fn warn_if_goal_emptied(&mut self, inherited: Index, own: Index) {
        let [inherited, own] = [inherited, own].map(|it| self.personas.traits[it as usize].0);
        let acts = |goal: &Node| {
            let mut lines = goal.block().iter();
            lines.any(|line| {
                matches!(line.rule, Rule::act | Rule::plan | Rule::children | Rule::ending)
            })
        };
        // One that is empty, or never starts, is the way to be rid of a goal.
        let is_off = |line: &Node| line.children.last().is_some_and(|it| it.rule == Rule::FALSE);
        let is_meant = own.block().is_empty() || own.block().iter().any(is_off);
        if own.rule == Rule::goal && acts(inherited) && !acts(own) && !is_meant {
            let name = self.text(&own[1]);
            let title =
                format!("this `{name}` replaces the whole inherited goal, and does nothing");
            self.report(
                Diagnostic::warning(own[1].span, title)
                    .related(inherited[1].span, "none of these lines is kept")
                    .help(format!("to keep its other lines, write `goal {name} extended`")),
            );
        }
    }

    /// A rule fires once for as long as its condition holds, which surprises those who count with it.
    pub(super) fn warn_of_counting(&mut self, rule: &play::Rule) {
        let mut compared = FxHashSet::default();
        rule.when.walk(&mut |part| {
            let Form::Compare(..) = part.form else { return };
            part.walk(&mut |operand| {
                if let Form::Own(attribute, _) | Form::Attribute(_, attribute) = operand.form {
                    compared.insert(attribute);
                }
            });
        });
        for effect in &rule.effects {
            if let Effect::Set(Place::Attribute(whose, attribute), _, value) = effect
                && compared.contains(attribute)
                && self.attribute_type(*attribute) == Type::Number
            {
                let title = format!(
                    "this rule changes `{}`, which its own condition compares",
                    self.members.attributes.name(*attribute)
                );
                let help = "a rule fires once, and again only after its condition has stopped holding; to repeat, keep the number in a fact";
                self.warn(whose.span.to(value.span), title, help);
            }
        }
    }

    /// And it fires for each binding, which a rule that has no use for any seldom means.
    pub(super) fn warn_of_counting_twice(&mut self, rule: &play::Rule) {
        let is_bound =
            |form: &Form| matches!(form, Form::Variable(it) if rule.variables.contains(it));
        let mut operands = rule.effects.iter().flat_map(operands);
        let reads = |value: &Expr, name: Index| {
            value.holds_any(
                &|form| matches!(*form, Form::Own(it, _) | Form::Attribute(_, it) if it == name),
            )
        };
        // One that undoes its own condition fires only once.
        let is_guard = |effect: &Effect| match *effect {
            Effect::Believe(fact, ..) | Effect::Forget(fact, _) => {
                rule.when.holds_any(&|form| matches!(*form, Form::Believes(it, _) if it == fact))
            }
            Effect::Set(Place::Attribute(_, name), ..) => reads(&rule.when, name),
            _ => false,
        };
        if rule.variables.is_empty()
            || operands.any(|it| it.holds_any(&is_bound))
            || rule.effects.iter().any(is_guard)
        {
            return;
        }
        for effect in &rule.effects {
            if let Effect::Set(Place::Attribute(whose, name), assign, value) = effect
                && (*assign != Assign::Set
                    || matches!(value.form, Form::Arithmetic(..)) && reads(value, *name))
            {
                let title = "this uses none of the rule's variables, yet counts once for every way of binding them";
                let help = "to count once, write `when count(...) > 0`; for the number of them, use `count(...)`, in which two variables meet each pair in both orders";
                self.warn(whose.span.to(value.span), title, help);
            }
        }
    }
}

/// The expressions of an effect.
fn operands(effect: &Effect) -> Vec<&Expr> {
    match effect {
        Effect::Desirability(value, whom) | Effect::Feel(_, value, whom) => {
            std::iter::once(value).chain(whom).collect()
        }
        Effect::Praiseworthiness(value) => vec![value],
        Effect::Set(Place::Attribute(whose, _) | Place::Model(whose, _), _, value) => {
            vec![whose, value]
        }
        Effect::Tell(..) | Effect::Support(..) | Effect::Withdraw(..) => Vec::new(),
        Effect::Believe(_, values, _) => values.iter().collect(),
        Effect::Forget(_, patterns) => patterns.iter().filter_map(Pattern::expr).collect(),
    }
}
