//! The casino and the park, judged by their traces and their poses.

mod alarm;
mod casino;
mod park;
mod story;

use crate::harness::{pathema, succeeded_quietly};

#[test]
fn their_own_tests_pass_with_no_warnings() {
    for play in ["scripts/casino", "scripts/park"] {
        let verdicts = succeeded_quietly(&pathema(&["test", play]));
        assert!(verdicts.lines().filter(|line| line.starts_with("ok")).count() >= 10, "{verdicts}");
    }
}
