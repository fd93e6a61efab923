//! States and recordings that released versions wrote. Never write these again: a change that
//! stops one from opening needs a migration, and a new version needs new files beside them.

use std::fs;
use std::path::Path;

use super::QUICK;
use crate::harness::{files, pathema, stderr, succeeded, trace, words};

/// The story that a command tells from a stored file. It must have nothing else to say.
fn story(line: &str, file: &Path) -> String {
    let output = pathema(&[words(line), vec![file.to_str().unwrap()]].concat());
    let story = succeeded(&output);
    assert_eq!(stderr(&output), "", "{}", file.display());
    assert!(trace(&story).len() > 5, "{} shows too little", file.display());
    story
}

/// Those in `exact` were made with the stand-in body, so no better swimming can change their stories.
fn check_exactly(extension: &str, line: &str) {
    for file in files("tests/fixtures/stored/exact", extension) {
        let expected = fs::read_to_string(file.with_extension(format!("{extension}.jsonl")));
        assert_eq!(story(line, &file), expected.unwrap(), "{}", file.display());
    }
}

#[test]
fn every_released_state_goes_on_as_it_did() {
    check_exactly("state", &format!("run {QUICK} --for 9s --press ask@8s --trace - --resume"));
}

#[test]
fn every_released_recording_tells_its_story_again() {
    check_exactly("recording", "replay --trace -");
}

#[test]
fn every_released_state_of_a_built_in_body_opens_whole_and_its_actions_come_to_their_ends() {
    for file in files("tests/fixtures/stored", "state") {
        let lines = trace(&story(&format!("run {QUICK} --for 30s --trace - --resume"), &file));
        let was_running = |(at, line): (usize, &serde_json::Value)| {
            let is_its_start =
                |it: &serde_json::Value| it["who"] == line["who"] && it["type"] == "directive";
            line["result"] == "done" && !lines[..at].iter().any(is_its_start)
        };
        assert!(lines.iter().enumerate().any(was_running), "{}", file.display());
    }
}
