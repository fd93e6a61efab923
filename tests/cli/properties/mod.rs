//! What holds for every text, play and input, tried on the same random cases in each run.

mod acting;
mod directives;
mod lasting;
mod reading;
mod rules;

use proptest::test_runner::{Config, RngSeed};

pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1998), failure_persistence: None, ..Config::default() }
}
