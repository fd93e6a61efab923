//! What a swimmer does unbidden.

use glam::Vec3;

use super::momentum::{Wish, is_deep};
use super::turn::Turn;
use crate::state::set::Element;

impl Turn<'_> {
    /// Drifts about its area without leaving it. A pawn stands, and a flier that has landed stays.
    pub fn improvise(&mut self) -> Wish {
        if self.medium.is_none() || self.own.perch.is_some() {
            return Wish::toward(self.me.momentum.ahead, 0.0);
        }
        self.roam(0.6 * self.me.role.gait.cruise * self.mood.tempo())
    }

    /// Goes from spot to spot in its area: high in it when glad, and low when sad or afraid.
    pub fn roam(&mut self, speed: f32) -> Wish {
        let (position, area) = (self.me.pose.position, &self.set.areas[self.me.area]);
        let near = self.me.length().max(0.8).max(if self.is_flying() { 0.6 * speed } else { 0.0 });
        let is_ahead = |drift_to: &Vec3| {
            drift_to.distance(position) > near && area.distance_squared(*drift_to) < 1.0
        };
        let drift_to = self.own.drift_to.filter(is_ahead).unwrap_or_else(|| self.choose_drift());
        self.own.drift_to = Some(drift_to);
        Wish::toward(drift_to - position, speed)
    }

    pub fn is_flying(&self) -> bool {
        self.medium.is_some_and(|it| it.element == Element::Air)
    }

    /// Somewhere in an area that it can get to.
    pub fn spot_in(&mut self, area: usize) -> Vec3 {
        let spot = self.set.spot_in(area, self.me.length(), &mut self.own.dice);
        match self.medium.map(|it| it.element) {
            None => spot.with_y(self.set.areas[area].from.y + self.me.standing()),
            Some(Element::Surface) => spot.with_y(0.0),
            Some(Element::Pool) => spot.with_y(spot.y.min(-0.3)),
            Some(Element::Air) => spot.with_y(spot.y.max(0.3)),
            Some(Element::Sea) => spot,
        }
    }

    /// Of two spots in its area, the one that needs less of a turn.
    fn choose_drift(&mut self) -> Vec3 {
        let area = &self.set.areas[self.me.area];
        let [one, other] = [(); 2].map(|()| self.spot_in(self.me.area));
        let onward = |spot: Vec3| {
            (spot - self.me.pose.position).normalize_or_zero().dot(self.me.momentum.ahead)
        };
        let spot = if onward(other) > onward(one) { other } else { one };
        let spirits = self.mood.shown.valence - self.mood.shown.timid;
        let lift =
            if is_deep(self.medium) { 0.15 * spirits * (area.to.y - area.from.y) } else { 0.0 };
        spot + Vec3::Y * lift
    }
}
