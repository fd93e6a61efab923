//! The hierarchy of kinds.

use rustc_hash::FxHashMap;

use super::Checker;
use super::graph::Edges;
use crate::limits;
use crate::play::{AREA, CHARACTER, Index, PROP};
use crate::source::Span;
use crate::syntax::{Node, Rule};

/// Kinds in written order (parents first, left to right, each once), with the fewest `is` steps
/// that lead to each.
pub(super) type Lineage = Vec<(Index, u32)>;

/// The built-in kinds are less specific than any that a play declares.
pub(super) const BUILT_IN_REMOVE: u32 = u32::MAX / 2;

impl Checker<'_> {
    /// The lineage of each kind, ending with the kind itself.
    pub(super) fn lineages(&mut self) -> Vec<Lineage> {
        let nodes: Vec<Option<&Node>> = self.declared.kinds.iter().map(|&(_, node)| node).collect();
        let mut edges: Edges = nodes
            .iter()
            .map(|node| node.map(|node| self.parents(node)).unwrap_or_default())
            .collect();
        let order = self.dependencies_first(&mut edges, "kinds", |checker, kind| {
            checker.declared.kinds[kind as usize].0
        });
        let mut lineages = vec![Lineage::new(); nodes.len()];
        for kind in order {
            let parents = &edges[kind as usize];
            let mut lineage = merged(parents.iter().map(|&(parent, _)| &lineages[parent as usize]));
            if lineage.len() > limits::ANCESTORS {
                let title = format!(
                    "this inherits from too many kinds: the limit is {}",
                    limits::ANCESTORS
                );
                self.error(parents[0].1, title, "flatten the hierarchy");
                lineage.clear();
            }
            lineage.push((kind, if kind <= PROP { BUILT_IN_REMOVE } else { 0 }));
            lineages[kind as usize] = lineage;
        }
        lineages
    }

    /// The kinds after a declaration's `is`.
    pub(super) fn parents(&mut self, node: &Node) -> Vec<(Index, Span)> {
        let names = node.list_after(Rule::IS);
        names.iter().filter_map(|name| Some((self.kind(name)?, name.span))).collect()
    }

    /// Reports a declaration that is more than one of area, character and prop.
    pub(super) fn check_one_nature(&mut self, lineage: &Lineage, node: &Node) {
        let natures = [(AREA, "an area"), (CHARACTER, "a character"), (PROP, "a prop")];
        let mut found = natures.iter().filter(|(nature, _)| is(lineage, *nature));
        if let (Some((_, one)), Some((_, other))) = (found.next(), found.next()) {
            let span = node.after(Rule::IS).map_or(node.span, |names| names.span);
            self.error(
                span,
                format!("nothing can be both {one} and {other}"),
                "change the kinds after `is`",
            );
        }
    }
}

pub(super) fn is(lineage: &Lineage, kind: Index) -> bool {
    lineage.iter().any(|&(ancestor, _)| ancestor == kind)
}

/// The lineage of something that has these parents, without itself.
pub(super) fn merged<'l>(parents: impl Iterator<Item = &'l Lineage>) -> Lineage {
    let (mut lineage, mut positions) = (Lineage::new(), FxHashMap::default());
    for &(kind, remove) in parents.flatten() {
        let remove = (remove + 1).min(BUILT_IN_REMOVE);
        let position = *positions.entry(kind).or_insert(lineage.len());
        match lineage.get_mut(position) {
            Some(known) => known.1 = known.1.min(remove),
            None => lineage.push((kind, remove)),
        }
    }
    lineage
}
