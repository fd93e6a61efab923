//! Summaries that grow coarser, not larger, as a run goes on. Times are since the run began.

use std::collections::BTreeMap;

use pathema_protocol::{Datum, Time};
use serde::{Serialize, Serializer};

/// The most bins in a timeline.
const BINS: Time = 96;
/// The most bars in a distribution.
const BARS: f64 = 32.0;
/// The most different words that are told apart in one measure.
const WORDS: usize = 12;

/// How wide a timeline's bins are once it reaches a time.
pub(super) fn bin_width(time: Time) -> Time {
    1000 * (time / (1000 * BINS) + 1).next_power_of_two()
}

/// A number to five figures, which keeps the page small.
fn rounded(number: f64) -> f64 {
    format!("{number:.4e}").parse().unwrap_or(number)
}

/// Some weighted values.
#[derive(Clone, Copy, Default)]
struct Sum {
    weight: f64,
    total: f64,
    squares: f64,
    low: f64,
    high: f64,
}

impl Sum {
    fn of(value: f64, weight: f64) -> Self {
        Self {
            weight,
            total: value * weight,
            squares: value * value * weight,
            low: value,
            high: value,
        }
    }

    fn add(&mut self, other: Self) {
        if self.weight == 0.0 {
            *self = other;
        } else if other.weight > 0.0 {
            (self.weight, self.total) = (self.weight + other.weight, self.total + other.total);
            self.squares += other.squares;
            (self.low, self.high) = (self.low.min(other.low), self.high.max(other.high));
        }
    }
}

/// As `[least, mean, greatest]`, as one number if they are all the same, or as `null` if empty.
impl Serialize for Sum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match () {
            _ if self.weight == 0.0 => serializer.serialize_none(),
            _ if self.low == self.high => rounded(self.low).serialize(serializer),
            _ => [self.low, self.total / self.weight, self.high].map(rounded).serialize(serializer),
        }
    }
}

/// The values in one bin of a timeline.
#[derive(Clone, Copy, Default)]
struct Band(Sum);

impl Band {
    fn add(&mut self, other: Self) {
        self.0.add(other.0);
    }
}

/// As a sum whose ends are within two standard deviations of its mean. Early bins hold more
/// samples than late ones, so their very extremes would draw a trend that is not there.
impl Serialize for Band {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Sum { weight, total, squares, low, high } = self.0;
        let mean = total / weight;
        let reach = 2.0 * (squares / weight - mean * mean).max(0.0).sqrt();
        let (low, high) = (low.max(mean - reach).min(high), high.min(mean + reach).max(low));
        Sum { low, high, ..self.0 }.serialize(serializer)
    }
}

/// Bins of equal width, which are joined in pairs when there would be too many.
#[derive(Serialize)]
pub(super) struct Timeline<T> {
    width: Time,
    bins: Vec<T>,
}

impl<T> Default for Timeline<T> {
    fn default() -> Self {
        Self { width: bin_width(0), bins: Vec::new() }
    }
}

impl<T: Copy + Default> Timeline<T> {
    /// The bin that holds a time.
    fn reach(&mut self, time: Time, join: impl Fn(&mut T, T)) -> &mut T {
        while time / self.width >= BINS {
            let joined = |pair: &[T]| {
                let mut first = pair[0];
                pair[1..].iter().for_each(|&second| join(&mut first, second));
                first
            };
            (self.bins, self.width) = (self.bins.chunks(2).map(joined).collect(), self.width * 2);
        }
        let position = (time / self.width) as usize;
        self.bins.resize(self.bins.len().max(position + 1), T::default());
        &mut self.bins[position]
    }
}

/// Time that is spent somehow, exactly.
#[derive(Default, Serialize)]
pub(super) struct TimeSpent {
    total: Time,
    timeline: Option<Timeline<Time>>,
}

impl TimeSpent {
    pub fn add(&mut self, mut from: Time, to: Time) {
        self.total += to - from;
        let timeline = self.timeline.get_or_insert_default();
        let join = |one: &mut Time, other| *one += other;
        timeline.reach(to.saturating_sub(1), join);
        while from < to {
            let edge = to.min((from / timeline.width + 1) * timeline.width);
            *timeline.reach(from, join) += edge - from;
            from = edge;
        }
    }

    /// Gives it the bins of a run of this length, as every other timeline has.
    pub fn close(&mut self, end: Time) {
        self.add(end, end);
    }

    pub fn drop_plots(&mut self) {
        self.timeline = None;
    }
}

/// How long a number spends in each of some equal ranges, which double when it strays.
#[derive(Serialize)]
struct Distribution {
    width: f64,
    /// By the range's start, in widths.
    bars: BTreeMap<i64, f64>,
}

impl Default for Distribution {
    fn default() -> Self {
        Self { width: 1.0 / 1024.0, bars: BTreeMap::new() }
    }
}

impl Distribution {
    /// `all` covers this value, and those before it.
    fn add(&mut self, value: f64, weight: f64, all: Sum) {
        let span = (all.high - all.low).max(all.high.abs() / 1e12);
        while span / self.width > BARS {
            for (bar, weight) in std::mem::take(&mut self.bars) {
                *self.bars.entry(bar.div_euclid(2)).or_default() += weight;
            }
            self.width *= 2.0;
        }
        *self.bars.entry((value / self.width).floor() as i64).or_default() += weight;
    }
}

/// An emotion, a need, a feature or a side of mood, from samples.
#[derive(Default, Serialize)]
pub(super) struct Measure {
    all: Sum,
    /// The time for which it was sampled.
    time: f64,
    /// The part of that for which it was a number other than 0, or true.
    time_on: f64,
    /// Whether it has been true or false, which count as 1 and 0.
    is_truth: bool,
    /// The time for which it was each thing that is not a number.
    words: BTreeMap<String, f64>,
    timeline: Option<Timeline<Band>>,
    distribution: Option<Distribution>,
}

impl Measure {
    pub fn add(&mut self, time: Time, weight: f64, datum: &Datum) {
        self.time += weight;
        let word = match datum {
            Datum::Number(number) => return self.add_number(time, weight, *number),
            Datum::Truth(truth) => {
                self.is_truth = true;
                return self.add_number(time, weight, f64::from(*truth));
            }
            Datum::None => "none",
            Datum::Text(text) => text.as_str(),
            Datum::Entity { name } => name,
        };
        if let Some(known) = self.words.get_mut(word) {
            *known += weight;
        } else if self.words.len() < WORDS {
            self.words.insert(word.into(), weight);
        }
    }

    fn add_number(&mut self, time: Time, weight: f64, number: f64) {
        // Beyond this, sums would overflow.
        const VAST: f64 = 1e100;
        let number = if number.is_nan() { return } else { number.clamp(-VAST, VAST) };
        let sample = Sum::of(number, weight);
        self.all.add(sample);
        self.time_on += if number == 0.0 { 0.0 } else { weight };
        self.timeline.get_or_insert_default().reach(time, Band::add).add(Band(sample));
        self.distribution.get_or_insert_default().add(number, weight, self.all);
    }

    /// Whether it has ever been anything but 0.
    pub fn has_stirred(&self) -> bool {
        self.time_on > 0.0
    }

    /// Gives it the bins of a run of this length. One that never changed has nothing to plot.
    pub fn close(&mut self, end: Time) {
        if self.all.low == self.all.high {
            self.drop_plots();
        }
        self.timeline.iter_mut().for_each(|line| _ = line.reach(end.saturating_sub(1), Band::add));
    }

    pub fn drop_plots(&mut self) {
        (self.timeline, self.distribution) = (None, None);
    }
}
