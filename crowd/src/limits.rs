//! The velocities that a walker may take.

use glam::Vec2;

/// Directions, each with the greatest speed along it. Standing still is always allowed.
#[derive(Debug, Default)]
pub(crate) struct Limits(Vec<(Vec2, f32)>);

impl Limits {
    /// Allows anything.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Limits the speed along a unit vector.
    pub fn add(&mut self, direction: Vec2, speed: f32) {
        self.0.push((direction, speed.max(0.0)));
    }

    /// The allowed velocity that is nearest to one that is wanted. It is never the faster of the two.
    pub fn nearest(&self, wanted: Vec2) -> Vec2 {
        let mut best = wanted;
        for (index, &(direction, speed)) in self.0.iter().enumerate() {
            if best.dot(direction) <= speed + 1e-5 {
                continue;
            }
            // The answer so far is on this limit's line, within the limits before it.
            let (foot, along) = (direction * speed, direction.perp());
            let (mut least, mut most) = (f32::NEG_INFINITY, f32::INFINITY);
            for &(other, limit) in &self.0[..index] {
                let (slope, spare) = (along.dot(other), limit - foot.dot(other));
                if slope > 1e-4 {
                    most = most.min(spare / slope);
                } else if slope < -1e-4 {
                    least = least.max(spare / slope);
                }
            }
            best = foot + along * wanted.dot(along).max(least).min(most);
        }
        // Lines that are all but parallel can round to nonsense.
        let allowed = self.0.iter().all(|&(direction, speed)| best.dot(direction) <= speed + 1e-3);
        if allowed { best } else { Vec2::ZERO }
    }
}
