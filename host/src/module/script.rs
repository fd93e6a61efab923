//! What a mind says, and a body is told.

use std::collections::BTreeMap;

use pathema_mind::Order;
use pathema_protocol as protocol;
use pathema_protocol::{Change, Directive, Offer, Speech};

/// What the mind has decided in one step. A body reads one. A mind starts from `default()`, or
/// from JSON, and adds to it.
#[derive(Clone, Debug, Default)]
pub struct Script(pub(super) protocol::Script);

/// How a character feels, from now until its next feeling.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Feeling {
    /// The character.
    pub who: String,
    /// Each of its features that is a number.
    pub features: BTreeMap<String, f64>,
    /// From miserable, -1, to happy, 1.
    pub valence: f64,
    /// From listless, -1, to excited, 1.
    pub activity: f64,
}

impl Script {
    /// The time to move on to.
    pub fn time(&self) -> u64 {
        self.0.time
    }

    /// What the body is to do, in order.
    pub fn orders(&self) -> Vec<Order> {
        let mut changes = self.0.changes.clone();
        crate::link::spell_out_all(&mut changes);
        changes.into_iter().filter_map(Order::of).collect()
    }

    /// The feelings that have changed, in order.
    pub fn feelings(&self) -> Vec<Feeling> {
        self.0.changes.iter().filter_map(Feeling::of).collect()
    }

    /// Has an actor do something. The id is one below 2^53 that the mind has not used before, and
    /// the text is such as `[Tristão] follow [Isolda] neardistance-3`. The action is expected to
    /// take a time, and may end at an entity or in an area.
    pub fn direct(&mut self, id: u64, text: &str, takes: u64, goes_to: Option<&str>) {
        let (text, goes_to) = (text.into(), goes_to.map(Into::into));
        let directive = Directive { id, text, takes, goes_to, ..Directive::default() };
        self.0.changes.push(Change::Direct(directive));
    }

    /// Has a character say something, which is shown for some milliseconds.
    pub fn say(&mut self, who: &str, text: &str, lasts: u64) {
        let (who, called, text) = (who.into(), who.into(), text.into());
        self.0.changes.push(Change::Line(Speech {
            who,
            called,
            text,
            lasts,
            id: None,
            voice: None,
        }));
    }

    /// Gives a player these choices, in place of any before.
    pub fn offer(&mut self, who: &str, choices: &[&str]) {
        let choices = choices.iter().map(|&choice| choice.into()).collect();
        self.0.changes.push(Change::Offer(Offer { who: who.into(), choices }));
    }

    /// Stops a directive, which then has no outcome.
    pub fn cancel(&mut self, directive: u64) {
        self.0.changes.push(Change::Cancel { id: directive });
    }

    /// Puts an entity in an area, or in the keeping of another.
    pub fn put(&mut self, who: &str, into: &str) {
        self.0.changes.push(Change::Put { who: who.into(), into: into.into() });
    }

    /// Says how a character feels, which colours its movements.
    pub fn feel(&mut self, feeling: &Feeling) {
        let features = feeling.features.iter().map(|(name, &value)| (name.as_str().into(), value));
        self.0.changes.push(Change::Feel {
            who: feeling.who.as_str().into(),
            features: features.collect(),
            valence: feeling.valence,
            activity: feeling.activity,
        });
    }
}

impl Feeling {
    /// A character's feeling of nothing in particular.
    pub fn new(who: &str) -> Self {
        Self { who: who.into(), features: BTreeMap::new(), valence: 0.0, activity: 0.0 }
    }

    fn of(change: &Change) -> Option<Self> {
        let Change::Feel { who, features, valence, activity } = change else { return None };
        let features = features.iter().map(|(name, &value)| (name.to_string(), value)).collect();
        Some(Self { who: who.to_string(), features, valence: *valence, activity: *activity })
    }
}
