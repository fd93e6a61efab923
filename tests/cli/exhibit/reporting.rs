//! What an exhibit tells its log and systemd.

use std::net::TcpListener;
use std::os::unix::net::UnixDatagram;
use std::process::Stdio;
use std::time::Duration;

use jiff::Timestamp;

use super::{exhibit, hall, log, logged, show, signal, start, stop, with_mind};
use crate::harness::{Process, assert_says};

#[test]
fn a_flood_is_thinned_in_the_log_and_a_blocked_terminal_holds_up_nothing() {
    let folder = hall();
    // Nothing reads this pipe, and it is sent more than it holds.
    let running = Process::start(with_mind(&folder, "loud", "").stderr(Stdio::piped()));
    show(&folder, 1);
    logged(&folder, " line 250 ", 1);
    stop(running);

    let log = log(&folder);
    for (stamp, text) in log.lines().map(|line| line.split_once(' ').unwrap()) {
        assert!(stamp.parse::<Timestamp>().is_ok(), "{stamp}");
        assert!(text.chars().count() <= 1003 && !text.contains('\x1b'), "{text}");
    }
    assert!(log.lines().count() < 320 && log.contains("xxx...\n"));
    assert_eq!(log.matches("[2Jagain\n").count(), 6);
    assert!(log.contains("repeated 45 more times: "));
    assert!(log.contains("lines came too fast") && log.ends_with("the exhibit has stopped\n"));
}

#[test]
fn systemd_hears_of_the_start_the_restarts_and_the_end_and_its_watchdog_is_fed() {
    let folder = hall();
    let systemd = UnixDatagram::bind(folder.path("notify")).unwrap();
    systemd.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let hear = |awaited: &str| {
        let mut notice = [0; 1000];
        let is_heard = (0..1000).any(|_| {
            let length = systemd.recv(&mut notice).expect(awaited);
            notice[..length].starts_with(awaited.as_bytes())
        });
        assert!(is_heard, "{awaited}");
    };
    let mut command = exhibit(&folder, "");
    command.env("NOTIFY_SOCKET", folder.path("notify")).env("WATCHDOG_USEC", "400000");
    let running = start(&mut command);

    ["STATUS=The show is on; restarts: 0", "READY=1", "WATCHDOG=1", "WATCHDOG=1"]
        .into_iter()
        .for_each(hear);
    signal("KILL", show(&folder, 1).0);
    hear("STATUS=Starting again: it was killed");
    hear("STATUS=The show is on; restarts: 1");
    stop(running);
    hear("STOPPING=1");
}

#[test]
fn a_port_that_is_taken_costs_the_operators_page_and_not_the_show() {
    let (folder, taken) = (hall(), TcpListener::bind("127.0.0.1:0").unwrap());
    let options = format!("--for 200ms --control {}", taken.local_addr().unwrap());
    let said = ["the operator's page: cannot listen on", "the exhibit has stopped"];
    assert_says(&exhibit(&folder, &options).output().unwrap(), 0, &said);
}
