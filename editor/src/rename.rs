//! Gives something a new name wherever it is meant, if that changes nothing else.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use pathema_grammar::index::Mention;
use pathema_grammar::{Diagnostic, Span, Text, is_name, normalised};
use serde_json::{Value, json};

use crate::analysis::{Analysis, Cursor};
use crate::document::Document;
use crate::workspace::{Drafts, Workspace};

/// The word at the cursor and its symbol, or why it cannot be renamed.
pub(crate) fn target(cursor: &Cursor) -> Result<(&Mention, usize), String> {
    let (analysis, document) = (&cursor.analysis, &cursor.source().document);
    let name = cursor.mention().map(|mention| analysis.text(mention));
    let name = name.unwrap_or(&document.text.decoded()[document.word_at(cursor.offset)]);
    if analysis.survey.may_miss(name) {
        return Err(format!("an error hides what `{name}` means in some places; mend it first"));
    }
    let mention = cursor.mention().ok_or("there is no name here to rename")?;
    let symbol = mention.symbol.ok_or_else(|| format!("`{name}` is built in"))?;
    let is_pinned =
        |name: Span| analysis.survey.at(name).is_some_and(|at| at.symbol == Some(symbol));
    if let Some((_, why)) = analysis.survey.pins.iter().find(|pin| is_pinned(pin.0)) {
        return Err(format!("`{name}` cannot be renamed: {why}"));
    }
    let is_quoted = || analysis.survey.sources.all().contains(&format!("\"{name}\""));
    match &*mention.what {
        "cast" if !number_in_cast(analysis, mention).is_empty() => {
            Err(format!("`{name}` is named after its cast; rename that"))
        }
        "symbol" if is_quoted() => {
            Err(format!("the text \"{name}\" equals this symbol; write it without quotes first"))
        }
        _ => Ok((mention, symbol)),
    }
}

/// The edits that rename the word at the cursor, or why there are none.
pub(crate) fn rename(workspace: &Workspace, cursor: &Cursor, new: &str) -> Result<Value, String> {
    let (analysis, (mention, symbol)) = (&cursor.analysis, target(cursor)?);
    let new = spelt(new, mention.what == "variable")?;
    let mut edits = BTreeMap::<usize, Vec<(Range<usize>, String)>>::new();
    for mention in analysis.survey.of_symbol(symbol) {
        let (file, range) = analysis.survey.sources.in_file(mention.span);
        let name = format!("{new}{}", number_in_cast(analysis, mention));
        edits.entry(file).or_default().push((range, name));
    }
    let (mut drafts, mut changes) = (Drafts::new(), BTreeMap::new());
    for (file, edits) in edits {
        let source = &analysis.files[file];
        let text = Text::new(applied(source.document.text.decoded(), &edits));
        drafts.insert(source.identity.clone(), Rc::new(Document::new(text, workspace.encoding)));
        let edit = |(range, name)| json!({"range": source.document.extent(range), "newText": name});
        changes.insert(&source.uri, Vec::from_iter(edits.into_iter().map(edit)));
    }
    match clash(analysis, &workspace.read(&analysis.entry, &drafts)) {
        Some(why) => Err(format!("cannot rename `{}` to `{new}`: {why}", analysis.text(mention))),
        None => Ok(json!({"changes": changes})),
    }
}

/// The new name as it is to be written.
fn spelt(new: &str, is_variable: bool) -> Result<String, String> {
    let new = normalised(new.trim());
    let new = if is_variable && !new.starts_with('?') { format!("?{new}") } else { new };
    if new.starts_with('?') && !is_variable {
        Err("only a variable starts with `?`".into())
    } else if is_name(&new) {
        Ok(new)
    } else if is_name(&format!("?{new}")) {
        Err(format!("`{new}` is reserved, and cannot be a name"))
    } else {
        Err(format!("`{new}` is not a name, which starts with a letter and has no spaces or marks"))
    }
}

/// The `_3` of `mullet_3`, which is declared by the word `mullet`. For any other word it is empty.
fn number_in_cast<'a>(analysis: &'a Analysis, mention: &Mention) -> &'a str {
    let word = analysis.text(mention);
    let parts = |name: &str| name.matches('_').count();
    let cast = (mention.what == "cast").then(|| analysis.declarations(mention).next()).flatten();
    match cast.zip(word.rfind('_')) {
        Some((cast, last)) if parts(word) > parts(analysis.text(cast)) => &word[last..],
        _ => "",
    }
}

fn applied(text: &str, edits: &[(Range<usize>, String)]) -> String {
    let (mut edited, mut at) = (String::new(), 0);
    for (range, name) in edits {
        edited.extend([&text[at..range.start], name]);
        at = range.end;
    }
    edited + &text[at..]
}

/// What else the new name would change. Reading the play again finds every kind of clash, from a
/// second declaration to an attribute that would hide a character.
fn clash(before: &Analysis, after: &Analysis) -> Option<String> {
    let (old, new) = (&before.survey, &after.survey);
    let place = |span| {
        let place = new.sources.locate(span);
        place.rsplit(std::path::MAIN_SEPARATOR).next().unwrap_or_default().to_owned()
    };
    if new.diagnostics.errors() > old.diagnostics.errors() {
        let known = Vec::from_iter(old.diagnostics.iter().map(Diagnostic::message));
        let mut fresh = new.diagnostics.iter().filter(|found| !known.contains(&found.message()));
        let error = fresh.find(|found| found.is_error()).and_then(|error| {
            Some(format!("{} ({})", error.message().lines().next()?, place(error.place()?)))
        });
        return Some(error.unwrap_or_else(|| "the play would have more errors".into()));
    }
    if new.pins.len() != old.pins.len() {
        return Some("the stage or the town gives a meaning to one of the two names".into());
    }
    let mut pairs = new.mentions.iter().zip(&old.mentions);
    let changed = pairs.find(|(new, old)| new.symbol != old.symbol).map(|(changed, _)| changed);
    let changed = changed.or(new.mentions.get(old.mentions.len()))?;
    Some(format!("`{}` would change its meaning ({})", after.text(changed), place(changed.span)))
}
