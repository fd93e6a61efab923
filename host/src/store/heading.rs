//! The first line of a stored file, and why such a file cannot be read.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::{fmt, io};

use pathema_protocol::{Fault, excerpt};
use serde::{Deserialize, Serialize};

use crate::failure::Failure;

/// The most bytes in a heading.
const LONGEST: u64 = 1024;

const FORMATS: [Format; 3] = [super::state::FORMAT, super::recording::FORMAT, super::game::FORMAT];

/// What a file is. No release may change these fields.
#[derive(Serialize, Deserialize)]
pub(super) struct Heading {
    /// `state`, `recording` or `game`.
    pub pathema: String,
    /// That of its format.
    pub version: u32,
    /// The release that wrote it.
    pub written_by: String,
}

/// One of the stored formats.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub name: &'static str,
    /// The version that is written.
    pub version: u32,
}

/// Why a stored file cannot be read.
#[derive(Debug)]
pub struct Unreadable {
    path: PathBuf,
    flaw: Flaw,
}

#[derive(Debug)]
pub(super) enum Flaw {
    /// The system will not give it.
    Closed(io::Error),
    /// It is another sort of file.
    Other {
        is: Option<String>,
        wanted: &'static str,
    },
    /// It was written by a later release.
    Newer {
        release: String,
    },
    Damaged(String),
}

impl Format {
    pub fn heading(self) -> Heading {
        let written_by = env!("CARGO_PKG_VERSION").into();
        Heading { pathema: self.name.into(), version: self.version, written_by }
    }

    /// Reads a heading, which must be that of a file of this format that this release knows.
    pub fn expect(self, reader: &mut impl BufRead) -> Result<Heading, Flaw> {
        let line = first_line(reader)?;
        match serde_json::from_slice::<Heading>(&line) {
            Ok(heading) if heading.pathema != self.name => {
                Err(Flaw::Other { is: Some(heading.pathema), wanted: self.name })
            }
            Ok(heading) if heading.version > self.version => {
                Err(Flaw::Newer { release: heading.written_by })
            }
            Ok(heading) => Ok(heading),
            Err(_) if line.is_empty() => Err(Flaw::Damaged("it is empty".into())),
            Err(_) => Err(Flaw::Other { is: None, wanted: self.name }),
        }
    }
}

fn first_line(reader: &mut impl BufRead) -> Result<Vec<u8>, Flaw> {
    let mut line = Vec::new();
    reader.take(LONGEST).read_until(b'\n', &mut line).map_err(Flaw::Closed)?;
    Ok(line)
}

/// The heading of a file, if it has one.
fn heading_of(path: &Path) -> Option<Heading> {
    // A pipe would lose what was read.
    let line = path.is_file().then(|| open(path, |mut reader| first_line(&mut reader)))?.ok()?;
    serde_json::from_slice(&line).ok()
}

/// The name of a file's format, if it says that it is one of ours, of whatever version.
pub(crate) fn sort_of(path: &Path) -> Option<&'static str> {
    let heading = heading_of(path)?;
    FORMATS.into_iter().map(|format| format.name).find(|&name| name == heading.pathema)
}

/// The release that wrote a file, if it is a later one, or this one does not know its format. Even a
/// format that is known may have gained fields, which this release would drop.
pub(crate) fn later_release(path: &Path) -> Option<String> {
    let Heading { pathema, version, written_by } = heading_of(path)?;
    let is_known = FORMATS.iter().any(|known| known.name == pathema && known.version >= version);
    let numbers =
        |release: &str| Vec::from_iter(release.split('.').map_while(|it| it.parse::<u64>().ok()));
    let is_later = numbers(&written_by) > numbers(env!("CARGO_PKG_VERSION"));
    (is_later || !is_known).then(|| excerpt(&written_by))
}

/// Opens a file, and reads as much of it as is wanted.
pub(super) fn open<T>(
    path: &Path,
    read: impl FnOnce(BufReader<File>) -> Result<T, Flaw>,
) -> Result<T, Unreadable> {
    let read = File::open(path).map_err(Flaw::Closed).and_then(|file| read(BufReader::new(file)));
    read.map_err(|flaw| flaw.of(path))
}

impl Flaw {
    pub fn of(self, path: &Path) -> Unreadable {
        Unreadable { path: path.into(), flaw: self }
    }
}

impl Unreadable {
    /// Whether there is no such file.
    pub fn is_missing(&self) -> bool {
        matches!(&self.flaw, Flaw::Closed(why) if why.kind() == io::ErrorKind::NotFound)
    }

    /// Whether what it holds is not what was written.
    pub fn is_damaged(&self) -> bool {
        matches!(self.flaw, Flaw::Damaged(_) | Flaw::Other { .. })
    }

    /// Whether a later release wrote it.
    pub fn is_newer(&self) -> bool {
        matches!(self.flaw, Flaw::Newer { .. })
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.display();
        match &self.flaw {
            Flaw::Closed(why) => write!(formatter, "cannot read `{path}`: {why}"),
            Flaw::Other { is: Some(is), wanted } => {
                write!(formatter, "`{path}` is a {}, not a {wanted}", excerpt(is))
            }
            Flaw::Other { is: None, wanted } => {
                write!(formatter, "`{path}` is damaged, or is not a {wanted} that Pathema wrote")
            }
            Flaw::Newer { release } => write!(
                formatter,
                "`{path}` is in a newer format than this Pathema reads; use Pathema {} or later",
                excerpt(release)
            ),
            Flaw::Damaged(how) => write!(formatter, "`{path}` is damaged: {how}"),
        }
    }
}

impl From<Unreadable> for Fault {
    fn from(unreadable: Unreadable) -> Self {
        Self::new(unreadable.to_string())
    }
}

impl From<Unreadable> for Failure {
    fn from(why: Unreadable) -> Self {
        Self::usage(why)
    }
}
