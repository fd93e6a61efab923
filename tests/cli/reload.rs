//! Saving a play while it runs. The control room pauses the run, and shows what was kept.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::control::show::{Show, named};
use crate::harness::poses::{Row, tracks};
use crate::harness::{Folder, PATHEMA, Process, eventually, read_file, wait_until};

const HOUSEHOLD: &str = "tests/cli/plays/live";
/// An edit that the body and the stage must be told of.
const NEW_SENSOR: &str = "sensor gong\nuse ";

/// The household, paused, with Ann in the middle of her plan and wrong about Bob's hat.
fn household() -> Show {
    let show = Show::start(Folder::copy_of(HOUSEHOLD), ". --stage none --body stand-in");
    show.step(1);
    ["bell", "chores"].into_iter().for_each(|sensor| show.press(sensor));
    show.step(50);
    let ann = show.mind("Ann");
    assert_eq!(named(&ann["goals"], "name", "keep_house")["step"][0], "wait for sensor knock");
    assert_eq!((&ann["area"], &ann["facts"]), (&json!("YARD"), &json!(["heard(Bob)"])));
    assert_eq!(named(&named(&ann["known"], "who", "Bob")["beliefs"], 0, "trust")[1], 0.7);
    show
}

/// A value with its numbers rounded, and with nothing that says where a line is.
fn rounded(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!(format!("{:.6}", number.as_f64().unwrap())),
        Value::String(text) if text.contains(".play:") => Value::Null,
        Value::Array(items) => items.iter().map(rounded).collect(),
        Value::Object(fields) => fields.iter().map(|(name, it)| (name, rounded(it))).collect(),
        other => other.clone(),
    }
}

#[track_caller]
fn assert_kept(before: &Value, after: &Value, parts: &[&str]) {
    for &part in parts {
        assert!(!before[part].is_null(), "there is no `{part}`");
        assert_eq!(rounded(&before[part]), rounded(&after[part]), "{}: {part}", before["who"]);
    }
}

const INNER_LIFE: [&str; 6] = ["area", "mood", "emotions", "needs", "attributes", "facts"];

fn verbs(mind: &Value) -> Vec<&str> {
    mind["doing"].as_array().unwrap().iter().map(|deed| deed[1].as_str().unwrap()).collect()
}

fn cast(show: &Show) -> Vec<String> {
    serde_json::from_value(show.call(json!({ "call": "cast" }))["names"].clone()).unwrap()
}

#[test]
fn everything_is_kept_by_name_and_a_plan_goes_on_from_its_step() {
    // The first edit only moves things about, and the second opens the body and the stage again.
    let edits = [
        ("ann.play", "has rings = 0", "has age = 9\n has rings = 0\n goal idle { priority -1 }"),
        ("main.play", "use ", "area SHED\nfact owes(character)\ncharacter Al in SHED\nuse "),
    ];
    for (file, old, new) in edits {
        let show = household();
        let (ann, chick) = (show.mind("Ann"), show.mind("chick_1"));
        assert_eq!(show.edit(file, old, new)["news"], "reloaded ./main.play");
        let after = show.mind("Ann");
        assert_kept(&ann, &after, &["area", "mood", "emotions", "needs", "facts", "features"]);
        assert_eq!(named(&after["attributes"], 0, "rings")[1], 1.0);
        let [was, is] = [&ann, &after].map(|mind| named(&mind["goals"], "name", "keep_house"));
        assert_eq!(rounded(was), rounded(is));
        for who in ["Bob", "mug"] {
            let [was, is] = [&ann, &after].map(|mind| named(&mind["known"], "who", who));
            assert_kept(was, is, &["beliefs", "seen"]);
        }
        assert_eq!(verbs(&after), ["bark"]);
        assert_kept(&chick, &show.mind("chick_1"), &INNER_LIFE);

        show.press("knock");
        show.step(30);
        let after = show.mind("Ann");
        assert_eq!(verbs(&after), ["bark", "brood"]);
        assert_eq!(named(&after["features"], 0, "carrying")[1], true);
        assert_eq!(named(&after["features"], 0, "hatted")[1], "red");
        assert_eq!(
            show.folder.so_far("trace").matches("[Ann] hatch").count(),
            1,
            "the plan began again"
        );
    }
}

#[test]
fn new_rules_take_effect_and_characters_come_and_go() {
    let show = household();
    let news = show.edit("ann.play", "do bark", "do purr")["news"].clone();
    assert!(news.as_str().unwrap().contains("dropped the progress in the goal `answer` of Ann"));
    assert_eq!(verbs(&show.mind("Ann")), ["purr"]);

    let cat = "character Cat in YARD { goal nap { do purr } }\naction fetch";
    show.edit("main.play", "action fetch", cat);
    show.step(5);
    assert_eq!(verbs(&show.mind("Cat")), ["purr"]);
    show.edit("main.play", cat, "action fetch");
    show.says("dropped Cat");
    show.step(5);
    wait_until("Cat has gone", || cast(&show) == ["Ann", "Bob", "chick_1"]);
    assert!(!show.folder.log().contains("error"), "{}", show.folder.log());
}

#[test]
fn a_broken_edit_shows_its_errors_and_the_last_good_play_goes_on() {
    let show = household();
    let play = show.edit("ann.play", "do bark", "do brak");
    assert!(play["errors"].as_str().unwrap().contains("ann.play:29"), "{play}");
    show.says("the last good play goes on");
    show.says("brak");
    show.press("knock");
    show.step(30);
    assert_eq!(verbs(&show.mind("Ann")), ["bark", "brood"]);
    assert_eq!(show.edit("ann.play", "do brak", "do bark")["errors"], Value::Null);

    show.folder.write("noise.wav", "not a sound");
    let play = show.edit("main.play", "use ", "sound noise = file(\"noise.wav\")\nuse ");
    assert!(play["errors"].as_str().unwrap().contains("noise.wav"), "{play}");
    show.step(1);
}

#[test]
fn it_follows_renames_and_files_that_are_included_later() {
    let show = household();
    let path = |name| show.folder.path(name);
    let appeal = || named(&show.mind("Ann")["emotions"], "toward", "mug")["intensity"].clone();
    let liking = |appeal: u8| {
        let text = read_file(&format!("{HOUSEHOLD}/ann.play"));
        text.replace("likes Bob 3", &format!("likes mug {appeal}"))
    };
    // Each is as long as the last, and is a new file, as when an editor saves by renaming.
    for strength in [4, 5] {
        show.folder.write("ann.play.new", liking(strength));
        show.after(|| fs::rename(path("ann.play.new"), path("ann.play")).unwrap());
        assert_eq!(appeal(), f64::from(strength));
    }
    let missing = show.after(|| fs::rename(path("ann.play"), path("ann.play~")).unwrap());
    assert!(missing["errors"].as_str().unwrap().contains("ann.play"), "{missing}");
    let play = show.after(|| show.folder.write("ann.play", liking(6)));
    assert_eq!(appeal(), 6.0);
    assert_eq!(show.mind("Ann")["facts"], json!(["heard(Bob)"]), "{play}");

    let play = show.edit("main.play", "use ", "use \"pets/cat.play\"\nuse ");
    assert!(play["errors"].as_str().unwrap().contains("cannot read"), "{play}");
    show.after(|| show.folder.write("pets/cat.play", "character Cat in YARD { has lives = 9 }"));
    show.edit("pets/cat.play", "9", "8");
    assert_eq!(named(&show.mind("Cat")["attributes"], 0, "lives")[1], 8.0);
}

/// Each character's place, in the last rows of `--poses`.
fn places(show: &Show) -> BTreeMap<String, Row> {
    let tracks = tracks(&show.folder.lines_so_far("poses"), |row| row);
    tracks.into_iter().map(|(who, track)| (who, track[track.len() - 1])).collect()
}

/// Whether an emotion has gone or weakened. One may well grow, since each cycle renews the attitudes.
fn feels_less(before: &Value, after: &Value) -> bool {
    let [before, after] = [before, after].map(|mind| mind["emotions"].as_array().unwrap());
    let stands = |was: &Value, is: &Value| {
        (&is["emotion"], &is["toward"]) == (&was["emotion"], &was["toward"])
            && is["intensity"].as_f64().unwrap() > was["intensity"].as_f64().unwrap() - 1e-6
    };
    !before.iter().all(|was| after.iter().any(|is| stands(was, is)))
}

/// Edits one of the built-in plays twice in mid-run, once for the mind alone and once for all.
fn carries_on(play: &str, speed: u32, arguments: &str) {
    let show =
        Show::start(Folder::copy_of(play), &format!(". --stage none --poses poses {arguments}"));
    show.call(json!({ "call": "speed", "speed": speed }));
    wait_until("three seconds have passed", || {
        show.call(json!({ "call": "state" }))["time"].as_u64() > Some(3000 * u64::from(speed))
    });
    for edit in ["# A comment.\nuse ", NEW_SENSOR] {
        // The first of these ticks is a long one.
        show.step(3);
        let names = Vec::from_iter(cast(&show).into_iter().take(12));
        let (minds, stood) =
            (Vec::from_iter(names.iter().map(|who| show.mind(who))), places(&show));
        assert_eq!(
            show.edit("main.play", "\nuse ", &format!("\n{edit}"))["news"],
            "reloaded ./main.play"
        );
        // Everyone thinks at once after an edit, so a few may have had a new thought.
        let changed = names.iter().zip(&minds).filter(|(who, before)| {
            let after = show.mind(who);
            assert_kept(before, &after, &["area"]);
            let mut parts = INNER_LIFE.iter().filter(|&&part| part != "emotions");
            parts.any(|part| rounded(&before[part]) != rounded(&after[part]))
                || feels_less(before, &after)
        });
        let changed = Vec::from_iter(changed.map(|(who, _)| who));
        assert!(names.len() == 12 && changed.len() <= 4, "{changed:?} of {names:?}");
        let edited = show.step(4) as f64 / 1000.0;
        for (who, at) in places(&show) {
            let Some(was) = stood.get(&who) else { continue };
            let gone = at.distance(was);
            assert!(gone < 3.0, "{who} has jumped {gone} m, from {was:?} to {at:?}");
        }
        show.call(json!({ "call": "resume" }));
        eventually("someone finishes something new", || {
            let story = show.folder.trace_so_far("trace");
            let is_new = |line: &&Value| line["time"].as_f64() > Some(edited + 5.0);
            story.iter().filter(is_new).find(|line| line["result"] == "done").map(drop)
        });
    }
    show.press("gong");
    show.step(1);
    assert!(!show.folder.log().contains("error"), "{}", show.folder.log());
}

#[test]
fn the_dolphins_carry_on() {
    carries_on("scripts/dolphins", 10, "");
}

#[test]
fn the_casino_carries_on() {
    carries_on("scripts/casino", 10, "");
}

#[test]
fn the_street_carries_on() {
    carries_on("scripts/street", 600, "--watch house_1..6@0s");
}

#[test]
fn a_body_and_a_stage_in_other_processes_take_the_new_programme() {
    let served = |part| format!("\"exec:'{PATHEMA}' {part}\"");
    let (body, stage) = (served("body"), served("stage --stage none"));
    let arguments = format!(". --body {body} --stage {stage} --patience 1min");
    let show = Show::start(Folder::copy_of(HOUSEHOLD), &arguments);
    let cat = "action yawn takes 200ms\ncharacter Cat in YARD { goal nap { do yawn } }\nuse ";
    show.edit("main.play", "use ", cat);
    wait_until("Cat has yawned often", || {
        show.folder.so_far("trace").matches("[Cat] yawn").count() > 8
    });
    assert!(!show.folder.log().contains("warning"), "{}", show.folder.log());
}

/// Starts a run of the household with no control room, and saves the play once it is under way.
fn saved_under(line: &str) -> (Folder, Process) {
    let folder = Folder::copy_of(HOUSEHOLD);
    let mut command = folder.command("run . --stage none --trace trace");
    let process = folder.start(command.args(shlex::split(line).unwrap()));
    folder.await_phrase("trace", "love");
    folder.edit("ann.play", "likes Bob 3", "dislikes Bob 3");
    (folder, process)
}

#[test]
fn it_is_on_by_default_and_says_when_it_cannot_be() {
    let (folder, _run) = saved_under("");
    folder.await_phrase("trace", "hate");

    let mind = format!("--mind \"exec:'{PATHEMA}' mind .\"");
    let (folder, _run) = saved_under(&mind);
    folder.await_phrase("log", "only the built-in mind can take it up");

    let (folder, mut run) = saved_under("--no-reload --for 2s");
    assert_eq!(run.exit_code(), Some(0));
    assert!(!folder.read("trace").contains("hate"));
}

#[cfg(feature = "graphics")]
#[test]
fn the_picture_shows_the_edited_set() {
    let picture = |edits: bool| {
        let folder = Folder::with_play("area POOL\ncharacter Ann in POOL\n");
        let line = ". --stage offscreen --size 96x72 --for 60s --screenshot last.png";
        let mut show = Show::start(folder, line);
        show.step(1);
        if edits {
            show.edit("main.play", "area", "sensor bell colour \"#f00\"\narea");
        }
        show.call(json!({ "call": "speed", "speed": 600 }));
        show.call(json!({ "call": "resume" }));
        assert_eq!(show.process.exit_code(), Some(0), "{}", show.folder.log());
        show.folder.bytes("last.png").len()
    };
    // A button is more to draw than an empty floor.
    assert!(picture(true) > picture(false) + 100);
}

#[test]
fn whoever_one_edit_takes_out_comes_back_in_a_later_one_as_they_were() {
    let show = household();
    let (ann, whole) = (show.mind("Ann"), show.folder.read("ann.play"));
    show.edit("ann.play", &whole, "# half written\n");
    show.says("dropped");
    show.edit("ann.play", "# half written\n", &whole);
    assert_kept(&ann, &show.mind("Ann"), &INNER_LIFE);

    let whole = show.folder.read("main.play");
    let refused = show.edit("main.play", &whole, "\n");
    assert!(refused["errors"].as_str().unwrap().contains("no characters"), "{refused}");
    assert_kept(&ann, &show.mind("Ann"), &INNER_LIFE);
}

#[test]
fn a_line_that_one_edit_takes_out_and_another_puts_back_has_lost_nothing() {
    let lines = [
        "opinion trust of character = 0  on sensor gift -> set Bob.trust = 3",
        "rule once when n == 7 -> set greets += 1",
        "goal fetch { cooldown 9h  plan { do grab  do go  set trips += 1 } }",
    ];
    let ann = format!(
        "character Ann in ROOM {{
           has n = 7  has greets = 0  has trips = 0
           {}
         }}",
        lines.join("\n")
    );
    let yard = "area YARD  path ROOM <-> YARD  action go takes 100ms goes to YARD";
    let play = format!(
        "area ROOM  sensor gift  prop mug in ROOM  character Bob in ROOM
         action grab takes 100ms {{ put mug in self }}
         action bark  character Rex in ROOM {{ goal idle {{ do bark }} }}
         {yard}\n{ann}\n# end"
    );
    let cuts = lines
        .into_iter()
        .map(|line| (line, "# cut"))
        .chain([(&*ann, "# cut"), (yard, "action go # cut")]);
    for (cut, stub) in cuts {
        let show = Show::start(Folder::with_play(&play), ". --stage none --body stand-in");
        show.press("gift");
        show.step(50);
        let before = show.mind("Ann");
        assert_eq!(before["area"], "YARD");
        for (old, new) in [(cut, stub), (stub, cut)] {
            assert_eq!(show.edit("main.play", old, new)["errors"], Value::Null);
            show.step(50);
        }
        let after = show.mind("Ann");
        assert_kept(&before, &after, &["area", "attributes"]);
        for who in ["Bob", "mug"] {
            let [was, is] = [&before, &after].map(|mind| named(&mind["known"], "who", who));
            assert_kept(was, is, &["beliefs"]);
        }
    }
}
