//! The space that the actors move in: its areas, its water and its obstacles.

use std::collections::{BTreeMap, VecDeque};

use glam::{Vec3, vec3};
use pathema_catalog::Solid;
use pathema_protocol::{Area, Dice, Name, Programme, Water};

use crate::skills::Key;

/// How far past the edge of its area an actor goes before it counts as having left.
const THRESHOLD: f32 = 0.25;

/// The geometry of a play.
#[derive(Default)]
pub(crate) struct Set {
    /// In the programme's order.
    pub areas: Vec<Area>,
    /// The sea, unless the play is on floors.
    pub water: Option<Water>,
    /// The least and greatest corners of all the areas together.
    pub bounds: (Vec3, Vec3),
    /// The props that stand in the way.
    pub solids: Vec<Solid>,
    /// The pairs of swimmers who are near one another in this step, and the same both ways round.
    pub encounters: [Vec<(Key, Key)>; 2],
    /// Where each area is among `areas`.
    positions: BTreeMap<Name, usize>,
    /// For each area, those that it leads to.
    paths: Vec<Vec<usize>>,
}

impl Set {
    /// The set of a programme, as yet with no obstacles.
    pub fn new(programme: &Programme) -> Self {
        let areas = programme.areas.clone();
        let names = areas.iter().map(|area| area.name.clone());
        let positions: BTreeMap<Name, usize> = names.zip(0..).collect();
        let paths = areas
            .iter()
            .map(|area| area.paths.iter().filter_map(|to| positions.get(to).copied()).collect())
            .collect();
        let bounds = areas
            .iter()
            .map(|area| (area.from, area.to))
            .reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)));
        let (water, bounds) = (programme.water.clone(), bounds.unwrap_or_default());
        Self { areas, water, bounds, positions, paths, ..Self::default() }
    }

    /// Whether an area lies in the water.
    pub fn is_submerged(&self, area: usize) -> bool {
        self.water.is_some() && self.areas[area].centre().y < 0.0
    }

    /// The area of a name.
    pub fn area(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    /// The area that is next on the shortest way from one to another, if there is a way.
    pub fn next_on_route(&self, from: usize, to: usize) -> Option<usize> {
        let (mut first_steps, mut open) = (BTreeMap::from([(from, from)]), VecDeque::from([from]));
        while let Some(area) = open.pop_front().filter(|_| !first_steps.contains_key(&to)) {
            let first_step = first_steps[&area];
            for &next in &self.paths[area] {
                first_steps.entry(next).or_insert_with(|| {
                    open.push_back(next);
                    if area == from { next } else { first_step }
                });
            }
        }
        first_steps.get(&to).copied()
    }

    /// The area that an actor is in, given where it was. Out of water it enters only the area that
    /// it is bound for, since floors that were laid out for it may lie across its way.
    pub fn area_at(&self, point: Vec3, was_in: usize, bound_for: Option<usize>) -> usize {
        let distance = |area: usize| self.areas[area].distance_squared(point);
        if self.water.is_none() {
            let inside = |&area: &usize| {
                self.areas[area].distance_squared(point.with_y(self.areas[area].from.y)) == 0.0
            };
            return bound_for.filter(inside).unwrap_or(was_in);
        }
        match bound_for.filter(|&area| distance(area) == 0.0) {
            Some(area) => area,
            None if distance(was_in) <= THRESHOLD * THRESHOLD => was_in,
            None => (0..self.areas.len()).fold(was_in, |best, area| {
                if distance(area) < distance(best) { area } else { best }
            }),
        }
    }

    /// How far a point is from the nearest obstacle.
    fn clearance(&self, point: Vec3) -> f32 {
        self.solids.iter().map(|solid| solid.clearance(point)).fold(f32::MAX, f32::min)
    }

    /// Somewhere well inside an area, and if it can be found, a `length` clear of obstacles.
    pub fn spot_in(&self, area: usize, length: f32, dice: &mut Dice) -> Vec3 {
        let area = &self.areas[area];
        let mut spot = area.centre();
        for _ in 0..8 {
            let share =
                vec3(dice.between(0.15, 0.85), dice.between(0.25, 0.75), dice.between(0.15, 0.85));
            spot = area.from + (area.to - area.from) * share;
            if self.clearance(spot) > length {
                break;
            }
        }
        if self.water.is_some() { spot } else { spot.with_y(area.from.y + length / 2.0) }
    }
}

/// The solid whose surface is nearest to a point.
pub(crate) fn nearest(solids: &[Solid], point: Vec3) -> Option<&Solid> {
    solids.iter().min_by(|one, other| one.clearance(point).total_cmp(&other.clearance(point)))
}
