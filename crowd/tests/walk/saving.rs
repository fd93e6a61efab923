//! What must not change a result.

use glam::{Vec2, vec2};
use pathema_crowd::{Crowd, Errand, Map, Progress, Walker};

use crate::run::{Run, SPEED, clutter, dice, field, somewhere};

fn saved(crowd: &Crowd) -> String {
    serde_json::to_string(crowd).unwrap()
}

#[test]
fn a_crowd_goes_on_exactly_after_it_is_saved_and_its_map_is_made_again() {
    let (mut dice, floor) = (dice(1), [0.0, 0.0, 20.0, 20.0]);
    let mut run = Run::leaving(clutter(&mut dice, 30, Vec2::ZERO));
    for _ in 0..20 {
        run.pin(run.vacancy(&mut dice, floor));
    }
    for _ in 0..120 {
        run.walk(run.vacancy(&mut dice, floor), somewhere(&mut dice, floor));
    }
    for _ in 0..10 {
        (0..20).for_each(|_| run.step());
        let restored: Crowd = serde_json::from_str(&saved(&run.crowd)).unwrap();
        let pair = [(restored, Map::new(&run.ground)), (run.crowd.clone(), run.map.clone())];
        let [restored, original] = pair.map(|(mut crowd, map)| {
            let newcomer = crowd.add(vec2(10.0, 10.0));
            crowd.send(newcomer, Errand { to: Vec2::ONE, speed: SPEED, within: 0.0 });
            crowd.step(&map, 3.0);
            saved(&crowd)
        });
        assert!(restored == original, "they differ after {} s", run.time);
    }
}

#[test]
fn a_removed_walker_is_not_mistaken_for_the_next_in_its_place() {
    let mut run = Run::new(field());
    let gone = run.crowd.add(Vec2::X);
    run.crowd.remove(gone);
    let next = run.walk(Vec2::Y, vec2(5.0, 1.0));
    for stranger in [gone, Walker::default()] {
        run.crowd.place(stranger, Vec2::ZERO);
        run.crowd.remove(stranger);
        assert_eq!(run.crowd.progress(stranger), Progress::Idle);
    }
    assert_eq!((run.crowd.position(next), run.crowd.progress(next)), (Vec2::Y, Progress::Walking));
}

#[test]
fn near_finds_everyone_once_however_they_are_spread() {
    for spread in [3.0, 40.0, 5000.0] {
        let (mut run, mut dice) = (Run::new(field()), dice(3));
        let square = [-spread, -spread, spread, spread];
        for _ in 0..300 {
            run.idle(somewhere(&mut dice, square));
        }
        for _ in 0..100 {
            let point = somewhere(&mut dice, square) * 1.2;
            let distance = dice.between(0.0, spread);
            let mut found = Vec::new();
            run.crowd.near(point, distance, |walker, _| found.push(walker));
            found.sort();
            let mut expected = run.walkers.clone();
            expected.retain(|&it| run.crowd.position(it).distance(point) <= distance);
            assert_eq!(found, expected);
        }
    }
}
