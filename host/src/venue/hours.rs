//! Opening hours: the `[hours]` table of a venue file.

use std::collections::BTreeMap;

use jiff::civil::{Date, Time};
use jiff::tz::AmbiguousOffset;
use jiff::{SignedDuration, ZonedDateTime};
use serde::Deserialize;

/// In the order of `to_monday_zero_offset`.
const WEEK: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// Minutes in a day.
const DAY: u16 = 24 * 60;
/// How many days ahead the next opening or closing is looked for.
const OUTLOOK: usize = 370;

/// When a venue is open, by the clock on its wall.
#[derive(Clone, Deserialize)]
#[serde(try_from = "BTreeMap<Days, Spans>")]
pub struct Hours(BTreeMap<Days, Spans>);

/// The days that a line of the table is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
enum Days {
    Daily,
    /// Monday is 0.
    Weekly(i8),
    /// A month and a day.
    Yearly(i8, i8),
    Once(Date),
}

/// Openings and closings, in minutes from a day's start. A closing may fall on the next day.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Spans(Vec<(u16, u16)>);

/// How things stand at an instant.
#[derive(Clone, PartialEq)]
pub struct Opening {
    /// Whether the venue is.
    pub is_open: bool,
    /// When that next changes, if it does within a year.
    pub until: Option<ZonedDateTime>,
}

impl Hours {
    /// How things stand at an instant.
    pub fn at(&self, now: &ZonedDateTime) -> Opening {
        let mut closing: Option<ZonedDateTime> = None;
        for (opens, closes) in
            self.spans_about(now).filter(|(opens, closes)| closes > now && closes > opens)
        {
            if opens <= *closing.as_ref().unwrap_or(now) {
                closing = closing.max(Some(closes));
            } else {
                return Opening { is_open: closing.is_some(), until: closing.or(Some(opens)) };
            }
        }
        let is_within_a_year = |closing: &ZonedDateTime| {
            now.duration_until(closing) < SignedDuration::from_hours(365 * 24)
        };
        Opening { is_open: closing.is_some(), until: closing.filter(is_within_a_year) }
    }

    /// Every span from yesterday's on, in order. As instants, so that the hour which is repeated
    /// at the end of summer time does not open the venue again.
    fn spans_about(
        &self,
        now: &ZonedDateTime,
    ) -> impl Iterator<Item = (ZonedDateTime, ZonedDateTime)> {
        let dates = std::iter::successors(now.date().yesterday().ok(), |day| day.tomorrow().ok());
        dates.take(OUTLOOK).flat_map(move |date| {
            let instant = move |minutes: u16| {
                let since = SignedDuration::from_mins(minutes.into());
                let civil = date.to_datetime(Time::midnight()).checked_add(since).ok()?;
                let zone = now.time_zone();
                let choices = zone.to_ambiguous_timestamp(civil);
                let instant = match choices.offset() {
                    // A time that the clocks skip has come as soon as they have skipped it.
                    AmbiguousOffset::Gap { .. } => {
                        zone.following(choices.earlier().ok()?).next()?.timestamp()
                    }
                    _ => choices.earlier().ok()?,
                };
                Some(ZonedDateTime::new(instant, zone.clone()))
            };
            self.on(date).iter().filter_map(move |&(from, to)| instant(from).zip(instant(to)))
        })
    }

    /// The spans of the most particular line that covers a date.
    fn on(&self, date: Date) -> &[(u16, u16)] {
        let lines = [
            Days::Once(date),
            Days::Yearly(date.month(), date.day()),
            Days::Weekly(date.weekday().to_monday_zero_offset()),
            Days::Daily,
        ];
        lines.iter().find_map(|days| self.0.get(days)).map_or(&[], |spans| &spans.0)
    }
}

impl std::fmt::Display for Opening {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(if self.is_open { "open" } else { "closed" })?;
        let until = self.until.as_ref().map(|until| until.strftime("%H:%M on %A %Y-%m-%d"));
        until.map_or(Ok(()), |until| write!(out, " until {until}"))
    }
}

impl TryFrom<BTreeMap<Days, Spans>> for Hours {
    type Error = String;

    /// A day that is left out could as well be meant open as closed, so none may be.
    fn try_from(lines: BTreeMap<Days, Spans>) -> Result<Self, String> {
        let is_left_out =
            |day| !lines.contains_key(&Days::Weekly(day)) && !lines.contains_key(&Days::Daily);
        match (0..).zip(WEEK).find(|&(day, _)| is_left_out(day)) {
            Some((_, name)) => Err(format!(
                "there are no hours for {name}: give it some, or give `daily` for the days that are not named"
            )),
            None => Ok(Self(lines)),
        }
    }
}

impl TryFrom<String> for Days {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let date = |text: &str| text.parse::<Date>().ok().filter(|_| text.len() == 10);
        let weekday = (0..).zip(WEEK).find(|&(_, name)| name == text);
        // A leap year has every day that there is.
        let yearly = date(&format!("2000-{text}"));
        (text == "daily")
            .then_some(Self::Daily)
            .or(weekday.map(|(day, _)| Self::Weekly(day)))
            .or(yearly.map(|date| Self::Yearly(date.month(), date.day())))
            .or(date(&text).map(Self::Once))
            .ok_or(format!(
                "`{text}` is not a day: write `daily`, a day such as `monday`, a month and day such as `12-25`, or a date such as `2030-04-21`"
            ))
    }
}

impl TryFrom<String> for Spans {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut spans = match text.trim() {
            "closed" => Vec::new(),
            "open" => vec![(0, DAY)],
            spans => spans.split(',').map(span).collect::<Result<_, _>>()?,
        };
        spans.sort_unstable();
        Ok(Self(spans))
    }
}

/// As in `10:00-18:00`. One that closes before it opens goes past midnight.
fn span(text: &str) -> Result<(u16, u16), String> {
    let text = text.trim();
    match text.split_once(['-', '–']).and_then(|(from, to)| minutes(from).zip(minutes(to))) {
        Some((from, to)) if from == to => {
            Err(format!("`{text}` closes as it opens: write \"closed\", or \"open\" for all day"))
        }
        Some((from, to)) if from < DAY => Ok((from, if to < from { to + DAY } else { to })),
        _ => Err(format!(
            "`{text}` is not a span of the 24-hour clock: write \"10:00-18:00\", \"10:00-13:00, 14:00-18:00\", \"open\" or \"closed\""
        )),
    }
}

fn minutes(text: &str) -> Option<u16> {
    let (hours, minutes) = text.trim().split_once(':').filter(|(_, minutes)| minutes.len() == 2)?;
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
    Some(u16::from(hours) * 60 + u16::from(minutes)).filter(|&all| minutes < 60 && all <= DAY)
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use jiff::tz::TimeZone;

    use super::Hours;

    /// Central Europe. In 2030 its clocks go forward on 31 March, and back on 27 October.
    const ZONE: &str = "CET-1CEST,M3.5.0,M10.5.0/3";

    #[track_caller]
    fn check(table: &str, cases: &[(&str, &str)]) {
        let hours: Hours = toml::from_str(table).unwrap();
        for (now, expected) in cases {
            let timestamp: Timestamp = now.parse().unwrap();
            let zoned = jiff::ZonedDateTime::new(timestamp, TimeZone::posix(ZONE).unwrap());
            assert_eq!(hours.at(&zoned).to_string(), *expected, "at {now}");
        }
    }

    #[test]
    fn the_most_particular_line_decides_a_day() {
        let table = r#"
            daily = "14:00-18:00, 10:00-13:00"
            monday = "closed"
            12-25 = "closed"
            2030-12-25 = "11:00-12:00""#;
        check(
            table,
            &[
                ("2030-01-01T09:59:59+01", "closed until 10:00 on Tuesday 2030-01-01"),
                ("2030-01-01T10:00:00+01", "open until 13:00 on Tuesday 2030-01-01"),
                ("2030-01-01T13:00:00+01", "closed until 14:00 on Tuesday 2030-01-01"),
                ("2030-01-06T18:00:00+01", "closed until 10:00 on Tuesday 2030-01-08"),
                ("2029-12-25T11:30:00+01", "closed until 10:00 on Wednesday 2029-12-26"),
                ("2030-12-25T11:30:00+01", "open until 12:00 on Wednesday 2030-12-25"),
            ],
        );
    }

    #[test]
    fn a_span_goes_past_midnight_and_joins_those_that_it_meets() {
        let table = r#"
            daily = "closed"
            friday = "20:00-02:00"
            monday = "22:00-24:00"
            tuesday = "open"
            wednesday = "00:00-09:00, 03:00-04:00""#;
        check(
            table,
            &[
                ("2030-01-05T01:59:00+01", "open until 02:00 on Saturday 2030-01-05"),
                ("2030-01-04T01:00:00+01", "closed until 20:00 on Friday 2030-01-04"),
                ("2030-01-07T23:00:00+01", "open until 09:00 on Wednesday 2030-01-09"),
            ],
        );
        check(r#"daily = "open""#, &[("2030-01-01T12:00:00+01", "open")]);
        check(r#"daily = "closed""#, &[("2030-01-01T12:00:00+01", "closed")]);
    }

    #[test]
    fn hours_follow_summer_time_and_a_repeated_hour_does_not_open_again() {
        check(
            r#"daily = "10:00-02:30""#,
            &[
                ("2030-03-30T08:30:00Z", "closed until 10:00 on Saturday 2030-03-30"),
                ("2030-03-31T08:30:00Z", "open until 02:30 on Monday 2030-04-01"),
                ("2030-03-31T01:59:00+01", "open until 03:00 on Sunday 2030-03-31"),
                ("2030-03-31T03:00:00+02", "closed until 10:00 on Sunday 2030-03-31"),
                ("2030-10-27T02:15:00+02", "open until 02:30 on Sunday 2030-10-27"),
                ("2030-10-27T02:15:00+01", "closed until 10:00 on Sunday 2030-10-27"),
            ],
        );
    }

    #[test]
    fn a_time_that_summer_time_skips_comes_with_the_change() {
        let now = "2030-03-31T03:10:00+02";
        check(r#"daily = "02:30-03:15""#, &[(now, "open until 03:15 on Sunday 2030-03-31")]);
        let before = "2030-03-31T01:00:00+01";
        check(r#"daily = "02:10-02:50""#, &[(before, "closed until 02:10 on Monday 2030-04-01")]);
    }

    #[test]
    fn mistakes_are_named() {
        let cases = [
            (r#"monday = "closed""#, "no hours for tuesday"),
            (r#"mondya = "closed""#, "`mondya` is not a day"),
            (r#"02-30 = "closed""#, "`02-30` is not a day"),
            (r#"daily = "10-18""#, "`10-18` is not a span"),
            (r#"daily = "10:00-18:60""#, "is not a span"),
            (r#"daily = "24:00-02:00""#, "is not a span"),
            (r#"daily = "10:00-18:00,""#, "is not a span"),
            (r#"daily = "10:00-10:00""#, "closes as it opens"),
        ];
        for (table, phrase) in cases {
            let error = toml::from_str::<Hours>(table).err().unwrap();
            assert!(error.message().contains(phrase), "{table}: {error}");
        }
    }
}
