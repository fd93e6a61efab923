//! Loads a play.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use pathema_grammar::play::town::Builder;
use pathema_grammar::{Files, Reading, Sources};
use pathema_protocol::Fault as Error;

use crate::eval::CompiledPlay;
use crate::files::{Assets, ENTRY, InMemory, find};

/// What makes a town's houses.
#[cfg(feature = "town")]
const BUILDER: Option<Builder> = Some(pathema_town::BUILDER);
#[cfg(not(feature = "town"))]
const BUILDER: Option<Builder> = None;

/// A play that has been read, checked and compiled. It is cheap to clone, and any number of minds
/// can share it.
#[derive(Clone)]
pub struct Play {
    pub(crate) compiled: Arc<CompiledPlay>,
    /// The same for its tests, which may ask what nothing else does.
    tested: Arc<OnceLock<Arc<CompiledPlay>>>,
    warnings: Arc<str>,
}

/// Reads and checks a play.
pub fn read(entry: &Path, files: &dyn Files) -> Reading {
    pathema_grammar::read(entry, files, BUILDER)
}

impl Play {
    /// Loads a `.play` file, a folder that holds a `main.play`, or one that is built in:
    /// `dolphins`, `glade`, `casino`, `park`, `street` or `inn`.
    ///
    /// The error lists all that is wrong with the play, as `pathema check` does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (entry, origin) = find(path.as_ref())?;
        Self::compile(read(&entry, &origin), false)
    }

    /// Loads a play that is all in one text, and so includes no files.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Self::from_files(&[(ENTRY, text)])
    }

    /// Loads a play from the texts of its files, each after its path. It starts from `main.play`, and its
    /// translations are such as `locales/pt.po`.
    pub fn from_files(files: &[(&str, &str)]) -> Result<Self, Error> {
        Self::compile(read(Path::new(ENTRY), &InMemory(files)), false)
    }

    /// Loads a play from a game's own assets. `open` gives the bytes of `entry`, and of each file that it
    /// `use`s, by a path with `/` and no `..`. Such a play has no translations.
    pub fn from_assets(entry: &str, open: impl Fn(&str) -> Option<Vec<u8>>) -> Result<Self, Error> {
        Self::compile(read(Path::new(entry), &Assets(open)), false)
    }

    /// The checker's warnings, ready to print. Empty if there are none.
    pub fn warnings(&self) -> &str {
        &self.warnings
    }
}

#[doc(hidden)]
impl Play {
    /// With `colour`, its errors and warnings are for a terminal.
    pub fn compile(reading: Reading, colour: bool) -> Result<Self, Error> {
        let Reading { play, sources, diagnostics } = reading;
        let report = diagnostics.render(&sources, colour);
        let Some(play) = play else { return Err(Error::new(report)) };
        let compiled = CompiledPlay::new(play.into(), sources.into(), false).into();
        Ok(Self { compiled, tested: Arc::default(), warnings: report.into() })
    }

    /// It as its tests run it.
    pub(crate) fn tested(&self) -> Self {
        let CompiledPlay { play, sources, .. } = &*self.compiled;
        let compile = || CompiledPlay::new(play.clone(), sources.clone(), true).into();
        Self { compiled: self.tested.get_or_init(compile).clone(), ..self.clone() }
    }

    /// Whether another is a clone of it.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.compiled, &other.compiled)
    }

    /// It as the checker gave it.
    pub fn checked(&self) -> &pathema_grammar::play::Play {
        &self.compiled.play
    }

    /// Its text.
    pub fn sources(&self) -> &Sources {
        &self.compiled.sources
    }
}
