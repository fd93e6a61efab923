//! Boxes within boxes, to find things by place at any scale.

use glam::Vec2;

use crate::plot::{Bounds, EMPTY, enclosing, meet, union};

/// The most things in a leaf.
const LEAF: usize = 4;

/// A branch or a leaf. A branch's descendants follow it.
#[derive(Clone, Debug)]
struct Node {
    /// What holds everything under it.
    bounds: Bounds,
    /// The node after its descendants.
    after: u32,
    /// A leaf's things. A branch has none of its own.
    things: std::ops::Range<u32>,
}

/// Numbered things, filed by their bounds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    /// Depth first.
    nodes: Vec<Node>,
    /// In the order of the leaves.
    things: Vec<(Bounds, u32)>,
}

impl Tree {
    /// Files things, which are numbered in the order that they come.
    pub fn new(bounds: impl Iterator<Item = Bounds>) -> Self {
        let mut tree = Self { nodes: Vec::new(), things: bounds.zip(0..).collect() };
        tree.split(0, tree.things.len());
        tree
    }

    fn split(&mut self, start: usize, end: usize) {
        let things = &mut self.things[start..end];
        let bounds = things.iter().fold(EMPTY, |all, thing| union(all, thing.0));
        let node = self.nodes.len();
        self.nodes.push(Node { bounds, after: 0, things: 0..0 });
        if things.len() <= LEAF {
            self.nodes[node].things = start as u32..end as u32;
        } else {
            let middle = |&([least, most], _): &(Bounds, u32)| least + most;
            let [least, most] = things.iter().fold(EMPTY, |all, it| union(all, [middle(it); 2]));
            let axis = (most - least).max_position();
            let half = things.len() / 2;
            things.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
            self.split(start, start + half);
            self.split(start + half, end);
        }
        self.nodes[node].after = self.nodes.len() as u32;
    }

    /// The first thing that is `wanted` among those whose bounds are `worth` a look.
    fn search(
        &self,
        worth: impl Fn(&Bounds) -> bool,
        mut wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            if !worth(&node.bounds) {
                next = node.after as usize;
                continue;
            }
            for (bounds, thing) in
                &self.things[node.things.start as usize..node.things.end as usize]
            {
                if worth(bounds) && wanted(*thing as usize) {
                    return Some(*thing as usize);
                }
            }
            next += 1;
        }
        None
    }

    /// The first thing that is `wanted` among those whose bounds touch a box.
    pub fn find(&self, within: Bounds, wanted: impl FnMut(usize) -> bool) -> Option<usize> {
        self.search(|bounds| meet(*bounds, within), wanted)
    }

    /// Visits the things whose bounds touch a box.
    pub fn each(&self, within: Bounds, mut visit: impl FnMut(usize)) {
        self.find(within, |thing| {
            visit(thing);
            false
        });
    }

    /// The first thing that is `wanted` among those whose bounds a segment touches.
    pub fn find_along(
        &self,
        from: Vec2,
        to: Vec2,
        wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let within = enclosing(&[from, to]);
        let across = (to - from).perp();
        let straddles = |&[least, most]: &Bounds| {
            let middle = (least - from) + (most - from);
            // The millimetre is for rounding.
            across.dot(middle).abs() <= across.abs().dot(most - least + 0.001)
        };
        self.search(|bounds| meet(*bounds, within) && straddles(bounds), wanted)
    }
}
