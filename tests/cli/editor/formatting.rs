//! `pathema fmt`.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use pathema_editor::format;
use pathema_grammar::{Part, Text, tokens};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::plays_under;
use crate::harness::{Folder, assert_says, pathema, repository, stdout, succeeded, utf_16};

const UNTIDY: &str = include_str!("untidy.play");
const TIDY: &str = include_str!("tidy.play");

fn formatted(text: &str) -> String {
    format(Path::new("main.play"), &Text::new(text.into()), false).unwrap()
}

fn without_blanks(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn the_scripts_and_the_starter_are_formatted() {
    let output = pathema(&["fmt", "--check", "scripts", "src"]);
    assert!(output.status.success(), "run `pathema fmt` on:\n{}", stdout(&output));
}

#[test]
fn a_file_is_laid_out_and_check_only_tells() {
    let folder = Folder::with_play(UNTIDY);
    folder.write("parts/tidy.play", TIDY);
    for name in [".hidden/a.play", "target/a.play", "notes.txt"] {
        folder.write(name, "not  a  play");
    }
    let checked = folder.pathema("fmt --check");
    assert_says(&checked, 1, &["1 of 2 would be changed"]);
    assert_eq!(stdout(&checked), "./main.play\n");
    assert_eq!(folder.read("main.play"), UNTIDY);
    assert_eq!(folder.output_of("fmt"), "./main.play\n");
    assert_eq!(folder.read("main.play"), TIDY);
    assert_eq!(folder.output_of("fmt --check"), "");
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 5, "a draft is left behind");
}

#[test]
fn a_file_with_errors_of_syntax_is_left_and_the_others_are_done() {
    let folder = Folder::with_play("area   A\nkind  k { has x = }");
    folder.write("other.play", "prop  hat in NOWHERE");
    let phrases = ["expected a value", "main.play:2:", "`./main.play` is left as it is", "1 of 2"];
    assert_says(&folder.pathema("fmt"), 2, &phrases);
    assert_eq!(folder.bytes("main.play"), b"area   A\nkind  k { has x = }");
    assert_eq!(folder.bytes("other.play"), b"prop hat in NOWHERE\n");
    assert_says(&folder.pathema("fmt absent"), 2, &["cannot read `absent`"]);
    assert_says(&Folder::empty().pathema("fmt"), 2, &["there is no .play file in `.`"]);
}

#[test]
fn line_breaks_accents_and_the_byte_order_mark_are_kept() {
    let wide = utf_16("\u{FEFF}area  海", u16::to_le_bytes);
    for (saved, after) in [
        (
            "\u{FEFF}area  Ze\u{301}\r\n\r\n\r\narea É".as_bytes(),
            "\u{FEFF}area Ze\u{301}\r\n\r\narea É\r\n",
        ),
        (&wide, "\u{FEFF}area 海\n"),
        (b"area  Z\xE9", "area Zé\n"),
        (b" \n", ""),
    ] {
        let folder = Folder::with_file("main.play", saved);
        folder.output_of("fmt main.play");
        assert_eq!(folder.read("main.play"), after);
    }
}

#[test]
fn standard_input_goes_to_standard_output() {
    let mut command = Folder::empty().command("fmt -");
    command.current_dir(repository("")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(UNTIDY.as_bytes()).unwrap();
    assert_eq!(succeeded(&child.wait_with_output().unwrap()), TIDY);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept_and_a_read_only_file_is_left() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with_play("area  A");
    let (file, mode) = (folder.path("main.play"), fs::Permissions::from_mode);
    symlink("main.play", folder.path("link.play")).unwrap();
    symlink(".", folder.path("loop")).unwrap();
    fs::set_permissions(&file, mode(0o444)).unwrap();
    assert_says(&folder.pathema("fmt"), 2, &["it is read-only", "1 of 1"]);
    fs::set_permissions(&file, mode(0o664)).unwrap();
    folder.output_of("fmt link.play");
    assert!(folder.path("link.play").is_symlink());
    assert_eq!(fs::read(&file).unwrap(), b"area A\n");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn the_conformance_plays_still_pass_when_formatted() {
    let (folder, home) = (Folder::empty(), repository("tests/plays/conformance"));
    let plays = plays_under(&home);
    let names = Vec::from_iter(plays.iter().map(|play| play.strip_prefix(&home).unwrap()));
    for (play, name) in plays.iter().zip(&names) {
        let text = Text::from_bytes(&fs::read(play).unwrap()).unwrap();
        let flush = Vec::from_iter(text.decoded().lines().map(str::trim_start)).join("\n");
        folder.write(name.to_str().unwrap(), flush);
    }
    folder.output_of("fmt");
    for name in names.iter().filter(|name| !name.starts_with("parts")) {
        folder.output_of(&format!("test {}", name.display()));
    }
}

/// Puts other blanks, and comments, before tokens. Each line still starts where it did.
fn ruffled(text: &str, blanks: &[&str]) -> Option<String> {
    let (mut ruffled, mut at) = (String::new(), 0);
    let row = tokens(Path::new("main.play"), text).ok()?;
    for (token, blank) in row.iter().zip(blanks.iter().cycle()) {
        let is_first = token.part == Part::Head && text[at..token.range.start].contains('\n');
        ruffled.extend([&text[at..token.range.start], if is_first { "\n" } else { "" }, blank]);
        ruffled += &text[token.range.clone()];
        at = token.range.end;
    }
    Some(ruffled)
}

#[test]
fn any_spacing_of_any_play_keeps_its_words_and_is_settled_by_one_pass() {
    let plays = ["scripts", "tests/plays"].map(|folder| plays_under(&repository(folder))).concat();
    let blanks =
        ["", "", "", "", "", " ", "\t", "      ", "\n", "\n\n\n ", " # 海 { \"\n", "\n    #\n"];
    let config = crate::properties::cases(3);
    let (mut runner, tried) = (TestRunner::new(config.clone()), std::cell::Cell::new(0));
    for play in plays {
        let text = Text::from_bytes(&fs::read(&play).unwrap()).unwrap();
        runner = TestRunner::new_with_rng(config.clone(), runner.new_rng());
        let held = runner.run(&vec(select(blanks.to_vec()), 1..60), |blanks| {
            // Some of the plays are mistakes, on purpose.
            let Some(text) = ruffled(text.decoded(), &blanks) else { return Ok(()) };
            let once = formatted(&text);
            prop_assert_eq!(without_blanks(&once), without_blanks(&text));
            prop_assert_eq!(
                once.matches("# 海 { \"\n").count(),
                text.matches("# 海 { \"\n").count()
            );
            prop_assert_eq!(&formatted(&once), &once);
            tried.set(tried.get() + 1);
            Ok(())
        });
        held.unwrap_or_else(|why| panic!("{}: {why}", play.display()));
    }
    assert!(tried.get() > 250, "only {} were tried", tried.get());
}
