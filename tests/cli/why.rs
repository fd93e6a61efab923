//! `pathema why`, and the reasons that a failed test gives.

use serde_json::Value;

use crate::harness::{Folder, assert_says, output_of, pathema, read_file, stderr, words};

const PLAY: &str = "tests/cli/plays/grudge.play";

fn why(question: &str) -> String {
    output_of(&format!("why {PLAY} {question}"))
}

/// Asserts that each phrase is on a line that is deeper in the chain than the one before.
#[track_caller]
fn assert_chain(answer: &str, phrases: &[&str]) {
    let (mut lines, mut depth) = (answer.lines(), None);
    for phrase in phrases {
        let line = lines.find(|line| line.contains(phrase));
        let line = line.unwrap_or_else(|| panic!("`{phrase}` is not in its place in:\n{answer}"));
        let indent = Some(line.len() - line.trim_start().len());
        assert!(indent > depth, "`{phrase}` does not explain the phrase before it in:\n{answer}");
        depth = indent;
    }
}

#[test]
fn a_directive_is_traced_back_to_the_event_that_caused_it() {
    let answer = why("Ann --at 20s --press insult@10s");
    let deed = "[Ann] glare [Bea] [INN], at 0:00:11.0";
    let event = "at 0:00:11.0, Bea did spill(Ann)";
    // The values are those of when it chose, and not of nine seconds later.
    assert_chain(
        &answer,
        &[
            deed,
            "`do glare(?foe)`  (tests/cli/plays/grudge.play:30:8)",
            "`negative` is 15",
            "distress 6",
            event,
        ],
    );
    assert_chain(
        &answer,
        &[
            deed,
            "goal `brood`, with priority 2",
            "`believes enemy(?foe)`, for Bea",
            "rule `fall_out` fired",
            "`cross(?who)` is 5",
            "anger 5 toward Bea, as above",
        ],
    );
}

#[test]
fn each_obstacle_is_named_with_its_values() {
    for (question, chain) in [
        (
            "--at 20s --not sing",
            &[
                "`do sing`",
                "`perform` is not active",
                "`boredom > 0.5` does not hold",
                "`boredom` is 0.2",
            ][..],
        ),
        (
            "--at 20s --not glare",
            &[
                "`believes enemy(?foe)` does not hold",
                "rule `fall_out` could",
                "`cross(?who) > 3` does not hold",
                "`cross(?who)` is 0",
            ],
        ),
        ("--at 20s --not flee", &["`escape` is not active", "starts on the sensor `fire`"]),
        ("--at 20s --not sweep", &["`rest` is not active", "cooldown lasts until 0:01:05.0"]),
        ("--at 20s --not spill", &["none of Ann's goals has a line that does `spill`"]),
        (
            "--at 20s --not smile --press insult@10s",
            &["`do smile`", "`do glare(?foe)` comes first"],
        ),
        ("--at 20s --not glare --press insult@10s", &["Ann is doing `glare` now", "[Ann] glare"]),
        (
            "--at 20s --not glare --press insult@10s --press fire@15s",
            &[
                "`do glare(?foe)`",
                "`escape` has taken face, for `flee`: its priority is 9, against 2",
            ],
        ),
        ("--at 20s", &["Ann is doing nothing", "the goal `perform`", "`boredom` is 0.2"]),
    ] {
        assert_chain(&why(&format!("Ann {question}")), chain);
    }
}

#[test]
fn the_answer_can_be_json() {
    let answer: Value = serde_json::from_str(&why("Ann --at 2s --json")).unwrap();
    assert_eq!(answer[0]["text"], "[Ann] sweep [INN], at 0:00:00.0");
    assert_eq!(answer[0]["because"][0]["place"], format!("{PLAY}:33:39"));
}

#[test]
fn asking_does_not_change_the_story() {
    let story = output_of("rehearse dolphins --seed 3 --for 300s --trace -");
    let trace = crate::harness::trace(&story);
    let last =
        trace.iter().rfind(|line| line["type"] == "directive" && line["who"] == "Isolda").unwrap();
    let question = format!("why dolphins Isolda --seed 3 --at {}s", last["time"]);
    let answer = output_of(&question);
    assert!(answer.contains(last["text"].as_str().unwrap()), "{last}\n{answer}");
}

#[test]
fn a_wrong_name_is_told_with_a_mend() {
    let ask = |question: &str| pathema(&words(&format!("why {PLAY} {question}")));
    assert_says(&ask("Anne --at 1s"), 2, &["no entity or area `Anne`", "`Ann`"]);
    assert_says(&ask("Ann --at 1s --not glair"), 2, &["no action `glair`", "`glare`"]);
    assert_says(&ask("INN --at 1s"), 2, &["`INN` is not a character"]);
    assert_says(&ask("Ann --at 1s --start 2s"), 2, &["before --start"]);
}

#[test]
fn a_failed_test_explains_itself_in_the_same_way() {
    let play = read_file(PLAY);
    for (checks, phrases) in [
        ("run 20s  expect Ann: does sing", &["`perform` is not active", "`boredom` is 0.2"][..]),
        (
            "press insult  run 5s  expect Ann: not does glare",
            &["rule `fall_out` fired", "Bea did spill(Ann)"],
        ),
        ("press insult  run 5s  expect Ann: cross(Bea) < 1", &["anger", "Bea did spill(Ann)"]),
        ("run 20s  expect Ann: goal rest active", &["cooldown lasts until"]),
    ] {
        let output =
            Folder::with_play(&format!("{play}\ntest \"it\" {{ {checks} }}")).pathema("test .");
        assert_says(&output, 1, phrases);
        assert!(stderr(&output).contains("this does not hold for Ann"));
    }
}

#[test]
fn each_binding_that_got_as_far_is_gone_into() {
    let folder = Folder::with_play(
        "area SEA  action guard(?whom: character) takes 9s  action hide
         character Ma in SEA
         character Pa in SEA { goal protect { do guard(Ma) } }
         character Junior in SEA { goal shelter { do hide when sees ?who:character and ?who does guard(self) } }",
    );
    let answer = folder.output_of("why . Junior --at 2s --not hide");
    assert_chain(
        &answer,
        &["`?who does guard(self)` does not hold", "for Ma", "Ma is doing nothing"],
    );
    assert_chain(
        &answer,
        &["`?who does guard(self)` does not hold", "for Pa", "Pa is doing guard(Ma)"],
    );
}

#[test]
fn why_not_finds_the_turns_of_conversations() {
    let folder = Folder::with_play(
        "area INN  action sing  action hum
         character Ana in INN { has merry = false }  character Rui in INN
         conversation evening(Ana, Rui) { start when merry  Ana does sing  do chorus(Ana, Rui) }
         conversation chorus(Ana, Rui) { Ana: \"La.\"  meanwhile Rui does hum }",
    );
    let not = |question| folder.output_of(&format!("why . {question} --at 2s"));
    let chain =
        ["`sing`, in the conversation `evening`", "it starts when", "`merry` does not hold"];
    assert_chain(&not("Ana --not sing"), &chain);
    assert_chain(&not("Rui --not hum"), &["in the conversation `chorus`", "a part of `evening`"]);
    assert!(!not("Rui --not sing").contains("evening"));
}

#[test]
fn why_names_the_branch_the_cooldown_and_the_goal_that_decide_a_conversation() {
    let folder = Folder::with_play(
        "area INN  sensor bell  action sing takes 3s  action hum  action jig  action scrub takes 9s
         character Ana in INN { has merry = true  has bold = false }
         character Rui in INN { has tired = false  goal chore { priority 2  start on sensor bell  do scrub } }
         conversation evening(Ana, Rui) {
           start when true
           if Rui: tired { end }
           else if Ana: merry { Rui does sing }
           else if Ana: bold { do dance(Ana, Rui) }
         }
         conversation dance(Ana, Rui) { Ana does jig }",
    );
    let ask = |question: &str| folder.output_of(&format!("why . {question}"));
    assert_chain(&ask("Rui --at 2s"), &["in the conversation `evening`", "`merry` held for Ana"]);
    for name in ["jig", "dance"] {
        let answer = ask(&format!("Ana --at 20s --not {name}"));
        assert_chain(
            &answer,
            &["a part of `evening`", "only if `bold` holds", "`bold` does not hold"],
        );
        assert_chain(&answer, &["a part of `evening`", "`merry` comes first"]);
        assert_chain(&answer, &["a part of `evening`", "cooling down, until"]);
    }
    let chain = ["waits for someone", "Rui is acting for the goal `chore`, with priority 2"];
    assert_chain(&ask("Ana --at 3s --press bell@1s"), &chain);
}
