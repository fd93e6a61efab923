//! The whole ring, with no pictures: mind, body and stage perform the dolphins.

use std::collections::{BTreeMap, VecDeque};
use std::thread;

use serde_json::Value;

use crate::harness::{Folder, ann, output_of, succeeded, trace};

const RUN: &str = "run --stage none --trace -";

fn perform(options: &str) -> String {
    output_of(&format!("{RUN} --fast {options}"))
}

/// When a line happened, in milliseconds.
fn time(line: &Value) -> u64 {
    (line["time"].as_f64().unwrap() * 1000.0).round() as u64
}

fn directives<'a>(lines: &'a [Value], who: &str) -> Vec<&'a Value> {
    lines.iter().filter(|line| line["type"] == "directive" && line["who"] == who).collect()
}

/// Asserts that both dolphins have a full life in ten minutes, and that every directive ends.
fn check_ten_minutes(options: &str) {
    const MINUTE: u64 = 60_000;
    let lines = trace(&perform(&format!("--for 10min {options}")));
    for who in ["Tristão", "Isolda"] {
        let given = directives(&lines, who);
        assert!(given.len() >= 40, "{who} has only {} directives", given.len());
        for verb in ["blow", "eat"] {
            let is_done = |line: &Value| {
                line["who"] == who && line["verb"] == verb && line["result"] == "done"
            };
            assert!(lines.iter().any(is_done), "{who} never does `{verb}`");
        }
    }

    let mut running: BTreeMap<_, VecDeque<u64>> = BTreeMap::new();
    for line in &lines {
        let starts = running.entry((line["who"].as_str(), line["verb"].as_str())).or_default();
        if line["type"] == "directive" {
            starts.push_back(time(line));
        } else if line["type"] == "outcome" {
            let start = starts.pop_front().unwrap_or_else(|| panic!("{line} ends no directive"));
            assert!(time(line) - start <= MINUTE, "{line} began at {start} ms");
        }
    }
    for (directive, starts) in running {
        assert!(starts.iter().all(|&start| start >= 9 * MINUTE), "{directive:?} hangs: {starts:?}");
    }
}

#[test]
fn both_dolphins_breathe_eat_and_keep_busy_and_no_directive_hangs() {
    check_ten_minutes("--seed 0");
    check_ten_minutes("--seed 1");
}

#[test]
fn the_stand_in_body_performs_the_dolphins_too() {
    check_ten_minutes("--body stand-in");
}

#[test]
fn one_seed_gives_one_trace_even_under_load_and_another_seed_gives_another() {
    let alone = perform("--for 10min --seed 7");
    let rivals: Vec<_> =
        (0..6).map(|_| thread::spawn(|| perform("--for 10min --seed 7"))).collect();
    for rival in rivals {
        assert!(rival.join().unwrap() == alone, "the trace differs under load");
    }
    assert!(perform("--for 10min --seed 8") != alone, "the seed changes nothing");
}

#[test]
fn isolda_answers_a_press_within_100_ms_and_tristao_only_after_her() {
    let his_until = |lines: &[Value], end: u64| -> Vec<Value> {
        lines.iter().filter(|line| line["who"] == "Tristão" && time(line) <= end).cloned().collect()
    };
    let undisturbed = trace(&perform("--for 50s"));
    let mut his_by_press: BTreeMap<u64, Vec<Value>> = BTreeMap::new();
    for (sensor, verb) in [
        ("please", "rejoice"),
        ("displease", "protest"),
        ("passion", "adore"),
        ("frighten", "flinch"),
    ] {
        for pressed in [500, 12_345, 47_000] {
            let press = format!("{sensor}@{pressed}ms");
            let lines = trace(&perform(&format!("--for 50s --press {press}")));
            let answered = directives(&lines, "Isolda")
                .into_iter()
                .filter(|line| line["verb"] == verb)
                .map(time)
                .find(|answer| (pressed..=pressed + 100).contains(answer))
                .unwrap_or_else(|| panic!("{press} brings no `{verb}` within 100 ms"));
            // The press brings a cycle for both, in which he may act on what he already knew.
            let before = answered - 1;
            assert_eq!(his_until(&lines, before), his_until(&undisturbed, before), "{press}");
            // She has not yet done anything, so what he does cannot depend on the button.
            let at_the_press = his_until(&lines, answered);
            let first = his_by_press.entry(pressed).or_insert_with(|| at_the_press.clone());
            assert_eq!(*first, at_the_press, "{press}");
        }
    }
}

#[test]
fn a_live_run_gives_the_trace_of_a_fast_one() {
    let options = "--for 3s --press please@1s";
    // Above speed 1 each tick waits for the mind, so a busy machine cannot make it late.
    let live = output_of(&format!("{RUN} {options} --speed 2"));
    assert!(live.contains("[Isolda] rejoice"), "{live}");
    assert_eq!(live, perform(options));
}

#[test]
fn a_directive_reads_as_in_the_paper() {
    let lines = trace(&perform("--for 1s tests/cli/plays/follow.play"));
    let text = &directives(&lines, "Tristão")[0]["text"];
    assert_eq!(text.as_str(), Some("[Tristão] follow [Isolda] neardistance-3 [BOT_SE]"));
}

#[test]
fn an_action_of_hours_ends_on_time() {
    for look in ["dolphin", "person"] {
        let traits = format!("look {look}\ngoal rest {{ do sleep }}");
        let folder = Folder::with_play(&ann(&traits, "action sleep takes 2h"));
        let output = folder.pathema(&format!("{RUN} main.play --fast --for 121min"));
        let lines = trace(&succeeded(&output));
        let done = lines.iter().find(|line| line["result"] == "done").unwrap();
        assert!((7_200_000..=7_200_200).contains(&time(done)), "a {look} wakes at {done}");
    }
}
