//! The story, a line at a time.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Name;

/// One line of a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Line {
    /// Story seconds, as the mind saw it.
    pub time: f64,
    /// What happened.
    #[serde(flatten)]
    pub what: Happened,
}

/// What a line of the trace tells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Happened {
    /// A directive was issued.
    Directive {
        /// The actor.
        who: Name,
        /// The action.
        verb: Name,
        /// The directive.
        text: String,
    },
    /// A character began to speak.
    Line {
        /// The speaker.
        who: Name,
        /// The words, in the audience's language.
        text: String,
        /// The line's `id`, if the play gives it one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        id: Option<Name>,
    },
    /// An action that has a caption began.
    Caption {
        /// The actor.
        who: Name,
        /// The words, in the audience's language.
        text: String,
    },
    /// A conversation began, ended or was held up.
    Conversation {
        /// The one in its first role.
        who: Name,
        /// The conversation.
        conversation: Name,
        /// Those in its other roles.
        with: Vec<Name>,
        /// What became of it.
        change: ConversationChange,
    },
    /// A directive ended.
    Outcome {
        /// The actor.
        who: Name,
        /// The action.
        verb: Name,
        /// How it ended.
        result: Outcome,
        /// Why, if it failed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    /// An emotion was newly felt.
    Emotion {
        /// Who felt it.
        who: Name,
        /// Its type.
        emotion: Name,
        /// Its potential, less the character's threshold.
        intensity: f64,
        /// Its direction.
        toward: Option<Name>,
    },
    /// A goal started or ended.
    Goal {
        /// Whose it is.
        who: Name,
        /// The goal.
        goal: Name,
        /// What became of it.
        change: GoalChange,
    },
    /// A sensor fired.
    Sensor {
        /// The sensor.
        sensor: Name,
    },
    /// A character came back into view, and to life.
    Woke {
        /// The character.
        who: Name,
        /// Its needs, as they have come to be.
        needs: BTreeMap<Name, f64>,
    },
    /// A character went out of view, and takes no more cycles.
    Dozed {
        /// The character.
        who: Name,
        /// Its needs, as it was last seen.
        needs: BTreeMap<Name, f64>,
    },
}

/// What became of a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ConversationChange {
    /// It cannot begin yet, since someone in it is busy.
    Waiting,
    /// It began.
    Started,
    /// A more urgent goal took someone away.
    Interrupted,
    /// It went on after that.
    Resumed,
    /// It came to its end.
    Ended,
    /// Someone left, or did not come in time.
    Abandoned,
}

/// How a directive ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It was carried out.
    Done,
    /// It could not be.
    Failed,
    /// The mind withdrew it.
    Cancelled,
}

/// What became of a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum GoalChange {
    /// It became active.
    Started,
    /// It ended well.
    Succeeded,
    /// It ended badly.
    Failed,
    /// It ended with no emotion and no event.
    Stopped,
}
