//! What a character keeps to itself: as an actor, and for the way in which it gets about.

use glam::{Vec2, Vec3};
use pathema_catalog::Seating;
use pathema_crowd::plot::{Bounds, Plot};
use pathema_crowd::{Errand, Walker};
use pathema_protocol::{Dice, Time};

use super::{Entity, Eyes, Medium, Place, Set};
use crate::skills::{Key, Mood, Performance};

/// Any character.
#[derive(Default)]
pub(crate) struct Actor {
    /// Its directives, with the one that steers last.
    pub performances: Vec<Performance>,
    /// How it feels, as far as that shows.
    pub mood: Mood,
    /// Its sight, if the play gives it any and there is ground to see over.
    pub eyes: Option<Eyes>,
    /// Whether it has been placed, or a directive has ended, so that the mind needs all its news.
    pub is_due: bool,
    /// Where it is to go, if it is a visitor.
    pub led_to: Option<Vec2>,
}

/// An entity in open space.
pub(crate) struct Swimmer {
    /// Where it is drifting to.
    pub drift_to: Option<Vec3>,
    /// The area that its travel is to enter next.
    pub bound_for: Option<usize>,
    /// The two ends of the route that it last looked up, and the area that is next on that.
    pub route: Option<([usize; 2], Option<usize>)>,
    /// Where it has landed, and in what area.
    pub perch: Option<(Vec3, usize)>,
    /// The water that it has just slipped into, until it is found to be there.
    pub pool: Option<usize>,
    /// Where it was when the step began.
    pub was_at: Vec3,
    /// Its own, so that no other actor changes its luck.
    pub dice: Dice,
}

impl Swimmer {
    /// What it is moving in.
    pub fn medium(&self, me: &Entity, set: &Set) -> Option<Medium> {
        set.medium(me, [self.pool.unwrap_or(me.area)].into_iter().chain(self.bound_for))
    }

    pub fn new(dice: Dice) -> Self {
        Self {
            drift_to: None,
            bound_for: None,
            route: None,
            perch: None,
            pool: None,
            was_at: Vec3::ZERO,
            dice,
        }
    }
}

/// A walker or a driver.
pub(crate) struct Legs {
    /// Itself in its lot's crowd. A driver has none, and nor has someone who is carried.
    pub walker: Option<Walker>,
    /// Where it is going.
    pub errand: Option<Errand>,
    /// Until when it is left to its errand, or to its rest, though no skill asks for that.
    pub lingers_until: Time,
    /// The seat, the post or the place in a line that it has, or is going to.
    pub station: Option<Station>,
    /// Whether it is on its feet.
    pub stance: Stance,
    /// The heading that it turns to when it is not walking.
    pub facing: Option<f32>,
    /// How many radians to the left of its heading it is looking.
    pub glance: f32,
    /// Where it was when the step began.
    pub was_at: Vec2,
    /// Where it was when it last made headway.
    pub foothold: Vec2,
    /// Until when the time that its travel takes is not held against it.
    pub patient_until: Time,
    /// Seconds that something has been in its way: at a seat, or at a crossing.
    pub waited: f32,
    /// How its last approach ended, if it has walked nowhere since.
    pub arrival: Option<Arrival>,
    /// The goal that it last found the cheapest way to, and the points of that way that are left, last first.
    pub via: Option<(Vec2, Vec<Vec2>)>,
    /// Its own luck. It is boxed, since it is large and seldom used.
    pub dice: Box<Dice>,
}

/// The end of an approach.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    /// Where the target was.
    pub there: Vec2,
    /// Where the walker stopped.
    pub at: Vec2,
    /// How near it was asked to come, if the play said.
    pub near: Option<f32>,
}

/// A place that someone has at a thing.
#[derive(Clone, Copy)]
pub(crate) struct Station {
    /// The thing.
    pub at: Key,
    /// Which of its places.
    pub place: Place,
    /// How one sits or stands there.
    pub seating: Seating,
    /// Where the place is.
    pub spot: Vec2,
    /// The way to face there.
    pub heading: f32,
    /// Where to stand before taking it, and after leaving it.
    pub doorstep: Vec2,
    /// Whether it has got there. Until then the place lasts only as long as the skill.
    pub is_reached: bool,
}

/// Where someone is between standing and being seated.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stance {
    /// Standing or walking, with the crowd.
    Afoot,
    /// On the last step into a seat.
    Settling,
    /// In it.
    Settled,
    /// On the way back to this point.
    Rising(Vec2),
}

impl Legs {
    pub fn new(dice: Dice) -> Self {
        Self {
            walker: None,
            errand: None,
            lingers_until: 0,
            station: None,
            stance: Stance::Afoot,
            facing: None,
            glance: 0.0,
            was_at: Vec2::ZERO,
            foothold: Vec2::ZERO,
            patient_until: 0,
            waited: 0.0,
            arrival: None,
            via: None,
            dice: Box::new(dice),
        }
    }
}

/// What other drivers can tell of a car.
#[derive(Clone, Copy, Default)]
pub(crate) struct Intent {
    /// Where it is going.
    pub to: Vec2,
    /// Where it will turn, or is turning.
    pub corner: Option<Bounds>,
    /// Where its middle will be at the end of the passage that it has booked.
    pub passage: Option<Vec2>,
    /// The seconds that it has waited for one, with nothing in its way but those of others.
    pub waited: f32,
}

impl Intent {
    pub fn booked_corner(&self) -> Option<Plot> {
        self.passage.and(self.corner).map(Plot::upright)
    }
}
