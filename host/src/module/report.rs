//! What a mind is told, and what a stage says.

use pathema_mind::Value;
use pathema_protocol as protocol;
use pathema_protocol::{Input, News};

/// What has happened since the last report. A mind reads one. A stage starts from `default()` and
/// adds what the audience does.
#[derive(Clone, Debug, Default)]
pub struct Report(pub(super) protocol::Report);

/// Something that a mind is told.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A directive has been carried out.
    #[non_exhaustive]
    Done {
        /// The directive.
        id: u64,
    },
    /// A directive could not be carried out.
    #[non_exhaustive]
    Failed {
        /// The directive.
        id: u64,
        /// Why not.
        reason: String,
    },
    /// An actor has come into an area.
    #[non_exhaustive]
    Crossed {
        /// The actor.
        who: String,
        /// The area.
        area: String,
    },
    /// An entity is somewhere new.
    #[non_exhaustive]
    Moved {
        /// The entity.
        who: String,
        /// Its centre.
        at: [f32; 3],
    },
    /// A sensor has fired.
    #[non_exhaustive]
    Press {
        /// The sensor.
        sensor: String,
    },
    /// Someone has just done an action.
    #[non_exhaustive]
    Make {
        /// The actor.
        who: String,
        /// The action.
        verb: String,
        /// Its objects.
        objects: Vec<Value>,
    },
    /// A player has taken one of its choices.
    #[non_exhaustive]
    Choose {
        /// The player.
        who: String,
        /// The choice's text.
        text: String,
    },
    /// The audience has asked for a language.
    #[non_exhaustive]
    Locale {
        /// Such as `pt`.
        locale: String,
    },
    /// An entity has been put somewhere.
    #[non_exhaustive]
    Put {
        /// The entity.
        who: String,
        /// An area, or the entity that now carries it.
        into: String,
    },
    /// An attribute or a need has a new value.
    #[non_exhaustive]
    Set {
        /// Whose it is.
        who: String,
        /// Its name.
        attribute: String,
        /// The value.
        value: Value,
    },
    /// All that is being looked at from now on.
    #[non_exhaustive]
    Watch {
        /// Characters, areas and houses.
        names: Vec<String>,
    },
}

impl Report {
    /// The time now.
    pub fn time(&self) -> u64 {
        self.0.time
    }

    /// The body's news and then the outside's inputs, each in order.
    pub fn events(&self) -> Vec<Event> {
        let news = self.0.news.iter().filter_map(Event::of_news);
        news.chain(self.0.inputs.iter().filter_map(Event::of_input)).collect()
    }

    /// Fires a sensor.
    pub fn press(&mut self, sensor: &str) {
        self.0.inputs.push(Input::Press { sensor: sensor.into() });
    }

    /// Says that someone has just done an action.
    pub fn make(&mut self, who: &str, verb: &str, objects: &[Value]) {
        let objects = objects.iter().map(Value::datum).collect();
        self.0.inputs.push(Input::Make { who: who.into(), verb: verb.into(), objects });
    }

    /// Takes one of a player's choices, by its text.
    pub fn choose(&mut self, who: &str, text: &str) {
        self.0.inputs.push(Input::Choose { who: who.into(), text: text.into() });
    }

    /// Asks for one of the play's languages.
    pub fn set_locale(&mut self, locale: &str) {
        self.0.inputs.push(Input::Locale { locale: locale.into() });
    }

    /// Puts an entity in an area, or in the keeping of another.
    pub fn put(&mut self, who: &str, into: &str) {
        self.0.inputs.push(Input::Put { who: who.into(), into: into.into() });
    }

    /// Sets an attribute or a need.
    pub fn set(&mut self, who: &str, attribute: &str, value: &Value) {
        let (who, attribute) = (who.into(), attribute.into());
        self.0.inputs.push(Input::Set { who, attribute, value: value.datum() });
    }

    /// Says all that is being looked at from now on: characters, areas and houses.
    pub fn watch(&mut self, names: &[&str]) {
        self.0.inputs.push(Input::Watch { names: names.iter().map(|&name| name.into()).collect() });
    }
}

impl Event {
    fn of_news(news: &News) -> Option<Self> {
        Some(match news {
            News::Done { id } => Self::Done { id: *id },
            News::Failed { id, reason } => Self::Failed { id: *id, reason: reason.clone() },
            News::Crossed { who, area } => {
                Self::Crossed { who: who.to_string(), area: area.to_string() }
            }
            News::Moved { who, at } => Self::Moved { who: who.to_string(), at: at.to_array() },
            News::Saw { .. } | News::Surveyed { .. } => return None,
        })
    }

    fn of_input(input: &Input) -> Option<Self> {
        Some(match input {
            Input::Press { sensor } => Self::Press { sensor: sensor.to_string() },
            Input::Make { who, verb, objects } => Self::Make {
                who: who.to_string(),
                verb: verb.to_string(),
                objects: objects.iter().cloned().map(Value::of).collect(),
            },
            Input::Choose { who, text } => {
                Self::Choose { who: who.to_string(), text: text.clone() }
            }
            Input::Locale { locale } => Self::Locale { locale: locale.to_string() },
            Input::Put { who, into } => Self::Put { who: who.to_string(), into: into.to_string() },
            Input::Set { who, attribute, value } => Self::Set {
                who: who.to_string(),
                attribute: attribute.to_string(),
                value: Value::of(value.clone()),
            },
            Input::Watch { names } => {
                Self::Watch { names: names.iter().map(|name| name.to_string()).collect() }
            }
            Input::Spawn { .. }
            | Input::Remove { .. }
            | Input::Budget { .. }
            | Input::Throttle { .. }
            | Input::Track { .. }
            | Input::Steer { .. }
            | Input::Follow { .. }
            | Input::Pace { .. } => return None,
        })
    }
}
