//! The camera over floors, which the viewer steers, and what the mind is told that it watches.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use pathema_protocol::{Input, Name};

use crate::lots::Lots;
use crate::orbit::{Aim, Orbit};
use crate::subjects::Subjects;
use crate::view::{Figure, Lens};

/// The heading from a set to the camera as a show opens, in radians. Furniture faces +z.
const SET_BEARING: f32 = 0.2;
/// The same for a town, whose houses face -z.
const TOWN_BEARING: f32 = PI - 0.45;
/// How many lots away the camera is from the house that a show opens on.
const OPENING_LOTS: f32 = 1.15;
/// The same for a house that has been asked for.
const VISITING_LOTS: f32 = 0.7;
/// The camera's angle above the ground, in radians, when it is over a house.
const HOUSE_TILT: f32 = 0.9;
/// The same when it follows someone: high enough to see over the others.
const CROWD_TILT: f32 = 0.55;
/// The same in a town, where it must see into small rooms.
const ROOM_TILT: f32 = 0.85;
/// The metres from which a face can be read.
const FOLLOWING: f32 = 5.5;
/// The metres from which a player is seen with the rest of a room, and the camera's angle.
const PLAYING: f32 = 9.0;
const PLAYING_TILT: f32 = 0.7;

/// How many of the names that are watched are tried as areas to show, in each step.
const MOST_AREAS: usize = 8;
/// The most that one input steers by, in each of its own units.
const HARDEST_STEER: f32 = 8.0;

/// The steered camera, and what it has been asked to watch.
pub(crate) struct SteeredCamera {
    /// The camera.
    pub orbit: Orbit,
    /// What the outside has asked to see, or whom the viewer has picked.
    pub asked: Vec<Name>,
    /// Whether that was the outside, so that the stage adds no houses of its own choosing.
    pub is_ruled: bool,
    /// What the mind was last told is watched.
    pub told: Vec<Name>,
    /// Where the viewer has gone, for when there is no one to follow. A town always has one.
    pub place: Option<Aim>,
}

impl SteeredCamera {
    /// As a show opens.
    pub fn new(lots: Option<&Lots>) -> Self {
        let orbit = Orbit::new(if lots.is_some() { TOWN_BEARING } else { SET_BEARING });
        let place = lots.map(|lots| over(lots, lots.opening(), OPENING_LOTS));
        Self { orbit, asked: Vec::new(), is_ruled: false, told: Vec::new(), place }
    }

    /// Takes note of an input that has been [`clamped`].
    pub fn hear(&mut self, input: &Input, subjects: &Subjects<'_>) {
        match input {
            Input::Watch { names } => {
                if let Some(lots) = subjects.lots()
                    && let Some(house) = names.iter().find_map(|name| lots.number(name))
                {
                    self.place = Some(over(lots, house, VISITING_LOTS));
                } else if subjects.lots().is_none() {
                    self.place = None;
                }
                self.asked = names.clone();
                self.told = names.clone();
                self.is_ruled = true;
                self.orbit.begin_afresh();
            }
            Input::Follow { who } => self.follow(who.as_deref(), subjects),
            Input::Steer { turn, pan, zoom } => {
                self.orbit.steer(Vec2::from(*turn), *zoom);
                if *pan != [0.0; 2] {
                    self.place = Some(self.orbit.pan(Vec2::from(*pan), subjects.bounds()));
                    self.asked = Vec::new();
                    self.is_ruled = false;
                }
            }
            _ => {}
        }
    }

    /// Follows someone, or lets go.
    fn follow(&mut self, who: Option<&str>, subjects: &Subjects<'_>) {
        let picked = who.and_then(|who| subjects.figure(who));
        let name = picked.map(|figure| &figure.pose.who);
        let followed = self.followed(subjects).map(|figure| &figure.pose.who);
        // An area can be let go of too, but a click on a town's lawn must not put a house to sleep.
        let lets_go = name.is_none() && subjects.lots().is_none() && !self.asked.is_empty();
        if name == followed && !lets_go {
            return;
        }
        self.asked = name.cloned().into_iter().collect();
        self.is_ruled = false;
        self.orbit.begin_afresh();
        // Their house must stay among those that are watched, or they would vanish with it.
        if let Some((lots, figure)) = subjects.lots().zip(picked) {
            let house = lots.within(figure.pose.position.xz(), Vec2::ZERO).next();
            self.place = house.map(|house| over(lots, house, VISITING_LOTS)).or(self.place);
        }
    }

    /// The figure that the camera is following.
    pub fn followed<'a>(&self, subjects: &Subjects<'a>) -> Option<&'a Figure> {
        self.asked.iter().find_map(|name| subjects.figure(name))
    }

    /// What to tell the mind, if what is watched has changed. It does not depend on the picture's
    /// size, so neither does the story.
    pub fn news(&mut self, lots: Option<&Lots>) -> Option<Input> {
        if self.is_ruled {
            return None;
        }
        let houses = lots.zip(self.place).map(|(lots, place)| lots.nearest(place.target.xz()));
        let names: Vec<Name> =
            self.asked.iter().cloned().chain(houses.into_iter().flatten()).collect();
        (names != self.told).then(|| {
            self.told.clone_from(&names);
            Input::Watch { names }
        })
    }

    /// Moves the camera. What the audience has asked for comes before what the play has `cued`.
    pub fn step(
        &mut self,
        subjects: &Subjects<'_>,
        cued: Option<Aim>,
        seconds: f32,
        is_cut: bool,
    ) -> Lens {
        let framing = |rectangle| self.orbit.framing(rectangle, subjects.aspect);
        let area =
            || self.asked.iter().take(MOST_AREAS).find_map(|name| subjects.area(name)).map(framing);
        // Someone who has gone out leaves the camera at their house.
        let present = self.followed(subjects).filter(|figure| !subjects.view.is_away(figure));
        let whole = || framing(subjects.setting.main_part.unwrap_or_else(|| subjects.bounds()));
        let aim = (present.map(|figure| beside(figure, subjects.lots().is_some())))
            .or_else(area)
            .or(self.place)
            .or(cued)
            .or_else(|| with_the_player(subjects))
            .unwrap_or_else(whole);
        self.orbit.step(aim, seconds, is_cut)
    }
}

/// An input, with any steering kept within bounds. A number that is not finite would lose the
/// camera, and could not be saved while it waited.
pub(crate) fn clamped(input: Input) -> Input {
    let Input::Steer { turn, pan, zoom } = input else { return input };
    let clamp = |number: f32| {
        if number.is_finite() { number.clamp(-HARDEST_STEER, HARDEST_STEER) } else { 0.0 }
    };
    Input::Steer { turn: turn.map(clamp), pan: pan.map(clamp), zoom: clamp(zoom) }
}

/// Over a house, from so many lots away.
fn over(lots: &Lots, house: u64, lots_away: f32) -> Aim {
    let middle = lots.middle(house);
    Aim::at(vec3(middle.x, 0.0, middle.y), lots_away * lots.size.max_element(), HOUSE_TILT)
}

/// On the player, if the play has just one.
fn with_the_player(subjects: &Subjects<'_>) -> Option<Aim> {
    let [offer] = &subjects.view.offers[..] else { return None };
    let aim = Aim::at(subjects.figure(&offer.who)?.pose.position, PLAYING, PLAYING_TILT);
    Some(Aim { bearing: Some(SET_BEARING), ..aim })
}

/// Near a figure, and farther from a large one.
fn beside(figure: &Figure, is_in_town: bool) -> Aim {
    let look = &figure.role.look;
    let distance = FOLLOWING + 2.0 * look.length.max(look.width);
    let tilt = if is_in_town { ROOM_TILT } else { CROWD_TILT };
    Aim::at(figure.pose.position + Vec3::Y * 0.1, distance, tilt)
}
