//! All that a run's story depends on besides its play and its seed: its ticks, and its edits.

use pathema_protocol::{Frame, Input, Script, Time};

use crate::play::PlayWithFiles;

/// One tick, as it went. It goes round the ring with the tick's messages, and each module adds to it.
#[derive(Clone)]
pub(crate) struct Tick {
    pub time: Time,
    /// How many scripts the body took. It is one, unless the mind was late or is catching up.
    pub scripts: usize,
    /// What the outside did.
    pub inputs: Vec<Input>,
    /// Whether the stage missed the frame, and had it merged into a later one.
    pub stage_is_behind: bool,
    /// Whether the mind missed the report, likewise.
    pub mind_is_behind: bool,
    /// What a body outside the host did, if the run is recorded.
    pub frame: Option<Frame>,
    /// In a replay, what a mind outside the host decided.
    pub script: Option<Script>,
}

/// Another version of the play, for a ring that is running.
pub(crate) struct Edit {
    pub play: PlayWithFiles,
    /// Whether it differs for the body and the stage, which must then open again.
    pub restages: bool,
    /// How it begins again, if it does. Only an exhibit's does, and that is never recorded.
    pub restart: Option<Restart>,
}

/// A new beginning of a play that has ended.
#[derive(Clone, Copy)]
pub(crate) struct Restart {
    /// The story time at which it first opened.
    pub start: Time,
    /// Whether its characters keep what they have learnt.
    pub remembers: bool,
}

/// Why the mind has written a script.
pub(crate) enum Trigger<'a> {
    /// The report of these ticks.
    Ticks(&'a [Tick]),
    Edit(&'a Edit),
}

/// How far the body has got.
#[derive(Clone, Copy)]
pub struct TickTimes {
    /// The time of the next tick.
    pub time: Time,
    /// The times of the last two, oldest first. The mind's answer to that one is due in the next.
    pub played: [Option<Time>; 2],
    /// The time of the last script that it has taken.
    pub heard: Option<Time>,
}

impl Tick {
    /// One in which nothing came from the outside, and everyone kept up.
    pub fn plain(time: Time) -> Self {
        Self {
            time,
            scripts: 1,
            inputs: Vec::new(),
            stage_is_behind: false,
            mind_is_behind: false,
            frame: None,
            script: None,
        }
    }
}

impl TickTimes {
    /// The time of the last tick, or else of the first.
    pub fn last(&self) -> Time {
        self.played[1].unwrap_or(self.time)
    }
}

impl From<Time> for TickTimes {
    fn from(time: Time) -> Self {
        Self { time, played: [None; 2], heard: None }
    }
}
