//! Reads the values of options.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use pathema_grammar::normalised;
use pathema_host::{Showing, Spec, duration};
use pathema_protocol::Time;
use pathema_stage::Quality;

pub(crate) fn press(text: &str) -> Result<(String, Time), String> {
    let (name, time) =
        text.rsplit_once('@').ok_or("write the sensor, `@` and the time, such as please@12s")?;
    Ok((normalised(name), duration(time)?))
}

pub(crate) fn watch(text: &str) -> Result<(String, Time), String> {
    let (names, time) =
        text.rsplit_once('@').ok_or("write the name, `@` and the time, such as house_7@2h")?;
    Ok((normalised(names), duration(time)?))
}

pub(super) fn spec(text: &str) -> Result<Spec, String> {
    Spec::read(text).unwrap_or_else(|| Err(format!("write {}", Spec::FORMS)))
}

pub(crate) fn patience(text: &str) -> Result<Time, String> {
    Some(duration(text)?).filter(|&time| time > 0).ok_or("it must be more than 0s".into())
}

pub(crate) fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|pixels| (16..=8192).contains(pixels));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("write the width and the height, each from 16 to 8192, such as 1024x768".into())
}

/// The most presses in a second.
const FASTEST: f64 = 100.0;

/// Presses a second, from such as `2/min` or `1/90s`.
pub(super) fn rate(text: &str) -> Result<f64, String> {
    let advice = "write the number of presses, `/` and a time, such as 2/min, 30/h or 1/90s";
    let (presses, period) = text.split_once('/').ok_or(advice)?;
    let presses = presses.trim().parse::<f64>().map_err(|_| advice)?;
    let is_unit = period.trim_start().starts_with(char::is_alphabetic);
    let period = duration(&format!("{}{period}", if is_unit { "1" } else { "" }))?;
    Some(presses * 1000.0 / period as f64)
        .filter(|rate| (f64::MIN_POSITIVE..=FASTEST).contains(rate))
        .ok_or_else(|| format!("a rate is more than 0, and at most {FASTEST}/s"))
}

/// The names that an option takes, each with its help and what it stands for.
pub(super) type Names<T> = &'static [(&'static str, &'static str, T)];

pub(super) const STAGES: Names<Showing> = &[
    ("window", "A window, with sound", Showing::Window),
    ("offscreen", "Pictures for --screenshot and --video, with no display", Showing::Offscreen),
    ("none", "No pictures", Showing::None),
];

pub(super) const QUALITIES: Names<Quality> =
    &[("low", "", Quality::Low), ("medium", "", Quality::Medium), ("high", "", Quality::High)];

/// One of the built-in modules of a kind, or a replacement.
#[derive(Clone)]
pub(super) enum Choice<T> {
    BuiltIn(T),
    Outside(Spec),
}

/// Reads one of some names.
pub(super) fn one_of<T: Copy + Send + Sync>(names: Names<T>) -> impl TypedValueParser<Value = T> {
    let values = names.iter().map(|&(name, help, _)| match help {
        "" => PossibleValue::new(name),
        help => PossibleValue::new(name).help(help),
    });
    PossibleValuesParser::new(values).try_map(|text| named(names, &text))
}

/// Reads one of some names, or where a replacement is.
pub(super) fn choice<T: Copy + Send + Sync>(
    names: Names<T>,
) -> impl TypedValueParser<Value = Choice<T>> {
    move |text: &str| match Spec::read(text) {
        Some(spec) => spec.map(Choice::Outside),
        None => named(names, text).map(Choice::BuiltIn),
    }
}

fn named<T: Copy>(names: Names<T>, text: &str) -> Result<T, String> {
    let all = || Vec::from_iter(names.iter().map(|row| row.0)).join(", ");
    let found = names.iter().find(|row| row.0 == text).map(|row| row.2);
    found.ok_or_else(|| format!("write {}, {}", all(), Spec::FORMS))
}

impl<T> Choice<T> {
    pub fn outside(self) -> Option<Spec> {
        if let Self::Outside(spec) = self { Some(spec) } else { None }
    }
}
