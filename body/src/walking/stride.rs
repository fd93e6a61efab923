//! Makes a pose follow what its feet did and what its gestures ask.

use glam::Vec2;
use pathema_crowd::plot::heading_of;
use pathema_protocol::{Frame, News};

use super::legs::NECK;
use super::lot::Lot;
use super::person::Person;
use super::thing::{Sort, Thing};
use super::turn::{Beat, Turn};
use crate::craft::{REACH, ease, joints_of, wrapped};

/// The fastest that a walker turns, in radians a second.
const QUICKEST_TURN: f32 = 5.0;
/// The speed of an ordinary walk, in heights a second.
const WALK: f32 = 0.78;
/// The elbow of an arm that holds something, from straight, 0, to the hand at the face, 1.
const HOLDING: f32 = 0.6;

impl Turn<'_> {
    /// Eases every joint to where mood and gestures would have it.
    pub fn flex(&mut self) {
        let thing = &mut self.things[self.key];
        let seconds = self.beat.movement();
        if thing.sort == Sort::Driver {
            return;
        }
        let mut wanted = self.expression.posture;
        let posture = &mut thing.pose.posture;
        // A person leans where a swimmer rolls, and has a stiffer back and a freer neck.
        wanted.bend = (0.6 * wanted.bend + 0.15 * self.expression.roll).clamp(-0.35, 0.35);
        wanted.arch = wanted.arch.clamp(-0.65, 0.35);
        let turn = std::mem::replace(&mut posture.turn, 0.0);
        for (elbow, wanted, is_holding) in [
            (&mut posture.right_elbow, wanted.right_elbow, !thing.load.is_empty()),
            (&mut posture.left_elbow, wanted.left_elbow, thing.load.len() > 1),
        ] {
            ease(elbow, wanted.clamp(if is_holding { HOLDING } else { 0.0 }, 1.0), 14.0, seconds);
        }
        let neck = (wanted.turn + self.person.glance).clamp(-NECK, NECK);
        for ((joint, wanted), (least, most)) in
            joints_of(posture).into_iter().zip(joints_of(&mut wanted)).zip(REACH)
        {
            ease(joint, wanted.clamp(least, most), 14.0, seconds);
        }
        posture.turn = turn;
        ease(&mut posture.turn, neck, 10.0, seconds);
    }
}

/// Gives a character the heading, the stride, the height and the area that go with its step.
pub(crate) fn follow_feet(
    thing: &mut Thing,
    person: &mut Person,
    lot: &Lot,
    beat: Beat,
    frame: &mut Frame,
) {
    if thing.holder.is_some() {
        return;
    }
    let step = thing.at() - person.was_at;
    if step != Vec2::ZERO {
        note_area(thing, lot, frame);
    }
    if thing.sort == Sort::Driver {
        return;
    }
    let seconds = beat.movement();
    thing.velocity = if beat.leap.is_some() { Vec2::ZERO } else { step / seconds };
    let speed = thing.velocity.length();
    // It does not turn to every jostle: the slower it goes, the less its heading follows.
    let course = if person.errand.is_some() && speed > 0.1 {
        Some((heading_of(step), (speed * speed).min(1.0)))
    } else {
        person.facing.map(|facing| (facing, 1.0))
    };
    if let Some((heading, keenness)) = course {
        let off = wrapped(heading - thing.pose.heading);
        let share = 8.0 * keenness * seconds;
        let turn = if off.abs() < 0.02 { off } else { off * share / (1.0 + share) };
        if off.abs() > 1e-5 {
            let most = QUICKEST_TURN * seconds;
            thing.turn_to(wrapped(thing.pose.heading + turn.clamp(-most, most)));
        }
    }
    // From a walk to a run the stride grows from 0.85 heights to 1.4, and the phase keeps the feet still.
    let height = thing.height();
    let pace = speed / (WALK * thing.height());
    let sweep = if pace < 1.0 { pace.sqrt() } else { (0.2 + 0.8 * pace).min(2.0) };
    let stride = height * if sweep < 1.0 { 0.85 * sweep.max(0.3) } else { 0.3 + 0.55 * sweep };
    let posture = &mut thing.pose.posture;
    posture.stroke = (posture.stroke + speed * beat.seconds / stride).fract();
    ease(&mut posture.sweep, sweep, 12.0, seconds);
    if step != Vec2::ZERO || thing.pose.position.y != height / 2.0 {
        let wanted = lot.level(thing.at()) + height / 2.0;
        let y = thing.pose.position.y;
        thing.pose.position.y =
            if (wanted - y).abs() <= seconds { wanted } else { y + seconds.copysign(wanted - y) };
    }
}

/// Off every area, a character is still in the last that it was in.
pub(crate) fn note_area(thing: &mut Thing, lot: &Lot, frame: &mut Frame) {
    if let Some(area) = lot.area_at(thing.at()).filter(|&area| area != thing.area) {
        thing.area = area;
        frame.news.push(News::Crossed {
            who: thing.pose.who.clone(),
            area: lot.areas[area].name.clone(),
        });
    }
}
