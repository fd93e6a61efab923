//! From the stage to the mind.

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize};

use crate::ground::Ground;
use crate::{Name, Time};

/// What has happened since the last report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Report {
    /// The time now.
    pub time: Time,
    /// From the body, in order.
    #[serde(deserialize_with = "crate::tagged::list")]
    pub news: Vec<News>,
    /// From the outside, in order.
    pub inputs: Vec<Input>,
    /// Where the audience is. It reaches the body with the next script.
    #[cfg_attr(feature = "wire", schemars(with = "Option<[f32; 3]>"))]
    pub viewpoint: Option<Vec3>,
}

impl<'de> crate::tagged::Tagged<'de> for News {
    fn read_rest<D: Deserializer<'de>>(tag: &str, rest: D) -> Result<Result<Self, D::Error>, D> {
        #[derive(Deserialize)]
        struct Done {
            id: u64,
        }
        let done = |Done { id }| Self::Done { id };
        if tag == "done" { Ok(Done::deserialize(rest).map(done)) } else { Err(rest) }
    }
}

/// Something that the body has to tell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum News {
    /// A directive has been carried out.
    Done {
        /// The directive.
        id: u64,
    },
    /// A directive could not be carried out.
    Failed {
        /// The directive.
        id: u64,
        /// Why not.
        #[serde(default)]
        reason: String,
    },
    /// An actor has crossed into an area.
    Crossed {
        /// The actor.
        who: Name,
        /// The area.
        area: Name,
    },
    /// An entity is somewhere new.
    Moved {
        /// The entity.
        who: Name,
        /// Its centre.
        #[cfg_attr(feature = "wire", schemars(with = "[f32; 3]"))]
        at: Vec3,
    },
    /// What a character with a cone of vision sees has changed. After the first such news, of anyone,
    /// each such character sees only what it is told. Until then it sees its area.
    Saw {
        /// The character. Without one, this says only that sight is supplied.
        #[serde(default)]
        who: Name,
        /// Those that have come into sight.
        #[serde(default)]
        gained: Vec<Name>,
        /// Those that have gone out of it.
        #[serde(default)]
        lost: Vec<Name>,
    },
    /// Where walkers can go has been worked out, or has changed.
    Surveyed {
        /// The site. Without one, it is the programme's set.
        #[serde(default)]
        site: Option<Name>,
        /// Its floors and barriers.
        ground: Ground,
    },
}

/// Something that the outside does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Input {
    /// Fires a sensor.
    Press {
        /// The sensor.
        sensor: Name,
    },
    /// Says that someone has just done an action.
    Make {
        /// The actor.
        who: Name,
        /// The action.
        verb: Name,
        /// Its objects.
        #[serde(default)]
        objects: Vec<Datum>,
    },
    /// Takes one of a player's choices.
    Choose {
        /// The player.
        who: Name,
        /// The choice's text.
        text: String,
    },
    /// Sets the audience's language.
    Locale {
        /// One of the programme's.
        locale: Name,
    },
    /// Moves an entity.
    Put {
        /// The entity.
        who: Name,
        /// An area, or the entity that is to carry it.
        into: Name,
    },
    /// Changes an attribute or a need.
    Set {
        /// Whose it is.
        who: Name,
        /// Its name.
        attribute: Name,
        /// Its new value.
        value: Datum,
    },
    /// Brings on an entity, under a name of the sender's own.
    Spawn {
        /// Its name, which nothing else may have.
        who: Name,
        /// A cast, or a kind that the play spawns.
        kind: Name,
        /// An area, or the entity that is to carry it.
        into: Name,
        /// Its centre.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "wire", schemars(with = "Option<[f32; 3]>"))]
        at: Option<Vec3>,
    },
    /// Takes an entity away, or an area that was added, with all that is in it.
    Remove {
        /// The entity.
        who: Name,
    },
    /// Says where a visitor is. It comes on if it is new, and goes if this is not said again within five seconds.
    Track {
        /// Its name.
        who: Name,
        /// Its x and its z. Without them, it has gone.
        #[serde(default)]
        at: Option<[f32; 2]>,
    },
    /// Limits how many characters think at one report. The rest do at the next.
    Budget {
        /// How many, or 0 for all.
        cycles: u32,
        /// The entity that those who go first are nearest to.
        #[serde(default)]
        near: Option<Name>,
    },
    /// Has characters that are far from an entity think less often.
    Throttle {
        /// The entity.
        near: Name,
        /// How far, in metres. Being in another area counts as 50 more.
        beyond: f32,
        /// The least time between two of their cycles, or 0 for no limit.
        every: Time,
    },
    /// Says all that is being looked at from now on.
    Watch {
        /// Characters, areas and houses.
        names: Vec<Name>,
    },
    /// Moves a camera that circles over floors. The stage keeps it, so it never reaches the mind.
    Steer {
        /// Radians round the middle of the picture, and radians up.
        #[serde(default)]
        turn: [f32; 2],
        /// To the right and ahead, as shares of the camera's distance.
        #[serde(default)]
        pan: [f32; 2],
        /// How many times the camera's distance is halved.
        #[serde(default)]
        zoom: f32,
    },
    /// Has the camera follow someone, or no one. The stage turns it into a `watch`.
    Follow {
        /// The character.
        who: Option<Name>,
    },
    /// Sets how fast the story goes in a live run. The host's clock obeys it.
    Pace {
        /// Story seconds to a second: 1, 60 or 3600 from the stage's keys.
        speed: u32,
    },
}

/// A value of the play language, outside the mind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Datum {
    /// `none`.
    None,
    /// `true` or `false`.
    Truth(bool),
    /// A number.
    Number(f64),
    /// A text, or an `among` symbol.
    Text(String),
    /// An entity or an area.
    Entity {
        /// Its name.
        name: Name,
    },
}
