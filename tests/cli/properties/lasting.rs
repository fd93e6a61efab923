//! A mind that runs for months: its state survives being stored, and does not grow.

use std::path::{Path, PathBuf};

use glam::Vec2;
use pathema_mind::Play;
use pathema_mind::hosting::MindModule;
use pathema_protocol::{
    Change, Datum, Ground, Input, Module, News, Report, Script, Snapshot, Time,
};

use crate::harness::{Folder, files, repository};

/// Makes minds for a play, with a trace or without. It is the text, unless that is empty.
fn minds(path: &Path, text: &str) -> impl Fn(bool) -> MindModule + use<> {
    let play = if text.is_empty() { Play::load(path) } else { Play::from_text(text) }.unwrap();
    move |trace| MindModule::new(&play, 0, 0, trace)
}

/// The news that all of a script's directives have been done.
fn outcomes(script: &Script) -> Vec<News> {
    let done = |change: &Change| match change {
        Change::Direct(directive) => Some(News::Done { id: directive.id }),
        _ => None,
    };
    script.changes.iter().filter_map(done).collect()
}

/// A mind that is traced and witnessed must decide as one does that is neither, and has just been
/// read back from text. Every sensor is pressed at the third step.
fn check_resuming(path: &Path, text: &str) {
    let new_mind = minds(path, text);
    let mut mind = new_mind(true);
    let cast = mind.insight().characters();
    mind.insight().witness(cast.into_iter().take(4));
    let sensors = mind.programme().sensors;
    let mut news = Vec::new();
    for step in 0..5 {
        let pressed = sensors.iter().filter(|_| step == 2);
        let inputs = pressed.map(|sensor| Input::Press { sensor: sensor.name.clone() }).collect();
        let report = Report { news, inputs, ..Report::default() };
        let stored = mind.snapshot().unwrap().text();
        let mut twin = new_mind(false);
        twin.restore(&Snapshot::from_text(&stored).unwrap()).unwrap();
        let script = mind.write(step * 1000, report.clone());
        let twins = twin.write(step * 1000, report);
        assert_eq!(script.changes, twins.changes, "{} at step {step}", path.display());
        news = outcomes(&script);
    }
    let [state, again] = [&mind, &new_mind(false)].map(|mind| mind.snapshot().unwrap());
    assert_ne!(state, again, "nothing has happened in {}", path.display());
}

#[test]
fn every_conformance_play_goes_on_exactly_from_a_stored_state() {
    // Its crowds would take longer to store than all the rest together.
    let is_small = |path: &&PathBuf| !path.ends_with("chance_crowds.play");
    for path in files("tests/plays/conformance", "play").iter().filter(is_small) {
        check_resuming(path, "");
    }
}

#[test]
fn a_rule_that_draws_goes_on_exactly_after_most_of_its_facts_have_gone() {
    let play = "area ROOM  sensor bell  fact n(number)  fact cut
        action say(lot: 0)
        character Ann in ROOM {
          believes n(0)
          rule count when believes n(?x) and ?x < 69 and time < 1s -> believe n(?x + 1)
          rule draw when believes n(?x) and random(0, 1) < 2 -> feel joy 1
          rule trim when believes cut and believes n(?x) and ?x > 5 -> forget n(?x)
          on sensor bell -> believe cut
          goal talk { do say(lot: random(0, 1)) }
        }";
    check_resuming(Path::new("main.play"), play);
}

#[test]
fn numbers_that_are_out_of_all_measure_do_not_spoil_a_state() {
    let play = "area ROOM  character Ann in ROOM { has neuroticism = 5000 in 0..9999 }";
    let mut mind = minds(Path::new("main.play"), play)(false);
    let ground = Ground {
        floors: vec![[Vec2::ZERO, Vec2::ONE], [Vec2::ZERO, Vec2::INFINITY]],
        barriers: vec![[Vec2::NAN; 4]],
    };
    let news = vec![News::Surveyed { site: None, ground }];
    mind.write(0, Report { news, ..Report::default() });
    let stored = mind.snapshot().unwrap().text();
    assert_eq!(mind.restore(&Snapshot::from_text(&stored).unwrap()), Ok(()));
}

#[test]
fn a_state_from_a_later_release_is_refused_in_words() {
    let mut mind = minds(Path::new("main.play"), "area ROOM  character Ann in ROOM")(false);
    let stored = mind.snapshot().unwrap().text();
    assert!(stored.starts_with(r#"{"version":3,"#), "{stored}");
    let later = Snapshot::from_text(r#"{"version":4,"shape":"unheard of"}"#).unwrap();
    let refusal = mind.restore(&later).unwrap_err().to_string();
    assert!(refusal.contains("version 4, from a later release"), "{refusal}");
}

#[test]
fn residents_outlast_an_edit_however_their_houses_have_come_and_gone() {
    let street = format!("use {:?}", repository("scripts/street/main.play"));
    let (folder, edit) = (Folder::with_play(&street), format!("{street}  sensor bell"));
    let mut mind = minds(&folder.path("main.play"), "")(false);
    let (who, hunger) = ("house_2_resident_1", Datum::Number(0.123));
    let watches = ["house_1", "house_2", "house_2..5"];
    let watches = watches.map(|name| Input::Watch { names: vec![name.into()] });
    let set = Input::Set { who: who.into(), attribute: "hunger".into(), value: hunger.clone() };
    mind.write(
        0,
        Report { inputs: watches.into_iter().chain([set]).collect(), ..Report::default() },
    );

    folder.write("main.play", edit);
    let mut edited = minds(&folder.path("main.play"), "")(false);
    assert_eq!(edited.resume(&mind.snapshot().unwrap()), Ok(Some(Vec::new())));
    assert_eq!(edited.read(who, "hunger"), Ok(hunger));
}

/// A play's state must be no larger after 400 steps than after 100, but for its longer numbers.
fn check_flat(play: &str, report_at: impl Fn(Time) -> Report) {
    let mut mind = minds(Path::new("main.play"), play)(false);
    let mut sizes = Vec::new();
    let mut news = Vec::new();
    for step in 0..=400 {
        let mut report = report_at(step);
        report.news.extend(news);
        let script = mind.write(step * 100, report);
        assert!(script.errors.is_empty(), "{:?}", script.errors);
        news = outcomes(&script);
        if step == 100 || step == 400 {
            sizes.push(mind.snapshot().unwrap().text().len());
        }
    }
    assert!(sizes[1] < sizes[0] + 400, "{sizes:?}");
}

#[test]
fn a_plan_that_never_ends_keeps_no_claims_on_what_has_gone() {
    let play = "area POND  kind fish
        action angle { spawn fish in POND }
        action eat(?fish: fish) { remove ?fish }
        character Ann in POND {
          goal feed {
            plan { while true { do angle  find sees ?fish: fish  claim ?fish  do eat(?fish) } }
          }
        }";
    check_flat(play, |_| Report::default());
}

#[test]
fn one_who_dozes_with_others_in_sight_keeps_none_of_their_deeds() {
    let play = "play \"Dozers\" { pace ensemble }
        area YARD  area CELLAR { dormant }  action wave
        character Ann in YARD { goal greet { do wave } }
        character Bea in CELLAR { sight 120deg, 10m  on any wave -> desirability 1 }";
    check_flat(play, |_| {
        let saw = News::Saw { who: "Bea".into(), gained: vec!["Ann".into()], lost: Vec::new() };
        Report { news: vec![saw], ..Report::default() }
    });
}

#[test]
fn the_survey_of_a_house_that_has_already_closed_is_not_kept() {
    let play = include_str!("../../plays/conformance/towns.play");
    check_flat(&play.replace("houses 50", "houses 500"), |step| {
        let ground = Ground { floors: vec![[Vec2::ZERO, Vec2::ONE]], barriers: Vec::new() };
        let site = Some(format!("flat_{}", step + 1).into());
        Report {
            news: vec![News::Surveyed { site, ground }],
            inputs: vec![Input::Watch { names: Vec::new() }],
            ..Report::default()
        }
    });
}
