//! A checked play. Every name has become an index, and every variable is known to be bound.

mod action;
mod aim;
mod belief;
pub mod census;
mod emotion;
mod expr;
mod goal;
mod persona;
mod speech;
pub mod town;
mod traits;

use std::collections::BTreeMap;

use glam::DVec3;
use pathema_protocol::{
    Camera, Floor, Name, Scenery, Sensor, Sound, Terrain, Time, Wall, Water, Way,
};

use crate::source::Span;
pub use action::{Action, ActionOption, Call, Outcome};
pub use aim::{Aim, FreeNumber, Measure, Stimulus, Want};
pub use belief::{EPISODE, Relation, Remembers, Tiding, Weighing};
pub use emotion::{Emotion, Emotions};
pub use expr::{
    Aggregate, Class, Comparison, Constant, Event, Expr, Form, Function, Operator, Pattern,
    Reading, Role, Topic, Variable,
};
pub use goal::{Act, Choice, Goal, Link, Start, Step, Trigger};
pub use persona::{Assign, Attribute, Drift, Effect, FACTORS, Persona, Place, Rule, Sort};
pub use speech::{
    Alternative, Beat, Conversation, Locale, Offers, Part, Phrase, Piece, Says, Talking, Wording,
};
pub use town::{Given, Town};
pub use traits::{Replaces, TRAITS, Trait, TraitRow};

/// A position in one of a [`Play`]'s lists.
pub type Index = u32;

/// The built-in kind `area`.
pub const AREA: Index = 0;
/// The built-in kind `character`.
pub const CHARACTER: Index = 1;
/// The built-in kind `prop`.
pub const PROP: Index = 2;

/// A play that has no errors.
#[derive(Debug, Default)]
pub struct Play {
    /// Its title.
    pub title: String,
    /// Whether all the characters think together.
    pub ensemble: bool,
    /// The longest that a character goes without a cycle.
    pub every: Time,
    /// The time of day at story time 0.
    pub clock: Time,
    /// The time between the ring's ticks.
    pub tick: Time,
    /// Whether the run ends once no goal is active and no directive is running.
    pub ends_when_idle: bool,
    /// The kinds, the three built in coming first.
    pub kinds: Vec<Kind>,
    /// Each different combination of kinds and traits.
    pub personas: Vec<Persona>,
    /// Every trait, once.
    pub traits: Vec<Trait>,
    /// Where each of those is written.
    pub places: Vec<Span>,
    /// The areas, and then the props and characters in cast order.
    pub entities: Vec<Entity>,
    /// What is particular to each area. An area has the same index here as in `entities`.
    pub areas: Vec<Area>,
    /// The names of attributes, needs, opinions and features.
    pub attributes: Vec<Name>,
    /// The names of goals.
    pub goals: Vec<Name>,
    /// The name of each fact, and how many arguments it has.
    pub facts: Vec<(Name, usize)>,
    /// What each of those is for.
    pub relations: Vec<Relation>,
    /// The attributes of areas that are learnt only by being there.
    pub local: Vec<Index>,
    /// The paths that have doors: from, to, and the prop.
    pub doors: Vec<[Index; 3]>,
    /// The attribute `locked`, if there are any.
    pub locked: Option<Index>,
    /// The daily curves: seconds since midnight, rising, and the value then.
    pub curves: Vec<Vec<(f64, f64)>>,
    /// The sensors.
    pub sensors: Vec<Sensor>,
    /// The happenings.
    pub happenings: Vec<Happening>,
    /// The actions.
    pub actions: Vec<Action>,
    /// The tests.
    pub tests: Vec<Test>,
    /// The aims.
    pub aims: Vec<Aim>,
    /// The numbers that are marked `tune`, by where they are written.
    pub free_numbers: BTreeMap<u32, FreeNumber>,
    /// The texts and symbols that the play spells out.
    pub texts: Vec<Name>,
    /// How many [`Variable`]s there are.
    pub variables: usize,
    /// The cameras.
    pub cameras: Vec<Camera>,
    /// The walls, with their doors cut out.
    pub walls: Vec<Wall>,
    /// The town.
    pub town: Option<Town>,
    /// The water.
    pub water: Option<Water>,
    /// The scenery.
    pub scenery: Vec<Scenery>,
    /// The light and the air over land.
    pub sky: Option<pathema_protocol::Sky>,
    /// The kind that visitors are, and the area that they come into.
    pub tracked: Option<[Index; 2]>,
    /// The sounds declared outside any kind.
    pub sounds: BTreeMap<Name, Sound>,
    /// Every string that the audience sees.
    pub phrases: Vec<Phrase>,
    /// The language that those are written in.
    pub locale: Name,
    /// Their translations.
    pub locales: Vec<Locale>,
    /// The conversations.
    pub conversations: Vec<Conversation>,
    /// The actions that they are made of, if there are any.
    pub talking: Talking,
}

impl Play {
    /// The language that it is written in, and then those of its translations.
    pub fn languages(&self) -> impl Iterator<Item = &Name> + Clone {
        let translated = self.locales.iter().map(|it| &it.name);
        std::iter::once(&self.locale).chain(translated.filter(|it| **it != self.locale))
    }

    /// The nearest of those to a locale such as `pt`, `pt-BR` or `pt_BR.UTF-8`.
    pub fn find_locale(&self, wanted: &str) -> Result<Name, String> {
        let full = wanted.split('.').next().unwrap_or_default().replace('-', "_");
        let language = |name: &str| name.split('_').next().unwrap_or_default().to_lowercase();
        let akin = self.languages().filter(|it| language(it) == language(&full));
        let nearest = akin.min_by_key(|it| (!it.eq_ignore_ascii_case(&full), it.len()));
        nearest.cloned().ok_or_else(|| {
            let (wanted, known) =
                (wanted.escape_debug(), Vec::from_iter(self.languages().map(|it| &**it)));
            format!("the play has no `locales/{wanted}.po`; it is in {}", known.join(", "))
        })
    }
    /// A play has floors if anyone walks or drives, or if it has no sea, and has fliers, or water or scenery of the land's.
    pub fn terrain(&self) -> Terrain {
        use pathema_protocol::{SceneryKind, Surface};
        let any = |way: Way| self.personas.iter().any(|it| it.used && it.role.has_way(way));
        let is_of_land = |kind| {
            !matches!(kind, SceneryKind::Seagrass | SceneryKind::Stones | SceneryKind::School)
        };
        let is_land = any(Way::Flying)
            || any(Way::Tracked)
            || self.sky.is_some()
            || self.scenery.iter().any(|it| is_of_land(it.kind))
            || self.areas.iter().any(|it| it.floor.is_some_and(|it| it.surface == Surface::Water));
        ([Way::Walking, Way::FourLegged, Way::Driving].into_iter().any(any)
            || is_land && self.water.is_none())
        .into()
    }
}

/// A kind.
#[derive(Debug)]
pub struct Kind {
    /// Its name.
    pub name: Name,
    /// The persona of an entity that is spawned as one.
    pub persona: Index,
}

/// An area, a prop or a character that is there at the start.
#[derive(Debug, Default)]
pub struct Entity {
    /// Its name.
    pub name: Name,
    /// Its persona.
    pub persona: Index,
    /// Where it starts. An area is in itself.
    pub area: Index,
    /// Its `at` point.
    pub at: Option<Box<[Expr; 3]>>,
    /// Its own starting values, by attribute, where they differ from its persona's.
    pub starts: Vec<(Index, Expr)>,
}

/// The geometry of an area.
#[derive(Debug, Default)]
pub struct Area {
    /// Its least and greatest corners.
    pub bounds: Option<(DVec3, DVec3)>,
    /// What it is paved with.
    pub floor: Option<Floor>,
    /// The areas that a path leads to.
    pub paths: Vec<Index>,
}

/// Something that befalls the whole world for a while.
#[derive(Debug)]
pub struct Happening {
    /// Its name.
    pub name: Name,
    /// When it fires.
    pub timing: Timing,
    /// What must hold for it to fire.
    pub when: Option<Expr>,
    /// How long it lasts, in seconds.
    pub lasts: Expr,
}

/// When a happening fires.
#[derive(Debug)]
pub enum Timing {
    /// Daily, this long after midnight.
    At(Time),
    /// After each period of this many seconds.
    Every(Expr),
    /// When a sensor does.
    On(Index),
}

/// A test.
#[derive(Debug)]
pub struct Test {
    /// Its title.
    pub title: String,
    /// Its checks, each with its place.
    pub checks: Vec<(Span, Check)>,
    /// At how many seeds it is run.
    pub seeds: u64,
}

/// One line of a test. Entities are indices into [`Play::entities`].
#[derive(Debug)]
pub enum Check {
    /// `press sensor`
    Press(Index),
    /// `make who call`
    Make(Index, Call),
    /// `choose who text`
    Choose(Index, String),
    /// In an aim, a character takes one of its choices at random.
    ChooseAny(Index),
    /// `put who in where`
    Put(Index, Index),
    /// `set who.attribute = value`
    Set(Index, Effect),
    /// `thwart who action`
    Thwart(Index, Index),
    /// `cycle`
    Cycle {
        /// How many times.
        times: u64,
        /// Whether directives keep running.
        early: bool,
        /// The time that passes before each.
        after: Time,
    },
    /// `run time always who: condition`
    Run(Time, Option<(Index, Expr)>),
    /// `expect who: condition`
    Expect(Index, Expr),
    /// `watch names`, each as the outside would give it.
    Watch(Vec<Name>),
}
