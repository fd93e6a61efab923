//! A key of a TOML file and its value, read in a way that notes every mistake and goes on.

use std::cell::RefCell;
use std::ops::Range;
use std::time::Duration;

use pathema_grammar::{Diagnostic, Diagnostics, Span, mend};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeValue, ValueDeserializer};

use crate::duration::duration;

/// The greatest size of a number. Sums of such cannot overflow, and OSC can carry them.
const GREATEST: f64 = 1e9;

/// A value in the file. A method that gives nothing has noted why.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub key: &'a str,
    key_span: Span,
    value: &'a Spanned<DeValue<'a>>,
    mistakes: &'a RefCell<Diagnostics>,
}

pub(super) fn span(bytes: Range<usize>) -> Span {
    Span::new(bytes.start, bytes.end)
}

impl<'a> Entry<'a> {
    /// The whole file.
    pub fn root(value: &'a Spanned<DeValue<'a>>, mistakes: &'a RefCell<Diagnostics>) -> Self {
        Self { key: "", key_span: Span::default(), value, mistakes }
    }

    /// Notes a mistake in its value.
    pub fn wrong<T>(self, title: impl Into<String>, help: Option<String>) -> Option<T> {
        self.note(span(self.value.span()), title.into(), help)
    }

    /// Notes a mistake in its key.
    pub fn misnamed<T>(self, title: impl Into<String>, help: Option<String>) -> Option<T> {
        self.note(self.key_span, title.into(), help)
    }

    fn note<T>(self, span: Span, title: String, help: Option<String>) -> Option<T> {
        let mistake = help.into_iter().fold(Diagnostic::error(span, title), Diagnostic::help);
        self.mistakes.borrow_mut().push(mistake);
        None
    }

    /// Notes that its value is not of the sort wanted.
    pub fn should_be<T>(self, wanted: &str) -> Option<T> {
        self.wrong(format!("`{}` should be {wanted}", self.key), None)
    }

    pub fn value(self) -> &'a DeValue<'a> {
        self.value.get_ref()
    }

    /// All that is in it, as a table.
    pub fn entries(self) -> Vec<Self> {
        let Some(table) = self.value().as_table() else {
            return self.should_be("a table").unwrap_or_default();
        };
        let entries = table.iter().map(|(key, value)| Self {
            key: key.get_ref(),
            key_span: span(key.span()),
            value,
            ..self
        });
        entries.collect()
    }

    /// Notes each key in it that is not one of these.
    pub fn allow(self, keys: &[&str]) {
        for entry in self.entries().into_iter().filter(|entry| !keys.contains(&entry.key)) {
            let help = match entry.key {
                "version" | "monitor" => Some("move it above the first heading".into()),
                _ => mend(entry.key, keys.iter().copied()),
            };
            entry.misnamed::<()>(format!("there is no setting `{}` here", entry.key), help);
        }
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.entries().into_iter().find(|entry| entry.key == key)
    }

    /// A key that it must have, with an example of a value.
    pub fn need(self, key: &str, example: &str) -> Option<Self> {
        let help = Some(format!("add it, as in `{key} = {example}`"));
        self.get(key).or_else(|| self.wrong(format!("`{key}` is missing"), help))
    }

    /// The tables under a key. One alone may be written `[key]` as well as `[[key]]`.
    pub fn list(self, key: &str) -> Vec<Self> {
        let Some(entry) = self.get(key) else { return Vec::new() };
        match entry.value().as_array() {
            Some(items) => items.iter().map(|value| Self { value, ..entry }).collect(),
            None => vec![entry],
        }
    }

    pub fn text(self) -> Option<&'a str> {
        self.value().as_str().or_else(|| self.should_be("a text in quotes"))
    }

    pub fn truth(self) -> Option<bool> {
        self.value().as_bool().or_else(|| self.should_be("`true` or `false`"))
    }

    pub fn number(self) -> Option<f64> {
        let number = self.parsed::<f64>().ok().filter(|number| number.abs() <= GREATEST);
        number.or_else(|| self.should_be("a number, of at most 9 digits before the point"))
    }

    /// `[first, last]`, which are not the same.
    pub fn range(self) -> Option<[f64; 2]> {
        let ends = self.value().as_array().filter(|ends| ends.len() == 2);
        let ends = ends.or_else(|| self.should_be("two numbers, as in [0, 1]"))?;
        let [first, last] = [&ends[0], &ends[1]].map(|value| Self { value, ..self }.number());
        Some([first?, last?])
            .filter(|ends| ends[0] != ends[1])
            .or_else(|| self.should_be("two numbers that differ"))
    }

    /// A time with its unit, or 0.
    pub fn time(self) -> Option<Duration> {
        let with_unit = self.value().as_str().filter(|it| it.ends_with(char::is_alphabetic));
        match with_unit.map(duration) {
            Some(Ok(time)) => Some(Duration::from_millis(time)),
            Some(Err(why)) => self.wrong(format!("`{}` is not a time", self.key), Some(why)),
            None if self.value().as_str() == Some("0") || self.parsed::<f64>() == Ok(0.0) => {
                Some(Duration::ZERO)
            }
            None => self.should_be("a time in quotes, such as \"30ms\" or \"5s\", or 0"),
        }
    }

    /// Its value, as a type that reads itself.
    pub fn read<T: DeserializeOwned>(self) -> Option<T> {
        self.parsed().map_or_else(
            |why| {
                self.note(span(why.span().unwrap_or(self.value.span())), why.message().into(), None)
            },
            Some,
        )
    }

    /// The same, and no mistake is noted.
    pub fn parsed<T: DeserializeOwned>(self) -> Result<T, toml::de::Error> {
        T::deserialize(ValueDeserializer::from(self.value.clone()))
    }
}
