//! Seats, lines and posts.

use glam::{Vec2, vec2};

use super::run::{FIELD, ROOMS, Run, once, person};

const NO_SEAT: &str = "there is no free seat";
const STOOL: &str =
    "prop perch in FIELD at (10, 0, 10) { look stool }\nprop away is spot in FIELD at (2, 0, 18)";

#[test]
fn every_kind_of_seat_is_filled_and_emptied_with_no_overlap_and_no_jump() {
    let pieces = [
        ("table", 4),
        ("table(width: 2.4m)", 6),
        ("counter", 6),
        ("roulette", 5),
        ("bench", 3),
        ("sofa(heading: 130)", 3),
        ("bed(width: 1.6m)", 2),
        ("toilet", 1),
        ("chair", 1),
        ("platform", 8),
        ("stall", 3),
    ];
    for (look, seats) in pieces {
        let steps =
            once("try { do settle(it); wait until time > 25s; do go(YARD) } else { wait 1s }");
        let set = format!(
            "area YARD from (20, 0, 0) to (28, 3, 20)
            prop it in FIELD at (10, 0, 10) {{ look {look}\nseats {seats} }}
            cast {} guest is person in FIELD {{ {steps} }}",
            seats + 1
        );
        let run = Run::of(&[FIELD, &set], "--for 50s");
        let (seated, refused) = run.tracks.keys().partition::<Vec<_>, _>(|who| {
            run.outcomes(who, "settle").first().unwrap_or_else(|| panic!("{look}: {who}")).1
                == "done"
        });
        assert_eq!(seated.len(), seats, "{look}");
        run.ended(refused[0], "settle", NO_SEAT);
        for who in seated {
            assert_eq!(run.at(who, run.done(who, "settle")).at, run.at(who, 25.0).at, "{look}");
            run.done(who, "go");
        }
        run.assert_no_one_overlaps();
        run.assert_smooth();
    }
}

#[test]
fn a_bench_against_a_wall_is_sat_on_from_its_own_room() {
    let bench = "prop pew in EAST at (6.4, 0, 2) { look bench(heading: 90) }";
    let ann = person("Ann", "WEST at (5.5, 0, 2)", "do settle(pew); do dine; do stay; do go(WEST)");
    let run = Run::of(&[ROOMS, bench, &ann], "--for 35s");
    for time in [run.done("Ann", "settle"), run.done("Ann", "stay") - 0.3] {
        assert!(
            run.at("Ann", time).at == vec2(6.4, 2.0) && run.at("Ann", time).faces(vec2(12.0, 2.0))
        );
    }
    assert!(run.tracks["Ann"].iter().all(|row| (row.at.x - 6.0).abs() > 0.3 || row.at.y > 3.7));
    run.done("Ann", "go");
    run.assert_smooth();
}

#[test]
fn a_seat_is_freed_however_its_sitter_is_interrupted() {
    let cases = [
        // On the way, as she sits down, and when she is seated.
        ("do stay", 1.0, true),
        ("do stay", 3.3, true),
        ("do stay", 8.0, true),
        ("do go(away)", 8.0, true),
        ("do discard(self)", 8.0, true),
        ("do place(self, YARD)", 8.0, true),
        // Never.
        ("do stay", 99.0, false),
    ];
    for (instead, when, is_freed) in cases {
        let ann = format!(
            "area YARD from (20, 0, 0) to (24, 3, 4)
            character Ann is person in FIELD at (6, 0, 10) {{ {}
              goal urgent {{ priority 5\nuses body\nstart on sensor first\nplan {{ {instead}\nwait 1h }} }}
            }}",
            once("do settle(perch); do dine(time: 100)")
        );
        let max = person(
            "Max",
            "FIELD at (14, 0, 10)",
            "wait 10s; try { do settle(perch) } else { wait 1s }",
        );
        let run = Run::of(&[FIELD, STOOL, &ann, &max], &format!("--for 25s --press first@{when}s"));
        run.ended("Max", "settle", if is_freed { "done" } else { NO_SEAT });
        assert_eq!(run.last("Max").at == vec2(10.0, 10.0), is_freed, "{instead} at {when}");
        run.assert_no_one_overlaps();
    }
}

#[test]
fn someone_who_stands_on_a_seat_makes_way_and_a_sitter_whose_seat_goes_gets_up() {
    let set = "
        prop pew in FIELD at (10, 0, 10) { look bench }
        prop perch in FIELD at (5, 0, 10) { look stool }
        character Eve is person in FIELD at (10, 0, 10.6)
        character Ida is person in FIELD at (5, 0, 10)";
    let ann =
        person("Ann", "FIELD at (10, 0, 14)", "do settle(pew); do discard(pew); do settle(perch)");
    let run = Run::of(&[FIELD, set, &ann], "--for 25s");
    assert_eq!(run.outcomes("Ann", "settle").len(), 2);
    assert_eq!(run.last("Ann").at, vec2(5.0, 10.0));
    run.assert_no_one_overlaps();
}

#[test]
fn a_line_serves_one_at_a_time_in_order_bends_at_a_wall_and_never_times_out() {
    let set = format!(
        "area SHOP from (0, 0, 0) to (12, 3, 5) {{ look tiles(walls: 2.6m) }}
        area STREET from (12, 0, 0) to (22, 3, 5)
        door from (12, 0, 0.5) to (12, 0, 2.5)
        prop till in SHOP at (4, 0, 1) {{ look stove }}
        cast 10 guest is person in STREET {{ {} }}",
        once("do line_up(till); do stay(time: 20); do go(STREET)")
    );
    let run = Run::of(&[&set], "--for 260s");
    let mut turns = Vec::from_iter(run.tracks.keys().map(|who| (run.done(who, "line_up"), who)));
    turns.sort_by(|one, other| one.0.total_cmp(&other.0));
    assert!(
        turns.windows(2).all(|pair| (20.0..26.0).contains(&(pair[1].0 - pair[0].0))),
        "{turns:?}"
    );
    for &(time, who) in &turns {
        let head = run.at(who, time + 10.0);
        assert!(head.at.distance(vec2(4.0, 1.75)) < 0.35 && head.faces(vec2(4.0, 1.0)), "{head:?}");
    }
    let line = Vec::from_iter(turns[1..].iter().map(|turn| run.at(turn.1, turns[1].0 + 18.0).at));
    assert!(line.windows(2).all(|pair| pair[0].distance(pair[1]) < 1.1), "{line:?}");
    run.assert_no_one_overlaps();
}

#[test]
fn a_line_closes_up_when_those_in_it_are_interrupted_or_removed() {
    let quitter = |name: &str, x: u32| {
        let urgent = "goal urgent { priority 5\nuses body\nstart on sensor first\nplan { do dine\nwait 1h } }";
        let steps = once("do line_up(till); do stay(time: 100)");
        format!("character {name} is person in FIELD at (10, 0, {x}) {{ {steps}\n{urgent} }}")
    };
    let ann = person("Ann", "FIELD at (10, 0, 12)", "do line_up(till)");
    let max = person("Max", "FIELD at (1, 0, 1)", "wait 20s; do discard(Ida)");
    let ida = person("Ida", "FIELD at (10, 0, 9)", "do line_up(till)");
    let till = "prop till in FIELD at (10, 0, 2) { look stall }";
    let run = Run::of(
        &[FIELD, till, &quitter("Eve", 4), &quitter("Flo", 6), &ida, &ann, &max],
        "--for 30s --press first@12s",
    );
    assert!((12.0..19.0).contains(&run.done("Ida", "line_up")));
    assert!((20.0..25.0).contains(&run.done("Ann", "line_up")));
    run.assert_no_one_overlaps();
}

#[test]
fn attendants_stand_side_by_side_behind_a_counter_and_talk_across_it() {
    let bar = "prop bar in FIELD at (10, 0, 10) { look counter\nseats 1 }";
    let ann = person("Ann", "FIELD at (10, 0, 13)", "do serve(bar); wait 10s; do chat(Max)");
    let eve = person("Eve", "FIELD at (3, 0, 16)", "do serve(bar)");
    let max = person("Max", "FIELD at (16, 0, 16)", "do settle(bar); wait 10s; do chat(Ann)");
    let run = Run::of(&[FIELD, bar, &ann, &eve, &max], "--for 30s");
    for (who, x) in [("Ann", 10.0), ("Eve", 10.91)] {
        let (post, row) = (vec2(x, 9.25), run.last(who));
        assert!(
            run.done(who, "serve") < 14.0
                && row.at.distance(post) < 0.3
                && row.faces(post + 9.0 * Vec2::Y),
            "{row:?}"
        );
    }
    assert_eq!(run.fastest(run.done("Ann", "chat").min(run.done("Max", "chat")) - 4.5), 0.0);
    assert_eq!(run.last("Max").at, vec2(10.0, 10.75));
}

#[test]
fn a_stool_between_two_sitters_changes_hands_with_no_one_shut_in() {
    let set = "
        prop bar in FIELD at (2.4, 0, 10) { look counter(heading: 90) }
        kind stool is prop { look stool(heading: -90) }
        prop left is stool in FIELD at (3.2, 0, 9.2)
        prop middle is stool in FIELD at (3.2, 0, 10)
        prop right is stool in FIELD at (3.2, 0, 10.8)
        prop away is spot in FIELD at (8, 0, 4)";
    let eve = person("Eve", "FIELD at (5, 0, 8)", "do settle(left)");
    let flo = person("Flo", "FIELD at (5, 0, 12)", "do settle(right)");
    let ann = person(
        "Ann",
        "FIELD at (5, 0, 10)",
        "do settle(middle); wait until time > 6s; do go(away)",
    );
    for place in ["(3.8, 0, 10.3)", "(4, 0, 9.8)", "(4.4, 0, 10.5)"] {
        let max =
            person("Max", &format!("FIELD at {place}"), "wait until time > 6s; do settle(middle)");
        let run = Run::of(&[FIELD, set, &eve, &flo, &ann, &max], "--for 20s");
        assert!(run.done("Max", "settle") < 13.0 && run.done("Ann", "go") < 17.0, "{place}");
        run.assert_no_one_overlaps();
    }
}
