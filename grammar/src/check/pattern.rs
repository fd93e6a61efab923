//! Patterns: of values, of facts and of events.

use pathema_protocol::GoalChange;

use super::Checker;
use super::lookup::Meaning;
use super::text_typos::Holder;
use super::typing::Type;
use crate::play::{Class, Event, Expr, Form, Index, Pattern, Role, Topic, Trigger};
use crate::syntax::{Node, Rule};

impl Checker<'_> {
    /// A term or an expression, in a place where the value will be of type `slot`.
    pub(super) fn pattern(&mut self, node: &Node, slot: Type) -> Pattern {
        self.offer_values(node, slot, true);
        let (class, role, found) = match node.rule {
            Rule::ANY_ => return Pattern::ANY,
            Rule::subject => {
                let class = node.children.get(1).map_or(Class::Any, |class| self.class(class));
                let found = if class == Class::Any { slot } else { Type::of(class) };
                match self.binding_meant(&node[0]) {
                    Some(bound) => {
                        self.require(node[0].span, bound.found, found);
                        (
                            class,
                            Role::Equal(Expr {
                                form: Form::Variable(bound.variable),
                                span: node[0].span,
                            }),
                            found,
                        )
                    }
                    None => (class, Role::Bind(self.bind(&node[0], found)), found),
                }
            }
            Rule::word => match self.meaning(node) {
                Some(Meaning::Kind(kind)) => {
                    (Class::Kind(kind), Role::Free, Type::of(Class::Kind(kind)))
                }
                Some(Meaning::Value((value, found))) => (Class::Any, Role::Equal(value), found),
                None => return Pattern::ANY,
            },
            _ => {
                let (value, found) = self.value(node);
                (Class::Any, Role::Equal(value), found)
            }
        };
        self.require(node.span, found, slot);
        if let Class::Kind(kind) = class {
            self.note_sought_kind(kind, node.span);
        }
        Pattern { class, role }
    }

    /// A pattern of entities.
    pub(super) fn sought(&mut self, node: &Node) -> Pattern {
        self.pattern(node, Type::ENTITY)
    }

    /// A fact, with a pattern for each argument. Those left out match anything.
    pub(super) fn fact_pattern(&mut self, call: &Node) -> Option<(Index, Vec<Pattern>)> {
        let fact = self.resolve(&call[0], "fact", |checker| &checker.declared.facts.names);
        let given = arguments(call);
        let classes = fact.map(|fact| self.signatures.facts[fact as usize].clone());
        let mut patterns = self.patterns(given, classes.as_deref().unwrap_or_default());
        let wanted = classes?.len();
        let least = if given.is_empty() { 0 } else { wanted };
        self.has_arguments(call, self.text(&call[0]), given, least..=wanted);
        patterns.resize(wanted, Pattern::ANY);
        let fact = fact?;
        self.note_patterns(&patterns, |place| Holder::Fact(fact, place));
        Some((fact, patterns))
    }

    fn note_patterns(&mut self, patterns: &[Pattern], holder: impl Fn(usize) -> Holder) {
        for (place, value) in
            patterns.iter().enumerate().filter_map(|it| Some((it.0, it.1.expr()?)))
        {
            self.note_sought_text(holder(place), value);
            self.warn_if_condition(value, holder(place));
        }
    }

    /// Checks every argument, even of a call that is wrong, so that its variables are bound.
    fn patterns<'n>(
        &mut self,
        given: impl IntoIterator<Item = &'n Node>,
        classes: &[Class],
    ) -> Vec<Pattern> {
        let slots =
            classes.iter().map(|&class| Type::of(class)).chain(std::iter::repeat(Type::Unknown));
        let given = given.into_iter().zip(slots);
        given.map(|(node, slot)| self.argument(|checker| checker.pattern(node, slot))).collect()
    }

    /// The pattern of someone's doing an action, or failing to.
    pub(super) fn action_event(
        &mut self,
        subject: Pattern,
        call: &Node,
        topic: fn(Index) -> Topic,
    ) -> Option<Event> {
        let action = self.action_name(&call[0]);
        let (options, objects): (Vec<&Node>, Vec<&Node>) =
            arguments(call).iter().partition(|node| node.rule == Rule::option);
        let classes = action.map(|action| self.object_classes(action)).unwrap_or_default();
        let patterns = self.patterns(objects.iter().copied(), &classes);
        let options = Vec::from_iter(options.into_iter().filter_map(|option| {
            let found = action.and_then(|action| self.option_name(action, &option[0]));
            let pattern = self.pattern(&option[1], found.map_or(Type::Unknown, |(_, slot)| slot));
            Some((found?.0, pattern))
        }));
        let action = action?;
        self.has_arguments(call, self.text(&call[0]), &objects, 0..=classes.len());
        self.note_awaited(action, call[0].span);
        self.note_patterns(&patterns, |place| Holder::Object(action, place));
        for (place, value) in options.iter().filter_map(|it| Some((it.0, it.1.expr()?))) {
            self.note_sought_text(Holder::Option(action, place), value);
        }
        Some(Event { topic: topic(action), subject, objects: patterns, options })
    }

    pub(super) fn event(&mut self, node: &Node) -> Option<Event> {
        let topic = match node[0].rule {
            Rule::SENSOR => Topic::Sensor(self.sensor_name(&node[1])?),
            Rule::HAPPENING => Topic::Happening(self.happening(&node[1])?),
            Rule::GOAL => {
                let change = match node[2].rule {
                    Rule::STARTED => GoalChange::Started,
                    Rule::SUCCEEDED => GoalChange::Succeeded,
                    _ => GoalChange::Failed,
                };
                Topic::Goal(self.goal_name(&node[1])?, change)
            }
            _ => {
                let subject = self.sought(&node[0]);
                let topic = if node.has(Rule::FAILS) { Topic::Failed } else { Topic::Did };
                return self.action_event(subject, node.child(Rule::call)?, topic);
            }
        };
        Some(Event { topic, subject: Pattern::ANY, objects: Vec::new(), options: Vec::new() })
    }

    /// The event and the `when` of a statement.
    pub(super) fn trigger(&mut self, node: &Node) -> Trigger {
        match node.child(Rule::event) {
            Some(event) => Trigger { on: self.event(event), when: self.when(node) },
            None => Trigger {
                on: None,
                when: node.after(Rule::WHEN).map(|condition| self.polled(condition)),
            },
        }
    }

    pub(super) fn sensor_name(&mut self, node: &Node) -> Option<Index> {
        self.resolve(node, "sensor", |checker| &checker.declared.sensors.names)
    }
}

/// The arguments of a call, which may have no brackets.
pub(super) fn arguments(call: &Node) -> &[Node] {
    call.child(Rule::arguments).map_or(&[], |arguments| &arguments.children)
}
