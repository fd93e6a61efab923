//! Who may connect, and what a stage that comes and goes is shown.

use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, HandshakeError};

use super::{PATIENT, Running, Socket, receive, run, send};
use crate::harness::{assert_says, stderr, succeeded, wait_until};

/// The HTTP status with which one of our listeners answers a client that sends a header.
fn knock(url: &str, query: &str, header: Option<(&'static str, &str)>) -> u16 {
    let mut request = format!("{url}/{query}").into_client_request().unwrap();
    header
        .into_iter()
        .for_each(|(name, value)| _ = request.headers_mut().insert(name, value.parse().unwrap()));
    match tungstenite::client(request, TcpStream::connect(url.trim_start_matches("ws://")).unwrap())
    {
        Ok((_, response)) => response.status().as_u16(),
        Err(HandshakeError::Failure(Error::Http(response))) => response.status().as_u16(),
        Err(why) => panic!("{why}"),
    }
}

#[test]
fn without_a_token_only_loopback_and_its_pages_may_connect() {
    let server = Running::start("body --listen 0 --origin https://museum.example", &[]);
    let url = server.url("the body");
    assert!(url.starts_with("ws://127.0.0.1:"), "{url}");
    assert_eq!(knock(&url, "", None), 101);
    for (header, value, status) in [
        ("Origin", "http://localhost:8000", 101),
        ("Origin", "http://127.0.0.1", 101),
        ("Origin", "http://[::1]:8000", 101),
        ("Origin", "https://museum.example", 101),
        ("Origin", "https://other.example", 403),
        ("Origin", "http://localhost.other.example", 403),
        ("Origin", "http://127.0.0.1.other.example:80", 403),
        ("Origin", "null", 403),
        ("Host", "other.example:80", 403),
    ] {
        assert_eq!(knock(&url, "", Some((header, value))), status, "{value}");
    }
    server.says("`--origin https://other.example` allows it");
}

#[test]
fn a_token_is_asked_of_everyone_and_the_origin_is_still_checked() {
    let server = Running::start("mind --listen 0 --token a/b+c", &[]);
    let url = server.url("the mind");
    for (query, header, status) in [
        ("", None, 401),
        ("?token=a/b", None, 401),
        ("?token=", None, 401),
        ("?token=a/b+c", None, 101),
        ("?x=1&token=a%2Fb%2Bc", Some(("Origin", "null")), 101),
        ("?token=a/b+c", Some(("Origin", "https://other.example")), 403),
        ("", Some(("Authorization", "Bearer a/b+c")), 101),
    ] {
        assert_eq!(knock(&url, query, header), status, "{query} {header:?}");
    }
    let line = format!("run --fast --stage none --for 1s {PATIENT}");
    succeeded(&run(&format!("{line} --token a/b+c"), &[("mind", &url)]));
    let refused = run(&line, &[("mind", &format!("{url}?token=secret"))]);
    assert_says(&refused, 1, &[&format!("the mind ({url}/) cannot be reached"), "401"]);
    assert!(!stderr(&refused).contains("secret"));
}

#[test]
fn nothing_listens_beyond_loopback_without_a_token() {
    for line in [
        "mind --listen 0.0.0.0:0",
        "stage --listen [::]:0",
        "run --stage listen:0.0.0.0:0",
        "conform --body listen:0.0.0.0:0",
    ] {
        assert_says(&run(line, &[]), 2, &["needs a token"]);
    }
}

/// Connects as a stage. Gives the programme, and the first scene.
fn watch(host: &Running) -> (Socket, Value, Value) {
    let (mut socket, _) = tungstenite::connect(host.url("stage")).unwrap();
    let programme = receive(&mut socket);
    send(&mut socket, &json!({"type": "ready", "version": 1.0}));
    let scene = receive(&mut socket);
    (socket, programme, scene)
}

#[test]
fn a_stage_that_reloads_or_stops_reading_loses_nothing_and_holds_up_no_one() {
    let host = Running::start(&format!("run --trace - {PATIENT}"), &[("stage", "listen:0")]);
    let (_hidden, _, _) = watch(&host);
    let (closed, _, before) = watch(&host);
    drop(closed);
    host.says("it may reconnect");

    let (mut socket, programme, scene) = watch(&host);
    assert!(programme["start"].as_u64() >= before["time"].as_u64());
    let names = |list: &Value, field: &str| {
        Vec::from_iter(list.as_array().unwrap().iter().map(|item| item[field].clone()))
    };
    assert_eq!(
        names(&scene["poses"], "who"),
        [names(&programme["cast"], "name"), names(&scene["entered"], "name")].concat()
    );
    assert_ne!(scene["camera"]["eye"], scene["camera"]["target"]);

    send(&mut socket, &json!({"type": "press", "sensor": "please"}));
    host.folder.await_phrase("out", "[Isolda] rejoice");
    while receive(&mut socket)["captions"] == json!([]) {}
}

#[cfg(feature = "graphics")]
#[test]
fn a_stage_that_listens_gives_up_a_host_that_has_vanished_and_takes_the_next() {
    let stage = Running::start("stage --listen 0 --stage none", &[]);
    let url = stage.url("the stage");
    // It never reads, and so answers no ping, as if its cable had been pulled.
    let (_vanished, _) = tungstenite::connect(&url).unwrap();
    wait_until("another host is served", || {
        let line = format!("run --fast --for 1s {PATIENT}");
        let output = run(&line, &[("stage", &url)]);
        output.status.success() && stderr(&output).is_empty()
    });
}
