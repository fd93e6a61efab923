//! What a swimmer does unbidden.

use glam::Vec3;

use super::momentum::Wish;
use super::turn::Turn;

impl Turn<'_> {
    /// Drifts about its area without leaving it. Out of water, it stands.
    pub fn improvise(&mut self) -> Wish {
        if self.set.water.is_none() {
            return Wish::toward(self.me.momentum.ahead, 0.0);
        }
        self.roam(0.6 * self.me.role.gait.cruise * self.mood.tempo())
    }

    /// Goes from spot to spot in its area: high in it when glad, and low when sad or afraid.
    pub fn roam(&mut self, speed: f32) -> Wish {
        let (position, area) = (self.me.pose.position, &self.set.areas[self.me.area]);
        let near = self.me.length().max(0.8);
        let is_ahead = |drift_to: &Vec3| {
            drift_to.distance(position) > near && area.distance_squared(*drift_to) < 1.0
        };
        let drift_to = self.own.drift_to.filter(is_ahead).unwrap_or_else(|| self.choose_drift());
        self.own.drift_to = Some(drift_to);
        Wish::toward(drift_to - position, speed)
    }

    /// Of two spots in its area, the one that needs less of a turn.
    fn choose_drift(&mut self) -> Vec3 {
        let (set, length, area) = (self.set, self.me.length(), &self.set.areas[self.me.area]);
        let [one, other] = [(); 2].map(|()| set.spot_in(self.me.area, length, &mut self.own.dice));
        let onward = |spot: Vec3| {
            (spot - self.me.pose.position).normalize_or_zero().dot(self.me.momentum.ahead)
        };
        let spot = if onward(other) > onward(one) { other } else { one };
        let spirits = self.mood.shown.valence - self.mood.shown.timid;
        let lift =
            if set.water.is_some() { 0.15 * spirits * (area.to.y - area.from.y) } else { 0.0 };
        spot + Vec3::Y * lift
    }
}
