//! Where walkers can go, and where they are put.

use glam::{Vec2, vec2};

use super::run::{FIELD, ROOMS, Run, once, person};

const NO_ROUTE: &str = "no route leads there";

#[test]
fn a_walker_goes_by_the_door_at_her_cruising_speed_and_then_stands_quite_still() {
    let ann = person("Ann", "WEST at (1, 0, 1)", "do go(end); do note(self.area)");
    let run = Run::of(&[ROOMS, "prop end is spot in EAST at (11, 0, 1)", &ann], "--for 30s");
    let (arrived, track) = (run.done("Ann", "go"), &run.tracks["Ann"]);
    // The shortest way is 12.1 m.
    assert!((8.5..10.5).contains(&arrived), "{arrived}");
    assert!(run.at("Ann", arrived).at.distance(vec2(11.0, 1.0)) <= 0.25);
    let in_the_door = Vec::from_iter(track.iter().filter(|row| (row.at.x - 6.0).abs() < 0.1));
    assert!(!in_the_door.is_empty());
    assert!(in_the_door.iter().all(|row| (4.24..4.76).contains(&row.at.y)), "{in_the_door:?}");
    assert!((run.fastest(0.0) - 1.34).abs() < 0.02, "{}", run.fastest(0.0));
    assert_eq!(run.fastest(arrived + 1.0), 0.0);
    assert!(track.iter().all(|row| row.y == 0.86));
    assert_eq!(run.notes("Ann"), ["EAST"]);
    run.assert_smooth();
}

#[test]
fn what_cannot_be_reached_fails_at_once() {
    let set = "
        area CELL from (12, 0, 12) to (16, 3, 16) { look tiles(walls: 2.6m) }
        area LAKE from (2, 0, 10) to (10, 3, 18) { look pond }
        area ISLAND from (30, 0, 0) to (34, 3, 4)
        prop inside is spot in CELL at (14, 0, 14)
        prop buoy is spot in LAKE at (6, 0, 14)
        prop safe in CELL at (12.4, 0, 14) { look fridge(heading: 90) }
        prop cot in CELL at (14, 0, 12.6) { look bed(heading: 90) }
        character Max is person in CELL at (15.5, 0, 15.5)";
    let tries =
        ["inside", "buoy", "safe", "Max", "CELL", "LAKE", "ISLAND"].map(|to| format!("go({to})"));
    let tries = tries.iter().map(String::as_str).chain([
        "settle(cot)",
        "line_up(safe)",
        "chat(Max)",
        "take(safe)",
    ]);
    let steps =
        String::from_iter(tries.map(|call| format!("try {{ do {call} }} else {{ wait 0.1s }};")));
    let run = Run::of(&[FIELD, set, &person("Ann", "FIELD at (11, 0, 11)", &steps)], "--for 20s");
    let verbs = ["go", "settle", "line_up", "chat", "take"];
    let outcomes = verbs.iter().flat_map(|verb| run.outcomes("Ann", verb));
    assert_eq!(Vec::from_iter(outcomes.map(|outcome| outcome.1)), [NO_ROUTE; 11]);
    assert!(run.last("Ann").at.distance(vec2(11.0, 11.0)) < 0.2);
}

#[test]
fn a_crate_that_is_put_in_the_way_is_walked_round_and_one_that_is_removed_opens_a_way() {
    let set = "
        area HALL from (0, 0, 0) to (40, 3, 6)
        area BAY from (19, 0, 2) to (21, 3, 4)
        area STORE from (50, 0, 0) to (54, 3, 4)
        prop end is spot in HALL at (39, 0, 3)
        prop start is spot in HALL at (1, 0, 3)
        prop crate in STORE { look box(width: 1.9m, depth: 1.9m) }";
    let ann = person("Ann", "HALL at (1, 0, 3)", "do go(end); do go(start)");
    let max = person("Max", "STORE", "wait 5s; do place(crate, BAY); wait 25s; do discard(crate)");
    let run = Run::of(&[set, &ann, &max], "--for 65s");
    let passes =
        Vec::from_iter(run.tracks["Ann"].iter().filter(|row| (row.at.x - 20.0).abs() < 0.6));
    let (out, back) = passes.iter().partition::<Vec<&&_>, _>(|row| row.time < 30.0);
    assert!(!out.is_empty() && out.iter().all(|row| (row.at.y - 3.0).abs() > 1.1), "{out:?}");
    assert!(!back.is_empty() && back.iter().all(|row| (row.at.y - 3.0).abs() < 0.3), "{back:?}");
}

#[test]
fn a_door_that_is_blocked_on_the_way_fails_the_directive_until_the_block_is_picked_up() {
    let set = "
        area DOORWAY from (5.5, 0, 4) to (6.5, 3, 5)
        prop end is spot in EAST at (11, 0, 1)
        prop crate in EAST at (9, 0, 5) { look box }";
    let ann =
        person("Ann", "WEST at (1, 0, 1)", "try { do go(end) } else { wait 12s }; do go(end)");
    let max = person(
        "Max",
        "EAST at (10, 0, 3)",
        "wait 1s; do place(crate, DOORWAY); do take(crate); do go(end)",
    );
    let run = Run::of(&[ROOMS, set, &ann, &max], "--for 30s");
    assert!(run.ended("Ann", "go", NO_ROUTE) < 2.5);
    assert_eq!(run.outcomes("Ann", "go")[1].1, "done");
}

#[test]
fn a_crowd_with_no_points_is_placed_clear_of_walls_water_furniture_and_itself() {
    let set = "
        area HALL from (0, 0, 0) to (30, 3, 20) { look tiles(walls: 2.6m) }
        area POOL from (10, 0, 5) to (20, 3, 10) { look pond }
        area CELL from (40, 0, 0) to (48, 3, 5) { look tiles(walls: 2.6m) }
        prop crate in HALL at (5, 0, 15) { look box(width: 4m, depth: 4m) }
        cast 1000 guest is person in HALL
        cast 100 inmate is person in CELL";
    let run = Run::of(&[set, &person("Ann", "HALL", "do stay")], "--for 0.5s");
    assert_eq!(run.tracks.len(), 1101);
    run.assert_no_one_overlaps();
    assert_eq!(run.fastest(0.0), 0.0);
    for (who, track) in &run.tracks {
        let past = |centre: Vec2, half: Vec2| (track[0].at - centre).abs() - half;
        let gap = |centre, half| past(centre, half).max(Vec2::ZERO).length();
        assert!(gap(vec2(15.0, 7.5), vec2(5.0, 2.5)) >= 0.25, "{who}");
        assert!(gap(vec2(5.0, 15.0), vec2(2.0, 2.0)) >= 0.25, "{who}");
        let (centre, half) = if who.starts_with("inmate") {
            ((44.0, 2.5), (3.66, 2.16))
        } else {
            ((15.0, 10.0), (14.66, 9.66))
        };
        assert!(gap(centre.into(), half.into()) == 0.0, "{who} is in a wall");
    }
}

#[test]
fn those_who_are_spawned_or_put_in_mid_run_land_on_no_one() {
    let host = "action invite takes 0.1s { spawn person in WEST }";
    let steps = "do invite;".repeat(40) + "do place(self, WEST); do note(self.area)";
    let run = Run::of(&[ROOMS, host, &person("Ann", "EAST", &steps)], "--for 25s");
    assert_eq!(run.tracks.len(), 41);
    assert!(run.tracks.values().all(|track| track.last().unwrap().at.x < 5.66));
    assert_eq!(run.notes("Ann"), ["WEST"]);
    run.assert_no_one_overlaps();
}

#[test]
fn furniture_with_no_points_never_blocks_a_door() {
    let set = "kind crate is prop { look box }\ncast 14 block is crate in WEST, EAST";
    for seed in 0..8 {
        let ann = person("Ann", "WEST", "do go(EAST); do go(WEST)");
        let run = Run::of(&[ROOMS, set, &ann], &format!("--for 60s --seed {seed}"));
        assert_eq!(Vec::from_iter(run.outcomes("Ann", "go").iter().map(|it| it.1)), ["done"; 2]);
    }
}

#[test]
fn a_party_sent_to_a_room_ends_well_inside_it_and_leaves_the_door_free() {
    let party = format!("cast 20 guest is person in WEST {{ {} }}", once("do go(EAST)"));
    let run = Run::of(&[ROOMS, &party], "--for 50s");
    for who in run.tracks.keys() {
        let at = run.at(who, run.done(who, "go")).at;
        assert!(at.x > 6.3 && at.distance(vec2(6.0, 4.5)) > 1.2, "{who} stopped at {at}");
    }
    assert_eq!(run.fastest(45.0), 0.0);
    run.assert_no_one_overlaps();
    run.assert_smooth();
}

#[test]
fn one_is_in_the_smallest_area_and_is_raised_by_a_platform() {
    let set = "
        area RUG from (4, 0, 4) to (16, 3, 16)
        area MAT from (9, 0, 9) to (11, 3, 11)
        prop dais in FIELD at (10, 0, 18) { look platform(height: 0.3m) }";
    let steps =
        ["MAT", "RUG", "FIELD", "dais"].map(|to| format!("do go({to}); do note(self.area);"));
    let run =
        Run::of(&[FIELD, set, &person("Ann", "FIELD at (1, 0, 1)", &steps.concat())], "--for 60s");
    assert_eq!(run.notes("Ann"), ["MAT", "RUG", "FIELD", "FIELD"]);
    assert_eq!((run.at("Ann", 0.0).y, run.last("Ann").y), (0.86, 1.16));
}

#[test]
fn a_long_way_round_is_given_its_time_and_a_hopeless_errand_is_given_up() {
    let set = "
        area HALL from (0, 0, 0) to (120, 3, 4)
        wall from (0, 0, 2) to (118, 0, 2)
        prop end is spot in HALL at (1, 0, 3)";
    let ann = person("Ann", "HALL at (1, 0, 1)", "do go(end)");
    let max =
        person("Max", "HALL at (50, 0, 0.3)", "try { do dash(end, pace: 0) } else { wait 1s }");
    let run = Run::of(&[set, &ann, &max], "--for 330s");
    assert!(run.done("Ann", "go") > 170.0);
    assert!(run.ended("Max", "dash", "it took too long") < 325.0);
}

#[test]
fn a_group_that_is_sent_to_one_place_again_and_again_comes_to_rest() {
    for place in [
        "prop place is spot in FIELD at (10, 0, 10)",
        "prop place in FIELD at (10, 0, 10) { look box(width: 1m) }",
        "character place is person in FIELD at (10, 0, 10)",
        "area place from (7, 0, 7) to (13, 3, 13) { look gravel }",
        "character place is person in FIELD at (10, 0, 10)  # chat",
        "character place is person in FIELD at (10, 0, 10)  # trail",
    ] {
        let verb = place.split_once("# ").map_or("go", |it| it.1);
        let group =
            format!("cast 30 visitor is person in FIELD {{ goal attend {{ do {verb}(place) }} }}");
        let run = Run::of(&[FIELD, place, &group], "--for 100s");
        assert_eq!(run.fastest(80.0), 0.0, "{place}");
        for who in run.tracks.keys() {
            assert!(run.last(who).at.distance(vec2(10.0, 10.0)) < 4.5, "{who}: {place}");
        }
    }
}
