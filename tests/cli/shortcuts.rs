//! What the mind leaves undone to save time or room makes no difference to the story.

use serde_json::Value;

use crate::harness::{Folder, assert_says, stderr, stdout};

const MARKET: &str = include_str!("plays/market.play");

/// The market's trace, with a line added to everyone, and how many cycles they took.
fn market(line: &str, options: &str) -> (String, u64) {
    let folder = Folder::with_play(&MARKET.replace("# MORE", line));
    let story =
        folder.output_of(&format!("rehearse . --for 6min --trace - --summary sum {options}"));
    for verb in ["buy [bread]", "buy [ale]", "mutter [bread]", "mutter [crier", "shout"] {
        assert!(story.contains(verb), "no one does `{verb}`");
    }
    let summary: Value = serde_json::from_str(&folder.read("sum")).unwrap();
    (story, summary["character_cycles"].as_u64().unwrap())
}

#[test]
fn those_whom_a_press_cannot_concern_are_spared_a_cycle() {
    let gusts = (0..900).map(|number| format!(" --press gust@{}ms", 3 + 389 * number));
    let presses = String::from_iter(gusts) + " --press bell@20s --press bell@130s";
    for seed in 0..4 {
        let options = format!("--seed {seed}{presses}");
        let (story, cycles) = market("", &options);
        let (full_story, all) = market("rule restless when time < 0 -> feel joy 1", &options);
        assert!(story.contains("sigh") && story == full_story, "seed {seed}");
        assert!(2 * cycles < all, "{cycles} of {all}");
    }
}

#[test]
fn a_crowd_tells_the_same_story_as_one_that_pictures_everyone() {
    for seed in 0..4 {
        let options = format!("--seed {seed} --visitors 5/min");
        let curious =
            "rule curious when knows ?it:any and ?it.area == none and false -> feel joy 1";
        assert!(market("", &options).0 == market(curious, &options).0, "seed {seed}");
    }
}

/// A crowd shares only the tests that come straight after a `sees`.
#[test]
fn a_crowd_finds_the_same_when_each_searches_alone() {
    let story = |play: &str| Folder::with_play(play).output_of("rehearse . --for 6min --trace -");
    let alone = MARKET
        .replace(":pedlar and", ":pedlar and true and")
        .replace(":crier and", ":crier and true and");
    assert!(alone != MARKET && story(MARKET) == story(&alone));
}

#[test]
fn a_crowd_is_remembered_across_a_save() {
    let folder = Folder::with_play(MARKET);
    let run = |line| {
        folder.output_of(&format!("run {line} --stage none --body stand-in --fast --trace -"))
    };
    let mut parts = run(". --for 20s --save state");
    (0..9).for_each(|_| parts += &run("--resume state --for 20s --save state"));
    assert!(parts.contains("] tell ") && parts == run(". --for 200s"));
}

#[test]
fn a_crowd_that_may_ask_after_anyone_saves_little_for_each() {
    let play = include_str!("../../benches/suite/workloads/room.play").replace("$N", "1000");
    let folder = Folder::with_play(&play);
    folder.output_of("run . --stage none --body stand-in --fast --for 10s --save state");
    assert!(folder.bytes("state").len() < 1000 * 300, "{}", folder.bytes("state").len());
}

#[test]
fn a_crowd_that_reads_one_well_saves_little_for_each() {
    let play = include_str!("../../benches/growth/plays/well.play");
    let saved = |count: usize| {
        let folder = Folder::with_play(&play.replace("$N", &count.to_string()));
        folder.output_of("run . --stage none --body stand-in --fast --for 10s --save state");
        folder.bytes("state").len()
    };
    let (few, many) = (saved(100), saved(1000));
    assert!(many < 13 * few && many < 1000 * 1024, "{few} bytes, and then {many}");
}

#[test]
fn a_crowd_of_runaways_is_stopped_alike_on_any_threads() {
    let folder = Folder::with_play(
        "area ROOM  fact n(number)  action tell(?figure:number)
         cast 600 clerk in ROOM {
           believes n(0)
           rule count when believes n(?x) -> forget n(?x), believe n(?x + 1)
           goal report { do tell(?x) when believes n(?x) }
         }",
    );
    let [one, two] =
        [1, 2].map(|it| folder.pathema(&format!("rehearse . --cycles 2 --threads {it}")));
    assert_says(&one, 0, &["clerk_1 stopped reasoning", "`count`"]);
    assert!(stdout(&one).contains("[clerk_600] tell 1000 "));
    assert!(stdout(&one) == stdout(&two) && stderr(&one) == stderr(&two));
}
