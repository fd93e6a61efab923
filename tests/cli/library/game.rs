//! What a game with its own bodies asks of the mind: saves, reloads, its own entities, a budget, and a look inside.

use pathema::{Mind, Order, Play, Value};
use serde_json::json;

use crate::harness::{Folder, read_file, succeeded, trace, with_input};

fn gate() -> Play {
    Play::from_text(&read_file("bindings/game/gate.play")).unwrap()
}

fn insulted() -> Mind {
    let mut mind = Mind::new(&gate(), 0);
    mind.spawn("npc-7", "guard", "GATE").unwrap();
    mind.explain(&["npc-7"]).unwrap();
    mind.moved("npc-7", [1.0, 0.0, 2.0]).unwrap();
    mind.make("Player", "insult", &[Value::Entity("npc-7".into())]).unwrap();
    mind
}

fn texts(orders: &[Order]) -> Vec<&str> {
    orders
        .iter()
        .filter_map(|it| if let Order::Direct(it) = it { Some(&*it.text) } else { None })
        .collect()
}

#[test]
fn a_newcomer_can_be_named_before_the_step_that_brings_it() {
    let mut mind = insulted();
    let orders = mind.step(0);
    assert!(
        matches!(&orders[0], Order::Enter { who, at: Some([1.0, 0.0, 2.0]), .. } if who == "npc-7"),
        "{orders:?}"
    );
    assert_eq!(texts(&orders), ["[npc-7] warn [Player] loudly-2 [GATE]"]);
    mind.remove("npc-7").unwrap();
    mind.spawn("npc-7", "guard", "GATE").unwrap();
    assert_eq!(texts(&mind.step(100)), ["[npc-7] stand [GATE]"]);
    assert_eq!(mind.errors(), [""; 0]);
}

#[test]
fn what_cannot_be_spawned_or_removed_is_refused_with_its_cause() {
    let mut mind = Mind::new(&gate(), 0);
    for (result, phrase) in [
        (mind.spawn("Player", "guard", "GATE"), "is taken"),
        (mind.spawn("a] [b", "guard", "GATE"), "cannot be a name"),
        (mind.spawn("x", "gaurd", "GATE"), "`guard`"),
        (mind.spawn("x", "character", "GATE"), "cast 0"),
        (mind.spawn("x", "guard", "NOWHERE"), "NOWHERE"),
        (mind.remove("GATE"), "is an area"),
        (Mind::restore(&gate(), b"{}").map(drop), "damaged"),
        (Mind::restore(&gate(), &[255]).map(drop), "not a saved mind"),
    ] {
        assert!(result.as_ref().unwrap_err().to_string().contains(phrase), "{result:?}");
    }
}

#[test]
fn a_save_keeps_what_has_been_told_since_the_last_step() {
    let mut mind = insulted();
    let mut twin = Mind::restore(&gate(), &mind.save().unwrap()).unwrap();
    for time in (0..60_000).step_by(500) {
        let orders = mind.step(time);
        assert_eq!(twin.step(time), orders);
        for order in orders {
            if let Order::Direct(it) = order {
                mind.done(it.id);
                twin.done(it.id);
            }
        }
        twin = Mind::restore(&gate(), &twin.save().unwrap()).unwrap();
        assert_eq!(twin.time(), time);
    }
}

#[test]
fn a_patch_keeps_the_game_s_own_entities_and_their_feelings() {
    let mut mind = insulted();
    mind.step(0);
    let before = mind.inspect("npc-7").unwrap();
    let anger = before.emotions.iter().find(|it| it.name == "anger").unwrap();
    assert_eq!((anger.toward.as_deref(), anger.intensity), (Some("Player"), 4.0));
    assert!(
        before.goals[0].active && before.episodes[0].starts_with("Player insult"),
        "{before:?}"
    );
    let text = read_file("bindings/game/gate.play");
    let patch =
        Play::from_text(&format!("area YARD  path YARD <-> GATE  prop well in YARD  {text}"))
            .unwrap();
    let mut restored = Mind::restore(&patch, &mind.save().unwrap()).unwrap();
    mind.reload(&patch).unwrap();
    for it in [&mut mind, &mut restored] {
        assert_eq!((it.inspect("npc-7").unwrap(), it.dropped()), (before.clone(), &[][..]));
        it.put("npc-7", "YARD").unwrap();
    }
    mind.reload(&Play::from_text("area GATE  character Player in GATE").unwrap()).unwrap();
    assert_eq!(mind.dropped()[0], "YARD, well, npc-7");
}

#[test]
fn a_game_finds_the_files_that_a_play_uses() {
    let files = [
        ("main.play", "use \"a/b.play\""),
        ("a/b.play", "use \"../c.play\"  area A"),
        ("c.play", "character Ann in A"),
    ];
    let open = |path: &str| files.iter().find(|it| it.0 == path).map(|it| it.1.into());
    for play in [Play::from_files(&files), Play::from_assets("main.play", open)] {
        assert_eq!(
            Mind::new(&play.unwrap(), 0).read("Ann", "area").unwrap(),
            Value::Entity("A".into())
        );
    }
    assert!(Play::from_assets("main.play", |_| None).is_err());
}

#[test]
fn a_game_says_who_sees_whom() {
    let play = "area A  character Rui in A  character Ann in A { sight 90deg, 5m  feature wary = sees Rui }";
    let mut mind = Mind::new(&Play::from_text(play).unwrap(), 0);
    for (time, gained, lost) in
        [(0, &[][..], &[][..]), (1000, &["Rui"], &[]), (2000, &[], &["Rui"])]
    {
        mind.saw("Ann", gained, lost).unwrap();
        mind.step(time);
        assert_eq!(mind.read("Ann", "wary").unwrap(), Value::Truth(!gained.is_empty()));
    }
}

#[test]
fn a_budget_puts_the_nearest_first_and_loses_no_event() {
    let play = "area A  action shout  action jump takes 1h  character Player in A
        cast 30 guest in A { goal start { start on Player shout  plan { do jump } } }";
    let play = Play::from_text(play).unwrap();
    let mut mind = Mind::new(&play, 0);
    (1..=30)
        .for_each(|it| mind.moved(&format!("guest_{it}"), [31.0 - it as f32, 0.0, 0.0]).unwrap());
    mind.step(0);
    mind.set_budget(3, Some("Player")).unwrap();
    mind.make("Player", "shout", &[]).unwrap();
    let mut jumped = Vec::new();
    // The last are put off for longer than events are usually kept.
    for time in (500..8000).step_by(500) {
        let orders = mind.step(time);
        assert!(orders.len() <= 3);
        jumped.extend(texts(&orders).into_iter().map(str::to_owned));
        mind = Mind::restore(&play, &mind.save().unwrap()).unwrap();
    }
    assert_eq!((jumped.len(), &*jumped[0]), (30, "[guest_29] jump [A]"));
}

#[test]
fn the_service_has_the_same_reach_and_the_same_saves() {
    let mut mind = insulted();
    let (state, text) =
        (String::from_utf8(mind.save().unwrap()).unwrap(), read_file("bindings/game/gate.play"));
    let sent = [
        json!({"type": "restore", "state": state}),
        json!({"type": "report", "time": 0}),
        json!({"type": "reload", "files": {"main.play": format!("area YARD {text}")}}),
        json!({"type": "explain", "names": ["npc-7"]}),
        json!({"type": "inspect", "who": "npc-7"}),
        json!({"type": "why", "who": "npc-7", "not": "stand"}),
        json!({"type": "snapshot"}),
    ];
    let input = String::from_iter(sent.iter().map(|it| format!("{it}\n")));
    let answers =
        trace(&succeeded(&with_input(&mut Folder::with_play(&text).command("mind ."), &input)));
    let answer = |sort: &str| {
        answers.iter().find(|it| it["type"] == sort).unwrap_or_else(|| panic!("{answers:?}"))
    };
    assert!(answer("script").to_string().contains(texts(&mind.step(0))[0]));
    assert_eq!(answer("reloaded")["dropped"], json!([]));
    assert_eq!(answer("inspection")["mind"], json!(mind.inspect("npc-7").unwrap()));
    assert!(answer("reasons")["text"].as_str().unwrap().contains("`do stand`"));
    let saved = answer("state")["state"].as_str().unwrap().as_bytes();
    assert_eq!(
        Mind::restore(&gate(), saved).unwrap().read("npc-7", "cross").unwrap(),
        Value::Number(4.0)
    );
}
