//! How feelings colour every movement.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use pathema_protocol::{Name, Role, Style};
use serde::{Deserialize, Serialize};

use super::{Expression, ease};

/// The value of a feature at which its style shows at half strength.
const HALF_SHOWN: f32 = 6.0;

/// How an actor feels, as far as its movements show it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Bearing {
    /// Each style's strength, 0..1, and then valence and activity, as the mind last gave them.
    told: [f32; 6],
    /// The same, as they are shown: a change takes about a second.
    shown: [f32; 6],
    /// Runs round 0..1 in a few seconds, for slow rhythms.
    phase: f32,
}

impl Bearing {
    pub fn starting_at(phase: f32) -> Self {
        Self { phase, ..Self::default() }
    }

    pub fn feel(
        &mut self,
        role: &Role,
        features: &BTreeMap<Name, f64>,
        valence: f64,
        activity: f64,
    ) {
        let mood = |value: f64| if value.is_finite() { value.clamp(-1.0, 1.0) as f32 } else { 0.0 };
        self.told = [0.0, 0.0, 0.0, 0.0, mood(valence), mood(activity)];
        for (feature, &style) in &role.shows {
            let value = features
                .get(feature)
                .filter(|&&value| value > 0.0)
                .map_or(0.0, |&value| value.min(1e6) as f32);
            self.told[style as usize] = self.told[style as usize].max(value / (value + HALF_SHOWN));
        }
    }

    pub fn valence(&self) -> f32 {
        self.shown[4]
    }

    pub fn style(&self, style: Style) -> f32 {
        self.shown[style as usize]
    }

    /// What its usual speeds are multiplied by.
    pub fn tempo(&self) -> f32 {
        1.0 + 0.15 * self.shown[5]
            + 0.15 * self.style(Style::Playful)
            + 0.15 * self.style(Style::Timid)
            - 0.2 * self.style(Style::Tender)
    }

    /// Lets some seconds pass. Gives the sine and the cosine of its slow rhythm.
    fn sway(&mut self, seconds: f32) -> (f32, f32) {
        self.shown
            .iter_mut()
            .zip(self.told)
            .for_each(|(shown, told)| ease(shown, told, 2.0, seconds));
        self.phase = (self.phase + seconds * self.tempo() / 5.0).fract();
        (TAU * self.phase).sin_cos()
    }

    /// The posture that a person holds when no gesture asks for another.
    pub fn stand(&mut self, seconds: f32) -> Expression {
        let (slow, across) = self.sway(seconds);
        let [playful, tense, tender, timid, valence, activity] = self.shown;
        let (glad, low) = (valence.max(0.0), (-valence).max(0.0));
        let mut expression = Expression::default();
        let joints = &mut expression.posture;
        joints.arch = 0.35 * glad - 0.65 * low - 0.35 * timid + 0.02 * slow;
        joints.ess = tense.max(0.5 * timid);
        joints.nod = 0.15 * glad - 0.45 * low - 0.25 * timid + 0.08 * playful * slow * across;
        // The weight shifts from foot to foot, and the head looks about, the more so when restless.
        joints.bend = (0.04 + 0.2 * playful + 0.15 * tender) * slow;
        joints.turn = (0.16 + 0.12 * activity + 0.25 * timid) * across * across * across;
        (joints.jaw, joints.eyes) = (0.12 * playful + 0.2 * tense, timid - 0.5 * tender);
        let arms = 0.08 * glad - 0.3 * low + 0.15 * playful + 0.1 * tense - 0.7 * timid;
        let elbows = 0.1 * activity.max(0.0) + 0.3 * tense + 0.5 * timid;
        (joints.left_fin, joints.right_fin) = (arms, arms);
        (joints.left_elbow, joints.right_elbow) = (elbows, elbows);
        expression
    }

    /// The same for a swimmer.
    pub fn float(&mut self, seconds: f32) -> Expression {
        let (slow, across) = self.sway(seconds);
        let [playful, tense, tender, timid, valence, _] = self.shown;
        let mut expression = Expression {
            roll: (0.05 + 0.4 * playful + 0.2 * tender) * slow,
            ..Expression::default()
        };
        let joints = &mut expression.posture;
        (joints.ess, joints.arch, joints.bend) =
            (0.35 * tense, 0.12 * playful * slow * across - 0.3 * timid, 0.15 * tender * slow);
        (joints.nod, joints.turn) = (0.06 * valence - 0.12 * timid, (0.05 + 0.12 * timid) * across);
        (joints.jaw, joints.eyes) = (0.12 * playful + 0.2 * tense, timid - 0.5 * tender);
        let fins = 0.15 * valence + 0.3 * playful + 0.3 * tense - 0.7 * timid;
        (joints.left_fin, joints.right_fin) = (fins + 0.12 * slow, fins - 0.12 * slow);
        expression
    }
}
