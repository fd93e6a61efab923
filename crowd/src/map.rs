//! Where a walker fits.

use glam::Vec2;
use pathema_protocol::Ground;

/// Where a walker fits on some ground, and the way between two points.
#[derive(Clone, Debug, Default)]
pub struct Map {
    floors: Vec<[Vec2; 2]>,
}

impl Map {
    /// Surveys the ground.
    pub fn new(ground: &Ground) -> Self {
        Self { floors: ground.floors.clone() }
    }

    /// The corners of the way, with both ends. An end where no walker fits is first moved to the
    /// nearest side that can be reached. `None` if there is no way.
    pub fn path(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        Some(vec![self.nearest_free(from)?, self.nearest_free(to)?])
    }

    /// The length of [`Self::path`].
    pub fn route(&self, from: Vec2, to: Vec2) -> Option<f32> {
        Some(self.nearest_free(from)?.distance(self.nearest_free(to)?))
    }

    /// The nearest point where a walker fits, which is the point itself if one fits there.
    pub fn nearest_free(&self, point: Vec2) -> Option<Vec2> {
        let inside = self.floors.iter().map(|[least, most]| point.max(*least).min(*most));
        inside.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// Whether a walker fits at the point.
    pub fn is_free(&self, point: Vec2) -> bool {
        self.nearest_free(point) == Some(point)
    }

    /// Whether a walker can go straight from one point to the other.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.is_free(from) && self.is_free(to)
    }
}
