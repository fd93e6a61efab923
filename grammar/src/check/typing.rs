//! Types, as far as they can be known before the play runs.

use super::Checker;
use super::personas::Who;
use crate::play::{Class, Constant, Expr, Form};
use crate::source::Span;
use crate::syntax::{Node, Rule};

/// What an expression gives, when it does not give `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    /// It fits anywhere.
    Unknown,
    Number,
    Text,
    Truth,
    Entity(Who),
}

impl Type {
    pub const ENTITY: Self = Self::Entity(Who::Anyone);

    pub fn of(class: Class) -> Self {
        match class {
            Class::Any => Self::Unknown,
            Class::Number => Self::Number,
            Class::Text => Self::Text,
            Class::Kind(kind) => Self::Entity(Who::Kind(kind)),
        }
    }

    /// The type of something that may be either.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Entity(_), Self::Entity(_)) => Self::ENTITY,
            _ => Self::Unknown,
        }
    }

    /// Any entity, in place of one of some kind.
    pub fn widened(self) -> Self {
        if let Self::Entity(_) = self { Self::ENTITY } else { self }
    }

    /// The entities that it could be.
    pub fn who(self) -> Who {
        if let Self::Entity(who) = self { who } else { Who::Anyone }
    }
}

/// An expression with its type.
pub(super) type Typed = (Expr, Type);

/// Stands in for an expression that has an error.
pub(super) fn nothing(span: Span) -> Typed {
    (constant(Constant::None, span), Type::Unknown)
}

pub(super) fn constant(constant: Constant, span: Span) -> Expr {
    Expr { form: Form::Constant(constant), span }
}

impl Checker<'_> {
    /// The type that a `word` or `any` names.
    pub(super) fn class(&mut self, node: &Node) -> Class {
        let name = self.text(node);
        let class = match name.to_ascii_lowercase().as_str() {
            _ if node.rule == Rule::ANY_ => return Class::Any,
            "number" if self.thing(name).is_none() => Class::Number,
            "text" if self.thing(name).is_none() => Class::Text,
            _ => {
                let kind = self.kind(node);
                self.offer_too(node, "kind", &["number", "text"]);
                return kind.map_or(Class::Any, Class::Kind);
            }
        };
        self.note(node.span, "kind", Span::default());
        class
    }

    pub(super) fn fits(&self, found: Type, wanted: Type) -> bool {
        match (found, wanted) {
            (Type::Unknown, _) | (_, Type::Unknown) => true,
            (Type::Entity(one), Type::Entity(other)) => self.personas.overlap(one, other),
            _ => found == wanted,
        }
    }

    /// Reports a value that can never be of the type that is wanted.
    pub(super) fn require(&mut self, span: Span, found: Type, wanted: Type) {
        if self.fits(found, wanted) {
            return;
        }
        let text = self.sources.text(span);
        let title = format!(
            "wrong type: `{text}` is {}, and {} is needed here",
            self.describe(found),
            self.describe(wanted)
        );
        let help = match (found, wanted) {
            (Type::Number, Type::Truth) => format!("compare it, as in `{text} > 0`"),
            (Type::Entity(_), Type::Truth) => {
                format!("did you mean `sees {text}`, or `{text} != none`?")
            }
            (Type::Truth, Type::Number) => format!("write `if {text} then 1 else 0`"),
            (Type::Text, Type::Number | Type::Entity(_)) if text.starts_with(['"', '“']) => {
                "remove the quotes".into()
            }
            (Type::Entity(_), Type::Entity(_)) => "no entity in the play can be both".into(),
            _ => format!("give {}", self.describe(wanted)),
        };
        self.error(span, title, help);
    }

    pub(super) fn describe(&self, found: Type) -> String {
        let of_kind = |kind: u32| format!("of kind `{}`", self.play.kinds[kind as usize].name);
        match found {
            Type::Unknown => "any value".into(),
            Type::Number => "a number".into(),
            Type::Text => "a text".into(),
            Type::Truth => "a condition".into(),
            Type::Entity(Who::Anyone) => "an entity".into(),
            Type::Entity(Who::Kind(kind)) => format!("something {}", of_kind(kind)),
            Type::Entity(Who::Persona(persona)) => {
                let nearest = self.play.personas[persona as usize]
                    .kinds
                    .iter()
                    .min_by_key(|(_, remove)| remove);
                nearest.map_or("an entity".into(), |&(kind, _)| of_kind(kind))
            }
        }
    }
}
