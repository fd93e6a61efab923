//! Floors that cost more than others, as a lawn does beside a path, and the ways that keep off them.

use glam::Vec2;
use pathema_protocol::{Area, Surface};

use crate::ground::{bears, size};
use crate::plot::{Bounds, bounds_of, meet};

/// The most floors of the usual cost that ways are found over. They are the largest.
const PATHS: usize = 128;
/// On to how many of them a way may begin, or from how many it may end.
const NEAREST: usize = 3;
/// The metres that a way keeps from a path's edge.
const VERGE: f32 = 0.5;
/// What a metre of a road or a pond counts for, since there is a way round.
const BARRED: f32 = 8.0;

/// A place where paths meet, with a bit for each of them.
type Junction = (Bounds, u128);

/// It is empty if every floor costs the same.
#[derive(Default)]
pub struct Costs {
    /// With the cost of a metre on each, smallest first.
    floors: Vec<(Bounds, f32)>,
    paths: Vec<Bounds>,
    junctions: Vec<Junction>,
}

/// A rectangle less its verges, or its middle line if it is narrower than those.
fn inside([least, most]: Bounds) -> Bounds {
    let middle = least.midpoint(most);
    [(least + VERGE).min(middle), (most - VERGE).max(middle)]
}

impl Costs {
    /// Those of some floors.
    pub fn new(areas: &[Area]) -> Self {
        if areas.iter().filter_map(|it| it.floor).all(|it| it.cost <= 1.0) {
            return Self::default();
        }
        let mut areas = Vec::from_iter(
            areas.iter().filter(|it| it.floor.is_some_and(|it| it.surface != Surface::Air)),
        );
        areas.sort_by(|one, other| size(one).total_cmp(&size(other)));
        let cost = |area: &Area| area.floor.filter(|_| bears(area)).map_or(BARRED, |it| it.cost);
        let floors = Vec::from_iter(areas.iter().map(|it| (bounds_of(it), cost(it))));
        let paths =
            Vec::from_iter(floors.iter().rev().filter(|it| it.1 <= 1.0).map(|it| it.0).take(PATHS));
        let mut junctions = Vec::new();
        for (number, &[least, most]) in paths.iter().enumerate() {
            let earlier = paths[..number]
                .iter()
                .enumerate()
                .filter(|it| meet([least - 0.05, most + 0.05], *it.1));
            junctions.extend(earlier.map(|(other, it)| {
                (inside([least.max(it[0]), most.min(it[1])]), 1 << number | 1 << other)
            }));
        }
        Self { floors, paths, junctions }
    }

    /// Whether any floor costs more than another.
    pub fn differ(&self) -> bool {
        !self.paths.is_empty()
    }

    /// What it costs to go straight.
    fn along(&self, from: Vec2, to: Vec2) -> f32 {
        let steps = from.distance(to).ceil().clamp(1.0, 32.0);
        let cost =
            |at: Vec2| self.floors.iter().find(|it| meet(it.0, [at; 2])).map_or(1.0, |it| it.1);
        let sum: f32 =
            (0..steps as u32).map(|step| cost(from.lerp(to, (step as f32 + 0.5) / steps))).sum();
        sum / steps * from.distance(to)
    }

    /// The points that the cheapest way goes by, last first. `side` is from 0 to 1, and spreads walkers across a path.
    pub fn via(&self, from: Vec2, to: Vec2, side: f32) -> Vec<Vec2> {
        let ramps = |at: Vec2| {
            let nearest = |(number, &path): (usize, &Bounds)| {
                (at.clamp(inside(path)[0], inside(path)[1]), 1_u128 << number)
            };
            let mut all = Vec::from_iter(self.paths.iter().enumerate().map(nearest));
            all.sort_by(|one, other| one.0.distance(at).total_cmp(&other.0.distance(at)));
            all.into_iter().take(NEAREST)
        };
        let count = NEAREST.min(self.paths.len());
        let junctions =
            self.junctions.iter().map(|&([least, most], paths)| (least.lerp(most, side), paths));
        let nodes = Vec::from_iter(ramps(from).chain(ramps(to)).chain(junctions));

        // Dijkstra's search, from the first ramps: each node's cost, the node before it, and whether it is settled.
        let mut notes = vec![(f32::INFINITY, None, false); nodes.len()];
        (0..count).for_each(|it| notes[it].0 = self.along(from, nodes[it].0));
        while let Some(next) = (0..nodes.len())
            .filter(|&it| !notes[it].2)
            .min_by(|&a, &b| notes[a].0.total_cmp(&notes[b].0))
        {
            notes[next].2 = true;
            for (other, node) in nodes.iter().enumerate().filter(|it| it.1.1 & nodes[next].1 != 0) {
                let cost = notes[next].0 + node.0.distance(nodes[next].0);
                if cost + 0.01 < notes[other].0 {
                    notes[other] = (cost, Some(next), false);
                }
            }
        }
        let ends = (count..2 * count).map(|it| (notes[it].0 + self.along(nodes[it].0, to), it));
        let best = ends
            .min_by(|one, other| one.0.total_cmp(&other.0))
            .filter(|it| it.0 + 0.5 < self.along(from, to));
        std::iter::successors(best.map(|it| it.1), |&it| notes[it].1)
            .map(|it| nodes[it].0)
            .collect()
    }
}
