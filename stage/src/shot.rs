//! What the play's cameras and cues ask to see, in the terms of the flying camera or the steered one.

use pathema_catalog::Solid;
use pathema_protocol::{Name, Shot};

use crate::cues::{Cues, Focus};
use crate::flying_camera::{Request, Subject};
use crate::orbit::Aim;
use crate::subjects::{Subjects, subject_of};

/// How many metres away the steered camera takes a close-up from.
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
pub(crate) fn request<'a>(
    subjects: &Subjects<'_>,
    cues: &Cues,
    solids: &'a [Solid],
) -> Request<'a> {
    let programme = &subjects.setting.programme;
    let seabed = programme.water.as_ref().map(|water| water.floor());
    let bodies = bodies_in_the_way(subjects);
    let (stand, mut wanted) = match shot(subjects, cues) {
        Some(Shot::Fixed { at, toward }) => (Some(*at), Vec::from_iter(subjects.subject(toward))),
        Some(Shot::Follows { names }) => {
            (None, names.iter().filter_map(|name| subjects.subject(name)).collect())
        }
        None => (None, Vec::new()),
    };
    if let Some(close) = focused(subjects, cues.close_up.as_ref()) {
        wanted.retain(|subject| subject.at != close.at);
        wanted.insert(0, close);
        return Request { subjects: wanted, is_close: true, stand: None, seabed, solids, bodies };
    }
    if wanted.is_empty() {
        wanted = largest(subjects);
    }
    if stand.is_none() {
        wanted.extend(focused(subjects, cues.focus.as_ref()));
    }
    if wanted.is_empty() {
        wanted.extend(programme.areas.first().and_then(|area| subjects.subject(&area.name)));
    }
    Request { subjects: wanted, is_close: false, stand, seabed, solids, bodies }
}

/// What is asked of the steered camera, if anything.
pub(crate) fn aim(subjects: &Subjects<'_>, cues: &Cues) -> Option<Aim> {
    if let Some(close) = focused(subjects, cues.close_up.as_ref()) {
        return Some(Aim::at(close.at, CLOSE_DISTANCE, CLOSE_TILT));
    }
    if let Some(focus) = focused(subjects, cues.focus.as_ref()) {
        return Some(Aim::at(focus.at, FOCUS_DISTANCE, TILT));
    }
    let place = |name: &Name| subjects.subject(name).map(|subject| subject.at);
    match shot(subjects, cues)? {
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
fn bodies_in_the_way(subjects: &Subjects<'_>) -> Vec<Solid> {
    let eye = subjects.view.lens.eye;
    let bodies = subjects.view.characters().map(subject_of);
    bodies
        .filter(|body| body.length > BULKY && body.at.distance(eye) < WARY * body.length)
        .map(|body| Solid { from: body.at, to: body.at, radius: BULK * body.length })
        .collect()
}

/// The shot of the camera in use, if the play has cameras.
fn shot<'a>(subjects: &Subjects<'a>, cues: &Cues) -> Option<&'a Shot> {
    subjects.setting.programme.cameras.get(cues.camera).map(|camera| &camera.shot)
}

fn focused(subjects: &Subjects<'_>, focus: Option<&Focus>) -> Option<Subject> {
    subjects.subject(&focus?.on)
}

/// The first few characters who are at least half as long as the longest.
fn largest(subjects: &Subjects<'_>) -> Vec<Subject> {
    let all = || subjects.view.characters().map(subject_of);
    let least = all().map(|subject| subject.length / 2.0).fold(0.0, f32::max);
    all().filter(|subject| subject.length >= least).take(MOST_UNNAMED).collect()
}
