//! One file's text, and places in it as an editor counts them.

use std::ops::Range;

use pathema_grammar::{Text, is_letter};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What a column counts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    /// By its name in the protocol.
    pub fn named(name: &str) -> Option<Self> {
        let all = [("utf-8", Self::Utf8), ("utf-16", Self::Utf16), ("utf-32", Self::Utf32)];
        all.into_iter().find(|(known, _)| *known == name).map(|(_, encoding)| encoding)
    }

    fn units(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// A line and a column, both from 0.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Position {
    line: usize,
    character: usize,
}

/// From one position up to another.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Extent {
    start: Position,
    end: Position,
}

/// A file, open in the editor or on disk.
pub(crate) struct Document {
    pub text: Text,
    encoding: Encoding,
    /// Where each line starts in the written text. An editor knows fewer breaks than a play does.
    lines: Vec<usize>,
}

impl Document {
    pub fn new(text: Text, encoding: Encoding) -> Self {
        let written = text.written();
        let breaks = written.match_indices(['\r', '\n']);
        let breaks = breaks.filter(|&(at, _)| !written[at..].starts_with("\r\n"));
        let lines = [0].into_iter().chain(breaks.map(|(at, _)| at + 1)).collect();
        Self { text, encoding, lines }
    }

    /// The offset in the decoded text.
    pub fn offset(&self, position: Position) -> usize {
        self.text.to_decoded(self.written_offset(position))
    }

    /// Where some bytes of the decoded text are.
    pub fn extent(&self, range: Range<usize>) -> Extent {
        let position = |offset| self.position(self.text.to_written(offset));
        Extent { start: position(range.start), end: position(range.end) }
    }

    /// The edit that makes it another text, unless it is that already. The lines that the two share
    /// at each end are left alone, and so are the editor's marks in them.
    pub fn edit_to(&self, new: &str) -> Option<Value> {
        let old = self.text.written();
        let shared = |(one, other): (&str, &str)| (one == other).then_some(one.len());
        let pairs = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
        let head: usize = pairs.map_while(shared).sum();
        let pairs =
            old[head..].split_inclusive('\n').rev().zip(new[head..].split_inclusive('\n').rev());
        let tail: usize = pairs.map_while(shared).sum();
        let range = Extent { start: self.position(head), end: self.position(old.len() - tail) };
        (old != new).then(|| json!({"range": range, "newText": new[head..new.len() - tail]}))
    }

    /// The name or variable that a decoded offset is in or beside. It may be empty.
    pub fn word_at(&self, offset: usize) -> Range<usize> {
        let text = self.text.decoded();
        let before = text[..offset].trim_end_matches(is_letter);
        let after = text[offset..].trim_start_matches(is_letter);
        before.strip_suffix('?').unwrap_or(before).len()..text.len() - after.len()
    }

    /// With a part of it, or else all of it, replaced.
    pub fn edited(&self, extent: Option<Extent>, new: &str) -> Self {
        let Some(extent) = extent else { return Self::new(Text::new(new.into()), self.encoding) };
        let start = self.written_offset(extent.start);
        let end = self.written_offset(extent.end);
        let written = self.text.written();
        let text = [&written[..start], new, &written[end.max(start)..]].concat();
        Self::new(Text::new(text), self.encoding)
    }

    /// A position past the end of a line is at its end, and one inside a character is before it.
    fn written_offset(&self, position: Position) -> usize {
        let written = self.text.written();
        let Some(&start) = self.lines.get(position.line) else { return written.len() };
        let mut units = 0;
        let end = written[start..].char_indices().find(|&(_, c)| {
            units += self.encoding.units(c);
            units > position.character || c == '\r' || c == '\n'
        });
        end.map_or(written.len(), |(at, _)| start + at)
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.lines.partition_point(|&start| start <= offset) - 1;
        let before = self.text.written()[self.lines[line]..offset].chars();
        Position { line, character: before.map(|c| self.encoding.units(c)).sum() }
    }
}
