//! Turns a checked play into closures and tables. Each trait is compiled once, and shared by every
//! persona that has it.

pub(crate) mod action;
mod area_graph;
mod arithmetic;
mod assembly;
mod candidates;
mod condition;
pub(crate) mod conversation;
pub(crate) mod effect;
pub(crate) mod expression;
pub(crate) mod goal;
pub(crate) mod joins;
mod line_index;
pub(crate) mod listeners;
pub(crate) mod parts;
pub(crate) mod pattern;
pub(crate) mod persona;
pub(crate) mod rule;
pub(crate) mod search;
mod selection;
mod sieve;
pub(crate) mod speech;
mod table;
mod watchers;

use std::sync::{Arc, OnceLock};

use pathema_grammar::play::{AREA, Check, Class, Index, Play, Sort, Topic};
use pathema_grammar::{Sources, play};
use pathema_protocol::{GoalChange, Name, Terrain};
use rustc_hash::FxHashSet;

use crate::state::{Group, Groups, Value, World};
pub(crate) use action::{Action, Outcome};
use area_graph::AreaGraph;
use listeners::Listeners;
pub(crate) use parts::{Feature, Opinion, Reaction};
pub(crate) use pattern::Trigger;
pub(crate) use persona::Persona;
pub(crate) use search::Limit;
use selection::{Question, Scope, Selection};
use table::Table;

/// A play, ready to run. It never changes, so any number of minds and threads can share it.
pub(crate) struct CompiledPlay {
    pub(crate) play: Arc<Play>,
    /// Its text.
    pub(crate) sources: Arc<Sources>,
    /// The personas that no entity can have are left empty.
    personas: Vec<Persona>,
    pub(crate) actions: Vec<Action>,
    pub(crate) conversations: Vec<conversation::Conversation>,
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
    /// The attributes of which anyone's picture of what it sees may differ from the truth.
    pub(crate) imagined: FxHashSet<Index>,
    pub(crate) is_tested: bool,
    /// The facts that have grounds.
    pub(crate) weighed: Vec<Index>,
    pub(crate) groups: Arc<Groups>,
    /// By topic.
    pub(crate) listeners: Table<Listeners>,
    /// Whom anyone senses.
    pub(crate) sensed: Selection,
    /// The names that the play has given out. Only spawning needs them.
    declared: OnceLock<FxHashSet<Name>>,
    /// The kinds that any area is of. Only planning needs them.
    area_kinds: OnceLock<FxHashSet<Index>>,
}

/// What compiling needs to know of the whole play.
pub(crate) struct Compiler<'a> {
    play: &'a Play,
    /// The names that are features to anyone.
    features: FxHashSet<Index>,
    /// Whether any feature or attitude draws from the dice, or waits for a seat.
    has_impure_features: bool,
    /// The names that are opinions to anyone.
    opinions: FxHashSet<Index>,
    /// Those that a mind sets in its picture of another.
    imagined: FxHashSet<Index>,
    chief_opinion: Option<Index>,
    scope: Scope,
    planned: joins::Planned,
    /// Whom the `senses` lines are about, and the kinds that are sought beyond one area.
    sensed: Vec<Question>,
    global_groups: Vec<Group>,
    /// What the code compiled since this was last taken can read.
    reads: Reads,
    /// How many sources of emotion have been numbered.
    sources: u32,
    /// In a test, what each of its names in the town's houses now means.
    pub in_houses: Vec<Value>,
}

/// What some code depends on, beyond its own character's attributes.
#[derive(Clone, Default)]
struct Reads {
    models: bool,
    /// Of the models, more than who is known and the chief opinion.
    details: bool,
    impacts: bool,
    seats: bool,
    deeds: bool,
    /// Whom it may ask about when they are out of sight.
    questions: Vec<Question>,
    /// Whom it has an attitude toward.
    attitudes: Vec<Question>,
    /// Its comparisons of one of its own names with a number.
    limits: Vec<(Index, Limit)>,
    /// The attributes that it reads after `thinks`, each with whose if that is one entity's.
    witnessed: Vec<(Index, Option<crate::state::Id>)>,
}

impl Reads {
    fn note_details(&mut self) {
        (self.models, self.details) = (true, true);
    }

    fn add(&mut self, other: &Self) {
        self.models |= other.models;
        self.details |= other.details;
        self.impacts |= other.impacts;
        self.seats |= other.seats;
        self.deeds |= other.deeds;
        self.questions.extend(&other.questions);
        self.attitudes.extend(&other.attitudes);
        self.limits.extend(&other.limits);
        self.witnessed.extend(&other.witnessed);
    }
}

impl CompiledPlay {
    /// Compiles a play. If it `is_tested`, its characters also keep whatever its tests ask them about.
    pub fn new(play: Arc<Play>, sources: Arc<Sources>, is_tested: bool) -> Self {
        super::stack::to_compile(|| {
            let mut compiler = Compiler::of_whole(&play);
            compiler.scope.is_action = true;
            let mut actions: Vec<Action> =
                play.actions.iter().map(|action| compiler.action(action)).collect();
            compiler.scope.is_action = false;
            let mut everyone = std::mem::take(&mut compiler.reads);
            let (traits, last_sources): (Vec<_>, _) =
                play.traits.iter().map(|line| (compiler.a_trait(line), compiler.sources)).unzip();
            let (conversations, roles) = compiler.conversations();
            for (action, checked) in actions.iter_mut().zip(&play.actions) {
                action.caption =
                    checked.caption.map(|it| compiler.between_cycles(|all| all.phrase(it)));
            }
            let captions = std::mem::take(&mut compiler.reads);
            let watches_deeds = everyone.deeds
                || captions.deeds
                || roles.reads_deeds
                || is_tested
                || traits.iter().any(|line| line.reads.deeds);
            // An action reads the truth, and the model only for what exists nowhere else.
            let has_more = compiler.opinions.iter().any(|&it| Some(it) != compiler.chief_opinion);
            everyone.details = everyone.impacts || (everyone.details && has_more);
            everyone.add(&captions);
            for &[.., door] in &play.doors {
                everyone.note_details();
                everyone.questions.push(selection::Whom::Entity(door).asked());
                compiler.imagined.extend(play.locked);
            }
            everyone.seats = false;
            everyone.limits.clear();
            let mut reads = vec![everyone; play.personas.len()];
            if is_tested {
                compiler.add_what_tests_read(&mut reads);
            }
            let entities = play.personas.iter().filter(|it| it.used && !it.is(AREA));
            let all = Vec::from_iter(FxHashSet::from_iter(entities.map(assembly::kind_bits)));
            let personas =
                Vec::from_iter((0..).zip(&play.personas).zip(reads).map(|((index, it), reads)| {
                    let own = it.traits.iter().map(|&line| &traits[line as usize]);
                    compiler.persona(it, own.chain(roles.of(index, it)), reads, &all)
                }));
            drop(traits);
            Self {
                places: AreaGraph::new(&play),
                weighed: (0..play.facts.len() as Index)
                    .filter(|&it| play.weighing(it).is_some())
                    .collect(),
                terrain: play.terrain(),
                sources,
                groups: compiler.groups(&personas).into(),
                imagined: &compiler.imagined | &compiler.opinions,
                is_tested,
                listeners: Listeners::of(&personas),
                sensed: compiler.scope.select(&play, compiler.sensed.iter().copied()),
                personas,
                last_sources,
                has_uninterruptible: actions.iter().any(|action| action.uninterruptible),
                actions,
                conversations,
                watches_deeds,
                chief_opinion: compiler.chief_opinion,
                declared: OnceLock::new(),
                area_kinds: OnceLock::new(),
                play: play.clone(),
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

    /// Whether an area could be of a kind.
    pub(crate) fn has_areas_of(&self, kind: Index) -> bool {
        let areas = self.play.personas.iter().filter(|it| it.is(play::AREA));
        let kinds = areas.flat_map(|it| &it.kinds).map(|it| it.0);
        self.area_kinds.get_or_init(|| kinds.collect()).contains(&kind)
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
            has_impure_features: false,
            opinions: FxHashSet::default(),
            imagined: FxHashSet::default(),
            chief_opinion: None,
            scope: Scope::default(),
            planned: joins::Planned::default(),
            sensed: Vec::new(),
            global_groups: Vec::new(),
            reads: Reads::default(),
            sources: 0,
            in_houses: Vec::new(),
        }
    }

    /// One that is to compile all of a play, and so must know what its names are to anyone.
    fn of_whole(play: &'a Play) -> Self {
        let mut compiler = Self { chief_opinion: chief_opinion(play), ..Self::new(play) };
        compiler.opinions = play.traits.iter().filter_map(opinion_name).collect();
        compiler.scope.note_what_is_shown(play);
        for line in &play.traits {
            let called = match line {
                play::Trait::Feature(name, _, value) => {
                    compiler.features.insert(*name);
                    vec![value]
                }
                play::Trait::Attitude(_, appeal, when) => when.iter().chain([appeal]).collect(),
                _ => continue,
            };
            compiler.has_impure_features |=
                called.iter().any(|it| it.holds_any(&rule::leaves_a_mark));
        }
        compiler
    }

    /// Adds to what each persona reads. One that a test names in a house could be of any.
    fn add_what_tests_read(&mut self, personas: &mut [Reads]) {
        self.scope.is_peeked_at = true;
        let mut anyone = Reads::default();
        for (_, check) in self.play.tests.iter().flat_map(|test| &test.checks) {
            let (Check::Expect(who, it) | Check::Run(_, Some((who, it)))) = check else { continue };
            self.condition(it);
            let reads = Reads { seats: false, ..std::mem::take(&mut self.reads) };
            let persona = self.play.entities.get(*who as usize).map(|it| it.persona as usize);
            persona.map_or(&mut anyone, |persona| &mut personas[persona]).add(&reads);
        }
        for want in self.play.aims.iter().flat_map(|aim| &aim.wants) {
            if let play::Measure::Share(it) | play::Measure::Mean(it) = &want.measure {
                self.code(it);
                anyone.add(&Reads { seats: false, ..std::mem::take(&mut self.reads) });
            }
        }
        personas.iter_mut().for_each(|reads| reads.add(&anyone));
    }

    /// The groups that anyone looks for.
    fn groups(&self, personas: &[Persona]) -> Groups {
        let wanted = FxHashSet::from_iter(personas.iter().flat_map(|it| &it.noticed.groups));
        let of = |((index, persona), checked): ((Index, &Persona), &play::Persona)| {
            let shown = persona.visible.iter().map(|it| Group::Showing(it.0));
            let own = persona.is_interested.then_some(Group::Persona(index));
            let kinds = checked.kinds.iter().map(|it| Group::Kind(it.0));
            kinds.chain(shown.filter(|it| wanted.contains(it))).chain(own).collect()
        };
        let of_persona = (0..).zip(personas).zip(&self.play.personas).map(of).collect();
        Groups { of_persona, global: self.global_groups.clone() }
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
