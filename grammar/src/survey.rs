//! Reads a play for an editor, with or without errors, and gathers what its words mean.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::check::mention::Notes;
use crate::diagnostic::Diagnostics;
use crate::index::{Mention, Offers};
use crate::source::{Files, Sources, Span};
use crate::syntax::Rule;
use crate::syntax::expected::is_keyword;
use crate::{STACK_BYTES, check, syntax};

/// A play, with or without errors, and what its words mean.
#[derive(Debug, Default)]
pub struct Survey {
    /// Its text.
    pub sources: Sources,
    /// Its errors and warnings.
    pub diagnostics: Diagnostics,
    /// Each word whose meaning is known, in the order of the text.
    pub mentions: Vec<Mention>,
    /// What could stand in place of [`CURSOR`], if the checker came to it and wanted a known name.
    pub offers: Option<Offers>,
    /// The declarations whose spelling matters, so that they cannot be renamed, and why.
    pub pins: Vec<(Span, &'static str)>,
    /// Each statement as far as its brace, in the order of the text.
    heads: Vec<Span>,
    /// The names whose meaning is not known.
    unresolved: Vec<Span>,
    /// The words of statements that could not be read.
    unread: rustc_hash::FxHashSet<String>,
}

impl Survey {
    /// Reads and checks the play whose entry file is at `path`.
    pub fn of(path: &Path, files: &dyn Files, builder: crate::play::town::Builder) -> Self {
        stacker::grow(STACK_BYTES, || {
            let (mut survey, mut notes) = (Self::default(), Notes::default());
            let Self { sources, diagnostics, heads, .. } = &mut survey;
            let syntax = syntax::read(path, files, sources, diagnostics);
            check::check(&syntax, sources, files, Some(builder), diagnostics, Some(&mut notes));
            let mut unresolved = Vec::new();
            for declaration in &syntax.declarations {
                heads.push(declaration.span);
                declaration.walk(&mut |node| match node.rule {
                    Rule::open => heads.extend(node.children.iter().map(|inner| inner.span)),
                    Rule::word | Rule::variable => unresolved.push(node.span),
                    _ if is_keyword(node) => notes.built_in.push((node.span, "keyword".into())),
                    _ => {}
                });
            }
            heads.sort_unstable();
            survey.mentions = mentions(&notes);
            unresolved.retain(|&span| survey.at(span).is_none());
            Self {
                offers: notes.offers,
                pins: notes.pins,
                unresolved,
                unread: syntax.unread,
                ..survey
            }
        })
    }

    /// The word that a place is in, or at the end of.
    pub fn at(&self, place: Span) -> Option<&Mention> {
        let next = self.mentions.partition_point(|mention| mention.span.start <= place.start);
        self.mentions[..next].last().filter(|mention| place.end <= mention.span.end)
    }

    /// All that name one thing.
    pub fn of_symbol(&self, symbol: usize) -> impl Iterator<Item = &Mention> {
        self.mentions.iter().filter(move |mention| mention.symbol == Some(symbol))
    }

    /// The statement that a word is in, as far as its brace.
    pub fn statement(&self, word: Span) -> Span {
        let next = self.heads.partition_point(|head| head.start <= word.start);
        self.heads[..next].last().copied().filter(|head| word.end <= head.end).unwrap_or(word)
    }

    /// Whether an error hides the meaning of some word that is spelt like this one.
    pub fn may_miss(&self, name: &str) -> bool {
        let folded = crate::suggest::fold(name);
        let is_alike = |&span: &Span| crate::suggest::fold(self.sources.text(span)) == folded;
        self.diagnostics.errors() > 0
            && (self.unread.contains(name.trim_start_matches('?'))
                || self.unresolved.iter().any(is_alike))
    }
}

/// Words that a chain of links joins name one thing.
fn mentions(notes: &Notes) -> Vec<Mention> {
    let mut neighbours = FxHashMap::<Span, Vec<Span>>::default();
    for &(one, other) in &notes.links {
        neighbours.entry(one).or_default().push(other);
        neighbours.entry(other).or_default().push(one);
    }
    let mut spans = Vec::from_iter(neighbours.keys().chain(notes.declared.keys()).copied());
    spans.sort_unstable();
    let (mut found, mut symbols) = (FxHashMap::<Span, Mention>::default(), 0..);
    for span in spans {
        if found.contains_key(&span) {
            continue;
        }
        let symbol = symbols.next();
        let mut group = Vec::new();
        let mut waiting = vec![span];
        while let Some(span) = waiting.pop() {
            waiting.extend(neighbours.remove(&span).unwrap_or_default());
            group.push(span);
        }
        group.sort_unstable();
        let usual = group.iter().find_map(|span| notes.declared.get(span));
        for span in group {
            let own = notes.declared.get(&span);
            let what = own.or(usual).map_or("name", String::as_str).into();
            found.insert(span, Mention { span, what, symbol, declares: own.is_some() });
        }
    }
    for (span, what) in &notes.built_in {
        let mention = Mention { span: *span, what: what.clone(), symbol: None, declares: false };
        found.entry(*span).or_insert(mention);
    }
    let mut mentions = Vec::from_iter(found.into_values());
    mentions.sort_unstable_by_key(|mention| mention.span);
    mentions
}
