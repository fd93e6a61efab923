//! Visitors, by TUIO and by plain OSC, and the tables of MIDI and gamepads.

use super::hall::{Hall, folder};
use super::packet::Argument::{Float, Int, Text};
use super::packet::{Peer, bundle, message};
use crate::harness::{Folder, assert_says};

/// Ann says who has come, and when someone is near her or no one is left.
fn yard(settings: &str) -> Hall {
    let folder = Folder::with_play(
        r#"area YARD from (0, 0, 0) to (10, 3, 10) { look grass }
        cast 0 guest in YARD { look person  moves tracked }
        action greet(?who:guest) takes 0.2s
        action shrink takes 0.2s
        action miss takes 0.2s
        character Ann in YARD at (9, 0, 1) {
          look person
          sight 360deg, 30m
          has met = false
          goal meet { start when sees ?who:guest and not met  plan { do greet(?who)  set met = true } }
          goal fear { while sees ?who:guest and distance(?who) < 2m  do shrink }
          goal pine { while met and not sees ?who:guest  do miss }
        }"#,
    );
    folder.write("venue.toml", format!("version = 1\n[osc]\nlisten = 0\n{settings}"));
    Hall::start(folder, |command| command.args(["--stage", "none"]))
}

#[test]
fn a_tuio_cursor_comes_moves_and_leaves() {
    let (hall, peer) = (yard("tracker.gone_after = 0"), Peer::new());
    let say = |arguments: &[_]| message("/tuio/2Dcur", arguments);
    let at = |x, y| {
        let set = [Text("set".into()), Int(7), Float(x), Float(y), Float(0.), Float(0.), Float(0.)];
        bundle(&[
            say(&[Text("alive".into()), Int(7)]),
            say(&set),
            say(&[Text("fseq".into()), Int(1)]),
        ])
    };
    peer.send(&hall.osc(), &[at(0.1, 0.9)]);
    hall.folder.await_phrase("trace", "[Ann] greet [visitor#1]");
    assert!(!hall.folder.so_far("trace").contains("[Ann] shrink"));
    peer.send(&hall.osc(), &[at(0.8, 0.1)]);
    hall.folder.await_phrase("trace", "[Ann] shrink");
    assert!(!hall.folder.so_far("trace").contains("[Ann] miss"));
    peer.send(&hall.osc(), &[say(&[Text("alive".into())])]);
    hall.folder.await_phrase("trace", "[Ann] miss");
}

#[test]
fn a_plain_tracker_has_its_own_ranges_and_one_who_is_not_heard_of_leaves() {
    let hall = yard("tracker = { address = \"/xy\", x = [0, 640], y = [480, 0] }");
    Peer::new().send(&hall.osc(), &[message("/xy", &[Text("a".into()), Text("b".into())])]);
    hall.says("`/xy` should have a person's number, an x and a y");
    Peer::new().send(&hall.osc(), &[message("/xy", &[Int(512), Int(432)])]);
    hall.folder.await_phrase("trace", "[Ann] shrink");
    hall.folder.await_phrase("trace", "[Ann] miss");
}

#[test]
fn names_that_no_controller_has_are_refused_and_a_missing_one_stops_nothing() {
    let wrong = "[midi.buttons]\n\"note 128\" = \"bell\"\n[gamepad.buttons]\nsuoth = \"bell\"\n[osc]\nlisten = 0\ntracker = {}";
    let mistakes = ["MIDI has no `note 128`", "`south`", "no visitors for a tracker"];
    assert_says(&folder(wrong).pathema("check . --venue venue.toml"), 2, &mistakes);
    let hall = Hall::with(
        "[osc]\nlisten = 0\n[midi]\nport = \"no such\"\nbuttons.Note_60 = \"bell\"\ndials.cc7.set = \"Zoë.warmth\"\n\
         [gamepad]\nbuttons.\"button 288\" = \"bell\"",
    );
    hall.says("warning: MIDI no such: ");
    Peer::new().send(&hall.osc(), &[message("/pathema/press/mark", &[])]);
    assert!(hall.presses_before("mark").is_empty());
}
