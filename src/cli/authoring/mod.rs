//! The commands for writing plays.

mod fmt;
mod new;

use std::path::PathBuf;

use clap::CommandFactory;
use pathema_host::{Failure, Output, translate};
use pathema_protocol::Fault;

use super::Arguments;

#[derive(clap::Subcommand)]
pub(super) enum Authoring {
    /// Start a play of your own, from a small one that runs at once
    New {
        /// The folder for it, which is made if need be
        #[arg(value_hint = clap::ValueHint::DirPath)]
        dir: PathBuf,
        /// Start from a copy of a built-in play instead
        #[arg(long, value_name = "PLAY", value_parser = ["dolphins", "glade", "casino", "park", "street", "inn"])]
        from: Option<String>,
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
    /// Write or update a play's gettext files, in locales/ beside it
    Translate {
        /// A .play file, or a folder with a main.play
        play: PathBuf,
        /// The language, such as pt or pt_BR; may be repeated [default: all that the play has]
        #[arg(long, value_name = "CODE", value_parser = translate::locale)]
        locale: Vec<String>,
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
        Authoring::New { dir, from } => new::new(&dir, from.as_deref()),
        Authoring::Translate { play, locale } => translate::translate(&play, &locale),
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
