//! Works out each entity's kinds and traits, and lets all that have the same share one persona.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::declare::Thing;
use super::kinds::{BUILT_IN_REMOVE, Lineage};
use super::names::twice;
use super::{Checker, kinds, next_index};
use crate::limits;
use crate::play::{AREA, CHARACTER, Entity, Index, Kind, PROP, Persona, Replaces, TraitRow};
use crate::syntax::{Node, Rule};

/// The entities that a term could mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Who {
    #[default]
    Anyone,
    Kind(Index),
    Persona(Index),
}

/// Which traits there are, and who has them.
#[derive(Default)]
pub(super) struct Personas<'a> {
    /// Each trait's statement, and who `self` could be in it.
    pub traits: Vec<(&'a Node, Who)>,
    /// Entities that share a persona with an earlier one, and so have only starting values to check.
    pub followers: Vec<Index>,
    /// The goal that each extends, of those that are `extended`.
    pub extended: FxHashMap<Index, Index>,
    lineages: Vec<Lineage>,
    /// The traits in each kind's own braces.
    traits_of_kind: Vec<Range<Index>>,
    /// The personas of each kind, in order.
    of_kind: Vec<Vec<Index>>,
    /// Whether any entity is, or could be spawned, of each kind.
    has_entities: Vec<bool>,
    /// How many traits all the personas have between them.
    inherited: usize,
    overlaps: RefCell<FxHashMap<(Index, Index), bool>>,
}

impl Personas<'_> {
    pub fn descends(&self, kind: Index, ancestor: Index) -> bool {
        self.lineages.get(kind as usize).is_some_and(|lineage| kinds::is(lineage, ancestor))
    }

    pub fn has_entities(&self, kind: Index) -> bool {
        self.has_entities[kind as usize]
    }

    /// Whether any of some personas, in order, could be meant.
    pub fn any_of(&self, personas: &[Index], who: Who) -> bool {
        match who {
            Who::Anyone => !personas.is_empty(),
            Who::Persona(persona) => personas.binary_search(&persona).is_ok(),
            Who::Kind(kind) => {
                let others = &self.of_kind[kind as usize][..];
                let (few, many) = if others.len() < personas.len() {
                    (others, personas)
                } else {
                    (personas, others)
                };
                few.iter().any(|persona| many.binary_search(persona).is_ok())
            }
        }
    }

    /// Whether one entity could be both.
    pub fn overlap(&self, one: Who, other: Who) -> bool {
        match (one, other) {
            (Who::Anyone, _) | (_, Who::Anyone) => true,
            (Who::Persona(persona), other) | (other, Who::Persona(persona)) => {
                self.any_of(&[persona], other)
            }
            // A kind that has no entities yet may become characters or props.
            (Who::Kind(CHARACTER | PROP), Who::Kind(kind))
            | (Who::Kind(kind), Who::Kind(CHARACTER | PROP))
                if !self.has_entities(kind)
                    && ![AREA, CHARACTER, PROP]
                        .iter()
                        .any(|&nature| self.descends(kind, nature)) =>
            {
                true
            }
            (Who::Kind(kind), Who::Kind(second)) => {
                *(self.overlaps.borrow_mut().entry((kind, second)))
                    .or_insert_with(|| self.any_of(&self.of_kind[kind as usize], other))
            }
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn build_personas(&mut self) {
        self.personas.lineages = self.lineages();
        for (kind, (_, node)) in (0..).zip(self.declared.kinds.clone()) {
            let traits = self.own_traits(node.map_or(&[], Node::block), Who::Kind(kind));
            self.personas.traits_of_kind.push(traits);
        }
        let spawned = self.spawned_kinds();
        for (kind, (name, node)) in self.declared.kinds.clone().into_iter().enumerate() {
            let mut lineage = self.personas.lineages[kind].clone();
            let is_cast = node.is_some_and(|node| node.rule == Rule::cast);
            let has_nature = kinds::is(&lineage, PROP)
                || kinds::is(&lineage, CHARACTER)
                || (!is_cast && kinds::is(&lineage, AREA));
            if !has_nature && (is_cast || spawned[kind]) {
                lineage.insert(0, (if is_cast { CHARACTER } else { PROP }, BUILT_IN_REMOVE));
            }
            let persona = self.add_persona(lineage, 0..0, node);
            // A game may spawn more of a cast.
            self.play.personas[persona as usize].used = spawned[kind] || is_cast;
            self.play.kinds.push(Kind { name: name.into(), persona });
        }
        self.build_entities();

        self.personas.of_kind = vec![Vec::new(); self.play.kinds.len()];
        self.personas.has_entities = vec![false; self.play.kinds.len()];
        for (index, persona) in (0..).zip(&self.play.personas) {
            for &(kind, _) in &persona.kinds {
                self.personas.of_kind[kind as usize].push(index);
                self.personas.has_entities[kind as usize] |= persona.used;
            }
        }
    }

    fn build_entities(&mut self) {
        let mut shared = FxHashMap::<(Vec<Index>, String), Index>::default();
        for index in 0..self.declared.entities.len() {
            let member = &self.declared.entities[index];
            let (name, node) = ((*member.name).into(), member.node);
            let persona = match member.cast {
                Some((kind, _)) => self.play.kinds[kind as usize].persona,
                None => {
                    let nature = match node.rule {
                        Rule::area => AREA,
                        Rule::prop => PROP,
                        _ => CHARACTER,
                    };
                    let parents = [nature]
                        .into_iter()
                        .chain(self.parents(node).into_iter().map(|(kind, _)| kind));
                    let key = (parents.collect(), self.outline(node.block()));
                    // An editor needs the words of each entity to be checked, however alike.
                    match shared.get(&key).filter(|_| self.notes.is_none() || key.1.is_empty()) {
                        Some(&persona) => {
                            self.personas.followers.push(index as Index);
                            persona
                        }
                        None => {
                            let lineage = kinds::merged(
                                key.0.iter().map(|&kind| &self.personas.lineages[kind as usize]),
                            );
                            let own = self.own_traits(
                                node.block(),
                                Who::Persona(next_index(&self.play.personas)),
                            );
                            let persona = self.add_persona(lineage, own, Some(node));
                            shared.insert(key, persona);
                            persona
                        }
                    }
                }
            };
            self.play.personas[persona as usize].used = true;
            let area = index as Index;
            self.play.entities.push(Entity { name, persona, area, ..Entity::default() });
        }
    }

    /// The text of some traits without their starting values, which is all that a persona keeps.
    fn outline(&self, traits: &[Node]) -> String {
        let mut outline = String::new();
        for statement in traits {
            let whole = statement.whole_span();
            let text = self.sources.text(whole);
            match (statement.rule, statement.child(Rule::start_value)) {
                (Rule::has | Rule::need, Some(value)) => {
                    let offset = |at: u32| (at - whole.start) as usize;
                    outline.extend([
                        &text[..offset(value.span.start)],
                        "=",
                        &text[offset(value.span.end)..],
                    ]);
                }
                // A file's name means another file in another folder.
                (Rule::look | Rule::sound, _) => {
                    outline.extend([text, &self.sources.place(whole).path.to_string_lossy()])
                }
                _ => outline.push_str(text),
            }
            outline.push('\n');
        }
        outline
    }

    /// Numbers the traits in one pair of braces.
    fn own_traits(&mut self, traits: &'a [Node], owner: Who) -> Range<Index> {
        let first = next_index(&self.personas.traits);
        let mut named = FxHashMap::default();
        for node in traits {
            if let Some(key @ (_, name)) =
                self.replacement_key(node).filter(|(_, name)| !name.is_empty())
                && let Some(earlier) = named.insert(key, node[1].span)
            {
                self.report(twice(name, node[1].span, earlier));
            }
            self.personas.traits.push((node, owner));
        }
        first..next_index(&self.personas.traits)
    }

    /// What a later trait must share with this one to replace it.
    fn replacement_key(&self, node: &Node) -> Option<(&'static str, &'a str)> {
        let row = TraitRow::named(self.text(&node[0]))?;
        match row.replaces {
            Replaces::Nothing => None,
            Replaces::Any => Some((row.keyword, "")),
            Replaces::SameName(namespace) => Some((namespace, self.text(&node[1]))),
        }
    }

    fn add_persona(
        &mut self,
        mut lineage: Lineage,
        own: Range<Index>,
        node: Option<&Node>,
    ) -> Index {
        let of_kind = |&(kind, _): &(Index, _)| self.personas.traits_of_kind[kind as usize].clone();
        let inherited = Vec::from_iter(lineage.iter().map(of_kind)).into_iter().flatten();
        let (mut traits, mut places) = (Vec::new(), FxHashMap::default());
        let room = limits::INHERITED_TRAITS.saturating_sub(self.personas.inherited);
        for index in inherited.chain(own).take(room) {
            let key = self.replacement_key(self.personas.traits[index as usize].0);
            let place = key.map_or(usize::MAX, |key| *places.entry(key).or_insert(traits.len()));
            match traits.get_mut(place) {
                Some(earlier) => {
                    let (earlier, (node, owner)) =
                        (std::mem::replace(earlier, index), self.personas.traits[index as usize]);
                    // A kind's persona has the kind's number.
                    let me = next_index(&self.play.personas);
                    if !node.has(Rule::EXTENDED) {
                        self.warn_if_goal_emptied(earlier, index);
                    } else if owner == Who::Kind(me) || owner == Who::Persona(me) {
                        self.personas.extended.insert(index, earlier);
                    }
                }
                None => traits.push(index),
            }
        }
        self.personas.inherited += traits.len();
        if let Some(node) = node {
            self.check_one_nature(&lineage, node);
            let reactions = traits
                .iter()
                .filter(|&&index| self.personas.traits[index as usize].0.rule == Rule::on);
            if room > 0 && traits.len() == room {
                let title = format!(
                    "too many inherited traits: the limit is {} in all",
                    limits::INHERITED_TRAITS
                );
                self.error(
                    node[1].span,
                    title,
                    "use `cast`, or kinds, for characters that are alike",
                );
            } else if reactions.count() > limits::REACTIONS {
                let title = format!(
                    "too many `on` lines: the limit is {} for one character",
                    limits::REACTIONS
                );
                self.error(node[1].span, title, "let one line serve for a whole kind");
            }
        }
        lineage.sort_unstable();
        self.play.personas.push(Persona { kinds: lineage, traits, ..Persona::default() });
        next_index(&self.play.personas) - 1
    }

    /// Whether some action spawns each kind, or the town has any of it.
    fn spawned_kinds(&self) -> Vec<bool> {
        let mut words = Vec::from_iter(self.town_kinds());
        for action in &self.declared.actions.nodes {
            action.walk(&mut |node| {
                words.extend(node.child(Rule::word).filter(|_| node.rule == Rule::spawn));
            });
        }
        let mut spawned = vec![false; self.declared.kinds.len()];
        for word in words {
            let (world, name) = (&self.declared.world, self.text(word));
            let index = world.get(name).or_else(|| world.loosely(name).first().copied());
            if let Some(Thing::Kind(kind)) = index.map(|index| self.declared.things[index as usize])
            {
                spawned[kind as usize] = true;
            }
        }
        spawned
    }
}
