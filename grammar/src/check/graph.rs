//! Orders things that depend on one another, and finds those that go round in a circle.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use crate::play::Index;
use crate::source::Span;

/// For each node, the nodes that it depends on, and where the text says so.
pub(super) type Edges = Vec<Vec<(Index, Span)>>;

impl<'a> Checker<'a> {
    /// The name that a trait declares.
    pub(super) fn trait_name(&self, index: Index) -> &'a str {
        self.text(&self.personas.traits[index as usize].0[1])
    }

    /// Resolves the names that each trait uses, within each persona that has it. Gives each pair
    /// once: the trait that uses a name, the trait whose name it is, and where.
    pub(super) fn references(
        &self,
        used: &Edges,
        name_of: impl Fn(Index) -> Option<Index>,
    ) -> Vec<(Index, Index, Span)> {
        let (mut found, mut known) = (Vec::new(), FxHashSet::default());
        let personas = self.play.personas.iter().map(|persona| &persona.traits);
        for traits in personas.filter(|all| all.iter().any(|&it| !used[it as usize].is_empty())) {
            let by_name: FxHashMap<Index, Index> =
                traits.iter().filter_map(|&index| Some((name_of(index)?, index))).collect();
            for &from in traits {
                for &(name, span) in &used[from as usize] {
                    let to = by_name.get(&name).filter(|&&to| known.insert((from, to)));
                    found.extend(to.map(|&to| (from, to, span)));
                }
            }
        }
        found
    }

    /// The nodes, each after all that it depends on. An edge that closes a cycle is reported, as a
    /// cycle of `what`, and is removed.
    pub(super) fn dependencies_first(
        &mut self,
        edges: &mut Edges,
        what: &str,
        name: impl Fn(&Self, Index) -> &'a str,
    ) -> Vec<Index> {
        let mut entered = vec![false; edges.len()];
        let mut done = vec![false; edges.len()];
        let mut order = Vec::with_capacity(edges.len());
        // A chain may be as long as the play, so the walk keeps its own stack.
        let mut path: Vec<(usize, usize)> = Vec::new();
        for root in 0..edges.len() {
            if !std::mem::replace(&mut entered[root], true) {
                path.push((root, 0));
            }
            while let Some(&(node, edge)) = path.last() {
                let last = path.len() - 1;
                let Some(&(next, span)) = edges[node].get(edge) else {
                    done[node] = true;
                    order.push(node as Index);
                    path.pop();
                    continue;
                };
                if entered[next as usize] && !done[next as usize] {
                    edges[node].remove(edge);
                    let circle = path.iter().rev().take(12).map(|&(node, _)| node as Index);
                    let mut names: Vec<&str> = circle
                        .take_while(|&node| node != next)
                        .map(|node| name(self, node))
                        .collect();
                    names.push(name(self, next));
                    names.reverse();
                    let title =
                        format!("a cycle of {what}: `{}` -> `{}`", names.join("` -> `"), names[0]);
                    self.error(
                        span,
                        title,
                        "nothing can depend on itself: remove one of these links",
                    );
                    continue;
                }
                path[last].1 += 1;
                if !std::mem::replace(&mut entered[next as usize], true) {
                    path.push((next as usize, 0));
                }
            }
        }
        order
    }
}
