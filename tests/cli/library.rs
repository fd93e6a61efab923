//! The library: the mind alone, and modules in Rust.

mod game;
mod messages;
mod modules;
#[expect(dead_code, reason = "what it tests is that it compiles")]
mod promised;
mod streaming;

use pathema::{Mind, Play, Value};

#[allow(dead_code, reason = "the example's `main` only prints the story")]
#[path = "../../examples/game_loop.rs"]
mod game_loop;

fn market() -> Mind {
    let play = Play::from_text(include_str!("../../examples/game_loop.play")).unwrap();
    assert_eq!(play.warnings(), "");
    Mind::new(&play, 0)
}

#[test]
fn the_baker_of_the_game_loop_scolds_a_thief_until_she_is_paid() {
    let expected = [
        "0s  [Baker] greet [Player] [MARKET]  (fury 0.0)",
        "2s  [Baker] greet [Player] [MARKET]  (fury 0.0)",
        "3s  the player chooses to rob the baker",
        "4s  [Baker] scold [Player] [MARKET]  (fury 6.5)",
        "6s  [Baker] scold [Player] [MARKET]  (fury 5.7)",
        "7s  the player chooses to pay the baker",
        "8s  [Baker] greet [Player] [MARKET]  (fury 4.9)",
    ];
    assert_eq!(game_loop::story().unwrap(), expected);
}

#[test]
fn a_name_that_the_play_lacks_is_an_error_that_names_it() {
    let mut mind = market();
    let baker = [Value::Entity("Baker".into())];
    for (name, result) in [
        ("bell", mind.press("bell")),
        ("Thief", mind.make("Thief", "rob", &baker)),
        ("tickle", mind.make("Player", "tickle", &baker)),
        ("CELLAR", mind.put("Player", "CELLAR")),
        ("patience", mind.read("Baker", "patience").map(|_| ())),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(name), "`{name}` is not in: {message}");
    }
    assert_eq!(mind.step(0).len(), 1, "the baker greets as if nothing had been said");
}
