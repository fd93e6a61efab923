//! The props that stand in the way in open space, filed by where they are.

use std::collections::BTreeMap;

use glam::Vec3;
use pathema_catalog::Solid;
use pathema_protocol::Name;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use smallvec::SmallVec;

/// The most solids that are heeded at one point. In a heap of more, they are the nearest.
const MOST_HEEDED: usize = 32;
/// The metres that are added to a search, for rounding.
const SLACK: f32 = 0.01;

/// Something that is filed by the box that holds it.
pub(super) type Boxed<Item> = GeomWithData<Rectangle<[f32; 3]>, Item>;
/// A solid, with its prop and its position among that prop's.
type Part = Boxed<(Name, usize, Solid)>;
type Parts<'a> = SmallVec<[&'a Part; 8]>;

/// No answer depends on the order in which the props came and went.
#[derive(Default)]
pub(crate) struct Solids {
    tree: RTree<Part>,
    /// What is filed for each prop.
    props: BTreeMap<Name, Vec<Part>>,
}

impl Solids {
    /// Files a prop's solids, in the place of any that it had.
    pub fn file(&mut self, prop: &Name, solids: &[Solid]) {
        for part in self.props.remove(prop).unwrap_or_default() {
            self.tree.remove(&part);
        }
        for (position, &solid) in solids.iter().enumerate() {
            let (least, most) = (solid.from.min(solid.to), solid.from.max(solid.to));
            let data = (prop.clone(), position, solid);
            let part = boxed(least - solid.radius, most + solid.radius, data);
            self.tree.insert(part.clone());
            self.props.entry(prop.clone()).or_default().push(part);
        }
    }

    /// Those that may be within some metres of a point, in the order of their props' names.
    pub fn near(&self, point: Vec3, reach: f32) -> impl Iterator<Item = &Solid> {
        let found = self.tree.locate_in_envelope_intersecting(around(point, reach));
        let parts = Parts::from_iter(found.take(MOST_HEEDED + 1));
        in_order(if parts.len() > MOST_HEEDED { self.heeded(point) } else { parts })
    }

    /// The one whose surface is nearest to a point.
    pub fn nearest(&self, point: Vec3) -> Option<&Solid> {
        nearest(in_order(self.heeded(point)), point)
    }

    /// Those whose boxes are nearest to a point. Any that tie with one too many are left out.
    fn heeded(&self, point: Vec3) -> Parts<'_> {
        let found = self.tree.nearest_neighbor_iter_with_distance_2(point.to_array());
        let found = Vec::from_iter(found.take(MOST_HEEDED + 1));
        let limit = found.get(MOST_HEEDED).map_or(f32::INFINITY, |extra| extra.1);
        found.into_iter().filter(|it| it.1 < limit).map(|it| it.0).collect()
    }
}

fn in_order(mut parts: Parts<'_>) -> impl Iterator<Item = &Solid> {
    parts.sort_unstable_by(|one, other| {
        one.data.0.cmp(&other.data.0).then(one.data.1.cmp(&other.data.1))
    });
    parts.into_iter().map(|part| &part.data.2)
}

/// The solid whose surface is nearest to a point.
pub(crate) fn nearest<'a>(
    solids: impl Iterator<Item = &'a Solid>,
    point: Vec3,
) -> Option<&'a Solid> {
    solids.min_by(|one, other| one.clearance(point).total_cmp(&other.clearance(point)))
}

/// An item in the box between two corners.
pub(super) fn boxed<Item>(from: Vec3, to: Vec3, item: Item) -> Boxed<Item> {
    GeomWithData::new(Rectangle::from_corners(from.to_array(), to.to_array()), item)
}

/// A box that holds all that is within some metres of a point.
pub(super) fn around(point: Vec3, reach: f32) -> AABB<[f32; 3]> {
    AABB::from_center(point.to_array(), reach.abs() + SLACK)
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use pathema_protocol::Dice;

    use super::*;

    fn point(dice: &mut Dice, side: f32) -> Vec3 {
        vec3(dice.between(0.0, side), dice.between(0.0, 2.0), dice.between(0.0, side))
    }

    /// Props that have been put down, moved and taken away at random, and those that are left.
    fn scatter(dice: &mut Dice, side: f32) -> (Solids, BTreeMap<Name, Vec<Solid>>) {
        let (mut filed, mut plain) = (Solids::default(), BTreeMap::new());
        for round in 0..600_usize {
            let name = Name::from(format!("prop_{}", dice.between(0.0, 200.0) as u32));
            let parts = Vec::from_iter((0..round % 3).map(|_| {
                let from = point(dice, side);
                Solid { from, to: from + point(dice, 1.0), radius: dice.between(0.1, 0.5) }
            }));
            filed.file(&name, &parts);
            plain.insert(name, parts);
        }
        (filed, plain)
    }

    #[test]
    fn it_finds_what_a_plain_loop_does_and_in_its_order() {
        let mut dice = Dice::new(1, "solids", "");
        let (filed, plain) = scatter(&mut dice, 40.0);
        for _ in 0..500 {
            let (at, reach) = (point(&mut dice, 40.0), dice.between(0.0, 3.0));
            let is_near = |solid: &&Solid| solid.clearance(at) <= reach;
            let all = || plain.values().flatten();
            let found = Vec::from_iter(filed.near(at, reach).filter(is_near));
            assert_eq!(found, Vec::from_iter(all().filter(is_near)));
            assert_eq!(filed.nearest(at), nearest(all(), at));
        }
    }

    #[test]
    fn in_a_heap_few_are_heeded_and_the_same_after_a_restore() {
        let mut dice = Dice::new(2, "solids", "");
        let (filed, plain) = scatter(&mut dice, 4.0);
        let mut restored = Solids::default();
        for (name, parts) in &plain {
            restored.file(name, parts);
        }
        for _ in 0..100 {
            let at = point(&mut dice, 4.0);
            let found = Vec::from_iter(filed.near(at, 3.0));
            assert!((1..=MOST_HEEDED).contains(&found.len()));
            assert_eq!(found, Vec::from_iter(restored.near(at, 3.0)));
        }
    }
}
