//! `pathema mind`, as a game uses it.

use serde_json::{Value, json};

use crate::harness::{Folder, assert_says, stdout, trace, with_input};

const YARD: &str = "area YARD area HOUSE
    sensor bell
    action bark takes 2s
    action pat(?whom:character) takes 1s
    character Sam in YARD { }
    character Rex in YARD {
      has treats = 0
      on sensor bell -> desirability -6
      feature cross = negative
      goal complain { do bark when cross > 3 }
    }";

fn converse(command: &str, lines: &[&str]) -> (std::process::Output, Vec<Value>) {
    let folder = Folder::with_play(YARD);
    let output = with_input(&mut folder.command(command), &lines.join("\n"));
    let answers = trace(&stdout(&output));
    (output, answers)
}

fn change<'a>(script: &'a Value, kind: &str, who: &str) -> &'a Value {
    let mut changes = script["changes"].as_array().unwrap().iter();
    let found = changes.find(|change| change["type"] == kind && change["who"] == who);
    found.unwrap_or_else(|| panic!("no `{kind}` for {who} in {script}"))
}

#[test]
fn a_game_tells_what_happens_and_gets_directives_and_features() {
    let (output, answers) = converse(
        "mind .",
        &[
            r#"{"type":"press","sensor":"bell","colour":"brass"}"#,
            r#"{"type":"set","who":"Rex","attribute":"treats","value":2}"#,
            r#"{"type":"make","who":"Sam","verb":"pat","objects":[{"name":"Rex"}]}"#,
            r#"{"type":"put","who":"Sam","into":"HOUSE"}"#,
            r#"{"type":"report","time":8080.0}"#,
            r#"{"type":"read","who":"Rex","name":"treats"}"#,
        ],
    );
    assert_says(&output, 0, &[]);
    let [programme, script, value] = &answers[..] else { panic!("{answers:?}") };
    assert_eq!((&programme["type"], &programme["version"]), (&json!("programme"), &json!(1)));
    assert_eq!((&script["time"], &script["errors"]), (&json!(8080), &json!([])));
    assert_eq!(change(script, "direct", "Rex")["verb"], "bark");
    assert_eq!(change(script, "feel", "Rex")["features"]["cross"], 6.0);
    assert_eq!(change(script, "put", "Sam")["into"], "HOUSE");
    assert_eq!(value["value"], 2.0);
}

#[test]
fn an_outcome_brings_the_next_directive_and_a_snapshot_carries_a_game_on() {
    let opening = [
        r#"{"type":"report","inputs":[{"type":"press","sensor":"bell"}]}"#,
        r#"{"type":"snapshot"}"#,
    ];
    let (_, answers) = converse("mind .", &opening);
    let id = change(&answers[1], "direct", "Rex")["id"].as_f64().unwrap();
    let restore = json!({"type": "restore", "state": answers[2]["state"]}).to_string();
    let done = json!({"type": "done", "id": id}).to_string();
    let (_, answers) = converse(
        "mind .",
        &[&restore, r#"{"type":"report","time":1000}"#, &done, r#"{"type":"report","time":2000}"#],
    );
    assert_eq!(answers[1]["type"], "ready");
    assert!(!answers[2].to_string().contains("bark"), "{}", answers[2]);
    assert_ne!(change(&answers[3], "direct", "Rex")["id"], id);
}

#[test]
fn a_games_mistakes_are_explained_and_the_mind_goes_on() {
    let huge = "x".repeat(33 << 20);
    for (line, phrase) in [
        ("hello", "stray text"),
        (r#"{"type":"press"}"#, "missing field `sensor`"),
        (r#"{"type":"press","sensor":"bel"}"#, "did you mean `bell`?"),
        (r#"{"type":"make","who":"Max","verb":"bark"}"#, "`Max`"),
        (r#"{"type":"read","who":"Rex","name":"crss"}"#, "`crss`"),
        (r#"{"type":"report","time":5}"#, "never goes back"),
        (r#"{"type":"report","time":1e18}"#, "`time`"),
        (r#"{"type":"frame","time":20}"#, "not for this module"),
        (r#"{"type":"restore","state":"{}"}"#, "damaged snapshot"),
        (&huge, "too long"),
    ] {
        let (output, answers) = converse(
            "mind .",
            &[r#"{"type":"report","time":10}"#, line, r#"{"type":"report","time":20}"#],
        );
        assert_says(&output, 0, &[]);
        assert!(stdout(&output).contains(phrase), "`{phrase}` is not in {:?}", &answers[2..]);
        assert_eq!(answers.last().unwrap()["time"], 20);
    }
}

#[test]
fn every_module_refuses_another_version_by_name() {
    for command in ["mind .", "body", "stage --stage none"] {
        let (output, answers) = converse(command, &[r#"{"type":"programme","version":7}"#]);
        assert_says(&output, 1, &["version 7", "version 1"]);
        assert_eq!(answers.last().unwrap()["type"], "fault");
    }
}

#[test]
fn a_body_with_no_host_takes_its_play_from_the_command_line() {
    let script = r#"{"type":"script","time":20,"changes":[{"type":"direct","id":1,"text":"[Rex] fly [YARD]"}]}"#;
    let (_, answers) = converse("body .", &[script]);
    assert_eq!(answers[0]["poses"][1]["who"], "Rex");
    assert_eq!(answers[0]["news"][0]["reason"], "there is no verb `fly`");
}

#[test]
fn each_wrong_name_in_news_is_warned_of_once() {
    let report = |time: u32, news: Value| {
        json!({"type": "report", "time": time, "news": [news]}).to_string()
    };
    let lines = [
        report(0, json!({"type": "crossed", "who": "Rex", "area": "HOUSE"})),
        report(10, json!({"type": "crossed", "who": "Rex", "area": "HOSE"})),
        report(20, json!({"type": "moved", "who": "Rx", "at": [0, 0, 0]})),
        report(30, json!({"type": "moved", "who": "Rx", "at": [0, 0, 0]})),
    ];
    let (_, answers) = converse("mind .", &lines.each_ref().map(String::as_str));
    let scripts = answers.iter().filter(|answer| answer["type"] == "script");
    let errors = Vec::from_iter(scripts.map(|script| script["errors"].to_string()));
    assert_eq!([&errors[0], &errors[3]], ["[]", "[]"]);
    assert!(errors[2].contains("`Rx`"), "{errors:?}");
    assert!(errors[1].contains("`HOSE`") && errors[1].contains("`HOUSE`"), "{errors:?}");
}

#[test]
fn a_snapshot_of_any_size_is_given_whole_and_taken_back() {
    let noise = String::from_iter((0..200).map(|it| format!("has n{it} = random(0, 1) ")));
    let play = format!("area TOWN  cast 11000 villager in TOWN {{ has coins = 1 {noise} }}");
    let folder = Folder::with_play(&play);
    let talk = |lines: &[&str]| {
        trace(&stdout(&with_input(&mut folder.command("mind ."), &lines.join("\n"))))
    };
    let set = r#"{"type":"set","who":"villager_9","attribute":"coins","value":7}"#;
    let state = talk(&[set, r#"{"type":"snapshot"}"#]).pop().unwrap()["state"].take();
    assert!(state.as_str().unwrap().len() > 16 << 20);
    let restore = json!({"type": "restore", "state": state}).to_string();
    let read = r#"{"type":"read","who":"villager_9","name":"coins"}"#;
    let answers = talk(&[&restore, r#"{"type":"report","time":20}"#, read]);
    assert_eq!(answers.last().unwrap()["value"], 7.0);
}

#[test]
fn one_whom_the_game_gives_sight_sees_nothing_until_told_but_feels_what_is_done_to_it() {
    let folder = Folder::with_play(
        "area YARD
         action shove(?whom:character)
         action summon { spawn watchman in YARD }
         character Thief in YARD
         kind watchman is character {
           sight 90deg, 5m
           feature wary = if knows Thief then 1 else 0
           feature hurt = distress
           on character shove(self) -> desirability -6
         }",
    );
    let lines = [
        json!({"type": "report", "time": 0, "news": [{"type": "saw"}]}),
        json!({"type": "make", "who": "Thief", "verb": "summon"}),
        json!({"type": "report", "time": 2000}),
        json!({"type": "read", "who": "watchman_1", "name": "wary"}),
        json!({"type": "make", "who": "Thief", "verb": "shove", "objects": [{"name": "watchman_1"}]}),
        json!({"type": "report", "time": 2020}),
        json!({"type": "read", "who": "watchman_1", "name": "hurt"}),
    ];
    let input = lines.map(|line| line.to_string()).join("\n");
    let answers = trace(&stdout(&with_input(&mut folder.command("mind ."), &input)));
    let values = Vec::from_iter(answers.iter().filter_map(|answer| answer["value"].as_f64()));
    assert_eq!(values, [0.0, 6.0], "{answers:?}");
}
