//! The days of the street's residents, as rehearsals tell them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde::Deserialize;

use super::houses;
use crate::harness::{Process, command, output_of, pathema, succeeded_quietly, words};

const DAYS: u64 = 30;
/// The seconds after midnight at which the street opens.
const OPENS: f64 = 7.0 * 3600.0;
/// What is done in a bedroom or in the living room.
const INTERRUPTIBLE: [&str; 6] = ["sleep", "doze", "relax", "read", "chat", "fidget"];

/// A directive or an outcome.
#[derive(Deserialize)]
struct Deed<'a> {
    time: f64,
    who: &'a str,
    verb: &'a str,
    text: Option<&'a str>,
    result: Option<&'a str>,
}

#[test]
fn the_street_passes_its_own_tests_with_no_warning() {
    assert!(succeeded_quietly(&pathema(&["test", "street"])).ends_with(" passed, 0 failed\n"));
}

#[test]
fn for_a_month_everyone_eats_washes_and_sleeps_daily_and_no_bathroom_holds_two() {
    let line =
        format!("rehearse street --watch house_1..100@0s --for {}h --trace -", 24 * DAYS + 17);
    let mut month = Process::start(command(&words(&line)).stdout(Stdio::piped()));
    let mut days = BTreeMap::<(String, String), BTreeSet<u64>>::new();
    let (mut bathrooms, mut waits) = (BTreeMap::<String, String>::new(), 0);
    for line in BufReader::new(month.0.stdout.take().unwrap()).lines().map(Result::unwrap) {
        if !line.contains("\"verb\"") {
            continue;
        }
        let Deed { time, who, verb, text, result } = serde_json::from_str(&line).unwrap();
        let house = who.split("_resident").next().unwrap();
        match (result, verb) {
            // One has the bathroom from setting out for it until being out of it again.
            (None, _) if text.unwrap().contains("_bathroom]") => {
                assert_eq!(bathrooms.entry(house.into()).or_insert(who.into()), who, "{line}");
            }
            (None, "fidget") => waits += 1,
            (Some("done"), "come_out") => _ = bathrooms.remove(house),
            (Some("done"), "eat" | "wash" | "sleep") => {
                let day = ((OPENS + time) / 86_400.0) as u64;
                days.entry((who.into(), verb.into())).or_default().insert(day);
            }
            (Some("cancelled"), _) => assert!(INTERRUPTIBLE.contains(&verb), "{line}"),
            _ => assert_ne!(result, Some("failed"), "{line}"),
        }
    }
    assert_eq!(month.exit_code(), Some(0));
    assert!(waits > 1000, "no one wanted the bathroom while it was taken");
    for house in houses("--houses 100") {
        for who in (0..house.members.len()).map(|position| house.resident(position)) {
            for verb in ["eat", "wash", "sleep"] {
                let done = &days[&(who.clone(), verb.into())];
                assert!((1..=DAYS).all(|day| done.contains(&day)), "{who}: {verb} on {done:?}");
            }
        }
    }
}

#[test]
fn a_house_tells_the_same_story_whatever_else_is_watched() {
    let story = |options: &str| {
        let line = format!("rehearse street --for 2d --trace - {options}");
        let trace = output_of(&line);
        Vec::from_iter(trace.lines().filter(|line| line.contains("house_5_")).map(String::from))
    };
    let alone = story("--watch house_5@3h --watch none@12h --watch house_5@30h");
    assert!(alone.len() > 200);
    let others = "--watch house_70..90@0s --watch house_2..60@3h --watch house_9@12h";
    assert!(alone == story(&format!("{others} --watch house_1..40@30h --threads 2")));
}
