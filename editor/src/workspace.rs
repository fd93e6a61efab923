//! The files that are open in the editor, which hide those on disk, and the play that each is in.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use pathema_grammar::{Files, Survey, Text, limits, normalised};

use crate::analysis::{Analysis, SourceFile};
use crate::document::{Document, Encoding};
use crate::uri;

/// The file in a play's folder that it starts from.
const ENTRY: &str = "main.play";
/// How many folders above a file are searched for the play that uses it.
const FOLDERS_UP: usize = 4;
/// How many files in one folder are searched, where no `main.play` uses it.
const NEIGHBOURS: usize = 256;

/// Texts that stand in for files, by identity.
pub(crate) type Drafts = BTreeMap<PathBuf, Rc<Document>>;

/// A file that is open.
pub(crate) struct Buffer {
    /// As the editor spells it.
    pub uri: String,
    pub version: Option<i64>,
    pub document: Rc<Document>,
}

/// All that is open.
#[derive(Default)]
pub(crate) struct Workspace {
    pub encoding: Encoding,
    /// By identity.
    buffers: BTreeMap<PathBuf, Buffer>,
    /// The plays that have been read since anything changed, by the identity of the entry file.
    analyses: BTreeMap<PathBuf, Rc<Analysis>>,
}

impl Workspace {
    pub fn buffer(&self, uri: &str) -> Option<&Buffer> {
        self.buffers.get(&uri::identity(&uri::to_path(uri)))
    }

    pub fn uris(&self) -> Vec<String> {
        self.buffers.values().map(|buffer| buffer.uri.clone()).collect()
    }

    /// Opens a file, or gives it a new text.
    pub fn put(&mut self, buffer: Buffer) {
        self.close(&buffer.uri);
        self.buffers.insert(uri::identity(&uri::to_path(&buffer.uri)), buffer);
    }

    pub fn close(&mut self, uri: &str) {
        self.buffers.retain(|_, buffer| buffer.uri != uri);
        self.forget();
    }

    /// Drops what has been read, since something may have changed.
    pub fn forget(&mut self) {
        self.analyses.clear();
    }

    /// The play that a file is a part of, and its number there.
    ///
    /// That is the nearest `main.play` that uses it; or else the play of a file nearby, or an open
    /// one, that does; or else the file is a play by itself.
    pub fn analysis_of(&mut self, uri: &str) -> (Rc<Analysis>, Option<usize>) {
        let path = uri::to_path(uri);
        let file = uri::identity(&path);
        let mut analysis = self.analysis(&path);
        while let Some(outer) = self.user_of(&analysis) {
            analysis = outer;
        }
        let number = analysis.number_of(&file);
        (analysis, number)
    }

    /// A larger play that uses the whole of this one.
    fn user_of(&mut self, inner: &Analysis) -> Option<Rc<Analysis>> {
        let (entry, file) = (&inner.entry, uri::identity(&inner.entry));
        let name = normalised(&entry.file_name()?.to_string_lossy());
        if name == ENTRY || entry.is_relative() {
            return None;
        }
        let folders = || entry.ancestors().skip(1).take(FOLDERS_UP + 1);
        let mains = folders().map(|folder| folder.join(ENTRY));
        let outer = |path: PathBuf, workspace: &mut Self| {
            let analysis = workspace.analysis(&path);
            // Of files that use one another, the one that is open leads, unless one is the main.
            let is_larger = analysis.files.len() > inner.files.len() || path.ends_with(ENTRY);
            (is_larger && analysis.number_of(&file).is_some()).then_some(analysis)
        };
        mains.into_iter().find_map(|main| outer(main, self)).or_else(|| {
            let open = Vec::from_iter(self.uris().iter().map(|uri| uri::to_path(uri)));
            let mut others = folders().take(2).flat_map(plays_in).chain(open);
            others.find_map(|other| {
                let document = self.document(&other, limits::BYTES).ok()?;
                document.text.decoded().contains(&name).then(|| outer(other, self))?
            })
        })
    }

    fn analysis(&mut self, entry: &Path) -> Rc<Analysis> {
        let identity = uri::identity(entry);
        let analysis = self.analyses.get(&identity).cloned();
        let analysis = analysis.unwrap_or_else(|| Rc::new(self.read(entry, &Drafts::new())));
        self.analyses.insert(identity, Rc::clone(&analysis));
        analysis
    }

    /// Reads a play as it would be with some of its files changed.
    pub fn read(&self, entry: &Path, drafts: &Drafts) -> Analysis {
        let reader = Reader { workspace: self, drafts, documents: RefCell::default() };
        let survey = Survey::of(entry, &reader, pathema_town::BUILDER);
        let documents = reader.documents.into_inner();
        let source = |path: &Path| {
            let identity = uri::identity(path);
            let open = self.buffers.get(&identity).map(|buffer| buffer.uri.clone());
            let uri = open.unwrap_or_else(|| uri::of_path(path));
            Some(SourceFile { uri, identity, document: Rc::clone(documents.get(path)?) })
        };
        let files = survey.sources.paths().filter_map(source).collect();
        Analysis { entry: entry.to_owned(), survey, files }
    }

    fn document(&self, path: &Path, most: usize) -> io::Result<Rc<Document>> {
        if let Some(buffer) = self.buffers.get(&uri::identity(path)) {
            return Ok(Rc::clone(&buffer.document));
        } else if !fs::metadata(path)?.is_file() {
            // To read a pipe, or the editor's own messages, would hang the server.
            return Err(io::Error::other("it is not a file"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
        Ok(Rc::new(Document::new(Text::from_bytes(&bytes)?, self.encoding)))
    }
}

fn plays_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut plays = Vec::from_iter(paths.filter(|path| path.extension() == Some("play".as_ref())));
    plays.sort();
    plays.truncate(NEIGHBOURS);
    plays
}

/// Gives the grammar its files, and keeps each, so that places are counted in just what was read.
struct Reader<'a> {
    workspace: &'a Workspace,
    drafts: &'a Drafts,
    documents: RefCell<BTreeMap<PathBuf, Rc<Document>>>,
}

impl Files for Reader<'_> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let identity = uri::identity(path);
        if self.workspace.buffers.contains_key(&identity) {
            Ok(identity)
        } else {
            path.canonicalize()
        }
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let draft = self.drafts.get(&uri::identity(path)).cloned();
        let document = draft.map_or_else(|| self.workspace.document(path, most), Ok)?;
        let bytes = document.text.written().bytes().take(most).collect();
        self.documents.borrow_mut().insert(path.to_owned(), document);
        Ok(bytes)
    }
}
