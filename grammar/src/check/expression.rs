//! Expressions that give a value.

use pathema_protocol::{Time, milliseconds};

use super::Checker;
use super::scope::Context;
use super::typing::{Type, Typed, constant, nothing};
use crate::play::{Constant, Expr, Form, Function, Operator};
use crate::syntax;
use crate::syntax::{Node, Rule};

impl Checker<'_> {
    /// Any expression. What a condition in it binds stays inside that condition.
    pub(super) fn value(&mut self, node: &Node) -> Typed {
        let span = node.span;
        let fixed = |value: Constant, found: Type| (constant(value, span), found);
        match node.rule {
            Rule::number | Rule::time_of_day => {
                fixed(Constant::Number(self.literal(node)), Type::Number)
            }
            Rule::tuned => fixed(Constant::Number(self.free_number(node)), Type::Number),
            Rule::TRUE | Rule::FALSE => {
                fixed(Constant::Truth(node.rule == Rule::TRUE), Type::Truth)
            }
            Rule::NONE => nothing(span),
            Rule::string => (self.string(node), Type::Text),
            Rule::SELF => {
                self.require_character(node);
                (Expr { form: Form::Me, span }, Type::Entity(self.scope.me))
            }
            Rule::ANY_ => {
                self.error(
                    span,
                    "`any` is a pattern, and a value is needed here",
                    "name one thing, or a variable",
                );
                nothing(span)
            }
            Rule::subject if node.children.len() > 1 => {
                let text = self.text(node);
                self.error(
                    span,
                    "a variable is given a type only where it is searched for",
                    format!(
                        "bind it with `sees {text}` or `knows {text}`, and write `{}` here",
                        self.text(&node[0])
                    ),
                );
                nothing(span)
            }
            Rule::subject => self.variable(&node[0]),
            Rule::word => self.named_value(node),
            Rule::member => self.member(&node.children),
            Rule::application => self.application(node),
            Rule::sum | Rule::product => (self.arithmetic(node), Type::Number),
            Rule::negative => (Expr { span, ..negated(self.number(&node[1])) }, Type::Number),
            Rule::conditional => self.conditional(node),
            Rule::comparison if node.has(Rule::thought) => {
                let mut found = Type::Unknown;
                let thought = self.thinks(node, |checker, operand| {
                    let value = checker.value(operand);
                    found = value.1;
                    value.0
                });
                (thought, found)
            }
            Rule::option => {
                self.error(span, "only an action has options", "give the value alone");
                nothing(span)
            }
            _ => (
                self.locally("only inside this condition", |checker| checker.condition(node)),
                Type::Truth,
            ),
        }
    }

    /// An expression that must be able to give one type.
    pub(super) fn value_of(&mut self, node: &Node, wanted: Type) -> Expr {
        self.offer_values(node, wanted, false);
        let (expr, found) = self.value(node);
        self.require(node.span, found, wanted);
        expr
    }

    pub(super) fn number(&mut self, node: &Node) -> Expr {
        self.value_of(node, Type::Number)
    }

    /// A number that means nothing below zero, such as a time.
    pub(super) fn amount(&mut self, node: &Node) -> Expr {
        let amount = self.number(node);
        match &amount.form {
            Form::Apply(Function::Random, ends) => {
                ends.iter().for_each(|end| self.warn_if_negative(end.number(), node.span));
            }
            _ => self.warn_if_negative(amount.number(), node.span),
        }
        amount
    }

    /// The number after a keyword, if the statement has that keyword.
    pub(super) fn number_after(&mut self, node: &Node, keyword: Rule) -> Option<Expr> {
        use Rule::{EVERY, FADES, FOR, LASTS, THRESHOLD, WITHIN};
        let is_amount = matches!(keyword, EVERY | FADES | FOR | LASTS | THRESHOLD | WITHIN);
        node.after(keyword)
            .map(|value| if is_amount { self.amount(value) } else { self.number(value) })
    }

    /// A number that must be known before the play runs.
    pub(super) fn fixed_number(&mut self, node: &Node) -> Option<f64> {
        let errors = self.diagnostics.errors();
        let number = self.number(node).number();
        if number.is_none() && errors == self.diagnostics.errors() {
            self.error(
                node.span,
                "this must be a plain number",
                "it is needed before the play runs",
            );
        }
        number
    }

    /// A fixed length of time, of at least `least` milliseconds.
    pub(super) fn duration(&mut self, node: &Node, least: Time) -> Time {
        let Some(seconds) = self.fixed_number(node) else { return least };
        if seconds < 0.0 || milliseconds(seconds) < least {
            self.error(node.span, "this time is too short", format!("the least is {least}ms"));
        }
        milliseconds(seconds).max(least)
    }

    /// A number, an integer or a time of day, as written.
    pub(super) fn literal(&mut self, node: &Node) -> f64 {
        let text = self.text(node);
        let (value, title, help) = match node.rule {
            Rule::time_of_day => (
                syntax::time_of_day(text),
                "no clock shows this time",
                "times run from `00:00` to `23:59`",
            ),
            _ => {
                let value =
                    Some(syntax::number(node, self.sources)).filter(|value| value.is_finite());
                (value, "this number is too large", "the limit is about 1e308")
            }
        };
        value.unwrap_or_else(|| {
            self.error(node.span, format!("{title}: `{text}`"), help);
            0.0
        })
    }

    /// Reports something that only makes sense for a character, where there is none.
    pub(super) fn require_character(&mut self, node: &Node) {
        if self.scope.context == Context::World {
            let title =
                format!("`{}` needs a character, and this stands outside any", self.text(node));
            self.error(node.span, title, "use plain numbers here");
        }
    }

    fn string(&mut self, node: &Node) -> Expr {
        if !node.has(Rule::insert) {
            let text = syntax::plain_text(node, self.sources);
            return constant(Constant::Text(self.intern_text(&text)), node.span);
        }
        let pieces = node.children.iter().map(|part| match part.rule {
            Rule::insert => self.value(&part[0]).0,
            _ => constant(
                Constant::Text(self.intern_text(&syntax::piece(part, self.sources))),
                part.span,
            ),
        });
        Expr { form: Form::Template(pieces.collect()), span: node.span }
    }

    fn arithmetic(&mut self, node: &Node) -> Expr {
        let mut first = self.number(&node[0]);
        let mut rest = Vec::new();
        for pair in node.children[1..].chunks_exact(2) {
            let operator = match pair[0].rule {
                Rule::plus => Operator::Add,
                Rule::minus => Operator::Subtract,
                Rule::times => Operator::Multiply,
                _ => Operator::Divide,
            };
            let operand = self.number(&pair[1]);
            if operator == Operator::Divide && operand.number() == Some(0.0) {
                self.warn(operand.span, "division by zero gives 0", "divide by something else");
            }
            match first
                .number()
                .zip(operand.number())
                .map(|(left, right)| operator.apply(left, right))
            {
                Some(folded) if rest.is_empty() && folded.is_finite() => {
                    first = constant(Constant::Number(folded), node.span)
                }
                _ => rest.push((operator, operand)),
            }
        }
        if rest.is_empty() {
            first
        } else {
            Expr { form: Form::Arithmetic(Box::new(first), rest), span: node.span }
        }
    }

    fn conditional(&mut self, node: &Node) -> Typed {
        let (condition, (then, one)) = self.locally("only as far as this `else`", |checker| {
            (checker.condition(&node[1]), checker.value(&node[3]))
        });
        let (otherwise, other) = self.value(&node[5]);
        let form = Form::If(Box::new([condition, then, otherwise]));
        (Expr { form, span: node.span }, one.or(other))
    }
}

/// An expression times a number.
pub(super) fn scaled(expr: Expr, by: f64) -> Expr {
    let span = expr.span;
    match expr.number() {
        Some(number) => constant(Constant::Number(number * by), span),
        None => {
            let factor = (Operator::Multiply, constant(Constant::Number(by), span));
            Expr { form: Form::Arithmetic(Box::new(expr), vec![factor]), span }
        }
    }
}

pub(super) fn negated(expr: Expr) -> Expr {
    scaled(expr, -1.0)
}
