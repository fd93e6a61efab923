//! The plays in the documentation. A block fenced as `play` passes its tests with no warnings,
//! one fenced as `play,error` is refused, and one fenced as `play,fails` fails a test.
//! Junior's page builds one play in pieces, `play,part`, and then spoils a line, `play,fault`.

use std::fs;

use crate::harness::{Folder, files, read_file, repository, stderr, stdout, succeeded_quietly};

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
                "play,part" | "play,fault" if path.ends_with("junior.md") => continue,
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

/// Junior's page, and the example that it leads to.
fn junior() -> (String, String) {
    (read_file("docs/junior.md"), read_file("examples/junior/main.play"))
}

#[test]
fn juniors_page_has_the_lines_of_the_example_and_no_others() {
    let (page, example) = junior();
    // The reader has a copy of the dolphins beside the play.
    let example = example.replace("../../scripts/", "");
    let parts = blocks(&page).into_iter().filter(|block| block.label == "play,part");
    let typed: String = parts.map(|block| block.text).collect();
    for line in typed.lines() {
        assert!(example.lines().any(|kept| kept == line), "the example lacks `{line}`");
    }
    // The page leaves out the opening comment, and some of the tests.
    for line in example.lines().skip(1).take_while(|line| !line.starts_with("test ")) {
        assert!(typed.lines().any(|shown| shown == line), "the page lacks `{line}`");
    }
}

#[test]
fn juniors_page_shows_what_its_commands_print() {
    let (page, example) = junior();
    let mut play = example.replace("../../scripts", &repository("scripts").display().to_string());
    succeeded_quietly(&Folder::with_play(&play).pathema("test main.play"));

    let (mut command, mut compared) = (String::new(), 0);
    for block in blocks(&page) {
        match block.label {
            "sh" => command = block.text.trim().replace("pathema ", ""),
            "play,fault" => {
                let rule = play.lines().find(|line| line.starts_with("  rule ")).unwrap();
                play = play.replace(rule, block.text.trim_end());
            }
            "text" => {
                let said = stdout(&Folder::with_play(&play).pathema(command.as_str()));
                // The page may skip lines, but keeps their order.
                let mut rest = said.lines();
                for shown in block.text.lines() {
                    assert!(rest.any(|line| line == shown), "no `{shown}` in\n{said}");
                }
                compared += 1;
            }
            _ => {}
        }
    }
    assert!(compared > 0, "the page shows no output");
}
