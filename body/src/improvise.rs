//! Staying in character: how feelings colour every movement, and what an actor does unbidden.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::Vec3;
use pathema_protocol::{Name, Role, Style};
use serde::{Deserialize, Serialize};

use crate::actor::{Actor, ease};
use crate::gesture::Expression;
use crate::set::Set;
use crate::swim::Wish;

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
    /// Where it is drifting to.
    whim: Option<Vec3>,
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

    fn style(&self, style: Style) -> f32 {
        self.shown[style as usize]
    }

    /// What its usual speeds are multiplied by.
    pub fn tempo(&self) -> f32 {
        1.0 + 0.15 * self.shown[5]
            + 0.15 * self.style(Style::Playful)
            + 0.15 * self.style(Style::Timid)
            - 0.2 * self.style(Style::Tender)
    }

    /// The posture that it holds when no gesture asks for another.
    pub fn express(&mut self, seconds: f32) -> Expression {
        self.shown
            .iter_mut()
            .zip(self.told)
            .for_each(|(shown, told)| ease(shown, told, 2.0, seconds));
        self.phase = (self.phase + seconds * self.tempo() / 5.0).fract();
        let [playful, tense, tender, timid, valence, _] = self.shown;
        let (slow, across) = (TAU * self.phase).sin_cos();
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

impl Actor {
    /// Drifts about its area without leaving it. Out of water, it stands.
    pub fn improvise(&mut self, set: &Set) -> Wish {
        if set.water.is_none() {
            return Wish::toward(self.ahead, 0.0);
        }
        self.roam(set, 0.6 * self.role.gait.cruise * self.bearing.tempo())
    }

    /// Goes from spot to spot in its area: high in it when glad, and low when sad or afraid.
    pub fn roam(&mut self, set: &Set, speed: f32) -> Wish {
        let (position, length, area) = (self.pose.position, self.length(), &set.areas[self.area]);
        let is_ahead = |whim: &Vec3| {
            whim.distance(position) > length.max(0.8) && area.distance_squared(*whim) < 1.0
        };
        let whim = self.bearing.whim.filter(is_ahead).unwrap_or_else(|| {
            // Of two spots it takes the one that needs less of a turn.
            let spots = [(); 2].map(|()| set.spot_in(self.area, length, &mut self.dice));
            let onward = |spot: Vec3| (spot - position).normalize_or_zero().dot(self.ahead);
            let lift = 0.15
                * (self.bearing.shown[4] - self.bearing.style(Style::Timid))
                * (area.to.y - area.from.y);
            spots[usize::from(onward(spots[1]) > onward(spots[0]))]
                + Vec3::Y * if set.water.is_some() { lift } else { 0.0 }
        });
        self.bearing.whim = Some(whim);
        Wish::toward(whim - position, speed)
    }
}
