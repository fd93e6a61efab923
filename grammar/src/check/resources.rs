//! Resources: gives each a bit, and sees that whoever uses one has it.

use pathema_protocol::Name;
use rustc_hash::FxHashSet;

use super::Checker;
use super::names::Names;
use crate::limits;
use crate::play::{CHARACTER, Call, Index};
use crate::source::Span;
use crate::syntax::{Node, Rule};

/// The play's resources.
#[derive(Default)]
pub(super) struct Resources<'a> {
    names: Names<'a>,
    /// Two resources share a bit only if no persona has both.
    bits: Vec<u64>,
    of_action: Vec<Vec<Index>>,
    /// The resources that each `resources` line gives.
    given: Vec<Vec<Index>>,
    /// What each goal needs, by trait: the resource, where, and for which action if any.
    needed: Vec<Vec<(Index, Span, Option<Index>)>>,
    /// The trait that is being checked.
    pub user: Index,
}

impl Resources<'_> {
    pub fn bits_of_action(&self, action: Index) -> u64 {
        let resources = self.of_action[action as usize].iter();
        resources.fold(0, |bits, &resource| bits | self.bits[resource as usize])
    }

    /// What is checked from now on is no one's trait.
    pub fn charge_no_one(&mut self) {
        self.user = self.needed.len() as Index;
        self.needed.push(Vec::new());
    }

    /// Makes room for a built-in action, which uses none.
    pub fn add_action(&mut self) {
        self.of_action.push(Vec::new());
    }

    /// All that a goal and its actions use.
    pub fn bits_of_trait(&self, index: Index) -> u64 {
        self.needed[index as usize]
            .iter()
            .fold(0, |bits, &(resource, ..)| bits | self.bits[resource as usize])
    }
}

impl Checker<'_> {
    pub(super) fn assign_resources(&mut self) {
        for (node, _) in self.personas.traits.clone() {
            let mut given = Vec::new();
            for name in node.list_after(Rule::RESOURCES) {
                let resource = self.resources.names.intern(self.text(name), name.span);
                self.note_declared(name.span, "resource");
                self.link(name.span, self.resources.names.span(resource));
                given.push(resource);
            }
            self.resources.given.push(given);
        }
        let mut holders = vec![Vec::new(); self.resources.names.len()];
        for (index, persona) in self.play.personas.iter().enumerate() {
            let resources =
                persona.traits.iter().flat_map(|&index| &self.resources.given[index as usize]);
            for &resource in resources {
                holders[resource as usize].push(index);
            }
        }
        let mut taken = vec![0_u64; self.play.personas.len()];
        for (resource, holders) in (0..).zip(&holders) {
            let free = !holders.iter().fold(0, |bits, &persona| bits | taken[persona]);
            let bit = free & free.wrapping_neg();
            if bit == 0 {
                let title = format!(
                    "too many resources: the limit is {} for one character",
                    limits::RESOURCES
                );
                let place = self.resources.names.span(resource);
                self.error(place, title, "join those that are always used together");
            }
            let name = Name::from(self.resources.names.name(resource));
            for &persona in holders {
                self.play.personas[persona]
                    .resources
                    .extend((bit & !taken[persona] != 0).then(|| (name.clone(), bit)));
                taken[persona] |= bit;
            }
            self.resources.bits.push(bit);
        }
        self.resources.needed = vec![Vec::new(); self.personas.traits.len()];
        for node in self.declared.actions.nodes.clone() {
            let names = node.all(Rule::manner).flat_map(|manner| manner.list_after(Rule::USES));
            let resources = names.filter_map(|name| self.resource(name)).collect();
            self.resources.of_action.push(resources);
        }
    }

    fn resource(&mut self, node: &Node) -> Option<Index> {
        self.resolve(node, "resource", |checker| &checker.resources.names)
    }

    pub(super) fn resource_names(&self, action: Index) -> Vec<Name> {
        self.resources.of_action[action as usize]
            .iter()
            .map(|&resource| self.resources.names.name(resource).into())
            .collect()
    }

    /// The bits of some resources, whoever has them.
    pub(super) fn resource_bits(&mut self, names: &Node) -> u64 {
        let resources =
            Vec::from_iter(names.children.iter().filter_map(|name| self.resource(name)));
        resources.into_iter().fold(0, |bits, it| bits | self.resources.bits[it as usize])
    }

    /// The resources in a goal's `uses` clause.
    pub(super) fn uses(&mut self, clause: &Node) -> u64 {
        let user = self.resources.user as usize;
        clause[1].children.iter().fold(0, |bits, name| {
            let Some(resource) = self.resource(name) else { return bits };
            self.resources.needed[user].push((resource, name.span, None));
            bits | self.resources.bits[resource as usize]
        })
    }

    /// Calls that are to run together.
    pub(super) fn calls(&mut self, node: &Node) -> Vec<Call> {
        let calls = Vec::from_iter(node.children.iter().filter_map(|call| self.call(call)));
        let mut so_far = FxHashSet::default();
        for call in &calls {
            let resources = self.resources.of_action[call.action as usize].clone();
            if let Some(&shared) = resources.iter().find(|&resource| so_far.contains(resource)) {
                let title = format!(
                    "these actions cannot run together: both use `{}`",
                    self.resources.names.name(shared)
                );
                self.error(call.span, title, "do one after the other, in a `plan`");
            }
            so_far.extend(resources.iter().copied());
            let needs =
                resources.into_iter().map(|resource| (resource, call.span, Some(call.action)));
            self.resources.needed[self.resources.user as usize].extend(needs);
        }
        calls
    }

    /// One of the actions of an `achieve`, as a call whose arguments are yet to be found.
    pub(super) fn means(&mut self, name: &Node) -> Option<Call> {
        let action = self.action_name(name)?;
        self.usage.done.insert(action);
        let Resources { of_action, needed, user, .. } = &mut self.resources;
        needed[*user as usize]
            .extend(of_action[action as usize].iter().map(|&it| (it, name.span, Some(action))));
        Some(Call { action, objects: Vec::new(), options: Vec::new(), span: name.span })
    }

    /// Reports each use of a resource by a character that lacks it.
    pub(super) fn check_resources(&mut self) {
        let mut lacks = Vec::new();
        for (index, persona) in (0..)
            .zip(&self.play.personas)
            .filter(|(_, persona)| persona.used && persona.is(CHARACTER))
        {
            let traits = || persona.traits.iter().map(|&index| index as usize);
            let has: FxHashSet<Index> =
                traits().flat_map(|index| self.resources.given[index].iter().copied()).collect();
            let missing = traits()
                .flat_map(|index| &self.resources.needed[index])
                .filter(|need| !has.contains(&need.0));
            lacks.extend(
                missing
                    .map(|&need| (index, need))
                    .take(limits::DIAGNOSTICS.saturating_sub(lacks.len())),
            );
        }
        for (persona, (resource, span, action)) in lacks {
            let who = self.example_of(persona);
            let resource = self.resources.names.name(resource).to_owned();
            let user = action.map_or("this goal".into(), |action| {
                format!("`{}`", self.play.actions[action as usize].verb.name)
            });
            if !self.is_excused(&resource) {
                self.error(
                    span,
                    format!("{user} uses the resource `{resource}`, which `{who}` lacks"),
                    format!("add `resources {resource}` to `{who}`, or to one of its kinds"),
                );
            }
        }
    }

    /// The name of one who has a persona, or else of the kind that is spawned with it.
    pub(super) fn example_of(&self, persona: Index) -> Name {
        let kind = self.play.kinds.get(persona as usize).map(|kind| &kind.name);
        let entity = || {
            self.play
                .entities
                .iter()
                .find(|entity| entity.persona == persona)
                .map(|entity| &entity.name)
        };
        kind.or_else(entity).cloned().unwrap_or_default()
    }
}
