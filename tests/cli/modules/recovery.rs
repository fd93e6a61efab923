//! Live, the show goes on without a lost module, which is told how things stand when it is back.

use serde_json::{Value, json};

use super::{PATIENT, Running, receive, rogue, send};
use crate::harness::poses::tracks;
use crate::harness::{eventually, wait_until};

const LIVE: &str = "run --stage none --trace - --poses poses.csv";

/// The first messages of a module's second life.
fn diary(host: &Running, length: usize) -> Vec<Value> {
    eventually("it is back", || {
        Some(host.folder.trace_so_far("diary")).filter(|lines| lines.len() >= length)
    })
}

/// Where Isolda has been, every 100 ms.
fn path(host: &Running) -> Vec<[f64; 3]> {
    let mut tracks = tracks(&host.folder.lines_so_far("poses.csv"), |row| row.at);
    tracks.remove("Isolda").unwrap_or_default()
}

#[test]
fn the_actors_keep_moving_while_a_module_fails_again_and_again() {
    for part in ["mind", "body"] {
        let host = Running::start(LIVE, &[(part, "exec:false")]);
        for pause in ["0.25", "0.5", "1"] {
            host.says(&format!(
                "exited with code 1\n  the show goes on; restarting it in {pause} s"
            ));
        }
        let path =
            eventually("a second has passed", || Some(path(&host)).filter(|path| path.len() > 10));
        assert!(path[1..].windows(2).all(|pair| pair[0] != pair[1]), "{path:?}");
        assert!(host.folder.log().contains(&format!("warning: the {part} (exec:false)")));
    }
}

#[test]
fn a_silent_module_is_restarted() {
    for (part, cause) in
        [("mind", "did not answer"), ("body", "did not answer"), ("stage", "has read no scene")]
    {
        let line = if part == "stage" { "run" } else { LIVE };
        let host = Running::start(
            &format!("{line} --patience 2s"),
            &[(part, &rogue(&format!("{part} silent diary")))],
        );
        assert_eq!(diary(&host, 3)[0]["type"], "programme");
        assert!(host.folder.log().contains(cause), "{}", host.folder.log());
    }
}

#[test]
fn a_body_that_comes_back_is_told_the_places_the_feelings_and_the_running_directives() {
    let host = Running::start(&format!("{LIVE} {PATIENT}"), &[("body", &rogue("body exit diary"))]);
    let told = diary(&host, 2);
    assert!(told[0]["start"].as_u64().unwrap() >= 200, "{}", told[0]["start"]);
    let cast = told[0]["cast"].as_array().unwrap();
    assert!(cast.iter().all(|entity| entity["at"].is_array()));
    let changes = told[1]["changes"].as_array().unwrap();
    for kind in ["feel", "direct"] {
        assert!(
            changes.iter().any(|change| change["type"] == kind && change["who"] == "Isolda"),
            "{}",
            told[1]
        );
    }
    host.says("is ready");
}

#[test]
fn a_mind_with_no_snapshots_starts_afresh_and_is_told_where_everyone_is() {
    let host =
        Running::start(&format!("{LIVE} {PATIENT}"), &[("mind", &rogue("mind killed diary"))]);
    let told = diary(&host, 2);
    let news = told[1]["news"].as_array().unwrap();
    assert!(
        news.iter().any(|news| news["type"] == "crossed" && news["who"] == "Isolda"),
        "{}",
        told[1]
    );
    // Each life gives a directive with one id. The first has ended before the second is taken.
    let lines =
        eventually("both are given", || Some(host.trace()).filter(|lines| lines.len() >= 3));
    let kinds = Vec::from_iter(lines.iter().take(3).map(|line| line["type"].as_str().unwrap()));
    assert_eq!(kinds, ["directive", "outcome", "directive"]);
}

#[test]
fn a_mind_with_snapshots_is_restored_and_told_what_it_has_missed() {
    let host = Running::start(&format!("{LIVE} {PATIENT}"), &[("mind", "listen:0")]);
    let connect = || {
        let (mut socket, _) = tungstenite::connect(host.url("mind")).unwrap();
        let programme = receive(&mut socket);
        send(&mut socket, &json!({"type": "ready", "version": 1, "snapshots": true}));
        (socket, programme)
    };
    let (mut socket, first) = connect();
    let mut since = None::<Vec<Value>>;
    while since.as_ref().is_none_or(|reports| reports.len() < 5) {
        let message = receive(&mut socket);
        if message["type"] == "snapshot" {
            send(&mut socket, &json!({"type": "state", "state": "all that I know"}));
            since = Some(Vec::new());
        } else {
            send(&mut socket, &json!({"type": "script", "time": message["time"]}));
            since.iter_mut().for_each(|reports| reports.push(message.clone()));
        }
    }
    // The host asks again only once it has taken the last answer.
    let unanswered = receive(&mut socket);
    drop(socket);
    host.says("it may reconnect");

    let (mut socket, second) = connect();
    assert_eq!(second, first);
    assert_eq!(receive(&mut socket), json!({"type": "restore", "state": "all that I know"}));
    send(&mut socket, &json!({"type": "ready", "version": 1}));
    for report in since.unwrap() {
        assert_eq!(receive(&mut socket), report);
        send(&mut socket, &json!({"type": "script", "time": report["time"]}));
    }
    assert!(receive(&mut socket)["time"].as_u64() >= unanswered["time"].as_u64());
}

#[test]
fn the_built_in_mind_that_is_killed_forgets_nothing() {
    let host = Running::start(&format!("{LIVE} {PATIENT}"), &[("mind", "listen:0")]);
    let start = || Running::start(&format!("mind --connect {}", host.url("mind")), &[]);
    let first = start();
    wait_until("it has thought", || !host.trace().is_empty());
    drop(first);
    host.says("it may reconnect");
    let (_second, before) = (start(), host.trace().len());
    let outcome = eventually("a directive ends", || {
        host.trace().into_iter().skip(before).find(|line| line["result"] == "done")
    });
    // It ends what it had begun, and does not begin its goals again.
    let lines = host.trace();
    let is_same = |line: &&Value| line["who"] == outcome["who"] && line["verb"] == outcome["verb"];
    assert!(lines[..before].iter().any(|line| is_same(&line)), "{outcome}");
    assert_eq!(lines.iter().filter(is_same).nth(1), Some(&outcome));
}
