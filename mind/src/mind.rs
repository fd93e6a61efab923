//! The mind as a library.

use pathema_protocol::{Fault as Error, Input, News, Report};

use crate::module::MindModule;
use crate::order::{Order, Value};
use crate::play::Play;

/// The minds of all a play's characters.
///
/// It reads no clock and does no I/O: the same play, seed and calls always give the same orders.
/// Whatever it is told happens at the next [`step`](Self::step): moves and outcomes first, and then
/// inputs, in the order told.
pub struct Mind {
    module: MindModule,
    report: Report,
    errors: Vec<String>,
}

impl Mind {
    /// Opens a play at time 0.
    pub fn new(play: &Play, seed: u64) -> Self {
        let module = MindModule::new(play, seed, 0, false);
        Self { module, report: Report::default(), errors: Vec::new() }
    }

    /// Moves on to a time, in milliseconds, and lets whoever is due think. Time never goes back.
    pub fn step(&mut self, time: u64) -> Vec<Order> {
        let script = self.module.write(time.min(1 << 52), std::mem::take(&mut self.report));
        self.errors = script.errors;
        script.changes.into_iter().filter_map(Order::of).collect()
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
        let who = self.module.name(who)?;
        self.report.news.push(News::Moved { who, at: to.into() });
        Ok(())
    }

    /// An entity has come into an area by itself. Say so before a directive that took it there is done.
    pub fn crossed(&mut self, who: &str, area: &str) -> Result<(), Error> {
        let (who, area) = (self.module.name(who)?, self.module.name(area)?);
        self.report.news.push(News::Crossed { who, area });
        Ok(())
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

    fn input(&mut self, input: Input) -> Result<(), Error> {
        self.module.check(&input)?;
        self.report.inputs.push(input);
        Ok(())
    }
}
