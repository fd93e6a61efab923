//! What a swimmer does unbidden.

use glam::Vec3;
use pathema_protocol::Style;

use super::actor::Actor;
use super::set::Set;
use super::swim::Wish;

impl Actor {
    /// Drifts about its area without leaving it. Out of water, it stands.
    pub fn improvise(&mut self, set: &Set) -> Wish {
        if set.water.is_none() {
            return Wish::toward(self.ahead, 0.0);
        }
        self.roam(set, 0.6 * self.role.gait.cruise * self.bearing.tempo())
    }

    /// Goes from spot to spot in its area: high in it when glad, and low when sad or afraid.
    pub fn roam(&mut self, set: &Set, speed: f32) -> Wish {
        let (position, area) = (self.pose.position, &set.areas[self.area]);
        let near = self.length().max(0.8);
        let is_ahead =
            |whim: &Vec3| whim.distance(position) > near && area.distance_squared(*whim) < 1.0;
        let whim = self.whim.filter(is_ahead).unwrap_or_else(|| self.fancy(set));
        self.whim = Some(whim);
        Wish::toward(whim - position, speed)
    }

    /// Of two spots in its area, the one that needs less of a turn.
    fn fancy(&mut self, set: &Set) -> Vec3 {
        let (length, area) = (self.length(), &set.areas[self.area]);
        let [one, other] = [(); 2].map(|()| set.spot_in(self.area, length, &mut self.dice));
        let onward = |spot: Vec3| (spot - self.pose.position).normalize_or_zero().dot(self.ahead);
        let spot = if onward(other) > onward(one) { other } else { one };
        let spirits = self.bearing.valence() - self.bearing.style(Style::Timid);
        let lift =
            if set.water.is_some() { 0.15 * spirits * (area.to.y - area.from.y) } else { 0.0 };
        spot + Vec3::Y * lift
    }
}
