//! What the supervisor and the show tell each other. They are always of one build, so none of it
//! has a version.
//!
//! The show reads its `Instructions` from its standard input, and ends when that closes. On its standard
//! output it writes `Heartbeat`s, among the lines of its trace.

use std::ops::RangeInclusive;

use pathema_host::Supervision;
use pathema_protocol::Time;
use serde::{Deserialize, Serialize};

/// Begins a beat, even in the middle of a line of the trace. JSON never holds it.
pub(super) const MARK: char = '\u{1e}';

/// What a show is told as it starts.
#[derive(Serialize, Deserialize)]
pub(crate) struct Instructions {
    pub task: Task,
    /// How much story time to play.
    pub length: Option<Time>,
    /// The control room's port, if the system was to choose one.
    pub port: Option<u16>,
    #[serde(flatten)]
    pub supervision: Supervision,
}

/// What a show is started for. States are known by their numbers.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    /// To carry on from the newest state.
    Resume,
    /// The same, once those that have been found to crash it are set aside.
    Retreat(RangeInclusive<u64>),
    /// To play again from the beginning, after a curtain.
    Restart,
    /// To see whether it crashes, with no screen, no devices and no saves: from a state, or else
    /// from the beginning of that state's play.
    Trial { state: u64, is_afresh: bool },
}

/// How a show is, ten times a second.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Heartbeat {
    pub phase: Phase,
    /// Counts that grow while the mind, the body, the stage and the drawing go on.
    pub pulses: [u64; 4],
    /// The state that it carries on from. It is told before it is opened, so that a crash can be
    /// laid to it.
    pub state: Option<u64>,
    /// The time of that state's last tick, once it is sure to go on from there. What the trace has
    /// after that never happened.
    pub resumes_at: Option<Time>,
    /// The story time at which it began.
    pub from: Time,
    /// The story time now.
    pub time: Time,
    /// Whether it has written a state.
    pub has_saved: bool,
    /// Whether the latest save failed.
    pub cannot_save: bool,
    /// Whether it is outside the opening hours.
    pub is_closed: bool,
    /// In the last beat, why it has ended.
    pub ending: Option<Ending>,
}

/// How far a show has got.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Phase {
    /// Reading its state, and opening its modules and its screen.
    #[default]
    Starting,
    /// Every thread has been seen to work.
    On,
    /// The ring has been told to stop.
    Closing,
    /// The ring has stopped, and the last state is on its way to the disk.
    Saving,
}

/// Why a show has ended. Each text is a clause, as in "the mind has hung".
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Ending {
    /// It has played for as long as it was asked to, or the technician has closed it.
    Finished,
    /// The play is over.
    Curtain,
    /// Someone asked it to end, or made it.
    Ended(String),
    /// It crashed, hung or could not go on.
    Failed(String),
    /// The play, the venue file, the state or an option is wrong. This is the whole report.
    Refused(String),
}
