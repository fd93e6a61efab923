//! The figures of one character, or of several whose names differ only in their numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use pathema_grammar::play::Emotion;
use pathema_mind::hosting::{GoalSummary, Sample};
use pathema_protocol::{Datum, Name, Time};
use serde::Serialize;

use super::measure::{Measure, TimeSpent};
use super::response::Occasions;

/// How many of a group are looked at in one sample. They take turns.
const SAMPLED: usize = 4;
/// The most others that are told apart as the objects of a group's emotions.
const OBJECTS: usize = 48;

#[derive(Default, Serialize)]
pub(super) struct Group {
    pub name: Name,
    /// The most that there have been at once.
    pub most: usize,
    /// The time for which they were in the story and awake, added up.
    pub presence: TimeSpent,
    pub goals: Vec<Goal>,
    /// By verb.
    pub actions: BTreeMap<Name, Action>,
    /// When each emotion was newly felt.
    pub onsets: BTreeMap<Name, Occasions>,
    /// By the other's group, and then by emotion.
    bonds: BTreeMap<Name, BTreeMap<Name, Bond>>,
    /// The time for which the samples stand, added up over the members.
    sampled: f64,
    emotions: BTreeMap<Name, Measure>,
    mood: [Measure; 2],
    needs: BTreeMap<Name, Measure>,
    features: BTreeMap<Name, Measure>,
    /// Those who are awake now.
    #[serde(skip)]
    pub members: BTreeSet<Name>,
    /// The last of those to be sampled.
    #[serde(skip)]
    turn: Name,
    /// Where each goal is among `goals`.
    #[serde(skip)]
    positions: BTreeMap<Name, usize>,
}

#[derive(Serialize)]
pub(super) struct Goal {
    #[serde(flatten)]
    pub summary: GoalSummary,
    pub starts: Occasions,
    /// How often it has succeeded, failed and stopped.
    pub endings: [u64; 3],
    /// How often it was started again just after being dropped just after starting.
    pub flips: u64,
    pub active: TimeSpent,
    /// How often each goal was the next that the same character started.
    pub next: BTreeMap<Name, u64>,
    waiting: Waiting,
}

/// What the samples say of a goal while it is active.
#[derive(Default, Serialize)]
struct Waiting {
    samples: u64,
    /// The time for which those stand.
    time: f64,
    /// The part of that for which each other goal kept it from acting.
    behind: BTreeMap<Name, f64>,
}

#[derive(Default, Serialize)]
pub(super) struct Action {
    pub starts: Occasions,
    pub failed: u64,
    pub cancelled: u64,
    /// Why it first failed.
    pub reason: Option<String>,
}

/// One emotion toward one group.
#[derive(Default, Serialize)]
pub(super) struct Bond {
    /// How often it was newly felt.
    pub onsets: u64,
    /// The strongest that it has been seen to be.
    pub peak: f64,
    /// Its intensity, times the sampled time.
    total: f64,
}

/// The name of the group that someone is in: `guest` for `guest_12`, and in a town, `resident` for
/// `house_7_resident_2`.
pub(super) fn group_name(name: &str, in_town: bool) -> &str {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let numbered = name.rsplit_once('_').filter(|(_, last)| is_number(last));
    let stem = numbered.map_or(name, |(stem, _)| stem);
    let mut tails = stem.match_indices('_').filter_map(|(at, _)| stem[at + 1..].split_once('_'));
    let in_house = tails.find(|(part, _)| in_town && is_number(part));
    in_house.map_or(stem, |(_, rest)| rest)
}

impl Group {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn position(&self, goal: &Name) -> Option<usize> {
        self.positions.get(goal).copied()
    }

    /// Adds a member's goals to those that are known.
    pub fn learn(&mut self, summaries: Vec<GoalSummary>) {
        for summary in summaries {
            if self.position(&summary.name).is_none() {
                self.positions.insert(summary.name.clone(), self.goals.len());
                let (starts, endings, active, next, waiting) = <_>::default();
                self.goals.push(Goal { summary, starts, endings, flips: 0, active, next, waiting });
            }
        }
    }

    /// An emotion toward another group, unless there are too many of those.
    pub fn bond(&mut self, emotion: &Name, other: &str) -> Option<&mut Bond> {
        if self.bonds.len() < OBJECTS && !self.bonds.contains_key(other) {
            self.bonds.insert(other.into(), BTreeMap::new());
        }
        Some(self.bonds.get_mut(other)?.entry(emotion.clone()).or_default())
    }

    /// Those whose turn it is to be sampled.
    pub fn next_sampled(&mut self) -> Vec<Name> {
        let later = self.members.range::<Name, _>((Excluded(&self.turn), Unbounded));
        let all = later.chain(&self.members);
        let chosen = Vec::from_iter(all.take(SAMPLED.min(self.members.len())).cloned());
        self.turn = chosen.last().cloned().unwrap_or_default();
        chosen
    }

    /// Adds a sample, which stands for some time.
    pub fn sample(&mut self, time: Time, weight: f64, sample: &Sample, in_town: bool) {
        self.sampled += weight;
        if self.emotions.is_empty() {
            self.emotions.extend(Emotion::NAMES.map(|name| (name.into(), Measure::default())));
        }
        for (name, measure) in &mut self.emotions {
            let alike = sample.emotions.iter().filter(|felt| *felt.emotion == **name);
            let total = alike.fold(0.0, |total, felt| total + felt.intensity);
            measure.add(time, weight, &Datum::Number(total));
        }
        self.sample_bonds(weight, sample, in_town);
        for (measure, value) in self.mood.iter_mut().zip(sample.mood) {
            measure.add(time, weight, &Datum::Number(value));
        }
        for (measures, values) in
            [(&mut self.needs, &sample.needs), (&mut self.features, &sample.features)]
        {
            for (name, value) in values {
                measures.entry(name.clone()).or_default().add(time, weight, value);
            }
        }
        for (goal, other) in &sample.goals {
            let Some(position) = self.position(goal) else { continue };
            let waiting = &mut self.goals[position].waiting;
            (waiting.samples, waiting.time) = (waiting.samples + 1, waiting.time + weight);
            if let Some(other) = other {
                *waiting.behind.entry(other.clone()).or_default() += weight;
            }
        }
    }

    fn sample_bonds(&mut self, weight: f64, sample: &Sample, in_town: bool) {
        let mut totals = BTreeMap::<_, f64>::new();
        for felt in &sample.emotions {
            let Some(other) = &felt.toward else { continue };
            *totals.entry((felt.emotion, group_name(other, in_town))).or_default() +=
                felt.intensity;
        }
        for ((emotion, other), total) in totals {
            if let Some(bond) = self.bond(&emotion.into(), other) {
                (bond.total, bond.peak) = (bond.total + total * weight, bond.peak.max(total));
            }
        }
    }

    fn measures(&mut self) -> impl Iterator<Item = &mut Measure> {
        let named = [&mut self.emotions, &mut self.needs, &mut self.features];
        named.into_iter().flat_map(BTreeMap::values_mut).chain(&mut self.mood)
    }

    fn times_spent(&mut self) -> impl Iterator<Item = &mut TimeSpent> {
        self.goals.iter_mut().map(|goal| &mut goal.active).chain([&mut self.presence])
    }

    /// Readies it for the page, after a run of this length.
    pub fn close(&mut self, end: Time) {
        self.emotions.retain(|_, measure| measure.has_stirred());
        self.measures().for_each(|measure| measure.close(end));
        self.times_spent().for_each(|spent| spent.close(end));
    }

    /// Keeps only the totals, which is all that is shown of any seed but the first.
    pub fn drop_plots(&mut self) {
        self.measures().for_each(Measure::drop_plots);
        self.times_spent().for_each(TimeSpent::drop_plots);
    }
}
