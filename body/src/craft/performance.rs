//! Plays a directive's lines, one after another.

use std::collections::VecDeque;

use pathema_protocol::{
    Cue, Effect, EffectKind, Frame, Name, News, Pose, Sounding, Time, milliseconds,
};
use serde::{Deserialize, Serialize};

use super::{Gesture, Key, Kind, Move, Target, Travel};

/// Why a directive fails.
pub(crate) type Reason = &'static str;
pub(crate) const GONE: Reason = "its object is gone";
pub(crate) const NO_ROUTE: Reason = "no route leads there";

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

/// An actor, for one step: what a performance asks of a swimmer or a walker.
pub(crate) trait Player {
    /// The length of the step.
    fn seconds(&self) -> f32;
    fn is_past(&self, deadline: Time) -> bool;
    fn pose(&self) -> &Pose;
    fn is_in(&self, area: usize) -> bool;
    /// Whether it can begin to travel.
    fn may_set_out(&self) -> bool;
    /// Whether an entity is still in the play.
    fn is_present(&self, key: Key) -> bool;
    fn name_of(&self, target: Target) -> Option<Name>;
    /// How far off a target is.
    fn gap(&self, target: Target) -> f32;
    /// 1 if a target is on its left, and else -1.
    fn side(&self, target: Target) -> f32;
    /// One step of a skill that steers. It marks the move as over when it has arrived.
    fn travel(&mut self, travel: Travel, step: &mut Move) -> Result<(), Reason>;
    fn gesture(&mut self, gesture: Gesture, age: f32, strength: f32, side: f32);
    /// The mark that a gesture's blow leaves, if any. The blow is known by its sound.
    fn blow(&self, sound: &str, strength: f32) -> Option<Effect>;
    /// A mark, from the part of the body that makes it.
    fn effect(&self, kind: EffectKind, strength: f32) -> Effect;
}

impl Performance {
    /// Adds it to an actor's. Only one directive can steer. The latest does, and the one before takes
    /// over again after it.
    pub fn join(self, performances: &mut Vec<Self>) {
        let steers = self.lines.iter().flatten().any(|step| step.travel().is_some());
        performances.insert(if steers { performances.len() } else { 0 }, self);
    }

    /// Plays one step, and says whether the directive goes on. If not, its outcome is in the news.
    pub fn play(&mut self, player: &mut impl Player, frame: &mut Frame) -> bool {
        let id = self.id;
        match self.play_line(player, frame) {
            Ok(true) => return true,
            Ok(false) if self.next_line(player) => return true,
            Ok(false) => frame.news.push(News::Done { id }),
            Err(reason) => frame.news.push(News::Failed { id, reason: reason.into() }),
        }
        false
    }

    /// Says whether the line goes on.
    fn play_line(&mut self, player: &mut impl Player, frame: &mut Frame) -> Result<bool, Reason> {
        if player.is_past(self.deadline) {
            return Err("it took too long");
        } else if self.objects.iter().any(|&object| !player.is_present(object)) {
            return Err(GONE);
        }
        let Some(line) = self.lines.front_mut() else { return Ok(false) };
        let partner = line.iter().find(|step| step.travel().is_some()).map(|step| step.target);
        if partner.is_some() && self.age == 0.0 && !player.may_set_out() {
            return Ok(true);
        }
        let (age, mut goes_on) = (self.age + player.seconds(), false);
        for step in line.iter_mut().filter(|step| !step.is_over) {
            if step.target.entity().is_some_and(|key| !player.is_present(key)) {
                return Err(GONE);
            }
            let lasts = step.option("lasts");
            let (passed, limit) = match step.kind {
                Kind::Travel(Travel::Talk) => {
                    player.travel(Travel::Talk, step)?;
                    // The time that it takes to get there is not spent talking.
                    (
                        step.spent,
                        lasts.or(Some(self.takes)).map(|limit| limit.max(player.seconds())),
                    )
                }
                Kind::Travel(travel) => {
                    player.travel(travel, step)?;
                    (age, lasts.or(travel.is_sustained().then_some(self.takes)).or(Some(f32::MAX)))
                }
                Kind::Gesture(gesture) => {
                    let side = partner.map_or(1.0, |partner| player.side(partner));
                    player.gesture(gesture, age, step.strength(), side);
                    beat(gesture, step.strength(), (self.age, age), player, frame);
                    (age, lasts.or(partner.is_none().then_some(gesture.length())))
                }
                Kind::Wait => (age, Some(self.takes)),
                _ => {
                    signal(step, (self.age, self.takes), player, frame);
                    (age, lasts.filter(|_| matches!(step.kind, Kind::Sonar | Kind::Emit(_))))
                }
            };
            // Half a step's grace, so that rounding never adds a whole one.
            if limit.is_some_and(|limit| passed + player.seconds() / 2.0 >= limit)
                && !std::mem::replace(&mut step.is_over, true)
                && step.travel() == Some(Travel::Chase)
            {
                return Err("it got away");
            }
            goes_on |= limit.is_some() && !step.is_over;
        }
        self.age = age;
        Ok(goes_on)
    }

    /// Says whether there is one.
    fn next_line(&mut self, player: &impl Player) -> bool {
        self.lines.pop_front();
        self.age = 0.0;
        if let Some(area) =
            self.ends_in.filter(|&area| self.lines.is_empty() && !player.is_in(area))
        {
            self.lines.push_back(vec![Move::approach(Target::Area(area))]);
        }
        !self.lines.is_empty()
    }
}

/// Strikes a gesture's blow, if one falls between two ages.
fn beat(
    gesture: Gesture,
    strength: f32,
    ages: (f32, f32),
    player: &impl Player,
    frame: &mut Frame,
) {
    let Some((period, name)) = gesture.beat() else { return };
    if (ages.1 / period + 0.15).floor() > (ages.0 / period + 0.15).floor() {
        sound(player.pose(), name, strength, frame);
        frame.effects.extend(player.blow(name, strength));
    }
}

/// The skills that move nothing. `age` is the line's before this step, and `takes` the action's.
fn signal(step: &mut Move, (age, takes): (f32, f32), player: &impl Player, frame: &mut Frame) {
    let lasts = step.option("lasts");
    let time = milliseconds(lasts.unwrap_or(takes).into());
    match &step.kind {
        Kind::Sonar | Kind::Emit(_) if age < step.tally => return,
        Kind::Sonar => {
            // Clicks come 100 ms apart, and tighten to a buzz near the prey.
            step.tally = age + (0.012 * player.gap(step.target)).clamp(0.019, 0.099);
            step.stage = (step.stage + 1) % 6;
            sound(player.pose(), "click", 1.0, frame);
            frame.effects.extend((step.stage == 1).then(|| player.effect(EffectKind::Sonar, 1.0)));
            return;
        }
        Kind::Emit(kind) => {
            frame.effects.push(player.effect(*kind, step.strength()));
            step.tally =
                age + if *kind == EffectKind::Bubbles { EMIT_EVERY } else { 6.0 * EMIT_EVERY };
            step.is_over = lasts.is_none();
            return;
        }
        Kind::Sound(name) => sound(player.pose(), name, step.strength(), frame),
        Kind::Cut(camera) => {
            frame.cues.push(Cue::Cut { camera: camera.clone(), lasts: lasts.map(|_| time) })
        }
        Kind::Light(colour) => frame.cues.push(Cue::Light { colour: *colour, lasts: time }),
        Kind::Focus(close) => {
            let on = player.name_of(step.target);
            frame.cues.extend(on.map(|on| Cue::Focus { on, close: *close, lasts: time }));
        }
        Kind::Travel(_) | Kind::Gesture(_) | Kind::Wait => return,
    }
    step.is_over = true;
}

pub(crate) fn sound(maker: &Pose, name: &str, strength: f32, frame: &mut Frame) {
    let (who, at) = (maker.who.clone(), maker.position);
    frame.sounds.push(Sounding { who, sound: name.into(), at, strength });
}
