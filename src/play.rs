//! Finds a play, on disk or in the binary, and loads it.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathema_grammar::{Files, Reading, Sources};
use pathema_mind::Program;
use pathema_protocol::Fault;

/// The file in a play's folder that it starts from.
const ENTRY: &str = "main.play";

/// The plays that are built in, file by file: all of `scripts/`, as `build.rs` lists it.
const BUILT_IN: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/scripts.rs"));

/// A play that has been read, checked and compiled. It is cheap to clone, and any number of minds
/// can share it.
#[derive(Clone)]
pub struct Play {
    pub(crate) program: Arc<Program>,
    pub(crate) sources: Arc<Sources>,
    warnings: Arc<str>,
}

/// Why something could not be done, in words for the play's author.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(String);

impl Play {
    /// Loads a `.play` file, a folder that holds a `main.play`, or one that is built in:
    /// `dolphins`, `casino`, `park` or `street`.
    ///
    /// The error lists all that is wrong with the play, as `pathema check` does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_reading(read(path.as_ref())?, false)
    }

    /// Loads a play that is all in one text, and so includes no files.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Self::from_reading(pathema_grammar::read(Path::new(ENTRY), &Texts(&[(ENTRY, text)])), false)
    }

    /// The checker's warnings, ready to print. Empty if there are none.
    pub fn warnings(&self) -> &str {
        &self.warnings
    }

    pub(crate) fn from_reading(
        Reading { play, sources, diagnostics }: Reading,
        colour: bool,
    ) -> Result<Self, Error> {
        let report = diagnostics.render(&sources, colour);
        let Some(play) = play else { return Err(Error(report)) };
        Ok(Self {
            program: Arc::new(Program::new(play)),
            sources: Arc::new(sources),
            warnings: report.into(),
        })
    }
}

/// Reads and checks a play. One on disk comes before a built-in one of the same name.
pub(crate) fn read(path: &Path) -> Result<Reading, Error> {
    let entry = if path.is_file() { path.to_owned() } else { path.join(ENTRY) };
    if entry.exists() {
        return Ok(pathema_grammar::read(&entry, &Disk));
    } else if Texts(BUILT_IN).identify(&entry).is_ok() {
        return Ok(pathema_grammar::read(&entry, &Texts(BUILT_IN)));
    } else if path.exists() && !path.is_dir() {
        return Ok(pathema_grammar::read(path, &Disk));
    }
    let (shown, suffixed) = (path.display(), path.with_extension("play"));
    Err(Error(match () {
        _ if path.is_dir() => format!("error: the folder `{shown}` has no `{ENTRY}`\n"),
        _ if suffixed.is_file() => {
            format!("error: there is no play `{shown}`; did you mean `{}`?\n", suffixed.display())
        }
        _ => format!(
            "error: there is no play `{shown}`; give a .play file, a folder with a `{ENTRY}`, or one of `dolphins`, `casino`, `park` and `street`\n"
        ),
    }))
}

struct Disk;

impl Files for Disk {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        // A pipe has no canonical name, but can be read.
        path.canonicalize()
            .or_else(|why| if path.exists() { Ok(path.to_owned()) } else { Err(why) })
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// Files that are in memory, by path.
struct Texts<'a>(&'a [(&'a str, &'a str)]);

impl Texts<'_> {
    fn find(&self, path: &Path) -> io::Result<&str> {
        let found = self.0.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, text)| *text).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Files for Texts<'_> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.find(path).map(|_| path.to_owned())
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        self.find(path).map(|text| text.bytes().take(most).collect())
    }
}

impl Error {
    pub(crate) fn of(fault: Fault) -> Self {
        Self(fault.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.trim_end())
    }
}

/// The same as `Display`, so that an error returned from `main` can be read.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
