//! `thinks`, which changes what the attributes and the beliefs after it mean.

use super::Checker;
use super::members::As;
use super::typing::Type;
use crate::play::{
    CHARACTER, Class, Comparison, Expr, FACTORS, Form, Function, Index, Pattern, Role,
};
use crate::syntax::{Node, Rule};

impl Checker<'_> {
    /// Checks the operand of `who thinks`, and takes it as that one is thought to see it.
    pub(super) fn thinks(
        &mut self,
        node: &Node,
        check: impl FnOnce(&mut Self, &Node) -> Expr,
    ) -> Expr {
        self.require_character(node);
        let who = self.value_of(&node[0], Type::of(Class::Kind(CHARACTER)));
        let mut thinkers = std::mem::take(&mut self.scope.thinkers);
        thinkers.push(who);
        // Those of a chain are all known to the innermost, which does the work.
        let operand = &node[1][1];
        if operand.has(Rule::thought) {
            self.scope.thinkers = thinkers;
            return check(self, operand);
        }
        let mut thought = check(self, operand);
        self.attribute_to(&mut thought, &thinkers);
        Expr { span: node.span, ..thought }
    }

    fn attribute_to(&mut self, expr: &mut Expr, thinkers: &[Expr]) {
        let span = expr.span;
        expr.parts_mut().into_iter().for_each(|part| self.attribute_to(part, thinkers));
        let make = |form| Expr { form, span };
        let seen =
            |whose: &Expr, name| Form::Witnessed(thinkers.into(), whose.clone().into(), name);
        expr.form = match &mut expr.form {
            Form::Witnessed(others, ..) => return others.extend(thinkers.iter().cloned()),
            Form::Attribute(whose, name) if self.could_be_seen(*name) => seen(whose, *name),
            Form::Own(name, _) if self.could_be_seen(*name) => seen(&make(Form::Me), *name),
            Form::Apply(Function::Area, whose) => seen(&whose[0], FACTORS.len() as Index),
            Form::Apply(Function::Holder, whose) => seen(&whose[0], FACTORS.len() as Index + 1),
            Form::Believes(fact, patterns) if let Some(shared) = self.shared(*fact) => {
                // What was told is common to the teller and the hearer, and to no one else.
                let compare = |sort, one: &Expr, other: &Expr| {
                    make(Form::Compare(sort, Box::new([one.clone(), other.clone()])))
                };
                let me = make(Form::Me);
                let other = thinkers.iter().fold(me.clone(), |rest, it| {
                    make(Form::If(Box::new([
                        compare(Comparison::Unequal, it, &me),
                        it.clone(),
                        rest,
                    ])))
                });
                let is_party = |it| {
                    make(Form::Any(
                        [&me, &other].map(|party| compare(Comparison::Equal, it, party)).into(),
                    ))
                };
                let parties =
                    Vec::from_iter(thinkers.iter().filter(|_| thinkers.len() > 1).map(is_party));
                patterns.extend([
                    Pattern { class: Class::Any, role: Role::Equal(other) },
                    Pattern::ANY,
                ]);
                let believes = make(Form::Believes(shared, std::mem::take(patterns)));
                Form::All(parties.into_iter().chain([believes]).collect())
            }
            Form::Attribute(..)
            | Form::Believes(..)
            | Form::Certainty(..)
            | Form::Sees(_)
            | Form::Does(_)
            | Form::Active(_)
            | Form::Feels(..)
            | Form::Reading(crate::play::Reading::Emotions(_))
            | Form::Apply(Function::Impact | Function::Liking, _) => {
                let title =
                    format!("no one can tell what another thinks of `{}`", self.sources.text(span));
                let help = "after `thinks`, use a visible attribute, `area`, `holder` or a plain `believes`";
                return self.error(span, title, help);
            }
            _ => return,
        };
    }

    fn could_be_seen(&self, name: Index) -> bool {
        self.could_have(super::personas::Who::Anyone, As::Visible, name)
    }
}
