//! What is promised to an operator: the status, the presses as CSV, and the restart.
//! tests/browser/operator.test.js drives the page.

use jiff::Timestamp;
use jiff::tz::{TimeZone, offset};
use serde_json::{Value, json};

use crate::control::show::Show;
use crate::harness::{
    Folder, PATHEMA, assert_passes_in_a_browser, eventually, read_file, wait_until,
};

const PLAY: &str = "play \"Porch\"\narea HALL\nsensor bell\nsensor knock\ncharacter Ann in HALL";
const MODULES: &str = ". --stage none --body stand-in";

fn run(arguments: &str) -> Show {
    Show::start(Folder::with_play(PLAY), &format!("{MODULES} {arguments}"))
}

/// An exhibit in a time zone 14 hours ahead of Greenwich.
fn exhibit(folder: Folder) -> Show {
    let mut command = folder.command(&format!("exhibit {MODULES} --state state --control 0"));
    Show::of_command(command.env("TZ", "LINT-14"), folder)
}

#[track_caller]
fn fetch(show: &Show, path: &str) -> String {
    let (status, _, body) = show.get(path);
    assert_eq!(status, 200, "{body}");
    body
}

/// Waits for a status of which something is true, through any restart.
#[track_caller]
fn status(show: &Show, awaited: &str, holds: impl Fn(&Value) -> bool) -> Value {
    eventually(awaited, || {
        let (_, _, body) = show.try_send("GET /status HTTP/1.1\r\nHost: localhost\r\n\r\n")?;
        serde_json::from_str(&body).ok().filter(&holds)
    })
}

/// All the presses of a sensor in one of the CSV files.
fn total(csv: &str, sensor: &str) -> u64 {
    let counts = csv.lines().filter_map(|line| line.split_once(&format!(",{sensor},")));
    counts.map(|(_, count)| count.parse::<u64>().unwrap()).sum()
}

#[test]
fn a_run_has_a_status_and_no_restart() {
    let show = run("--start 2d");
    let mut well = status(&show, "all is well", |status| status["ok"] == true);
    assert!(well["story_time"].take().as_f64().unwrap() >= 172_800.0);
    assert_eq!(well["uptime"].take().as_u64().unwrap(), well["since_restart"].take());
    let expected = json!({
        "ok": true, "troubles": [], "title": "Porch", "open": true, "paused": false,
        "story_time": null, "frame_rate": null, "uptime": null, "since_restart": null,
        "restarts": null, "restart_cause": null, "since_save": null, "save_trouble": null,
        "devices": [],
    });
    assert_eq!(well, expected);
    let (code, _, body) = show.send("HEAD /status HTTP/1.1\r\nHost: localhost\r\n\r\n");
    assert_eq!((code, &*body), (200, ""));

    let (code, why) = show.post("/restart", "", "");
    assert!(code == 409 && why.contains("only `pathema exhibit`"), "{code} {why}");
    for (period, why) in
        [(json!({ "days": 0 }), "1 to 366"), (json!({ "days": 9, "day": "x" }), "`x`")]
    {
        assert!(show.post("/api/operator", "", &period.to_string()).1.contains(why));
    }
    for day in ["9999-12-31", "-009999-01-01"] {
        let period = json!({ "days": 366, "day": day }).to_string();
        assert_eq!(show.post("/api/operator", "", &period).0, 200);
    }

    show.step(1);
    show.edit("main.play", "Ann in HALL", "Ann in HALT");
    let troubles = json!([
        "The story has been paused in the control room",
        "The play's files have errors, so the last good play goes on",
    ]);
    let unwell = status(&show, "it is in trouble", |status| status["ok"] == false);
    assert_eq!((&unwell["paused"], &unwell["troubles"]), (&json!(true), &troubles));
}

#[test]
fn every_route_keeps_the_rules_for_token_and_origin() {
    let show = run("--token sesame");
    for path in ["/operator", "/status", "/presses-by-hour.csv", "/presses-by-day.csv"] {
        assert_eq!(show.get(path).0, 401, "{path}");
        let (code, head, _) = show.get(&format!("{path}?token=sesame"));
        assert!(code == 200 && head.contains("Content-Security-Policy"), "{head}");
    }
    for path in ["/restart", "/api/operator"] {
        assert_eq!(show.post(path, "", "").0, 401, "{path}");
        let foreign = "Authorization: Bearer sesame\r\nOrigin: https://other.example\r\n";
        assert_eq!(show.post(path, foreign, "").0, 403, "{path}");
    }
    // A link, or a picture in another page, must not restart the show.
    assert_eq!(show.get("/restart?token=sesame").0, 404);
}

#[test]
fn an_outside_mind_has_the_operators_page_alone() {
    let show = run(&format!("--mind \"exec:'{PATHEMA}' mind .\""));
    status(&show, "the story moves", |status| status["story_time"].as_f64() > Some(0.0));
    assert_eq!(fetch(&show, "/"), fetch(&show, "/operator"));
    show.refuses(json!({ "call": "state" }), "only into the built-in mind");
    let (_, page) = show.post("/api/operator", "", r#"{"days":1}"#);
    let page: Value = serde_json::from_str(&page).unwrap();
    assert_eq!(
        (&page["has_room"], &page["presses"]["sensors"][1]["name"]),
        (&json!(false), &json!("knock"))
    );
}

#[cfg(unix)]
#[test]
fn an_outside_module_that_is_missing_is_a_trouble_until_it_comes() {
    let folder = Folder::with_play(PLAY);
    folder.write("mind.sh", "exit 3");
    let show = Show::start(folder, &format!("{MODULES} --mind 'exec:sh mind.sh'"));
    let missing = status(&show, "the mind is missed", |status| status["ok"] == false);
    let mind = &missing["devices"][0];
    assert_eq!([&mind["name"], &mind["health"]], ["the mind (exec:sh mind.sh)", "away"]);
    assert!(mind["note"].is_string() && mind["since"].is_u64(), "{mind}");

    show.folder.write("mind.sh", format!("exec '{PATHEMA}' mind ."));
    let well = status(&show, "the mind has come", |status| status["ok"] == true);
    assert_eq!(well["devices"][0]["health"], "well");
}

#[cfg(unix)]
#[test]
fn the_status_is_given_while_the_mind_hangs() {
    use std::io::Write;

    let play = "area HALL\naction hop takes 20ms\ncharacter Ann in HALL { goal fidget { do hop } }";
    let folder = Folder::with_play(play);
    // The mind's thread writes the trace, so it stops once a pipe that no one reads is full.
    crate::harness::succeeded(&folder.shell("mkfifo trace"));
    let mut pipe =
        std::fs::File::options().read(true).write(true).open(folder.path("trace")).unwrap();
    let mut filler = pipe.try_clone().unwrap();
    std::thread::spawn(move || filler.write_all(&vec![b'\n'; 2 << 20]));
    let show = Show::start(folder, MODULES);
    let hung = status(&show, "it is in trouble", |status| status["ok"] == false);
    assert!(hung["troubles"][0].as_str().unwrap().contains("has stood still for"), "{hung}");

    // More calls than the server has threads, none of which the mind will answer.
    let why = r#"{"call":"why","who":"Ann"}"#;
    let request = format!(
        "POST /api HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{why}",
        why.len()
    );
    for _ in 0..200 {
        let mut socket = std::net::TcpStream::connect(&show.address).unwrap();
        socket.write_all(request.as_bytes()).unwrap();
    }
    status(&show, "it still answers", |status| status["story_time"] == hung["story_time"]);

    std::thread::spawn(move || std::io::copy(&mut pipe, &mut std::io::sink()));
    status(&show, "it is well again", |status| status["ok"] == true);
}

#[test]
fn presses_are_counted_by_the_local_hour_and_outlast_a_restart_and_an_edit() {
    let now =
        || TimeZone::fixed(offset(14)).to_datetime(Timestamp::now()).strftime("%F,%-H").to_string();
    let (before, show) = (now(), exhibit(Folder::with_play(PLAY)));
    ["bell", "bell", "bell", "knock"].into_iter().for_each(|sensor| show.press(sensor));
    let hours = eventually("the presses are counted", || {
        Some(fetch(&show, "/presses-by-hour.csv")).filter(|csv| total(csv, "knock") == 1)
    });
    let is_of_now =
        |line: &str| [&before, &now()].iter().any(|it| line.starts_with(&format!("{it},")));
    assert!(hours.lines().skip(1).all(is_of_now) && total(&hours, "bell") == 3, "{hours}");

    show.edit("main.play", "sensor knock", "sensor rap");
    let first = status(&show, "it has run for a second", |status| status["uptime"] != 0);
    assert_eq!((&first["restarts"], &first["restart_cause"]), (&json!(0), &Value::Null));
    assert_eq!(show.post("/restart", "", "").0, 202);
    let second = status(&show, "it has restarted", |status| status["restarts"] == 1);
    assert!(second["restart_cause"].as_str().unwrap().contains("operator"), "{second}");
    assert!(second["uptime"].as_u64() > second["since_restart"].as_u64(), "{second}");
    assert_eq!(fetch(&show, "/presses-by-hour.csv"), hours);

    ["bell", "rap"].into_iter().for_each(|sensor| show.press(sensor));
    wait_until("the later presses are added", || {
        let days = fetch(&show, "/presses-by-day.csv");
        ["bell", "knock", "rap"].map(|sensor| total(&days, sensor)) == [4, 1, 1]
    });
}

#[test]
fn the_first_releases_tally_is_read_and_what_cannot_be_is_set_aside() {
    let (folder, fixture) = (Folder::with_play(PLAY), "tests/fixtures/presses/2026-05.json");
    let whole = read_file(fixture);
    let unread = [
        ("2026-01", &whole[..99], "EOF while parsing"),
        ("2026-02", r#"{"version":2,"weeks":[]}"#, "of version 2"),
        ("2026-03", &whole, "`2026-05-22` is not a day of that month"),
    ];
    for (month, text, _) in unread {
        folder.write(&format!("state/presses/{month}.json"), text);
    }
    folder.write("state/presses/2026-01.unread-1.json", "set aside before");
    folder.write("state/presses/2026-05.json", &whole);
    let midnight = Vec::from_iter((0..24).map(|hour| u32::from(hour == 0)));
    let odd = json!({ "=1+1": midnight, "a,\"b\"\n;@c": midnight });
    let june = json!({ "version": 1, "days": { "2026-06-01": odd } });
    folder.write("state/presses/2026-06.json", june.to_string());

    let show = exhibit(folder);
    let days = "date,sensor,presses\n2026-05-22,bell,43\n2026-05-22,maçã,7\n2026-05-31,bell,2\n\
        2026-06-01,\"'=1+1\",1\n2026-06-01,\"a,\"\"b\"\"  @c\",1\n";
    assert_eq!(fetch(&show, "/presses-by-day.csv"), days);
    let hours = "date,hour,sensor,presses\n2026-05-22,10,bell,12\n2026-05-22,10,maçã,7\n\
        2026-05-22,11,bell,30\n2026-05-22,23,bell,1\n2026-05-31,0,bell,2\n2026-06-01,0,\"'=1+1\",1\n";
    assert!(fetch(&show, "/presses-by-hour.csv").starts_with(hours));
    for ((month, text, why), number) in unread.into_iter().zip([2, 1, 1]) {
        show.says(why);
        assert_eq!(show.folder.read(&format!("state/presses/{month}.unread-{number}.json")), text);
    }
    assert_eq!(show.folder.read("state/presses/2026-01.unread-1.json"), "set aside before");
}

#[test]
fn the_page_works_in_a_browser() {
    assert_passes_in_a_browser("operator");
}
