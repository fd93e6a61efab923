//! What a character keeps of its speech and its conversations. Most of a crowd have none of it.

use std::collections::{BTreeMap, VecDeque};

use pathema_grammar::play::Index;
use pathema_protocol::Time;

use super::HeldEvent;
use crate::state::Value;

/// One character's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Speaker {
    /// Its last line, in the play's own language.
    pub said: Option<String>,
    /// When the last line that the outside had it say is over.
    pub quiet_at: Time,
    /// By a fingerprint of their words, the lines of which it has said some.
    pub decks: BTreeMap<u64, Deck>,
    /// By fingerprint, when a conversation or an option is open to it again.
    pub ready: BTreeMap<u64, Time>,
    /// What it may choose.
    pub offers: Vec<Offered>,
    /// Whether those are to be sent even if they do not change.
    pub is_stale: bool,
    /// What others have asked of its goals while those were busy, oldest first.
    pub requests: Vec<Request>,
    /// The numbers of the conversations that it is to take part in. The first has its attention.
    pub talks: VecDeque<u64>,
    /// What that one keeps from its goals.
    pub hold: Option<Hold>,
}

/// How far a line's strings have been dealt.
#[derive(Clone, Debug, Default)]
pub(crate) struct Deck {
    /// The positions of those that are yet to be said in this round.
    pub left: Vec<u32>,
    /// That of the last.
    pub last: u32,
    /// How many have been said in all.
    pub dealt: u64,
}

/// One of a player's choices.
#[derive(Clone, Debug)]
pub(crate) struct Offered {
    /// In the audience's language.
    pub text: String,
    /// The action. In a conversation, the position of the option.
    pub what: Index,
    /// The action's arguments. In a conversation, its variables.
    pub values: Vec<Value>,
}

/// An event that is to start a goal again.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// The goal's position.
    pub goal: u32,
    pub event: HeldEvent,
}

/// A conversation's claim on one who is in it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hold {
    /// Goals of this priority or less give way.
    pub priority: f64,
    /// The resources that they lose. With none, they stand still.
    pub uses: u64,
}

impl Speaker {
    /// What outlasts an edit of the play, or its beginning again.
    pub fn memories(&self) -> Self {
        let Self { said, decks, ready, .. } = self.clone();
        Self { said, decks, ready, is_stale: !self.offers.is_empty(), ..Self::default() }
    }

    /// Every list of values that it holds.
    pub fn values(&self) -> impl Iterator<Item = &[Value]> {
        let requests = self.requests.iter().map(|it| &it.event.arguments[..]);
        self.offers.iter().map(|it| &it.values[..]).chain(requests)
    }
}
