//! The sliders, and writing them back.

use serde_json::{Value, json};

use super::show::{Show, named};
use crate::harness::{Folder, read_file, utf_16, wait_until};

/// It has numbers in a comment and in a text, an accent that may be saved in two parts, and no last
/// line end.
const PLAY: &str = "# Zoë, aged 12\narea ROOM\nsensor bell\ncharacter Zoë in ROOM {
  has motto = \"3 cheers\"
  need rest = 0.5 grows 1 per h
  emotion joy threshold 2 fades 1h  # not 7
  likes Zoë -3
  on sensor bell -> desirability 8\n}";
const TUNED: [(&str, &str, f64); 3] =
    [("threshold", "threshold 2", 0.25), ("likes", "Zoë -3", 4.0), ("desirability", "ty 8", -10.0)];

fn dials(show: &Show) -> Value {
    show.call(json!({ "call": "dials", "who": "Zoë" }))
}

fn tuning(show: &Show, keyword: &str, value: f64) -> Value {
    let board = dials(show);
    let dial = &named(&board["dials"], "keyword", keyword)["dial"];
    json!({ "call": "tune", "edition": board["edition"], "dial": dial, "value": value })
}

fn tuned(show: &Show) -> Value {
    show.call(json!({ "call": "play" }))["tuned"].clone()
}

#[test]
fn a_slider_takes_effect_at_once_and_touches_no_file() {
    let show = Show::of(Folder::with_play(PLAY));
    let board = dials(&show);
    let all = board["dials"].as_array().unwrap().iter();
    let all = Vec::from_iter(all.map(|it| format!("{} {}", it["keyword"], it["value"])));
    let expected = r#""grows" 1.0, "threshold" 2.0, "fades" 1.0, "likes" -3.0, "desirability" 8.0"#;
    assert_eq!(all.join(", "), expected);

    show.step(1);
    show.call(tuning(&show, "threshold", 5.0));
    show.call(tuning(&show, "desirability", 9.5));
    show.press("bell");
    show.step(1);
    assert_eq!(named(&show.mind("Zoë")["emotions"], "emotion", "joy")["intensity"], 4.5);
    assert_eq!((tuned(&show), show.folder.read("main.play")), (json!(2), PLAY.into()));

    show.refuses(tuning(&show, "fades", 1e300), "runs from");
    show.refuses(json!({ "call": "tune", "edition": 0, "dial": 5, "value": 1 }), "no such dial");
    show.call(json!({ "call": "revert" }));
    assert_eq!(dials(&show), board);
}

#[test]
fn writing_back_changes_only_those_numbers_in_any_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('ë', "e\u{308}").replace('\n', "\r").into(),
        |text| text.chars().map(|latin| latin as u8).collect(),
        |text| utf_16(&format!("\u{FEFF}# \u{3130}\u{3100}\r\n{text}"), u16::to_le_bytes),
        |text| utf_16(&format!("\u{FEFF}{text}"), u16::to_be_bytes),
    ];
    let mut expected = PLAY.to_owned();
    for (_, old, value) in TUNED {
        expected = expected.replace(old, &format!("{} {value}", old.split(' ').next().unwrap()));
    }
    for encoded in encodings {
        let folder = Folder::with_play("use \"zoe.play\"");
        folder.write("zoe.play", encoded(PLAY));
        let show = Show::of(folder);
        TUNED.iter().for_each(|&(keyword, _, value)| _ = show.call(tuning(&show, keyword, value)));
        assert_eq!(show.call(json!({ "call": "write_back" }))["files"], json!(["./zoe.play"]));
        assert_eq!(show.folder.bytes("zoe.play"), encoded(&expected));
        assert_eq!(named(&dials(&show)["dials"], "keyword", "likes")["written"], 4.0);
        assert_eq!(tuned(&show), 0);
    }
}

#[test]
fn a_file_that_has_changed_is_not_written_over() {
    let show = Show::of(Folder::with_play(PLAY));
    let stale = tuning(&show, "fades", 2.0);
    show.call(tuning(&show, "threshold", 5.0));
    show.call(tuning(&show, "likes", 5.0));
    show.edit("main.play", "area ROOM", "area ROOM {{");
    show.refuses(json!({ "call": "write_back" }), "has changed");
    assert_eq!(show.folder.read("main.play"), PLAY.replace("area ROOM", "area ROOM {{"));

    // Once it is sound again, the tuning stands on every line that is as it was.
    let saved = PLAY.replace("Zoë -3", "Zoë -2").replace("  has", "  likes ROOM 1\n  has");
    let play = show.after(|| show.folder.write("main.play", &saved));
    assert!(play["news"].as_str().unwrap().contains("the tuning of edited lines (1)"), "{play}");
    show.refuses(stale, "has been saved since");
    show.call(json!({ "call": "write_back" }));
    assert_eq!(show.folder.read("main.play"), saved.replace("threshold 2", "threshold 5"));
}

#[test]
fn a_built_in_play_is_tuned_and_gives_its_edits_as_a_diff() {
    let show = Show::start(Folder::empty(), "dolphins --stage none");
    let board = show.call(json!({ "call": "dials", "who": "Isolda" }));
    let dial = named(&board["dials"], "before", "  emotion joy threshold ");
    show.call(json!({ "call": "tune", "edition": 0, "dial": dial["dial"], "value": 0.5 }));
    show.refuses(json!({ "call": "write_back" }), "download");
    let (line, written) = (&dial["line"], dial["written"].as_f64().unwrap());
    let (first, text) =
        (line.as_u64().unwrap() as usize - 3, read_file("scripts/dolphins/isolda.play"));
    let context =
        |from| String::from_iter(text.lines().skip(from).take(3).map(|it| format!(" {it}\n")));
    let expected = format!(
        "--- a/dolphins/isolda.play\n+++ b/dolphins/isolda.play\n@@ -{first},7 +{first},7 @@
{}-  emotion joy threshold {written}\n+  emotion joy threshold 0.5\n{}",
        context(first - 1),
        context(first + 3),
    );
    assert_eq!(show.call(json!({ "call": "patch" }))["patch"], expected);
}

#[test]
fn a_typographic_minus_is_a_part_of_its_number() {
    let show = Show::of(Folder::with_play(&PLAY.replace("-3", "−3")));
    assert_eq!(named(&dials(&show)["dials"], "keyword", "likes")["value"], -3.0);
    show.call(tuning(&show, "likes", -4.0));
    show.call(json!({ "call": "write_back" }));
    assert_eq!(show.folder.read("main.play"), PLAY.replace("-3", "-4"));
}

#[test]
fn a_character_is_found_by_any_parts_of_its_name() {
    let show = Show::of(Folder::with_play(
        "area ROOM\ncharacter Old_Zoë in ROOM {}\ncharacter Al in ROOM {}",
    ));
    let found = |find| show.call(json!({ "call": "cast", "find": find }))["names"].clone();
    wait_until("the cast is counted", || found("") != json!([]));
    for find in ["zoe", "OLD ZOË", " zo  old", "old_zoe", "oldzoe"] {
        assert_eq!(found(find), json!(["Old_Zoë"]), "{find}");
    }
}

#[test]
fn after_an_edit_a_reason_cites_its_line_where_that_now_is() {
    let play = "area ROOM\naction nap takes 1h\ncharacter Al in ROOM {\n  goal rest { do nap }\n}";
    let show = Show::of(Folder::with_play(play));
    let deeds = || show.call(json!({ "call": "state", "who": "Al" }))["deeds"].clone();
    wait_until("he naps", || deeds()[0].is_object());
    let why =
        || show.call(json!({ "call": "why", "who": "Al", "deed": deeds()[0]["id"] })).to_string();
    assert!(why().contains("main.play:4:"), "{}", why());
    show.edit("main.play", "area ROOM\n", "# A nap.\n\narea ROOM\n");
    assert!(why().contains("main.play:6:") && !why().contains("main.play:4:"), "{}", why());
}
