//! What helps in writing plays: `lsp`, `fmt`, `new`, `completions`, and the extension for VS Code.

mod client;
mod completion;
mod formatting;
mod names;
mod neovim;
mod server;
mod starting;
mod vscode;

use std::fs;
use std::path::{Path, PathBuf};

/// The plays at any depth in a folder.
fn plays_under(folder: &Path) -> Vec<PathBuf> {
    let mut plays = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            plays.extend(plays_under(&path));
        } else if path.extension().is_some_and(|extension| extension == "play") {
            plays.push(path);
        }
    }
    plays.sort();
    plays
}
