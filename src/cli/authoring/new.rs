//! `pathema new`.

use std::path::Path;
use std::{fs, io};

use pathema_host::{Failure, Output, replace};

/// Writes the starter play, or else a copy of one that is built in.
pub(super) fn new(folder: &Path, from: Option<&str>) -> Result<(), Failure> {
    if folder.extension().is_some_and(|extension| extension == "play") {
        let meant = folder.with_extension("");
        return Err(Failure::usage(format!("give a folder, such as `{}`", meant.display())));
    }
    let within = |play| {
        pathema_scripts::FILES
            .iter()
            .filter_map(move |&(path, text)| Some((Path::new(path).strip_prefix(play).ok()?, text)))
    };
    let files = match from {
        Some(play) => Vec::from_iter(within(play).map(|(name, text)| (folder.join(name), text))),
        None => vec![(folder.join("main.play"), include_str!("starter.play"))],
    };
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Failure::usage(format!(
            "`{}` is there already, and will not be written over; choose another folder",
            taken.display()
        )));
    }
    let refuse = |path: &Path, why: io::Error| {
        Failure::usage(format!("cannot make `{}`: {why}", path.display()))
    };
    fs::create_dir_all(folder).map_err(|why| refuse(folder, why))?;
    for (written, (path, text)) in files.iter().enumerate() {
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        if let Err(why) = made.and_then(|()| replace(path, text.as_bytes())) {
            // Half a play would stand in the way of the next try.
            files[..written].iter().for_each(|(path, _)| _ = fs::remove_file(path));
            return Err(refuse(path, why));
        }
    }
    let others = if files.len() > 1 {
        format!(" and {} files that it uses", files.len() - 1)
    } else {
        String::new()
    };
    let (mut output, entry, folder) =
        (Output::standard(), folder.join("main.play"), for_a_shell(folder));
    output
        .line(format!("Wrote {}{others}. Open it in your editor, and try:\n", entry.display()))?;
    output.line(format!("  pathema run {folder}\n  pathema test {folder}"))?;
    Ok(output.flush()?)
}

/// A path as one word of a command that is to be copied.
fn for_a_shell(path: &Path) -> String {
    let text = path.display().to_string();
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    if text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        text
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
