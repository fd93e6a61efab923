//! Warnings for a play on foot.

use glam::{Vec3Swizzles, dvec2};
use pathema_catalog::{Seating, Shape};

use super::Checker;
use crate::play::CHARACTER;
use crate::syntax::Rule;

/// How far outside its area something may be placed, in metres, as a sign on a wall is.
const LEEWAY: f64 = 0.5;
/// How many walkers fit in a square metre, shoulder to shoulder.
const DENSEST: f64 = 4.0;

impl Checker<'_> {
    /// Warns of what works in a rehearsal, but cannot on foot.
    pub(super) fn warn_of_walking(&mut self) {
        for node in self.declarations(Rule::scenery) {
            let has_pool = self
                .play
                .areas
                .iter()
                .filter_map(|area| area.bounds)
                .any(|(from, to)| from.y + to.y < 0.0);
            if !has_pool && self.text(&node[1][0]).eq_ignore_ascii_case("water") {
                let title = "this play has walkers or drivers, who cannot go in water";
                let help = "for a lake, give an area `look pond`; for swimmers, put it below y = 0";
                self.warn(node[1][0].span, title, help);
            }
        }
        for (index, is_joined) in self.joined_areas().into_iter().enumerate() {
            let name = &self.declared.entities[index].node[1];
            if is_joined && self.play.areas[index].bounds.is_none() {
                self.warn(
                    name.span,
                    format!("`{}` has no corners, so no one can walk in or out", self.text(name)),
                    "walkers go by floors, not paths: add `from (x, y, z) to (x, y, z)`, so that \
                     it touches its neighbours",
                );
            }
        }
        for index in self.play.areas.len()..self.play.entities.len() {
            self.warn_if_out(index);
            self.warn_if_off_ground(index);
        }
        self.warn_of_crowding();
    }

    /// For each area, whether any path leads to it or from it.
    pub(super) fn joined_areas(&self) -> Vec<bool> {
        let mut joined = Vec::from_iter(self.play.areas.iter().map(|area| !area.paths.is_empty()));
        for &to in self.play.areas.iter().flat_map(|area| &area.paths) {
            joined[to as usize] = true;
        }
        joined
    }

    fn warn_of_crowding(&mut self) {
        let mut people = vec![0_u32; self.play.areas.len()];
        for entity in &self.play.entities {
            if self.play.personas[entity.persona as usize].is(CHARACTER)
                && let Some(count) = people.get_mut(entity.area as usize)
            {
                *count += 1;
            }
        }
        for (index, count) in people.into_iter().enumerate() {
            let Some((from, to)) = self.play.areas[index].bounds else { continue };
            let room = (DENSEST * (to - from).xz().element_product()).ceil().max(1.0);
            if f64::from(count) > room && self.diagnostics.errors() == 0 {
                let name = &self.declared.entities[index].node[1];
                let title = format!("{count} characters cannot stand in `{}`", self.text(name));
                let help = format!("it holds {room} at most: make it larger, or the cast smaller");
                self.warn(name.span, title, help);
            }
        }
    }

    /// Furniture to sit at that is up in the air has most likely had its y and its z swapped.
    fn warn_if_off_ground(&mut self, index: usize) {
        let entity = &self.play.entities[index];
        let shape = Shape::of(&self.play.personas[entity.persona as usize].role.look);
        if !self.staged.has_stairs
            && !matches!(shape.seating(), Seating::Standing | Seating::Within)
            && entity.at.as_ref().and_then(|at| at[1].number()).is_some_and(|y| y.abs() > LEEWAY)
            && let Some(point) = self.declared.entities[index].node.after(Rule::AT)
        {
            let help = "a point is (x, y, z), and y is the height: write `(x, 0, z)`";
            self.warn(point[1].span, "this furniture is off the ground", help);
        }
    }

    /// On foot, what decides the area that something is in is where it stands.
    fn warn_if_out(&mut self, index: usize) {
        let entity = &self.play.entities[index];
        let at = entity.at.as_ref().and_then(|at| Some(dvec2(at[0].number()?, at[2].number()?)));
        let bounds = self.play.areas.get(entity.area as usize).and_then(|area| area.bounds);
        if let Some((at, (from, to))) = at.zip(bounds)
            && at.max(from.xz()).min(to.xz()).distance(at) > LEEWAY
            && self.diagnostics.errors() == 0
            && let Some(point) = self.declared.entities[index].node.after(Rule::AT)
        {
            let area = &self.play.entities[entity.area as usize].name;
            let title = format!("this point is outside `{area}`");
            let help =
                format!("there x is {} to {}, and z is {} to {}", from.x, to.x, from.z, to.z);
            self.warn(point.span, title, help);
        }
    }
}
