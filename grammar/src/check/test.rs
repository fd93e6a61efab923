//! Tests and their checks.

use super::Checker;
use super::personas::Who;
use super::scope::Context;
use crate::play::{Check, Constant, Effect, Expr, Form, Index, Place, Test};
use crate::syntax;
use crate::syntax::{Node, Rule};

impl Checker<'_> {
    pub(super) fn check_tests(&mut self) {
        for node in self.declarations(Rule::test) {
            let checks = node
                .block()
                .iter()
                .filter(|line| line.rule != Rule::seeds)
                .filter_map(|check| Some((check.span, self.a_check(check)?)))
                .collect();
            let asserts = node
                .block()
                .iter()
                .any(|check| check.rule == Rule::expect || check.has(Rule::ALWAYS));
            if !asserts && !self.is_excused("expect") && !self.is_excused("always") {
                self.error(
                    node[1].span,
                    "this test has no `expect` or `always`, so it cannot fail",
                    "say what should hold, as in `expect Name: condition`",
                );
            }
            let seeds = self.single(node.lines(Rule::seeds), "seeds");
            let seeds = seeds.map_or(1, |it| self.count(&it[1], "seeds", 100_000).max(1));
            let title = syntax::plain_text(&node[1], self.sources);
            self.play.tests.push(Test { title, seeds, checks });
        }
    }

    pub(super) fn a_check(&mut self, node: &Node) -> Option<Check> {
        self.enter(Context::World, Who::Anyone);
        Some(match node.rule {
            Rule::press => Check::Press(self.sensor_name(&node[1])?),
            Rule::make => Check::Make(self.viewpoint(&node[1], None)?, self.call(&node[2])?),
            Rule::choose => {
                let who = self.entity(&node[1], Some(Rule::character))?;
                Check::Choose(who, syntax::plain_text(&node[2], self.sources))
            }
            Rule::put => {
                let who = self.entity(&node[1], None);
                let place = self.entity(&node[3], None);
                if who.is_some_and(|who| (who as usize) < self.play.areas.len()) {
                    self.error(
                        node[1].span,
                        "an area cannot be moved",
                        "name a prop or a character",
                    );
                }
                Check::Put(who?, place?)
            }
            Rule::set => self.set_check(node)?,
            Rule::watch => {
                Check::Watch(node.all(Rule::watched).filter_map(|one| self.watched(one)).collect())
            }
            Rule::thwart => {
                let who = self.entity(&node[1], Some(Rule::character));
                let action = self.action_name(&node[2]);
                Check::Thwart(who?, action?)
            }
            Rule::cycle => Check::Cycle {
                times: node.child(Rule::integer).map_or(1, |times| self.literal(times) as u64),
                early: node.has(Rule::EARLY),
                after: node.after(Rule::AFTER).map_or(0, |after| self.duration(after, 0)),
            },
            Rule::run => {
                let time = self.duration(&node[1], 0);
                Check::Run(
                    time,
                    node.after(Rule::ALWAYS)
                        .and_then(|who| self.expectation(who, &node[4], Some(Rule::character))),
                )
            }
            _ => self
                .expectation(&node[1], &node[2], None)
                .map(|(who, condition)| Check::Expect(who, condition))?,
        })
    }

    fn expectation(
        &mut self,
        who: &Node,
        condition: &Node,
        rule: Option<Rule>,
    ) -> Option<(Index, Expr)> {
        Some((self.viewpoint(who, rule)?, self.condition(condition)))
    }

    /// Resolves a name, and makes that entity `self`.
    pub(super) fn viewpoint(&mut self, node: &Node, rule: Option<Rule>) -> Option<Index> {
        let entity = self.entity(node, rule)?;
        self.enter(Context::Test, Who::Persona(self.play.entities[entity as usize].persona));
        Some(entity)
    }

    fn set_check(&mut self, node: &Node) -> Option<Check> {
        if node[1].rule != Rule::member {
            self.error(
                node[1].span,
                "a test must say whose attribute it sets",
                format!("write `set Name.{}`", self.text(&node[1])),
            );
            return None;
        }
        let who = self.viewpoint(&node[1][0], None)?;
        let mut effect = self.set(node)?;
        // The name is the entity's even if it also has an attribute of that name.
        if let Effect::Set(Place::Attribute(whose, _), ..) = &mut effect
            && node[1].children.len() == 2
        {
            whose.form = Form::Constant(Constant::Entity(who));
        }
        Some(Check::Set(who, effect))
    }
}
