//! Looks for the least change to a play's free numbers that meets its aims and passes its tests.
//!
//! It keeps a model of each `want`, and so learns more from a rehearsal than an optimiser of one score does. Each number
//! is scaled to run from 0 to 1, by its logarithm if its range is wide.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use pathema_mind::Play;
use pathema_mind::hosting::run_test;
use pathema_protocol::{Dice, Fault};

use super::regression::suggest;
use super::statistics::{Figure, KeepGoing, Standing, in_parallel, measure, rounded};
use crate::reload::{Edition, Tuning};

/// The seeds for each candidate at first. They are doubled whenever an answer fails on fresh ones.
const SEEDS: u64 = 6;
/// The fresh seeds that an answer is checked on.
const FRESH: u64 = 32;
/// How often an answer may fail so.
const ROUNDS: u64 = 4;
/// The longest step of any one number.
const STRIDE: f64 = 0.35;
/// How many steps in a row may gain nothing, and three more for each number.
const PATIENCE: usize = 16;

/// Refuses a play that has nothing to tune.
pub(crate) fn require_free_numbers(play: &Play) -> Result<(), Fault> {
    let why = "no number is free to change: mark some, as in `fades tune 30s in 2s..2min`";
    if play.checked().free_numbers.is_empty() { Err(Fault::new(why)) } else { Ok(()) }
}

/// One of the numbers that may be changed.
pub(super) struct Knob {
    /// Its position among its edition's dials.
    pub dial: usize,
    written: f64,
    range: [f64; 2],
}

impl Knob {
    fn is_wide(&self) -> bool {
        self.range[0] > 0.0 && self.range[1] >= 8.0 * self.range[0]
    }

    fn share(&self, value: f64) -> f64 {
        let [low, high, value] = [self.range[0], self.range[1], value]
            .map(|it| if self.is_wide() { it.ln() } else { it });
        ((value - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// The number at a share, with no more digits than it needs.
    fn value(&self, share: f64) -> f64 {
        let [low, high] = self.range;
        let value = if (share - self.share(self.written)).abs() < 1e-3 {
            return self.written;
        } else if self.is_wide() {
            rounded(low * (high / low).powf(share), 3)
        } else {
            let step = 10_f64.powf(((high - low) / 100.0).log10().floor());
            rounded(((low + (high - low) * share) / step).round() * step, 12)
        };
        value.clamp(low, high)
    }
}

/// Some numbers, and what came of them.
pub(super) struct Trial {
    pub shares: Vec<f64>,
    pub tuning: Tuning,
    pub aims: Vec<Standing>,
    /// The titles of the tests that fail.
    pub failures: Vec<String>,
}

impl Trial {
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.aims.iter().flat_map(|aim| &aim.wants)
    }

    pub fn is_met(&self) -> bool {
        self.failures.is_empty() && self.figures().all(|it| it.is_met)
    }

    /// How far inside each want's two ends it is, with room for noise; and whether the tests pass.
    fn margins(&self) -> Vec<f64> {
        let tests = if self.failures.is_empty() { 0.5 } else { -0.5 * self.failures.len() as f64 };
        self.figures().flat_map(margins).chain([tests]).collect()
    }

    fn miss(&self) -> f64 {
        self.margins().iter().map(|it| it.min(0.0).powi(2)).sum()
    }
}

/// A large miss counts by its logarithm, so that it hides no other.
fn margins(it: &Figure) -> [f64; 2] {
    let Some(mean) = it.mean else { return [0.0, -3.0] };
    let noise = it.interval.map_or(0.0, |[least, most]| (most - least) / 2.0);
    let room = (0.6 * noise + 0.02 * it.width()).min(0.3 * (it.high - it.low));
    let mut sorted = Vec::from_iter(it.values.iter().flatten().copied());
    sorted.sort_by(f64::total_cmp);
    let [least, most] = it.needed.map_or([mean; 2], |needed| {
        let spared = ((1.0 - needed) * sorted.len() as f64 / 2.0) as usize;
        [sorted[spared], sorted[sorted.len() - 1 - spared]]
    });
    let inside =
        [(it.low > it.limits[0], least - it.low), (it.high < it.limits[1], it.high - most)];
    inside.map(
        |(can_miss, by)| if can_miss { ((by - room) / it.width() + 1e-9).asinh() } else { 1.0 },
    )
}

pub(super) struct Search<'a> {
    pub edition: &'a Edition,
    pub knobs: Vec<Knob>,
    /// The values of other dials, which are left as they are.
    fixed: Tuning,
    keep_going: KeepGoing<'a>,
    /// It is told the share that is done, at a guess.
    progress: &'a dyn Fn(f64),
    /// The same for every candidate.
    seeds: Range<u64>,
    /// Those on the present seeds.
    trials: RefCell<Vec<Rc<Trial>>>,
    /// How many runs of an aim there have been.
    pub rehearsals: std::cell::Cell<usize>,
}

impl<'a> Search<'a> {
    pub fn new(
        edition: &'a Edition,
        fixed: Tuning,
        seed: u64,
        keep_going: KeepGoing<'a>,
        progress: &'a dyn Fn(f64),
    ) -> Result<Self, Fault> {
        let knob = |(dial, it): (usize, &crate::reload::Dial)| {
            Some(Knob {
                dial,
                written: fixed.get(&dial).copied().unwrap_or(it.written),
                range: it.free?,
            })
        };
        let knobs = Vec::from_iter(edition.dials().iter().enumerate().filter_map(knob));
        require_free_numbers(&edition.play)?;
        let (seeds, (trials, rehearsals)) = (seed..seed + SEEDS, Default::default());
        Ok(Self { edition, knobs, fixed, keep_going, progress, seeds, trials, rehearsals })
    }

    fn start(&self) -> Vec<f64> {
        self.knobs.iter().map(|it| it.share(it.written)).collect()
    }

    fn tuning(&self, shares: &[f64]) -> Tuning {
        let mut tuning = self.fixed.clone();
        tuning.extend(self.knobs.iter().zip(shares).map(|(it, &share)| (it.dial, it.value(share))));
        tuning.retain(|&dial, value| *value != self.edition.dials()[dial].written);
        tuning
    }

    /// Plays the very text that would be written.
    fn play(&self, shares: &[f64], seeds: Range<u64>) -> Result<Trial, Fault> {
        let (tuning, keep_going) = (self.tuning(shares), self.keep_going);
        let play = &*self.edition.tuned(&tuning)?;
        let (aims, tests) = (measure(play, seeds, keep_going)?, &play.checked().tests);
        self.rehearsals.update(|it| it + aims.iter().map(|aim| aim.runs).sum::<usize>());
        let failures = in_parallel(tests.len(), |at| {
            run_test(play, &tests[at], 0..1, keep_going).failure.map(|_| tests[at].title.clone())
        });
        let trial = Trial {
            shares: shares.into(),
            tuning,
            aims,
            failures: failures.into_iter().flatten().collect(),
        };
        keep_going().then_some(trial).ok_or_else(|| Fault::new("interrupted"))
    }

    /// Tries some numbers, unless they have been. Those that make the play go wrong give nothing.
    pub fn attempt(&self, shares: &[f64]) -> Option<Rc<Trial>> {
        let tuning = self.tuning(shares);
        let known = self.trials.borrow().iter().find(|it| it.tuning == tuning).cloned();
        known.or_else(|| {
            (self.keep_going)().then_some(())?;
            let trial = Rc::new(self.play(shares, self.seeds.clone()).ok()?);
            self.trials.borrow_mut().push(trial.clone());
            let tried = self.trials.borrow().len() as f64 / (8 + 6 * self.knobs.len()) as f64;
            (self.progress)(1.0 - (-tried).exp());
            Some(trial)
        })
    }

    fn change(&self, shares: &[f64]) -> f64 {
        shares.iter().zip(self.start()).map(|(share, start)| (share - start).abs()).sum()
    }

    fn best(&self) -> Option<Rc<Trial>> {
        let rank = |it: &Trial| it.miss() * 1e9 + self.change(&it.shares);
        self.trials.borrow().iter().min_by(|one, other| rank(one).total_cmp(&rank(other))).cloned()
    }

    fn is_found(&self) -> bool {
        self.trials.borrow().iter().any(|it| it.miss() == 0.0)
    }

    /// Goes where the model suggests, and somewhere at random after every few steps that gain nothing, until there is an
    /// answer or it has long been no nearer to one.
    fn descend(&self, dice: &mut Dice) -> Option<()> {
        let (first, count) = (self.best()?, self.knobs.len());
        for at in (0..count).take_while(|_| !self.is_found()) {
            let mut shares = first.shares.clone();
            shares[at] += if shares[at] < 0.5 { STRIDE } else { -STRIDE };
            self.attempt(&shares);
        }
        let mut idle = 0;
        while !self.is_found() && idle < PATIENCE + 3 * count && (self.keep_going)() {
            let (best, mut around) = (self.best()?, |it: f64, by: f64| {
                (it + by * (2.0 * dice.unit() - 1.0)).clamp(0.0, 1.0)
            });
            let samples = Vec::from_iter(
                self.trials.borrow().iter().map(|it| (it.shares.clone(), it.margins())),
            );
            let shares = match idle % 4 {
                3 => best.shares.iter().map(|&it| around(it, [0.15, 0.5][idle / 4 % 2])).collect(),
                turn => {
                    let found = suggest(&samples, &best.shares, STRIDE / (1 + turn) as f64);
                    Vec::from_iter(found.into_iter().map(|it| around(it, 0.02 * turn as f64)))
                }
            };
            let has_gained = self.attempt(&shares).is_some_and(|it| it.miss() < 0.95 * best.miss());
            idle = if has_gained { 0 } else { idle + 1 };
        }
        Some(())
    }

    /// Puts back each number that need not change, and then brings the rest as near as they will come.
    fn take_back(&self) -> Option<()> {
        let (start, mut shares) = (self.start(), self.best()?.shares.clone());
        let mut order = Vec::from_iter(0..start.len());
        order.sort_by(|&a, &b| {
            (shares[a] - start[a]).abs().total_cmp(&(shares[b] - start[b]).abs())
        });
        for part in [1.0, 0.5, 0.25, 0.12] {
            for &at in &order {
                let mut nearer = shares.clone();
                nearer[at] += part * (start[at] - shares[at]);
                if self.attempt(&nearer).is_some_and(|it| it.miss() == 0.0) {
                    shares = nearer;
                }
            }
        }
        Some(())
    }

    /// The best numbers, as they do on fresh seeds unless it is stopped; and how many rehearsals it took to find some
    /// that would do.
    pub fn run(&mut self) -> Result<(Rc<Trial>, usize), Fault> {
        let fresh = |seeds: &Range<u64>, round: u64| {
            let first = seeds.start + 1000 * (round + 1);
            first..first + FRESH
        };
        let mut answer = Rc::new(self.play(&self.start(), fresh(&self.seeds, ROUNDS))?);
        let (mut dice, mut spent) = (Dice::new(self.seeds.start, "tune", ""), 0);
        if answer.is_met() {
            return Ok((answer, 0));
        }
        for round in 0..ROUNDS {
            let before = self.rehearsals.get();
            self.attempt(&answer.shares);
            self.descend(&mut dice);
            spent += self.rehearsals.get() - before;
            if self.is_found() && round == 0 {
                self.take_back();
            }
            let Some(best) = self.best() else { break };
            answer =
                self.play(&best.shares, fresh(&self.seeds, round)).map_or(best.clone(), Rc::new);
            if answer.is_met() || !best.is_met() || !(self.keep_going)() {
                break;
            }
            self.seeds.end += self.seeds.end - self.seeds.start;
            self.trials.take();
        }
        Ok((answer, spent))
    }
}
