//! What a lighting desk is sent.

use super::hall::{Hall, folder};
use super::packet::Argument::{Float, Int, Text};
use super::packet::{Peer, message};
use crate::harness::{assert_says, signal, wait_until};

#[test]
fn levels_cues_and_presses_go_to_their_default_addresses() {
    let mut desk = Peer::new();
    let hall = Hall::with(&format!("[lights]\ndesk = {}\n[osc]\nlisten = 0", desk.port()));
    desk.hears("/pathema/open", &[Float(1.0)]);
    desk.hears("/pathema/feature/Zoe/glow", &[Float(0.0)]);
    desk.hears("/pathema/mood/Zoe/valence", &[Float(0.0)]);
    Peer::new().send(&hall.osc(), &[message("/pathema/press/coracao", &[])]);
    desk.hears("/pathema/pressed/coracao", &[Float(1.0)]);
    desk.hears("/pathema/cue/caption", &[Text("Zoë waves.".into()), Text("Zoë".into())]);
    desk.hears("/pathema/cue/light", &[1.0, 0.0, 0.2, 1.0].map(Float));
    desk.hears("/pathema/cue/camera/door", &[Float(1.0)]);
    desk.hears("/pathema/cue/close_up/Zoe", &[Float(1.0)]);
    wait_until("the light is tinted, and is white again", || {
        desk.listen();
        let mut blues = desk.sent_to("/pathema/light/blue");
        blues.dedup();
        blues == [1.0, 0.2, 1.0].map(|it| [Float(it)])
    });
    assert_eq!(desk.sent_to("/pathema/pressed/coracao").len(), 1);
}

#[test]
fn a_desk_is_sent_only_what_it_asks_for_in_its_own_terms_and_is_put_out_at_the_end() {
    let mut desk = Peer::new();
    let folder = folder(&format!(
        r#"[lights]
        desk = "127.0.0.1:{}"
        send = [
          {{ source = "/pathema/feature/Zoë/glow", address = "/a", from = [-1, 3], to = [10, 255], whole = true }},
          {{ source = "/pathema/feature/Zoe/glow", address = "/b", closed = 0.25 }},
          {{ source = "/pathema/open", address = "/house", from = [0, 1], to = [1, 0] }},
          {{ source = "/pathema/pressed/bell", address = "/cmd", value = "Go 4" }},
          {{ source = "/pathema/pressed/bell", address = "/go", value = 7 }},
        ]
        [osc]
        listen = 0"#,
        desk.port()
    ));
    let mut hall = Hall::start(folder, |command| command.args(["--stage", "none"]));
    desk.hears("/a", &[Int(71)]);
    desk.hears("/b", &[Float(0.0)]);
    desk.hears("/house", &[Float(0.0)]);
    Peer::new().send(&hall.osc(), &[message("/pathema/press/bell", &[])]);
    desk.hears("/cmd", &[Text("Go 4".into())]);
    desk.hears("/go", &[Int(7)]);
    assert!(desk.heard.iter().all(|(address, _)| !address.starts_with("/pathema")));
    if cfg!(unix) {
        signal("TERM", hall.process.0.id());
        assert_eq!(hall.process.exit_code(), Some(0));
        desk.hears("/a", &[Int(10)]);
        desk.hears("/b", &[Float(0.25)]);
        desk.hears("/house", &[Float(1.0)]);
    }
}

#[test]
fn a_desk_that_is_off_is_reported_and_catches_up_when_it_is_back() {
    // A socket that is connected to itself keeps its port, and refuses everyone else.
    let off = Peer::new();
    let port = off.port();
    off.socket.connect(("127.0.0.1", port)).unwrap();
    let hall = Hall::with(&format!("[lights]\ndesk = {port}"));
    hall.says(&format!("warning: lights 127.0.0.1:{port}: nothing is listening there"));
    drop(off);
    let mut desk = Peer::at(port);
    desk.hears("/pathema/feature/Zoe/glow", &[Float(0.0)]);
    desk.forget();
    desk.hears("/pathema/feature/Zoe/glow", &[Float(0.0)]);
    hall.says(&format!("note: lights 127.0.0.1:{port}: sending"));
    assert_eq!(hall.folder.log().matches("warning").count(), 1, "{}", hall.folder.log());
}

#[test]
fn a_desk_with_no_address_does_not_stop_the_show() {
    // No name server is asked about a name that is too long to be one.
    let folder = folder(&format!("[lights]\ndesk = \"{}:8000\"", "x".repeat(300)));
    let run = folder.pathema("run main.play --venue venue.toml --stage none --for 500ms");
    assert_says(&run, 0, &[":8000: cannot send: ", "; trying again"]);
}
