//! Land, water and air in one set, with stairs, and floors that cost more than others.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use crate::harness::poses::{Row, tracks};
use crate::harness::{Folder, assert_says, output_of};

fn poses(play: &str, time: &str) -> BTreeMap<String, Vec<Row>> {
    let folder = Folder::with_play(play);
    tracks(&folder.output_of(&format!("run . --stage none --fast --for {time} --poses -")), |it| it)
}

fn is_over_the_pond([x, _, z]: [f64; 3]) -> bool {
    (2.0..=6.2).contains(&x) && (-2.0..=2.4).contains(&z)
}

#[test]
fn in_the_glade_each_keeps_to_its_element_and_the_fox_never_walks_sideways() {
    let tracks = tracks(&output_of("run glade --stage none --fast --for 5min --poses -"), |it| it);
    assert!(tracks["koi_1"].iter().all(|row| is_over_the_pond(row.at) && row.at[1] < 0.0));
    assert!(tracks["Vixen"].iter().all(|row| !is_over_the_pond(row.at)));
    let heights = Vec::from_iter(tracks["swallow_1"].iter().map(|row| row.at[1]));
    assert!(heights.iter().all(|&y| y > 0.0) && heights.iter().any(|&y| y > 2.5));
    let is_perched = |pair: &[Row]| pair[0].distance(&pair[1]) == 0.0 && pair[0].at[1] < 1.5;
    assert!(tracks["swallow_1"].windows(2).filter(|it| is_perched(it)).count() > 100);
    let steps =
        Vec::from_iter(tracks["Vixen"].windows(2).filter(|it| it[0].distance(&it[1]) > 0.04));
    assert!(steps.len() > 500);
    for pair in steps {
        let way = (pair[1].at[0] - pair[0].at[0]).atan2(pair[1].at[2] - pair[0].at[2]);
        let slip = ((way - pair[1].heading + PI).rem_euclid(TAU) - PI).abs();
        assert!(slip < 0.8, "{slip} radians at {}s", pair[1].time);
    }
}

#[test]
fn a_flock_keeps_together() {
    let play = "area LAND from (-20, 0, -20) to (20, 2, 20) { look grass }
        area SKY from (-20, 2, -20) to (20, 12, 20)
        action wheel takes 10s { perform flock }
        cast 20 bird in SKY { look bird  moves flying  goal fly { do wheel } }";
    let birds = Vec::from_iter(poses(play, "1min").into_values());
    for moment in (300..600).step_by(50) {
        let apart =
            birds.iter().map(|it| it[moment].distance(&birds[0][moment])).sum::<f64>() / 20.0;
        assert!((0.5..6.0).contains(&apart), "{apart} m apart at {moment}");
        assert!(birds[0][moment].distance(&birds[0][moment - 1]) > 0.1);
    }
}

#[test]
fn a_creature_of_two_elements_crosses_between_them() {
    let play = "area BANK from (0, 0, 0) to (20, 2, 10) { look grass }
        area POOL from (8, -2, 2) to (16, 0, 8) { look water }
        path BANK <-> POOL
        prop holt in BANK at (2, 0, 2) { look mark }
        action swim takes 10s goes to POOL
        action rest takes 10s goes to holt
        character Otter in BANK at (2, 0, 8) {
          look quadruped  moves walking(legs: 4), swimming
          goal once { start when time < 1s  plan { do swim  do rest } }
        }";
    let otter = &poses(play, "1min")["Otter"];
    assert!(otter.iter().any(|row| row.at[0] > 9.0 && row.at[1] < 0.06), "it paddles, half sunk");
    let [x, y, z] = otter.last().unwrap().at;
    assert!((x - 2.0).hypot(z - 2.0) < 1.0 && y > 0.0, "{x} {y} {z}");
    assert!(
        otter.windows(2).all(|pair| pair[0].distance(&pair[1]) < 0.9),
        "it hops by less than its length"
    );
}

#[test]
fn a_walker_takes_the_stairs_to_the_floor_above_and_comes_down_again() {
    let play = "area HALL from (0, 0, 0) to (12, 3, 8) { look tiles }
        area STEPS from (6, 0, 0) to (11, 3, 2) { look stairs }
        area LOFT from (0, 3, 0) to (6, 6, 8) { look boards }
        path HALL <-> STEPS <-> LOFT
        prop above in LOFT at (2, 3, 6) { look mark }
        prop below in HALL at (2, 0, 6) { look mark }
        action go(?to:prop) takes 20s goes to ?to
        character Ann in HALL at (3, 0, 6) {
          look person(height: 1.8)
          goal once { start when time < 1s  plan { do go(above)  do go(below) } }
        }";
    let ann = &poses(play, "90s")["Ann"];
    let is_at = |row: &Row, y: f64| {
        (row.at[0] - 2.0).hypot(row.at[2] - 6.0) < 0.6 && (row.at[1] - y).abs() < 0.01
    };
    assert!(ann.iter().any(|row| is_at(row, 3.9)) && is_at(ann.last().unwrap(), 0.9));
    assert!(ann.windows(2).all(|pair| pair[0].distance(&pair[1]) < 0.35));
    let mut climbing = ann.iter().filter(|row| (1.0..3.8).contains(&row.at[1]));
    assert!(climbing.all(|row| (6.0..=11.0).contains(&row.at[0]) && row.at[2] <= 2.0));
}

#[test]
fn a_walker_keeps_to_a_path_unless_the_lawn_is_as_cheap() {
    let on_the_lawn = |cost| {
        let play = format!(
            "area LAWN from (0, 0, 0) to (20, 3, 20) {{ look grass(cost: {cost}) }}
            area WEST from (0, 0, 0) to (2, 3, 20) {{ look gravel }}
            area SOUTH from (2, 0, 18) to (20, 3, 20) {{ look gravel }}
            path WEST <-> SOUTH
            prop gate in SOUTH at (19, 0, 19) {{ look mark }}
            action go takes 40s goes to gate
            character Ann in WEST at (1, 0, 1) {{ look person  goal leave {{ do go }} }}"
        );
        let ann = &poses(&play, "40s")["Ann"];
        assert!(ann.last().unwrap().at[0] > 18.0);
        ann.iter().filter(|row| row.at[0] > 2.5 && row.at[2] < 17.5).count()
    };
    assert!(on_the_lawn(1) > 100 && on_the_lawn(3) == 0);
}

#[test]
fn what_cannot_be_drawn_or_cannot_move_is_warned_of() {
    let folder = Folder::with_play(
        "area YARD from (0, 0, 0) to (9, 3, 9) { look grass }
        scenery school
        character Ann in YARD { look person }
        character Fin in YARD { look dolphin }",
    );
    let warnings =
        ["this scenery is not drawn", "`Fin` starts in `YARD`, but on land it has to walk"];
    assert_says(&folder.pathema("check ."), 0, &warnings);
}

#[test]
fn a_resident_has_a_name_and_goes_out_along_the_street() {
    let folder = Folder::copy_of("scripts/street");
    let (old, new) = (
        "goes to ?room uninterruptible\naction take",
        "goes to ?room { caption \"{self} sets off.\" }\naction take",
    );
    folder.edit("activities.play", old, new);
    let line = "run . --stage none --fast --for 65min --watch house_1..3@0s";
    let story = folder.output_of(&format!("{line} --trace -"));
    let captions = Vec::from_iter(story.lines().filter_map(|it| it.split_once(" sets off.")));
    let names = folder.read("census.play");
    assert!(!captions.is_empty());
    assert!(captions.iter().all(|it| names.contains(it.0.rsplit('"').next().unwrap())));
    let tracks = tracks(&folder.output_of(&format!("{line} --poses -")), |it| it.at);
    assert!(tracks.values().any(|track| track.last().unwrap()[0] > track[0][0] + 14.0));
}
