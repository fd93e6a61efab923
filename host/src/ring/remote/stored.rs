//! What a state holds of a mind or a body that is outside the host.

use std::collections::BTreeMap;

use pathema_protocol::{
    Change, Directive, Entrance, Frame, Input, Name, News, Pose, Programme, Report, Script, Site,
    Time,
};
use serde::{Deserialize, Serialize};

use super::ledger::Entry;
use super::mind::Memory;
use crate::ring::Ledger;

/// A body's part.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredBody {
    pub ledger: Ledger,
    pub held: Option<Script>,
    pub heard: Option<Frame>,
    /// The body's own snapshot, and the programme that it had opened with. One that gives none is
    /// told how things stand, and begins its actions again.
    pub own: Option<(String, Programme)>,
}

/// A mind's part.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredMind {
    pub ledger: Ledger,
    /// What it had yet to answer.
    pub held: Report,
    /// What it had answered, and the body had yet to be sent.
    pub heard: Script,
    pub is_adrift: bool,
    pub watched: Option<Input>,
    pub memory: Option<Memory>,
    pub is_telling: bool,
}

pathema_protocol::stored! {
    struct Ledger {
        "first" => first: Programme, "now" => now: Time,
        "present" => present: BTreeMap<Name, Entry>, "entrances" => entrances: u64,
        "sites" => sites: BTreeMap<Name, Site>, "surveys" => surveys: BTreeMap<Name, News>,
        "running" => running: BTreeMap<u64, Box<Directive>>,
        #[serde(skip)] areas: std::sync::OnceLock<std::collections::HashSet<Name>>,
    }
    struct Entry {
        "order" => order: u64, "entrance" => entrance: Entrance, "heading" => heading: Option<f32>,
        "holder" => holder: Option<Name>, "feelings" => feelings: Option<Change>,
        #[serde(default)] "offer" => offer: Option<Change>,
        #[serde(skip)] pose: Option<Pose>, "sights" => sights: BTreeMap<Name, bool>,
    }
    struct Memory {
        "programme" => programme: Programme, "state" => state: Option<String>,
        "reports" => reports: Vec<Report>,
    }
}
