//! The control room's server. tests/browser/control.test.js drives its page.

pub mod show;
mod tuning;

use std::io::Write;
use std::net::TcpStream;

use serde_json::json;

use crate::harness::{
    Folder, assert_passes_in_a_browser, assert_says, eventually, pathema, wait_until, words,
};
use show::{Show, named};

const STATE: &str = r#"{"call":"state"}"#;

fn household(arguments: &str) -> Show {
    let line = format!(". --stage none --body stand-in {arguments}");
    Show::start(Folder::copy_of("tests/cli/plays/live"), &line)
}

#[test]
fn it_pauses_steps_and_changes_speed() {
    let show = household("");
    let (paused, tick) = (show.step(1), show.call(json!({ "call": "play" }))["tick"].clone());
    assert_eq!(tick, 20);
    show.call(json!({ "call": "speed", "speed": 3600 }));
    assert_eq!((show.step(1), show.step(10)), (paused + 20, paused + 220));
    show.call(json!({ "call": "resume" }));
    wait_until("two hours have been played", || {
        show.call(json!({ "call": "state" }))["time"].as_u64() > Some(7_200_000)
    });
    show.call(json!({ "call": "pause" }));
    let state = || show.call(json!({ "call": "state" }));
    let still = eventually("it is still", || Some(state()).filter(|state| state["still"] == true));
    assert_eq!((&still["paused"], &still["speed"]), (&json!(true), &json!(3600)));
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert_eq!(state(), still);
}

#[test]
fn it_explains_a_deed_and_keeps_the_past() {
    let show = household("");
    let calm = show.step(1);
    assert_eq!(show.mind("Ann")["doing"], json!([]));
    let why_not = show.call(json!({ "call": "why_not", "who": "Ann", "verb": "bark" }));
    assert!(why_not.to_string().contains("pleased > 5"), "{why_not}");

    ["bell", "chores"].into_iter().for_each(|sensor| show.press(sensor));
    show.step(50);
    show.press("knock");
    show.step(1);
    let state = show.call(json!({ "call": "state", "who": "Ann" }));
    let hat = named(&named(&state["mind"]["known"], "who", "Bob")["beliefs"], 0, "hat");
    assert_eq!(*hat, json!(["hat", "red", "blue"]));
    for (deed, cause) in [("[Ann] bark [HALL]", "bell"), ("[Ann] hatch [HALL]", "chores")] {
        let deed = &named(&state["deeds"], "text", deed)["id"];
        let why = show.call(json!({ "call": "why", "who": "Ann", "deed": deed })).to_string();
        assert!(
            why.contains(&format!("{cause} was pressed")) && why.contains("ann.play:"),
            "{why}"
        );
    }
    let past = show.call(json!({ "call": "state", "who": "Ann", "at": calm }))["mind"].clone();
    assert_eq!((&past["time"], &past["area"]), (&json!(calm), &json!("HALL")));
    assert_eq!(state["mind"]["area"], "YARD");
}

#[test]
fn anyone_in_a_crowd_can_be_picked_and_is_then_witnessed() {
    let play = "area ROOM\nsensor bell\naction jump takes 1h
        kind imp is character { goal start_up { start on sensor bell\n do jump } }
        cast 3000 sprite is imp in ROOM";
    let show = Show::start(Folder::with_play(play), ". --stage none --body stand-in");
    show.step(1);
    let find = |find| show.call(json!({ "call": "cast", "find": find }));
    let all = eventually("the cast is counted", || Some(find("")).filter(|it| it["all"] == 3000));
    assert_eq!((all["names"].as_array().unwrap().len(), &all["more"]), (200, &json!(2800)));
    assert_eq!(find("TE_2999")["names"], json!(["sprite_2999"]));

    show.mind("sprite_2999");
    show.press("bell");
    show.step(1);
    let why = |who| show.call(json!({ "call": "why", "who": who })).to_string();
    assert!(why("sprite_2999").contains("bell was pressed"), "{}", why("sprite_2999"));
    assert!(why("sprite_7").contains("as they are now"), "{}", why("sprite_7"));
}

#[test]
fn it_keeps_the_rules_for_address_token_and_origin() {
    let open = pathema(&words("run --stage none --control 0.0.0.0:0"));
    assert_says(&open, 2, &["needs a token"]);
    assert_says(&pathema(&words("run --fast --control 0")), 2, &["--fast"]);

    let show = household("--origin https://mine.example");
    let taken = pathema(&["run", "--stage", "none", "--control", &show.address]);
    assert_says(&taken, 1, &["cannot listen on"]);
    let from = |origin| show.post("/api", &format!("Origin: {origin}\r\n"), STATE).0;
    let origins = ["http://localhost:1", "https://mine.example", "https://other.example", "null"];
    assert_eq!(origins.map(from), [200, 200, 403, 403]);
    assert_eq!(show.send("GET / HTTP/1.1\r\nHost: other.example\r\n\r\n").0, 403);
    let (status, head, _) = show.get("/");
    assert!(
        status == 200 && head.contains("Content-Security-Policy: default-src 'none'"),
        "{head}"
    );

    let show = household("--token sesame");
    let get = |path| show.get(path).0;
    assert_eq!(["/", "/?token=sesam", "/?token=sesame"].map(get), [401, 401, 200]);
    assert_eq!(show.post("/api", "", STATE).0, 401);
    assert_eq!(show.post("/api", "Authorization: Bearer sesame\r\n", STATE).0, 200);
    assert!(!show.folder.log().contains("sesame"));
}

#[test]
fn bad_requests_are_refused_and_stalled_ones_cost_nothing() {
    let show = household("");
    let stalled = Vec::from_iter((0..100).map(|_| {
        let mut socket = TcpStream::connect(&show.address).unwrap();
        socket.write_all(b"POST /api HTTP/1.1\r\nContent-Length: 9\r\n\r\n{").unwrap();
        socket
    }));
    assert!(show.step(1) < show.step(1));
    drop(stalled);

    assert_eq!(show.send("\0\0\0\r\n\r\n").0, 400);
    assert_eq!(show.post("/api", "", &" ".repeat(100_000)).0, 413);
    assert_eq!(show.post("/api", "", &"[".repeat(10_000)).0, 400);
    assert_eq!(show.get("/../main.play").0, 404);
    show.refuses(json!({ "call": "dance" }), "unknown variant");
    show.refuses(json!({ "call": "press", "sensor": "bel" }), "`bell`");
    show.refuses(json!({ "call": "speed", "speed": 0 }), "from 1 to 3600");
    show.refuses(json!({ "call": "why", "who": "mug" }), "not a character");
    show.refuses(json!({ "call": "why", "who": "Ann", "deed": 1 }), "over before");
    show.refuses(json!({ "call": "why_not", "who": "Ann", "verb": "brak" }), "`bark`");
    let state = show.call(json!({ "call": "state", "who": "Anne" }));
    assert!(state["absent"].as_str().unwrap().contains("`Ann`"), "{state}");
}

#[test]
fn the_page_works_in_a_browser() {
    assert_passes_in_a_browser("control");
}
