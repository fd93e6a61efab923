//! Where a thing is while another holds it: in a hand, or on top of furniture.

use glam::{Vec2, vec2};
use pathema_crowd::plot::ring;
use pathema_protocol::Shape;

use super::thing::{Sort, Thing, Things, burden};
use crate::craft::Key;

/// The height of a stall's counter in metres, which is lower than its awning.
const STALL_COUNTER: f32 = 1.0;

/// Hands over a thing that has been lifted.
pub(crate) fn give(key: Key, holder: Key, things: &mut Things, placed: &mut Vec<Key>) {
    // On furniture it goes at the side that it came from, clear of the last few things put there.
    let plot = things[holder].plot();
    let size = things[key].plot().half.max_element();
    let top = plot.grown(-size - 0.08);
    let wanted = top.nearest(things[key].at());
    let others = things[holder].load.iter().rev().take(24).map(|&other| &things[other]);
    let nearby = (1..5).flat_map(|step| ring(wanted, 0.2 * step as f32, 0.0, 8));
    let mut places = std::iter::once(wanted).chain(nearby).map(|point| top.nearest(point));
    let place = places.find(|&point| others.clone().all(|other| other.distance(point) > size));
    things[key].holder = Some(holder);
    things[key].rest = plot.local(place.unwrap_or(wanted));
    things[holder].load.push(key);
    placed.push(key);
    carry_along(holder, things, placed);
}

/// Poses all that a thing holds, and notes whatever that moves.
pub(crate) fn carry_along(key: Key, things: &mut Things, placed: &mut Vec<Key>) {
    if things[key].load.is_empty() {
        return;
    }
    for held in burden(things, key) {
        let Some([thing, holder]) =
            things[held].holder.and_then(|holder| things.get_disjoint_mut([held, holder]))
        else {
            continue;
        };
        let before = (thing.pose.position, thing.pose.heading);
        let (place, base) = grip(held, thing, holder);
        thing.set_down(holder.plot().world(place), base);
        thing.pose.heading = holder.pose.heading;
        thing.ahead = holder.ahead;
        thing.area = holder.area;
        if before != (thing.pose.position, thing.pose.heading) {
            placed.push(held);
        }
    }
}

/// Where a holder has a thing, in its own space, and the height of the thing's base.
fn grip(key: Key, thing: &Thing, holder: &Thing) -> (Vec2, f32) {
    match holder.sort {
        Sort::Prop if holder.role.look.shape == Shape::Stall => {
            (thing.rest, holder.base() + STALL_COUNTER)
        }
        Sort::Prop => (thing.rest, holder.top()),
        Sort::Driver => (Vec2::ZERO, holder.base()),
        Sort::Walker => {
            // The first thing is in the right hand, and the rest are in the left.
            let (posture, height) = (holder.pose.posture, holder.height());
            let is_first = holder.load.first() == Some(&key);
            let (side, elbow) =
                if is_first { (-1.0, posture.right_elbow) } else { (1.0, posture.left_elbow) };
            let raised = ((elbow - 0.6) / 0.4).clamp(0.0, 1.0);
            let half = thing.plot().half;
            // What is wide is held before the chest.
            let aside = if half.x > 0.15 { 0.0 } else { side * (0.09 - 0.06 * raised) };
            let place = vec2(aside, 0.2 - 0.1 * raised) * height + Vec2::Y * half.y;
            let hand = 0.66 + 0.2 * raised - 0.25 * (posture.sit + posture.lie);
            (place, holder.base() + hand * height)
        }
    }
}
