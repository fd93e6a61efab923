//! The messages as they pass between processes: each is one JSON object with a `type`.

use serde::{Deserialize, Serialize};

use crate::frame::Frame;
use crate::programme::Programme;
use crate::report::{Datum, Input, News, Report};
use crate::scene::Scene;
use crate::script::Script;
use crate::{Name, Time};

/// The greatest whole number that every JSON reader keeps exactly.
pub const GREATEST_WHOLE: u64 = (1 << 53) - 1;

/// A message between the host and a module, in version 1 of Pathema's protocol.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[cfg_attr(feature = "wire", schemars(title = "Pathema's protocol"))]
pub enum Wire {
    /// To every module, first. It is answered with `ready`.
    Programme(Box<Programme>),
    /// To a mind, which answers with a script of the same time. From a stage, its inputs.
    Report(Report),
    /// From a mind; and to a body, which answers with a frame of the same time.
    Script(Script),
    /// From a body.
    Frame(Frame),
    /// To a stage. It needs no answer.
    Scene(Scene),
    /// About the conversation, not the show.
    #[serde(untagged)]
    Control(Control),
    /// From a stage, or from a game to a mind.
    #[serde(untagged)]
    Input(Input),
    /// From a game to a mind.
    #[serde(untagged)]
    News(News),
}

/// A message about the conversation, not the show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Control {
    /// A module has taken the programme, or has restored a state.
    Ready {
        /// The version of the protocol that it speaks.
        version: u32,
        /// Whether it answers `snapshot` and `restore`.
        #[serde(default)]
        snapshots: bool,
    },
    /// Asks a module for its `state`.
    Snapshot,
    /// Answers `snapshot`.
    State {
        /// A text that only the module reads. It is empty if the module cannot give one now.
        state: String,
    },
    /// Returns a module to a state. It is answered with `ready`.
    Restore {
        /// What `state` gave.
        state: String,
    },
    /// Asks a mind for the `value` of a feature, an attribute or a need.
    Read {
        /// Whose it is.
        who: Name,
        /// Its name.
        name: Name,
    },
    /// Answers `read`.
    Value {
        /// Whose it is.
        who: Name,
        /// Its name.
        name: Name,
        /// Its value, as of the last report.
        value: Datum,
    },
    /// Asks a mind for an `inspection`.
    Inspect {
        /// The character.
        who: Name,
    },
    /// Answers `inspect`.
    Inspection {
        /// Its emotions, mood, values, goals, opinions, facts and episodes, as in the library.
        mind: serde_json::Value,
    },
    /// Has a mind keep the causes of what these characters feel and do, and no others'. It has no answer.
    Explain {
        /// The characters.
        names: Vec<Name>,
    },
    /// Asks a mind for the `reasons` why a character is doing what it is.
    Why {
        /// The character.
        who: Name,
        /// An action that it is not doing, to ask why not.
        #[serde(default)]
        not: Option<Name>,
    },
    /// Answers `why`.
    Reasons {
        /// Each has a `text`, a `place`, and the reasons `because` of which it is so.
        reasons: serde_json::Value,
        /// The same, for a person to read.
        text: String,
    },
    /// Has a mind go on with another play. It is answered with `reloaded`.
    Reload {
        /// The texts of its files, by path. It starts from `main.play`.
        files: std::collections::BTreeMap<String, String>,
    },
    /// Answers `reload`.
    Reloaded {
        /// What the new play has no place for.
        dropped: Vec<String>,
    },
    /// Adds an area to a mind that a game drives. It has no answer.
    AddArea {
        /// Its name, which nothing else may have.
        name: Name,
        /// An area of the play's, whose traits it has.
        like: Name,
        /// Its centre.
        #[serde(default)]
        at: [f32; 3],
    },
    /// Adds a two-way path to such a mind, or removes one. It has no answer.
    SetPath {
        /// The area at one end.
        from: Name,
        /// That at the other.
        to: Name,
        /// Whether there is to be a path.
        open: bool,
    },
    /// Something has gone wrong.
    Fault {
        /// What, for a person to read.
        #[serde(default)]
        message: String,
    },
    /// A piece of a long message.
    Part {
        /// Joined to those before it, it gives the message's JSON.
        text: String,
        /// Whether the message is now whole.
        #[serde(default)]
        last: bool,
    },
    /// The run is over.
    End,
}

impl Wire {
    /// The JSON Schema of every message.
    #[cfg(feature = "wire")]
    pub fn schema() -> serde_json::Value {
        schemars::schema_for!(Self).to_value()
    }

    /// Its JSON, on one line.
    pub fn text(&self) -> String {
        // Every key is a text, so only a path that is not Unicode can fail.
        serde_json::to_string(self).unwrap_or_else(|why| Self::fault(why).text())
    }

    /// A `fault`.
    pub fn fault(message: impl ToString) -> Self {
        Self::Control(Control::Fault { message: message.to_string() })
    }

    /// The fault of a module that has been sent this, and takes nothing of its type.
    pub fn misdirected(&self) -> crate::Fault {
        crate::Fault::new(format!("a `{}` is not for this module", self.kind()))
    }

    /// The time of one of the ring's messages.
    pub fn time_mut(&mut self) -> Option<&mut Time> {
        match self {
            Self::Report(Report { time, .. })
            | Self::Script(Script { time, .. })
            | Self::Frame(Frame { time, .. })
            | Self::Scene(Scene { time, .. }) => Some(time),
            _ => None,
        }
    }

    /// Its `type`.
    pub fn kind(&self) -> String {
        let message = serde_json::to_value(self).unwrap_or_default();
        message["type"].as_str().unwrap_or_default().to_owned()
    }
}

macro_rules! carries {
    ($($message:ident),*) => {$(
        impl From<$message> for Wire {
            fn from(message: $message) -> Self {
                Self::$message(message)
            }
        }

        impl TryFrom<Wire> for $message {
            type Error = Wire;

            fn try_from(wire: Wire) -> Result<Self, Wire> {
                if let Wire::$message(message) = wire { Ok(message) } else { Err(wire) }
            }
        }
    )*};
}

carries!(Report, Script, Frame, Scene);
