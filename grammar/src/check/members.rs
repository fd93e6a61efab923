//! The names that belong to kinds and characters: attributes, features, goals and symbols.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Checker;
use super::declare::Thing;
use super::names::Names;
use super::personas::Who;
use super::typing::Type;
use crate::play::{Class, Emotion, FACTORS, Index};
use crate::syntax::{Node, Rule};

/// The attributes that everything has, which come after the Big Five.
pub(super) const UNIVERSAL: [&str; 3] = ["area", "holder", "impact"];

/// The ways in which a persona can have a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum As {
    /// A `has` or a `need`.
    Attribute,
    /// A `has` that is not private.
    Visible,
    /// A feature with no parameter.
    Feature,
    /// A feature with one.
    Function,
    /// An opinion, or something that `perceives` gives: an attribute of its models of others.
    Notion,
    /// A goal. Goals are numbered apart.
    Goal,
}

/// Every such name in the play.
#[derive(Default)]
pub(super) struct Members<'a> {
    pub attributes: Names<'a>,
    pub goals: Names<'a>,
    pub symbols: Names<'a>,
    /// The type of each attribute, where all its declarations agree.
    pub types: FxHashMap<Index, Type>,
    /// The symbols that each attribute may hold, if every declaration of it lists them.
    pub among: FxHashMap<Index, Option<Vec<&'a str>>>,
    /// Whom each notion can be about.
    pub about: FxHashMap<Index, Vec<Who>>,
    /// The personas, in order, that have each name in each way.
    holders: FxHashMap<(As, Index), Vec<Index>>,
    answers: RefCell<FxHashMap<(As, Index, Who), bool>>,
}

impl<'a> Checker<'a> {
    pub(super) fn gather_members(&mut self) {
        self.members.attributes = Names::of(FACTORS.into_iter().chain(UNIVERSAL));
        let traits = self.personas.traits.clone();
        for symbol in traits.iter().flat_map(|(node, _)| node.list_after(Rule::AMONG)) {
            self.members.symbols.intern(self.text(symbol), symbol.span);
        }
        let gives: Vec<Vec<(As, Index)>> =
            traits.iter().map(|(node, _)| self.names_given_by(node)).collect();
        for (index, persona) in (0..).zip(&self.play.personas) {
            for key in persona.traits.iter().flat_map(|&index| &gives[index as usize]) {
                let holders = self.members.holders.entry(*key).or_default();
                if holders.last() != Some(&index) {
                    holders.push(index);
                }
            }
        }
        for follower in self.personas.followers.clone() {
            for node in self.declared.entities[follower as usize].node.lines(Rule::has) {
                self.names_given_by(node);
            }
        }
        self.play.attributes = self.members.attributes.all().map(Into::into).collect();
        self.play.goals = self.members.goals.all().map(Into::into).collect();
        self.note_traits();
    }

    /// Whether anyone who could be meant has a name in this way.
    pub(super) fn could_have(&self, who: Who, how: As, name: Index) -> bool {
        let Some(holders) = self.members.holders.get(&(how, name)) else { return false };
        let any = || self.personas.any_of(holders, who);
        match who {
            Who::Kind(_) => {
                *self.members.answers.borrow_mut().entry((how, name, who)).or_insert_with(any)
            }
            _ => any(),
        }
    }

    pub(super) fn attribute_type(&self, name: Index) -> Type {
        let is_factor = (name as usize) < FACTORS.len();
        self.members.types.get(&name).copied().unwrap_or(if is_factor {
            Type::Number
        } else {
            Type::Unknown
        })
    }

    fn names_given_by(&mut self, node: &'a Node) -> Vec<(As, Index)> {
        let evident = |checker: &Self| {
            node.child(Rule::start_value)
                .map_or(Type::Number, |value| checker.evident_type(&value[0]))
        };
        match node.rule {
            Rule::goal => {
                vec![(As::Goal, self.members.goals.intern(self.text(&node[1]), node[1].span))]
            }
            Rule::need => vec![(As::Attribute, self.add_attribute(&node[1], Type::Number, &[]))],
            Rule::feature => {
                let how = if node.has(Rule::variable) { As::Function } else { As::Feature };
                vec![(how, self.add_attribute(&node[1], evident(self), &[]))]
            }
            Rule::has => {
                let among = node.list_after(Rule::AMONG);
                let found = match declared_type(node).map(|class| self.class(class)) {
                    Some(class) => Type::of(class),
                    None if node.has(Rule::range) => Type::Number,
                    None if !among.is_empty() => Type::Text,
                    None => evident(self),
                };
                let name = self.add_attribute(&node[1], found, among);
                let visible = (!node.has(Rule::PRIVATE)).then_some((As::Visible, name));
                [(As::Attribute, name)].into_iter().chain(visible).collect()
            }
            Rule::opinion => {
                let name = self.add_attribute(&node[1], evident(self), &[]);
                let about = if let Class::Kind(kind) = self.class(&node[3]) {
                    Who::Kind(kind)
                } else {
                    Who::Anyone
                };
                vec![self.add_notion(name, about)]
            }
            Rule::perceives => Vec::from_iter(node.all(Rule::percept).map(|percept| {
                let name = self.members.attributes.intern(self.text(&percept[0]), percept[0].span);
                self.add_notion(name, Who::Anyone)
            })),
            _ => Vec::new(),
        }
    }

    fn add_notion(&mut self, name: Index, about: Who) -> (As, Index) {
        let subjects = self.members.about.entry(name).or_default();
        if subjects.last() != Some(&about) {
            subjects.push(about);
        }
        (As::Notion, name)
    }

    fn add_attribute(&mut self, node: &'a Node, found: Type, among: &'a [Node]) -> Index {
        let text = self.text(node);
        if UNIVERSAL.contains(&text) {
            self.error(
                node.span,
                format!("everything already has `{text}`"),
                "choose another name",
            );
        }
        let name = self.members.attributes.intern(text, node.span);
        self.members
            .types
            .entry(name)
            .and_modify(|known| *known = known.or(found))
            .or_insert(found);
        let symbols = self.members.among.entry(name).or_insert(Some(Vec::new()));
        match symbols {
            Some(known) if !among.is_empty() => {
                let new: Vec<&str> = among
                    .iter()
                    .map(|symbol| self.sources.text(symbol.span))
                    .filter(|symbol| !known.contains(symbol))
                    .collect();
                known.extend(new);
            }
            _ => *symbols = None,
        }
        name
    }

    /// The type of an expression, if that is plain before any name is resolved.
    fn evident_type(&self, node: &Node) -> Type {
        use Rule::*;
        match node.rule {
            number | time_of_day | sum | product | negative => Type::Number,
            string => Type::Text,
            comparison if node.has(thought) => Type::Unknown,
            TRUE | FALSE | recalls | disbelieves | expr | conjunction | negation | comparison
            | does | sees | knows | believes | active | during | chance => Type::Truth,
            application
                if ["random", "count", "sum", "min", "max", "clamp"]
                    .contains(&self.text(&node[0])) =>
            {
                Type::Number
            }
            word => match (self.text(node), self.thing(self.text(node))) {
                (_, Some(Thing::Entity(_))) => Type::Entity(Who::Anyone),
                ("positive" | "negative", _) => Type::Number,
                (other, _)
                    if Emotion::NAMES.contains(&other)
                        && self.members.symbols.get(other).is_none() =>
                {
                    Type::Number
                }
                _ => Type::Unknown,
            },
            _ => Type::Unknown,
        }
    }
}

/// The type after the colon of a `has`.
pub(super) fn declared_type(has: &Node) -> Option<&Node> {
    Some(&has[2]).filter(|node| node.rule != Rule::start_value)
}
