//! The dolphins' story and how it is filmed, with the real body and camera.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use pathema_body::Body;
use pathema_catalog::{Solid, solids};
use pathema_mind::{Play, hosting::MindModule};
use pathema_protocol::{Input, Look, Module, Report};
use pathema_stage::Stage;
use serde_json::Value;

use crate::harness::{output_of, trace};

const DOLPHINS: [(&str, f32); 2] = [("Isolda", 2.0), ("Tristão", 2.7)];

/// What she does with a plaything when a press breaks a game off. It takes none of her body.
const TIDYING: [&str; 3] = ["drop", "burst", "gulp"];

fn perform(options: &str) -> Vec<Value> {
    trace(&output_of(&format!("run --stage none --fast --trace - {options}")))
}

fn time(line: &Value) -> f64 {
    line["time"].as_f64().unwrap()
}

/// Each of someone's actions that ended: its verb, its beginning and its end.
fn deeds<'a>(story: &'a [Value], who: &str) -> Vec<(&'a str, f64, f64)> {
    let (mut begun, mut deeds) = (BTreeMap::new(), Vec::new());
    for line in story.iter().filter(|line| line["who"] == who) {
        match (line["type"].as_str().unwrap(), line["verb"].as_str()) {
            ("directive", Some(verb)) => _ = begun.insert(verb, time(line)),
            ("outcome", Some(verb)) => deeds.push((verb, begun[verb], time(line))),
            _ => {}
        }
    }
    deeds
}

#[test]
fn left_alone_no_action_takes_a_quarter_and_any_two_minutes_hold_a_whole_exchange() {
    for seed in 0..2 {
        let story = perform(&format!("--for 1h --seed {seed}"));
        for (who, _) in DOLPHINS {
            let mut spent = BTreeMap::<_, f64>::new();
            for (verb, from, to) in deeds(&story, who) {
                *spent.entry(verb).or_default() += (to - from) / 3600.0;
            }
            assert!(spent.len() > 25 && spent.values().all(|&it| it <= 0.25), "{who}: {spent:?}");
        }
        let (mut began, mut last_whole) = (0.0, 0.0);
        for line in &story {
            assert!(time(line) - last_whole <= 120.0, "none is whole from {last_whole}s");
            match line["change"].as_str().filter(|_| line["type"] == "conversation") {
                Some("started") => began = time(line),
                Some("ended") => last_whole = began,
                _ => {}
            }
        }
    }
}

#[test]
fn each_answer_is_one_phrase_with_four_displays_and_he_reacts() {
    let answers = [
        ("please", "rejoice", "frolic"),
        ("displease", "protest", "back_up"),
        ("passion", "adore", "cut_in sulk"),
        ("frighten", "flinch", "guard"),
    ];
    let presses = (0..80).map(|n| format!("--press {}@{}s ", answers[n % 4].0, 10 + 21 * n));
    let story = perform(&format!("--for 30min {}", String::from_iter(presses)));
    let (hers, his) = (deeds(&story, "Isolda"), deeds(&story, "Tristão"));
    let mut follow_ups = BTreeSet::new();
    for (_, answer, reactions) in answers {
        let (mut displays, mut count) = (BTreeSet::new(), 0);
        for &(_, from, to) in hers.iter().filter(|it| it.0 == answer) {
            let is_display =
                |it: &&(&str, _, f64)| it.1 == from && it.0 != answer && !TIDYING.contains(&it.0);
            let display = hers.iter().find(is_display).unwrap();
            displays.insert(display.0);
            let follow_up =
                hers.iter().find(|it| it.1 >= from + 1.0 && !TIDYING.contains(&it.0)).unwrap();
            assert_eq!(follow_up.1, to.max(display.2), "a gap after {display:?}");
            follow_ups.insert(follow_up.0);
            // Only air comes before her.
            let is_reaction = |it: &str| reactions.contains(it) || ["rise", "blow"].contains(&it);
            let is_soon = |from| (to..to + 1.0).contains(from);
            assert!(his.iter().any(|it| is_reaction(it.0) && is_soon(&it.1)), "{answer} at {from}");
            count += 1;
        }
        displays.remove("snatch_air");
        assert_eq!((count, displays.len()), (20, 4), "{answer}: {displays:?}");
    }
    let meant = ["take_a_bow", "leap", "turn_away", "linger", "look_back"];
    assert!(follow_ups.is_subset(&meant.into()), "{follow_ups:?}");
}

/// Of the dolphin nearest the middle of a picture: its share of the width from nose to tail, as it is foreshortened,
/// and whether its centre is hidden by the wreck or the other.
fn criticise(stage: &Stage) -> (f32, bool) {
    let (eye, target, field) = stage.view().camera();
    let (ahead, width) = ((target - eye).normalize(), 2.0 * (field / 2.0).tan() * 4.0 / 3.0);
    let seen = |point: Vec3| (point - eye) / (point - eye).dot(ahead).max(0.01) / width;
    let mut bodies = DOLPHINS.map(|(who, length)| {
        let pose = stage.sightings().find(|it| *it.pose.who == *who).unwrap().pose;
        (pose.position, pose.rotation() * Vec3::Z * length / 2.0, 0.1 * length)
    });
    let aside = |point: Vec3| (point - eye).angle_between(ahead);
    bodies.sort_by(|one, other| aside(one.0).total_cmp(&aside(other.0)));
    let [(centre, half, _), (other, along, radius)] = bodies;
    let plane = Look { shape: "plane".into(), length: 13.0, ..Look::default() };
    let mut screens = solids(&plane, [8.0, -8.8, 6.5].into(), (-115_f32).to_radians());
    screens.push(Solid { from: other - 0.7 * along, to: other + 0.7 * along, radius });
    let mut sightline = (0..40).map(|step| eye.lerp(centre, step as f32 / 40.0));
    let is_hidden = sightline.any(|at| screens.iter().any(|it| it.clearance(at) < 0.0));
    (seen(centre + half).distance(seen(centre - half)), is_hidden)
}

#[test]
fn the_subject_is_large_and_unhidden_and_a_shot_lasts() {
    const TICKS: u64 = 90_000;
    for press_every in [u64::MAX, 550] {
        let mut mind = MindModule::new(&Play::load("dolphins").unwrap(), 0, 0, false);
        let (mut body, mut stage) = (Body::default(), Stage::new((1024, 768)));
        body.open(&mind.programme()).unwrap();
        stage.open(&mind.programme()).unwrap();
        let (mut report, mut counts) = (Report::default(), [0_u32; 3]);
        for tick in 0..TICKS {
            if tick % press_every == press_every - 1 {
                let button = ["please", "displease", "passion", "frighten"]
                    [(tick / press_every) as usize % 4];
                stage.input(Input::Press { sensor: button.into() });
            }
            let (time, eye) = (20 * tick, stage.view().camera().0);
            let frame = body.step(time, mind.write(time, report)).unwrap();
            report = stage.step(time, frame).unwrap();
            let ((share, is_hidden), moved) =
                (criticise(&stage), eye.distance(stage.view().camera().0));
            for (count, holds) in counts.iter_mut().zip([share >= 0.2, is_hidden, moved > 1.0]) {
                *count += u32::from(holds);
            }
        }
        let [large, hidden, cuts] = counts.map(|count| f64::from(count) / TICKS as f64);
        let shot = 0.02 / cuts;
        println!(
            "large for {large:.3} of the time, hidden for {hidden:.4}, with shots of {shot:.1} s"
        );
        assert!(large > 0.7 && hidden < 0.002 && shot > 5.0);
    }
}
