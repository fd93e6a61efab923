//! The checker's messages. A line of tests/plays/mistakes that ends in `# error: WORDS` or
//! `# warning: WORDS` gets one such diagnostic, which says those words. No other line gets an error.

use std::fs;
use std::path::Path;

use crate::harness::{files, pathema, stderr};

const SEVERITIES: [&str; 2] = ["error", "warning"];

/// One that the checker gave, or that a comment asks for.
#[derive(Debug)]
struct Diagnostic {
    severity: &'static str,
    line: usize,
    /// All that it says, but for the path and the quoted source, which holds the comment.
    words: String,
}

impl Diagnostic {
    fn is_in_place_of(&self, other: &Self) -> bool {
        (self.severity, self.line) == (other.severity, other.line)
    }
}

fn marked(play: &str) -> Vec<Diagnostic> {
    let mark = |(text, line): (&str, usize)| {
        SEVERITIES.into_iter().find_map(|severity| {
            let (_, words) = text.split_once(&format!("# {severity}: "))?;
            Some(Diagnostic { severity, line, words: words.trim().to_owned() })
        })
    };
    play.lines().zip(1..).filter_map(mark).collect()
}

fn given(report: &str) -> Vec<Diagnostic> {
    let mut diagnostics: Vec<Diagnostic> = Vec::new();
    for text in report.lines().map(str::trim_start) {
        let heading = SEVERITIES.into_iter().find_map(|severity| {
            let title = text.strip_prefix(severity)?.strip_prefix(": ")?;
            Some(Diagnostic { severity, line: 0, words: title.to_owned() })
        });
        diagnostics.extend(heading);
        let Some(latest) = diagnostics.last_mut() else { continue };
        if text.starts_with("-->") && latest.line == 0 {
            latest.line = text.rsplit(':').nth(1).unwrap().parse().unwrap();
        } else if text.starts_with(['=', '|']) {
            latest.words.extend(["\n", text]);
        }
    }
    diagnostics
}

fn faults(path: &Path) -> Vec<String> {
    let name = path.to_str().unwrap();
    let output = pathema(&["check", name]);
    let (marks, diagnostics) =
        (marked(&fs::read_to_string(path).unwrap()), given(&stderr(&output)));
    assert!(!marks.is_empty(), "{name} marks no mistake");

    let mut faults = Vec::new();
    for mark in &marks {
        let found: Vec<_> = diagnostics.iter().filter(|one| one.is_in_place_of(mark)).collect();
        if !matches!(found[..], [only] if only.words.contains(&mark.words)) {
            faults.push(format!("{name}: expected {mark:?}, found {found:?}"));
        }
    }
    for error in diagnostics.iter().filter(|one| one.severity == "error") {
        if !marks.iter().any(|mark| mark.is_in_place_of(error)) {
            faults.push(format!("{name}: did not expect {error:?}"));
        }
    }
    let code = if marks.iter().any(|mark| mark.severity == "error") { 2 } else { 0 };
    if output.status.code() != Some(code) {
        faults.push(format!("{name}: expected exit code {code}, found {}", output.status));
    }
    faults
}

#[test]
fn each_mistake_gets_one_message_on_its_own_line() {
    let plays = files("tests/plays/mistakes", "play");
    let found: Vec<String> = plays.iter().flat_map(|path| faults(path)).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}
