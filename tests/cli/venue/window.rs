//! Keys and fingers in a real window. These need `Xvfb` and `xdotool`.

use super::hall::{Hall, folder};
use crate::harness::display::Display;
use crate::harness::words;

#[test]
fn an_encoders_keys_and_the_screens_regions_press_and_a_held_key_is_reported() {
    let display = Display::new("320x240");
    let folder = folder(
        r#"[keyboard]
        stuck_after = "300ms"
        buttons = { ctrl = "bell", Alt = "coração", ENTER = "bell", left = "coração", escape = "bell" }
        [touch]
        regions = [{ press = "coração", x = [0, 0.5], y = [0, 0.5] }, { press = "mark", y = [0, 0.5] }]"#,
    );
    let hall = Hall::start(folder, |command| {
        let command = command.args(words("--mute --size 160x120 --quality low"));
        // Without this folder the graphics drivers print an error of their own.
        command.env("XDG_RUNTIME_DIR", std::env::temp_dir());
        display.attach(command)
    });
    let window = display.window("Hall");
    // With no window manager, nothing else gives the window the keyboard.
    display.xdotool(&format!("windowfocus --sync {window} keydown 1"));
    hall.says("warning: keyboard: held or stuck: `1` (bell)");
    display.xdotool("keyup 1");
    hall.says("note: keyboard: released: `1` (bell)");
    display.xdotool("key Control_L Alt_L Return Left q Escape");
    for place in ["20 20", "20 80", "140 20"] {
        display.xdotool(&format!("mousemove --window {window} {place} click 1"));
    }
    let expected = ["bell", "bell", "coração", "bell", "coração", "bell", "coração"];
    assert_eq!(hall.presses_before("mark"), expected);
}
