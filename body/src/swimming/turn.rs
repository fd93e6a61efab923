//! One swimmer's step: its directives, or else its own devices.

use glam::Vec3;
use pathema_protocol::{Effect, EffectKind, Frame, Name, Pose, Time};

use super::actor::Actor;
use super::scene::{Mark, Scene};
use super::swim::Wish;
use crate::craft::{Expression, GONE, Gesture, Key, Move, Player, Reason, Target, Travel, sound};

/// An actor, and what its directives ask of it in one step.
struct Turn<'a> {
    /// Whose turn it is.
    actor: &'a mut Actor,
    /// What it sees.
    scene: &'a Scene<'a>,
    /// Where it would go, if a directive steers it.
    wish: Option<Wish>,
    /// What its mood and its gestures would do with its joints.
    expression: Expression,
}

/// Moves an actor on, among the `others` who are near.
pub(crate) fn act<'a>(
    actor: &mut Actor,
    scene: &Scene<'_>,
    others: impl Iterator<Item = (Key, &'a Actor)>,
    frame: &mut Frame,
) {
    let expression = actor.bearing.float(scene.seconds);
    let mut performances = std::mem::take(&mut actor.performances);
    actor.bound_for = None;
    let mut turn = Turn { actor, scene, wish: None, expression };
    performances.retain_mut(|performance| performance.play(&mut turn, frame));
    let Turn { actor, wish, expression, .. } = turn;
    actor.performances = performances;
    let mut wish = wish.unwrap_or_else(|| actor.improvise(scene.set));
    actor.give_way(&mut wish, scene.set, others);
    let was_flying = actor.flight.is_some();
    actor.swim(&wish, &expression, scene.set, scene.seconds);
    if was_flying != actor.flight.is_some() {
        let strength =
            (actor.speed * actor.length() / 14.0).min(1.0) * if was_flying { 1.0 } else { 0.6 };
        frame.effects.push(effect(actor, EffectKind::Splash, strength, scene));
        sound(&actor.pose, "splash", strength, frame);
    }
}

impl Player for Turn<'_> {
    fn seconds(&self) -> f32 {
        self.scene.seconds
    }

    fn is_past(&self, deadline: Time) -> bool {
        self.scene.now >= deadline
    }

    fn pose(&self) -> &Pose {
        &self.actor.pose
    }

    fn is_in(&self, area: usize) -> bool {
        self.actor.area == area
    }

    /// An actor in the air finishes its leap before it sets out anywhere else.
    fn may_set_out(&self) -> bool {
        self.actor.flight.is_none()
    }

    fn is_present(&self, key: Key) -> bool {
        self.scene.actors.contains_key(key)
    }

    fn name_of(&self, target: Target) -> Option<Name> {
        match target {
            Target::Entity(key) => self.scene.actors.get(key).map(|other| other.pose.who.clone()),
            Target::Area(area) => Some(self.scene.set.areas[area].name.clone()),
            _ => None,
        }
    }

    fn gap(&self, target: Target) -> f32 {
        self.scene.mark(target, self.actor).map_or(0.0, |mark| mark.gap)
    }

    fn side(&self, target: Target) -> f32 {
        let side =
            |mark: Mark| (mark.at - self.actor.pose.position).dot(self.actor.left()).signum();
        self.scene.mark(target, self.actor).map_or(1.0, side)
    }

    fn travel(&mut self, travel: Travel, step: &mut Move) -> Result<(), Reason> {
        let mark = self.scene.mark(step.target, self.actor).ok_or(GONE)?;
        self.wish = Some(self.actor.travel(travel, step, mark, self.scene));
        Ok(())
    }

    fn gesture(&mut self, gesture: Gesture, age: f32, strength: f32, side: f32) {
        gesture.add(age, strength, side, &mut self.expression);
    }

    /// A blow of the jaw or the tail.
    fn blow(&self, sound: &str, strength: f32) -> Option<Effect> {
        let (actor, mut burst) = (&self.actor, self.effect(EffectKind::Burst, 0.12 * strength));
        if sound != "clap" {
            burst.at = 2.0 * actor.pose.position - actor.nose();
            if burst.at.y > -0.4 * actor.length() {
                burst.kind = EffectKind::Splash;
            }
        }
        Some(burst)
    }

    fn effect(&self, kind: EffectKind, strength: f32) -> Effect {
        effect(self.actor, kind, strength, self.scene)
    }
}

/// A mark in the water, from the part of the body that makes it.
fn effect(actor: &Actor, kind: EffectKind, strength: f32, scene: &Scene<'_>) -> Effect {
    let (position, length) = (actor.pose.position, actor.length());
    let blowhole = position + actor.pose.rotation() * Vec3::new(0.0, 0.1, 0.3) * length;
    let (at, toward) = match kind {
        EffectKind::Sonar | EffectKind::Burst => (actor.nose(), actor.ahead),
        EffectKind::Ring | EffectKind::Heart => (
            blowhole + Vec3::Y * (0.1 * length),
            (0.6 * actor.ahead + Vec3::Y * 0.4).normalize_or(Vec3::Y),
        ),
        EffectKind::Silt => {
            (position - actor.ahead * length - Vec3::Y * (0.3 * length), -actor.ahead)
        }
        EffectKind::Splash => (position, Vec3::Y),
        EffectKind::Bubbles | EffectKind::Spout => (blowhole, Vec3::Y),
    };
    Effect { kind, time: scene.now, at, toward, strength }
}
