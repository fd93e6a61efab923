//! Where a flying camera should stand, to show its subjects large, side on and unhidden.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use pathema_catalog::Solid;

use crate::obstacles::Obstacles;
use crate::view::Lens;

/// Metres that the camera keeps from anything solid.
pub(crate) const CLEARANCE: f32 = 0.7;
/// The least share of the picture's width that the first subject's length has, under water.
const LEAST_SHARE: f32 = 0.26;
/// One who is shorter than this many metres is given the room of one who is not, for others' sake.
const SHORTEST: f32 = 2.0;
/// What each radian that the camera must go round takes from a picture's merit.
const RELUCTANCE: f32 = 1.1;
/// The same for looking down or up as steeply as it may.
const TILTING: f32 = 0.8;
/// The seconds that it takes to get to a new angle.
const FORESIGHT: f32 = 0.6;
/// How many bearings are tried.
const BEARINGS: u8 = 16;

/// Something to keep in the picture.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    /// Its centre.
    pub at: Vec3,
    /// The way that it faces, in radians.
    pub heading: f32,
    /// In metres.
    pub length: f32,
    /// Along its heading, in metres a second.
    pub speed: f32,
    /// Whether it is a character, and so is seen whole and can hide another.
    pub is_character: bool,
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

/// The side from which subjects are seen.
#[derive(Clone, Copy, Default)]
pub(crate) struct Angle {
    /// The heading from them to the camera.
    pub bearing: f32,
    /// How far it has risen to see over something, up to 1, or sunk to see under it.
    pub lift: f32,
}

/// A request, with those of its subjects who are near enough to share a picture.
pub(crate) struct Framing<'a> {
    pub request: &'a Request<'a>,
    /// The first subject, and then those others.
    pub framed: &'a [Subject],
    /// The picture's width over its height.
    pub aspect: f32,
}

impl Subject {
    /// A point, with the room of something so many metres long.
    pub fn place(at: Vec3, length: f32) -> Self {
        Self { at, heading: 0.0, length, speed: 0.0, is_character: false }
    }

    fn ahead(&self) -> Vec3 {
        vec3(self.heading.sin(), 0.0, self.heading.cos())
    }

    /// Where it will be when the camera has had time to move.
    pub fn foreseen(self) -> Self {
        Self { at: self.at + self.ahead() * (self.speed * FORESIGHT), ..self }
    }

    fn body(&self) -> Solid {
        let half = self.ahead() * (0.35 * self.length);
        Solid { from: self.at - half, to: self.at + half, radius: 0.12 * self.length }
    }
}

impl Framing<'_> {
    /// The picture from an angle.
    pub fn lens(&self, Angle { bearing, lift }: Angle) -> Lens {
        let lead = self.framed[0];
        let rise = match self.request.seabed {
            Some(_) => 0.06 + 0.8 * lift,
            None if self.request.is_close => 0.3,
            None => 0.65,
        };
        let back = vec3(bearing.sin(), rise, bearing.cos()).normalize();
        let (target, distance) = if self.request.is_close {
            // A swimmer lies along the picture, and anyone else stands in it.
            let lengths = if self.request.seabed.is_some() { 1.3 } else { 1.45 };
            (lead.at - Vec3::Y * (0.04 * lead.length), lengths * lead.length.max(0.8))
        } else {
            self.fit(back)
        };
        Lens { eye: self.request.stand.unwrap_or(target + back * distance), target }
    }

    /// The middle of all who are framed, and the distance that shows them. Under water, the others are
    /// given up before the first grows small.
    fn fit(&self, back: Vec3) -> (Vec3, f32) {
        let (lead, half) = (self.framed[0], (Lens::FIELD / 2.0).tan());
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let (low, high) = self
            .framed
            .iter()
            .fold((lead.at, lead.at), |(low, high), it| (low.min(it.at), high.max(it.at)));
        let centre = low.midpoint(high);
        let needs = |subject: &Subject| {
            let (offset, room) =
                (subject.at - centre, 0.55 * subject.length.min(2.0 * lead.length));
            let across = (offset.dot(right).abs() + room) / self.aspect;
            let up = offset.dot(back.cross(right)).abs() + 0.6 * room;
            offset.dot(back) + across.max(up) / (0.9 * half)
        };
        let needed = self.framed.iter().map(needs).fold(0.0, f32::max);
        if self.request.seabed.is_none() {
            return (centre, needed.max(12.0 * lead.length.sqrt()));
        }
        let company = (self.framed.len() as f32 - 1.0).max(1.0).sqrt();
        let farthest =
            company * lead.length.max(SHORTEST) / (LEAST_SHARE * 2.0 * half * self.aspect);
        let nearer = (lead.at - centre).dot(back);
        let depth = (needed - nearer).max(2.0 * lead.length);
        // The picture shrinks about the first subject, who so keeps its place in it.
        let scale = (farthest.max(2.0 * lead.length) / depth).min(1.0);
        let distance = (depth + nearer) * scale;
        // When they are far out of it, it might as well have that one in the middle.
        let kept = ((scale - 0.55) / 0.2).clamp(0.0, 1.0);
        let alone = 2.3 * lead.length;
        (lead.at.lerp(centre, scale * kept), alone + (distance - alone) * kept)
    }

    /// The best angle, and how much better it is than the one that the camera has. The turn to
    /// each counts against it, but for no more than `dearest`.
    pub fn best(&self, now: Angle, dearest: f32) -> (Angle, f32) {
        let present = self.merit(now);
        let mut best = (now, present, present);
        for lift in [0.0, 0.5, -0.5, 1.0, -1.0] {
            for step in 0..BEARINGS {
                let turn = TAU * f32::from(step) / f32::from(BEARINGS);
                let angle = Angle { bearing: (now.bearing + turn).rem_euclid(TAU), lift };
                let cost = (RELUCTANCE * turn.min(TAU - turn)).min(dearest);
                // No picture's merit is above 0.
                if -cost - TILTING * f32::abs(lift) > best.1 {
                    let merit = self.merit(angle);
                    if merit - cost > best.1 {
                        best = (angle, merit - cost, merit);
                    }
                }
            }
        }
        (best.0, best.2 - present)
    }

    /// The move that would best keep the view of the first two characters from grazing what is before them.
    pub fn dodge(&self, eye: Vec3) -> Vec3 {
        let characters = || self.framed.iter().filter(|it| it.is_character);
        let longest = |subject: &Subject| {
            let others = characters().filter(|it| it.at != subject.at).map(Subject::body);
            let solids = others.chain(self.request.solids.around(eye).iter().copied());
            let moves = solids.map(|solid| sidestep(&solid, eye, subject));
            moves.max_by(|one, other| one.length().total_cmp(&other.length()))
        };
        characters().take(2).filter_map(longest).sum()
    }

    /// 0 for a picture with nothing wrong, and less for each fault.
    fn merit(&self, angle: Angle) -> f32 {
        let Lens { eye: wanted, target } = self.lens(angle);
        let eye = kept_clear(wanted, self.request, CLEARANCE);
        let (lead, lens) = (self.framed[0], Lens { eye, target });
        let blocked = |subject: &Subject| {
            let solids = self.request.solids.around(eye).iter();
            solids.map(|solid| hiding(solid, eye, subject)).fold(0.0, f32::max)
        };
        // A face may be seen from nearer the front than a whole body, and neither from behind.
        let front = (eye - lead.at).with_y(0.0).normalize_or_zero().dot(lead.ahead());
        let most = if self.request.is_close { 0.85 } else { 0.45 };
        let mut faults = TILTING * angle.lift.abs()
            + (eye - wanted).with_y(0.0).length()
            + 6.0 * blocked(&lead)
            + 3.0 * (front - most).max(-0.15 - front).max(0.0);
        for (other, rank) in self.framed[1..].iter().zip(1_u8..) {
            let outside = (2.0 * (lens.offset(other.at, self.aspect) - 0.8)).clamp(0.0, 1.5);
            let mut own = 2.3 * outside;
            if other.is_character {
                faults += 9.0 * hiding(&other.body(), eye, &lead);
                own += 1.5 * blocked(other) + 5.5 * hiding(&lead.body(), eye, other);
            }
            faults += own / f32::from(rank).sqrt();
        }
        -faults
    }
}

/// The point of the line from `eye` to `to` that is nearest to a solid.
fn passing(solid: &Solid, eye: Vec3, to: Vec3) -> Vec3 {
    let sightline = Solid { from: eye, to, radius: 0.0 };
    let start = sightline.nearest(solid.from.midpoint(solid.to));
    (0..2).fold(start, |point, _| sightline.nearest(solid.nearest(point)))
}

/// How nearly a solid stands between the camera and a subject, 0..1.
fn hiding(solid: &Solid, eye: Vec3, subject: &Subject) -> f32 {
    let to = subject.at.move_towards(eye, 0.25 * subject.length);
    let point = passing(solid, eye, to);
    // What lies beyond the subject hides nothing, however near to it.
    let is_before = solid.nearest(point).distance(eye) < subject.at.distance(eye);
    // The room that a subject needs is a cone, whose point is at the camera.
    let room = 0.45 * subject.length * (point.distance(eye) / to.distance(eye).max(0.1)).sqrt();
    (1.0 - solid.clearance(point) / room.max(0.01)).clamp(0.0, 1.0) * f32::from(is_before)
}

/// The move of an underwater camera that would have its view of a subject pass a solid with room to spare.
fn sidestep(solid: &Solid, eye: Vec3, subject: &Subject) -> Vec3 {
    let point = passing(solid, eye, subject.at);
    let (away, clearance) = (point - solid.nearest(point), solid.clearance(point));
    // The nearer the solid is to the subject the farther it must move, until moving is no use.
    let lever = point.distance(subject.at) / eye.distance(subject.at).max(0.1);
    let (gain, room) = ((lever / 0.1).min(1.0) / lever.max(0.3), 0.25 * subject.length);
    let way = away.reject_from(subject.at - eye).normalize_or(Vec3::Y);
    let wanted = way * (room - clearance).max(0.0) * gain;
    // It cannot leave the water to see over something, so it goes under.
    if away.y > 0.0 && clearance < 0.1 && eye.y + wanted.y > -CLEARANCE {
        return Vec3::NEG_Y * gain * (room + solid.radius + away.y);
    }
    wanted
}

/// The nearest point that is under water, above the seabed, and outside everything.
pub(crate) fn kept_clear(mut point: Vec3, request: &Request<'_>, clearance: f32) -> Vec3 {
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
    /// How far a point is from the middle of the picture: 1 at its edge, and very far if it is behind.
    pub fn offset(&self, point: Vec3, aspect: f32) -> f32 {
        let ahead = (self.target - self.eye).normalize_or(Vec3::Z);
        let (right, offset) = (ahead.cross(Vec3::Y).normalize_or(Vec3::X), point - self.eye);
        let half = (offset.dot(ahead) * (Self::FIELD / 2.0).tan()).max(f32::EPSILON);
        (offset.dot(right).abs() / aspect).max(offset.dot(right.cross(ahead)).abs()) / half
    }
}
