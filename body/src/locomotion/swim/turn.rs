//! One swimmer's step: its directives, or else its own devices.

use glam::{Vec3, Vec3Swizzles};
use pathema_catalog::skills::{Gesture, Travel};
use pathema_grammar::stand_in::{GONE, Reason};
use pathema_protocol::{Effect, EffectKind, Frame, Name, Pose, Time};

use super::avoidance::give_way;
use super::flight::sit_on;
use super::momentum::{Wish, flex, swim};
use super::view::View;
use crate::locomotion::Slice;
use crate::skills::{Expression, Key, Mood, Move, Performer, Target, sound};
use crate::state::{Entities, Entity, Medium, Set, State, Swimmer, name_of};

/// An actor, and what its directives ask of it in one step.
pub(super) struct Turn<'a> {
    /// Whose turn it is.
    pub me: &'a Entity,
    /// What it keeps to itself.
    pub own: &'a mut Swimmer,
    pub mood: &'a Mood,
    /// The geometry.
    pub set: &'a Set,
    /// What it is in, unless it is a pawn.
    pub medium: Option<Medium>,
    /// As they were before the step, for those who have yet to take it.
    pub entities: &'a Entities,
    /// Where the camera is.
    pub audience: Vec3,
    pub slice: Slice,
    /// Where it would go, if a directive steers it.
    wish: Option<Wish>,
    /// What its mood and its gestures would do with its joints.
    expression: Expression,
}

/// Moves a swimmer on, minding those whom it is about to meet.
pub(super) fn take_turn(state: &mut State, key: Key, slice: Slice, frame: &mut Frame) {
    let State { entities, set, actors, swimmers, directives, .. } = state;
    let (actor, own, Slice { now, seconds, .. }) = (&mut actors[key], &mut swimmers[key], slice);
    let (me, expression, audience) = (&entities[key], actor.mood.float(seconds), state.audience);
    (own.bound_for, own.was_at) = (None, me.pose.position);
    let (mood, medium) = (&actor.mood, own.medium(me, set));
    let mut turn =
        Turn { me, own, mood, set, medium, entities, audience, slice, wish: None, expression };
    let ended = actor.performances.extract_if(.., |playing| !playing.play(&mut turn, frame));
    ended.for_each(|performance| _ = directives.remove(&performance.id));

    let led = actor
        .led_to
        .map(|to| (to - me.at()).extend(0.0).xzy())
        .map(|way| Wish::toward(way, 1.5 * way.length()));
    let (mut wish, expression) =
        (turn.wish.or(led).unwrap_or_else(|| turn.improvise()), turn.expression);
    own.perch.take_if(|_| wish.speed > 0.05);
    if let Some((spot, _)) = own.perch {
        let me = &mut entities[key];
        sit_on(me, spot, &wish, seconds);
        return flex(me, &expression, seconds);
    }
    let medium = own.medium(me, set);
    let near = &set.encounters[1];
    let others = near[near.partition_point(|it| it.0 < key)..].iter().take_while(|it| it.0 == key);
    give_way(me, &mut wish, (set, medium), others.map(|pair| (pair.1, &entities[pair.1])));
    let (was_flying, me) = (me.momentum.flight.is_some(), &mut entities[key]);
    swim(me, &wish, &expression, (set, medium), seconds);
    if was_flying != me.momentum.flight.is_some() {
        let size = (me.momentum.speed * me.length() / 14.0).min(1.0);
        let strength = size * if was_flying { 1.0 } else { 0.6 };
        frame.effects.push(effect(me, EffectKind::Splash, strength, now));
        sound(&me.pose, "splash", strength, frame);
    }
}

impl Performer for Turn<'_> {
    fn seconds(&self) -> f32 {
        self.slice.seconds
    }

    fn is_past(&self, deadline: Time) -> bool {
        self.slice.now >= deadline
    }

    fn pose(&self) -> &Pose {
        &self.me.pose
    }

    fn is_in(&self, area: usize) -> bool {
        self.me.area == area
    }

    /// An actor in the air finishes its leap before it sets out anywhere else.
    fn may_set_out(&self) -> bool {
        self.me.momentum.flight.is_none()
    }

    fn is_present(&self, key: Key) -> bool {
        self.entities.contains_key(key)
    }

    fn name_of(&self, target: Target) -> Option<Name> {
        name_of(target, self.entities, &self.set.areas)
    }

    fn gap(&self, target: Target) -> f32 {
        self.view(target).map_or(0.0, |view| view.gap)
    }

    fn side(&self, target: Target) -> f32 {
        let side = |view: View| (view.at - self.me.pose.position).dot(self.me.left()).signum();
        self.view(target).map_or(1.0, side)
    }

    fn travel(&mut self, travel: Travel, step: &mut Move) -> Result<(), Reason> {
        let view = self.view(step.target).ok_or(GONE)?;
        self.wish = Some(self.swimmer_skill(travel, step, view));
        Ok(())
    }

    fn gesture(&mut self, gesture: Gesture, age: f32, strength: f32, side: f32) {
        self.expression.add(gesture, age, strength, side);
    }

    /// A blow of the jaw or the tail.
    fn blow(&self, sound: &str, strength: f32) -> Option<Effect> {
        let (actor, mut burst) = (&self.me, self.effect(EffectKind::Burst, 0.12 * strength));
        if sound != "clap" {
            burst.at = 2.0 * actor.pose.position - actor.nose();
            if burst.at.y > -0.4 * actor.length() {
                burst.kind = EffectKind::Splash;
            }
        }
        Some(burst)
    }

    fn effect(&self, kind: EffectKind, strength: f32) -> Effect {
        effect(self.me, kind, strength, self.slice.now)
    }
}

/// A mark in the water, from the part of the body that makes it.
fn effect(actor: &Entity, kind: EffectKind, strength: f32, time: Time) -> Effect {
    let (position, length) = (actor.pose.position, actor.length());
    let blowhole = position + actor.pose.rotation() * Vec3::new(0.0, 0.1, 0.3) * length;
    let (at, toward) = match kind {
        EffectKind::Sonar | EffectKind::Burst => (actor.nose(), actor.momentum.ahead),
        EffectKind::Ring | EffectKind::Heart => (
            blowhole + Vec3::Y * (0.1 * length),
            (0.6 * actor.momentum.ahead + Vec3::Y * 0.4).normalize_or(Vec3::Y),
        ),
        EffectKind::Silt => (
            position - actor.momentum.ahead * length - Vec3::Y * (0.3 * length),
            -actor.momentum.ahead,
        ),
        EffectKind::Splash => (position, Vec3::Y),
        EffectKind::Bubbles | EffectKind::Spout => (blowhole, Vec3::Y),
    };
    Effect { kind, time, at, toward, strength }
}
