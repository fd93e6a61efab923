//! The mind as a module of the ring: it takes reports, and writes scripts.

use std::sync::Arc;

use pathema_grammar::play::Index;
use pathema_protocol::{
    Change, Control, Datum, Directive, Fault, Input, Line, Module, Name, News, Programme, Report,
    Script, Snapshot, Time, Wire, seconds,
};
use rustc_hash::FxHashSet;
use serde_json::json;

use crate::act::speech::caption;
use crate::engine::{Ending, Engine, find};
use crate::eval::Outgoing;
use crate::inspector::Inspector;
use crate::play::Play;
use crate::state::{Id, NameTable, SNAPSHOT_VERSION, Saved, State, Value, World};
use crate::told::Told;
use crate::view::Inspection;

/// The most wrong names in news that are reported.
const WRONG_NEWS: usize = 200;

/// The minds of a play's characters, for a body that is somewhere else.
pub struct MindModule {
    pub(crate) engine: Engine,
    /// The wrong names that the body has given. Such a body does so in every tick, and each is reported once.
    wrong_news: FxHashSet<String>,
    told: Told,
    /// Whether feelings and statuses are wanted. A game reads them when it likes.
    pub(crate) has_body: bool,
}

impl MindModule {
    /// Opens a play at a story time. With `trace`, its scripts carry the story.
    pub fn new(play: &Play, seed: u64, start: Time, trace: bool) -> Self {
        let engine = Engine::new(play.compiled.clone(), seed, start, trace);
        Self { engine, wrong_news: FxHashSet::default(), told: Told::default(), has_body: true }
    }

    /// Sets how many threads think. It never changes a result.
    #[cfg(feature = "threads")]
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Fault> {
        self.engine.set_threads(threads)
    }

    /// What the other modules need to know of the play, as it stands.
    pub fn programme(&self) -> Programme {
        self.engine.programme()
    }

    /// Takes a report, lets whoever is due think, and gives what they decide.
    pub fn write(&mut self, time: Time, mut report: Report) -> Script {
        self.answer(time, &mut report)
    }

    /// The same, leaving the report empty, to be filled again.
    pub(crate) fn answer(&mut self, time: Time, report: &mut Report) -> Script {
        let mut script = self.decide(time, report);
        for (_, what) in self.engine.out().lines.drain(..) {
            script.trace.push(Line { time: seconds(time), what });
        }
        for problem in self.engine.take_problems() {
            script.errors.push(problem.diagnostic().render(&self.engine.compiled.sources, false));
        }
        script
    }

    /// The same, leaving the story and the problems with the engine.
    pub(crate) fn decide(&mut self, time: Time, report: &mut Report) -> Script {
        let mut script = Script { time, viewpoint: report.viewpoint, ..Script::default() };
        self.engine.advance_to(time);
        if !report.news.is_empty() {
            for fault in self.hear(&mut report.news) {
                if self.wrong_news.len() < WRONG_NEWS && self.wrong_news.insert(fault.to_string()) {
                    let warning = "warning: some of the body's news was ignored, and more may be";
                    script.errors.push(format!("{warning}: {fault}"));
                }
            }
        }
        // An input or the cycle may give up the slot of one who has gone, so the body is told first.
        self.write_orders(&mut script);
        self.engine.dismiss_untracked();
        self.write_orders(&mut script);
        let (mut statuses, mut unheeded) = (Vec::new(), FxHashSet::default());
        for input in &report.inputs {
            // A value that comes and goes within one report is still noticed.
            if let Input::Set { who, attribute, .. } = input
                && !unheeded.insert((who, attribute))
            {
                self.think(&mut script, &mut statuses);
                unheeded.retain(|&set| set == (who, attribute));
            }
            if let Err(why) = self.engine.input(input) {
                script.errors.push(format!("error: an input was refused: {why}"));
            }
            self.write_orders(&mut script);
        }
        self.think(&mut script, &mut statuses);
        if report.inputs.iter().any(|input| matches!(input, Input::Watch { .. })) {
            statuses = self.engine.watched_characters();
        }
        for id in statuses {
            script.changes.push(Change::Status(self.engine.status(id)));
        }
        report.inputs.clear();
        script.curtain = self.engine.is_over();
        script
    }

    /// When it next has anything to do, unless it is sent news or an input first.
    pub fn idle_until(&self) -> Option<Time> {
        self.engine.next_due()
    }

    /// Gives a cycle to whoever is due. Those of them who are watched are added to `statuses`.
    fn think(&mut self, script: &mut Script, statuses: &mut Vec<Id>) {
        self.engine.end_resumed();
        self.write_orders(script);
        statuses.retain(|&id| self.engine.state.world.is_present(id));
        let Some(thinkers) = self.engine.cycle() else { return self.write_orders(script) };
        for &id in thinkers.iter().filter(|_| self.has_body) {
            let mut cx = self.engine.context(id);
            cx.has_perceived = true;
            script.changes.extend(self.told.update(&mut cx));
            if self.engine.is_watched(id) {
                statuses.push(id);
            }
        }
        self.engine.recycle(thinkers);
        self.write_orders(script);
    }

    /// Returns to the state in a snapshot. If that is of the very same play, it does so exactly, and
    /// gives `None`. Otherwise it is as if the play had been edited: see [`Self::reload`].
    pub fn resume(&mut self, snapshot: &Snapshot) -> Result<Option<Vec<String>>, Fault> {
        let version = snapshot.version("mind", SNAPSHOT_VERSION)?;
        let Saved::<NameTable, State, _> { mut name_table, mut state, felt, companies } =
            snapshot.state()?;
        state.restore_companies(companies);
        if version == 1 {
            name_table.upgrade(&self.engine.name_table());
        }
        let dropped = if name_table == *self.engine.name_table() {
            self.engine.restore(state);
            self.told = Told::of(felt);
            None
        } else {
            Some(self.migrate(state, name_table.into()))
        };
        if version == 1 {
            self.engine.time_directives();
        }
        Ok(dropped)
    }

    /// Goes on with another play. All that the two share by name is kept: places, attributes, needs,
    /// feelings, beliefs, opinions, and the goals in which only numbers have changed. Gives what it
    /// had to drop, in words. The body may carry on if the two programmes are the same; if not, see
    /// [`Self::restage`].
    pub fn reload(&mut self, play: &Play) -> Vec<String> {
        let name_table = self.engine.name_table();
        let state = std::mem::take(&mut self.engine.state);
        if let Some(causes) = &mut self.engine.causes {
            causes.relocate(&self.engine.compiled.sources, play.sources());
        }
        self.engine.compiled = play.compiled.clone();
        self.migrate(state, name_table)
    }

    fn migrate(&mut self, old: State, name_table: Arc<NameTable>) -> Vec<String> {
        let compiled = Arc::clone(&self.engine.compiled);
        let tracing = self.engine.scratch.out.tracing;
        let World { seed, now, lag, .. } = old.world;
        let mut engine = Engine::with_lag(compiled, seed, now, lag, tracing);
        let dropped = engine.migrate(old, name_table);
        self.replace_engine(engine);
        dropped
    }

    /// Begins the play again, as it opened at `start`. Story time goes on. If it `remembers`, its
    /// characters keep all but their places and their goals. The body must be given [`Self::restage`].
    pub fn restart(&mut self, start: Time, remembers: bool) {
        let engine = self.engine.restart(start, remembers);
        self.replace_engine(engine);
    }

    fn replace_engine(&mut self, mut engine: Engine) {
        engine.succeed(&mut self.engine);
        self.engine = engine;
        self.told = Told::default();
    }

    /// The programme for a body and a stage that are to open afresh, with everyone where they are
    /// now. The next script tells them the rest, and what is being done.
    pub fn restage(&mut self) -> Programme {
        self.told = Told::default();
        self.engine.restage()
    }

    /// Each character's features and mood, for someone who has not heard the scripts so far.
    pub fn everyones_feelings(&mut self) -> Vec<Change> {
        let (told, mut untold) = (self.told.by_id().into_keys(), Told::default());
        told.filter_map(|id| untold.update(&mut self.engine.context(id))).collect()
    }

    /// A view into its minds.
    pub fn insight(&mut self) -> Inspector<'_> {
        Inspector { engine: &mut self.engine }
    }

    /// Keeps the causes of what these characters, and some who are `coming`, feel and do from now on.
    pub(crate) fn explain(
        &mut self,
        names: &[impl AsRef<str>],
        coming: impl Iterator<Item = Name>,
    ) -> Result<(), Fault> {
        let mut inspector = self.insight();
        let names: Result<Vec<_>, _> =
            names.iter().map(|it| inspector.character(it.as_ref())).collect();
        names.map(|names| inspector.witness(names.into_iter().chain(coming)))
    }

    /// Says whether an input would be refused, as things stand.
    pub fn check(&mut self, input: &Input) -> Result<(), Fault> {
        self.engine.check(input)
    }

    /// The name of an entity or an area that is present, as the play spells it.
    pub fn name(&mut self, name: &str) -> Result<Name, Fault> {
        self.engine.find(name).map(|id| self.engine.state.world.entities[id.slot()].name.clone())
    }

    /// One of an entity's own features, attributes or needs, now.
    pub fn read(&mut self, who: &str, name: &str) -> Result<Datum, Fault> {
        self.engine.visit(who, false, |engine| {
            let id = engine.find(who)?;
            let index = find("feature or attribute", name, engine.compiled.play.attributes.iter())?;
            read(engine, id, index)
        })?
    }

    /// Moves come first, since `requires` asks where things are when a directive ends. Gives the
    /// wrong names.
    fn hear(&mut self, news: &mut Vec<News>) -> Vec<Fault> {
        let (mut endings, mut faults) = (Vec::new(), Vec::new());
        for item in news.drain(..) {
            match item {
                News::Crossed { who, area } => {
                    faults.extend(self.engine.locate(&who, Some(&area), None).err())
                }
                News::Moved { who, at } => {
                    faults.extend(self.engine.locate(&who, None, Some(at)).err())
                }
                News::Saw { who, gained, lost } => {
                    let names = [&who].into_iter().filter(|it| !it.is_empty()).chain(&gained);
                    faults.extend(names.filter_map(|it| self.engine.find_unless_gone(it).err()));
                    self.engine.see(&who, &gained, &lost);
                }
                News::Surveyed { site, ground } => self.engine.state.world.ways.learn(site, ground),
                News::Done { id } => endings.push((id, Ending::Done)),
                News::Failed { id, reason } => endings.push((id, Ending::Failed(reason))),
            }
        }
        endings.sort_by_key(|&(id, _)| {
            self.engine.directive(id).map(|(who, running)| (running.cycle, who, id))
        });
        let ids = Vec::from_iter(endings.iter().map(|ending| ending.0));
        self.engine
            .settle(&ids, |position| std::mem::replace(&mut endings[position].1, Ending::Done));
        faults
    }

    fn write_orders(&mut self, script: &mut Script) {
        let under_way = self.engine.take_under_way();
        let mut orders = std::mem::take(&mut self.engine.out().orders);
        script.changes.reserve(orders.len());
        for (who, order) in orders.drain(..) {
            let world = &self.engine.state.world;
            let name = |id: Id| world.entities[id.slot()].name.clone();
            script.changes.extend(match order {
                Outgoing::Cancel(id) => Some(Change::Cancel { id }),
                Outgoing::Enter => {
                    Some(Change::Enter(self.engine.entrance(&world.entities[who.slot()])))
                }
                Outgoing::Put(place) => Some(Change::Put { who: name(who), into: name(place) }),
                Outgoing::Leave => {
                    self.told.forget(who);
                    Some(Change::Leave { who: name(who) })
                }
                Outgoing::Change(change) => {
                    if matches!(*change, Change::Leave { .. }) {
                        self.told.forget(who);
                    }
                    Some(*change)
                }
                Outgoing::Direct { id, text, takes, speaks, .. } => {
                    let text = self.engine.scratch.out.sentence(text);
                    let under_way = under_way.binary_search(&id).is_ok();
                    self.directive(id, text, takes.unwrap_or_default(), under_way)
                        .map(|directive| Change::Direct(Directive { speaks, ..directive }))
                }
            });
        }
        self.engine.out().orders = orders;
        self.engine.out().text.clear();
    }

    /// A directive with its parts, unless it was cancelled in the cycle that issued it.
    fn directive(
        &mut self,
        id: u64,
        text: String,
        takes: Time,
        under_way: bool,
    ) -> Option<Directive> {
        let (who, running) = self.engine.directive(id)?;
        let world = &self.engine.state.world;
        let action = &self.engine.compiled.actions[running.action as usize];
        let (objects, options) = running.arguments.split_at(action.objects.len());
        let options = action.options.iter().zip(options);
        let target = running.goes_to.entity().and_then(|id| world.entity(id));
        let mut directive = Directive {
            id,
            text,
            takes,
            under_way,
            who: world.entities[who.slot()].name.clone(),
            verb: action.name.clone(),
            objects: objects.iter().map(|&object| world.datum(object)).collect(),
            options: Default::default(),
            goes_to: target.map(|entity| entity.name.clone()),
            caption: None,
            speaks: false,
            via: Vec::new(),
            barred: false,
            locked: self
                .engine
                .locked_doors()
                .map(|it| world.entities[it.slot()].name.clone())
                .collect(),
        };
        directive.options.extend(options.map(|((name, _), &it)| (name.clone(), world.datum(it))));
        if let Some(detour) = self.engine.state.detours.get(&id) {
            let name = |id: &Id| world.entities[id.slot()].name.clone();
            directive.via = detour.via.iter().chain(&detour.door).map(name).collect();
            directive.barred = detour.stop.is_some();
            directive.goes_to = detour.stop.as_ref().map(name).or(directive.goes_to);
        }
        if action.caption.is_some() {
            let (action, arguments) = (running.action, running.arguments.clone());
            directive.caption = caption(&mut self.engine.context(who), action, &arguments);
        }
        Some(directive)
    }
}

/// One of an entity's own features, attributes or needs, now.
pub(crate) fn read(engine: &mut Engine, id: Id, index: Index) -> Result<Datum, Fault> {
    match engine.peek(id, &[index])[..] {
        [value] if value != Value::BLANK => Ok(engine.state.world.datum(value)),
        _ => {
            let (who, name) = (
                &engine.state.world.entities[id.slot()].name,
                &engine.compiled.play.attributes[index as usize],
            );
            Err(Fault::new(format!("`{who}` has no feature or attribute `{name}`")))
        }
    }
}

/// The whole state of a mind.
pub(crate) fn snapshot(engine: &Engine, told: &Told) -> Result<Snapshot, Fault> {
    let (name_table, state) = (engine.name_table(), &engine.state);
    let (felt, companies) = (told.by_id(), state.stored_companies());
    Snapshot::packed(SNAPSHOT_VERSION, &Saved { name_table, state, felt, companies })
}

impl Module for MindModule {
    type Input = Report;
    type Output = Script;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        let engine = &self.engine;
        let is_just_opened = engine.state.world.seed == programme.seed
            && engine.now() == programme.start
            && engine.scratch.out.tracing == programme.trace
            && engine.state.world.cycles == 0;
        if !is_just_opened {
            let Programme { seed, start, trace, .. } = *programme;
            self.wrong_news.clear();
            self.replace_engine(Engine::new(Arc::clone(&engine.compiled), seed, start, trace));
        }
        let locale = programme.locale.clone();
        locale.map_or(Ok(()), |locale| self.engine.input(&Input::Locale { locale }))
    }

    fn step(&mut self, time: Time, report: Report) -> Result<Script, Fault> {
        Ok(self.write(time, report))
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        snapshot(&self.engine, &self.told)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.resume(snapshot).map(drop)
    }

    fn control(&mut self, request: Control) -> Result<Option<Control>, Fault> {
        Ok(Some(match request {
            Control::Read { who, name } => {
                Control::Value { value: self.read(&who, &name)?, who, name }
            }
            Control::Inspect { who } => {
                Control::Inspection { mind: json!(Inspection::of(self.insight().inspect(&who)?)) }
            }
            Control::Explain { names } => {
                return self.explain(&names, std::iter::empty()).map(|()| None);
            }
            Control::Why { who, not } => {
                let reasons = match not {
                    Some(verb) => self.insight().why_not(&who, &verb)?,
                    None => self.insight().why(&who)?,
                };
                Control::Reasons {
                    text: reasons.iter().map(|it| format!("{it}\n")).collect(),
                    reasons: json!(reasons),
                }
            }
            Control::Reload { files } => {
                let files = Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text)));
                Control::Reloaded { dropped: self.reload(&Play::from_files(&files)?) }
            }
            Control::AddArea { name, like, at } => {
                return self.engine.add_area(&name, &like, at.into()).map(|()| None);
            }
            Control::SetPath { from, to, open } => {
                return self.engine.set_path(&from, &to, open).map(|()| None);
            }
            other => return Err(Wire::Control(other).misdirected()),
        }))
    }
}
