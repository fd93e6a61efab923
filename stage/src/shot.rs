//! What the play's cameras and cues ask to see, in the terms of whoever works the camera.

use glam::Vec3;
use pathema_catalog::Solid;
use pathema_protocol::{Name, Shot};

use crate::cues::{Cues, Focus};
use crate::flying_camera::{Request, Subject};
use crate::orbit::Aim;
use crate::subjects::{Subjects, subject_of};

/// On foot, how many metres away a close-up is taken from.
const CLOSE_DISTANCE: f32 = 4.0;
/// The same for a focus.
const FOCUS_DISTANCE: f32 = 12.0;
/// The same for those whom a camera follows, if they stand together.
const FOLLOWING_DISTANCE: f32 = 10.0;
/// The metres that it draws back for each metre that they are apart.
const DRAWING_BACK: f32 = 1.2;
/// A close-up's angle above the ground, in radians.
const CLOSE_TILT: f32 = 0.35;
/// The same for any other shot.
const TILT: f32 = 0.65;
/// The most characters that are followed when a play names none.
const MOST_UNNAMED: usize = 8;
/// The camera goes round a character who is longer than this many metres.
const BULKY: f32 = 1.0;
/// Within how many of its lengths it does so.
const WARY: f32 = 2.0;
/// The radius of the ball that it then takes the character for, in lengths.
const BULK: f32 = 0.45;

/// What is asked of the flying camera. A close-up comes before the camera in use, and a focus after it.
pub(crate) fn request<'a>(sights: &Subjects<'_>, cues: &Cues, solids: &'a [Solid]) -> Request<'a> {
    let programme = &sights.setting.programme;
    let seabed = programme.water.as_ref().map(|water| water.floor());
    let bodies = bodies_in_the_way(sights);
    let (stand, mut wanted) = match shot(sights, cues) {
        Some(Shot::Fixed { at, toward }) => (Some(*at), Vec::from_iter(sights.subject(toward))),
        Some(Shot::Follows { names }) => {
            (None, names.iter().filter_map(|name| sights.subject(name)).collect())
        }
        None => (None, Vec::new()),
    };
    if let Some(close) = focused(sights, cues.close_up.as_ref()) {
        wanted.retain(|subject| subject.at != close.at);
        wanted.insert(0, close);
        return Request { subjects: wanted, is_close: true, stand: None, seabed, solids, bodies };
    }
    if wanted.is_empty() {
        wanted = largest(sights);
    }
    if stand.is_none() {
        wanted.extend(focused(sights, cues.focus.as_ref()));
    }
    if wanted.is_empty() {
        wanted.extend(programme.areas.first().and_then(|area| sights.subject(&area.name)));
    }
    Request { subjects: wanted, is_close: false, stand, seabed, solids, bodies }
}

/// What is asked of the camera on foot, if anything.
pub(crate) fn aim(sights: &Subjects<'_>, cues: &Cues) -> Option<Aim> {
    if let Some(close) = focused(sights, cues.close_up.as_ref()) {
        return Some(Aim::at(close.at, CLOSE_DISTANCE, CLOSE_TILT));
    }
    if let Some(focus) = focused(sights, cues.focus.as_ref()) {
        return Some(Aim::at(focus.at, FOCUS_DISTANCE, TILT));
    }
    let place = |name: &Name| sights.subject(name).map(|subject| subject.at);
    match shot(sights, cues)? {
        Shot::Fixed { at, toward } => Some(Aim::between(*at, place(toward)?)),
        Shot::Follows { names } => {
            let places = names.iter().filter_map(place).map(|at| (at, at));
            let (low, high) = places.reduce(|all, at| (all.0.min(at.0), all.1.max(at.1)))?;
            let distance = FOLLOWING_DISTANCE + DRAWING_BACK * low.distance(high);
            Some(Aim::at(low.midpoint(high), distance, TILT))
        }
    }
}

/// The characters who are near enough to the camera for it to run into them.
fn bodies_in_the_way(sights: &Subjects<'_>) -> Vec<Solid> {
    let eye = sights.view.lens.eye;
    sights
        .view
        .characters()
        .map(subject_of)
        .filter(|body| body.length > BULKY && body.at.distance(eye) < WARY * body.length)
        .map(|body| Solid { from: body.at, to: body.at, radius: BULK * body.length })
        .collect()
}

/// The shot of the camera in use, if the play has cameras.
fn shot<'a>(sights: &Subjects<'a>, cues: &Cues) -> Option<&'a Shot> {
    sights.setting.programme.cameras.get(cues.camera).map(|camera| &camera.shot)
}

fn focused(sights: &Subjects<'_>, focus: Option<&Focus>) -> Option<Subject> {
    sights.subject(&focus?.on)
}

/// The first few characters who are at least half as long as the longest.
fn largest(sights: &Subjects<'_>) -> Vec<Subject> {
    let all = || sights.view.characters().map(subject_of);
    let least = all().map(|subject| subject.length / 2.0).fold(0.0, f32::max);
    all().filter(|subject| subject.length >= least).take(MOST_UNNAMED).collect()
}
