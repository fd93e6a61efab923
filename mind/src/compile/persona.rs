//! The tables that a character's cycle runs on.

use std::sync::Arc;

use pathema_grammar::play::{self, Class, Emotion, Index};

use super::pattern::Pattern;
use super::table::Table;
use super::traits::{Attitude, Percept};
use super::{
    Attribute, Code, Effect, EventPattern, Feature, GoalRole, Input, Reaction, Rule, Sense, Trigger,
};
use crate::thought::Thought;
use crate::value::Value;

/// All that entities of one persona share.
#[derive(Default)]
pub(crate) struct Persona {
    pub is_character: bool,
    /// A bit for each of the first 64 kinds that it is of.
    pub kinds: u64,
    pub seats: u32,

    /// What each of its own names is.
    pub slots: Table<Slot>,
    pub opinions: Table<Option<Opinion>>,
    /// How many values each entity keeps.
    pub values: usize,
    /// Its attributes, needs and factors in written order, and then its opinions.
    pub attributes: Vec<Arc<Attribute>>,
    pub opinion_terms: Vec<Arc<Attribute>>,
    /// The name and the place of each visible attribute, in order of name.
    pub visible: Vec<(Index, u32)>,
    /// The features that take no argument.
    pub features: Vec<Index>,
    pub knows: Vec<Arc<Pattern>>,
    pub believes: Vec<Arc<Effect>>,

    /// Whom it senses, and within how many areas if not everywhere.
    pub senses: Vec<(Arc<Pattern>, Option<u32>)>,
    /// The angle and the range of its cone of vision.
    pub sight: Option<Arc<[Code; 2]>>,
    pub memory: Option<(usize, Option<Arc<Code>>)>,
    pub percepts: Vec<Arc<Percept>>,
    /// By topic.
    pub interests: Table<Interest>,
    /// Whether it has any. If not, it need not look through a crowd's events.
    pub is_interested: bool,
    pub has_subtle_interests: bool,
    /// Whether anything could tell if it did not. Models cost the square of the crowd.
    pub keeps_models: bool,
    /// Likewise, for the models' details.
    pub keeps_details: bool,

    pub temperament: Option<Arc<[Option<Code>; 3]>>,
    pub thresholds: [Measure; Emotion::COUNT],
    /// Each threshold as a number and a multiple of the usual one. The number is not-a-number if
    /// that cannot be done.
    pub plain_thresholds: [(f64, f64); Emotion::COUNT],
    pub half_lives: [Measure; Emotion::COUNT],
    /// The measures that are drawn once for each entity, and where they are kept.
    pub drawn: Vec<(usize, Arc<Code>)>,
    pub attitudes: Vec<Arc<Attitude>>,
    pub attitude_variables: Vec<play::Variable>,
    /// The appeal of each, and then of none. It is empty unless those are fixed, the attitudes read
    /// nothing but facts, and there are models in which to remember the one that holds.
    pub appeals: Vec<f64>,
    /// Whether every fact that an attitude reads names the one whom it is about.
    pub attitudes_are_personal: bool,
    pub reactions: u32,
    /// Whether any plan of its has a `wait for`.
    pub awaits: bool,
    /// Whether its goals need to settle again after the rules have run.
    pub may_unsettle: bool,

    /// Highest priority first, and then in written order.
    pub rules: Vec<Arc<Rule>>,
    /// Of the first 64 rules, those that read only facts, and for each, those that it can affect.
    pub factual_rules: u64,
    pub affected_rules: Vec<u64>,
    /// The rules that read each input.
    pub(super) watchers: Table<Vec<(usize, Sense)>>,
    /// In written order.
    pub goals: Vec<GoalRole>,
    /// Their positions, each after those that activate it.
    pub activators_first: Vec<usize>,
    pub(super) goal_positions: Table<Option<usize>>,
    /// How many variables its goals keep.
    pub kept: usize,
    /// The first phase in which it reads or claims seats, from which on it must wait its turn.
    pub takes_turns_to_think: bool,
    pub takes_turns_to_act: bool,
}

/// What one of a persona's own names is.
#[derive(Default)]
pub(crate) enum Slot {
    #[default]
    Absent,
    /// A factor of personality that is not given.
    Zero,
    Has {
        at: u32,
        ranged: bool,
        visible: bool,
        class: Class,
        among: Option<Box<[Value]>>,
    },
    Need {
        at: u32,
        curve: Option<Box<[(f64, f64)]>>,
    },
    Feature(Arc<Feature>),
}

pub(crate) struct Opinion {
    pub about: Class,
    /// Where its starting value, range and half-life are kept.
    pub at: u32,
    pub fades: bool,
}

/// What a persona does with events of one topic.
#[derive(Default)]
pub(crate) struct Interest {
    /// Its patterns' gists together: the kinds of subject that match whatever the object, those that
    /// match if the first object is oneself, and those that match if the subject is.
    pub kinds: [u64; 3],
    /// Whether there is more to it than that: a pattern with no gist, or an `ignores`.
    pub is_subtle: bool,
    pub patterns: Vec<Arc<EventPattern>>,
    pub ignores: Vec<Arc<Trigger>>,
    /// Each with its number among the persona's.
    pub reactions: Vec<(u32, Arc<Reaction>)>,
    /// Whether a `wait for` names it.
    pub is_awaited: bool,
}

/// A threshold or a half-life.
#[derive(Clone, Default)]
pub(crate) enum Measure {
    #[default]
    Usual,
    Fixed(f64),
    /// Among the entity's values.
    Drawn(usize),
    Live(Arc<Code>),
}

impl Measure {
    /// Whether it is the same for everyone with the same usual value.
    pub fn is_plain(&self) -> bool {
        matches!(self, Self::Usual | Self::Fixed(_))
    }

    #[inline(always)]
    pub fn get(&self, thought: &mut Thought<'_>, usual: f64) -> f64 {
        match self {
            Self::Usual => usual,
            Self::Fixed(number) => *number,
            _ => self.work_out(thought, usual),
        }
    }

    #[cold]
    fn work_out(&self, thought: &mut Thought<'_>, usual: f64) -> f64 {
        match self {
            Self::Usual | Self::Fixed(_) => self.get(thought, usual),
            Self::Drawn(at) => thought.me.values[*at].or(usual),
            Self::Live(code) => {
                thought.guarded(|thought| code.get(thought)).unwrap_or_default().or(usual)
            }
        }
    }
}

impl Persona {
    /// The position of the goal of a name.
    #[inline]
    pub fn goal(&self, name: Index) -> Option<usize> {
        *self.goal_positions.get(name)
    }

    /// The rules that a change of an input can affect.
    pub fn watching(&self, input: Input) -> impl Iterator<Item = &(usize, Sense)> {
        self.watchers.get(input.number()).iter().chain(self.watchers.get(Input::Anything.number()))
    }
}
