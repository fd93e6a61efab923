//! What is in the state folder outlasts damage, edits, upgrades, the night and a full disk.

use std::fs;
use std::process::Output;

use jiff::Timestamp;

use super::{EXHIBIT, exhibit, hall, listed, log, logged, show, start, stop};
use crate::harness::{Folder, assert_says, read_file, succeeded};

/// Has the exhibit play for a moment, and so save once.
fn play_a_little(folder: &Folder, options: &str) -> Output {
    exhibit(folder, &format!("--for 200ms {options}")).output().unwrap()
}

fn state(number: u32) -> String {
    format!("state/states/{number:012}.state")
}

#[test]
fn an_exhibit_that_is_stopped_and_started_tells_the_story_of_an_unbroken_run() {
    let folder = hall();
    // Whether the mind of a live run is late is not ours to say, so the story must not turn on it.
    folder.write(
        "main.play",
        "area ROOM\naction nod takes 1min\ncharacter Ann in ROOM { goal agree { do nod } }",
    );
    for _ in 0..2 {
        succeeded(&play_a_little(&folder, "--trace story.jsonl"));
    }
    let rest = folder
        .pathema(&format!("run --resume {} --stage none --fast --for 30s --trace -", state(2)));
    let whole = folder.pathema("run . --body stand-in --stage none --fast --for 30400ms --trace -");
    let joined = folder.read("story.jsonl") + &succeeded(&rest);
    assert_eq!(joined, succeeded(&whole));
    assert_eq!(joined.matches("\"directive\"").count(), 1);
}

#[test]
fn damaged_states_are_set_aside_and_the_newest_whole_one_is_used() {
    let folder = hall();
    succeeded(&play_a_little(&folder, ""));
    let whole = folder.bytes(&state(1));
    for number in 2..=13 {
        folder.write(&state(number), &whole[..whole.len() * (number as usize - 2) / 12]);
    }
    assert_says(
        &play_a_little(&folder, ""),
        0,
        &["is damaged", "set aside as `state/aside/damaged-"],
    );
    let newest_ten = Vec::from_iter((4..=13).map(|number| format!("damaged-{number}")));
    assert_eq!(listed(&folder, "aside"), newest_ten);
    assert_eq!(listed(&folder, "states"), ["1", "14"]);
    assert_eq!(show(&folder, 2).2, "state 1");
}

#[test]
fn a_state_that_cannot_be_opened_is_not_taken_for_a_damaged_one() {
    let folder = hall();
    succeeded(&play_a_little(&folder, ""));
    // Not even root can read a folder as a file.
    fs::create_dir(folder.path(&state(2))).unwrap();
    assert_says(&play_a_little(&folder, ""), 0, &["warning: cannot read", "from state 1"]);
    [1, 3].into_iter().for_each(|number| fs::remove_file(folder.path(&state(number))).unwrap());
    assert_says(&play_a_little(&folder, ""), 2, &["error: cannot read"]);
    assert_eq!(listed(&folder, "states"), ["2"]);
    assert!(listed(&folder, "aside").is_empty());
}

#[test]
fn a_folder_of_the_first_release_opens_and_one_of_a_later_release_is_left_alone() {
    let folder = Folder::empty();
    let released = read_file("tests/fixtures/stored/dolphins-1.state");
    folder.write("state/states/000000000007.state", &released);
    let line = "exhibit --state state --stage none --for 100ms";
    assert_says(&folder.pathema(line), 0, &["from state 7"]);

    folder.write(&state(9), released.replacen("\"version\":1", "\"version\":999", 1));
    assert_says(&folder.pathema(line), 2, &["000000000009.state` is in a newer format"]);
    assert_eq!(listed(&folder, "states"), ["7", "8", "9"]);
}

#[test]
fn a_state_is_kept_from_before_a_sitting_of_edits() {
    let folder = hall();
    let play = folder.read("main.play");
    folder.write("main.play", play.replace("has fleas = 3", "has fleas = 3  has mud = 1"));
    succeeded(&play_a_little(&folder, ""));
    folder.write("main.play", &play);
    let running = start(&mut exhibit(&folder, ""));
    logged(&folder, "the state from before the edit is", 1);
    folder.write("main.play", play.replace("has fleas = 3", ""));
    logged(&folder, "dropped `fleas` of Rex", 1);
    stop(running);
    assert!(log(&folder).contains("dropped `mud` of Rex"));
    succeeded(&play_a_little(&folder, ""));
    assert_eq!(listed(&folder, "aside"), ["before-edit-1"]);
    let copy = folder.bytes("state/aside/before-edit-000000000001.state");
    assert!(copy == folder.bytes(&state(1)));
}

#[test]
fn saving_goes_on_though_nothing_can_be_set_aside() {
    let folder = hall();
    succeeded(&play_a_little(&folder, ""));
    folder.write("state/aside", "in the way");
    folder.write(&state(2), "");
    folder.write("main.play", "area YARD\ncharacter Rex in YARD");
    let said = ["it cannot be set aside", "cannot keep the state from before the edit"];
    assert_says(&play_a_little(&folder, ""), 0, &said);
    assert_eq!(listed(&folder, "states"), ["1", "2", "3"]);
}

#[test]
fn a_sensor_that_is_renamed_under_the_venue_file_is_reported_and_never_stops_the_show() {
    let folder = hall();
    let venue = "version = 1\nhours.daily = 'open'\n[osc]\nlisten = 0\nbuttons.'/one' = 'bell'\n";
    folder.write("venue.toml", venue);
    let running = start(&mut exhibit(&folder, "--venue venue.toml"));
    show(&folder, 1);
    folder.write("main.play", crate::saving::keeper().replace("bell", "gong"));
    logged(&folder, "the play no longer has the sensor `bell`", 1);
    stop(running);
    let said = ["venue.toml:5:", "as much of the last good one as fits", "the venue is open"];
    assert_says(&play_a_little(&folder, "--venue venue.toml"), 0, &said);
}

#[test]
fn a_state_that_is_brought_back_from_aside_needs_no_new_name() {
    let folder = hall();
    succeeded(&play_a_little(&folder, ""));
    let [old, new] =
        ["000000000001", "before-edit-000000000007"].map(|it| format!("state/states/{it}.state"));
    fs::rename(folder.path(&old), folder.path(&new)).unwrap();
    assert_says(&play_a_little(&folder, ""), 0, &["from state 7"]);
}

#[test]
fn a_play_and_a_venue_file_that_have_been_spoilt_give_way_to_their_last_good_copies() {
    let folder = hall();
    folder.write("venue.toml", "version = 1\n[hours]\ndaily = \"open\"\n");
    succeeded(&play_a_little(&folder, "--venue venue.toml"));
    folder.write("main.play", "character {");
    let said = ["main.play:1:", "the play: it cannot be used", "the venue is open", "from state 1"];
    assert_says(&play_a_little(&folder, "--venue venue.toml"), 0, &said);
    folder.write("venue.toml", "[hours");
    let said = ["the venue file: it cannot be used", "the venue is open", "from state 2"];
    assert_says(&play_a_little(&folder, "--venue venue.toml"), 0, &said);
    assert!(listed(&folder, "aside").is_empty());
}

#[test]
fn a_disk_that_takes_nothing_neither_stops_the_show_nor_spoils_the_last_save() {
    let folder = hall();
    succeeded(&play_a_little(&folder, ""));
    let saved = folder.bytes(&state(1));
    let line = format!("ulimit -f 0; exec \"$0\" {EXHIBIT} --for 1500ms --trace story.jsonl");
    let said = ["from state 1", "cannot save the state", "has a gap", "the exhibit has stopped"];
    assert_says(&folder.shell(&line), 0, &said);
    assert_eq!(fs::read_dir(folder.path("state/states")).unwrap().count(), 1);
    assert!(saved == folder.bytes(&state(1)));
}

/// A time zone in which it is now some seconds after midnight.
fn zone(seconds: i64) -> String {
    let east = (seconds - Timestamp::now().as_second()).rem_euclid(86_400);
    format!("HERE-{}:{:02}:{:02}", east / 3600, east / 60 % 60, east % 60)
}

#[test]
fn the_story_waits_for_the_opening_and_nothing_is_written_meanwhile() {
    let folder = hall();
    folder.write("venue.toml", "version = 1\n[hours]\ndaily = \"10:00-18:00\"\n");
    succeeded(&play_a_little(&folder, ""));
    let closed = start(exhibit(&folder, "--venue venue.toml").env("TZ", zone(9 * 3600)));
    show(&folder, 2);
    stop(closed);
    assert!(logged(&folder, "the venue is closed", 1).starts_with(" until 10:00 on "));
    assert_eq!(listed(&folder, "states"), ["1"]);

    let mut opening = exhibit(&folder, "--venue venue.toml --for 200ms");
    let opened = opening.env("TZ", zone(10 * 3600 - 2)).output().unwrap();
    assert_says(&opened, 0, &["the venue is open until 18:00"]);
    assert!(listed(&folder, "states").len() > 1);
    assert!(!log(&folder).contains("warning"), "{}", log(&folder));
}
