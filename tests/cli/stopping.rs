//! A run with no end of its own stops cleanly when it is told to.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::harness::{Folder, PATHEMA, Process, ann, signal, trace};

const ENDLESS: [&str; 3] =
    ["run --stage none", "run --stage none --fast", "rehearse --quiet --for 3000d"];

#[test]
fn an_interrupt_ends_a_run_with_success_and_whole_lines() {
    for line in ENDLESS {
        let folder = Folder::empty();
        let mut run = Process::start(&mut folder.command(&format!("{line} --trace story.jsonl")));
        folder.await_phrase("story.jsonl", "directive");
        signal("INT", run.0.id());

        assert_eq!(run.exit_code(), Some(0), "{line}");
        let lines = trace(&folder.read("story.jsonl"));
        assert!(lines.iter().any(|line| line["type"] == "directive"));
    }
}

#[test]
fn a_closed_pipe_ends_a_run_with_success_and_no_complaint() {
    for line in ENDLESS {
        let folder = Folder::empty();
        let mut command = folder.command(&format!("{line} --trace -"));
        let mut run = folder.start(command.stdout(Stdio::piped()));
        let (mut pipe, mut first) = (BufReader::new(run.0.stdout.take().unwrap()), String::new());
        pipe.read_line(&mut first).unwrap();
        drop(pipe);

        assert_eq!(run.exit_code(), Some(0), "{line}");
        assert_eq!(trace(&first)[0]["time"].as_f64(), Some(0.0));
        let said = folder.read("log");
        assert!(said.lines().all(|remark| remark.starts_with("note:")), "{said}");
    }
}

#[test]
fn a_hangup_that_nohup_has_shut_out_does_not_end_a_run() {
    let folder = Folder::with_play(&ann("goal agree { do nod }", "action nod takes 100ms"));
    let mut command = Command::new("nohup");
    command.args([PATHEMA, "run", ".", "--stage", "none", "--for", "2s"]);
    command.args(["--trace", "story"]).current_dir(folder.path("")).stdout(Stdio::null());
    let mut run = Process::start(command.stderr(Stdio::null()));
    folder.await_phrase("story", "directive");
    signal("HUP", run.0.id());
    assert_eq!(run.exit_code(), Some(0));
    let lines = trace(&folder.read("story"));
    assert!(lines.last().unwrap()["time"].as_f64() > Some(1.8), "{:?}", lines.last());
}
