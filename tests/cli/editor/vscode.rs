//! The extension for VS Code keeps in step with the language.

use std::collections::BTreeSet;

use pathema_grammar::keywords;
use pathema_grammar::play::Emotion;
use serde_json::Value;

use crate::harness::{read_file, repository};

fn read(name: &str) -> Value {
    serde_json::from_str(&read_file(&format!("editor/vscode/{name}"))).unwrap()
}

#[test]
fn the_words_that_are_highlighted_are_those_of_the_language() {
    let grammar = read("play.tmLanguage.json");
    let words = |rule: &str| {
        let pattern = grammar["repository"][rule]["match"].as_str().unwrap();
        pattern.rsplit('(').next().unwrap().trim_end_matches(r")\b").split('|')
    };
    let listed = ["keywords", "conditions", "constants", "pronouns"].into_iter().flat_map(words);
    let (listed, known) = (BTreeSet::from_iter(listed), BTreeSet::from_iter(keywords()));
    let apart = Vec::from_iter(listed.symmetric_difference(&known));
    assert!(apart.is_empty(), "add or remove in editor/vscode/play.tmLanguage.json: {apart:?}");
    assert_eq!(BTreeSet::from_iter(words("emotions")), BTreeSet::from(Emotion::NAMES));
}

#[test]
fn the_manifest_names_files_that_agree_with_it() {
    let manifest = read("package.json");
    let parts = &manifest["contributes"];
    let (language, grammar) = (&parts["languages"][0], &parts["grammars"][0]);
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(read(grammar["path"].as_str().unwrap())["scopeName"], grammar["scopeName"]);
    assert_eq!(read(language["configuration"].as_str().unwrap())["comments"]["lineComment"], "#");
    assert!(repository("editor/vscode").join(manifest["main"].as_str().unwrap()).is_file());
}
