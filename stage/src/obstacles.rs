//! What a flying camera has to know of the figures, kept so that a step need not go through them all.

use glam::Vec3;
use pathema_catalog::{Solid, solids};

use crate::view::Figure;

/// The most characters that are followed when a play names none.
const MOST_UNNAMED: usize = 8;
/// The camera goes round a character who is longer than this many metres.
const BULKY: f32 = 1.0;
/// The solids within this many metres of the camera are listed apart.
const NEAR: f32 = 24.0;
/// They are listed again when it has gone this far. Nothing is kept farther than this from one.
const SLACK: f32 = 3.0;

/// It follows from the figures, and is never saved.
#[derive(Default)]
pub(crate) struct Obstacles {
    /// The room that the props take up.
    solids: Vec<Solid>,
    /// A point, and those that are near it.
    near: Option<(Vec3, Vec<Solid>)>,
    /// The positions of the characters whom the camera must not run into.
    pub bulky: Vec<usize>,
    /// Those of the first few who are at least half as long as the longest.
    pub largest: Vec<usize>,
}

impl Obstacles {
    pub fn of(figures: &[Figure]) -> Self {
        let props = figures.iter().filter(|figure| !figure.character);
        let characters = figures.iter().enumerate().filter(|(_, figure)| figure.character);
        let lengths = characters.map(|(position, figure)| (position, figure.role.look.length));
        let least = lengths.clone().map(|it| it.1 / 2.0).fold(0.0, f32::max);
        Self {
            solids: props
                .flat_map(|it| solids(&it.role.look, it.pose.position, it.pose.heading))
                .collect(),
            near: None,
            bulky: lengths.clone().filter(|it| it.1 > BULKY).map(|it| it.0).collect(),
            largest: lengths.filter(|it| it.1 >= least).take(MOST_UNNAMED).map(|it| it.0).collect(),
        }
    }

    /// The camera is at a point.
    pub fn follow(&mut self, eye: Vec3) {
        if self.near.as_ref().is_none_or(|(centre, _)| centre.distance(eye) > SLACK) {
            let near = self.solids.iter().filter(|solid| solid.clearance(eye) < NEAR);
            self.near = Some((eye, near.copied().collect()));
        }
    }

    /// In order, the solids that are close to a point, and perhaps others.
    pub fn around(&self, point: Vec3) -> &[Solid] {
        let near = self.near.as_ref().filter(|(centre, _)| centre.distance(point) < NEAR - SLACK);
        near.map_or(&self.solids, |near| &near.1)
    }
}
