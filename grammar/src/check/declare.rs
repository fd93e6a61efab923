//! The first pass: gives every top-level name its number, so that order does not matter.

use std::borrow::Cow;

use super::names::Names;
use super::{Checker, next_index};
use crate::play::{AREA, Index, PROP};
use crate::syntax::{Node, Rule};
use crate::{limits, syntax};

/// What a name in the world's namespace is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Thing {
    Kind(Index),
    /// An area, a prop or a character.
    Entity(Index),
}

/// Names, with the statement that declares each.
#[derive(Default)]
pub(super) struct Table<'a> {
    pub names: Names<'a>,
    pub nodes: Vec<&'a Node>,
}

/// An entity's name and declaration.
pub(super) struct Member<'a> {
    pub name: Cow<'a, str>,
    pub node: &'a Node,
    /// The kind of its cast, and its position there from 0.
    pub cast: Option<(Index, usize)>,
}

/// The top-level names.
#[derive(Default)]
pub(super) struct Declared<'a> {
    pub world: Names<'a>,
    /// What each of `world`'s names is.
    pub things: Vec<Thing>,
    /// Each kind's name, and its `kind` or `cast` statement unless it is built in.
    pub kinds: Vec<(&'a str, Option<&'a Node>)>,
    pub entities: Vec<Member<'a>>,
    pub actions: Table<'a>,
    pub facts: Table<'a>,
    pub sensors: Table<'a>,
    pub happenings: Table<'a>,
    pub curves: Table<'a>,
    pub cameras: Table<'a>,
    pub sounds: Table<'a>,
    pub conversations: Table<'a>,
    pub routines: Table<'a>,
}

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self) {
        let built_in = ["area", "character", "prop"];
        self.declared.world = Names::of(built_in);
        self.declared.things = (0..3).map(Thing::Kind).collect();
        self.declared.kinds = built_in.map(|name| (name, None)).into();
        let areas = self.declarations(Rule::area).count();
        // Areas take the first numbers, but names are claimed in the order of the text.
        let mut others = Vec::new();
        for node in &self.syntax.declarations {
            let declared = &mut self.declared;
            let table = match node.rule {
                Rule::action => &mut declared.actions,
                Rule::fact => &mut declared.facts,
                Rule::sensor => &mut declared.sensors,
                Rule::happening => &mut declared.happenings,
                Rule::curve => &mut declared.curves,
                Rule::camera => &mut declared.cameras,
                Rule::sound => &mut declared.sounds,
                Rule::routine => &mut declared.routines,
                Rule::conversation => &mut declared.conversations,
                _ => {
                    self.declare_in_world(node, areas, &mut others);
                    continue;
                }
            };
            match table.names.declare(self.sources.text(node[1].span), node[1].span) {
                Ok(_) => table.nodes.push(node),
                Err(twice) => self.report(twice),
            }
        }
        self.declared.entities.extend(others);
    }

    /// The top-level statements of one rule.
    pub(super) fn declarations(&self, rule: Rule) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.syntax.declarations.iter().filter(move |node| node.rule == rule)
    }

    fn declare_in_world(&mut self, node: &'a Node, areas: usize, others: &mut Vec<Member<'a>>) {
        let next = |others: &[Member<'a>]| Thing::Entity((areas + others.len()) as Index);
        match node.rule {
            Rule::kind => _ = self.declare_kind(node, &node[1]),
            Rule::area => {
                let name = self.text(&node[1]);
                self.declare_thing(
                    name.into(),
                    &node[1],
                    Thing::Entity(next_index(&self.declared.entities)),
                );
                self.declared.entities.push(Member { name: name.into(), node, cast: None });
            }
            Rule::prop | Rule::character if self.has_room(areas + others.len(), 1.0, &node[1]) => {
                let name = self.text(&node[1]);
                self.declare_thing(name.into(), &node[1], next(others));
                others.push(Member { name: name.into(), node, cast: None });
            }
            Rule::cast => {
                let count = syntax::number(&node[1], self.sources);
                let (kind, is_new) = self.declare_kind(node, &node[2]);
                if !is_new || !self.has_room(areas + others.len(), count, &node[1]) {
                    return;
                }
                for position in 0..count as usize {
                    let name = format!("{}_{}", self.text(&node[2]), position + 1);
                    self.declare_thing(name.clone().into(), &node[2], next(others));
                    others.push(Member { name: name.into(), node, cast: Some((kind, position)) });
                }
            }
            _ => {}
        }
    }

    /// The kind's number, and whether its name was free.
    fn declare_kind(&mut self, node: &'a Node, name: &Node) -> (Index, bool) {
        let kind = next_index(&self.declared.kinds);
        self.declared.kinds.push((self.text(name), Some(node)));
        (kind, self.declare_thing(self.text(name).into(), name, Thing::Kind(kind)))
    }

    fn declare_thing(&mut self, name: Cow<'a, str>, node: &Node, thing: Thing) -> bool {
        let declared = self.declared.world.declare(name, node.span);
        declared
            .map(|_| self.declared.things.push(thing))
            .map_err(|twice| self.report(twice))
            .is_ok()
    }

    fn has_room(&mut self, so_far: usize, more: f64, node: &Node) -> bool {
        let fits = so_far as f64 + more <= limits::CAST as f64;
        if !fits {
            let title =
                format!("the cast is too large: the limit is {} entities and areas", limits::CAST);
            self.error(node.span, title, "make it smaller");
        }
        fits
    }

    /// The kind that a word names.
    pub(super) fn kind(&mut self, node: &Node) -> Option<Index> {
        let name = self.text(node);
        if let Some(Thing::Entity(entity)) = self.thing(name) {
            let what = self.what_is(entity);
            self.error(
                node.span,
                format!("`{name}` is {what}, and a kind is needed here"),
                "name a kind, which is declared with `kind` or `cast`",
            );
            return None;
        }
        let is_kind = |checker: &Self, index: Index| {
            matches!(checker.declared.things[index as usize], Thing::Kind(_))
        };
        let index =
            self.resolve_among(node, "kind", |checker| &checker.declared.world, &is_kind)?;
        Some(self.declared.things[index as usize].index())
    }

    /// The entity that a word names. `rule` is `area` or `character`, if it must be one.
    pub(super) fn entity(&mut self, node: &Node, rule: Option<Rule>) -> Option<Index> {
        let (what, wanted) = match rule {
            Some(Rule::area) => ("area", "an area"),
            Some(_) => ("character", "a character"),
            None => ("name", "a character, a prop or an area"),
        };
        let fits = |checker: &Self, thing: Thing| match thing {
            Thing::Entity(entity) => rule.is_none() || checker.what_is(entity) == wanted,
            Thing::Kind(_) => false,
        };
        let name = self.text(node);
        if let Some(thing) = self.thing(name).filter(|&thing| !fits(self, thing)) {
            let found =
                if let Thing::Entity(entity) = thing { self.what_is(entity) } else { "a kind" };
            self.error(
                node.span,
                format!("`{name}` is {found}"),
                format!("{wanted} is needed here"),
            );
            return None;
        }
        let fitting =
            |checker: &Self, index: Index| fits(checker, checker.declared.things[index as usize]);
        let index = self.resolve_among(node, what, |checker| &checker.declared.world, &fitting)?;
        Some(self.declared.things[index as usize].index())
    }

    pub(super) fn thing(&self, name: &str) -> Option<Thing> {
        self.declared.world.get(name).map(|index| self.declared.things[index as usize])
    }

    fn what_is(&self, entity: Index) -> &'static str {
        let member = &self.declared.entities[entity as usize];
        match (member.node.rule, member.cast) {
            (Rule::area, _) => "an area",
            (Rule::prop, _) => "a prop",
            (Rule::town, _) => {
                match &self.play.personas[self.play.entities[entity as usize].persona as usize] {
                    persona if persona.is(AREA) => "an area",
                    persona if persona.is(PROP) => "a prop",
                    _ => "a character",
                }
            }
            (_, Some((kind, _))) if self.personas.descends(kind, PROP) => "a prop",
            _ => "a character",
        }
    }
}

impl Thing {
    fn index(self) -> Index {
        let (Self::Kind(index) | Self::Entity(index)) = self;
        index
    }
}
