//! Reads a message as other languages write it, and says what is wrong with one that cannot be read.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::fault::{excerpt, shortened};
use crate::programme::VERSION;
use crate::wire::{GREATEST_WHOLE, Wire};

/// Why a text is not a message. Each holds a phrase such as ``a `frame` in which ...``.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Misread {
    /// It was not meant as one.
    Stray(String),
    /// Its type is not known, as one from a later release would not be.
    Unknown(String),
    /// It was meant as one, and is wrong.
    Malformed(String),
    /// It is in another version of the protocol.
    Version(String),
}

/// What every message has.
#[derive(Deserialize)]
struct Head {
    #[serde(rename = "type")]
    kind: String,
    version: Option<Value>,
}

impl Wire {
    /// Reads a message.
    pub fn read(text: &str) -> Result<Self, Misread> {
        let text = text.trim_start_matches('\u{FEFF}').trim();
        if !text.starts_with('{') {
            return Err(stray(text));
        }
        // The ring's messages are long and many, so one that names itself at once is read only once.
        let read = match text.strip_prefix(r#"{"type":""#).and_then(|rest| rest.split_once('"')) {
            Some(("report", _)) => serde_json::from_str(text).map(Self::Report).ok(),
            Some(("script", _)) => serde_json::from_str(text).map(Self::Script).ok(),
            Some(("frame", _)) => serde_json::from_str(text).map(Self::Frame).ok(),
            _ => None,
        };
        if let Some(message) = read {
            return Ok(message);
        }
        let Head { kind, version } =
            serde_json::from_str(text).map_err(|why| broken(text, &why))?;
        let is_ours = version.as_ref().and_then(Value::as_f64) == Some(VERSION.into());
        if matches!(&*kind, "programme" | "ready") && !is_ours {
            let theirs = version.map_or("no version".into(), |version| {
                format!("version {}", excerpt(&version.to_string()))
            });
            return Err(Misread::Version(format!(
                "a `{kind}` that gives {theirs} of the protocol, where version {VERSION} is spoken"
            )));
        }
        let unknown = |why: &String| why.contains(&format!("unknown variant `{kind}`"));
        let or = |read: Result<Self, String>, next: &dyn Fn() -> Result<Self, String>| {
            if read.as_ref().is_err_and(unknown) { next() } else { read }
        };
        match &*kind {
            "programme" => fields(text).map(Self::Programme),
            "report" => fields(text).map(Self::Report),
            "script" => fields(text).map(Self::Script),
            "frame" => fields(text).map(Self::Frame),
            "scene" => fields(text).map(Self::Scene),
            _ => {
                let read = fields(text).map(Self::Control);
                let read = or(read, &|| fields(text).map(Self::Input));
                let read = or(read, &|| fields(text).map(Self::News));
                if read.as_ref().is_err_and(unknown) {
                    let kind = excerpt(&kind);
                    return Err(Misread::Unknown(format!(
                        "a message of the unknown type `{kind}`"
                    )));
                }
                read
            }
        }
        .map_err(|why| Misread::Malformed(format!("a `{kind}` {}", shortened(&why, 300))))
    }
}

fn stray(text: &str) -> Misread {
    Misread::Stray(format!("stray text, not a message: `{}`", excerpt(text)))
}

/// Explains a text that opens as an object does, and is not one with a type.
fn broken(text: &str, why: &serde_json::Error) -> Misread {
    let shown = excerpt(text);
    if why.is_data() {
        return Misread::Stray(format!("an object with no `type`: `{shown}`"));
    } else if why.is_eof() {
        return Misread::Malformed(format!("half a line, which stops within a message: `{shown}`"));
    } else if !text.contains("\"type\"") {
        return stray(text);
    }
    // Python writes these words, which JSON does not have. With them gone, the field can be named.
    let words = ["-Infinity", "Infinity", "NaN", "-nan", "nan"];
    let mended = words.iter().fold(text.to_owned(), |text, word| text.replace(word, "null"));
    if mended.len() != text.len() && serde_json::from_str::<Head>(&mended).is_ok() {
        return match Wire::read(&mended) {
            Err(malformed @ Misread::Malformed(_)) => malformed,
            _ => Misread::Malformed(format!("NaN or Infinity, which is not a number: `{shown}`")),
        };
    }
    Misread::Malformed(format!("a line that is not JSON ({why}): `{shown}`"))
}

/// Reads an object's fields. Most are right as they stand, and are read at once.
fn fields<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text).or_else(|_| {
        let mut value = serde_json::from_str(text).map_err(|why| format!("in which {why}"))?;
        make_whole(&mut value);
        serde_path_to_error::deserialize(&value).map_err(|error| {
            let (place, why) = (error.path().to_string(), error.inner().to_string());
            if place == "." {
                format!("that is malformed: {why}")
            } else if why.ends_with("expected f32") || why.ends_with("expected f64") {
                format!("in which `{place}` is not a number")
            } else if why.ends_with("expected u64") {
                format!("in which `{place}` is not a whole number from 0")
            } else if place.ends_with(".position") || why.ends_with("3 f32 values") {
                format!("in which `{place}` is not a number for each of x, y and z")
            } else {
                format!("in which `{place}` is wrong: {why}")
            }
        })
    })
}

/// Turns `8080.0` into `8080`.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Number(number) => {
            let is_whole = |float: &f64| {
                float.is_sign_positive() && float.fract() == 0.0 && *float <= GREATEST_WHOLE as f64
            };
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as u64).into();
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Control, Input, News, Report};

    #[test]
    fn what_is_written_is_read_back() {
        for message in [
            Wire::Report(Report { time: 7, ..Report::default() }),
            Wire::Control(Control::End),
            Wire::Control(Control::Ready { version: VERSION, snapshots: true }),
            Wire::Input(Input::Press { sensor: "bell".into() }),
            Wire::News(News::Done { id: GREATEST_WHOLE }),
        ] {
            assert_eq!(Wire::read(&message.text()), Ok(message));
        }
    }

    #[test]
    fn a_game_engines_numbers_and_unknown_fields_are_taken() {
        let text =
            r#"{"x":{},"time":8080.0,"news":[{"id":3.0,"type":"done","y":1}],"type":"report"}"#;
        let report = Report { time: 8080, news: vec![News::Done { id: 3 }], ..Report::default() };
        assert_eq!(Wire::read(text), Ok(Wire::Report(report)));
    }

    #[test]
    fn what_is_wrong_is_named() {
        let pose = |at: &str| format!(r#"{{"type":"frame","poses":[{{"position":{at}}}]}}"#);
        for (text, expected) in [
            ("hello\u{1b}", "Stray(\"stray text, not a message: `hello\\\\u{1b}`"),
            ("{'a': 1}", "Stray(\"stray text"),
            (r#"{"time":1}"#, "no `type`"),
            (r#"{"type":"gossip"}"#, "Unknown"),
            (r#"{"type":"scr"#, "half a line"),
            (r#"{"type":"press"}"#, "missing field `sensor`"),
            (r#"{"type":"ready","version":2}"#, "version 2 of the protocol, where version 1"),
            (r#"{"type":"programme","version":"1","cast":7}"#, "Version"),
            (r#"{"type":"report","time":0.5}"#, "`time` is not a whole number"),
            (&pose("[0,NaN,0]"), "`poses[0].position[1]` is not a number"),
            (&pose("[-Infinity,0,0]"), "`poses[0].position[0]` is not a number"),
            (&pose("[0,0,\"up\"]"), "`poses[0].position[2]` is not a number"),
            (&pose("null"), "`poses[0].position` is not a number"),
        ] {
            let said = format!("{:?}", Wire::read(text).unwrap_err());
            assert!(said.contains(expected), "{text}: {said}");
        }
    }
}
