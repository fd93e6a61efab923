//! Where a thing is while one on the ground holds it: in a hand, or on top of furniture.

use glam::{Vec2, vec2};
use pathema_catalog::Shape;
use pathema_catalog::joints::person::{LEFT_ELBOW, LIE, RIGHT_ELBOW, SIT};
use pathema_crowd::plot::ring;

use crate::skills::Key;
use crate::state::{Entities, Entity, Sort};

/// The height of a stall's counter in metres, which is lower than its awning.
const STALL_COUNTER: f32 = 1.0;

/// On furniture a thing goes at the side that it came from, clear of the last few things put there.
pub(super) fn rest_on(holder: Key, key: Key, entities: &Entities) -> Vec2 {
    let plot = entities[holder].plot();
    let size = entities[key].plot().half.max_element();
    let top = plot.grown(-size - 0.08);
    let wanted = top.nearest(entities[key].at());
    let others = entities[holder].load.iter().rev().take(24).map(|&other| &entities[other]);
    let nearby = (1..5).flat_map(|step| ring(wanted, 0.2 * step as f32, 0.0, 8));
    let mut places = std::iter::once(wanted).chain(nearby).map(|point| top.nearest(point));
    let place = places.find(|&point| others.clone().all(|other| other.distance(point) > size));
    plot.local(place.unwrap_or(wanted))
}

/// Where a holder has a thing, in its own space, and the height of the thing's base.
pub(super) fn grip(key: Key, entity: &Entity, holder: &Entity) -> (Vec2, f32) {
    match holder.sort {
        Sort::Prop if holder.shape() == Shape::Stall => {
            (entity.rest, holder.base() + STALL_COUNTER)
        }
        Sort::Prop => (entity.rest, holder.top()),
        Sort::Driver => (Vec2::ZERO, holder.base()),
        _ => {
            // The first thing is in the right hand, and the rest are in the left.
            let (posture, height) = (holder.pose.posture, holder.height());
            let is_first = holder.load.first() == Some(&key);
            let (side, elbow) =
                if is_first { (-1.0, posture[RIGHT_ELBOW]) } else { (1.0, posture[LEFT_ELBOW]) };
            let raised = ((elbow - 0.6) / 0.4).clamp(0.0, 1.0);
            let half = entity.plot().half;
            // What is wide is held before the chest.
            let aside = if half.x > 0.15 { 0.0 } else { side * (0.09 - 0.06 * raised) };
            let place = vec2(aside, 0.2 - 0.1 * raised) * height + Vec2::Y * half.y;
            let hand = 0.66 + 0.2 * raised - 0.25 * (posture[SIT] + posture[LIE]);
            (place, holder.base() + hand * height)
        }
    }
}
