//! A real window and its sound, on an X server of the test's own. These need `Xvfb` and `xdotool`.

use std::fs::File;

use crate::harness::display::Display;
use crate::harness::{Folder, assert_says, eventually, signal, wait_until};
use crate::pictures::HALL;

#[test]
fn a_key_brings_isoldas_answer_and_escape_ends_the_show() {
    let display = Display::new("640x480");
    let folder = Folder::empty();
    let mut run =
        display.start(&folder, "run --mute --size 320x240 --quality low --trace story.jsonl");
    folder.await_phrase("story.jsonl", "directive");
    let window = display.window("Isolda");

    // With no window manager, nothing else gives the window the keyboard.
    display.xdotool(&format!("windowfocus --sync {window} key 1"));
    folder.await_phrase("story.jsonl", r#""sensor":"please""#);
    folder.await_phrase("story.jsonl", "[Isolda] rejoice");
    display.xdotool("key Escape");
    assert_eq!(run.exit_code(), Some(0));
}

#[test]
fn a_window_opens_on_the_backend_that_is_asked_for_and_is_the_size_in_pixels_that_is_given() {
    let (display, folder) = (Display::new("640x480"), Folder::with_play(HALL));
    let mut command = folder.command("run . --mute --size 160x120 --for 2s --screenshot it.png");
    display.attach(&mut command).env("WGPU_BACKEND", "gl").env("WINIT_X11_SCALE_FACTOR", "2");
    // With no Vulkan driver, only OpenGL can have drawn it.
    command.env("VK_DRIVER_FILES", "/dev/null").env("VK_ICD_FILENAMES", "/dev/null");
    assert_says(&command.output().unwrap(), 0, &[]);
    let png = folder.bytes("it.png");
    assert_eq!(png[16..24], [0, 0, 0, 160, 0, 0, 0, 120]);
    assert_says(&command.env("WGPU_BACKEND", "vulkan").output().unwrap(), 1, &["graphics"]);
}

#[test]
fn a_click_follows_someone_and_a_click_on_nothing_lets_go() {
    let display = Display::new("640x480");
    // Bob is in the picture when the whole hall is, and not when Ann is followed.
    let play = format!(
        "{HALL}character Bob in HALL at (15, 0, 8) {{ look person  moves walking(cruise: 0.01) }}"
    );
    let folder = Folder::with_play(&play);
    let mut run = display.start(&folder, "run main.play --mute --size 320x240 --poses poses.csv");
    let await_bob = |awaited: &str, in_frame: &str| {
        eventually(awaited, || {
            let poses = folder.so_far("poses.csv");
            poses.lines().rfind(|row| row.contains("Bob"))?.ends_with(in_frame).then_some(())
        });
    };
    await_bob("the hall is framed", ",1");
    let window = display.window("Hall");
    let click = |x, y| display.xdotool(&format!("mousemove --window {window} {x} {y} click 1"));
    click(160, 100);
    await_bob("Ann is followed", ",0");
    click(300, 200);
    await_bob("she is let go", ",1");
    display.xdotool(&format!("windowfocus --sync {window} key Escape"));
    assert_eq!(run.exit_code(), Some(0));
}

#[test]
fn with_no_display_the_message_says_what_to_do() {
    let folder = Folder::empty();
    let mut command = folder.command("run --mute --for 1s");
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    assert_says(&command.output().unwrap(), 1, &["no display", "--stage offscreen"]);
}

#[test]
fn a_full_screen_needs_no_window_manager_and_a_lost_window_ends_the_run_in_good_order() {
    let display = Display::new("180x320");
    let folder = Folder::empty();
    let line = "run --full-screen --mute --quality low --trace story.jsonl";
    let mut run = display.start(&folder, line);
    let window = display.focused("Isolda");
    let geometry = display.xdotool(&format!("getwindowgeometry {window}"));
    assert!(geometry.contains("Position: 0,0") && geometry.contains("180x320"), "{geometry}");
    display.xdotool("key 1");
    folder.await_phrase("story.jsonl", r#""sensor":"please""#);

    display.xdotool(&format!("windowclose {window}"));
    assert_eq!(run.exit_code(), Some(1));
    let said = folder.read("log");
    assert!(said.contains("the display was lost") && !said.contains("panicked"), "{said}");
}

#[test]
fn the_public_cannot_end_an_exhibit_and_a_technician_can() {
    let (display, folder) = (Display::new("64x64"), Folder::empty());
    let line = "exhibit --state state --mute --quality low --trace story.jsonl";
    let mut exhibit = display.start(&folder, line);
    display.focused("Isolda");
    // The second press comes after the first has been answered, and so after any closing.
    for (keys, sensor) in [("Escape ctrl+alt+q 1", "please"), ("3", "passion")] {
        display.xdotool(&format!("key {keys}"));
        folder.await_phrase("story.jsonl", &format!(r#""sensor":"{sensor}""#));
    }
    display.xdotool("keydown ctrl+alt+q");
    assert_eq!(exhibit.exit_code(), Some(0));
}

/// What is said is not checked: once in a while Xlib is the first to notice, and has its own words.
#[test]
fn an_x_server_that_ends_ends_the_run_as_a_failure() {
    let (display, folder) = (Display::new("64x64"), Folder::with_play(HALL));
    let mut run = display.start(&folder, "run main.play --full-screen --mute --poses poses.csv");
    folder.await_phrase("poses.csv", "Ann");
    signal("TERM", display.server.0.id());
    assert_eq!(run.exit_code(), Some(1));
}

#[cfg(feature = "sound")]
#[test]
fn a_sound_card_is_waited_for_and_is_found_again_after_it_has_stuck() {
    use std::io::Read;

    let (display, folder) = (Display::new("64x64"), Folder::empty());
    let wire = folder.path("wire");
    assert_says(&folder.shell("mkfifo wire"), 0, &[]);
    folder.write("alsa.conf", "");
    let _run = display.start(&folder, "run --size 32x32 --quality low");
    folder.await_phrase("log", "warning: sound: playing without sound: no sound card");

    // ALSA's `file` plugin makes a card of the pipe, which plays only while we read.
    let card = "pcm.default { type file  file wire  format raw  slave.pcm { type null } }";
    folder.write("alsa.conf", card);
    let count = |phrase| folder.log().matches(phrase).count();
    let listen = |times| {
        let (mut pipe, mut is_heard) = (File::open(&wire).unwrap(), false);
        wait_until("the sea is heard, and the card is named", || {
            let mut bytes = [0; 1 << 16];
            let length = pipe.read(&mut bytes).unwrap();
            is_heard |= bytes[..length].iter().any(|&byte| byte != 0);
            is_heard && count("note: sound: ") >= times
        });
        pipe
    };
    let unread = listen(1);
    folder.await_phrase("log", "the card was lost (it has stopped taking sound)");
    drop(unread);
    listen(2);
    assert_eq!(count("ALSA lib"), 0);
}

#[cfg(feature = "sound")]
#[test]
fn a_card_is_chosen_by_its_name_and_stands_in_for_a_default_that_will_not_open() {
    use std::io::Read;

    // The default is a sound server that is not running, and the one card plays into a pipe.
    let cards = "pcm.default { type pipewire }
        pcm.plughw {
          @args [ CARD ]  @args.CARD { type string }
          type file  file wire  format raw  slave.pcm { type null }
        }
        namehint.pcm { usb \"plughw:CARD=Speaker|USB Speaker\" }";
    for option in ["", "--sound-card usb", "--sound-card HDMI"] {
        let (display, folder) = (Display::new("64x64"), Folder::empty());
        folder.write("alsa.conf", cards);
        assert_says(&folder.shell("mkfifo wire"), 0, &[]);
        let _run = display.start(&folder, &format!("run --size 32x32 --quality low {option}"));
        if option.ends_with("HDMI") {
            let refusal = "no sound card is called `HDMI`; the cards are: `plughw:CARD=Speaker";
            folder.await_phrase("log", refusal);
            continue;
        }
        let wire = folder.path("wire");
        let listener = std::thread::spawn(move || {
            std::io::BufReader::new(File::open(wire).unwrap())
                .bytes()
                .any(|byte| byte.unwrap() != 0)
        });
        wait_until("the card plays", || listener.is_finished());
        assert!(listener.join().unwrap(), "`{option}` is silent");
    }
}
