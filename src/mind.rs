//! The mind as a library.

use std::collections::BTreeMap;

use pathema_grammar::directive::Sentence;
use pathema_mind::Scriptwriter;
use pathema_protocol::{Change, Datum, Input, News, Report};

use crate::{Error, Play};

/// The minds of all a play's characters.
///
/// It reads no clock and does no I/O: the same play, seed and calls always give the same orders.
/// Whatever it is told happens at the next [`step`](Self::step), in the order told.
pub struct Mind {
    writer: Scriptwriter,
    report: Report,
    errors: Vec<String>,
}

/// A value of the play language.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `none`
    None,
    /// `true` or `false`
    Truth(bool),
    /// A number. Times are in seconds, and lengths in metres.
    Number(f64),
    /// A text, or a symbol.
    Text(String),
    /// A character, a prop or an area, by name.
    Entity(String),
}

/// Something that the game is to do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Start an action, and report its end with [`Mind::done`] or [`Mind::failed`].
    Direct(Directive),
    /// Stop the directive with this id. It needs no report.
    Cancel(u64),
    /// Show an entity that has been spawned.
    #[non_exhaustive]
    Enter {
        /// Its name.
        who: String,
        /// Its area.
        area: String,
    },
    /// Take away the entity of this name.
    Leave(String),
    /// Move an entity.
    #[non_exhaustive]
    Put {
        /// Its name.
        who: String,
        /// An area, or the entity that now carries it.
        into: String,
    },
}

/// An action that a character has decided on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Directive {
    /// Names it when it ends.
    pub id: u64,
    /// All of it, as in `[Tristão] follow [Isolda] neardistance-3 [BOT_SE]`.
    pub text: String,
    /// The character.
    pub who: String,
    /// The action.
    pub verb: String,
    /// Its objects.
    pub objects: Vec<Value>,
    /// All its options, with the defaults of those that the call left out.
    pub options: BTreeMap<String, Value>,
    /// How long the play says that it takes, in milliseconds.
    pub takes: u64,
    /// The entity or area at which the character is to end.
    pub goes_to: Option<String>,
    /// Whether it began while no one was watching, so that the character is to be there already.
    pub under_way: bool,
}

impl Mind {
    /// Opens a play at time 0.
    pub fn new(play: &Play, seed: u64) -> Self {
        let writer = Scriptwriter::new(play.program.clone(), play.sources.clone(), seed, 0, false);
        Self { writer, report: Report::default(), errors: Vec::new() }
    }

    /// Moves on to a time, in milliseconds, and lets whoever is due think. Time never goes back.
    pub fn step(&mut self, time: u64) -> Vec<Order> {
        let script = self.writer.write(time.min(1 << 52), std::mem::take(&mut self.report));
        self.errors = script.errors;
        script.changes.into_iter().filter_map(order).collect()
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
        let who = self.writer.name(who).map_err(Error::of)?;
        self.report.news.push(News::Moved { who, at: to.into() });
        Ok(())
    }

    /// An entity has come into an area by itself. Say so before a directive that took it there is done.
    pub fn crossed(&mut self, who: &str, area: &str) -> Result<(), Error> {
        let (who, area) =
            (self.writer.name(who).map_err(Error::of)?, self.writer.name(area).map_err(Error::of)?);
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
            objects: objects.iter().map(datum).collect(),
        })
    }

    /// Puts an entity in an area, or in the keeping of another.
    pub fn put(&mut self, who: &str, into: &str) -> Result<(), Error> {
        self.input(Input::Put { who: who.into(), into: into.into() })
    }

    /// Sets an attribute or a need.
    pub fn set(&mut self, who: &str, attribute: &str, value: &Value) -> Result<(), Error> {
        self.input(Input::Set { who: who.into(), attribute: attribute.into(), value: datum(value) })
    }

    /// Says all that the player is looking at from now on: characters, areas and houses. Whoever is
    /// in a `dormant` area or in a house thinks only while it is watched.
    pub fn watch(&mut self, names: &[&str]) -> Result<(), Error> {
        self.input(Input::Watch { names: names.iter().map(|&name| name.into()).collect() })
    }

    /// One of an entity's features, attributes or needs, as of the last step.
    pub fn read(&mut self, who: &str, name: &str) -> Result<Value, Error> {
        self.writer.read(who, name).map(value).map_err(Error::of)
    }

    fn input(&mut self, input: Input) -> Result<(), Error> {
        self.writer.check(&input).map_err(Error::of)?;
        self.report.inputs.push(input);
        Ok(())
    }
}

fn order(change: Change) -> Option<Order> {
    Some(match change {
        Change::Direct(directive) => {
            let sentence: Sentence = directive.text.parse().ok()?;
            Order::Direct(Directive {
                id: directive.id,
                text: directive.text,
                who: sentence.actor.to_string(),
                verb: sentence.verb.to_string(),
                objects: sentence.objects.into_iter().map(value).collect(),
                options: directive
                    .options
                    .into_iter()
                    .map(|(name, option)| (name.to_string(), value(option)))
                    .collect(),
                takes: directive.takes,
                under_way: directive.under_way,
                goes_to: directive.goes_to.map(|name| name.to_string()),
            })
        }
        Change::Cancel { id } => Order::Cancel(id),
        Change::Enter(entrance) => {
            Order::Enter { who: entrance.name.to_string(), area: entrance.area.to_string() }
        }
        Change::Leave { who } => Order::Leave(who.to_string()),
        Change::Put { who, into } => Order::Put { who: who.to_string(), into: into.to_string() },
        Change::Feel { .. } | Change::Build(_) | Change::Strike { .. } | Change::Status(_) => {
            return None;
        }
    })
}

fn value(datum: Datum) -> Value {
    match datum {
        Datum::None => Value::None,
        Datum::Truth(truth) => Value::Truth(truth),
        Datum::Number(number) => Value::Number(number),
        Datum::Text(text) => Value::Text(text),
        Datum::Entity { name } => Value::Entity(name.to_string()),
    }
}

fn datum(value: &Value) -> Datum {
    match value {
        Value::None => Datum::None,
        Value::Truth(truth) => Datum::Truth(*truth),
        Value::Number(number) => Datum::Number(*number),
        Value::Text(text) => Datum::Text(text.clone()),
        Value::Entity(name) => Datum::Entity { name: name.as_str().into() },
    }
}
