//! The motor skills that need no place.

use glam::{Vec2, vec2};

use super::run::{FIELD, ROOMS, Run, once, person};

/// Max walks along z = 10 from x = 3 to 58, slowly.
fn stroller() -> String {
    let set =
        "area FIELD from (0, 0, 0) to (60, 3, 20)\nprop end is spot in FIELD at (58, 0, 10)\n";
    set.to_owned() + &person("Max", "FIELD at (3, 0, 10)", "do dash(end, pace: 1)")
}

#[test]
fn an_approach_to_furniture_ends_beside_it_on_its_own_side_of_the_wall() {
    let fridge = "prop cold in EAST at (6.4, 0, 1) { look fridge(heading: 90) }";
    let run = Run::of(
        &[ROOMS, fridge, &person("Ann", "WEST at (5.5, 0, 1)", "do go(cold)")],
        "--for 15s",
    );
    run.done("Ann", "go");
    let end = run.last("Ann");
    let gap = ((end.at - vec2(6.4, 1.0)).abs() - 0.3).max(Vec2::ZERO).length();
    assert!(end.at.x > 6.3 && (0.24..=0.5).contains(&gap) && end.faces(vec2(6.4, 1.0)), "{end:?}");
}

#[test]
fn near_and_speed_are_obeyed_and_no_one_passes_their_top_speed() {
    let set =
        "prop crate in FIELD at (15, 0, 2) { look box }\nprop end is spot in FIELD at (19, 0, 15)";
    let ann = person("Ann", "FIELD at (1, 0, 2)", "do go_near(crate, gap: 3)");
    let max = person("Max", "FIELD at (1, 0, 15)", "do dash(end, pace: 9)");
    let run = Run::of(&[FIELD, set, &ann, &max], "--for 15s");
    assert!((run.last("Ann").at.x - 11.6).abs() < 0.2, "{:?}", run.last("Ann"));
    assert!((run.fastest(0.0) - 2.0).abs() < 0.02, "{}", run.fastest(0.0));
}

#[test]
fn a_group_sent_to_one_thing_all_arrive_and_settle() {
    for look in ["mark", "table", "glass"] {
        let set = format!(
            "prop it in FIELD at (10, 0, 10) {{ look {look} }}\ncast 25 guest is person in FIELD {{ {} }}",
            once("do go(it)")
        );
        let run = Run::of(&[FIELD, &set], "--for 40s");
        for who in run.tracks.keys() {
            assert!(
                run.at(who, run.done(who, "go")).at.distance(vec2(10.0, 10.0)) < 3.5,
                "{look}: {who}"
            );
        }
        assert_eq!(run.fastest(35.0), 0.0, "{look}");
        run.assert_no_one_overlaps();
    }
}

#[test]
fn someone_who_moves_is_caught_up_with_followed_and_escorted() {
    let ann = person("Ann", "FIELD at (1, 0, 5)", "do go(Max)");
    let run = Run::of(&[&stroller(), &ann], "--for 30s");
    let met = run.done("Ann", "go");
    assert!(run.at("Ann", met - 0.2).at.distance(run.at("Max", met - 0.2).at) < 1.1);

    let (ann, eve) = (
        person("Ann", "FIELD at (1, 0, 8)", "do trail(Max)"),
        person("Eve", "FIELD at (3, 0, 13)", "do accompany(Max)"),
    );
    let run = Run::of(&[&stroller(), &ann, &eve], "--for 32s");
    for time in 12..29 {
        let from_max = |who| run.at(who, time as f32).at - run.at("Max", time as f32).at;
        assert!((-3.0..-1.2).contains(&from_max("Ann").x), "{time}: {}", from_max("Ann"));
        assert!(from_max("Eve").distance(vec2(0.0, 0.7)) < 0.7, "{time}: {}", from_max("Eve"));
    }
    assert!((run.done("Ann", "trail") - 30.3).abs() < 0.3);
    run.assert_no_one_overlaps();
}

#[test]
fn a_chase_catches_or_gets_away() {
    let ann = person("Ann", "FIELD at (1, 0, 4)", "do pursue(Max)");
    let eve =
        person("Eve", "FIELD at (1, 0, 18)", "try { do pursue(Max, time: 2) } else { wait 1s }");
    let run = Run::of(&[&stroller(), &ann, &eve], "--for 15s");
    let caught = run.done("Ann", "pursue");
    assert!(run.at("Ann", caught - 0.2).at.distance(run.at("Max", caught - 0.2).at) < 0.9);
    run.ended("Eve", "pursue", "it got away");
}

#[test]
fn one_flees_through_a_door_and_hides_behind_what_is_tall() {
    let max = "character Max is person in WEST at (2, 0, 3)";
    let run = Run::of(
        &[ROOMS, max, &person("Ann", "WEST at (4, 0, 3.5)", "do run_from(Max)")],
        "--for 9s",
    );
    assert!(run.last("Ann").at.x > 9.0, "{:?}", run.last("Ann"));

    let set = "
        character Max is person in FIELD at (2, 0, 10)
        prop low in FIELD at (8, 0, 8) { look table }
        prop tall in FIELD at (10, 0, 10) { look box(height: 2m) }";
    let run = Run::of(
        &[FIELD, set, &person("Ann", "FIELD at (7, 0, 6)", "do hide_from(Max)")],
        "--for 11s",
    );
    let end = run.last("Ann").at;
    assert!(end.x > 10.7 && (end.y - 10.0).abs() < 0.4, "{end}");
}

#[test]
fn an_orbit_goes_round_and_a_wanderer_keeps_to_her_area() {
    let set = "
        area YARD from (12, 0, 12) to (20, 3, 20)
        area POOL from (15, 0, 15) to (17, 3, 17) { look pond }
        prop pole in FIELD at (5, 0, 5) { look lamp }";
    let (ann, eve) =
        (person("Ann", "FIELD at (9, 0, 5)", "do circle(pole)"), person("Eve", "YARD", "do roam"));
    let run = Run::of(&[FIELD, set, &ann, &eve], "--for 60s");
    let round = Vec::from_iter(run.tracks["Ann"][40..300].iter().map(|row| row.at - 5.0));
    assert!(round.iter().all(|out| (out.length() - 3.0).abs() < 0.4));
    assert!(round.windows(2).map(|step| step[0].angle_to(step[1])).sum::<f32>().abs() > 10.0);
    let eve = &run.tracks["Eve"];
    assert!(
        eve.iter()
            .all(|row| row.at.min_element() > 12.0 && (row.at - 16.0).abs().max_element() > 1.0)
    );
    assert!(eve.windows(2).map(|step| step[0].at.distance(step[1].at)).sum::<f32>() > 50.0);
    run.assert_smooth();
}

#[test]
fn two_who_talk_meet_face_each_other_and_talk_for_the_whole_time() {
    let (ann, max) = (
        person("Ann", "FIELD at (2, 0, 2)", "do chat(Max)"),
        person("Max", "FIELD at (16, 0, 2)", "do chat(Ann)"),
    );
    let run = Run::of(&[FIELD, &ann, &max], "--for 15s");
    let ended = run.done("Ann", "chat");
    let (ann, max) = (run.at("Ann", ended - 3.5), run.at("Max", ended - 3.5));
    assert!(
        (0.6..1.2).contains(&ann.at.distance(max.at)) && ann.faces(max.at) && max.faces(ann.at),
        "{ann:?} {max:?}"
    );
    assert_eq!(run.fastest(ended - 3.5), 0.0);
    assert!(run.at("Ann", ended - 5.0).at.distance(ann.at) > 0.5);
}

#[test]
fn a_thing_is_fetched_from_a_table_and_goes_where_its_bearer_does() {
    let set = "
        prop desk in EAST at (9, 0, 2) { look table }
        prop cup in EAST { look glass }";
    let ann = person(
        "Ann",
        "WEST at (1, 0, 1)",
        "do place(cup, desk); do take(cup); do go(WEST); do place(cup, WEST)",
    );
    let max = person("Max", "EAST at (11, 0, 5)", "wait 25s; do go(cup)");
    let run = Run::of(&[ROOMS, set, &ann, &max], "--for 45s");
    assert!(run.at("Ann", run.done("Ann", "take") - 0.2).at.distance(vec2(9.0, 2.0)) < 1.6);
    run.done("Max", "go");
    assert!(run.last("Max").at.distance(run.last("Ann").at) < 1.6);
}

#[test]
fn the_later_of_two_directives_steers_and_the_earlier_then_goes_on() {
    let ann = format!(
        "character Ann is person in FIELD at (1, 0, 1) {{ {} goal turn {{ start on sensor first\nplan {{ do look_at(side) }} }} }}",
        once("do go(end)")
    );
    let set = "prop end is spot in FIELD at (19, 0, 1)\nprop side is spot in FIELD at (6, 0, 19)";
    let run = Run::of(&[FIELD, set, &ann], "--for 20s --press first@4s");
    let paused = run.at("Ann", 5.5);
    assert!(paused.faces(vec2(6.0, 19.0)) && paused.at == run.at("Ann", 6.0).at, "{paused:?}");
    assert!(run.at("Ann", run.done("Ann", "go")).at.x > 18.7);
}
