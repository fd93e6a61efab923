//! What a character on the ground keeps to itself.

use glam::Vec2;
use pathema_crowd::{Errand, Walker};
use pathema_protocol::{Dice, Entrance, Seating, Time};
use serde::{Deserialize, Serialize};

use super::sight::Eyes;
use super::thing::Place;
use crate::craft::{Bearing, Key, Performance};

/// A walker or a driver.
#[derive(Serialize, Deserialize)]
pub(crate) struct Person {
    /// Itself in its lot's crowd. A driver has none, and nor has someone who is carried.
    pub walker: Option<Walker>,
    /// Its directives, with the one that steers last.
    pub performances: Vec<Performance>,
    /// How it feels, as far as that shows.
    pub bearing: Bearing,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrival: Option<Arrival>,
    /// Its sight, if the play gives it any.
    pub eyes: Option<Eyes>,
    /// Whether one of its directives has ended in this frame, so that the mind needs all its news.
    pub is_due: bool,
    /// Its own luck. It is boxed, since it is large and seldom used.
    pub dice: Box<Dice>,
}

/// The end of an approach.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Arrival {
    /// Where the target was.
    pub there: Vec2,
    /// Where the walker stopped.
    pub at: Vec2,
    /// How near it was asked to come, if the play said.
    pub near: Option<f32>,
}

/// A place that someone has at a thing.
#[derive(Clone, Copy, Serialize, Deserialize)]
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
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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

impl Person {
    pub fn new(entrance: &Entrance, mut dice: Dice) -> Self {
        Self {
            walker: None,
            performances: Vec::new(),
            bearing: Bearing::starting_at(dice.between(0.0, 1.0)),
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
            eyes: entrance.sight.map(Eyes::new),
            is_due: true,
            dice: Box::new(dice),
        }
    }
}
