//! The stages that draw. These need a graphics adapter, which may be Mesa's software one.

use std::fs;

use crate::harness::{Folder, ann, assert_says, succeeded};

#[test]
fn an_offscreen_run_saves_a_png_of_the_size_asked_for() {
    let folder = Folder::empty();
    succeeded(
        &folder
            .pathema("run --stage offscreen --fast --for 1s --size 200x120 --screenshot sea.png"),
    );
    let png = fs::read(folder.path("sea.png")).unwrap();
    let number = |at: usize| u32::from_be_bytes(png[at..at + 4].try_into().unwrap());
    assert!(png.starts_with(b"\x89PNG\r\n\x1a\n"));
    assert_eq!((number(16), number(20)), (200, 120));
    assert!(png.len() > 5000, "{} bytes is the size of a blank picture", png.len());
}

#[test]
fn a_missing_or_broken_model_is_named() {
    let folder = Folder::with_play(&ann("look model(\"ann.glb\")", ""));
    let line = "run main.play --stage offscreen --fast --for 1s --size 64x64 --screenshot ann.png";
    assert_says(&folder.pathema(line), 2, &["cannot read `ann.glb`", "main.play:3:"]);
    folder.write("ann.glb", "not a model at all");
    assert_says(&folder.pathema(line), 1, &["cannot use the model", "ann.glb"]);
}

/// A real window, on an X server of the test's own. These need `Xvfb` and `xdotool`.
#[cfg(target_os = "linux")]
mod window {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use crate::harness::{Folder, Process, assert_says, await_phrase, eventually, stdout, words};

    /// An X server, and the name of its display.
    fn screen() -> (Process, String) {
        let options = words("-displayfd 1 -screen 0 640x480x24 -nolisten tcp -noreset");
        let mut server = Process::start(
            Command::new("Xvfb").args(options).stdout(Stdio::piped()).stderr(Stdio::null()),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        (server, format!(":{}", number.trim()))
    }

    #[test]
    fn a_key_brings_isoldas_answer_and_escape_ends_the_show() {
        let (_server, display) = screen();
        let xdotool = |line: &str| {
            let mut command = Command::new("xdotool");
            stdout(&command.args(words(line)).env("DISPLAY", &display).output().expect("xdotool"))
        };
        let folder = Folder::empty();
        let story = folder.path("story.jsonl");
        let mut command =
            folder.command("run --mute --size 320x240 --quality low --trace story.jsonl");
        let mut run =
            Process::start(command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY"));
        await_phrase(&story, "directive");
        let window = eventually("the window opens", || {
            xdotool("search --onlyvisible --name Isolda").lines().next().map(str::to_owned)
        });

        // With no window manager, nothing else gives the window the keyboard.
        xdotool(&format!("windowfocus --sync {window} key 1"));
        await_phrase(&story, r#""sensor":"please""#);
        await_phrase(&story, "[Isolda] rejoice");
        xdotool("key Escape");
        assert_eq!(run.exit_code(), Some(0));
    }

    #[test]
    fn with_no_display_the_message_says_what_to_do() {
        let folder = Folder::empty();
        let mut command = folder.command("run --mute --for 1s");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        assert_says(&command.output().unwrap(), 1, &["no display", "--stage offscreen"]);
    }
}
