//! Cars among walkers.

use glam::{Vec2, vec2};

use super::run::{Run, once, person};

/// A road of two lanes along x, between two pavements, with a crossing from x = 58 to 62.
const STREET: &str = "
area NORTH from (40, 0, -8) to (80, 3, 0) { look paving }
area ROAD from (0, 0, 0) to (120, 3, 7) { look road }
area SOUTH from (40, 0, 7) to (80, 3, 15) { look paving }
area STRIPES from (58, 0, 0) to (62, 3, 7) { look crossing }
area START from (0, 0, 0) to (14, 3, 7) { look road }
area END from (106, 0, 0) to (120, 3, 7) { look road }
kind motor is character { look car(heading: 90) }
";

fn car(name: &str, place: &str, steps: &str) -> String {
    person(name, place, steps).replace("is person", "is motor")
}

/// No car comes within a walker's radius of anyone's middle, or touches another car.
fn assert_no_car_touches_anything(run: &Run) {
    for moment in run.moments() {
        for car in moment.iter().filter(|(who, _)| who.starts_with("car")) {
            for other in moment.iter().filter(|other| other.0 != car.0) {
                let (ahead, is_car) = (other.1.ahead(), other.0.starts_with("car"));
                let corners = [(0.9, 2.1), (-0.9, 2.1), (0.9, -2.1), (-0.9, -2.1)];
                let corners = corners.map(|(x, y)| other.1.at + ahead.perp() * x + ahead * y);
                assert!(car.1.gap_from_car(other.1.at) > 0.24, "{car:?} hits {other:?}");
                assert!(
                    !is_car || corners.iter().all(|&corner| car.1.gap_from_car(corner) > 0.0),
                    "{car:?} hits {other:?}"
                );
            }
        }
    }
}

#[test]
fn a_car_keeps_its_lane_and_its_distance_and_pulls_up_gently() {
    let slow = car("car_slow", "ROAD at (30, 0, 1.75)", "do dash(line, pace: 3)");
    let fast = car("car_fast", "START at (3, 0, 1.75)", "do go(END)");
    let free = car("car_free", "START at (3, 0, 5.25)", "do go(END)");
    let run = Run::of(
        &[STREET, "prop line is spot in ROAD at (90, 0, 3.5)", &slow, &fast, &free],
        "--for 35s",
    );
    for (who, lane) in [("car_slow", 1.75), ("car_fast", 1.75), ("car_free", 5.25)] {
        assert!(run.tracks[who].iter().all(|row| row.at.y == lane), "{who}");
        let speeds = Vec::from_iter(
            run.tracks[who].windows(2).map(|step| 10.0 * (step[1].at.x - step[0].at.x)),
        );
        assert!(
            speeds.windows(2).all(|pair| (-0.83..0.28).contains(&(pair[1] - pair[0]))),
            "{who}: {speeds:?}"
        );
    }
    assert!((run.fastest(0.0) - 8.0).abs() < 0.03);
    assert!(
        run.done("car_free", "go") < 17.0 && (108.0..118.0).contains(&run.last("car_free").at.x)
    );
    assert!((run.last("car_slow").at.x - 90.0).abs() <= 0.5);
    let gap = |time| run.at("car_slow", time).at.x - run.at("car_fast", time).at.x - 4.2;
    assert!(gap(15.0) > 3.0 && (1.0..2.5).contains(&gap(34.0)), "{} {}", gap(15.0), gap(34.0));
}

#[test]
fn a_stream_of_cars_and_a_stream_of_walkers_both_get_through_and_never_touch() {
    let set = "
        cast 30 walker is person in NORTH, SOUTH {
          goal cross { plan {
            do go(NORTH)
            wait random(0s, 30s)
            do go(SOUTH)
          } }
        }
        cast 8 car_ is motor in START {
          goal drive { plan {
            do go(END)
            do place(self, START)
          } }
        }";
    let run = Run::of(&[STREET, set], "--for 240s");
    assert_no_car_touches_anything(&run);
    for (who, track) in &run.tracks {
        let outcomes = run.outcomes(who, "go");
        assert!(
            !outcomes.is_empty() && outcomes.iter().all(|outcome| outcome.1 == "done"),
            "{who}: {outcomes:?}"
        );
        let mut on_the_road = track.iter().filter(|row| (0.0..7.0).contains(&row.at.y));
        assert!(
            who.starts_with("car") || on_the_road.all(|row| (58.0..62.0).contains(&row.at.x)),
            "{who}"
        );
    }
}

#[test]
fn a_car_waits_short_of_a_crossing_for_whoever_is_on_it() {
    let ann = person("Ann", "NORTH at (60, 0, -1)", "do dash(kerb, pace: 0.6)");
    let driver = car("car", "START at (3, 0, 5.25)", "do go(END)");
    let run =
        Run::of(&[STREET, "prop kerb is spot in SOUTH at (60, 0, 9)", &ann, &driver], "--for 30s");
    assert!((54.0..55.9).contains(&run.at("car", 12.0).at.x), "{:?}", run.at("car", 12.0));
    assert!(run.done("car", "go") > run.done("Ann", "dash"));
}

#[test]
fn a_car_never_runs_over_someone_who_walks_into_its_way_or_stands_there() {
    let lot = "area LOT from (0, 0, 0) to (80, 3, 20)\nprop end is spot in LOT at (75, 0, 10)\nkind motor is character { look car(heading: 90) }";
    let driver = car("car", "LOT at (3, 0, 10)", "do dash(end, pace: 12)");
    let mob = format!("cast 40 walker is person in LOT {{ {} }}", once("do roam"));
    for seed in 0..3 {
        let run = Run::of(&[lot, &driver, &mob], &format!("--for 30s --seed {seed}"));
        assert_no_car_touches_anything(&run);
        assert!(run.last("car").at.x > 30.0);
    }
    let run =
        Run::of(&[lot, &driver, "character Ann is person in LOT at (40, 0, 10)"], "--for 20s");
    assert_no_car_touches_anything(&run);
}

#[test]
fn a_car_turns_a_corner_and_is_refused_a_way_through_a_wall_or_a_seat() {
    let set = "
        area LANE from (115, 0, 7) to (120, 3, 60) { look road }
        wall from (115, 0, 50) to (120, 0, 50)
        prop corner is spot in END at (117.5, 0, 3.5)
        prop short is spot in LANE at (117.5, 0, 40)
        prop beyond is spot in LANE at (117.5, 0, 57)
        action perch(?on:prop) { perform sit(?on) }";
    let steps = "do go_near(corner); do go(short); try { do go(beyond) } else { do perch(short) }";
    let run = Run::of(&[STREET, set, &car("car", "ROAD at (90, 0, 3.5)", steps)], "--for 20s");
    assert_eq!(
        Vec::from_iter(run.outcomes("car", "go").iter().take(2).map(|it| it.1)),
        ["done", "no route leads there"]
    );
    run.ended("car", "perch", "a driver cannot do that");
    assert!(run.tracks["car"].iter().all(|row| row.at.x < 119.0));
    assert!(run.at("car", run.done("car", "go") + 0.5).at.distance(vec2(117.5, 40.0)) < 0.5);
}

#[test]
fn a_crossing_that_is_never_empty_starves_neither_the_cars_nor_the_walkers() {
    let set = "
        cast 60 walker is person in NORTH, SOUTH {
          goal cross {
            do go(SOUTH) when self.area == NORTH
            do go(NORTH)
          }
        }
        cast 2 car_ is motor in START { goal drive { plan {
          do go(END)
          do place(self, START)
        } } }";
    let run = Run::of(&[STREET, set], "--for 240s");
    assert_no_car_touches_anything(&run);
    for who in run.tracks.keys() {
        let outcomes = run.outcomes(who, "go");
        assert!(
            outcomes.len() > 1 && outcomes.iter().all(|it| it.1 == "done"),
            "{who}: {outcomes:?}"
        );
    }
}

#[test]
fn cars_take_turns_at_a_crossroads_whichever_way_they_go() {
    let roads = "
        area ACROSS from (-50, 0, -3.5) to (50, 3, 3.5) { look road }
        area DOWN from (-3.5, 0, -50) to (3.5, 3, 50) { look road }";
    // The corner and the end of each way for a car that comes from the west: on, left and right.
    let ways = [
        [(20.0, 1.75), (40.0, 1.75)],
        [(1.75, 1.75), (1.75, -40.0)],
        [(-1.75, 1.75), (-1.75, 40.0)],
    ];
    for choices in [[0, 0, 0], [1, 1, 1], [2, 2, 2], [1, 0, 2]] {
        let mut parts = vec![roads.to_owned()];
        for (arm, turn) in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].into_iter().enumerate() {
            let place = |point: (f32, f32)| {
                let at = turn.rotate(point.into());
                format!(
                    "{} at ({}, 0, {})",
                    if at.y.abs() < 3.5 { "ACROSS" } else { "DOWN" },
                    at.x,
                    at.y
                )
            };
            for (rank, back) in [-20.0, -30.0, -40.0].into_iter().enumerate() {
                let (who, [corner, end]) =
                    (format!("car_{arm}_{rank}"), ways[choices[(rank + arm) % 3]]);
                parts.push(format!("prop {who}_corner is spot in {}", place(corner)));
                parts.push(format!("prop {who}_end is spot in {}", place(end)));
                parts.push(format!(
                    "character {who} in {} {{ look car(heading: {}deg)\n{} }}",
                    place((back, 1.75)),
                    turn.x.atan2(turn.y).to_degrees().round(),
                    once(&format!("do go({who}_corner); do go({who}_end); do discard(self)")),
                ));
            }
        }
        let run = Run::of(&[&parts.join("\n")], "--for 120s");
        assert_no_car_touches_anything(&run);
        for who in run.tracks.keys() {
            let outcomes = Vec::from_iter(run.outcomes(who, "go").into_iter().map(|it| it.1));
            assert_eq!(outcomes, ["done"; 2], "{who} of {choices:?} is at {:?}", run.last(who));
        }
    }
}

#[test]
fn a_walker_goes_round_by_a_far_door_when_a_van_stands_across_the_near_one() {
    let set = "
        area HALL from (0, 0, 0) to (70, 3, 6) { look boards(walls: 2.6m) }
        area YARD from (0, 0, 6) to (70, 3, 16) { look paving }
        door from (4.5, 0, 6) to (5.5, 0, 6)
        door from (66, 0, 6) to (67, 0, 6)
        prop gate is spot in YARD at (5, 0, 14)
        character car in YARD at (5, 0, 7.1) { look car(heading: 90deg) }";
    let run = Run::of(&[set, &person("Ann", "HALL at (5, 0, 1)", "do go(gate)")], "--for 130s");
    assert!(run.done("Ann", "go") > 80.0);
}

#[test]
fn neither_a_follower_that_means_to_turn_nor_a_bus_locks_a_junction_or_waits_on_its_crossing() {
    let set = "
        area ACROSS from (-80, 0, -3.5) to (80, 3, 3.5) { look road }
        area DOWN from (-3.5, 0, -80) to (3.5, 3, 80) { look road }
        area STRIPES from (-3.5, 0, -8) to (3.5, 3, -5) { look crossing }
        prop east is spot in ACROSS at (70, 0, 1.75)
        prop south is spot in DOWN at (-1.75, 0, 70)
        prop north is spot in DOWN at (1.75, 0, -70)
        prop left is spot in ACROSS at (1.75, 0, 1.75)";
    for length in [4.2, 11.0] {
        let driver = |name: &str, place: &str, heading: i32, steps: &str| {
            let look = format!("look car(heading: {heading}deg, length: {length})");
            format!("character {name} in {place} {{ {look}\n{} }}", once(steps))
        };
        let run = Run::of(
            &[
                set,
                &driver("first", "ACROSS at (-25, 0, 1.75)", 90, "do go(east)"),
                &driver("other", "DOWN at (-1.75, 0, -27)", 0, "do go(south)"),
                &driver("turner", "ACROSS at (-39, 0, 1.75)", 90, "do go(left); do go(north)"),
            ],
            "--for 60s",
        );
        for (who, end) in [
            ("first", vec2(70.0, 1.75)),
            ("other", vec2(-1.75, 70.0)),
            ("turner", vec2(1.75, -70.0)),
        ] {
            assert!(
                run.last(who).at.distance(end) < 1.0,
                "{who} of {length} m: {:?}",
                run.last(who)
            );
        }
        let mut stops =
            run.tracks["other"].windows(2).filter(|it| it[0].at.distance(it[1].at) < 0.05);
        assert!(stops.all(|it| (it[0].at.y + 6.5).abs() > 1.5 + length / 2.0), "{length}");
    }
}
