//! Buttons and dials on a serial line, which is a pseudo-terminal.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::hall::Hall;
use super::packet::Argument::Float;
use super::packet::Peer;
use crate::harness::{Folder, Process, read_file, repository, wait_until};

/// A board, which is unplugged when it is dropped.
struct Board {
    process: Process,
    path: PathBuf,
}

impl Board {
    fn plug_in(hall: &Hall, name: &str) -> Self {
        let path = hall.folder.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut command = Command::new("python3");
        command.arg(repository("tests/cli/venue/board.py")).arg(&path).stdin(Stdio::piped());
        Self { process: Process::start(&mut command), path }
    }

    fn say(&mut self, bytes: impl AsRef<[u8]>) {
        self.process.0.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    /// Says a line over and over, until the run has said a phrase so many times.
    #[track_caller]
    fn repeat(&mut self, line: impl AsRef<[u8]>, hall: &Hall, (phrase, times): (&str, usize)) {
        wait_until(&format!("it says `{phrase}`"), || {
            self.say(&line);
            hall.folder.log().matches(phrase).count() >= times
        });
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        // First, since the system may give the terminal's number to another test.
        let _ = fs::remove_file(&self.path);
    }
}

#[test]
fn the_example_works_through_a_late_start_a_lost_line_and_a_change_of_board() {
    let example = read_file("examples/venue/dolphins.toml");
    let example = example.replace("\"/dev/serial/by-id/*\"", "\"by-id/*\"\ndebounce = 0");
    assert!(!example.contains("/dev/"));
    let folder = Folder::with_file("venue.toml", example);
    let hall = Hall::start(folder, |command| command.args(["--stage", "none"]));
    let state = |[a, b, c, d]: [u8; 4]| format!("pin2={a} pin3={b} pin4={c} pin5={d}\r\n");
    hall.says("warning: serial by-id/*: it is not plugged in");

    let mut board = Board::plug_in(&hall, "by-id/usb-first");
    board.repeat(state([0; 4]), &hall, ("note: serial by-id/*: connected", 1));
    // The line that told of the first release is spoilt, and the next mends that.
    board.say(state([1, 0, 0, 0]) + "pin2=0 pi\r\n" + &state([0; 4]) + &state([1, 1, 0, 0]));
    assert_eq!(hall.presses_before("displease"), ["please"; 2]);
    drop(board);
    hall.says("warning: serial by-id/*: the board has been unplugged");

    let mut board = Board::plug_in(&hall, "by-id/usb-second");
    board.repeat(state([1, 0, 0, 0]), &hall, ("note: serial by-id/*: connected", 2));
    board.say(state([1, 0, 1, 1]));
    assert_eq!(hall.presses_before("frighten"), ["please", "please", "displease", "passion"]);
}

#[test]
fn noise_and_long_lines_do_no_harm_to_what_follows() {
    let mut desk = Peer::new();
    let hall = Hall::with(&format!(
        "monitor = true\n[lights]\ndesk = {}\n[serial]\nport = \"board\"\ndebounce = 0\n\
         dials.knob = {{ set = \"Zoë.warmth\", from = [0, 1000], to = [0, 2] }}",
        desk.port()
    ));
    hall.says("it is not plugged in");
    let mut board = Board::plug_in(&hall, "board");
    board.repeat("bell=0\n", &hall, ("connected", 1));
    board.say(b"\xff\xfe\0\x1b[2J bell=1\n");
    board.say("x".repeat(50_000) + " bell=1\nbell=1 knob=\nother=3\nknob=250\nknob=nan\n");
    board.say("coração\nmark\n");
    assert_eq!(hall.presses_before("mark"), ["coração"]);
    desk.hears("/pathema/feature/Zoe/glow", &[Float(0.5)]);
    hall.says("serial board: the line `bell=1 knob=` is not understood");
    hall.says("serial board: `other` = 3 is not mapped");
    hall.says("serial board: `knob` = 250 sets Zoë.warmth to 0.500");
    assert!(!hall.folder.log().contains(['\0', '\u{1b}']));
}

#[test]
fn a_board_that_is_silent_or_at_the_wrong_speed_is_reported() {
    let hall = Hall::with("[serial]\nport = \"board\"\nbaud = 9600\nsilent_after = \"300ms\"");
    let mut board = Board::plug_in(&hall, "board");
    hall.says("warning: serial board: the board is silent; trying again");
    board.repeat(b"\xf8\x80\nx\n", &hall, ("is understood: is its speed 9600?", 1));
    board.repeat("mark=1\n", &hall, ("note: serial board: connected", 1));
    assert_eq!(hall.presses_before("mark"), [""; 0]);
}

#[test]
fn a_file_that_is_no_port_is_reported_and_left_alone() {
    let hall = Hall::with("[serial]\nport = \"venue.toml\"");
    hall.says("warning: serial venue.toml: it cannot be opened as a serial port");
    assert!(hall.folder.read("venue.toml").starts_with("version"));
}
