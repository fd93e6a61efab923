//! Errors and warnings, and how they are shown.

#[cfg(feature = "diagnostics")]
mod snippet;

use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::limits::DIAGNOSTICS;
use crate::source::{Sources, Span};

/// Characters of a message that are shown, since it may quote a name of any length.
const MESSAGE: usize = 400;
/// How often the same words are shown before the rest are only counted.
const REPEATS: usize = 10;

/// Something wrong with a play.
#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    error: bool,
    title: String,
    span: Option<Span>,
    /// Another place that bears on it, and why.
    related: Option<Box<(Span, String)>>,
    notes: Vec<String>,
    help: Option<String>,
    /// Lines that follow it, as they are laid out.
    story: Vec<String>,
}

impl Diagnostic {
    /// Something that stops the play, or a test.
    pub fn error(span: Span, title: impl Into<String>) -> Self {
        Self { span: Some(span), ..Self::nowhere(title) }
    }

    /// Something that the author cannot have meant.
    pub fn warning(span: Span, title: impl Into<String>) -> Self {
        Self { error: false, ..Self::error(span, title) }
    }

    /// An error that has no place in the text.
    pub fn nowhere(title: impl Into<String>) -> Self {
        Self { error: true, title: title.into(), ..Self::default() }
    }

    /// Adds something that was found.
    pub fn note(mut self, note: String) -> Self {
        self.notes.push(note);
        self
    }

    /// Adds lines that tell how it came about.
    pub fn story(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.story.extend(lines);
        self
    }

    /// Adds a likely mend.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related = Some(Box::new((span, label.into())));
        self
    }

    /// Where it is.
    pub fn place(&self) -> Option<Span> {
        self.span
    }

    /// Whether it is more than a warning.
    pub fn is_error(&self) -> bool {
        self.error
    }

    /// Its words without the source: the title, then each note and the help on a line of its own.
    pub fn message(&self) -> String {
        let lines = [&self.title].into_iter().chain(&self.notes).chain(&self.help);
        Vec::from_iter(lines.map(|line| clipped(line))).join("\n")
    }

    /// Another place that bears on it, and why.
    pub fn other_place(&self) -> Option<(Span, &str)> {
        self.related.as_deref().map(|(span, why)| (*span, why.as_str()))
    }

    /// In rustc's style, with the source underlined.
    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let rendered = self.snippet(sources, colour);
        self.story.iter().fold(rendered, |all, line| all + "\n     " + &clipped(line))
    }
}

fn clipped(message: &str) -> String {
    let visible = |c: char| if c.is_control() { '\u{FFFD}' } else { c };
    let mut shown: String = message.chars().take(MESSAGE).map(visible).collect();
    if message.chars().nth(MESSAGE).is_some() {
        shown.push('…');
    }
    shown
}

#[cfg(not(feature = "diagnostics"))]
impl Diagnostic {
    fn snippet(&self, sources: &Sources, _colour: bool) -> String {
        let place = self.span.map(|span| sources.locate(span) + ": ").unwrap_or_default();
        format!("{}: {place}{}", if self.error { "error" } else { "warning" }, self.message())
    }
}

/// All that one reading of a play found wrong.
#[derive(Debug, Default)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    /// A trait is checked against each persona that has it, and is to be reported once.
    seen: FxHashSet<(Option<Span>, bool)>,
    errors: usize,
    warnings: usize,
}

impl Diagnostics {
    /// Adds one, unless its place has one already.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if !self.seen.insert((diagnostic.span, diagnostic.error)) {
            return;
        }
        let count = if diagnostic.error { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= DIAGNOSTICS {
            self.kept.push(diagnostic);
        }
    }

    /// Each of them, as far as the limit, in the order in which they were found.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.kept.iter()
    }

    /// How many errors there are.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// How many warnings there are.
    pub fn warnings(&self) -> usize {
        self.warnings
    }

    /// Whether further errors would not be shown, so that no time need go on wording them.
    pub(crate) fn is_full(&self) -> bool {
        self.errors >= DIAGNOSTICS
    }

    /// All of them in the order of the text, less those that only repeat others.
    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let mut sorted: Vec<&Diagnostic> = self.kept.iter().collect();
        sorted.sort_by_key(|diagnostic| diagnostic.span);
        let (mut report, mut shown) = (String::new(), Vec::<&Diagnostic>::new());
        for diagnostic in sorted {
            if shown.iter().filter(|other| other.title == diagnostic.title).count() < REPEATS {
                report += &diagnostic.render(sources, colour);
                report += "\n\n";
                shown.push(diagnostic);
            }
        }
        let hidden = self.errors + self.warnings - shown.len();
        if hidden > 0 {
            let more = if self.is_full() { "at least " } else { "" };
            let _ = writeln!(report, "note: {more}{hidden} more are not shown\n");
        }
        report
    }
}
