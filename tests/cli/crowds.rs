//! The casino and the park, judged by their traces and their poses.

mod alarm;
mod casino;
mod park;
mod story;

use crate::harness::{pathema, stderr, succeeded};

#[test]
fn their_own_tests_pass_with_no_warnings() {
    for play in ["scripts/casino", "scripts/park"] {
        let output = pathema(&["test", play]);
        let verdicts = succeeded(&output);
        assert!(verdicts.lines().filter(|line| line.starts_with("ok")).count() >= 10, "{verdicts}");
        assert_eq!(stderr(&output), "");
    }
}
