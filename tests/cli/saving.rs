//! `--save` and `--resume`.

mod damage;
mod edits;
mod fixtures;
mod joins;
mod outputs;

use crate::harness::{Folder, read_file};

const QUICK: &str = "--stage none --fast";

/// The play of Rex, who counts the rings of a bell and says how many when asked.
pub fn keeper() -> String {
    read_file("tests/cli/plays/keeper.play")
}

/// A folder with that play, and a state `kept` from 5 s, by when the bell has rung twice.
fn kept() -> Folder {
    let folder = Folder::with_play(&keeper());
    let presses = "--press bell@1s --press bell@2s";
    folder.output_of(&format!("run main.play {QUICK} --for 5s {presses} --save kept"));
    folder
}
