//! A play as the editor sees it: what its words mean, and where they are on the screen.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use pathema_grammar::index::Mention;
use pathema_grammar::{Diagnostic, Span, Survey};
use serde::Serialize;
use serde_json::{Value, json};

use crate::document::{Document, Extent, Position};
use crate::uri;

/// One reading of a play.
pub(crate) struct Analysis {
    pub entry: PathBuf,
    pub survey: Survey,
    /// Its files, numbered as the survey's sources are.
    pub files: Vec<SourceFile>,
}

/// One of its files.
pub(crate) struct SourceFile {
    pub uri: String,
    pub identity: PathBuf,
    pub document: Rc<Document>,
}

/// A stretch of a file.
#[derive(Serialize)]
pub(crate) struct Location<'a> {
    pub uri: &'a str,
    pub range: Extent,
}

/// A place in a play that the editor asks about.
pub(crate) struct Cursor {
    pub analysis: Rc<Analysis>,
    pub file: usize,
    /// In the file's decoded text.
    pub offset: usize,
}

impl Analysis {
    pub fn number_of(&self, identity: &Path) -> Option<usize> {
        self.files.iter().position(|source| source.identity == identity)
    }

    pub fn locate(&self, span: Span) -> Location<'_> {
        let (file, range) = self.survey.sources.in_file(span);
        let source = &self.files[file];
        Location { uri: &source.uri, range: source.document.extent(range) }
    }

    pub fn text(&self, mention: &Mention) -> &str {
        self.survey.sources.text(mention.span)
    }

    /// The words that declare what a word names.
    pub fn declarations(&self, mention: &Mention) -> impl Iterator<Item = &Mention> {
        let all = mention.symbol.into_iter().flat_map(|symbol| self.survey.of_symbol(symbol));
        all.filter(|other| other.declares)
    }

    /// Adds its errors and warnings to those of each file. One that has no place is shown on `home`.
    pub fn report(&self, home: &str, reports: &mut BTreeMap<String, Vec<Value>>) {
        let mut all = Vec::from_iter(self.survey.diagnostics.iter());
        all.sort_by_key(|diagnostic| diagnostic.place());
        for diagnostic in all {
            let nowhere = Location { uri: home, range: Extent::default() };
            let place = diagnostic.place().map_or(nowhere, |span| self.locate(span));
            let report = self.shown(diagnostic, &place);
            let shown = reports.entry(place.uri.into()).or_default();
            // Two plays may share a file.
            if !shown.contains(&report) {
                shown.push(report);
            }
        }
    }

    fn shown(&self, diagnostic: &Diagnostic, place: &Location<'_>) -> Value {
        let related = diagnostic.other_place();
        let related =
            related.map(|(span, why)| json!({"location": self.locate(span), "message": why}));
        json!({
            "range": place.range,
            "severity": if diagnostic.is_error() { 1 } else { 2 },
            "source": "pathema",
            "message": diagnostic.message(),
            "relatedInformation": Vec::from_iter(related),
        })
    }
}

impl Cursor {
    pub fn new(analysis: Rc<Analysis>, file: usize, position: Position) -> Self {
        let offset = analysis.files[file].document.offset(position);
        Self { analysis, file, offset }
    }

    pub fn source(&self) -> &SourceFile {
        &self.analysis.files[self.file]
    }

    /// The word here, if the checker knows what it means.
    pub fn mention(&self) -> Option<&Mention> {
        let survey = &self.analysis.survey;
        survey.at(survey.sources.point(self.file, self.offset))
    }

    /// The word here; or, if an error hides its meaning, the declarations that are spelt like it.
    pub fn meanings(&self) -> Vec<&Mention> {
        if let Some(mention) = self.mention() {
            return vec![mention];
        }
        let (document, survey) = (&self.source().document, &self.analysis.survey);
        let word = &document.text.decoded()[document.word_at(self.offset)];
        if word.starts_with('?') || !survey.may_miss(word) {
            return Vec::new();
        }
        let alike = |other: &&Mention| other.declares && self.analysis.text(other) == word;
        let mut meanings = Vec::from_iter(survey.mentions.iter().filter(alike));
        meanings.sort_by_key(|meaning| meaning.symbol);
        meanings.dedup_by_key(|meaning| meaning.symbol);
        meanings
    }

    /// The word here, if nothing comes before it on its line.
    pub fn leading_word(&self) -> Option<&str> {
        let document = &self.source().document;
        let (text, word) = (document.text.decoded(), document.word_at(self.offset));
        text[..word.start].rsplit('\n').next()?.trim().is_empty().then(|| &text[word])
    }

    /// The file that this line names, if it is a `use`.
    fn used_file(&self) -> Option<&SourceFile> {
        let text = self.source().document.text.decoded();
        let line = text[text[..self.offset].rfind('\n').map_or(0, |at| at + 1)..].lines().next()?;
        let mut parts = line.split(['"', '“', '”', '„']);
        parts.next().filter(|keyword| keyword.trim().eq_ignore_ascii_case("use"))?;
        let folder = self.analysis.survey.sources.paths().nth(self.file)?.parent()?;
        let file = uri::identity(&folder.join(parts.next()?.replace('\\', "/")));
        self.analysis.files.get(self.analysis.number_of(&file)?)
    }

    /// The declarations of the word here, or else the file that is named here.
    pub fn definitions(&self) -> Vec<Location<'_>> {
        if let Some(source) = self.used_file().filter(|_| self.meanings().is_empty()) {
            return vec![Location { uri: &source.uri, range: Extent::default() }];
        }
        let all = self.meanings().into_iter().flat_map(|meant| self.analysis.declarations(meant));
        all.map(|declaration| self.analysis.locate(declaration.span)).collect()
    }

    /// Every word that names what the word here does.
    pub fn references(&self, with_declarations: bool) -> Vec<Location<'_>> {
        let symbols = self.meanings().into_iter().filter_map(|meant| meant.symbol);
        let all = symbols.flat_map(|symbol| self.analysis.survey.of_symbol(symbol));
        let wanted = all.filter(|mention| with_declarations || !mention.declares);
        wanted.map(|mention| self.analysis.locate(mention.span)).collect()
    }
}
