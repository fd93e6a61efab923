//! What the play's cameras and cues ask to see, in the terms of the flying camera or the steered one.

use pathema_catalog::Solid;
use pathema_protocol::{Name, Shot};

use crate::cues::{Cues, Focus};
use crate::framing::{Request, Subject};
use crate::obstacles::Obstacles;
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
/// Within how many of its lengths the camera goes round a bulky character.
const WARY: f32 = 2.0;
/// The radius of the ball that it then takes the character for, in lengths.
const BULK: f32 = 0.45;

/// What is asked of the flying camera. A close-up comes before the camera in use, and a focus after it, or
/// else behind the close-up.
pub(crate) fn request<'a>(
    subjects: &Subjects<'_>,
    cues: &Cues,
    solids: &'a Obstacles,
) -> Request<'a> {
    let programme = &subjects.setting.programme;
    let seabed = programme.water.as_ref().map(|water| water.floor());
    let subject = |&position: &usize| subject_of(&subjects.view.figures[position]);
    let bodies = in_the_way(solids.bulky.iter().map(subject), subjects.view.lens.eye);
    let (stand, mut wanted) = match shot(subjects, cues) {
        Some(Shot::Fixed { at, toward }) => (Some(*at), Vec::from_iter(subjects.subject(toward))),
        Some(&Shot::Still { at, toward }) => (Some(at), vec![Subject::place(toward, 1.0)]),
        Some(Shot::Follows { names }) => {
            (None, names.iter().filter_map(|name| subjects.subject(name)).collect())
        }
        None => (None, Vec::new()),
    };
    let focus = focused(subjects, cues.focus.as_ref());
    if let Some(close) = focused(subjects, cues.close_up.as_ref()) {
        for first in focus.into_iter().chain([close]) {
            wanted.retain(|subject| subject.at != first.at);
            wanted.insert(0, first);
        }
        return Request { subjects: wanted, is_close: true, stand: None, seabed, solids, bodies };
    }
    if wanted.is_empty() {
        wanted = solids.largest.iter().map(subject).collect();
    }
    if stand.is_none() {
        wanted.extend(focus.filter(|focus| wanted.iter().all(|it| it.at != focus.at)));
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
        Shot::Still { at, toward } => Some(Aim::between(*at, *toward)),
        Shot::Follows { names } => {
            let places = names.iter().filter_map(place).map(|at| (at, at));
            let (low, high) = places.reduce(|all, at| (all.0.min(at.0), all.1.max(at.1)))?;
            let distance = FOLLOWING_DISTANCE + DRAWING_BACK * low.distance(high);
            Some(Aim::at(low.midpoint(high), distance, TILT))
        }
    }
}

/// The characters who are near enough to the camera for it to run into them.
fn in_the_way(bodies: impl Iterator<Item = Subject>, eye: glam::Vec3) -> Vec<Solid> {
    bodies
        .filter(|body| body.at.distance(eye) < WARY * body.length)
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
