//! Turns a checked play into closures and tables. Each trait is compiled once, and shared by every
//! persona that has it.

mod action;
mod condition;
mod effect;
mod expression;
mod goal;
mod pattern;
mod persona;
mod rule;
mod table;
mod traits;

use pathema_grammar::play::{self, Class, Index, Play, Topic};
use pathema_protocol::GoalChange;
use rustc_hash::FxHashSet;

pub(crate) use action::{Action, Call, Outcome};
pub(crate) use condition::{Choice, Condition};
pub(crate) use effect::Effect;
pub(crate) use expression::Code;
pub(crate) use goal::{Instruction, Link, Plan, Role as GoalRole};
pub(crate) use pattern::{EventPattern, Occurrence, Trigger};
pub(crate) use persona::{Opinion, Persona, Slot};
pub(crate) use rule::{Input, Rule, Sense};
pub(crate) use traits::{Attribute, Feature, Reaction, own_names};

use crate::value::Value;
use crate::world::{Places, World};

/// A play, ready to run. It never changes, so any number of minds and threads can share it.
pub struct Program {
    pub(crate) play: Play,
    /// The personas that no entity can have are left empty.
    personas: Vec<Persona>,
    pub(crate) actions: Vec<Action>,
    pub(crate) places: Places,
    /// Whether anyone asks what another is doing, so that it must be published.
    pub(crate) watches_deeds: bool,
    /// The names that the play has given out. Only spawning needs them.
    declared: std::sync::OnceLock<FxHashSet<pathema_protocol::Name>>,
}

/// What compiling needs to know of the whole play.
pub(crate) struct Compiler<'a> {
    play: &'a Play,
    /// The names that are features to anyone.
    features: FxHashSet<Index>,
    /// What the code compiled since this was last taken can read.
    reads: Reads,
    /// How many sources of emotion have been numbered.
    sources: u32,
}

/// What some code depends on, beyond its own character's attributes.
#[derive(Clone, Copy, Default)]
struct Reads {
    models: bool,
    seats: bool,
    deeds: bool,
}

impl std::ops::BitOrAssign for Reads {
    fn bitor_assign(&mut self, other: Self) {
        *self = Self {
            models: self.models | other.models,
            seats: self.seats | other.seats,
            deeds: self.deeds | other.deeds,
        };
    }
}

impl Program {
    /// Compiles a play.
    pub fn new(play: Play) -> Self {
        crate::stack::to_compile(|| {
            let mut compiler = Compiler::new(&play);
            compiler.features = (play.traits.iter())
                .filter_map(|line| {
                    if let play::Trait::Feature(name, ..) = line { Some(*name) } else { None }
                })
                .collect();
            let actions: Vec<Action> =
                play.actions.iter().map(|action| compiler.action(action)).collect();
            let mut everyone = std::mem::take(&mut compiler.reads);
            let traits: Vec<_> = play.traits.iter().map(|line| compiler.a_trait(line)).collect();
            let watches_deeds = everyone.deeds
                || !play.tests.is_empty()
                || traits.iter().any(|line| line.reads.deeds);
            everyone.seats = false;
            let personas = play
                .personas
                .iter()
                .map(|persona| compiler.persona(persona, &traits, everyone))
                .collect();
            Self {
                places: Places::new(&play.areas),
                personas,
                actions,
                watches_deeds,
                declared: <_>::default(),
                play,
            }
        })
    }

    /// The play.
    pub fn play(&self) -> &Play {
        &self.play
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
        Self { play, features: FxHashSet::default(), reads: Reads::default(), sources: 0 }
    }

    /// A source of emotion. 0 is that of the attitudes.
    fn source(&mut self) -> u32 {
        self.sources += 1;
        self.sources
    }
}

/// A small number for each sort of event, by which reactions are dispatched.
#[inline]
pub(crate) fn topic(play: &Play, topic: Topic) -> u32 {
    let actions = play.actions.len() as u32;
    let (sensors, happenings) = (2 * actions, 2 * actions + play.sensors.len() as u32);
    match topic {
        Topic::Did(action) => action,
        Topic::Failed(action) => actions + action,
        Topic::Sensor(sensor) => sensors + sensor,
        Topic::Happening(happening) => happenings + happening,
        Topic::Goal(goal, change) => {
            let change = [GoalChange::Started, GoalChange::Succeeded]
                .iter()
                .position(|&known| known == change);
            happenings + play.happenings.len() as u32 + 3 * goal + change.unwrap_or(2) as u32
        }
    }
}
