//! The mind as a library.

use pathema_protocol::{Datum, Fault as Error, Input, Module, Name, News, Report, Snapshot};
use rustc_hash::FxHashMap;

use crate::insight::Reason;
use crate::module::MindModule;
use crate::order::{Order, Value};
use crate::play::Play;
use crate::view::Inspection;

/// The minds of all a play's characters.
///
/// It reads no clock and does no I/O: the same play, seed and calls always give the same orders.
/// Whatever it is told happens at the next [`step`](Self::step): moves and outcomes first, and then
/// inputs, in the order told.
pub struct Mind {
    module: MindModule,
    report: Report,
    errors: Vec<String>,
    dropped: Vec<String>,
    /// Those who are to be spawned or removed at the next step, each with the position of its last such input.
    newcomers: FxHashMap<Name, usize>,
}

/// The entities that an input names.
fn names_in(input: &Input) -> impl Iterator<Item = &Name> {
    let (names, values): ([_; 2], &[Datum]) = match input {
        Input::Make { who, objects, .. } => ([Some(who), None], objects),
        Input::Set { who, value, .. } => ([Some(who), None], std::slice::from_ref(value)),
        Input::Put { who, into } | Input::Spawn { who, into, .. } => ([Some(who), Some(into)], &[]),
        Input::Remove { who } => ([Some(who), None], &[]),
        Input::Budget { near, .. } => ([near.as_ref(), None], &[]),
        _ => ([None; 2], &[]),
    };
    let values = values
        .iter()
        .filter_map(|it| if let Datum::Entity { name } = it { Some(name) } else { None });
    names.into_iter().flatten().chain(values)
}

impl Mind {
    /// Opens a play at time 0.
    pub fn new(play: &Play, seed: u64) -> Self {
        let module = MindModule::new(play, seed, 0, false);
        Self {
            module,
            report: Report::default(),
            errors: Vec::new(),
            dropped: Vec::new(),
            newcomers: FxHashMap::default(),
        }
    }

    /// Moves on to a time, in milliseconds, and lets whoever is due think. Time never goes back.
    pub fn step(&mut self, time: u64) -> Vec<Order> {
        let script = self.module.write(time.min(1 << 52), std::mem::take(&mut self.report));
        self.errors = script.errors;
        self.newcomers.clear();
        script.changes.into_iter().filter_map(Order::of).collect()
    }

    /// The time of the last step, from which a mind that has been restored goes on.
    pub fn time(&self) -> u64 {
        self.module.engine.now()
    }

    /// Its whole state, with what it has been told since the last step. Every later release opens it, as do
    /// `pathema mind` and each binding.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(self.module.snapshot()?.text_with(&self.report).into_bytes())
    }

    /// Goes on from what [`save`](Self::save) gave, with the directives that were running. Under the same play it
    /// does so exactly. Under another, it is as after a [`reload`](Self::reload).
    pub fn restore(play: &Play, data: &[u8]) -> Result<Self, Error> {
        let text = str::from_utf8(data).map_err(|_| Error::new("this is not a saved mind"))?;
        let (snapshot, report) = Snapshot::from_text_with(text)?;
        let mut mind = Self::new(play, 0);
        mind.report.news = report.news;
        report.inputs.into_iter().for_each(|input| mind.queue(input));
        mind.dropped = mind.module.resume(&snapshot)?.unwrap_or_default();
        Ok(mind)
    }

    /// Goes on with another play, keeping all that the two share by name: places, values, feelings, beliefs, and
    /// goals in which only numbers have changed. The next step cancels the directives of the other goals.
    pub fn reload(&mut self, play: &Play) -> Result<(), Error> {
        self.module.reload(play).map(|dropped| self.dropped = dropped)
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
        match self.newcomer(who) {
            Some(Input::Spawn { at, .. }) => *at = Some(to.into()),
            _ => self.report.news.push(News::Moved { who: self.module.name(who)?, at: to.into() }),
        }
        Ok(())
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

    /// Takes an entity away. Everyone forgets it.
    pub fn remove(&mut self, who: &str) -> Result<(), Error> {
        self.input(Input::Remove { who: who.into() })
    }

    /// Lets at most so many characters think in a step, or all if it is 0. The rest think in the next steps, and miss
    /// no event. Those who are nearest to `near`, and those who have waited longest, go first.
    pub fn set_budget(&mut self, cycles: u32, near: Option<&str>) -> Result<(), Error> {
        self.input(Input::Budget { cycles, near: near.map(Into::into) })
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

    /// The input that is to spawn someone at the next step.
    fn newcomer(&mut self, name: &str) -> Option<&mut Input> {
        let position = *self.newcomers.get(name)?;
        self.report.inputs.get_mut(position).filter(|it| matches!(it, Input::Spawn { .. }))
    }

    fn input(&mut self, input: Input) -> Result<(), Error> {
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
