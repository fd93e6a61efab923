//! Large casts: the benchmark's exact counts, and threads that change nothing.

use std::process::Command;

use serde_json::Value;

use crate::harness::{Folder, read_file, repository, succeeded, trace};

fn pod(characters: &str) -> Folder {
    let script = repository("benches/pod/pod.py");
    let output = Command::new("python3").arg(script).arg(characters).output().expect("python3");
    Folder::with_play(&succeeded(&output))
}

/// The trace of a rehearsal, which must be the same on one thread and on two.
fn on_any_threads(folder: &Folder, length: &str) -> Vec<Value> {
    let [one, two] = [1, 2].map(|threads| {
        let line = format!("rehearse main.play {length} --trace - --threads {threads}");
        folder.output_of(&line)
    });
    assert_eq!(one.lines().zip(two.lines()).find(|(left, right)| left != right), None);
    assert_eq!(one.len(), two.len());
    trace(&one)
}

#[test]
fn the_pod_gives_exactly_the_expected_counts() {
    let expected = read_file("benches/pod/expected.json");
    let cases: Vec<Value> = serde_json::from_str(&expected).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let (characters, cycles) =
            (case["characters"].as_u64().unwrap(), case["cycles"].as_u64().unwrap());
        let line = format!("rehearse main.play --cycles {cycles} --quiet --summary -");
        let output = pod(&characters.to_string()).pathema(&line);
        let summary: Value = serde_json::from_str(&succeeded(&output)).unwrap();
        assert_eq!(summary["directives"], case["directives"], "{characters} characters");
        assert_eq!(summary["cycles"].as_u64(), Some(cycles));
        assert_eq!(summary["character_cycles"].as_u64(), Some(characters * cycles));
    }
}

#[test]
fn two_threads_give_the_pod_the_same_trace() {
    let lines = on_any_threads(&pod("2000"), "--cycles 10");
    assert!(lines.iter().any(|line| line["type"] == "directive" && line["who"] == "dolphin_1999"));
}

#[test]
fn two_threads_give_a_crowd_the_same_seats() {
    let folder = Folder::with_play(include_str!("plays/crowded_bar.play"));
    let lines = on_any_threads(&folder, "--for 20s");
    let seated_at_once = lines
        .iter()
        .filter(|line| line["type"] == "directive" && line["time"].as_f64() == Some(0.0));
    assert_eq!(seated_at_once.count(), 40, "twenty stools seat two each");
}

/// A mind keeps only what its play can read.
#[test]
fn a_mind_that_keeps_everything_tells_the_same_story() {
    let story = |more: &str| {
        let folder = pod("120");
        folder.edit("main.play", "kind dolphin {", &format!("kind dolphin {{ {more}"));
        folder.output_of("rehearse . --cycles 60 --trace -")
    };
    let frugal = story("");
    assert!(frugal.contains("\"threaten\""), "no opinion was acted on");
    let curious = "rule curious when knows ?it:any and ?it.area == none and ?it.impact > 10";
    assert!(frugal == story(&format!("{curious} -> feel joy 1")));
}

#[test]
fn a_saved_pod_takes_less_than_a_kilobyte_a_character() {
    let folder = pod("400");
    folder.output_of("run . --stage none --body stand-in --fast --for 50s --save state");
    let bytes = folder.bytes("state").len();
    assert!(bytes < 400 * 1024, "{bytes}");
}
