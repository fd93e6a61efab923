//! What a swimmer sees of its target.

use glam::Vec3;
use pathema_catalog::joints::dolphin::STROKE;

use super::turn::Turn;
use crate::skills::Target;
use crate::state::nearest;

/// Where a target is, as an actor sees it.
#[derive(Clone, Copy)]
pub(crate) struct View {
    /// The point to make for.
    pub at: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// How far the actor's centre is from it: from the surface of a prop, and else from its centre.
    pub gap: f32,
    /// The way that it faces, or the actor's own if it has no face.
    pub ahead: Vec3,
    /// The phase of its tail's beat, 0..1.
    pub stroke: f32,
    /// The area that it is in. The audience is in none.
    pub area: Option<usize>,
}

impl Turn<'_> {
    /// Where a target is. `None` if it has left.
    pub fn view(&self, target: Target) -> Option<View> {
        let position = self.me.pose.position;
        let still = |at: Vec3, area: Option<usize>| View {
            at,
            velocity: Vec3::ZERO,
            gap: at.distance(position),
            ahead: self.me.momentum.ahead,
            stroke: 0.0,
            area,
        };
        let other = match target {
            Target::Nothing => return Some(still(position, None)),
            Target::Audience => return Some(still(self.audience, None)),
            Target::Area(area) => return Some(still(self.set.areas[area].centre(), Some(area))),
            Target::Entity(key) => self.entities.get(key)?,
        };
        let centre = still(other.pose.position, (other.lot == self.me.lot).then_some(other.area));
        if !other.is_prop() {
            let (velocity, stroke) = (other.momentum.velocity(), other.pose.posture[STROKE]);
            return Some(View { velocity, ahead: other.momentum.ahead, stroke, ..centre });
        }
        let solids =
            pathema_catalog::solids(&other.role.look, other.pose.position, other.pose.heading);
        let Some(part) = nearest(solids.iter(), position) else { return Some(centre) };
        let at = part.nearest(position) + Vec3::Y * part.radius / 2.0;
        Some(View { at, gap: part.clearance(position), ..centre })
    }
}
