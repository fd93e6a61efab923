//! The space that the actors move in: its areas, its water and its obstacles.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles, vec3};
use pathema_catalog::Shape;
use pathema_protocol::{Area, Dice, Name, Programme, Surface, Terrain, Water, Way};
use rstar::RTree;

use super::Entity;
use super::routes::Routes;
use super::solids::{Boxed, Solids, around, boxed};
use crate::skills::Key;

/// How far past the edge of its area an actor goes before it counts as having left.
const THRESHOLD: f32 = 0.25;

/// The least depth of a body of water, in metres.
const SHALLOWEST: f32 = 0.8;

/// The water or the air that something moves freely in.
#[derive(Clone, Copy)]
pub(crate) struct Medium {
    /// Its least and its greatest corner. The y of the least is its floor, and water ends at y = 0.
    pub bounds: (Vec3, Vec3),
    pub element: Element,
}

/// What a medium is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Element {
    Sea,
    /// Water with banks, which cannot be overshot.
    Pool,
    /// The surface of that, for one who paddles.
    Surface,
    Air,
}

impl Medium {
    /// The least y that is clear of the bottom.
    pub fn floor(&self) -> f32 {
        self.bounds.0.y
    }
}

/// The geometry of a play.
#[derive(Default)]
pub(crate) struct Set {
    /// In the programme's order.
    pub areas: Vec<Area>,
    /// The sea, unless the play is on floors.
    pub water: Option<Water>,
    /// The least and greatest corners of all the areas together.
    pub bounds: (Vec3, Vec3),
    /// The levels of its floors, lowest first.
    pub levels: Vec<f32>,
    /// Whether there may be any, for whom what stands on the floors is in the way too.
    pub has_fliers: bool,
    /// Whether anyone could have to change level or element.
    pub has_crossings: bool,
    /// The props that stand in the way.
    pub solids: Solids,
    /// The pairs of swimmers who are near one another in this step, and the same both ways round.
    pub encounters: [Vec<(Key, Key)>; 2],
    /// Where each area is among `areas`.
    positions: BTreeMap<Name, usize>,
    /// The same by where each is, if there is water or air.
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
        let has = |surface| areas.iter().any(|it| it.surface() == Some(surface));
        let has_fliers =
            has(Surface::Air) || programme.cast.iter().any(|it| it.role.has_way(Way::Flying));
        let is_free = water.is_some() || has_fliers || has(Surface::Water);
        let levels = super::storeys::levels(&areas);
        let has_crossings = programme.terrain == Terrain::Floors && (is_free || levels.len() > 1);
        let wet = areas.iter().enumerate().filter(|_| is_free);
        let boxes = RTree::bulk_load(wet.map(|(at, area)| boxed(area.from, area.to, at)).collect());
        let routes = Routes::new(paths);
        Self {
            areas,
            water,
            bounds,
            levels,
            has_fliers,
            has_crossings,
            positions,
            boxes,
            routes,
            ..Self::default()
        }
    }

    /// Whether an area lies in the water.
    pub fn is_submerged(&self, area: usize) -> bool {
        self.water.is_some() && self.areas[area].centre().y < 0.0
            || self.areas[area].surface() == Some(Surface::Water)
    }

    /// Whether one who moves in a way can be in an area.
    pub fn suits(&self, way: Way, area: usize) -> bool {
        match way {
            Way::Flying => true,
            Way::Swimming => self.is_submerged(area),
            _ => !self.is_submerged(area) && self.areas[area].surface() != Some(Surface::Air),
        }
    }

    /// What an entity moves freely in, unless it is a pawn. `areas` are the one that it is in, and any that it is bound for.
    pub fn medium(&self, me: &Entity, areas: impl IntoIterator<Item = usize>) -> Option<Medium> {
        let (low, high) = self.bounds;
        if me.role.gait.way == Way::Flying {
            return Some(Medium {
                bounds: (low.with_y(0.0), high.with_y(high.y.max(3.0))),
                element: Element::Air,
            });
        }
        let pools = areas
            .into_iter()
            .map(|it| &self.areas[it])
            .filter(|it| it.surface() == Some(Surface::Water));
        let touch = |one: (Vec3, Vec3), other: (Vec3, Vec3)| {
            (one.1.min(other.1) - one.0.max(other.0)).xz().min_element() > -0.01
        };
        let pool = pools.map(|it| (it.from, it.to)).reduce(|all, it| {
            if touch(all, it) { (all.0.min(it.0), all.1.max(it.1)) } else { all }
        });
        let paddles = || {
            matches!(me.shape(), Shape::Bird | Shape::Quadruped | Shape::Person)
                || me.role.has_way(Way::Flying)
        };
        let pool = pool.map(|(low, high)| Medium {
            bounds: (low.with_y(low.y.min(-SHALLOWEST)), high),
            element: if paddles() { Element::Surface } else { Element::Pool },
        });
        pool.or_else(|| {
            Some(Medium {
                bounds: (low.with_y(self.water.as_ref()?.floor()), high),
                element: Element::Sea,
            })
        })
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

    /// The area that an actor is in, given where it was. A pawn, and a swimmer among banks, enters only the
    /// area that it is bound for, since others may lie across its way.
    pub fn area_at(
        &self,
        point: Vec3,
        was_in: usize,
        bound_for: Option<usize>,
        roams: bool,
    ) -> usize {
        let distance = |area: usize| self.areas[area].distance_squared(point);
        if !roams {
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
        spot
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
            assert_eq!(Some(set.area_at(at, was_in, None, true)), nearest);
        }
    }
}
