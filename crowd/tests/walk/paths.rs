//! Maps and lines of sight.

use glam::{Vec2, vec2};
use pathema_crowd::{Map, Screens};
use pathema_protocol::Ground;

use crate::run::{clearance, clutter, dice, field, ground, room, somewhere};

fn length(path: &[Vec2]) -> f32 {
    path.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// Points every few centimetres along a line.
fn along(from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
    let count = (from.distance(to) * 25.0).ceil().max(1.0);
    (0..=count as u32).map(move |index| from + (to - from) * (index as f32 / count))
}

/// The shortest ways between some points, by straight lines that keep well clear of barriers.
fn brute_force(ground: &Ground, points: &[Vec2]) -> Vec<Vec<f32>> {
    let line = |a: Vec2, b: Vec2| {
        let clear = a.distance(b) < 5.0 && along(a, b).all(|it| clearance(ground, it) > 0.29);
        if clear { a.distance(b) } else { f32::INFINITY }
    };
    let mut ways: Vec<Vec<f32>> =
        points.iter().map(|&a| points.iter().map(|&b| line(a, b)).collect()).collect();
    for via in 0..points.len() {
        for from in 0..points.len() {
            for to in 0..points.len() {
                ways[from][to] = ways[from][to].min(ways[from][via] + ways[via][to]);
            }
        }
    }
    ways
}

#[test]
fn paths_keep_clear_and_are_never_longer_than_brute_force_finds() {
    let (mut found, mut refused) = (0, 0);
    for seed in 0..8 {
        let mut dice = dice(seed);
        let origin = if seed % 2 == 0 { Vec2::ZERO } else { vec2(20_000.0, -20_000.0) };
        let ground = clutter(&mut dice, 20 + 8 * seed as usize, origin);
        let map = Map::new(&ground);
        let points = (0..250).map(|_| origin + somewhere(&mut dice, [0.3, 0.3, 19.7, 19.7]));
        let points: Vec<_> = points.filter(|&it| clearance(&ground, it) > 0.29).collect();
        let ways = brute_force(&ground, &points);
        for (&to, &best) in points.iter().zip(&ways[0]) {
            let Some(path) = map.path(points[0], to) else {
                assert_eq!(best, f32::INFINITY, "seed {seed}: no way to {to}");
                refused += 1;
                continue;
            };
            found += usize::from(best.is_finite());
            assert_eq!([path[0], path[path.len() - 1]], [points[0], to]);
            assert!(length(&path) <= best + 0.02, "seed {seed}: {path:?} is over {best}");
            assert!((map.route(to, points[0]).unwrap() - length(&path)).abs() < 0.02);
            for leg in path.windows(2) {
                // Far off, a leg that grazes a corner may be rounded into it.
                assert!(
                    origin != Vec2::ZERO || map.is_clear(leg[0], leg[1]),
                    "seed {seed}: {leg:?}"
                );
                assert!(along(leg[0], leg[1]).all(|it| clearance(&ground, it) > 0.248), "{leg:?}");
            }
        }
    }
    assert!(found > 400 && refused > 10, "{found} found and {refused} refused");
}

#[test]
fn a_path_among_aligned_boxes_is_as_short_in_both_directions() {
    // Rows of corners that are exactly in line, and boxes that touch at their corners once grown.
    for seed in 0..30 {
        let mut dice = dice(seed);
        let (pitch, side) = [(1.0, 1.0), (1.0, 0.49), (2.0, 1.0)][seed as usize % 3];
        let cells = (0..144).map(|it| vec2((it % 12) as f32, (it / 12) as f32) * pitch);
        let (taken, free): (Vec<_>, Vec<_>) = cells.partition(|_| dice.unit() < 0.3);
        let boxes: Vec<_> = taken.iter().map(|it| [it.x, it.y, it.x + side, it.y + side]).collect();
        let map = Map::new(&ground(&[[-1.0, -1.0, 13.0 * pitch, 13.0 * pitch]], &boxes));
        for to in free.iter().map(|cell| cell + side / 2.0) {
            let from = Vec2::splat(-0.255);
            let (there, back) = (map.route(from, to), map.route(to, from));
            assert_eq!(there.is_some(), map.connects(from, to), "seed {seed}: {to}");
            assert!(
                (there.unwrap_or(0.0) - back.unwrap_or(0.0)).abs() < 0.001,
                "seed {seed}: {to}"
            );
        }
    }
}

#[test]
fn a_hall_of_thousands_of_tables_is_crossed_nearly_straight() {
    let tables = (0..2500).map(|it| vec2((it % 50) as f32, (it / 50) as f32) * 4.0 + 2.0);
    let tables: Vec<_> =
        tables.map(|it| [it.x - 1.0, it.y - 0.5, it.x + 1.0, it.y + 0.5]).collect();
    let map = Map::new(&ground(&[[0.0, 0.0, 200.0, 200.0]], &tables));
    let (from, to) = (vec2(4.0, 4.0), vec2(196.0, 150.0));
    let path = map.path(from, to).unwrap();
    assert!(path.len() > 10 && length(&path) < 1.05 * from.distance(to), "{}", length(&path));
    assert!(path.windows(2).all(|leg| map.is_clear(leg[0], leg[1])));
}

#[test]
fn a_door_passes_a_walker_only_if_it_is_wider() {
    for (door, passes) in [(0.45, false), (0.5, false), (0.53, true), (0.7, true)] {
        let map = Map::new(&room(door));
        assert_eq!(map.route(vec2(-4.0, 2.0), vec2(4.0, 2.0)).is_some(), passes, "{door} m");
    }
}

#[test]
fn floors_that_touch_are_one_and_floors_that_only_meet_at_a_corner_are_not() {
    for (second, joined) in [
        ([3.0, 0.0, 6.0, 3.0], true),
        ([3.002, 0.0, 6.0, 3.0], true),
        ([6.0, 3.0, 2.0, 2.0], true),
        ([3.1, 0.0, 6.0, 3.0], false),
        ([3.0, 3.0, 6.0, 6.0], false),
    ] {
        let map = Map::new(&ground(&[[0.0, 0.0, 3.0, 3.0], second], &[]));
        let middle = vec2(second[0] + second[2], second[1] + second[3]) / 2.0;
        assert_eq!(map.route(Vec2::ONE, middle).is_some(), joined, "{second:?}");
    }
}

#[test]
fn furniture_is_reached_from_its_own_side_of_a_wall() {
    // The middle of this cupboard is nearer to the yard than to any free spot in the room.
    let cupboard = ground(&[], &[[-2.0, 1.0, -0.1, 2.5]]).barriers;
    let target = vec2(-0.2, 2.2);
    let (mut open, mut locked) = (room(1.0), room(0.0));
    open.barriers.extend(&cupboard);
    locked.barriers.extend(&cupboard);
    let end = Map::new(&open).path(vec2(4.0, 2.0), target).unwrap().pop().unwrap();
    assert!(end.x < 0.0 && end.distance(target) < 1.5, "{end}");
    assert!(Map::new(&open).nearest_free(target).unwrap().x < 0.0);
    assert_eq!(Map::new(&locked).route(vec2(4.0, 2.0), target), None);
}

#[test]
fn a_counter_is_reached_from_either_side() {
    let map = Map::new(&ground(&[[0.0, 0.0, 10.0, 4.0]], &[[4.0, 0.0, 5.0, 4.0]]));
    let target = vec2(4.2, 2.0);
    assert!((map.route(vec2(1.0, 2.0), target).unwrap() - 2.75).abs() < 0.01);
    assert!((map.route(vec2(9.0, 2.0), target).unwrap() - 3.75).abs() < 0.01);
}

#[test]
fn a_lake_is_reached_at_its_shore_and_a_point_off_the_ground_is_not_reached() {
    let map = Map::new(&ground(&[[0.0, 0.0, 100.0, 100.0]], &[[20.0, 30.0, 80.0, 70.0]]));
    let end = map.path(vec2(50.0, 5.0), vec2(50.0, 49.0)).unwrap().pop().unwrap();
    assert!(end.distance(vec2(50.0, 29.75)) < 0.01, "{end}");
    assert_eq!(map.route(vec2(50.0, 5.0), vec2(50.0, -5.0)), None);
    assert!(map.nearest_free(vec2(50.0, -500.0)).is_some_and(|it| map.is_free(it) && it.y < 0.3));
}

#[test]
fn nonsense_is_survived() {
    let odd = [0.0, 1.0, 1.0, 2.5, 7.0, -3.0, 1e-30, 1e9, -3e38, f32::NAN, f32::INFINITY];
    for seed in 0..300 {
        let mut dice = dice(seed);
        let mut point = || Vec2::from([(); 2].map(|()| odd[(dice.unit() * 11.0) as usize]));
        let mut ground = field();
        ground.floors.extend((0..2).map(|_| [point(), point()]));
        ground.barriers.extend((0..4).map(|_| [point(), point(), point(), point()]));
        let map = Map::new(&ground);
        for _ in 0..10 {
            let (from, to) = (point(), point());
            assert!(map.route(from, to).is_none_or(f32::is_finite), "seed {seed}");
            assert!(map.nearest_free(from).is_none_or(Vec2::is_finite), "seed {seed}");
            assert!(!map.is_clear(from, to) || from.is_finite() && to.is_finite());
        }
    }
    let empty = Map::new(&Ground::default());
    assert_eq!((empty.path(Vec2::ZERO, Vec2::X), empty.nearest_free(Vec2::ZERO)), (None, None));
}

#[test]
fn a_wall_of_no_thickness_and_a_post_of_no_size_still_stand_in_the_way() {
    for barrier in [[0.0, -2.0, 0.0, 2.0], [0.0, 0.0, 0.0, 0.0]] {
        let ground = ground(&[[-90_000.0, -90_000.0, 90_000.0, 90_000.0]], &[barrier]);
        let path = Map::new(&ground).path(vec2(-3.0, 0.0), vec2(3.0, 0.0)).unwrap();
        let mut points = path.windows(2).flat_map(|leg| along(leg[0], leg[1]));
        assert!(points.all(|it| clearance(&ground, it) > 0.25), "{path:?}");
    }
}

#[test]
fn screens_hide_what_they_would_one_by_one() {
    let mut dice = dice(1);
    let mut line = |length: f32| {
        let from = somewhere(&mut dice, [0.0, 0.0, 50.0, 50.0]);
        [from, from + somewhere(&mut dice, [-length, -length, length, length])]
    };
    let walls: Vec<_> = (0..200).map(|_| line(3.0)).collect();
    let screens = Screens::new(walls.iter().copied());
    let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        ((b - a).perp_dot(c - a) > 0.0) != ((b - a).perp_dot(d - a) > 0.0)
    };
    let mut hidden = 0;
    for sight in (0..1000).map(|_| line(10.0)) {
        let expected = walls.iter().any(|&wall| parts(wall, sight) && parts(sight, wall));
        assert_eq!(screens.hide(sight[0], sight[1]), expected, "{sight:?}");
        hidden += usize::from(expected);
    }
    assert!((200..800).contains(&hidden), "{hidden}");
    let joined = Screens::new([[-Vec2::Y, Vec2::ZERO], [Vec2::ZERO, Vec2::Y]]);
    assert!(joined.hide(-Vec2::X, Vec2::X));
}
