//! Shows a diagnostic with the line that it is about.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, clipped};
use crate::source::{Place, Sources, Span};

/// Characters of a long line that are shown on each side of the trouble.
const MARGIN: usize = 60;

impl Diagnostic {
    pub(super) fn snippet(&self, sources: &Sources, colour: bool) -> String {
        let level = if self.error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(clipped(&self.title)));
        if let Some(span) = self.span {
            group = excerpt(group, sources, span, AnnotationKind::Primary, None);
        }
        if let Some((span, label)) = self.related.as_deref() {
            group = excerpt(group, sources, *span, AnnotationKind::Context, Some(label));
        }
        let group =
            group.elements(self.notes.iter().map(|note| Level::NOTE.message(clipped(note))));
        let group = group.elements(self.help.iter().map(|help| Level::HELP.message(clipped(help))));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.term_width(4 * MARGIN).render(&[group])
    }
}

/// Adds the first line of a span, cut down to the part around it if it is long.
fn excerpt<'a>(
    group: Group<'a>,
    sources: &'a Sources,
    span: Span,
    kind: AnnotationKind,
    label: Option<&'a String>,
) -> Group<'a> {
    let place = sources.place(span);
    let Place { text, offset, line, .. } = place;
    let path = place.path.display().to_string();
    let first = text[..offset]
        .char_indices()
        .rev()
        .nth(2 * MARGIN)
        .map_or(0, |_| text[..offset].char_indices().rev().nth(MARGIN).map_or(0, |(at, _)| at));
    let last =
        text[offset..].char_indices().nth(2 * MARGIN).map_or(text.len(), |(at, _)| offset + at);
    let end = (offset + (span.end - span.start) as usize).min(last);
    let mark = kind.span(offset - first..end - first).label(label.map(String::as_str));
    let snippet = Snippet::source(&text[first..last]).line_start(line).annotation(mark);
    if first == 0 {
        return group.element(snippet.path(path));
    }
    // A snippet works out its column from its own text, which has lost its beginning.
    group.element(Origin::path(path).line(line).char_column(place.column())).element(snippet)
}
