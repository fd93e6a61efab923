//! A run as it went, from which the same story can be had again.
//!
//! Its lines are the heading, the opening, the state that it carried on from if it did, and then
//! entries. A tick has an entry only if it is not plain, so a quiet hour takes 55 KB.

mod checksum;
pub(crate) mod reader;
pub(crate) mod recorder;

use std::sync::Arc;

use pathema_protocol::{Change, Frame, Input, Line, Script, Time, fingerprint};
use serde::{Deserialize, Serialize};

use super::RunInfo;
use super::heading::Format;
use crate::play::PlayFiles;

/// The lines of version 1 have no checksums.
pub(super) const FORMAT: Format = Format { name: "recording", version: 2 };

/// How the run began.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Opening {
    Fresh {
        #[serde(rename = "bill")]
        info: RunInfo,
        play: Arc<PlayFiles>,
    },
    /// From the state that follows.
    Resumed {
        /// What the mind told as it took up an edited play, which that state already shows.
        trace: Vec<Line>,
    },
}

/// Something that happened, after the entry before it and any number of plain ticks.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Tick(Box<TickEntry>),
    /// The mind took up another play.
    Edit {
        play: Arc<PlayFiles>,
        restages: bool,
    },
    /// The run ended as it should.
    End,
}

/// A [`Tick`](crate::tick::Tick), less all that is plain.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TickEntry {
    time: Time,
    /// The time since the tick before, if that has changed. It holds for those that follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    gap: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scripts: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    inputs: Vec<Input>,
    /// The first module that had no step in this tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    behind: Option<Laggard>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<Frame>,
    #[serde(skip_serializing_if = "Option::is_none")]
    script: Option<Script>,
    /// Of the story up to here, if the mind had a step.
    #[serde(skip_serializing_if = "Option::is_none")]
    digest: Option<Digest>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Laggard {
    Stage,
    Mind,
}

/// A fingerprint of all the directives so far, by which a replay knows that it is true.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Digest(u32);

impl Digest {
    pub fn add(&mut self, script: &Script) {
        for change in &script.changes {
            if let Change::Direct(directive) = change {
                let before = self.0.to_le_bytes().into_iter().chain(script.time.to_le_bytes());
                self.0 = (fingerprint(before.chain(directive.text.bytes())) >> 32) as u32;
            }
        }
    }
}
