//! Past a limit there is a clear refusal, and within it the play works.

use pathema_grammar::limits::{BYTES, CAST, FACTS, FILES, FIRINGS, NESTING};

use crate::harness::{Folder, ann, assert_says, succeeded};

const ONE_CYCLE: &str = "test \"a cycle\" { cycle expect Ann: true }";

/// Plays that nest in each way, and test that the innermost part is reached.
fn nested(depth: usize) -> [String; 5] {
    let many = |text: &str| text.repeat(depth);
    [
        format!("feature f = {}1{}", many("("), many(")")),
        format!("feature f = {}1", many("- ")),
        format!("feature f = if {}true then 1 else 0", many("not ")),
        format!("feature f = {}1", many("if false then 0 else ")),
        format!("has f = 0 goal g {{ plan {{ {}set f = 1{} }} }}", many("if true { "), many(" }")),
    ]
    .map(|traits| ann(&traits, "test \"deep\" { cycle expect Ann: f == 1 }"))
}

#[test]
fn sixty_four_levels_of_nesting_work() {
    for play in nested(64) {
        let verdicts = Folder::with_play(&play).output_of("test main.play");
        assert!(verdicts.ends_with("1 passed, 0 failed\n"), "{verdicts}");
    }
}

#[test]
fn a_hundred_thousand_levels_of_nesting_are_refused_in_a_few_lines() {
    let unclosed = ann(&format!("feature f = {}", "(".repeat(100_000)), "");
    for play in nested(100_000).into_iter().chain([unclosed]) {
        let output = Folder::with_play(&play).pathema("check main.play");
        assert_says(&output, 2, &["nested too deeply", &NESTING.to_string(), "main.play:3:"]);
        assert!(output.stderr.len() < 2000, "the message has {} bytes", output.stderr.len());
    }
}

#[test]
fn a_file_that_is_too_large_is_refused() {
    let comment = format!("# {}\n", "x".repeat(1021));
    let play = format!("area ROOM\n{}", comment.repeat(BYTES / comment.len() + 1));
    let limit = format!("limit of {} MB", BYTES >> 20);
    assert_says(&Folder::with_play(&play).pathema("check main.play"), 2, &[&limit]);
}

#[test]
fn too_many_files_are_refused() {
    let (folder, mut entry) = (Folder::empty(), String::new());
    for part in (0..FILES).map(|number| format!("part_{number}.play")) {
        folder.write(&part, "");
        entry.extend(["use \"", part.as_str(), "\"\n"]);
    }
    folder.write("main.play", entry);
    assert_says(&folder.pathema("check main.play"), 2, &[&format!("at most {FILES} files")]);
}

#[test]
fn a_cast_that_is_too_large_is_refused() {
    let play = format!("area ROOM\ncast {} ant in ROOM\n", CAST + 1);
    let output = Folder::with_play(&play).pathema("check main.play");
    assert_says(&output, 2, &["the cast is too large", &CAST.to_string(), "main.play:2:"]);
}

#[test]
fn a_runaway_rule_is_named_and_fails_a_test_but_the_show_goes_on() {
    let folder = Folder::with_play(&ann(
        "believes n(0)
         rule runaway when believes n(?x) -> forget n(?x), believe n(?x + 1)
         goal greet { do wave }",
        &format!("fact n(number) action wave {ONE_CYCLE}"),
    ));
    let limit = format!("{FIRINGS} firings");
    assert_says(&folder.pathema("test main.play"), 1, &[&limit, "`runaway`"]);

    let rehearsal = folder.pathema("rehearse main.play --cycles 2");
    assert_says(&rehearsal, 0, &[&limit, "`runaway`"]);
    assert_eq!(succeeded(&rehearsal).matches("[Ann] wave [ROOM]").count(), 2);
}

#[test]
fn too_many_facts_are_refused() {
    let beliefs: Vec<_> = (0..20).map(|number| format!("believe n(?t, {number})")).collect();
    let traits = format!(
        "believes turn(0)
         rule hoard when believes turn(?t) and ?t < {} -> forget turn(?t), believe turn(?t + 1), {}",
        FACTS / 20 + 1,
        beliefs.join(", "),
    );
    let play = ann(&traits, &format!("fact n(number, number) fact turn(number) {ONE_CYCLE}"));
    let output = Folder::with_play(&play).pathema("test main.play");
    assert_says(&output, 1, &["Ann cannot believe more", &format!("{FACTS} facts")]);
}
