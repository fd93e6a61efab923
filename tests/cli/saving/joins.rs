//! A run that is broken off and resumed is the unbroken run.

use super::{QUICK, keeper, kept};
use crate::harness::{
    Folder, PATHEMA, assert_says, read_file, repository, succeeded, succeeded_quietly, trace,
    utf_16,
};

/// Plays a story whole, and in pieces that end at some times in milliseconds. Only the first piece
/// is given the play and the seed.
#[track_caller]
fn check(play: &str, options: &str, outside: &[String], ends: &[u64]) {
    let folder = Folder::empty();
    let run = |opening: &str, length: u64, state: &str| {
        let files = format!("--trace - --poses poses --save {state}");
        let line = format!("run {opening} {QUICK} {options} --for {length}ms {files}");
        let told = succeeded(&folder.command(&line).args(outside).output().unwrap());
        let poses = folder.read("poses");
        (told, poses.split_once('\n').unwrap().1.to_owned())
    };
    let opening = format!("{play} --seed 7");
    let whole = run(&opening, *ends.last().unwrap(), "whole");
    let (mut joined, mut before) = (run(&opening, ends[0], "piece"), ends[0]);
    for &end in &ends[1..] {
        let (told, poses) = run("--resume piece", end - before, "piece");
        (joined, before) = ((joined.0 + &told, joined.1 + &poses), end);
    }
    assert!(trace(&whole.0).len() > 20, "the play did too little to show anything");
    for (part, whole, joined) in [("trace", &whole.0, &joined.0), ("poses", &whole.1, &joined.1)] {
        let differing = whole.lines().zip(joined.lines()).find(|(a, b)| a != b);
        assert_eq!((differing, joined.len()), (None, whole.len()), "the {part} of {play}");
    }
}

#[test]
fn the_dolphins_resume_with_scripts_in_flight_and_displays_half_played() {
    let presses = "--press please@12s --press frighten@29s --press passion@31s --visitors 6/min";
    check("dolphins", presses, &[], &[0, 20, 12_020, 12_040, 12_780, 30_000, 90_000]);
}

#[test]
fn plans_claims_and_happenings_resume_with_the_stand_in_body() {
    let thirsty = read_file("tests/plays/examples/bar.play")
        .replace("0.2 grows 0.6 per h", "random(0.5, 0.7) grows 0.6 per min")
        .replace("on sensor fire_alarm lasts 10min", "every 400s lasts 9s");
    let folder = Folder::with_play(&thirsty);
    let play = folder.path("main.play");
    check(play.to_str().unwrap(), "--body stand-in", &[], &[300, 11_100, 77_700, 404_000, 500_000]);
}

#[test]
fn the_casino_resumes_in_its_alarm_and_the_street_as_houses_wake_and_doze() {
    check("casino", "--press alarm@10s", &[], &[5000, 10_100, 14_000, 20_000]);
    let watches = "--start 8h --watch house_2@8h --watch house_5@28810s --watch house_2@28825s";
    check("street", watches, &[], &[100, 10_100, 20_000, 40_000]);
}

#[test]
fn a_mind_and_a_body_in_other_processes_resume_exactly() {
    let serve = |part| format!("--{part}=exec:'{PATHEMA}' {part}");
    let options = "--patience 60s --press please@2s --press displease@9s";
    check("dolphins", options, &[serve("mind"), serve("body")], &[2020, 6000, 14_000]);
}

#[test]
fn a_module_that_takes_no_snapshots_is_not_given_anothers() {
    for (part, script) in [("mind", "python_mind/mind.py"), ("body", "python_body/body.py")] {
        let folder = Folder::empty();
        let run = |options: &str, command: String| {
            let mut prepared = folder.command(&format!("run {QUICK} --patience 60s {options}"));
            prepared.arg(format!("--{part}=exec:{command}")).output().unwrap()
        };
        succeeded(&run("--for 2s --save kept", format!("'{PATHEMA}' {part}")));
        let script = repository("examples").join(script);
        let options = "--resume kept --for 20s --press please@3s --trace -";
        let resumed = run(options, format!("python3 '{}'", script.display()));
        assert_says(&resumed, 0, &["takes no snapshots"]);
        assert!(succeeded(&resumed).contains(r#""result":"done""#), "{part}");
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_is_stopped_while_it_waits_for_an_outside_mind_keeps_that_minds_memory() {
    use crate::harness::{Process, signal};

    let folder = Folder::with_play(&keeper());
    // Each line takes a tenth of a second to reach the mind, so the run is nearly always waiting.
    let slow = r#"while IFS= read -r line; do sleep 0.1; printf '%s\n' "$line"; done | "$1" mind"#;
    folder.write("slow.sh", slow);
    let mind = |how| format!("--mind=exec:{how} '{PATHEMA}'");
    let line =
        format!("run main.play {QUICK} --patience 60s --press bell@0s --record it --save kept");
    let mut process = Process::start(folder.command(&line).arg(mind("sh slow.sh")));
    folder.await_phrase("it", "distress\",");
    signal("TERM", process.0.id());
    assert_eq!(process.exit_code(), Some(0));
    let line =
        format!("run --resume kept {QUICK} --patience 60s --for 9s --press ask@8s --trace -");
    let resumed = folder.command(&line).arg(mind("") + " mind").output().unwrap();
    assert!(succeeded(&resumed).contains("[Rex] count 1 ["));
}

#[test]
fn a_live_run_is_saved_at_its_end_and_resumed_live() {
    let folder = kept();
    let line = "run --resume kept --stage none --for 300ms --press bell@5100ms --save kept";
    folder.output_of(line);
    let told =
        folder.pathema(&format!("run --resume kept {QUICK} --for 3s --press ask@6s --trace -"));
    assert!(trace(&succeeded(&told))[0]["time"].as_f64() >= Some(5.3));
    assert!(succeeded(&told).contains("[Rex] count 3 ["), "{}", succeeded(&told));
}

#[test]
fn a_state_keeps_its_own_seed_time_and_modules() {
    let folder = kept();
    let resume = |options| folder.pathema(&format!("run --resume kept {QUICK} --for 1s {options}"));
    assert_says(&resume("--seed 0"), 0, &[]);
    assert_says(&resume("--seed 1"), 2, &["the state's seed is 0"]);
    assert_says(&resume("--start 1h"), 2, &["its state's time, 0:00:05.0"]);
    assert_says(&resume("--mind exec:true"), 2, &["saved with the built-in mind"]);
    assert_says(&resume("--press bell@1s"), 0, &["its story time has passed"]);
    assert_says(&resume("--body stand-in"), 0, &["saved with another body"]);
}

#[test]
fn a_play_in_utf_16_is_kept_whole() {
    let text = format!("\u{feff}{}", keeper().replace("Rex", "Tristão"));
    let folder = Folder::with_file("main.play", utf_16(&text, u16::to_le_bytes));
    folder.output_of(&format!("run main.play {QUICK} --for 2s --save kept"));
    let resumed = folder.pathema(&format!("run --resume kept {QUICK} --for 3s --trace -"));
    assert!(succeeded_quietly(&resumed).contains("[Tristão] sniff"));
}
