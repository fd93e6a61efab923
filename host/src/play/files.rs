//! A play's files as they were at one moment, and the way to tell that they have changed.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use pathema_catalog::rig::ModelInfo;
use pathema_grammar::{Files, Reading, Sources, Text};
use pathema_mind::hosting::Origin;
use pathema_protocol::Time;
use serde::{Deserialize, Serialize};

/// All that reading a play took from its files.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct PlayFiles {
    /// The file that it starts from.
    pub entry: PathBuf,
    /// The whole path of that, if the play is in files, and not built in or from a pipe.
    pub home: Option<PathBuf>,
    /// The bytes of each file, by its path as the play names it.
    pub contents: BTreeMap<PathBuf, Vec<u8>>,
    /// The one name of each file that was found, sounds and models included.
    identities: BTreeMap<PathBuf, PathBuf>,
    /// The milliseconds of each recorded voice.
    lengths: BTreeMap<PathBuf, Time>,
    /// What each model holds.
    models: BTreeMap<PathBuf, ModelInfo>,
    /// Whether sounds and models are taken to be there, as a game's are.
    trusts: bool,
}

/// A play's files as a state or a recording holds them: in UTF-8, whatever they were in.
#[derive(Serialize, Deserialize)]
struct Stored {
    entry: String,
    home: Option<String>,
    files: BTreeMap<String, String>,
    identities: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    lengths: BTreeMap<String, Time>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    models: BTreeMap<String, ModelInfo>,
}

/// Each file that a reading looked for, as it found it. One that was missing has no stamp.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Stamps(BTreeMap<PathBuf, Option<Stamp>>);

/// What changes when a file is saved.
#[derive(Clone, PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Tells a file that was renamed into place, even one that kept its time.
    number: u64,
}

/// Reads files, and keeps a copy.
struct CopyingReader {
    origin: Origin,
    kept: RefCell<(PlayFiles, Stamps)>,
}

impl PlayFiles {
    /// The text of a play that a game has loaded.
    pub fn of(sources: &Sources) -> Self {
        Self {
            entry: sources.paths().next().map(Path::to_owned).unwrap_or_default(),
            contents: sources.files().map(|(path, text)| (path.into(), text.into())).collect(),
            trusts: true,
            ..Self::default()
        }
    }

    /// Reads a play.
    pub fn take(entry: &Path, origin: Origin) -> (Reading, Self, Stamps) {
        let reader = CopyingReader { origin, kept: RefCell::default() };
        let reading = pathema_mind::hosting::read(entry, &reader);
        let (mut files, stamps) = reader.kept.into_inner();
        files.entry = entry.into();
        if origin == Origin::Disk && files.contents.keys().all(|file| file.is_file()) {
            files.home = std::path::absolute(entry).ok();
        }
        (reading, files, stamps)
    }

    /// One of its files, which has been read as text once already.
    pub fn text(&self, file: &Path) -> Text {
        Text::from_bytes(&self.contents[file]).unwrap_or_default()
    }

    /// Whether another has the same text, wherever its files are.
    pub fn reads_like(&self, other: &Self) -> bool {
        let texts = |files: &Self| BTreeSet::from_iter(files.contents.values().map(|it| text(it)));
        texts(self) == texts(other)
    }
}

fn text(bytes: &[u8]) -> String {
    pathema_grammar::decode(bytes).unwrap_or_default()
}

impl From<PlayFiles> for Stored {
    fn from(files: PlayFiles) -> Self {
        let name = |path: &PathBuf| path.to_string_lossy().into_owned();
        Self {
            entry: name(&files.entry),
            lengths: files.lengths.iter().map(|(path, &length)| (name(path), length)).collect(),
            models: files.models.iter().map(|(path, info)| (name(path), info.clone())).collect(),
            home: files.home.as_ref().map(name),
            files: files.contents.iter().map(|(path, bytes)| (name(path), text(bytes))).collect(),
            identities: files
                .identities
                .iter()
                .map(|(path, one)| (name(path), name(one)))
                .collect(),
        }
    }
}

impl From<Stored> for PlayFiles {
    fn from(Stored { entry, home, files, identities, lengths, models }: Stored) -> Self {
        Self {
            models: models.into_iter().map(|(path, info)| (path.into(), info)).collect(),
            lengths: lengths.into_iter().map(|(path, length)| (path.into(), length)).collect(),
            trusts: false,
            entry: entry.into(),
            home: home.map(PathBuf::from),
            contents: files.into_iter().map(|(path, text)| (path.into(), text.into())).collect(),
            identities: identities
                .into_iter()
                .map(|(path, one)| (path.into(), one.into()))
                .collect(),
        }
    }
}

impl Files for PlayFiles {
    fn model(&self, path: &Path) -> io::Result<Option<ModelInfo>> {
        Ok(self.models.get(path).cloned())
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.identities
            .get(path)
            .cloned()
            .or(self.trusts.then(|| path.into()))
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let bytes = self.contents.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes[..most.min(bytes.len())].to_vec())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.contents.keys().filter(|path| path.parent() == Some(folder)).cloned().collect()
    }

    fn sound_length(&self, path: &Path) -> io::Result<Time> {
        self.lengths
            .get(path)
            .copied()
            .or(self.trusts.then_some(0))
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

impl Files for CopyingReader {
    fn model(&self, path: &Path) -> io::Result<Option<ModelInfo>> {
        let info = pathema_stage::model_info(path).map_err(io::Error::other)?;
        self.kept.borrow_mut().0.models.insert(path.to_owned(), info.clone());
        Ok(Some(info))
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let (files, stamps) = &mut *self.kept.borrow_mut();
        // It is stamped before it is read, so that a save in between is not missed.
        stamps.0.entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
        let identity = self.origin.identify(path)?;
        files.identities.insert(path.to_owned(), identity.clone());
        Ok(identity)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let bytes = self.origin.read(path, most)?;
        self.kept.borrow_mut().0.contents.insert(path.to_owned(), bytes.clone());
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.kept.borrow_mut().1.0.insert(folder.to_owned(), Stamp::of(folder));
        self.origin.list(folder)
    }

    fn sound_length(&self, path: &Path) -> io::Result<Time> {
        let length = pathema_stage::sound_length(path).map_err(io::Error::other)?;
        self.kept.borrow_mut().0.lengths.insert(path.to_owned(), length);
        Ok(length)
    }
}

impl Stamps {
    /// Those of the same files now.
    pub fn again(&self) -> Self {
        Self(self.0.keys().map(|path| (path.clone(), Stamp::of(path))).collect())
    }

    /// Whether a file has gone, or has been emptied, as it is for a moment while some editors save.
    pub fn has_hole_since(&self, earlier: &Self) -> bool {
        let is_full = |stamp: &Option<Stamp>| stamp.as_ref().is_some_and(|stamp| stamp.length > 0);
        self.0.values().zip(earlier.0.values()).any(|(now, then)| is_full(then) && !is_full(now))
    }
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let about = fs::metadata(path).ok().filter(|about| about.is_file() || about.is_dir())?;
        #[cfg(unix)]
        let number = std::os::unix::fs::MetadataExt::ino(&about);
        #[cfg(not(unix))]
        let number = 0;
        Some(Self { length: about.len(), modified: about.modified().ok(), number })
    }
}
