//! All the minds of a play, with their world: what a body, real or stand-in, drives.

mod areas;
mod budget;
mod conversation;
mod cycle;
mod doors;
mod dormancy;
mod inputs;
mod lifecycle;
mod migration;
mod programme;
mod record;
mod resend;
mod residents;
mod restart;
mod schedule;
mod settle;
mod sight;
mod starting_values;
mod town;
mod tracking;
mod watch;
mod witnesses;
#[cfg(feature = "threads")]
mod workers;

use std::sync::{Arc, OnceLock};

use pathema_grammar::Span;
use pathema_protocol::{Name, Time};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::{CompiledPlay, Context, Others, Output, Problem, Scratch};
use crate::insight::{CauseLog, Explainer, inquire};
use crate::reason::Agendas;
use crate::state::world::Members;
use crate::state::{DAY, Id, Label, Log, NameTable, State, Texts, World};
pub(crate) use inputs::find;
pub(crate) use settle::Ending;

/// Why a `put` is refused.
pub(crate) const UNPUTTABLE: &str =
    "nothing can be put in itself or in what it carries, and an area cannot be moved";

/// A running play, less its body.
pub(crate) struct Engine {
    pub compiled: Arc<CompiledPlay>,
    /// Notes causes for an onlooker, and changes no result.
    pub causes: Option<CauseLog>,
    /// The events since an aim's meters last heard them, if there are any meters.
    pub tap: Option<Vec<crate::state::Event>>,
    /// Made when it is first needed.
    name_table: OnceLock<Arc<NameTable>>,
    pub state: State,
    /// The working space for whatever is done in turn. Its output is the engine's.
    pub scratch: Scratch,
    agendas: Agendas,
    #[cfg(feature = "threads")]
    workers: Option<workers::Workers>,
    /// Lists that are used again, so that a cycle need not allocate.
    called: Vec<(Id, bool)>,
    ranks: Vec<(Time, Id)>,
    spare: Vec<Vec<Id>>,
    /// Who has each name. It is built when first needed, which a rehearsal may never do.
    names: Option<FxHashMap<Name, Id>>,
    /// The places whose problems have been reported, so that months of them fill no disk.
    reported: FxHashSet<Option<Span>>,
    /// If not, a cycle need not ask who is watched.
    has_dormant_areas: bool,
    /// How many cycles the characters have taken between them, less those that could not have mattered.
    pub character_cycles: u64,
}

impl Engine {
    /// Opens a play at a story time.
    pub fn new(compiled: Arc<CompiledPlay>, seed: u64, start: Time, tracing: bool) -> Self {
        Self::with_lag(compiled, seed, start, 0, tracing)
    }

    /// The same, for a play whose own `time` is behind story time: see [`World::lag`].
    pub fn with_lag(
        compiled: Arc<CompiledPlay>,
        seed: u64,
        start: Time,
        lag: Time,
        tracing: bool,
    ) -> Self {
        let play = &compiled.play;
        let world = World {
            now: start,
            lag,
            clock: if lag == 0 { play.clock } else { (play.clock + DAY - lag % DAY) % DAY },
            seed,
            areas: play.areas.len(),
            occupants: vec![Default::default(); play.areas.len()],
            log: Log::new(play.areas.len()),
            texts: Texts::new(&play.texts).into(),
            members: Members::new(compiled.groups.clone()),
            ..World::default()
        };
        let state = State { world, ..State::default() };
        let mut engine = Self {
            has_dormant_areas: play.personas.iter().any(|persona| persona.is_dormant),
            scratch: Scratch::new(&compiled, tracing),
            compiled,
            causes: None,
            tap: None,
            agendas: Agendas::default(),
            name_table: OnceLock::new(),
            state,
            #[cfg(feature = "threads")]
            workers: None,
            ranks: Vec::new(),
            called: Vec::new(),
            spare: Vec::new(),
            names: None,
            reported: FxHashSet::default(),
            character_cycles: 0,
        };
        crate::eval::stack::to_compile(|| engine.open());
        engine
    }

    /// Sets how many threads think. It never changes a result.
    #[cfg(feature = "threads")]
    pub fn set_threads(&mut self, threads: usize) -> Result<(), pathema_protocol::Fault> {
        self.workers = (threads > 1).then(|| workers::Workers::new(threads)).transpose()?;
        Ok(())
    }

    /// Takes over what is no part of the story from the engine that it replaces.
    pub fn succeed(&mut self, old: &mut Self) {
        self.causes = old.causes.take().map(CauseLog::again);
        #[cfg(feature = "threads")]
        {
            self.workers = old.workers.take().map(workers::Workers::emptied);
        }
    }

    /// What the numbers in its state stand for.
    pub fn name_table(&self) -> Arc<NameTable> {
        let make = || Arc::new(migration::describe(&self.compiled));
        self.name_table.get_or_init(make).clone()
    }

    /// The same, for an archive that was made under some edition of the play.
    fn name_table_of(&self, edition: u32) -> Arc<NameTable> {
        self.state.earlier_tables.get(&edition).cloned().unwrap_or_else(|| self.name_table())
    }

    pub fn now(&self) -> Time {
        self.state.world.now
    }

    pub fn out(&mut self) -> &mut Output {
        &mut self.scratch.out
    }

    /// An entity's mind, outside its cycle.
    pub fn context(&mut self, id: Id) -> Context<'_> {
        let me = &mut self.state.characters[id.slot()];
        Context::new(&self.compiled, &self.state.world, id, me, &mut self.scratch)
            .observed_by(self.causes.as_ref().map(|causes| causes as _))
    }

    /// An entity as the `self` of an action, which reads and sets the truth.
    pub fn truth(&mut self, id: Id) -> Context<'_> {
        let (me, others) = Others::around(&mut self.state.characters, id);
        let cx = Context::new(&self.compiled, &self.state.world, id, me, &mut self.scratch);
        let observer = self.causes.as_ref().map(|causes| causes as _);
        Context { truth: Some(others), ..cx.observed_by(observer) }
    }

    /// Asks about a character, which changes nothing.
    pub fn inquire<T>(&mut self, id: Id, ask: impl FnOnce(&mut Explainer<'_, '_>) -> T) -> T {
        let me = &mut self.state.characters[id.slot()];
        let mut cx = Context::new(&self.compiled, &self.state.world, id, me, &mut self.scratch);
        inquire(&mut cx, self.causes.as_ref(), ask)
    }

    /// The entity or area of a name, if it is present.
    pub fn named(&mut self, name: &str) -> Option<Id> {
        let names = self.names.get_or_insert_with(|| {
            self.state.world.all_present().map(|entity| (entity.name.clone(), entity.id)).collect()
        });
        names.get(name).copied()
    }

    /// The errors and warnings since the last call, less those of places that have been reported.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        let problems = self.scratch.out.problems.drain(..).map(|(_, problem)| problem);
        problems.filter(|problem| self.reported.insert(problem.span)).collect()
    }

    /// Returns to a state of the very same play, and builds again what a snapshot leaves out.
    pub fn restore(&mut self, mut state: State) {
        state.world.texts().reindex();
        state.world.list_members(self.compiled.groups.clone());
        for (entity, character) in state.world.entities.iter_mut().zip(&mut state.characters) {
            entity.label = Label::of_entity(&entity.name);
            // Another release may have kept what nothing in the play reads.
            let persona = self.compiled.persona(entity.persona);
            if !persona.keeps_models {
                character.models = Default::default();
            }
            let details = if persona.keeps_details { character.models.list.len() } else { 0 };
            character.models.details.resize_with(details, Default::default);
        }
        self.state = state;
        self.names = None;
        self.list_added_areas();
        self.scratch = Scratch::new(&self.compiled, self.scratch.out.tracing);
    }
}
