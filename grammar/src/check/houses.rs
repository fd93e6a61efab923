//! The names that tests give to houses, and to what is in them.

use std::collections::BTreeMap;

use pathema_protocol::Name;

use super::declare::{Member, Thing};
use super::{Checker, next_index};
use crate::limits;
use crate::play::town::{House, Part};
use crate::play::{Entity, Town};
use crate::source::Span;
use crate::syntax::{Node, Rule};

impl<'a> Checker<'a> {
    /// Declares all that is in the houses that the tests name, as those are at seed 0.
    pub(super) fn declare_houses(&mut self) {
        let Some((mut town, node)) =
            self.play.town.take().zip(self.declarations(Rule::town).next())
        else {
            return;
        };
        let mut words = BTreeMap::<u64, Vec<&Node>>::new();
        for test in self.declarations(Rule::test).chain(self.declarations(Rule::aim)) {
            test.walk(&mut |word| {
                if word.rule == Rule::word
                    && let Some((number, rest)) = town.census.number_in(self.text(word))
                    && (1..=town.census.houses).contains(&number)
                    && !rest.is_empty()
                {
                    words.entry(number).or_default().push(word);
                }
            });
        }
        for (number, words) in words.into_iter().take(limits::WATCHED_HOUSES) {
            let Ok(house) = town.house(0, number) else { continue };
            for part in &house.parts {
                self.declare_part(&mut town, part, node);
            }
            for word in words {
                self.declare_missing_resident(&mut town, word, &house, node);
            }
        }
        self.play.town = Some(town);
    }

    fn declare_part(&mut self, town: &mut Town, part: &Part, node: &'a Node) {
        if self.declared.world.declare(part.name.to_string(), Span::default()).is_ok() {
            let (name, persona) = (part.name.clone(), town.personas[&part.kind]);
            self.declared.things.push(Thing::Entity(next_index(&self.play.entities)));
            self.declared.entities.push(Member { name: name.to_string().into(), node, cast: None });
            self.play.entities.push(Entity { name, persona, ..Entity::default() });
            town.named.push(part.name.clone());
        }
    }

    /// A resident whom a family is too small to have fails a test, and not the whole play, since any
    /// change to the tables may bring that about.
    fn declare_missing_resident(
        &mut self,
        town: &mut Town,
        word: &Node,
        house: &House,
        node: &'a Node,
    ) {
        let name = self.text(word);
        let stem = format!("{}_resident_", house.site.name);
        let is_resident =
            name.strip_prefix(&stem).is_some_and(|number| number.parse::<u8>().is_ok());
        if let Some(last) = house.parts.last().filter(|_| is_resident && self.thing(name).is_none())
        {
            let help =
                format!("the last of this family is `{}`; `pathema town` shows them", last.name);
            self.warn(word.span, format!("there is no `{name}`, so this test will fail"), help);
            self.declare_part(town, &Part { name: name.into(), ..last.clone() }, node);
        }
    }

    /// Leaves the play only the entities that are there at the start.
    pub(super) fn drop_houses(&mut self) {
        let named = self.play.town.as_ref().map_or(0, |town| town.named.len());
        self.play.entities.truncate(self.play.entities.len() - named);
    }

    /// Whether a name is in a town that has been reported, so that nothing can be said of it.
    pub(super) fn is_in_unsound_town(&self, name: &str) -> bool {
        let census = self.play.town.as_ref().map(|town| &town.census);
        census.is_some_and(|census| census.houses == 0 && census.number_in(name).is_some())
    }

    /// One name in a `watch`: a house, some houses, or an entity.
    pub(super) fn watched(&mut self, node: &Node) -> Option<Name> {
        let (name, last) = (self.text(&node[0]), node.child(Rule::integer));
        let census = self.play.town.as_ref().map(|town| &town.census);
        let house = census.and_then(|census| Some((census.number_in(name)?, census.houses)));
        match (house, last) {
            (Some(((first, ""), houses)), _) => {
                let last = last.map_or(first, |last| self.literal(last) as u64);
                if houses > 0 && !(1 <= first && first <= last && last <= houses) {
                    let help =
                        format!("they are numbered from 1 to {houses}, and a range runs upward");
                    self.error(node.span, format!("the town has no `{}`", self.text(node)), help);
                } else if last.saturating_sub(first) >= limits::WATCHED_HOUSES as u64 {
                    let title = format!(
                        "too many houses are watched: the limit is {}",
                        limits::WATCHED_HOUSES
                    );
                    self.error(node.span, title, "watch fewer at once");
                }
                Some(format!("{name}..{last}").into())
            }
            (_, Some(_)) => {
                self.error(
                    node.span,
                    "only houses can be watched by the range",
                    "list the names, with commas",
                );
                None
            }
            _ => self
                .entity(&node[0], None)
                .map(|entity| self.play.entities[entity as usize].name.clone()),
        }
    }
}
