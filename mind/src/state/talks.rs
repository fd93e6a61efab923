//! The conversations that are going on, or waiting to. Each is a *talk*.

use std::collections::{BTreeMap, BTreeSet};

use pathema_grammar::play::Index;
use pathema_protocol::Time;

use super::{Hold, Id, Value};

/// All of them.
#[derive(Debug, Default)]
pub(crate) struct Talks {
    /// By number, which is the order in which they were asked for.
    pub all: BTreeMap<u64, Talk>,
    /// How many there have been.
    pub count: u64,
    /// Those that are to be looked at after the next cycle, whoever takes it.
    pub stirred: BTreeSet<u64>,
}

/// One playing of a conversation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Talk {
    pub conversation: Index,
    /// Who fills each role.
    pub cast: Vec<Id>,
    /// Those who still take part, each with its area unless it may be on its way somewhere.
    pub members: Vec<(Id, Option<Index>)>,
    pub hold: Hold,
    pub patience: Time,
    pub cooldown: Time,
    /// Its place in the conversation, and then in each part that has been gone into.
    pub frames: Vec<Frame>,
    pub phase: Phase,
    /// When the phase's time is up.
    pub deadline: Option<Time>,
    /// The directives that it waits for.
    pub pending: Vec<u64>,
    /// Whether one of those has failed.
    pub has_failed: bool,
    /// The last to take a turn, and the one before who was another.
    pub speakers: [Option<Id>; 2],
    /// Whether the trace has been told that it is waiting.
    pub has_waited: bool,
    pub is_abandoned: bool,
    /// How often it has waited since its last turn, for its members to notice an effect.
    pub glances: u8,
}

/// A place in one conversation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub conversation: Index,
    pub beat: usize,
    /// Those of its variables.
    pub values: Vec<Value>,
    /// Whether it is in a `resuming` block.
    pub is_resuming: bool,
    /// The fingerprint and the first beat of the last option that was taken in it.
    pub taken: Option<(u64, usize)>,
}

/// What a talk waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Phase {
    /// All to be free, so that it can begin.
    #[default]
    Waiting,
    /// The others to come up to the second role.
    Gathering,
    /// That one to turn to them.
    Facing,
    /// Nothing: its beat can begin.
    Ready,
    /// A turn to end, after which it goes to this beat.
    Turn(usize),
    /// This player to choose.
    Choice(Id),
    /// The end of a `wait`.
    Pause,
    /// All to be free again.
    Interrupted,
}

impl Talks {
    /// Every value that they hold.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.all.values().flat_map(|it| &it.frames).flat_map(|it| &it.values).copied()
    }
}

impl Talk {
    /// Whether it has begun, and no one has been called away.
    pub fn is_under_way(&self) -> bool {
        !matches!(self.phase, Phase::Waiting | Phase::Interrupted)
    }

    pub fn has_member(&self, id: Id) -> bool {
        self.members.iter().any(|it| it.0 == id)
    }

    /// Goes to a beat of the innermost part.
    pub fn go_to(&mut self, beat: usize) {
        self.frames.last_mut().into_iter().for_each(|frame| frame.beat = beat);
        (self.phase, self.deadline) = (Phase::Ready, None);
    }
}
