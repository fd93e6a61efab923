//! A state opens after its play has been edited, moved or lost.

use std::fs;
use std::process::Output;

use super::{QUICK, keeper, kept};
use crate::harness::{Folder, assert_says, stderr, stdout, succeeded};

/// Resumes, and asks Rex how often the bell has rung. He must remember.
#[track_caller]
fn remembers(folder: &Folder, options: &str) -> Output {
    let line = format!("run {options} --resume kept {QUICK} --for 4s --press ask@6s --trace -");
    let output = folder.pathema(&line);
    assert!(succeeded(&output).contains("[Rex] count 2 ["), "{}", stdout(&output));
    output
}

#[test]
fn what_an_edit_keeps_is_found_by_name_and_what_it_drops_is_named() {
    let folder = kept();
    let edited = keeper()
        .replace("  has fleas = 3\n", "")
        .replace("  has rings", "  has bones = 9\n  has rings")
        .replace("area YARD\n", "area SHED\narea YARD\ncharacter Abe in SHED { do sniff }\n")
        .replace("{ do sniff }", "{ goal nose { do sniff } }");
    folder.write("main.play", edited);
    for play in ["", "main.play"] {
        let output = remembers(&folder, play);
        assert_says(&output, 0, &["has been edited", "dropped", "fleas", "of Rex"]);
        assert!(stdout(&output).contains("[Abe] sniff"));
    }
}

#[test]
fn a_tuned_number_drops_nothing_and_the_next_state_is_of_the_new_play() {
    let folder = kept();
    folder.write("main.play", keeper().replace("desirability -6", "desirability -7"));
    let output = folder.pathema(&format!("run --resume kept {QUICK} --for 0s --save kept"));
    assert_says(&output, 0, &["has been edited", "nothing was dropped"]);
    assert_eq!(stderr(&remembers(&folder, "")), "");
}

#[test]
fn the_states_own_copy_goes_on_if_the_play_is_broken_or_gone() {
    let folder = kept();
    folder.write("main.play", "character {");
    assert_says(&remembers(&folder, ""), 0, &["main.play:1", "the state's own copy goes on"]);
    let named = folder.pathema(&format!("run main.play --resume kept {QUICK} --for 1s"));
    assert_says(&named, 2, &["main.play:1"]);
    fs::remove_file(folder.path("main.play")).unwrap();
    assert_says(&remembers(&folder, ""), 0, &["is no longer there"]);
}

#[test]
fn a_play_that_has_moved_is_the_same_play() {
    let folder = kept();
    let before = stdout(&remembers(&folder, ""));
    folder.write("elsewhere/main.play", keeper());
    let moved = remembers(&folder, "elsewhere");
    assert_eq!((stdout(&moved), stderr(&moved)), (before, String::new()));
}

#[test]
fn a_state_opens_even_under_another_play() {
    let folder = kept();
    let output = folder.pathema(&format!("run dolphins --resume kept {QUICK} --for 3s --trace -"));
    assert_says(&output, 0, &["dropped YARD, Rex"]);
    assert!(stdout(&output).contains("[Isolda]"));
}
