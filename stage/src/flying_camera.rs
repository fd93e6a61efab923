//! The camera in open terrain, which flies after its subjects by itself.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec3, vec3};
use pathema_catalog::Solid;

use crate::obstacles::Obstacles;
use crate::view::Lens;

/// Metres between two subjects at which the second is taken into the picture.
const JOINS: f32 = 11.0;
/// Those at which it is given up: more, so that the shot does not dither.
const PARTS: f32 = 14.0;
/// Metres that the camera keeps from anything solid.
const CLEARANCE: f32 = 0.7;
/// The fastest that it travels, in metres a second.
const FASTEST: f32 = 24.0;
/// How far toward the edge of the picture the first subject may stray, before a pan to hold it.
const STRAY: f32 = 0.7;

/// How the camera is handled in a kind of shot.
struct Handling {
    /// The radians after which a bearing is as good again.
    period: f32,
    /// The fastest that it goes round the subjects, in radians a second.
    quickest: f32,
    /// Of the spring that moves it, in radians a second.
    stiffness: f32,
    /// The seconds by which it leads the first subject.
    lead: f32,
}

/// Either side is as good, so it drifts to whichever is nearer.
const WIDE: Handling = Handling { period: PI, quickest: 0.22, stiffness: 1.7, lead: 0.0 };
/// It leads the subject, or a quick one would swim out of the picture.
const CLOSE: Handling = Handling { period: TAU, quickest: 0.9, stiffness: 6.5, lead: 0.15 };

/// Something to keep in the picture.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    /// Its centre.
    pub at: Vec3,
    /// The way that it faces, in radians.
    pub heading: f32,
    /// In metres.
    pub length: f32,
}

/// What the camera is asked for.
pub(crate) struct Request<'a> {
    /// Who must be seen, and then who should be.
    pub subjects: Vec<Subject>,
    /// Whether it is a close-up of the first.
    pub is_close: bool,
    /// Where it must stand, if it is a fixed camera.
    pub stand: Option<Vec3>,
    /// The y of the seabed, if there is a sea, which it must stay in.
    pub seabed: Option<f32>,
    /// What it must not enter, and would rather not look through.
    pub solids: &'a Obstacles,
    /// The characters, whom it must not enter either.
    pub bodies: Vec<Solid>,
}

/// The picture that the camera aims for.
struct Framing {
    /// Its middle.
    centre: Vec3,
    /// How far away the camera must be, in metres.
    distance: f32,
    /// A heading from there to the camera that shows the subjects well.
    bearing: f32,
}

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
    /// How far it has risen to see over something, 0..1.
    pub lift: f32,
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
        let is_cut = !std::mem::replace(&mut self.is_rolling, true);
        let handling = if request.is_close { CLOSE } else { WIDE };
        let Framing { centre, distance, bearing } = match request.is_close {
            true => self.close_up(request, lead),
            false => self.wide_shot(request, lead, aspect),
        };
        let Handling { period, quickest, stiffness, .. } = handling;
        let off = (bearing - self.bearing + period / 2.0).rem_euclid(period) - period / 2.0;
        let turn =
            if is_cut { off } else { (2.0 * quickest * off).clamp(-quickest, quickest) * seconds };
        self.bearing = (self.bearing + turn).rem_euclid(TAU);
        let rise = self.rise(request, lead, seconds);
        let back = vec3(self.bearing.sin(), rise, self.bearing.cos()).normalize();
        let wanted = request.stand.unwrap_or(centre + back * distance);
        let wanted = kept_clear(wanted, request, 2.0 * CLEARANCE);
        let moved = lead.at - std::mem::replace(&mut self.trail, lead.at);
        if is_cut {
            self.lens = Lens { eye: wanted, target: centre };
            (self.eye_velocity, self.target_velocity) = (Vec3::ZERO, Vec3::ZERO);
            return;
        }
        let ahead = (moved / seconds.max(1e-3)).clamp_length_max(8.0) * handling.lead;
        let Lens { eye, target } = &mut self.lens;
        spring(eye, &mut self.eye_velocity, wanted + ahead, stiffness, seconds);
        // It pans more briskly than it travels.
        spring(target, &mut self.target_velocity, centre + ahead, stiffness + 3.5, seconds);
        *eye = kept_clear(*eye, request, CLEARANCE);
        self.hold(lead, seconds);
    }

    /// The slope at which it looks down. In water it soon rises to see over something, and sinks
    /// again slowly.
    fn rise(&mut self, request: &Request<'_>, lead: Subject, seconds: f32) -> f32 {
        let mut sightline = (1..8).map(|part| self.lens.eye.lerp(lead.at, part as f32 / 8.0));
        let is_blocked = sightline.any(|point| {
            request.solids.around(point).iter().any(|solid| solid.clearance(point) < 0.2)
        });
        self.lift = (self.lift + if is_blocked { 1.2 } else { -0.25 } * seconds).clamp(0.0, 1.0);
        if request.seabed.is_some() { 0.06 + 0.6 * self.lift } else { 0.65 }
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

    /// It edges round until the next subject is in the background, a little to one side.
    fn close_up(&self, request: &Request<'_>, lead: Subject) -> Framing {
        let beyond = request.subjects.get(1).map(|other| lead.at - other.at);
        Framing {
            centre: lead.at - Vec3::Y * (0.04 * lead.length),
            distance: 1.45 * lead.length.max(0.8),
            bearing: beyond.map_or(self.bearing, |beyond| beyond.x.atan2(beyond.z) + 0.45),
        }
    }

    /// It stands back far enough to show all who are near the first subject.
    fn wide_shot(&mut self, request: &Request<'_>, lead: Subject, aspect: f32) -> Framing {
        let framed = self.choose(&request.subjects, lead);
        let (low, high) = framed.iter().fold((lead.at, lead.at), |(low, high), subject| {
            (low.min(subject.at), high.max(subject.at))
        });
        let (centre, back) =
            (low.midpoint(high), vec3(self.bearing.sin(), 0.0, self.bearing.cos()));
        let slope = 0.8 * (Lens::FIELD / 2.0).tan();
        let needs = |subject: &Subject| {
            let (offset, room) = (subject.at - centre, 0.6 * subject.length);
            let across = (offset.cross(back).y.abs() + room) / aspect;
            offset.dot(back) + across.max(offset.y.abs() + 0.6 * room) / slope
        };
        let span = framed.last().map_or(Vec3::ZERO, |last| last.at - lead.at);
        let (least, bearing) = match request.seabed {
            None => (12.0 * lead.length.sqrt(), 0.0),
            // Two are shown from a corner, which needs less distance. One is shown from the side.
            Some(_) if span.length() > 2.0 * lead.length => {
                (2.9 * lead.length, span.x.atan2(span.z) + 0.9)
            }
            Some(_) => (2.9 * lead.length, lead.heading + FRAC_PI_2),
        };
        Framing { centre, distance: framed.iter().map(needs).fold(least, f32::max), bearing }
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

/// The nearest point that is under water, above the seabed, and outside everything.
fn kept_clear(mut point: Vec3, request: &Request<'_>, clearance: f32) -> Vec3 {
    let (lowest, highest) =
        request.seabed.map_or((f32::MIN, f32::MAX), |seabed| (seabed + CLEARANCE, -CLEARANCE));
    for _ in 0..4 {
        point.y = point.y.max(lowest).min(highest);
        let mut solids = request.solids.around(point).iter().chain(&request.bodies);
        let Some(solid) = solids.find(|it| it.clearance(point) < clearance - 1e-3) else { break };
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
