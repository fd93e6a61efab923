//! The stored form of a character.

use pathema_grammar::play::{Emotions, Index};
use pathema_protocol::{Dice, Time};
use smallvec::SmallVec;

use crate::state::character::models::Bits;
use crate::state::character::{Facts, Indexes, Models, Vision};
use crate::state::{
    Backlog, Character, Claim, Detail, Event, Feelings, Felt, GoalState, HeldEvent, Holder, Id,
    Matched, Model, Note, Progress, Rows, Running, Shown, Sort, Steadiness, Value,
};

pathema_protocol::stored! {
    struct Character {
        "running" => running: SmallVec<[Running; 3]>, "issued" => issued: u32,
        "values" => values: Box<[Value]>, "changed_in_public" => changed_in_public: bool,
        "models" => models: Models, "vision" => vision: Option<Box<Vision>>,
        "feelings" => feelings: Feelings, "facts" => facts: Facts, "fired" => fired: Box<[Rows]>,
        "goals" => goals: Box<[GoalState]>, "kept" => kept: Box<[Value]>,
        "goal_events" => goal_events: Vec<u32>, "heard" => heard: Vec<HeldEvent>,
        "claims" => claims: Vec<Claim>, "dice" => dice: Option<Box<Dice>>, "cycles" => cycles: u64,
        "last_cycle" => last_cycle: Time, "perceived" => perceived: u64,
        "screened" => screened: (u64, Index), "removals" => removals: u64,
        #[serde(default)] "backlog" => backlog: Option<Box<Backlog>>,
        #[serde(default)] "speaker" => speaker: Option<Box<crate::state::Speaker>>,
        #[serde(default)] "recollection" => recollection: Option<Box<crate::state::Recollection>>,
        #[serde(skip)] steadiness: Steadiness,
        #[serde(skip)] company: Option<std::sync::Arc<crate::state::Company>>,
    }
    struct Backlog {
        "deeds" => deeds: Vec<Event>, "events" => events: Vec<u64>, "is_stale" => is_stale: bool,
    }
    struct HeldEvent {
        "topic" => topic: u32, "cycle" => cycle: u64, "subject" => subject: Value,
        "kinds" => kinds: u64, "objects" => objects: usize,
        "arguments" => arguments: SmallVec<[Value; 2]>,
    }
    struct Vision {
        "seen" => seen: Vec<Id>, "witnessed" => witnessed: Vec<u64>,
        #[serde(default)] "fresh" => fresh: Vec<Id>,
        #[serde(default)] "glimpsed" => glimpsed: Vec<Id>,
    }
    struct GoalState {
        "active" => active: bool, "spent" => spent: bool, "was_likely" => was_likely: bool,
        "was_unlikely" => was_unlikely: bool, "activator" => activator: Option<u32>,
        "since" => since: Time, "ended_in" => ended_in: u64, "ready" => ready: Time,
        "likelihood" => likelihood: f64, "shift" => shift: f64, "prospect" => prospect: f64,
        "priority" => priority: f64, "period" => period: Value,
        "plan" => plan: Option<Box<Progress>>,
        #[serde(skip)] has_restarted: bool,
    }
    struct Progress {
        "step" => step: usize, "is_waiting" => is_waiting: bool, "has_issued" => has_issued: bool,
        "has_failed" => has_failed: bool, "is_holding" => is_holding: bool,
        "deadline" => deadline: Option<Time>, "began" => began: [u64; 2],
        "turns" => turns: Vec<u64>,
        #[serde(default)] "pursuit" => pursuit: Option<Box<crate::state::Pursuit>>,
    }
    struct Running {
        "id" => id: u64, "cycle" => cycle: u64, #[serde(default)] "ends" => ends: Time,
        "action" => action: Index, "began_in" => began_in: Index, "goal" => goal: Option<u32>,
        "thwarted" => thwarted: bool, "goes_to" => goes_to: Value,
        "arguments" => arguments: SmallVec<[Value; 2]>,
    }
    struct Claim { "seat" => seat: Id, "holder" => holder: Holder, }
    enum Holder { "Goal" => Goal(u32), "Directive" => Directive(u64), }
    struct Facts {
        "relations" => relations: Vec<(Index, Rows)>, "count" => count: usize,
        "serial" => serial: u64, "stirred" => stirred: u64, "reasoned" => reasoned: bool,
        #[serde(skip)] matched: Option<Box<Matched>>,
    }
    struct Rows {
        "cells" => cells: Vec<Value>, "width" => width: u32, "count" => count: u32,
        "live" => live: u32, #[serde(skip)] indexes: Indexes,
    }
    struct Feelings {
        "felt" => felt: Vec<Felt>, "types" => types: Emotions, "time" => time: Time,
        "mood" => mood: [f64; 2], "temperament" => temperament: ([f64; 2], f64),
        "usual_thresholds" => usual_thresholds: [f64; 2], "usual_half_life" => usual_half_life: f64,
    }
    struct Felt { "key" => key: u64, "intensity" => intensity: f64, }
    struct Models {
        "list" => list: Vec<Model>, "details" => details: Vec<Detail>, "oldest" => oldest: Time,
        #[serde(skip)] cold: Bits, #[serde(skip)] cold_kinds: u64,
    }
    struct Model {
        "id" => id: Id, "time" => time: Time, "opinion" => opinion: Value,
        "recency" => recency: u32, "attitude" => attitude: u16, "known" => known: bool,
        "ties" => ties: u8,
    }
    struct Detail {
        "area" => area: Value, "impact" => impact: f64, "shown" => shown: Shown,
        "notes" => notes: Vec<Note>,
    }
    struct Note {
        "name" => name: Index, "sort" => sort: Sort, "value" => value: Value,
        "since" => since: Time,
    }
    enum Sort {
        "Guess" => Guess, "Opinion" => Opinion, "FirmOpinion" => FirmOpinion,
        "FadingOpinion" => FadingOpinion,
    }
}
