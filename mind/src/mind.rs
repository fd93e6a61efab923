//! The mind as a library.

use glam::Vec3;
use pathema_protocol::{
    Datum, Fault as Error, Input, LATEST, Module, Name, News, Report, Snapshot,
};
use rustc_hash::FxHashMap;

use crate::handle::{Handle, Handles};
use crate::insight::Reason;
use crate::module::{MindModule, read};
use crate::order::{Order, Value};
use crate::play::Play;
use crate::state::Id;
use crate::view::Inspection;

/// The minds of all a play's characters.
///
/// It reads no clock and does no I/O: the same play, seed and calls always give the same orders.
/// Whatever it is told happens at the next [`step`](Self::step): moves and outcomes first, and then
/// inputs, in the order told.
pub struct Mind {
    play: Play,
    module: MindModule,
    report: Report,
    /// The moves of the next step. There may be one for everyone, so they are kept apart, with no names.
    moves: Vec<(Id, Vec3)>,
    handles: Handles,
    visitor: Option<Box<dyn Visitor>>,
    errors: Vec<String>,
    dropped: Vec<String>,
    /// Those who are to be spawned or removed at the next step, each with the position of its last such input.
    newcomers: FxHashMap<Name, usize>,
}

/// What looks into a game's mind before each step, as the control room does.
pub trait Visitor: Send + Sync {
    /// It may tell the mind things, as the game does.
    fn visit(&mut self, mind: &mut Mind);
}

/// The entities that an input names.
fn names_in(input: &Input) -> impl Iterator<Item = &Name> {
    let (names, values): ([_; 2], &[Datum]) = match input {
        Input::Make { who, objects, .. } => ([Some(who), None], objects),
        Input::Set { who, value, .. } => ([Some(who), None], std::slice::from_ref(value)),
        Input::Put { who, into } | Input::Spawn { who, into, .. } => ([Some(who), Some(into)], &[]),
        Input::Remove { who } | Input::Throttle { near: who, .. } => ([Some(who), None], &[]),
        Input::Budget { near, .. } => ([near.as_ref(), None], &[]),
        _ => ([None; 2], &[]),
    };
    let values = values
        .iter()
        .filter_map(|it| if let Datum::Entity { name } = it { Some(name) } else { None });
    names.into_iter().flatten().chain(values)
}

/// Whether a save could hold an input.
fn is_finite(input: &Input) -> bool {
    let fits = |value: &Datum| !matches!(value, Datum::Number(it) if !it.is_finite());
    match input {
        Input::Make { objects, .. } => objects.iter().all(fits),
        Input::Set { value, .. } => fits(value),
        Input::Throttle { beyond, .. } => beyond.is_finite(),
        _ => true,
    }
}

impl Mind {
    /// Opens a play at time 0.
    pub fn new(play: &Play, seed: u64) -> Self {
        let mut module = MindModule::new(play, seed, 0, false);
        module.has_body = false;
        Self {
            play: play.clone(),
            module,
            moves: Vec::new(),
            handles: Handles::default(),
            visitor: None,
            report: Report::default(),
            errors: Vec::new(),
            dropped: Vec::new(),
            newcomers: FxHashMap::default(),
        }
    }

    /// Moves on to a time, in milliseconds, and lets whoever is due think. Time never goes back.
    pub fn step(&mut self, time: u64) -> Vec<Order> {
        if let Some(mut visitor) = self.visitor.take() {
            visitor.visit(self);
            self.visitor = Some(visitor);
        }
        let (time, engine) = (time.min(LATEST), &mut self.module.engine);
        for (id, at) in self.moves.drain(..) {
            if engine.state.world.is_present(id) {
                engine.place(id, None, Some(at));
            }
        }
        let script = self.module.answer(time, &mut self.report);
        self.errors = script.errors;
        self.newcomers.clear();
        script.changes.into_iter().filter_map(Order::of).collect()
    }

    /// The play that it has now.
    pub fn play(&self) -> &Play {
        &self.play
    }

    /// The time of the last step, from which a mind that has been restored goes on.
    pub fn time(&self) -> u64 {
        self.module.engine.now()
    }

    /// Its whole state, with what it has been told since the last step. Every later release opens it, as do
    /// `pathema mind` and each binding.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        let mut report = self.report.clone();
        report.news.extend(self.moves_by_name());
        Ok(self.module.snapshot()?.text_with(&report).into_bytes())
    }

    /// Goes on from what [`save`](Self::save) gave, with the directives that were running. Under the same play it
    /// does so exactly. Under another, it is as after a [`reload`](Self::reload).
    pub fn restore(play: &Play, data: &[u8]) -> Result<Self, Error> {
        let text = str::from_utf8(data).map_err(|_| Error::new("this is not a saved mind"))?;
        let (snapshot, report) = Snapshot::from_text_with(text)?;
        let mut mind = Self::new(play, 0);
        report.inputs.into_iter().for_each(|input| mind.queue(input));
        mind.dropped = mind.module.resume(&snapshot)?.unwrap_or_default();
        mind.hear(report.news);
        Ok(mind)
    }

    /// Goes on with another play, keeping all that the two share by name: places, values, feelings, beliefs, and
    /// goals in which only numbers have changed. The next step cancels the directives of the other goals.
    pub fn reload(&mut self, play: &Play) -> Result<(), Error> {
        let moves = Vec::from_iter(self.moves_by_name());
        self.moves.clear();
        (self.play, self.dropped) = (play.clone(), self.module.reload(play));
        self.hear(moves);
        Ok(())
    }

    /// What the play had no place for at the last `restore` or `reload`. It comes back if a later play has.
    pub fn dropped(&self) -> &[String] {
        &self.dropped
    }

    /// The errors and warnings of the last step, ready to print. The play has gone on without
    /// whatever caused them. Each place in the play is reported once.
    pub fn errors(&self) -> &[String] {
        &self.errors
    }

    /// A directive has been carried out. One that has been cancelled is ignored.
    pub fn done(&mut self, directive: u64) {
        self.report.news.push(News::Done { id: directive });
    }

    /// A directive could not be carried out.
    pub fn failed(&mut self, directive: u64, reason: &str) {
        self.report.news.push(News::Failed { id: directive, reason: reason.into() });
    }

    /// An entity is now at a point, in metres with y up. `distance` is measured between these.
    pub fn moved(&mut self, who: &str, to: [f32; 3]) -> Result<(), Error> {
        if !Vec3::from(to).is_finite() {
            return Err(Error::new(format!(
                "the point of `{}` must be finite",
                who.escape_debug()
            )));
        }
        match self.newcomer(who) {
            Some(Input::Spawn { at, .. }) => *at = Some(to.into()),
            _ => self.moves.push((self.module.engine.find(who)?, to.into())),
        }
        Ok(())
    }

    /// The same for many. A wrong name does not stop the rest, and the error has a line for each.
    pub fn moved_all(
        &mut self,
        moves: impl IntoIterator<Item = (Handle, [f32; 3])>,
    ) -> Result<(), Error> {
        let mut refused = Vec::new();
        for (who, to) in moves {
            let is_plain = self.newcomers.is_empty() && Vec3::from(to).is_finite();
            match self.handles.entity(who, &mut self.module.engine).filter(|_| is_plain) {
                Some(id) => self.moves.push((id, to.into())),
                None => {
                    let moved = self.handles.name(who).and_then(|name| self.moved(&name, to));
                    refused.extend(moved.err().map(|why| why.to_string()));
                }
            }
        }
        if refused.is_empty() { Ok(()) } else { Err(Error::new(refused.join("\n"))) }
    }

    /// A number that stands for the name of an entity, or of a feature, an attribute or a need, in
    /// [`moved_all`](Self::moved_all) and [`read_by_handle`](Self::read_by_handle). It lasts as long as this mind, through reloads, and
    /// need not name anything yet.
    pub fn handle(&mut self, name: &str) -> Handle {
        self.handles.add(name)
    }

    /// An entity has come into an area by itself. Say so before a directive that took it there is done.
    pub fn crossed(&mut self, who: &str, area: &str) -> Result<(), Error> {
        let (who, area) = (self.module.name(who)?, self.module.name(area)?);
        self.report.news.push(News::Crossed { who, area });
        Ok(())
    }

    /// Some have come into the sight of a character that has `sight`, and some have gone out of it. After the first
    /// such call, each character with `sight` sees only what it is told, and not its area.
    pub fn saw(&mut self, who: &str, gained: &[&str], lost: &[&str]) -> Result<(), Error> {
        let mut names =
            |names: &[&str]| names.iter().map(|it| self.module.name(it)).collect::<Result<_, _>>();
        let (gained, lost) = (names(gained)?, names(lost)?);
        self.report.news.push(News::Saw { who: self.module.name(who)?, gained, lost });
        Ok(())
    }

    /// Brings on an entity under a name of the game's own, in an area or in another's keeping. `kind` is a cast,
    /// which may be `cast 0`, or a kind that the play spawns.
    pub fn spawn(&mut self, who: &str, kind: &str, into: &str) -> Result<(), Error> {
        if self.newcomer(who).is_some() {
            return Err(Error::new(format!("`{who}` is already being spawned")));
        }
        self.input(Input::Spawn { who: who.into(), kind: kind.into(), into: into.into(), at: None })
    }

    /// Adds an area at once, under a name of the game's own, with the traits of one that the play declares.
    pub fn add_area(&mut self, name: &str, like: &str, centre: [f32; 3]) -> Result<(), Error> {
        self.module.engine.add_area(name, like, centre.into())
    }

    /// Adds a two-way path between two areas at once, or removes one, even of the play's.
    pub fn set_path(&mut self, from: &str, to: &str, open: bool) -> Result<(), Error> {
        self.module.engine.set_path(from, to, open)
    }

    /// Takes an entity away, and everyone forgets it. An area that was added goes with all that is in it.
    pub fn remove(&mut self, who: &str) -> Result<(), Error> {
        self.input(Input::Remove { who: who.into() })
    }

    /// Lets at most so many characters think in a step, or all if it is 0. The rest think in the next steps, and miss
    /// no event. Those who are nearest to `near`, and those who have waited longest, go first.
    pub fn set_budget(&mut self, cycles: u32, near: Option<&str>) -> Result<(), Error> {
        self.input(Input::Budget { cycles, near: near.map(Into::into) })
    }

    /// Has characters that are more than `beyond` metres from `near` think once in `every` milliseconds at most, or
    /// lifts that limit if it is 0. Being in another area counts as 50 m more. They miss no event.
    pub fn throttle(&mut self, near: &str, beyond: f32, every: u64) -> Result<(), Error> {
        self.input(Input::Throttle { near: near.into(), beyond, every })
    }

    /// Fires a sensor.
    pub fn press(&mut self, sensor: &str) -> Result<(), Error> {
        self.input(Input::Press { sensor: sensor.into() })
    }

    /// Someone, such as the player, has just done an action.
    pub fn make(&mut self, who: &str, verb: &str, objects: &[Value]) -> Result<(), Error> {
        self.input(Input::Make {
            who: who.into(),
            verb: verb.into(),
            objects: objects.iter().map(Value::datum).collect(),
        })
    }

    /// A player takes one of the choices in its last [`Order::Offer`].
    pub fn choose(&mut self, who: &str, text: &str) -> Result<(), Error> {
        self.input(Input::Choose { who: who.into(), text: text.into() })
    }

    /// Gives lines, choices and captions in another of the play's languages, such as `pt`.
    pub fn set_locale(&mut self, locale: &str) -> Result<(), Error> {
        self.input(Input::Locale { locale: locale.into() })
    }

    /// Puts an entity in an area, or in the keeping of another.
    pub fn put(&mut self, who: &str, into: &str) -> Result<(), Error> {
        self.input(Input::Put { who: who.into(), into: into.into() })
    }

    /// Sets an attribute or a need.
    pub fn set(&mut self, who: &str, attribute: &str, value: &Value) -> Result<(), Error> {
        self.input(Input::Set {
            who: who.into(),
            attribute: attribute.into(),
            value: value.datum(),
        })
    }

    /// Says all that the player is looking at from now on: characters, areas and houses. Whoever is
    /// in a `dormant` area or in a house thinks only while it is watched.
    pub fn watch(&mut self, names: &[&str]) -> Result<(), Error> {
        self.input(Input::Watch { names: names.iter().map(|&name| name.into()).collect() })
    }

    /// One of an entity's features, attributes or needs, or its `area` or `holder`, as of the last step.
    pub fn read(&mut self, who: &str, name: &str) -> Result<Value, Error> {
        self.module.read(who, name).map(Value::of)
    }

    /// The same, by handles.
    pub fn read_by_handle(&mut self, who: Handle, name: Handle) -> Result<Value, Error> {
        let (handles, engine) = (&mut self.handles, &mut self.module.engine);
        let datum = match handles.entity(who, engine) {
            Some(id) => handles.attribute(name, engine).and_then(|index| read(engine, id, index)),
            None => self.module.read(&handles.name(who)?, &handles.name(name)?),
        };
        datum.map(Value::of)
    }

    /// A character's emotions, mood, values, goals, opinions, facts and episodes, as of the last step.
    pub fn inspect(&mut self, who: &str) -> Result<Inspection, Error> {
        self.module.insight().inspect(who).map(Inspection::of)
    }

    /// From now on, keeps the causes of what these characters feel and do, and no others'. It slows them, and
    /// never changes the story. Without it, [`why`](Self::why) has only the values that hold now.
    pub fn explain(&mut self, names: &[&str]) -> Result<(), Error> {
        let (coming, present): (Vec<&str>, Vec<_>) =
            names.iter().partition(|&&it| self.newcomers.contains_key(it));
        self.module.explain(&present, coming.into_iter().map(Name::from))
    }

    /// Why a character is doing each thing that it is, or why it is doing nothing.
    pub fn why(&mut self, who: &str) -> Result<Vec<Reason>, Error> {
        self.module.insight().why(who)
    }

    /// For each line that could have a character do an action, what stands in the way.
    pub fn why_not(&mut self, who: &str, verb: &str) -> Result<Vec<Reason>, Error> {
        self.module.insight().why_not(who, verb)
    }

    fn moves_by_name(&self) -> impl Iterator<Item = News> {
        let world = &self.module.engine.state.world;
        self.moves
            .iter()
            .filter_map(|&(id, at)| Some(News::Moved { who: world.present(id)?.name.clone(), at }))
    }

    /// Takes back news that had yet to be heard. Whoever is no longer in the play is left out.
    fn hear(&mut self, news: Vec<News>) {
        for item in news {
            match item {
                News::Moved { who, at } => {
                    self.moves.extend(self.module.engine.named(&who).map(|id| (id, at)))
                }
                other => self.report.news.push(other),
            }
        }
    }

    /// The input that is to spawn someone at the next step.
    fn newcomer(&mut self, name: &str) -> Option<&mut Input> {
        let position = *self.newcomers.get(name)?;
        self.report.inputs.get_mut(position).filter(|it| matches!(it, Input::Spawn { .. }))
    }

    #[doc(hidden)]
    pub fn set_visitor(&mut self, visitor: Box<dyn Visitor>) {
        self.visitor = Some(visitor);
    }

    #[doc(hidden)]
    pub fn module(&mut self) -> &mut MindModule {
        &mut self.module
    }

    #[doc(hidden)]
    pub fn input(&mut self, input: Input) -> Result<(), Error> {
        if !is_finite(&input) {
            return Err(Error::new("a number must be finite"));
        }
        // What names one who is yet to come or go can be checked only at the step.
        if !names_in(&input).any(|it| self.newcomers.contains_key(it)) {
            self.module.check(&input)?;
        }
        self.queue(input);
        Ok(())
    }

    fn queue(&mut self, input: Input) {
        if let Input::Spawn { who, .. } | Input::Remove { who } = &input {
            self.newcomers.insert(who.clone(), self.report.inputs.len());
        }
        self.report.inputs.push(input);
    }
}
