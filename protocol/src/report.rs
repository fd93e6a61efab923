//! From the stage to the mind.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Message, Name, Time};

/// What has happened since the last report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The time now.
    pub time: Time,
    /// From the body, in order.
    pub news: Vec<News>,
    /// From the outside, in order.
    pub inputs: Vec<Input>,
    /// Where the audience is. It reaches the body with the next script.
    pub viewpoint: Option<Vec3>,
}

impl Message for Report {
    fn merge(&mut self, later: Self) {
        self.time = later.time;
        self.news.extend(later.news);
        self.inputs.extend(later.inputs);
        self.viewpoint = later.viewpoint.or(self.viewpoint);
    }
}

/// Something that the body has to tell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        at: Vec3,
    },
}

/// Something that the outside does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        objects: Vec<Datum>,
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
}

/// A value of the play language, outside the mind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
