//! Compiled expressions, each read from one character.

use pathema_protocol::Datum;

use super::fading::share_left;
use crate::module::MindModule;
use crate::play::Play;

/// The value of an expression for Ann, whose `x` is 0.1 and whose `nothing` is `none`.
fn value(expression: &str) -> Datum {
    let play = Play::from_text(&format!(
        "area ROOM  prop cup in ROOM {{ has size = 2 }}
         character Ann in ROOM {{ has x = 0.1  has nothing = none  feature it = {expression} }}"
    ));
    MindModule::new(&play.unwrap(), 0, 0, false).read("Ann", "it").unwrap()
}

#[test]
fn every_shape_of_arithmetic_rounds_as_it_is_written() {
    let x = 0.1;
    for (expression, expected) in [
        ("x * 3 + 0.7", x * 3.0 + 0.7),
        ("0.7 - x * 3", 0.7 - x * 3.0),
        ("(x + 0.2) * 3", (x + 0.2) * 3.0),
        ("x * 3 * 7", x * 3.0 * 7.0),
        ("x + 0.2 + 0.3", x + 0.2 + 0.3),
        ("x - x * x", x - x * x),
        ("1 / x / 3", 1.0 / x / 3.0),
        ("x / (x - x)", 0.0),
    ] {
        assert_eq!(value(expression), Datum::Number(expected), "{expression}");
    }
}

#[test]
fn none_spreads_through_arithmetic_and_fails_every_ordering() {
    assert_eq!(value("nothing * 0 + 1"), Datum::None);
    assert_eq!(value("nothing < 1 or nothing >= 1"), Datum::Truth(false));
    assert_eq!(value("nothing == none and x + 0.2 == 0.3"), Datum::Truth(true));
}

#[test]
fn a_half_life_halves_and_none_never_fades() {
    let shares = [(0.0, 0.0), (1.0, 0.0), (20.0, 10.0), (9.0, f64::NAN)];
    assert_eq!(shares.map(|(time, half_life)| share_left(time, half_life)), [1.0, 0.0, 0.25, 1.0]);
}
