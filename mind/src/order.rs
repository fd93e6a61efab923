//! What a mind asks for, in types that can grow and that show nothing of the protocol's.

use std::collections::BTreeMap;

use pathema_protocol as protocol;
use pathema_protocol::{Change, Datum};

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

/// Something that the game, or a body, is to do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Start an action, and report its end with `done` or `failed`.
    Direct(Directive),
    /// Stop the directive with this id. It needs no report.
    Cancel(u64),
    /// Show an entity that has been spawned.
    #[non_exhaustive]
    Enter {
        /// Its name.
        who: String,
        /// Whether it acts. If not, it is a prop.
        character: bool,
        /// Its area.
        area: String,
        /// Its centre, if the play says. Otherwise it may be anywhere in the area.
        at: Option<[f32; 3]>,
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
    /// Show or play a line. It needs no report, and follows the directive that it is the voice of.
    Say(Line),
    /// Show a player these choices, in place of any before. There may be none.
    #[non_exhaustive]
    Offer {
        /// The player.
        who: String,
        /// The text of each, to be given to `choose`.
        choices: Vec<String>,
    },
    /// Show the caption of an action that came by `make` or `choose`, and so has no directive.
    #[non_exhaustive]
    Caption {
        /// The actor.
        who: String,
        /// The play's words.
        text: String,
    },
}

/// Something that a character says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The speaker.
    pub who: String,
    /// What the speaker is `called`.
    pub called: String,
    /// The words, in the audience's language.
    pub text: String,
    /// How long it takes to read or hear, in milliseconds.
    pub lasts: u64,
    /// Its `id`.
    pub id: Option<String>,
    /// The file of its `voice`.
    pub voice: Option<std::path::PathBuf>,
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
    /// The areas to go through first, so as to keep clear of locked doors. If it is `barred` by one, that is last.
    pub via: Vec<String>,
    /// Whether the character is only to go as far as it can, which is to `goes_to`, and not to do the action.
    pub barred: bool,
    /// What is happening, in the play's words.
    pub caption: Option<String>,
    /// Whether it began while no one was watching, so that the character is to be there already.
    pub under_way: bool,
}

impl Order {
    /// The order in a change, if it holds one.
    #[doc(hidden)]
    pub fn of(change: Change) -> Option<Self> {
        Some(match change {
            Change::Direct(directive) => Self::Direct(Directive::of(directive)),
            Change::Cancel { id } => Self::Cancel(id),
            Change::Enter(entrance) => Self::Enter {
                who: entrance.name.to_string(),
                character: entrance.character,
                area: entrance.area.to_string(),
                at: entrance.at.map(Into::into),
            },
            Change::Leave { who } => Self::Leave(who.to_string()),
            Change::Put { who, into } => Self::Put { who: who.to_string(), into: into.to_string() },
            Change::Line(speech) => Self::Say(Line::of(speech)),
            Change::Offer(offer) => {
                Self::Offer { who: offer.who.to_string(), choices: offer.choices }
            }
            Change::Caption { who, text } => Self::Caption { who: who.to_string(), text },
            Change::Feel { .. }
            | Change::Lead { .. }
            | Change::Build(_)
            | Change::Strike { .. }
            | Change::Status(_) => {
                return None;
            }
        })
    }
}

impl Line {
    #[doc(hidden)]
    pub fn of(protocol::Speech { who, called, text, lasts, id, voice }: protocol::Speech) -> Self {
        Self { who: who.to_string(), called, text, lasts, id: id.map(|it| it.to_string()), voice }
    }
}

impl Directive {
    fn of(directive: protocol::Directive) -> Self {
        let options = directive.options.into_iter();
        Self {
            id: directive.id,
            text: directive.text,
            who: directive.who.to_string(),
            verb: directive.verb.to_string(),
            objects: directive.objects.into_iter().map(Value::of).collect(),
            options: options.map(|(name, option)| (name.to_string(), Value::of(option))).collect(),
            takes: directive.takes,
            goes_to: directive.goes_to.map(|name| name.to_string()),
            via: directive.via.iter().map(|name| name.to_string()).collect(),
            barred: directive.barred,
            caption: directive.caption,
            under_way: directive.under_way,
        }
    }
}

/// As in the protocol: an entity is `{"name": "Ana"}`.
impl serde::Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.datum().serialize(serializer)
    }
}

impl Value {
    #[doc(hidden)]
    pub fn of(datum: Datum) -> Self {
        match datum {
            Datum::None => Self::None,
            Datum::Truth(truth) => Self::Truth(truth),
            Datum::Number(number) => Self::Number(number),
            Datum::Text(text) => Self::Text(text),
            Datum::Entity { name } => Self::Entity(name.to_string()),
        }
    }

    #[doc(hidden)]
    pub fn datum(&self) -> Datum {
        match self {
            Self::None => Datum::None,
            Self::Truth(truth) => Datum::Truth(*truth),
            Self::Number(number) => Datum::Number(*number),
            Self::Text(text) => Datum::Text(text.clone()),
            Self::Entity(name) => Datum::Entity { name: name.as_str().into() },
        }
    }
}
