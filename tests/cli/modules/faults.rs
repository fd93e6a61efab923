//! A bad module is named with its fault, and neither hangs nor crashes the others.

use std::process::Command;
use std::thread;

use super::{PATIENT, Running, rogue, run};
use crate::harness::{assert_says, eventually, stderr, succeeded, trace, wait_until};

fn fast(part: &str, spec: &str, options: &str) -> std::process::Output {
    let stage = if part == "stage" { "" } else { "--stage none" };
    run(&format!("run --fast {stage} {options}"), &[(part, spec)])
}

#[test]
fn a_lost_module_ends_a_fast_run_with_its_name_and_the_cause() {
    let (all, answering) = (&["mind", "body", "stage"][..], &["mind", "body"][..]);
    for (parts, sin, cause) in [
        (all, "version", "version 2 of the protocol, where version 1"),
        (all, "exit", "exited with code 3"),
        (all, "killed", "was killed"),
        (all, "fault", "out of fish"),
        (all, "huge", "too long: the limit is 32 MB"),
        (all, "flood", "floods the host"),
        (answering, "echo", "more is a flood"),
        (answering, "time", "with `time` 7"),
        (&["body"], "nan", "`poses[0].position[1]` is not a number"),
        (&["body"], "null", "`poses[0].position[0]` is not a number"),
        (&["body"], "vast", "a position for `Isolda` that is not a number"),
    ] {
        for part in parts {
            let output = fast(part, &rogue(&format!("{part} {sin}")), PATIENT);
            assert_says(&output, 1, &[&format!("error: the {part} (exec:python3"), cause]);
            assert!(stderr(&output).lines().count() < 20, "{}", stderr(&output));
        }
    }
    for part in all {
        let named = format!("error: the {part} (exec:./no_such_module) could not start");
        assert_says(&fast(part, "exec:./no_such_module", ""), 1, &[&named]);
    }
}

/// These take the usual patience, which is most of what is tested, so they wait side by side.
#[test]
fn a_silent_module_ends_a_fast_run_in_ten_seconds() {
    thread::scope(|scope| {
        for (part, spec, cause) in [
            ("mind", rogue("mind silent"), "did not answer in 1"),
            ("mind", rogue("mind unflushed"), "does it flush"),
            ("body", rogue("body half"), "half a line"),
            ("stage", rogue("stage silent"), "has read no scene for 10 s"),
            ("body", "exec:sleep 300".into(), "owed `ready`"),
            ("stage", "exec:sleep 300".into(), "owed `ready`"),
            ("mind", "listen:0".into(), "did not connect in 10 s"),
        ] {
            let named = format!("error: the {part} (");
            scope.spawn(move || assert_says(&fast(part, &spec, ""), 1, &[&named, cause]));
        }
    });
}

#[test]
fn a_bad_directive_fails_and_the_show_goes_on() {
    for (sin, reason) in [
        ("verb", "there is no verb `tango`"),
        ("actor", "there is no actor `Moby`"),
        ("gibberish", "cannot read the directive"),
    ] {
        let options = format!("--for 2s --press please@1s --trace - {PATIENT}");
        let output = fast("mind", &rogue(&format!("mind {sin}")), &options);
        assert_says(&output, 0, &["warning: the mind (exec:", reason]);
        let lines = trace(&succeeded(&output));
        assert_eq!(lines[1]["result"], "failed");
        assert!(lines[1]["reason"].as_str().unwrap().contains(reason), "{}", lines[1]);
        assert_eq!(lines[2]["sensor"], "please");
    }
}

#[test]
fn a_slip_is_a_warning_and_the_show_goes_on() {
    for (part, sin, cause) in [
        ("mind", "stray", "stray text, not a message: `hello there`"),
        ("body", "stray", "stray text, not a message: `hello there`"),
        ("body", "stranger", "unknown actor, `Moby`"),
        ("stage", "stray", "stray text, not a message: `hello there`"),
        ("stage", "mispress", "there is no sensor `tickle`"),
    ] {
        let output = fast(part, &rogue(&format!("{part} {sin}")), &format!("--for 10s {PATIENT}"));
        assert_says(&output, 0, &[&format!("warning: the {part} (exec:"), cause]);
    }
}

#[test]
fn a_stage_that_floods_a_live_show_has_its_inputs_dropped() {
    let host =
        Running::start(&format!("run --trace - {PATIENT}"), &[("stage", &rogue("stage presses"))]);
    host.says("floods the host: inputs beyond 64 in a tick are dropped");
    let presses = eventually("the show goes on", || {
        let presses =
            Vec::from_iter(host.trace().into_iter().filter(|line| line["type"] == "sensor"));
        (presses.len() > 500).then_some(presses)
    });
    // A mind that is far behind is given several ticks at once.
    let ticks = presses.last().unwrap()["time"].as_f64().unwrap() / 0.02 + 1.0;
    assert!(presses.len() as f64 <= 64.0 * ticks, "{} in {ticks} ticks", presses.len());
}

#[cfg(unix)]
#[test]
fn no_process_is_left_behind_however_the_host_ends() {
    // A process that has ended may wait a while for its new parent to notice.
    let is_running = |id: &str| {
        let listed = Command::new("sh").args(["-c", &format!("kill -0 {id} 2>/dev/null")]).status();
        let state = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
        listed.unwrap().success() && !state.contains(") Z ")
    };
    for name in ["INT", "TERM", "KILL"] {
        let line = format!("run --fast --stage none {PATIENT}");
        let mut host = Running::start(&line, &[("mind", &rogue("mind breed"))]);
        host.says("bred");
        let said = host.folder.log();
        let ids = Vec::from_iter(said.split_whitespace().skip(1).take(2));
        assert!(ids.iter().all(|id| is_running(id)), "{said}");
        crate::harness::signal(name, host.process.0.id());
        assert_eq!(host.process.exit_code(), (name != "KILL").then_some(0));
        wait_until("both have gone", || !ids.iter().any(|id| is_running(id)));
    }
}
