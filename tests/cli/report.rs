//! `rehearse --report` and `--visitors`: the figures here, and the page in tests/browser.

use serde_json::{Value, json};

use crate::control::show::named;
use crate::harness::{
    Folder, ann, assert_passes_in_a_browser, assert_says, output_of, succeeded, trace,
};

const KNOWN: &str = "tests/cli/plays/known.play";

fn page(options: &str) -> String {
    output_of(&format!("rehearse {options} --report -"))
}

fn figures(options: &str) -> Value {
    let page = page(options);
    let (_, rest) = page.split_once(r#"id="figures">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// A group's figures in the first rehearsal.
fn group(options: &str, name: &str) -> Value {
    named(&figures(options)["plays"][0]["runs"][0]["groups"], "name", name).clone()
}

fn sum(numbers: &Value) -> u64 {
    numbers.as_array().unwrap().iter().map(|number| number.as_u64().unwrap()).sum()
}

#[track_caller]
fn assert_near(found: &Value, wanted: f64, within: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() <= within, "{found} is not near {wanted}");
}

#[test]
fn time_in_goals_is_exact() {
    let ann = group(&format!("{KNOWN} --for 1min"), "Ann");
    let daydream = named(&ann["goals"], "name", "daydream");
    assert_eq!(ann["presence"]["total"], 60_000);
    assert_eq!(daydream["active"]["total"], 15_000);
    let bins = (0..60).map(|second| if (10..25).contains(&second) { 1000 } else { 0 });
    assert_eq!(daydream["active"]["timeline"]["bins"], json!(Vec::from_iter(bins)));
    assert_eq!(daydream["endings"], json!([0, 0, 1]));
    assert_eq!(daydream["links"], json!([["activates", "answer_back"]]));
    assert_eq!(daydream["place"], format!("{KNOWN}:25:3"));
    assert_eq!(ann["actions"]["work"]["starts"]["count"], 60);

    // Here the bins have been joined many times over, and the run opens late.
    let ann = group(&format!("{KNOWN} --start 15s --for 1h"), "Ann");
    let [daydream, toil] =
        ["daydream", "toil"].map(|goal| &named(&ann["goals"], "name", goal)["active"]);
    assert_eq!(daydream["timeline"]["width"], 64_000);
    assert_eq!(daydream["timeline"]["bins"][0], 10_000);
    assert_eq!(sum(&toil["timeline"]["bins"]), 3_600_000);
}

#[test]
fn a_cast_is_one_group_and_those_who_leave_are_counted_no_longer() {
    let guests = group(&format!("{KNOWN} --for 1min"), "guest");
    assert_eq!(guests["most"], 3);
    assert_eq!(guests["presence"]["total"], 3 * 20_000);
    assert_eq!(named(&guests["goals"], "name", "go")["active"]["total"], 3 * 20_000);
}

#[test]
fn a_towns_residents_count_only_while_they_are_watched() {
    let watches = "--watch house_1@0s --watch none@10min --watch house_2@50min";
    let story = trace(&output_of(&format!("rehearse street --for 1h {watches} --trace -")));
    let woken = story.iter().filter(|line| line["type"] == "woke").count();
    let residents = group(&format!("street --for 1h {watches}"), "resident");
    assert!(woken > 1);
    assert_eq!(residents["presence"]["total"], woken * 600_000);
}

#[test]
fn samples_give_the_means_and_the_distributions() {
    let ann = group(&format!("{KNOWN} --for 1min"), "Ann");
    let (thirst, late) = (&ann["needs"]["thirst"], &ann["features"]["late"]);
    assert_near(&thirst["all"][1], 30.0, 0.1);
    assert_near(&thirst["timeline"]["bins"][20][1], 20.5, 0.125);
    assert_eq!(thirst["distribution"]["width"], 2.0);
    let bars = thirst["distribution"]["bars"].as_object().unwrap();
    assert_eq!(Vec::from_iter(bars.values()), [&json!(2000.0); 30]);
    assert_eq!((&late["is_truth"], &late["all"]), (&json!(true), &json!([0.0, 0.25, 1.0])));

    // Her love is renewed every second, and hardly fades in between.
    let love = ann["emotions"]["love"]["all"][1].as_f64().unwrap();
    let bond = &ann["bonds"]["Bob"]["love"];
    assert_near(&bond["peak"], love, love * 0.02);
    assert_near(&bond["total"], love * 60_000.0, 10.0);
    assert_eq!(bond["onsets"], 1);
    assert_eq!(Vec::from_iter(ann["emotions"].as_object().unwrap().keys()), ["love"]);
}

#[test]
fn starving_and_flipping_are_told_from_idling_and_ending() {
    let ann = group(&format!("{KNOWN} --for 1min"), "Ann");
    let goal = |name| named(&ann["goals"], "name", name);
    assert_eq!(goal("doodle")["waiting"]["behind"], json!({ "toil": 60_000.0 }));
    for name in ["toil", "content", "daydream"] {
        assert_eq!(goal(name)["waiting"]["behind"], json!({}), "{name}");
        assert_eq!(goal(name)["flips"], 0, "{name}");
    }
    assert_eq!(goal("squint")["starts"]["count"], 30);
    assert_eq!(goal("squint")["flips"], 29);
    assert_eq!(goal("daydream")["next"], json!({ "squint": 1 }));
}

#[test]
fn a_plan_waits_for_all_its_resources_and_keeps_them_between_steps() {
    let goals = "resources hands, voice
        goal knit { priority 5 plan { while true { do work wait 9s } } }
        goal recite { priority 3 plan { do shout do work } }
        goal fidget { priority 2 do work }
        goal bide { priority 9 plan { wait 1h do work } }";
    let actions = "action work uses hands takes 1s\naction shout uses voice takes 1s";
    let folder = Folder::with_play(&ann(goals, actions));
    let ann = group(&format!("{} --for 1min", folder.path("main.play").display()), "Ann");
    let behind = |name| named(&ann["goals"], "name", name)["waiting"]["behind"].clone();
    let (always, never) = (json!({ "knit": 60_000.0 }), json!({}));
    assert_eq!(["recite", "fidget"].map(behind), [always.clone(), always]);
    assert_eq!(["knit", "bide"].map(behind), [never.clone(), never]);
}

#[test]
fn responses_are_put_down_to_their_sensor() {
    let options = format!("{KNOWN} --for 1min --press bell@5s --press dud@20s --press bell@40s");
    let ann = group(&options, "Ann");
    let shouts =
        json!({ "count": 2, "windows": 2, "after": { "0": { "presses": 2, "delay": 4000 } } });
    assert_eq!(ann["actions"]["shout"]["starts"], shouts);
    assert_eq!(ann["actions"]["work"]["starts"]["windows"], 12);
}

#[test]
fn lines_are_counted_over_all_the_seeds() {
    let report = figures(&format!("{KNOWN} --for 1min --press bell@5s --seed 7 --seeds 3"));
    let (play, runs) = (&report["plays"][0], report["plays"][0]["runs"].as_array().unwrap());
    assert_eq!(Vec::from_iter(runs.iter().map(|run| &run["seed"])), ["7", "8", "9"]);
    let count = |keyword: &str, line: u32| {
        let is_it = |found: &&Value| {
            let place = found["place"].as_str().unwrap();
            found["keyword"] == keyword && place.starts_with(&format!("{KNOWN}:{line}:"))
        };
        play["lines"].as_array().unwrap().iter().find(is_it).unwrap()["count"].as_u64().unwrap()
    };
    let counts = [("on", 19), ("rule", 20), ("do", 22), ("goal", 23), ("do", 23)];
    assert_eq!(counts.map(|(keyword, line)| count(keyword, line)), [3, 0, 180, 3, 0]);
}

#[test]
fn a_report_changes_no_story_and_is_the_same_each_time() {
    let plays = ["dolphins --for 10min --visitors 6/min", "casino --for 1min", "street --for 6h"];
    for play in plays {
        let folder = Folder::empty();
        let told = |more| folder.output_of(&format!("rehearse {play} --trace - {more}"));
        let plain = told("");
        assert!(plain.lines().count() > 50 && plain == told("--report one.html"), "{play}");
        folder.output_of(&format!("rehearse {play} --threads 2 --report two.html"));
        assert!(folder.bytes("one.html") == folder.bytes("two.html"), "{play}");
    }
}

#[test]
fn a_report_does_not_grow_with_the_run() {
    // Both have 94 bins. The longer one's numbers have more digits.
    let [short, long] = ["1500s", "96000s"]
        .map(|length| figures(&format!("{KNOWN} --for {length} --visitors 2/min")).to_string());
    assert!(long.len() < short.len() * 3 / 2, "{} and {}", short.len(), long.len());
}

#[test]
fn visitors_press_at_their_rate_and_by_the_seed() {
    let presses = |seed: u32| {
        let line = format!("rehearse {KNOWN} --for 10min --visitors 1/s --seed {seed} --trace -");
        let story = trace(&output_of(&line));
        Vec::from_iter(story.into_iter().filter(|line| line["type"] == "sensor"))
    };
    let first = presses(1);
    for sensor in ["bell", "dud"] {
        let count = first.iter().filter(|line| line["sensor"] == sensor).count();
        assert!((250..350).contains(&count), "{count} of {sensor}");
    }
    assert!(first == presses(1) && first != presses(2));
}

#[test]
fn visitors_do_not_keep_a_finished_play_going() {
    let folder = Folder::with_play(
        "play \"Brief\" { ends when idle }\narea ROOM\nsensor bell\ncharacter Ann in ROOM\n",
    );
    let output = folder.pathema("rehearse . --cycles 1000 --visitors 1/s --summary -");
    assert_eq!(trace(&succeeded(&output))[0]["cycles"], 1);
}

#[test]
fn who_narrows_the_printed_story_and_not_the_trace() {
    let folder = Folder::empty();
    let run = |more| folder.pathema(&format!("rehearse --for 30s --press please@5s {more}"));
    let whole = succeeded(&run("--trace whole.jsonl"));
    let part = succeeded(&run("--trace part.jsonl --who Tristão --who mullet_1"));
    let is_theirs = |line: &&str| {
        let first = line.split_whitespace().nth(1).unwrap().trim_matches(['[', ']']);
        let is_with_him = line.contains("the conversation") && line.contains("Tristão");
        is_with_him || ["Tristão", "mullet_1", "please"].contains(&first)
    };
    assert_eq!(Vec::from_iter(part.lines()), Vec::from_iter(whole.lines().filter(is_theirs)));
    assert!(part.contains("[Tristão]") && part.len() < whole.len() / 2);
    assert!(folder.read("whole.jsonl") == folder.read("part.jsonl"));
    assert_says(&run("--who Isolde"), 2, &["--who", "`Isolda`"]);
    let unwatched = folder.pathema("rehearse street --for 1min --who house_2_resident_1");
    assert_says(&unwatched, 0, &["`house_2_resident_1` had no part"]);
}

#[test]
fn mistaken_options_are_refused_before_anything_is_written() {
    let folder = Folder::with_play("area ROOM\ncharacter Ann in ROOM\n");
    for (options, phrase) in [
        ("--visitors 2", "such as 2/min"),
        ("--visitors 0/min", "more than 0"),
        ("--visitors 1/0s", "at most 100/s"),
        ("--visitors 2/week", "one of the units"),
        ("--visitors 2/min --report r.html", "has no sensor to press"),
        ("--seeds 3", "--report"),
        ("--seeds 0 --report r.html", "1..=32"),
        ("--compare missing --report r.html", "there is no play `missing`"),
        ("--report main.play", "will not be written over"),
        ("--report r.html --trace r.html", "two outputs"),
    ] {
        assert_says(&folder.pathema(&format!("rehearse . {options}")), 2, &[phrase]);
        assert!(!folder.path("r.html").exists(), "{options}");
    }
}

#[test]
fn the_page_works_in_a_browser() {
    assert_passes_in_a_browser("report");
}
