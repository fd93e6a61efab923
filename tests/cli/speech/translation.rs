//! `pathema translate`, and `--locale`.

use super::texts;
use crate::harness::{Folder, ann, assert_says, stdout, with_input};

/// A play in which Ann counts, with a Polish translation.
fn translated() -> Folder {
    let traits = r#"called "Annie"  has n = 0  goal g { do count }
        says count "One sheep, {self}." plural "{n} sheep." for n
        says count when n == 0 "I cannot get to sleep tonight.""#;
    let folder = Folder::with_play(&ann(traits, "action count takes 1s { set n += 1 }"));
    assert!(folder.output_of("translate . --locale pl").contains("0 of 3"));
    for (old, new) in [
        ("Annie\"\nmsgstr \"", "Ania"),
        ("tonight.\"\nmsgstr \"", "Nie mogę zasnąć."),
        ("msgstr[0] \"", "{self}, jedna owca."),
        ("msgstr[1] \"", "{n} owce."),
        ("msgstr[2] \"", "{n} owiec."),
    ] {
        folder.edit("locales/pl.po", old, &format!("{old}{new}"));
    }
    folder
}

#[test]
fn a_translation_has_its_own_plurals_and_names_from_the_first_line() {
    let folder = translated();
    let wanted =
        ["Nie mogę zasnąć.", "Ania, jedna owca.", "2 owce.", "3 owce.", "4 owce.", "5 owiec."];
    for command in ["rehearse .", "run . --stage none --fast"] {
        let story = folder.output_of(&format!("{command} --for 7s --locale pl_PL --trace -"));
        assert_eq!(texts(&story, "line")[..6], wanted);
    }
    let script =
        with_input(&mut folder.command("mind . --locale pl"), "{\"type\":\"report\",\"time\":0}\n");
    assert!(stdout(&script).contains(wanted[0]));
    assert_eq!(texts(&folder.output_of("rehearse . --for 3s --trace -"), "line")[2], "2 sheep.");
}

#[test]
fn choices_that_come_out_alike_can_each_be_taken() {
    let traits = r#"offers nod "Yes."  offers vow "I do."  says nod "Nod."  says vow "Vow.""#;
    let folder = Folder::with_play(&ann(traits, "action nod  action vow"));
    folder.write(
        "locales/pt.po",
        "msgid \"Yes.\"\nmsgstr \"Sim.\"\n\nmsgid \"I do.\"\nmsgstr \"Sim.\"\n",
    );
    let story = stdout(&with_input(&mut folder.command("play . --as Ann --locale pt"), "2\n"));
    assert!(story.contains(" 2. Sim. (2)") && story.contains("Ann: Vow."), "{story}");
}

#[test]
fn a_translators_work_outlasts_any_edit() {
    let folder = translated();
    folder.edit("main.play", "sleep tonight", "sleep at all tonight");
    folder.edit("main.play", "called \"Annie\"", "");
    assert!(folder.output_of("translate .").contains("1 of 2 translated; 1 marked fuzzy"));
    let file = folder.read("locales/pl.po");
    assert!(file.contains("Nie mogę zasnąć.") && file.contains("#~ msgstr \"Ania\""), "{file}");
    let story = folder.output_of("rehearse . --for 1s --locale pl --trace -");
    assert_eq!(texts(&story, "line"), ["I cannot get to sleep at all tonight."]);
    folder.edit("main.play", "has n", "called \"Annie\" has n");
    assert!(folder.output_of("translate .").contains("2 of 3"));
}

#[test]
fn check_finds_braces_that_do_not_match_and_a_broken_file_is_left_alone() {
    let folder = translated();
    folder.edit("locales/pl.po", "{n} owce", "{liczba} owce");
    assert_says(&folder.pathema("check ."), 2, &["pl.po:", "`{liczba}`"]);
    folder.write("locales/pl.po", "msgid \"Annie\"\nmsgstr Ania\n");
    assert_says(&folder.pathema("translate ."), 2, &["pl.po", "line 2"]);
    assert_eq!(folder.read("locales/pl.po"), "msgid \"Annie\"\nmsgstr Ania\n");
    assert_says(&folder.pathema("translate . --locale ../x"), 2, &["language's code"]);
}
