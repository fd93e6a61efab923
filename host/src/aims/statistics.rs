//! Plays aims at many seeds on all cores, and says how each `want` stands.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use pathema_body::Body;
use pathema_grammar::play::{Measure, Want};
use pathema_mind::Play;
use pathema_mind::hosting::measure_aim;
use pathema_protocol::Fault;
use serde::Serialize;

/// Says whether to go on.
pub(crate) type KeepGoing<'a> = &'a (dyn Fn() -> bool + Sync);

/// How an aim stands.
#[derive(Clone, Serialize)]
pub(crate) struct Standing {
    pub title: String,
    pub runs: usize,
    pub wants: Vec<Figure>,
}

/// How a `want` does.
#[derive(Clone, Serialize)]
pub(crate) struct Figure {
    pub who: String,
    /// Its measure, as written.
    pub text: String,
    /// `share`, `seconds` or nothing.
    pub unit: &'static str,
    pub low: f64,
    pub high: f64,
    /// Over the runs in which there was anything to measure.
    pub mean: Option<f64>,
    /// The 95% interval for that, by Student's t.
    pub interval: Option<[f64; 2]>,
    /// The share of the runs that were in range, and the share that must be.
    pub held: f64,
    pub needed: Option<f64>,
    pub is_met: bool,
    /// Each run's, in the order of the seeds.
    #[serde(skip)]
    pub values: Vec<Option<f64>>,
    /// The least and the greatest that it could be.
    #[serde(skip)]
    pub limits: [f64; 2],
}

/// Does some jobs on all cores, and gives their results in order.
pub(super) fn in_parallel<T: Send>(jobs: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&job| job < jobs);
    let share = || Vec::from_iter(std::iter::from_fn(take).map(|job| (job, work(job))));
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(jobs);
    let mut done = std::thread::scope(|scope| {
        let others = Vec::from_iter((1..threads).map(|_| scope.spawn(share)));
        let own = share();
        let joined = others
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
        Vec::from_iter(joined.flatten().chain(own))
    });
    done.sort_by_key(|it| it.0);
    done.into_iter().map(|it| it.1).collect()
}

/// How each of a play's aims stands over some seeds.
pub(crate) fn measure(
    play: &Play,
    seeds: Range<u64>,
    keep_going: KeepGoing<'_>,
) -> Result<Vec<Standing>, Fault> {
    let (aims, runs) = (&play.checked().aims, seeds.clone().count());
    let results = in_parallel(aims.len() * runs, |job| {
        let (aim, seed) = (job / runs, seeds.start + (job % runs) as u64);
        let failed = |why| Fault::new(format!("in \"{}\", at seed {seed}: {why}", aims[aim].title));
        measure_aim(play, aim, seed, &mut Body::default(), keep_going).map_err(failed)
    });
    let results = results.into_iter().collect::<Result<Vec<_>, _>>()?;
    let standings = aims.iter().zip(results.chunks(runs)).map(|(aim, results)| {
        let figure = |(at, want)| {
            Figure::of(play, want, results.iter().map(|run: &Vec<_>| run[at]).collect())
        };
        Standing {
            title: aim.title.clone(),
            runs,
            wants: aim.wants.iter().enumerate().map(figure).collect(),
        }
    });
    Ok(standings.collect())
}

/// The mean of some numbers, and the half width of its 95% interval if there are two or more.
pub(super) fn estimate(values: impl Iterator<Item = f64> + Clone) -> Option<(f64, Option<f64>)> {
    let count = Some(values.clone().count() as f64).filter(|&it| it > 0.0)?;
    let mean = values.clone().sum::<f64>() / count;
    let variance = values.map(|it| (it - mean).powi(2)).sum::<f64>() / (count - 1.0);
    // The 97.5th percentile of t: as tabled at first, and then by its expansion, to within 0.01.
    let t = [12.706, 4.303, 3.182, 2.776].get((count as usize).wrapping_sub(2)).copied();
    let t = t.unwrap_or(1.96 + 2.372 / (count - 1.0) + 3.3 / (count - 1.0).powi(2));
    Some((mean, (count > 1.0).then(|| t * (variance / count).sqrt())))
}

impl Figure {
    fn of(play: &Play, want: &Want, values: Vec<Option<f64>>) -> Self {
        let ([low, high], needed) = (want.range, want.needed);
        let (unit, limits) = match want.measure {
            Measure::Share(_) => ("share", [0.0, 1.0]),
            Measure::Mean(_) => ("", [f64::MIN, f64::MAX]),
            Measure::Delay(..) => ("seconds", [0.0, f64::MAX]),
            Measure::Times(..) | Measure::Each(..) => ("", [0.0, f64::MAX]),
        };
        // Sums of many slices are not to miss an end by their rounding.
        let slack = 1e-9 * low.abs().max(high.abs());
        let is_in = |it: &f64| (low - slack..=high + slack).contains(it);
        let held =
            values.iter().flatten().copied().filter(is_in).count() as f64 / values.len() as f64;
        let found = estimate(values.iter().flatten().copied());
        let around = |(mean, half): (f64, Option<f64>)| {
            Some([mean - half?, mean + half?].map(|it| it.clamp(limits[0], limits[1])))
        };
        let words = |span| Vec::from_iter(play.sources().text(span).split_whitespace()).join(" ");
        Self {
            who: words(want.name),
            text: words(want.span),
            mean: found.map(|it| it.0),
            interval: found.and_then(around),
            is_met: needed.map_or(found.is_some_and(|it| is_in(&it.0)), |it| held >= it - 1e-9),
            unit,
            low,
            high,
            held,
            needed,
            values,
            limits,
        }
    }

    /// What its misses are measured in.
    pub fn width(&self) -> f64 {
        if self.high > self.low { self.high - self.low } else { self.high.abs().max(1.0) }
    }

    /// What it is called.
    pub fn name(&self) -> String {
        format!("{}: {}", self.who, self.text)
    }

    /// A number in its unit, to three digits.
    fn shown(&self, number: f64) -> String {
        let (number, unit) = match self.unit {
            "share" => (100.0 * number, "%"),
            "seconds" => (number, "s"),
            _ => (number, ""),
        };
        format!("{}{unit}", rounded(number, 3))
    }
}

/// A number to so many significant digits.
pub(super) fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.0$e}", digits - 1).parse::<f64>().unwrap_or(number) + 0.0
}

impl std::fmt::Display for Standing {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}", self.title.replace(char::is_control, " "))?;
        for it in &self.wants {
            write!(out, "\n  {} {} ", if it.is_met { "ok    " } else { "MISSED" }, it.name())?;
            match it.mean {
                Some(mean) => write!(out, "is {}", it.shown(mean))?,
                None => write!(out, "never came about")?,
            }
            if let Some([least, most]) = it.interval {
                write!(out, " ({} to {})", it.shown(least), it.shown(most))?;
            }
            write!(out, "; wanted {}..{}", it.shown(it.low), it.shown(it.high))?;
            if let Some(needed) = it.needed {
                write!(
                    out,
                    " in {:.0}% of runs, and was in {:.0}%",
                    100.0 * needed,
                    100.0 * it.held
                )?;
            }
            let measured = it.values.iter().flatten().count();
            if (1..self.runs).contains(&measured) {
                write!(out, "; it came about in only {measured} of {} runs", self.runs)?;
            }
        }
        Ok(())
    }
}
