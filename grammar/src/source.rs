//! The text of a play's files, and places in it.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Where a play's files come from. The grammar itself does no I/O.
pub trait Files {
    /// A name for the file that is the same however its path is spelt.
    fn identify(&self, path: &Path) -> io::Result<PathBuf>;

    /// The file's bytes, or the first `most` of them.
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>>;

    /// The files in a folder, in any order. Without it, a play has no translations.
    fn list(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The milliseconds of a recording. Without it, a line lasts as long as it takes to read.
    fn sound_length(&self, _path: &Path) -> io::Result<u64> {
        Ok(0)
    }

    /// What a model holds. Without it, a model is taken to be a cube, and its names are not checked.
    fn model(&self, _path: &Path) -> io::Result<Option<pathema_catalog::rig::ModelInfo>> {
        Ok(None)
    }
}

/// A stretch of a play's text. Offsets run on from one file to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// From one offset to another.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of another.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

/// The files of a play, one after another.
#[derive(Debug, Default)]
pub struct Sources {
    text: String,
    /// Each file's path and first offset.
    files: Vec<(PathBuf, usize)>,
    /// The first offset of each line.
    lines: Vec<u32>,
}

/// A place as people name it.
pub(crate) struct Place<'a> {
    pub path: &'a Path,
    /// From 1.
    pub line: usize,
    /// The whole line, without its break.
    pub text: &'a str,
    /// Bytes from the start of the line.
    pub offset: usize,
}

impl Place<'_> {
    /// In characters, from 1.
    pub fn column(&self) -> usize {
        self.text[..self.offset].chars().count() + 1
    }
}

impl Sources {
    /// Adds a file, and gives the span of all of it.
    pub fn add(&mut self, path: PathBuf, text: &str) -> Span {
        let start = self.text.len();
        self.files.push((path, start));
        self.lines.push(start as u32);
        self.lines.extend(text.match_indices('\n').map(|(at, _)| (start + at + 1) as u32));
        self.text.push_str(text);
        self.text.push('\n');
        Span::new(start, start + text.len())
    }

    /// The text of a span.
    pub fn text(&self, span: Span) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }

    /// The text of every file.
    pub fn all(&self) -> &str {
        &self.text
    }

    /// Each file's path as it was named, in the order in which they were read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    /// Which of [`paths`](Self::paths) a span is in, and its bytes in that file's decoded text.
    pub fn in_file(&self, span: Span) -> (usize, Range<usize>) {
        let file = self.files.partition_point(|file| file.1 <= span.start as usize) - 1;
        let start = self.files[file].1;
        (file, span.start as usize - start..span.end as usize - start)
    }

    /// The empty span at an offset in a file's decoded text.
    pub fn point(&self, file: usize, offset: usize) -> Span {
        let at = self.files[file].1 + offset;
        Span::new(at, at)
    }

    /// The whole of the line on which a span starts.
    pub fn line(&self, span: Span) -> &str {
        self.place(span).text
    }

    /// The path and the text of each file.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &str)> {
        let ends = self.files.iter().skip(1).map(|it| it.1).chain([self.text.len()]);
        self.files
            .iter()
            .zip(ends)
            .map(|((path, start), end)| (&**path, &self.text[*start..end - 1]))
    }

    /// The file, and the line and the column from 1, at which a span starts.
    pub fn position(&self, span: Span) -> (&Path, usize, usize) {
        let place = self.place(span);
        (place.path, place.line, place.column())
    }

    /// `file:line:column`.
    pub fn locate(&self, span: Span) -> String {
        let (path, line, column) = self.position(span);
        format!("{}:{line}:{column}", path.display())
    }

    pub(crate) fn place(&self, span: Span) -> Place<'_> {
        let at = span.start as usize;
        let (path, file_start) = &self.files[self.files.partition_point(|file| file.1 <= at) - 1];
        let line_of = |at: usize| self.lines.partition_point(|&start| start as usize <= at) - 1;
        let line = line_of(at);
        let start = self.lines[line] as usize;
        let end = self.lines.get(line + 1).map_or(self.text.len(), |&next| next as usize) - 1;
        let text = &self.text[start..end];
        Place { path, line: line - line_of(*file_start) + 1, text, offset: at - start }
    }
}
