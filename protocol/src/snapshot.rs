//! A module's state, and the texts in which it is kept.

use std::borrow::Cow;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::{Fault, Report};

/// How hard to deflate. More takes twice as long, to save a twentieth.
const EFFORT: u8 = 3;
/// How a [`Deflated`] begins.
const DEFLATED: &str = r#"{"deflated":"#;

/// A module's state, which only that module can read. It travels as JSON, kept as text so that no one on
/// the way rounds its numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot(Form);

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Json(String),
    /// A version, and MessagePack. It is deflated only as it is written, which need not hold up a ring.
    Packed(u32, Vec<u8>),
}

/// The text of [`Form::Packed`]. This is a stored format.
#[derive(Serialize, Deserialize)]
struct Packed<'a> {
    version: u32,
    #[serde(borrow)]
    packed: Cow<'a, str>,
}

/// The short text of [`Form::Json`]. So is this.
#[derive(Serialize, Deserialize)]
struct Deflated {
    deflated: String,
}

/// How a [`WithWaiting`] begins.
const WITH_WAITING: &str = r#"{"pathema_waiting":"#;

/// A module's state, with what had come for its next report. So is this.
#[derive(Serialize, Deserialize)]
struct WithWaiting<R> {
    pathema_waiting: R,
    state: String,
}

impl Default for Snapshot {
    fn default() -> Self {
        Self(Form::Json(String::new()))
    }
}

impl Snapshot {
    /// Captures a state.
    pub fn of(state: &impl Serialize) -> Result<Self, Fault> {
        serde_json::to_string(state).map(|text| Self(Form::Json(text))).map_err(untakable)
    }

    /// The state that was captured.
    pub fn state<State: DeserializeOwned>(&self) -> Result<State, Fault> {
        match &self.0 {
            Form::Json(text) => read_json(text),
            Form::Packed(_, bytes) => read(&mut rmp_serde::Deserializer::from_read_ref(bytes)),
        }
    }

    /// Captures a large state, quickly. Fields are known by their order and not by their names, so a new
    /// one must come last.
    pub fn packed(version: u32, state: &impl Serialize) -> Result<Self, Fault> {
        rmp_serde::to_vec(state).map(|bytes| Self(Form::Packed(version, bytes))).map_err(untakable)
    }

    /// Its `version`. One that a later release took is refused, before the rest of it is read.
    pub fn version(&self, module: &str, latest: u32) -> Result<u32, Fault> {
        #[derive(Deserialize)]
        struct Heading {
            version: u32,
        }
        let version = match self.0 {
            Form::Json(_) => self.state::<Heading>()?.version,
            Form::Packed(version, _) => version,
        };
        Some(version).filter(|&version| version <= latest).ok_or_else(|| {
            Fault::new(format!(
                "this {module}'s state is of version {version}, from a later release; this one reads \
                 up to version {latest}"
            ))
        })
    }

    /// The text in which it travels.
    pub fn text(&self) -> String {
        match &self.0 {
            Form::Json(text) => text.clone(),
            &Form::Packed(version, ref bytes) => {
                json(&Packed { version, packed: deflate(bytes).into() })
            }
        }
    }

    /// A shorter text, which takes longer to make.
    pub fn short_text(&self) -> String {
        match &self.0 {
            Form::Json(text) => json(&Deflated { deflated: deflate(text.as_bytes()) }),
            Form::Packed(..) => self.text(),
        }
    }

    /// Its text, with whatever has come for the module's next report.
    pub fn text_with(&self, waiting: &Report) -> String {
        let state = self.text();
        if *waiting == Report::default() {
            state
        } else {
            json(&WithWaiting { pathema_waiting: waiting, state })
        }
    }

    /// Reads that.
    pub fn from_text_with(text: &str) -> Result<(Self, Report), Fault> {
        if !text.starts_with(WITH_WAITING) {
            return Ok((Self::from_text(text)?, Report::default()));
        }
        let WithWaiting { pathema_waiting, state } = read_json(text)?;
        Ok((Self::from_text(&state)?, pathema_waiting))
    }

    /// Reads its text, or its short text.
    pub fn from_text(text: &str) -> Result<Self, Fault> {
        if let Ok(Packed { version, packed }) = serde_json::from_str(text) {
            return Ok(Self(Form::Packed(version, inflate(&packed)?)));
        }
        let snapshot = Self(Form::Json(text.into()));
        if !text.starts_with(DEFLATED) {
            return snapshot.state::<IgnoredAny>().map(|_| snapshot);
        }
        let bytes = inflate(&snapshot.state::<Deflated>()?.deflated)?;
        String::from_utf8(bytes).map(|text| Self(Form::Json(text))).map_err(damaged)
    }
}

/// Reads some of a stored state that is JSON.
pub fn read_json<'de, T: Deserialize<'de>>(text: &'de str) -> Result<T, Fault> {
    let mut json = serde_json::Deserializer::from_str(text);
    read(&mut json).and_then(|state| json.end().map(|()| state).map_err(damaged))
}

fn read<'de, T: Deserialize<'de>>(from: impl serde::Deserializer<'de>) -> Result<T, Fault> {
    // Code for each type in each format would be a fifth of what a browser has to download.
    #[cfg(target_family = "wasm")]
    let from =
        &mut <dyn erased_serde::Deserializer>::erase(from) as &mut dyn erased_serde::Deserializer;
    T::deserialize(from).map_err(damaged)
}

fn json(wrapper: &impl Serialize) -> String {
    // Every key is a text, so this cannot fail.
    serde_json::to_string(wrapper).unwrap_or_default()
}

/// In the zlib format, which has a checksum, and then in Base64.
fn deflate(bytes: &[u8]) -> String {
    data_encoding::BASE64.encode(&miniz_oxide::deflate::compress_to_vec_zlib(bytes, EFFORT))
}

fn inflate(text: &str) -> Result<Vec<u8>, Fault> {
    let bytes = data_encoding::BASE64.decode(text.as_bytes()).map_err(damaged)?;
    miniz_oxide::inflate::decompress_to_vec_zlib(&bytes).map_err(damaged)
}

fn untakable(why: impl std::fmt::Display) -> Fault {
    Fault::new(format!("cannot take a snapshot: {why}"))
}

fn damaged(why: impl std::fmt::Display) -> Fault {
    Fault::new(format!("damaged snapshot: {why}"))
}
