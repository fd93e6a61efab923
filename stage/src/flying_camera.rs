//! The camera in open terrain, which flies after its subjects by itself.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use crate::framing::{Angle, CLEARANCE, Framing, Request, Subject, kept_clear};
use crate::view::Lens;

/// Metres between two subjects at which the second is taken into the picture.
const JOINS: f32 = 11.0;
/// Those at which it is given up: more, so that the shot does not dither.
const PARTS: f32 = 14.0;
/// The fastest that it travels, in metres a second.
const FASTEST: f32 = 24.0;
/// How far toward the edge of the picture the first subject may stray, before a pan to hold it.
const STRAY: f32 = 0.7;
/// The seconds between its searches for a better angle.
const LOOKS_EVERY: f32 = 0.25;
/// It cuts to an angle that is more than this many radians away, if that is better by this merit.
const WORTH_A_CUT: (f32, f32) = (1.2, 3.2);
/// The fewest seconds between two such cuts.
const SHORTEST_SHOT: f32 = 3.5;
/// The same before a cut to a close-up.
const SHORTEST_GLANCE: f32 = 1.0;
/// Its acceleration for each metre that it must move to see past something, and the most metres that count.
const DODGE: (f32, f32) = (200.0, 0.5);

/// How the camera is handled in a kind of shot.
struct Handling {
    /// The fastest that it goes round the subjects, in radians a second.
    quickest: f32,
    /// Of the spring that moves it, in radians a second.
    stiffness: f32,
    /// How much of the spring's lag it makes up, by leading the first subject.
    lead: f32,
}

const OVER_FLOORS: Handling = Handling { quickest: 0.22, stiffness: 1.7, lead: 0.0 };
const WIDE: Handling = Handling { quickest: 0.7, stiffness: 4.0, lead: 0.8 };
const CLOSE: Handling = Handling { quickest: 0.7, stiffness: 6.5, lead: 0.6 };

/// The camera, with its momentum.
#[derive(Clone, Default)]
pub(crate) struct FlyingCamera {
    /// Where it is, and what it looks at.
    pub lens: Lens,
    /// Whether it has a place to move from. If not, the next step is a cut.
    pub is_rolling: bool,
    /// Its own, in metres a second.
    pub eye_velocity: Vec3,
    /// That of the point that it looks at.
    pub target_velocity: Vec3,
    /// The heading from the subjects to the camera.
    pub bearing: f32,
    /// How far it has risen to see over something, or sunk.
    pub lift: f32,
    /// The angle that it is making for.
    pub wanted: Angle,
    /// The seconds until it next looks for a better one.
    pub looks_in: f32,
    /// The seconds since it last cut, up to a minute.
    pub shot_age: f32,
    /// Which subjects are in the picture, a bit for each.
    pub framed: u32,
    /// Where the first subject was a step ago.
    pub trail: Vec3,
}

impl FlyingCamera {
    /// Moves on by some seconds, or cuts if it is not rolling. `aspect` is the picture's width over
    /// its height.
    pub fn step(&mut self, request: &Request<'_>, aspect: f32, seconds: f32) {
        let Some(&lead) = request.subjects.first() else { return };
        let framed = &self.choose(&request.subjects, lead);
        let framing = Framing { request, framed, aspect };
        let mut is_cut = !std::mem::replace(&mut self.is_rolling, true);
        (self.looks_in, self.shot_age) =
            (self.looks_in - seconds, (self.shot_age + seconds).min(60.0));
        let is_swimming = request.seabed.is_some() && request.stand.is_none();
        if request.is_close || is_swimming {
            is_cut = self.look_about(&framing, is_cut);
        } else if request.seabed.is_none() {
            self.wanted = Angle::default();
        }
        let Handling { quickest, stiffness, lead: leading } = match request.seabed {
            _ if request.is_close => CLOSE,
            Some(_) => WIDE,
            None => OVER_FLOORS,
        };
        let off = self.turn_to(self.wanted);
        let turn = if is_cut { off } else { (2.0 * off).clamp(-quickest, quickest) * seconds };
        let rise = if is_cut { 2.0 } else { 1.6 * seconds };
        self.bearing = (self.bearing + turn).rem_euclid(TAU);
        self.lift += (self.wanted.lift - self.lift).clamp(-rise, rise);
        let Lens { eye: wanted, target: centre } = framing.lens(self.angle());
        let wanted = kept_clear(wanted, request, 1.3 * CLEARANCE);
        let moved = lead.at - std::mem::replace(&mut self.trail, lead.at);
        if is_cut {
            self.lens = Lens { eye: wanted, target: centre };
            (self.eye_velocity, self.target_velocity) = (Vec3::ZERO, Vec3::ZERO);
            self.shot_age = 0.0;
            return;
        }
        // A spring lags by twice the velocity over its stiffness.
        let ahead = 2.0 * leading * (moved / seconds.max(1e-3)).clamp_length_max(8.0);
        let travel = if request.stand.is_some() { Vec3::ZERO } else { ahead / stiffness };
        let Lens { eye, target } = &mut self.lens;
        spring(eye, &mut self.eye_velocity, wanted + travel, stiffness, seconds);
        // It pans more briskly than it travels.
        let brisk = stiffness + 3.5;
        spring(target, &mut self.target_velocity, centre + ahead / brisk, brisk, seconds);
        if is_swimming {
            let dodge = framing.dodge(*eye).clamp_length_max(DODGE.1);
            self.eye_velocity += dodge * (DODGE.0 * seconds.min(0.05));
        }
        *eye = kept_clear(*eye, request, CLEARANCE);
        self.hold(lead, seconds);
    }

    fn angle(&self) -> Angle {
        Angle { bearing: self.bearing, lift: self.lift }
    }

    /// The radians to an angle, the shorter way round.
    fn turn_to(&self, angle: Angle) -> f32 {
        (angle.bearing - self.bearing + PI).rem_euclid(TAU) - PI
    }

    /// Chooses its angle, if it is time to, and says whether to cut there. It does not fly to a close-up
    /// from afar, nor the long way round to a far better picture.
    fn look_about(&mut self, framing: &Framing<'_>, is_cut: bool) -> bool {
        let lead = framing.framed[0];
        let is_afar = framing.request.is_close
            && self.shot_age > SHORTEST_GLANCE
            && self.lens.target.distance(lead.at).max(self.lens.eye.distance(lead.at) / 3.5)
                > 0.65 * lead.length.max(2.0);
        let is_cut = is_cut || is_afar;
        if !is_cut && self.looks_in > 0.0 {
            return false;
        }
        let may_cut = self.shot_age > SHORTEST_SHOT;
        let dearest = match (is_cut, may_cut) {
            (true, _) => 0.3,
            (false, true) => WORTH_A_CUT.1,
            (false, false) => f32::MAX,
        };
        let framed = &Vec::from_iter(framing.framed.iter().map(|it| it.foreseen()));
        let (best, gain) = Framing { framed, ..*framing }.best(self.angle(), dearest);
        (self.wanted, self.looks_in) = (best, LOOKS_EVERY);
        let is_worth_it = self.turn_to(best).abs() > WORTH_A_CUT.0 && gain > WORTH_A_CUT.1;
        is_cut || (may_cut && is_worth_it)
    }

    /// However the springs lag, it pans to hold the first subject, ever harder toward the edge.
    fn hold(&mut self, lead: Subject, seconds: f32) {
        let (to_lead, to_target) = (lead.at - self.lens.eye, self.lens.target - self.lens.eye);
        let stray = to_lead.angle_between(to_target) / (Lens::FIELD / 2.0);
        if stray > STRAY {
            let pull = ((stray - STRAY) * 25.0 * seconds).min(0.2);
            self.lens.target += (lead.at - self.lens.target) * pull;
        }
    }

    /// The subjects who are near enough to the first to share its picture.
    fn choose(&mut self, subjects: &[Subject], lead: Subject) -> Vec<Subject> {
        let mut chosen = Vec::new();
        for (position, &subject) in (0..u32::BITS).zip(subjects) {
            let bit = 1 << position;
            let farthest = if self.framed & bit == 0 { JOINS } else { PARTS };
            self.framed &= !bit;
            if subject.at.distance(lead.at) < farthest {
                self.framed |= bit;
                chosen.push(subject);
            }
        }
        chosen
    }
}

/// A critically damped spring, in a form that is stable for any step.
fn spring(position: &mut Vec3, velocity: &mut Vec3, rest: Vec3, stiffness: f32, seconds: f32) {
    let (offset, decay) = (*position - rest, (-stiffness * seconds).exp());
    let rate = *velocity + offset * stiffness;
    *position +=
        (rest + (offset + rate * seconds) * decay - *position).clamp_length_max(FASTEST * seconds);
    *velocity = ((*velocity - rate * (stiffness * seconds)) * decay).clamp_length_max(FASTEST);
}
