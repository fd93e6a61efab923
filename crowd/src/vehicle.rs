//! Moving boxes.

use glam::Vec2;

/// A moving box that walkers keep out of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vehicle {
    /// Its middle.
    pub centre: Vec2,
    /// The unit vector along its length.
    pub forward: Vec2,
    /// Half its length and half its width.
    pub half: Vec2,
    /// Its velocity.
    pub velocity: Vec2,
    /// How many metres in front of it walkers are to leave clear, however slowly it goes.
    pub claim: f32,
}

impl Vehicle {
    /// Whether all its numbers are.
    pub(crate) fn is_finite(&self) -> bool {
        let parts = [self.centre, self.forward, self.half, self.velocity];
        parts.iter().all(|part| part.is_finite()) && self.claim.is_finite()
    }

    /// The box that it will cover in some seconds.
    pub(crate) fn swept(&self, seconds: f32) -> Self {
        let run = self.velocity.dot(self.forward) * seconds;
        let run = if self.claim > 0.0 { run.max(self.claim) } else { run } / 2.0;
        let half = self.half + Vec2::X * run.abs();
        Self { centre: self.centre + self.forward * run, half, ..*self }
    }

    /// The direction and the distance from a point to the box. From inside, the distance is zero
    /// and the direction is away from the nearer flank.
    pub(crate) fn bearing_from(&self, point: Vec2) -> (Vec2, f32) {
        let offset = point - self.centre;
        let local = Vec2::new(offset.dot(self.forward), offset.dot(self.forward.perp()));
        let inward = local.max(-self.half).min(self.half) - local;
        let direction = inward.normalize_or(Vec2::Y * -local.y.signum());
        (self.forward.rotate(direction), inward.length())
    }

    /// Its corners, in order.
    pub(crate) fn corners(&self) -> [Vec2; 4] {
        let along = self.forward * self.half.x;
        let across = self.forward.perp() * self.half.y;
        [along + across, across - along, -along - across, along - across].map(|it| self.centre + it)
    }
}
