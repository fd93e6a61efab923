//! What is shown about a word: its declaration, or some help if it is built in.

use pathema_catalog::skills;
use pathema_grammar::play::TraitRow;
use pathema_grammar::{CURSOR, Span};
use serde_json::{Value, json};

use crate::analysis::{Analysis, Cursor};

/// Declarations of one name that are shown, and lines and characters of each.
const DECLARATIONS: usize = 3;
const LINES: usize = 16;
const WIDTH: usize = 200;

pub(crate) fn hover(cursor: &Cursor) -> Option<Value> {
    let analysis = &cursor.analysis;
    let meanings = cursor.meanings();
    let document = &cursor.source().document;
    let titled = |what: &str, word: &str, help: &str| format!("{what} `{word}`\n\n{help}");
    let text = match meanings.first() {
        Some(first) if first.symbol.is_some() => {
            let mut all =
                Vec::from_iter(meanings.iter().flat_map(|one| analysis.declarations(one)));
            all.sort_by_key(|declaration| declaration.span != first.span);
            let shown = all.iter().take(DECLARATIONS).map(|name| declaration(analysis, name.span));
            let more = all.len().saturating_sub(DECLARATIONS);
            let more = (more > 0).then(|| format!("And {more} more."));
            Vec::from_iter(shown.chain(more)).join("\n\n")
        }
        Some(first) => {
            let word = analysis.text(first);
            titled(&first.what, word, &help(&first.what, word).unwrap_or_default())
        }
        // The checker never sees a `use`, nor a broken statement, where help is needed most.
        None => {
            titled("keyword", cursor.leading_word()?, &help("keyword", cursor.leading_word()?)?)
        }
    };
    let range = cursor.mention().map(|mention| analysis.locate(mention.span).range);
    let range = range.unwrap_or_else(|| document.extent(document.word_at(cursor.offset)));
    Some(json!({"contents": {"kind": "markdown", "value": text}, "range": range}))
}

/// The statement that declares a name, with the comment above it and the one beside it, as
/// Markdown. All of it is fenced, so that an author's words are never taken for markup.
pub(crate) fn declaration(analysis: &Analysis, name: Span) -> String {
    let (file, range) = analysis.survey.sources.in_file(analysis.survey.statement(name));
    let text = analysis.files[file].document.text.decoded();
    let (before, statement) = (&text[..range.start], &text[range.clone()]);
    let mut above = before.rsplit('\n');
    let margin = above.next().unwrap_or_default();
    let starts_line = margin.trim().is_empty();
    let comments = above.map(str::trim).take_while(|line| starts_line && line.starts_with('#'));
    let mut lines = Vec::from_iter(comments.take(LINES).map(String::from));
    lines.reverse();
    let beside = text[range.end..].lines().next().unwrap_or_default().trim();
    let statement = statement.trim_end_matches('{').trim_end();
    let statement = match beside.starts_with('#') {
        true => format!("{statement}  {beside}"),
        false => statement.to_owned(),
    };
    let unindented = statement.lines().map(|line| line.strip_prefix(margin).unwrap_or(line));
    lines.extend(unindented.take(LINES).map(|line| line.replace(CURSOR, "…")));
    let lines = lines.iter().map(|line| String::from_iter(line.chars().take(WIDTH)));
    let code = Vec::from_iter(lines).join("\n");
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}play\n{code}\n{fence}")
}

/// A sentence or two on a word that is built in.
pub(crate) fn help(what: &str, word: &str) -> Option<String> {
    match (what, skills::find(word), TraitRow::named(word)) {
        ("motor skill", Some((skill, help)), _) => {
            Some(format!("{help} Options: `{}`.", skill.options.join("`, `")))
        }
        ("keyword", _, Some(row)) => Some(row.help.into()),
        _ => help_in(include_str!("help.txt"), what, word),
    }
}

/// The same, from a text with any line endings: a checkout on Windows may have changed them.
fn help_in(text: &str, what: &str, word: &str) -> Option<String> {
    let heading = format!("[{what}]");
    let section = text.lines().skip_while(|&line| line != heading).skip(1);
    let entries = section.take_while(|line| !line.starts_with('['));
    let (_, help) = entries
        .filter_map(|line| line.split_once(": "))
        .find(|(words, _)| words.split(", ").any(|known| known.eq_ignore_ascii_case(word)))?;
    Some(help.into())
}

#[cfg(test)]
mod tests {
    use pathema_grammar::keywords;
    use pathema_grammar::play::Emotion;

    use super::*;

    #[test]
    fn every_keyword_emotion_and_motor_skill_has_help() {
        let keywords = keywords().map(|word| ("keyword", word));
        let emotions = Emotion::NAMES.map(|word| ("emotion", word));
        let skills = skills::names().map(|skill| ("motor skill", skill));
        let all = keywords.chain(emotions).chain(skills);
        let missing = Vec::from_iter(all.filter(|(what, word)| help(what, word).is_none()));
        assert!(missing.is_empty(), "add a line to editor/src/help.txt for each of {missing:?}");
    }

    #[test]
    fn help_is_found_whatever_the_line_endings() {
        let text = include_str!("help.txt").replace("\r\n", "\n").replace('\n', "\r\n");
        let help = super::help_in(&text, "function", "min");
        assert!(help.is_some() && help == super::help("function", "min"), "{help:?}");
    }
}
