//! The plays in the documentation. A block fenced as `play` passes its tests with no warnings,
//! one fenced as `play,error` is refused, and one fenced as `play,fails` fails a test.

use std::fs;

use crate::harness::{Folder, files, repository, stderr, stdout};

/// A fenced block of a page.
struct Block<'page> {
    line: usize,
    label: &'page str,
    text: String,
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let (mut closed, mut open) = (Vec::new(), None::<Block<'_>>);
    for (index, text) in page.lines().enumerate() {
        match (text.trim().strip_prefix("```"), open.take()) {
            (Some(label), None) => {
                open = Some(Block { line: index + 1, label, text: String::new() });
            }
            (Some(_), Some(block)) => closed.push(block),
            (None, Some(mut block)) => {
                block.text.extend([text, "\n"]);
                open = Some(block);
            }
            (None, None) => {}
        }
    }
    assert!(open.is_none(), "a fence is never closed");
    closed
}

#[test]
fn every_play_in_the_documentation_does_what_its_fence_says() {
    let (mut tried, mut faults) = (0, Vec::new());
    for path in files("docs", "md").into_iter().chain([repository("README.md")]) {
        let page = fs::read_to_string(&path).unwrap();
        for block in blocks(&page).iter().filter(|block| block.label.starts_with("play")) {
            let place = format!("{}:{}", path.display(), block.line);
            let code = match block.label {
                "play" => 0,
                "play,fails" => 1,
                "play,error" => 2,
                other => panic!("{place}: `{other}` is not a known fence"),
            };
            let output = Folder::with_play(&block.text).pathema("test main.play");
            if output.status.code() != Some(code) || (code == 0 && !output.stderr.is_empty()) {
                let said = stdout(&output) + &stderr(&output);
                faults.push(format!("{place}: expected exit {code}, {}\n{said}", output.status));
            }
            tried += 1;
        }
    }
    assert!(tried > 0, "the documentation has no plays");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
