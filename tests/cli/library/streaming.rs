//! A large game: a level that streams, handles, far characters, the control room, and calls at random.

use std::io::{Read, Write};
use std::net::TcpStream;

use pathema::{Handle, Mind, Order, Play, Value, open_control_room};
use proptest::prelude::*;
use serde_json::json;

use crate::harness::{Folder, eventually, succeeded, trace, with_input};

const LEVEL: &str = "area CAMP  area CAVE { has dark = true }  sensor horn
action visit(?place:area) goes to ?place takes 1s  action flinch takes 1s  action shout
character Player in CAMP
cast 0 bat in CAVE { has size = 1 }
character Scout in CAMP {
  has target:area = none
  feature far = hops(target)
  feature gap = distance(Player)
  feature glad = joy
  on sensor horn -> desirability 3
  goal explore { do visit(target) when target != none and self.area != target }
}";

fn level() -> Play {
    Play::from_text(LEVEL).unwrap()
}

fn entity(name: &str) -> Value {
    Value::Entity(name.into())
}

/// Two caves in a row beyond the camp, the farther of which the scout is to go to.
fn streamed() -> Mind {
    let mut mind = Mind::new(&level(), 0);
    for (name, from) in [("cave:1", "CAMP"), ("cave:2", "cave:1")] {
        mind.add_area(name, "CAVE", [10.0, 0.0, 0.0]).unwrap();
        mind.set_path(from, name, true).unwrap();
    }
    mind.spawn("flit", "bat", "cave:1").unwrap();
    mind.set("Scout", "target", &entity("cave:2")).unwrap();
    mind
}

#[test]
fn added_areas_and_paths_last_through_a_save_and_a_patch() {
    let mut mind = streamed();
    let orders = mind.step(0);
    assert!(
        matches!(&orders[..], [Order::Enter { .. }, Order::Direct(it)] if it.goes_to.as_deref() == Some("cave:2")),
        "{orders:?}"
    );
    mind.set("cave:2", "dark", &Value::Truth(false)).unwrap();
    mind.step(1);
    let (patch, save) =
        (Play::from_text(&format!("area YARD {LEVEL}")).unwrap(), mind.save().unwrap());
    mind.reload(&patch).unwrap();
    for mut mind in
        [mind, Mind::restore(&level(), &save).unwrap(), Mind::restore(&patch, &save).unwrap()]
    {
        assert_eq!(mind.dropped(), [""; 0]);
        assert_eq!(mind.read("Scout", "far").unwrap(), Value::Number(2.0));
        assert_eq!(mind.read("flit", "area").unwrap(), entity("cave:1"));
        assert_eq!(
            ["cave:1", "cave:2"].map(|it| mind.read(it, "dark").unwrap()),
            [true, false].map(Value::Truth)
        );
        mind.set_path("CAMP", "cave:2", true).unwrap();
        assert_eq!(mind.read("Scout", "far").unwrap(), Value::Number(1.0));
    }
}

#[test]
fn an_area_goes_with_all_that_is_in_it_and_can_come_again() {
    let mut mind = streamed();
    mind.step(0);
    mind.remove("cave:1").unwrap();
    assert!(mind.step(1).contains(&Order::Leave("flit".into())));
    assert_ne!(mind.read("Scout", "far").unwrap(), Value::Number(2.0));
    assert!(mind.spawn("flit", "bat", "cave:1").is_err());
    mind.add_area("cave:1", "CAVE", [0.0; 3]).unwrap();
    ["CAMP", "cave:2"].into_iter().for_each(|it| mind.set_path(it, "cave:1", true).unwrap());
    assert_eq!(mind.read("Scout", "far").unwrap(), Value::Number(2.0));
    for (result, phrase) in [
        (mind.add_area("Scout", "CAVE", [0.0; 3]), "is taken"),
        (mind.add_area("x", "Scout", [0.0; 3]), "no area `Scout`"),
        (mind.set_path("CAMP", "Scout", true), "not an area"),
    ] {
        assert!(result.as_ref().unwrap_err().to_string().contains(phrase), "{result:?}");
    }
}

#[test]
fn the_service_adds_areas_and_reports_each_wrong_name() {
    let moved = |who: &str| json!({"type": "moved", "who": who, "at": [0, 0, 0]});
    let sent = [
        json!({"type": "add_area", "name": "pit", "like": "CAVE"}),
        json!({"type": "set_path", "from": "CAMP", "to": "pit", "open": true}),
        json!({"type": "set", "who": "Scout", "attribute": "target", "value": {"name": "pit"}}),
        json!({"type": "report", "time": 0, "news": [moved("Tom"), moved("Dick"), moved("Tom")]}),
        json!({"type": "read", "who": "Scout", "name": "far"}),
    ];
    let input = String::from_iter(sent.iter().map(|it| format!("{it}\n")));
    let answers =
        trace(&succeeded(&with_input(&mut Folder::with_play(LEVEL).command("mind ."), &input)));
    let errors = answers[1]["errors"].as_array().unwrap();
    assert!(
        matches!(&errors[..], [a, b] if a.to_string().contains("Tom") && b.to_string().contains("Dick")),
        "{errors:?}"
    );
    assert_eq!(answers[2]["value"], 1.0);
}

#[test]
fn a_handle_follows_its_name() {
    let mut mind = Mind::new(&level(), 0);
    let [flit, size, scout, gap, player] =
        ["flit", "size", "Scout", "gap", "Player"].map(|it| mind.handle(it));
    assert!(mind.read_by_handle(flit, size).unwrap_err().to_string().contains("`flit`"));
    mind.spawn("flit", "bat", "CAVE").unwrap();
    mind.step(0);
    let refused = mind.moved_all([
        (Handle::from(0), [0.0; 3]),
        (player, [3.0, 0.0, 4.0]),
        (Handle::from(99), [0.0; 3]),
    ]);
    assert_eq!(refused.unwrap_err().to_string().lines().count(), 2);
    mind.reload(
        &Play::from_text(&format!("area YARD {{ has wet = 1 }} character Ann in YARD {LEVEL}"))
            .unwrap(),
    )
    .unwrap();
    mind.step(1);
    assert_eq!(
        [mind.read_by_handle(flit, size).unwrap(), mind.read_by_handle(scout, gap).unwrap()],
        [1.0, 5.0].map(Value::Number)
    );
}

#[test]
fn a_step_that_gives_and_ends_no_order_allocates_nothing() {
    let text = format!(
        "{LEVEL} cast 200 guest in CAMP {{ need rest = 0 grows 1 per h  goal g {{ do flinch when rest > 0.9 or distance(Player) > 99 }} }}"
    );
    for budget in [0, 50] {
        let mut mind = Mind::new(&Play::from_text(&text).unwrap(), 0);
        mind.set_budget(budget, Some("Player")).unwrap();
        let (rest, guests) = (
            mind.handle("rest"),
            Vec::from_iter((1..=200).map(|it| mind.handle(&format!("guest_{it}")))),
        );
        let mut play = |frames: std::ops::Range<u64>| {
            for frame in frames {
                mind.moved_all(guests.iter().map(|&it| (it, [(frame % 9) as f32; 3]))).unwrap();
                assert!(mind.step(frame * 50).is_empty());
                assert!(matches!(mind.read_by_handle(guests[0], rest), Ok(Value::Number(_))));
            }
        };
        play(0..400);
        assert_eq!(allocation_counter::measure(|| play(400..1000)).count_total, 0);
    }
}

#[test]
fn far_characters_think_less_often_and_miss_no_event() {
    let text = "area A  action shout  action tick takes 1s  character Player in A
        cast 2 guest in A { has heard = 0  on Player shout -> set heard += 1  goal g { do tick } }";
    let play = Play::from_text(text).unwrap();
    let (mut mind, mut ticks) = (Mind::new(&play, 0), [0, 0]);
    mind.moved("guest_2", [80.0, 0.0, 0.0]).unwrap();
    mind.throttle("Player", 50.0, 10_000).unwrap();
    for time in (0..=30_000).step_by(1000) {
        mind.make("Player", "shout", &[]).unwrap();
        for order in mind.step(time) {
            let Order::Direct(it) = order else { continue };
            ticks[usize::from(it.who == "guest_2")] += 1;
            mind.done(it.id);
        }
        mind = Mind::restore(&play, &mind.save().unwrap()).unwrap();
    }
    assert_eq!(ticks, [31, 4]);
    assert_eq!(
        ["guest_1", "guest_2"].map(|it| mind.read(it, "heard").unwrap()),
        [31.0; 2].map(Value::Number)
    );
}

#[test]
fn the_control_room_looks_into_a_game_and_tunes_it() {
    let mut mind = Mind::new(&level(), 0);
    let page = open_control_room(&mut mind, "0").unwrap();
    let address = page.trim_start_matches("http://").trim_end_matches('/').to_owned();
    let call = |mind: &mut Mind, call: serde_json::Value| {
        std::thread::scope(|scope| {
            let asking = scope.spawn(|| {
                let (mut socket, body, mut answer) =
                    (TcpStream::connect(&address).unwrap(), call.to_string(), String::new());
                write!(
                    socket,
                    "POST /api HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                )
                .unwrap();
                socket.read_to_string(&mut answer).unwrap();
                answer.split_once("\r\n\r\n").unwrap().1.to_owned()
            });
            eventually("the room answers", || {
                mind.step(0).is_empty().then_some(()).filter(|()| asking.is_finished())
            });
            mind.step(0);
            asking.join().unwrap()
        })
    };
    assert!(
        call(&mut mind, json!({"call": "why_not", "who": "Scout", "verb": "visit"}))
            .contains("target != none")
    );
    assert_eq!(call(&mut mind, json!({"call": "pause"})), "the game keeps the clock");
    let dials: serde_json::Value =
        call(&mut mind, json!({"call": "dials", "who": "Scout"})).parse().unwrap();
    assert!(dials.to_string().contains("desirability"), "{dials}");
    assert_eq!(call(&mut mind, json!({"call": "tune", "edition": 0, "dial": 0, "value": 5})), "{}");
    call(&mut mind, json!({"call": "press", "sensor": "horn"}));
    assert_eq!(mind.read("Scout", "glad").unwrap(), Value::Number(5.0));

    mind.reload(&Play::from_text(&format!("sensor gong {LEVEL}")).unwrap()).unwrap();
    eventually("the room has the patch", || {
        call(&mut mind, json!({"call": "play"})).contains("gong").then_some(())
    });
    drop(mind);
    open_control_room(&mut Mind::new(&level(), 0), &address).unwrap();
}

const NAMES: &[&str] = &[
    "CAMP", "CAVE", "Scout", "Player", "a", "b", "c", "a", "b", "bat", "target", "size", "horn",
    "", "\0é",
];
const NUMBERS: &[f32] = &[0.0, 1.0, 60.0, -5.0, 1e38, f32::NAN, f32::INFINITY];

proptest! {
    #![proptest_config(crate::properties::cases(300))]

    #[test]
    fn no_calls_can_make_it_panic_or_spoil_its_save(calls in prop::collection::vec((0..22, [0..NAMES.len(), 0..NAMES.len()], 0..NUMBERS.len()), 80)) {
        let plays = [level(), Play::from_text(&format!("area b {LEVEL}")).unwrap(), Play::from_text("area CAMP character Scout in CAMP").unwrap()];
        let (mut mind, mut ids) = (streamed(), vec![0]);
        for (call, names, number) in calls {
            let ([a, b], x) = (names.map(|it| NAMES[it]), NUMBERS[number]);
            let _ = match call {
                0 => mind.spawn(a, "bat", b),
                1 | 2 => mind.add_area(a, "CAVE", [x; 3]),
                3 => mind.set_path(a, b, number > 1),
                4 | 5 => mind.remove(a),
                6 | 7 => mind.put(a, b),
                8 => mind.moved(a, [x; 3]),
                9 => mind.crossed(a, b),
                10 => mind.saw(a, &[b], &[a]),
                11 => mind.make(a, "visit", &[entity(b)]),
                12 => mind.set("Scout", "target", &entity(b)).and(mind.set(a, b, &Value::Number(x.into()))),
                13 => mind.set_budget(x as u32, Some(a)).and(mind.throttle(b, x, x as u64)),
                14 => mind.watch(&[a]).and(mind.explain(&[b])).and(mind.press(a)).and(mind.choose(a, b)).and(mind.set_locale(a)),
                15 => mind.read(a, b).and(mind.inspect(a)).and(mind.why(b)).and(mind.why_not(a, "visit")).map(drop),
                16 => mind.reload(&plays[number % 3]),
                17 => { mind = Mind::restore(&plays[number % 3], &mind.save().unwrap()).unwrap(); continue }
18 => { mind.done(ids[names[0] % ids.len()]); continue }
                _ => {
                    let orders = mind.step(mind.time().saturating_add((x * 100.0) as u64));
                    ids.extend(orders.iter().filter_map(|it| if let Order::Direct(it) = it { Some(it.id) } else { None }));
                    Ok(())
                }
            };
        }
        let mut twin = Mind::restore(mind.play(), &mind.save().unwrap()).unwrap();
        let directives = |mind: &mut Mind| Vec::from_iter(mind.step(mind.time() + 9000).into_iter().filter(|it| matches!(it, Order::Direct(_))));
        mind.step(mind.time());
        twin.step(twin.time());
        prop_assert_eq!(mind.read("Scout", "area").ok(), twin.read("Scout", "area").ok());
        prop_assert_eq!(directives(&mut mind), directives(&mut twin));
    }
}
