//! Actions, their outcomes, and calls of them.

use pathema_protocol::Verb;

use super::Checker;
use super::names::twice;
use super::pattern::arguments;
use super::personas::Who;
use super::scope::{Binding, Context};
use super::text_typos::Holder;
use super::typing::Type;
use crate::limits;
use crate::play::{AREA, Action, ActionOption, Call, Class, Expr, Form, Index, Outcome, Relation};
use crate::syntax::{Node, Rule};

/// What calls need to know, before any action's body is checked.
#[derive(Default)]
pub(super) struct Signatures<'a> {
    /// The types of each fact's arguments.
    pub facts: Vec<Vec<Class>>,
    /// Each action's parameters, as they are bound inside it.
    parameters: Vec<Vec<Binding<'a>>>,
}

impl<'a> Checker<'a> {
    pub(super) fn check_signatures(&mut self) {
        for node in self.declared.facts.nodes.clone() {
            let types = self.limit_arguments(node.list(Rule::columns));
            let types = types.iter().map(|it| it.after(Rule::ONE).unwrap_or(it));
            let classes = Vec::from_iter(types.map(|class| self.class(class)));
            let is_private = node.has(Rule::PRIVATE);
            self.play.relations.push(Relation::Declared { is_private, weighing: None });
            self.play.facts.push((self.text(&node[1]).into(), classes.len()));
            self.signatures.facts.push(classes);
        }
        for (index, node) in (0..).zip(self.declared.actions.nodes.clone()) {
            self.enter(Context::Action, Who::Anyone);
            let (mut objects, mut options) = (Vec::new(), Vec::new());
            let parameters: Vec<&Node> = node.all(Rule::parameter).collect();
            for parameter in self.limit_arguments(&parameters) {
                let name = self.text(&parameter[0]);
                if let Some(first) = self.binding(name) {
                    self.report(twice(name, parameter[0].span, first.span));
                }
                if parameter.has(Rule::variable) {
                    let class = self.class(&parameter[1]);
                    objects.push((self.bind(&parameter[0], Type::of(class)), class));
                } else {
                    let (default, found) = self.default_of(parameter);
                    self.texts.write(Holder::Option(index, options.len()), &default);
                    options.push(ActionOption {
                        name: name.into(),
                        variable: self.bind(&parameter[0], found),
                        default,
                    });
                }
            }
            self.signatures.parameters.push(self.scope.bound.clone());
            let verb = Verb {
                name: self.text(&node[1]).into(),
                objects: objects.len(),
                uses: self.resource_names(index),
                perform: Vec::new(),
            };
            let uses = self.resources.bits_of_action(index);
            let uninterruptible =
                node.all(Rule::manner).any(|manner| manner.has(Rule::UNINTERRUPTIBLE));
            // The rest is checked once all the signatures are known.
            let action =
                Action { verb, objects, options, uses, uninterruptible, ..Action::default() };
            self.play.actions.push(action);
        }
    }

    fn default_of(&mut self, option: &Node) -> (Expr, Type) {
        let (name, value) = (self.text(&option[0]), self.text(&option[1]));
        if matches!(self.thing(value), Some(super::declare::Thing::Kind(_)))
            || ["number", "text", "any"].contains(&value)
        {
            self.error(
                option.span,
                "an object's name starts with `?`",
                format!("write `?{name}:{value}`"),
            );
            return super::typing::nothing(option.span);
        }
        let (default, found) = self.value(&option[1]);
        (default, found.widened())
    }

    fn limit_arguments<'n, N: std::borrow::Borrow<Node>>(&mut self, list: &'n [N]) -> &'n [N] {
        if let Some(extra) = list.get(limits::ARGUMENTS) {
            self.error(
                extra.borrow().span,
                format!("too many arguments: the limit is {}", limits::ARGUMENTS),
                "split it into several",
            );
        }
        &list[..list.len().min(limits::ARGUMENTS)]
    }

    pub(super) fn check_actions(&mut self) {
        for (index, node) in self.declared.actions.nodes.clone().into_iter().enumerate() {
            self.enter(Context::Action, Who::Anyone);
            self.scope.bound = self.signatures.parameters[index].clone();
            let after = |keyword: Rule| {
                node.all(Rule::manner).filter_map(move |manner| manner.after(keyword))
            };
            let takes = self.single(after(Rule::TAKES), "takes").map(|takes| self.amount(takes));
            let goes_to = self
                .single(after(Rule::TO), "goes to")
                .map(|term| self.value_of(term, Type::ENTITY));
            let captions = node.lines(Rule::caption).map(|line| &line[1]);
            let caption = self.single(captions, "caption").map(|it| self.phrase(it, false));
            let perform =
                node.lines(Rule::perform).map(|line| self.perform(&line[1], index)).collect();
            let requires =
                all(after(Rule::REQUIRES).map(|condition| self.condition(condition)).collect());
            let outcomes = self.outcomes(node.block(), false);
            let action = &mut self.play.actions[index];
            action.takes = takes;
            action.goes_to = goes_to;
            action.requires = requires;
            action.caption = caption;
            action.verb.perform = perform;
            action.outcomes = outcomes;
        }
    }

    /// The only one of something that may be said once.
    pub(super) fn single<'n>(
        &mut self,
        mut nodes: impl Iterator<Item = &'n Node>,
        what: &str,
    ) -> Option<&'n Node> {
        let first = nodes.next()?;
        for again in nodes {
            self.report(twice(what, again.span, first.span));
        }
        Some(first)
    }

    fn outcomes(&mut self, nodes: &[Node], under_if: bool) -> Vec<Outcome> {
        self.scoped("only to the end of its block", |checker| {
            nodes.iter().filter_map(|node| checker.outcome(node, under_if)).collect()
        })
    }

    fn outcome(&mut self, node: &Node, under_if: bool) -> Option<Outcome> {
        match node.rule {
            Rule::set => self.set(node).map(Outcome::Set),
            Rule::tell => self.tell(node).map(Outcome::Set),
            Rule::remove => {
                self.usage.removes = true;
                Some(Outcome::Remove(self.movable(&node[1])))
            }
            Rule::put => {
                Some(Outcome::Put(self.movable(&node[1]), self.value_of(&node[3], Type::ENTITY)))
            }
            Rule::spawn => {
                let name = node.child(Rule::word)?;
                let place = self.value_of(node.after(Rule::IN)?, Type::ENTITY);
                let kind = self.kind(name);
                if kind.is_some_and(|kind| self.personas.descends(kind, AREA)) {
                    self.error(
                        name.span,
                        "an area cannot be spawned",
                        "spawn a prop or a character",
                    );
                }
                let found = kind.map_or(Type::Unknown, |kind| Type::of(Class::Kind(kind)));
                let variable =
                    node.child(Rule::variable).map(|variable| self.bind(variable, found));
                Some(Outcome::Spawn(variable, kind?, place))
            }
            Rule::branch => {
                let (condition, then) = self.scoped("only inside this `if`", |checker| {
                    (checker.condition(&node[1]), checker.outcomes(node.block(), true))
                });
                Some(Outcome::If(
                    condition,
                    then,
                    self.outcomes(node.child(Rule::otherwise).map_or(&[], Node::block), true),
                ))
            }
            _ => {
                if under_if {
                    let title = format!("`{}` may not stand under `if`", self.text(&node[0]));
                    self.error(node[0].span, title, "it is needed before the action is done: make two actions, and choose between them in a goal");
                }
                None
            }
        }
    }

    /// A term that must be a prop or a character.
    fn movable(&mut self, node: &Node) -> Expr {
        let (expr, found) = self.value(node);
        self.require(node.span, found, Type::ENTITY);
        self.usage.moved.insert(found.who());
        let is_area = match found.who() {
            Who::Kind(kind) => self.personas.descends(kind, AREA),
            Who::Persona(persona) => self.play.personas[persona as usize].is(AREA),
            Who::Anyone => false,
        };
        if is_area {
            self.error(
                node.span,
                "an area cannot be moved or removed",
                "name a prop or a character",
            );
        }
        expr
    }

    pub(super) fn action_name(&mut self, node: &Node) -> Option<Index> {
        let (name, declared) = (self.text(node), &self.declared);
        if declared.routines.names.get(name).is_some() && declared.actions.names.get(name).is_none()
        {
            let help = format!("only a step of a plan can do one: `plan {{ do {name} }}`");
            self.error(
                node.span,
                format!("`{name}` is a routine, and an action is wanted here"),
                help,
            );
            return None;
        }
        self.resolve(node, "action", |checker| &checker.declared.actions.names)
    }

    pub(super) fn object_classes(&self, action: Index) -> Vec<Class> {
        let action = self.play.actions.get(action as usize);
        action
            .map(|action| action.objects.iter().map(|&(_, class)| class).collect())
            .unwrap_or_default()
    }

    /// The position of an option among its action's, and its type.
    pub(super) fn option_name(&mut self, action: Index, node: &Node) -> Option<(usize, Type)> {
        let parameters = self.signatures.parameters.get(action as usize)?.iter().copied();
        let options = Vec::from_iter(parameters.filter(|option| !option.name.starts_with('?')));
        let names = Vec::from_iter(options.iter().map(|option| option.name));
        let position = self.one_of(node, "option", &names)?;
        self.note(node.span, "option", options[position].span);
        Some((position, options[position].found))
    }

    /// A call that is to be carried out, so that every argument is a value.
    pub(super) fn call(&mut self, node: &Node) -> Option<Call> {
        let action = self.action_name(&node[0])?;
        self.usage.done.insert(action);
        let (given, objects): (Vec<&Node>, Vec<&Node>) =
            arguments(node).iter().partition(|node| node.rule == Rule::option);
        let classes = self.object_classes(action);
        if !self.has_arguments(node, self.text(&node[0]), &objects, classes.len()..=classes.len()) {
            return None;
        }
        let objects = self.given(objects, &classes, |place| Holder::Object(action, place));
        let named = objects.iter().enumerate().filter(|it| it.1.entity().is_some());
        // A test's `make` needs no way there.
        let named = named.filter(|_| self.scope.context != Context::Test);
        self.usage.named.extend(named.map(|(place, name)| (action, place, name.clone())));
        let mut options: Vec<(usize, Expr)> = Vec::new();
        for option in given {
            let Some((position, wanted)) = self.option_name(action, &option[0]) else { continue };
            if let Some((_, first)) = options.iter().find(|(known, _)| *known == position) {
                self.report(twice(self.text(&option[0]), option[0].span, first.span));
            }
            let value = self.value_of(&option[1], wanted);
            self.texts.write(Holder::Option(action, position), &value);
            if self.text(&option[0]) == "lasts" {
                self.warn_if_negative(value.number(), value.span);
            }
            options.push((position, value));
        }
        Some(Call { action, objects, options, span: node.span })
    }
}

/// The condition that all of these hold, unless there are none.
pub(super) fn all(mut conditions: Vec<Expr>) -> Option<Expr> {
    match &conditions[..] {
        [first, _, ..] => Some(Expr { span: first.span, form: Form::All(conditions) }),
        _ => conditions.pop(),
    }
}
