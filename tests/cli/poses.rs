//! How the dolphins move and are filmed, over an hour of `--poses`, quiet and mashed.

use std::f64::consts::{PI, TAU};

use pathema_protocol::{Dice, Look};

use crate::harness::poses::{Row, tracks};
use crate::harness::{Folder, output_of, stdout};

const HOUR: f64 = 3600.0;

/// Presses of random buttons, with gaps drawn from a list.
fn presses(seed: u64, gaps: &[f64]) -> String {
    let mut dice = Dice::new(seed, "visitors", "");
    let mut pick = |count: usize| (dice.unit() * count as f64) as usize;
    let (mut time, mut arguments) = (5.0, String::new());
    while !gaps.is_empty() && time < HOUR {
        let sensor = ["please", "displease", "passion", "frighten"][pick(4)];
        arguments += &format!(" --press={sensor}@{time:.2}s");
        time += gaps[pick(gaps.len())];
    }
    arguments
}

#[test]
fn a_swimmer_swims_and_leaps_beside_a_walker_who_walks() {
    let line = "run tests/cli/plays/poolside.play --stage none --fast --for 30s";
    let [csv, story] = ["poses", "trace"].map(|what| output_of(&format!("{line} --{what} -")));
    assert!(
        story.contains("[Fin] cheer") && story.contains("[Keeper] cheer"),
        "each sees the other"
    );
    let tracks = tracks(&csv, |row| row.at);
    let (fin, keeper) = (&tracks["Fin"], &tracks["Keeper"]);
    assert!(fin.iter().any(|at| at[1] < -1.5) && fin.iter().any(|at| at[1] > 0.5));
    assert!(keeper.iter().all(|at| at[1] == 0.86) && keeper.last().unwrap()[0] > 8.0);
}

/// Isolda's rows, and Tristão's.
fn an_hour(seed: u64, gaps: &[f64]) -> [Vec<Row>; 2] {
    let presses = presses(seed, gaps);
    let csv =
        output_of(&format!("run --stage=none --fast --for=1h --poses=- --seed {seed} {presses}"));
    assert_eq!(csv.lines().next(), Some("time,who,x,y,z,heading,in_frame"));
    let mut tracks = tracks(&csv, |row| row);
    ["Isolda", "Tristão"].map(|who| tracks.remove(who).unwrap())
}

fn share<T>(items: &[T], holds: impl Fn(&T) -> bool) -> f64 {
    items.iter().filter(|item| holds(item)).count() as f64 / items.len() as f64
}

fn check_swimming(rows: &[Row]) {
    assert_eq!(rows.len(), 36_000);
    let plane = Look { shape: "plane".into(), length: 13.0, ..Look::default() };
    let wreck = pathema_catalog::solids(&plane, [8.0, -8.8, 6.5].into(), (-115_f32).to_radians());
    let speeds: Vec<f64> = rows.windows(2).map(|pair| pair[0].distance(&pair[1]) * 10.0).collect();
    let mut breathed = 0.0;
    for (pair, speed) in rows.windows(2).zip(speeds.windows(2)) {
        let Row { time, at, heading, .. } = pair[1];
        let turn = ((heading - pair[0].heading + PI).rem_euclid(TAU) - PI).abs();
        assert!(speed[0] <= 10.0 && (speed[1] - speed[0]).abs() < 4.0, "{speed:?} m/s at {time}s");
        assert!(turn < 0.4, "a turn of {turn} radians at {time}s");
        assert!(at[1] > -9.6, "in the seabed at {time}s");
        let centre = at.map(|metres| metres as f32).into();
        assert!(wreck.iter().all(|solid| solid.clearance(centre) > 0.1), "in the wreck at {time}s");
        assert!(time - breathed <= 120.0, "no breath from {breathed}s to {time}s");
        breathed = if at[1] > -0.6 { time } else { breathed };
    }
    let cruising = share(&speeds, |speed| (1.0..=4.0).contains(speed));
    assert!(cruising > 0.7, "cruising for {cruising} of the time");
}

fn check(seed: u64, gaps: &[f64]) {
    let [isolda, tristao] = an_hour(seed, gaps);
    check_swimming(&isolda);
    check_swimming(&tristao);
    let pairs: Vec<(Row, Row)> = isolda.iter().copied().zip(tristao).collect();
    let closest = pairs.iter().map(|(her, him)| her.distance(him)).fold(f64::MAX, f64::min);
    let area = |row: &Row| (row.at[0] > 0.0, row.at[1] > -4.5, row.at[2] > 0.0);
    let together: Vec<_> = pairs.iter().filter(|(her, him)| area(her) == area(him)).collect();
    let (her, both) = (
        share(&isolda, |row| row.in_frame),
        share(&together, |(her, him)| her.in_frame && him.in_frame),
    );
    println!(
        "seed {seed}, gaps {gaps:?}: closest {closest:.2} m, her in frame {her:.3}, both {both:.3}"
    );
    assert!(closest >= 0.5, "they came within {closest} m");
    assert!(her >= 0.95, "she is in frame for {her} of the time");
    assert!(both >= 0.7, "both are in frame for {both} of the time that they share an area");
}

#[test]
fn left_alone_they_swim_breathe_keep_apart_and_stay_in_frame() {
    (0..3).for_each(|seed| check(seed, &[]));
}

#[test]
fn with_the_buttons_mashed_they_still_do() {
    check(3, &[0.1, 0.2, 0.3, 0.5]);
    check(4, &[0.15, 0.3, 0.6, 1.2, 2.0]);
}

#[test]
fn with_a_steady_stream_of_lone_presses_they_still_do() {
    check(5, &[2.0, 4.0, 5.0, 9.0, 20.0]);
}

#[test]
fn a_swimmer_who_is_drawn_into_a_corner_or_leaps_at_an_edge_stays_near_the_water() {
    for perform in [
        "face(buoy, speed: 1.2)",
        "flee(rock)",
        "leap(height: 2)",
        "leap(height: 3)  perform wander",
    ] {
        let play = format!(
            "area SEA from (-10, -8, -10) to (10, 0, 10)  scenery water(depth: 8m)
            prop buoy in SEA at (-60, -3, 45)  prop rock in SEA at (2, -7, -1)
            action go takes 5s {{ perform {perform} }}
            character Fin in SEA at (0, -3, 0) {{
              look dolphin(length: 2m, heading: -50deg)  moves swimming(cruise: 2.4, top: 8)
              goal away {{ do go }}
            }}"
        );
        let line = "run main.play --stage none --fast --for 3min --poses -";
        let csv = stdout(&Folder::with_play(&play).pathema(line));
        let out = &tracks(&csv, |row| row.at[0].abs().max(row.at[2].abs()) - 10.0)["Fin"];
        let farthest = out.iter().copied().fold(f64::MIN, f64::max);
        assert!(out.len() == 1800 && farthest < 4.0, "{perform}: {farthest} m outside");
    }
}

#[test]
fn a_swimmer_leaps_in_a_pool_that_is_shorter_than_its_leap() {
    let play = "area POOL from (0, -6, 0) to (6, 0, 6)  scenery water(depth: 6m)
        action jump { perform leap(height: 1.3) }
        character Fin in POOL { look dolphin(length: 2m)  moves swimming(top: 8)  goal play { do jump } }";
    let line = "run main.play --stage none --fast --for 2min --trace -";
    let story = stdout(&Folder::with_play(play).pathema(line));
    assert!(story.matches("\"done\"").count() > 15 && !story.contains("failed"), "{story}");
}

#[test]
fn a_close_up_on_dry_floors_has_its_focus_behind_it() {
    let play = "area YARD from (-10, 0, -10) to (10, 3, 10)  character Rui in YARD at (6, 0.5, 0)
        action stare takes 9s { perform close_up(self), focus(Rui), hold }
        character Ana in YARD at (0, 0.5, 0) { goal look { do stare } }";
    let line = "run main.play --stage none --fast --for 8s --poses -";
    let csv = stdout(&Folder::with_play(play).pathema(line));
    assert!(tracks(&csv, |row| row.in_frame).values().all(|seen| seen[79]), "{csv}");
}
