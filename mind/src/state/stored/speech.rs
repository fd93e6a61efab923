//! The stored form of speech and conversations.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use pathema_grammar::play::Index;
use pathema_protocol::Time;

use crate::state::{
    Deck, Frame, HeldEvent, Hold, Id, Offered, Phase, Request, Speaker, Talk, Talks, Value,
};

pathema_protocol::stored! {
    struct Speaker {
        "said" => said: Option<String>, "quiet_at" => quiet_at: Time,
        "decks" => decks: BTreeMap<u64, Deck>, "ready" => ready: BTreeMap<u64, Time>,
        "offers" => offers: Vec<Offered>, "is_stale" => is_stale: bool,
        "requests" => requests: Vec<Request>, "talks" => talks: VecDeque<u64>,
        "hold" => hold: Option<Hold>,
    }
    struct Deck { "left" => left: Vec<u32>, "last" => last: u32, "dealt" => dealt: u64, }
    struct Offered { "text" => text: String, "what" => what: Index, "values" => values: Vec<Value>, }
    struct Request { "goal" => goal: u32, "event" => event: HeldEvent, }
    struct Hold { "priority" => priority: f64, "uses" => uses: u64, }
    struct Talks {
        "all" => all: BTreeMap<u64, Talk>, "count" => count: u64,
        "stirred" => stirred: BTreeSet<u64>,
    }
    struct Talk {
        "conversation" => conversation: Index, "cast" => cast: Vec<Id>,
        "members" => members: Vec<(Id, Option<Index>)>, "hold" => hold: Hold,
        "patience" => patience: Time, "cooldown" => cooldown: Time, "frames" => frames: Vec<Frame>,
        "phase" => phase: Phase, "deadline" => deadline: Option<Time>,
        "pending" => pending: Vec<u64>, "has_failed" => has_failed: bool,
        "speakers" => speakers: [Option<Id>; 2], "has_waited" => has_waited: bool,
        "is_abandoned" => is_abandoned: bool, "glances" => glances: u8,
    }
    struct Frame {
        "conversation" => conversation: Index, "beat" => beat: usize,
        "values" => values: Vec<Value>, "is_resuming" => is_resuming: bool,
        #[serde(default)] "taken" => taken: Option<(u64, usize)>,
    }
    enum Phase {
        "Waiting" => Waiting, "Gathering" => Gathering, "Facing" => Facing, "Ready" => Ready,
        "Turn" => Turn(usize), "Choice" => Choice(Id), "Pause" => Pause,
        "Interrupted" => Interrupted,
    }
}
