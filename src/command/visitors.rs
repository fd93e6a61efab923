//! Simulated visitors, who press sensors at random.

use pathema_protocol::{Dice, Input, Name, Time};

use super::arguments::duration;
use crate::Play;

/// The most presses in a second.
const FASTEST: f64 = 100.0;

/// Presses that come independently of one another, each of any sensor with equal chances. They
/// have dice of their own, so two plays with the same sensors get the same presses.
#[derive(Clone)]
pub(super) struct Visitors {
    sensors: Vec<Name>,
    dice: Dice,
    /// The mean time between presses.
    gap: f64,
    /// When the next press is, before it is rounded.
    next: f64,
}

impl Visitors {
    /// `rate` is in presses a second.
    pub fn new(play: &Play, rate: f64, seed: u64, start: Time) -> Self {
        let mut visitors = Self {
            sensors: play.program.play().sensors.iter().map(|it| it.name.clone()).collect(),
            dice: Dice::new(seed, "visitors", ""),
            gap: 1000.0 / rate,
            next: start as f64,
        };
        visitors.wait();
        visitors
    }

    fn wait(&mut self) {
        self.next -= self.gap * (1.0 - self.dice.unit()).ln();
    }

    /// When the next press is.
    pub fn next_time(&self) -> Time {
        self.next as Time
    }

    /// Takes the presses that are due by a time.
    pub fn due(&mut self, time: Time) -> impl Iterator<Item = Input> {
        std::iter::from_fn(move || {
            if self.next_time() > time {
                return None;
            }
            self.wait();
            let choice = (self.dice.unit() * self.sensors.len() as f64) as usize;
            Some(Input::Press { sensor: self.sensors.get(choice)?.clone() })
        })
    }
}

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
