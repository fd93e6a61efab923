//! Expressions, conditions and patterns.

use pathema_protocol::GoalChange;

use super::{Emotions, Index};
use crate::source::Span;

/// A slot for a variable, unique in the play. Goals share the slot of each name, which is how a
/// goal sees the variables of the one that activates it.
pub type Variable = u32;

/// An expression, and where it is written.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it is.
    pub form: Form,
    /// Where it is.
    pub span: Span,
}

/// The forms of expression.
#[derive(Clone, Debug)]
pub enum Form {
    /// A value that never changes.
    Constant(Constant),
    /// A string with inserts, in pieces.
    Template(Vec<Expr>),
    /// `self`
    Me,
    /// A bound variable, or an option inside its action.
    Variable(Variable),
    /// An attribute, need or feature of `self`, and what the name means to one who has none such.
    Own(Index, Option<Box<Expr>>),
    /// A feature with its argument.
    Feature(Index, Box<Expr>),
    /// `x.attribute`
    Attribute(Box<Expr>, Index),
    /// A built-in value.
    Reading(Reading),
    /// A built-in function, or one of the attributes that everything has.
    Apply(Function, Vec<Expr>),
    /// `feels(emotion, x)`
    Feels(Emotions, Box<Expr>),
    /// Operators of one strength, from left to right.
    Arithmetic(Box<Expr>, Vec<(Operator, Expr)>),
    /// The condition, and the two values.
    If(Box<[Expr; 3]>),
    /// The value and the condition, and the variables whose distinct bindings it ranges over.
    Aggregate(Aggregate, Box<[Expr; 2]>, Vec<Variable>),
    /// `and`
    All(Vec<Expr>),
    /// `or`
    Any(Vec<Expr>),
    /// `not`
    Not(Box<Expr>),
    /// A comparison.
    Compare(Comparison, Box<[Expr; 2]>),
    /// `x is kind`
    Is(Box<Expr>, Class),
    /// `sees term`
    Sees(Box<Pattern>),
    /// `knows term`, and whether its kind is one of areas.
    Knows(Box<Pattern>, bool),
    /// `believes fact(...)`
    Believes(Index, Vec<Pattern>),
    /// `certainty(fact(...))`
    Certainty(Index, Vec<Expr>),
    /// `x.attribute`, as it was last seen with all of some others there.
    Witnessed(Vec<Expr>, Box<Expr>, Index),
    /// `x does action(...)`
    Does(Box<Event>),
    /// `goal name active`
    Active(Index),
    /// `during happening`
    During(Index),
    /// `chance p`
    Chance(Box<Expr>),
    /// `chance p per unit`: the unit in seconds, and the variables that tell one draw from another.
    Rate(Box<Expr>, f64, Vec<Variable>),
}

/// A value that is written out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// `none`
    None,
    /// `true` or `false`
    Truth(bool),
    /// A number.
    Number(f64),
    /// One of the play's texts.
    Text(Index),
    /// One of the play's entities.
    Entity(Index),
}

/// The built-in values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// `time`
    Time,
    /// `clock`
    Clock,
    /// `day`
    Day,
    /// `elapsed`
    Elapsed,
    /// `likelihood`
    Likelihood,
    /// `said`
    Said,
    /// `mood.valence`
    Valence,
    /// `mood.activity`
    Activity,
    /// The sum of these emotions' intensities.
    Emotions(Emotions),
    /// A curve's value now.
    Curve(Index),
    /// `progress(happening)`
    Progress(Index),
}

/// The built-in functions and attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the language's own")]
pub enum Function {
    Min,
    Max,
    Abs,
    Clamp,
    Floor,
    Mod,
    News,
    Random,
    Distance,
    Route,
    Hops,
    Free,
    Liking,
    Area,
    Holder,
    Impact,
}

impl Function {
    /// The one that reads an attribute, if that is one that everything has. Those are numbered just
    /// after the factors of personality.
    pub fn of_attribute(name: Index) -> Option<Self> {
        let position = (name as usize).checked_sub(super::FACTORS.len())?;
        [Self::Area, Self::Holder, Self::Impact].get(position).copied()
    }
}

/// `+`, `-`, `*` and `/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "arithmetic")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// `==`, `!=`, `<`, `<=`, `>` and `>=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "arithmetic")]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// The aggregates. `count` is the sum of 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the language's own")]
pub enum Aggregate {
    Sum,
    Lowest,
    Highest,
}

/// A type, as it is tested at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Any value.
    Any,
    /// Any number.
    Number,
    /// Any text.
    Text,
    /// An entity of this kind.
    Kind(Index),
}

/// What a value must be to match.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// Its type.
    pub class: Class,
    /// What else is asked of it, or done with it.
    pub role: Role,
}

/// The part that a pattern plays, beyond its type.
#[derive(Clone, Debug)]
pub enum Role {
    /// None.
    Free,
    /// It binds a variable.
    Bind(Variable),
    /// The value must equal this.
    Equal(Expr),
}

/// A pattern of events.
#[derive(Clone, Debug)]
pub struct Event {
    /// What sort of thing happened.
    pub topic: Topic,
    /// Who did it.
    pub subject: Pattern,
    /// The first of its objects.
    pub objects: Vec<Pattern>,
    /// Options, by their position among the action's.
    pub options: Vec<(usize, Pattern)>,
}

/// What sort of thing happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Topic {
    /// An action was done.
    Did(Index),
    /// An action failed.
    Failed(Index),
    /// A sensor fired.
    Sensor(Index),
    /// A happening began.
    Happening(Index),
    /// One's own goal of this name started, succeeded or failed.
    Goal(Index, GoalChange),
}

impl Pattern {
    /// `any`
    pub const ANY: Self = Self { class: Class::Any, role: Role::Free };

    /// What the value must equal, if anything.
    pub fn expr(&self) -> Option<&Expr> {
        if let Role::Equal(expr) = &self.role { Some(expr) } else { None }
    }
}

impl Event {
    /// Its subject, objects and options.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let options = self.options.iter().map(|(_, pattern)| pattern);
        std::iter::once(&self.subject).chain(&self.objects).chain(options)
    }
}

impl Expr {
    /// Its value, if it is a number that never changes.
    pub fn number(&self) -> Option<f64> {
        if let Form::Constant(Constant::Number(number)) = self.form { Some(number) } else { None }
    }

    /// The entity that it names, if it does.
    pub fn entity(&self) -> Option<Index> {
        if let Form::Constant(Constant::Entity(entity)) = self.form { Some(entity) } else { None }
    }

    /// The expressions directly inside it.
    pub fn parts(&self) -> Vec<&Expr> {
        use Form::*;
        match &self.form {
            Constant(_) | Me | Variable(_) | Reading(_) | Active(_) | During(_) => Vec::new(),
            Own(_, otherwise) => otherwise.iter().map(AsRef::as_ref).collect(),
            Template(parts) | Apply(_, parts) | Certainty(_, parts) | All(parts) | Any(parts) => {
                parts.iter().collect()
            }
            Witnessed(thinkers, whose, _) => thinkers.iter().chain([&**whose]).collect(),
            Feature(_, part) | Attribute(part, _) | Feels(_, part) | Not(part) | Is(part, _) => {
                vec![part]
            }
            Chance(part) | Rate(part, ..) => vec![part],
            Arithmetic(first, rest) => {
                std::iter::once(&**first).chain(rest.iter().map(|(_, part)| part)).collect()
            }
            If(parts) => parts.iter().collect(),
            Aggregate(_, parts, _) | Compare(_, parts) => parts.iter().collect(),
            Sees(pattern) | Knows(pattern, _) => pattern.expr().into_iter().collect(),
            Believes(_, patterns) => patterns.iter().filter_map(Pattern::expr).collect(),
            Does(event) => event.patterns().filter_map(Pattern::expr).collect(),
        }
    }

    /// Those of them that are read in the same mind as it is, to be changed.
    pub(crate) fn parts_mut(&mut self) -> Vec<&mut Expr> {
        use Form::*;
        match &mut self.form {
            Template(parts) | Apply(_, parts) | All(parts) | Any(parts) => {
                parts.iter_mut().collect()
            }
            Attribute(part, _) | Not(part) | Is(part, _) => vec![part],
            Arithmetic(first, rest) => {
                rest.iter_mut().map(|(_, part)| part).chain([&mut **first]).collect()
            }
            If(parts) => parts.iter_mut().collect(),
            Aggregate(_, parts, _) | Compare(_, parts) => parts.iter_mut().collect(),
            _ => Vec::new(),
        }
    }

    /// Calls `visit` with it and with everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        for part in self.parts() {
            part.walk(visit);
        }
    }

    /// Whether it, or anything inside it, passes a test.
    pub fn holds_any(&self, test: &impl Fn(&Form) -> bool) -> bool {
        test(&self.form) || self.parts().into_iter().any(|part| part.holds_any(test))
    }

    /// Whether it draws from the dice.
    pub fn is_random(&self) -> bool {
        self.holds_any(&|form| matches!(form, Form::Chance(_) | Form::Apply(Function::Random, _)))
    }

    /// Whether, as a condition, it can bind a variable that outlives it.
    pub fn binds(&self) -> bool {
        let binds = |pattern: &Pattern| matches!(pattern.role, Role::Bind(_));
        match &self.form {
            Form::All(parts) | Form::Any(parts) => parts.iter().any(Self::binds),
            Form::Sees(pattern) | Form::Knows(pattern, _) => binds(pattern),
            Form::Believes(_, patterns) => patterns.iter().any(binds),
            Form::Does(event) => event.patterns().any(binds),
            _ => false,
        }
    }
}

impl Operator {
    /// Its result, with `none` as not-a-number. Division by zero gives 0.
    #[inline]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide if right == 0.0 => left * 0.0,
            Self::Divide => left / right,
        }
    }
}
