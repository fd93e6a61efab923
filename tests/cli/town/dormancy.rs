//! Leaving a house, and coming back to it.

use std::collections::BTreeMap;

use pathema::{Mind, Play, Value as Datum};
use serde_json::Value;

use super::houses;
use crate::harness::{output_of, trace};

const HOUR: f64 = 3600.0;

fn rehearse(options: &str) -> Vec<Value> {
    trace(&output_of(&format!("rehearse street --trace - {options}")))
}

#[test]
fn figure_fifteen_a_house_left_at_midnight_is_found_on_its_curve_at_ten() {
    // The street opens at 07:00, so these are 19:00, 24:00, 10:00 and 18:00.
    let lines =
        rehearse("--watch house_1..20@12h --watch none@17h --watch house_1..20@27h --for 35h");
    let is_unwatched = |line: &&Value| {
        (17.0 * HOUR + 0.001..27.0 * HOUR).contains(&line["time"].as_f64().unwrap())
    };
    assert_eq!(lines.iter().find(is_unwatched), None);
    let energy = |who: &str, change: &str, hours: f64| {
        let is_it = |line: &&Value| {
            line["who"] == who && line["type"] == change && line["time"] == hours * HOUR
        };
        lines.iter().find(is_it).unwrap()["needs"]["energy"].as_f64().unwrap()
    };
    let mut checked = 0;
    for house in houses("--houses 20") {
        for (position, _) in
            house.members.iter().enumerate().filter(|member| member.1.schedule == "morning")
        {
            let who = house.resident(position);
            // The curve is 0.45 at 19:00. From 0.254 at 24:00 it rises to 0.95, and is 0.825 at 10:00.
            assert!((energy(&who, "woke", 12.0) - 0.45).abs() <= 0.06);
            // A sleep that was under way has run its course, and filled it.
            let is_its_sleep = |line: &Value| {
                line["who"] == who
                    && line["time"] == 27.0 * HOUR
                    && line["verb"] == "sleep"
                    && line["result"] == "done"
            };
            let peak = if lines.iter().any(is_its_sleep) {
                1.0
            } else {
                energy(&who, "dozed", 17.0) + 0.95 - 0.254
            };
            let expected = peak.min(1.0) - (0.95 - 0.825);
            assert!((energy(&who, "woke", 27.0) - expected).abs() < 1e-9, "{who}");
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn at_any_hour_of_any_year_workers_are_out_and_sleepers_are_in_their_own_beds() {
    let street = houses("--houses 60");
    for (hour, years) in [(3.5, 0), (5.0, 10), (9.0, 1), (15.0, 0), (19.0, 50), (23.5, 1)] {
        let back = (17.0 + hour + f64::from(years) * 365.0 * 24.0) * HOUR;
        let visits = format!("--watch house_1..60@0s --watch none@5h --watch house_1..60@{back}s");
        let mut doing = BTreeMap::new();
        for line in rehearse(&format!("{visits} --for {}s", back + 30.0)) {
            if line["type"] == "directive" && line["time"].as_f64().unwrap() >= back {
                doing.insert(line["who"].as_str().unwrap().to_owned(), line["text"].clone());
            }
        }
        for house in &street {
            for (position, member) in house.members.iter().enumerate() {
                let text = doing[&house.resident(position)].as_str().unwrap();
                assert_eq!(text.ends_with("_elsewhere]"), member.is_out_at(hour), "{hour}: {text}");
                let earlier =
                    house.furniture[..member.bed].iter().filter(|piece| piece.kind == "bed");
                let number = Some(earlier.count() + 1).filter(|&number| number > 1);
                let bed = format!(
                    "sleep [house_{}_bed{}]",
                    house.id,
                    number.map(|number| format!("_{number}")).unwrap_or_default()
                );
                let is_night = match &*member.schedule {
                    "morning" => !(6.0..23.0).contains(&hour),
                    _ => (3.0..9.5).contains(&hour),
                };
                assert_eq!(text.contains(&bed), is_night, "{hour}: {text}");
            }
        }
    }
}

#[test]
fn a_game_can_set_and_read_a_resident_whom_no_one_watches() {
    let mut mind = Mind::new(&Play::load("street").unwrap(), 0);
    let who = "house_765432_resident_1";
    mind.set(who, "tempo", &Datum::Number(3.0)).unwrap();
    assert!(mind.step(0).is_empty() && mind.step(86_400_000).is_empty());
    assert_eq!(mind.read(who, "tempo").unwrap(), Datum::Number(3.0));
    let refusal = mind.put(who, "house_765432_kitchen").unwrap_err().to_string();
    assert!(refusal.contains("not watched"), "{refusal}");
}
