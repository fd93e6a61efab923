//! The space that the actors move in: its areas, its water and its obstacles.

use std::collections::BTreeMap;

use glam::{Vec3, vec3};
use pathema_protocol::{Area, Dice, Name, Programme, Water};
use rstar::RTree;

use super::routes::Routes;
use super::solids::{Boxed, Solids, around, boxed};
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
    pub solids: Solids,
    /// The pairs of swimmers who are near one another in this step, and the same both ways round.
    pub encounters: [Vec<(Key, Key)>; 2],
    /// Where each area is among `areas`.
    positions: BTreeMap<Name, usize>,
    /// The same by where each is, if there is water.
    boxes: RTree<Boxed<usize>>,
    routes: Routes,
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
        let wet = areas.iter().enumerate().filter(|_| water.is_some());
        let boxes = RTree::bulk_load(wet.map(|(at, area)| boxed(area.from, area.to, at)).collect());
        let routes = Routes::new(paths);
        Self { areas, water, bounds, positions, boxes, routes, ..Self::default() }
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
        self.routes.next(from, to)
    }

    /// Whether paths lead from one area to another.
    pub fn has_route(&self, from: usize, to: usize) -> bool {
        self.routes.joins(from, to)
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
            None => {
                let nearest = self.boxes.nearest_neighbor(point.to_array());
                let reach = distance(nearest.map_or(was_in, |it| it.data)).sqrt();
                let near = self.boxes.locate_in_envelope_intersecting(around(point, reach));
                let mut near = Vec::from_iter(near.map(|it| it.data));
                near.sort_unstable();
                near.into_iter().fold(was_in, |best, area| {
                    if distance(area) < distance(best) { area } else { best }
                })
            }
        }
    }

    /// Somewhere well inside an area, and if it can be found, a `length` clear of obstacles.
    pub fn spot_in(&self, area: usize, length: f32, dice: &mut Dice) -> Vec3 {
        let area = &self.areas[area];
        let mut spot = area.centre();
        for _ in 0..8 {
            let share =
                vec3(dice.between(0.15, 0.85), dice.between(0.25, 0.75), dice.between(0.15, 0.85));
            spot = area.from + (area.to - area.from) * share;
            if self.solids.near(spot, length).all(|solid| solid.clearance(spot) > length) {
                break;
            }
        }
        if self.water.is_some() { spot } else { spot.with_y(area.from.y + length / 2.0) }
    }
}

#[cfg(test)]
mod tests {
    use pathema_protocol::Colour;

    use super::*;

    #[test]
    fn a_swimmer_that_strays_is_in_the_first_of_the_nearest_areas() {
        let mut dice = Dice::new(1, "set", "");
        // Whole metres make ties.
        let mut point =
            |side: f32| Vec3::from_array([(); 3].map(|()| dice.between(0.0, side).floor()));
        let areas = Vec::from_iter((0..100).map(|number| {
            let (name, from) = (Name::from(format!("area_{number}")), point(30.0));
            Area { name, from, to: from + point(8.0), paths: Vec::new(), floor: None }
        }));
        let [colour, deep, sand] = [Colour::default(); 3];
        let water = Some(Water { depth: 9.0, colour, deep, sand, visibility: 9.0 });
        let set = Set::new(&Programme { areas, water, ..Programme::default() });
        for was_in in (0..100_usize).cycle().take(1000) {
            let at = point(40.0);
            let distance = |area: &usize| set.areas[*area].distance_squared(at);
            let all = std::iter::once(was_in).chain(0..100);
            let nearest = all.min_by(|one, other| distance(one).total_cmp(&distance(other)));
            assert_eq!(Some(set.area_at(at, was_in, None)), nearest);
        }
    }
}
