//! The commands for writing plays.

mod fmt;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use pathema_protocol::Fault;

use super::Failure;
use super::arguments::Arguments;
use super::output::Output;

#[derive(clap::Subcommand)]
pub(super) enum Authoring {
    /// Start a play of your own, from a small one that runs at once
    New {
        /// The folder for it, which is made if need be
        #[arg(value_hint = clap::ValueHint::DirPath)]
        dir: PathBuf,
    },
    /// Tidy the indentation and spacing of plays, and list those that changed
    Fmt {
        /// Files, folders to search for .play files, or `-` for standard input
        #[arg(default_value = ".")]
        paths: Vec<PathBuf>,
        /// Change nothing, and fail if anything would be changed
        #[arg(long)]
        check: bool,
    },
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp {
        /// Many editors pass this, and there is no other way to talk.
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub(super) fn perform(command: Authoring) -> Result<(), Failure> {
    match command {
        Authoring::New { dir } => new(&dir),
        Authoring::Fmt { paths, check } => fmt::fmt(&paths, check),
        Authoring::Lsp { stdio: _ } => {
            pathema_editor::serve().map_err(|why| Fault::new(why.to_string()).into())
        }
        Authoring::Completions { shell } => {
            // The generator panics if it cannot write, as into a closed pipe.
            let (mut script, mut output) = (Vec::new(), Output::standard());
            clap_complete::generate(shell, &mut Arguments::command(), "pathema", &mut script);
            output.write(|writer| writer.write_all(&script))?;
            Ok(output.flush()?)
        }
    }
}

fn new(folder: &Path) -> Result<(), Failure> {
    let entry = folder.join("main.play");
    let refuse = |path: &Path, why: io::Error| {
        Failure::usage(format!("cannot make `{}`: {why}", path.display()))
    };
    if folder.extension().is_some_and(|extension| extension == "play") {
        let meant = folder.with_extension("");
        return Err(Failure::usage(format!("give a folder, such as `{}`", meant.display())));
    }
    fs::create_dir_all(folder).map_err(|why| refuse(folder, why))?;
    let mut file = File::create_new(&entry).map_err(|why| match why.kind() {
        io::ErrorKind::AlreadyExists => Failure::usage(format!(
            "`{}` is there already, and will not be written over; choose another folder",
            entry.display()
        )),
        _ => refuse(&entry, why),
    })?;
    file.write_all(include_bytes!("starter.play")).map_err(|why| refuse(&entry, why))?;
    let (mut output, folder) = (Output::standard(), for_a_shell(folder));
    output.line(format!("Wrote {}. Open it in your editor, and try:\n", entry.display()))?;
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
