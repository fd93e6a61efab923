//! All the minds of a play, with their world: what a body, real or stand-in, drives.

mod birth;
mod cycle;
mod dormancy;
mod outside;
mod pace;
mod programme;
mod record;
mod resend;
mod residents;
mod restart;
mod settle;
mod sight;
mod start;
mod succession;
mod town;
mod watch;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use pathema_grammar::{Sources, Span};
use pathema_protocol::{Fault, Name, Time};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub(crate) use outside::find;
pub(crate) use settle::{Ending, Mover};
pub(crate) use sight::Vision;
pub(crate) use succession::Legend;

use crate::act::Label;
use crate::character::Character;
use crate::character::attributes::DAY;
use crate::compile::Program;
use crate::output::{Output, Trouble};
use crate::thought::{Desk, Others, Thought};
use crate::value::Id;
use crate::world::{Log, Texts, World};

/// Why a `put` is refused.
pub(crate) const UNPUTTABLE: &str =
    "nothing can be put in itself or in what it carries, and an area cannot be moved";

/// A running play, less its body.
pub(crate) struct Engine {
    pub program: Arc<Program>,
    /// The play's text, if the mind may be saved or edited.
    pub sources: Option<Arc<Sources>>,
    /// Made when it is first needed.
    legend: OnceLock<Arc<Legend>>,
    pub state: State,
    /// The desk for whatever is done in turn. Its output is the engine's.
    pub desk: Desk,
    /// A desk for each share of a cycle that is done in parallel.
    desks: Vec<Desk>,
    /// The threads that think, if there are several.
    pool: Option<rayon::ThreadPool>,
    /// Who has each name. It is built when first needed, which a rehearsal may never do.
    names: Option<FxHashMap<Name, Id>>,
    /// The places whose troubles have been reported, so that months of them fill no disk.
    reported: FxHashSet<Option<Span>>,
    /// If not, a cycle need not ask who is watched.
    has_dormant_areas: bool,
}

/// All that a snapshot holds.
///
/// It is stored as JSON, which every later release must read. So nothing that it reaches may be
/// renamed, a new field needs `#[serde(default)]`, and a bare float must always be finite. The bits
/// of a `Value`, an `Id` and an emotion's key are a part of the format too.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// What all share.
    pub world: World,
    /// What each keeps to itself, by slot.
    pub characters: Vec<Character>,
    /// Holds the dice for the expressions that belong to no character.
    narrator: Character,
    /// Who is due to think.
    pace: pace::Pace,
    /// How many cycles the characters have taken between them.
    pub character_cycles: u64,
    /// The characters and the areas that are being looked at, in cast order.
    pub watched: Vec<Id>,
    /// Which dormant areas are awake.
    dormancy: dormancy::Dormancy,
    /// The houses that have been watched.
    town: town::Town,
    /// How many times the play has been edited.
    #[serde(default)]
    edition: u32,
    /// By edition, what the numbers mean in the archives that were made before this one.
    #[serde(default)]
    earlier_legends: BTreeMap<u32, Arc<Legend>>,
    /// What edits have taken out.
    #[serde(default)]
    absent: succession::Absent,
    /// Those of them that were being looked at.
    #[serde(default)]
    absent_watched: Vec<Name>,
}

impl Engine {
    /// Opens a play at a story time.
    pub fn new(program: Arc<Program>, seed: u64, start: Time, tracing: bool) -> Self {
        Self::with_lag(program, seed, start, 0, tracing)
    }

    /// The same, for a play whose own `time` is behind story time: see [`World::lag`].
    pub fn with_lag(
        program: Arc<Program>,
        seed: u64,
        start: Time,
        lag: Time,
        tracing: bool,
    ) -> Self {
        let play = &program.play;
        let world = World {
            now: start,
            lag,
            clock: if lag == 0 { play.clock } else { (play.clock + DAY - lag % DAY) % DAY },
            seed,
            areas: play.areas.len(),
            occupants: vec![Vec::new(); play.areas.len()],
            log: Log::new(play.areas.len()),
            texts: Texts::new(&play.texts).into(),
            ..World::default()
        };
        let state = State { world, ..State::default() };
        let mut engine = Self {
            has_dormant_areas: play.personas.iter().any(|persona| persona.is_dormant),
            desk: Desk::new(&program, tracing),
            program,
            sources: None,
            legend: OnceLock::new(),
            state,
            desks: Vec::new(),
            pool: None,
            names: None,
            reported: FxHashSet::default(),
        };
        crate::stack::to_compile(|| engine.open());
        engine
    }

    /// Sets how many threads think. It never changes a result.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Fault> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(crate::stack::THINKING);
        self.pool = (threads > 1)
            .then(|| pool.build())
            .transpose()
            .map_err(|why| Fault::new(format!("cannot start {threads} threads: {why}")))?;
        Ok(())
    }

    /// What the numbers in its state stand for.
    pub fn legend(&self) -> Arc<Legend> {
        let make = || Arc::new(Legend::of(&self.program, self.sources.as_deref()));
        self.legend.get_or_init(make).clone()
    }

    /// The same, for an archive that was made under some edition of the play.
    fn legend_of(&self, edition: u32) -> Arc<Legend> {
        self.state.earlier_legends.get(&edition).cloned().unwrap_or_else(|| self.legend())
    }

    pub fn now(&self) -> Time {
        self.state.world.now
    }

    pub fn out(&mut self) -> &mut Output {
        &mut self.desk.out
    }

    /// An entity's mind, outside its cycle.
    pub fn thought(&mut self, id: Id) -> Thought<'_> {
        Thought::new(
            &self.program,
            &self.state.world,
            id,
            &mut self.state.characters[id.slot()],
            &mut self.desk,
        )
    }

    /// An entity as the `self` of an action, which reads and sets the truth.
    pub fn truth(&mut self, id: Id) -> Thought<'_> {
        let (me, others) = Others::around(&mut self.state.characters, id);
        Thought {
            truth: Some(others),
            ..Thought::new(&self.program, &self.state.world, id, me, &mut self.desk)
        }
    }

    /// For expressions that belong to no character.
    fn narration(&mut self) -> Thought<'_> {
        Thought::new(
            &self.program,
            &self.state.world,
            Id::default(),
            &mut self.state.narrator,
            &mut self.desk,
        )
    }

    /// The entity or area of a name, if it is present.
    pub fn named(&mut self, name: &str) -> Option<Id> {
        let present = self.state.world.entities.iter().filter(|entity| entity.present);
        let names = self.names.get_or_insert_with(|| {
            present.map(|entity| (entity.name.clone(), entity.id)).collect()
        });
        names.get(name).copied()
    }

    /// The errors and warnings since the last call, less those of places that have been reported.
    pub fn take_troubles(&mut self) -> Vec<Trouble> {
        let troubles = self.desk.out.troubles.drain(..).map(|(_, trouble)| trouble);
        troubles.filter(|trouble| self.reported.insert(trouble.span)).collect()
    }

    /// Returns to a state of the very same play, and builds again what a snapshot leaves out.
    pub fn restore(&mut self, mut state: State) {
        state.world.texts().reindex();
        state.world.witness = self.state.world.witness.take();
        for entity in &mut state.world.entities {
            entity.label = Label::of_entity(&entity.name);
        }
        for character in &mut state.characters {
            character.reindex();
        }
        self.state = state;
        self.names = None;
        self.desk = Desk::new(&self.program, self.desk.out.tracing);
    }
}
