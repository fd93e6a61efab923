//! Turns a checked play into closures and tables. Each trait is compiled once, and shared by every
//! persona that has it.

pub(crate) mod action;
mod area_graph;
mod arithmetic;
mod assembly;
mod candidates;
mod condition;
pub(crate) mod effect;
pub(crate) mod expression;
pub(crate) mod goal;
pub(crate) mod parts;
pub(crate) mod pattern;
pub(crate) mod persona;
pub(crate) mod rule;
pub(crate) mod search;
mod table;

use std::sync::OnceLock;

use pathema_grammar::play::{Class, Index, Play, Sort, Topic};
use pathema_grammar::{Sources, play};
use pathema_protocol::{GoalChange, Name, Terrain};
use rustc_hash::FxHashSet;

use crate::state::{Value, World};
pub(crate) use action::{Action, Outcome};
use area_graph::AreaGraph;
pub(crate) use parts::{Feature, Opinion, Reaction};
pub(crate) use pattern::Trigger;
pub(crate) use persona::Persona;
pub(crate) use search::Limit;

/// A play, ready to run. It never changes, so any number of minds and threads can share it.
pub(crate) struct CompiledPlay {
    pub(crate) play: Play,
    /// Its text.
    pub(crate) sources: Sources,
    /// The personas that no entity can have are left empty.
    personas: Vec<Persona>,
    pub(crate) actions: Vec<Action>,
    pub(crate) places: AreaGraph,
    /// For each trait, the last source of emotion that is its own or an earlier one's.
    last_sources: Vec<u32>,
    pub(crate) has_uninterruptible: bool,
    pub(crate) terrain: Terrain,
    /// Whether anyone asks what another is doing, so that it must be published.
    pub(crate) watches_deeds: bool,
    /// The first opinion that never fades, and is nothing else to anyone. Most plays that have opinions
    /// have one that they go by, and it is kept where a search finds it soonest.
    pub(crate) chief_opinion: Option<Index>,
    /// The names that the play has given out. Only spawning needs them.
    declared: OnceLock<FxHashSet<Name>>,
}

/// What compiling needs to know of the whole play.
pub(crate) struct Compiler<'a> {
    play: &'a Play,
    /// The names that are features to anyone.
    features: FxHashSet<Index>,
    chief_opinion: Option<Index>,
    /// What the code compiled since this was last taken can read.
    reads: Reads,
    /// How many sources of emotion have been numbered.
    sources: u32,
    /// In a test, what each of its names in the town's houses now means.
    pub in_houses: Vec<Value>,
}

/// What some code depends on, beyond its own character's attributes.
#[derive(Clone, Copy, Default)]
struct Reads {
    models: bool,
    /// Of the models, more than who is known and the chief opinion.
    details: bool,
    impacts: bool,
    seats: bool,
    deeds: bool,
}

impl Reads {
    const DETAILS: Self =
        Self { models: true, details: true, impacts: false, seats: false, deeds: false };
}

impl std::ops::BitOrAssign for Reads {
    fn bitor_assign(&mut self, other: Self) {
        self.models |= other.models;
        self.details |= other.details;
        self.impacts |= other.impacts;
        self.seats |= other.seats;
        self.deeds |= other.deeds;
    }
}

impl CompiledPlay {
    /// Compiles a play.
    pub fn new(play: Play, sources: Sources) -> Self {
        super::stack::to_compile(|| {
            let mut compiler = Compiler::new(&play);
            compiler.features = (play.traits.iter())
                .filter_map(|line| {
                    if let play::Trait::Feature(name, ..) = line { Some(*name) } else { None }
                })
                .collect();
            compiler.chief_opinion = chief_opinion(&play);
            let actions: Vec<Action> =
                play.actions.iter().map(|action| compiler.action(action)).collect();
            let mut everyone = std::mem::take(&mut compiler.reads);
            let (traits, last_sources): (Vec<_>, _) =
                play.traits.iter().map(|line| (compiler.a_trait(line), compiler.sources)).unzip();
            let watches_deeds = everyone.deeds
                || !play.tests.is_empty()
                || traits.iter().any(|line| line.reads.deeds);
            // An action reads the truth, and the model only for what exists nowhere else.
            let has_more = |line: &play::Trait| {
                opinion_name(line).is_some_and(|name| Some(name) != compiler.chief_opinion)
            };
            everyone.details =
                everyone.impacts || (everyone.details && play.traits.iter().any(has_more));
            everyone.seats = false;
            let personas =
                play.personas.iter().map(|it| compiler.persona(it, &traits, everyone)).collect();
            drop(traits);
            Self {
                places: AreaGraph::new(&play.areas),
                terrain: play.terrain(),
                sources,
                personas,
                last_sources,
                has_uninterruptible: actions.iter().any(|action| action.uninterruptible),
                actions,
                watches_deeds,
                chief_opinion: compiler.chief_opinion,
                declared: OnceLock::new(),
                play,
            }
        })
    }

    /// The trait that a source of emotion is in. The attitudes, and pairs of lines, are in none.
    pub(crate) fn line_of(&self, source: u32) -> Option<Index> {
        let line = self.last_sources.partition_point(|&last| last < source);
        (source > 0 && line < self.last_sources.len()).then_some(line as Index)
    }

    /// The sources of emotion in a trait.
    pub(crate) fn sources_in(&self, line: usize) -> std::ops::RangeInclusive<u32> {
        line.checked_sub(1).map_or(0, |before| self.last_sources[before]) + 1
            ..=self.last_sources[line]
    }

    /// Whether a kind or an entity of the play has a name.
    pub(crate) fn declares(&self, name: &str) -> bool {
        let (entities, kinds) = (self.play.entities.iter(), self.play.kinds.iter());
        let names = entities.map(|entity| &entity.name).chain(kinds.map(|kind| &kind.name));
        self.declared.get_or_init(|| names.cloned().collect()).contains(name)
    }

    #[inline]
    pub(crate) fn persona(&self, persona: Index) -> &Persona {
        &self.personas[persona as usize]
    }

    #[inline]
    pub(crate) fn is_of(&self, world: &World, value: Value, class: Class) -> bool {
        match class {
            Class::Any => true,
            Class::Kind(kind) => {
                value.entity().and_then(|id| world.entity(id)).is_some_and(|entity| match kind {
                    ..64 => entity.kinds >> kind & 1 == 1,
                    _ => self.play.personas[entity.persona as usize].is(kind),
                })
            }
            Class::Number => value.is_number(),
            Class::Text => value.text_index().is_some(),
        }
    }
}

impl<'a> Compiler<'a> {
    pub fn new(play: &'a Play) -> Self {
        Self {
            play,
            features: FxHashSet::default(),
            chief_opinion: None,
            reads: Reads::default(),
            sources: 0,
            in_houses: Vec::new(),
        }
    }

    fn constant(&self, constant: play::Constant) -> Value {
        match constant {
            play::Constant::Entity(entity) if entity as usize >= self.play.entities.len() => {
                let position = entity as usize - self.play.entities.len();
                self.in_houses.get(position).copied().unwrap_or_default()
            }
            _ => Value::of(constant),
        }
    }

    /// Notes that some code reads or sets another's attribute.
    fn note_attribute(&mut self, name: Index) {
        self.reads.models = true;
        self.reads.details |= Some(name) != self.chief_opinion;
    }

    /// A source of emotion. 0 is that of the attitudes.
    fn source(&mut self) -> u32 {
        self.sources += 1;
        self.sources
    }
}

fn opinion_name(line: &play::Trait) -> Option<Index> {
    let play::Trait::Attribute(attribute) = line else { return None };
    matches!(attribute.sort, Sort::Opinion(..)).then_some(attribute.name)
}

fn chief_opinion(play: &Play) -> Option<Index> {
    let unfit = FxHashSet::from_iter(play.traits.iter().filter_map(|line| match line {
        play::Trait::Attribute(attribute) if !matches!(attribute.sort, Sort::Opinion(_, None)) => {
            Some(attribute.name)
        }
        _ => None,
    }));
    play.traits.iter().filter_map(opinion_name).find(|name| !unfit.contains(name))
}

/// The changes of a goal that are events, in the order of their topics.
const GOAL_EVENTS: [GoalChange; 3] =
    [GoalChange::Started, GoalChange::Succeeded, GoalChange::Failed];

/// A small number for each sort of event, by which reactions are dispatched.
#[inline]
pub(crate) fn topic(play: &Play, topic: Topic) -> u32 {
    let actions = play.actions.len() as u32;
    let sensors = 2 * actions;
    let happenings = 2 * actions + play.sensors.len() as u32;
    match topic {
        Topic::Did(action) => action,
        Topic::Failed(action) => actions + action,
        Topic::Sensor(sensor) => sensors + sensor,
        Topic::Happening(happening) => happenings + happening,
        Topic::Goal(goal, change) => {
            let change = GOAL_EVENTS.iter().position(|&known| known == change);
            happenings + play.happenings.len() as u32 + 3 * goal + change.unwrap_or(2) as u32
        }
    }
}

/// How many sorts of event there are.
pub(crate) fn topic_count(play: &Play) -> u32 {
    topic(play, Topic::Goal(play.goals.len() as Index, GoalChange::Started))
}

/// The sort of event that has a number.
pub(crate) fn topic_of(play: &Play, mut number: u32) -> Topic {
    let actions = play.actions.len();
    let sorts = [
        (actions, Topic::Did as fn(Index) -> Topic),
        (actions, Topic::Failed),
        (play.sensors.len(), Topic::Sensor),
        (play.happenings.len(), Topic::Happening),
    ];
    for (count, sort) in sorts {
        let Some(rest) = number.checked_sub(count as u32) else { return sort(number) };
        number = rest;
    }
    Topic::Goal(number / 3, GOAL_EVENTS[number as usize % 3])
}
