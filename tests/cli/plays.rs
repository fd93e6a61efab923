//! The tests that are written in the play language.

use std::fs;

use crate::harness::{files, pathema, stderr, stdout};

/// What is wrong, unless a play passes at least so many tests and fails none.
fn fault(play: &str, at_least: usize, may_warn: bool) -> Option<String> {
    let output = pathema(&["test", play]);
    let (verdicts, remarks) = (stdout(&output), stderr(&output));
    let tally = verdicts.lines().last().and_then(|line| line.strip_suffix(" passed, 0 failed"));
    let passed: usize = tally.and_then(|count| count.parse().ok()).unwrap_or(0);
    let is_sound =
        output.status.success() && passed >= at_least.max(1) && (may_warn || remarks.is_empty());
    (!is_sound).then(|| format!("{play}:\n{verdicts}{remarks}"))
}

fn check_folder(folder: &str, may_warn: bool) {
    let faults: Vec<String> = files(folder, "play")
        .iter()
        .filter_map(|path| {
            let text = fs::read_to_string(path).unwrap();
            let tests = text.lines().filter(|line| line.starts_with("test \"")).count();
            fault(path.to_str().unwrap(), tests, may_warn)
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_examples_pass_with_no_warnings() {
    check_folder("tests/plays/examples", false);
}

#[test]
fn the_conformance_suite_passes() {
    check_folder("tests/plays/conformance", true);
}

#[test]
fn the_puzzles_are_solved() {
    check_folder("tests/plays/puzzles", true);
}

#[test]
fn the_built_in_dolphins_and_inn_pass_with_no_warnings() {
    if let Some(report) = fault("dolphins", 1, false).or(fault("inn", 3, false)) {
        panic!("{report}");
    }
}
