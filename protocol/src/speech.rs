//! What characters say, and what players may choose.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Name, Time};

/// A line, as it begins to be spoken.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Speech {
    /// The speaker.
    pub who: Name,
    /// What audiences call the speaker.
    pub called: String,
    /// The words, in the audience's language.
    pub text: String,
    /// The milliseconds that it takes to read or hear.
    pub lasts: Time,
    /// The line's `id`, if the play gives it one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Name>,
    /// A recording of it, on the host's machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voice: Option<PathBuf>,
}

/// All that a player may choose from now on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Offer {
    /// The player.
    pub who: Name,
    /// The text of each choice, in the audience's language. There may be none.
    pub choices: Vec<String>,
}
