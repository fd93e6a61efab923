//! `--record`, `replay`, and `why` on a recording.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use crate::harness::{
    Folder, PATHEMA, Process, assert_says, stdout, succeeded, succeeded_quietly, trace,
};
use crate::saving::keeper;

/// Replays `it`, which must give a trace and poses, and say nothing.
#[track_caller]
fn assert_replays(folder: &Folder, told: &str, poses: &str) {
    let output = folder.pathema("replay it --trace - --poses again");
    assert!(trace(told).len() > 5, "the run did too little to show anything");
    assert!(succeeded_quietly(&output) == told, "the traces differ");
    assert!(folder.read("again") == poses, "the poses differ");
}

/// Records a fast run as `it`, and replays that.
#[track_caller]
fn check(folder: &Folder, options: &str, outside: &[String]) {
    let line = format!("run {options} --stage none --fast --record it --trace - --poses poses");
    let told = succeeded(&folder.command(&line).args(outside).output().unwrap());
    let _ = fs::remove_file(folder.path("main.play"));
    assert_replays(folder, &told, &folder.read("poses"));
}

/// A folder with a recording `it` of 10 s of Rex, in which the bell rings at 3 s.
fn recorded() -> Folder {
    let folder = Folder::with_play(&keeper());
    check(&folder, "main.play --seed 3 --for 10s --press bell@3s", &[]);
    folder
}

#[test]
fn a_replay_needs_only_its_recording() {
    check(&Folder::empty(), "--seed 5 --start 3d --size 600x900 --for 40s --visitors 10/min", &[]);
    check(&Folder::empty(), "street --start 8h --for 20s --watch house_3@28805s", &[]);
}

#[test]
fn a_resumed_run_is_replayed_from_its_state_even_if_the_play_was_edited() {
    let folder = Folder::with_play(&keeper());
    folder.output_of("run main.play --stage none --fast --for 2020ms --press bell@2s --save kept");
    folder.write("main.play", keeper().replace("bark", "howl"));
    check(&folder, "--resume kept --for 20s --press bell@9s", &[]);
}

#[test]
fn outside_modules_are_replayed_from_what_they_said() {
    for part in ["mind", "body"] {
        let spec = format!("--{part}=exec:'{PATHEMA}' {part}");
        let folder = Folder::empty();
        check(&folder, "--for 6s --press please@2s --patience 60s", &[spec]);
        assert!(!folder.read("it").contains("exec:"));
    }
}

/// Those who talk so much that they soon fill a pipe with their trace and their poses.
const CHATTERERS: &str = r#"play "Chatter" { tick 10ms }
area HALL from (0, 0, 0) to (60, 3, 60)
sensor bell
action chat takes random(0.02, 0.1)
cast 300 talker in HALL { goal talk { do chat } }"#;

/// A module's thread waits while no one reads the pipe that it writes to. That makes it so late
/// that its messages are merged, however fast the machine is.
#[test]
fn a_live_run_in_which_the_mind_or_the_stage_fell_far_behind_is_replayed_exactly() {
    for (piped, filed, laggard) in [("trace", "poses", "mind"), ("poses", "trace", "stage")] {
        let folder = Folder::with_play(CHATTERERS);
        let line = format!(
            "run main.play --stage none --body stand-in --record it --{piped} - --{filed} {filed}"
        );
        let mut command =
            folder.command(&format!("{line} --for 3s --press bell@1s --press bell@2900ms"));
        let mut process = folder.start(command.stdout(Stdio::piped()));
        // The body says so after its last tick, while the pipe still holds the others up.
        folder.await_phrase("log", "the mind was late");
        let mut text = String::new();
        process.0.stdout.take().unwrap().read_to_string(&mut text).unwrap();
        assert_eq!(process.exit_code(), Some(0), "{}", folder.log());
        folder.write(piped, text);
        assert!(folder.read("it").contains(&format!(r#""behind":"{laggard}""#)), "{laggard}");
        assert_replays(&folder, &folder.read("trace"), &folder.read("poses"));
    }
}

#[cfg(unix)]
#[test]
fn edits_and_speed_in_a_live_run_are_replayed() {
    let folder = Folder::with_play(&keeper());
    let line = "run main.play --stage none --speed 7 --record it --trace trace --poses poses";
    let mut process = Process::start(folder.command(line).stderr(Stdio::null()));
    folder.await_phrase("trace", "sniff");
    folder.write("main.play", keeper().replace("do sniff", "do count(77)"));
    folder.await_phrase("trace", "count 77 [");
    folder.write("main.play", keeper() + "character Abe in YARD { goal nose { do bark } }");
    folder.await_phrase("trace", r#""type":"outcome","who":"Abe""#);
    crate::harness::signal("TERM", process.0.id());
    assert_eq!(process.exit_code(), Some(0));
    assert_replays(&folder, &folder.read("trace"), &folder.read("poses"));
}

#[test]
fn a_run_that_is_killed_can_be_replayed_as_far_as_it_was_written() {
    let folder = Folder::with_play(&keeper());
    let line = "run main.play --stage none --record it --trace trace --press bell@400ms";
    let process = Process::start(&mut folder.command(line));
    folder.await_phrase("it", r#""type":"press""#);
    folder.await_phrase("trace", "distress");
    drop(process);
    folder.write("it", folder.read("it") + r#"{"tick":{"ti"#);
    let output = folder.pathema("replay it --trace -");
    assert_says(&output, 0, &["the recording stops at", "before its run had ended"]);
    assert!(stdout(&output).contains("distress"));
    assert!(folder.read("trace").starts_with(&stdout(&output)));
}

#[test]
fn a_damaged_or_altered_recording_says_where() {
    let folder = recorded();
    let whole = folder.read("it");
    let press = whole.lines().position(|line| line.contains(r#""type":"press""#)).unwrap() + 1;
    let place = format!("`bad` is damaged: line {press}");
    let cases: [(_, _, &[&str]); 4] = [
        (r#""time":3000"#, r#""time":3001"#, &[&place, "does not match its checksum"]),
        (r#""sensor":"bell""#, r#""sensor":"ask""#, &[&place, "does not match its checksum"]),
        (r#""version":2"#, r#""version":3"#, &["in a newer format"]),
        ("recording", "state", &["is a state, not a recording"]),
    ];
    for (old, new, phrases) in cases {
        folder.write("bad", whole.replacen(old, new, 1));
        assert_says(&folder.pathema("replay bad --stage none"), 2, phrases);
    }
    // Version 1 has no checksums, so there only what makes no sense can be noticed.
    let bare = |line: &str| {
        line.rsplit_once(r#","sum":"#).map_or(format!("{line}\n"), |it| format!("{}}}\n", it.0))
    };
    let first =
        String::from_iter(whole.lines().map(bare)).replacen(r#""version":2"#, r#""version":1"#, 1);
    let cases: [(_, _, _, &[&str]); 5] = [
        (r#""time":3000"#, r#""time":3001"#, 2, &[&place, "does not follow"]),
        (r#""time":3000"#, r#""time":99999999999999980"#, 2, &[&place, "does not follow"]),
        (r#""time":3000"#, r#""time":3000,"scripts":9"#, 2, &[&place, "does not follow"]),
        (r#""type":"press""#, r#""type":"push""#, 2, &[&place, "push"]),
        (r#""sensor":"bell""#, r#""sensor":"ask""#, 1, &["the story differs"]),
    ];
    for (old, new, code, phrases) in cases {
        folder.write("bad", first.replacen(old, new, 1));
        assert_says(&folder.pathema("replay bad --stage none"), code, phrases);
    }
    for place in (0..whole.len()).step_by(whole.len() / 12).chain([whole.len() - 1]) {
        let mut bytes = whole.clone().into_bytes();
        bytes[place] ^= 1 << (place % 8);
        folder.write("bad", bytes);
        assert_says(&folder.pathema("replay bad --stage none"), 2, &["`bad`"]);
    }
    assert_says(&folder.pathema("run it"), 2, &["is a recording, not a play", "pathema replay it"]);
    assert_says(&folder.pathema("replay it --trace it"), 2, &["`it` is being read"]);
}

#[test]
fn why_explains_a_moment_of_a_recording() {
    let folder = recorded();
    let answer = folder.output_of("why it Rex --at 4s");
    assert!(
        ["bark", "complain", "distress", "bell"].iter().all(|it| answer.contains(it)),
        "{answer}"
    );
    assert!(folder.output_of("why it Rex --at 1s --not bark").contains("cross"));
    assert_says(&folder.pathema("why it Rex --at 1h"), 2, &["the recording ends at 0:00:10.0"]);
    assert_says(&folder.pathema("why it Rex --at 1s --seed 2"), 2, &["its own seed"]);
}

#[cfg(feature = "graphics")]
#[test]
fn a_recording_is_rendered_to_the_video_that_its_run_would_have_made() {
    let folder = Folder::empty();
    let run = "run --fast --for 1s --press please@0s --size 96x64";
    folder.output_of(&format!("{run} --stage offscreen --video run.gif --record it"));
    folder.output_of("replay it --video replay.gif");
    let [run, replay] = ["run.gif", "replay.gif"].map(|name| folder.bytes(name));
    assert!(run.len() > 10_000 && run == replay);
}
