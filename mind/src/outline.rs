//! What an editor in a game, or on a page, asks about a play.

use std::path::Path;

use pathema_grammar::play::{CHARACTER, Test};
use pathema_grammar::{Diagnostic, Reading};
use serde::Serialize;

use crate::files::{ENTRY, InMemory};
use crate::play::{Play, read};
use crate::testing::run_test;

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it keeps the play from loading.
    pub error: bool,
    /// Its cause, and any help on further lines.
    pub message: String,
    /// Its file, if it has a place.
    pub file: Option<String>,
    /// From 1.
    pub line: usize,
    /// From 1, in characters of the text in normal form C.
    pub column: usize,
    /// How many characters it is about.
    pub length: usize,
}

/// What came of one of a play's tests.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The test's title.
    pub name: String,
    /// Why it failed, ready to print.
    pub failure: Option<String>,
}

/// A play's title, and the names that it declares.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is what it is called")]
pub struct Outline {
    pub title: String,
    pub characters: Vec<String>,
    pub areas: Vec<String>,
    pub sensors: Vec<String>,
    pub actions: Vec<String>,
    pub locales: Vec<String>,
}

impl Play {
    /// Every error and warning that [`from_files`](Self::from_files) would give, each with its place.
    pub fn check(files: &[(&str, &str)]) -> Vec<Problem> {
        let Reading { sources, diagnostics, .. } = read(Path::new(ENTRY), &InMemory(files));
        let problem = |it: &Diagnostic| {
            let place = it.place().map(|span| sources.position(span));
            let (line, column) = place.map_or((1, 1), |it| (it.1, it.2));
            Problem {
                error: it.is_error(),
                message: it.message(),
                file: place.map(|it| it.0.display().to_string()),
                line,
                column,
                length: it.place().map_or(0, |span| sources.text(span).chars().count()),
            }
        };
        diagnostics.iter().map(problem).collect()
    }

    /// Runs its tests, as `pathema test` does.
    pub fn test(&self) -> Vec<TestResult> {
        let result = |test: &Test| TestResult {
            name: test.title.clone(),
            failure: run_test(self, test, 0..1, &|| true)
                .failure
                .map(|it| it.render(self.sources(), false)),
        };
        self.checked().tests.iter().map(result).collect()
    }

    /// Its title, and the names that it declares.
    pub fn outline(&self) -> Outline {
        let play = self.checked();
        let (areas, cast) = play.entities.split_at(play.areas.len());
        let characters = cast.iter().filter(|it| play.personas[it.persona as usize].is(CHARACTER));
        Outline {
            title: play.title.to_string(),
            characters: characters.map(|it| it.name.to_string()).collect(),
            areas: areas.iter().map(|it| it.name.to_string()).collect(),
            sensors: play.sensors.iter().map(|it| it.name.to_string()).collect(),
            actions: play.actions.iter().map(|it| it.verb.name.to_string()).collect(),
            locales: play.languages().map(|it| it.to_string()).collect(),
        }
    }
}
