//! An afternoon in the park.

use std::sync::LazyLock;

use super::story::{Deed, Spot, Story};

const PLAY: &str = "scripts/park";
const CARS: [&str; 3] = ["red_car", "blue_car", "taxi"];
/// Where each crossing begins and ends, along the road.
const CROSSINGS: [(f64, f64); 2] = [(18.0, 22.0), (44.0, 48.0)];
const HALF_CAR: (f64, f64) = (0.9, 2.1);
const RADIUS: f64 = 0.25;

static ON_FOOT: LazyLock<[Story; 3]> =
    LazyLock::new(|| [0, 1, 2].map(|seed| Story::on_foot(PLAY, seed, 600, "")));
static REHEARSED: LazyLock<Story> = LazyLock::new(|| Story::rehearsed(PLAY, 3, 3600));

/// How far a spot is outside a rectangle.
fn outside(spot: Spot, (x, z): (f64, f64), (to_x, to_z): (f64, f64)) -> f64 {
    spot.distance((spot.x.clamp(x, to_x), spot.z.clamp(z, to_z)))
}

fn off_the_lake(spot: Spot) -> f64 {
    outside(spot, (21.0, 15.0), (43.0, 24.0))
}

fn is_on_road(spot: Spot) -> bool {
    spot.z < 42.0 && outside(spot, (5.0, 5.0), (59.0, 37.0)) > 0.0
}

/// The room between a car's side and a walker's.
fn clearance(car: Spot, walker: Spot) -> f64 {
    let ((sin, cos), x, z) = (car.heading.sin_cos(), walker.x - car.x, walker.z - car.z);
    let local = Spot { x: x * cos - z * sin, z: x * sin + z * cos, heading: 0.0 };
    outside(local, (-HALF_CAR.0, -HALF_CAR.1), HALF_CAR) - RADIUS
}

#[test]
fn no_car_ever_touches_a_pedestrian() {
    for story in ON_FOOT.iter() {
        let mut least = f64::MAX;
        for (who, track) in story.tracks.iter().filter(|(who, _)| !CARS.contains(&who.as_str())) {
            for car in CARS {
                for (tick, (&at, &walker)) in story.tracks[car].iter().zip(track).enumerate() {
                    least = least.min(clearance(at, walker));
                    assert!(least > 0.0, "{}: {car} touches {who} at tick {tick}", story.title);
                }
            }
        }
        println!("{}: the least clearance is {least:.2} m", story.title);
        assert!(least < 3.0, "cars and people never met");
    }
}

#[test]
fn people_keep_out_of_the_lake_and_cross_only_at_the_crossings() {
    for story in ON_FOOT.iter() {
        let mut used = [false; 2];
        for (who, track) in story.tracks_of("visitor") {
            assert!(track.iter().all(|&spot| off_the_lake(spot) > 0.0), "{who} is in the lake");
            for spot in track.iter().filter(|&&spot| is_on_road(spot)) {
                let crossing =
                    CROSSINGS.iter().position(|&(from, to)| (from..=to).contains(&spot.x));
                used[crossing.filter(|_| spot.z >= 37.0).expect("someone is in the road")] = true;
            }
        }
        assert_eq!(used, [true; 2]);
    }
}

#[test]
fn drivers_choose_to_stop_short_of_both_crossings_for_those_who_are_at_them() {
    for story in ON_FOOT.iter() {
        let mut stops = [0; 2];
        let is_a_wait = |deed: &&Deed| deed.verb == "stand" && deed.to - deed.from >= 1.0;
        for stop in story.deeds.iter().filter(is_a_wait) {
            let [car, later] = [stop.from + 0.6, stop.to].map(|time| story.spot(&stop.who, time));
            assert!(car.distance(later.point()) < 0.05, "{stop:?} is no stop");
            let is_ahead =
                |&(edge, _): &(f64, f64)| (0.0..3.0).contains(&(edge - car.x - HALF_CAR.1));
            let crossing =
                CROSSINGS.iter().position(is_ahead).expect("a stop is not at a crossing");
            // What the driver went by may be a second old.
            let ((from, to), then) = (CROSSINGS[crossing], (10.0 * stop.from) as usize);
            let mut people = story.tracks_of("visitor").map(|(_, track)| track[then]);
            assert!(people.any(|spot| outside(spot, (from, 34.0), (to, 45.0)) < 1.5), "{stop:?}");
            stops[crossing] += 1;
        }
        assert!(stops.iter().all(|&count| count >= 3), "{}: {stops:?}", story.title);
    }
}

#[test]
fn the_cars_keep_to_the_road_and_go_round_it_one_way() {
    for story in ON_FOOT.iter() {
        for car in CARS {
            let track = &story.tracks[car];
            assert!(track.iter().all(|&spot| is_on_road(spot)), "{car} left the road");
            let mut past_crossings = track.windows(2).filter(|step| step[0].z > 37.0);
            assert!(
                past_crossings
                    .all(|step| step[0].x < 7.0 || step[0].x > 57.0 || step[1].x >= step[0].x)
            );
            let corners = story.done("drive_to").into_iter().filter(|leg| leg.who == car);
            assert!(corners.count() >= 4 * 5, "{}: {car} hardly moves", story.title);
        }
    }
}

#[test]
fn people_eat_drink_rest_run_watch_the_lake_and_read() {
    let needs = "have_a_drink have_a_snack have_a_rest go_running read_the_news enjoy_the_view";
    for story in ON_FOOT.iter().chain([&*REHEARSED]) {
        story.assert_needs_are_met(&Vec::from_iter(needs.split(' ')), 600.0);
        story.assert_no_one_is_stuck("visitor", 2.0);
    }
    for story in ON_FOOT.iter() {
        for view in story.done("watch_lake") {
            let spot = story.spot(&view.who, view.to - 1.0);
            let ahead =
                Spot { x: spot.x + spot.heading.sin(), z: spot.z + spot.heading.cos(), ..spot };
            assert_eq!(off_the_lake(ahead), 0.0, "{view:?} at {spot:?}");
        }
        for leg in story.done("run_to") {
            let [from, to] = [leg.from, leg.to].map(|time| story.spot(&leg.who, time));
            assert!(from.distance(to.point()) / (leg.to - leg.from) > 2.0, "{leg:?} is a walk");
        }
    }
}

#[test]
fn whatever_is_eaten_drunk_or_read_was_first_bought_at_the_head_of_a_queue() {
    for story in ON_FOOT.iter() {
        for (used, bought) in
            [("eat", "buy_snack"), ("drink", "buy_drink"), ("read", "buy_newspaper")]
        {
            for deed in story.done(used) {
                let own = story.done(bought).into_iter().filter(|sale| sale.who == deed.who);
                let sale = own.take_while(|sale| sale.to <= deed.from).last().unwrap();
                assert!(deed.from - sale.to < 90.0, "{deed:?} after {sale:?}");
                assert!(story.spot(&sale.who, sale.to).z > 50.0, "{sale:?} is far from the stall");
            }
        }
    }
}
