//! Compiles each trait by itself.

use std::sync::Arc;

use pathema_grammar::play::{self, Drift, Emotions, Expr, Form, Function, Index, Sort, Trait};

use super::pattern::Pattern;
use super::{Code, Compiler, Condition, Effect, EventPattern, Reads, Rule, Trigger, goal};
use crate::character::feelings::Source;

/// A compiled trait, and what it reads before the character acts.
pub(super) struct Compiled {
    pub line: Line,
    pub reads: Reads,
}

pub(super) enum Line {
    /// One that has no code: the persona reads the checked trait.
    Plain,
    Attribute(Arc<Attribute>),
    Senses(Arc<Pattern>),
    Sight(Arc<[Code; 2]>),
    Memory(Option<Arc<Code>>),
    Knows(Arc<Pattern>),
    Believes(Arc<Effect>),
    Ignores(Arc<Trigger>),
    Perceives(Arc<Percept>),
    Personality(Vec<Arc<Attribute>>),
    Temperament(Arc<[Option<Code>; 3]>),
    /// The threshold and the half-life, each with whether it is random.
    Emotions(Emotions, [Option<(Arc<Code>, bool)>; 2]),
    Attitude(Arc<Attitude>),
    Reaction(Arc<Reaction>, Arc<EventPattern>),
    Feature(Index, Arc<Feature>),
    Rule(Arc<Rule>),
    Goal(Arc<goal::Goal>, Vec<(Arc<EventPattern>, bool)>, Reads),
}

/// What is evaluated once, as an entity is created, to give it an attribute, a need or an opinion.
#[derive(Default)]
pub(crate) struct Attribute {
    pub name: Index,
    pub start: Option<Code>,
    pub range: Option<[Code; 2]>,
    /// A need's change per second, or an opinion's half-life.
    pub pace: Option<Code>,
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
    pub(super) fn a_trait(&mut self, checked: &Trait) -> Compiled {
        let line = match checked {
            Trait::Settled | Trait::Seats(_) => Line::Plain,
            Trait::Sight(cone) => {
                Line::Sight(Arc::new(cone.each_ref().map(|part| self.code(part))))
            }
            Trait::Attribute(attribute) => Line::Attribute(Arc::new(self.attribute(attribute))),
            Trait::Senses(whom, _) => Line::Senses(Arc::new(self.pattern(whom))),
            Trait::Memory(_, time) => Line::Memory(self.optional(time).map(Arc::new)),
            Trait::Knows(whom) => Line::Knows(Arc::new(self.pattern(whom))),
            Trait::Believes(belief) => Line::Believes(Arc::new(self.effect(belief, 0))),
            Trait::Ignores(trigger) => Line::Ignores(Arc::new(self.trigger(trigger))),
            Trait::Perceives(whom, when, attributes) => self.percept(whom, when, attributes),
            Trait::Personality(factors) => self.personality(factors),
            Trait::Temperament(rest, fades) => Line::Temperament(Arc::new([
                Some(self.code(&rest[0])),
                Some(self.code(&rest[1])),
                self.optional(fades),
            ])),
            Trait::Emotions(emotions, threshold, fades) => Line::Emotions(
                *emotions,
                [threshold, fades].map(|expr| {
                    expr.as_ref().map(|expr| (Arc::new(self.code(expr)), expr.is_random()))
                }),
            ),
            Trait::Attitude(whom, appeal, when) => Line::Attitude(Arc::new(Attitude {
                whom: self.pattern(whom),
                appeal: self.code(appeal),
                when: self.when(when),
            })),
            Trait::Reaction(trigger, effects) => self.reaction(trigger, effects),
            Trait::Feature(name, parameter, value) => {
                Line::Feature(*name, Arc::new(self.feature(*parameter, value)))
            }
            Trait::Rule(rule) => Line::Rule(Arc::new(self.rule(rule))),
            Trait::Goal(checked) => {
                let goal::Compiled { goal, interests, acting } = self.goal(checked);
                self.reads |= Reads { seats: false, ..acting };
                let shared = |(pattern, is_awaited)| (Arc::new(pattern), is_awaited);
                Line::Goal(goal, interests.into_iter().map(shared).collect(), acting)
            }
        };
        Compiled { line, reads: std::mem::take(&mut self.reads) }
    }

    fn percept(
        &mut self,
        whom: &play::Pattern,
        when: &Option<Expr>,
        attributes: &[(Index, Expr)],
    ) -> Line {
        self.reads |= Reads::DETAILS;
        Line::Perceives(Arc::new(Percept {
            attributes: attributes.iter().map(|(name, value)| (*name, self.code(value))).collect(),
            whom: self.pattern(whom),
            when: self.when(when),
        }))
    }

    fn personality(&mut self, factors: &[(Index, Expr)]) -> Line {
        let attributes = factors.iter().map(|(name, value)| Attribute {
            name: *name,
            start: Some(self.code(value)),
            needs: own_names([value]),
            ..Attribute::default()
        });
        Line::Personality(attributes.map(Arc::new).collect())
    }

    fn reaction(&mut self, trigger: &play::Trigger, effects: &[play::Effect]) -> Line {
        let Some(event) = &trigger.on else { return Line::Plain };
        let source = self.source();
        let reaction = Reaction {
            trigger: self.trigger(trigger),
            effects: self.effects(effects, source),
            source,
        };
        Line::Reaction(Arc::new(reaction), Arc::new(self.interest(event)))
    }

    fn feature(&mut self, parameter: Option<play::Variable>, value: &Expr) -> Feature {
        let is_leaf = !value.holds_any(&|form| match form {
            Form::Own(name, _) | Form::Feature(name, _) => self.features.contains(name),
            other => matches!(other, Form::Apply(Function::Liking, _)),
        });
        let emotions = match value.form {
            Form::Reading(play::Reading::Emotions(emotions)) => Some(emotions),
            _ => None,
        };
        let parameter = parameter.map(|variable| variable as usize);
        Feature { parameter, value: self.code(value), emotions, is_leaf }
    }

    fn attribute(&mut self, attribute: &play::Attribute) -> Attribute {
        let pace = match &attribute.sort {
            Sort::Need(Drift::Rate(pace)) | Sort::Opinion(_, Some(pace)) => Some(pace),
            _ => None,
        };
        Attribute {
            name: attribute.name,
            start: self.optional(&attribute.start),
            range: attribute.range.as_ref().map(|range| range.each_ref().map(|end| self.code(end))),
            pace: pace.map(|pace| self.code(pace)),
            needs: own_names(
                attribute.start.iter().chain(attribute.range.iter().flatten()).chain(pace),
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
