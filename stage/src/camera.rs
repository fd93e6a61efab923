//! The camera operator.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec3, vec3};
use pathema_protocol::{Solid, Water};
use serde::{Deserialize, Serialize};

use crate::view::Lens;

/// Metres between two subjects at which the second is taken into the picture, and given up.
const JOINS: f32 = 11.0;
const PARTS: f32 = 14.0;
/// Metres that the camera keeps from anything solid.
const CLEARANCE: f32 = 0.7;
/// The fastest that it travels, in metres a second.
const FASTEST: f32 = 24.0;

/// Something to keep in the picture.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub at: Vec3,
    pub heading: f32,
    pub length: f32,
}

/// What the camera is asked for.
pub(crate) struct Brief<'a> {
    /// Who must be seen, and then who should be.
    pub subjects: &'a [Subject],
    pub is_close: bool,
    /// Where it must stand, if it is a fixed camera.
    pub stand: Option<Vec3>,
    pub water: Option<&'a Water>,
    /// What it must not enter, and would rather not look through.
    pub solids: &'a [Solid],
    /// The characters, whom it must not enter either.
    pub bodies: &'a [Solid],
    /// The picture's width over its height.
    pub aspect: f32,
}

/// The camera, with its momentum.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Operator {
    pub lens: Lens,
    /// Whether it has a place to move from. If not, the next step is a cut.
    pub is_rolling: bool,
    eye_velocity: Vec3,
    target_velocity: Vec3,
    /// The heading from the subjects to the camera.
    bearing: f32,
    /// How far it has risen to see over something, 0..1.
    lift: f32,
    /// Which subjects are in the picture, a bit for each.
    framed: u32,
    /// Where the first subject was a step ago.
    trail: Vec3,
}

impl Operator {
    pub fn step(&mut self, brief: &Brief<'_>, seconds: f32) {
        let Some(&lead) = brief.subjects.first() else { return };
        let is_cut = !std::mem::replace(&mut self.is_rolling, true);
        let (centre, distance, best_bearing) = self.compose(brief, lead);
        // In a wide shot either side is as good, so it drifts to whichever is nearer.
        let (period, quickest) = if brief.is_close { (TAU, 0.9) } else { (PI, 0.22) };
        let off = (best_bearing - self.bearing + period / 2.0).rem_euclid(period) - period / 2.0;
        let turn =
            if is_cut { off } else { (2.0 * quickest * off).clamp(-quickest, quickest) * seconds };
        self.bearing = (self.bearing + turn).rem_euclid(TAU);
        let is_blocked = (1..8).any(|part| {
            brief
                .solids
                .iter()
                .any(|solid| solid.clearance(self.lens.eye.lerp(lead.at, part as f32 / 8.0)) < 0.2)
        });
        self.lift = (self.lift + if is_blocked { 1.2 } else { -0.25 } * seconds).clamp(0.0, 1.0);
        let rise = if brief.water.is_some() { 0.06 + 0.6 * self.lift } else { 0.65 };
        let wanted = brief.stand.unwrap_or(
            centre + vec3(self.bearing.sin(), rise, self.bearing.cos()).normalize() * distance,
        );
        let wanted = kept_clear(wanted, brief, 2.0 * CLEARANCE);
        let drift = ((lead.at - std::mem::replace(&mut self.trail, lead.at)) / seconds.max(1e-3))
            .clamp_length_max(8.0);
        if is_cut {
            (self.lens, self.eye_velocity, self.target_velocity) =
                (Lens { eye: wanted, target: centre }, Vec3::ZERO, Vec3::ZERO);
            return;
        }
        // In a close-up it leads the subject, or a quick one would swim out of it.
        let (stiffness, lead_by) =
            if brief.is_close { (6.5, drift * 0.15) } else { (1.7, Vec3::ZERO) };
        spring(&mut self.lens.eye, &mut self.eye_velocity, wanted + lead_by, stiffness, seconds);
        spring(
            &mut self.lens.target,
            &mut self.target_velocity,
            centre + lead_by,
            stiffness + 3.5,
            seconds,
        );
        self.lens.eye = kept_clear(self.lens.eye, brief, CLEARANCE);
        // However the springs lag, it pans to hold the first subject, ever harder toward the edge.
        let (to_lead, to_target) = (lead.at - self.lens.eye, self.lens.target - self.lens.eye);
        let stray = to_lead.angle_between(to_target) / (Lens::FIELD / 2.0);
        if stray > 0.7 {
            let pull = ((stray - 0.7) * 25.0 * seconds).min(0.2);
            self.lens.target += (lead.at - self.lens.target) * pull;
        }
    }

    /// The middle of the picture, how far away the camera must be, and a bearing that shows it well.
    fn compose(&mut self, brief: &Brief<'_>, lead: Subject) -> (Vec3, f32, f32) {
        if brief.is_close {
            // It edges round until the next subject is in the background, a little to one side.
            let beyond = brief.subjects.get(1).map(|other| lead.at - other.at);
            let bearing = beyond.map_or(self.bearing, |beyond| beyond.x.atan2(beyond.z) + 0.45);
            return (
                lead.at - Vec3::Y * (0.04 * lead.length),
                1.45 * lead.length.max(0.8),
                bearing,
            );
        }
        let mut framed: Vec<&Subject> = Vec::new();
        for (bit, subject) in brief.subjects.iter().take(32).enumerate() {
            let is_in = subject.at.distance(lead.at)
                < if self.framed >> bit & 1 == 1 { PARTS } else { JOINS };
            self.framed = self.framed & !(1 << bit) | u32::from(is_in) << bit;
            framed.extend(is_in.then_some(subject));
        }
        let (low, high) = framed.iter().fold((lead.at, lead.at), |(low, high), subject| {
            (low.min(subject.at), high.max(subject.at))
        });
        let (centre, back) =
            (low.midpoint(high), vec3(self.bearing.sin(), 0.0, self.bearing.cos()));
        let slope = 0.8 * (Lens::FIELD / 2.0).tan();
        let needs = |subject: &&Subject| {
            let (offset, room) = (subject.at - centre, 0.6 * subject.length);
            offset.dot(back)
                + ((offset.cross(back).y.abs() + room) / brief.aspect)
                    .max(offset.y.abs() + 0.6 * room)
                    / slope
        };
        let least =
            if brief.water.is_some() { 2.9 * lead.length } else { 12.0 * lead.length.sqrt() };
        let span = framed.last().map_or(Vec3::ZERO, |last| last.at - lead.at);
        // Two are shown from a corner, which needs less distance. One is shown from the side.
        let bearing = if span.length() > 2.0 * lead.length {
            span.x.atan2(span.z) + 0.9
        } else {
            lead.heading + FRAC_PI_2
        };
        (
            centre,
            framed.iter().map(needs).fold(least, f32::max),
            if brief.water.is_some() { bearing } else { 0.0 },
        )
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

/// The nearest point that is under water, above the seabed, and outside everything.
fn kept_clear(mut point: Vec3, brief: &Brief<'_>, clearance: f32) -> Vec3 {
    let (lowest, highest) =
        brief.water.map_or((f32::MIN, f32::MAX), |water| (water.floor() + CLEARANCE, -CLEARANCE));
    for _ in 0..4 {
        point.y = point.y.max(lowest).min(highest);
        let Some(solid) = brief
            .solids
            .iter()
            .chain(brief.bodies)
            .find(|solid| solid.clearance(point) < clearance - 1e-3)
        else {
            break;
        };
        let away = (point - solid.nearest(point)).normalize_or(Vec3::Y);
        // Under a prop there is only sand, so the way out is never downward.
        let away = if point.y <= lowest {
            away.with_y(away.y.max(0.0)).normalize_or(Vec3::Y)
        } else {
            away
        };
        point += away * (clearance - solid.clearance(point));
    }
    point.with_y(point.y.max(lowest).min(highest))
}

impl Lens {
    /// Whether a point is in the picture.
    pub fn frames(&self, point: Vec3, aspect: f32) -> bool {
        let ahead = (self.target - self.eye).normalize_or(Vec3::Z);
        let (right, offset) = (ahead.cross(Vec3::Y).normalize_or(Vec3::X), point - self.eye);
        let half = offset.dot(ahead) * (Self::FIELD / 2.0).tan();
        offset.dot(right).abs() < half * aspect && offset.dot(right.cross(ahead)).abs() < half
    }
}
