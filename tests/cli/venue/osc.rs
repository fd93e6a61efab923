//! Buttons and dials by OSC.

use super::hall::Hall;
use super::packet::Argument::{Float, Int, Text, Truth};
use super::packet::{Peer, bundle, message, padded};
use crate::harness::wait_until;

fn press(sensor: &str) -> Vec<u8> {
    message(&format!("/pathema/press/{sensor}"), &[])
}

#[test]
fn every_usual_way_of_saying_a_press_counts_once() {
    let hall = Hall::with("[osc]\nlisten = 0\ndebounce = 0\nbuttons.\"/1/push\" = \"bell\"");
    assert!(hall.osc().starts_with("127.0.0.1:"));
    let push = |argument| message("/1/push", &[argument]);
    let ways = [
        vec![press("bell")],
        vec![padded("/1/push")],
        vec![push(Text("go".into()))],
        vec![push(Float(1.0)), push(Float(1.0)), push(Float(0.0))],
        vec![push(Int(127)), push(Int(0)), push(Int(0))],
        vec![push(Truth(true)), push(Truth(false))],
        vec![bundle(&[push(Int(1)), bundle(&[push(Int(0))])])],
    ];
    let controller = Peer::new();
    for way in &ways {
        controller.send(&hall.osc(), way);
        controller.send(&hall.osc(), &[press("coracao")]);
    }
    controller.send(&hall.osc(), &[press("mark")]);
    assert_eq!(hall.presses_before("mark"), ["bell", "coração"].repeat(ways.len()));
}

#[test]
fn a_sender_that_never_releases_can_be_taken_at_its_word() {
    let hall = Hall::with("[osc]\nlisten = 0\ndebounce = 0\nsends_release = false");
    let bell = |number| message("/pathema/press/bell", &[Int(number)]);
    Peer::new().send(&hall.osc(), &[bell(1), bell(1), bell(0), bell(1), press("mark")]);
    assert_eq!(hall.presses_before("mark"), ["bell"; 3]);
}

#[test]
fn a_bouncing_button_that_sticks_counts_once_and_is_reported_until_it_is_released() {
    let hall = Hall::with("[osc]\nlisten = 0\nstuck_after = \"100ms\"");
    let (controller, bell) = (Peer::new(), |number| message("/pathema/press/bell", &[Int(number)]));
    controller.send(&hall.osc(), &[bundle(&[1, 0, 1, 0, 1].map(bell))]);
    hall.says("warning: OSC 127.0.0.1:0: held or stuck: `/pathema/press/bell` (bell)");
    controller.send(&hall.osc(), &[bell(1), bell(0)]);
    hall.says("note: OSC 127.0.0.1:0: released: `/pathema/press/bell` (bell)");
    controller.send(&hall.osc(), &[press("coracao"), bell(1), press("mark")]);
    assert_eq!(hall.presses_before("mark"), ["bell", "coração", "bell"]);
}

#[test]
fn a_fader_sets_its_last_value_and_never_one_that_is_no_number() {
    let mut desk = Peer::new();
    let hall = Hall::with(&format!(
        "[lights]\ndesk = {}\n[osc]\nlisten = 0\n\
         dials.\"/fader\" = {{ set = \"Zoë.warmth\", from = [0, 100], to = [10, 20] }}",
        desk.port()
    ));
    let sweep = (0..=75).map(|it| it as f32).chain([f32::NAN, f32::INFINITY]);
    let sweep = Vec::from_iter(sweep.map(|it| message("/fader", &[Float(it)])));
    Peer::new().send(&hall.osc(), &[bundle(&sweep), message("/fader", &[Text("nan".into())])]);
    desk.hears("/pathema/feature/Zoe/glow", &[Float(17.5)]);
    hall.says("`/fader` = NaN is not a number");
    let glows = desk.sent_to("/pathema/feature/Zoe/glow");
    assert!(glows.iter().all(|glow| matches!(glow, [Float(0.0 | 17.5)])), "{glows:?}");
}

#[test]
fn what_is_not_understood_is_mentioned_once_and_does_no_harm() {
    let hall = Hall::with("[osc]\nlisten = 0");
    let (controller, slip) = (Peer::new(), press("bel"));
    let nested = (0..1500).fold(press("bell"), |inner, _| bundle(&[inner]));
    let arrays = [padded("/a"), padded(&format!(",{}{}", "[".repeat(4000), "]".repeat(4000)))];
    let cut = message("/pathema/press/bell", &[Int(1)])[..26].to_vec();
    let junk = [Vec::new(), vec![0xff; 100], nested, arrays.concat(), cut, slip.clone(), slip];
    controller.send(&hall.osc(), &junk);
    controller.send(&hall.osc(), &[message("/\u{1b}[2J", &[]), press("mark")]);
    assert_eq!(hall.presses_before("mark"), [""; 0]);
    let log = hall.folder.log();
    let hint = "`/pathema/press/bel` is not mapped; did you mean `/pathema/press/bell`?";
    assert_eq!(
        [hint, "is not OSC", "\u{1b}"].map(|it| log.matches(it).count()),
        [1, 1, 0],
        "{log}"
    );
}

#[test]
fn a_flood_is_cut_and_reported_and_the_monitor_shows_a_little_of_it() {
    let hall = Hall::with("monitor = true\n[osc]\nlisten = 0\ndebounce = 0");
    let controller = Peer::new();
    controller.send(&hall.osc(), &[message("/other", &[Float(0.1)])]);
    hall.says("OSC 127.0.0.1:0: `/other` = 0.1 is not mapped");
    let thousand = [bundle(&vec![press("bell"); 1000])];
    controller.send(&hall.osc(), &thousand);
    wait_until("a thousand presses at once all count", || hall.presses().len() == 1000);
    assert_eq!(hall.folder.log().matches("`/pathema/press/bell` presses bell").count(), 20);
    wait_until("the flood is reported", || {
        (0..3).for_each(|_| controller.send(&hall.osc(), &thousand));
        let phrases = ["presses are being dropped: there are over 2000", "not shown)"];
        phrases.iter().all(|phrase| hall.folder.log().contains(phrase))
    });
    hall.says("no more presses are being dropped");
    controller.send(&hall.osc(), &[press("mark")]);
    hall.presses_before("mark");
}

#[test]
fn a_port_that_is_taken_is_waited_for() {
    let squatter = Peer::new();
    let hall = Hall::with(&format!("[osc]\nlisten = {}", squatter.port()));
    hall.says("another program has this port; trying again");
    drop(squatter);
    Peer::new().send(&hall.osc(), &[press("bell"), press("mark")]);
    assert_eq!(hall.presses_before("mark"), ["bell"]);
    hall.says(": listening");
}

#[test]
fn a_symbol_is_read_and_a_message_that_cannot_be_does_not_take_its_bundle_with_it() {
    let hall = Hall::with("[osc]\nlisten = 0");
    let symbol = [padded("/name"), padded(",S"), padded("Zoe")].concat();
    let unknown = [padded("/odd"), padded(",?"), padded("x")].concat();
    Peer::new().send(&hall.osc(), &[bundle(&[symbol, unknown, press("bell")]), press("mark")]);
    assert_eq!(hall.presses_before("mark"), ["bell"]);
}
