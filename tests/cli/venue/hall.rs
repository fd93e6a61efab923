//! A live run of `hall.play` with a venue file.

use std::fs::{self, File};
use std::process::Command;

use serde_json::Value;

use crate::harness::{Folder, Process, eventually};

/// A run that lasts as long as its test.
pub struct Hall {
    pub process: Process,
    pub folder: Folder,
}

/// A folder with the play, and with some settings as `venue.toml`.
pub fn folder(settings: &str) -> Folder {
    let folder = Folder::with_play(include_str!("hall.play"));
    folder.write("venue.toml", format!("version = 1\n{settings}"));
    folder
}

impl Hall {
    /// Runs it with no stage.
    pub fn with(settings: &str) -> Self {
        Self::start(folder(settings), |command| command.args(["--stage", "none"]))
    }

    pub fn start(folder: Folder, adjust: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let mut command = folder.command("run --venue venue.toml --trace trace");
        command.stderr(File::create(folder.path("log")).unwrap());
        if folder.path("main.play").exists() {
            command.arg("main.play");
        }
        Self { process: Process::start(adjust(&mut command)), folder }
    }

    /// All that it has said on standard error.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path("log")).unwrap()).into_owned()
    }

    /// Waits until it has said a phrase.
    #[track_caller]
    pub fn says(&self, phrase: &str) {
        eventually(&format!("it says `{phrase}`"), || {
            let log = self.log();
            assert!(!log.contains("error") && !log.contains("panicked"), "{log}");
            log.contains(phrase).then_some(())
        });
    }

    /// Where it listens for OSC, once it does.
    pub fn osc(&self) -> String {
        self.says("note: OSC on ");
        self.log().split_once("note: OSC on ").unwrap().1.lines().next().unwrap().into()
    }

    /// The sensors that have reached the mind so far.
    pub fn presses(&self) -> Vec<String> {
        let trace = fs::read(self.folder.path("trace")).unwrap_or_default();
        let lines = trace.split(|&byte| byte == b'\n').map(serde_json::from_slice::<Value>);
        let presses = lines.flatten().filter(|line| line["type"] == "sensor");
        presses.map(|line| line["sensor"].as_str().unwrap().into()).collect()
    }

    /// Those that came before a sensor that is pressed last, to mark the end.
    #[track_caller]
    pub fn presses_before(&self, last: &str) -> Vec<String> {
        eventually(&format!("`{last}` is pressed"), || {
            let presses = self.presses();
            presses.iter().position(|it| it == last).map(|end| presses[..end].to_vec())
        })
    }
}
