//! The plays in `scripts/trials`, held to the published values by their `--poses`.

use std::collections::BTreeMap;

use crate::harness::poses::tracks;
use crate::harness::{Folder, repository, succeeded, trace};

/// A place on the ground: its x and its z.
type Point = [f64; 2];

fn distance(one: Point, other: Point) -> f64 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}

/// A trial that has been run.
struct Trial {
    /// Each walker's place, every tenth of a second from the start.
    tracks: BTreeMap<String, Vec<Point>>,
    /// When the last directive was done.
    seconds: f64,
    /// The least distance between two centres.
    closest: f64,
    /// The greatest speed.
    fastest: f64,
}

impl Trial {
    /// Runs one, in which every walker must do its one directive, never come within 0.48 m of
    /// another and never pass 2 m/s. The run must then end by itself.
    fn run(name: &str, walkers: usize, seed: u64) -> Self {
        let folder = Folder::empty();
        let line =
            format!("run --fast --stage=none --poses=- --for=15min --seed={seed} --trace=trace");
        let play = repository(&format!("scripts/trials/{name}.play"));
        let mut trial = Self::read(&succeeded(&folder.command(&line).arg(play).output().unwrap()));
        let lines = trace(&folder.read("trace"));
        let outcomes = Vec::from_iter(lines.iter().filter(|line| line["type"] == "outcome"));
        assert_eq!(outcomes.iter().find(|line| line["result"] != "done"), None);
        assert_eq!((outcomes.len(), trial.tracks.len()), (walkers, walkers));
        trial.seconds = outcomes[walkers - 1]["time"].as_f64().unwrap();
        let Self { seconds, closest, fastest, .. } = trial;
        println!("{name}, seed {seed}: {seconds} s, closest {closest:.3} m, top {fastest:.2} m/s");
        assert!(closest >= 0.48 && fastest <= 2.0);
        assert!(trial.tracks.values().all(|track| track.len() as f64 / 10.0 < seconds + 2.0));
        trial
    }

    fn read(csv: &str) -> Self {
        let tracks = tracks(csv, |row| row.point());
        let steps = tracks.values().flat_map(|track| track.windows(2));
        let fastest = steps.map(|step| distance(step[0], step[1]) * 10.0).fold(0.0, f64::max);
        let frames = (0..tracks.values().map(Vec::len).max().unwrap())
            .map(|frame| tracks.values().filter_map(|track| track.get(frame).copied()).collect());
        let closest = frames.map(closest).fold(f64::INFINITY, f64::min);
        Self { tracks, seconds: 0.0, closest, fastest }
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        self.tracks.values().flatten().copied()
    }

    /// When each walker was first beyond a line, and where, earliest first.
    fn passings(&self, is_beyond: impl Fn(Point) -> bool) -> Vec<(f64, Point)> {
        let passing = |track: &Vec<Point>| {
            let frame = track.iter().position(|&point| is_beyond(point)).expect("it never passed");
            (frame as f64 / 10.0, track[frame])
        };
        let mut passings = Vec::from_iter(self.tracks.values().map(passing));
        passings.sort_by(|one, other| one.0.total_cmp(&other.0));
        passings
    }
}

/// The least distance between two points.
fn closest(mut points: Vec<Point>) -> f64 {
    points.sort_by(|one, other| one[0].total_cmp(&other[0]));
    let mut least = f64::INFINITY;
    for (index, &one) in points.iter().enumerate() {
        for &other in &points[index + 1..] {
            if other[0] - one[0] >= least {
                break;
            }
            least = least.min(distance(one, other));
        }
    }
    least
}

#[test]
fn all_cross_the_circle_within_fifty_seconds() {
    let trial = Trial::run("circle", 120, 1);
    assert!(trial.seconds <= 50.0);
    for (who, track) in &trial.tracks {
        let across = track[0].map(|coordinate| -coordinate);
        assert!((distance(track[0], across) - 40.0).abs() < 0.01, "{who}");
        assert!(track.iter().take(501).any(|&point| distance(point, across) <= 0.25), "{who}");
    }
}

#[test]
fn a_door_of_a_metre_passes_from_1_1_to_2_people_a_second() {
    for seed in 1..=3 {
        let passings = Trial::run("door", 100, seed).passings(|[x, _]| x > 0.0);
        let flow = 99.0 / (passings[99].0 - passings[0].0);
        println!("{flow:.2} a second");
        assert!((1.1..=2.0).contains(&flow));
        assert!(passings.iter().all(|(_, [_, z])| z.abs() < 0.3), "someone missed the door");
    }
}

#[test]
fn rimea_1_forty_metres_take_from_26_to_34_seconds() {
    let trial = Trial::run("rimea1", 1, 1);
    let seconds = trial.passings(|[x, _]| x >= 40.0)[0].0;
    assert!((26.0..=34.0).contains(&seconds), "{seconds} s");
}

#[test]
fn rimea_6_no_one_cuts_the_corner_or_touches_a_wall() {
    for seed in 1..=3 {
        let trial = Trial::run("rimea6", 20, seed);
        assert_eq!(trial.passings(|[_, z]| z < -10.0).len(), 20);
        for [x, z] in trial.points().filter(|[_, z]| *z > -10.0) {
            let inner = distance([x, z], [x.min(10.0), z.min(0.0)]);
            assert!(inner.min(x).min(12.0 - x).min(2.0 - z) > 0.245, "at {x}, {z}");
        }
    }
}

#[test]
fn rimea_9_half_the_doors_take_about_twice_as_long() {
    let [two, four] = ["rimea9_two", "rimea9_four"].map(|name| {
        let passings = Trial::run(name, 1000, 1).passings(|[_, z]| !(0.0..=20.0).contains(&z));
        let by_a_door = |x: f64| (x - 7.5).abs() < 0.3 || (x - 22.5).abs() < 0.3;
        assert!(passings.iter().all(|&(_, [x, _])| by_a_door(x)), "someone missed the doors");
        passings[999].0
    });
    println!("the hall is empty after {two} s and {four} s");
    assert!((1.6..=2.4).contains(&(two / four)));
}

#[test]
fn two_crowds_pass_in_a_corridor_by_keeping_right() {
    for seed in 1..=3 {
        let trial = Trial::run("counterflow", 100, seed);
        assert!(trial.seconds < 75.0);
        assert!(trial.points().all(|[x, z]| x.abs() > 20.0 || z.abs() < 1.755));
        // With y up, +z is on the right of +x.
        let keeps_right = |track: &&Vec<Point>| {
            let way = -track[0][0].signum();
            assert!(track[track.len() - 1][0] * way > 20.0);
            track.iter().find(|[x, _]| x * way > 0.0).is_some_and(|[_, z]| z * way > 0.0)
        };
        let right = trial.tracks.values().filter(keeps_right).count();
        println!("{right} keep right");
        assert!(right >= 75);
    }
}
