//! Plays a directive's lines, one after another.

use std::collections::VecDeque;

use glam::Vec3;
use pathema_protocol::{Cue, Effect, EffectKind, Frame, Sounding, Time, milliseconds};
use serde::{Deserialize, Serialize};
use slotmap::SlotMap;

use crate::actor::{Actor, Key};
use crate::gesture::Expression;
use crate::planner::{Kind, Move, Target};
use crate::set::Set;
use crate::swim::Wish;
use crate::travel::{Mark, Travel};

/// Seconds between the marks of an `emit` that lasts.
const EMIT_EVERY: f32 = 0.14;

/// A directive that is being played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Performance {
    pub id: u64,
    /// The first is being played.
    pub lines: VecDeque<Vec<Move>>,
    /// Seconds since that began.
    pub age: f32,
    /// Seconds that the action takes, which is how long a skill with no end of its own goes on.
    pub takes: f32,
    /// When it is given up.
    pub deadline: Time,
    /// An area that the actor must end in.
    pub ends_in: Option<usize>,
    /// The entities that the directive names. It fails if one leaves.
    pub objects: Vec<Key>,
}

/// All that an actor can see, for one step.
pub(crate) struct Scene<'a> {
    pub set: &'a Set,
    /// As they were before the step, for those who have yet to take it.
    pub actors: &'a SlotMap<Key, Actor>,
    pub audience: Vec3,
    pub now: Time,
    pub seconds: f32,
}

/// What an actor's directives ask of it in one step.
pub(crate) struct Intent {
    pub wish: Option<Wish>,
    pub expression: Expression,
}

impl Scene<'_> {
    /// Where a target is. `None` if it has left.
    fn mark(&self, target: Target, actor: &Actor) -> Option<Mark> {
        let position = actor.pose.position;
        let still = |at: Vec3, area: Option<usize>| Mark {
            at,
            velocity: Vec3::ZERO,
            gap: at.distance(position),
            ahead: actor.ahead,
            stroke: 0.0,
            area,
        };
        let key = match target {
            Target::Nothing => return Some(still(position, None)),
            Target::Audience => return Some(still(self.audience, None)),
            Target::Area(area) => return Some(still(self.set.areas[area].centre(), Some(area))),
            Target::Entity(key) => key,
        };
        let other = self.actors.get(key)?;
        let centre = still(other.pose.position, Some(other.area));
        if other.character {
            return Some(Mark {
                velocity: other.velocity(),
                ahead: other.ahead,
                stroke: other.pose.posture.stroke,
                ..centre
            });
        }
        let solids = other.role.look.solids(other.pose.position, other.pose.heading);
        let nearest = solids
            .iter()
            .min_by(|one, other| one.clearance(position).total_cmp(&other.clearance(position)))?;
        Some(Mark {
            at: nearest.nearest(position) + Vec3::Y * nearest.radius / 2.0,
            gap: nearest.clearance(position),
            ..centre
        })
    }
}

impl Performance {
    /// Plays one step. Gives the outcome if the directive has ended, and why if it has failed.
    pub fn play(
        &mut self,
        actor: &mut Actor,
        intent: &mut Intent,
        scene: &Scene<'_>,
        frame: &mut Frame,
    ) -> Option<Result<(), &'static str>> {
        if scene.now >= self.deadline {
            return Some(Err("it took too long"));
        } else if self.objects.iter().any(|&object| !scene.actors.contains_key(object)) {
            return Some(Err("its object is gone"));
        }
        let line = self.lines.front_mut()?;
        let travels = line.iter().any(|step| matches!(step.kind, Kind::Travel(_)));
        // An actor in the air finishes its leap before it sets out anywhere else.
        if travels && self.age == 0.0 && actor.flight.is_some() {
            return None;
        }
        let partner = line
            .iter()
            .find(|step| matches!(step.kind, Kind::Travel(_)))
            .and_then(|step| scene.mark(step.target, actor));
        let side = partner
            .map_or(1.0, |partner| (partner.at - actor.pose.position).dot(actor.left()).signum());
        let (age, mut goes_on) = (self.age + scene.seconds, false);
        for step in line.iter_mut().filter(|step| !step.is_over) {
            let Some(mark) = scene.mark(step.target, actor) else {
                return Some(Err("its object is gone"));
            };
            let lasts = step.option("lasts");
            let limit = match step.kind {
                Kind::Travel(travel) => {
                    intent.wish = Some(actor.travel(travel, step, mark, scene));
                    lasts.or(travel.is_sustained().then_some(self.takes)).or(Some(f32::MAX))
                }
                Kind::Gesture(gesture) => {
                    gesture.add(age, step.strength(), side, &mut intent.expression);
                    if let Some((_, sound)) = gesture.beat().filter(|(period, _)| {
                        (age / period + 0.15).floor() > (self.age / period + 0.15).floor()
                    }) {
                        strike(actor, sound, step.strength(), scene, frame);
                    }
                    lasts.or((!travels).then_some(gesture.length()))
                }
                Kind::Wait => Some(self.takes),
                _ => {
                    signal(step, actor, mark, (self.age, self.takes), scene, frame);
                    lasts.filter(|_| matches!(step.kind, Kind::Sonar | Kind::Emit(_)))
                }
            };
            // Half a step's grace, so that rounding never adds a whole one.
            if limit.is_some_and(|limit| age + scene.seconds / 2.0 >= limit)
                && !std::mem::replace(&mut step.is_over, true)
                && matches!(step.kind, Kind::Travel(Travel::Chase))
            {
                return Some(Err("it got away"));
            }
            goes_on |= limit.is_some() && !step.is_over;
        }
        self.age = age;
        if goes_on { None } else { self.next_line(actor) }
    }

    fn next_line(&mut self, actor: &Actor) -> Option<Result<(), &'static str>> {
        self.lines.pop_front();
        self.age = 0.0;
        if let Some(area) = self.ends_in.filter(|&area| self.lines.is_empty() && area != actor.area)
        {
            self.lines
                .push_back(vec![Move::new(Kind::Travel(Travel::Approach), Target::Area(area))]);
        }
        self.lines.is_empty().then_some(Ok(()))
    }
}

/// The skills that move nothing. `age` is the line's before this step, and `takes` the action's.
fn signal(
    step: &mut Move,
    actor: &Actor,
    mark: Mark,
    (age, takes): (f32, f32),
    scene: &Scene<'_>,
    frame: &mut Frame,
) {
    let lasts = step.option("lasts");
    let time = milliseconds(lasts.unwrap_or(takes).into());
    match &step.kind {
        Kind::Sonar | Kind::Emit(_) if age < step.tally => return,
        Kind::Sonar => {
            // Clicks come 100 ms apart, and tighten to a buzz near the prey.
            (step.tally, step.stage) =
                (age + (0.012 * mark.gap).clamp(0.019, 0.099), (step.stage + 1) % 6);
            sound(actor, "click", 1.0, frame);
            frame
                .effects
                .extend((step.stage == 1).then(|| effect(actor, EffectKind::Sonar, 1.0, scene)));
            return;
        }
        Kind::Emit(kind) => {
            frame.effects.push(effect(actor, *kind, step.strength(), scene));
            step.tally =
                age + if *kind == EffectKind::Bubbles { EMIT_EVERY } else { 6.0 * EMIT_EVERY };
            step.is_over = lasts.is_none();
            return;
        }
        Kind::Sound(name) => sound(actor, name, step.strength(), frame),
        Kind::Cut(camera) => {
            frame.cues.push(Cue::Cut { camera: camera.clone(), lasts: lasts.map(|_| time) })
        }
        Kind::Light(colour) => frame.cues.push(Cue::Light { colour: *colour, lasts: time }),
        Kind::Focus(close) => {
            let on = match step.target {
                Target::Entity(key) => scene.actors.get(key).map(|other| other.pose.who.clone()),
                Target::Area(area) => Some(scene.set.areas[area].name.clone()),
                _ => None,
            };
            frame.cues.extend(on.map(|on| Cue::Focus { on, close: *close, lasts: time }));
        }
        Kind::Travel(_) | Kind::Gesture(_) | Kind::Wait => return,
    }
    step.is_over = true;
}

/// A blow of the jaw or the tail.
fn strike(actor: &Actor, name: &str, strength: f32, scene: &Scene<'_>, frame: &mut Frame) {
    sound(actor, name, strength, frame);
    let mut burst = effect(actor, EffectKind::Burst, 0.12 * strength, scene);
    if name != "clap" {
        burst.at = 2.0 * actor.pose.position - actor.nose();
        burst.kind =
            if burst.at.y > -0.4 * actor.length() { EffectKind::Splash } else { EffectKind::Burst };
    }
    frame.effects.push(burst);
}

pub(crate) fn sound(actor: &Actor, name: &str, strength: f32, frame: &mut Frame) {
    frame.sounds.push(Sounding {
        who: actor.pose.who.clone(),
        sound: name.into(),
        at: actor.pose.position,
        strength,
    });
}

/// A mark in the water, from the part of the body that makes it.
pub(crate) fn effect(actor: &Actor, kind: EffectKind, strength: f32, scene: &Scene<'_>) -> Effect {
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
