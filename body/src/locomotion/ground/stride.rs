//! Makes a pose follow what its feet did and what its gestures ask.

use glam::Vec2;
use pathema_catalog::joints::dolphin::TAIL;
use pathema_catalog::joints::person;
use pathema_crowd::plot::heading_of;
use pathema_protocol::{Frame, News, Way};

use super::steering::NECK;
use super::turn::Turn;
use crate::locomotion::Slice;
use crate::skills::{Temper, ease, wrapped};
use crate::state::{Entity, Legs, Lot};

/// The fastest that a walker turns, in radians a second.
const QUICKEST_TURN: f32 = 5.0;
/// The same for an animal that is all but standing.
const PIVOT: f32 = 2.4;
/// The radius of an animal's tightest turn, in lengths.
const TIGHTEST: f32 = 0.6;
/// The speed of an ordinary walk, in heights a second.
const WALK: f32 = 0.78;
/// The elbow of an arm that holds something, from straight, 0, to the hand at the face, 1.
const HOLDING: f32 = 0.6;

impl Turn<'_> {
    /// Eases every joint to where mood and gestures would have it.
    pub fn flex(&mut self) {
        let entity = &mut self.entities[self.key];
        let seconds = self.slice.movement();
        let (mut wanted, posture) = (self.expression, &mut entity.pose.posture);
        let neck = (wanted.turn + self.own.glance).clamp(-NECK, NECK);
        ease(&mut posture[person::TURN], neck, 10.0, seconds);
        // A person leans where a swimmer rolls, and has a stiffer back.
        wanted.bend = (0.6 * wanted.bend + 0.15 * wanted.roll).clamp(-0.35, 0.35);
        let wanted = wanted.within_reach();
        if entity.role.gait.way == Way::FourLegged {
            // Its tail and its ears are up when it is glad, and down when it is afraid.
            let Temper { valence, playful, tense, timid, .. } = self.actor.mood.shown;
            ease(
                &mut posture[TAIL],
                wanted.tail + 0.4 * valence + 0.6 * (playful + tense) - timid,
                6.0,
                seconds,
            );
        }
        let least_elbow = |hand: usize| if entity.load.len() > hand { HOLDING } else { 0.0 };
        for (joint, wanted) in [
            (person::LEAN, wanted.bend),
            (person::CHEST, wanted.arch.clamp(-0.65, 0.35)),
            (person::SHOULDERS, wanted.hunch),
            (person::NOD, wanted.nod),
            (person::JAW, wanted.jaw),
            (person::EYES, wanted.eyes),
            (person::LEFT_ARM, wanted.left_limb),
            (person::RIGHT_ARM, wanted.right_limb),
            (person::RIGHT_ELBOW, wanted.right_elbow.max(least_elbow(0))),
            (person::LEFT_ELBOW, wanted.left_elbow.max(least_elbow(1))),
        ] {
            ease(&mut posture[joint], wanted, 14.0, seconds);
        }
    }
}

/// An animal cannot step sideways, so it takes its step along an arc, where there is room for that.
pub(super) fn go_head_first(entity: &mut Entity, own: &Legs, lot: &mut Lot, seconds: f32) {
    let step = entity.at() - own.was_at;
    let Some((walker, errand)) =
        own.walker.zip(own.errand).filter(|_| step.length() > 0.1 * seconds)
    else {
        return;
    };
    let off = wrapped(heading_of(step) - entity.pose.heading);
    let most = (step.length() / (TIGHTEST * entity.length()))
        .clamp(PIVOT * seconds, QUICKEST_TURN * seconds);
    entity.turn_to(wrapped(entity.pose.heading + off.clamp(-most, most)));
    let left = (off.abs() - most).max(0.0);
    let is_near = errand.to.distance(entity.at()) < entity.length();
    let to = own.was_at
        + entity.ahead * step.length() * left.cos().max(if is_near { 0.0 } else { 0.45 });
    if left > 0.0 {
        let to = if lot.index.map.is_clear(own.was_at, to) { to } else { own.was_at };
        lot.crowd.shift(walker, to);
        entity.shift(to);
    }
    ease(&mut entity.pose.posture[person::LEAN], off.clamp(-1.0, 1.0), 8.0, seconds);
}

/// Gives a walker the heading, the stride and the height that go with its step.
pub(super) fn follow_feet(entity: &mut Entity, own: &Legs, lot: &Lot, slice: Slice) {
    let (step, seconds) = (entity.at() - own.was_at, slice.movement());
    entity.velocity = if slice.leap.is_some() { Vec2::ZERO } else { step / seconds };
    let speed = entity.velocity.length();
    // It does not turn to every jostle: the slower it goes, the less its heading follows.
    let is_animal = entity.role.gait.way == Way::FourLegged;
    let before = entity.pose.heading;
    let course = if own.errand.is_some() && is_animal {
        None
    } else if own.errand.is_some() && speed > 0.1 {
        Some((heading_of(step), (speed * speed).min(1.0)))
    } else {
        own.facing.map(|facing| (facing, 1.0))
    };
    if let Some((heading, keenness)) = course {
        let off = wrapped(heading - entity.pose.heading);
        let share = 8.0 * keenness * seconds;
        let turn = if off.abs() < 0.02 { off } else { off * share / (1.0 + share) };
        if off.abs() > 1e-5 {
            let most = if is_animal { PIVOT } else { QUICKEST_TURN } * seconds;
            entity.turn_to(wrapped(entity.pose.heading + turn.clamp(-most, most)));
        }
    }
    // From a walk to a run the stride grows from 0.85 heights to 1.4, and the phase keeps the feet still.
    let height = entity.height();
    // An animal that turns on the spot steps round.
    let stepped = if is_animal {
        wrapped(entity.pose.heading - before).abs() / seconds * 0.25 * entity.length()
    } else {
        0.0
    };
    let (speed, legs) = (speed.max(stepped), if is_animal { 1.6 * height } else { height });
    let pace = speed / (if is_animal { 1.6 } else { 1.0 } * WALK * legs);
    let sweep = if pace < 1.0 { pace.sqrt() } else { (0.2 + 0.8 * pace).min(2.0) };
    let stride = legs * if sweep < 1.0 { 0.85 * sweep.max(0.3) } else { 0.3 + 0.55 * sweep };
    let posture = &mut entity.pose.posture;
    posture[person::STRIDE] = (posture[person::STRIDE] + speed * slice.seconds / stride).fract();
    ease(&mut posture[person::SWING], sweep, 12.0, seconds);
    if step != Vec2::ZERO || entity.pose.position.y != height / 2.0 {
        let wanted = lot.height_at(entity.at()) + height / 2.0;
        let is_sloped = lot.surface(entity.area).is_some_and(|it| it.is_sloped());
        let (y, most) = (entity.pose.position.y, if is_sloped { f32::MAX } else { seconds });
        entity.pose.position.y =
            if (wanted - y).abs() <= most { wanted } else { y + most.copysign(wanted - y) };
    }
}

/// Off every area, a character is still in the last that it was in.
pub(crate) fn note_area(entity: &mut Entity, lot: &Lot, frame: &mut Frame) {
    if let Some(area) = lot.area_at(entity.at()).filter(|&area| area != entity.area) {
        entity.area = area;
        let (who, area) = (entity.pose.who.clone(), lot.areas[area].name.clone());
        frame.news.push(News::Crossed { who, area });
    }
}
