//! The entries in a persona's tables.

use std::sync::Arc;

use pathema_grammar::play;
use pathema_grammar::play::{Class, Drift, Emotions, Expr, Form, Index, Sort};

use super::Trigger;
use super::pattern::Pattern;
use crate::eval::{Code, Compiler, Condition, Context, Effect, EventPattern};
use crate::state::{Source, Value};

/// What one of a persona's own names is.
#[derive(Default)]
pub(crate) enum Slot {
    #[default]
    Absent,
    /// A factor of personality that is not given.
    Zero,
    Has {
        at: u32,
        ranged: bool,
        visible: bool,
        class: Class,
        among: Option<Box<[Value]>>,
    },
    Need {
        at: u32,
        curve: Option<Box<[(f64, f64)]>>,
    },
    Feature(Arc<Feature>),
}

pub(crate) struct Opinion {
    pub about: Class,
    /// Where its starting value, range and half-life are kept.
    pub at: u32,
    pub fades: bool,
}

/// What a persona does with events of one topic.
#[derive(Default)]
pub(crate) struct Interest {
    /// Its simple patterns together: the kinds of subject that match whatever the object, those
    /// that match if the first object is oneself, and those that match if the subject is.
    pub kinds: [u64; 3],
    /// Whether there is more to it than that: a pattern that is not simple, or an `ignores`.
    pub is_subtle: bool,
    pub patterns: Vec<Arc<EventPattern>>,
    pub ignores: Vec<Arc<Trigger>>,
    /// Each with its number among the persona's.
    pub reactions: Vec<(u32, Arc<Reaction>)>,
    pub remembers: Vec<Arc<Remembers>>,
    /// Whether a `wait for` names it.
    pub is_awaited: bool,
    /// The conversations that it may start, in written order.
    pub openings: Vec<Index>,
}

/// A threshold or a half-life.
#[derive(Clone, Default)]
pub(crate) enum Measure {
    #[default]
    Usual,
    Fixed(f64),
    /// Among the entity's values.
    Drawn(usize),
    Live(Arc<Code>),
}

impl Measure {
    /// Whether it is the same for everyone with the same usual value.
    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Usual | Self::Fixed(_))
    }

    #[inline(always)]
    pub fn get(&self, cx: &mut Context<'_>, usual: f64) -> f64 {
        match self {
            Self::Usual => usual,
            Self::Fixed(number) => *number,
            _ => self.work_out(cx, usual),
        }
    }

    #[cold]
    fn work_out(&self, cx: &mut Context<'_>, usual: f64) -> f64 {
        match self {
            Self::Usual | Self::Fixed(_) => self.get(cx, usual),
            Self::Drawn(at) => cx.me.values[*at].or(usual),
            Self::Live(code) => cx.guarded(|cx| code.get(cx)).unwrap_or_default().or(usual),
        }
    }
}

/// What is evaluated once, as an entity is created, to give it an attribute, a need or an opinion.
#[derive(Default)]
pub(crate) struct Attribute {
    pub name: Index,
    pub start: Option<Code>,
    pub range: Option<[Code; 2]>,
    /// A need's change per second, or an opinion's half-life.
    pub rate: Option<Code>,
    /// The entity's own names that those read, which must be given their values first.
    pub needs: Vec<Index>,
}

pub(crate) struct Percept {
    pub whom: Pattern,
    pub when: Condition,
    pub attributes: Vec<(Index, Code)>,
}

pub(crate) struct Attitude {
    pub whom: Pattern,
    pub appeal: Code,
    pub when: Condition,
}

pub(crate) struct Remembers {
    pub trigger: Trigger,
    pub relation: Index,
    pub lasts: Option<Code>,
    pub reminds: Option<Code>,
}

pub(crate) struct Reaction {
    pub trigger: Trigger,
    pub effects: Vec<Effect>,
    pub source: Source,
}

pub(crate) struct Feature {
    pub parameter: Option<usize>,
    pub value: Code,
    /// The emotions that it sums, if that is all that it does.
    pub emotions: Option<Emotions>,
    /// Whether it is sure to call no other.
    pub is_leaf: bool,
}

impl Compiler<'_> {
    pub(super) fn feature(&mut self, parameter: Option<play::Variable>, value: &Expr) -> Feature {
        let is_leaf = !value.holds_any(&|form| self.calls_other_code(form));
        let emotions = match value.form {
            Form::Reading(play::Reading::Emotions(emotions)) => Some(emotions),
            _ => None,
        };
        let parameter = parameter.map(|variable| variable as usize);
        self.scope.is_peeked_at = true;
        let value = self.code(value);
        self.scope.is_peeked_at = false;
        Feature { parameter, value, emotions, is_leaf }
    }

    pub(super) fn attribute(&mut self, attribute: &play::Attribute) -> Attribute {
        let rate = match &attribute.sort {
            Sort::Need(Drift::Rate(rate)) | Sort::Opinion(_, Some(rate)) => Some(rate),
            _ => None,
        };
        Attribute {
            name: attribute.name,
            start: self.optional(&attribute.start),
            range: attribute.range.as_ref().map(|range| range.each_ref().map(|end| self.code(end))),
            rate: rate.map(|rate| self.code(rate)),
            needs: own_names(
                attribute.start.iter().chain(attribute.range.iter().flatten()).chain(rate),
            ),
        }
    }
}

/// The names of its own that some expressions read.
pub(crate) fn own_names<'e>(exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Index> {
    let mut names = Vec::new();
    for expr in exprs {
        expr.walk(&mut |part| {
            if let Form::Own(name, _) = part.form {
                names.push(name);
            }
        });
    }
    names
}
