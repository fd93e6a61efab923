//! Gestures. Each moves a few joints, and those that run together add up.

use std::f32::consts::{PI, TAU};

use pathema_catalog::skills::Gesture;

/// What gestures and mood ask of any creature. Its locomotion says which joints answer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expression {
    /// The spine, to the left, in radians.
    pub bend: f32,
    /// The spine, up, in radians.
    pub arch: f32,
    /// From easy, 0, to hunched, 1.
    pub hunch: f32,
    /// The head, up and to the left, in radians.
    pub nod: f32,
    pub turn: f32,
    /// From shut, 0, to gaping, 1.
    pub jaw: f32,
    /// From closed, -1, to staring, 1.
    pub eyes: f32,
    /// Each forelimb, from held to the body, -1, to spread high, 1.
    pub left_limb: f32,
    pub right_limb: f32,
    /// Each from straight, 0, to fully bent, 1.
    pub left_elbow: f32,
    pub right_elbow: f32,
    /// How far a dolphin has brought its flippers over its eyes, 0..1.
    pub covering: f32,
    /// Up, in radians.
    pub tail: f32,
    /// The whole body's roll, in radians.
    pub roll: f32,
}

impl Expression {
    /// Each part, with its least and greatest values.
    fn parts(&mut self) -> [(&mut f32, f32, f32); 14] {
        [
            (&mut self.bend, -1.5, 1.5),
            (&mut self.arch, -1.5, 1.5),
            (&mut self.hunch, 0.0, 1.0),
            (&mut self.nod, -0.5, 0.5),
            (&mut self.turn, -0.55, 0.55),
            (&mut self.jaw, 0.0, 1.0),
            (&mut self.eyes, -1.0, 1.0),
            (&mut self.left_limb, -1.0, 1.0),
            (&mut self.right_limb, -1.0, 1.0),
            (&mut self.left_elbow, 0.0, 1.0),
            (&mut self.right_elbow, 0.0, 1.0),
            (&mut self.covering, 0.0, 1.0),
            (&mut self.tail, -0.8, 0.8),
            (&mut self.roll, f32::MIN, f32::MAX),
        ]
    }

    /// As much of it as joints can do.
    pub fn within_reach(mut self) -> Self {
        self.parts().into_iter().for_each(|(part, least, most)| *part = part.clamp(least, most));
        self
    }

    /// Adds a gesture as it is at an age. `side` is 1 if a partner is on the left, and else -1.
    pub fn add(&mut self, gesture: Gesture, age: f32, strength: f32, side: f32) {
        let wave = |hertz: f32| (TAU * hertz * age).sin();
        // Rises slowly through each beat, and falls at its end.
        let wind_up = rhythm(gesture).map_or(0.0, |(period, _)| {
            let phase = (age / period).fract();
            if phase < 0.82 { (phase / 0.4).min(1.0) } else { -0.5 }
        });
        // Goes up to 1, stays there a moment, and comes down, once in some seconds.
        let lift = |period: f32| (0.5 - 0.8 * (TAU * age / period).cos()).clamp(0.0, 1.0);
        let arms = |[left_limb, right_limb]: [f32; 2], [left_elbow, right_elbow]: [f32; 2]| {
            Expression { left_limb, right_limb, left_elbow, right_elbow, ..Expression::default() }
        };
        let (mut joints, mut roll) = (Expression::default(), 0.0);
        match gesture {
            Gesture::Nod => joints.nod = 0.38 * wave(2.2),
            Gesture::Shake => (joints.turn, joints.bend) = (0.45 * wave(2.6), 0.3 * wave(2.6)),
            Gesture::Scan => {
                (joints.turn, joints.nod, roll) =
                    (0.35 * wave(0.6), 0.12 * wave(0.9) - 0.1, 0.35 * wave(0.3))
            }
            Gesture::Gape => joints.jaw = 0.8,
            Gesture::Bite => joints.jaw = if age % 0.4 < 0.22 { 1.0 } else { -1.0 },
            Gesture::JawClap => (joints.jaw, joints.nod) = (1.2 * wind_up, 0.22 * wind_up),
            Gesture::SPosture => {
                (joints.hunch, joints.left_limb, joints.right_limb) = (1.0, 0.8, 0.8)
            }
            Gesture::TailSlap => (joints.tail, joints.arch) = (0.9 * wind_up - 0.2, 0.4 * wind_up),
            Gesture::Wave if side > 0.0 => joints.left_limb = 0.4 + 0.7 * wave(1.8),
            Gesture::Wave => joints.right_limb = 0.4 + 0.7 * wave(1.8),
            Gesture::Flap => {
                (joints.left_limb, joints.right_limb) =
                    (0.3 + 0.8 * wave(2.4), 0.3 + 0.8 * wave(2.4))
            }
            Gesture::Rub => {
                *if side > 0.0 { &mut joints.left_limb } else { &mut joints.right_limb } =
                    0.7 + 0.35 * wave(1.3);
                roll = 0.45 * side;
                joints.turn = 0.15 * side;
                joints.eyes = -0.6;
            }
            Gesture::Sway => {
                (joints.bend, joints.turn, roll) =
                    (0.45 * wave(0.5), 0.2 * wave(0.5), 0.5 * wave(0.5))
            }
            Gesture::BellyUp => {
                (roll, joints.left_limb, joints.right_limb) = (0.92 * PI * side, 0.6, 0.6)
            }
            Gesture::Gaze => (joints.eyes, joints.nod, roll) = (-0.55, -0.12, 0.3 * side),
            Gesture::Stare => joints.eyes = 1.0,
            Gesture::Cower => {
                joints.arch = -1.1;
                joints.nod = -0.3;
                joints.tail = -0.35;
                joints.left_limb = -1.0;
                joints.right_limb = -1.0;
                joints.eyes = 1.0;
            }
            Gesture::Tremble => {
                (joints.bend, joints.turn, roll) =
                    (0.3 * wave(6.5), 0.16 * wave(7.3), 0.1 * wave(5.1))
            }
            Gesture::Clap => joints = arms([0.2; 2], [0.62 + 0.15 * wave(2.5); 2]),
            Gesture::Cheer => {
                joints = arms([0.92 + 0.15 * wave(2.0); 2], [0.12 + 0.12 * wave(2.0); 2]);
                (joints.arch, joints.nod, joints.jaw) = (0.25, 0.25, 0.7);
            }
            Gesture::Drink => {
                (joints.nod, joints.right_elbow) = (0.25 * lift(3.0), 0.6 + 0.4 * lift(3.0))
            }
            Gesture::Eat => {
                joints = arms([0.0; 2], [0.5, 0.6 + 0.4 * lift(1.5)]);
                (joints.arch, joints.nod, joints.jaw) =
                    (-0.2, 0.2 * lift(1.5) - 0.25, 0.6 * lift(1.5));
            }
            Gesture::Read => {
                joints =
                    Expression { nod: -0.25, turn: 0.1 * wave(0.4), ..arms([0.0; 2], [0.65; 2]) }
            }
            Gesture::Deal => {
                joints = arms([0.0, 0.15 + 0.15 * wave(1.4)], [0.55, 0.45 - 0.2 * wave(1.4)]);
                (joints.arch, joints.nod, joints.turn) = (-0.25, -0.25, 0.25 * wave(0.3));
            }
            Gesture::Dance => {
                let limbs = [0.5 + 0.4 * wave(0.9), 0.5 - 0.4 * wave(0.9)];
                joints = arms(limbs, [0.4 + 0.2 * wave(1.8); 2]);
                (joints.bend, joints.nod) = (0.5 * wave(0.9), 0.15 * wave(1.8));
            }
            Gesture::Shrug => {
                joints = Expression { bend: 0.12, hunch: 0.9, ..arms([0.1; 2], [0.55; 2]) }
            }
            Gesture::Point if side > 0.0 => {
                (joints.turn, joints.left_limb, joints.left_elbow) = (0.2, 0.5, 0.05)
            }
            Gesture::Point => {
                (joints.turn, joints.right_limb, joints.right_elbow) = (-0.2, 0.5, 0.05)
            }
            Gesture::HideFace => {
                joints = Expression { covering: 1.0, ..arms([0.3; 2], [1.0; 2]) };
                (joints.arch, joints.nod, joints.eyes) = (-0.25, -0.15, -1.0);
            }
            Gesture::Slump => {
                joints = arms([-0.4; 2], [0.0; 2]);
                (joints.arch, joints.nod, joints.eyes) = (-0.55, -0.45, -0.5);
            }
        }
        joints.roll = roll;
        for ((sum, ..), (part, ..)) in self.parts().into_iter().zip(joints.parts()) {
            *sum += strength * *part;
        }
    }
}

/// The seconds between a gesture's blows, and the sound that each makes.
pub(crate) fn rhythm(gesture: Gesture) -> Option<(f32, &'static str)> {
    match gesture {
        Gesture::JawClap => Some((0.6, "clap")),
        Gesture::TailSlap => Some((0.9, "splash")),
        Gesture::Clap => Some((0.4, "clap")),
        _ => None,
    }
}
