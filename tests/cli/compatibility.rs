//! Version 1 of the protocol is promised for good. Its fixtures are in tests/fixtures/protocol/.

mod coverage;

use std::fs;
use std::path::Path;
use std::process::Output;

use pathema_protocol::Wire;
use serde_json::{Value, json};

use crate::harness::{
    Folder, assert_says, command, files, repository, stderr, stdout, succeeded, trace, with_input,
    words,
};

const CONVERSATIONS: &str = "tests/fixtures/protocol/conversations";

fn messages() -> Vec<Value> {
    let read = |path| serde_json::from_str::<Vec<Value>>(&fs::read_to_string(path).unwrap());
    let paths = files("tests/fixtures/protocol/messages", "json");
    paths.into_iter().flat_map(|path| read(path).unwrap()).collect()
}

/// Whether a message has all that was promised of it. It may have gained fields, and a list of
/// objects may have gained entries.
fn holds(found: &Value, promised: &Value) -> bool {
    match (found, promised) {
        (Value::Object(found), Value::Object(promised)) => promised
            .iter()
            .all(|(name, field)| found.get(name).is_some_and(|found| holds(found, field))),
        (Value::Array(found), Value::Array(promised)) if promised.iter().any(Value::is_object) => {
            let mut rest = found.iter();
            promised.iter().all(|entry| rest.any(|found| holds(found, entry)))
        }
        _ => found == promised,
    }
}

/// Runs a command beside the conversations' play, and sends it some lines.
fn converse(line: &str, sent: &[&str]) -> Output {
    let input = sent.join("\n") + "\n";
    with_input(command(&words(line)).current_dir(repository(CONVERSATIONS)), &input)
}

#[track_caller]
fn assert_still_works(path: &Path) {
    let text = fs::read_to_string(path).unwrap();
    let marked = |mark| Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix(mark)));
    let (output, name) = (converse(marked("$ ")[0], &marked("→ ")), path.display());
    assert_eq!(stderr(&output), "", "{name}");
    let (answers, promises) = (trace(&succeeded(&output)), marked("← "));
    for (answer, promised) in answers.iter().zip(&promises) {
        let is_kept = holds(answer, &serde_json::from_str(promised).unwrap());
        assert!(is_kept, "{name} promises\n{promised}\nand the answer was\n{answer}");
    }
    assert_eq!(answers.len(), promises.len(), "{name}:\n{}", stdout(&output));
}

#[test]
fn every_released_message_is_read_whole_and_written_the_same() {
    for message in messages() {
        let read = Wire::read(&message.to_string());
        let written = read.unwrap_or_else(|why| panic!("{why:?}: {message}")).text();
        let is_kept = holds(&serde_json::from_str(&written).unwrap(), &message);
        assert!(is_kept, "this:\n{message}\nis now written as:\n{written}");
    }
}

#[test]
fn every_type_field_and_word_in_the_schema_has_a_fixture() {
    let missing = coverage::missing(&pathema_catalog::schema(), &messages());
    assert!(missing.is_empty(), "add these to tests/fixtures/protocol/messages: {missing:#?}");
}

#[test]
fn a_gap_in_the_fixtures_would_be_found() {
    let text = json!(messages()).to_string();
    for (kept, lost) in
        [("\"pond\"", "\"road\""), ("\"steer\"", "\"end\""), ("\"left_elbow\"", "\"other\"")]
    {
        let fewer: Vec<Value> = serde_json::from_str(&text.replace(kept, lost)).unwrap();
        let missing = coverage::missing(&pathema_catalog::schema(), &fewer);
        assert!(missing.iter().any(|gap| gap.ends_with(kept.trim_matches('"'))), "{missing:?}");
    }
}

#[test]
fn every_released_conversation_still_works() {
    files(CONVERSATIONS, "txt").iter().for_each(|path| assert_still_works(path));
}

#[test]
fn a_module_leaves_out_what_a_later_host_has_added_and_says_so_once() {
    let report = |time: u64| {
        let inputs = json!([{"type": "sniff"}, {"type": "press", "sensor": "bell"}]);
        json!({"type": "report", "time": time, "inputs": inputs}).to_string()
    };
    let output = converse("mind yard.play", &[&report(20), &report(40)]);
    let said = "warning: ignored something of the unknown type `sniff` in a `report`\n";
    assert_eq!(stderr(&output), said);
    let answers = trace(&succeeded(&output));
    assert!(holds(&answers[1], &json!({"time": 20, "changes": [{"verb": "bark"}]})), "{answers:?}");
    assert_eq!(answers[2]["time"], 40);
}

#[test]
fn a_host_leaves_out_what_a_later_module_has_added_and_warns_of_it() {
    let folder = Folder::empty();
    let changes = json!([{"type": "dream"}, {"type": "direct", "id": 1, "text": "[Isolda] leap"}]);
    let mind = format!(
        "import json, sys
changes = {changes}
for message in map(json.loads, sys.stdin.buffer):
    if message['type'] == 'programme':
        print(json.dumps({{'type': 'ready', 'version': 1}}), flush=True)
    elif message['type'] == 'report':
        print(json.dumps({{**message, 'type': 'script', 'changes': changes}}), flush=True)
        changes = []"
    );
    folder.write("mind.py", mind);
    let mut host = folder.command("run --fast --stage none --for 1s --trace - --patience 60s");
    let output = host.args(["--mind", "exec:python3 -S mind.py"]).output().unwrap();
    assert_says(&output, 0, &["sent something of the unknown type `dream` in a `script`"]);
    assert_eq!(trace(&stdout(&output))[0]["verb"], "leap");
}
