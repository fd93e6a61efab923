//! Arriving, failing, and getting past what is not on the map.

use glam::{Vec2, vec2};
use pathema_crowd::{Errand, Map, Presence, Progress, Vehicle};

use crate::run::{Run, SPEED, clearance, dice, field, ground, room};

#[test]
fn a_lone_walker_keeps_its_speed_and_stops_on_the_spot() {
    for (tick, speed) in [(0.1, 1.33), (0.01, 1.33), (0.1, 0.05), (0.1, 6.0), (7.0, 1.33)] {
        let mut run = Run::new(field());
        let (walker, to) = (run.idle(Vec2::ZERO), vec2(0.6, 0.8) * 7.0 * speed);
        run.crowd.send(walker, Errand { to, speed, within: 0.0 });
        let mut time = 0.0;
        while run.crowd.progress(walker) == Progress::Walking && time < 20.0 {
            run.crowd.step(&run.map, tick);
            time += tick;
        }
        assert!((6.5..8.5 + tick).contains(&time), "{time} s at {speed} m/s");
        assert!(run.crowd.position(walker).distance(to) < 0.021);
    }
}

#[test]
fn near_enough_is_not_through_a_wall() {
    let mut run = Run::new(room(1.0));
    let walker = run.idle(vec2(-0.5, 2.0));
    run.crowd.send(walker, Errand { to: vec2(0.5, 2.0), speed: SPEED, within: 1.2 });
    run.arrive(6.0);
    assert!(run.crowd.position(walker).x > 0.0);
}

#[test]
fn a_group_sent_to_one_point_settles_and_then_no_one_stirs() {
    for seed in 0..6 {
        let (mut run, mut dice) = (Run::new(field()), dice(seed));
        let west = if seed % 2 == 0 { -12.0 } else { 5.0 };
        for _ in 0..50 {
            run.walk(run.vacancy(&mut dice, [west, -12.0, 12.0, 12.0]), Vec2::ZERO);
        }
        run.arrive(25.0);
        (0..20).for_each(|_| run.step());
        let settled = run.positions();
        assert!(settled.iter().all(|it| it.length() < 5.0), "seed {seed}");
        // Someone far off keeps the crowd awake.
        run.walk(vec2(40.0, 40.0), vec2(-40.0, 40.0));
        (0..100).for_each(|_| run.step());
        assert_eq!(run.positions()[..50], settled, "seed {seed}");
    }
}

#[test]
fn those_on_one_spot_step_apart_and_not_through_a_wall() {
    for count in [2, 3, 10, 40] {
        for sent in [false, true] {
            let mut run = Run::new(room(0.0));
            let spot = vec2(-0.4, 0.0);
            for _ in 0..count {
                if sent {
                    run.walk(spot, vec2(-6.0, 0.0))
                } else {
                    run.idle(spot)
                };
            }
            run.crowd.step(&run.map, 1.0 + 0.5 * count as f32);
            for (&walker, at) in run.walkers.iter().zip(run.positions()) {
                assert!(run.nearest(at, Some(walker)) > 0.495, "{count} overlap at {at}");
                assert!(at.x < -0.34);
            }
        }
    }
}

#[test]
fn the_idle_make_way_in_a_door() {
    for z in [-2.0, -1.0, 0.0, 1.0, 2.0] {
        let mut run = Run::new(room(0.8));
        for at in [vec2(0.0, 0.0), vec2(0.6, 0.1), vec2(-0.6, -0.2), vec2(-0.6, 0.4)] {
            run.idle(at);
        }
        run.walk(vec2(-5.0, z), vec2(6.0, -z));
        run.arrive(16.0);
    }
}

#[test]
fn the_idle_are_left_alone_where_there_is_room_to_pass() {
    let mut run = Run::new(field());
    let idle = run.idle(Vec2::ZERO);
    run.walk(vec2(-5.0, 0.0), vec2(5.0, 0.0));
    run.arrive(8.5);
    assert_eq!(run.crowd.position(idle), Vec2::ZERO);
}

#[test]
fn walkers_go_round_those_who_sit_at_tables() {
    let tables = (0..16).map(|it| vec2((it % 4) as f32, (it / 4) as f32) * 5.0 + 4.5);
    let boxes: Vec<_> =
        tables.clone().map(|it| [it.x - 1.0, it.y - 0.6, it.x + 1.0, it.y + 0.6]).collect();
    let seats = [vec2(-0.6, 0.95), vec2(0.0, 0.95), vec2(0.6, 0.95), vec2(1.35, 0.0)];
    for seed in 0..10 {
        let (mut run, mut dice) =
            (Run::leaving(ground(&[[0.0, 0.0, 24.0, 24.0]], &boxes)), dice(seed));
        let all =
            tables.clone().flat_map(|table| seats.map(|it| [table + it, table - it])).flatten();
        let seated: Vec<_> =
            all.filter(|_| dice.unit() < 0.7).map(|at| (run.pin(at), at)).collect();
        for x in [0.5, 22.0].repeat(15) {
            let from = run.vacancy(&mut dice, [x, 0.5, x + 1.5, 23.5]);
            run.walk(from, vec2(24.0 - from.x, dice.between(1.0, 23.0)));
        }
        run.arrive(40.0);
        assert!(seated.iter().all(|&(walker, at)| run.crowd.position(walker) == at));
    }
}

#[test]
fn someone_pinned_by_a_table_is_passed_on_the_side_that_has_room() {
    for seed in 0..100 {
        let mut dice = dice(seed);
        let seat = vec2(dice.between(-1.5, 1.5), dice.between(-0.8, -0.1));
        let wall = seat.y - dice.between(0.85, 1.75);
        let barriers = [[-1.6, 0.0, 1.6, 1.2], [-4.0, wall - 0.2, 4.0, wall]];
        let mut run = Run::new(ground(&[[-10.0, -5.0, 10.0, 5.0]], &barriers));
        run.pin(seat);
        run.walk(vec2(-3.7, dice.between(-0.6, 0.3)), vec2(6.0, dice.between(-0.6, 0.2)));
        run.arrive(12.0);
    }
}

#[test]
fn someone_pinned_in_a_door_sends_a_walker_to_another_or_makes_it_give_up() {
    for (end, expected) in [(5.0, Progress::Arrived), (6.0, Progress::Unreachable)] {
        let walls = [[-0.1, -6.0, 0.1, -0.4], [-0.1, 0.4, 0.1, end]];
        let mut run = Run::new(ground(&[[-6.0, -6.0, 6.0, 6.0]], &walls));
        run.pin(Vec2::ZERO);
        let walker = run.walk(vec2(-3.0, 0.0), vec2(3.0, 0.0));
        run.settle(30.0);
        assert_eq!(run.crowd.progress(walker), expected);
    }
}

#[test]
fn a_walker_stops_beside_someone_pinned_on_its_goal_and_passes_through_someone_absent() {
    for (presence, distance) in [(Presence::Pinned, 0.5..0.8), (Presence::Absent, 0.0..0.26)] {
        let mut run = Run::new(field());
        let (other, walker) = (run.pin(Vec2::ZERO), run.walk(vec2(-4.0, 0.0), Vec2::ZERO));
        run.crowd.set_presence(other, presence);
        run.crowd.step(&run.map, 10.0);
        assert_eq!(run.crowd.progress(walker), Progress::Arrived);
        assert!(distance.contains(&run.crowd.position(walker).length()));
    }
}

#[test]
fn one_who_gets_up_from_a_full_bench_steps_off_it_on_the_near_side_of_the_wall() {
    let mut ground = room(0.0);
    ground.barriers.extend(crate::run::ground(&[], &[[-0.7, -1.0, -0.1, 1.0]]).barriers);
    let mut run = Run::new(ground);
    let [_, riser, _] = [-0.55, 0.0, 0.55].map(|z| run.pin(vec2(-0.35, z)));
    run.crowd.set_presence(riser, Presence::Afoot);
    for _ in 0..15 {
        run.step();
        assert!(run.crowd.velocity(riser).length() <= 1.0);
        assert!(run.nearest(run.crowd.position(riser), Some(riser)) > 0.499);
    }
    let at = run.crowd.position(riser);
    assert!(at.x < 0.0 && clearance(&run.ground, at) > 0.245, "{at}");
}

#[test]
fn a_barrier_that_appears_is_walked_round_or_out_of_or_ends_the_errand() {
    for (barrier, expected) in [
        ([3.0, -2.0, 4.0, 2.0], Progress::Arrived),
        ([-4.0, -1.0, -1.0, 1.0], Progress::Arrived),
        ([3.0, -50.0, 4.0, 50.0], Progress::Unreachable),
    ] {
        let mut run = Run::new(field());
        let walker = run.walk(vec2(-5.0, 0.0), vec2(8.0, 0.0));
        (0..20).for_each(|_| run.step());
        run.ground.barriers = ground(&[], &[barrier]).barriers;
        run.map = Map::new(&run.ground);
        run.crowd.step(&run.map, 2.0);
        run.settle(10.0);
        assert_eq!(run.crowd.progress(walker), expected, "{barrier:?}");
    }
}

#[test]
fn a_moving_point_is_followed_through_a_door() {
    let mut run = Run::new(room(0.8));
    let leader = run.walk(vec2(-2.0, 2.0), vec2(1.0, 7.0));
    let follower = run.idle(vec2(-7.0, 2.0));
    for _ in 0..130 {
        let to = run.crowd.position(leader);
        run.crowd.send(follower, Errand { to, speed: SPEED, within: 1.0 });
        run.step();
    }
    assert!(run.crowd.position(follower).distance(vec2(1.0, 7.0)) < 1.3);
}

#[test]
fn walkers_keep_out_of_a_car_that_drives_by_and_go_round_one_that_stands() {
    for (start, speed) in [(-20.0, 8.0), (-10.0, 3.0), (0.0, 0.0)] {
        let mut run = Run::new(field());
        run.idle(vec2(6.0, 0.2));
        for index in 0..12 {
            let from = vec2(-1.0 + (index % 3) as f32, -2.0 - (index / 3) as f32);
            run.walk(from, from + vec2(0.0, 12.0));
        }
        for step in 0..250 {
            let (centre, half) = (vec2(start + speed * 0.1 * step as f32, 0.0), vec2(2.0, 0.9));
            let velocity = Vec2::X * speed;
            run.crowd.set_vehicles([Vehicle {
                claim: 0.0,
                centre,
                forward: Vec2::X,
                half,
                velocity,
            }]);
            run.step();
            for at in run.positions() {
                let distance = ((at - centre).abs() - half).max(Vec2::ZERO).length();
                assert!(distance > 0.25, "hit at {at} by a car at {speed} m/s");
            }
        }
        run.arrive(0.0);
    }
}

#[test]
fn nonsense_is_survived() {
    let odd = [0.0, -1.0, 2.0, 1e-30, 3e38, f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    let mut run = Run::new(room(1.0));
    for (first, second) in odd.into_iter().flat_map(|first| odd.map(|second| (first, second))) {
        let walker = run.idle(vec2(first, second));
        run.crowd.send(walker, Errand { to: vec2(second, 1.0), speed: first, within: second });
        let point = vec2(second, first);
        run.crowd.set_vehicles([Vehicle {
            claim: 0.0,
            centre: point,
            forward: point,
            half: point,
            velocity: point,
        }]);
        run.crowd.step(&run.map, first.min(1.0));
        run.crowd.near(point, first, |_, position| assert!(position.is_finite()));
    }
    run.crowd.set_vehicles([]);
    run.crowd.step(&run.map, f32::INFINITY);
    assert!(run.positions().iter().all(|it| it.is_finite()));
    assert!(run.walkers.iter().all(|&it| run.crowd.progress(it) != Progress::Walking));
}
