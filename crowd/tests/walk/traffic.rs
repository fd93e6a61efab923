//! Many walkers in one another's way. Every step of a `Run` checks for overlaps and scrapes.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use pathema_crowd::Progress;

use crate::run::{Run, clutter, dice, field, ground, room, somewhere};

/// Walkers who cross a circle, each from up to some distance off its place.
fn circle(count: u32, radius: f32, off: f32, seed: u64) -> Run {
    let (mut run, mut dice) = (Run::new(field()), dice(seed));
    for index in 0..count {
        let place = Vec2::from_angle(TAU * index as f32 / count as f32) * radius;
        run.walk(place + somewhere(&mut dice, [-1.0, -1.0, 1.0, 1.0]) * off, -place);
    }
    run
}

/// A hundred who leave the room.
fn exodus(door: f32, seed: u64) -> Run {
    let (mut run, mut dice) = (Run::leaving(room(door)), dice(seed));
    for index in 0..100 {
        let place = vec2(-7.6, -2.1) + vec2((index % 13) as f32, (index / 13) as f32) * 0.59;
        run.walk(place + somewhere(&mut dice, [-0.03, -0.03, 0.03, 0.03]), vec2(8.0, 0.0));
    }
    run
}

#[test]
fn the_circle_is_crossed_within_fifty_seconds_from_any_start_and_at_any_tick() {
    for (seed, tick) in (0..).zip([0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.05, 1.0 / 60.0, 0.25]) {
        let mut run = Run { tick, ..circle(120, 20.0, 0.03 * seed as f32, seed) };
        run.arrive(50.0);
    }
}

#[test]
fn exactly_symmetric_walkers_pass() {
    let rays = [vec2(4.0, 0.0), vec2(0.0, 4.0), vec2(3.0, 3.0), vec2(3.0, -3.0)];
    for pairs in [1, 2, 4] {
        let mut run = Run::new(field());
        for &ray in &rays[..pairs] {
            run.walk(ray, -ray);
            run.walk(-ray, ray);
        }
        run.arrive(11.0);
    }
    for count in [3, 6, 12, 16, 32] {
        circle(count, 4.0, 0.0, 0).arrive(25.0);
    }
}

#[test]
fn two_who_meet_pass_on_the_right() {
    let mut run = Run::new(field());
    let eastward = run.walk(vec2(-4.0, 0.0), vec2(4.0, 0.0));
    run.walk(vec2(4.0, 0.0), vec2(-4.0, 0.0));
    while run.crossings.is_empty() && run.time < 4.0 {
        run.step();
    }
    // With y up, +z is on the right of +x.
    assert!(run.crowd.position(eastward).y > 0.2);
}

#[test]
fn a_door_of_a_metre_passes_as_many_as_real_ones_do() {
    for (seed, tick) in (0..).zip([0.1, 0.1, 0.1, 0.1, 0.04]) {
        let mut run = Run { tick, ..exodus(1.0, seed) };
        run.arrive(110.0);
        let flow = 99.0 / (run.crossings[run.crossings.len() - 1] - run.crossings[0]);
        assert!((1.1..=2.0).contains(&flow), "seed {seed}: {flow} a second");
    }
}

#[test]
fn a_jam_at_a_narrow_door_drains_and_puts_no_one_through_a_wall() {
    for seed in 0..3 {
        exodus(0.7, seed).arrive(140.0);
    }
}

#[test]
fn a_large_jam_stays_in_front_of_its_door() {
    let walls = [[-0.1, -8.0, 0.1, -0.5], [-0.1, 0.5, 0.1, 8.0]];
    let (mut run, mut dice) = (Run::leaving(ground(&[[-20.0, -8.0, 6.0, 8.0]], &walls)), dice(1));
    for _ in 0..300 {
        run.walk(run.vacancy(&mut dice, [-12.0, -8.0, -0.4, 8.0]), vec2(4.0, 0.0));
    }
    (0..1000).for_each(|_| run.step());
    let middle = run.positions().iter().sum::<Vec2>() / run.walkers.len() as f32;
    assert!(middle.y.abs() < 1.0, "keeping right has taken it to {middle}");
}

#[test]
fn two_abreast_do_not_wedge_in_a_door() {
    for door in [0.7, 0.9, 0.99, 1.0, 1.01, 1.05] {
        for (x, z) in [(-0.36, 0.8), (-1.0, 0.26), (-2.0, 2.0)] {
            for across in [-3.0, 0.0, 3.0] {
                let mut run = Run::new(room(door));
                run.walk(vec2(x, z), vec2(4.0, across));
                run.walk(vec2(x, -z), vec2(4.0, -across));
                run.arrive(12.0);
            }
        }
    }
}

#[test]
fn two_crowds_take_turns_at_a_door() {
    for seed in 0..8 {
        let (mut run, mut dice) = (Run::leaving(room(1.0)), dice(seed));
        for _ in 0..20 {
            run.walk(run.vacancy(&mut dice, [-5.0, -2.2, -0.5, 2.2]), vec2(8.0, 0.0));
            run.walk(run.vacancy(&mut dice, [0.5, -2.2, 5.0, 2.2]), vec2(-7.0, 0.0));
        }
        run.arrive(100.0);
    }
}

#[test]
fn counterflow_clears_corridors_of_any_width() {
    for (seed, (width, each)) in (0..).zip([(4.0, 50), (2.0, 30), (1.5, 15), (1.2, 8)]) {
        let mut run = Run::leaving(ground(&[[-30.0, 0.0, 30.0, width]], &[]));
        let mut dice = dice(seed);
        for side in [-1.0, 1.0].repeat(each) {
            let from = run.vacancy(&mut dice, [side * 10.0 - 7.0, 0.0, side * 10.0 + 7.0, width]);
            run.walk(from, vec2(side * -25.0, from.y));
        }
        run.arrive(80.0);
    }
}

#[test]
fn one_side_backs_out_of_a_passage_for_one() {
    let floors = [[-8.0, -3.0, -3.0, 3.0], [3.0, -3.0, 8.0, 3.0], [-3.0, -0.4, 3.0, 0.4]];
    for seed in 0..12 {
        let (mut run, mut dice) = (Run::leaving(ground(&floors, &[])), dice(seed));
        for side in [-1.0, 1.0].repeat(1 + seed as usize % 4) {
            let from = run.vacancy(&mut dice, [side * 5.0 - 1.0, -2.0, side * 5.0 + 1.0, 2.0]);
            run.walk(from, vec2(side * -7.0, from.y));
        }
        run.arrive(60.0);
    }
}

#[test]
fn those_in_a_blind_alley_are_let_out() {
    for inside in 1..4 {
        let mut run = Run::new(ground(&[[-8.0, -3.0, 0.0, 3.0], [0.0, -0.4, 6.0, 0.4]], &[]));
        let comer = run.walk(vec2(0.5, 0.0), vec2(5.7, 0.0));
        for index in 0..inside {
            run.walk(vec2(2.0 + 0.7 * index as f32, 0.0), vec2(-6.0, index as f32));
        }
        run.arrive(45.0);
        assert!(run.crowd.position(comer).x > 5.4);
    }
}

#[test]
fn walkers_cross_any_clutter_to_wherever_there_is_a_way() {
    for seed in 0..40 {
        let mut dice = dice(seed);
        let origin = if seed % 4 == 3 { vec2(-20_000.0, 20_000.0) } else { Vec2::ZERO };
        let floor = [origin.x, origin.y, origin.x + 20.0, origin.y + 20.0];
        let mut run = Run::leaving(clutter(&mut dice, 20 + seed as usize, origin));
        let mut stranded = 0;
        for _ in 0..40 {
            let (from, to) = (run.vacancy(&mut dice, floor), somewhere(&mut dice, floor));
            stranded += usize::from(!run.map.connects(from, to));
            run.walk(from, to);
        }
        run.settle(150.0);
        assert!(run.walkers.iter().all(|&it| run.crowd.progress(it) == Progress::Unreachable));
        assert_eq!(run.walkers.len(), stranded, "seed {seed}");
    }
}

#[test]
fn no_one_is_stuck_for_good_in_a_maze_where_some_are_pinned() {
    for seed in 0..20 {
        let mut dice = dice(seed);
        let mut cells = Vec::from_iter((0..256).map(|it| vec2((it % 16) as f32, (it / 16) as f32)));
        cells.sort_by_cached_key(|_| dice.unit().to_bits());
        let boxes =
            Vec::from_iter(cells.drain(..60).map(|it| [it.x, it.y, it.x + 1.0, it.y + 1.0]));
        let mut run = Run::new(ground(&[[0.0, 0.0, 16.0, 16.0]], &boxes));
        for cell in cells.drain(..12) {
            run.pin(cell + 0.5);
        }
        for ends in cells.chunks(2).take(60) {
            run.walk(ends[0] + 0.5, ends[1] + 0.5);
        }
        run.settle(240.0);
    }
}

#[test]
fn speed_falls_with_density_as_weidmann_found() {
    for (rows, density) in [(3, 0.5), (4, 1.0), (5, 1.5), (6, 2.0), (7, 2.5), (7, 3.0), (8, 3.5)] {
        let (mut run, mut dice) = (Run::new(ground(&[[-40.0, 0.0, 200.0, 4.0]], &[])), dice(1));
        let pitch = rows as f32 / 4.0 / density;
        let margin = (2.0 / rows as f32).max(0.28);
        for index in 0..(200.0 * density) as u32 {
            let (row, column) = (index % rows, index / rows);
            let x = (column as f32 + 0.5 * (row % 2) as f32) * pitch - 30.0;
            let z = margin + (4.0 - 2.0 * margin) * row as f32 / (rows - 1) as f32;
            let from = vec2(x, z) + somewhere(&mut dice, [-0.02, -0.02, 0.02, 0.02]);
            run.walk(from, vec2(190.0, from.y));
        }
        let mut speeds = Vec::new();
        for step in 0..100 {
            run.step();
            let watched = run.walkers.iter().filter(|&&it| run.crowd.position(it).x.abs() < 5.0);
            speeds.extend(watched.filter(|_| step >= 50).map(|&it| run.crowd.velocity(it).x));
        }
        // Fifty samples of 40 m².
        let found = speeds.len() as f32 / 2000.0;
        let speed = speeds.iter().sum::<f32>() / speeds.len() as f32;
        let weidmann = 1.34 * (1.0 - (-1.913 * (1.0 / found - 1.0 / 5.4)).exp());
        assert!((found - density).abs() < 0.3, "{density} became {found}");
        assert!((speed - weidmann).abs() < 0.25, "{speed} for {weidmann} m/s at {found}");
    }
}
