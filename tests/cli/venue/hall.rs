//! A live run of `hall.play` with a venue file.

use std::process::Command;

use crate::harness::{Folder, Process, eventually, wait_until};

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
        if folder.path("main.play").exists() {
            command.arg("main.play");
        }
        Self { process: folder.start(adjust(&mut command)), folder }
    }

    /// Waits until it has said a phrase.
    #[track_caller]
    pub fn says(&self, phrase: &str) {
        wait_until(&format!("it says `{phrase}`"), || {
            let log = self.folder.log();
            assert!(!log.contains("error") && !log.contains("panicked"), "{log}");
            log.contains(phrase)
        });
    }

    /// Where it listens for OSC, once it does.
    pub fn osc(&self) -> String {
        self.says("note: OSC on ");
        self.folder.log().split_once("note: OSC on ").unwrap().1.lines().next().unwrap().into()
    }

    /// The sensors that have reached the mind so far.
    pub fn presses(&self) -> Vec<String> {
        let lines = self.folder.trace_so_far("trace");
        let presses = lines.iter().filter(|line| line["type"] == "sensor");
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
