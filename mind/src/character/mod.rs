//! What is private to one entity. Only its own thinking, and the outcomes of actions, change it.

pub(crate) mod attributes;
mod cache;
pub(crate) mod facts;
pub(crate) mod fading;
pub(crate) mod feelings;
pub(crate) mod models;
pub(crate) mod notes;
mod rows;

use pathema_grammar::play::Index;
use pathema_protocol::{Dice, Time};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) use rows::Rows;

use crate::act::Heard;
use crate::act::plan::Progress;
use crate::engine::Vision;
use crate::value::{Id, Value};
use crate::world::Event;

/// An entity's own state. For a prop or an area, all but `values` stay empty.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Character {
    /// Its directives, in the order issued.
    pub running: SmallVec<[Running; 3]>,
    /// How many directives have been issued from this slot, by it and by those before it.
    pub issued: u32,
    /// Its attributes and needs, laid out by its persona.
    pub values: Box<[Value]>,
    /// Whether a visible attribute has changed since others were shown them.
    pub changed_in_public: bool,
    /// Whom it knows, and what of them.
    pub models: models::Models,
    /// What its cone of vision shows it. Where no one supplies sight it has none, and sees its area.
    pub vision: Option<Box<Vision>>,
    /// Its emotions and its mood.
    pub feelings: feelings::Feelings,
    /// What it believes.
    pub facts: facts::Facts,
    /// For each rule, the bindings for which it has fired and still holds.
    pub fired: Box<[Rows]>,
    /// For each goal, where it stands.
    pub goals: Box<[Pursuit]>,
    /// The variables that its goals keep.
    pub kept: Box<[Value]>,
    /// The topics of its goals' events, to be perceived in its next cycle.
    pub goal_events: Vec<u32>,
    /// Events that a `wait for` may yet match.
    pub heard: Vec<Heard>,
    /// The seats that it holds.
    pub claims: Vec<Claim>,
    /// Made when first drawn from, since most of a large cast never draw.
    pub dice: Option<Box<Dice>>,
    /// How many cycles it has begun.
    pub cycles: u64,
    /// When it last finished one.
    pub last_cycle: Time,
    /// The number of the first event that no cycle of its has seen.
    pub perceived: u64,
    /// The events before this number, in this area, are known to be of no interest.
    pub screened: (u64, Index),
    /// How many removals it has taken account of.
    pub removals: u64,
    /// What it has missed by dozing, from when it dozes until its first cycle after that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backlog: Option<Box<Backlog>>,
}

/// What a character has to catch up with when it wakes.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Backlog {
    /// While it dozes, its own actions that have ended.
    pub deeds: Vec<Event>,
    /// Once it has woken, the numbers that those and its neighbours' have been given in the log.
    pub events: Vec<u64>,
    /// Whether its goals may have run their course, so that they must move on before any may act.
    pub is_stale: bool,
}

/// A directive that has not ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Running {
    /// See [`Id::directive`].
    pub id: u64,
    /// The world's cycle in which it was issued.
    pub cycle: u64,
    /// When the time that it `takes` is up. The body may end it sooner or later.
    #[serde(default)]
    pub ends: Time,
    /// Which of the play's it is.
    pub action: Index,
    /// The area in which it began.
    pub began_in: Index,
    /// Its goal's position, unless it has outlived that.
    pub goal: Option<u32>,
    /// Whether a test has doomed it to fail.
    pub thwarted: bool,
    /// `BLANK` if the action goes nowhere.
    pub goes_to: Value,
    /// The objects, and then every option.
    pub arguments: SmallVec<[Value; 2]>,
}

/// A seat that is held.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Claim {
    /// The thing or the area whose seat it is.
    pub seat: Id,
    /// What it lasts as long as.
    pub holder: Holder,
}

/// What a claim lasts as long as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Holder {
    Goal(u32),
    /// An uninterruptible directive, whose goal has ended.
    Directive(u64),
}

/// Where one goal stands.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pursuit {
    /// Whether it is being pursued.
    pub active: bool,
    /// Whether it has started since an activator last did.
    pub spent: bool,
    /// Whether its likelihood has been at least a half since it started.
    pub was_likely: bool,
    /// Whether it has been less.
    pub was_unlikely: bool,
    /// The goal under which it started.
    pub activator: Option<u32>,
    /// When it started if it is active. If not, when it last ended, or its owner was created.
    pub since: Time,
    /// The owner's cycle in which it last ended.
    pub ended_in: u64,
    /// When its cooldown is over.
    pub ready: Time,
    /// From 0 to 1, as last weighed.
    pub likelihood: f64,
    /// What other goals have added to its likelihood.
    pub shift: f64,
    /// The intensity of its hope, or the negative of that of its fear.
    pub prospect: f64,
    /// As at its last turn.
    pub priority: f64,
    /// A random `start every`, which is drawn once for each wait.
    pub period: Value,
    /// How far its plan has come, once that has begun.
    pub plan: Option<Box<Progress>>,
}

impl Character {
    /// Takes out one of its directives. They are so few that swapping beats a call to move them.
    #[inline(always)]
    pub fn take_running(&mut self, position: usize) -> Running {
        for later in position + 1..self.running.len() {
            self.running.swap(later - 1, later);
        }
        self.running.swap_remove(self.running.len() - 1)
    }

    /// Builds the indices that a snapshot leaves out.
    pub fn reindex(&mut self) {
        self.facts.reindex();
        for rows in &mut self.fired {
            rows.reindex();
        }
    }

    /// Every value that it holds.
    pub fn each_value(&self, visit: &mut impl FnMut(Value)) {
        let rows =
            self.facts.relations().map(|(_, rows)| rows).chain(&self.fired).flat_map(Rows::iter);
        let running = self.running.iter().map(|running| &running.arguments[..]);
        let heard = self.heard.iter().map(|heard| &heard.arguments[..]);
        let deeds = self.deeds().map(|event| &event.arguments[..]);
        let lists = [&self.values[..], &self.kept].into_iter().chain(rows).chain(running);
        lists
            .chain(heard)
            .chain(deeds)
            .flatten()
            .copied()
            .chain(self.models.values())
            .for_each(visit);
    }

    /// The entities and areas that it refers to other than by a value. One may come twice.
    pub fn acquaintances(&self) -> impl Iterator<Item = Id> {
        let running =
            self.running.iter().flat_map(|it| [it.goes_to, Id::declared(it.began_in).into()]);
        let subjects = self.heard.iter().map(|heard| heard.subject);
        let models = self.models.details.iter().map(|detail| detail.area);
        let values = running.chain(subjects).chain(models).filter_map(Value::entity);
        let areas = self.deeds().flat_map(|event| event.areas).flatten().map(Id::declared);
        // The serial number of whatever was not spawned is its slot.
        let felt = self.feelings.felt.iter().filter_map(|felt| felt.direction());
        let felt = felt.filter(|&serial| serial < Id::SLOTS).map(Id::declared);
        let known = self.models.iter().map(|model| model.id);
        values.chain(areas).chain(felt).chain(known).chain(self.claims.iter().map(|it| it.seat))
    }

    fn deeds(&self) -> impl Iterator<Item = &Event> {
        self.backlog.iter().flat_map(|backlog| &backlog.deeds)
    }
}
