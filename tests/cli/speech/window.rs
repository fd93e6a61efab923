//! Choices and languages in a real window.

use crate::harness::display::Display;
use crate::harness::{Folder, ann, assert_says, wait_until};

#[test]
fn a_visitor_chooses_by_key_and_by_click_and_changes_the_language() {
    let traits = r#"offers nod "Nod"  offers bow "Bow"  says nod "Yes."  says bow "Madam.""#;
    let folder = Folder::with_play(&ann(traits, "play \"Manners\"  action nod  action bow"));
    folder.write("locales/pt.po", "msgid \"Yes.\"\nmsgstr \"Sim.\"\n");
    let display = Display::new("640x480");
    let mut run = display.start(&folder, "run . --mute --size 480x360 --trace story");
    let window = display.window("Manners");
    display.xdotool(&format!("windowfocus --sync {window}"));
    let click = |x, y| format!("mousemove --window {window} {x} {y} click 1");
    for (act, line) in
        [("key 1".into(), "Yes."), (click(240, 342), "Madam."), (click(465, 18) + " key 1", "Sim.")]
    {
        wait_until(line, || {
            display.xdotool(&act);
            folder.so_far("story").contains(line)
        });
    }
    display.xdotool("key Escape");
    assert_eq!(run.exit_code(), Some(0));
}

#[test]
fn a_letter_that_no_font_has_is_warned_of() {
    let folder = Folder::with_play(&ann(r#"called "Ann \u{10fffd}""#, ""));
    let output = folder
        .pathema("run . --stage offscreen --fast --for 1s --size 320x240 --screenshot it.png");
    assert_says(&output, 0, &["no font on this machine has"]);
}
