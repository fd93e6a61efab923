//! The replacement modules in `examples/`, each with the two built-in modules.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::harness::poses::tracks;
use crate::harness::{
    Folder, PATHEMA, assert_passes_in_a_browser, command, pathema, read_file, repository, stderr,
    stdout, succeeded_quietly, trace, with_input, words,
};

const MIND: [&str; 2] = ["--mind", "exec:python3 examples/python_mind/mind.py"];
const BODY: [&str; 2] = ["--body", "exec:python3 examples/python_body/body.py"];

/// The standard output of a command with some modules replaced. It must give no warning.
#[track_caller]
fn with(modules: &[&str], line: &str) -> String {
    let output = command(&words(line)).args(modules).args(["--patience", "2min"]).output().unwrap();
    assert!(!stderr(&output).contains("warning"), "{}", stderr(&output));
    assert!(output.status.success(), "{}{}", stdout(&output), stderr(&output));
    stdout(&output)
}

/// The trace of a minute and a half of the dolphins, in which each button is pressed. The last
/// press comes in the middle of the answer to the one before.
fn story(modules: &[&str]) -> Vec<Value> {
    let presses =
        "--press please@5s --press displease@20s --press passion@30s --press frighten@32s";
    trace(&with(modules, &format!("run --fast --stage none --for 90s --trace - {presses}")))
}

/// The verbs of someone's directives that ended in a certain way.
fn ended<'a>(story: &'a [Value], who: &str, result: &str) -> BTreeSet<&'a str> {
    let lines = story.iter().filter(|line| line["who"] == who && line["result"] == result);
    lines.map(|line| line["verb"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_answers_the_buttons(story: &[Value]) {
    let done = ended(story, "Isolda", "done");
    assert!(done.is_superset(&["rejoice", "protest", "flinch", "blow"].into()), "{done:?}");
    assert!(ended(story, "Isolda", "cancelled").contains("adore") && !done.contains("adore"));
    assert!(ended(story, "Tristão", "done").contains("blow"));
}

#[test]
fn the_python_modules_conform() {
    for module in [MIND, BODY] {
        let verdict = with(&module, "conform");
        assert!(verdict.trim_end().ends_with(" passed, 0 failed"), "{verdict}");
    }
}

#[test]
fn the_python_mind_drives_the_dolphins_and_answers_the_buttons() {
    let story = story(&MIND);
    assert_answers_the_buttons(&story);
    assert!(ended(&story, "Isolda", "done").contains("swim"));
    assert_eq!(ended(&story, "Tristão", "done"), ["blow", "follow"].into());
    assert!(story.iter().all(|line| line["result"] != "failed"));
}

#[test]
fn the_python_body_lets_the_dolphins_rise_hunt_and_answer() {
    assert_answers_the_buttons(&story(&BODY));
    let story = trace(&with(&BODY, "run --fast --stage none --for 4min --trace -"));
    // `move_up` needs the mind to hear of crossings, and `eat` needs it to hear of places.
    assert!(story.iter().any(|line| line["goal"] == "move_up" && line["change"] == "succeeded"));
    assert!(story.iter().any(|line| line["verb"] == "eat" && line["result"] == "done"));
    assert!(story.iter().any(|line| line["who"] == "mullet_11" && line["result"] == "done"));
}

#[test]
fn the_python_body_moves_no_one_faster_than_they_can_swim() {
    let poses = with(&[MIND, BODY].concat(), "run --fast --stage none --for 20s --poses -");
    let tracks = tracks(&poses, |row| row);
    let strides =
        Vec::from_iter(tracks["Isolda"].windows(2).map(|pair| pair[0].distance(&pair[1])));
    // Her top speed is 8 m/s, and there is a row every 100 ms.
    assert!(strides.iter().all(|&stride| stride <= 0.8), "{strides:?}");
    assert!(strides.iter().sum::<f64>() > 15.0, "{strides:?}");
}

#[test]
fn the_python_mind_and_body_work_together() {
    let story = story(&[MIND, BODY].concat());
    assert_answers_the_buttons(&story);
    // Each takes 4 s, even if he is beside her already.
    let follows = story.iter().filter(|line| line["verb"] == "follow" && line["result"] == "done");
    assert!((5..=22).contains(&follows.count()));
}

#[test]
fn the_village_passes_its_own_tests() {
    let verdicts = succeeded_quietly(&pathema(&["test", "examples/village"]));
    assert!(verdicts.contains(" passed, 0 failed"));
}

/// Plays the village. Each turn is what is typed, and a phrase that must come in reply.
#[track_caller]
fn play(turns: &[(&str, &str)]) {
    let mut game = Command::new("python3");
    game.arg(repository("examples/village/game.py")).arg(PATHEMA);
    let output = with_input(&mut game, &Vec::from_iter(turns.iter().map(|turn| turn.0)).join("\n"));
    let transcript = succeeded_quietly(&output);
    let replies = Vec::from_iter(transcript.split("\nDay ").skip(1));
    assert!(replies.len() >= turns.len(), "{transcript}");
    for ((typed, phrase), reply) in turns.iter().zip(replies) {
        assert!(reply.contains(phrase), "`{typed}` did not bring `{phrase}`:\n{transcript}");
    }
}

#[test]
fn a_theft_is_gossiped_about_and_the_grudge_outlasts_the_anger() {
    play(&[
        ("go to the forge", "With you: Bento."),
        ("take knife", "Thief! That is my knife!"),
        ("look", "Bento (furious)"),
        ("go orchard", "With you: Rosa."),
        ("talk to Rosa", "You are new here"),
        ("go square", "You carry: knife."),
        ("wait 4", "that Stranger stole the knife."),
        ("talk to Rosa", "I know about Bento's knife"),
        ("give knife to Rosa", "I want no part of it"),
        ("give knife to Bento", "Bento takes back the knife"),
        ("wait 72", "Leaving: Bento, Marta, Nuno, Rosa."),
        ("look", "Bento (cold, with the knife)"),
        ("sorry Bento", "Words are cheap."),
    ]);
}

#[test]
fn a_gift_is_remembered_and_repaid() {
    play(&[
        ("go bakery", "You see: loaf, cake."),
        ("ask Marta for the cake", "I hardly know you."),
        ("go river", "flowers"),
        ("take flowers", "You take the flowers."),
        ("go bakery", "Marta"),
        ("give flowers to Marta", "I shall not forget it."),
        ("go square", "You are at the square."),
        ("wait 4", "Stranger brought me the flowers!"),
        ("talk Nuno", "you are the one who brought Marta the flowers"),
        ("ask Marta for cake", "I have no cake here"),
        ("go bakery", "You see: loaf, cake."),
        ("wait", "Arriving: Marta."),
        ("ask Marta for cake", "Take the cake, and welcome."),
        ("look", "You carry: cake."),
    ]);
}

#[test]
fn the_village_helps_a_player_who_is_lost() {
    play(&[
        ("dance", "give THING to NAME"),
        ("go home", "Name one of: bakery, forge"),
        ("take cake", "There is nothing here to take."),
        ("talk Marta", "There is no one here."),
        ("wait -1", "wait [HOURS]"),
        ("wait 99999999", "wait [HOURS]"),
        ("quit", "08:00"),
    ]);
}

#[test]
fn the_mind_that_the_guide_shows_whole_conforms_and_answers_a_button() {
    let (page, folder) = (read_file("docs/modules.md"), Folder::empty());
    let program = page.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    folder.write("my_mind.py", program);
    let mind = ["--mind", &format!("exec:python3 '{}'", folder.path("my_mind.py").display())];
    assert!(with(&mind, "conform").contains(" passed, 0 failed"));
    assert!(ended(&story(&mind), "Isolda", "done").contains("leap"));
}

#[test]
fn the_web_stage_works_in_a_browser() {
    let installed = repository("examples/web_stage/node_modules");
    assert!(installed.is_dir(), "run ./setup test, for npm's packages");
    assert_passes_in_a_browser("web_stage");
}
