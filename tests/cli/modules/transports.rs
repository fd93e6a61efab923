//! Where a module is makes no difference to the story.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{PATIENT, Running, prepare, rogue, run};
use crate::harness::{
    Folder, PATHEMA, ann, assert_says, pathema, read_file, repository, succeeded,
    succeeded_quietly, trace,
};

fn show() -> String {
    let presses = "--press please@3s --press frighten@20s";
    format!("run --fast --for 40s --seed 5 --start 1s {presses} --trace - {PATIENT}")
}

fn alone() -> String {
    let story = succeeded(&run(&show(), &[("stage", "none")]));
    assert!(trace(&story).len() > 30, "{story}");
    story
}

#[test]
fn the_trace_is_the_same_over_pipes() {
    let (mind, body) = (("mind", "exec:pathema mind"), ("body", "exec:pathema body"));
    let (unseen, stage) = (("stage", "none"), ("stage", "exec:pathema stage --stage none"));
    let expected = alone();
    for specs in [&[mind, unseen][..], &[body, unseen], &[mind, body, stage]] {
        assert!(succeeded_quietly(&run(&show(), specs)) == expected, "{specs:?}");
    }
}

#[test]
fn the_trace_is_the_same_when_the_host_connects_and_a_listener_serves_again() {
    let [mind, body] =
        ["mind", "body"].map(|part| Running::start(&format!("{part} --listen 0"), &[]));
    let urls = [mind.url("the mind"), body.url("the body")];
    let expected = alone();
    for _ in 0..2 {
        let output = run(&show(), &[("mind", &urls[0]), ("body", &urls[1]), ("stage", "none")]);
        assert!(succeeded(&output) == expected);
    }
}

#[test]
fn the_trace_is_the_same_when_the_modules_connect() {
    let mut host =
        Running::start(&show(), &[("mind", "listen:0"), ("body", "listen:0"), ("stage", "none")]);
    let modules = ["body", "mind"]
        .map(|part| Running::start(&format!("{part} --connect {}", host.url(part)), &[]));
    assert_eq!(host.process.exit_code(), Some(0), "{}", host.folder.log());
    assert!(host.folder.so_far("out") == alone());
    for mut module in modules {
        assert_eq!(module.process.exit_code(), Some(0), "{}", module.folder.log());
    }
}

#[test]
fn a_mind_that_the_host_starts_has_the_hosts_play_and_refuses_another() {
    let line = format!("run --fast --stage none --for 2min --trace - {PATIENT}");
    let bar = repository("tests/plays/examples/bar.play");
    let perform = |specs: &[_]| prepare(&Folder::empty(), &line, specs).arg(&bar).output().unwrap();
    let outside = perform(&[("mind", "exec:pathema mind"), ("body", "exec:pathema body")]);
    assert_eq!(succeeded(&outside), succeeded(&perform(&[])));
    assert_says(
        &perform(&[("mind", "exec:pathema mind dolphins")]),
        1,
        &["give both the same PLAY"],
    );
}

#[test]
fn the_dolphins_messages_are_small_and_need_no_more_than_53_bits() {
    fn is_exact(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.iter().all(is_exact),
            Value::Object(fields) => fields.values().all(is_exact),
            other => other.as_u64().is_none_or(|whole| whole < 1 << 53),
        }
    }
    let folder = Folder::empty();
    let tapped = |part: &str, options: &str| {
        format!("exec:sh -c 'tee to_{part} | \"{PATHEMA}\" {part} {options} | tee from_{part}'")
    };
    let specs = [tapped("mind", ""), tapped("body", ""), tapped("stage", "--stage none")];
    let line = format!("run --fast --for 10s --press passion@1s --seed 9007199254740991 {PATIENT}");
    let specs = [("mind", &*specs[0]), ("body", &specs[1]), ("stage", &specs[2])];
    succeeded(&prepare(&folder, &line, &specs).output().unwrap());
    for file in ["to_mind", "from_mind", "to_body", "from_body", "to_stage"] {
        let text = folder.read(file);
        // A mind that says how long it is idle is spared the reports that are empty.
        let lines = if file.ends_with("mind") { 10..250 } else { 501..usize::MAX };
        assert!(lines.contains(&text.lines().count()), "{file}");
        assert!(text.lines().all(|line| line.len() < 60_000), "{file}");
        assert!(trace(&text).iter().all(is_exact), "{file}");
    }
    let refused =
        run("run --fast --stage none --seed 9007199254740992", &[("mind", "exec:pathema mind")]);
    assert_says(&refused, 2, &["--seed", "53 bits"]);
}

#[test]
fn long_messages_go_in_parts_and_give_the_same_story() {
    let crowd = String::from_iter(
        (0..300).map(|n| format!("character Zoë_{n} in ROOM {{ goal g {{ do wave }} }}\n")),
    );
    let folder = Folder::with_play(&ann("", &format!("action wave takes 100ms\n{crowd}")));
    let parts = succeeded(
        &folder.command("mind . --split").stdin(std::process::Stdio::null()).output().unwrap(),
    );
    assert!(parts.lines().count() > 1 && parts.lines().all(|line| line.len() <= 60_000));
    let whole = String::from_iter(trace(&parts).iter().map(|part| part["text"].as_str().unwrap()));
    assert_eq!(
        serde_json::from_str::<Value>(&whole).unwrap()["cast"].as_array().unwrap().len(),
        301
    );

    let line = format!("run . --fast --stage none --for 400ms --trace - --split {PATIENT}");
    let perform = |specs: &[_]| succeeded(&prepare(&folder, &line, specs).output().unwrap());
    assert!(perform(&[("body", "exec:pathema body --split")]) == perform(&[]));
}

#[test]
fn the_host_writes_the_trace_for_a_mind_that_does_not_and_completes_its_directives() {
    let line = format!("run --fast --stage none --for 60s --press please@1s --trace - {PATIENT}");
    let lines = trace(&succeeded(&run(&line, &[("mind", &rogue("mind terse"))])));
    let kinds = Vec::from_iter(lines.iter().map(|line| line["type"].as_str().unwrap()));
    assert_eq!(kinds, ["directive", "sensor", "outcome"]);
    assert!(lines[0]["text"].as_str().unwrap().starts_with("[Isolda] blow ["), "{}", lines[0]);
    assert_eq!(lines[2]["result"], "done");
}

#[test]
fn the_curtain_ends_a_run_that_has_no_other_end() {
    let folder = Folder::with_play(&ann(
        "has waved = false\ngoal greet { start when not waved plan { do wave } }",
        "action wave takes 200ms { set waved = true }\nplay \"Brief\" { ends when idle }",
    ));
    for pace in ["--fast", ""] {
        let line = format!("run --stage none {pace} {PATIENT}");
        succeeded(&run(&line, &[("mind", &rogue("mind curtain"))]));
        for specs in [&[][..], &[("mind", "exec:pathema mind")]] {
            let story = succeeded(
                &prepare(&folder, &format!("{line} . --trace -"), specs).output().unwrap(),
            );
            assert!(story.contains(r#""result":"done""#), "{story}");
        }
    }
}

#[test]
fn the_rust_example_conforms_and_performs_the_dolphins() {
    let examples = std::path::Path::new(PATHEMA).with_file_name("examples");
    let example = examples.join(format!("puppet_body{}", std::env::consts::EXE_SUFFIX));
    assert!(example.exists(), "build it first, with `cargo build --examples`");
    let spec = format!("exec:'{}'", example.display());
    succeeded(&run(&format!("conform {PATIENT}"), &[("body", &spec)]));
    let output = run(&show(), &[("body", &spec), ("stage", "none")]);
    let lines = trace(&succeeded_quietly(&output));
    assert!(lines.iter().any(|line| line["verb"] == "rejoice" && line["result"] == "done"));
}

#[test]
fn a_live_run_at_speed_takes_long_steps_to_its_last_tick() {
    let line = "run --stage none --speed 3600 --for 5min --press please@299980ms --trace -";
    let mut host = Running::start(line, &[]);
    // This gives up long before five minutes have passed.
    assert_eq!(host.process.exit_code(), Some(0));
    let pressed = host.trace().into_iter().find(|line| line["type"] == "sensor");
    assert_eq!(pressed.unwrap()["time"], 299.98);
}

#[test]
fn what_is_watched_from_a_time_replaces_what_was() {
    let folder = Folder::with_play(&ann(
        "goal g { do wave }",
        "action wave takes 100ms\ncharacter Bob in ROOM { goal g { do wave } }\ncharacter Cy in ROOM { goal g { do wave } }",
    ));
    let body = format!("exec:sh -c 'tee scripts | \"{PATHEMA}\" body'");
    let watches = "--watch Ann@0s --watch Bob@0s --watch Cy@1s --watch none@2s";
    let line = format!("run . --fast --stage none --for 3s {watches} {PATIENT}");
    succeeded(&prepare(&folder, &line, &[("body", &body)]).output().unwrap());
    let mut watched = [const { BTreeSet::new() }; 3];
    for script in trace(&folder.read("scripts")) {
        let changes = script["changes"].as_array().into_iter().flatten();
        for status in changes.filter(|change| change["type"] == "status") {
            // A script takes effect two ticks after it is written.
            let second = (script["time"].as_u64().unwrap() - 40) / 1000;
            watched[second as usize].insert(status["who"].as_str().unwrap().to_owned());
        }
    }
    assert_eq!(watched.map(|names| Vec::from_iter(names).join(" ")), ["Ann Bob", "Cy", ""]);
}

#[test]
fn the_schema_in_the_docs_is_the_one_that_the_types_give() {
    let printed = succeeded(&pathema(&["schema"]));
    let written = read_file("docs/protocol.schema.json");
    assert!(printed == written, "run `pathema schema > docs/protocol.schema.json`");
    for kind in
        ["programme", "ready", "report", "script", "frame", "scene", "press", "done", "fault"]
    {
        assert!(printed.contains(&format!(r#""const": "{kind}""#)), "{kind}");
    }
}
