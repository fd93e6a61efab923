//! What could be typed at a place. The parser says which keywords, and the checker which names:
//! it is given the play with a marker there, and offers what it would have accepted.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use pathema_grammar::index::Offer;
use pathema_grammar::{CURSOR, Expected, Text};
use serde_json::{Value, json};

use crate::analysis::{Analysis, Cursor};
use crate::document::Document;
use crate::hover::{declaration, help};
use crate::workspace::{Drafts, Workspace};

/// The keywords that can stand for an entity.
const ENTITIES: [&str; 3] = ["self", "any", "none"];
/// Names that are offered at once. In a larger play the editor asks again as more is typed.
const MOST: usize = 1000;

/// One thing that could be typed.
struct Item {
    text: String,
    what: String,
    /// In Markdown.
    about: Option<String>,
}

pub(crate) fn complete(workspace: &Workspace, cursor: &Cursor) -> Value {
    let document = &cursor.source().document;
    let (text, word) = (document.text.decoded(), document.word_at(cursor.offset));
    let (before, typed) = (&text[..word.start], &text[word.start..cursor.offset]);
    if typed.starts_with(|c: char| c.is_ascii_digit()) {
        return json!([]);
    }
    let expected = Expected::after(before);
    let marker = if typed.starts_with('?') { format!("?{CURSOR}") } else { CURSOR.into() };
    let completer = Completer { workspace, cursor, expected: &expected, word: word.clone(), typed };
    let mut keywords = expected.starters();
    let (mut items, wants_entity) =
        if keywords.is_empty() { completer.names(&marker) } else { (Vec::new(), false) };
    if !typed.starts_with('?') {
        if before.trim_end().ends_with(['(', ',']) {
            items.extend(completer.options());
        }
        let mut followers = expected.followers();
        // Where the grammar takes any expression, the checker may know better.
        if wants_entity && followers.contains(&"true") {
            followers.retain(|keyword| ENTITIES.contains(keyword));
        }
        keywords.extend(followers);
        items.extend(keywords.into_iter().map(|keyword| Item {
            text: keyword.into(),
            what: "keyword".into(),
            about: help("keyword", keyword),
        }));
    }
    let range = document.extent(word.start..cursor.offset);
    let mut seen = BTreeSet::new();
    items.retain(|item| seen.insert(item.text.clone()));
    let shown = items.iter().enumerate().map(|(rank, item)| {
        json!({
            "label": item.text.trim_end(),
            "kind": icon(&item.what),
            "detail": item.what,
            "documentation": {"kind": "markdown", "value": item.about.as_deref().unwrap_or("")},
            "sortText": format!("{rank:05}"),
            "textEdit": {"range": range, "newText": item.text},
        })
    });
    json!({"isIncomplete": items.len() >= MOST, "items": Vec::from_iter(shown)})
}

/// Asks the checker about the word that is being typed.
struct Completer<'a> {
    workspace: &'a Workspace,
    cursor: &'a Cursor,
    expected: &'a Expected<'a>,
    /// All of the word, in the decoded text.
    word: Range<usize>,
    /// The part of it before the cursor.
    typed: &'a str,
}

impl Completer<'_> {
    /// The names that could stand in place of the marker, and whether only an entity will do.
    fn names(&self, marker: &str) -> (Vec<Item>, bool) {
        let after = &self.cursor.source().document.text.decoded()[self.word.end..];
        // What follows may bind variables, as a `when` does, so it is kept if it makes sense.
        let analysis = self.with(&format!("{marker}{after}"));
        let analysis = analysis.or_else(|| self.with(&self.finished(marker, after)?));
        let Some(analysis) = analysis else { return (Vec::new(), false) };
        let offers = analysis.survey.offers.iter().flat_map(|offers| &offers.names);
        let is_few = offers.clone().count() < MOST;
        let typed = self.typed.to_lowercase();
        let offers = offers.filter(|offer| is_few || offer.name.to_lowercase().starts_with(&typed));
        let wants_entity =
            analysis.survey.offers.as_ref().is_some_and(|offers| offers.wants_entity);
        (offers.take(MOST).map(|offer| item(&analysis, offer)).collect(), wants_entity)
    }

    /// The options of the call that the cursor is in.
    fn options(&self) -> Vec<Item> {
        let (mut options, _) = self.names(&format!("{CURSOR}: 0"));
        options.retain(|option| option.what == "option");
        for option in &mut options {
            option.text.push_str(": ");
        }
        options
    }

    /// The marker, an end for its statement in place of the rest of the line, and what comes after.
    fn finished(&self, marker: &str, after: &str) -> Option<String> {
        let (ending, opens) = self.expected.ending(marker)?;
        let rest = &after[after.find(['\n', '{', '}', '#', ';']).unwrap_or(after.len())..];
        let block = if opens && !rest.starts_with('{') { " { }" } else { "" };
        // The semicolon keeps the next line's keyword from being read as a part of this statement.
        let stop = if rest.starts_with('{') { "" } else { ";" };
        Some(format!("{marker}{ending}{block} {stop}{rest}"))
    }

    /// The play with this in place of the word and all after it, if the checker offers anything.
    fn with(&self, rest: &str) -> Option<Analysis> {
        let source = self.cursor.source();
        let text = [&source.document.text.decoded()[..self.word.start], rest].concat();
        let document = Rc::new(Document::new(Text::new(text), self.workspace.encoding));
        let drafts = Drafts::from([(source.identity.clone(), document)]);
        let analysis = self.workspace.read(&self.cursor.analysis.entry, &drafts);
        analysis.survey.offers.is_some().then_some(analysis)
    }
}

fn item(analysis: &Analysis, offer: &Offer) -> Item {
    let declared = offer.declaration.and_then(|span| analysis.survey.at(span));
    Item {
        text: offer.name.clone(),
        what: declared.map_or(&offer.what, |mention| &mention.what).clone(),
        about: match offer.declaration {
            Some(span) => Some(declaration(analysis, span)),
            None => help(&offer.what, &offer.name),
        },
    }
}

/// The nearest of the protocol's kinds of item.
fn icon(what: &str) -> u8 {
    match what {
        "action" | "motor skill" => 2,
        "function" | "feature" => 3,
        "attribute" | "need" | "opinion" | "percept" => 5,
        "variable" => 6,
        "kind" | "cast" => 7,
        "option" => 10,
        "keyword" => 14,
        "symbol" | "emotion" => 20,
        "character" | "prop" | "area" => 21,
        "goal" | "sensor" | "happening" => 23,
        _ => 12,
    }
}
