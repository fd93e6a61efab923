//! Lines and conversations as audiences, authors and games meet them.

mod interactive;
mod translation;
#[cfg(all(feature = "graphics", target_os = "linux"))]
mod window;

use std::collections::BTreeSet;

use pathema::{Mind, Order, Play};
use serde_json::Value;

use crate::harness::{Folder, ann, files, output_of, trace};

/// The texts of a trace's lines of one type.
fn texts(story: &str, sort: &str) -> Vec<String> {
    let lines = trace(story).into_iter().filter(|line| line["type"] == sort);
    lines.map(|line| line["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn strings_are_dealt_in_rounds_and_none_comes_twice_running() {
    let play = ann(r#"says hum "a", "b", "c", "d"  goal g { do hum }"#, "action hum takes 1s");
    let folder = Folder::with_play(&play);
    let dealt = |seed| {
        texts(&folder.output_of(&format!("rehearse . --for 400s --seed {seed} --trace -")), "line")
    };
    let said = dealt(0);
    assert_eq!(said.len(), 400);
    assert!(said.chunks(4).all(|round| BTreeSet::from_iter(round).len() == 4));
    assert!(said.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(dealt(0) == said && dealt(1) != said);
}

#[test]
fn a_caption_is_in_the_story_and_knows_only_what_its_actor_does() {
    let world =
        r#"area CELLAR  prop purse in CELLAR  action wonder { caption "In {purse.area}?" }"#;
    let folder = Folder::with_play(&ann("goal g { do wonder }", world));
    assert!(folder.output_of("rehearse . --for 1s").contains("(In none?)"));
    let story = folder.output_of("run . --stage none --fast --for 1s --trace -");
    assert_eq!(texts(&story, "caption"), ["In none?"]);
}

#[test]
fn a_state_saved_in_mid_conversation_resumes_on_the_same_turn() {
    let folder = Folder::empty();
    let run = |options| folder.output_of(&format!("run --stage none --fast --trace - {options}"));
    let whole = run("inn --locale pt --for 40s");
    let (first, rest) = (run("inn --locale pt --for 12s --save s"), run("--resume s --for 28s"));
    assert!(texts(&first, "line").len() >= 2 && texts(&rest, "line").len() >= 3);
    assert_eq!(first + &rest, whole);
}

#[test]
fn a_recording_is_replayed_in_its_language() {
    let folder = Folder::empty();
    let story =
        folder.output_of("run inn --locale pt --stage none --fast --for 9s --record r --trace -");
    assert!(!texts(&story, "line")[0].contains("Thieves"));
    assert_eq!(folder.output_of("replay r --trace -"), story);
}

#[test]
fn why_names_the_line_that_won_and_what_its_rivals_lacked() {
    let lines = r#"has cross = true  has tired = false  goal g { do greet }
        says greet "Hello."  says greet when cross "Go away."
        says greet when cross and tired "Not now.""#;
    let answer = Folder::with_play(&ann(lines, "action greet")).output_of("why . Ann --at 0s");
    for phrase in
        ["said \"Go away.\"", "not \"Hello.\": it has only 0 points", "not \"Not now.\"", "tired"]
    {
        assert!(answer.contains(phrase), "no `{phrase}` in\n{answer}");
    }
}

#[test]
fn the_report_counts_each_string() {
    let lines = r#"goal g { do hum }  says hum "Often."  says hum when time > 1h "Never.""#;
    let folder = Folder::with_play(&ann(lines, "action hum takes 1s"));
    let page = folder.output_of("rehearse . --for 10s --seeds 2 --report -");
    let figures = page.split_once("id=\"figures\"").unwrap().1.split_once('>').unwrap().1;
    let figures: Value = serde_json::from_str(figures.split_once("</script").unwrap().0).unwrap();
    let sayings = figures["plays"][0]["sayings"].as_array().unwrap().iter();
    let counts = Vec::from_iter(
        sayings.map(|it| (it["text"].as_str().unwrap(), it["count"].as_u64().unwrap())),
    );
    assert_eq!(counts, [("Often.", 20), ("Never.", 0)]);
}

#[test]
fn a_voice_sets_the_length_of_its_action_and_is_heard() {
    let folder = Folder::with_play(&ann("", "sound ambience = sea"));
    folder.output_of("run . --stage none --fast --for 7s --wav voice.wav");
    let lines = r#"says hum "Hm." id hum voice "voice.wav"  goal g { do hum }"#;
    folder.write("main.play", ann(lines, "action hum"));
    let story = trace(&folder.output_of("rehearse . --for 8s --trace -"));
    let lines = Vec::from_iter(
        story.iter().filter(|line| line["id"] == "hum").map(|it| it["time"].as_f64().unwrap()),
    );
    assert_eq!(lines, [0.0, 7.3]);
    folder.output_of("run . --stage none --fast --for 3s --wav heard.wav");
    assert!(folder.bytes("heard.wav")[100_000..].iter().any(|&byte| (8..248).contains(&byte)));
}

#[test]
fn a_game_is_given_choices_and_lines_in_its_language() {
    let mut mind = Mind::new(&Play::load("inn").unwrap(), 0);
    mind.set_locale("pt-BR").unwrap();
    let (mut lines, mut offered) = (Vec::new(), Vec::new());
    for time in 0..60 {
        for order in mind.step(time * 1000) {
            match order {
                Order::Direct(directive) => mind.done(directive.id),
                Order::Say(line) => lines.push(line),
                Order::Offer { choices, .. } => offered = choices,
                _ => {}
            }
        }
    }
    assert_eq!((&*lines[1].who, &*lines[1].called), ("Bram", "Velho Bram"));
    assert!(mind.choose("Player", "Talk to Old Bram").is_err());
    mind.choose("Player", &offered[0]).unwrap();
    let orders = mind.step(60_000);
    assert!(
        orders.iter().any(
            |it| matches!(it, Order::Direct(it) if it.text.starts_with("[Player] meet [Bram]"))
        )
    );
}

#[test]
fn at_least_half_of_the_inn_is_dialogue_and_all_of_it_is_translated() {
    let paths = files("scripts/inn", "play")
        .into_iter()
        .filter(|it| !it.ends_with("tests.play") && !it.ends_with("aims.play"));
    let text: String = paths.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let lines = Vec::from_iter(
        text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#')),
    );
    let is_spoken = |line: &&&str| {
        line.starts_with("says ")
            || line.starts_with("option ")
            || line.contains(": \"") && !line.contains("colour:") && !line.contains("shirt:")
    };
    let spoken = lines.iter().filter(is_spoken).count();
    assert!(2 * spoken >= lines.len(), "{spoken} of {}", lines.len());
    let folder = Folder::empty();
    folder.output_of("new . --from inn");
    let before = folder.read("locales/pt.po");
    let counts = folder.output_of("translate .");
    let counts = Vec::from_iter(counts.split(' ').filter_map(|word| word.parse::<u32>().ok()));
    assert_eq!(counts, [counts[0]; 2]);
    assert_eq!(folder.read("locales/pt.po"), before);
    assert!(output_of("rehearse inn --for 1h").contains("heavier by a locket"));
}
