//! What the library's messages read from the protocol's JSON, and write to it.

use pathema::module::{Feeling, Frame, Pose, Programme, Report, Scene, Script};
use pathema::{Order, Value};
use serde_json::json;

use crate::harness::read_file;

/// The first message in one of the protocol's fixtures.
fn fixture(name: &str) -> serde_json::Value {
    parsed(&read_file(&format!("tests/fixtures/protocol/messages/{name}.json")))[0].take()
}

fn parsed(json: &str) -> serde_json::Value {
    serde_json::from_str(json).unwrap()
}

/// Each item as it would be printed.
fn shown(items: &[impl std::fmt::Debug]) -> Vec<String> {
    items.iter().map(|item| format!("{item:?}")).collect()
}

#[test]
fn a_programme_gives_its_outline_and_keeps_the_rest_for_json() {
    let it = Programme::from_json(&fixture("programme").to_string()).unwrap();
    assert_eq!((it.title(), it.seed()), ("The \"Bay\"", (1 << 53) - 1));
    assert_eq!((it.start(), it.tick(), it.sensors()), (60_000, 20, vec!["please".into()]));
    assert_eq!(it.areas()[0].centre(), [0.0, -3.0, 0.0]);
    assert_eq!(shown(&it.verbs()), [r#"Verb { name: "greet", objects: 1 }"#]);
    assert_eq!(
        shown(&it.cast()),
        [r#"Entrance { who: "Inês", character: true, area: "BAY", at: Some([1.5, -2.0, 3.25]) }"#]
    );
    assert_eq!(parsed(&it.json())["cast"], fixture("programme")["cast"]);
}

#[test]
fn a_report_gives_its_events_in_order() {
    let report = Report::from_json(&fixture("report").to_string()).unwrap();
    let expected = [
        "Done { id: 9007199254740991 }",
        r#"Failed { id: 2, reason: "no way through" }"#,
        r#"Crossed { who: "Inês", area: "REEF" }"#,
        r#"Moved { who: "Inês", at: [1.5, -2.0, 3.25] }"#,
        r#"Press { sensor: "please" }"#,
        r#"Make { who: "Inês", verb: "say", objects: [None, Truth(true), Number(2.5), Text("olá"), Entity("Rui")] }"#,
        r#"Put { who: "shell", into: "Inês" }"#,
        r#"Set { who: "Inês", attribute: "hunger", value: Number(0.1) }"#,
        r#"Watch { names: ["Inês", "BAY"] }"#,
    ];
    assert_eq!(shown(&report.events()), expected);
    assert_eq!((report.time(), parsed(&report.json())), (1000, fixture("report")));

    let (mut built, name) = (Report::default(), Value::Entity("Rui".into()));
    let said =
        [Value::None, Value::Truth(true), Value::Number(2.5), Value::Text("olá".into()), name];
    built.press("please");
    built.make("Inês", "say", &said);
    built.put("shell", "Inês");
    built.set("Inês", "hunger", &Value::Number(0.1));
    built.watch(&["Inês", "BAY"]);
    assert_eq!(built.events(), report.events()[4..]);
}

#[test]
fn a_script_gives_its_orders_and_feelings() {
    let script = Script::from_json(&fixture("script").to_string()).unwrap();
    let expected = [
        concat!(
            r#"Direct(Directive { id: 3, text: "[Inês] greet [Rui] haste-2 [BAY]", who: "Inês", "#,
            r#"verb: "greet", objects: [Entity("Rui")], options: {"haste": Number(2.0)}, "#,
            r#"takes: 4000, goes_to: Some("Rui"), via: [], barred: false, "#,
            r#"caption: Some("Inês greets Rui"), under_way: true })"#
        ),
        "Cancel(2)",
        r#"Enter { who: "shell", character: false, area: "BAY", at: None }"#,
        r#"Leave("Ana")"#,
        r#"Put { who: "shell", into: "Inês" }"#,
    ];
    assert_eq!(shown(&script.orders()), expected);
    let mut feeling = Feeling::new("Inês");
    feeling.features.insert("glad".into(), 3.5);
    (feeling.valence, feeling.activity) = (0.5, -0.25);
    assert_eq!((script.time(), script.feelings()), (1020, vec![feeling.clone()]));

    let mut built = Script::default();
    built.direct(3, "gibberish", 4000, Some("Rui"));
    built.cancel(2);
    built.put("shell", "Inês");
    built.feel(&feeling);
    let orders = built.orders();
    let Order::Direct(it) = &orders[0] else { panic!("{orders:?}") };
    assert_eq!((it.id, &*it.who, it.takes, it.goes_to.as_deref()), (3, "", 4000, Some("Rui")));
    assert_eq!(shown(&orders[1..]), [expected[1], expected[4]]);
    assert_eq!(built.feelings(), [feeling]);
}

#[test]
fn a_frame_that_starts_from_json_keeps_that_and_what_is_added() {
    let sounds = fixture("frame")["sounds"].take();
    let mut frame =
        Frame::from_json(&json!({"type": "frame", "sounds": sounds}).to_string()).unwrap();
    let mut pose = Pose::new("Inês", [1.5, -2.0, 3.25]);
    (pose.heading, pose.pitch, pose.roll) = (0.5, 0.25, -0.125);
    frame.pose(&pose);
    frame.done((1 << 53) - 1);
    frame.failed(2, "no way through");
    frame.crossed("Inês", "REEF");
    frame.moved("Inês", pose.position);
    frame.caption("Inês", "Inês greets Rui");
    let (written, released) = (parsed(&frame.json()), fixture("frame"));
    for field in ["who", "position", "heading", "pitch", "roll"] {
        assert_eq!(written["poses"][0][field], released["poses"][0][field]);
    }
    assert_eq!(written["news"], json!(fixture("report")["news"].as_array().unwrap()[..4]));
    assert_eq!((&written["cues"][0], &written["sounds"]), (&released["cues"][3], &sounds));
}

#[test]
fn a_scene_gives_what_a_picture_needs() {
    let scene = Scene::from_json(&fixture("scene").to_string()).unwrap();
    let (camera, place) = (scene.camera(), [1.5, -2.0, 3.25]);
    assert_eq!((camera.eye, camera.target, camera.field), ([0.0, -2.0, 9.0], place, 0.75));
    assert_eq!((scene.time(), scene.poses()), (1040, vec![Pose::new("Inês", place)]));
    assert_eq!(scene.entered()[0].who, "shell");
    assert_eq!(scene.captions(), ["Inês greets Rui"]);
}

#[test]
fn json_that_is_not_the_message_is_an_error_that_says_why() {
    for (json, cause) in [
        (r#"{"type":"scene"}"#, "cannot read a `frame` from a `scene`"),
        (r#"{"poses":[]}"#, "no `type`"),
        (r#"{"type":"frame","poses":[{"position":7}]}"#, "`poses[0].position` is not a number"),
        (r#"{"type":"frame","cues":[{"type":"zoom"}]}"#, "`zoom`"),
    ] {
        let said = Frame::from_json(json).unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}
