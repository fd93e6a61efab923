//! Compiles arithmetic. A call costs more than a sum, so the commonest shapes are each one call.

use pathema_grammar::Span;
use pathema_grammar::play::{Expr, Form, Operator, Reading};

use crate::eval::{Code, Compiler, Context};

/// Gives a number, or not-a-number.
pub(super) trait NumberFn: Fn(&mut Context<'_>) -> f64 + Send + Sync + 'static {}
impl<F: Fn(&mut Context<'_>) -> f64 + Send + Sync + 'static> NumberFn for F {}

/// Builds something round a [`NumberFn`], with a copy of its own for each sort.
pub(super) trait Builder {
    type Built;
    fn build(self, number: impl NumberFn) -> Self::Built;
}

/// Multiplies by the first, and adds the second.
struct Scale(f64, f64);

impl Builder for Scale {
    type Built = Code;
    fn build(self, number: impl NumberFn) -> Code {
        Code::number_fn(move |cx| number(cx) * self.0 + self.1)
    }
}

/// An expression as `inner * times + plus`, with the very same roundings.
fn scaled(expr: &Expr) -> (&Expr, Scale) {
    let unscaled = (expr, Scale(1.0, 0.0));
    let Form::Arithmetic(left, rest) = &expr.form else { return unscaled };
    let [(operator, right)] = &rest[..] else { return unscaled };
    let (inner, number, sign) = match (left.number(), right.number()) {
        (_, Some(number)) => (&**left, number, 1.0),
        (Some(number), _) => (right, number, -1.0),
        _ => return unscaled,
    };
    let (inner, Scale(times, _)) = match scaled(inner) {
        (within, scale) if scale.1 == 0.0 && *operator != Operator::Multiply => (within, scale),
        _ => (inner, Scale(1.0, 0.0)),
    };
    match operator {
        Operator::Add => (inner, Scale(times, number)),
        Operator::Subtract => (inner, Scale(sign * times, -sign * number)),
        Operator::Multiply => (inner, Scale(number, 0.0)),
        Operator::Divide => unscaled,
    }
}

impl Compiler<'_> {
    /// Hands an expression's number to a builder.
    pub(super) fn number_for<B: Builder>(&mut self, expr: &Expr, builder: B) -> B::Built {
        match (&expr.form, self.code(expr)) {
            (&Form::Own(name, None), _) => {
                builder.build(move |cx: &mut Context<'_>| cx.own_number(name))
            }
            (Form::Reading(Reading::Elapsed), _) => {
                builder.build(|cx: &mut Context<'_>| cx.elapsed())
            }
            (&Form::Attribute(ref whose, name), _) if let Form::Variable(variable) = whose.form => {
                builder.build(move |cx: &mut Context<'_>| {
                    cx.attribute(cx.scratch.variables[variable as usize], name).float()
                })
            }
            (_, Code::Run(code)) => builder.build(move |cx: &mut Context<'_>| code(cx).float()),
            (_, code) => builder.build(move |cx: &mut Context<'_>| code.float(cx)),
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        whole: &Expr,
        first: &Expr,
        rest: &[(Operator, Expr)],
    ) -> Code {
        let (inner, scale) = scaled(whole);
        if !std::ptr::eq(inner, whole) {
            return self.number_for(inner, scale);
        }
        let first = self.code(first);
        let mut rest = Vec::from_iter(
            rest.iter().map(|(operator, operand)| (*operator, self.code(operand), operand.span)),
        );
        match (rest.pop_if(|last| last.0 != Operator::Divide), rest.is_empty()) {
            (Some((Operator::Add, last, _)), true) => {
                binary(first, last, |left, right| left + right)
            }
            (Some((Operator::Subtract, last, _)), true) => {
                binary(first, last, |left, right| left - right)
            }
            (Some((_, last, _)), true) => binary(first, last, |left, right| left * right),
            (last, _) => chain(first, rest.into_iter().chain(last).collect()),
        }
    }
}

fn binary(
    left: Code,
    right: Code,
    apply: impl Fn(f64, f64) -> f64 + Send + Sync + 'static,
) -> Code {
    Code::number_fn(move |cx| apply(left.float(cx), right.float(cx)))
}

fn chain(first: Code, rest: Vec<(Operator, Code, Span)>) -> Code {
    Code::number_fn(move |cx| {
        rest.iter().fold(first.float(cx), |left, (operator, operand, span)| {
            let right = operand.float(cx);
            if right == 0.0 && *operator == Operator::Divide && !left.is_nan() {
                cx.report(*span, false, "division by zero gives 0".into());
            }
            operator.apply(left, right)
        })
    })
}
