//! One instant of the show: all that a picture needs, and nothing that it must remember.

mod speech;

use std::sync::Arc;

use glam::Vec3;
use pathema_catalog::joints::person::STRIDE;
use pathema_protocol::{Colour, Effect, Name, Offer, Pose, Programme, Role, Site, Status, Time};

pub(crate) use speech::Spoken;

/// How long an effect stays in the view, in milliseconds. It must have faded by then.
pub(crate) const EFFECT_LIFE: Time = 4000;

/// Metres in a tick beyond which someone has been put somewhere and has not gone there.
const LONGEST_STEP: f32 = 2.5;

/// The seconds in which a model's gait takes up most of a change of speed.
const SETTLING: f32 = 0.15;

/// What the audience would see now.
#[derive(Clone, Debug, Default)]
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
    /// The lines being spoken, oldest first.
    pub(crate) lines: Vec<Spoken>,
    /// Each player's choices.
    pub(crate) offers: Vec<Offer>,
    /// The audience's language, once the outside has said.
    pub(crate) locale: Name,
    /// Whether the viewer works the camera.
    pub(crate) is_steered: bool,
    /// The sites that stand, oldest first.
    pub(crate) sites: Vec<Arc<Site>>,
    /// Where among the figures is the one that the camera follows for the viewer.
    pub(crate) followed: Option<usize>,
    /// Story seconds to a second, once the outside has said.
    pub(crate) pace: Option<u32>,
    /// The pace that the run really keeps, if it cannot keep that one.
    pub reached: Option<u32>,
    /// The programme, if the stage has opened again with another.
    pub(crate) restaged: Option<Arc<Programme>>,
}

/// An entity on the stage.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    /// Greater than that of any figure before it.
    pub serial: u64,
    /// Whether it is a character, not a prop.
    pub character: bool,
    /// Its look and its sounds.
    pub role: Arc<Role>,
    /// Its name, place and posture.
    pub pose: Pose,
    /// How it was doing when it was last watched.
    pub status: Option<Arc<Status>>,
    /// If it is a model, the metres that its feet have covered, which its gait keeps step with.
    pub travelled: f64,
    /// And how fast they have lately gone.
    pub speed: f32,
}

impl Figure {
    /// Takes the pose that it has some seconds after its last.
    pub fn move_to(&mut self, pose: Pose, seconds: f32) {
        let step = (pose.position - self.pose.position).with_y(0.0).length();
        if self.character && step < LONGEST_STEP && seconds > 0.0 {
            // One that turns on the spot steps round.
            let turn = (pose.heading - self.pose.heading).sin().abs()
                * 0.2
                * pathema_catalog::rig::depth(&self.role.look);
            self.travelled += f64::from(step.max(turn));
            self.speed +=
                (step.max(turn) / seconds - self.speed) * (1.0 - (-seconds / SETTLING).exp());
        }
        self.pose = pose;
    }
}

/// Where the camera is and what it looks at. It never rolls.
#[derive(Clone, Copy, Debug, Default)]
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

    /// The programme, if an edit to the play has changed it since the show opened.
    pub fn restaged(&self) -> Option<&Arc<Programme>> {
        self.restaged.as_ref()
    }

    /// Story seconds to a second, as the viewer has asked.
    pub fn pace(&self) -> u32 {
        self.pace.unwrap_or(1).max(1)
    }

    /// Where the camera is, the point in the middle of its picture, and the angle from the top of
    /// the picture to the bottom.
    pub fn camera(&self) -> (Vec3, Vec3, f32) {
        (self.lens.eye, self.lens.target, Lens::FIELD)
    }

    /// The captions now standing, oldest first.
    pub fn captions(&self) -> &[String] {
        &self.captions
    }

    /// The colour that the light is tinted with, and how strongly, from 0 to 1.
    pub fn tint(&self) -> (Colour, f32) {
        (self.tint, self.tinted)
    }

    /// The figures that act, in cast order.
    pub(crate) fn characters(&self) -> impl Iterator<Item = &Figure> {
        self.figures.iter().filter(|figure| figure.character)
    }

    /// Whether a character has gone off stage, by coming to rest in an area of a site that has no floor.
    pub(crate) fn is_away(&self, figure: &Figure) -> bool {
        let areas = self.sites.iter().flat_map(|site| &site.areas);
        let mut off_stage = areas.filter(|area| area.floor.is_none());
        let at = figure.pose.position;
        figure.character
            && figure.speed < 0.1
            && off_stage.any(|area| area.distance_squared(at.with_y(area.from.y)) == 0.0)
    }

    /// It with whatever some figures hold at their points.
    #[cfg(feature = "graphics")]
    pub(crate) fn with_grips(
        &self,
        grips: &std::collections::BTreeMap<Name, Vec3>,
    ) -> std::borrow::Cow<'_, Self> {
        let mut view = std::borrow::Cow::Borrowed(self);
        for (position, figure) in self.figures.iter().enumerate().filter(|_| !grips.is_empty()) {
            if let Some(&grip) = figure.pose.holder.as_ref().and_then(|it| grips.get(it)) {
                view.to_mut().figures[position].pose.position = grip;
            }
        }
        view
    }

    /// The view a share of the way from an earlier one to this, for drawing between ticks.
    pub fn after(&self, earlier: &Self, share: f32) -> Self {
        let mut view = self.clone();
        let turn = |from: f32, to: f32, whole: f32| {
            from + (to - from - whole * ((to - from) / whole).round()) * share
        };
        view.time = earlier.time + (self.time.saturating_sub(earlier.time) as f32 * share) as Time;
        view.effects.retain(|effect| effect.time <= view.time);
        for pressed in view.presses.iter_mut().flatten() {
            *pressed = view.time.min(*pressed);
        }
        // A cut is not a move.
        let longest =
            if self.is_steered { earlier.lens.eye.distance(earlier.lens.target) } else { 0.0 };
        if earlier.lens.eye.distance(self.lens.eye) < longest.max(3.0) {
            view.lens = Lens {
                eye: earlier.lens.eye.lerp(self.lens.eye, share),
                target: earlier.lens.target.lerp(self.lens.target, share),
            };
        }
        let mut before = earlier.figures.iter().peekable();
        for Figure { serial, pose, travelled, speed, .. } in &mut view.figures {
            while before.next_if(|figure| figure.serial < *serial).is_some() {}
            let Some(earlier @ Figure { pose: before, .. }) =
                before.next_if(|figure| figure.pose.who == pose.who)
            else {
                continue;
            };
            // Sliding there would take someone through the walls.
            if before.position.distance(pose.position) > LONGEST_STEP {
                continue;
            }
            *travelled = earlier.travelled + (*travelled - earlier.travelled) * f64::from(share);
            *speed = earlier.speed + (*speed - earlier.speed) * share;
            for blend in &mut pose.blends {
                let (weight, time) = before
                    .blends
                    .iter()
                    .find(|it| it.name == blend.name)
                    .map_or((0.0, 0.0), |it| (it.weight, it.time.min(blend.time)));
                (blend.weight, blend.time) =
                    (weight + (blend.weight - weight) * share, time + (blend.time - time) * share);
            }
            let phase = turn(before.posture[STRIDE], pose.posture[STRIDE], 1.0);
            for (joint, from) in pose.posture.0.iter_mut().zip(before.posture.0) {
                *joint = from + (*joint - from) * share;
            }
            // It is the same channel for every creature.
            pose.posture[STRIDE] = phase.rem_euclid(1.0);
            pose.position = before.position.lerp(pose.position, share);
            for (angle, from) in [
                (&mut pose.heading, before.heading),
                (&mut pose.pitch, before.pitch),
                (&mut pose.roll, before.roll),
            ] {
                *angle = turn(from, *angle, std::f32::consts::TAU);
            }
        }
        view
    }
}
