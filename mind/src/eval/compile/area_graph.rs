//! The graph of areas.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::DVec3;
use pathema_grammar::play::{Index, Play};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::state::{Id, World};

/// The play's areas and their paths. The world has what a game changes of them.
pub(crate) struct AreaGraph {
    paths: Vec<Vec<Index>>,
    centres: Vec<DVec3>,
    /// Areas that two-way paths join have the same number here, which settles most routes at once.
    regions: Vec<Index>,
    /// By the area that it leads from, and the one that it leads to.
    doors: BTreeMap<[Index; 2], Id>,
    /// Each of those once.
    pub all_doors: BTreeSet<Id>,
}

impl AreaGraph {
    pub fn new(Play { areas, doors, .. }: &Play) -> Self {
        let doors: BTreeMap<_, _> =
            doors.iter().map(|&[from, to, door]| ([from, to], Id::declared(door))).collect();
        let paths: Vec<Vec<Index>> = areas.iter().map(|area| area.paths.clone()).collect();
        let mut regions = vec![Index::MAX; areas.len()];
        for root in 0..areas.len() as Index {
            let mut open = vec![root];
            while let Some(area) = open.pop() {
                if regions[area as usize] == Index::MAX {
                    regions[area as usize] = root;
                    let leads_back =
                        |&&to: &&Index| paths[to as usize].binary_search(&area).is_ok();
                    open.extend(paths[area as usize].iter().filter(leads_back));
                }
            }
        }
        let centres = areas
            .iter()
            .map(|area| area.bounds.map_or(DVec3::ZERO, |(from, to)| (from + to) / 2.0));
        let all_doors = doors.values().copied().collect();
        Self { paths, centres: centres.collect(), regions, doors, all_doors }
    }

    pub fn door(&self, from: Index, to: Index) -> Option<Id> {
        self.doors.get(&[from, to]).copied()
    }

    /// The areas that can be reached from one past no barred door, each with the one before it.
    pub fn reach(
        &self,
        world: &World,
        from: Index,
        is_barred: impl Fn(Id) -> bool,
    ) -> FxHashMap<Index, Index> {
        let (mut found, mut open) = (FxHashMap::from_iter([(from, from)]), VecDeque::from([from]));
        while let Some(area) = open.pop_front() {
            for &next in self.paths(world, area) {
                if !found.contains_key(&next) && !self.door(area, next).is_some_and(&is_barred) {
                    found.insert(next, area);
                    open.push_back(next);
                }
            }
        }
        found
    }

    /// The areas on the shortest such way, with both its ends.
    pub fn route(
        &self,
        world: &World,
        from: Index,
        to: Index,
        is_barred: impl Fn(Id) -> bool,
    ) -> Option<Vec<Index>> {
        let before = self.reach(world, from, is_barred);
        let back = |area: &Index| before.get(area).copied().filter(|_| *area != from);
        let mut areas = Vec::from_iter(std::iter::successors(Some(to), back));
        areas.reverse();
        (areas[0] == from).then_some(areas)
    }

    /// The middle of one of the play's areas, or the origin if it has no geometry.
    pub fn centre(&self, area: Index) -> Option<DVec3> {
        self.centres.get(area as usize).copied()
    }

    /// Where paths lead from an area, in order.
    pub fn paths<'a>(&'a self, world: &'a World, from: Index) -> &'a [Index] {
        let paths = world
            .paths
            .get(&from)
            .or(self.paths.get(from as usize))
            .or_else(|| Some(&world.rooms.get(&from)?.paths));
        paths.map_or(&[], Vec::as_slice)
    }

    /// The areas that can be reached from one, nearest first, each with its number of paths.
    pub fn around(&self, world: &World, from: Index) -> impl Iterator<Item = (Index, u32)> {
        let mut found = FxHashSet::from_iter([from]);
        let mut open = VecDeque::from([(from, 0)]);
        std::iter::from_fn(move || {
            let (area, hops) = open.pop_front()?;
            let next = self.paths(world, area).iter().filter(|&&next| found.insert(next));
            open.extend(next.map(|&next| (next, hops + 1)));
            Some((area, hops))
        })
    }

    /// The fewest paths from one area to another.
    pub fn hops(&self, world: &World, from: Index, to: Index) -> Option<u32> {
        if from == to {
            Some(0)
        } else if self.paths(world, from).binary_search(&to).is_ok() {
            Some(1)
        } else {
            self.around(world, from).find(|&(area, _)| area == to).map(|(_, hops)| hops)
        }
    }

    pub fn has_route(&self, world: &World, from: Index, to: Index) -> bool {
        // All the rooms of a house are joined.
        let region = |area: Index| {
            self.regions.get(area as usize).or_else(|| world.rooms.get(&area)?.house.first())
        };
        (world.paths.is_empty() && region(from) == region(to))
            || self.hops(world, from, to).is_some()
    }
}
