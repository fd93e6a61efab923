//! One instant of the show: all that a picture needs, and nothing that it must remember.

use std::sync::Arc;

use glam::Vec3;
use pathema_protocol::{Colour, Effect, Pose, Role, Time};
use serde::{Deserialize, Serialize};

/// How long an effect stays in the view, in milliseconds. It must have faded by then.
pub(crate) const EFFECT_LIFE: Time = 4000;

/// What the audience would see now.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct View {
    /// Story time. It may be months, so it is wrapped before it becomes an `f32`.
    pub(crate) time: Time,
    /// The camera.
    pub(crate) lens: Lens,
    /// Every entity, in cast order.
    pub(crate) figures: Vec<Figure>,
    /// The effects of the last [`EFFECT_LIFE`], oldest first.
    pub(crate) effects: Vec<Effect>,
    /// When each of the programme's sensors was last pressed.
    pub(crate) presses: Vec<Option<Time>>,
    /// The colour that the light is tinted with.
    pub(crate) tint: Colour,
    /// How strongly, 0..1.
    pub(crate) tinted: f32,
    /// The captions now standing, oldest first.
    pub(crate) captions: Vec<String>,
}

/// An entity on the stage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Figure {
    /// Whether it is a character, not a prop.
    pub character: bool,
    /// Its look and its sounds.
    pub role: Arc<Role>,
    /// Its name, place and posture.
    pub pose: Pose,
}

/// Where the camera is and what it looks at. It never rolls.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lens {
    /// Where it is.
    pub eye: Vec3,
    /// The point in the middle of the picture.
    pub target: Vec3,
}

impl Lens {
    /// The angle from the top of the picture to the bottom, in radians.
    pub const FIELD: f32 = 0.9;
}

/// What a stage that follows the show tick by tick hears.
#[derive(Clone, Debug, Default)]
pub struct Heard {
    /// Story time.
    pub(crate) time: Time,
    /// The listener.
    pub(crate) lens: Lens,
    /// The sounds that began in this tick.
    pub(crate) sounds: Vec<Noise>,
}

/// A sound as it begins.
#[derive(Clone, Debug)]
pub(crate) struct Noise {
    /// How it is made.
    pub sound: pathema_protocol::Sound,
    /// Where it is made.
    pub at: Vec3,
    /// From faint, 0, to full, 1.
    pub strength: f32,
}

impl View {
    /// Its story time.
    pub fn time(&self) -> Time {
        self.time
    }

    /// The view a share of the way from an earlier one to this, for drawing between ticks.
    pub fn after(&self, earlier: &Self, share: f32) -> Self {
        let mut view = self.clone();
        let turn = |from: f32, to: f32, whole: f32| {
            from + (to - from - whole * ((to - from) / whole).round()) * share
        };
        view.time = earlier.time + (self.time.saturating_sub(earlier.time) as f32 * share) as Time;
        view.effects.retain(|effect| effect.time <= view.time);
        view.presses.iter_mut().flatten().for_each(|pressed| *pressed = view.time.min(*pressed));
        // A cut is not a move.
        if earlier.lens.eye.distance(self.lens.eye) < 3.0 {
            view.lens = Lens {
                eye: earlier.lens.eye.lerp(self.lens.eye, share),
                target: earlier.lens.target.lerp(self.lens.target, share),
            };
        }
        let poses = view
            .figures
            .iter_mut()
            .map(|figure| &mut figure.pose)
            .zip(earlier.figures.iter().map(|figure| &figure.pose));
        for (pose, before) in poses.filter(|(pose, before)| pose.who == before.who) {
            pose.position = before.position.lerp(pose.position, share);
            for (angle, from) in [
                (&mut pose.heading, before.heading),
                (&mut pose.pitch, before.pitch),
                (&mut pose.roll, before.roll),
            ] {
                *angle = turn(from, *angle, std::f32::consts::TAU);
            }
            pose.posture.stroke =
                turn(before.posture.stroke, pose.posture.stroke, 1.0).rem_euclid(1.0);
        }
        view
    }
}
