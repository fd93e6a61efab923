//! Compiles expressions that give a value.

use glam::DVec3;
use pathema_grammar::play::{
    Aggregate, Class, Expr, Form, Function, Index, Reading, Role, Variable,
};
use pathema_grammar::{Span, limits};
use pathema_protocol::seconds;

use super::selection::{Question, Whom};
use crate::eval::{Compiler, Context, Slot, on_curve, within};
use crate::state::{Rows, TOLERANCE, Texts, Value, Values, few};

/// A compiled expression. The commonest forms are told apart, to save a call.
pub(crate) enum Code {
    Fixed(Value),
    Variable(usize),
    Me,
    Run(Box<dyn Fn(&mut Context<'_>) -> Value + Send + Sync>),
}

impl Code {
    fn run(code: impl Fn(&mut Context<'_>) -> Value + Send + Sync + 'static) -> Self {
        Self::Run(Box::new(code))
    }

    pub(super) fn number_fn(
        code: impl Fn(&mut Context<'_>) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self::run(move |cx| Value::number(code(cx)))
    }

    #[inline]
    pub fn get(&self, cx: &mut Context<'_>) -> Value {
        if let Self::Run(code) = self {
            return code(cx);
        }
        match *self {
            Self::Fixed(value) => value,
            Self::Variable(variable) => cx.scratch.variables[variable],
            _ => cx.id.into(),
        }
    }

    /// The value of each of several.
    #[inline(always)]
    pub fn all(codes: &[Self], cx: &mut Context<'_>) -> Values {
        few(codes.iter().map(|code| code.get(cx)))
    }

    /// Its number, or not-a-number.
    #[inline]
    pub fn float(&self, cx: &mut Context<'_>) -> f64 {
        self.get(cx).float()
    }

    /// Its number of seconds, as story time.
    pub fn time(&self, cx: &mut Context<'_>) -> pathema_protocol::Time {
        pathema_protocol::milliseconds(self.float(cx))
    }
}

impl Compiler<'_> {
    pub fn code(&mut self, expr: &Expr) -> Code {
        match &expr.form {
            Form::Constant(constant) => Code::Fixed(self.constant(*constant)),
            Form::Me => Code::Me,
            Form::Variable(variable) => Code::Variable(*variable as usize),
            Form::Template(pieces) => template(self.codes(pieces), expr.span),
            &Form::Own(name, None) => Code::run(move |cx| cx.own(name).unwrap_or_default()),
            Form::Own(name, Some(otherwise)) => {
                let (name, otherwise) = (*name, self.code(otherwise));
                Code::run(move |cx| cx.own(name).unwrap_or_else(|| otherwise.get(cx)))
            }
            Form::Feature(name, argument) => {
                let (name, argument) = (*name, self.code(argument));
                Code::run(move |cx| match (argument.get(cx), cx.persona.slots.get(name)) {
                    (argument, Slot::Feature(feature)) => cx.feature(feature, argument),
                    _ => Value::NONE,
                })
            }
            Form::Attribute(whose, name) => {
                let name = *name;
                self.note_attribute(whose, name);
                unary(self.code(whose), move |cx, whose| cx.attribute(whose, name))
            }
            &Form::Certainty(fact, ref values) => {
                let values = self.codes(values);
                Code::number_fn(move |cx| {
                    let values = Code::all(&values, cx);
                    cx.certainty(fact, &values)
                })
            }
            &Form::Witnessed(ref others, ref whose, name) => {
                self.reads.witnessed.push((
                    name,
                    whose
                        .entity()
                        .map(crate::state::Id::declared)
                        .filter(|it| it.slot() < self.play.entities.len()),
                ));
                let others = self.codes(others);
                unary(self.code(whose), move |cx, whose| {
                    let others = Code::all(&others, cx);
                    cx.witnessed(&others, whose, name).unwrap_or_default()
                })
            }
            Form::Reading(reading) => read(*reading),
            Form::Apply(function, arguments) => self.function(*function, arguments),
            Form::Feels(emotions, toward) => {
                let emotions = *emotions;
                unary(self.code(toward), move |cx, toward| {
                    Value::number(
                        toward.entity().map_or(0.0, |toward| cx.feels_toward(emotions, toward)),
                    )
                })
            }
            Form::Arithmetic(first, rest) => self.arithmetic(expr, first, rest),
            Form::If(parts) => {
                let condition = self.condition(&parts[0]);
                let then = self.given(Some(&parts[0]), |it| it.code(&parts[1]));
                let otherwise = self.code(&parts[2]);
                Code::run(
                    move |cx| {
                        if condition.holds(cx) { then.get(cx) } else { otherwise.get(cx) }
                    },
                )
            }
            Form::Aggregate(aggregate, parts, variables) => {
                self.aggregate(*aggregate, parts, variables.clone())
            }
            _ => {
                let condition = self.condition(expr);
                Code::run(move |cx| Value::truth(condition.holds(cx)))
            }
        }
    }

    pub fn codes(&mut self, exprs: &[Expr]) -> Vec<Code> {
        exprs.iter().map(|expr| self.code(expr)).collect()
    }

    pub fn optional(&mut self, expr: &Option<Expr>) -> Option<Code> {
        expr.as_ref().map(|expr| self.code(expr))
    }

    fn function(&mut self, function: Function, arguments: &[Expr]) -> Code {
        use Function::*;
        match (function, &arguments[0]) {
            (_, Expr { form: Form::Me, .. }) => {}
            (Impact, whose) => {
                self.reads.note_details();
                self.reads.impacts = true;
                self.reads
                    .questions
                    .push(Question { is_of_memory: true, ..Whom::of(whose).asked() });
            }
            (Hops | Holder | Area, whose) if !self.scope.sees(whose) => {
                self.reads.note_details();
                self.note_question(whose, None);
            }
            _ => {}
        }
        self.reads.seats |= function == Free;
        let mut rest = self.codes(arguments);
        let first = rest.remove(0);
        let number = |apply: fn(f64) -> f64| {
            move |_: &mut Context<'_>, value: Value| Value::number(apply(value.float()))
        };
        match function {
            Abs => unary(first, number(f64::abs)),
            // What equals a whole number has that number as its floor.
            Floor => unary(first, number(|number| (number + TOLERANCE).floor())),
            Mod => Code::number_fn(move |cx| modulo(first.float(cx), rest[0].float(cx))),
            News => unary(first, |cx, hearer| Value::number(cx.news(hearer, None).len() as f64)),
            Min | Max => Code::number_fn(move |cx| {
                rest.iter().fold(first.float(cx), |best, next| match next.float(cx) {
                    next if next.is_nan() || best.is_nan() => f64::NAN,
                    next if function == Min => best.min(next),
                    next => best.max(next),
                })
            }),
            Clamp => Code::number_fn(move |cx| {
                let [number, low, high] = [&first, &rest[0], &rest[1]].map(|code| code.float(cx));
                if low.is_nan() || high.is_nan() { f64::NAN } else { within(number, low, high) }
            }),
            Random => Code::number_fn(move |cx| {
                let (low, high) = (first.float(cx), rest[0].float(cx));
                low + (high - low) * cx.draw()
            }),
            Distance => unary(first, |cx, to| cx.measure(to, |from, to| Some(from.distance(to)))),
            Route => {
                unary(first, |cx, to| cx.measure(to, |from, to| cx.world.ways.route(from, to)))
            }
            Hops => unary(first, |cx, to| cx.hops(to)),
            Free => unary(first, |cx, seat| cx.free(seat)),
            Liking => unary(first, |cx, whom| {
                Value::number(whom.entity().map_or(0.0, |whom| cx.liking_within(whom)))
            }),
            Area | Holder | Impact => unary(first, move |cx, whose| cx.universal(whose, function)),
        }
    }

    fn aggregate(
        &mut self,
        aggregate: Aggregate,
        [value, over]: &[Expr; 2],
        variables: Vec<Variable>,
    ) -> Code {
        let may_repeat = super::condition::may_repeat(over);
        if let (Aggregate::Sum, Some(1.0), Form::Believes(fact, patterns)) =
            (aggregate, value.number(), &over.form)
            && patterns.iter().all(|it| it.class == Class::Any && matches!(it.role, Role::Bind(_)))
        {
            let fact = *fact;
            return Code::number_fn(move |cx| {
                cx.me.facts.find(fact).map_or(0, |found| cx.me.facts.rows(found).len()) as f64
            });
        }
        let is_count = aggregate == Aggregate::Sum && value.number() == Some(1.0);
        let sieve = self.sieve(&super::joins::conjuncts(over)).filter(|it| is_count && it.2);
        let (value, over) = (self.given(Some(over), |it| it.code(value)), self.condition(over));
        Code::number_fn(move |cx| {
            if let Some(count) = sieve.as_ref().and_then(|it| it.0.count(cx)) {
                return count as f64;
            }
            let mut result = if aggregate == Aggregate::Sum { 0.0 } else { f64::NAN };
            let mut counted = Rows::new(variables.len());
            over.search(cx, |cx| {
                if may_repeat {
                    let binding = cx.binding(&variables);
                    if counted.position(&binding).is_some() {
                        return false;
                    }
                    counted.push(0, &binding);
                    // Remembering a binding takes room, so it is charged as many tries.
                    cx.budget -= 20 + 4 * binding.len() as i64;
                }
                // `min` and `max` pass over not-a-number.
                result = match (aggregate, value.get(cx)) {
                    (Aggregate::Sum, value) => result + value.or(0.0),
                    (Aggregate::Lowest, value) if value.is_number() => result.min(value.float()),
                    (Aggregate::Highest, value) if value.is_number() => result.max(value.float()),
                    _ => result,
                };
                false
            });
            result
        })
    }
}

/// It has the sign of the divisor. As with `/`, a divisor of 0 gives 0.
pub(crate) fn modulo(number: f64, by: f64) -> f64 {
    let whole = pathema_grammar::play::Operator::Divide.apply(number, by);
    if by == 0.0 { whole } else { number - by * (whole + TOLERANCE / by.abs().max(1.0)).floor() }
}

fn unary(
    argument: Code,
    apply: impl Fn(&mut Context<'_>, Value) -> Value + Send + Sync + 'static,
) -> Code {
    Code::run(move |cx| {
        let argument = argument.get(cx);
        apply(cx, argument)
    })
}

fn read(reading: Reading) -> Code {
    fn changing(read: impl Fn(&mut Context<'_>) -> f64 + Send + Sync + 'static) -> Code {
        Code::number_fn(move |cx| {
            cx.unsteady();
            read(cx)
        })
    }
    let clock = |cx: &Context<'_>| seconds(cx.world.clock_at(cx.world.now));
    match reading {
        Reading::Time => changing(|cx| seconds(cx.world.now.saturating_sub(cx.world.lag))),
        Reading::Clock => changing(move |cx| clock(cx)),
        Reading::Day => changing(|cx| ((cx.world.clock + cx.world.now) / crate::state::DAY) as f64),
        Reading::Elapsed => Code::number_fn(|cx| cx.elapsed()),
        Reading::Likelihood => Code::number_fn(|cx| cx.me.goals[cx.goal].likelihood),
        Reading::Said => Code::run(|cx| cx.said()),
        Reading::Valence => changing(|cx| cx.mood()[0]),
        Reading::Activity => changing(|cx| cx.mood()[1]),
        Reading::Emotions(emotions) => Code::number_fn(move |cx| cx.feels(emotions)),
        Reading::Curve(curve) => {
            changing(move |cx| on_curve(&cx.compiled.play.curves[curve as usize], clock(cx)))
        }
        Reading::Progress(index) => {
            changing(move |cx| cx.world.happenings[index as usize].progress(cx.world.now))
        }
    }
}

fn template(pieces: Vec<Code>, span: Span) -> Code {
    Code::run(move |cx| {
        let mut text = String::new();
        for piece in &pieces {
            let value = piece.get(cx);
            cx.write(&mut text, value);
            if text.len() > limits::TEXT_BYTES {
                let limit = limits::TEXT_BYTES >> 10;
                cx.give_up(span, format!("this text is over the limit of {limit} KB"));
                return Value::NONE;
            }
        }
        let value = cx.world.texts().intern(&text);
        value.unwrap_or_else(|| {
            let limit = Texts::MOST >> 20;
            cx.give_up(span, format!("the play holds too much text: the limit is {limit} MB"));
            Value::NONE
        })
    })
}

impl Context<'_> {
    /// Seconds since the present goal started.
    #[inline(always)]
    pub fn elapsed(&self) -> f64 {
        self.unsteady();
        let goal = &self.me.goals[self.goal];
        if goal.active { (self.world.now - goal.since) as i64 as f64 / 1000.0 } else { 0.0 }
    }

    /// The values of some variables.
    #[inline(always)]
    pub fn binding(&self, variables: &[Variable]) -> Values {
        few(variables.iter().map(|&variable| self.scratch.variables[variable as usize]))
    }

    /// Gives some variables those values again.
    #[inline]
    pub fn rebind(&mut self, variables: &[Variable], binding: &[Value]) {
        for (&variable, &value) in variables.iter().zip(binding) {
            self.scratch.variables[variable as usize] = value;
        }
    }

    /// Metres to an entity, by some way of measuring between two points.
    fn measure(&self, to: Value, metres: impl Fn(DVec3, DVec3) -> Option<f64>) -> Value {
        self.unsteady();
        let to = to.entity().and_then(|id| self.world.present(id));
        let from = self.world.entities[self.id.slot()].position;
        to.and_then(|to| metres(from, to.position)).map_or(Value::NONE, Value::number)
    }

    fn hops(&self, to: Value) -> Value {
        let area =
            self.universal(to, Function::Area).entity().filter(|&area| self.world.is_area(area));
        let hops = area.and_then(|area| {
            self.compiled.places.hops(self.world, self.area(), area.slot() as Index)
        });
        hops.map_or(Value::NONE, |hops| Value::number(hops.into()))
    }

    /// How many seats of something others have not claimed.
    pub fn free(&self, seat: Value) -> Value {
        self.unsteady();
        let Some(entity) = seat.entity().and_then(|id| self.world.present(id)) else {
            return Value::NONE;
        };
        let taken = self
            .world
            .seats()
            .get(&entity.id)
            .map_or(0, |holders| holders.iter().filter(|&&holder| holder != self.id).count());
        if taken > 0 && self.in_cycle {
            self.world.waiters().note(entity.id, self.id, self.me.cycles);
        }
        Value::number(f64::from(self.compiled.persona(entity.persona).seats) - taken as f64)
    }
}
