//! Finds and loads the play that a command names.

use std::path::{Path, PathBuf};

use pathema_grammar::Reading;
use pathema_mind::hosting::Origin;
use pathema_mind::{Play, hosting};

use crate::failure::Failure;
use crate::play::PlayFiles;
use crate::process::{has_colour, remark};
use crate::store::sort_of;

/// Loads a play that will not be saved or edited, and shows its warnings.
pub fn load(path: &Path) -> Result<Play, Failure> {
    Play::compile(read(path)?, has_colour()).inspect(warn).map_err(Failure::report)
}

/// Reads and checks one.
pub fn read(path: &Path) -> Result<Reading, Failure> {
    let (entry, origin) = find(path)?;
    Ok(PlayFiles::take(&entry, origin).0)
}

/// The file that a play starts from.
pub(crate) fn find(path: &Path) -> Result<(PathBuf, Origin), Failure> {
    let Some(sort) = sort_of(path) else { return hosting::find(path).map_err(Failure::report) };
    let use_it = match sort {
        "state" => "run --resume",
        "game" => "play PLAY --as NAME --load",
        _ => "replay",
    };
    let path = path.display();
    Err(Failure::usage(format!("`{path}` is a {sort}, not a play; use `pathema {use_it} {path}`")))
}

/// Shows a play's warnings on standard error.
pub(crate) fn warn(play: &Play) {
    if !play.warnings().is_empty() {
        remark(format!("{}\n", play.warnings().trim_end()));
    }
}
