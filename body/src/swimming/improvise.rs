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
        let (position, length, area) = (self.pose.position, self.length(), &set.areas[self.area]);
        let is_ahead = |whim: &Vec3| {
            whim.distance(position) > length.max(0.8) && area.distance_squared(*whim) < 1.0
        };
        let whim = self.whim.filter(is_ahead).unwrap_or_else(|| {
            // Of two spots it takes the one that needs less of a turn.
            let spots = [(); 2].map(|()| set.spot_in(self.area, length, &mut self.dice));
            let onward = |spot: Vec3| (spot - position).normalize_or_zero().dot(self.ahead);
            let lift = 0.15
                * (self.bearing.valence() - self.bearing.style(Style::Timid))
                * (area.to.y - area.from.y);
            spots[usize::from(onward(spots[1]) > onward(spots[0]))]
                + Vec3::Y * if set.water.is_some() { lift } else { 0.0 }
        });
        self.whim = Some(whim);
        Wish::toward(whim - position, speed)
    }
}
