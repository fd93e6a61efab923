//! `pathema conform` passes what is right, and says what is wrong.

use super::{PATIENT, Running, rogue, run};
use crate::harness::{assert_says, stdout};

#[track_caller]
fn check(part: &str, spec: &str, code: i32, phrases: &[&str]) {
    let output = run(&format!("conform {PATIENT}"), &[(part, spec)]);
    let verdicts = stdout(&output);
    assert!(phrases.iter().all(|phrase| verdicts.contains(phrase)), "{phrases:?}:\n{verdicts}");
    assert_says(&output, code, &[]);
}

#[test]
fn the_built_in_modules_conform() {
    let listener = Running::start("body --listen 0", &[]);
    check("mind", "exec:pathema mind", 0, &["ok     restores its own snapshot", " 0 failed"]);
    check(
        "body",
        &listener.url("the body"),
        0,
        &["ok     ends a directive of each verb", " 0 failed"],
    );
    check("stage", "exec:pathema stage --stage none", 0, &["ok     exits when", " 0 failed"]);
}

#[test]
fn what_a_module_gets_wrong_is_said_in_plain_words() {
    for (part, sin, phrases) in [
        (
            "mind",
            "version",
            &["FAILED answers the programme", "version 2", "could not be tried"][..],
        ),
        ("mind", "stray", &["`hello there`", "standard error", " 1 failed"]),
        ("mind", "verb", &["FAILED directs only", "there is no verb `tango`", " 1 failed"]),
        ("mind", "time", &["with `time` 7"]),
        ("body", "none", &["gave no pose for `", "never ended `["]),
        ("body", "idle", &["FAILED says where an actor has gone", "had `crossed` into it"]),
        ("stage", "exit", &["exited with code 3"]),
        ("stage", "mispress", &["pressed `tickle`", " 1 failed"]),
        ("stage", "presses", &["floods the host"]),
    ] {
        check(part, &rogue(&format!("{part} {sin}")), 1, phrases);
    }
    check("body", "exec:./no_such_module", 1, &["FAILED starts", "could not start"]);
}
