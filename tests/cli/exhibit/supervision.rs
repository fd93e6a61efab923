//! The show comes back, and nothing outlives the exhibit.

use std::fs;

use super::{EXHIBIT, exhibit, hall, listed, log, logged, show, signal, start, stop, with_mind};
use crate::harness::{Folder, PATHEMA, ann, assert_says, eventually, succeeded, trace, wait_until};

fn is_running(pid: &str) -> bool {
    fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|about| !about.contains(") Z "))
}

#[test]
fn a_show_that_is_killed_or_frozen_comes_back_with_its_story() {
    let folder = hall();
    let running = start(&mut exhibit(&folder, "--trace story.jsonl"));
    let (first, _, origin) = show(&folder, 1);
    assert_eq!(origin, "the beginning");
    eventually("it has saved", || listed(&folder, "states").pop());
    // A terminal that is closed is no reason to stop.
    signal("HUP", running.0.id());
    signal("KILL", first);
    let (second, time, origin) = show(&folder, 2);
    assert!(time > 0.0 && origin.starts_with("state "), "{}", log(&folder));
    signal("STOP", &second);
    let (third, later, _) = show(&folder, 3);
    assert!(later >= time && !is_running(&second), "{}", log(&folder));
    // The show alone is not the exhibit: it saves, and is started again.
    signal("TERM", third);
    assert!(show(&folder, 4).1 > later);
    stop(running);

    let ends = [1, 2, 3].map(|nth| logged(&folder, "warning: the show has ended: ", nth));
    let frozen = "it has hung, stopped by a signal";
    assert_eq!(ends, ["it was killed (signal: 9 (SIGKILL))", frozen, "it was sent a signal"]);
    assert!(log(&folder).ends_with(" the exhibit has stopped\n"));
    assert!(listed(&folder, "aside").is_empty());
    let lines = trace(&folder.read("story.jsonl"));
    assert_eq!(lines[0]["time"].as_f64(), Some(0.0));
}

#[test]
fn the_show_is_the_same_program_when_its_file_has_been_replaced() {
    let folder = hall();
    // A link, in the same file system, since a copy would be slow.
    let shelf = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = shelf.path().join("pathema");
    fs::hard_link(PATHEMA, &program).unwrap();
    let mut command = std::process::Command::new(&program);
    let running = start(command.args(EXHIBIT.split(' ')).current_dir(folder.path("")));
    let (first, ..) = show(&folder, 1);
    fs::remove_file(&program).unwrap();
    fs::write(&program, "not a program").unwrap();
    signal("KILL", first);
    show(&folder, 2);
    stop(running);
}

#[test]
fn a_second_copy_is_refused_until_the_first_is_killed_which_takes_all_with_it() {
    let folder = hall();
    let mut first = start(&mut with_mind(&folder, "stubborn", ""));
    let pids = [show(&folder, 1).0, logged(&folder, " mind ", 1)];
    let refusal = format!("another exhibit (pid {}) is already using `state`", first.0.id());
    assert_says(&exhibit(&folder, "").output().unwrap(), 2, &[&refusal]);
    assert!(pids.iter().all(|pid| is_running(pid)));

    first.0.kill().unwrap();
    first.exit_code();
    let second = start(&mut with_mind(&folder, "calm", ""));
    assert!(show(&folder, 2).1 > 0.0, "the first show did not save as it went");
    wait_until("they have gone", || !pids.iter().any(|pid| is_running(pid)));
    stop(second);
}

#[test]
fn a_state_that_keeps_crashing_the_show_is_set_aside_for_the_one_before() {
    let folder = hall();
    for _ in 0..2 {
        succeeded(&with_mind(&folder, "calm", "--for 300ms").output().unwrap());
    }
    assert_eq!(listed(&folder, "states"), ["1", "2"]);
    let running = start(&mut with_mind(&folder, "brittle 500", ""));
    logged(&folder, "leads to a crash; it has been set aside", 1);
    wait_until("it goes on", || log(&folder).matches(", from state 1").count() > 1);
    stop(running);
    assert_eq!(listed(&folder, "aside"), ["crashing-2"]);
}

#[test]
fn a_missing_display_is_waited_for_and_costs_no_state() {
    let folder = hall();
    succeeded(&exhibit(&folder, "--for 100ms").output().unwrap());
    let mut command = folder.command("exhibit --state state");
    let running = start(command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
    logged(&folder, "the show has ended (4 times in a row)", 1);
    stop(running);
    assert_eq!(listed(&folder, "states"), ["1"]);
    assert!(listed(&folder, "aside").is_empty());
}

#[test]
fn a_play_begins_again_after_its_curtain_even_if_its_file_is_gone() {
    let folder = Folder::with_play(
        "play \"Short\" { ends when idle }
         area ROOM
         action nod takes 300ms
         character Ann in ROOM {
           has nods = 0
           goal agree { start when nods == 0  plan { do nod  set nods += 1 } }
         }",
    );
    succeeded(&exhibit(&folder, "--for 100ms").output().unwrap());
    fs::remove_file(folder.path("main.play")).unwrap();
    let running = start(&mut exhibit(&folder, "--trace story.jsonl"));
    logged(&folder, "the play reached its curtain", 2);
    stop(running);
    assert!(listed(&folder, "states").len() >= 3, "the second performance was not saved");
    let lines = trace(&folder.read("story.jsonl"));
    let nod = lines.iter().find(|line| line["type"] == "directive").unwrap();
    // The story's time runs on from the curtain of the first performance.
    assert_eq!((nod["time"].as_f64(), nod["verb"].as_str()), (Some(0.3), Some("nod")));
}

#[test]
fn a_wrong_command_is_refused_at_once() {
    let folder = hall();
    folder.write("bad.play", "character {");
    folder.write("bad.toml", "version = 1\n[hours]\ndaily = \"9-5\"\n");
    let cases = [
        ("bad.play --state state", "bad.play:1:"),
        (". --state state --venue bad.toml", "bad.toml:3:9"),
        (". --state state --fast", "an exhibit takes no --fast"),
        (". --state state --resume old.state", "an exhibit takes no --resume"),
        (". --state state --trace main.play", "will not be written over"),
        (". --state state --trace nowhere/story.jsonl", "in a folder that exists"),
        (". --state main.play", "cannot make the folder `main.play`"),
        (".", "--state <DIR>"),
    ];
    for (options, phrase) in cases {
        assert_says(&folder.pathema(&format!("exhibit {options} --stage none")), 2, &[phrase]);
    }
    assert!(listed(&folder, "states").is_empty());
}

#[test]
fn a_play_that_ends_is_played_again_by_those_who_remember_the_last_time() {
    let folder = Folder::with_play(
        "play \"Short\" { ends when idle }
         area ROOM
         action greet(?count:number) takes 200ms { set greeted += 1 }
         character Ann in ROOM {
           has greeted = 0
           goal open { start when time < 0.1  plan { do greet(greeted) } }
         }",
    );
    let running = start(&mut exhibit(&folder, "--trace story.jsonl"));
    folder.await_phrase("story.jsonl", "[Ann] greet 2");
    stop(running);
}

#[test]
fn after_a_crash_the_trace_has_each_line_once() {
    let folder = Folder::with_play(&ann("goal agree { do nod }", "action nod takes 100ms"));
    succeeded(&exhibit(&folder, "--for 500ms --trace story").output().unwrap());
    let running = start(&mut exhibit(&folder, "--trace story"));
    let (pid, ..) = show(&folder, 2);
    folder.await_phrase("story", "\"time\":1.");
    signal("KILL", pid);
    show(&folder, 3);
    folder.await_phrase("story", "\"time\":3.");
    stop(running);
    let lines = trace(&folder.read("story"));
    let starts = Vec::from_iter(lines.iter().filter(|line| line["type"] == "directive"));
    let gap = |pair: &[&serde_json::Value]| {
        pair[1]["time"].as_f64().unwrap() - pair[0]["time"].as_f64().unwrap()
    };
    assert!(starts.windows(2).all(|pair| (0.09..0.15).contains(&gap(pair))), "{starts:?}");
}

#[test]
fn a_misspelt_time_zone_is_refused_and_the_right_one_is_suggested() {
    let folder = hall();
    folder.write("venue.toml", "version = 1\n[hours]\ndaily = \"10:00-18:00\"\n");
    for mut command in
        [exhibit(&folder, "--venue venue.toml"), folder.command("check . --venue venue.toml")]
    {
        assert_says(&command.env("TZ", "Europe/Lisboa").output().unwrap(), 2, &["Europe/Lisbon"]);
    }
}
