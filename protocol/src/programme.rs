//! The first message: all that a module needs to know of a play.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::ground::{Area, Town, Wall};
use crate::look::{Colour, Look};
use crate::setting::{Camera, Scenery, Sky, Water};
use crate::sound::Sound;
use crate::verb::Verb;
use crate::{Name, Time};

/// The version of these messages.
pub const VERSION: u32 = 1;

/// A play as the body and the stage need it, so that neither ever parses one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Programme {
    /// The version of the protocol, which is 1.
    pub version: u32,
    /// The play's title.
    pub title: String,
    /// Keys every stream of randomness.
    pub seed: u64,
    /// The story time at which the run opens.
    pub start: Time,
    /// Milliseconds since midnight at story time 0.
    pub clock: Time,
    /// Milliseconds between the ring's ticks.
    pub tick: Time,
    /// Whether scripts are to carry trace lines.
    pub trace: bool,
    /// Every area, with a place found for those that the play gives none.
    pub areas: Vec<Area>,
    /// The walls.
    pub walls: Vec<Wall>,
    /// The town, if the play has one.
    pub town: Option<Town>,
    /// Whether the play has walkers or drivers. If so, everyone keeps to its floors and walls.
    #[serde(rename = "on_foot")]
    #[cfg_attr(feature = "wire", schemars(with = "bool"))]
    pub terrain: Terrain,
    /// The props and characters present at the start, in cast order.
    pub cast: Vec<Entrance>,
    /// The actions.
    pub verbs: Vec<Verb>,
    /// The buttons.
    pub sensors: Vec<Sensor>,
    /// The cameras. The show opens on the first.
    pub cameras: Vec<Camera>,
    /// The water, if the play is set in it. Otherwise each area is a floor in open air.
    pub water: Option<Water>,
    /// What the stage shows that no character cares about.
    pub scenery: Vec<Scenery>,
    /// The light and the air over land, if the play says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sky: Option<Sky>,
    /// The area that visitors come into, if the play has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tracked: Option<Name>,
    /// The sounds that anyone can make. The one called `ambience` plays throughout.
    pub sounds: BTreeMap<Name, Sound>,
    /// If the play has translations, the language that it is written in, and then theirs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locales: Vec<Name>,
    /// The language to open in, if one has been asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locale: Option<Name>,
    /// Whether any line has a recording.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub voices: bool,
}

impl Programme {
    /// The file of each model in its cast and its scenery.
    pub fn models(&self) -> impl Iterator<Item = &std::path::PathBuf> {
        self.cast
            .iter()
            .map(|it| &it.role.look.file)
            .chain(self.scenery.iter().map(|it| &it.file))
            .flatten()
    }
}

/// What a set is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "bool", into = "bool")]
pub enum Terrain {
    /// Open space, in which areas are joined by their paths.
    #[default]
    Open,
    /// Floors and walls, which decide where there is a way.
    Floors,
}

impl From<bool> for Terrain {
    fn from(has_floors: bool) -> Self {
        if has_floors { Self::Floors } else { Self::Open }
    }
}

impl From<Terrain> for bool {
    fn from(terrain: Terrain) -> Self {
        terrain == Terrain::Floors
    }
}

/// An entity as it comes on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Entrance {
    /// Its name.
    pub name: Name,
    /// Whether it acts. If not, it is a prop.
    pub character: bool,
    /// The area that it is in.
    pub area: Name,
    /// Its centre, if the play says. Otherwise the body finds it a place in the area.
    #[cfg_attr(feature = "wire", schemars(with = "Option<[f32; 3]>"))]
    pub at: Option<Vec3>,
    /// How it looks, moves and sounds.
    #[serde(default)]
    pub role: std::sync::Arc<Role>,
    /// Its cone of vision, if it has one. The body then says whom it sees.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sight: Option<Sight>,
}

/// A cone of vision.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Sight {
    /// The whole angle, from one side to the other.
    pub angle: f32,
    /// How far it reaches.
    pub range: f32,
}

/// How an entity looks, moves and sounds. A whole cast shares one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Role {
    /// Its appearance.
    pub look: Look,
    /// Its speeds.
    pub gait: Gait,
    /// Those in its other element, if it has two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_gait: Option<Gait>,
    /// The feature that drives each of some of its model's morph targets and clips.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub blends: BTreeMap<Name, Name>,
    /// Its `seats`, if the play gives it any.
    pub seats: Option<u32>,
    /// Its own sounds, which come before the play's of the same name.
    pub sounds: BTreeMap<Name, Sound>,
    /// The style that each feature lends to its movements.
    pub shows: BTreeMap<Name, Style>,
    /// What audiences call it: as written under the empty key, and then by locale.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub called: BTreeMap<Name, String>,
    /// Whether it has `offers`, and so is played by someone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub player: bool,
}

impl Role {
    /// Whether either of its gaits is of a way.
    pub fn has_way(&self, way: Way) -> bool {
        self.gait.way == way || self.other_gait.is_some_and(|it| it.way == way)
    }

    /// What it is `called` in a language.
    pub fn name_in(&self, locale: &str) -> Option<&str> {
        self.called.get(locale).or(self.called.get("")).map(String::as_str)
    }
}

/// How fast an actor moves, in metres a second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Gait {
    /// How it gets about.
    pub way: Way,
    /// Its usual speed.
    pub cruise: f32,
    /// Its greatest speed.
    pub top: f32,
}

/// The ways of getting about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Way {
    /// Through the water, or over the floors of a play that has no walkers.
    Swimming,
    /// On foot, round walls, furniture and other people.
    Walking,
    /// On wheels, stopping for whatever is ahead.
    Driving,
    /// As a walker does, but turning as an animal has to.
    FourLegged,
    /// Through the air.
    Flying,
    /// To wherever it is led: it is a visitor.
    Tracked,
}

impl Default for Gait {
    fn default() -> Self {
        Self { way: Way::Swimming, cruise: 1.4, top: 4.2 }
    }
}

/// A way in which a feature colours every movement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// Quick, rolling and bouncing.
    Playful,
    /// Stiff and arched, with the mouth ajar.
    Tense,
    /// Slow and swaying, with soft eyes.
    Tender,
    /// Hunched and low, with the fins held in.
    Timid,
}

/// A button.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Sensor {
    /// Its name.
    pub name: Name,
    /// The key that presses it: a capital letter, a digit, or `SPACE`.
    pub key: Option<String>,
    /// Its picture. Without one the stage shows its name.
    pub icon: Option<Icon>,
    /// The colour of its button.
    pub colour: Colour,
}

/// A wordless picture for a sensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Icon {
    /// A smiling face.
    Smile,
    /// A scowling face.
    Scowl,
    /// A heart.
    Heart,
    /// A bolt of lightning.
    Bolt,
}
