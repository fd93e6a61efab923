//! Whatever a character is like, and whatever befalls it, feelings and resources stay in order.

use pathema::{Mind, Order, Play, Value};
use proptest::array::{uniform3, uniform4};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::harness::ann;

/// Each has one source in these plays, so its sum is one intensity. Sensors bring the first three.
const EMOTIONS: [&str; 5] = ["joy", "fear", "anger", "pride", "shame"];

#[derive(Clone, Debug)]
struct Action {
    /// A bit for each of three resources.
    resources: u8,
    is_uninterruptible: bool,
}

#[derive(Clone, Debug)]
struct Goal {
    priority: u8,
    sensor: usize,
    actions: (usize, usize),
    is_plan: bool,
}

#[derive(Clone, Debug)]
struct Character {
    actions: [Action; 4],
    goals: Vec<Goal>,
    potentials: [u8; 3],
    praiseworthiness: i8,
    threshold: u8,
}

/// What befalls it. A directive is chosen by its place among those running.
#[derive(Clone, Debug)]
enum Event {
    Press(usize),
    Done(usize),
    Failed(usize),
}

impl Character {
    fn play(&self) -> String {
        let mut declarations = Vec::new();
        for (number, action) in self.actions.iter().enumerate() {
            let used = (0..3_u8).filter(|&bit| (action.resources >> bit) & 1 == 1);
            let used: Vec<String> = used.map(|bit| format!("r{bit}")).collect();
            let manner = if action.is_uninterruptible { "uninterruptible" } else { "" };
            declarations.push(format!("action a{number} uses {} {manner}", used.join(", ")));
        }
        let mut traits = vec![
            "resources r0, r1, r2".to_owned(),
            "feature valence = mood.valence feature activity = mood.activity".to_owned(),
            format!("emotion {} threshold {} fades 3s", EMOTIONS.join(", "), self.threshold),
            format!("on self a0 -> praiseworthiness {}", self.praiseworthiness),
        ];
        traits.extend(EMOTIONS.map(|emotion| format!("feature felt_{emotion} = {emotion}")));
        for (sensor, (emotion, potential)) in EMOTIONS.iter().zip(self.potentials).enumerate() {
            declarations.push(format!("sensor s{sensor}"));
            traits.push(format!("on sensor s{sensor} -> feel {emotion} {potential}"));
        }
        for (number, goal) in self.goals.iter().enumerate() {
            let Goal { priority, sensor, actions: (first, second), is_plan } = *goal;
            let means = if is_plan {
                format!("plan {{ do a{first} do a{second} }}")
            } else {
                format!("succeed on self a{second} do a{first} when chance 50% do a{second}")
            };
            traits.push(format!(
                "goal g{number} {{ priority {priority} start on sensor s{sensor} {means} }}"
            ));
        }
        ann(&traits.join("\n"), &declarations.join("\n"))
    }
}

fn character() -> impl Strategy<Value = Character> {
    let action = (1..8_u8, prop::bool::weighted(0.25))
        .prop_map(|(resources, is_uninterruptible)| Action { resources, is_uninterruptible });
    let goal = (0..3_u8, 0..3_usize, (0..4_usize, 0..4_usize), any::<bool>()).prop_map(
        |(priority, sensor, actions, is_plan)| Goal { priority, sensor, actions, is_plan },
    );
    (uniform4(action), vec(goal, 1..6), uniform3(1..30_u8), -30..30_i8, 0..5_u8).prop_map(
        |(actions, goals, potentials, praiseworthiness, threshold)| Character {
            actions,
            goals,
            potentials,
            praiseworthiness,
            threshold,
        },
    )
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        3 => (0..3_usize).prop_map(Event::Press),
        2 => (0..3_usize).prop_map(Event::Done),
        1 => (0..3_usize).prop_map(Event::Failed),
    ]
}

fn check_feelings(mind: &mut Mind, threshold: u8) {
    let intensities = 0.0..=10.0 - f64::from(threshold);
    let feelings = EMOTIONS.map(|emotion| (format!("felt_{emotion}"), intensities.clone()));
    let mood = ["valence", "activity"].map(|axis| (axis.to_owned(), -1.0..=1.0));
    for (feature, range) in feelings.into_iter().chain(mood) {
        let value = mind.read("Ann", &feature).unwrap();
        let is_in_range = matches!(value, Value::Number(number) if range.contains(&number));
        assert!(is_in_range, "{feature} is {value:?}");
    }
}

fn check(character: &Character, events: Vec<(Event, u64)>) {
    let mut mind = Mind::new(&Play::from_text(&character.play()).unwrap(), 0);
    let mut running: Vec<(u64, &Action)> = Vec::new();
    let mut time = 0;
    for (event, pause) in events {
        match event {
            Event::Press(sensor) => mind.press(&format!("s{sensor}")).unwrap(),
            Event::Done(place) if place < running.len() => mind.done(running.remove(place).0),
            Event::Failed(place) if place < running.len() => {
                mind.failed(running.remove(place).0, "she tripped");
            }
            Event::Done(_) | Event::Failed(_) => {}
        }
        time += pause;
        for order in mind.step(time) {
            match order {
                Order::Direct(directive) => {
                    let action = &character.actions[directive.verb[1..].parse::<usize>().unwrap()];
                    let rival =
                        running.iter().find(|(_, other)| other.resources & action.resources != 0);
                    assert!(rival.is_none(), "{} shares a resource with {rival:?}", directive.text);
                    running.push((directive.id, action));
                }
                Order::Cancel(id) => {
                    let place = running.iter().position(|&(other, _)| other == id);
                    let (_, action) = running.remove(place.expect("only what runs is cancelled"));
                    assert!(!action.is_uninterruptible, "{action:?} was cancelled");
                }
                other => panic!("nothing in the play calls for {other:?}"),
            }
        }
        assert!(mind.errors().is_empty(), "{:?}", mind.errors());
        check_feelings(&mut mind, character.threshold);
    }
}

proptest! {
    #![proptest_config(super::cases(300))]

    #[test]
    fn intensities_stay_in_range_and_no_two_directives_share_a_resource(
        character in character(),
        events in vec((event(), 0..1500_u64), 1..60),
    ) {
        check(&character, events);
    }
}
