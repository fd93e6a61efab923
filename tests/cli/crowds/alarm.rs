//! The casino's fire alarm.

use super::casino::is_inside;
use super::story::{Spot, Story};
use crate::harness::Folder;

type Point = (f64, f64);

const EXITS: [Point; 3] = [(31.5, 24.0), (6.0, 24.0), (11.5, 0.0)];
const SHOW_ROOM_DOOR: Point = (6.5, 12.0);
/// Metres by which `walk` may be out, since it goes through the middle of doors, and furniture.
const SLACK: f64 = 3.0;

/// The length of the walk to an exit, from door to door.
fn walk(from: Spot, exit: Point) -> f64 {
    let is_in_show_room = from.z < 12.0 && from.x < 13.0;
    let mut doors = match (from.x, from.z) {
        (..13.0, _) | (_, 12.0..) => vec![],
        (..29.0, _) => vec![(17.75, 12.0)],
        (_, ..5.0) => vec![(32.5, 5.0), (32.5, 12.0)],
        _ => vec![(32.5, 12.0)],
    };
    doors.extend((is_in_show_room != (exit == EXITS[2])).then_some(SHOW_ROOM_DOOR));
    let points = [&[from.point()], &doors[..], &[exit]].concat();
    points.windows(2).map(|leg| (leg[0].0 - leg[1].0).hypot(leg[0].1 - leg[1].1)).sum()
}

fn nearest(measure: impl Fn(Point) -> f64) -> Point {
    EXITS.into_iter().min_by(|&one, &other| measure(one).total_cmp(&measure(other))).unwrap()
}

/// Gives how many guests would have taken a longer way out, had they judged in a straight line.
fn check(seed: u64, at: u32) -> usize {
    let story = Story::on_foot("scripts/casino", seed, at + 420, &format!("--press alarm@{at}s"));
    let (tick, mut detours) = (|seconds: u32| 10 * (at + seconds) as usize, 0);
    for (who, track) in story.tracks_of("guest") {
        let from = track[tick(0)];
        let out = track[tick(0)..].iter().find(|spot| !is_inside(**spot)).unwrap();
        if is_inside(from) {
            let (taken, best) =
                (nearest(|exit| out.distance(exit)), nearest(|exit| walk(from, exit)));
            assert!(out.distance(taken) < 1.6, "{who} left through a wall at {out:?}");
            assert!(walk(from, taken) <= walk(from, best) + SLACK, "{who}: {from:?} to {taken:?}");
            let straight = nearest(|exit| from.distance(exit));
            detours += usize::from(walk(from, straight) > walk(from, best) + SLACK);
        }
        assert!(!track[tick(45)..tick(170)].iter().any(|spot| is_inside(*spot)), "{who} is inside");
    }

    let back = story.tracks_of("guest").filter(|(_, track)| is_inside(track[tick(330)]));
    assert!(back.count() >= 50);
    for verb in ["bet", "drink", "eat", "chat"] {
        assert!(story.done(verb).iter().any(|deed| deed.from > f64::from(at + 180)), "{verb}");
    }
    story.assert_no_one_is_stuck("guest", 120.0);
    detours
}

#[test]
fn every_guest_leaves_by_the_exit_that_is_nearest_by_path_and_later_comes_back() {
    // The last is in the middle of the show, when most of them need the same door.
    let detours = check(4, 60) + check(5, 150) + check(6, 490);
    assert!(detours >= 3, "only {detours} were where a path and a straight line disagree");
}

#[test]
fn those_who_are_out_do_not_block_the_doors_for_a_house_of_300() {
    let folder = Folder::copy_of("scripts/casino");
    folder.edit("cast.play", "cast 60 guest", "cast 300 guest");
    let play = folder.path("main.play");
    let story = Story::on_foot(play.to_str().unwrap(), 0, 101, "--press alarm@1s");
    let inside =
        |tick: usize| story.tracks_of("guest").filter(|(_, track)| is_inside(track[tick])).count();
    assert_eq!((inside(0), inside(1000)), (300, 0));
}
