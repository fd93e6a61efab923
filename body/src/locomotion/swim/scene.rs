//! What an actor sees of the others, and of what it is aiming at.

use glam::Vec3;
use pathema_catalog::joints::dolphin::STROKE;
use pathema_protocol::Time;

use crate::skills::Target;
use crate::state::entity::{Entities, Entity};
use crate::state::set::{Set, nearest};

/// All that an actor can see, for one step.
pub(crate) struct Scene<'a> {
    /// The geometry.
    pub set: &'a Set,
    /// As they were before the step, for those who have yet to take it.
    pub entities: &'a Entities,
    /// Where the camera is.
    pub audience: Vec3,
    /// Story time at the end of the step.
    pub now: Time,
    /// The length of the step.
    pub seconds: f32,
}

/// Where a target is, as an actor sees it.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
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

impl Scene<'_> {
    /// Where a target is. `None` if it has left.
    pub fn mark(&self, target: Target, actor: &Entity) -> Option<Mark> {
        let position = actor.pose.position;
        let still = |at: Vec3, area: Option<usize>| Mark {
            at,
            velocity: Vec3::ZERO,
            gap: at.distance(position),
            ahead: actor.momentum.ahead,
            stroke: 0.0,
            area,
        };
        let other = match target {
            Target::Nothing => return Some(still(position, None)),
            Target::Audience => return Some(still(self.audience, None)),
            Target::Area(area) => return Some(still(self.set.areas[area].centre(), Some(area))),
            Target::Entity(key) => self.entities.get(key)?,
        };
        let centre = still(other.pose.position, (other.lot == actor.lot).then_some(other.area));
        if !other.is_prop() {
            let (velocity, stroke) = (other.momentum.velocity(), other.pose.posture[STROKE]);
            return Some(Mark { velocity, ahead: other.momentum.ahead, stroke, ..centre });
        }
        let solids =
            pathema_catalog::solids(&other.role.look, other.pose.position, other.pose.heading);
        let part = nearest(&solids, position)?;
        let at = part.nearest(position) + Vec3::Y * part.radius / 2.0;
        Some(Mark { at, gap: part.clearance(position), ..centre })
    }
}
