//! Finds a play, on disk or in the binary, and loads it.

mod draft;

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathema_grammar::play::CHARACTER;
use pathema_grammar::{Files, Reading, Sources};
use pathema_mind::{Program, Scriptwriter};
use pathema_protocol::{Fault, Time};

pub(crate) use draft::{Draft, Stamps};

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
    pub(crate) draft: Arc<Draft>,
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
        Self::read(path.as_ref(), false)
    }

    /// Loads a play that is all in one text, and so includes no files.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        let (reading, draft, _) = Draft::copy(Path::new(ENTRY), &Texts(&[(ENTRY, text)]));
        Self::from_reading(reading, draft.into(), false)
    }

    /// The checker's warnings, ready to print. Empty if there are none.
    pub fn warnings(&self) -> &str {
        &self.warnings
    }

    /// Whether it has no characters, and no town.
    pub(crate) fn is_empty(&self) -> bool {
        let play = self.program.play();
        let is_character = |persona: u32| play.personas[persona as usize].is(CHARACTER);
        play.town.is_none() && !play.entities.iter().any(|entity| is_character(entity.persona))
    }

    /// Shows its warnings on standard error.
    pub(crate) fn warn(&self) {
        if !self.warnings.is_empty() {
            crate::remark(format!("{}\n", self.warnings.trim_end()));
        }
    }

    /// A mind for it, which opens at a story time. With `trace`, its scripts carry the story.
    pub(crate) fn writer(&self, seed: u64, start: Time, trace: bool) -> Scriptwriter {
        Scriptwriter::new(self.program.clone(), self.sources.clone(), seed, start, trace)
    }

    /// The same as `load`. With `colour`, its errors and warnings are for a terminal.
    pub(crate) fn read(path: &Path, colour: bool) -> Result<Self, Error> {
        let (reading, draft) = read(path)?;
        Self::from_reading(reading, draft.into(), colour)
    }

    /// Loads a copy of a play's files, and touches no disk.
    pub(crate) fn from_draft(draft: Arc<Draft>, colour: bool) -> Result<Self, Error> {
        Self::from_reading(pathema_grammar::read(&draft.entry, &*draft), draft, colour)
    }

    pub(crate) fn from_reading(
        Reading { play, sources, diagnostics }: Reading,
        draft: Arc<Draft>,
        colour: bool,
    ) -> Result<Self, Error> {
        let report = diagnostics.render(&sources, colour);
        let Some(play) = play else { return Err(Error(report)) };
        Ok(Self {
            program: Arc::new(Program::new(play)),
            sources: Arc::new(sources),
            draft,
            warnings: report.into(),
        })
    }
}

/// Reads and checks a play that will not be saved or edited, and so needs no copy of its files.
pub(crate) fn read(path: &Path) -> Result<(Reading, Draft), Error> {
    let (entry, origin) = find(path)?;
    Ok((pathema_grammar::read(&entry, &origin), Draft::uncopied(entry)))
}

/// The file that a play starts from. One on disk comes before a built-in one of the same name.
pub(crate) fn find(path: &Path) -> Result<(PathBuf, Origin), Error> {
    let entry = if path.is_file() { path.to_owned() } else { path.join(ENTRY) };
    if let Some(sort) = crate::store::sort_of(&entry) {
        let use_it = if sort == "state" { "run --resume" } else { "replay" };
        let path = path.display();
        return Err(Error(format!(
            "error: `{path}` is a {sort}, not a play; use `pathema {use_it} {path}`\n"
        )));
    } else if entry.exists() {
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
