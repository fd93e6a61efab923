//! How often each sensor was pressed in each hour.
//!
//! Hours are those of the clock on the wall. One that comes twice, at the end of summer time or when
//! the clock is set back, holds the presses of both.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::{Date, DateTime};
use pathema_protocol::Name;

/// The most months that are kept. The earliest makes room.
pub const MONTHS: usize = 120;
/// The most sensors that are told apart in one day.
const SENSORS: usize = 256;
/// What the rest are counted as. No sensor can have this name.
const OTHERS: &str = "(others)";

/// Each sensor's presses in the hours of one day.
pub type Day = BTreeMap<Name, [u32; 24]>;
/// The days of one month on which something was pressed.
pub type Month = BTreeMap<Date, Day>;

/// All the presses. A copy is cheap, as it shares each month until that month changes.
#[derive(Clone, Default)]
pub struct Tally {
    /// The months in which something was pressed, by their first days.
    pub months: BTreeMap<Date, Arc<Month>>,
}

impl Tally {
    /// Adds a press.
    pub fn count(&mut self, sensor: &Name, when: DateTime) {
        let first = when.date().first_of_month();
        // Room is made first, so a clock that has gone back to 1970 does not lose its own month.
        if self.months.len() >= MONTHS && !self.months.contains_key(&first) {
            self.months.pop_first();
        }
        let day = Arc::make_mut(self.months.entry(first).or_default()).entry(when.date());
        let day = day.or_default();
        let has_room = day.len() < SENSORS || day.contains_key(sensor);
        let name = if has_room { sensor.clone() } else { OTHERS.into() };
        let count = &mut day.entry(name).or_default()[when.hour() as usize];
        *count = count.saturating_add(1);
    }

    /// The days on which something was pressed, in order.
    pub fn days(&self) -> impl DoubleEndedIterator<Item = (Date, &Day)> {
        self.months.values().flat_map(|month| month.iter().map(|(date, day)| (*date, day)))
    }

    /// A day's presses, if it had any.
    pub fn day(&self, date: Date) -> Option<&Day> {
        self.months.get(&date.first_of_month())?.get(&date)
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use jiff::civil::date;
    use jiff::tz::TimeZone;

    use super::*;

    fn total(tally: &Tally) -> u32 {
        tally.days().flat_map(|(_, day)| day.values().flatten()).sum()
    }

    #[test]
    fn summer_time_skips_an_hour_and_doubles_another() {
        let lisbon = TimeZone::posix("WET0WEST,M3.5.0/1,M10.5.0").unwrap();
        let new_year = "2026-01-01T00:00Z".parse::<Timestamp>().unwrap().as_second();
        let mut tally = Tally::default();
        for hour in 0..365 * 24 {
            let now = Timestamp::from_second(new_year + hour * 3600).unwrap();
            tally.count(&"bell".into(), lisbon.to_datetime(now));
        }
        assert_eq!(tally.day(date(2026, 3, 29)).unwrap()["bell"][..4], [1, 0, 1, 1]);
        assert_eq!(tally.day(date(2026, 10, 25)).unwrap()["bell"][..4], [1, 2, 1, 1]);
        assert_eq!((total(&tally), tally.days().count()), (365 * 24, 365));
    }

    #[test]
    fn ten_years_are_kept_and_a_clock_at_1970_still_counts() {
        let (mut tally, bell) = (Tally::default(), "bell".into());
        for year in 2026..2046 {
            (1..=12).for_each(|month| tally.count(&bell, date(year, month, 9).at(9, 0, 0, 0)));
        }
        assert_eq!((total(&tally), tally.days().next().unwrap().0), (120, date(2036, 1, 9)));
        (0..3).for_each(|_| tally.count(&bell, date(1970, 1, 1).at(0, 0, 0, 0)));
        assert_eq!(tally.day(date(1970, 1, 1)).unwrap()["bell"][0], 3);
        assert_eq!(tally.months.len(), MONTHS);
    }

    #[test]
    fn sensors_beyond_the_limit_are_counted_together() {
        let (mut tally, today) = (Tally::default(), date(2026, 5, 22));
        for number in (0..300).chain(0..300) {
            tally.count(&format!("bell{number}").into(), today.at(23, 59, 59, 0));
        }
        let day = tally.day(today).unwrap();
        assert_eq!((day.len(), day["bell255"][23], day[OTHERS][23]), (SENSORS + 1, 2, 88));
    }
}
