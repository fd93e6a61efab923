//! How feelings colour every movement.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use pathema_protocol::{Name, Role, Style};

use super::{Expression, ease};

/// The value of a feature at which its style shows at half strength.
const HALF_SHOWN: f32 = 6.0;
/// How fast what is shown closes on what is felt, as a share of the gap in a second.
const EASING_RATE: f32 = 2.0;
/// The seconds of the slow rhythm, at the usual tempo.
const SWAY: f32 = 5.0;

/// How an actor feels, as far as its movements show it.
#[derive(Clone, Default)]
pub(crate) struct Mood {
    /// As the mind last gave it.
    pub told: Temper,
    /// As it is shown: a change takes about a second.
    pub shown: Temper,
    /// Runs round 0..1 in a few seconds, for slow rhythms.
    pub phase: f32,
    /// How strongly its features ask for each of its model's morph targets and clips.
    pub blends: Vec<(Name, f32)>,
}

/// The strength of each [`Style`], from 0 to 1, and the mood.
#[derive(Clone, Copy, Default)]
pub(crate) struct Temper {
    pub playful: f32,
    pub tense: f32,
    pub tender: f32,
    pub timid: f32,
    /// From low, -1, to glad, 1.
    pub valence: f32,
    /// From listless, -1, to restless, 1.
    pub activity: f32,
}

impl Temper {
    fn ease_toward(&mut self, other: Self, seconds: f32) {
        ease(&mut self.playful, other.playful, EASING_RATE, seconds);
        ease(&mut self.tense, other.tense, EASING_RATE, seconds);
        ease(&mut self.tender, other.tender, EASING_RATE, seconds);
        ease(&mut self.timid, other.timid, EASING_RATE, seconds);
        ease(&mut self.valence, other.valence, EASING_RATE, seconds);
        ease(&mut self.activity, other.activity, EASING_RATE, seconds);
    }
}

impl Mood {
    /// Takes what the mind says of its features and its mood.
    pub fn feel(
        &mut self,
        role: &Role,
        features: &BTreeMap<Name, f64>,
        valence: f64,
        activity: f64,
    ) {
        let mood = |value: f64| if value.is_finite() { value.clamp(-1.0, 1.0) as f32 } else { 0.0 };
        self.told =
            Temper { valence: mood(valence), activity: mood(activity), ..Temper::default() };
        let shown = |feature: &Name| {
            let value = features
                .get(feature)
                .filter(|&&value| value > 0.0)
                .map_or(0.0, |&value| value.min(1e6) as f32);
            value / (value + HALF_SHOWN)
        };
        // A face is whole when a style is at half strength.
        let blends = role
            .blends
            .iter()
            .map(|(name, feature)| (name.clone(), (2.0 * shown(feature)).min(1.0)));
        self.blends = blends.filter(|it| it.1 > 0.0).collect();
        for (feature, &style) in &role.shows {
            let strength = match style {
                Style::Playful => &mut self.told.playful,
                Style::Tense => &mut self.told.tense,
                Style::Tender => &mut self.told.tender,
                Style::Timid => &mut self.told.timid,
            };
            *strength = strength.max(shown(feature));
        }
    }

    /// What its usual speeds are multiplied by.
    pub fn tempo(&self) -> f32 {
        let Temper { activity, playful, timid, tender, .. } = self.shown;
        1.0 + 0.15 * activity + 0.15 * playful + 0.15 * timid - 0.2 * tender
    }

    /// Lets some seconds pass. Gives the sine and the cosine of its slow rhythm.
    fn sway(&mut self, seconds: f32) -> (f32, f32) {
        self.shown.ease_toward(self.told, seconds);
        self.phase = (self.phase + seconds * self.tempo() / SWAY).fract();
        (TAU * self.phase).sin_cos()
    }

    /// The posture that a person holds when no gesture asks for another.
    pub fn stand(&mut self, seconds: f32) -> Expression {
        let (slow, across) = self.sway(seconds);
        let Temper { playful, tense, tender, timid, valence, activity } = self.shown;
        let (glad, low) = (valence.max(0.0), (-valence).max(0.0));
        let arms = 0.08 * glad - 0.3 * low + 0.15 * playful + 0.1 * tense - 0.7 * timid;
        let elbows = 0.1 * activity.max(0.0) + 0.3 * tense + 0.5 * timid;
        Expression {
            arch: 0.35 * glad - 0.65 * low - 0.35 * timid + 0.02 * slow,
            hunch: tense.max(0.5 * timid),
            nod: 0.15 * glad - 0.45 * low - 0.25 * timid + 0.08 * playful * slow * across,
            // The weight shifts from foot to foot, and the head looks about, more so when restless.
            bend: (0.04 + 0.2 * playful + 0.15 * tender) * slow,
            turn: (0.16 + 0.12 * activity + 0.25 * timid) * across * across * across,
            jaw: 0.12 * playful + 0.2 * tense,
            eyes: timid - 0.5 * tender,
            left_limb: arms,
            right_limb: arms,
            left_elbow: elbows,
            right_elbow: elbows,
            ..Expression::default()
        }
    }

    /// The same for a swimmer.
    pub fn float(&mut self, seconds: f32) -> Expression {
        let (slow, across) = self.sway(seconds);
        let Temper { playful, tense, tender, timid, valence, .. } = self.shown;
        let roll = (0.05 + 0.4 * playful + 0.2 * tender) * slow;
        let mut joints = Expression { roll, ..Expression::default() };
        joints.hunch = 0.35 * tense;
        joints.arch = 0.12 * playful * slow * across - 0.3 * timid;
        joints.bend = 0.15 * tender * slow;
        joints.nod = 0.06 * valence - 0.12 * timid;
        joints.turn = (0.05 + 0.12 * timid) * across;
        joints.jaw = 0.12 * playful + 0.2 * tense;
        joints.eyes = timid - 0.5 * tender;
        let fins = 0.15 * valence + 0.3 * playful + 0.3 * tense - 0.7 * timid;
        joints.left_limb = fins + 0.12 * slow;
        joints.right_limb = fins - 0.12 * slow;
        joints
    }
}
