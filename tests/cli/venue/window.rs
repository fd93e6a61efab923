//! Keys and fingers in a real window. These need `Xvfb` and `xdotool`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::hall::{Hall, folder};
use crate::harness::{Process, eventually, stdout, words};

#[test]
fn an_encoders_keys_and_the_screens_regions_press_and_a_held_key_is_reported() {
    let options = words("-displayfd 1 -screen 0 320x240x24 -nolisten tcp -noreset");
    let mut server = Command::new("Xvfb");
    let mut server =
        Process::start(server.args(options).stdout(Stdio::piped()).stderr(Stdio::null()));
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
    let display = format!(":{}", number.trim());
    let xdotool = |line: &str| {
        stdout(
            &Command::new("xdotool").args(words(line)).env("DISPLAY", &display).output().unwrap(),
        )
    };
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
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY")
    });
    let window = eventually("the window opens", || {
        xdotool("search --onlyvisible --name Hall").lines().next().map(str::to_owned)
    });
    // With no window manager, nothing else gives the window the keyboard.
    xdotool(&format!("windowfocus --sync {window} keydown 1"));
    hall.says("warning: keyboard: held or stuck: `1` (bell)");
    xdotool("keyup 1");
    hall.says("note: keyboard: released: `1` (bell)");
    xdotool("key Control_L Alt_L Return Left q Escape");
    for place in ["20 20", "20 80", "140 20"] {
        xdotool(&format!("mousemove --window {window} {place} click 1"));
    }
    let expected = ["bell", "bell", "coração", "bell", "coração", "bell", "coração"];
    assert_eq!(hall.presses_before("mark"), expected);
}
