//! Plays a directive's lines, one after another.

use std::collections::VecDeque;

use pathema_catalog::skills::{Gesture, Travel};
use pathema_grammar::stand_in::{GONE, Reason};
use pathema_protocol::{
    Cue, Effect, EffectKind, Frame, Name, News, Pose, Sounding, Time, milliseconds, seconds,
};

use super::gesture::rhythm;
use super::{Key, Kind, Move, Target};

/// Seconds between the marks of an `emit` that lasts.
const EMIT_EVERY: f32 = 0.14;
/// The same for any mark but bubbles.
const EMIT_SELDOM: f32 = 6.0 * EMIT_EVERY;
/// The seconds between a sonar's clicks, for each metre to its target.
const CLICK_EVERY: f32 = 0.012;
/// The least and the most of those seconds. Each is just under a whole number of ticks.
const CLICK_GAPS: [f32; 2] = [0.019, 0.099];
/// One click in this many leaves a mark.
const CLICKS_A_MARK: u8 = 6;

/// A directive that is being played.
#[derive(Clone, Debug)]
pub(crate) struct Performance {
    /// The directive's.
    pub id: u64,
    /// The first is being played.
    pub lines: VecDeque<Vec<Move>>,
    /// The time since that began. A sum of seconds would drift by minutes in a night's sleep.
    pub age: Time,
    /// Seconds that the action takes, which is how long a skill with no end of its own goes on.
    pub takes: f32,
    /// When it is given up.
    pub deadline: Time,
    /// An area that the actor must end in.
    pub ends_in: Option<usize>,
    /// The entities that the directive names. It fails if one leaves.
    pub objects: Vec<Key>,
    /// How much longer its actor is speaking. It does not end before that.
    pub speech_left: Time,
}

/// An actor, for one step: what a performance asks of a swimmer or a walker.
pub(crate) trait Performer {
    /// The length of the step.
    fn seconds(&self) -> f32;
    /// Whether a directive with this deadline is to be given up.
    fn is_past(&self, deadline: Time) -> bool;
    /// Where it is, and how it holds itself.
    fn pose(&self) -> &Pose;
    /// Whether it counts as being in an area.
    fn is_in(&self, area: usize) -> bool;
    /// Whether it can begin to travel.
    fn may_set_out(&self) -> bool {
        true
    }
    /// Whether an entity is still in the play.
    fn is_present(&self, key: Key) -> bool;
    /// The name of an entity or an area.
    fn name_of(&self, target: Target) -> Option<Name>;
    /// How far off a target is.
    fn gap(&self, target: Target) -> f32;
    /// 1 if a target is on its left, and else -1.
    fn side(&self, target: Target) -> f32;
    /// One step of a skill that steers. It marks the move as over when it has arrived.
    fn travel(&mut self, travel: Travel, step: &mut Move) -> Result<(), Reason>;
    /// One step of a gesture.
    fn gesture(&mut self, gesture: Gesture, age: f32, strength: f32, side: f32);
    /// The mark that a gesture's blow leaves, if any. The blow is known by its sound.
    fn blow(&self, _sound: &str, _strength: f32) -> Option<Effect> {
        None
    }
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
    pub fn play(&mut self, performer: &mut impl Performer, frame: &mut Frame) -> bool {
        let id = self.id;
        self.speech_left =
            self.speech_left.saturating_sub(milliseconds(performer.seconds().into()));
        match self.play_line(performer, frame) {
            Ok(true) => return true,
            Ok(false) if self.next_line(performer) || self.speech_left > 0 => return true,
            Ok(false) => frame.news.push(News::Done { id }),
            Err(reason) => frame.news.push(News::Failed { id, reason: reason.into() }),
        }
        false
    }

    /// Says whether the line goes on.
    fn play_line(
        &mut self,
        performer: &mut impl Performer,
        frame: &mut Frame,
    ) -> Result<bool, Reason> {
        if performer.is_past(self.deadline) {
            return Err("it took too long");
        } else if self.objects.iter().any(|&object| !performer.is_present(object)) {
            return Err(GONE);
        }
        let Some(line) = self.lines.front_mut() else { return Ok(false) };
        let partner = line.iter().find(|step| step.travel().is_some()).map(|step| step.target);
        if partner.is_some() && self.age == 0 && !performer.may_set_out() {
            return Ok(true);
        }
        let age = self.age + milliseconds(performer.seconds().into());
        let clock =
            Clock { before: seconds(self.age) as f32, age: seconds(age) as f32, takes: self.takes };
        let mut goes_on = false;
        for step in line.iter_mut().filter(|step| !step.is_over) {
            if step.target.entity().is_some_and(|key| !performer.is_present(key)) {
                return Err(GONE);
            }
            let Some(limit) = play_move(step, clock, partner, performer, frame)? else { continue };
            // The time that it takes to get there is not spent talking.
            let passed = if step.travel() == Some(Travel::Talk) { step.spent } else { clock.age };
            // Half a step's grace, so that rounding never adds a whole one.
            if !step.is_over && passed + performer.seconds() / 2.0 >= limit {
                step.is_over = true;
                if step.travel() == Some(Travel::Chase) {
                    return Err("it got away");
                }
            }
            goes_on |= !step.is_over;
        }
        self.age = age;
        Ok(goes_on)
    }

    /// Goes on to the next line, and says whether there is one.
    fn next_line(&mut self, performer: &impl Performer) -> bool {
        self.lines.pop_front();
        self.age = 0;
        if let Some(area) =
            self.ends_in.filter(|&area| self.lines.is_empty() && !performer.is_in(area))
        {
            self.lines.push_back(vec![Move::approach(Target::Area(area))]);
        }
        !self.lines.is_empty()
    }
}

/// A line's time in one step, in seconds.
#[derive(Clone, Copy)]
struct Clock {
    /// Its age as the step began.
    before: f32,
    /// Its age as the step ends.
    age: f32,
    /// What its action takes.
    takes: f32,
}

/// Plays one step of a move. Gives the seconds for which it may hold its line up, if it does at all.
/// `partner` is what the line travels to.
fn play_move(
    step: &mut Move,
    clock: Clock,
    partner: Option<Target>,
    performer: &mut impl Performer,
    frame: &mut Frame,
) -> Result<Option<f32>, Reason> {
    let lasts = step.option("lasts");
    Ok(match step.kind {
        Kind::Travel(Travel::Talk) => {
            performer.travel(Travel::Talk, step)?;
            Some(lasts.unwrap_or(clock.takes).max(performer.seconds()))
        }
        Kind::Travel(travel) => {
            performer.travel(travel, step)?;
            Some(lasts.unwrap_or(if travel.is_sustained() { clock.takes } else { f32::MAX }))
        }
        Kind::Gesture(gesture) => {
            let side = partner.map_or(1.0, |partner| performer.side(partner));
            performer.gesture(gesture, clock.age, step.strength(), side);
            beat(gesture, step.strength(), clock, performer, frame);
            lasts.or(partner.is_none().then_some(*gesture.row()))
        }
        Kind::Clip(_) => {
            lasts.or(partner.is_none().then(|| step.option("length").unwrap_or(clock.takes)))
        }
        Kind::Wait => Some(clock.takes),
        Kind::Emit(_)
        | Kind::Sound(_)
        | Kind::Sonar
        | Kind::Cut(_)
        | Kind::Focus
        | Kind::CloseUp
        | Kind::Light(_) => {
            signal(step, clock, performer, frame);
            lasts.filter(|_| matches!(step.kind, Kind::Sonar | Kind::Emit(_)))
        }
    })
}

/// Strikes a gesture's blow, if one falls in this step.
fn beat(
    gesture: Gesture,
    strength: f32,
    clock: Clock,
    performer: &impl Performer,
    frame: &mut Frame,
) {
    let Some((period, name)) = rhythm(gesture) else { return };
    // A blow lands a little before the end of its beat.
    let blows = |age: f32| (age / period + 0.15).floor();
    if blows(clock.age) > blows(clock.before) {
        sound(performer.pose(), name, strength, frame);
        frame.effects.extend(performer.blow(name, strength));
    }
}

/// The skills that move nothing.
fn signal(step: &mut Move, clock: Clock, performer: &impl Performer, frame: &mut Frame) {
    let Clock { before: age, takes, .. } = clock;
    let lasts = step.option("lasts");
    let time = milliseconds(lasts.unwrap_or(takes).into());
    match &step.kind {
        Kind::Sonar | Kind::Emit(_) if age < step.tally => return,
        Kind::Sonar => {
            // Clicks come 100 ms apart, and tighten to a buzz near the prey.
            step.tally = age
                + (CLICK_EVERY * performer.gap(step.target)).clamp(CLICK_GAPS[0], CLICK_GAPS[1]);
            step.stage = (step.stage + 1) % CLICKS_A_MARK;
            sound(performer.pose(), "click", 1.0, frame);
            if step.stage == 1 {
                frame.effects.push(performer.effect(EffectKind::Sonar, 1.0));
            }
            return;
        }
        Kind::Emit(kind) => {
            frame.effects.push(performer.effect(*kind, step.strength()));
            step.tally = age + if *kind == EffectKind::Bubbles { EMIT_EVERY } else { EMIT_SELDOM };
            step.is_over = lasts.is_none();
            return;
        }
        Kind::Sound(name) => sound(performer.pose(), name, step.strength(), frame),
        Kind::Cut(camera) => {
            frame.cues.push(Cue::Cut { camera: camera.clone(), lasts: lasts.map(|_| time) })
        }
        Kind::Light(colour) => frame.cues.push(Cue::Light { colour: *colour, lasts: time }),
        Kind::Focus | Kind::CloseUp => {
            if let Some(on) = performer.name_of(step.target) {
                let close = matches!(step.kind, Kind::CloseUp);
                frame.cues.push(Cue::Focus { on, close, lasts: time });
            }
        }
        Kind::Travel(_) | Kind::Gesture(_) | Kind::Clip(_) | Kind::Wait => return,
    }
    step.is_over = true;
}

/// Adds a sound to a frame.
pub(crate) fn sound(maker: &Pose, name: &str, strength: f32, frame: &mut Frame) {
    let (who, at) = (maker.who.clone(), maker.position);
    frame.sounds.push(Sounding { who, sound: name.into(), at, strength });
}
