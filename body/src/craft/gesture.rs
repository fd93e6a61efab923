//! Gestures. Each moves a few joints, and those that run together add up.

use std::f32::consts::{PI, TAU};

use pathema_grammar::repertoire::GESTURES;
use pathema_protocol::Posture;
use serde::{Deserialize, Serialize};

/// In the order of [`GESTURES`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Gesture {
    Nod,
    Shake,
    Scan,
    Gape,
    Bite,
    JawClap,
    SPosture,
    TailSlap,
    Wave,
    Flap,
    Rub,
    Sway,
    BellyUp,
    Gaze,
    Stare,
    Cower,
    Tremble,
    Clap,
    Cheer,
    Drink,
    Eat,
    Read,
    Deal,
    Dance,
    Shrug,
    Point,
    Slump,
}

/// What gestures and mood ask of an actor's joints.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expression {
    /// The joints.
    pub posture: Posture,
    /// The whole body's roll, in radians.
    pub roll: f32,
}

impl Gesture {
    pub fn named(name: &str) -> Option<Self> {
        use Gesture::*;
        let all = [
            Nod, Shake, Scan, Gape, Bite, JawClap, SPosture, TailSlap, Wave, Flap, Rub, Sway,
            BellyUp, Gaze, Stare, Cower, Tremble, Clap, Cheer, Drink, Eat, Read, Deal, Dance,
            Shrug, Point, Slump,
        ];
        all.get(GESTURES.iter().position(|&known| known == name)?).copied()
    }

    /// Seconds that it lasts by itself.
    pub fn length(self) -> f32 {
        match self {
            Self::Bite => 0.4,
            Self::Gape | Self::Nod | Self::Shake | Self::JawClap | Self::Shrug => 1.2,
            Self::Drink | Self::Eat | Self::Read | Self::Dance => 3.0,
            _ => 1.8,
        }
    }

    /// The seconds between its blows, and the sound that each makes.
    pub fn beat(self) -> Option<(f32, &'static str)> {
        match self {
            Self::JawClap => Some((0.6, "clap")),
            Self::TailSlap => Some((0.9, "splash")),
            Self::Clap => Some((0.4, "clap")),
            _ => None,
        }
    }

    /// Adds the gesture as it is at an age. `side` is 1 if a partner is on the left, and else -1.
    pub fn add(self, age: f32, strength: f32, side: f32, expression: &mut Expression) {
        let wave = |hertz: f32| (TAU * hertz * age).sin();
        // Rises slowly through each beat, and falls at its end.
        let wind_up = self.beat().map_or(0.0, |(period, _)| {
            let phase = (age / period).fract();
            if phase < 0.82 { (phase / 0.4).min(1.0) } else { -0.5 }
        });
        let mut joints = Posture::default();
        let mut roll = 0.0;
        match self {
            Self::Nod => joints.nod = 0.38 * wave(2.2),
            Self::Shake => (joints.turn, joints.bend) = (0.45 * wave(2.6), 0.3 * wave(2.6)),
            Self::Scan => {
                (joints.turn, joints.nod, roll) =
                    (0.35 * wave(0.6), 0.12 * wave(0.9) - 0.1, 0.35 * wave(0.3))
            }
            Self::Gape => joints.jaw = 0.8,
            Self::Bite => joints.jaw = if age % 0.4 < 0.22 { 1.0 } else { -1.0 },
            Self::JawClap => (joints.jaw, joints.nod) = (1.2 * wind_up, 0.22 * wind_up),
            Self::SPosture => (joints.ess, joints.left_fin, joints.right_fin) = (1.0, 0.8, 0.8),
            Self::TailSlap => (joints.tail, joints.arch) = (0.9 * wind_up - 0.2, 0.4 * wind_up),
            Self::Wave if side > 0.0 => joints.left_fin = 0.4 + 0.7 * wave(1.8),
            Self::Wave => joints.right_fin = 0.4 + 0.7 * wave(1.8),
            Self::Flap => {
                (joints.left_fin, joints.right_fin) = (0.3 + 0.8 * wave(2.4), 0.3 + 0.8 * wave(2.4))
            }
            Self::Rub => {
                *if side > 0.0 { &mut joints.left_fin } else { &mut joints.right_fin } =
                    0.7 + 0.35 * wave(1.3);
                roll = 0.45 * side;
                joints.turn = 0.15 * side;
                joints.eyes = -0.6;
            }
            Self::Sway => {
                (joints.bend, joints.turn, roll) =
                    (0.45 * wave(0.5), 0.2 * wave(0.5), 0.5 * wave(0.5))
            }
            Self::BellyUp => {
                (roll, joints.left_fin, joints.right_fin) = (0.92 * PI * side, 0.6, 0.6)
            }
            Self::Gaze => (joints.eyes, joints.nod, roll) = (-0.55, -0.12, 0.3 * side),
            Self::Stare => joints.eyes = 1.0,
            Self::Cower => {
                joints.arch = -1.1;
                joints.nod = -0.3;
                joints.tail = -0.35;
                joints.left_fin = -1.0;
                joints.right_fin = -1.0;
                joints.eyes = 1.0;
            }
            Self::Tremble => {
                (joints.bend, joints.turn, roll) =
                    (0.3 * wave(6.5), 0.16 * wave(7.3), 0.1 * wave(5.1))
            }
            _ => joints = self.of_the_hands(age, side),
        }
        expression.roll += strength * roll;
        for (sum, part) in
            joints_of(&mut expression.posture).into_iter().zip(joints_of(&mut joints))
        {
            *sum += strength * *part;
        }
        expression.posture.left_elbow += strength * joints.left_elbow;
        expression.posture.right_elbow += strength * joints.right_elbow;
    }

    /// The gestures that are made for people.
    fn of_the_hands(self, age: f32, side: f32) -> Posture {
        let wave = |hertz: f32| (TAU * hertz * age).sin();
        // Goes up to 1, stays there a moment, and comes down, once in some seconds.
        let lift = |period: f32| (0.5 - 0.8 * (TAU * age / period).cos()).clamp(0.0, 1.0);
        let arms = |[left_fin, right_fin]: [f32; 2], [left_elbow, right_elbow]: [f32; 2]| Posture {
            left_fin,
            right_fin,
            left_elbow,
            right_elbow,
            ..Posture::default()
        };
        match self {
            Self::Clap => arms([0.2; 2], [0.62 + 0.15 * wave(2.5); 2]),
            Self::Cheer => Posture {
                arch: 0.25,
                nod: 0.25,
                jaw: 0.7,
                ..arms([0.92 + 0.15 * wave(2.0); 2], [0.12 + 0.12 * wave(2.0); 2])
            },
            Self::Drink => {
                Posture { nod: 0.25 * lift(3.0), ..arms([0.0; 2], [0.0, 0.6 + 0.4 * lift(3.0)]) }
            }
            Self::Eat => Posture {
                arch: -0.2,
                nod: 0.2 * lift(1.5) - 0.25,
                jaw: 0.6 * lift(1.5),
                ..arms([0.0; 2], [0.5, 0.6 + 0.4 * lift(1.5)])
            },
            Self::Read => {
                Posture { nod: -0.25, turn: 0.1 * wave(0.4), ..arms([0.0; 2], [0.65; 2]) }
            }
            Self::Deal => Posture {
                arch: -0.25,
                nod: -0.25,
                turn: 0.25 * wave(0.3),
                ..arms([0.0, 0.15 + 0.15 * wave(1.4)], [0.55, 0.45 - 0.2 * wave(1.4)])
            },
            Self::Dance => Posture {
                bend: 0.5 * wave(0.9),
                nod: 0.15 * wave(1.8),
                ..arms([0.5 + 0.4 * wave(0.9), 0.5 - 0.4 * wave(0.9)], [0.4 + 0.2 * wave(1.8); 2])
            },
            Self::Shrug => Posture { bend: 0.12, ess: 0.9, ..arms([0.1; 2], [0.55; 2]) },
            Self::Point if side > 0.0 => Posture { turn: 0.2, ..arms([0.5, 0.0], [0.05, 0.0]) },
            Self::Point => Posture { turn: -0.2, ..arms([0.0, 0.5], [0.0, 0.05]) },
            _ => Posture { arch: -0.55, nod: -0.45, eyes: -0.5, ..arms([-0.4; 2], [0.0; 2]) },
        }
    }
}

/// The joints that gestures move in swimmers and people alike.
pub(crate) fn joints_of(posture: &mut Posture) -> [&mut f32; 10] {
    let Posture { bend, arch, ess, nod, turn, jaw, eyes, left_fin, right_fin, tail, .. } = posture;
    [bend, arch, ess, nod, turn, jaw, eyes, left_fin, right_fin, tail]
}

/// The least and greatest values of those joints.
pub(crate) const REACH: [(f32, f32); 10] = [
    (-1.5, 1.5),
    (-1.5, 1.5),
    (0.0, 1.0),
    (-0.5, 0.5),
    (-0.55, 0.55),
    (0.0, 1.0),
    (-1.0, 1.0),
    (-1.0, 1.0),
    (-1.0, 1.0),
    (-0.8, 0.8),
];
