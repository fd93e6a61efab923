//! Finds a play, on disk or in the binary, and loads it; and saves a file of one.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathema_grammar::{Files, Reading, Sources};
use pathema_mind::Program;
use pathema_protocol::Fault;

/// The file in a play's folder that it starts from.
const ENTRY: &str = "main.play";

/// The plays that are built in, file by file: all of `scripts/`, as `build.rs` lists it.
pub(crate) const BUILT_IN: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/scripts.rs"));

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

    /// Shows its warnings on standard error.
    pub(crate) fn warn(&self) {
        if !self.warnings.is_empty() {
            crate::remark(format!("{}\n", self.warnings.trim_end()));
        }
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

/// Reads and checks a play.
pub(crate) fn read(path: &Path) -> Result<Reading, Error> {
    find(path).map(|(entry, origin)| pathema_grammar::read(&entry, &origin))
}

/// The file that a play starts from. One on disk comes before a built-in one of the same name.
pub(crate) fn find(path: &Path) -> Result<(PathBuf, Origin), Error> {
    let entry = if path.is_file() { path.to_owned() } else { path.join(ENTRY) };
    if entry.exists() {
        return Ok((entry, Origin::Disk));
    } else if Origin::BuiltIn.identify(&entry).is_ok() {
        return Ok((entry, Origin::BuiltIn));
    } else if path.exists() && !path.is_dir() {
        return Ok((path.to_owned(), Origin::Disk));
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

/// Writes a new file beside the old and swaps them, so that a crash leaves one or the other whole.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link.
    let path = path.canonicalize()?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    draft.write_all(bytes)?;
    draft.as_file().set_permissions(permissions)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failed| failed.error)
}

/// Where a play's files are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    Disk,
    BuiltIn,
}

impl Files for Origin {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        if *self == Self::BuiltIn {
            return Texts(BUILT_IN).identify(path);
        }
        // A pipe has no canonical name, but can be read.
        path.canonicalize()
            .or_else(|why| if path.exists() { Ok(path.to_owned()) } else { Err(why) })
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        if *self == Self::BuiltIn {
            return Texts(BUILT_IN).read(path, most);
        }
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
