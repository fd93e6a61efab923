//! Random scripts: anyone is told to do anything, while things come, go and are moved.

use std::collections::BTreeSet;

use glam::{Vec3Swizzles, vec2};
use pathema_catalog::skills;
use pathema_protocol::{Change, Dice, Directive, Frame, News, Time};

use super::body::{Body, direct, enter, house};

const PEOPLE: [&str; 8] = ["Ann", "Eve", "Flo", "Ida", "Joe", "Max", "Ned", "Rui"];
/// Each is named for its piece.
const PROPS: [&str; 8] = ["table", "bench", "stool", "stove", "mark", "glass", "plate", "box"];
const AREAS: [&str; 4] = ["HOME_WEST", "HOME_EAST", "FAR_WEST", "FAR_EAST"];

fn pick<'a>(dice: &mut Dice, names: &[&'a str]) -> &'a str {
    names[(dice.unit() * names.len() as f64) as usize]
}

fn entrance(name: &str, area: &str) -> Change {
    enter(name, if PEOPLE.contains(&name) { "person" } else { name }, area, None)
}

/// A directive, or if `is_wild` any change at all.
fn change(dice: &mut Dice, id: u64, is_wild: bool) -> Change {
    let (things, areas) = ([PEOPLE, PROPS].concat(), &AREAS[..if is_wild { 4 } else { 2 }]);
    let (who, thing, area) = (pick(dice, &PEOPLE), pick(dice, &things), pick(dice, areas));
    let target = if dice.unit() < 0.2 { area } else { thing };
    let skills = skills::names().chain(["sit", "sleep", "sit", "queue", "approach"]);
    let skill = pick(dice, &Vec::from_iter(skills));
    match (dice.unit() * if is_wild { 30.0 } else { 15.0 }) as u32 {
        0..10 => Change::Direct(direct(id, &format!("[{who}] {skill} [{target}]"))),
        10..15 => Change::Cancel { id: id.saturating_sub((dice.unit() * 30.0) as u64 + 1) },
        15..17 => Change::Direct(Directive {
            under_way: true,
            goes_to: Some(target.into()),
            ..direct(id, &format!("[{who}] {skill} [{target}]"))
        }),
        17..21 => Change::Put { who: thing.into(), into: area.into() },
        21 => Change::Put { who: thing.into(), into: pick(dice, &things).into() },
        22 => Change::Leave { who: thing.into() },
        23 if dice.unit() < 0.1 => Change::Strike { site: "FAR".into() },
        24 if dice.unit() < 0.2 => Change::Build(house("FAR", vec2(50.0, 0.0))),
        _ => entrance(thing, area),
    }
}

/// Some scripts, each with the length of its step.
fn random_scripts(seed: u64, count: u64, is_wild: bool) -> Vec<(Time, Vec<Change>)> {
    let mut dice = Dice::new(seed, "muddle", "");
    let cast = PROPS.iter().chain(&PEOPLE).map(|name| entrance(name, pick(&mut dice, &AREAS[..2])));
    let mut scripts = vec![(100, cast.collect())];
    for id in 1..count {
        let length =
            if is_wild && dice.unit() < 0.03 { [0, 30, 700, 60_000][id as usize % 4] } else { 100 };
        scripts.push((
            length,
            Vec::from_iter((dice.unit() < 0.3).then(|| change(&mut dice, id, is_wild))),
        ));
    }
    scripts
}

#[test]
fn no_one_overlaps_or_jumps_or_goes_through_the_wall_and_every_directive_ends_once() {
    for seed in 0..8 {
        let (mut body, mut running) = (Body::open(), BTreeSet::new());
        let mut before = Frame::default();
        for (length, changes) in
            random_scripts(seed, 2000, false).into_iter().chain(vec![(100, Vec::new()); 40_000])
        {
            for change in &changes {
                match change {
                    Change::Direct(directive) => running.insert(directive.id),
                    Change::Cancel { id } => running.remove(id),
                    _ => false,
                };
            }
            let frame = body.step(length, changes);
            for news in &frame.news {
                if let News::Done { id } | News::Failed { id, .. } = news {
                    assert!(running.remove(id), "seed {seed}: {id} ended twice");
                }
            }
            let people = &frame.poses[..PEOPLE.len()];
            for (number, (one, was)) in people.iter().zip(&before.poses).enumerate() {
                let (at, place) =
                    (one.position.xz(), format!("seed {seed} at {}: {}", frame.time, one.who));
                assert!(at.distance(was.position.xz()) < 0.201, "{place} jumped");
                assert!(
                    (at.x - 6.0).abs() > 0.25 || (4.0..5.0).contains(&at.y),
                    "{place} is in the wall"
                );
                assert!(
                    people[..number].iter().all(|other| other.position.xz().distance(at) >= 0.48),
                    "{place} overlaps"
                );
            }
            before = frame;
            if running.is_empty() && body.time > 200_000 {
                break;
            }
        }
        assert!(running.is_empty(), "seed {seed}: {running:?} never ended");
    }
}

#[test]
fn a_body_that_is_restored_goes_on_exactly_as_one_that_never_stopped() {
    for seed in 0..6 {
        let (mut body, mut twin) = (Body::open(), Body::open());
        for (number, (length, changes)) in random_scripts(seed, 1500, true).into_iter().enumerate()
        {
            if number % 50 == 0 {
                twin = twin.restored();
            }
            let frame = body.step(length, changes.clone());
            assert_eq!(frame, twin.step(length, changes), "seed {seed}, script {number}");
            assert!(
                frame
                    .poses
                    .iter()
                    .all(|pose| pose.position.is_finite() && pose.heading.is_finite())
            );
        }
    }
}
