//! The stored forms of the host's working types, which every later release must read.

use std::sync::Arc;

use pathema_protocol::{Name, Programme, Script, Snapshot, Time};

use super::{ModuleKind, RunInfo, State};
use crate::play::PlayFiles;
use crate::tick::TickTimes;

pathema_protocol::stored! {
    struct State {
        #[serde(flatten)] info: RunInfo, "tempo" => times: TickTimes,
        "play" => play: Arc<PlayFiles>, "programme" => programme: Arc<Programme>,
        "in_flight" => in_flight: Vec<Script>, #[serde(skip)] mind: Snapshot,
        #[serde(skip)] body: Option<Snapshot>, #[serde(skip)] stage: Option<Snapshot>,
    }
    struct RunInfo {
        "seed" => seed: u64, "start" => start: Time, "size" => size: (u32, u32),
        "mind" => mind: ModuleKind, "body" => body: ModuleKind,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        "locale" => locale: Option<Name>,
    }
    enum ModuleKind { "built-in" => BuiltIn, "stand-in" => StandIn, "outside" => Outside, }
    struct TickTimes {
        "time" => time: Time, "played" => played: [Option<Time>; 2], "heard" => heard: Option<Time>,
    }
}
