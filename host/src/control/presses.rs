//! The tally of presses, laid out for the operator's charts and as CSV.

use std::borrow::Cow;
use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use pathema_protocol::{Fault, Name, Sensor, excerpt};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::vitals::Tally;

/// The most days in one chart.
const DAYS: i32 = 366;

/// What the charts are to show.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Period {
    /// The day whose hours are shown, if it is not today.
    day: Option<String>,
    /// How many days are shown, among which is that one.
    days: i32,
}

impl Period {
    /// The day, and the days round it. Periods are counted back from today, so that to pick another
    /// day in a chart does not move the chart.
    fn dates(&self, today: Date) -> Result<(Date, Vec<Date>), Fault> {
        if !(1..=DAYS).contains(&self.days) {
            return Err(Fault::new(format!("`days` runs from 1 to {DAYS}")));
        }
        let date = |text: &str| {
            text.parse().map_err(|_| Fault::new(format!("`{}` is not a date", excerpt(text))))
        };
        let day: Date = self.day.as_deref().map_or(Ok(today), date)?;
        let later = (today - day).get_days().rem_euclid(self.days);
        let first = day.saturating_add((later + 1 - self.days).days());
        Ok((day, first.series(1.day()).take(self.days as usize).collect()))
    }
}

/// The play's sensors, and then any others that were pressed in the period, each with its counts.
pub(super) fn charts(
    tally: &Tally,
    sensors: &[Sensor],
    period: Period,
    today: Date,
) -> Result<Value, Fault> {
    let (day, dates) = period.dates(today)?;
    let mut counts = BTreeMap::<&Name, Vec<u64>>::new();
    for (position, date) in dates.iter().enumerate() {
        for (name, hours) in tally.day(*date).into_iter().flatten() {
            counts.entry(name).or_insert_with(|| vec![0; dates.len()])[position] = sum(hours);
        }
    }
    let row = |name: &Name, sensor: Option<&Sensor>, days: Option<Vec<u64>>| {
        json!({
            "name": name,
            "colour": sensor.map(|sensor| sensor.colour),
            "hours": tally.day(day).and_then(|day| day.get(name)).unwrap_or(&[0; 24]),
            "days": days.unwrap_or_else(|| vec![0; dates.len()]),
        })
    };
    let present = sensors.iter().map(|it| row(&it.name, Some(it), counts.remove(&it.name)));
    let mut rows = Vec::from_iter(present);
    rows.extend(counts.into_iter().map(|(name, days)| row(name, None, Some(days))));
    let dates = Vec::from_iter(dates.iter().map(Date::to_string));
    Ok(json!({ "day": day.to_string(), "dates": dates, "sensors": rows }))
}

/// A line for each hour and each sensor that was pressed in it.
pub(super) fn by_hour(tally: &Tally) -> String {
    let mut csv = String::from("date,hour,sensor,presses\n");
    for (date, day) in tally.days() {
        for hour in 0..24 {
            for (name, hours) in day.iter().filter(|(_, hours)| hours[hour] > 0) {
                csv += &format!("{date},{hour},{},{}\n", cell(name), hours[hour]);
            }
        }
    }
    csv
}

/// A line for each day and each sensor that was pressed on it.
pub(super) fn by_day(tally: &Tally) -> String {
    let mut csv = String::from("date,sensor,presses\n");
    for (date, day) in tally.days() {
        for (name, hours) in day {
            csv += &format!("{date},{},{}\n", cell(name), sum(hours));
        }
    }
    csv
}

fn sum(hours: &[u32; 24]) -> u64 {
    hours.iter().copied().map(u64::from).sum()
}

/// A name as a cell that a spreadsheet takes for text. A play's names are plain words, but a name in
/// the tally's files could be anything.
fn cell(name: &str) -> Cow<'_, str> {
    if name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        return name.into();
    }
    // A spreadsheet that splits at semicolons or tabs ignores our quotes, and finds a formula after one.
    let name = name.replace(|letter: char| letter == ';' || letter.is_control(), " ");
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", name.replace('"', "\"\"")).into()
}
