//! What a game can read of a mind, in types that can grow.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::insight;
use crate::order::Value;

/// A character's mind at one time. Each list of facts, and those about whom it has opinions, stop at 200.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// Its area.
    pub area: String,
    /// How good its mood is, from -1 to 1.
    pub valence: f64,
    /// How lively its mood is, from -1 to 1.
    pub activity: f64,
    /// What it feels, strongest first, and then the hope and fear of its goals.
    pub emotions: Vec<Emotion>,
    /// Its needs, attributes and features.
    pub values: BTreeMap<String, Value>,
    /// Its goals, in written order.
    pub goals: Vec<Goal>,
    /// By whom each is about, its opinions and their `impact`.
    pub opinions: BTreeMap<String, BTreeMap<String, Value>>,
    /// What it believes, as in `thief(Rui) from Eva (60%)`.
    pub facts: Vec<String>,
    /// What it has been told, and does not believe.
    pub doubts: Vec<String>,
    /// What it remembers.
    pub episodes: Vec<String>,
    /// What it may choose, if it is a player.
    pub choices: Vec<String>,
}

/// An emotion that is felt.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Emotion {
    /// Its type, such as `anger`.
    pub name: &'static str,
    /// Whom or what it is directed at.
    pub toward: Option<String>,
    /// From 0 to 10.
    pub intensity: f64,
}

/// Where a goal stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Goal {
    /// Its name.
    pub name: String,
    /// Whether it is being pursued.
    pub active: bool,
    /// When it started if so, and else when it last ended, in milliseconds.
    pub since: u64,
    /// Its priority, unless it is not active and that needs its variables.
    pub priority: Option<f64>,
    /// Its likelihood, if it is active and has one.
    pub likelihood: Option<f64>,
}

impl Inspection {
    #[doc(hidden)]
    pub fn of(it: insight::Inspection) -> Self {
        let needs = it.needs.iter().map(|it| (it.name.to_string(), Value::Number(it.value)));
        let named =
            |(name, value): (pathema_protocol::Name, _)| (name.to_string(), Value::of(value));
        let opinions = it.known.into_iter().map(|known| {
            let own = known.beliefs.into_iter().filter(|it| it.2.is_none());
            (known.who.to_string(), BTreeMap::from_iter(own.map(|it| named((it.0, it.1)))))
        });
        let emotions = it.emotions.into_iter().map(|it| Emotion {
            name: it.emotion,
            toward: it.toward.map(|it| it.to_string()),
            intensity: it.intensity,
        });
        let goals = it.goals.into_iter().map(|it| Goal {
            name: it.name.to_string(),
            active: it.active,
            since: it.since,
            priority: it.priority,
            likelihood: it.likelihood,
        });
        Self {
            area: it.area.to_string(),
            valence: it.mood[0],
            activity: it.mood[1],
            emotions: emotions.collect(),
            values: needs.chain(it.attributes.into_iter().chain(it.features).map(named)).collect(),
            goals: goals.collect(),
            opinions: opinions.filter(|it| !it.1.is_empty()).collect(),
            facts: it.facts,
            doubts: it.doubts,
            episodes: it.episodes,
            choices: it.choices,
        }
    }
}
